//! Silhouettes, solved or not. Written directly, since plotters would round them to whole pixels.

mod gallery;
mod overlay;
mod preview;
mod sheets;
pub mod workbook;

use maud::{Markup, html};
use parlor_jobs::tangram::Examined;
use parlor_jobs::tangram::solve::explained;
use parlor_tangram::{Placed, Point, Reason, Verdict};

pub use gallery::FigureGallery;
pub use preview::FigurePreview;

use crate::page::figure;

/// From Okabe and Ito's palette, which suits every kind of colour vision.
const COLOURS: [(&str, &str); 7] = [
    ("large-triangle", "#0072b2"),
    ("medium-triangle", "#009e73"),
    ("square", "#e69f00"),
    ("parallelogram", "#cc79a7"),
    ("small-triangle", "#56b4e9"),
    ("isosceles-trapezoid", "#d55e00"),
    ("right-trapezoid", "#f0e442"),
];
const INK: &str = "#3b4048";
const PALE: &str = "#c9ccd1";
/// A picture of all the solutions shows this many.
const MAX_SOLUTIONS: usize = 600;

/// Pieces of other sets get a colour from their name.
fn colour(placed: &Placed) -> &'static str {
    let name = placed.piece.name();
    let known = COLOURS.iter().find(|(known, _)| *known == name);
    known
        .unwrap_or(&COLOURS[name.bytes().map(usize::from).sum::<usize>() % COLOURS.len()])
        .1
}

/// A figure, placed in a square of side 100.
pub(crate) struct Drawing<'a> {
    name: &'a str,
    found: &'a Examined,
    view: View,
}

impl<'a> Drawing<'a> {
    pub fn new(name: &'a str, found: &'a Examined) -> Self {
        let silhouette = &found.silhouette;
        let view = View::new(
            silhouette.bounds(),
            (silhouette.area() / 8.0).sqrt(),
            found.page.is_some(),
        );
        Self { name, found, view }
    }
}

/// Where the input's coordinates are in a square of side 100.
struct View {
    middle: Point,
    scale: f64,
    is_y_down: bool,
}

impl View {
    /// Figures share one scale, so that their sizes can be compared, unless they would not fit.
    fn new([low, high]: [Point; 2], leg: f64, is_y_down: bool) -> Self {
        Self {
            middle: (low + high) * 0.5,
            scale: 88.0 / (high.x - low.x).max(high.y - low.y).max(5.0 * leg),
            is_y_down,
        }
    }

    fn place(&self, point: Point) -> [String; 2] {
        let offset = (point - self.middle) * self.scale;
        let down = if self.is_y_down { offset.y } else { -offset.y };
        [offset.x, down].map(|value| (((50.0 + value) * 100.0).round() / 100.0).to_string())
    }

    fn path(&self, ring: &[Point]) -> String {
        let corners = Vec::from_iter(ring.iter().map(|&point| self.place(point).join(" ")));
        format!("M{}Z", corners.join("L"))
    }

    /// The stroke closes hairline seams, which would give the solution away.
    fn silhouette(&self, rings: &[Vec<Point>], shade: &str) -> Markup {
        let outline: String = rings.iter().map(|ring| self.path(ring)).collect();
        html! {
            path d=(outline) fill=(shade) stroke=(shade) stroke-width="0.3"
                stroke-linejoin="round" {}
        }
    }

    fn pieces(&self, pieces: &[Placed]) -> Markup {
        html! {
            g stroke="#fff" stroke-width="0.7" stroke-linejoin="round" {
                @for placed in pieces {
                    path d=(self.path(&placed.vertices)) fill=(colour(placed)) {}
                }
            }
        }
    }
}

fn inline(name: &str, content: Markup) -> Markup {
    html! { svg viewBox="0 0 100 100" role="img" aria-label=(name) { (content) } }
}

impl Drawing<'_> {
    /// The pieces in place, or the silhouette with its nearest miss and the spot that fails ringed.
    fn answer(&self) -> Markup {
        let (view, spot) = (
            &self.view,
            self.found.verdict.reason().and_then(Reason::place),
        );
        html! {
            @match &self.found.verdict {
                Verdict::Feasible(pieces) => (view.pieces(pieces)),
                Verdict::Undecided(Reason::NoFigure) => {}
                _ => {
                    (view.silhouette(self.found.silhouette.rings(), INK))
                    @if let Some(miss) = &self.found.miss {
                        g opacity="0.85" { (view.pieces(&miss.pieces)) }
                    }
                }
            }
            @if let Some([x, y]) = spot.map(|at| view.place(at)) {
                circle cx=(x) cy=(y) r="5" fill="none" stroke="#ff6a13" stroke-width="1.6" {}
            }
        }
    }

    /// A document of its own. `size` is in squares of side 100.
    fn file(&self, size: [usize; 2], content: Markup) -> Vec<u8> {
        let [width, height] = size.map(|squares| 100 * squares);
        let zoom = if size == [1, 1] { 4 } else { 2 };
        let svg = html! {
            svg xmlns="http://www.w3.org/2000/svg" viewBox={ "0 0 " (width) " " (height) }
                width=(zoom * width) height=(zoom * height) {
                title { (self.name) }
                (content)
            }
        };
        (svg.into_string() + "\n").into()
    }

    /// Every solution, with those that a symmetry relates next to each other.
    fn all_solutions(&self) -> Option<Vec<u8>> {
        let solutions = self
            .found
            .solutions
            .as_ref()
            .filter(|it| it.all.len() > 1)?;
        let mut order: Vec<usize> = (0..solutions.all.len()).collect();
        order.sort_by_key(|&index| solutions.first_alike[index]);
        order.truncate(MAX_SOLUTIONS);
        let columns = order.len().min(8);
        let grid = html! {
            @for (cell, &index) in order.iter().enumerate() {
                g transform={ "translate(" (cell % columns * 100) " " (cell / columns * 100) ")" } {
                    (self.view.pieces(&solutions.all[index]))
                }
            }
        };
        Some(self.file([columns, order.len().div_ceil(columns)], grid))
    }

    fn caption(&self) -> Markup {
        html! {
            b { (self.name) }
            @match &self.found.verdict {
                Verdict::Feasible(_) => " can be made, as shown.",
                Verdict::Infeasible(reason) => { " is impossible: " (explained(reason)) "." }
                Verdict::Undecided(reason) => { " is undecided: " (explained(reason)) "." }
            }
            @if self.found.straightened.is_some() { " It was straightened first." }
            @if let Some(miss) = &self.found.miss {
                @match miss.tolerance {
                    Some(_) if matches!(self.found.verdict.reason(), Some(Reason::NearMiss { .. })) => {
                        " That fit is shown."
                    }
                    Some(tolerance) => { " It fits as shown at a tolerance of " (tolerance) "." }
                    None => { " Room was found for " (miss.pieces.len()) " of the pieces." }
                }
            }
        }
    }

    pub fn figure(&self) -> Markup {
        figure(
            "silhouette",
            inline(self.name, self.answer()),
            self.caption(),
        )
    }
}
