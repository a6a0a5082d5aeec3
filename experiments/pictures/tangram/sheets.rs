//! Printable sheets of the figures that can be made: puzzles, hints and answers, numbered alike.

use anyhow::Result;
use maud::{Markup, PreEscaped, html};
use parlor_tangram::Verdict;
use serde::{Deserialize, Serialize};

use super::{Drawing, INK, PALE, inline};
use crate::output::{Folder, figure, page};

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

#[derive(Default)]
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
    pub fn of(drawing: &Drawing) -> Option<Self> {
        let Verdict::Feasible(pieces) = &drawing.verdict else {
            return None;
        };
        let view = drawing.view();
        // The largest piece comes first, and placing it narrows a puzzle most.
        let hint = html! { (view.shadow(PALE)) (view.pieces(&pieces[..1])) };
        let pictures = [view.shadow(INK), hint, view.pieces(pieces)];
        Some(Self {
            name: drawing.name.clone(),
            pictures: pictures.map(|picture| inline(&drawing.name, picture).into_string()),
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
    pub fn write(&self, folder: &Folder) -> Result<Markup> {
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
            folder.write(file, page(title, body).as_bytes())?;
        }
        Ok(html! {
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
        })
    }
}
