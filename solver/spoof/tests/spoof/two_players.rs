use parlor_spoof::{AfterDraw, AfterHit, Calls, OnHit, Rules, SolveOptions, solve};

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
        // A winner who opens has shed a token, so only a draw leaves the opener with all five.
        let plain = match (rules.on_hit, rules.after_hit, rules.after_draw) {
            (OnHit::Leave, ..) => 1,
            (_, AfterHit::Winner, AfterDraw::Same) => 21,
            _ => 25,
        };
        assert_eq!(
            evaluation.states.len(),
            plain + usize::from(rules.start.is_starred())
        );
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

#[test]
fn equal_choices_are_treated_equally() {
    let rules = Rules::new(&[3, 3]).unwrap();
    let policy = solve(&rules, &SolveOptions::default()).unwrap().policy;
    for state in crate::states(&rules) {
        for seat in 0..2 {
            let fists = policy.round(state).unwrap().fist_chances(seat);
            assert_close(fists, &Vec::from_iter(fists.iter().rev().copied()), 1e-12);
        }
    }
    for seat in 0..2 {
        let fists = policy.round(rules.start).unwrap().fist_chances(seat);
        assert_close(fists, &[0.25; 4], 1e-9);
    }
    for hand in 0..=3 {
        assert_close(
            &policy.call_chances(rules.start, hand, &[])[3..=3],
            &[1.0],
            1e-9,
        );
    }
}

#[test]
fn without_impossible_calls_the_equilibrium_guarantees_its_values() {
    for rules in rule_sets(&[3, 3])
        .into_iter()
        .filter(|it| it.calls == Calls::Possible)
    {
        let evaluation = solve(&rules, &SolveOptions::default()).unwrap().evaluation;
        assert_close(
            &evaluation.guaranteed_values.unwrap(),
            &evaluation.values,
            1e-9,
        );
    }
}

#[test]
fn a_safe_policy_guarantees_nearly_the_values() {
    for (index, rules) in rule_sets(&[3, 3]).into_iter().enumerate() {
        let mut options = SolveOptions::default();
        let values = solve(&rules, &options).unwrap().evaluation.values;
        let slack = [1e-2, 1e-4, 1e-6][index % 3];
        options.safe = Some(slack);
        let safe = solve(&rules, &options).unwrap().evaluation;
        assert_close(&safe.guaranteed_values.unwrap(), &values, slack);
    }
}
