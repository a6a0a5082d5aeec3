//! Charts of how a policy plays, what it is worth, and where it leaks.

use parlor_spoof::{Evaluation, Leak, Policy, RoundPolicy, State};

use super::calls::Caller;
use super::grid::{CALL, Chart, FIST, Grid, PLACE, Row, STATE};
use super::words::{NEVER, PLACES};
use crate::heat_map::Scale;

fn fist_chances(round: &RoundPolicy, seat: usize) -> impl Iterator<Item = (u8, f64)> {
    let chance = move |hand: u8| (hand, round.fist_chances(seat)[usize::from(hand)]);
    round.state().legal_fists(seat).iter().map(chance)
}

/// How each seat fills its fist in one state.
pub fn fists(round: &RoundPolicy) -> Chart {
    let state = round.state();
    let row = |seat: usize| Row::new(seat + 1, fist_chances(round, seat));
    let grid = Grid {
        down: PLACE,
        across: FIST,
        columns: 0..=state.tokens().iter().copied().max().unwrap_or(0),
        rows: (0..state.players()).map(row).collect(),
        measure: "probability",
    };
    let caption = "How often each player hides each number of tokens.";
    let title = format!("The fists in {state}");
    grid.chart(&format!("fists-{state}"), &title, caption)
}

/// How one seat fills its fist in each of `states`.
pub fn fists_by_state(policy: &Policy, states: &[Leak], seat: usize) -> Chart {
    let states = states.iter().filter(|it| seat < it.state.players());
    let row = |it: &Leak| {
        Some(Row::new(it.state, fist_chances(policy.round(it.state)?, seat)).marked(it.visits))
    };
    let held = states.clone().map(|it| it.state.tokens()[seat]);
    let grid = Grid {
        down: STATE,
        across: FIST,
        columns: 0..=held.max().unwrap_or(0),
        rows: states.filter_map(row).collect(),
        measure: "probability",
    };
    let place = PLACES[seat];
    let title = format!("The fist of the {place} caller");
    let caption =
        format!("Each row shows how often the player who calls {place} hides each number.");
    grid.chart(&format!("fists-{place}"), &title, &caption)
}

/// The second caller's reply to each of `openings`, the commonest first.
pub fn replies(policy: &Policy, round: &RoundPolicy, opener: &Caller, openings: usize) -> Chart {
    let state = round.state();
    let mut calls = Vec::from_iter(0..=state.total());
    let share = |&call: &u8| (opener.share(call) / NEVER).floor() as u32;
    calls.sort_by_key(|it| std::cmp::Reverse(share(it)));
    let rows = |heard: u8| {
        fist_chances(round, 1).map(move |(hand, held)| {
            let legal = (policy.rules().calls).legal(state, 1, hand, [heard].into_iter().collect());
            let chances = (0..).zip(policy.call_chances(state, hand, &[heard]));
            let row = Row::new(
                format!("{heard}, {hand}"),
                chances.filter(|it| legal.contains(it.0)),
            );
            row.reached(opener.share(heard) * held)
        })
    };
    let grid = Grid {
        down: ("call heard, and fist", "heard_and_hand"),
        across: CALL,
        columns: 0..=state.total(),
        rows: calls.into_iter().take(openings).flat_map(rows).collect(),
        measure: "probability",
    };
    let caption = "Each row shows the second player's calls after hearing the first number and \
        holding the second. Beside it is how often that happens.";
    let title = format!("The reply in {state}");
    grid.chart(&format!("reply-{state}"), &title, caption)
}

/// Every seat's value in every state; for two players the opener's, by both players' tokens.
pub fn state_values(evaluation: &Evaluation) -> Chart {
    let (states, name) = (&evaluation.states, "values");
    if evaluation.values.len() > 2 || states[0].state.is_starred() {
        let row = |it: &parlor_spoof::StateValues| Row::new(it.state, (1..).zip(it.values.clone()));
        let grid = Grid {
            down: STATE,
            across: PLACE,
            columns: 1..=evaluation.values.len() as u8,
            rows: states.iter().map(row).collect(),
            measure: "value",
        };
        let caption = "What the rest of the game is worth to each player, from each state.";
        return grid.chart(name, "The value of each state", caption);
    }
    let most = |seat: usize| {
        let held = states.iter().map(|entry| entry.state.tokens()[seat]);
        held.max().unwrap_or(1)
    };
    let row = |tokens: u8| {
        let with_those = states
            .iter()
            .filter(|entry| entry.state.tokens()[0] == tokens);
        Row::new(
            tokens,
            with_those.map(|entry| (entry.state.tokens()[1], entry.values[0])),
        )
    };
    let grid = Grid {
        down: ("the opener's tokens", "opener_tokens"),
        across: ("the other player's tokens", "other_tokens"),
        columns: 1..=most(1),
        rows: (1..=most(0)).map(row).collect(),
        measure: "value",
    };
    let caption = "How often the player who calls first goes on to win, from each state.";
    grid.chart(name, "The opener's chance of winning", caption)
}

/// The worst first.
pub fn leaks(start: State, leaks: &[Leak]) -> Chart {
    let mut leaks = leaks.to_vec();
    let worst = |leak: &Leak| leak.gains.iter().copied().fold(0.0, f64::max);
    leaks.sort_by(|a, b| worst(b).total_cmp(&worst(a)));
    let row = |it: &Leak| Row::new(it.state, (1..).zip(it.gains.clone())).marked(it.visits);
    let grid = Grid {
        down: STATE,
        across: ("the best responder's place in the order", "place"),
        columns: 1..=start.players() as u8,
        rows: leaks.iter().map(row).collect(),
        measure: "gain",
    };
    let caption = "What a player who knows this strategy gains in each state, in games, given \
        how often the state arises. The squares add up to the NashConv.";
    let mut chart = grid.chart("leaks", "Where a best response gains", caption);
    // Rounding error must not look like a leak.
    chart.map.scale = Scale::UpTo(leaks.first().map_or(0.0, worst).max(0.01));
    chart
}
