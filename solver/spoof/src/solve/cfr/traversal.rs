//! One CFR iteration over a round's public tree, in vector form.
//!
//! The traversal carries the reach probability of each sum of the earlier hands down the tree, and
//! win tables back up. A node is updated on the way up, so when one traversal updates all seats,
//! each responds to the later seats' newest strategies.
//!
//! It is in single precision, four hands at a time. [`crate::evaluate`] is its plain twin.

use super::lanes::{LANES, Lanes, load, total};
use super::seat::Seat;
use super::tree::{RegretNode, Strategy, Tree};
use super::update::{Choices, Update};
use crate::evaluate::win_tables::WinTables;
use crate::game::ByWinner;
use crate::solve::initial_policy::likeliest;
use crate::state::BySeat;
use crate::{CallSet, Calls, MAX_PLAYERS};

/// A public state that is less likely counts as not reached, which keeps clear of subnormal numbers.
const MIN_REACH: f32 = 1e-12;

/// What a traversal measured.
pub(super) struct TraversalResult {
    /// Each seat's chance of calling the total.
    pub wins: BySeat,
    /// The NashConv of this one round. It is right only for a traversal that updates nothing.
    pub gain: f64,
}

pub(super) struct Traversal {
    seats: Vec<Seat>,
    walk: Walk,
}

/// What the seats share during a traversal.
struct Walk {
    /// For the tables of uniform play under the rule `possible`.
    uniform: WinTables,
    scratch: Vec<f64>,
    calls: [u8; MAX_PLAYERS],
    update: Option<Update>,
}

/// A public state that the strategy reaches. Its reach by sum is in its seat's buffer.
#[derive(Clone, Copy)]
struct Place {
    taken: CallSet,
    /// The sum of that reach.
    mass: f32,
    /// Whether it is its own mirror image, in a symmetric tree.
    is_symmetric: bool,
}

impl Traversal {
    pub fn new(tree: &Tree, rule: Calls) -> Self {
        let uniform = WinTables::new(tree.state, rule, tree.fist_chances(Strategy::Current));
        let seats = (0..tree.state.players()).map(|seat| Seat::new(tree.state, rule, seat));
        Self {
            seats: seats.collect(),
            walk: Walk {
                scratch: uniform.scratch(),
                uniform,
                calls: [0; MAX_PLAYERS],
                update: None,
            },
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
        let Self { seats, walk } = self;
        walk.update = update;
        (walk.uniform).set_fists(tree.fist_chances(Strategy::Current), update.is_none());
        for (index, seat) in seats.iter_mut().enumerate() {
            let gains = payoffs[index].map(|payoff| payoff - after_draw[index]);
            seat.begin(
                &walk.uniform.fists[index],
                &walk.uniform.later[index],
                gains,
            );
        }
        let (stride, mut table) = (seats[0].stride, vec![0.0; seats.len() * seats[0].stride]);
        let root = Place {
            taken: CallSet::default(),
            mass: 1.0,
            is_symmetric: tree.is_symmetric,
        };
        walk.visit::<false>(&mut tree.opening, root, &mut table, seats);
        let mut result = TraversalResult {
            wins: std::array::from_fn(|seat| table.get(seat * stride).map_or(0.0, |&it| it.into())),
            gain: 0.0,
        };
        for (index, (seat, fist)) in seats.iter().zip(&mut tree.fists).enumerate() {
            let hands = tree.state.legal_fists(index);
            let of = |values: &[Lanes], hand: u8| {
                let at = |hand: usize| values[hand / LANES].as_array()[hand % LANES];
                let image = tree
                    .is_symmetric
                    .then(|| at(seat.hands - 1 - usize::from(hand)));
                at(hand.into()) + image.unwrap_or(0.0)
            };
            let Some(update) = update else {
                let best = hands.iter().map(|hand| of(&seat.best_fist_values, hand));
                let chances = (0..).zip(&walk.uniform.fists[index]);
                let own =
                    chances.map(|(hand, chance)| chance * f64::from(of(&seat.fist_values, hand)));
                result.gain += f64::from(best.fold(f32::MIN, f32::max)) - own.sum::<f64>();
                continue;
            };
            if update.includes(index) {
                let first = |value| Lanes::from_array([value, 0.0, 0.0, 0.0]);
                let values = (0..seat.hands as u8).map(|hand| first(of(&seat.fist_values, hand)));
                let choices = Choices {
                    actions: hands,
                    legal: &vec![first(1.0).simd_gt(0.0); seat.hands],
                    values: &Vec::from_iter(values),
                    held: Lanes::ONE,
                    scale: update.parameters.fist_damping * seat.scale,
                };
                let updated = update.apply(fist.group(0), choices, &mut [Lanes::ZERO; 64]);
                (fist.support, fist.active) = (updated.support, updated.active);
                if tree.is_symmetric {
                    fist.symmetrise();
                }
            }
        }
        result
    }
}

impl Walk {
    /// A new node starts by calling the likeliest total, which keeps the tree narrow.
    #[cold]
    fn new_node(&self, place: Place, others: &[f32]) -> Box<RegretNode> {
        let (state, rule, seat) = (self.uniform.state, self.uniform.rule, place.taken.len());
        let others = Vec::from_iter(
            others[..=state.total().into()]
                .iter()
                .map(|&it| f64::from(it)),
        );
        let mut regrets = RegretNode::of_call(state, seat);
        for hand in 0..state.hands(seat) {
            let legal = rule.legal(state, seat, hand as u8, place.taken);
            regrets.set(likeliest(legal, &others, hand), hand, 1.0);
        }
        if place.is_symmetric {
            regrets.symmetrise();
        }
        Box::new(regrets)
    }

