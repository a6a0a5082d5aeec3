//! Pictures of a census.

use maud::{Markup, html};
use parlor_life::{Bounds, Pattern, Rule};

use super::view::{GRID, INK, View};
use crate::output::figure;

/// Each of the chart's two panels has this many rows.
const ROWS: usize = 10;
const ROW_HEIGHT: usize = 40;
/// The bars run from here to there, in a panel 440 wide.
const BAR_START: f64 = 46.0;
const BAR_END: f64 = 414.0;

/// An object of a census.
#[derive(Clone)]
pub struct Find<'a> {
    pub apgcode: &'a str,
    pub count: u64,
    pub name: Option<&'static str>,
    /// The id of the first soup that left it.
    pub sample: String,
    pub rule: Rule,
}

impl Find<'_> {
    /// The object's paint and its view, unless it is too large to have a code.
    fn drawing(&self) -> Option<(Markup, View)> {
        let cells = Pattern::parse_under(self.apgcode, self.rule)
            .ok()?
            .cells()
            .ok()?;
        let view = View::round(Bounds::of(cells.iter().copied())?, 96);
        Some((view.paint(cells, INK), view))
    }

    fn label(&self) -> String {
        self.name.unwrap_or(self.apgcode).chars().take(30).collect()
    }
}

/// The commonest objects, with bars on a logarithmic scale. `finds` has the commonest first.
pub fn frequencies(finds: &[Find], soups: u64) -> Markup {
    let total: u64 = finds.iter().map(|find| find.count).sum();
    // A count of 1 still gets a stub of a bar.
    let decades = finds.first().map_or(0, |find| find.count.ilog10()) + 1;
    let place =
        |power: f64| BAR_START + (BAR_END - BAR_START) * (power + 0.2) / (f64::from(decades) + 0.2);
    let panel = |finds: &[Find]| {
        let bottom = ROW_HEIGHT * finds.len();
        html! {
            svg viewBox={"0 0 440 " (bottom + 26)} role="img" aria-label="How many of each object"
                font-family="sans-serif" font-size="14" fill=(INK) {
                @for power in (0..=decades).step_by(decades as usize / 7 + 1) {
                    @let x = format!("{:.1}", place(power.into()));
                    path d={"M" (x) " 0V" (bottom + 4)} stroke=(GRID) stroke-width="0.6" {}
                    text x=(x) y=(bottom + 20) text-anchor="middle" {
                        @if power < 6 { (10_u32.pow(power)) } @else { "1e" (power) }
                    }
                }
                @for (top, find) in (0..).step_by(ROW_HEIGHT).zip(finds) {
                    @if let Some((paint, view)) = find.drawing() {
                        svg y=(top + 1) width="38" height="38"
                            viewBox={"0 0 " (view.side) " " (view.side)} { (paint) }
                    }
                    text x=(BAR_START) y=(top + 16) stroke="#fff" stroke-width="4"
                        paint-order="stroke" {
                        (find.label()) ": " (find.count)
                            (format!(" ({:.2}%)", 100.0 * find.count as f64 / total as f64))
                    }
                    rect x=(BAR_START) y=(top + 22) height="12" fill="#0072b2"
                        width=(format!("{:.1}", place((find.count as f64).log10()) - BAR_START)) {}
                }
            }
        }
    };
    html! {
        @for (index, finds) in finds.chunks(ROWS).take(2).enumerate() {
            (figure("chart", panel(finds), html! {
                @if index == 0 { "The commonest objects that " (soups)
                    " soups left, on a logarithmic scale." }
                @else { "The next commonest, on the same scale." }
            }))
        }
    }
}

/// A small picture of each, with the soup that makes it.
pub fn portraits(finds: &[Find]) -> Markup {
    html! {
        @for find in finds {
            @let picture = find.drawing().map(|(paint, view)| view.board(find.apgcode, paint));
            (figure("silhouette", picture.unwrap_or_default(), html! {
                b { (find.label()) } br; (find.count) " found, first in " (find.sample)
            }))
        }
    }
}
