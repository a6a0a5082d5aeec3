//! Tells: habits that predict a player's hand more often than chance would.
//!
//! Each is a one-sided z-test against uniformly random fists, with a continuity correction.

use parlor_spoof::{CallSet, Calls, MAX_TOKENS};

use crate::Round;
use crate::planning::HandSums;

/// A habit must stand this many standard errors above chance. Random play then shows one of the
/// list in about one series of games in twenty.
const MIN_Z_SCORE: f64 = 2.8;

/// A habit, with the evidence for it.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Tell {
    /// What the player does, such as "keeps its fist after winning a round".
    pub habit: &'static str,
    /// The rounds in which the habit could have shown.
    pub chances: u64,
    /// Those in which it did.
    pub times: u64,
    /// How many times it would have on average, had the fist been random.
    pub expected: f64,
    /// The z-score: how many standard errors `times` is above that.
    pub surprise: f64,
    /// How many more of those rounds its rivals won than they would have with the same calls, had the
    /// fist been random.
    pub rounds_lost: f64,
}

/// What an onlooker knows before the hand is revealed.
struct Observation {
    tokens: u8,
    last: Option<LastRound>,
    /// The fists that make the call the likeliest total.
    honest_fists: CallSet,
}

#[derive(Clone, Copy, Debug)]
struct LastRound {
    fist: u8,
    neighbours_fist: u8,
    /// `None` after a draw.
    has_won: Option<bool>,
}

impl Observation {
    fn fists(&self, fits: impl Fn(u8) -> bool) -> Option<CallSet> {
        Some((0..=self.tokens).filter(|&fist| fits(fist)).collect())
    }

    fn after(&self, has_won: Option<bool>, keeps: bool) -> Option<CallSet> {
        let last = self.last.filter(|last| last.has_won == has_won)?;
        self.fists(|fist| (fist == last.fist.min(self.tokens)) == keeps)
    }
}

/// The fists that a habit predicts, if it applies.
type Prediction = fn(&Observation) -> Option<CallSet>;

const HABITS: [(&str, Prediction); 19] = [
    ("likes an empty fist", |known| known.fists(|fist| fist == 0)),
    ("likes a fist of 1", |known| known.fists(|fist| fist == 1)),
    ("likes a fist of 2", |known| known.fists(|fist| fist == 2)),
    ("likes a full fist", |known| {
        known.fists(|fist| fist == known.tokens)
    }),
    ("hides all or nothing", |known| {
        known.fists(|fist| fist % known.tokens == 0)
    }),
    ("avoids an empty or a full fist", |known| {
        known.fists(|fist| fist % known.tokens > 0)
    }),
    ("keeps the fist after winning a round", |known| {
        known.after(Some(true), true)
    }),
    ("changes the fist after winning a round", |known| {
        known.after(Some(true), false)
    }),
    ("keeps the fist after losing a round", |known| {
        known.after(Some(false), true)
    }),
    ("changes the fist after losing a round", |known| {
        known.after(Some(false), false)
    }),
    ("keeps the fist after a draw", |known| {
        known.after(None, true)
    }),
    ("changes the fist after a draw", |known| {
        known.after(None, false)
    }),
    ("hides one more than last time", |known| {
        let next = (known.last?.fist + 1) % (known.tokens + 1);
        known.fists(|fist| fist == next)
    }),
    ("hides one fewer than last time", |known| {
        let next = known.last?.fist.checked_sub(1).unwrap_or(known.tokens);
        known.fists(|fist| fist == next)
    }),
    ("swaps what was hidden for what was kept back", |known| {
        let next = known.tokens.checked_sub(known.last?.fist)?;
        known.fists(|fist| fist == next)
    }),
    ("copies the last fist of the player on the right", |known| {
        let copied = known.last?.neighbours_fist.min(known.tokens);
        known.fists(|fist| fist == copied)
    }),
    ("avoids the last fist of the player on the right", |known| {
        let avoided = known.last?.neighbours_fist;
        known.fists(|fist| fist != avoided)
    }),
    (
        "gives the fist away by calling the likeliest total",
        |known| Some(known.honest_fists),
    ),
    ("gives the fist away by bluffing too often", |known| {
        known.fists(|fist| !known.honest_fists.contains(fist))
    }),
];

