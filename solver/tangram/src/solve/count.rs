//! Finding every arrangement, and grouping those that are the same up to symmetry.

use std::ops::ControlFlow;

use super::{Answer, Halt, Options, Reason, Search, Solver, Verdict};
use crate::geometry::{centre, sides};
use crate::pieces::Tile;
use crate::search::tolerant::{self, Relaxation};
use crate::work::Work;
use crate::{Placed, Point, Silhouette};

/// Layouts whose vertices are this close, in legs, count as one. A heuristic value, well below the
/// shortest side of a piece.
const SAME_LAYOUT: f64 = 0.3;
/// A drawing that fits within this many legs is counted as if it fitted exactly.
const NEGLIGIBLE_ERROR: f64 = 1e-4;

/// Limits time and memory, since solutions are kept and compared in pairs.
const MAX_SOLUTIONS: usize = 20_000;

/// The result of [`count`].
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Solutions {
    /// The verdict. It is undecided if the count could not be finished.
    pub answer: Answer,
    /// Every arrangement. Swapping identical pieces does not make another.
    pub all: Vec<Vec<Placed>>,
    /// For each of `all`, the index of the first that a symmetry of the silhouette takes it to.
    pub first_alike: Vec<usize>,
}

impl Solutions {
    pub(crate) fn none(answer: Answer) -> Self {
        Self {
            answer,
            all: Vec::new(),
            first_alike: Vec::new(),
        }
    }

    /// How many arrangements there are up to the silhouette's own symmetries.
    pub fn distinct(&self) -> usize {
        let firsts = self.first_alike.iter().enumerate();
        firsts.filter(|(index, first)| index == *first).count()
    }
}

/// As [`solve`](crate::solve), but goes on to find every arrangement.
///
/// For an exact figure these are its exact tilings. For a drawing they are the arrangements that
/// are within the tolerance and fit at worst about twice as loosely as the first one found, so
/// that a clean drawing has the count of the figure that it shows.
///
/// ```
/// use parlor_tangram::{Options, Silhouette, count};
///
/// let square = Silhouette::from_points([[0., 0.], [1., 0.], [1., 1.], [0., 1.]])?;
/// let solutions = count(&square, &Options::default());
/// assert_eq!((solutions.all.len(), solutions.distinct()), (8, 1));
/// # Ok::<(), parlor_tangram::SilhouetteError>(())
/// ```
#[must_use]
pub fn count(silhouette: &Silhouette, options: &Options) -> Solutions {
    let mut solver = Solver::new(silhouette, options);
    let mut verdict = solver.verdict();
    let (mut all, mut alike) = (Vec::new(), Vec::new());
    if let Verdict::Feasible(first) = &verdict {
        let unit = solver.target.frame.unit;
        let counted_at = if solver.search == Search::Tolerant {
            solver.count_tolerantly(first, &mut all)
        } else {
            let outcome = solver.search_exactly(&mut |pieces| keep(&mut all, pieces));
            (outcome == Some(ControlFlow::Continue(()))).then_some(silhouette.precision(unit))
        };
        let is_too_coarse = solver.search == Search::Tolerant && solver.target.is_too_coarse();
        let classes = counted_at.filter(|_| !is_too_coarse).and_then(|tolerance| {
            let max_distance = (10.0 * tolerance).min(SAME_LAYOUT);
            first_alike(&all, max_distance * unit, &solver.budget.work)
        });
        match classes {
            Some(classes) => alike = classes,
            None => {
                verdict = Verdict::Undecided(match all.len() > MAX_SOLUTIONS {
                    true => Reason::TooManySolutions(MAX_SOLUTIONS),
                    false if is_too_coarse => Reason::TooFar,
                    false => solver.limit_reached(),
                });
                (solver.exact, all) = (false, Vec::new());
            }
        }
    }
    Solutions {
        first_alike: alike,
        answer: solver.answer(verdict),
        all,
    }
}

/// Records a solution, and stops the search once there are too many.
fn keep(all: &mut Vec<Vec<Placed>>, pieces: Vec<Placed>) -> ControlFlow<Halt> {
    all.push(pieces);
    match all.len() > MAX_SOLUTIONS {
        true => ControlFlow::Break(Halt::Done),
        false => ControlFlow::Continue(()),
    }
}

