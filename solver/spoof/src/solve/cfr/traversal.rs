//! One CFR iteration over a round's public tree, in vector form.
//!
//! The traversal carries the reach probability of each sum of the earlier hands down the tree, and
//! win tables back up. A node is updated on the way up, so when one traversal updates all seats,
//! each responds to the later seats' newest strategies.

use super::tree::{RegretNode, Tree};
use super::update::Update;
use crate::evaluate::win_tables::WinTables;
use crate::game::ByWinner;
use crate::solve::initial_policy::likeliest;
use crate::state::BySeat;
use crate::sums::{chance_of_total, convolve_into, dot};
use crate::{CallSet, Calls, MAX_PLAYERS};

/// What a traversal measured.
pub(super) struct TraversalResult {
    /// Each seat's chance of calling the total.
    pub wins: BySeat,
    /// The NashConv of this one round. It is exact only for a traversal that updates nothing.
    pub gain: f64,
}

/// One seat's scratch buffers, reused from node to node.
#[derive(Default)]
struct SeatBuffers {
    /// The reach probability of each sum of all the other seats' hands.
    others: Vec<f64>,
    /// For one call, the probability of holding each hand and making that call.
    weights: Vec<f64>,
    next_reach: Vec<f64>,
    /// The later seats' win table after each call.
    tables: Vec<f64>,
    /// The counterfactual value of each call with each hand.
    values: Vec<f64>,
    /// The value of hiding each number of tokens, summed over the nodes visited so far.
    fist_values: Vec<f64>,
    /// The same when every call is a best response.
    best_fist_values: Vec<f64>,
}

pub(super) struct Traversal {
    win_tables: WinTables,
    scratch: Vec<f64>,
    /// Each seat's payoff for each winner, relative to a draw.
    gains: ByWinner,
    /// The largest absolute gain of each seat, which is the unit of the update's parameters.
    scales: BySeat,
    calls: [u8; MAX_PLAYERS],
    update: Option<Update>,
}

impl Traversal {
    pub fn new(tree: &Tree, rule: Calls) -> Self {
        let win_tables = WinTables::new(tree.state, rule, tree.fist_chances(false));
        Self {
            scratch: win_tables.scratch(),
            win_tables,
            gains: ByWinner::default(),
            scales: BySeat::default(),
            calls: [0; MAX_PLAYERS],
            update: None,
        }
    }

    /// Traverses `tree`, adds nodes for newly reached public states, and applies any `update`.
    pub fn traverse(
        &mut self,
        tree: &mut Tree,
        payoffs: &ByWinner,
        after_draw: &BySeat,
        update: Option<Update>,
    ) -> TraversalResult {
        let (state, players) = (tree.state, tree.state.players());
        self.update = update;
        self.win_tables
            .set_fists(tree.fist_chances(false), update.is_none());
        for seat in 0..players {
            self.gains[seat] = payoffs[seat].map(|payoff| payoff - after_draw[seat]);
            self.scales[seat] = self.gains[seat][..players]
                .iter()
                .fold(0.0, |most, gain| gain.abs().max(most));
        }
        let totals = usize::from(state.total()) + 1;
        let buffers = |seat| SeatBuffers {
            tables: vec![0.0; totals * self.win_tables.size(seat + 1)],
            values: vec![0.0; totals * state.hands(seat)],
            fist_values: vec![0.0; state.hands(seat)],
            best_fist_values: vec![0.0; state.hands(seat)],
            ..SeatBuffers::default()
        };
        let mut buffers_by_seat: Vec<SeatBuffers> = (0..players).map(buffers).collect();
        let mut result = TraversalResult {
            wins: BySeat::default(),
            gain: 0.0,
        };
        self.visit(
            &mut tree.opening,
            CallSet::default(),
            &[1.0],
            &mut result.wins[..players],
            &mut buffers_by_seat,
            tree.is_symmetric,
        );
        for buffers in buffers_by_seat.iter_mut().filter(|_| tree.is_symmetric) {
            add_mirror_image(&mut buffers.fist_values);
            add_mirror_image(&mut buffers.best_fist_values);
        }
        for (seat, (buffers, fist)) in buffers_by_seat.iter().zip(&mut tree.fists).enumerate() {
            let hands = state.legal_fists(seat);
            let best = hands
                .iter()
                .map(|hand| buffers.best_fist_values[usize::from(hand)]);
            let best = best.fold(f64::MIN, f64::max);
            result.gain += best - dot(&buffers.fist_values, &self.win_tables.fists[seat]);
            if let Some(update) = update.filter(|update| update.includes(seat)) {
                update.apply(
                    fist,
                    0,
                    1.0,
                    hands,
                    &buffers.fist_values,
                    update.parameters.fist_damping * self.scales[seat],
                );
                if tree.is_symmetric {
                    fist.symmetrise();
                }
            }
        }
        result
    }

