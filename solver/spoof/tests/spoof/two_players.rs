use parlor_spoof::{Rules, SolveOptions, solve};

use crate::{assert_close, rule_sets};

#[test]
fn values_match_the_table() {
    let table = include_str!("../data/two-player-values.csv");
    for line in table.lines().skip(1) {
        let fields: Vec<&str> = line.split(',').collect();
        let mut rules =
            Rules::new(&[fields[2].parse().unwrap(), fields[3].parse().unwrap()]).unwrap();
        rules.after_draw = fields[0].parse().unwrap();
        rules.calls = fields[1].parse().unwrap();
        let value: f64 = fields[4].parse().unwrap();
        let evaluation = solve(&rules, &SolveOptions::default()).unwrap().evaluation;
        assert_close(&evaluation.values, &[value, 1.0 - value], 1e-11);
    }
}

#[test]
fn every_state_up_to_five_tokens_is_an_equilibrium() {
    for rules in rule_sets(&[5, 5]) {
        let evaluation = solve(&rules, &SolveOptions::default()).unwrap().evaluation;
        assert_eq!(evaluation.states.len(), 25);
        for entry in evaluation.states {
            assert_close(&entry.best_response_values, &entry.values, 1e-11);
        }
    }
}

#[test]
fn large_rounds_are_solved_too() {
    let solution = solve(&Rules::new(&[3, 14]).unwrap(), &SolveOptions::default()).unwrap();
    assert!(solution.evaluation.nash_conv < 1e-9);
}

#[test]
fn single_rounds_have_the_known_values() {
    // As +1, -1 and 0 for a draw.
    for (tokens, margin) in [
        ([3, 3], 0.0),
        ([1, 2], -0.2),
        ([1, 3], -0.25),
        ([2, 3], -1.0 / 7.0),
    ] {
        let mut rules = Rules::new(&tokens).unwrap();
        rules.single_round = true;
        let evaluation = solve(&rules, &SolveOptions::default()).unwrap().evaluation;
        assert_close(
            &evaluation.values,
            &[(1.0 + margin) / 2.0, (1.0 - margin) / 2.0],
            1e-12,
        );
        assert!(evaluation.nash_conv < 1e-12);
    }
}

#[test]
fn no_reply_is_ruled_out_by_its_own_hand() {
    let solution = solve(&Rules::new(&[4, 3]).unwrap(), &SolveOptions::default()).unwrap();
    let check = |row: parlor_spoof::Row| match row.decision {
        parlor_spoof::Decision::Call { hand, calls: [_] }
            if !(hand..=hand + row.state.tokens()[0]).contains(&row.action) =>
        {
            Err(format!("{row:?}"))
        }
        _ => Ok(()),
    };
    assert_eq!(solution.policy.for_each_row(check), Ok(()));
}
