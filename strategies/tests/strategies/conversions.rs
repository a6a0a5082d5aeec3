//! Round trips through text and serde.

use parlor_spoof::Rules;
use parlor_strategies::{Schedule, Shard, Totals, Verdict};

use crate::{built_in, tournament};

#[test]
fn names_round_trip_in_any_letter_case() {
    for &schedule in Schedule::ALL {
        assert_eq!(schedule.to_string().to_uppercase().parse(), Ok(schedule));
    }
    for &verdict in Verdict::ALL {
        assert_eq!(verdict.name().parse(), Ok(verdict));
    }
    let error = "swiss".parse::<Schedule>().unwrap_err().to_string();
    assert_eq!(
        error,
        "\"swiss\" is not one of round-robin, gauntlet, mixed"
    );
}

#[test]
fn stored_totals_keep_their_keys() {
    let rules = Rules::new(&[1, 1]).unwrap();
    let totals = tournament(rules, &built_in(&["random"; 2], &rules), |_| {}).begin(Shard::WHOLE);
    let stored = serde_json::to_value(&totals).unwrap();
    let keys = |value: &serde_json::Value| {
        let keys = value.as_object().unwrap().keys();
        keys.cloned().collect::<Vec<_>>().join(" ")
    };
    assert_eq!(keys(&stored), "field shard finished tally");
    assert_eq!(
        keys(&stored["field"]),
        "entries players plays_matches sittings"
    );
    assert_eq!(keys(&stored["tally"]), "accounts meetings rounds");
    assert_eq!(serde_json::from_value::<Totals>(stored).unwrap(), totals);
}

#[cfg(feature = "serde")]
#[test]
fn options_and_results_round_trip_through_serde() {
    use parlor_strategies::{SequentialTest, Table};

    fn round_trip<T: serde::Serialize + serde::de::DeserializeOwned + PartialEq>(value: T) {
        let text = serde_json::to_string(&value).unwrap();
        assert!(serde_json::from_str::<T>(&text).unwrap() == value, "{text}");
    }

    let rules = Rules::new(&[2, 2]).unwrap();
    let entrants = built_in(&["honest", "random"], &rules);
    round_trip(tournament(rules, &entrants, |_| {}).run(|_| {}));
    let (test, pair) = (
        SequentialTest::default(),
        entrants.clone().try_into().unwrap(),
    );
    round_trip((test.run(rules, pair, |_| {}).unwrap(), test));
    for schedule in Schedule::ALL {
        assert_eq!(serde_json::to_value(schedule).unwrap(), schedule.name());
    }
    for verdict in Verdict::ALL {
        assert_eq!(serde_json::to_value(verdict).unwrap(), verdict.name());
    }
    let game = Table::new(rules, &entrants, 0).unwrap().play();
    let first = &serde_json::to_value(&game).unwrap()["rounds"][0];
    assert_eq!(first["state"], "2-2");
    assert_eq!(first["hands"], serde_json::json!(game.rounds[0].hands()));
}
