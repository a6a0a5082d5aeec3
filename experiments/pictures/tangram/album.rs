//! What `--out` holds for silhouettes: an SVG of each, a gallery of them, and puzzle sheets.

use anyhow::Result;
use maud::{Markup, PreEscaped, html};
use serde::{Deserialize, Serialize};

use super::Drawing;
use super::sheets::{Puzzle, Sheets};
use crate::output::{Folder, Gallery, Record};

/// The page shows this many figures of each verdict, so that a rare one is never crowded out.
const MAX_CARDS: usize = 10_000;
/// Cards come in blocks, and a browser lays out only the blocks that are in sight.
const BLOCK: usize = 120;
const VERDICTS: [&str; 4] = ["feasible", "infeasible", "undecided", "error"];

#[derive(Default)]
pub struct Album {
    /// In the order of [`VERDICTS`].
    shelves: [Shelf; 4],
    sheets: Sheets,
}

#[derive(Default)]
struct Shelf {
    count: usize,
    cards: Vec<Markup>,
}

#[derive(Serialize, Deserialize)]
pub struct Card {
    verdict: String,
    html: String,
    puzzle: Option<Puzzle>,
}

impl Album {
    /// Writes the drawing's files, and returns what links to them.
    fn write(folder: &Folder, stem: &str, drawing: &Drawing) -> Result<Markup> {
        let file = format!("{stem}.svg");
        folder.write(&file, drawing.file([1, 1], drawing.answer()).as_bytes())?;
        // A stem has no dot, so this name cannot be another item's.
        let all_file = format!("{stem}.all.svg");
        let all = drawing.all_solutions();
        if let Some(all) = &all {
            folder.write(&all_file, all.as_bytes())?;
        }
        Ok(html! {
            a href=(file) { img src=(file) alt=(drawing.name) loading="lazy"; }
            figcaption {
                (drawing.caption())
                @if let Some(solutions) = drawing.solutions.as_ref().filter(|it| !it.all.is_empty()) {
                    @if all.is_some() {
                        " " a href=(all_file) { (solutions.all.len()) " solutions" }
                        ", " (solutions.distinct()) " distinct."
                    } @else { " It has one solution." }
                }
            }
        })
    }
}

impl Gallery<Drawing> for Album {
    type Card = Card;

    fn draw(
        folder: &Folder,
        stem: &str,
        record: &Record,
        drawing: Option<Drawing>,
    ) -> Result<Option<Card>> {
        let text = |field: &str| record.get(field).as_str().unwrap_or_default();
        let (verdict, html) = match (&drawing, text("error")) {
            (Some(drawing), _) => (drawing.verdict.name(), Self::write(folder, stem, drawing)?),
            (None, "") => (
                text("verdict"),
                html! { figcaption { b { (text("name")) } " " (text("reason")) } },
            ),
            (None, error) => (
                "error",
                html! { figcaption { b { (text("name")) } " could not be read. " (error) } },
            ),
        };
        Ok(Some(Card {
            verdict: verdict.to_owned(),
            html: html.into_string(),
            puzzle: drawing.as_ref().and_then(Puzzle::of),
        }))
    }

    fn add(&mut self, card: Card) {
        if let Some(shelf) = VERDICTS.iter().position(|&verdict| verdict == card.verdict) {
            let shelf = &mut self.shelves[shelf];
            shelf.count += 1;
            let figure = || html! { figure.silhouette { (PreEscaped(&card.html)) } };
            shelf.cards.extend((shelf.count <= MAX_CARDS).then(figure));
        }
        if let Some(puzzle) = card.puzzle {
            self.sheets.add(puzzle);
        }
    }

    fn finish(self, folder: &Folder) -> Result<Markup> {
        let sheets = self.sheets.write(folder)?;
        let shelves = || {
            VERDICTS
                .iter()
                .zip(&self.shelves)
                .filter(|(_, shelf)| shelf.count > 0)
        };
        let total: usize = shelves().map(|(_, shelf)| shelf.count).sum();
        Ok(html! {
            style { (PreEscaped(include_str!("album.css"))) }
            (sheets)
            div.album {
                input #all type="radio" name="verdict" checked;
                label for="all" { "all " b { (total) } }
                @for (verdict, shelf) in shelves() {
                    input id=(verdict) type="radio" name="verdict";
                    label for=(verdict) { (verdict) " " b { (shelf.count) } }
                }
                @for (verdict, shelf) in shelves() {
                    section class=(verdict) {
                        h3 {
                            (verdict)
                            @if shelf.count > MAX_CARDS { ": the first " (MAX_CARDS) " of " (shelf.count) }
                        }
                        @for block in shelf.cards.chunks(BLOCK) {
                            div.gallery.full[block.len() == BLOCK] { @for card in block { (card) } }
                        }
                    }
                }
            }
        })
    }
}
