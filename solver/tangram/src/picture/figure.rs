//! A figure with its verdict.

use super::Ignored;
use super::fit::{Attempt, straightened};
use super::seams::MAX_SEAM;
use super::straighten::Homography;
use crate::names::named_variants;
use crate::{
    Answer, Miss, Options, Placed, Point, Silhouette, Solutions, Verdict, count, nearest_miss,
    solve,
};

/// How a picture may have changed a figure's shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Distortion {
    /// One direction is longer than another.
    Stretch,
    /// It was seen at a slant.
    Perspective,
}

named_variants!(Distortion { Stretch => "stretch", Perspective => "perspective" });

/// A figure as it was read, and whether the pieces make it. All places are in the coordinates of
/// the input.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Figure {
    /// The silhouette that the answer is about.
    pub silhouette: Silhouette,
    /// Its pieces have their true shapes unless there is a `distortion`.
    pub answer: Answer,
    /// For a figure of a picture that is not feasible, the closest placement of all the pieces.
    pub miss: Option<Miss>,
    /// What was undone to make the pieces fit.
    pub distortion: Option<Distortion>,
    /// What was left out near the figure.
    pub ignored: Vec<Ignored>,
    /// The figure before it was brought back to the input's coordinates.
    straight: Option<(Silhouette, Vec<Placed>, Homography)>,
    options: Options,
}

fn undone(pieces: &[Placed], map: &Homography) -> Vec<Placed> {
    let vertices = |it: &Placed| it.vertices.iter().map(|&at| map.undo(at)).collect();
    Vec::from_iter(
        pieces
            .iter()
            .map(|it| Placed::new(it.piece.clone(), vertices(it))),
    )
}

impl Figure {
    pub(super) fn new(attempt: Attempt, miss: Option<Miss>, options: &Options) -> Self {
        let mut figure = Self {
            options: options.at_tolerance(attempt.answer.tolerance),
            miss,
            distortion: attempt.map.map(|it| it.kind()),
            ..Self::solved(attempt.silhouette, attempt.answer, options)
        };
        if let (Some(map), Verdict::Feasible(pieces)) = (attempt.map, &mut figure.answer.verdict) {
            let ring = |ring: &Vec<Point>| ring.iter().map(|&at| map.undo(at)).collect();
            let drawn =
                Silhouette::from_boundary(figure.silhouette.rings().iter().map(ring).collect());
            let drawn = drawn.unwrap_or_else(|_| figure.silhouette.clone());
            let pieces = std::mem::replace(pieces, undone(pieces, &map));
            figure.straight = Some((
                std::mem::replace(&mut figure.silhouette, drawn),
                pieces,
                map,
            ));
        }
        figure
    }

    fn solved(silhouette: Silhouette, answer: Answer, options: &Options) -> Self {
        Self {
            silhouette,
            answer,
            miss: None,
            distortion: None,
            ignored: Vec::new(),
            straight: None,
            options: options.clone(),
        }
    }

    /// Solves a silhouette that is given as it is meant. Unlike [`solve`], this straightens it if
    /// the options allow that.
    pub fn solve(silhouette: Silhouette, options: &Options) -> Self {
        let answer = solve(&silhouette, options);
        let is_worth_trying = options.straighten && answer.verdict.pieces().is_none();
        let straight = || {
            straightened(
                [&silhouette].into_iter(),
                answer.unit,
                options,
                &Default::default(),
            )
        };
        match is_worth_trying.then(straight).flatten() {
            Some(attempt) => Self::new(attempt, None, options),
            None => Self::solved(silhouette, answer, options),
        }
    }

    /// The silhouette and its placement with any distortion undone, if it is feasible.
    pub fn true_shape(&self) -> Option<(&Silhouette, &[Placed])> {
        match &self.straight {
            Some((silhouette, pieces, _)) => Some((silhouette, pieces)),
            None => Some((&self.silhouette, self.answer.verdict.pieces()?)),
        }
    }

    /// The share of the pieces' sides that the outline shows, if it is feasible. Seams do not
    /// count. [`Difficulty::of`](crate::Difficulty::of) grades it.
    pub fn exposure(&self) -> Option<f64> {
        let (silhouette, _) = self.true_shape()?;
        Some(exposure(
            silhouette,
            self.answer.unit,
            self.options.pieces(),
        ))
    }

    /// As [`count`], at the tolerance of its answer. One that is not feasible keeps its answer.
    pub fn count(&self) -> Solutions {
        let Some((silhouette, _)) = self.true_shape() else {
            return Solutions::none(self.answer.clone());
        };
        let mut solutions = count(silhouette, &self.options);
        match &solutions.answer.verdict {
            Verdict::Feasible(_) => solutions.answer = self.answer.clone(),
            Verdict::Undecided(_) => {}
            Verdict::Infeasible(_) => {
                solutions.answer.verdict = Verdict::Undecided(crate::Reason::TooRough)
            }
        }
        if let Some((.., map)) = &self.straight {
            solutions
                .all
                .iter_mut()
                .for_each(|it| *it = undone(it, map));
        }
        solutions
    }

    /// As [`nearest_miss`], for a figure that is not feasible.
    pub fn nearest_miss(&self) -> Miss {
        (self.miss.clone()).unwrap_or_else(|| nearest_miss(&self.silhouette, &self.options))
    }
}

/// The length of the outline without its seams, as a share of all the pieces' sides.
pub(crate) fn exposure(silhouette: &Silhouette, leg: f64, pieces: &crate::PieceSet) -> f64 {
    let hidden: f64 = super::seams::seams(silhouette, leg, MAX_SEAM)
        .iter()
        .map(|it| it.length)
        .sum();
    (silhouette.perimeter() / leg - 2.0 * hidden) / pieces.perimeter()
}
