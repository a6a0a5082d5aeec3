//! Finding every arrangement, and telling which are alike.

use std::ops::ControlFlow;

use super::{Answer, Attempt, Halt, Options, Reason, Search, Verdict};
use crate::geometry::{centre, sides};
use crate::pieces::Tile;
use crate::search::tolerant::{self, Fit};
use crate::{Placed, Point, Silhouette};

/// Two fits of one layout differ by less than this, and different layouts by far more. In legs.
const SAME_LAYOUT: f64 = 0.3;
/// A drawing that fits this well is as good as exact. In legs.
const CLEAN: f64 = 1e-4;

/// Solutions are kept and compared in pairs. The tangram's figures have a few hundred at most.
const MAX_SOLUTIONS: usize = 20_000;

/// The result of [`count`].
#[derive(Clone, Debug, PartialEq)]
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
#[must_use]
pub fn count(silhouette: &Silhouette, options: &Options) -> Solutions {
    let mut attempt = Attempt::new(silhouette, options);
    let mut verdict = attempt.verdict();
    let (mut all, mut reach) = (Vec::new(), 0.0);
    if let Verdict::Feasible(first) = &verdict {
        let outcome = if attempt.search == Search::Tolerant {
            attempt.count_tolerantly(first, &mut all)
        } else {
            let outcome = attempt.search_exactly(&mut |pieces| keep(&mut all, pieces));
            let precision = silhouette.precision(attempt.target.frame.unit);
            (outcome == Some(ControlFlow::Continue(()))).then_some(precision)
        };
        match outcome {
            Some(tolerance) => reach = (10.0 * tolerance).min(SAME_LAYOUT),
            None => {
                verdict = Verdict::Undecided(match all.len() > MAX_SOLUTIONS {
                    true => Reason::TooManySolutions(MAX_SOLUTIONS),
                    false if attempt.budget.spent() < attempt.budget.limit() => Reason::TooRagged,
                    false => Reason::Budget(options.max_placements),
                });
                (attempt.exact, all) = (false, Vec::new());
            }
        }
    }
    Solutions {
        first_alike: first_alike(&all, reach * attempt.target.frame.unit),
        answer: attempt.answer(verdict),
        all,
    }
}

fn keep(all: &mut Vec<Vec<Placed>>, pieces: Vec<Placed>) -> ControlFlow<Halt> {
    all.push(pieces);
    match all.len() > MAX_SOLUTIONS {
        true => ControlFlow::Break(Halt::Satisfied),
        false => ControlFlow::Continue(()),
    }
}

impl Attempt<'_> {
    /// Returns the tolerance that was counted at, or `None` if a limit was reached.
    fn count_tolerantly(&mut self, first: &[Placed], all: &mut Vec<Vec<Placed>>) -> Option<f64> {
        let target = &self.target;
        let tiles = target.tiles(first);
        let best = Fit::new(target, &tiles).tightest(
            CLEAN.max(target.silhouette.precision(target.frame.unit)),
            target.tolerance / 2.0,
        );
        let counted = target.at_tolerance(best.map_or(target.tolerance, |(_, best)| {
            (2.0 * best + best.min(0.003)).min(target.tolerance)
        }));
        all.push(first.to_vec());
        let mut known = vec![tiles];
        let outcome = tolerant::search(&counted, &mut self.budget, &mut |tiles| {
            let is_new = |tiles: &[Tile]| {
                let has =
                    |other: &[Tile], tile| other.iter().any(|it| it.is_near(tile, SAME_LAYOUT));
                !(known.iter()).any(|other| tiles.iter().all(|tile| has(other, tile)))
            };
            if is_new(tiles)
                && let Ok(pieces) = Fit::new(&counted, tiles).ease(counted.tolerance)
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

/// A motion that takes one arrangement to another is a symmetry of the silhouette, so the
/// symmetries need not be found: congruent arrangements are the alike ones.
fn first_alike(all: &[Vec<Placed>], reach: f64) -> Vec<usize> {
    let centred: Vec<Vec<Placed>> = all.iter().map(|pieces| about_centroid(pieces)).collect();
    // No motion about the centroid changes this, so it rules out most pairs at once.
    let spread = |pieces: &Vec<Placed>| {
        pieces
            .iter()
            .map(|placed| centre(&placed.vertices).length())
            .sum::<f64>()
            / pieces.len() as f64
    };
    let spreads: Vec<f64> = centred.iter().map(spread).collect();
    let mut firsts: Vec<usize> = Vec::new();
    let classify = |index: usize| {
        let is_alike = |&first: &usize| {
            (spreads[first] - spreads[index]).abs() <= reach
                && is_congruent(&centred[first], &centred[index], reach)
        };
        firsts.iter().copied().find(is_alike).unwrap_or_else(|| {
            firsts.push(index);
            index
        })
    };
    (0..all.len()).map(classify).collect()
}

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

/// Tries each motion that takes the outermost vertex of `a` to a like one of `b`.
fn is_congruent(a: &[Placed], b: &[Placed], reach: f64) -> bool {
    fn alike<'a>(pieces: &'a [Placed], to: &Placed) -> impl Iterator<Item = &'a Placed> {
        pieces.iter().filter(|placed| placed.piece == to.piece)
    }
    let vertices = a
        .iter()
        .flat_map(|own| own.vertices.iter().map(move |&at| (own, at)));
    let outermost = vertices.max_by(|a, b| a.1.squared_length().total_cmp(&b.1.squared_length()));
    let Some((anchor, from)) = outermost else {
        return false;
    };
    let matches = |to: Point, hand: f64| {
        let lands_on = |other: &Placed, vertex: Point| {
            let seen = vertex.turned_back(from.unit());
            let image = Point::new(seen.x, seen.y * hand).turned(to.unit());
            (other.vertices.iter()).any(|&at| (at - image).length() <= reach)
        };
        a.iter().all(|own| {
            alike(b, own).any(|other| own.vertices.iter().all(|&at| lands_on(other, at)))
        })
    };
    (alike(b, anchor).flat_map(|other| &other.vertices))
        .any(|&to| matches(to, 1.0) || matches(to, -1.0))
}
