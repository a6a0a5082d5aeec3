//! The report's tangram section.

use maud::{Markup, html};
use parlor_jobs::report::Report;
use parlor_jobs::store::Files;
use parlor_jobs::tangram::solve::VerdictName;

use super::Exhibits;
use crate::tangram::Drawing;

pub fn section(report: &Report, files: &mut Files) -> Markup {
    let draw = |name: &str, detail: &_| Some(Drawing::new(name, detail).figure());
    let figures = Exhibits::new(&report.figures, draw, files, "tangram-verdicts.csv");
    let [convex, others] = [VerdictName::Feasible, VerdictName::Infeasible].map(|verdict| {
        let shapes = report
            .figures
            .iter()
            .filter(|it| it.group.ends_with("convex"));
        shapes
            .filter(|it| it.record.answer.verdict == verdict)
            .count()
    });
    html! {
        h2 { "Tangram" }
        p {
            "Seven flat pieces, cut from a square, must fill a silhouette with none left over \
             and none overlapping. The solver fills one corner after another. Every solution \
             shown was then measured by a separate checker."
        }
        h3 { "Pictures" }
        (figures.gallery(&["people", "animals", "boats", "things", "letters"]))
        h3 { "A paradox" }
        p {
            "These look like the same square, with and without a bite. Both use all seven \
             pieces: the one with the gap is slightly larger."
        }
        (figures.gallery(&["paradox"]))
        h3 { "The convex figures" }
        p {
            "The pieces have the area of 16 small triangles, and those can make "
            (convex + others) " different convex shapes. The tangram makes these "
            (convex) "."
        }
        (figures.gallery(&["convex"]))
        h3 { "Shapes that cannot be made" }
        p { "The other " (others) " convex shapes, and a few that look easy. All have \
            the right area." }
        (figures.gallery(&["impossible convex", "impossible"]))
    }
}
