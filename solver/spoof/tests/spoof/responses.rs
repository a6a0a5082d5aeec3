//! Best responses as policies, and players who follow different policies.

use parlor_spoof::{Policy, PolicyError, Rules, best_response, evaluate, line_up_values};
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
