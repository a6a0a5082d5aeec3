//! Grids of shares, as SVG or PNG. Every square has its number, so none is read by colour alone.

use image::ImageEncoder;
use maud::Markup;
use parlor_formats::records::shortened;
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::charts::{ACCENT, FAINT, WIDTH, centred, font, inline, load_font};
use crate::{Error, Result};

/// With the blue accent, this orange suits every kind of colour vision.
const OPPOSITE: RGBColor = RGBColor(200, 85, 0);
const NARROWEST_CELL: i32 = 28;
const TOP: i32 = 36;
/// A PNG has this many pixels each way for one of the SVG.
const PNG_ZOOM: i32 = 2;

#[derive(Clone, Copy)]
pub enum Scale {
    /// From white at 0 to blue at this.
    UpTo(f64),
    /// Orange below one half, and blue above.
    AroundHalf,
}

pub struct HeatMap {
    pub title: String,
    pub across: &'static str,
    pub down: &'static str,
    pub columns: Vec<String>,
    pub rows: Vec<String>,
    /// The column, the row and the share there. A place that is left out is drawn grey.
    pub cells: Vec<(usize, usize, f64)>,
    pub scale: Scale,
}

struct Layout {
    left: i32,
    cell: (i32, i32),
    size: (i32, i32),
}

impl HeatMap {
    pub fn figure(&self, caption: Markup) -> Result<Markup> {
        let is_wide = self.layout().size.0 > 3 * WIDTH as i32 / 2;
        let class = if is_wide { "wide" } else { "chart" };
        Ok(crate::page::figure(class, inline(&self.svg()?), caption))
    }

    pub fn svg(&self) -> Result<String> {
        let (mut svg, (width, height)) = (String::new(), self.layout().size);
        let backend = SVGBackend::with_string(&mut svg, (width as u32, height as u32));
        self.paint(&backend.into_drawing_area(), 1, 1.0)?;
        Ok(svg)
    }

    pub fn png(&self) -> Result<Vec<u8>> {
        let (width, height) = self.layout().size;
        let (width, height) = ((width * PNG_ZOOM) as u32, (height * PNG_ZOOM) as u32);
        let mut pixels = vec![0; 3 * width as usize * height as usize];
        let canvas = BitMapBackend::with_buffer(&mut pixels, (width, height)).into_drawing_area();
        // The built-in font is wider than those that browsers choose.
        self.paint(&canvas, PNG_ZOOM, 0.88)?;
        drop(canvas);
        let mut png = Vec::new();
        let encoder = image::codecs::png::PngEncoder::new(&mut png);
        let written = encoder.write_image(&pixels, width, height, image::ExtendedColorType::Rgb8);
        written.map(|()| png).map_err(|it| Error(it.to_string()))
    }

    fn row_labels(&self) -> impl Iterator<Item = String> {
        self.rows.iter().map(|row| shortened(row, 24))
    }

    fn layout(&self) -> Layout {
        let longest = self.row_labels().map(|label| label.chars().count()).max();
        let left = 38 + 9 * longest.unwrap_or(0) as i32;
        let [columns, rows] = [&self.columns, &self.rows].map(|it| it.len().max(1) as i32);
        let cell_width = ((WIDTH as i32 - left - 6) / columns).max(NARROWEST_CELL);
        let cell = (cell_width, (200 / rows).max(21));
        let width = (left + columns * cell.0 + 6).max(WIDTH as i32);
        let size = (width, TOP + rows * cell.1 + 50);
        Layout { left, cell, size }
    }

    /// The colour of a square, and whether it is dark.
    fn shade(&self, share: f64) -> (RGBColor, bool) {
        let (full, strength) = match self.scale {
            Scale::UpTo(most) => (ACCENT, share / most),
            Scale::AroundHalf if share < 0.5 => (OPPOSITE, 1.0 - 2.0 * share),
            Scale::AroundHalf => (ACCENT, 2.0 * share - 1.0),
        };
        let mix = |full: u8| (255.0 - f64::from(255 - full) * strength).round() as u8;
        let colour = RGBColor(mix(full.0), mix(full.1), mix(full.2));
        (colour, strength > 0.72)
    }

    fn paint<B: DrawingBackend>(
        &self,
        canvas: &DrawingArea<B, Shift>,
        zoom: i32,
        text_scale: f64,
    ) -> Result<()> {
        load_font();
        let Layout { left, cell, size } = self.layout();
        let at = |x: i32, y: i32| (x * zoom, y * zoom);
        let text = |pixels: f64| centred(font(pixels * text_scale * f64::from(zoom)));
        let corner =
            |column: usize, row: usize| (left + column as i32 * cell.0, TOP + row as i32 * cell.1);
        let (right, bottom) = corner(self.columns.len(), self.rows.len());
        canvas.fill(&WHITE)?;
        canvas.draw_text(&self.title, &text(17.0), at(size.0 / 2, 14))?;
        let board = [at(left, TOP), at(right, bottom)];
        canvas.draw(&Rectangle::new(board, FAINT.filled()))?;
        for &(column, row, share) in &self.cells {
            let ((x, y), (shade, is_dark)) = (corner(column, row), self.shade(share));
            let square = [at(x + 1, y + 1), at(x + cell.0 - 1, y + cell.1 - 1)];
            canvas.draw(&Rectangle::new(square, shade.filled()))?;
            let (label, pixels) = match cell.0 {
                ..44 => (format!("{:.0}", 100.0 * share), 13.0),
                44..66 => (format!("{:.0}%", 100.0 * share), 14.0),
                _ => (format!("{:.1}%", 100.0 * share), 14.0),
            };
            if share >= 0.0005 || matches!(self.scale, Scale::AroundHalf) {
                let style = text(pixels).color(if is_dark { &WHITE } else { &BLACK });
                canvas.draw_text(&label, &style, at(x + cell.0 / 2, y + cell.1 / 2))?;
            }
        }
        for (column, label) in self.columns.iter().enumerate() {
            let place = at(corner(column, 0).0 + cell.0 / 2, bottom + 13);
            canvas.draw_text(label, &text(14.0), place)?;
        }
        let flush_right = text(14.0).pos(Pos::new(HPos::Right, VPos::Center));
        for (row, label) in self.row_labels().enumerate() {
            let place = at(left - 7, corner(0, row).1 + cell.1 / 2);
            canvas.draw_text(&label, &flush_right, place)?;
        }
        let unit = (cell.0 < 44).then_some(" (squares in %)");
        let across = format!("{}{}", self.across, unit.unwrap_or_default());
        canvas.draw_text(&across, &text(14.0), at((left + right) / 2, bottom + 36))?;
        let upwards = text(14.0).transform(FontTransform::Rotate270);
        canvas.draw_text(self.down, &upwards, at(12, (TOP + bottom) / 2))?;
        Ok(canvas.present()?)
    }
}
