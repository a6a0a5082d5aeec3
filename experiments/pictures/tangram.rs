//! Silhouettes, solved or not. Written directly, since plotters would round them to whole pixels.

use maud::{Markup, html};
use parlor_tangram::{Answer, Piece, Point, Reason, Silhouette, Verdict};

use crate::output::figure;

/// From Okabe and Ito's palette, which suits every kind of colour vision.
fn colour(piece: Piece) -> &'static str {
    match piece {
        Piece::LargeTriangle => "#0072b2",
        Piece::MediumTriangle => "#009e73",
        Piece::Square => "#e69f00",
        Piece::Parallelogram => "#cc79a7",
        _ => "#56b4e9",
    }
}

/// The pieces in place, or the bare silhouette with the spot that fails ringed. Drawn with y up.
pub fn solution(name: &str, silhouette: &Silhouette, answer: &Answer) -> Markup {
    let [low, high] = silhouette.bounds();
    // Figures share one scale, so that their sizes can be compared, unless they would not fit.
    let span = (high.x - low.x)
        .max(high.y - low.y)
        .max(5.0 * (silhouette.area() / 8.0).sqrt());
    let place = |point: Point| {
        let offset = (point - (low + high) * 0.5) * (88.0 / span);
        [50.0 + offset.x, 50.0 - offset.y].map(|value| format!("{value:.1}"))
    };
    let path = |ring: &[Point]| {
        let corners: Vec<String> = ring.iter().map(|&point| place(point).join(" ")).collect();
        format!("M{}Z", corners.join("L"))
    };
    let picture = html! {
        svg viewBox="0 0 100 100" role="img" aria-label=(name) {
            @if let Verdict::Feasible(pieces) = &answer.verdict {
                g stroke="#fff" stroke-width="0.7" stroke-linejoin="round" {
                    @for placed in pieces {
                        path d=(path(&placed.vertices)) fill=(colour(placed.piece)) {}
                    }
                }
            } @else {
                @let outline: String = silhouette.rings().iter().map(|ring| path(ring)).collect();
                path d=(outline) fill="#50555e" {}
            }
            @if let Some([x, y]) = answer.verdict.reason().and_then(Reason::place).map(place) {
                circle cx=(x) cy=(y) r="5" fill="none" stroke="#d55e00" stroke-width="1.6" {}
            }
        }
    };
    let caption = html! {
        b { (name) }
        @match &answer.verdict {
            Verdict::Feasible(_) => " can be made, as shown.",
            Verdict::Infeasible(reason) => { " is impossible: " (reason) "." }
            Verdict::Undecided(reason) => { " is undecided: " (reason) "." }
        }
    };
    figure("silhouette", picture, caption)
}
