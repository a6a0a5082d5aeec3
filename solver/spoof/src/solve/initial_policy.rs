//! The policy that a solve starts from: uniform fists, and then the likeliest total given the calls
//! so far.
//!
//! Unlike uniform play it makes few different calls, so it is quick to evaluate at any table.

use crate::policy::Node;
use crate::sums::{chance_of_total, convolve_into, later_sums};
use crate::{CallSet, Calls, RoundPolicy, State};

pub(super) fn round(state: State, rule: Calls) -> RoundPolicy {
    let fists = RoundPolicy::uniform(state).fists;
    let opening = node(state, rule, &later_sums(&fists), CallSet::default(), &[1.0]);
    RoundPolicy::new(state, fists, opening)
}

/// The likeliest of the `legal` totals for `hand`, given the distribution `others` of the sum of
/// the other hands.
pub(super) fn likeliest(legal: CallSet, others: &[f64], hand: usize) -> u8 {
    let chance = |call: &u8| chance_of_total(others, *call, hand);
    (legal.iter().max_by(|a, b| chance(a).total_cmp(&chance(b)))).expect("some call is legal")
}

fn node(
    state: State,
    rule: Calls,
    later: &[Vec<f64>],
    taken: CallSet,
    reach: &[f64],
) -> Option<Node> {
    let seat = taken.len();
    let (mut others, mut next_reach) = (Vec::new(), Vec::new());
    convolve_into(&mut others, reach, later.get(seat)?);
    let choose = |hand: u8| likeliest(rule.legal(state, seat, hand, taken), &others, hand.into());
    let choices: Vec<u8> = (0..=state.tokens()[seat]).map(choose).collect();
    Some(Node::new(
        choices
            .iter()
            .copied()
            .collect::<CallSet>()
            .iter()
            .map(|call| {
                let by_hand: Vec<f64> = choices
                    .iter()
                    .map(|&choice| f64::from(choice == call))
                    .collect();
                convolve_into(&mut next_reach, reach, &by_hand);
                (
                    call,
                    by_hand,
                    node(state, rule, later, taken.with(call), &next_reach),
                )
            }),
    ))
}
