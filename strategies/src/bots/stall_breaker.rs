//! Ending a long run of drawn rounds.
//!
//! An opponent can stall an exact equilibrium, by hiding a hand that the reply to its call never
//! names. So after more draws than chance explains, a call is now and then made at random among
//! those that may be right, more often with each draw. A staller's own calls are wrong, so it loses
//! the rounds that are decided so.

use parlor_spoof::{CallSet, Calls, State};

use crate::{Bot, BotRng, Fault, GameStart, Round, Turn, View};

/// The draws that are borne, as a multiple of how long random play takes to decide a round. They come
/// by chance less than once in a million rounds.
const PATIENCE: u64 = 12;
/// How much likelier a random call gets with each further draw.
const RATE: f64 = 1e-3;

/// How many of these `draws` in a row are more than chance explains.
#[inline]
pub(crate) fn excess_draws(draws: u64, state: State) -> u64 {
    if draws <= PATIENCE {
        return 0;
    }
    let (players, totals) = (state.players() as u64, u64::from(state.total()) + 1);
    (draws * players).saturating_sub(PATIENCE * totals) / players
}

/// Whether they are so many that breaking the stall makes a difference.
#[inline]
pub(crate) fn is_stall(draws: u64, state: State) -> bool {
    excess_draws(draws, state) > PATIENCE
}

/// The call to make instead of the usual one after this many `draws` in a row, if any.
#[inline]
pub(crate) fn breaking_call(
    draws: u64,
    (state, hand): (State, u8),
    heard: &[u8],
    rng: &mut BotRng,
) -> Option<u8> {
    let excess = Some(excess_draws(draws, state)).filter(|&it| it > 0)?;
    let taken = CallSet::from_iter(heard.iter().copied());
    (rng.fraction() < RATE * excess as f64)
        .then(|| rng.one_of(Calls::Possible.legal(state, heard.len(), hand, taken)))
}

/// A bot that cannot be stalled.
pub(crate) struct StallBreaker<B> {
    bot: B,
    draws: u64,
}

impl<B> StallBreaker<B> {
    pub fn new(bot: B) -> Self {
        Self { bot, draws: 0 }
    }
}

impl<B: Bot> Bot for StallBreaker<B> {
    fn start(&mut self, start: &GameStart, rng: &mut BotRng) {
        self.draws = 0;
        self.bot.start(start, rng);
    }

    fn hide(&mut self, view: &View, rng: &mut BotRng) -> Result<u8, Fault> {
        self.bot.hide(view, rng)
    }

    fn call(&mut self, turn: &Turn, rng: &mut BotRng) -> Result<u8, Fault> {
        let call = breaking_call(self.draws, (turn.view.state, turn.hand), turn.calls, rng);
        call.map_or_else(|| self.bot.call(turn, rng), Ok)
    }

    fn reveal(&mut self, round: &Round) {
        self.draws = round.winner().map_or(self.draws + 1, |_| 0);
        self.bot.reveal(round);
    }

    fn end(&mut self, values: &[f64]) {
        self.bot.end(values);
    }
}
