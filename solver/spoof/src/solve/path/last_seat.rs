//! The last seat's part of the Newton system.
//!
//! It has nearly all the situations, and nobody to signal to, so its calls are independent of each
//! other and everything has a closed form.

use super::eliminate::{Eliminator, Response, row_mut};
use super::round::{BARRIER, RESIDUAL};
use crate::sums::{add_scaled, at_difference};

/// The equation of one call with one hand.
#[derive(Clone, Copy)]
struct Equation {
    place: usize,
    /// The sum of the earlier fists with which the call wins, if they can make it.
    sum: Option<usize>,
    /// The weight of that sum, less that of the hand's likeliest call, which stands in for the
    /// mean.
    lead: f64,
    push: f64,
    /// How much the call's chance changes for a change in its worth.
    ease: f64,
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
                let (lead, push) = (at_difference(reach, call as u8, hand), self.push(place));
                peak = peak.max(lead);
                equations.push(Equation {
                    place,
                    sum,
                    lead,
                    push,
                    ease: self.chances[place] / push,
                });
            }
        }
        equations
            .iter_mut()
            .for_each(|equation| equation.lead -= peak);
    }

    /// Adds `scale` times the row of an equation's left side.
    fn add_equation(&self, to: &mut [f64], equation: &Equation, scale: f64) {
        let seat = self.layout.players - 1;
        let gain = self.gains[seat][seat];
        to[RESIDUAL] += scale * (gain * equation.lead + equation.push);
        to[BARRIER] += scale * equation.push;
        to[self.layout.draw_column(seat)] -= scale * equation.lead;
        if let Some(sum) = equation.sum {
            to[to.len() - self.layout.sums[seat] + sum] += scale * gain;
        }
    }

    pub(super) fn eliminate_last(&self, start: usize, reach: &[f64], response: &mut Response) {
        let (layout, seat) = (self.layout, self.layout.players - 1);
        let (sums, width, shared) = (layout.sums[seat], layout.width(seat), layout.shared());
        let (fist, first_fist) = (
            &self.chances[layout.fist(seat)],
            layout.fist_column(layout.fist(seat).start),
        );
        let gain = self.gains[seat][seat];
        // The last seat's chance of winning at each sum is gathered where the opener's gain will
        // be.
        let (wins, fist_worths) = response.values.split_at_mut(seat * sums);
        let (win_rows, fist_rows) = response.rows.split_at_mut(seat * sums * width);
        let (mut level, mut equations) = (vec![0.0; width], Vec::with_capacity(layout.totals));
        for (hand, (worth, worth_row)) in fist_worths
            .iter_mut()
            .zip(fist_rows.chunks_mut(width))
            .enumerate()
        {
            self.last_equations(start, reach, hand, &mut equations);
            let firmness = 1.0 / equations.iter().map(|equation| equation.ease).sum::<f64>();
            level.fill(0.0);
            equations.iter().for_each(|equation| {
                self.add_equation(&mut level, equation, equation.ease * firmness)
            });
            let mut level_share = 0.0;
            for equation in &equations {
                let Some(sum) = equation.sum else { continue };
                let (chance, win_row) =
                    (self.chances[equation.place], row_mut(win_rows, sum, width));
                wins[sum] += fist[hand] * chance;
                win_row[first_fist + hand] += chance;
                self.add_equation(win_row, equation, fist[hand] * equation.ease);
                add_scaled(win_row, &level, -fist[hand] * equation.ease);
                *worth += gain * reach[sum] * chance;
                worth_row[shared + sum] += gain * chance;
                worth_row[layout.draw_column(seat)] -= reach[sum] * chance;
                self.add_equation(worth_row, equation, gain * reach[sum] * equation.ease);
                level_share += gain * reach[sum] * equation.ease;
            }
            add_scaled(worth_row, &level, -level_share);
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
                let worth_row = row_mut(fist_rows, hand, width);
                fist_worths[hand] += self.gains[seat][winner] * reach[sum];
                worth_row[shared + sum] += self.gains[seat][winner];
                worth_row[layout.draw_column(seat)] -= reach[sum];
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
            let (mut level, mut ease) = (0.0, 0.0);
            for equation in &equations {
                changes[equation.place] =
                    (gain * inputs[RESIDUAL] - inputs[layout.draw_column(seat)]) * equation.lead
                        + equation.push * (inputs[RESIDUAL] + inputs[BARRIER])
                        + equation.sum.map_or(0.0, |sum| gain * moved[sum]);
                level += changes[equation.place] * equation.ease;
                ease += equation.ease;
            }
            for equation in &equations {
                changes[equation.place] = (changes[equation.place] - level / ease) / equation.push;
            }
        }
    }
}
