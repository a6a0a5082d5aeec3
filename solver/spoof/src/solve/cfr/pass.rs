//! One walk over a round's calls, carrying a vector over sums of fists instead of visiting each.
//!
//! A seat is updated on the way back up, so when one walk updates them all, each answers the later
//! seats' newest play.

use super::tree::{Choice, Tree};
use super::update::Update;
use crate::evaluate::followers::Followers;
use crate::game::Stakes;
use crate::solve::first_guess::likeliest;
use crate::state::BySeat;
use crate::sums::{at_difference, convolve_into, dot};
use crate::{CallSet, Calls, MAX_PLAYERS};

/// What a walk saw.
pub(super) struct Reading {
    /// Each seat's chance of calling the total.
    pub wins: BySeat,
    /// The sum over seats of what a best response gains in this one round. Exact only for a walk
    /// that updates nothing.
    pub gain: f64,
}

/// One seat's working room, reused from node to node.
#[derive(Default)]
struct Bench {
    /// The weights of the sum of all other fists.
    others: Vec<f64>,
    weights: Vec<f64>,
    next_reach: Vec<f64>,
    /// The later seats' win table after each call.
    tables: Vec<f64>,
    worths: Vec<f64>,
    /// The worth of each fist so far, under the current play and with the best calls.
    fist_worths: Vec<f64>,
    fist_bests: Vec<f64>,
}

pub(super) struct Walker {
    followers: Followers,
    scratch: Vec<f64>,
    /// Each seat's gain over a draw, by winner.
    gains: Stakes,
    /// The spread of each seat's gains.
    scales: BySeat,
    calls: [u8; MAX_PLAYERS],
    update: Option<Update>,
}

impl Walker {
    pub fn new(tree: &Tree, rule: Calls) -> Self {
        let followers = Followers::new(tree.state, rule, tree.fist_chances(false));
        Self {
            scratch: followers.scratch(),
            followers,
            gains: Stakes::default(),
            scales: BySeat::default(),
            calls: [0; MAX_PLAYERS],
            update: None,
        }
    }

    /// Walks `tree`, adding nodes for the calls newly in use, and applies `update` if there is one.
    pub fn walk(
        &mut self,
        tree: &mut Tree,
        stakes: &Stakes,
        after_draw: &BySeat,
        update: Option<Update>,
    ) -> Reading {
        let (state, players) = (tree.state, tree.state.players());
        self.update = update;
        self.followers
            .set_fists(tree.fist_chances(false), update.is_none());
        for seat in 0..players {
            self.gains[seat] = stakes[seat].map(|stake| stake - after_draw[seat]);
            self.scales[seat] = self.gains[seat][..players]
                .iter()
                .fold(0.0, |most, gain| gain.abs().max(most));
        }
        let totals = usize::from(state.total()) + 1;
        let bench = |seat| Bench {
            tables: vec![0.0; totals * self.followers.size(seat + 1)],
            worths: vec![0.0; totals * state.hands(seat)],
            fist_worths: vec![0.0; state.hands(seat)],
            fist_bests: vec![0.0; state.hands(seat)],
            ..Bench::default()
        };
        let mut benches: Vec<Bench> = (0..players).map(bench).collect();
        let mut reading = Reading {
            wins: BySeat::default(),
            gain: 0.0,
        };
        self.visit(
            &mut tree.opening,
            CallSet::default(),
            &[1.0],
            &mut reading.wins[..players],
            &mut benches,
        );
        for (seat, (bench, fist)) in benches.iter().zip(&mut tree.fists).enumerate() {
            let best = bench.fist_bests.iter().copied().fold(f64::MIN, f64::max);
            reading.gain += best - dot(&bench.fist_worths, &self.followers.fists[seat]);
            if let Some(update) = update.filter(|update| update.includes(seat)) {
                let hands = CallSet::between(0, state.tokens()[seat]);
                update.apply(
                    fist,
                    0,
                    1.0,
                    hands,
                    &bench.fist_worths,
                    update.restraint.fist_steadiness * self.scales[seat],
                );
            }
        }
        reading
    }

