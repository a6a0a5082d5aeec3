//! Block Gaussian elimination of one round's Newton system, up its public tree.
//!
//! With a barrier μ, each action with probability p and weight w must satisfy `value + μw/p = λ`,
//! where λ is the Lagrange multiplier of its information set. The unknowns are the relative changes
//! of the probabilities.
//!
//! A public state is coupled to the rest of the round only through its reach probabilities and the
//! shared columns of [`Layout`]. So its unknowns can be eliminated on their own, which leaves a
//! Schur complement, [`Sensitivities`], for its parent. The cost is linear in the size of the tree,
//! whereas a general sparse solver would suffer fill-in.

use super::layout::{BARRIER, Layout, RESIDUAL};
use crate::game::ByWinner;
use crate::sums::{add_scaled, convolve_into, dot};
use crate::{CallSet, MAX_PLAYERS};

/// The outputs of a subtree, and their derivatives once its own unknowns are eliminated.
///
/// The outputs in `values` are each earlier seat's gain for each sum of the earlier hands, and then
/// the value of each fist of this seat and the later ones. `rows` has a row of derivatives for
/// each.
#[derive(Default)]
pub(super) struct Sensitivities {
    pub values: Vec<f64>,
    pub rows: Vec<f64>,
}

impl Sensitivities {
    fn reset(&mut self, outputs: usize, width: usize) {
        self.values.clear();
        self.values.resize(outputs, 0.0);
        self.rows.clear();
        self.rows.resize(outputs * width, 0.0);
    }
}

fn row(rows: &[f64], index: usize, width: usize) -> &[f64] {
    &rows[index * width..][..width]
}

pub(super) fn row_mut(rows: &mut [f64], index: usize, width: usize) -> &mut [f64] {
    &mut rows[index * width..][..width]
}

/// Eliminates the Newton system of one round at one point of the path.
pub(super) struct Eliminator<'a> {
    pub layout: &'a Layout,
    pub chances: &'a [f64],
    /// Each seat's payoff for each winner, relative to a draw.
    pub gains: ByWinner,
    pub barrier: f64,
    /// For all but the last seat, each action's change as a row of derivatives, in the order of
    /// elimination. Back substitution reads it.
    pub solved: &'a mut Vec<f64>,
    /// Whether the determinant is negative so far.
    pub is_reversed: bool,
    pub calls: [u8; MAX_PLAYERS],
}

/// One seat's scratch buffers, reused from node to node.
#[derive(Default)]
pub(super) struct SeatBuffers {
    /// The sensitivities of the subtree after each call.
    replies: Vec<Sensitivities>,
    next_reach: Vec<f64>,
}

