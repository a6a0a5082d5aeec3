use parlor_spoof::{
    Decision, PolicyBuilder, Question, Row, Rules, SolveOptions, advise, evaluate, solve,
};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::{assert_close, random_policy, rule_sets};

#[test]
fn action_values_average_to_the_seats_value() {
    let mut rng = ChaCha8Rng::seed_from_u64(5);
    for rules in rule_sets(&[2, 1, 2]) {
        let policy = random_policy(&rules, &mut rng);
        let mean = |question| -> f64 {
            let actions = advise(&rules, &policy, question).unwrap().actions;
            actions
                .iter()
                .map(|advice| advice.probability * advice.worth)
                .sum()
        };
        let by_fists = [0, 1, 2].map(|seat| mean(Question::Fist { seat }));
        assert_close(&by_fists, &evaluate(&rules, &policy).unwrap().values, 1e-12);
        for fist in advise(&rules, &policy, Question::Fist { seat: 0 })
            .unwrap()
            .actions
        {
            assert_close(
                &[mean(Question::Call {
                    hand: fist.action,
                    calls: &[],
                })],
                &[fist.worth],
                1e-12,
            );
        }
    }
}

#[test]
fn an_equilibrium_only_makes_the_best_calls() {
    let rules = Rules::new(&[2, 3]).unwrap();
    let policy = solve(&rules, &SolveOptions::default()).unwrap().policy;
    for hand in 0..=3 {
        let actions = advise(&rules, &policy, Question::Call { hand, calls: &[2] })
            .unwrap()
            .actions;
        let best = actions
            .iter()
            .map(|advice| advice.worth)
            .fold(0.0, f64::max);
        assert!(
            actions
                .iter()
                .all(|advice| advice.probability == 0.0 || advice.worth > best - 1e-12)
        );
    }
}

#[test]
fn a_call_reveals_what_the_policy_ties_to_it() {
    // The opener of 1-1 calls 0 holding 0, and 0 or 2 holding 1.
    let rules = Rules::new(&[1, 1]).unwrap();
    let mut builder = PolicyBuilder::new(&rules).unwrap();
    for (hand, call, chance) in [(0, 0, 1.0), (1, 0, 0.25), (1, 2, 0.75)] {
        builder
            .add(
                0,
                Row::new(
                    rules.start,
                    0,
                    Decision::Call { hand, calls: &[] },
                    call,
                    chance,
                ),
            )
            .unwrap();
    }
    let policy = builder.finish().unwrap();
    let hearing = |call| {
        advise(
            &rules,
            &policy,
            Question::Call {
                hand: 1,
                calls: &[call],
            },
        )
        .unwrap()
    };
    assert_close(&hearing(0).beliefs[0].after, &[0.8, 0.2], 1e-12);
    assert_close(
        &[
            hearing(0).actions[0].hit.unwrap(),
            hearing(0).actions[0].worth,
        ],
        &[
            0.8,
            0.8 + 0.2 * (1.0 - evaluate(&rules, &policy).unwrap().values[0]),
        ],
        1e-12,
    );
    let surprise = &hearing(1).beliefs[0];
    assert!(!surprise.is_expected && surprise.after == surprise.before);
}
