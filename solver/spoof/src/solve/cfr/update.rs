//! From the worth of each action to the next iterate.

use super::tree::{Choice, Planes};
use crate::{CallSet, CfrVariant};

const EXPLORE_EVERY: u64 = 4;

/// How play is kept from going round in circles. Amounts are shares of the stakes.
#[derive(Clone, Copy)]
pub(super) struct Restraint {
    /// How strongly predictive play is pulled towards its own recent past.
    pull: f64,
    /// How fast that past follows the play.
    following: f32,
    /// The regret that holds a new choice to the play that it started with.
    inertia: f64,
    /// How many times predictive play expects the last regret to come again.
    foresight: f64,
    /// The fists chase each other in circles more than the calls do, so they are held back this
    /// many times more.
    pub fist_steadiness: f64,
}

impl Restraint {
    /// Three players circle little until they are close, so for a rough answer only the fists need
    /// holding. Tuned on rounds of 6 to 9 tokens under both rules for calls.
    pub const LIGHT: Self = Self {
        pull: 0.036,
        following: 0.07,
        inertia: 0.5,
        foresight: 0.7,
        fist_steadiness: 3.5,
    };

    /// A strong pull settles fast and a weak, slow one settles closer. Late sweeps alternate, since
    /// a state that circles under one often does not under another. Tuned on four and five players.
    pub fn for_sweep(sweep: u32) -> Self {
        let (pull, following, inertia) = match sweep {
            0 | 1 => (0.25, 0.04, 1.0),
            2 | 3 => (0.12, 0.03, 1.5),
            _ if sweep.is_multiple_of(2) => (0.12, 0.01, 2.0),
            _ => (0.15, 0.02, 1.0),
        };
        Self {
            pull,
            following,
            inertia,
            foresight: 2.0,
            fist_steadiness: 1.5,
        }
    }
}

/// One iteration's settings.
#[derive(Clone, Copy)]
pub(super) struct Update {
    pub variant: CfrVariant,
    /// From 1.
    pub iteration: u64,
    pub restraint: Restraint,
    /// The one seat to update, or `None` for all.
    pub seat: Option<usize>,
}

impl Update {
    pub fn includes(self, seat: usize) -> bool {
        self.seat.is_none_or(|only| only == seat)
    }

    /// Whether the result is the average of all iterates.
    pub fn averages(self) -> bool {
        self.variant != CfrVariant::Predictive
    }

    /// Whether to weigh every action, and not just those in play. The others are most of the work,
    /// and seldom change anything.
    pub fn explores(self) -> bool {
        self.averages() || self.iteration % EXPLORE_EVERY == 1
    }

    /// Updates the play of one `hand`, which is held with the chance `held`.
    ///
    /// `worths` is laid out like the planes. `scale` is the size of the stakes times the chance of
    /// the situation. The hand's actions are added to the choice's sets.
    pub fn apply(
        self,
        choice: &mut Choice,
        hand: usize,
        held: f64,
        legal: CallSet,
        worths: &[f64],
        scale: f64,
    ) {
        let hands = choice.hands;
        let Planes {
            play,
            regret,
            memory,
        } = choice.planes();
        let places = || {
            legal
                .iter()
                .map(|action| usize::from(action) * hands + hand)
        };
        let Restraint {
            pull,
            following,
            inertia,
            foresight,
            ..
        } = self.restraint;
        let time = self.iteration as f64;
        let pull = if self.variant == CfrVariant::Predictive {
            pull * scale
        } else {
            0.0
        };
        let pulled =
            |place: usize, play: f32, memory: f32| worths[place] + pull * f64::from(memory - play);
        let (mut expected, mut is_new) = (0.0, true);
        for place in places() {
            expected += f64::from(play[place]) * pulled(place, play[place], memory[place]);
            is_new &= regret[place] == 0.0;
        }
        let (mut weights, mut total) = ([0.0f32; 64], 0.0);
        for (place, weight) in places().zip(&mut weights) {
            let instant = pulled(place, play[place], memory[place]) - expected;
            let sum = instant
                + if is_new {
                    inertia * scale * f64::from(play[place])
                } else {
                    regret[place].into()
                };
            let (kept, next) = match self.variant {
                CfrVariant::Predictive => (sum.max(0.0), sum.max(0.0) + foresight * instant),
                CfrVariant::Plus => (sum.max(0.0), sum),
                CfrVariant::Discounted if sum > 0.0 => {
                    (sum / (1.0 + 1.0 / (time * time.sqrt())), sum)
                }
                CfrVariant::Discounted => (sum / 2.0, sum),
            };
            (regret[place], *weight) = (kept as f32, next.max(0.0) as f32);
            total += *weight;
        }
        let (mut used, mut in_play) = (CallSet::default(), CallSet::default());
        for ((action, place), weight) in legal.iter().zip(places()).zip(weights) {
            if total > 1e-30 {
                play[place] = weight / total;
            }
            used.0 |= u64::from(play[place] > 0.0) << action;
            in_play.0 |= u64::from(regret[place] > 0.0) << action;
            memory[place] = match self.variant {
                // Left to fade for ever, it would reach the denormal numbers, which are slow.
                CfrVariant::Predictive if memory[place] < 1e-9 => following * play[place],
                CfrVariant::Predictive => memory[place] + following * (play[place] - memory[place]),
                CfrVariant::Plus => memory[place] + (time * held) as f32 * play[place],
                CfrVariant::Discounted => memory[place] + (time * time * held) as f32 * play[place],
            };
        }
        choice.used.0 |= used.0;
        choice.in_play.0 |= used.0 | in_play.0;
    }
}
