//! The pictures of a batch of silhouettes: an SVG of each, a gallery of them, and puzzle sheets.

use maud::{Markup, PreEscaped, html};
use parlor_jobs::batch::{Gallery, Subject};
use parlor_jobs::store::Files;
use parlor_jobs::tangram::Examined;
use parlor_jobs::tangram::solve::{VerdictName, explained};
use serde::{Deserialize, Serialize};

use super::overlay::overlay;
use super::sheets::{Puzzle, Sheets};
use super::{Drawing, inline};
use crate::Section;
use crate::page::page;

/// A page shows this many figures of one verdict, so that it stays quick however many there are.
const PER_PAGE: usize = 240;
const STYLE: PreEscaped<&str> = PreEscaped(include_str!("gallery.css"));

#[derive(Debug, Default)]
pub struct FigureGallery {
    /// By verdict.
    groups: [Group; VerdictName::ALL.len()],
    sheets: Sheets,
    has_pictures: bool,
}

/// The figures of one verdict. The first page of them is in the index, and each later one is
/// written as it fills.
#[derive(Debug, Default)]
struct Group {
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

impl Group {
    fn pages(&self) -> usize {
        self.count.div_ceil(PER_PAGE)
    }

    fn add(&mut self, files: &mut Files, verdict: &str, card: Markup) {
        if self.later.len() == PER_PAGE {
            self.write_page(files, verdict, true);
        }
        let cards = if self.count < PER_PAGE {
            &mut self.first
        } else {
            &mut self.later
        };
        cards.push(html! { figure.silhouette { (card) } });
        self.count += 1;
    }

    fn write_page(&mut self, files: &mut Files, verdict: &str, has_next: bool) {
        let (number, cards) = (self.pages(), std::mem::take(&mut self.later));
        let (first, last) = (self.count - cards.len() + 1, self.count);
        let title = format!("Figures {first} to {last}: {verdict}");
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
        files.push((page_file(verdict, number), page(&title, body)));
    }
}

#[derive(Serialize, Deserialize)]
pub struct Card {
    verdict: VerdictName,
    html: String,
    puzzle: Option<Puzzle>,
}

/// Makes the drawing's files, and returns what links to them.
fn picture(stem: &str, drawing: &Drawing, files: &mut Files) -> Markup {
    // A stem has no dot, so the second name cannot be another item's.
    let (file, all_file) = (format!("{stem}.svg"), format!("{stem}.all.svg"));
    let answer = drawing.answer();
    files.push((file.clone(), drawing.file([1, 1], answer.clone())));
    files.extend(drawing.all_solutions().map(|all| (all_file.clone(), all)));
    let read = overlay(drawing.name, drawing.found).map(|svg| (format!("{stem}.read.svg"), svg));
    let read_file = read.as_ref().map(|it| it.0.clone());
    files.extend(read);
    html! {
        @if let Some(read) = read_file {
            a.read href=(read) { img src=(read) loading="lazy" alt="What was read, over the original"; }
        }
        a href=(file) { (inline(drawing.name, answer)) }
        figcaption {
            (drawing.caption())
            @if let Some(solutions) = &drawing.found.solutions {
                @match solutions.all.len() {
                    0 => {}
                    1 => " It has one solution.",
                    count => {
                        " " a href=(all_file) { (count) " solutions" }
                        ", " (solutions.distinct()) " distinct."
                    }
                }
            }
        }
    }
}

impl Gallery<Examined> for FigureGallery {
    type Card = Card;
    type Preview = ();
    const MAX_PICTURES: usize = 100_000;

    fn draw(subject: &Subject<Examined>, files: &mut Files) -> Option<Card> {
        let caption = |text: String| html! { figcaption { b { (subject.name) } " " (text) } };
        let (html, puzzle) = match subject.detail {
            Ok(found) if subject.with_picture => {
                let drawing = Drawing::new(subject.name, found);
                (
                    picture(&subject.stem, &drawing, files),
                    Puzzle::of(subject.name, found),
                )
            }
            Ok(found) => {
                let reason = found.verdict.reason().map(explained);
                (caption(reason.unwrap_or_default()), None)
            }
            Err(error) => (caption(format!("could not be read. {error}")), None),
        };
        let verdict = (subject.detail).map_or(VerdictName::Error, |found| (&found.verdict).into());
        let html = html.into_string();
        Some(Card {
            verdict,
            html,
            puzzle,
        })
    }

    fn add(&mut self, card: Card, files: &mut Files) {
        self.has_pictures |= card.html.starts_with("<a class=\"read\"");
        if let Some(puzzle) = card.puzzle {
            self.sheets.add(puzzle);
        }
        self.groups[card.verdict as usize].add(files, card.verdict.name(), PreEscaped(card.html));
    }
}

impl From<FigureGallery> for Section {
    fn from(gallery: FigureGallery) -> Self {
        let (names, mut files) = (VerdictName::ALL.iter().map(|it| it.name()), Files::new());
        let mut groups = Vec::from_iter(names.zip(gallery.groups).filter(|it| it.1.count > 0));
        for (verdict, group) in groups.iter_mut().filter(|it| !it.1.later.is_empty()) {
            group.write_page(&mut files, verdict, false);
        }
        let sheets = gallery.sheets.write(&mut files);
        let total: usize = groups.iter().map(|(_, group)| group.count).sum();
        let html = html! {
            style { (STYLE) }
            (sheets)
            @if gallery.has_pictures {
                p {
                    "Beside each figure from a picture is the original. The pink line is what was \
                     read as the figure, and a dashed blue box is something that was left out."
                }
            }
            div.album {
                input #all type="radio" name="verdict" checked;
                label for="all" { "all " b { (total) } }
                @for (verdict, group) in &groups {
                    input id=(verdict) type="radio" name="verdict";
                    label for=(verdict) { (verdict) " " b { (group.count) } }
                }
                @for (verdict, group) in &groups {
                    section class=(verdict) {
                        h3 { (verdict) }
                        @if group.pages() > 1 {
                            p.pages {
                                "The first " (PER_PAGE) " of " (group.count) ". More on page"
                                @for number in 2..=group.pages() {
                                    " " a href=(page_file(verdict, number)) { (number) }
                                }
                            }
                        }
                        div.gallery { @for card in &group.first { (card) } }
                    }
                }
            }
        };
        Self { html, files }
    }
}