impl Solver<'_> {
    /// Returns the tolerance that was counted at, or `None` if a limit was reached.
    fn count_tolerantly(&mut self, first: &[Placed], all: &mut Vec<Vec<Placed>>) -> Option<f64> {
        let target = &self.target;
        let tiles = target.tiles(first);
        let best = Relaxation::new(target, &tiles).tightest(
            NEGLIGIBLE_ERROR.max(target.silhouette.precision(target.frame.unit)),
            target.tolerance / 2.0,
        );
        let counted = target.at_tolerance(best.map_or(target.tolerance, |(_, best)| {
            (2.0 * best + best.min(0.003)).min(target.tolerance)
        }));
        all.push(first.to_vec());
        let mut known = vec![tiles];
        let outcome = tolerant::search(&counted, &mut self.budget, &mut |tiles| {
            let is_new = |tiles: &[Tile]| {
                target.work.charge(2 * known.len() * tiles.len());
                let has =
                    |other: &[Tile], tile| other.iter().any(|it| it.is_near(tile, SAME_LAYOUT));
                !(known.iter()).any(|other| tiles.iter().all(|tile| has(other, tile)))
            };
            if is_new(tiles)
                && let Ok(pieces) = Relaxation::new(&counted, tiles).relax(counted.tolerance)
                && is_new(&counted.tiles(&pieces))
            {
                known.push(counted.tiles(&pieces));
                keep(all, pieces)?;
            }
            ControlFlow::Continue(())
        });
        outcome.is_continue().then_some(counted.tolerance)
    }
}

/// For each arrangement, the index of the first one that is congruent to it. `None` if that is too
/// much work.
///
/// An isometry that takes one arrangement to another is a symmetry of the silhouette, so the
/// symmetries themselves need not be found.
fn first_alike(all: &[Vec<Placed>], max_distance: f64, work: &Work) -> Option<Vec<usize>> {
    let centred: Vec<Vec<Placed>> = all.iter().map(|pieces| about_centroid(pieces)).collect();
    // The mean distance of the pieces from the centroid is the same for congruent arrangements, so
    // it rules out most pairs cheaply.
    let mean_radius = |pieces: &Vec<Placed>| {
        pieces
            .iter()
            .map(|placed| centre(&placed.vertices).length())
            .sum::<f64>()
            / pieces.len() as f64
    };
    let mean_radii: Vec<f64> = centred.iter().map(mean_radius).collect();
    let mut firsts: Vec<usize> = Vec::new();
    let classify = |index: usize| {
        let is_alike = |&first: &usize| {
            (mean_radii[first] - mean_radii[index]).abs() <= max_distance
                && is_congruent(&centred[first], &centred[index], max_distance, work)
        };
        let first = firsts.iter().copied().find(is_alike);
        firsts.extend(first.is_none().then_some(index));
        work.spend(firsts.len() / 2)
            .map(|()| first.unwrap_or(index))
    };
    (0..all.len()).map(classify).collect()
}

/// `pieces` shifted so that their centroid is at the origin.
fn about_centroid(pieces: &[Placed]) -> Vec<Placed> {
    let origin = pieces[0].vertices[0];
    let (mut moment, mut weight) = (Point::default(), 0.0);
    for side in pieces.iter().flat_map(|placed| sides(&placed.vertices)) {
        let (from, to) = (side.from - origin, side.to - origin);
        moment = moment + (from + to) * from.cross(to);
        weight += 3.0 * from.cross(to);
    }
    let centroid = origin + moment * (1.0 / weight);
    let shifted = |placed: &Placed| placed.vertices.iter().map(|&at| at - centroid).collect();
    (pieces
        .iter()
        .map(|placed| Placed::new(placed.piece.clone(), shifted(placed))))
    .collect()
}

/// Whether a rotation or reflection about the origin takes `a` to `b`. It tries each one that takes
/// the outermost vertex of `a` to a vertex of the same kind of piece in `b`.
fn is_congruent(a: &[Placed], b: &[Placed], max_distance: f64, work: &Work) -> bool {
    fn alike<'a>(pieces: &'a [Placed], to: &Placed) -> impl Iterator<Item = &'a Placed> {
        pieces.iter().filter(|placed| placed.piece == to.piece)
    }
    work.charge(10 * a.len());
    let vertices = a
        .iter()
        .flat_map(|own| own.vertices.iter().map(move |&at| (own, at)));
    let outermost = vertices.max_by(|a, b| a.1.squared_length().total_cmp(&b.1.squared_length()));
    let Some((anchor, from)) = outermost else {
        return false;
    };
    let matches = |to: Point, mirror: f64| {
        let lands_on = |other: &Placed, vertex: Point| {
            work.charge(10);
            let local = vertex.rotated_back(from.unit());
            let image = Point::new(local.x, local.y * mirror).rotated(to.unit());
            (other.vertices.iter()).any(|&at| (at - image).length() <= max_distance)
        };
        a.iter().all(|own| {
            alike(b, own).any(|other| own.vertices.iter().all(|&at| lands_on(other, at)))
        })
    };
    (alike(b, anchor).flat_map(|other| &other.vertices))
        .any(|&to| matches(to, 1.0) || matches(to, -1.0))
}
