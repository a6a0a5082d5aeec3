//! Exact values and best responses when each player follows a policy of its own.

use rustc_hash::FxHashMap;

use super::draws::{Expectation, best_lap};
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
    let (mut line_up, start) = LineUp::new(rules, policies)?;
    Ok(line_up.values(start)[..policies.len()].to_vec())
}

/// The most that each player of a line-up can get if it alone leaves its policy. Less the
/// [`line_up_values`], these add up to the line-up's NashConv.
pub fn line_up_best_response_values(
    rules: &Rules,
    policies: &[&Policy],
) -> Result<Vec<f64>, PolicyError> {
    let (mut line_up, start) = LineUp::new(rules, policies)?;
    let seats = 0..policies.len();
    Ok(seats.map(|seat| line_up.response(start, seat)).collect())
}

struct LineUp<'a> {
    rules: &'a Rules,
    policies: &'a [&'a Policy],
    values: FxHashMap<Seating, BySeat>,
    wins: FxHashMap<Seating, BySeat>,
    /// By the seat of the player who responds.
    responses: FxHashMap<(Seating, usize), f64>,
}

impl<'a> LineUp<'a> {
    fn new(rules: &'a Rules, policies: &'a [&'a Policy]) -> Result<(Self, Seating), PolicyError> {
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
        let (values, wins, responses) = Default::default();
        let line_up = Self {
            rules,
            policies,
            values,
            wins,
            responses,
        };
        Ok((line_up, (rules.start, seating)))
    }

    /// A `responder` plays uniformly, so that the replies to all its calls are kept.
    fn round(&self, (state, indices): Seating, responder: Option<usize>) -> RoundPolicy {
        let round = |&index: &usize| self.policies[index].round(state).expect("it was checked");
        let mut rounds = Vec::from_iter(indices[..state.players()].iter().map(round));
        let uniform = RoundPolicy::uniform(state);
        responder
            .into_iter()
            .for_each(|seat| rounds[seat] = &uniform);
        let fists = rounds
            .iter()
            .enumerate()
            .map(|(seat, it)| it.fists[seat].clone());
        let nodes = Vec::from_iter(rounds.iter().map(|it| it.opening.as_ref()));
        let opening = merged(&rounds, self.rules.calls, &nodes, CallSet::default());
        RoundPolicy::new(state, fists.collect(), opening)
    }

    fn wins(&mut self, seating: Seating) -> BySeat {
        if let Some(&known) = self.wins.get(&seating) {
            return known;
        }
        let wins = RoundEvaluator::new(&self.round(seating, None), self.rules.calls).win_chances();
        *self.wins.entry(seating).or_insert(wins)
    }

    fn response_after(&mut self, seating: Seating, seat: usize, winner: Option<usize>) -> f64 {
        let (next, outcomes) = self.after(seating, winner);
        match outcomes[seat] {
            SeatOutcome::Done(value) => value,
            SeatOutcome::Seat(seat) => next.map_or(0.0, |next| self.response(next, seat)),
        }
    }

    fn response(&mut self, start: Seating, first_seat: usize) -> f64 {
        if let Some(&known) = self.responses.get(&(start, first_seat)) {
            return known;
        }
        let (players, repeats) = (start.0.players(), self.rules.repeats(start.0));
        let after_draw = |&(seating, seat): &(Seating, usize)| {
            let (next, outcomes) = self.after(seating, None);
            match outcomes[seat] {
                SeatOutcome::Seat(seat) if repeats && seat != first_seat => Some((next?, seat)),
                _ => None,
            }
        };
        let path = Vec::from_iter(std::iter::successors(Some((start, first_seat)), after_draw));
        let lap = Vec::from_iter(path.into_iter().map(|(seating, seat)| {
            let mut payoffs = BySeat::default();
            for (winner, payoff) in payoffs[..players].iter_mut().enumerate() {
                *payoff = self.response_after(seating, seat, Some(winner));
            }
            (self.round(seating, Some(seat)), seat, payoffs)
        }));
        let rule = self.rules.calls;
        let play = |step: usize, after_draw| {
            let (round, seat, payoffs) = &lap[step];
            RoundEvaluator::new(round, rule).best_response(*seat, payoffs, after_draw)
        };
        let value = if repeats {
            best_lap(lap.len(), Some(0.0), play).0
        } else {
            let drawn = self.response_after(start, first_seat, None);
            play(0, drawn).value(drawn)
        };
        *self.responses.entry((start, first_seat)).or_insert(value)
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
