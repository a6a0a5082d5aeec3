//! Opponents who play for a game that never ends.

use parlor_spoof::{Decision, Policy, PolicyBuilder, Preset, Row, Rules, State, evaluate};
use parlor_strategies::{Entrant, Table};

/// How often someone is right if the opener hides `hand` and calls `call`, and the others follow
/// `policy`.
fn decided(policy: &Policy, state: State, hands: &[u8], calls: &[u8]) -> f64 {
    let seat = hands.len();
    if seat == state.players() {
        return calls.contains(&hands.iter().sum()).into();
    }
    let mut sum = 0.0;
    for (hand, held) in (0..).zip(policy.round(state).unwrap().fist_chances(seat)) {
        for (call, chance) in (0..).zip(policy.call_chances(state, hand, calls)) {
            if held * chance > 0.0 {
                let (hands, calls) = ([hands, &[hand]].concat(), [calls, &[call]].concat());
                sum += held * chance * decided(policy, state, &hands, &calls);
            }
        }
    }
    sum
}

/// `policy`, except that an opener stalls wherever it can.
fn staller(rules: &Rules, policy: &Policy) -> Policy {
    let mut builder = PolicyBuilder::new(rules).unwrap();
    let mut stalled = Vec::new();
    for state in evaluate(rules, policy)
        .unwrap()
        .states
        .iter()
        .map(|it| it.state)
    {
        let plays = state.legal_fists(0).iter().flat_map(|hand| {
            let calls = rules.calls.legal(state, 0, hand, Default::default());
            calls.iter().map(move |call| (hand, call))
        });
        let mut stalls =
            plays.filter(|&(hand, call)| decided(policy, state, &[hand], &[call]) == 0.0);
        if let Some((hand, call)) = stalls.next() {
            stalled.push(state);
            for (decision, action) in [
                (Decision::Fist, hand),
                (Decision::Call { hand, calls: &[] }, call),
            ] {
                builder
                    .add(0, Row::new(state, 0, decision, action, 1.0))
                    .unwrap();
            }
        }
    }
    let keep = |row: Row| match row.seat == 0 && stalled.contains(&row.state) {
        true => Ok(()),
        false => builder.add(0, row),
    };
    policy.for_each_row(keep).unwrap();
    builder.finish().unwrap()
}

/// The first entrant's mean value, and the share of games in which nobody gets anything.
fn results(rules: Rules, seated: &[Entrant], games: u32) -> (f64, f64) {
    let mut table = Table::new(rules, seated, 3).unwrap();
    let (mut score, mut endless) = (0.0, 0.0);
    for _ in 0..games {
        let values = table.play().values;
        score += values[0] / f64::from(games);
        endless += f64::from(values.iter().all(|&it| it == 0.0)) / f64::from(games);
    }
    (score, endless)
}

#[test]
fn the_worst_staller_stops_the_equilibrium_but_not_the_bots_that_use_it() {
    let rules = Rules::new(&[3, 3]).unwrap();
    let nash = Entrant::built_in("nash", &rules).unwrap();
    let policy = Policy::clone(nash.policy().unwrap());
    let staller = Entrant::from_policy("staller", staller(&rules, &policy), &rules).unwrap();
    let fixed = Entrant::from_policy("fixed", policy, &rules).unwrap();
    assert!(results(rules, &[fixed, staller.clone()], 50).1 > 0.3);
    for bot in ["nash", "restricted-nash", "champion"] {
        let seated = [Entrant::built_in(bot, &rules).unwrap(), staller.clone()];
        let (score, endless) = results(rules, &seated, 400);
        assert!(score > 0.5 && endless == 0.0, "{bot}: {score}, {endless}");
    }
}

#[test]
fn no_table_of_stallers_stops_nash_under_any_rules() {
    for tokens in [&[3, 3][..], &[2, 1, 2], &[1, 2, 1, 1]] {
        for &preset in Preset::ALL {
            let rules = Rules::new(tokens).unwrap().with_preset(preset);
            let nash = Entrant::built_in("nash", &rules).unwrap();
            let stalling = staller(&rules, nash.policy().unwrap());
            let mut seated =
                vec![Entrant::from_policy("staller", stalling, &rules).unwrap(); tokens.len()];
            seated[0] = nash;
            let (score, endless) = results(rules, &seated, 400);
            let prizes = if rules.has_one_winner() {
                1
            } else {
                tokens.len() - 1
            };
            let share = prizes as f64 / tokens.len() as f64;
            assert!(
                score > share - 0.07 && endless == 0.0,
                "{rules}: {score}, {endless}"
            );
        }
    }
}
