//! One seat's arithmetic in a traversal: the values of its calls, and its win tables.
//!
//! A win table is as in [`crate::evaluate::win_tables`], with each row padded to a fixed stride.

use super::lanes::{LANES, Lanes, Sums, load, store};
use super::tree::RegretNode;
use crate::state::BySeat;
use crate::{CallSet, Calls, MAX_PLAYERS, State};

/// A seat's sizes and payoffs, with scratch buffers that are reused from node to node.
pub(super) struct Seat {
    pub index: usize,
    pub hands: usize,
    /// Of four hands each.
    pub groups: usize,
    pub totals: usize,
    /// How many sums the earlier hands can have.
    pub sums: usize,
    /// The length of a row of a win table, and of the later seats' whole table.
    pub stride: usize,
    pub after: usize,
    /// For each group and call, a mask of the hands that may make it.
    pub legal: Vec<Lanes>,
    /// The chance of each hand, and of each sum of the later hands.
    pub fist: Vec<f32>,
    later: Vec<f32>,
    /// Its payoff for each winner relative to a draw, and the largest size among those.
    pub gains: [f32; MAX_PLAYERS],
    pub scale: f32,
    /// The reach probability of each sum of the earlier hands, and of all the other seats' hands.
    pub reach: Sums,
    others: Sums,
    /// For one call, the probability of holding each hand and making that call.
    pub weights: Vec<f32>,
    /// The later seats' win table after each call, but for the `unanswered` ones. They play
    /// uniformly after those, among the totals that are not `taken`.
    pub tables: Vec<f32>,
    pub unanswered: CallSet,
    pub taken: CallSet,
    /// For each group and call, the counterfactual values.
    pub values: Vec<Lanes>,
    pub scratch: [Lanes; 64],
    /// The value of hiding each number of tokens, summed over the nodes visited so far.
    pub fist_values: Vec<Lanes>,
    /// The same when every call is a best response.
    pub best_fist_values: Vec<Lanes>,
    /// For each sum of the other hands, the chance of calling the total.
    hits: Sums,
}

impl Seat {
    pub fn new(state: State, rule: Calls, index: usize) -> Self {
        let (hands, totals) = (state.hands(index), usize::from(state.total()) + 1);
        let (groups, stride) = (
            hands.div_ceil(LANES),
            totals.next_multiple_of(LANES) + 2 * LANES,
        );
        let legal = (0..groups * totals).map(|at| {
            let calls = |lane| {
                rule.legal(
                    state,
                    index,
                    (at / totals * LANES + lane) as u8,
                    CallSet::default(),
                )
            };
            let flags =
                std::array::from_fn(|lane| f32::from(calls(lane).contains((at % totals) as u8)));
            Lanes::from_array(flags).simd_gt(0.0)
        });
        let (mut reach, after) = (Sums::default(), (state.players() - index - 1) * stride);
        reach.weights_mut()[0] = 1.0;
        Self {
            index,
            hands,
            groups,
            totals,
            sums: 1 + (0..index).map(|seat| state.hands(seat) - 1).sum::<usize>(),
            stride,
            after,
            legal: legal.collect(),
            fist: vec![0.0; LANES * groups],
            later: Vec::new(),
            gains: [0.0; MAX_PLAYERS],
            scale: 0.0,
            reach,
            others: Sums::default(),
            weights: vec![0.0; LANES * groups],
            tables: vec![0.0; totals * after],
            unanswered: CallSet::default(),
            taken: CallSet::default(),
            values: vec![Lanes::ZERO; groups * totals],
            scratch: [Lanes::ZERO; 64],
            fist_values: vec![Lanes::ZERO; groups],
            best_fist_values: vec![Lanes::ZERO; groups],
            hits: Sums::default(),
        }
    }

    /// Makes ready for a traversal.
    pub fn begin(&mut self, fist: &[f64], later: &[f64], gains: BySeat) {
        (self.fist.iter_mut().zip(fist)).for_each(|(it, &chance)| *it = chance as f32);
        self.later.clear();
        self.later.extend(later.iter().map(|&chance| chance as f32));
        self.gains = gains.map(|gain| gain as f32);
        let players = self.index + 1 + self.after / self.stride;
        self.scale = (self.gains[..players].iter()).fold(0.0, |most, gain| gain.abs().max(most));
        self.fist_values.fill(Lanes::ZERO);
        self.best_fist_values.fill(Lanes::ZERO);
    }

    #[inline(always)]
    pub fn find_others(&mut self) {
        (self.others).convolve(self.sums + self.later.len() - 1, &self.reach, &self.later);
    }

    #[inline(always)]
    pub fn others<const IS_LAST: bool>(&self) -> &Sums {
        if IS_LAST { &self.reach } else { &self.others }
    }

    /// Sets the values of `calls` to what being right brings.
    #[inline(always)]
    pub fn start_values<const IS_LAST: bool>(&mut self, group: usize, calls: CallSet) {
        let others = if IS_LAST { &self.reach } else { &self.others };
        let (values, gain) = (
            &mut self.values[group * self.totals..],
            self.gains[self.index],
        );
        for call in calls.iter().map(usize::from) {
            values[call] = others.completing(call, LANES * group) * gain;
        }
    }