    /// Visits a public state that the strategy reaches, and sets `table` to its win table.
    /// `is_symmetric` is for a state that is its own mirror image in a symmetric tree.
    fn visit(
        &mut self,
        slot: &mut Option<Box<RegretNode>>,
        taken: CallSet,
        reach: &[f64],
        table: &mut [f64],
        buffers_by_seat: &mut [SeatBuffers],
        is_symmetric: bool,
    ) {
        let (state, rule, seat) = (self.win_tables.state, self.win_tables.rule, taken.len());
        let (buffers, deeper) = buffers_by_seat
            .split_first_mut()
            .expect("each seat has buffers");
        let (hands, size, gains) = (
            state.hands(seat),
            self.win_tables.size(seat + 1),
            self.gains[seat],
        );
        let legal = |hand: usize| rule.legal(state, seat, hand as u8, taken);
        convolve_into(&mut buffers.others, reach, &self.win_tables.later[seat]);
        let regrets = slot.get_or_insert_with(|| {
            // A new node starts by calling the likeliest total, which keeps the tree narrow.
            let mut regrets = RegretNode::of_call(state, seat);
            for hand in 0..hands {
                regrets.set(likeliest(legal(hand), &buffers.others, hand), hand, 1.0);
            }
            if is_symmetric {
                regrets.symmetrise();
            }
            Box::new(regrets)
        });
        let visited = CallSet::between(0, state.total() >> u8::from(is_symmetric));
        let pruned = match self.update {
            Some(update) if !update.is_unpruned() => CallSet(!regrets.active.0),
            _ => CallSet::default(),
        };
        let legal = |hand: usize| legal(hand).without(pruned);
        for call in visited.without(taken).without(pruned).iter() {
            let is_middle = is_symmetric && call == state.total() - call;
            let after = &mut buffers.tables[usize::from(call) * size..][..size];
            if !deeper.is_empty() {
                buffers.weights.clear();
                buffers.weights.extend(
                    regrets
                        .chances(call)
                        .zip(&self.win_tables.fists[seat])
                        .map(|(a, b)| a * b),
                );
                // The average strategy must be updated even where the others do not reach.
                let is_averaged =
                    self.update.is_some_and(Update::averages) && regrets.reply(call).is_some();
                if is_averaged || buffers.weights.iter().any(|&weight| weight > 0.0) {
                    convolve_into(&mut buffers.next_reach, reach, &buffers.weights);
                    self.calls[seat] = call;
                    self.visit(
                        &mut regrets.next[usize::from(call)],
                        taken.with(call),
                        &buffers.next_reach,
                        after,
                        deeper,
                        is_middle,
                    );
                } else {
                    fill_off_path(
                        &mut self.win_tables,
                        regrets.reply(call),
                        taken.with(call),
                        after,
                        &mut self.scratch,
                        is_middle,
                    );
                }
            }
            for (hand, value) in buffers.values[usize::from(call) * hands..][..hands]
                .iter_mut()
                .enumerate()
            {
                let later = self
                    .win_tables
                    .later_wins(seat, hand, reach, after)
                    .zip(&gains[seat + 1..]);
                let own = gains[seat] * chance_of_total(&buffers.others, call, hand);
                *value = later.fold(own, |sum, (chance, gain)| sum + chance * gain);
            }
        }
        if is_symmetric {
            let size = buffers.values.len();
            (0..size / 2).for_each(|low| buffers.values[size - 1 - low] = buffers.values[low]);
        }
        // The fists' values are added to their mirror image, which would count this state twice.
        let share = if is_symmetric { 0.5 } else { 1.0 };
        let scale = self.scales[seat] * reach.iter().sum::<f64>();
        let update = self.update.filter(|update| update.includes(seat));
        if update.is_some() {
            (regrets.support, regrets.active) = Default::default();
        }
        for hand in 0..hands {
            let value = |call: u8| buffers.values[usize::from(call) * hands + hand];
            let earlier = self.calls[..seat].iter().zip(gains);
            let earlier: f64 = earlier
                .map(|(&call, gain)| gain * chance_of_total(&buffers.others, call, hand))
                .sum();
            match update {
                Some(update) => update.apply(
                    regrets,
                    hand,
                    self.win_tables.fists[seat][hand],
                    legal(hand),
                    &buffers.values,
                    scale,
                ),
                None => {
                    let best = legal(hand).iter().map(value).fold(f64::MIN, f64::max);
                    buffers.best_fist_values[hand] += share * (earlier + best);
                }
            }
            let (support, strategy) = (regrets.support, regrets.arrays().strategy);
            let played = support
                .iter()
                .map(|call| f64::from(strategy[usize::from(call) * hands + hand]) * value(call));
            buffers.fist_values[hand] += share * (earlier + played.sum::<f64>());
        }
        if is_symmetric {
            regrets.symmetrise();
        }
        table.fill(0.0);
        for call in CallSet(regrets.support.0 & visited.0).iter() {
            let after = &buffers.tables[usize::from(call) * size..][..size];
            let is_middle = is_symmetric && call == state.total() - call;
            let share = if is_middle { 0.5 } else { 1.0 };
            let chances = regrets.chances(call).map(|chance| share * chance);
            (self.win_tables).add_branch(table, seat, call, chances, after);
        }
        if is_symmetric {
            let width = table.len() / (state.players() - seat);
            table.chunks_exact_mut(width).for_each(add_mirror_image);
        }
    }
}

