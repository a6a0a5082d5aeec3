use std::collections::{BTreeMap, BTreeSet};

use parlor_spoof::{Decision, Efg, Policy, PolicyBuilder, Row, Rules, evaluate};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::{assert_close, random_policy, rule_sets};

const ONE: u128 = 10u128.pow(36);

/// The payoffs as written, by the name of the result.
fn payoffs(rules: &Rules, policy: Option<&Policy>) -> BTreeMap<String, Vec<String>> {
    let mut text = Vec::new();
    let efg = Efg::new(rules, policy).unwrap();
    efg.write_to(&mut text).unwrap();
    let text = String::from_utf8(text).unwrap();
    let leaves: BTreeSet<&str> = text.lines().filter(|line| line.starts_with("t ")).collect();
    let read = |line: &str| {
        let numbers = line.split(['{', '}']).nth(1).unwrap().split_whitespace();
        let name = line.split('"').nth(3).unwrap();
        (name.to_owned(), numbers.map(str::to_owned).collect())
    };
    leaves.into_iter().map(read).collect()
}

/// The different sums of payoffs, read exactly.
fn sums(rules: &Rules, policy: Option<&Policy>) -> Vec<u128> {
    let exact = |text: &String| {
        let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
        let payoff: u128 = format!("{whole}{fraction:0<36}").parse().unwrap();
        assert!(payoff <= ONE, "{text}");
        payoff
    };
    let sum = |payoffs: Vec<String>| payoffs.iter().map(exact).sum();
    Vec::from_iter(BTreeSet::from_iter(
        payoffs(rules, policy).into_values().map(sum),
    ))
}

/// Uniform play, except that every round in the two-player `states` is drawn.
fn stalling_in(rules: &Rules, states: &[&str]) -> Policy {
    let mut builder = PolicyBuilder::new(rules).unwrap();
    for state in states {
        for (seat, calls, call) in [(0, &[][..], 1), (1, &[1], 2)] {
            for (decision, action) in [
                (Decision::Fist, 0),
                (Decision::Call { hand: 0, calls }, call),
            ] {
                let row = Row::new(state.parse().unwrap(), seat, decision, action, 1.0);
                builder.add(0, row).unwrap();
            }
        }
    }
    builder.finish().unwrap()
}

#[test]
fn the_game_tree_has_every_play_and_information_set() {
    let mut text = Vec::new();
    Efg::new(&Rules::new(&[3, 3]).unwrap(), None)
        .unwrap()
        .write_to(&mut text)
        .unwrap();
    let text = String::from_utf8(text).unwrap();
    let sets: BTreeSet<&str> = text.lines().filter(|line| line.starts_with("p ")).collect();
    assert_eq!(
        (
            text.lines().filter(|line| line.starts_with("t ")).count(),
            sets.len()
        ),
        (672, 34)
    );
    // Both hands are 0 on the first branch, so the opener's call of 0 is right.
    assert_eq!(
        text.lines().find(|line| line.starts_with("t ")),
        Some("t \"\" 1 \"seat 0 is right\" { 1 0 }")
    );
}

#[test]
fn payoffs_add_up_to_exactly_the_prizes() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for tokens in [&[3, 3][..], &[1, 9], &[2, 1, 2], &[1, 2, 1, 1]] {
        for rules in rule_sets(tokens) {
            let prizes = if rules.has_one_winner() {
                1
            } else {
                tokens.len() as u128 - 1
            };
            let policy = random_policy(&rules, &mut rng);
            assert_eq!(sums(&rules, Some(&policy)), [prizes * ONE], "{rules}");
            if rules.after_draw.name() == "same" && !rules.start.is_starred() {
                let draw = &payoffs(&rules, Some(&policy))["draw"];
                let draw: Vec<f64> = draw.iter().map(|text| text.parse().unwrap()).collect();
                assert_close(&draw, &evaluate(&rules, &policy).unwrap().values, 1e-14);
            }
        }
    }
}

#[test]
fn a_shared_draw_adds_up_to_exactly_one() {
    for rules in ["1-1-1", "1-1-1 last-loses", "1-1-1-1-1"] {
        let mut rules: Rules = rules.parse().unwrap();
        assert_eq!(sums(&rules, None), [ONE]);
        rules.single_round = true;
        assert_eq!(sums(&rules, Some(&Policy::uniform(&rules).unwrap())), [ONE]);
    }
}

#[test]
fn a_game_that_may_never_end_is_constant_sum_only_if_it_really_is() {
    let rules = Rules::new(&[2, 1]).unwrap();
    assert_eq!(sums(&rules, Some(&stalling_in(&rules, &["1-1"]))).len(), 3);

    // One player always gets out, and the other two never do.
    let rules: Rules = "1-1-1 last-loses next".parse().unwrap();
    assert_eq!(sums(&rules, Some(&stalling_in(&rules, &["1-1"]))), [ONE]);
}
