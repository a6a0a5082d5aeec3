//! The kinds of chart, drawn with plotters at a width that stays readable on a phone.

use anyhow::Result;
use maud::{Markup, PreEscaped};
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

const WIDTH: u32 = 440;
const INK: RGBColor = RGBColor(34, 37, 42);
const ACCENT: RGBColor = RGBColor(0, 92, 150);
const FAINT: RGBColor = RGBColor(226, 228, 232);

type Canvas<'a> = DrawingArea<SVGBackend<'a>, Shift>;

/// Plotters makes SVG text smaller than asked by this factor.
fn font(pixels: f64) -> TextStyle<'static> {
    ("sans-serif", pixels * 1.24).into_font().color(&INK)
}

fn centred(style: TextStyle) -> TextStyle {
    style.pos(Pos::new(HPos::Center, VPos::Center))
}

fn draw(title: &str, height: u32, paint: impl FnOnce(&Canvas) -> Result<()>) -> Result<Markup> {
    let mut svg = String::new();
    {
        let canvas = SVGBackend::with_string(&mut svg, (WIDTH, height)).into_drawing_area();
        canvas.draw_text(title, &centred(font(17.0)), (WIDTH as i32 / 2, 14))?;
        paint(&canvas)?;
        canvas.present()?;
    }
    // Inside HTML the namespace is implied.
    Ok(PreEscaped(svg.replacen(
        " xmlns=\"http://www.w3.org/2000/svg\"",
        " role=\"img\"",
        1,
    )))
}

/// A grid of chances, in one hue from white to dark, which suits every kind of colour vision.
pub struct HeatMap<'a> {
    pub title: &'a str,
    pub across: &'a str,
    pub down: &'a str,
    /// The column, the row and the chance there. A place that is left out is drawn grey.
    pub cells: &'a [(u8, u8, f64)],
}

impl HeatMap<'_> {
    pub fn draw(&self) -> Result<Markup> {
        let span = |of: fn(&(u8, u8, f64)) -> u8| {
            let values = self.cells.iter().map(|cell| i32::from(of(cell)));
            values.clone().min().unwrap_or(0)..values.max().unwrap_or(0) + 1
        };
        let (columns, rows) = (span(|cell| cell.0), span(|cell| cell.1));
        let (left, top) = (52, 36);
        let size = (
            (WIDTH as i32 - left - 6) / columns.len() as i32,
            (200 / rows.len() as i32).max(18),
        );
        let corner = |column: i32, row: i32| {
            (
                left + (column - columns.start) * size.0,
                top + (row - rows.start) * size.1,
            )
        };
        let (right, bottom) = corner(columns.end, rows.end);
        let is_roomy = size.0 >= 36;
        draw(self.title, bottom as u32 + 50, |canvas| {
            canvas.draw(&Rectangle::new(
                [(left, top), (right, bottom)],
                FAINT.filled(),
            ))?;
            for &(column, row, chance) in self.cells {
                let (x, y) = corner(column.into(), row.into());
                let mix = |full: u8| (255.0 - f64::from(255 - full) * chance).round() as u8;
                let shade = RGBColor(mix(ACCENT.0), mix(ACCENT.1), mix(ACCENT.2));
                canvas.draw(&Rectangle::new(
                    [(x + 1, y + 1), (x + size.0 - 1, y + size.1 - 1)],
                    shade.filled(),
                ))?;
                if is_roomy && chance >= 0.0005 {
                    let style =
                        centred(font(14.0)).color(if chance > 0.72 { &WHITE } else { &BLACK });
                    let label = format!("{:.*}%", usize::from(size.0 > 70), 100.0 * chance);
                    canvas.draw_text(&label, &style, (x + size.0 / 2, y + size.1 / 2))?;
                }
            }
            let label = centred(font(14.0));
            for column in columns.clone().step_by(if size.0 < 20 { 2 } else { 1 }) {
                canvas.draw_text(
                    &column.to_string(),
                    &label,
                    (corner(column, 0).0 + size.0 / 2, bottom + 13),
                )?;
            }
            for row in rows.clone() {
                canvas.draw_text(
                    &row.to_string(),
                    &label,
                    (left - 13, corner(0, row).1 + size.1 / 2),
                )?;
            }
            canvas.draw_text(self.across, &label, ((left + right) / 2, bottom + 36))?;
            Ok(canvas.draw_text(
                self.down,
                &label.transform(FontTransform::Rotate270),
                (12, (top + bottom) / 2),
            )?)
        })
    }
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
            let short: String = name.chars().take(36).collect();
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
