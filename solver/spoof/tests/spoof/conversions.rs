//! Round trips through text and serde.

use parlor_spoof::{ParseRulesError, Rules};

use crate::rule_sets;

#[test]
fn rules_round_trip_through_text() {
    for mut rules in rule_sets(&[3, 1, 2]) {
        for single_round in [false, true] {
            rules.single_round = single_round;
            assert_eq!(rules.to_string().to_uppercase().parse(), Ok(rules));
        }
    }
    for (text, word) in [("3-3 same next", "next"), ("3-3 sane", "sane")] {
        assert_eq!(
            text.parse::<Rules>(),
            Err(ParseRulesError::Option(word.to_owned()))
        );
    }
    assert!(matches!(
        "".parse::<Rules>(),
        Err(ParseRulesError::State(_))
    ));
}

#[cfg(feature = "serde")]
#[test]
fn values_round_trip_through_serde_and_invalid_ones_are_refused() {
    use parlor_spoof::{CallSet, Policy, Question, SolveOptions, State, advise, leaks, solve};
    use serde_json::{from_value, json, to_value};

    fn round_trip<T: serde::Serialize + serde::de::DeserializeOwned + PartialEq>(value: T) {
        let text = serde_json::to_string(&value).unwrap();
        assert!(serde_json::from_str::<T>(&text).unwrap() == value, "{text}");
    }

    let rules: Rules = "2-1 next".parse().unwrap();
    let expected = json!({
        "start": "2-1", "ending": "first-out", "after_draw": "next", "calls": "any",
        "single_round": false,
    });
    assert_eq!(to_value(rules).unwrap(), expected);
    let solution = solve(&rules, &SolveOptions::default()).unwrap();
    let question = Question::Call {
        hand: 1,
        calls: &[2],
    };
    round_trip(advise(&rules, &solution.policy, question).unwrap());
    round_trip(leaks(&rules, &solution.policy).unwrap());
    round_trip((rules, SolveOptions::default(), CallSet::from_iter([0, 7])));
    round_trip((
        solution.policy,
        solution.evaluation,
        solution.methods,
        solution.history,
    ));

    assert!(from_value::<State>(json!("3-0")).is_err());
    assert!(from_value::<CallSet>(json!([1, 64])).is_err());
    assert!(from_value::<Policy>(json!([1, 2, 3])).is_err());
}
