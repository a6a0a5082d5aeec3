//! The Newton system of a whole cycle.
//!
//! Eliminating each round's public tree leaves a small dense system in the fist probabilities and
//! the values of a draw, which is solved by LU decomposition.

use nalgebra::DMatrix;

use super::eliminate::{Eliminator, SeatBuffers, Sensitivities};
use super::layout::{BARRIER, Layout, RESIDUAL};
use crate::solve::subgame::Subgame;
use crate::state::BySeat;
use crate::{CallSet, MAX_PLAYERS, RoundPolicy};

/// A forbidden empty fist costs this, far more than any round pays. Its chance then vanishes with
/// the barrier, and the system keeps its form.
const PENALTY: f64 = 4.0;
const FIRST_LOG_BARRIER: f64 = -2.0;

/// The strategy of each round, the value of a draw in each, and the barrier parameter.
#[derive(Clone)]
pub(super) struct Point {
    chances: Vec<Vec<f64>>,
    after_draw: Vec<BySeat>,
    pub log_barrier: f64,
}

/// A direction from a point. Changes of probabilities are relative, which is the natural metric of
/// a logarithmic barrier (affine scaling).
pub(super) struct Step {
    chances: Vec<Vec<f64>>,
    after_draw: Vec<BySeat>,
    pub log_barrier: f64,
}

impl Step {
    fn entries(&self) -> impl Iterator<Item = &f64> {
        self.chances.iter().flatten().chain([&self.log_barrier])
    }

    pub fn dot(&self, other: &Self) -> f64 {
        let rounds = self.chances.iter().zip(&other.chances);
        rounds.map(|(a, b)| crate::sums::dot(a, b)).sum::<f64>()
            + self.log_barrier * other.log_barrier
    }

    /// The largest change of any chance or of the barrier; infinite if the solve broke down.
    pub fn size(&self) -> f64 {
        let (most, sum) = self
            .entries()
            .fold((0.0, 0.0), |(most, sum): (f64, f64), entry| {
                (most.max(entry.abs()), sum + entry)
            });
        if sum.is_finite() { most } else { f64::INFINITY }
    }

    pub fn add(&mut self, other: &Self, scale: f64) {
        for (own, other) in self.chances.iter_mut().zip(&other.chances) {
            crate::sums::add_scaled(own, other, scale);
        }
        crate::sums::add_scaled(
            self.after_draw.as_flattened_mut(),
            other.after_draw.as_flattened(),
            scale,
        );
        self.log_barrier += scale * other.log_barrier;
    }
}

/// The system solved at one point.
pub(super) struct Directions {
    /// The Newton step back to the path, at the same barrier.
    pub newton: Step,
    /// Along the path, as the barrier's logarithm grows by 1.
    pub tangent: Step,
    /// Whether the determinant is negative, which changes wherever the path turns back.
    pub is_reversed: bool,
}

pub(super) struct System<'a> {
    subgame: &'a Subgame<'a>,
    layouts: Vec<Layout>,
    solved: Vec<Vec<f64>>,
}

impl<'a> System<'a> {
    pub fn new(subgame: &'a Subgame<'a>, rng: &mut impl rand::Rng) -> Self {
        let layouts = subgame
            .cycle
            .iter()
            .map(|&state| Layout::new(state, subgame.game.rules.calls, rng))
            .collect();
        Self {
            subgame,
            layouts,
            solved: vec![Vec::new(); subgame.cycle.len()],
        }
    }

    /// A point close to the start of the path, where the barrier outweighs the payoffs.
    pub fn start(&self) -> Point {
        let centre = |layout: &Layout| {
            let mut chances = layout.weights.clone();
            for place in layout.forbidden_fists() {
                chances[place] *= FIRST_LOG_BARRIER.exp() / PENALTY * 2.0;
            }
            layout.normalise(&mut chances);
            chances
        };
        Point {
            chances: self.layouts.iter().map(centre).collect(),
            after_draw: self.subgame.even_draw_values(),
            log_barrier: FIRST_LOG_BARRIER,
        }
    }

    pub fn moved(&self, point: &Point, step: &Step, scale: f64) -> Point {
        let mut moved = point.clone();
        for ((layout, chances), changes) in self
            .layouts
            .iter()
            .zip(&mut moved.chances)
            .zip(&step.chances)
        {
            for (chance, change) in chances.iter_mut().zip(changes) {
                *chance *= growth_factor(scale * change);
            }
            layout.normalise(chances);
        }
        crate::sums::add_scaled(
            moved.after_draw.as_flattened_mut(),
            step.after_draw.as_flattened(),
            scale,
        );
        moved.log_barrier += growth_factor(scale * step.log_barrier).ln();
        moved
    }

    /// The strategy at which the tangent from `point` meets a barrier of 0, which is often much
    /// less exploitable than `point`. Every probability stays positive, so that the later seats'
    /// beliefs remain defined.
    pub fn extrapolated(&self, point: &Point, tangent: &Step) -> Point {
        let mut end = point.clone();
        for ((layout, chances), changes) in self
            .layouts
            .iter()
            .zip(&mut end.chances)
            .zip(&tangent.chances)
        {
            for (chance, change) in chances.iter_mut().zip(changes) {
                *chance *= (1.0 - change).max(1e-3);
            }
            layout.normalise(chances);
        }
        end
    }

    pub fn policies(&self, point: &Point) -> Vec<RoundPolicy> {
        self.layouts
            .iter()
            .zip(&point.chances)
            .map(|(layout, chances)| layout.policy(chances))
            .collect()
    }

