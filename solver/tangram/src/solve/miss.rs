//! The closest placement for a figure that cannot be made.

use std::ops::ControlFlow;

use super::verdict::rounded_up;
use super::{Halt, Options, Solver};
use crate::pieces::Tile;
use crate::search::tolerant::{self, MAX_TOLERANCE, Relaxation};
use crate::{Placed, Silhouette, explain};

/// A fit that needs more than this no longer looks like the figure. In legs.
const MAX_MISS: f64 = 0.15;

/// The result of [`nearest_miss`].
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Miss {
    /// All the pieces if `tolerance` is given, and otherwise those that were found room for.
    pub pieces: Vec<Placed>,
    /// The least tolerance found at which the verifier accepts all the pieces.
    pub tolerance: Option<f64>,
}

/// The closest placement that can be found for a figure that [`solve`](crate::solve) refuses: all
/// the pieces at a looser tolerance, up to 0.15, or else as much of their area as fits inside.
/// The search has the limits of `solve`, and gives the best that it has found by then.
///
/// ```
/// use parlor_tangram::{Options, Silhouette, nearest_miss};
///
/// // A strip has no room for the two large triangles.
/// let strip = Silhouette::from_points([[0., 0.], [8., 0.], [8., 1.], [0., 1.]])?;
/// let miss = nearest_miss(&strip, &Options::default());
/// assert_eq!((miss.pieces.len(), miss.tolerance), (5, None));
/// # Ok::<(), parlor_tangram::SilhouetteError>(())
/// ```
#[must_use]
pub fn nearest_miss(silhouette: &Silhouette, options: &Options) -> Miss {
    closest_fit(silhouette, options).0.unwrap_or_else(|| {
        let solver = Solver::new(silhouette, options);
        let target = &solver.target;
        let partial = (!solver.is_blurred()).then(|| tolerant::best_partial_placement(target));
        Miss {
            pieces: target.placed(&partial.unwrap_or_default()),
            tolerance: None,
        }
    })
}

/// As [`nearest_miss`], if all the pieces fit, with the work that it took.
pub(crate) fn closest_fit(silhouette: &Silhouette, options: &Options) -> (Option<Miss>, u64) {
    let solver = Solver::new(silhouette, options);
    if solver.is_blurred() {
        return (None, 0);
    }
    let Solver {
        target, mut budget, ..
    } = solver;
    let mut best: Option<(Vec<Placed>, f64)> = None;
    let mut improve = |tiles: &[Tile]| -> ControlFlow<Halt> {
        let limit = best
            .as_ref()
            .map_or(MAX_MISS, |(_, tolerance)| 0.98 * tolerance);
        best = Relaxation::new(&target, tiles)
            .tightest(target.tolerance, limit)
            .or(best.take());
        ControlFlow::Continue(())
    };
    if target.tolerance < MAX_MISS
        && explain::impossible_area(&target.at_tolerance(MAX_MISS)).is_none()
    {
        // Whatever was found before the budget ran out still stands.
        let _ = [0.05, MAX_TOLERANCE].into_iter().try_for_each(|loose| {
            tolerant::search(&target.at_tolerance(loose), &mut budget, &mut improve)
        });
    }
    let miss = best.map(|(pieces, tolerance)| Miss {
        pieces,
        tolerance: Some(rounded_up(tolerance)),
    });
    (miss, budget.work.done())
}
