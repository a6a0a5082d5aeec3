//! What `--out` holds for silhouettes: an SVG of each, a gallery of them, and puzzle sheets.

use anyhow::Result;
use maud::{Markup, PreEscaped, html};
use serde::{Deserialize, Serialize};

use super::sheets::{Puzzle, Sheets};
use super::{Drawing, inline};
use crate::output::{Folder, Gallery, Record, page};

/// A page shows this many figures of one verdict, so that it stays quick however many there are.
const PER_PAGE: usize = 240;
const STYLE: PreEscaped<&str> = PreEscaped(include_str!("album.css"));
const VERDICTS: [&str; 4] = ["feasible", "infeasible", "undecided", "error"];

#[derive(Default)]
pub struct Album {
    /// In the order of [`VERDICTS`].
    shelves: [Shelf; 4],
    sheets: Sheets,
}

/// The figures of one verdict. The first page of them is in the index, and each later one is
/// written as it fills.
#[derive(Default)]
struct Shelf {
    count: usize,
    first: Vec<Markup>,
    later: Vec<Markup>,
}

fn page_file(verdict: &str, number: usize) -> String {
    match number {
        1 => "index.html".to_owned(),
        _ => format!("{verdict}-{number}.html"),
    }
}

impl Shelf {
    fn pages(&self) -> usize {
        self.count.div_ceil(PER_PAGE)
    }

    fn add(&mut self, folder: &Folder, verdict: &str, card: Markup) -> Result<()> {
        if self.later.len() == PER_PAGE {
            self.write_page(folder, verdict, true)?;
        }
        let cards = if self.count < PER_PAGE {
            &mut self.first
        } else {
            &mut self.later
        };
        cards.push(html! { figure.silhouette { (card) } });
        self.count += 1;
        Ok(())
    }

    fn write_page(&mut self, folder: &Folder, verdict: &str, has_next: bool) -> Result<()> {
        let (number, cards) = (self.pages(), std::mem::take(&mut self.later));
        let title = format!(
            "Figures {} to {}: {verdict}",
            self.count - cards.len() + 1,
            self.count
        );
        let links = html! {
            nav {
                a href="index.html" { "Index" }
                a href=(page_file(verdict, number - 1)) { "Previous" }
                @if has_next { a href=(page_file(verdict, number + 1)) { "Next" } }
            }
        };
        let body = html! {
            style { (STYLE) }
            h1 { (title) }
            (links)
            div.album { div.gallery.(verdict) { @for card in &cards { (card) } } }
            (links)
        };
        folder.write(&page_file(verdict, number), page(&title, body).as_bytes())
    }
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
        let answer = drawing.answer();
        folder.write(&file, drawing.file([1, 1], answer.clone()).as_bytes())?;
        // A stem has no dot, so this name cannot be another item's.
        let all_file = format!("{stem}.all.svg");
        let all = drawing.all_solutions();
        if let Some(all) = &all {
            folder.write(&all_file, all.as_bytes())?;
        }
        Ok(html! {
            a href=(file) { (inline(&drawing.name, answer)) }
            figcaption {
                (drawing.caption())
                @if let Some(solutions) = drawing.solutions.as_ref().filter(|it| !it.all.is_empty())
                {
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

    fn add(&mut self, folder: &Folder, card: Card) -> Result<()> {
        if let Some(puzzle) = card.puzzle {
            self.sheets.add(puzzle);
        }
        match VERDICTS.iter().position(|&verdict| verdict == card.verdict) {
            Some(shelf) => self.shelves[shelf].add(folder, VERDICTS[shelf], PreEscaped(card.html)),
            None => Ok(()),
        }
    }

    fn finish(mut self, folder: &Folder) -> Result<Markup> {
        for (verdict, shelf) in VERDICTS.iter().zip(&mut self.shelves) {
            if !shelf.later.is_empty() {
                shelf.write_page(folder, verdict, false)?;
            }
        }
        let sheets = self.sheets.write(folder)?;
        let shelves = || {
            VERDICTS
                .iter()
                .zip(&self.shelves)
                .filter(|(_, shelf)| shelf.count > 0)
        };
        let total: usize = shelves().map(|(_, shelf)| shelf.count).sum();
        Ok(html! {
            style { (STYLE) }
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
                        h3 { (verdict) }
                        @if shelf.pages() > 1 {
                            p.pages {
                                "The first " (PER_PAGE) " of " (shelf.count) ". More on page"
                                @for number in 2..=shelf.pages() {
                                    " " a href=(page_file(verdict, number)) { (number) }
                                }
                            }
                        }
                        div.gallery { @for card in &shelf.first { (card) } }
                    }
                }
            }
        })
    }
}
