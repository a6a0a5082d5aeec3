//! When to exploit, and when to fall back on the equilibrium.
//!
//! A round's *advantage* is the equilibrium value after it less the value before, in games won.
//! Over a game the advantages add up to its result less its value. Between two players a round
//! played by the equilibrium has an expected advantage of at least 0, and the other rounds are
//! played only while the purse holds out. So against any opponent the expected score over N games
//! falls short of the game's value by at most (`CREDIT` + 1 + `CREDIT_GROWTH` √N) / N.

const CREDIT: f64 = 3.0;
const CREDIT_GROWTH: f64 = 0.15;
/// The promised advantage times the purse must be above this. A thin purse is then staked only on
/// a large promise, and is seldom emptied by bad luck.
const CAUTION: f64 = 0.025;
/// The promise is averaged over about this many rounds.
const PROMISE_MEMORY: f64 = 12.0;
/// Falling this far behind the best so far is taken to mean that the habit was bait.
const BAITED: f64 = 5.0;
/// The games then played by the equilibrium. They double while the bait goes on.
const RESTS: std::ops::RangeInclusive<u32> = 8..=64;

pub(super) struct Purse {
    games: f64,
    /// The sum of the advantages of the rounds that exploited.
    winnings: f64,
    /// The winnings when the last rest began, and their peak since.
    start: f64,
    peak: f64,
    promise: f64,
    rest_left: u32,
    next_rest: u32,
}

impl Default for Purse {
    fn default() -> Self {
        Self {
            games: 0.0,
            winnings: 0.0,
            start: 0.0,
            peak: 0.0,
            promise: 0.0,
            rest_left: 0,
            next_rest: *RESTS.start(),
        }
    }
}

impl Purse {
    pub fn next_game(&mut self) {
        self.games += 1.0;
        self.rest_left = self.rest_left.saturating_sub(1);
    }

    /// Whether to exploit in a round where the model promises this `advantage`.
    pub fn should_exploit(&mut self, advantage: f64) -> bool {
        self.promise += (advantage - self.promise) / PROMISE_MEMORY;
        let purse = CREDIT + CREDIT_GROWTH * self.games.sqrt() + self.winnings;
        self.rest_left == 0 && purse > 0.0 && self.promise * purse > CAUTION
    }

    /// Books the `advantage` of a round that exploited.
    pub fn settle(&mut self, advantage: f64) {
        self.winnings += advantage;
        self.peak = self.peak.max(self.winnings);
        if self.winnings > self.start + BAITED {
            self.next_rest = *RESTS.start();
        }
        if self.winnings < self.peak - BAITED {
            (self.start, self.peak) = (self.winnings, self.winnings);
            self.rest_left = self.next_rest;
            self.next_rest = (2 * self.next_rest).min(*RESTS.end());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn false_promises_cost_no_more_than_the_credit() {
        let mut purse = Purse::default();
        for _ in 0..10_000 {
            purse.next_game();
            if purse.should_exploit(0.5) {
                purse.settle(-0.5);
            }
        }
        let limit = CREDIT + 1.0 + CREDIT_GROWTH * 100.0;
        assert!((-limit..-CREDIT).contains(&purse.winnings));
    }

    #[test]
    fn winnings_are_not_given_back_at_once_to_a_baiter() {
        let mut purse = Purse::default();
        for game in 0..600 {
            purse.next_game();
            if purse.should_exploit(0.5) {
                purse.settle(if game < 300 { 0.5 } else { -0.5 });
            }
        }
        assert!(purse.winnings > 100.0, "{}", purse.winnings);
    }
}