    /// Adds to the values of `call` what the later seats' wins bring, by its table.
    #[inline(always)]
    pub fn add_later_wins(&mut self, call: u8) {
        let (call, reach) = (usize::from(call), &self.reach.weights()[..self.sums]);
        let rows = self.tables[call * self.after..][..self.after].chunks_exact(self.stride);
        for (row, &gain) in rows.zip(&self.gains[self.index + 1..]) {
            for group in 0..self.groups {
                let (row, mut wins) = (&row[LANES * group..], Lanes::ZERO);
                for (wins_at, &weight) in row.array_windows().zip(reach) {
                    wins += Lanes::from_array(*wins_at) * weight;
                }
                self.values[group * self.totals + call] += wins * gain;
            }
        }
    }

    /// The same for `calls` after which the later seats play uniformly, with any call allowed. Each of
    /// them is then equally likely to call a total that is still free.
    #[inline(always)]
    pub fn add_uniform_wins(&mut self, calls: CallSet, taken: CallSet, mass: f32) {
        let later = &self.gains[self.index + 1..][..self.after / self.stride];
        let gain = later.iter().sum::<f32>() / (self.totals - self.index - 1) as f32;
        for group in 0..self.groups {
            let is_total = |call: u8| self.others.completing(call.into(), LANES * group);
            let free = taken
                .iter()
                .fold(Lanes::splat(mass), |free, call| free - is_total(call));
            for call in calls.iter() {
                self.values[group * self.totals + usize::from(call)] +=
                    (free - is_total(call)) * gain;
            }
        }
    }

    /// Sets the table after `call` to that of uniform play.
    #[cold]
    fn fill_uniform(&mut self, call: u8) {
        let share = 1.0 / (self.totals - self.index - 1) as f32;
        let table = &mut self.tables[usize::from(call) * self.after..][..self.after];
        for sum in 0..self.sums + self.hands - 1 {
            let chance = |total: u8| self.later.get(usize::from(total).wrapping_sub(sum));
            let win = share * (1.0 - self.taken.with(call).iter().filter_map(chance).sum::<f32>());
            table[sum..]
                .iter_mut()
                .step_by(self.stride)
                .for_each(|it| *it = win);
        }
    }

    /// Copies the values of the low calls to the high ones.
    pub fn mirror_values(&mut self) {
        let place = |call: usize, hand: usize| (hand / LANES * self.totals + call, hand % LANES);
        for call in 0..self.totals / 2 {
            for hand in 0..self.hands {
                let (from, to) = (
                    place(call, hand),
                    place(self.totals - 1 - call, self.hands - 1 - hand),
                );
                self.values[to.0].as_mut_array()[to.1] = self.values[from.0].as_array()[from.1];
            }
        }
    }

    /// Sets `table` for play by `node`, from the tables after its calls.
    #[inline(always)]
    pub fn fill_table<const IS_LAST: bool>(
        &mut self,
        table: &mut [f32],
        node: &RegretNode,
        is_symmetric: bool,
    ) {
        let (top, width) = (self.totals as u8 - 1, self.sums.next_multiple_of(LANES));
        let calls = CallSet(node.support.0 & CallSet::between(0, top >> u8::from(is_symmetric)).0);
        for start in (0..self.totals).step_by(LANES) {
            store(self.hits.weights_mut(), start, Lanes::ZERO);
        }
        let (own, rest) = table.split_at_mut(self.stride);
        if !IS_LAST {
            rest.fill(0.0);
        }
        for call in calls.iter() {
            if !IS_LAST && self.unanswered.contains(call) {
                self.fill_uniform(call);
            }
            let share = if is_symmetric && call == top - call {
                0.5
            } else {
                1.0
            };
            for group in 0..self.groups {
                let weights = node.chances(call, group) * load(&self.fist, LANES * group) * share;
                self.hits
                    .add_completing(call.into(), LANES * group, weights);
                if IS_LAST {
                    continue;
                }
                let [a, b, c, d] = weights.to_array();
                let after = self.tables[usize::from(call) * self.after..][..self.after]
                    .chunks_exact(self.stride);
                for (row, after) in rest.chunks_exact_mut(self.stride).zip(after) {
                    for start in (0..width).step_by(LANES) {
                        let after = &after[LANES * group + start..][..2 * LANES - 1];
                        let wins = (load(after, 0) * a + load(after, 1) * b)
                            + (load(after, 2) * c + load(after, 3) * d);
                        store(row, start, load(row, start) + wins);
                    }
                }
            }
        }
        for start in (0..width).step_by(LANES) {
            let hits = &self.hits.weights()[start..];
            let wins = match IS_LAST {
                true => load(hits, 0),
                false => (hits.array_windows().zip(&self.later))
                    .fold(Lanes::ZERO, |all, (it, &chance)| {
                        all + Lanes::from_array(*it) * chance
                    }),
            };
            store(own, start, wins);
        }
        for row in table
            .chunks_exact_mut(self.stride)
            .take_while(|_| is_symmetric)
        {
            for low in 0..self.sums.div_ceil(2) {
                let high = self.sums - 1 - low;
                let sum = row[low] + row[high];
                (row[low], row[high]) = (sum, sum);
            }
        }
    }
}
