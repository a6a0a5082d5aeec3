//! The report's Life section.

use anyhow::{Context, Result, anyhow};
use maud::{Markup, html};
use parlor_life::{Limits, Pattern, Rule, Symmetry, classify};

use super::Survey;
use crate::commands::life::{Classify, census};
use crate::input::patterns::pattern_called;
use crate::output::{Folder, data_file};
use crate::pictures::life::Portrait;
use crate::pictures::life::census::frequencies;
use crate::pictures::life::draughts::Game;

const EXERCISES: &str = include_str!("../../data/life-exercises.csv");
const SOUPS: u64 = 2000;

fn named(name: &str) -> Result<Pattern> {
    Ok(Pattern::parse(pattern_called(name).with_context(
        || format!("the catalogue has no {name}"),
    )?)?)
}

fn portrait(name: &str) -> Result<Markup> {
    let pattern = named(name)?;
    let fate = classify(&pattern, &Limits::default());
    let portrait = Portrait::of_fate(&format!("The {name}"), &pattern, &fate);
    Ok(portrait
        .with_context(|| format!("the {name} cannot be drawn"))?
        .figures(None))
}

pub fn section(folder: &Folder) -> Result<Markup> {
    let survey = Survey::new(
        &Classify::default(),
        EXERCISES,
        "figure",
        folder,
        "life-fates.csv",
    )?;
    let game = Game::play(&named("glider")?, 1).map_err(|cause| anyhow!(cause))?;
    let soups = census::Plan {
        prefix: "parlor".to_owned(),
        symmetry: Symmetry::C1.to_string(),
        rule: Rule::LIFE.to_string(),
        soups: SOUPS,
    }
    .carry_out(None)?;
    let finds = soups.finds();
    let counts = data_file(
        folder,
        "life-census.csv",
        census::OBJECTS.fields,
        &soups.records(&finds),
    )?;
    Ok(html! {
        h2 { "Life" }
        p {
            "Counters sit on an endless board. At each turn a counter survives if two or three \
             of its eight neighbours are taken, and a new one is born on an empty square with \
             exactly three. The book plays a turn with draughts, so that no birth or death is \
             made before all are known."
        }
        div.gallery { @for figure in game.figures() { (figure) } }
        h3 { "Three and four counters" }
        p {
            "Each strip follows one of the book's exercises until it dies or repeats; the number \
             under a board is its generation. Once a board comes back cell for cell, its whole \
             future is proved."
        }
        (survey.gallery(survey.group("172")))
        h3 { "Named figures" }
        (survey.gallery(survey.group("173")))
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
        div.gallery { (portrait("R-pentomino")?) }
        div.gallery { (portrait("Gosper glider gun")?) }
        h3 { "What chance leaves" }
        p { "A soup is a square of 16 by 16 with counters on about half of it, at random." }
        div.gallery { (frequencies(&finds, SOUPS)) }
        p.data { "Data: " (counts) }
    })
}
