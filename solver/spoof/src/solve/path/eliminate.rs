//! Solving the Newton system of one round up its tree of calls.
//!
//! With a barrier μ, each action with chance p and weight w must satisfy `worth + μw/p = level`,
//! where the level is the same for all actions of a choice. The unknowns are the relative changes
//! of the chances. A situation meets the rest of the round only through its reach and the shared
//! columns, so it can be eliminated on its own, and passed up as a [`Response`]. The cost is linear
//! in the size of the tree, where a general sparse solver would fill in.

use super::round::{BARRIER, Layout, RESIDUAL};
use crate::game::Stakes;
use crate::sums::{add_scaled, convolve_into, dot};
use crate::{CallSet, MAX_PLAYERS};

/// What a situation and all below it give to the seats above, and how that changes.
///
/// The outputs are each earlier seat's gain for each sum of the earlier fists, and then the worth
/// of each fist of this seat and the later ones. `rows` holds their derivatives.
#[derive(Default)]
pub(super) struct Response {
    pub values: Vec<f64>,
    pub rows: Vec<f64>,
}

impl Response {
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

/// One round at one point of the path.
pub(super) struct Eliminator<'a> {
    pub layout: &'a Layout,
    pub chances: &'a [f64],
    /// Each seat's gain over a draw, by winner.
    pub gains: Stakes,
    pub barrier: f64,
    /// For all but the last seat, each action's change as a row of derivatives, in the order
    /// solved.
    pub solved: &'a mut Vec<f64>,
    /// Whether the determinant is negative so far.
    pub is_reversed: bool,
    pub calls: [u8; MAX_PLAYERS],
}

/// Working room for one seat.
#[derive(Default)]
pub(super) struct Bench {
    /// The next seat's response after each call.
    replies: Vec<Response>,
    next_reach: Vec<f64>,
}

