//! The map of a stamp collection: each object in its place, with its number and its kind.

use maud::{Markup, html};
use parlor_life::{Bounds, Kind, Pattern};

use super::PERIOD_COLOURS;
use super::view::View;
use crate::page::figure;

/// With more cells across than this, a pixel stands for several.
const PIXELS: i64 = 8000;
/// The room round an object for its frame, and above it for its number.
const MARGIN: i64 = 6;

pub struct Map {
    pub svg: String,
    kinds: Vec<(Kind, usize)>,
}

fn colour(kind: Kind) -> &'static str {
    PERIOD_COLOURS[match kind {
        Kind::Oscillator => 0,
        Kind::Undecided => 1,
        Kind::Spaceship => 2,
        Kind::Grows => 3,
        Kind::Scatters => 4,
        Kind::Extinct => 5,
        _ => 6,
    }]
}

/// `None` if there is no live cell.
pub fn map(objects: &[(Pattern, Kind)]) -> Option<Map> {
    let boxes: Vec<Bounds> = objects
        .iter()
        .map(|it| it.0.bounds().ok()?)
        .collect::<Option<_>>()?;
    let whole = boxes.iter().copied().reduce(Bounds::join)?;
    let view = View::around(whole, PIXELS);
    let frame = |bounds: Bounds, margin: i64| {
        let (first, last) = (view.pixel(bounds.first), view.pixel(bounds.last));
        [
            first.x - margin,
            first.y - margin,
            last.x - first.x + 1 + 2 * margin,
            last.y - first.y + 1 + 2 * margin,
        ]
    };
    let [left, top, width, height] = frame(whole, MARGIN);
    let zoom = (900 / width.max(height)).clamp(3, 12);
    let drawing = html! {
        svg xmlns="http://www.w3.org/2000/svg" width=(width * zoom) height=(height * zoom)
            viewBox={(left) " " (top) " " (width) " " (height)} font-family="sans-serif" font-size="3" {
            rect x=(left) y=(top) width=(width) height=(height) fill="#fff" {}
            @for (number, ((object, kind), &bounds)) in (1..).zip(objects.iter().zip(&boxes)) {
                @let [x, y, width, height] = frame(bounds, 1);
                g fill=(colour(*kind)) {
                    title { (number) ": " (kind) " at " (bounds.first.x) ", " (bounds.first.y) }
                    rect x=(x) y=(y) width=(width) height=(height) opacity="0.12" {}
                    (view.paint(object.cells().unwrap_or_default(), colour(*kind)))
                    text x=(x) y=(y as f64 - 0.4) { (number) }
                }
            }
        }
    };
    let count = |kind| (kind, objects.iter().filter(|it| it.1 == kind).count());
    let kinds = Kind::all().map(count).filter(|it| it.1 > 0).collect();
    Some(Map {
        svg: drawing.into_string(),
        kinds,
    })
}

impl Map {
    pub fn figure(&self, file: &str) -> Markup {
        let picture = html! { img src=(file) alt="The objects in their places" style="max-height:90vh;object-fit:contain"; };
        let caption = html! {
            b { "The objects" } ", numbered as in their names:"
            @for &(kind, count) in &self.kinds {
                " " span style={"color:" (colour(kind))} { "■" } "\u{a0}" (count) "\u{a0}" (kind)
            }
            ". " a href=(file) { "Open the map at full size" } "."
        };
        figure("whole", picture, caption)
    }
}
