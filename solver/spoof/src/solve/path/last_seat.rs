//! The last seat's part of the Newton system.
//!
//! The last seat has nearly all the public states. Nobody calls after it, so its calls signal
//! nothing, its block of the system is diagonal, and the elimination has a closed form.

use super::eliminate::{Eliminator, Sensitivities, row_mut};
use super::layout::{BARRIER, RESIDUAL};
use crate::sums::{add_scaled, chance_of_total};

/// The equation of one call with one hand.
#[derive(Clone, Copy)]
struct Equation {
    place: usize,
    /// The sum of the earlier hands with which the call wins, if they can make it.
    sum: Option<usize>,
    /// The reach probability of that sum, less that of the hand's likeliest total. Subtracting it
    /// limits rounding error, as subtracting the mean value does for the other seats.
    relative_reach: f64,
    barrier_gradient: f64,
    /// How much the call's probability changes for a unit change in its value.
    inverse_curvature: f64,
}

impl Eliminator<'_> {
    fn last_equations(
        &self,
        start: usize,
        reach: &[f64],
        hand: usize,
        equations: &mut Vec<Equation>,
    ) {
        let hands = self.layout.state.hands(self.layout.players - 1);
        let mut peak = 0.0f64;
        equations.clear();
        for call in 0..self.layout.totals {
            let place = start + call * hands + hand;
            if self.layout.weights[place] > 0.0 {
                let sum = call.checked_sub(hand).filter(|&sum| sum < reach.len());
                let (relative_reach, barrier_gradient) = (
                    chance_of_total(reach, call as u8, hand),
                    self.barrier_gradient(place),
                );
                peak = peak.max(relative_reach);
                equations.push(Equation {
                    place,
                    sum,
                    relative_reach,
                    barrier_gradient,
                    inverse_curvature: self.chances[place] / barrier_gradient,
                });
            }
        }
        equations
            .iter_mut()
            .for_each(|equation| equation.relative_reach -= peak);
    }

    /// Adds `scale` times the row of an equation's left side.
    fn add_equation(&self, to: &mut [f64], equation: &Equation, scale: f64) {
        let seat = self.layout.players - 1;
        let gain = self.gains[seat][seat];
        to[RESIDUAL] += scale * (gain * equation.relative_reach + equation.barrier_gradient);
        to[BARRIER] += scale * equation.barrier_gradient;
        to[self.layout.draw_column(seat)] -= scale * equation.relative_reach;
        if let Some(sum) = equation.sum {
            to[to.len() - self.layout.sums[seat] + sum] += scale * gain;
        }
    }

    pub(super) fn eliminate_last(
        &self,
        start: usize,
        reach: &[f64],
        sensitivities: &mut Sensitivities,
    ) {
        let (layout, seat) = (self.layout, self.layout.players - 1);
        let (sums, width, shared) = (layout.sums[seat], layout.width(seat), layout.shared());
        let (fist, first_fist) = (
            &self.chances[layout.fist(seat)],
            layout.fist_column(layout.fist(seat).start),
        );
        let gain = self.gains[seat][seat];
        // The opener's outputs first serve as a buffer for the last seat's win probability at each
        // sum. Every earlier seat's gain is then a multiple of that.
        let (wins, fist_values) = sensitivities.values.split_at_mut(seat * sums);
        let (win_rows, fist_rows) = sensitivities.rows.split_at_mut(seat * sums * width);
        let (mut multiplier, mut equations) = (vec![0.0; width], Vec::with_capacity(layout.totals));
        for (hand, (action_value, value_row)) in fist_values
            .iter_mut()
            .zip(fist_rows.chunks_mut(width))
            .enumerate()
        {
            self.last_equations(start, reach, hand, &mut equations);
            let normaliser = 1.0
                / equations
                    .iter()
                    .map(|equation| equation.inverse_curvature)
                    .sum::<f64>();
            multiplier.fill(0.0);
            equations.iter().for_each(|equation| {
                self.add_equation(
                    &mut multiplier,
                    equation,
                    equation.inverse_curvature * normaliser,
                )
            });
            let mut multiplier_share = 0.0;
            for equation in &equations {
                let Some(sum) = equation.sum else { continue };
                let (chance, win_row) =
                    (self.chances[equation.place], row_mut(win_rows, sum, width));
                wins[sum] += fist[hand] * chance;
                win_row[first_fist + hand] += chance;
                self.add_equation(win_row, equation, fist[hand] * equation.inverse_curvature);
                add_scaled(
                    win_row,
                    &multiplier,
                    -fist[hand] * equation.inverse_curvature,
                );
                *action_value += gain * reach[sum] * chance;
                value_row[shared + sum] += gain * chance;
                value_row[layout.draw_column(seat)] -= reach[sum] * chance;
                self.add_equation(
                    value_row,
                    equation,
                    gain * reach[sum] * equation.inverse_curvature,
                );
                multiplier_share += gain * reach[sum] * equation.inverse_curvature;
            }
            add_scaled(value_row, &multiplier, -multiplier_share);
        }
        for other in (0..seat).rev() {
            win_rows.copy_within(..sums * width, other * sums * width);
            for sum in 0..sums {
                let (win, output) = (wins[sum], other * sums + sum);
                let gain_row = row_mut(win_rows, output, width);
                gain_row
                    .iter_mut()
                    .for_each(|entry| *entry *= self.gains[other][seat]);
                gain_row[layout.draw_column(other)] -= win;
                wins[output] = self.gains[other][seat] * win;
            }
        }
        // The rounds that the earlier calls win.
        for (winner, &call) in self.calls[..seat].iter().enumerate() {
            for (hand, &held) in fist.iter().enumerate() {
                let Some(sum) = usize::from(call)
                    .checked_sub(hand)
                    .filter(|&sum| sum < sums)
                else {
                    continue;
                };
                for other in 0..seat {
                    let gain_row = row_mut(win_rows, other * sums + sum, width);
                    wins[other * sums + sum] += self.gains[other][winner] * held;
                    gain_row[first_fist + hand] += self.gains[other][winner];
                    gain_row[layout.draw_column(other)] -= held;
                }
                let value_row = row_mut(fist_rows, hand, width);
                fist_values[hand] += self.gains[seat][winner] * reach[sum];
                value_row[shared + sum] += self.gains[seat][winner];
                value_row[layout.draw_column(seat)] -= reach[sum];
            }
        }
    }

    pub(super) fn substitute_last(
        &self,
        start: usize,
        reach: &[f64],
        inputs: &[f64],
        changes: &mut [f64],
    ) {
        let (layout, seat) = (self.layout, self.layout.players - 1);
        let (gain, moved) = (self.gains[seat][seat], &inputs[layout.shared()..]);
        let mut equations = Vec::with_capacity(layout.totals);
        for hand in 0..layout.state.hands(seat) {
            self.last_equations(start, reach, hand, &mut equations);
            let (mut multiplier, mut inverse_curvature) = (0.0, 0.0);
            for equation in &equations {
                changes[equation.place] = (gain * inputs[RESIDUAL]
                    - inputs[layout.draw_column(seat)])
                    * equation.relative_reach
                    + equation.barrier_gradient * (inputs[RESIDUAL] + inputs[BARRIER])
                    + equation.sum.map_or(0.0, |sum| gain * moved[sum]);
                multiplier += changes[equation.place] * equation.inverse_curvature;
                inverse_curvature += equation.inverse_curvature;
            }
            for equation in &equations {
                changes[equation.place] = (changes[equation.place]
                    - multiplier / inverse_curvature)
                    / equation.barrier_gradient;
            }
        }
    }
}