impl Eliminator<'_> {
    /// The barrier's push on an action, which is also its resistance to a relative change.
    pub(super) fn push(&self, place: usize) -> f64 {
        self.barrier * self.layout.weights[place] / self.chances[place]
    }

    /// The chance of holding each hand and making `call`.
    fn weights(&self, start: usize, seat: usize, call: u8) -> impl Iterator<Item = f64> + Clone {
        let fist = &self.chances[self.layout.fist(seat)];
        fist.iter()
            .zip(&self.chances[start + usize::from(call) * fist.len()..])
            .map(|(a, b)| a * b)
    }

    pub fn eliminate(
        &mut self,
        start: usize,
        taken: CallSet,
        reach: &[f64],
        benches: &mut [Bench],
        response: &mut Response,
    ) {
        let (layout, seat) = (self.layout, taken.len());
        response.reset(
            seat * layout.sums[seat] + layout.opening() - layout.fist(seat).start,
            layout.width(seat),
        );
        let Some((bench, deeper)) = benches.split_first_mut() else {
            return self.eliminate_last(start, reach, response);
        };
        bench.replies.resize_with(layout.totals, Response::default);
        for (call, next) in layout.branches(start, taken) {
            convolve_into(
                &mut bench.next_reach,
                reach,
                &self.weights(start, seat, call).collect::<Vec<_>>(),
            );
            self.calls[seat] = call;
            self.eliminate(
                next,
                taken.with(call),
                &bench.next_reach,
                deeper,
                &mut bench.replies[usize::from(call)],
            );
        }
        let changes = self.solve_situation(start, taken, reach, &bench.replies);
        for (call, _) in layout.branches(start, taken) {
            let size = layout.state.hands(seat) * layout.width(seat);
            self.pass_up(
                start,
                call,
                seat,
                reach,
                &bench.replies[usize::from(call)],
                row(&changes, call.into(), size),
                response,
            );
        }
        self.solved.extend(changes);
    }

    /// Rewrites `inner`, a row of the next seat, in this seat's columns. The next reach also
    /// depends on this call's weights; the derivatives by those go to `by_weight`.
    fn lift(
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

    /// The worth of a call with `hand`, with its derivatives added to `outer` and `by_weight`.
    #[expect(clippy::too_many_arguments)]
    fn worth(
        &self,
        seat: usize,
        hand: usize,
        reach: &[f64],
        weights: &[f64],
        reply: &Response,
        inner: &mut [f64],
        outer: &mut [f64],
        by_weight: &mut [f64],
    ) -> f64 {
        let first = seat * self.layout.sums[seat + 1] + hand;
        inner.fill(0.0);
        for (sum, &weight) in reach.iter().enumerate() {
            add_scaled(inner, row(&reply.rows, first + sum, inner.len()), weight);
        }
        self.lift(inner, reach, weights, outer, by_weight);
        add_scaled(
            &mut outer[self.layout.shared()..],
            &reply.values[first..],
            1.0,
        );
        dot(reach, &reply.values[first..])
    }

    /// Each action's relative change, as a row of derivatives.
    ///
    /// The hands that make one call are tied together by what the later seats infer from it, and
    /// the calls are tied only by each hand's level. So each call is solved alone, with the levels
    /// as extra columns, and then the levels are.
    fn solve_situation(
        &mut self,
        start: usize,
        taken: CallSet,
        reach: &[f64],
        replies: &[Response],
    ) -> Vec<f64> {
        let (layout, seat) = (self.layout, taken.len());
        let (hands, width) = (layout.state.hands(seat), layout.width(seat));
        // A row of a block: its own unknowns, the levels, then the derivatives.
        let long = 2 * hands + width;
        let mut blocks = vec![0.0; layout.totals * hands * long];
        let mut levels = vec![0.0; hands * (hands + width)];
        let mut inner = vec![0.0; layout.width(seat + 1)];
        // Worths are taken from their mean. The levels would absorb it, but not to the last digit,
        // and a small barrier magnifies the rest.
        let mean = |hand: usize| {
            let worth = |call: usize| {
                dot(
                    reach,
                    &replies[call].values[seat * layout.sums[seat + 1] + hand..],
                )
            };
            let calls = layout
                .branches(start, taken)
                .map(|(call, _)| usize::from(call));
            calls
                .map(|call| self.chances[start + call * hands + hand] * worth(call))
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
                let (level, outer) = rest.split_at_mut(hands);
                let worth = self.worth(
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
                let push = self.push(first + hand);
                own[hand] += push;
                level[hand] = 1.0;
                outer[RESIDUAL] += worth - means[hand] + push;
                outer[BARRIER] += push;
            }
            self.is_reversed ^= solve_in_place(block, hands);
            // The changes of one hand's chances must cancel.
            for (hand, (sum, solution)) in levels
                .chunks_mut(hands + width)
                .zip(block.chunks(long))
                .enumerate()
            {
                add_scaled(sum, &solution[hands..], self.chances[first + hand]);
            }
        }
        self.is_reversed ^= solve_in_place(&mut levels, hands);
        let mut changes = Vec::with_capacity(layout.totals * hands * width);
        for solution in blocks.chunks(long) {
            let at = changes.len();
            changes.extend_from_slice(&solution[2 * hands..]);
            for (level, &factor) in levels.chunks(hands + width).zip(&solution[hands..]) {
                add_scaled(&mut changes[at..], &level[hands..], -factor);
            }
        }
        changes
    }

    /// Adds one call's share to `response`. `changes` holds that call's rows.
    #[expect(clippy::too_many_arguments)]
    fn pass_up(
        &self,
        start: usize,
        call: u8,
        seat: usize,
        reach: &[f64],
        reply: &Response,
        changes: &[f64],
        response: &mut Response,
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
        for (output, (value, outer)) in response
            .values
            .iter_mut()
            .zip(response.rows.chunks_mut(width))
            .enumerate()
        {
            by_weight.fill(0.0);
            match output.checked_sub(seat * sums) {
                // An earlier seat's gain, for one sum of the earlier fists.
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
                    self.lift(&inner, reach, &weights, outer, &mut by_weight);
                }
                // The worth of one of this seat's fists.
                Some(hand) if hand < hands => {
                    own.fill(0.0);
                    let worth = self.worth(
                        seat,
                        hand,
                        reach,
                        &weights,
                        reply,
                        &mut inner,
                        &mut own,
                        &mut by_weight,
                    );
                    *value += chances[hand] * worth;
                    add_scaled(outer, &own, chances[hand]);
                    add_scaled(outer, row(changes, hand, width), chances[hand] * worth);
                    by_weight
                        .iter_mut()
                        .for_each(|factor| *factor *= chances[hand]);
                }
                // The worth of a later seat's fist.
                Some(fist) => {
                    let index = (seat + 1) * inner_sums + fist - hands;
                    *value += reply.values[index];
                    self.lift(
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

    /// Walks back down, writing each action's relative change to `changes`.
    ///
    /// `inputs` holds the shared columns' values and the change of `reach`. `unread` is how much of
    /// `solved` is still to be used; the tree is walked in the reverse of the order it was solved
    /// in.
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
        let situation = layout.situation(start, seat);
        *unread -= situation.len() * inputs.len();
        for (change, row) in changes[situation]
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
