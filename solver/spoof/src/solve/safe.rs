//! A two-player policy that cannot be stalled.
//!
//! An endless game is worth 0 to both, and in some states no exact equilibrium can force a result.
//! As in any recursive game (Everett, 1957, "Recursive Games"), a strategy that gives up a little
//! can. Here every call that may be right gets a small chance, the largest that the slack allows.

use super::SolveError;
use crate::evaluate::evaluate_checked;
use crate::game::GameGraph;
use crate::policy::Node;
use crate::sums::normalise;
use crate::{CallSet, Calls, Evaluation, Policy, RoundPolicy, State};

/// The least chances to try fall from the first to the last, by the factor.
const FLOORS: [f64; 2] = [0.05, 1e-12];
const FACTOR: f64 = 0.7;

/// `equilibrium`, changed so that it guarantees each seat its value less at most `slack`.
pub(super) fn policy(
    game: &GameGraph,
    equilibrium: &Policy,
    values: &[f64],
    slack: f64,
) -> Result<(Policy, Evaluation), SolveError> {
    let attempt = |(floor, from_seat): (f64, usize)| {
        let round = |state| {
            let round: &RoundPolicy = equilibrium
                .round(state)
                .expect("the policy covers the game");
            let opening = floored(
                game.rules.calls,
                state,
                round.opening.as_ref(),
                CallSet::default(),
                (floor, from_seat),
            );
            RoundPolicy::new(state, round.fists.clone(), opening)
        };
        let policy = Policy::new(game.rules, game.states().map(round));
        let evaluation = evaluate_checked(game, &policy);
        let guarantees = evaluation.guaranteed_values.iter().flatten();
        let is_safe = guarantees
            .zip(values)
            .all(|(least, value)| value - least <= slack);
        is_safe.then_some((policy, evaluation))
    };
    let floors = std::iter::successors(Some(FLOORS[0].min(20.0 * slack)), |it| Some(it * FACTOR));
    let floors = floors.take_while(|&it| it > FLOORS[1]);
    // Often the equilibrium is safe as it is, and otherwise only its replies need to change.
    let attempts = [1, 0]
        .into_iter()
        .flat_map(|seat| floors.clone().map(move |it| (it, seat)));
    let found = [(0.0, 2)].into_iter().chain(attempts).find_map(attempt);
    found.ok_or(SolveError::NoGuarantee(slack))
}

/// From the seat `from_seat` on, each call that may be right has a chance of about `floor` at least.
fn floored(
    rule: Calls,
    state: State,
    node: Option<&Node>,
    taken: CallSet,
    (floor, from_seat): (f64, usize),
) -> Option<Node> {
    let seat = Some(taken.len()).filter(|&seat| seat < 2)?;
    let (own, calls) = (
        Node::or_uniform(node, rule, state, taken),
        0..=state.total(),
    );
    let mut by_call = Vec::from_iter(
        calls
            .clone()
            .map(|it| own.chances_of(it, state.hands(seat))),
    );
    for hand in (0..state.hands(seat)).filter(|_| seat >= from_seat) {
        let possible = Calls::Possible.legal(state, seat, hand as u8, taken);
        let raised =
            |(call, it): (u8, &Vec<f64>)| it[hand].max(floor * f64::from(possible.contains(call)));
        let mut chances = Vec::from_iter(calls.clone().zip(&by_call).map(raised));
        normalise(&mut chances);
        (by_call.iter_mut().zip(chances)).for_each(|(it, chance)| it[hand] = chance);
    }
    let free = calls.zip(by_call).filter(|it| !taken.contains(it.0));
    Some(Node::new(free.map(|(call, chances)| {
        (
            call,
            chances,
            floored(
                rule,
                state,
                own.reply(call),
                taken.with(call),
                (floor, from_seat),
            ),
        )
    })))
}
