//! A best response within one round to a model of the opponents, by expectimax over the public
//! tree.
//!
//! The solver's best response needs a whole policy. A model that changes every round is too costly
//! to write out as one, so this queries the model on demand, and prunes unlikely sequences of
//! calls.

use parlor_spoof::{CallSet, Calls, MAX_PLAYERS, State};

use super::{ByPosition, draw, normalise};
use crate::{BotRng, Turn, View};

/// The model is not queried about a hand that an opponent holds less often than this.
const RARE_HAND: f64 = 1e-4;

/// How the other players are expected to play one round.
pub(crate) trait OpponentModel {
    /// The chance that the player at `position` hides 0, 1, 2, ... tokens.
    fn fists(&mut self, position: usize) -> Vec<f64>;

    /// Adds to `chances`, which start at 0, how the player after `heard` calls holding `hand`.
    fn calls(&mut self, heard: &[u8], hand: u8, legal: CallSet, chances: &mut [f64]);
}

/// The model's fists, without any that `state` forbids.
pub(crate) fn legal_fists(
    model: &mut impl OpponentModel,
    state: State,
    position: usize,
) -> Vec<f64> {
    let mut chances = model.fists(position);
    if state.is_starred() {
        chances[0] = 0.0;
        normalise(&mut chances);
    }
    chances
}

/// How much of the public tree is skipped.
#[derive(Clone, Copy)]
pub(crate) struct Pruning {
    /// A sequence of calls less likely than this is skipped, and the rest are scaled up to match.
    pub min_reach: f64,
    /// An own call is tried only if, for some hand, its probability of being right is at least this
    /// fraction of the likeliest call's.
    pub min_hit_ratio: f64,
    /// How many of the later callers are considered.
    pub horizon: usize,
}

impl Pruning {
    pub const EXACT: Self = Self {
        min_reach: 0.0,
        min_hit_ratio: 0.0,
        horizon: usize::MAX,
    };

    /// No pruning for two players. For more, heuristic thresholds that keep a plan to a few hundred
    /// queries of the model.
    pub fn for_table(state: State) -> Self {
        let (min_reach, min_hit_ratio) = match state.players() {
            2 => return Self::EXACT,
            3 => (0.02, 0.2),
            _ => (0.08, 0.5),
        };
        Self {
            min_reach,
            min_hit_ratio,
            horizon: 2,
        }
    }
}

/// The expected result of one action.
#[derive(Clone, Copy)]
pub(crate) struct ActionValue {
    pub action: u8,
    /// The chance that each player wins the round. For a call, earlier callers are left out.
    pub wins: ByPosition,
    /// The expected gain over a draw.
    pub value: f64,
}

impl ActionValue {
    pub fn zero(action: u8) -> Self {
        Self {
            action,
            wins: ByPosition::default(),
            value: 0.0,
        }
    }

    pub fn best(action_values: &[Self]) -> Option<Self> {
        (action_values.iter().copied()).max_by(|a, b| a.value.total_cmp(&b.value))
    }

    /// Adds the results of `other`, which covers other plays of the round.
    pub fn plus(self, other: Self) -> Self {
        Self {
            action: self.action,
            wins: std::array::from_fn(|winner| self.wins[winner] + other.wins[winner]),
            value: self.value + other.value,
        }
    }
}

/// Samples an action with a probability proportional to `exp(value / temperature)`.
pub(crate) fn sample_softmax(
    action_values: &[ActionValue],
    temperature: f64,
    rng: &mut BotRng,
) -> ActionValue {
    let values = action_values.iter().map(|action_value| action_value.value);
    let best = values.clone().fold(f64::MIN, f64::max);
    let mut weights: Vec<f64> = values
        .map(|value| ((value - best) / temperature).exp())
        .collect();
    normalise(&mut weights);
    action_values[usize::from(draw((0..).zip(weights), rng))]
}

pub(crate) struct Planner<'a, R> {
    opponents: &'a mut R,
    state: State,
    rule: Calls,
    position: usize,
    /// The gain over a draw when each player wins.
    gains: ByPosition,
    pruning: Pruning,
    /// Each player's distribution over hands. The planner's own is 0 here and in every sum, and is
    /// added when a total is needed.
    fists: Vec<Vec<f64>>,
    /// For each player, the chances of each sum of the later players' hands.
    later: Vec<Vec<f64>>,
    heard: Vec<u8>,
}

impl<'a, R: OpponentModel> Planner<'a, R> {
    pub fn new(opponents: &'a mut R, rule: Calls, view: &View, gains: ByPosition) -> Self {
        Self::at(opponents, rule, (view.state, view.position), gains)
    }

