//! Best responses as policies, and players who follow different policies.

use parlor_spoof::{
    Policy, PolicyBuilder, PolicyError, Rules, best_response, evaluate,
    line_up_best_response_values, line_up_values,
};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::{assert_close, brute_force, random_policy, rule_sets};

#[test]
fn line_ups_agree_with_brute_force() {
    let mut rng = ChaCha8Rng::seed_from_u64(21);
    for tokens in [&[3, 2][..], &[2, 1, 2], &[1; 4]] {
        for rules in rule_sets(tokens) {
            let policies = [(); 3].map(|()| random_policy(&rules, &mut rng));
            let seated = Vec::from_iter(policies.iter().cycle().take(tokens.len()));
            let expected = brute_force::line_up(&rules, &seated);
            assert_close(&line_up_values(&rules, &seated).unwrap(), &expected, 1e-9);
        }
    }
}

#[test]
fn a_response_gets_the_best_response_value() {
    let mut rng = ChaCha8Rng::seed_from_u64(22);
    for tokens in [&[1, 1][..], &[3, 2], &[2, 1, 2], &[1; 4]] {
        for rules in rule_sets(tokens) {
            let policy = random_policy(&rules, &mut rng);
            let best = evaluate(&rules, &policy).unwrap().best_response_values;
            for seat in 0..tokens.len() {
                for only in [None, Some(seat)] {
                    let response = best_response(&rules, &policy, only).unwrap();
                    let mut seated = vec![&policy; tokens.len()];
                    seated[seat] = &response;
                    let values = line_up_values(&rules, &seated).unwrap();
                    assert_close(&[values[seat]], &[best[seat]], 1e-8);
                }
            }
        }
    }
}

#[test]
fn a_response_to_a_line_up_ignores_the_responder_s_own_policy() {
    let mut rng = ChaCha8Rng::seed_from_u64(23);
    for tokens in [&[3, 2][..], &[2, 1, 2], &[1; 4]] {
        for (number, rules) in rule_sets(tokens).into_iter().enumerate() {
            let [own, others] = [(); 2].map(|()| random_policy(&rules, &mut rng));
            let (seat, mut seated) = (number % tokens.len(), vec![&others; tokens.len()]);
            seated[seat] = &own;
            let found = line_up_best_response_values(&rules, &seated).unwrap();
            let expected = evaluate(&rules, &others).unwrap().best_response_values;
            assert_close(&[found[seat]], &[expected[seat]], 1e-9);
        }
    }
}

/// In the book's game the tokens tell who opens, so three policies can be written as one.
#[test]
fn responses_to_different_rivals_agree_with_one_joint_policy() {
    let (rules, mut rng) = (
        Rules::new(&[2, 2, 2]).unwrap(),
        ChaCha8Rng::seed_from_u64(24),
    );
    let policies = [(); 3].map(|()| random_policy(&rules, &mut rng));
    let mut joint = PolicyBuilder::new(&rules).unwrap();
    for (player, policy) in policies.iter().enumerate() {
        let added = policy.for_each_row(|row| {
            let opener = usize::from(rules.start.total() - row.state.total());
            match (opener + row.seat) % 3 == player {
                true => joint.add(0, row),
                false => Ok(()),
            }
        });
        added.unwrap();
    }
    let expected = evaluate(&rules, &joint.finish().unwrap()).unwrap();
    let found = line_up_best_response_values(&rules, &policies.each_ref()).unwrap();
    assert_close(&found, &expected.best_response_values, 1e-9);
}

#[test]
fn a_line_up_needs_a_policy_for_each_seat() {
    let rules = Rules::new(&[1, 1, 1]).unwrap();
    let policy = Policy::uniform(&rules).unwrap();
    let refused = line_up_values(&rules, &[&policy, &policy]);
    assert!(matches!(
        refused,
        Err(PolicyError::Seats {
            seats: 3,
            given: 2,
            ..
        })
    ));
}
