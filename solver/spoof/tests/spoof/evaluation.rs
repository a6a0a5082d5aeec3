use parlor_spoof::{Calls, Decision, Policy, PolicyBuilder, PolicyError, Row, Rules, evaluate};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::{assert_close, brute_force, random_policy, rule_sets};

#[test]
fn uniform_play_has_the_known_best_responses() {
    let rules = Rules::new(&[3, 3]).unwrap();
    let evaluation = evaluate(&rules, &Policy::uniform(&rules).unwrap()).unwrap();
    assert_close(&evaluation.values, &[0.5, 0.5], 1e-12);
    assert_close(&[evaluation.exploitability()], &[0.257698921495], 1e-11);
    assert_close(
        &evaluation.best_response_values,
        &[0.766809439825, 0.748588403164],
        1e-12,
    );
}

/// In 1-1 the opener hides 0 and calls 1, and the other calls 2 and hides 1 with chance `slip`.
fn stalling_policy(rules: &Rules, slip: f64) -> Policy {
    let mut builder = PolicyBuilder::new(rules).unwrap();
    for (seat, decision, action, chance) in [
        (0, Decision::Fist, 0, 1.0),
        (1, Decision::Fist, 0, 1.0 - slip),
        (1, Decision::Fist, 1, slip),
        (
            0,
            Decision::Call {
                hand: 0,
                calls: &[],
            },
            1,
            1.0,
        ),
        (
            1,
            Decision::Call {
                hand: 0,
                calls: &[1],
            },
            2,
            1.0,
        ),
    ] {
        builder
            .add(0, Row::new(rules.start, seat, decision, action, chance))
            .unwrap();
    }
    builder.finish().unwrap()
}

#[test]
fn stalling_is_worth_nothing() {
    let rules = Rules::new(&[1, 1]).unwrap();
    let evaluation = evaluate(&rules, &stalling_policy(&rules, 0.0)).unwrap();
    assert_eq!(evaluation.values, [0.0, 0.0]);
    assert_eq!(evaluation.best_response_values, [1.0, 1.0]);
}

#[test]
fn a_round_that_is_almost_never_decided_still_ends() {
    let rules = Rules::new(&[1, 1]).unwrap();
    let evaluation = evaluate(&rules, &stalling_policy(&rules, 1e-40)).unwrap();
    assert_close(&evaluation.values, &[1.0, 0.0], 1e-12);
}

#[test]
fn evaluation_agrees_with_brute_force() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for tokens in [&[1, 1][..], &[3, 2], &[2, 1, 2], &[1, 2, 1, 1], &[1; 5]] {
        let mut sets = rule_sets(tokens);
        for mut rules in [sets[3], sets[8]] {
            rules.single_round = true;
            sets.push(rules);
        }
        for rules in sets {
            let policy = random_policy(&rules, &mut rng);
            let evaluation = evaluate(&rules, &policy).unwrap();
            assert_close(
                &evaluation.values,
                &brute_force::values(&rules, &policy, false),
                1e-9,
            );
            let responses = brute_force::values(&rules, &policy, true);
            assert_close(&evaluation.best_response_values, &responses, 1e-9);
            match evaluation.guaranteed_values {
                Some(found) => {
                    assert_close(&found, &brute_force::guarantees(&rules, &policy), 1e-9)
                }
                None => assert!(tokens.len() > 2),
            }
        }
    }
}

#[test]
fn a_policy_for_another_game_is_refused() {
    let mut rules = Rules::new(&[2, 2]).unwrap();
    let policy = random_policy(&rules, &mut ChaCha8Rng::seed_from_u64(2));
    let larger = Rules::new(&[3, 2]).unwrap();
    assert_eq!(
        evaluate(&larger, &policy),
        Err(PolicyError::MissingState(larger.start))
    );
    rules.calls = Calls::Possible;
    assert!(matches!(
        evaluate(&rules, &policy),
        Err(PolicyError::ImpossibleCall(_))
    ));
}

#[test]
fn the_leaks_add_up_to_nash_conv() {
    let mut rng = ChaCha8Rng::seed_from_u64(11);
    for tokens in [&[1, 1][..], &[3, 2], &[2, 1, 2]] {
        for rules in rule_sets(tokens) {
            let policy = random_policy(&rules, &mut rng);
            let leaks = parlor_spoof::leaks(&rules, &policy).unwrap();
            let sum = leaks.iter().flat_map(|leak| &leak.gains).sum();
            assert_close(
                &[sum],
                &[evaluate(&rules, &policy).unwrap().nash_conv],
                1e-9,
            );
        }
    }
}