    /// `None` if the system is singular.
    pub fn solve(&mut self, point: &Point) -> Option<Directions> {
        let (subgame, barrier) = (self.subgame, point.log_barrier.exp());
        let (players, fists) = (self.layouts[0].players, self.layouts[0].opening());
        // A round's unknowns: its draw values, its fists' relative changes, and their multipliers.
        let block = 2 * players + fists;
        let count = block * subgame.cycle.len();
        let (mut left, mut right) = (DMatrix::zeros(count, count), DMatrix::zeros(count, 2));
        let mut eliminators = Vec::new();
        let mut buffers_by_seat: Vec<SeatBuffers> =
            (1..players).map(|_| SeatBuffers::default()).collect();
        for (index, (layout, solved)) in self.layouts.iter().zip(&mut self.solved).enumerate() {
            let (chances, after_draw) = (&point.chances[index], &point.after_draw[index]);
            let gains = std::array::from_fn(|seat| {
                subgame.payoffs[index].won[seat].map(|payoff| payoff - after_draw[seat])
            });
            solved.clear();
            let mut eliminator = Eliminator {
                layout,
                chances,
                gains,
                barrier,
                solved,
                is_reversed: false,
                calls: [0; MAX_PLAYERS],
            };
            let mut fist_values = Sensitivities::default();
            eliminator.eliminate(
                layout.opening(),
                CallSet::default(),
                &[1.0],
                &mut buffers_by_seat,
                &mut fist_values,
            );
            eliminators.push(eliminator);

            let base = index * block;
            // Adds `scale` times a fist's value to the right side of an equation.
            let add_fist_value = |left: &mut DMatrix<f64>,
                                  right: &mut DMatrix<f64>,
                                  equation: usize,
                                  place: usize,
                                  scale: f64| {
                let row = &fist_values.rows[place * layout.width(0)..];
                right[(equation, RESIDUAL)] += scale * (fist_values.values[place] + row[RESIDUAL]);
                right[(equation, BARRIER)] += scale * row[BARRIER];
                for seat in 0..players {
                    left[(equation, base + seat)] -= scale * row[layout.draw_column(seat)];
                }
                for fist in 0..fists {
                    left[(equation, base + players + fist)] -=
                        scale * row[layout.fist_column(fist)] * chances[fist];
                }
            };
            for place in layout.forbidden_fists() {
                right[(base + players + place, RESIDUAL)] -= PENALTY;
            }
            for seat in 0..players {
                let multiplier = base + players + fists + seat;
                for place in layout.fist(seat) {
                    let (equation, barrier_gradient) = (
                        base + players + place,
                        barrier * layout.weights[place] / chances[place],
                    );
                    add_fist_value(&mut left, &mut right, equation, place, 1.0);
                    left[(equation, equation)] += barrier_gradient;
                    left[(equation, multiplier)] = 1.0;
                    left[(multiplier, equation)] = chances[place];
                    right[(equation, RESIDUAL)] += barrier_gradient;
                    right[(equation, BARRIER)] += barrier_gradient;
                }
                left[(base + seat, base + seat)] += 1.0;
                // Bellman equation: the draw that leads to this seat has the value of this seat's
                // own draw plus its expected gain in this round.
                let before = (index + subgame.cycle.len() - 1) % subgame.cycle.len();
                let leads_here = |&from: &usize| {
                    subgame.game.after_draw(subgame.cycle, before, from) == Some((index, seat))
                };
                let Some(from) = (0..players).find(leads_here) else {
                    continue;
                };
                let equation = before * block + from;
                left[(equation, base + seat)] -= 1.0;
                right[(equation, RESIDUAL)] += after_draw[seat] - point.after_draw[before][from];
                for place in layout.fist(seat) {
                    add_fist_value(&mut left, &mut right, equation, place, chances[place]);
                    left[(equation, base + players + place)] -=
                        chances[place] * fist_values.values[place];
                }
            }
        }
        let factors = left.lu();
        let solution = factors.solve(&right)?;
        let negatives = factors
            .u()
            .diagonal()
            .iter()
            .filter(|&&pivot| pivot < 0.0)
            .count();
        let is_reversed = (negatives % 2 == 1) ^ (factors.p().determinant::<f64>() < 0.0);
        let [newton, tangent] = [RESIDUAL, BARRIER].map(|column| {
            let mut step = Step {
                chances: Vec::new(),
                after_draw: Vec::new(),
                log_barrier: f64::from(column == BARRIER),
            };
            for (eliminator, unknowns) in eliminators
                .iter()
                .zip(solution.column(column).as_slice().chunks(block))
            {
                let mut changes = vec![0.0; eliminator.chances.len()];
                changes[..fists].copy_from_slice(&unknowns[players..][..fists]);
                let mut inputs = vec![f64::from(column == RESIDUAL), f64::from(column == BARRIER)];
                inputs.extend(&unknowns[..players]);
                inputs.extend(
                    changes[..fists]
                        .iter()
                        .zip(eliminator.chances)
                        .map(|(change, chance)| change * chance),
                );
                inputs.push(0.0);
                eliminator.substitute(
                    fists,
                    CallSet::default(),
                    &[1.0],
                    &inputs,
                    &mut eliminator.solved.len(),
                    &mut changes,
                );
                step.chances.push(changes);
                step.after_draw.push(std::array::from_fn(|seat| {
                    if seat < players { unknowns[seat] } else { 0.0 }
                }));
            }
            step
        });
        let is_reversed = eliminators
            .iter()
            .fold(is_reversed, |sign, round| sign ^ round.is_reversed);
        Some(Directions {
            newton,
            tangent,
            is_reversed,
        })
    }
}

/// The factor that applies a relative change. It agrees with `exp` to first order and is always
/// positive, but is cheaper and grows only linearly.
fn growth_factor(change: f64) -> f64 {
    if change > 0.0 {
        1.0 + change
    } else {
        1.0 / (1.0 - change)
    }
}
