//! The graph of states, ordered for backward induction.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use crate::state::BySeat;
use crate::{MAX_PLAYERS, Rules, SeatOutcome, State};

/// The largest game accepted: about twice the size of six players with three tokens each.
const MAX_CALL_PROBABILITIES: f64 = 1.2e10;

/// A game with too many situations to solve or evaluate.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub struct TooLarge {
    /// How many call probabilities had been counted when the limit was passed.
    pub estimate: f64,
    players: usize,
    limit: f64,
}

impl TooLarge {
    pub(crate) fn check_players(state: State) -> Result<(), Self> {
        Self::check(state, call_probabilities(state), f64::INFINITY)
    }

    pub(crate) fn check(state: State, estimate: f64, limit: f64) -> Result<(), Self> {
        let players = state.players();
        match players <= MAX_PLAYERS && estimate <= limit {
            true => Ok(()),
            false => Err(Self {
                estimate,
                players,
                limit,
            }),
        }
    }
}

impl std::fmt::Display for TooLarge {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self {
            estimate,
            players,
            limit,
        } = *self;
        f.write_str("this table is too large: ")?;
        match players > MAX_PLAYERS {
            true => write!(
                f,
                "it has {players} players, and games are solved for up to {MAX_PLAYERS}"
            ),
            false => write!(
                f,
                "it has at least {estimate:.1e} call probabilities, and the limit is {limit:.1e}"
            ),
        }
    }
}

/// Each seat's value in each state.
pub(crate) type ValueTable = FxHashMap<State, BySeat>;

/// A number for each seat and each winner of a round, as `[seat][winner]`.
pub(crate) type ByWinner = [BySeat; MAX_PLAYERS];

/// What each seat gets from a round. Unless the game ends there, that is its value in the next
/// state.
#[derive(Clone, Copy, Default)]
pub(crate) struct Payoffs {
    pub won: ByWinner,
    /// For a draw that does not lead back to this round's cycle.
    pub drawn: Option<BySeat>,
}

/// The states that successive draws lead through, in order. Their values depend on each other, so
/// they are solved together. A round that does not repeat is a cycle of its own.
pub(crate) type DrawCycle = Vec<State>;

/// The states that a game can reach.
pub(crate) struct GameGraph {
    pub rules: Rules,
    /// Cycles by tokens in play, fewest first. A cycle depends on earlier levels only.
    pub levels: Vec<Vec<DrawCycle>>,
}

impl GameGraph {
    pub fn new(rules: &Rules) -> Result<Self, TooLarge> {
        let mut unplaced = reachable_states(rules)?;
        let mut levels: BTreeMap<(u8, bool), Vec<DrawCycle>> = BTreeMap::new();
        while let Some(first) = unplaced.pop_first() {
            let after_draw = |&state: &State| {
                let next = rules.after_round(state, None).next()?;
                (rules.repeats(state) && unplaced.remove(&next)).then_some(next)
            };
            let cycle = std::iter::successors(Some(first), after_draw).collect();
            levels
                .entry((first.total(), first.is_starred()))
                .or_default()
                .push(cycle);
        }
        Ok(Self {
            rules: *rules,
            levels: levels.into_values().collect(),
        })
    }

    /// Every state, those nearest the end of the game first.
    pub fn states(&self) -> impl DoubleEndedIterator<Item = State> {
        self.levels.iter().flatten().flatten().copied()
    }

    /// The call probabilities of all its rounds.
    pub fn size(&self) -> f64 {
        self.states().map(call_probabilities).sum()
    }

