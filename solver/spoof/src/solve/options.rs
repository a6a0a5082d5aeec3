//! The settings of a solve, and its observer.

use std::time::Duration;

use crate::Rules;
use crate::choices::named_choices;

named_choices! {
    /// How rounds are solved.
    Method {
        /// For each state, the best method for its size.
        Auto = "auto",
        /// Sequence-form linear programming, for two players.
        Lp = "lp",
        /// Homotopy continuation along the path of a logarithmic barrier.
        Path = "path",
        /// Counterfactual regret minimisation over the calls in use.
        Cfr = "cfr",
        /// Monte-Carlo counterfactual regret minimisation, with external sampling.
        Mccfr = "mccfr",
    }
}

named_choices! {
    /// How [`Method::Cfr`] turns regrets into a strategy.
    CfrVariant {
        /// Predictive CFR+, regularised towards its recent strategies. Returns its best iterate.
        Predictive = "predictive",
        /// CFR+, with a linearly weighted average.
        Plus = "plus",
        /// Discounted CFR with α = 1.5, β = 0 and γ = 2.
        Discounted = "discounted",
    }
}

/// Settings for [`solve`](crate::solve) and [`Solver`](crate::Solver).
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct SolveOptions {
    /// How rounds are solved.
    pub method: Method,
    /// The kind of CFR, wherever that is used.
    pub cfr_variant: CfrVariant,
    /// The NashConv to stop at, which is the exploitability times the number of players. By
    /// default 1e-9, 1e-5, 1e-2, 2e-2 and 1e-1 for 2 to 6 players. Where a right call puts a player
    /// out there are few states, and it is 1e-3, 1e-3 and 1e-2 for 4 to 6.
    pub target: Option<f64>,
    /// When to stop improving. The exact evaluation of what there is by then comes on top.
    pub time_limit: Option<Duration>,
    /// The sweeps after which to stop short of the target; at least one is made. By default 10
    /// (8 for path following, and 6 for CFR alone), or with a time limit as many as fit.
    pub max_sweeps: Option<u32>,
    /// The seed of the path's barrier weights, of late CFR settings and of Monte-Carlo samples.
    pub seed: u64,
    /// For two players, give up at most this much of the game's value, so that no opponent can stall.
    /// See [`Evaluation::guaranteed_values`](crate::Evaluation::guaranteed_values).
    pub safe: Option<f64>,
}

pub(super) fn default_target(rules: &Rules) -> f64 {
    let targets = match rules.on_hit {
        crate::OnHit::Shed => [1e-9, 1e-5, 1e-2, 2e-2, 1e-1],
        crate::OnHit::Leave => [1e-9, 1e-5, 1e-3, 1e-3, 1e-2],
    };
    targets[rules.start.players() - 2]
}

impl SolveOptions {
    pub(super) fn target(&self, rules: &Rules) -> f64 {
        self.target.unwrap_or(default_target(rules))
    }

    pub(super) fn max_sweeps(&self) -> u32 {
        self.max_sweeps
            .unwrap_or(match (self.time_limit, self.method) {
                (Some(_), _) => u32::MAX,
                (None, Method::Auto) => 10,
                (None, Method::Path) => 8,
                (None, _) => 6,
            })
    }
}

/// Is told of a sweep's progress, on any thread, and may stop it. `()` does neither.
pub trait SolveObserver: Sync {
    /// Asked often. Once it is true, the sweep ends with the best that it has.
    fn should_stop(&self) -> bool {
        false
    }

    /// This many more states have been dealt with.
    fn states_done(&self, _count: usize) {}
}

impl SolveObserver for () {}
