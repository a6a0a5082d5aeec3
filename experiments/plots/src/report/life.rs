//! The report's Life section.

use maud::{Markup, html};
use parlor_jobs::life::census::ObjectRecord;
use parlor_jobs::report::Report;
use parlor_jobs::store::Files;

use super::Exhibits;
use crate::life::Pictures;
use crate::life::census::frequencies;
use crate::life::draughts::Diagram;
use crate::page::records_file;

pub fn section(report: &Report, files: &mut Files) -> Markup {
    let draw = |name: &str, detail: &_| Pictures::new(name, detail).map(Pictures::filmstrip);
    let exercises = Exhibits::new(&report.exercises, draw, files, "life-fates.csv");
    let counts = records_file::<ObjectRecord>(files, "life-census.csv", report.haul.records());
    html! {
        h2 { "Life" }
        p {
            "Counters sit on an endless board. At each turn a counter survives if two or three \
             of its eight neighbours are taken, and a new one is born on an empty square with \
             exactly three. The book plays a turn with draughts, so that no birth or death is \
             made before all are known."
        }
        (Diagram::new(&report.glider).section().html)
        h3 { "Three and four counters" }
        p {
            "Each strip follows one of the book's exercises until it dies or repeats; the number \
             under a board is its generation. Once a board comes back cell for cell, its whole \
             future is proved."
        }
        (exercises.gallery(&["172"]))
        h3 { "Named figures" }
        (exercises.gallery(&["173"]))
        p.data {
            "The starting boards are reconstructed from their names in the book and in Martin \
             Gardner's column of October 1970, so their lettering and orientation may differ \
             from the originals."
        }
        h3 { "Figures that never repeat" }
        p {
            "The R-pentomino has five counters and ends as debris and gliders, which are proved \
             never to meet again. The gun is proved to fire for ever."
        }
        @for exhibit in &report.unending {
            @if let Some(it) = Pictures::new(&format!("The {}", exhibit.group), &exhibit.detail) {
                div.gallery { (it.figures(None)) }
            }
        }
        h3 { "What chance leaves" }
        p { "A soup is a square of 16 by 16 with counters on about half of it, at random." }
        div.gallery { (frequencies(&report.haul)) }
        p.data { "Data: " (counts) }
    }
}
