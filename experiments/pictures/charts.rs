//! The kinds of chart, drawn with plotters at a width that stays readable on a phone.

use std::ops::Range;

use anyhow::Result;
use maud::{Markup, PreEscaped};
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::output::printable;

pub(super) const WIDTH: u32 = 440;
pub(super) const INK: RGBColor = RGBColor(34, 37, 42);
pub(super) const ACCENT: RGBColor = RGBColor(0, 92, 150);
pub(super) const FAINT: RGBColor = RGBColor(226, 228, 232);

type Canvas<'a> = DrawingArea<SVGBackend<'a>, Shift>;

/// Plotters makes SVG text smaller than asked by this factor.
pub(super) fn font(pixels: f64) -> TextStyle<'static> {
    ("sans-serif", pixels * 1.24).into_font().color(&INK)
}

pub(super) fn centred(style: TextStyle) -> TextStyle {
    style.pos(Pos::new(HPos::Center, VPos::Center))
}

/// Plotters needs a font to measure text, even for SVG.
pub(super) fn load_font() {
    static FONT: std::sync::Once = std::sync::Once::new();
    FONT.call_once(|| {
        _ = plotters::style::register_font(
            "sans-serif",
            FontStyle::Normal,
            dejavu::sans::regular(),
        );
    });
}

/// An SVG file as part of a page, where the namespace is implied.
pub(super) fn inline(svg: &str) -> Markup {
    PreEscaped(svg.replacen(" xmlns=\"http://www.w3.org/2000/svg\"", " role=\"img\"", 1))
}

/// `name`, cut to `length` characters if it is longer.
pub(super) fn shortened(name: &str, length: usize) -> String {
    let name = printable(name).into_owned();
    match name.chars().count() > length {
        true => name.chars().take(length - 1).chain(['…']).collect(),
        false => name,
    }
}

fn draw(title: &str, height: u32, paint: impl FnOnce(&Canvas) -> Result<()>) -> Result<Markup> {
    load_font();
    let mut svg = String::new();
    {
        let canvas = SVGBackend::with_string(&mut svg, (WIDTH, height)).into_drawing_area();
        canvas.draw_text(title, &centred(font(17.0)), (WIDTH as i32 / 2, 14))?;
        paint(&canvas)?;
        canvas.present()?;
    }
    Ok(inline(&svg))
}

/// A name with an estimate between 0 and 1, as low end, estimate and high end.
pub type Interval<'a> = (&'a str, [f64; 3]);

/// One bar to a row, with a whisker for its interval. Names go above the bars, so any length fits.
pub fn bars(title: &str, axis: &str, rows: &[Interval]) -> Result<Markup> {
    draw(title, 86 + 50 * rows.len() as u32, |canvas| {
        let mut chart = ChartBuilder::on(canvas)
            .margin_top(32)
            .margin_left(18)
            .margin_right(24)
            .x_label_area_size(50)
            .build_cartesian_2d(0.0..1.0, rows.len() as f64..0.0)?;
        (chart.configure_mesh())
            .disable_y_mesh()
            .disable_y_axis()
            .x_labels(6)
            .max_light_lines(0)
            .bold_line_style(FAINT)
            .x_label_formatter(&|share| format!("{:.0}%", 100.0 * share))
            .label_style(font(14.0))
            .x_desc(axis)
            .draw()?;
        let area = chart.plotting_area();
        for (row, (name, [low, estimate, high])) in rows.iter().enumerate() {
            let at = |share: f64, down: f64| (share, row as f64 + down);
            let short = shortened(name, 36);
            area.draw(&Text::new(
                format!("{short}: {:.1}%", 100.0 * estimate),
                at(0.005, 0.12),
                font(14.0),
            ))?;
            area.draw(&Rectangle::new(
                [at(0.0, 0.48), at(*estimate, 0.88)],
                ACCENT.mix(0.55).filled(),
            ))?;
            for line in [
                [at(*low, 0.68), at(*high, 0.68)],
                [at(*low, 0.54), at(*low, 0.82)],
                [at(*high, 0.54), at(*high, 0.82)],
            ] {
                area.draw(&PathElement::new(line, INK.stroke_width(1)))?;
            }
        }
        Ok(())
    })
}

