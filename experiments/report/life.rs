//! The report's Life section.

use anyhow::Result;
use maud::{Markup, html};

use super::Survey;
use crate::commands::life::Classify;
use crate::output::Folder;

const EXERCISES: &str = include_str!("../../data/life-exercises.csv");

pub fn section(folder: &Folder) -> Result<Markup> {
    let survey = Survey::new(
        &Classify::default(),
        EXERCISES,
        "figure",
        folder,
        "life-fates.csv",
    )?;
    Ok(html! {
        h2 { "Life" }
        p {
            "Counters sit on an endless board. At each turn a counter survives if two or three \
             of its eight neighbours are taken, and a new one is born on an empty square with \
             exactly three. Each strip follows one of the book's exercises until it dies or \
             repeats; the number under a board is its generation. Once a board comes back cell \
             for cell, its whole future is proved."
        }
        h3 { "Three and four counters" }
        (survey.gallery(survey.group("172")))
        h3 { "Named figures" }
        (survey.gallery(survey.group("173")))
        p.data {
            "The starting boards are reconstructed from their names in the book and in Martin \
             Gardner's column of October 1970, so their lettering and orientation may differ \
             from the originals."
        }
    })
}
