//! When to exploit, and when to fall back on the equilibrium.
//!
//! The champion risks only what it has won, plus a slowly growing allowance, after Ganzfried and
//! Sandholm (2015, "Safe Opponent Exploitation").
//!
//! A round's *advantage* is the equilibrium value after it less the value before, in games won.
//! Over a game the advantages add up to its result less its value. Between two players, a round
//! played by the equilibrium has an expected advantage of at least 0, and the other rounds are
//! played only while the budget is positive. So against any opponent the expected score over N
//! games falls short of the game's value by at most (`INITIAL_BUDGET` + 1 + `BUDGET_GROWTH` √N) /
//! N.

/// After N games the allowance is this plus `BUDGET_GROWTH` √N, in games won.
const INITIAL_BUDGET: f64 = 3.0;
const BUDGET_GROWTH: f64 = 0.15;
/// To exploit, the predicted advantage times the budget must exceed this. A small budget is then
/// risked only for a large advantage, and is seldom used up by bad luck.
const MIN_ADVANTAGE_TIMES_BUDGET: f64 = 0.025;
/// The predicted advantage is averaged over about this many rounds.
const ADVANTAGE_MEMORY: f64 = 12.0;
/// Winnings this far below their peak suggest that the opponent's habit was bait.
const MAX_DRAWDOWN: f64 = 5.0;
/// The games of equilibrium play after such a drawdown. The number doubles each time it recurs.
const COOLDOWNS: std::ops::RangeInclusive<u32> = 8..=64;

pub(super) struct RiskBudget {
    games: f64,
    /// The sum of the advantages of the rounds that exploited.
    winnings: f64,
    /// The winnings when the last cooldown began, and their peak since.
    start: f64,
    peak: f64,
    mean_advantage: f64,
    cooldown_left: u32,
    next_cooldown: u32,
}

impl Default for RiskBudget {
    fn default() -> Self {
        Self {
            games: 0.0,
            winnings: 0.0,
            start: 0.0,
            peak: 0.0,
            mean_advantage: 0.0,
            cooldown_left: 0,
            next_cooldown: *COOLDOWNS.start(),
        }
    }
}

impl RiskBudget {
    pub fn next_game(&mut self) {
        self.games += 1.0;
        self.cooldown_left = self.cooldown_left.saturating_sub(1);
    }

    /// Whether to exploit in a round where the model predicts this `advantage`.
    pub fn should_exploit(&mut self, advantage: f64) -> bool {
        self.mean_advantage += (advantage - self.mean_advantage) / ADVANTAGE_MEMORY;
        let budget = INITIAL_BUDGET + BUDGET_GROWTH * self.games.sqrt() + self.winnings;
        self.cooldown_left == 0
            && budget > 0.0
            && self.mean_advantage * budget > MIN_ADVANTAGE_TIMES_BUDGET
    }

    /// Records the `advantage` of a round that exploited.
    pub fn record(&mut self, advantage: f64) {
        self.winnings += advantage;
        self.peak = self.peak.max(self.winnings);
        if self.winnings > self.start + MAX_DRAWDOWN {
            self.next_cooldown = *COOLDOWNS.start();
        }
        if self.winnings < self.peak - MAX_DRAWDOWN {
            (self.start, self.peak) = (self.winnings, self.winnings);
            self.cooldown_left = self.next_cooldown;
            self.next_cooldown = (2 * self.next_cooldown).min(*COOLDOWNS.end());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrong_predictions_cost_no_more_than_the_budget() {
        let mut budget = RiskBudget::default();
        for _ in 0..10_000 {
            budget.next_game();
            if budget.should_exploit(0.5) {
                budget.record(-0.5);
            }
        }
        let limit = INITIAL_BUDGET + 1.0 + BUDGET_GROWTH * 100.0;
        assert!((-limit..-INITIAL_BUDGET).contains(&budget.winnings));
    }

    #[test]
    fn winnings_are_not_given_back_at_once_to_a_baiter() {
        let mut budget = RiskBudget::default();
        for game in 0..600 {
            budget.next_game();
            if budget.should_exploit(0.5) {
                budget.record(if game < 300 { 0.5 } else { -0.5 });
            }
        }
        assert!(budget.winnings > 100.0, "{}", budget.winnings);
    }
}