/// An axis with ticks at multiples of `step`.
pub struct Axis<'a> {
    pub name: &'a str,
    pub label: fn(f64) -> String,
    pub step: f64,
}

impl Axis<'_> {
    /// The whole steps that span `values`.
    fn span(&self, values: impl Iterator<Item = f64>) -> Range<f64> {
        let steps = values.map(|value| value / self.step);
        let (low, high) = steps.fold((f64::MAX, f64::MIN), |(low, high), step| {
            (low.min(step), high.max(step))
        });
        low.floor()..high.ceil().max(low.floor() + 1.0)
    }

    /// Ticks between whole steps get no label.
    fn tick(&self, steps: &f64) -> String {
        match (steps - steps.round()).abs() < 1e-6 {
            true => (self.label)(steps.round() * self.step + 0.0),
            false => String::new(),
        }
    }
}

/// Named lines, with the key above the plot, where it cannot hide any.
pub struct Lines<'a> {
    pub title: &'a str,
    pub across: Axis<'a>,
    pub up: Axis<'a>,
    pub series: Vec<(String, Vec<(f64, f64)>)>,
}

impl Lines<'_> {
    pub fn draw(&self) -> Result<Markup> {
        // From Okabe and Ito's palette, which suits every kind of colour vision.
        const COLOURS: [RGBColor; 7] = [
            RGBColor(0, 114, 178),
            RGBColor(213, 94, 0),
            RGBColor(0, 158, 115),
            RGBColor(204, 121, 167),
            RGBColor(230, 159, 0),
            RGBColor(86, 180, 233),
            INK,
        ];
        let points = || self.series.iter().flat_map(|(_, points)| points);
        let (across, up) = (
            self.across.span(points().map(|point| point.0)),
            self.up.span(points().map(|point| point.1)),
        );
        let ticks = |span: &Range<f64>| ((span.end - span.start) as usize + 1).min(9);
        let has_long_names = self
            .series
            .iter()
            .any(|(name, _)| name.chars().count() > 15);
        let key_columns = if has_long_names { 2 } else { 3 };
        let key_height = 20 * self.series.len().div_ceil(key_columns as usize) as u32;
        draw(self.title, 310 + key_height, |canvas| {
            let mut chart = ChartBuilder::on(canvas)
                .margin_top(44 + key_height)
                .margin_left(5)
                .margin_right(26)
                .x_label_area_size(48)
                .y_label_area_size(72)
                .build_cartesian_2d(across.clone(), up.clone())?;
            (chart.configure_mesh())
                .x_labels(ticks(&across))
                .y_labels(ticks(&up))
                .max_light_lines(0)
                .bold_line_style(FAINT)
                .x_label_formatter(&|steps| self.across.tick(steps))
                .y_label_formatter(&|steps| self.up.tick(steps))
                .label_style(font(14.0))
                .x_desc(self.across.name)
                .y_desc(self.up.name)
                .draw()?;
            // The first line is drawn last, so that none hides it.
            for (index, ((name, points), colour)) in
                (0..7).zip(self.series.iter().zip(COLOURS)).rev()
            {
                // Many dots would merge into a band.
                let dot = if points.len() > 64 { 0 } else { 3 };
                let points = points
                    .iter()
                    .map(|&(x, y)| (x / self.across.step, y / self.up.step));
                chart.draw_series(
                    LineSeries::new(points, colour.filled().stroke_width(2)).point_size(dot),
                )?;
                let (x, y) = (
                    16 + index % key_columns * 432 / key_columns,
                    42 + index / key_columns * 20,
                );
                canvas.draw(&Circle::new((x, y), 5, colour.filled()))?;
                canvas.draw_text(
                    &shortened(name, 23),
                    &font(14.0).pos(Pos::new(HPos::Left, VPos::Center)),
                    (x + 10, y),
                )?;
            }
            Ok(())
        })
    }
}
