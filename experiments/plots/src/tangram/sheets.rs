//! Printable sheets of the figures that can be made: puzzles, hints and answers, numbered alike.

use maud::{Markup, PreEscaped, html};
use parlor_jobs::store::Files;
use parlor_jobs::tangram::Examined;
use parlor_tangram::Point;
use serde::{Deserialize, Serialize};

use super::{INK, PALE, View, inline};
use crate::page::{figure, page};

const PER_PAGE: usize = 6;
const MAX_PUZZLES: usize = 200 * PER_PAGE;
/// The file, heading and instruction of each kind of sheet.
const KINDS: [[&str; 3]; 3] = [
    [
        "puzzles.html",
        "Puzzles",
        "Make each figure from all the pieces, with none overlapping.",
    ],
    [
        "hints.html",
        "Hints",
        "One piece of each figure is in its place.",
    ],
    [
        "answers.html",
        "Answers",
        "A figure may have other solutions too.",
    ],
];

#[derive(Debug, Default)]
pub(super) struct Sheets {
    count: usize,
    /// In the order of [`KINDS`].
    figures: [Vec<Markup>; 3],
}

/// A figure that can be made.
#[derive(Serialize, Deserialize)]
pub(super) struct Puzzle {
    name: String,
    /// In the order of [`KINDS`].
    pictures: [String; 3],
}

impl Puzzle {
    pub fn of(name: &str, found: &Examined) -> Option<Self> {
        let puzzle = found.puzzle()?;
        let (rings, pieces) = (&puzzle.rings, &puzzle.pieces);
        let view = View::new([Point::default(), puzzle.size()], 1.0, true);
        // The largest piece comes first, and placing it narrows a puzzle most.
        let hint = html! { (view.silhouette(rings, PALE)) (view.pieces(&pieces[..1])) };
        let pictures = [view.silhouette(rings, INK), hint, view.pieces(pieces)];
        Some(Self {
            name: name.to_owned(),
            pictures: pictures.map(|picture| inline(name, picture).into_string()),
        })
    }
}

impl Sheets {
    pub fn add(&mut self, puzzle: Puzzle) {
        self.count += 1;
        if self.count > MAX_PUZZLES {
            return;
        }
        for (figures, picture) in self.figures.iter_mut().zip(puzzle.pictures) {
            let caption = html! { b { (self.count) "." } " " (puzzle.name) };
            figures.push(figure("puzzle", PreEscaped(picture), caption));
        }
    }

    /// Returns a sentence that links to the sheets.
    pub fn write(&self, files: &mut Files) -> Markup {
        for ([file, title, instruction], figures) in KINDS.into_iter().zip(&self.figures) {
            let body = html! {
                style { (PreEscaped(include_str!("sheets.css"))) }
                @if figures.is_empty() { p { "None of the figures can be made." } }
                @for sheet in figures.chunks(PER_PAGE) {
                    section.sheet {
                        h1 { (title) }
                        p { (instruction) }
                        @for figure in sheet { (figure) }
                    }
                }
            };
            files.push((file.to_owned(), page(title, body)));
        }
        html! {
            @if self.count > 0 {
                nav {
                    "Sheets to print"
                    @if self.count > MAX_PUZZLES {
                        ", of the first " (MAX_PUZZLES) " figures that can be made"
                    }
                    ": "
                    @for [file, title, _] in KINDS { a href=(file) { (title) } }
                }
            }
        }
    }
}
