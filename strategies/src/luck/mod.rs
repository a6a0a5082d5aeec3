//! Taking luck out of a score, in the manner of AIVAT (Burch, Schmid, Moravčík, Morrill and Bowling,
//! 2018, "AIVAT: A New Variance Reduction Technique for Agent Evaluation in Imperfect Information
//! Games").
//!
//! A seat whose policy is known could have held other hands and made the same call. So a round's
//! result is replaced by its expectation over those hands, and over the last call too if its policy is
//! known. The other seats cannot see either, so the correction has a mean of 0 whatever they do, and
//! whatever values the results are given. Good values only make it remove more.

mod values;

use parlor_spoof::{CallSet, MAX_PLAYERS, MAX_TOTAL, OnHit, RoundPolicy, Rules};

use crate::bots::excess_draws;
use crate::{Entrant, Round};
use values::{ByPlace, ByWinner, LearntValues};

/// The values of a game with more seated states than this take too long to keep up to date.
const MAX_STATES: usize = 6000;

/// Follows the rounds of one table. A *place* is an entrant's index there.
pub(crate) struct Luck<'a> {
    rules: Rules,
    entrants: Vec<&'a Entrant>,
    values: LearntValues,
    /// For the game so far.
    corrections: ByPlace,
    draws: u64,
}

impl<'a> Luck<'a> {
    /// `None` if no policy is known, or the game is too large.
    pub fn new(rules: Rules, entrants: Vec<&'a Entrant>) -> Option<Self> {
        let counts = |&tokens: &u8| match rules.on_hit {
            OnHit::Shed => usize::from(tokens) + 1,
            _ => 2,
        };
        let is_small = entrants.len() <= MAX_PLAYERS
            && entrants.len() * rules.start.tokens().iter().map(counts).product::<usize>()
                <= MAX_STATES;
        (is_small && entrants.iter().any(|it| it.is_known())).then(|| Self {
            rules,
            entrants,
            values: LearntValues::new(rules),
            corrections: ByPlace::default(),
            draws: 0,
        })
    }

    /// `places` is by seat.
    pub fn add_round(&mut self, round: &Round, places: &[usize]) {
        let winner = round.winning_position();
        let (expected, actual) = (
            self.expected_winners(round, places),
            winner.unwrap_or(round.seats().len()),
        );
        let order = round.seats().iter().map(|&seat| places[seat]);
        let payoffs = self.values.observe(round.state, order, &expected);
        for (winner, (chance, payoffs)) in expected.iter().zip(payoffs).enumerate() {
            let weight = chance - f64::from(winner == actual);
            (self.corrections.iter_mut().zip(payoffs)).for_each(|(sum, it)| *sum += weight * it);
        }
        self.draws = winner.map_or(self.draws + 1, |_| 0);
    }

    /// What to add to each place's value for the game.
    pub fn end_game(&mut self) -> ByPlace {
        self.draws = 0;
        self.values.end_game();
        std::mem::take(&mut self.corrections)
    }

    /// The chance that each position wins, and last of a draw, given what the known seats kept hidden.
    fn expected_winners(&self, round: &Round, places: &[usize]) -> ByWinner {
        let (state, last) = (round.state, round.seats().len() - 1);
        let known = |position: usize| {
            let entrant = self.entrants[places[round.seats[position]]];
            let may_deviate = entrant.breaks_stalls() && excess_draws(self.draws, state) > 0;
            (entrant.is_known() && !may_deviate).then(|| KnownSeat {
                policy: entrant.policy().and_then(|it| it.round(state)),
                rules: &self.rules,
                round,
                position,
            })
        };
        // The distribution of the hands' sum is `sums[..width]`, from `least` up.
        let (mut sums, mut width, mut least) = ([0.0; MAX_TOTAL as usize + 1], 1, 0);
        sums[0] = 1.0;
        for position in 0..=last {
            match known(position) {
                None => least += round.hands[position],
                Some(_) if position == last => {}
                Some(seat) => {
                    let (before, call) = (sums, round.calls[position]);
                    sums[..width].fill(0.0);
                    for hand in state.legal_fists(position).iter() {
                        let weight = seat.held(hand) * seat.called(hand, call);
                        let wider = sums[usize::from(hand)..].iter_mut().zip(&before[..width]);
                        wider.for_each(|(sum, it)| *sum += weight * it);
                    }
                    width += usize::from(state.tokens()[position]);
                }
            }
        }
        let (sums, mut winners) = (&sums[..width], ByWinner::default());
        let all: f64 = sums.iter().sum();
        let chance = |call: u8, hand: u8| {
            let sum = call
                .checked_sub(least + hand)
                .and_then(|it| sums.get(usize::from(it)));
            sum.map_or(0.0, |it| it / all)
        };
        match known(last) {
            None => (0..=last).for_each(|it| winners[it] = chance(round.calls[it], 0)),
            Some(seat) => {
                for hand in state.legal_fists(last).iter() {
                    let held = seat.held(hand);
                    (0..last).for_each(|it| winners[it] += held * chance(round.calls[it], hand));
                    let totals = (least + hand..).take(width);
                    let hits = totals.map(|it| chance(it, hand) * seat.called(hand, it));
                    winners[last] += held * hits.sum::<f64>();
                }
            }
        }
        winners[last + 1] = 1.0 - winners.iter().sum::<f64>();
        winners
    }
}

/// A seat in one round that follows `policy`, or with none plays at random.
struct KnownSeat<'a> {
    policy: Option<&'a RoundPolicy>,
    rules: &'a Rules,
    round: &'a Round,
    position: usize,
}

impl KnownSeat<'_> {
    fn held(&self, hand: u8) -> f64 {
        match self.policy {
            Some(policy) => policy.fist_chances(self.position)[usize::from(hand)],
            None => 1.0 / self.round.state.legal_fists(self.position).len() as f64,
        }
    }

    /// The chance of `call`, after the calls that it did hear.
    fn called(&self, hand: u8, call: u8) -> f64 {
        let heard = &self.round.calls[..self.position];
        if let Some(mut stored) = self.policy.and_then(|it| it.call_chances(hand, heard)) {
            return stored.find(|it| it.0 == call).map_or(0.0, |it| it.1);
        }
        let taken = CallSet::from_iter(heard.iter().copied());
        let legal = self
            .rules
            .calls
            .legal(self.round.state, self.position, hand, taken);
        f64::from(legal.contains(call)) / legal.len() as f64
    }
}
