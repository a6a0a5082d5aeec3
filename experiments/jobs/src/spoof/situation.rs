//! Spoof's situations as a learner meets them: listed, as tensors, and with rows of probabilities.

use std::collections::BTreeSet;
use std::fmt;

use parlor_spoof::{CallSet, Decision, MAX_SEATS, Policy, PolicyBuilder, Row, Rules, State};

use crate::error::require;
use crate::{Context, Error, Result};

/// Enough for five players with three tokens each.
const MAX_SITUATIONS: f64 = 1e7;

/// What one player knows of the present round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Situation {
    pub state: State,
    /// Once it is hidden.
    pub hand: Option<u8>,
    seat: u8,
    heard: u8,
    calls: [u8; MAX_SEATS],
}

impl Situation {
    pub fn new(state: State, seat: usize, hand: Option<u8>, calls: &[u8]) -> Self {
        let mut all = [0; MAX_SEATS];
        all[..calls.len()].copy_from_slice(calls);
        Self {
            state,
            hand,
            seat: seat as u8,
            heard: calls.len() as u8,
            calls: all,
        }
    }

    /// From 0 at the opener.
    pub fn seat(&self) -> usize {
        self.seat.into()
    }

    pub fn calls(&self) -> &[u8] {
        &self.calls[..self.heard.into()]
    }

    /// What the player may do, if it is to move.
    pub fn legal(&self, rules: &Rules) -> CallSet {
        let taken = self.calls().iter().copied().collect();
        match self.hand {
            Some(hand) => rules.calls.legal(self.state, self.seat(), hand, taken),
            None => self.state.legal_fists(self.seat()),
        }
    }

    /// Sets the ones of its tensor, which is all zeros so far. The manual's page on Python describes it.
    pub fn encode(&self, rules: &Rules, mut set: impl FnMut(usize)) {
        let ([players, counts, totals], mut start) = (dimensions(rules), 0);
        let mut one_hot = |width: usize, value: Option<u8>| {
            value
                .into_iter()
                .for_each(|it| set(start + usize::from(it)));
            start += width;
        };
        for seat in 0..players {
            one_hot(counts, Some(*self.state.tokens().get(seat).unwrap_or(&0)));
        }
        one_hot(players, Some(self.seat));
        one_hot(counts, self.hand);
        (0..players - 1).for_each(|seat| one_hot(totals, self.calls().get(seat).copied()));
        one_hot(1, self.state.is_starred().then_some(0));
    }

    /// Writes the probability of each action under `policy` into `row`, which is all zeros so far.
    pub fn probabilities(&self, policy: &Policy, row: &mut [f64]) -> Result<()> {
        let missing = || Error::Request(format!("the policy has no play for {}", self.state));
        let round = policy.round(self.state).ok_or_else(missing)?;
        let mut set = |(action, chance): (u8, f64)| row[usize::from(action)] = chance;
        match self.hand.map(|hand| round.call_chances(hand, self.calls())) {
            None => (0..)
                .zip(round.fist_chances(self.seat()).iter().copied())
                .for_each(set),
            Some(Some(chances)) => chances.for_each(set),
            Some(None) => {
                let legal = self.legal(policy.rules());
                legal
                    .iter()
                    .for_each(|it| set((it, 1.0 / legal.len() as f64)));
            }
        }
        Ok(())
    }
}

/// Like `3-2 seat 1 hand 0 calls 4`.
impl fmt::Display for Situation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} seat {}", self.state, self.seat)?;
        self.hand
            .iter()
            .try_for_each(|hand| write!(f, " hand {hand}"))?;
        let marks = [" calls "].into_iter().chain(std::iter::repeat("-"));
        marks
            .zip(self.calls())
            .try_for_each(|(mark, call)| write!(f, "{mark}{call}"))
    }
}

