//! Pictures of a census.

use maud::{Markup, html};
use parlor_jobs::life::census::{Haul, LifespanRecord, ObjectRecord};
use parlor_jobs::store::Files;
use parlor_life::{Bounds, Pattern, Rule};

use super::view::{GRID, INK, View};
use crate::Section;
use crate::page::{figure, records_file};

/// Each of the chart's two panels has this many rows.
const ROWS: usize = 10;
const ROW_HEIGHT: usize = 40;
/// The bars run from here to there, in a panel 440 wide.
const BAR_START: f64 = 46.0;
const BAR_END: f64 = 414.0;

/// This many of the rarest objects are drawn.
const MAX_RARE: usize = 60;

/// The object's cells and its view, unless it is too large to have a code.
fn drawing(object: &ObjectRecord, rule: Rule) -> Option<(Markup, View)> {
    let pattern = Pattern::parse_under(&object.apgcode, rule).ok()?;
    let cells = pattern.cells().ok()?;
    let view = View::around(Bounds::of(cells.iter().copied())?, 96);
    Some((view.paint(cells, INK), view))
}

fn label(object: &ObjectRecord) -> String {
    let name = object.name.unwrap_or(&object.apgcode);
    name.chars().take(30).collect()
}

/// The commonest objects, with bars on a logarithmic scale.
pub(crate) fn frequencies(haul: &Haul) -> Markup {
    let (finds, soups) = (&haul.objects, haul.soups);
    let total: u64 = finds.iter().map(|find| find.count).sum();
    // A count of 1 still gets a stub of a bar.
    let decades = finds.first().map_or(0, |find| find.count.ilog10()) + 1;
    let place =
        |power: f64| BAR_START + (BAR_END - BAR_START) * (power + 0.2) / (f64::from(decades) + 0.2);
    let panel = |finds: &[ObjectRecord]| {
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
                    @if let Some((paint, view)) = drawing(find, haul.rule) {
                        svg y=(top + 1) width="38" height="38"
                            viewBox={"0 0 " (view.side) " " (view.side)} { (paint) }
                    }
                    text x=(BAR_START) y=(top + 16) stroke="#fff" stroke-width="4"
                        paint-order="stroke" {
                        (label(find)) ": " (find.count)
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

pub fn section(haul: &Haul, lifespans: &[LifespanRecord]) -> Section {
    let (objects, mut files) = (haul.objects.iter().map(|it| it.count), Files::new());
    let data = records_file::<LifespanRecord>(&mut files, "longest-lived.csv", lifespans);
    let html = html! {
        p {
            (haul.soups) " soups of symmetry " (haul.symmetry) " under " (haul.rule)
            " left " (objects.sum::<u64>()) " objects of " (haul.objects.len()) " kinds. "
            @if let Some(unsettled) = &haul.unsettled {
                (unsettled.count) " never settled, and what they leave is not counted. "
            }
            "To see a soup again, run "
            code { "parlor life classify soup:" (haul.symmetry) ":ID --rule " (haul.rule) } "."
        }
        div.gallery { (frequencies(haul)) }
        @if haul.rare().next().is_some() {
            h3 { "Rare finds" }
            div.gallery { @for find in haul.rare().take(MAX_RARE) {
                @let board = drawing(find, haul.rule).map(|it| it.1.board(&find.apgcode, it.0));
                (figure("silhouette", board.unwrap_or_default(), html! {
                    b { (label(find)) } br; (find.count) " found, first in " (find.sample)
                }))
            } }
        }
        h3 { "Longest-lived soups" }
        table {
            thead { tr { th { "soup" } th { "settles at" } } }
            tbody { @for life in lifespans { tr { td { (life.soup) } td { (life.settles_at) } } } }
        }
        p.data { "Data: " (data) }
        h3 { "The list" }
    };
    Section { html, files }
}
