//! A square window on the plane, and cells drawn through it.

use std::fmt::Write;

use maud::{Markup, html};
use parlor_life::{Bounds, Cell};

pub const INK: &str = "#22252a";
pub const GRID: &str = "#d9d4c7";
/// Up to this size the board's squares are drawn.
const GRID_SIDE: i64 = 24;

/// Where there are more cells than pixels, a pixel stands for a square of them.
#[derive(Clone, Copy)]
pub struct View {
    corner: Cell,
    /// Pixels across.
    pub side: i64,
    /// Cells across one pixel.
    pub scale: i64,
    /// The pixels of a finite board.
    board: Option<Bounds>,
}

impl View {
    /// Centred on `bounds` with a margin, and at most `most` pixels across.
    pub fn around(bounds: Bounds, most: i64) -> Self {
        let [width, height] = bounds.size().map(|side| side as i64);
        let scale = (width.max(height) - 1) / (most - 2) + 1;
        let side = ((width.max(height) - 1) / scale + 3).max(7);
        Self {
            corner: Cell::new(
                bounds.first.x - (side * scale - width) / 2,
                bounds.first.y - (side * scale - height) / 2,
            ),
            side,
            scale,
            board: None,
        }
    }

    /// The same, with what lies off `board` shaded.
    pub fn on_board(mut self, board: Option<Bounds>) -> Self {
        self.board = board.and_then(|it| Bounds::of([it.first, it.last].map(|it| self.pixel(it))));
        self
    }

    pub fn pixel(&self, cell: Cell) -> Cell {
        Cell::new(
            (cell.x - self.corner.x).div_euclid(self.scale),
            (cell.y - self.corner.y).div_euclid(self.scale),
        )
    }

    pub fn is_off_board(&self, x: i64, y: i64) -> bool {
        let holds = |it: Bounds| {
            (it.first.x..=it.last.x).contains(&x) && (it.first.y..=it.last.y).contains(&y)
        };
        !self.board.is_none_or(holds)
    }

    /// The pixels in sight that hold any of `cells`, in reading order.
    pub fn pixels(&self, cells: impl IntoIterator<Item = Cell>) -> Vec<Cell> {
        let is_in_sight =
            |pixel: &Cell| (0..self.side).contains(&pixel.x) && (0..self.side).contains(&pixel.y);
        let mut pixels = Vec::from_iter(
            cells
                .into_iter()
                .map(|it| self.pixel(it))
                .filter(is_in_sight),
        );
        pixels.sort_unstable();
        pixels.dedup();
        pixels
    }

    /// `cells` as one path in `colour`.
    pub fn paint(&self, cells: impl IntoIterator<Item = Cell>, colour: &str) -> Markup {
        let mut path = String::new();
        for run in self
            .pixels(cells)
            .chunk_by(|a, b| a.y == b.y && a.x + 1 == b.x)
        {
            let _ = write!(path, "M{} {}h{2}v1h-{2}z", run[0].x, run[0].y, run.len());
        }
        html! { @if !path.is_empty() { path d=(path) fill=(colour) {} } }
    }

    pub fn has_grid(&self) -> bool {
        self.side <= GRID_SIDE && self.scale == 1
    }

    /// The board, with `layers` of paint on it.
    pub fn board(&self, label: &str, layers: Markup) -> Markup {
        let side = self.side;
        let grid = (1..side).map(|line| format!("M{line} 0V{side}M0 {line}H{side}"));
        html! {
            svg viewBox={"0 0 " (side) " " (side)} role="img" aria-label=(label) {
                @if let Some(Bounds { first, last }) = self.board {
                    path d={"M0 0H" (side) "V" (side) "H0zM" (first.x) " " (first.y) "V" (last.y + 1)
                        "H" (last.x + 1) "V" (first.y) "z"} fill=(GRID) {}
                }
                (layers)
                @if self.has_grid() { path d=(String::from_iter(grid)) stroke=(GRID)
                    stroke-width="0.07" {} }
            }
        }
    }
}