fn add_mirror_image(row: &mut [f64]) {
    for low in 0..row.len().div_ceil(2) {
        let high = row.len() - 1 - low;
        let sum = row[low] + row[high];
        (row[low], row[high]) = (sum, sum);
    }
}

/// Sets the win table of a public state that only a deviation reaches. Nothing is updated there.
fn fill_off_path(
    win_tables: &mut WinTables,
    regrets: Option<&RegretNode>,
    taken: CallSet,
    table: &mut [f64],
    scratch: &mut [f64],
    is_symmetric: bool,
) {
    let Some(regrets) = regrets else {
        return win_tables.fill_uniform(table, taken);
    };
    let seat = taken.len();
    let (after, scratch) = scratch.split_at_mut(win_tables.size(seat + 1));
    table.fill(0.0);
    let state = win_tables.state;
    let highest = state.total() >> u8::from(is_symmetric);
    for call in regrets.support.iter().take_while(|&call| call <= highest) {
        if !after.is_empty() {
            fill_off_path(
                win_tables,
                regrets.reply(call),
                taken.with(call),
                after,
                scratch,
                false,
            );
        }
        win_tables.add_branch(table, seat, call, regrets.chances(call), after);
    }
    if is_symmetric {
        let width = table.len() / (state.players() - seat);
        table.chunks_exact_mut(width).for_each(add_mirror_image);
    }
}
