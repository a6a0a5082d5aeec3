use parlor_spoof::{Calls, Decision, Policy, PolicyBuilder, PolicyFileError, Row, Rules, evaluate};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{random_policy, rule_sets};

#[test]
fn bytes_and_rows_round_trip() {
    let mut rng = ChaCha8Rng::seed_from_u64(3);
    for rules in rule_sets(&[2, 1, 2]) {
        let policy = random_policy(&rules, &mut rng);
        assert_eq!(Policy::from_bytes(&policy.to_bytes()).unwrap(), policy);
        let mut builder = PolicyBuilder::new(&rules).unwrap();
        policy.for_each_row(|row| builder.add(0, row)).unwrap();
        assert_eq!(builder.finish().unwrap(), policy);
    }
}

#[test]
fn the_version_1_fixture_opens() {
    let policy = Policy::from_bytes(include_bytes!("../data/version-1.policy")).unwrap();
    assert_eq!(policy.rules().after_draw.name(), "next");
    let evaluation = evaluate(policy.rules(), &policy).unwrap();
    assert!((evaluation.values[0] - 0.508795939622).abs() < 1e-11 && evaluation.nash_conv < 1e-11);
}

#[test]
fn the_version_2_fixture_opens() {
    let policy = Policy::from_bytes(include_bytes!("../data/version-2.policy")).unwrap();
    assert_eq!(
        policy.rules().to_string(),
        "2-1-2* last-loses next possible leave winner"
    );
    assert!(evaluate(policy.rules(), &policy).unwrap().nash_conv < 1e-5);
}

#[test]
fn a_policy_for_the_books_rules_is_saved_as_the_first_release_reads_it() {
    let bytes = include_bytes!("../data/version-1.policy");
    assert_eq!(Policy::from_bytes(bytes).unwrap().to_bytes(), bytes);
}

#[test]
fn damaged_files_are_refused_without_a_panic() {
    let mut rng = ChaCha8Rng::seed_from_u64(4);
    let bytes = random_policy(&Rules::new(&[2, 1]).unwrap(), &mut rng).to_bytes();
    for length in 0..bytes.len() {
        assert!(Policy::from_bytes(&bytes[..length]).is_err());
    }
    let mut later = bytes.clone();
    later[15] = 9;
    assert_eq!(Policy::from_bytes(&later), Err(PolicyFileError::Version(9)));

    // With the checksum put right, whatever loads must be a playable policy.
    let mut refused = 0;
    for _ in 0..2000 {
        let mut body = bytes[..bytes.len() - 4].to_vec();
        let place = rng.random_range(16..body.len());
        body[place] = rng.random();
        body.extend(crc32fast::hash(&body).to_le_bytes());
        match Policy::from_bytes(&body) {
            Ok(policy) => assert!(evaluate(policy.rules(), &policy).unwrap().nash_conv <= 2.0),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 1000);
}

#[test]
fn bad_rows_are_refused_with_their_number_and_cause() {
    let mut rules = Rules::new(&[2, 2]).unwrap();
    rules.calls = Calls::Possible;
    let call = |hand, calls| Decision::Call { hand, calls };
    for (state, seat, decision, action, chance, cause) in [
        ("2-2", 2, Decision::Fist, 0, 1.0, "no seat 2"),
        ("2-2", 0, Decision::Fist, 3, 1.0, "cannot hide 3"),
        ("2-2", 0, Decision::Fist, 0, f64::NAN, "not between 0 and 1"),
        ("2-2", 0, Decision::Fist, 0, 0.7, "add up to 0.7"),
        ("2-2", 1, call(0, &[]), 1, 1.0, "1 earlier calls, not 0"),
        ("2-2", 1, call(0, &[1]), 1, 1.0, "already been called"),
        ("2-2", 1, call(0, &[9]), 1, 1.0, "above the 4 tokens"),
        ("2-2", 0, call(0, &[]), 4, 1.0, "rules out the call 4"),
        ("1-1-1", 0, Decision::Fist, 0, 1.0, "reaches neither 1-1-1"),
    ] {
        let mut builder = PolicyBuilder::new(&rules).unwrap();
        let added = builder.add(
            7,
            Row::new(state.parse().unwrap(), seat, decision, action, chance),
        );
        let error = added.and_then(|()| builder.finish()).unwrap_err();
        assert!(error.row == 7 && error.cause.contains(cause), "{error}");
    }
}

#[test]
fn picks_fall_as_the_chances_say() {
    const STEPS: u32 = 1000;
    let rules = Rules::new(&[2, 3, 1]).unwrap();
    let policy = random_policy(&rules, &mut ChaCha8Rng::seed_from_u64(5));
    let check = |row: Row| {
        let round = policy.round(row.state).unwrap();
        let pick = |variate| match row.decision.hand() {
            None => Some(round.pick_fist(row.seat, variate)),
            Some(hand) => round.pick_call(hand, row.decision.calls(), variate),
        };
        let variates = (0..STEPS).map(|step| f64::from(step) / f64::from(STEPS));
        let picked = variates
            .filter(|&variate| pick(variate) == Some(row.action))
            .count();
        match (picked as f64 - row.probability * f64::from(STEPS)).abs() <= 1.01 {
            true => Ok(()),
            false => Err(format!("{row:?}")),
        }
    };
    assert_eq!(policy.for_each_row(check), Ok(()));
}

#[test]
fn nothing_is_picked_for_an_impossible_hand_and_no_variate_picks_an_unused_call() {
    let rules = Rules::new(&[1, 1]).unwrap();
    let mut builder = PolicyBuilder::new(&rules).unwrap();
    let opening = Decision::Call {
        hand: 1,
        calls: &[],
    };
    builder
        .add(1, Row::new(rules.start, 0, opening, 2, 1.0))
        .unwrap();
    let policy = builder.finish().unwrap();
    let round = policy.round(rules.start).unwrap();
    for hand in 2..=u8::MAX {
        assert_eq!(round.pick_call(hand, &[], 0.5), None);
        assert_eq!(round.call_chances(hand, &[]).unwrap().count(), 0);
    }
    for variate in [-1.0, f64::NAN, 0.0, 1.0, f64::INFINITY] {
        assert_eq!(round.pick_call(1, &[], variate), Some(2));
    }
    assert!(round.fist_chances(2).is_empty());
}
