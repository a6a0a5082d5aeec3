//! Settings of a solve, and watching one.

use std::time::Duration;

use crate::rules::named_choices;

named_choices! {
    /// How rounds are solved.
    Method {
        /// For each state, the best method for its size.
        Auto = "auto",
        /// Sequence-form linear programming, for two players.
        Lp = "lp",
        /// Following a barrier path with Newton steps.
        Path = "path",
        /// Counterfactual regret minimisation over the calls in use.
        Cfr = "cfr",
        /// Monte-Carlo counterfactual regret minimisation, with external sampling.
        Mccfr = "mccfr",
    }
}

named_choices! {
    /// How [`Method::Cfr`] turns regrets into play.
    CfrVariant {
        /// Predictive CFR+, pulled gently towards its own recent play. Keeps its best iterate.
        Predictive = "predictive",
        /// CFR+, with a linearly weighted average.
        Plus = "plus",
        /// Discounted CFR with the exponents 1.5, 0 and 2.
        Discounted = "discounted",
    }
}

/// Settings for [`solve`](crate::solve) and [`Solver`](crate::Solver).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SolveOptions {
    /// How rounds are solved.
    pub method: Method,
    /// The kind of CFR, wherever that is used.
    pub cfr_variant: CfrVariant,
    /// The NashConv to stop at. By default 1e-9, 1e-5, 1e-2, 2e-2 and 1e-1 for 2 to 6 players.
    pub target: Option<f64>,
    /// When to stop improving. The exact evaluation of what there is by then comes on top.
    pub time_limit: Option<Duration>,
    /// The sweeps after which to stop short of the target; at least one is made. By default 8
    /// (6 for CFR alone), or with a time limit as many as fit.
    pub max_sweeps: Option<u32>,
    /// The seed of the path's barrier weights and of Monte-Carlo samples.
    pub seed: u64,
}

impl SolveOptions {
    pub(super) fn target(&self, players: usize) -> f64 {
        self.target
            .unwrap_or([1e-9, 1e-5, 1e-2, 2e-2, 1e-1][players - 2])
    }

    pub(super) fn max_sweeps(&self) -> u32 {
        self.max_sweeps
            .unwrap_or(match (self.time_limit, self.method) {
                (Some(_), _) => u32::MAX,
                (None, Method::Auto | Method::Path) => 8,
                (None, _) => 6,
            })
    }
}

/// Follows a sweep from other threads, and may cut it short. `()` does neither.
pub trait SolveObserver: Sync {
    /// Asked often. Once it is true, the sweep ends with the best that it has.
    fn should_stop(&self) -> bool {
        false
    }

    /// This many more states have been dealt with.
    fn states_done(&self, _count: usize) {}
}

impl SolveObserver for () {}