/// The players, the counts that one may hold, and the totals.
fn dimensions(rules: &Rules) -> [usize; 3] {
    let most = rules.start.tokens().iter().copied().max().unwrap_or(0);
    [
        rules.start.players(),
        usize::from(most) + 1,
        action_count(rules),
    ]
}

/// An action is a number of tokens to hide, or a total to call.
pub fn action_count(rules: &Rules) -> usize {
    usize::from(rules.start.total()) + 1
}

pub fn tensor_size(rules: &Rules) -> usize {
    let [players, counts, totals] = dimensions(rules);
    players * counts + players + counts + (players - 1) * totals + 1
}

/// Every situation in which a player must move. Those of one state are together, in calling order,
/// and the first round's come first.
pub fn all(rules: &Rules) -> Result<Vec<Situation>> {
    let (mut states, mut seen, mut count) = (vec![rules.start], BTreeSet::from([rules.start]), 0.0);
    let mut index = 0;
    while let Some(&state) = states.get(index) {
        let mut sequences = 1.0;
        for seat in 0..state.players() {
            count += 1.0 + sequences * state.legal_fists(seat).len() as f64;
            sequences *= f64::from(state.total()) + 1.0 - seat as f64;
        }
        let cause = "this table has more than 10 million situations, which is too many to list";
        require(count <= MAX_SITUATIONS, cause)?;
        let winners = (0..state.players()).map(Some).chain([None]);
        let next = winners.filter_map(|winner| rules.after_round(state, winner).next());
        states.extend(next.filter(|&it| seen.insert(it)));
        index += 1;
    }
    let mut all = Vec::with_capacity(count as usize);
    for state in states {
        let seats = 0..state.players();
        all.extend(
            seats
                .clone()
                .map(|seat| Situation::new(state, seat, None, &[])),
        );
        let mut sequences = vec![Vec::new()];
        for seat in seats {
            if seat > 0 {
                let longer = |calls: &Vec<u8>| {
                    let free = (0..=state.total()).filter(|call| !calls.contains(call));
                    Vec::from_iter(free.map(|call| [calls, &[call][..]].concat()))
                };
                sequences = sequences.iter().flat_map(longer).collect();
            }
            for calls in &sequences {
                let hands = state.legal_fists(seat).iter();
                all.extend(hands.map(|hand| Situation::new(state, seat, Some(hand), calls)));
            }
        }
    }
    Ok(all)
}

/// The policy that plays each of `situations` by its row of `probabilities`.
pub fn policy(
    rules: &Rules,
    situations: &[Situation],
    probabilities: &[f64],
    context: &Context,
) -> Result<Policy> {
    let fault = |index: u64, cause: &str| {
        let situation = situations[index as usize];
        Error::Request(format!(
            "in the situation {situation} (row {index}), {cause}"
        ))
    };
    let mut builder = PolicyBuilder::new(rules).map_err(Error::request)?;
    let rows = situations
        .iter()
        .zip(probabilities.chunks_exact(action_count(rules)));
    let stage = context.stage(situations.len() as u64);
    for (index, (situation, row)) in (0..).zip(rows) {
        let (legal, calls) = (situation.legal(rules), situation.calls());
        let decision =
            (situation.hand).map_or(Decision::Fist, |hand| Decision::Call { hand, calls });
        if row.iter().all(|&chance| chance == 0.0) {
            return Err(fault(index, "every probability is 0"));
        }
        for (action, &chance) in (0..).zip(row).filter(|it| *it.1 != 0.0) {
            if chance > 0.0 && !legal.contains(action) {
                let cause = format!("the action {action} has a probability of {chance}");
                return Err(fault(
                    index,
                    &format!("{cause}, but only {legal} are legal"),
                ));
            }
            let row = Row::new(situation.state, situation.seat(), decision, action, chance);
            builder
                .add(index, row)
                .map_err(|it| fault(index, &it.cause))?;
        }
        stage.try_advance(1)?;
    }
    builder.finish().map_err(|it| fault(it.row, &it.cause))
}
