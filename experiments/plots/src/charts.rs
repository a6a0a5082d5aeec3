//! The kinds of chart, drawn with plotters at a width that stays readable on a phone.

use std::ops::Range;

use maud::{Markup, PreEscaped};
use parlor_formats::records::shortened;
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::Result;

pub(crate) const WIDTH: u32 = 440;
pub(crate) const INK: RGBColor = RGBColor(34, 37, 42);
pub(crate) const ACCENT: RGBColor = RGBColor(0, 92, 150);
pub(crate) const FAINT: RGBColor = RGBColor(226, 228, 232);

type Canvas<'a> = DrawingArea<SVGBackend<'a>, Shift>;

/// Plotters makes SVG text smaller than asked by this factor.
pub(crate) fn font(pixels: f64) -> TextStyle<'static> {
    ("sans-serif", pixels * 1.24).into_font().color(&INK)
}

pub(crate) fn centred(style: TextStyle) -> TextStyle {
    style.pos(Pos::new(HPos::Center, VPos::Center))
}

/// Plotters needs a font to measure text, even for SVG.
pub(crate) fn load_font() {
    static FONT: std::sync::Once = std::sync::Once::new();
    let font = dejavu::sans::regular();
    FONT.call_once(|| _ = plotters::style::register_font("sans-serif", FontStyle::Normal, font));
}

/// An SVG file as part of a page, where the namespace is implied.
pub(crate) fn inline(svg: &str) -> Markup {
    PreEscaped(svg.replacen(" xmlns=\"http://www.w3.org/2000/svg\"", " role=\"img\"", 1))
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
            .x_label_formatter(&|&share| percent(share))
            .label_style(font(14.0))
            .x_desc(axis)
            .draw()?;
        let area = chart.plotting_area();
        for (row, (name, [low, estimate, high])) in rows.iter().enumerate() {
            let at = |share: f64, down: f64| (share, row as f64 + down);
            let label = format!("{}: {:.1}%", shortened(name, 36), 100.0 * estimate);
            area.draw(&Text::new(label, at(0.005, 0.12), font(14.0)))?;
            let bar = [at(0.0, 0.48), at(*estimate, 0.88)];
            area.draw(&Rectangle::new(bar, ACCENT.mix(0.55).filled()))?;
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

#[derive(Clone, Copy)]
pub enum Axis<'a> {
    /// Its name, the step between ticks, and how their labels are written.
    Linear(&'a str, f64, fn(f64) -> String),
    Logarithmic(&'a str),
}

pub fn whole(number: f64) -> String {
    format!("{number:.0}")
}

pub fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

impl Axis<'_> {
    fn name(&self) -> &str {
        let (Self::Linear(name, ..) | Self::Logarithmic(name)) = self;
        name
    }

    /// Where `value` lies, counted in ticks.
    fn place(self, value: f64) -> f64 {
        match self {
            Self::Linear(_, step, _) => value / step,
            Self::Logarithmic(_) => value.log10(),
        }
    }

    /// The whole steps that span `values`.
    fn span(&self, values: impl Iterator<Item = f64>) -> Range<f64> {
        let steps = values.map(|value| self.place(value));
        let (low, high) = steps.fold((f64::MAX, f64::MIN), |(low, high), step| {
            (low.min(step), high.max(step))
        });
        low.floor()..high.ceil().max(low.floor() + 1.0)
    }

    /// Ticks between whole steps get no label.
    fn tick(&self, steps: &f64) -> String {
        match (*self, steps.round() + 0.0) {
            (_, tick) if (steps - tick).abs() >= 1e-6 => String::new(),
            (Self::Linear(_, step, label), tick) => label(tick * step),
            (Self::Logarithmic(_), power @ 0.0..=4.0) => whole(10f64.powf(power)),
            (Self::Logarithmic(_), power) => format!("1e{power:.0}"),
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
        let across = self.across.span(points().map(|point| point.0));
        let up = self.up.span(points().map(|point| point.1));
        let ticks = |span: &Range<f64>| ((span.end - span.start) as usize + 1).min(9);
        let has_long_names = self.series.iter().any(|it| it.0.chars().count() > 15);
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
                .x_desc(self.across.name())
                .y_desc(self.up.name())
                .draw()?;
            // The first line is drawn last, so that none hides it.
            for (index, ((name, points), colour)) in
                (0..7).zip(self.series.iter().zip(COLOURS)).rev()
            {
                // Many dots would merge into a band.
                let dot = if points.len() > 64 { 0 } else { 3 };
                let points = points
                    .iter()
                    .map(|&(x, y)| (self.across.place(x), self.up.place(y)));
                chart.draw_series(
                    LineSeries::new(points, colour.filled().stroke_width(2)).point_size(dot),
                )?;
                let x = 16 + index % key_columns * 432 / key_columns;
                let y = 42 + index / key_columns * 20;
                canvas.draw(&Circle::new((x, y), 5, colour.filled()))?;
                let style = font(14.0).pos(Pos::new(HPos::Left, VPos::Center));
                canvas.draw_text(&shortened(name, 23), &style, (x + 10, y))?;
            }
            Ok(())
        })
    }
}