impl Eliminator<'_> {
    /// The derivative μw/p of the barrier term. A relative change δ of p lowers it by δ times
    /// itself, so it is also the action's diagonal entry in the system.
    pub(super) fn barrier_gradient(&self, place: usize) -> f64 {
        self.barrier * self.layout.weights[place] / self.chances[place]
    }

    /// The chance of holding each hand and making `call`.
    fn weights(&self, start: usize, seat: usize, call: u8) -> impl Iterator<Item = f64> + Clone {
        let fist = &self.chances[self.layout.fist(seat)];
        fist.iter()
            .zip(&self.chances[start + usize::from(call) * fist.len()..])
            .map(|(a, b)| a * b)
    }

    /// Eliminates the subtree whose actions begin at the index `start`, and sets `sensitivities`.
    pub fn eliminate(
        &mut self,
        start: usize,
        taken: CallSet,
        reach: &[f64],
        buffers_by_seat: &mut [SeatBuffers],
        sensitivities: &mut Sensitivities,
    ) {
        let (layout, seat) = (self.layout, taken.len());
        sensitivities.reset(
            seat * layout.sums[seat] + layout.opening() - layout.fist(seat).start,
            layout.width(seat),
        );
        let Some((buffers, deeper)) = buffers_by_seat.split_first_mut() else {
            return self.eliminate_last(start, reach, sensitivities);
        };
        buffers
            .replies
            .resize_with(layout.totals, Sensitivities::default);
        for (call, next) in layout.branches(start, taken) {
            convolve_into(
                &mut buffers.next_reach,
                reach,
                &self.weights(start, seat, call).collect::<Vec<_>>(),
            );
            self.calls[seat] = call;
            self.eliminate(
                next,
                taken.with(call),
                &buffers.next_reach,
                deeper,
                &mut buffers.replies[usize::from(call)],
            );
        }
        let changes = self.solve_public_state(start, taken, reach, &buffers.replies);
        for (call, _) in layout.branches(start, taken) {
            let size = layout.state.hands(seat) * layout.width(seat);
            self.pass_up(
                start,
                call,
                seat,
                reach,
                &buffers.replies[usize::from(call)],
                row(&changes, call.into(), size),
                sensitivities,
            );
        }
        self.solved.extend(changes);
    }

    /// Adds `inner`, a row of derivatives in the next seat's columns, to `outer`, in this seat's.
    /// The next reach also depends on this call's `weights`; those derivatives go to `by_weight`.
    fn chain_rule(
        &self,
        inner: &[f64],
        reach: &[f64],
        weights: &[f64],
        outer: &mut [f64],
        by_weight: &mut [f64],
    ) {
        let shared = self.layout.shared();
        add_scaled(&mut outer[..shared], inner, 1.0);
        for (hand, (&weight, by_weight)) in weights.iter().zip(by_weight).enumerate() {
            add_scaled(&mut outer[shared..], &inner[shared + hand..], weight);
            *by_weight += dot(reach, &inner[shared + hand..]);
        }
    }

    /// The value of a call with `hand`. Its derivatives are added to `outer` and `by_weight`.
    #[expect(clippy::too_many_arguments)]
    fn action_value(
        &self,
        seat: usize,
        hand: usize,
        reach: &[f64],
        weights: &[f64],
        reply: &Sensitivities,
        inner: &mut [f64],
        outer: &mut [f64],
        by_weight: &mut [f64],
    ) -> f64 {
        let first = seat * self.layout.sums[seat + 1] + hand;
        inner.fill(0.0);
        for (sum, &weight) in reach.iter().enumerate() {
            add_scaled(inner, row(&reply.rows, first + sum, inner.len()), weight);
        }
        self.chain_rule(inner, reach, weights, outer, by_weight);
        add_scaled(
            &mut outer[self.layout.shared()..],
            &reply.values[first..],
            1.0,
        );
        dot(reach, &reply.values[first..])
    }

    /// Each action's relative change at one public state, as a row of derivatives.
    ///
    /// The hands that make one call are coupled by what the later seats infer from it. Different
    /// calls are coupled only by each hand's multiplier. So each call's block is solved alone, with
    /// the multipliers as extra columns, and then the multipliers are solved for.
    fn solve_public_state(
        &mut self,
        start: usize,
        taken: CallSet,
        reach: &[f64],
        replies: &[Sensitivities],
    ) -> Vec<f64> {
        let (layout, seat) = (self.layout, taken.len());
        let (hands, width) = (layout.state.hands(seat), layout.width(seat));
        // A row of a block: its own unknowns, the multipliers, then the derivatives.
        let long = 2 * hands + width;
        let mut blocks = vec![0.0; layout.totals * hands * long];
        let mut multipliers = vec![0.0; hands * (hands + width)];
        let mut inner = vec![0.0; layout.width(seat + 1)];
        // Each hand's mean value is subtracted. In exact arithmetic its multiplier would absorb the
        // mean, but a small barrier would magnify the rounding error.
        let mean = |hand: usize| {
            let action_value = |call: usize| {
                dot(
                    reach,
                    &replies[call].values[seat * layout.sums[seat + 1] + hand..],
                )
            };
            let calls = layout
                .branches(start, taken)
                .map(|(call, _)| usize::from(call));
            calls
                .map(|call| self.chances[start + call * hands + hand] * action_value(call))
                .sum()
        };
        let means: Vec<f64> = (0..hands).map(mean).collect();
        for (call, _) in layout.branches(start, taken) {
            let first = start + usize::from(call) * hands;
            let weights: Vec<f64> = self.weights(start, seat, call).collect();
            let block = row_mut(&mut blocks, call.into(), hands * long);
            for (hand, equation) in block.chunks_mut(long).enumerate() {
                if layout.weights[first + hand] == 0.0 {
                    equation[hand] = 1.0;
                    continue;
                }
                let (own, rest) = equation.split_at_mut(hands);
                let (multiplier, outer) = rest.split_at_mut(hands);
                let action_value = self.action_value(
                    seat,
                    hand,
                    reach,
                    &weights,
                    &replies[usize::from(call)],
                    &mut inner,
                    outer,
                    own,
                );
                for (other, factor) in own.iter_mut().enumerate() {
                    outer[layout.fist_column(layout.fist(seat).start + other)] +=
                        *factor * self.chances[first + other];
                    *factor *= -weights[other];
                }
                let barrier_gradient = self.barrier_gradient(first + hand);
                own[hand] += barrier_gradient;
                multiplier[hand] = 1.0;
                outer[RESIDUAL] += action_value - means[hand] + barrier_gradient;
                outer[BARRIER] += barrier_gradient;
            }
            self.is_reversed ^= solve_in_place(block, hands);
            // One hand's probabilities sum to 1, so their changes must sum to 0.
            for (hand, (sum, solution)) in multipliers
                .chunks_mut(hands + width)
                .zip(block.chunks(long))
                .enumerate()
            {
                add_scaled(sum, &solution[hands..], self.chances[first + hand]);
            }
        }
        self.is_reversed ^= solve_in_place(&mut multipliers, hands);
        let mut changes = Vec::with_capacity(layout.totals * hands * width);
        for solution in blocks.chunks(long) {
            let at = changes.len();
            changes.extend_from_slice(&solution[2 * hands..]);
            for (multiplier, &factor) in multipliers.chunks(hands + width).zip(&solution[hands..]) {
                add_scaled(&mut changes[at..], &multiplier[hands..], -factor);
            }
        }
        changes
    }

    /// Adds one call's contribution to `sensitivities`. `changes` holds that call's rows.
    #[expect(clippy::too_many_arguments)]
    fn pass_up(
        &self,
        start: usize,
        call: u8,
        seat: usize,
        reach: &[f64],
        reply: &Sensitivities,
        changes: &[f64],
        sensitivities: &mut Sensitivities,
    ) {
        let layout = self.layout;
        let (hands, width, inner_width) = (
            layout.state.hands(seat),
            layout.width(seat),
            layout.width(seat + 1),
        );
        let (sums, inner_sums) = (layout.sums[seat], layout.sums[seat + 1]);
        let chances = &self.chances[start + usize::from(call) * hands..][..hands];
        let weights: Vec<f64> = self.weights(start, seat, call).collect();
        let (mut inner, mut by_weight) = (vec![0.0; inner_width], vec![0.0; hands]);
        let mut own = vec![0.0; width];
        for (output, (value, outer)) in sensitivities
            .values
            .iter_mut()
            .zip(sensitivities.rows.chunks_mut(width))
            .enumerate()
        {
            by_weight.fill(0.0);
            match output.checked_sub(seat * sums) {
                // An earlier seat's gain, for one sum of the earlier hands.
                None => {
                    let first = output / sums * inner_sums + output % sums;
                    inner.fill(0.0);
                    for (hand, &weight) in weights.iter().enumerate() {
                        add_scaled(
                            &mut inner,
                            row(&reply.rows, first + hand, inner_width),
                            weight,
                        );
                    }
                    by_weight.copy_from_slice(&reply.values[first..][..hands]);
                    *value += dot(&weights, &by_weight);
                    self.chain_rule(&inner, reach, &weights, outer, &mut by_weight);
                }
                // The value of one of this seat's fists.
                Some(hand) if hand < hands => {
                    own.fill(0.0);
                    let action_value = self.action_value(
                        seat,
                        hand,
                        reach,
                        &weights,
                        reply,
                        &mut inner,
                        &mut own,
                        &mut by_weight,
                    );
                    *value += chances[hand] * action_value;
                    add_scaled(outer, &own, chances[hand]);
                    add_scaled(
                        outer,
                        row(changes, hand, width),
                        chances[hand] * action_value,
                    );
                    by_weight
                        .iter_mut()
                        .for_each(|factor| *factor *= chances[hand]);
                }
                // The value of a later seat's fist.
                Some(fist) => {
                    let index = (seat + 1) * inner_sums + fist - hands;
                    *value += reply.values[index];
                    self.chain_rule(
                        row(&reply.rows, index, inner_width),
                        reach,
                        &weights,
                        outer,
                        &mut by_weight,
                    );
                }
            }
            for (hand, &factor) in by_weight.iter().enumerate() {
                outer[layout.fist_column(layout.fist(seat).start + hand)] += factor * chances[hand];
                add_scaled(outer, row(changes, hand, width), factor * weights[hand]);
            }
        }
    }

    /// Back substitution: goes down the tree, writing each action's relative change to `changes`.
    ///
    /// `inputs` holds the shared columns' values and the change of `reach`. `unread` is how much of
    /// `solved` is still to be used, since the tree is visited in the reverse order of elimination.
    pub fn substitute(
        &self,
        start: usize,
        taken: CallSet,
        reach: &[f64],
        inputs: &[f64],
        unread: &mut usize,
        changes: &mut [f64],
    ) {
        let (layout, seat) = (self.layout, taken.len());
        let (hands, shared) = (layout.state.hands(seat), layout.shared());
        if seat + 1 == layout.players {
            return self.substitute_last(start, reach, inputs, changes);
        }
        let public_state = layout.public_state(start, seat);
        *unread -= public_state.len() * inputs.len();
        for (change, row) in changes[public_state]
            .iter_mut()
            .zip(self.solved[*unread..].chunks(inputs.len()))
        {
            *change = dot(row, inputs);
        }
        let (mut next_reach, mut moved, mut next_inputs) = (Vec::new(), Vec::new(), Vec::new());
        for (call, next) in layout
            .branches(start, taken)
            .collect::<Vec<_>>()
            .into_iter()
            .rev()
        {
            let first = start + usize::from(call) * hands;
            let weights: Vec<f64> = self.weights(start, seat, call).collect();
            convolve_into(&mut next_reach, reach, &weights);
            convolve_into(&mut moved, &inputs[shared..], &weights);
            for (hand, weight) in weights.iter().enumerate() {
                let by_fist = inputs[layout.fist_column(layout.fist(seat).start + hand)]
                    * self.chances[first + hand];
                add_scaled(
                    &mut moved[hand..],
                    reach,
                    by_fist + weight * changes[first + hand],
                );
            }
            next_inputs.clear();
            next_inputs.extend(inputs[..shared].iter().chain(&moved));
            self.substitute(
                next,
                taken.with(call),
                &next_reach,
                &next_inputs,
                unread,
                changes,
            );
        }
    }
}

/// Gauss–Jordan elimination of `count` rows whose first `count` entries are the unknowns'.
/// Returns whether the determinant is negative.
fn solve_in_place(rows: &mut [f64], count: usize) -> bool {
    let width = rows.len() / count;
    let mut is_negative = false;
    for column in 0..count {
        let size = |index: &usize| rows[index * width + column].abs();
        let pivot = (column..count)
            .max_by(|a, b| size(a).total_cmp(&size(b)))
            .unwrap_or(column);
        let (above, rest) = rows.split_at_mut(column * width);
        let (lead, below) = rest.split_at_mut(width);
        if pivot != column {
            lead.swap_with_slice(row_mut(below, pivot - column - 1, width));
        }
        is_negative ^= (pivot != column) ^ (lead[column] < 0.0);
        let scale = 1.0 / lead[column];
        lead.iter_mut().for_each(|entry| *entry *= scale);
        for other in above.chunks_mut(width).chain(below.chunks_mut(width)) {
            let factor = other[column];
            add_scaled(other, lead, -factor);
        }
    }
    is_negative
}
