//! The report's tangram section.

use anyhow::{Result, ensure};
use maud::{Markup, html};

use super::Survey;
use crate::commands::tangram::Solve;
use crate::input::silhouettes::catalogue;
use crate::output::Folder;

pub fn section(folder: &Folder) -> Result<Markup> {
    let survey = Survey::new(
        &Solve::default(),
        catalogue::TEXT,
        "group",
        folder,
        "tangram-verdicts.csv",
    )?;
    let [convex, others] = ["convex", "impossible convex"].map(|group| survey.group(group).count());
    let pictures = ["people", "animals", "boats", "things", "letters"];
    for (group, verdict) in [("convex", "feasible"), ("impossible convex", "infeasible")] {
        let agrees = survey
            .group(group)
            .all(|it| it.record.get("verdict") == verdict);
        ensure!(
            agrees,
            "the catalogue's {group} figures are not all {verdict}"
        );
    }
    Ok(html! {
        h2 { "Tangram" }
        p {
            "Seven flat pieces, cut from a square, must fill a silhouette with none left over \
             and none overlapping. The solver fills one corner after another. Every solution \
             shown was then measured by a separate checker."
        }
        h3 { "Pictures" }
        (survey.gallery(pictures.into_iter().flat_map(|group| survey.group(group))))
        h3 { "A paradox" }
        p {
            "These look like the same square, with and without a bite. Both use all seven \
             pieces: the one with the gap is slightly larger."
        }
        (survey.gallery(survey.group("paradox")))
        h3 { "The convex figures" }
        p {
            "The pieces have the area of 16 small triangles, and those can make "
            (convex + others) " different convex shapes. The tangram makes these "
            (convex) "."
        }
        (survey.gallery(survey.group("convex")))
        h3 { "Shapes that cannot be made" }
        p { "The other " (others) " convex shapes, and a few that look easy. All have \
            the right area." }
        (survey.gallery(survey.group("impossible convex").chain(survey.group("impossible"))))
    })
}
