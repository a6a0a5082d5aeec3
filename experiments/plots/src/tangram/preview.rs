//! The pictures of one figure, for a front that keeps them in memory.

use maud::{Markup, html};
use parlor_jobs::batch::Preview;
use parlor_jobs::tangram::Examined;

use super::overlay::overlay;
use super::{Drawing, inline};
use crate::Section;
use crate::page::figure;

/// Only this many items of a batch keep their original and all their solutions, which are large.
const FULL_PREVIEWS: u64 = 500;

/// It is drawn at once, so that a page's pixels need not be kept.
#[derive(Clone, Debug)]
pub struct FigurePreview {
    answer: Markup,
    caption: Markup,
    /// What was read, over the original.
    read: Option<Vec<u8>>,
    solutions: Option<Vec<u8>>,
}

impl Preview<Examined> for FigurePreview {
    fn new(index: u64, name: &str, found: Examined) -> Option<Self> {
        let (drawing, is_full) = (Drawing::new(name, &found), index < FULL_PREVIEWS);
        Some(Self {
            answer: inline(name, drawing.answer()),
            caption: drawing.caption(),
            read: is_full.then(|| overlay(name, &found)).flatten(),
            solutions: is_full.then(|| drawing.all_solutions()).flatten(),
        })
    }
}

impl FigurePreview {
    /// The answer, then the files `read.svg` and `solutions.svg` if it has them.
    pub fn section(&self) -> Section {
        let files = [
            (
                "read.svg",
                &self.read,
                "third",
                "What was read, over the original.",
            ),
            ("solutions.svg", &self.solutions, "whole", "Its solutions."),
        ];
        let mut section = Section::default();
        let mut figures = vec![figure("third", self.answer.clone(), self.caption.clone())];
        for (name, bytes, class, caption) in files {
            if let Some(bytes) = bytes {
                let image = html! { img src=(name) alt=(caption) style="image-rendering: auto"; };
                figures.push(figure(class, image, html! { (caption) }));
                section.files.push((name.to_owned(), bytes.clone()));
            }
        }
        section.html = html! { div.gallery { @for figure in figures { (figure) } } };
        section
    }

    /// The answers of several, side by side.
    pub fn gallery<'a>(previews: impl Iterator<Item = &'a Self>) -> Section {
        let card = |it: &Self| figure("silhouette", it.answer.clone(), it.caption.clone());
        Section {
            html: html! { div.gallery { @for preview in previews { (card(preview)) } } },
            files: Vec::new(),
        }
    }
}