#[derive(Clone, Copy, Debug, Default)]
struct Count {
    chances: u64,
    times: u64,
    expected: f64,
    variance: f64,
    rounds_lost: f64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Tells {
    counts: [Count; HABITS.len()],
    last: Option<LastRound>,
}

impl Tells {
    pub fn add(&mut self, round: &Round, position: usize, rule: Calls) {
        let (state, hands) = (round.state(), round.hands());
        let (tokens, call) = (state.tokens()[position], round.calls[position]);
        let taken: CallSet = round.calls[..position].iter().copied().collect();
        let legal = |fist| rule.legal(state, position, fist, taken);
        let hand_sums = HandSums::new(state, position);
        let is_honest = |&fist: &u8| hand_sums.honest_calls(fist, legal(fist)).contains(call);
        let known = Observation {
            tokens,
            last: self.last,
            // The last call of a round gives nothing away, since nobody can use it.
            honest_fists: match position + 1 < hands.len() {
                true => (0..=tokens).filter(is_honest).collect(),
                false => CallSet::default(),
            },
        };
        // What random play would be holding, given that it made this call.
        let weight = |fist| {
            let is_legal = state.legal_fists(position).contains(fist) && legal(fist).contains(call);
            f64::from(is_legal) / legal(fist).len() as f64
        };
        let all: f64 = (0..=tokens).map(weight).sum();
        let (fists, rest) = (state.legal_fists(position), round.total() - hands[position]);
        let is_rivals = |fist: u8| rest + fist != call && round.calls().contains(&(rest + fist));
        let by_chance =
            fists.iter().filter(|&it| is_rivals(it)).count() as f64 / fists.len() as f64;
        let lost = f64::from(is_rivals(hands[position])) - by_chance;
        let weights: [f64; MAX_TOKENS as usize + 1] = std::array::from_fn(|it| {
            if it <= tokens.into() {
                weight(it as u8)
            } else {
                0.0
            }
        });
        for (count, (_, predict)) in self.counts.iter_mut().zip(HABITS) {
            let Some(fists) = predict(&known) else {
                continue;
            };
            let chance = fists.iter().map(|it| weights[usize::from(it)]).sum::<f64>() / all;
            if chance > 0.0 && chance < 1.0 - 1e-9 {
                count.chances += 1;
                count.times += u64::from(fists.contains(hands[position]));
                count.expected += chance;
                count.rounds_lost += lost;
                count.variance += chance * (1.0 - chance);
            }
        }
        self.last = Some(LastRound {
            fist: hands[position],
            neighbours_fist: hands[position.checked_sub(1).unwrap_or(hands.len() - 1)],
            has_won: round.winning_position().map(|winner| winner == position),
        });
    }

    /// The next round is played by a fresh bot.
    pub fn forget_last_round(&mut self) {
        self.last = None;
    }

    pub fn merge(&mut self, other: &Self) {
        for (sum, part) in self.counts.iter_mut().zip(other.counts) {
            sum.chances += part.chances;
            sum.times += part.times;
            sum.expected += part.expected;
            sum.variance += part.variance;
            sum.rounds_lost += part.rounds_lost;
        }
    }

    pub fn significant(&self) -> Vec<Tell> {
        let tell = |(count, (habit, _)): (&Count, (&'static str, Prediction))| Tell {
            habit,
            chances: count.chances,
            times: count.times,
            expected: count.expected,
            rounds_lost: count.rounds_lost,
            // The continuity correction matters, since there may be few rounds.
            surprise: (count.times as f64 - 0.5 - count.expected) / count.variance.sqrt(),
        };
        let mut tells: Vec<Tell> = self.counts.iter().zip(HABITS).map(tell).collect();
        tells.retain(|tell| tell.surprise >= MIN_Z_SCORE);
        tells.sort_by(|a, b| b.surprise.total_cmp(&a.surprise));
        tells
    }
}