    pub fn at(
        opponents: &'a mut R,
        rule: Calls,
        (state, position): (State, usize),
        gains: ByPosition,
    ) -> Self {
        let fist = |other| match other == position {
            true => vec![1.0],
            false => legal_fists(opponents, state, other),
        };
        let fists: Vec<Vec<f64>> = (0..state.players()).map(fist).collect();
        let mut later = vec![vec![1.0]; fists.len()];
        for other in (1..fists.len()).rev() {
            later[other - 1] = convolve(&later[other], &fists[other]);
        }
        Self {
            opponents,
            state,
            rule,
            position,
            gains,
            pruning: Pruning::for_table(state),
            fists,
            later,
            heard: Vec::new(),
        }
    }

    pub fn with_pruning(self, pruning: Pruning) -> Self {
        Self { pruning, ..self }
    }

    /// Evaluates the calls on `turn`, or else the fists.
    pub fn evaluate(self, turn: Option<&Turn>) -> Vec<ActionValue> {
        match turn {
            Some(turn) => self.evaluate_calls(turn),
            None => self.evaluate_fists(),
        }
    }

    /// The value of every fist, when it is followed by the best calls.
    pub fn evaluate_fists(mut self) -> Vec<ActionValue> {
        let hands: Vec<u8> = self.state.legal_fists(self.position).iter().collect();
        let wins = self.walk(&[1.0], &hands);
        (hands.iter().zip(wins))
            .map(|(&hand, wins)| self.action_value(hand, wins))
            .collect()
    }

    /// The value of each call on `turn` that is not pruned.
    pub fn evaluate_calls(self, turn: &Turn) -> Vec<ActionValue> {
        self.evaluate_calls_by_hand(turn.calls, &[turn.hand])
            .remove(0)
    }

    /// The same for each of several `hands`, after `heard`.
    pub fn evaluate_calls_by_hand(mut self, heard: &[u8], hands: &[u8]) -> Vec<Vec<ActionValue>> {
        let mut reach = vec![1.0];
        for &call in heard {
            let mut belief = self.joint_chances().swap_remove(call.into());
            // A call that the model rules out says nothing of the hand.
            if normalise(&mut belief) == 0.0 {
                belief.clone_from(&self.fists[self.heard.len()]);
            }
            reach = convolve(&reach, &belief);
            self.heard.push(call);
        }
        self.own_calls(&reach, hands)
    }

    fn action_value(&self, action: u8, wins: ByPosition) -> ActionValue {
        let value = wins.iter().zip(self.gains).map(|(win, gain)| win * gain);
        ActionValue {
            action,
            wins,
            value: value.sum(),
        }
    }

    fn legal(&self, hand: u8) -> CallSet {
        let taken = self.heard.iter().copied().collect();
        self.rule.legal(self.state, self.heard.len(), hand, taken)
    }

    /// For the opponent whose turn it is, the chance of each call together with each hand.
    fn joint_chances(&mut self) -> Vec<Vec<f64>> {
        let (caller, totals) = (self.heard.len(), usize::from(self.state.total()) + 1);
        let mut joint = vec![vec![0.0; self.fists[caller].len()]; totals];
        self.for_each_play(|hand, call, chance| joint[call][hand] = chance);
        joint
    }

    /// Visits each hand and call of the opponent whose turn it is, with their joint chance.
    fn for_each_play(&mut self, mut visitor: impl FnMut(usize, usize, f64)) {
        let mut chances = vec![0.0; usize::from(self.state.total()) + 1];
        for (hand, &held) in self.fists[self.heard.len()].iter().enumerate() {
            if held > RARE_HAND {
                chances.fill(0.0);
                let legal = self.legal(hand as u8);
                (self.opponents).calls(&self.heard, hand as u8, legal, &mut chances);
                for (call, chance) in chances.iter().enumerate() {
                    visitor(hand, call, held * chance);
                }
            }
        }
    }

    /// For each own hand, the chance that each player from the next caller on wins. `reach` is the
    /// chance of each sum of the earlier opponents' hands, together with the calls heard.
    fn walk(&mut self, reach: &[f64], hands: &[u8]) -> Vec<ByPosition> {
        let caller = self.heard.len();
        let mut wins = vec![ByPosition::default(); hands.len()];
        if !self.considers(caller) {
            return wins;
        }
        if caller == self.position {
            let best = |calls: &Vec<ActionValue>| {
                ActionValue::best(calls).map_or_else(ByPosition::default, |best| best.wins)
            };
            return self.own_calls(reach, hands).iter().map(best).collect();
        }
        let (width, goes_on) = (self.fists[caller].len(), self.considers(caller + 1));
        let others = convolve(reach, &self.later[caller]);
        let mut joint = vec![0.0; width * (usize::from(self.state.total()) + 1)];
        self.for_each_play(|held, call, chance| {
            joint[call * width + held] = chance;
            for (wins, &hand) in wins.iter_mut().zip(hands) {
                wins[caller] += chance * at_difference(&others, call, held + usize::from(hand));
            }
        });
        if !goes_on {
            return wins;
        }
        let chance_of = |by_hand: &[f64]| by_hand.iter().sum::<f64>();
        let likeliest = joint.chunks(width).map(chance_of).fold(0.0, f64::max);
        let least = (self.pruning.min_reach / chance_of(reach)).clamp(1e-12, likeliest.max(1e-12));
        let branches = (0..).zip(joint.chunks(width));
        let branches = branches.filter(|(_, by_hand)| chance_of(by_hand) >= least);
        // At a large table, calls that tie for likeliest would multiply from seat to seat.
        let is_crowded = self.state.players() > MAX_PLAYERS && least >= likeliest;
        let branches = branches.take(if is_crowded { 1 } else { usize::MAX });
        let followed: f64 = branches
            .clone()
            .map(|(_, by_hand)| chance_of(by_hand))
            .sum();
        for (call, by_hand) in branches {
            self.heard.push(call);
            let after = self.walk(&convolve(reach, by_hand), hands);
            self.heard.pop();
            for (win, after) in wins.iter_mut().flatten().zip(after.iter().flatten()) {
                *win += after / followed;
            }
        }
        wins
    }

