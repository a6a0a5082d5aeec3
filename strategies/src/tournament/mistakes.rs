//! Picking the games that a bot's author can learn most from.
//!
//! Only a round's last call is judged. An earlier one is also a signal, so a poor guess may be a good
//! move. It is judged by what the bot could have learnt of its rivals, and not by the hands revealed.

use parlor_spoof::{CallSet, Calls, Rules, State};
use rustc_hash::FxHashMap;

use super::table_games::Played;
use crate::{Game, Round};

/// A better call must lead by this many standard errors, since thousands are compared.
const MIN_Z_SCORE: f64 = 3.0;
/// Each hand is counted this often before it is seen.
const PRIOR: f64 = 0.25;

/// A game to show to the player in `seat`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Example {
    /// The game.
    pub game: Game,
    /// The player's seat.
    pub seat: usize,
    /// Its costliest mistake there, if it made one.
    pub mistake: Option<Mistake>,
    /// Higher for a game that is more worth showing.
    pub(super) weight: f64,
}

/// A last call that was much less likely to be right than another.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mistake {
    /// The rounds that came before.
    pub round: usize,
    /// The chance that the call made was right, going by what the rivals held at that table whenever
    /// they called so.
    pub chance: f64,
    /// The likeliest total that it could have called.
    pub better_call: u8,
    /// The chance of that.
    pub better_chance: f64,
}

/// How often each place held each hand, by the state and the calls up to its own.
#[derive(Default)]
pub(super) struct Behaviour(FxHashMap<(usize, State, u128), Vec<u32>>);

fn key(round: &Round, places: &[usize], position: usize) -> (usize, State, u128) {
    let calls = round.calls[..=position]
        .iter()
        .fold(1, |all, &it| all << 8 | u128::from(it));
    (places[round.seats[position]], round.state, calls)
}

impl Behaviour {
    pub fn watch(&mut self, played: &Played) {
        for round in &played.rounds {
            for position in 0..round.seats().len() - 1 {
                let hands = usize::from(round.state.tokens()[position]) + 1;
                let counts = self.0.entry(key(round, &played.places, position));
                counts.or_insert_with(|| vec![0; hands])[usize::from(round.hands[position])] += 1;
            }
        }
    }

    /// The last call's mistake, if it is one, and the chance that it surely threw away.
    fn judge(
        &self,
        rules: &Rules,
        round: &Round,
        places: &[usize],
        number: usize,
    ) -> Option<(f64, Mistake)> {
        let (state, last) = (round.state, round.seats().len() - 1);
        let (hand, call) = (round.hands[last], round.calls[last]);
        let (mut chances, mut fewest) = (vec![0.0; usize::from(state.total()) + 1], f64::MAX);
        chances[usize::from(hand)] = 1.0;
        for position in 0..last {
            let (counts, fists) = (
                &self.0[&key(round, places, position)],
                state.legal_fists(position),
            );
            let seen = f64::from(counts.iter().sum::<u32>());
            let share = |hand: u8| {
                (f64::from(counts[usize::from(hand)]) + PRIOR) / (seen + PRIOR * fists.len() as f64)
            };
            for total in (0..chances.len()).rev() {
                let terms = fists
                    .iter()
                    .filter_map(|it| Some(chances[total.checked_sub(it.into())?] * share(it)));
                chances[total] = terms.sum();
            }
            fewest = fewest.min(seen);
        }
        let (chance_of, taken) = (
            |call: u8| chances[usize::from(call)],
            CallSet::from_iter(round.calls[..last].iter().copied()),
        );
        let legal = rules.calls.legal(state, last, hand, taken);
        let better_call = legal
            .iter()
            .max_by(|&a, &b| chance_of(a).total_cmp(&chance_of(b)))?;
        let (chance, better_chance) = (chance_of(call), chance_of(better_call));
        // A total that its own hand rules out is a mistake however little has been seen.
        let doubt = match Calls::Possible
            .legal(state, last, hand, taken)
            .contains(call)
        {
            true => MIN_Z_SCORE * ((chance + better_chance) / fewest).sqrt(),
            false => PRIOR / fewest,
        };
        let mistake = Mistake {
            round: number,
            chance,
            better_call,
            better_chance,
        };
        Some((better_chance - chance - doubt, mistake)).filter(|it| it.0 > 0.0)
    }

    /// Keeps for each place the game that is most worth showing: one with a costly mistake, or else
    /// one that it lost.
    pub fn find_mistakes(
        &self,
        rules: &Rules,
        played: &Played,
        best: &mut [Option<Example>],
        game: impl Fn() -> Game,
    ) {
        let mut offer = |seat: usize, weight: f64, mistake| {
            let weight = weight + 1e-3 * (1.0 - played.outcome.values[seat]);
            let kept = &mut best[played.places[seat]];
            if kept.as_ref().is_none_or(|it| weight > it.weight) {
                *kept = Some(Example {
                    game: game(),
                    seat,
                    mistake,
                    weight,
                });
            }
        };
        for (number, round) in played.rounds.iter().enumerate() {
            let (last, forfeits) = (round.seats().len() - 1, &played.outcome.forfeits);
            let is_stand_in = forfeits
                .iter()
                .any(|it| it.seat == round.seats[last] && it.round <= number as u64);
            if round.winning_position() != Some(last)
                && !is_stand_in
                && let Some((lost, mistake)) = self.judge(rules, round, &played.places, number)
            {
                // A round matters more, the fewer tokens there are to shed.
                offer(
                    round.seats[last],
                    0.01 + lost / f64::from(round.state.tokens()[last]),
                    Some(mistake),
                );
            }
        }
        for seat in (0..played.places.len()).filter(|_| played.outcome.forfeits.is_empty()) {
            offer(seat, 0.0, None);
        }
    }
}
