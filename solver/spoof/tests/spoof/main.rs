//! Tests of the public interface, as one executable.

mod advice;
mod brute_force;
mod conversions;
mod coverage;
mod evaluation;
mod game_trees;
mod methods;
mod policies;
mod responses;
mod simple_policies;
mod two_players;

use parlor_spoof::{
    AfterDraw, AfterHit, CallSet, Calls, Decision, Ending, FirstFist, OnHit, Policy, PolicyBuilder,
    Preset, Row, Rules, State, evaluate,
};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

/// The book's game with each ending, draw and rule for calls. Then seven of those with each mix of
/// the other options, and the presets.
fn rule_sets(tokens: &[u8]) -> Vec<Rules> {
    let mut sets = Vec::new();
    for &ending in Ending::ALL {
        for &after_draw in AfterDraw::ALL {
            for &calls in Calls::ALL {
                let mut rules = Rules::new(tokens).unwrap();
                (rules.ending, rules.after_draw, rules.calls) = (ending, after_draw, calls);
                sets.push(rules);
            }
        }
    }
    for mix in 1..8 {
        let mut rules = sets[mix * 3 % 8].with_first_fist(FirstFist::ALL[mix % 2]);
        (rules.on_hit, rules.after_hit) = (OnHit::ALL[mix / 2 % 2], AfterHit::ALL[mix / 4]);
        sets.push(rules);
    }
    let book = sets[0];
    sets.extend(Preset::ALL[1..].iter().map(|&it| book.with_preset(it)));
    sets
}

fn states(rules: &Rules) -> Vec<State> {
    let evaluation = evaluate(rules, &Policy::uniform(rules).unwrap()).unwrap();
    evaluation.states.iter().map(|entry| entry.state).collect()
}

/// A policy with pure, mixed and missing decisions.
fn random_policy(rules: &Rules, rng: &mut ChaCha8Rng) -> Policy {
    let mut builder = PolicyBuilder::new(rules).unwrap();
    let mut decide = |state, seat, decision: Decision, legal: CallSet| {
        let mut weights: Vec<f64> = legal
            .iter()
            .map(|_| rng.random_range(-2..3).max(0).into())
            .collect();
        weights[rng.random_range(0..legal.len())] += 1.0;
        let total: f64 = weights.iter().sum();
        if rng.random_bool(0.7) {
            for (action, weight) in legal.iter().zip(weights) {
                builder
                    .add(0, Row::new(state, seat, decision, action, weight / total))
                    .unwrap();
            }
        }
    };
    for state in states(rules) {
        let mut sequences = vec![Vec::new()];
        for seat in 0..state.players() {
            decide(state, seat, Decision::Fist, state.legal_fists(seat));
            // Whole subtrees are left out too.
            for calls in sequences
                .iter()
                .filter(|calls: &&Vec<u8>| !calls.contains(&1))
            {
                for hand in state.legal_fists(seat).iter() {
                    let legal =
                        rules
                            .calls
                            .legal(state, seat, hand, calls.iter().copied().collect());
                    decide(state, seat, Decision::Call { hand, calls }, legal);
                }
            }
            sequences = (sequences.iter())
                .flat_map(|calls| {
                    let free = (0..=state.total()).filter(|call| !calls.contains(call));
                    free.map(|call| [&calls[..], &[call]].concat())
                })
                .collect();
        }
    }
    builder.finish().unwrap()
}

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(found.len(), expected.len());
    let close = found
        .iter()
        .zip(expected)
        .all(|(a, b)| (a - b).abs() <= tolerance);
    assert!(close, "found {found:?}, expected {expected:?}");
}
