//! The report's tangram section.

use anyhow::Result;
use maud::{Markup, html};

use super::Survey;
use crate::commands::tangram::Solve;
use crate::output::Folder;

const FIGURES: &str = include_str!("../../data/tangram-figures.csv");

pub fn section(folder: &Folder) -> Result<Markup> {
    let survey = Survey::new(
        &Solve::default(),
        FIGURES,
        "group",
        folder,
        "tangram-verdicts.csv",
    )?;
    let (possible, impossible): (Vec<_>, Vec<_>) = survey
        .group("convex")
        .partition(|finding| finding.record.get("verdict") == "feasible");
    Ok(html! {
        h2 { "Tangram" }
        p {
            "Seven flat pieces, cut from a square, must fill a silhouette with none left over \
             and none overlapping. The solver fills one corner after another. Every solution \
             shown was then measured by a separate checker."
        }
        h3 { "Pictures, and a paradox" }
        p {
            "The last two look like the same square, with and without a bite. Both use all seven \
             pieces: the one with the gap is slightly larger."
        }
        (survey.gallery(survey.group("picture").chain(survey.group("paradox"))))
        h3 { "The convex figures" }
        p {
            "The pieces have the area of 16 small triangles, and those can make "
            (possible.len() + impossible.len()) " different convex shapes. The tangram makes these "
            (possible.len()) "."
        }
        (survey.gallery(possible.into_iter()))
        h3 { "Shapes that cannot be made" }
        p { "The other " (impossible.len()) " convex shapes, and a few that look easy. All have \
            the right area." }
        (survey.gallery(impossible.into_iter().chain(survey.group("teaser"))))
    })
}
