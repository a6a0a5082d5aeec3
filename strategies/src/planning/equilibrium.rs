//! An equilibrium with its values, solved once for all the bots that use it.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use parlor_spoof::{
    CallSet, OnHit, Policy, RoundPolicy, Rules, SolveError, SolveOptions, State, solve,
};
use rustc_hash::FxHashMap;

use super::add_uniform;

/// For 2 to 6 players, the NashConv to aim at if it is not the solver's own, and the most sweeps. The
/// limit is on work and not on time, so that tournaments are reproducible.
const EFFORTS: [(Option<f64>, u32); 5] =
    [(None, 1), (None, 4), (Some(0.005), 6), (None, 4), (None, 3)];

pub(crate) struct Equilibrium {
    pub policy: Arc<Policy>,
    pub nash_conv: f64,
    values: FxHashMap<State, Vec<f64>>,
}

impl Equilibrium {
    pub fn shared(rules: &Rules) -> Result<Arc<Self>, SolveError> {
        static IN_USE: Mutex<Vec<Weak<Equilibrium>>> = Mutex::new(Vec::new());
        let in_use = || IN_USE.lock().unwrap_or_else(PoisonError::into_inner);
        let known =
            (in_use().iter().filter_map(Weak::upgrade)).find(|known| known.rules() == rules);
        if let Some(known) = known {
            return Ok(known);
        }
        // The lock is not held meanwhile, as rayon may run another caller on this thread.
        let solved = Arc::new(Self::solve(rules)?);
        let mut in_use = in_use();
        in_use.retain(|known| known.strong_count() > 0);
        in_use.push(Arc::downgrade(&solved));
        Ok(solved)
    }

    fn solve(rules: &Rules) -> Result<Self, SolveError> {
        let mut options = SolveOptions::default();
        if let Some(&(target, sweeps)) = EFFORTS.get(rules.start.players() - 2) {
            // Where a right call puts a player out, the solver's own target is the closer.
            options.target = target.filter(|_| rules.on_hit == OnHit::Shed);
            options.max_sweeps = Some(sweeps);
        }
        let solution = solve(rules, &options)?;
        let states = solution.evaluation.states.into_iter();
        Ok(Self {
            policy: Arc::new(solution.policy),
            nash_conv: solution.evaluation.nash_conv,
            values: states.map(|entry| (entry.state, entry.values)).collect(),
        })
    }

    pub fn rules(&self) -> &Rules {
        self.policy.rules()
    }

    pub fn value(&self, state: State, position: usize) -> f64 {
        self.values[&state][position]
    }

    pub fn round(&self, state: State) -> &RoundPolicy {
        (self.policy.round(state)).expect("a bot plays under the rules that it entered with")
    }
}

/// Adds to `chances` how `round` calls with `hand` after `heard`, scaled by `weight`.
pub(crate) fn add_policy_calls(
    round: &RoundPolicy,
    weight: f64,
    (heard, hand, legal): (&[u8], u8, CallSet),
    chances: &mut [f64],
) {
    match round.call_chances(hand, heard) {
        Some(calls) => {
            calls.for_each(|(call, chance)| chances[usize::from(call)] += weight * chance)
        }
        None => add_uniform(legal, weight, chances),
    }
}