    fn considers(&self, caller: usize) -> bool {
        caller < self.state.players()
            && caller.saturating_sub(self.position) <= self.pruning.horizon
    }

    fn own_calls(&mut self, reach: &[f64], hands: &[u8]) -> Vec<Vec<ActionValue>> {
        let others = convolve(reach, &self.later[self.position]);
        let hit = |call: u8, hand: u8| at_difference(&others, call.into(), hand.into());
        let worth_trying = |&hand: &u8| -> CallSet {
            let legal = self.legal(hand);
            let best = legal.iter().map(|call| hit(call, hand)).fold(0.0, f64::max);
            let least = self.pruning.min_hit_ratio * best;
            legal
                .iter()
                .filter(|&call| hit(call, hand) >= least)
                .collect()
        };
        let tried: Vec<CallSet> = hands.iter().map(worth_trying).collect();
        let mut action_values = vec![Vec::new(); hands.len()];
        for call in tried
            .iter()
            .flat_map(|calls| calls.iter())
            .collect::<CallSet>()
            .iter()
        {
            self.heard.push(call);
            let after = self.walk(reach, hands);
            self.heard.pop();
            for (index, mut wins) in after.into_iter().enumerate() {
                if tried[index].contains(call) {
                    wins[self.position] = hit(call, hands[index]);
                    action_values[index].push(self.action_value(call, wins));
                }
            }
        }
        action_values
    }
}

/// The weights of the sum of two independent counts.
fn convolve(first: &[f64], second: &[f64]) -> Vec<f64> {
    let mut sums = vec![0.0; first.len() + second.len() - 1];
    for (shift, scale) in second.iter().enumerate() {
        (sums[shift..].iter_mut().zip(first)).for_each(|(sum, weight)| *sum += scale * weight);
    }
    sums
}

fn at_difference(others: &[f64], total: usize, known: usize) -> f64 {
    *others.get(total.wrapping_sub(known)).unwrap_or(&0.0)
}

#[cfg(test)]
mod tests {
    use parlor_spoof::{Method, RoundPolicy, Rules, SolveOptions, solve};

    use super::*;
    use crate::planning::add_policy_calls;

    impl OpponentModel for &RoundPolicy {
        fn fists(&mut self, position: usize) -> Vec<f64> {
            self.fist_chances(position).to_vec()
        }

        fn calls(&mut self, heard: &[u8], hand: u8, legal: CallSet, chances: &mut [f64]) {
            add_policy_calls(self, 1.0, (heard, hand, legal), chances);
        }
    }

    #[test]
    fn the_plan_is_worth_what_the_solvers_best_response_is() {
        let tables = [&[3, 2][..], &[1, 3, 2], &[2, 1, 2, 1]];
        for (seed, tokens) in (0..12).zip(tables.iter().cycle()) {
            let mut rules = Rules::new(tokens).unwrap();
            (rules.single_round, rules.calls) = (true, Calls::ALL[seed as usize % 2]);
            // Barely solved, so that there is plenty to exploit.
            let mut options = SolveOptions::default();
            (options.method, options.max_sweeps, options.seed) = (Method::Mccfr, Some(1), seed);
            let solution = solve(&rules, &options).unwrap();
            let mut round = solution.policy.round(rules.start).unwrap();
            let draw = 1.0 / tokens.len() as f64;
            for (position, exact) in solution.evaluation.best_response_values.iter().enumerate() {
                let gains = std::array::from_fn(|winner| f64::from(winner == position) - draw);
                let planner = Planner::at(&mut round, rules.calls, (rules.start, position), gains);
                let fists = planner.with_pruning(Pruning::EXACT).evaluate_fists();
                let best = fists.iter().map(|fist| fist.value).fold(-1.0, f64::max);
                assert!((draw + best - exact).abs() < 4.0 * RARE_HAND, "{rules:?}");
            }
        }
    }
}