    /// Visits a situation that play reaches, and sets `table` to the win table from there on.
    fn visit(
        &mut self,
        slot: &mut Option<Box<Choice>>,
        taken: CallSet,
        reach: &[f64],
        table: &mut [f64],
        benches: &mut [Bench],
    ) {
        let (state, rule, seat) = (self.followers.state, self.followers.rule, taken.len());
        let (bench, deeper) = benches
            .split_first_mut()
            .expect("there is a bench for each seat");
        let (hands, size, gains) = (
            state.hands(seat),
            self.followers.size(seat + 1),
            self.gains[seat],
        );
        let legal = |hand: usize| rule.legal(state, seat, hand as u8, taken);
        convolve_into(&mut bench.others, reach, &self.followers.later[seat]);
        let choice = slot.get_or_insert_with(|| {
            // A new node starts by calling the likeliest total, which keeps the tree narrow.
            let mut choice = Choice::of_call(state, seat);
            for hand in 0..hands {
                choice.set(likeliest(legal(hand), &bench.others, hand), hand, 1.0);
            }
            Box::new(choice)
        });
        let idle = match self.update {
            Some(update) if !update.explores() => CallSet(!choice.in_play.0),
            _ => CallSet::default(),
        };
        let legal = |hand: usize| legal(hand).without(idle);
        for call in CallSet::between(0, state.total())
            .without(taken)
            .without(idle)
            .iter()
        {
            let after = &mut bench.tables[usize::from(call) * size..][..size];
            if !deeper.is_empty() {
                bench.weights.clear();
                bench.weights.extend(
                    choice
                        .chances(call)
                        .zip(&self.followers.fists[seat])
                        .map(|(a, b)| a * b),
                );
                // An average must also count the iterations in which a situation is not reached.
                let is_averaged =
                    self.update.is_some_and(Update::averages) && choice.reply(call).is_some();
                if is_averaged || bench.weights.iter().any(|&weight| weight > 0.0) {
                    convolve_into(&mut bench.next_reach, reach, &bench.weights);
                    self.calls[seat] = call;
                    self.visit(
                        &mut choice.next[usize::from(call)],
                        taken.with(call),
                        &bench.next_reach,
                        after,
                        deeper,
                    );
                } else {
                    look(
                        &mut self.followers,
                        choice.reply(call),
                        taken.with(call),
                        after,
                        &mut self.scratch,
                    );
                }
            }
            for (hand, worth) in bench.worths[usize::from(call) * hands..][..hands]
                .iter_mut()
                .enumerate()
            {
                let later = self
                    .followers
                    .later_wins(seat, hand, reach, after)
                    .zip(&gains[seat + 1..]);
                let own = gains[seat] * at_difference(&bench.others, call, hand);
                *worth = later.fold(own, |sum, (chance, gain)| sum + chance * gain);
            }
        }
        let scale = self.scales[seat] * reach.iter().sum::<f64>();
        let update = self.update.filter(|update| update.includes(seat));
        if update.is_some() {
            (choice.used, choice.in_play) = Default::default();
        }
        for hand in 0..hands {
            let worth = |call: u8| bench.worths[usize::from(call) * hands + hand];
            let earlier = self.calls[..seat].iter().zip(gains);
            let earlier: f64 = earlier
                .map(|(&call, gain)| gain * at_difference(&bench.others, call, hand))
                .sum();
            match update {
                Some(update) => update.apply(
                    choice,
                    hand,
                    self.followers.fists[seat][hand],
                    legal(hand),
                    &bench.worths,
                    scale,
                ),
                None => {
                    bench.fist_bests[hand] +=
                        earlier + legal(hand).iter().map(worth).fold(f64::MIN, f64::max);
                }
            }
            let (used, play) = (choice.used, choice.planes().play);
            let played = used
                .iter()
                .map(|call| f64::from(play[usize::from(call) * hands + hand]) * worth(call));
            bench.fist_worths[hand] += earlier + played.sum::<f64>();
        }
        table.fill(0.0);
        for call in choice.used.iter() {
            let after = &bench.tables[usize::from(call) * size..][..size];
            self.followers
                .add_branch(table, seat, call, choice.chances(call), after);
        }
    }
}

/// Sets the win table of a situation that only a deviation reaches, where nothing is learnt.
fn look(
    followers: &mut Followers,
    choice: Option<&Choice>,
    taken: CallSet,
    table: &mut [f64],
    scratch: &mut [f64],
) {
    let Some(choice) = choice else {
        return followers.fill_uniform(table, taken);
    };
    let seat = taken.len();
    let (after, scratch) = scratch.split_at_mut(followers.size(seat + 1));
    table.fill(0.0);
    for call in choice.used.iter() {
        if !after.is_empty() {
            look(
                followers,
                choice.reply(call),
                taken.with(call),
                after,
                scratch,
            );
        }
        followers.add_branch(table, seat, call, choice.chances(call), after);
    }
}