    /// The payoffs of each round of `cycle`, given the values of the states that follow.
    pub fn payoffs(&self, cycle: &[State], values: &ValueTable) -> Vec<Payoffs> {
        let of_state = |&state: &State| {
            let after = |winner| -> BySeat {
                let transition = self.rules.after_round(state, winner);
                let next = transition.next().map(|next| values[&next]);
                std::array::from_fn(|seat| match transition.seat_outcome(seat) {
                    SeatOutcome::Done(value) => value,
                    SeatOutcome::Seat(seat) => {
                        next.expect("a seated player has a next round")[seat]
                    }
                })
            };
            let mut won = ByWinner::default();
            for winner in 0..state.players() {
                (won.iter_mut().zip(after(Some(winner)))).for_each(|(row, it)| row[winner] = it);
            }
            let drawn = (!self.rules.repeats(state)).then(|| after(None));
            Payoffs { won, drawn }
        };
        cycle.iter().map(of_state).collect()
    }

    /// Where the player in `seat` of the round `index` of `cycle` sits after a draw, as (index,
    /// seat). `None` if a draw leaves the cycle.
    pub fn after_draw(&self, cycle: &[State], index: usize, seat: usize) -> Option<(usize, usize)> {
        match self
            .rules
            .after_round(cycle[index], None)
            .seat_outcome(seat)
        {
            SeatOutcome::Seat(seat) if self.rules.repeats(cycle[0]) => {
                Some(((index + 1) % cycle.len(), seat))
            }
            _ => None,
        }
    }

    /// The value of a draw to each seat in each round of `cycle`, given their `values`.
    pub fn draw_values(
        &self,
        cycle: &[State],
        values: &[BySeat],
        payoffs: &[Payoffs],
    ) -> Vec<BySeat> {
        let players = cycle[0].players();
        let worth = |index: usize, seat: usize| match self.after_draw(cycle, index, seat % players)
        {
            Some((index, seat)) => values[index][seat],
            None => payoffs[index].drawn.unwrap_or_default()[seat],
        };
        (0..cycle.len())
            .map(|index| std::array::from_fn(|seat| worth(index, seat)))
            .collect()
    }

    /// The (index in `cycle`, seat) pairs that one player passes through as rounds are drawn,
    /// from `seat` in the first state until just before being back there.
    pub fn draw_path(&self, cycle: &[State], seat: usize) -> Vec<(usize, usize)> {
        let next = |&(index, from): &(usize, usize)| {
            self.after_draw(cycle, index, from)
                .filter(|&place| place != (0, seat))
        };
        std::iter::successors(Some((0, seat)), next).collect()
    }
}

fn reachable_states(rules: &Rules) -> Result<BTreeSet<State>, TooLarge> {
    let mut states = BTreeSet::from([rules.start]);
    let mut unvisited = vec![rules.start];
    let mut estimate = 0.0;
    while let Some(state) = unvisited.pop() {
        estimate += call_probabilities(state);
        TooLarge::check(state, estimate, MAX_CALL_PROBABILITIES)?;
        for winner in (0..state.players()).map(Some).chain([None]) {
            let next = rules.after_round(state, winner).next();
            unvisited.extend(next.filter(|&next| states.insert(next)));
        }
    }
    Ok(states)
}

/// The size of one round: its number of (information set, call) pairs.
pub(crate) fn call_probabilities(state: State) -> f64 {
    let mut sequences = 1.0;
    let of_seat = |seat: usize| {
        sequences *= f64::from(state.total()) + 1.0 - seat as f64;
        sequences * state.hands(seat) as f64
    };
    (0..state.players()).map(of_seat).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Ending;

    #[test]
    fn state_counts_match_the_book_tables() {
        let counts = [(9, 9), (27, 36), (81, 117), (243, 360), (729, 1089)];
        for (players, expected) in (2..).zip(counts) {
            let mut rules = Rules::new(&vec![3; players]).unwrap();
            let first_out = GameGraph::new(&rules).unwrap().states().count();
            rules.ending = Ending::LastLoses;
            let last_loses = GameGraph::new(&rules).unwrap().states().count();
            assert_eq!((first_out, last_loses), expected);
        }
    }

    #[test]
    fn sizes_are_counted_and_limited() {
        assert_eq!(call_probabilities("3-3-3-3".parse().unwrap()), 76_180.0);
        assert!(GameGraph::new(&Rules::new(&[10; 6]).unwrap()).is_err());
    }
}
