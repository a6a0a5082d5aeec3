//! How often the later callers of a round win.
//!
//! For the callers from one seat on, a *win table* has a row for each of them, and a column for
//! each sum of the earlier seats' fists. It does not depend on anyone's stakes or beliefs, so one
//! table serves every player.

use rustc_hash::FxHashMap;

use crate::policy::Node;
use crate::sums::{add_chance_of_total, add_scaled, dot, later_sums};
use crate::{CallSet, Calls, MAX_PLAYERS, State};

/// The fists of a round, and the arithmetic of win tables that follows from them.
pub(crate) struct Followers {
    pub state: State,
    pub rule: Calls,
    pub fists: Vec<Vec<f64>>,
    /// For each seat, the distribution of the sum of the later seats' fists.
    pub later: Vec<Vec<f64>>,
    /// For each seat, how many sums the earlier seats' fists can have.
    sums: [usize; MAX_PLAYERS + 1],
    /// Uniform play depends on which totals are taken and not on their order, so it is shared.
    uniform_tables: FxHashMap<CallSet, Box<[f64]>>,
}

impl Followers {
    pub fn new(state: State, rule: Calls, fists: Vec<Vec<f64>>) -> Self {
        let mut sums = [1; MAX_PLAYERS + 1];
        for (seat, &tokens) in state.tokens().iter().enumerate() {
            sums[seat + 1] = sums[seat] + usize::from(tokens);
        }
        Self {
            state,
            rule,
            later: later_sums(&fists),
            fists,
            sums,
            uniform_tables: FxHashMap::default(),
        }
    }

    /// Changes the fists. Tables of uniform play under the rule `possible` are dear, so they are
    /// kept, slightly stale, unless `exactly` is set.
    pub fn set_fists(&mut self, fists: Vec<Vec<f64>>, exactly: bool) {
        (self.later, self.fists) = (later_sums(&fists), fists);
        if exactly {
            self.uniform_tables.clear();
        }
    }

    /// The length of the win table of the callers from `seat` on.
    pub fn size(&self, seat: usize) -> usize {
        (self.state.players() - seat) * self.sums[seat]
    }

    /// Room for one table of every seat.
    pub fn scratch(&self) -> Vec<f64> {
        vec![0.0; (0..self.state.players()).map(|seat| self.size(seat)).sum()]
    }

    /// Adds to `table` the rounds in which `seat` makes `call`, as it does with each hand by
    /// `chances`, and the later seats then play as in `after`.
    #[inline]
    pub fn add_branch(
        &self,
        table: &mut [f64],
        seat: usize,
        call: u8,
        chances: impl Iterator<Item = f64>,
        after: &[f64],
    ) {
        if after.is_empty() {
            // The last seat has most of the nodes, and wins with just one sum for each hand.
            for (hand, (chance, held)) in chances.zip(&self.fists[seat]).enumerate() {
                if let Some(win) = table.get_mut(usize::from(call).wrapping_sub(hand)) {
                    *win += chance * held;
                }
            }
            return;
        }
        let (own, others) = table.split_at_mut(self.sums[seat]);
        for (hand, (chance, held)) in chances.zip(&self.fists[seat]).enumerate() {
            let weight = chance * held;
            if weight == 0.0 {
                continue;
            }
            if let Some(rest) = usize::from(call).checked_sub(hand) {
                add_chance_of_total(own, &self.later[seat], rest, weight);
            }
            let (width, after_width) = (self.sums[seat], self.sums[seat + 1]);
            for row in 0..self.state.players() - seat - 1 {
                add_scaled(
                    &mut others[row * width..][..width],
                    &after[row * after_width + hand..],
                    weight,
                );
            }
        }
    }

    /// Each later seat's chance of winning, for `seat` holding `hand`. `reach` weighs the sums of
    /// the earlier fists, and `after` is the later seats' table.
    #[inline]
    pub fn later_wins(
        &self,
        seat: usize,
        hand: usize,
        reach: &[f64],
        after: &[f64],
    ) -> impl Iterator<Item = f64> {
        let width = self.sums[seat + 1];
        (0..self.state.players() - seat - 1)
            .map(move |row| dot(reach, &after[row * width + hand..]))
    }

    /// Sets `table` for play by `node` once the totals in `taken` are gone.
    pub fn fill(
        &mut self,
        table: &mut [f64],
        node: Option<&Node>,
        taken: CallSet,
        scratch: &mut [f64],
    ) {
        match node {
            Some(node) => self.fill_stored(table, node, taken, scratch),
            None => self.fill_uniform(table, taken),
        }
    }

    fn fill_stored(&mut self, table: &mut [f64], node: &Node, taken: CallSet, scratch: &mut [f64]) {
        let seat = taken.len();
        let (after, scratch) = scratch.split_at_mut(self.size(seat + 1));
        table.fill(0.0);
        for (call, by_hand, reply) in node.branches() {
            if dot(by_hand, &self.fists[seat]) > 0.0 {
                self.fill(after, reply, taken.with(call), scratch);
                self.add_branch(table, seat, call, by_hand.iter().copied(), after);
            }
        }
    }

    /// Sets `table` for uniform play once the totals in `taken` are gone.
    #[inline]
    pub fn fill_uniform(&mut self, table: &mut [f64], taken: CallSet) {
        if table.is_empty() {
            return;
        }
        let seat = taken.len();
        if self.rule == Calls::Any && seat > 0 {
            // A total that is still free is equally likely to be called by each later seat.
            let share = 1.0 / (usize::from(self.state.total()) + 1 - seat) as f64;
            let (first, others) = table.split_at_mut(self.sums[seat]);
            first.fill(share);
            for total in taken.iter() {
                add_chance_of_total(first, &self.later[seat - 1], total.into(), -share);
            }
            others
                .chunks_exact_mut(first.len())
                .for_each(|row| row.copy_from_slice(first));
        } else if let Some(known) = self.uniform_tables.get(&taken) {
            table.copy_from_slice(known);
        } else {
            let node = Node::uniform(self.rule, self.state, seat, taken);
            self.fill_stored(table, &node, taken, &mut self.scratch());
            self.uniform_tables.insert(taken, table.into());
        }
    }
}
