use std::collections::HashSet;

use parlor_spoof::{
    Coverage, Decision, Policy, PolicyBuilder, Row, Rules, SolveOptions, TableError, solve,
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{rule_sets, states};

/// A table of the opener's fists: the state, the tokens hidden and the probability.
fn from_fists(rules: &str, rows: &[(&str, u8, f64)]) -> Result<(Policy, Coverage), TableError> {
    let mut builder = PolicyBuilder::new(&rules.parse().unwrap()).unwrap();
    for &(state, fist, chance) in rows {
        builder.add(
            2,
            Row::new(state.parse().unwrap(), 0, Decision::Fist, fist, chance),
        )?;
    }
    builder.finish_with_coverage()
}

#[test]
fn rounding_at_either_end_is_accepted_and_removed() {
    let with = |one, zero| from_fists("3-3", &[("3-3", 0, one), ("3-3", 1, zero)]);
    let exact = with(1.0, 0.0).unwrap().0.to_bytes();
    for (one, zero) in [
        (1.0, -1e-17),
        (1.0 + f64::EPSILON, -f64::EPSILON),
        (1.0, -0.0),
    ] {
        assert_eq!(with(one, zero).unwrap().0.to_bytes(), exact);
    }
    assert!(with(1.0, -1e-6).is_err());
}

#[test]
fn a_table_with_no_row_that_can_apply_is_refused() {
    assert_eq!(from_fists("3-3", &[]), Err(TableError::Empty));
    for rules in ["3-3-3", "2-2", "4-4 single-round"] {
        let error = from_fists(rules, &[("3-3", 0, 1.0)]).unwrap_err();
        assert!(error.to_string().contains("reaches neither"), "{error}");
    }
    let rules = Rules::new(&[3, 3]).unwrap();
    let unchecked = PolicyBuilder::new(&rules).unwrap().finish();
    assert_eq!(unchecked.unwrap(), Policy::uniform(&rules).unwrap());
}

#[test]
fn situations_and_unused_rows_are_counted() {
    let rows = [("3-3", 0, 1.0), ("4-3", 0, 0.5), ("4-3", 1, 0.5)];
    let (_, coverage) = from_fists("3-3 single-round", &rows).unwrap();
    assert_eq!(
        (coverage.situations_given, coverage.situations_filled),
        (1, 33)
    );
    assert_eq!((coverage.filled_chance, coverage.unused_rows), (1.0, 2));
}

#[test]
fn an_exported_solution_never_meets_a_filled_situation() {
    for (rules, is_whole) in [("3-3", true), ("1-1-1-1", false)] {
        let rules = rules.parse().unwrap();
        let solved = solve(&rules, &SolveOptions::default()).unwrap().policy;
        let mut builder = PolicyBuilder::new(&rules).unwrap();
        solved.for_each_row(|row| builder.add(0, row)).unwrap();
        let (_, coverage) = builder.finish_with_coverage().unwrap();
        assert_eq!((coverage.filled_chance, coverage.unused_rows), (0.0, 0));
        assert!(!is_whole || coverage.situations_filled == 0);
    }
}

#[test]
fn the_chance_of_a_filled_situation_is_that_of_simulated_games() {
    const GAMES: u32 = 20_000;
    let mut rng = ChaCha8Rng::seed_from_u64(6);
    let single_round = "2-1-2 single-round".parse().unwrap();
    for rules in rule_sets(&[2, 1, 2]).into_iter().chain([single_round]) {
        // Uniform rows, for all but a few of the situations.
        let (mut builder, mut filled) = (PolicyBuilder::new(&rules).unwrap(), HashSet::new());
        for state in states(&rules) {
            let mut unvisited = vec![Vec::new()];
            while let Some(calls) = unvisited.pop() {
                let (seat, taken) = (calls.len(), calls.iter().copied().collect());
                if seat == state.players() {
                    continue;
                }
                for hand in state.legal_fists(seat).iter() {
                    if calls.iter().copied().eq(0..seat as u8) {
                        let chance = 1.0 / state.legal_fists(seat).len() as f64;
                        builder
                            .add(0, Row::new(state, seat, Decision::Fist, hand, chance))
                            .unwrap();
                    }
                    if rng.random_bool(0.06) {
                        filled.insert((state, hand, calls.clone()));
                        continue;
                    }
                    let legal = rules.calls.legal(state, seat, hand, taken);
                    for call in legal.iter() {
                        let decision = Decision::Call {
                            hand,
                            calls: &calls,
                        };
                        let row = Row::new(state, seat, decision, call, 1.0 / legal.len() as f64);
                        builder.add(0, row).unwrap();
                    }
                }
                let free = (0..=state.total()).filter(|call| !calls.contains(call));
                unvisited.extend(free.map(|call| [&calls[..], &[call]].concat()));
            }
        }
        let (_, coverage) = builder.finish_with_coverage().unwrap();
        assert_eq!(coverage.situations_filled, filled.len() as u64);

        let meets_one = |_: &u32| {
            let mut next = Some(rules.start);
            while let Some(state) = next {
                let (mut calls, mut total) = (Vec::new(), 0);
                for (seat, &tokens) in state.tokens().iter().enumerate() {
                    let hand = rng.random_range(u8::from(state.is_starred())..=tokens);
                    if filled.contains(&(state, hand, calls.clone())) {
                        return true;
                    }
                    let legal =
                        rules
                            .calls
                            .legal(state, seat, hand, calls.iter().copied().collect());
                    calls.extend(legal.iter().nth(rng.random_range(0..legal.len())));
                    total += hand;
                }
                next = rules
                    .after_round(state, calls.iter().position(|&call| call == total))
                    .next();
            }
            false
        };
        let simulated = (0..GAMES).filter(meets_one).count() as f64 / f64::from(GAMES);
        assert!(
            (simulated - coverage.filled_chance).abs() < 0.012,
            "{rules}: {simulated}, {coverage:?}"
        );
    }
}