    /// Visits a public state of the first of `seats`, and sets `table` to its win table.
    fn visit<const IS_LAST: bool>(
        &mut self,
        slot: &mut Option<Box<RegretNode>>,
        place: Place,
        table: &mut [f32],
        seats: &mut [Seat],
    ) {
        let (seat, deeper) = seats.split_first_mut().expect("each seat has buffers");
        let top = self.uniform.state.total();
        if !IS_LAST {
            seat.find_others();
        }
        let node =
            slot.get_or_insert_with(|| self.new_node(place, seat.others::<IS_LAST>().weights()));
        let mut calls = CallSet::between(0, top).without(place.taken);
        if self.update.is_some_and(|it| !it.is_unpruned()) {
            calls.0 &= node.active.0;
        }
        let visited = CallSet(calls.0 & CallSet::between(0, top >> u8::from(place.is_symmetric)).0);
        for group in 0..seat.groups {
            seat.start_values::<IS_LAST>(group, visited);
        }
        if !IS_LAST {
            self.visit_replies(node, place, visited, seat, deeper);
        }
        if place.is_symmetric {
            seat.mirror_values();
        }
        // The fists' values are added to their mirror image, which would count this state twice.
        let share = if place.is_symmetric { 0.5 } else { 1.0 };
        let update = self.update.filter(|update| update.includes(seat.index));
        let (mut support, mut active) = (CallSet::default(), CallSet::default());
        for group in 0..seat.groups {
            let mut earlier = Lanes::ZERO;
            for (&call, gain) in self.calls[..seat.index].iter().zip(seat.gains) {
                earlier += seat
                    .others::<IS_LAST>()
                    .completing(call.into(), LANES * group)
                    * gain;
            }
            let range = group * seat.totals..(group + 1) * seat.totals;
            let choices = Choices {
                actions: calls,
                legal: &seat.legal[range.clone()],
                values: &seat.values[range],
                held: load(&seat.fist, LANES * group),
                scale: seat.scale * place.mass,
            };
            let played = match &update {
                Some(update) => {
                    let updated = update.apply(node.group(group), choices, &mut seat.scratch);
                    (support.0, active.0) =
                        (support.0 | updated.support.0, active.0 | updated.active.0);
                    updated.value
                }
                None => {
                    let [played, best] = choices.played_and_best(node.group(group));
                    seat.best_fist_values[group] += (earlier + best) * share;
                    played
                }
            };
            seat.fist_values[group] += (earlier + played) * share;
        }
        if update.is_some() {
            (node.support, node.active) = (support, active);
        }
        if place.is_symmetric {
            node.symmetrise();
        }
        seat.fill_table::<IS_LAST>(table, node, place.is_symmetric);
    }

