//! How much memory a solve will take.

use super::{CfrVariant, Method, SolveOptions};
use crate::game::{GameGraph, call_probabilities};
use crate::{Rules, TooLarge};

/// Bytes for each call probability that a policy stores, with the old policy kept beside it.
const STORED: f64 = 24.0;

/// About how many of a round's `size` probabilities predictive CFR stores. The formula is an
/// empirical bound, with room to spare over what games with three tokens each use.
fn in_use(size: f64) -> f64 {
    size.min(18.0 * size.powf(0.55))
}

/// Roughly the most memory, in bytes, that solving will take on rayon's threads. It is quick, so
/// that a table too large for the machine can be refused at once.
pub fn estimate_memory(rules: &Rules, options: &SolveOptions) -> Result<u64, TooLarge> {
    let game = GameGraph::new(rules)?;
    let is_sparse = matches!(options.method, Method::Auto | Method::Cfr)
        && options.cfr_variant == CfrVariant::Predictive;
    let stored = |state| {
        if is_sparse {
            in_use(call_probabilities(state))
        } else {
            call_probabilities(state)
        }
    };
    // Working bytes for each probability. Path following keeps a dozen vectors and the eliminated
    // rows, and CFR keeps three `f32` arrays.
    let working = if options.method == Method::Path {
        200.0
    } else {
        100.0
    };
    let largest_cycle = (game.levels.iter().flatten())
        .map(|cycle| cycle.iter().copied().map(stored).sum())
        .fold(0.0, f64::max);
    let policy: f64 = game.states().map(stored).sum();
    Ok((STORED * policy + working * largest_cycle * rayon::current_num_threads() as f64) as u64)
}
