//! Exact values when each player follows a policy of its own.

use rustc_hash::FxHashMap;

use super::draws::Expectation;
use super::round::RoundEvaluator;
use crate::policy::Node;
use crate::state::BySeat;
use crate::sums::dot;
use crate::{
    CallSet, Calls, MAX_PLAYERS, Policy, PolicyError, RoundPolicy, Rules, SeatOutcome, State,
};

/// A state, and the index of the policy in each of its seats.
type Seating = (State, [usize; MAX_PLAYERS]);

/// Each player's value when the one who starts in seat k follows `policies[k]` for the whole game.
/// A game that never ends is worth 0 to everyone still in it.
///
/// ```
/// use parlor_spoof::{Policy, Rules, SolveOptions, line_up_values, solve};
///
/// let rules = Rules::new(&[3, 3])?;
/// let (best, uniform) = (solve(&rules, &SolveOptions::default())?.policy, Policy::uniform(&rules)?);
/// assert!(line_up_values(&rules, &[&uniform, &best])?[1] > 0.6);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn line_up_values(rules: &Rules, policies: &[&Policy]) -> Result<Vec<f64>, PolicyError> {
    let (seats, given) = (rules.start.players(), policies.len());
    if seats != given {
        return Err(PolicyError::Seats { seats, given });
    }
    policies.iter().try_for_each(|it| it.check(rules))?;
    // Equal policies get one index, so that their seatings are not told apart.
    let first_alike = |seat: usize| {
        policies
            .iter()
            .position(|it| Some(it) == policies.get(seat))
    };
    let seating = std::array::from_fn(|seat| first_alike(seat).unwrap_or(0));
    let (values, wins) = Default::default();
    let mut line_up = LineUp {
        rules,
        policies,
        values,
        wins,
    };
    Ok(line_up.values((rules.start, seating))[..seats].to_vec())
}

struct LineUp<'a> {
    rules: &'a Rules,
    policies: &'a [&'a Policy],
    values: FxHashMap<Seating, BySeat>,
    wins: FxHashMap<Seating, BySeat>,
}

impl LineUp<'_> {
    fn wins(&mut self, seating: Seating) -> BySeat {
        let ((state, indices), rule) = (seating, self.rules.calls);
        *self.wins.entry(seating).or_insert_with(|| {
            let round = |&index: &usize| self.policies[index].round(state).expect("it was checked");
            let rounds = Vec::from_iter(indices[..state.players()].iter().map(round));
            let fists = rounds
                .iter()
                .enumerate()
                .map(|(seat, it)| it.fists[seat].clone());
            let nodes = Vec::from_iter(rounds.iter().map(|it| it.opening.as_ref()));
            let opening = merged(&rounds, rule, &nodes, CallSet::default());
            RoundEvaluator::new(&RoundPolicy::new(state, fists.collect(), opening), rule)
                .win_chances()
        })
    }

    /// The next seating, if the game goes on, and what becomes of each seat.
    fn after(
        &self,
        (state, indices): Seating,
        winner: Option<usize>,
    ) -> (Option<Seating>, [SeatOutcome; MAX_PLAYERS]) {
        let transition = self.rules.after_round(state, winner);
        let (outcomes, mut next) = (
            std::array::from_fn(|it| transition.seat_outcome(it)),
            [0; MAX_PLAYERS],
        );
        for (&outcome, index) in std::iter::zip(&outcomes, indices) {
            if let SeatOutcome::Seat(seat) = outcome {
                next[seat] = index;
            }
        }
        (transition.next().map(|state| (state, next)), outcomes)
    }

    fn values_after(&mut self, seating: Seating, winner: Option<usize>) -> BySeat {
        let (next, outcomes) = self.after(seating, winner);
        let later = next.map(|next| self.values(next)).unwrap_or_default();
        outcomes.map(|outcome| match outcome {
            SeatOutcome::Done(value) => value,
            SeatOutcome::Seat(seat) => later[seat],
        })
    }

    fn values(&mut self, start: Seating) -> BySeat {
        if let Some(&known) = self.values.get(&start) {
            return known;
        }
        let (players, mut seating) = (start.0.players(), start);
        // Where each player sits, and what it expects from the rounds so far.
        let mut lap = Vec::from_iter((0..players).map(|seat| (seat, Expectation::default())));
        let drawn = loop {
            let wins = self.wins(seating);
            let after = Vec::from_iter((0..players).map(|it| self.values_after(seating, Some(it))));
            for (seat, expected) in &mut lap {
                *expected = expected.then(Expectation {
                    payoff: dot(&wins, &Vec::from_iter(after.iter().map(|it| it[*seat]))),
                    decided: wins.iter().sum(),
                });
            }
            let (Some(next), outcomes) = self.after(seating, None) else {
                break Some(self.values_after(seating, None));
            };
            if !self.rules.repeats(seating.0) {
                break Some(self.values_after(seating, None));
            }
            for (seat, _) in &mut lap {
                if let SeatOutcome::Seat(next) = outcomes[*seat] {
                    *seat = next;
                }
            }
            seating = next;
            if lap[0].0 == 0 {
                break None;
            }
        };
        let values = std::array::from_fn(|seat| match (lap.get(seat), drawn) {
            (Some(it), Some(drawn)) => it.1.value(drawn[seat]),
            (Some(it), None) => it.1.repeated(),
            (None, _) => 0.0,
        });
        *self.values.entry(start).or_insert(values)
    }
}

/// The play along the calls that are made, with each seat's taken from its own round. `nodes` has
/// those of the seats still to call.
fn merged(
    rounds: &[&RoundPolicy],
    rule: Calls,
    nodes: &[Option<&Node>],
    taken: CallSet,
) -> Option<Node> {
    let (seat, (own, later)) = (taken.len(), nodes.split_first()?);
    if later.iter().all(Option::is_none) && (own.is_none() || later.is_empty()) {
        return own.cloned();
    }
    let own = Node::or_uniform(*own, rule, rounds[seat].state(), taken);
    Some(Node::new(own.branches().map(|(call, chances, _)| {
        let replies = Vec::from_iter(later.iter().map(|it| it.and_then(|it| it.reply(call))));
        let is_made = dot(chances, &rounds[seat].fists[seat]) > 0.0;
        (
            call,
            chances,
            is_made
                .then(|| merged(rounds, rule, &replies, taken.with(call)))
                .flatten(),
        )
    })))
}