    /// Finds the win table after each of the calls `visited`, and adds its worth to that call's values.
    #[inline(always)]
    fn visit_replies(
        &mut self,
        node: &mut RegretNode,
        place: Place,
        visited: CallSet,
        seat: &mut Seat,
        deeper: &mut [Seat],
    ) {
        let (top, mut unanswered) = (self.uniform.state.total(), CallSet::default());
        for call in visited.iter() {
            let mut weight = 0.0;
            for group in 0..seat.groups {
                let weights = node.chances(call, group) * load(&seat.fist, LANES * group);
                seat.weights[LANES * group..][..LANES].copy_from_slice(weights.as_array());
                weight += total(weights);
            }
            let next = Place {
                taken: place.taken.with(call),
                mass: place.mass * weight,
                is_symmetric: place.is_symmetric && call == top - call,
            };
            let reply = &mut node.next[usize::from(call)];
            let after = &mut seat.tables[usize::from(call) * seat.after..][..seat.after];
            // The average strategy must be updated even where the others do not reach.
            if next.mass > MIN_REACH
                || (reply.is_some() && self.update.is_some_and(|it| it.averages()))
            {
                let sums = deeper[0].sums;
                deeper[0]
                    .reach
                    .convolve(sums, &seat.reach, &seat.weights[..seat.hands]);
                self.calls[seat.index] = call;
                match deeper.len() {
                    1 => self.visit::<true>(reply, next, after, deeper),
                    _ => self.visit::<false>(reply, next, after, deeper),
                }
            } else if reply.is_none() && self.uniform.rule == Calls::Any {
                unanswered = unanswered.with(call);
                continue;
            } else {
                self.fill_off_path(
                    reply.as_deref(),
                    next.taken,
                    after,
                    deeper,
                    next.is_symmetric,
                );
            }
            seat.add_later_wins(call);
        }
        if !unanswered.is_empty() {
            seat.add_uniform_wins(unanswered, place.taken, place.mass);
        }
        seat.unanswered = unanswered;
        seat.taken = place.taken;
    }

    /// Sets the win table of a public state that only a deviation reaches. Nothing is updated there.
    fn fill_off_path(
        &mut self,
        node: Option<&RegretNode>,
        taken: CallSet,
        table: &mut [f32],
        seats: &mut [Seat],
        is_symmetric: bool,
    ) {
        let (seat, deeper) = seats.split_first_mut().expect("each seat has buffers");
        let Some(node) = node else {
            let exact = &mut self.scratch[..self.uniform.size(seat.index)];
            self.uniform.fill_uniform(exact, taken);
            for (row, exact) in table.chunks_mut(seat.stride).zip(exact.chunks(seat.sums)) {
                row.iter_mut()
                    .zip(exact)
                    .for_each(|(it, &exact)| *it = exact as f32);
            }
            return;
        };
        if deeper.is_empty() {
            return seat.fill_table::<true>(table, node, is_symmetric);
        }
        let top = self.uniform.state.total();
        for call in node
            .support
            .iter()
            .take_while(|&call| call <= top >> u8::from(is_symmetric))
        {
            let after = &mut seat.tables[usize::from(call) * seat.after..][..seat.after];
            let is_middle = is_symmetric && call == top - call;
            self.fill_off_path(node.reply(call), taken.with(call), after, deeper, is_middle);
        }
        seat.unanswered = CallSet::default();
        seat.fill_table::<false>(table, node, is_symmetric);
    }
}
