//! Entrants and observed games under rules that they were not made for.

use parlor_spoof::{Policy, Rules};
use parlor_strategies::{
    BUILT_IN, EmpiricalPolicy, EmpiricalPolicyError, Entrant, SequentialTest, Table, Tournament,
    TournamentError, TournamentOptions,
};

use crate::built_in;

fn rules(text: &str) -> Rules {
    text.parse().unwrap()
}

#[test]
fn every_bot_is_refused_or_plays_as_if_entered_under_the_new_rules() {
    let entered = rules("2-2");
    for bot in BUILT_IN {
        for played in ["3-3", "1-2", "2-2 next", "2-2 possible", "2-2 single-round"].map(rules) {
            let [moved, native] =
                [entered, played].map(|rules| built_in(&[bot.name, "random"], &rules));
            let games = |mut table: Table| (0..20).map(|_| table.play()).collect::<Vec<_>>();
            match Table::new(played, &moved, 1) {
                Ok(table) => {
                    let expected = games(Table::new(played, &native, 1).unwrap());
                    assert!(games(table) == expected, "{} in {played}", bot.name);
                }
                Err(error) => assert!(matches!(error, TournamentError::OtherRules { .. })),
            }
        }
    }
}

#[test]
fn tables_tournaments_and_sequential_tests_refuse_alike() {
    let (entered, played) = (rules("2-2"), rules("3-3"));
    let policy =
        Entrant::from_policy("flat", Policy::uniform(&entered).unwrap(), &entered).unwrap();
    let [champion, nash, honest] =
        ["champion", "nash", "honest"].map(|bot| Entrant::built_in(bot, &entered).unwrap());
    for entrant in [champion, nash, policy.clone()] {
        let pair = [honest.clone(), entrant.labelled("misfit")];
        for error in [
            Table::new(played, &pair, 0).err(),
            Tournament::new(played, pair.to_vec(), &TournamentOptions::default()).err(),
            SequentialTest::default().run(played, pair, |_| {}).err(),
        ] {
            assert!(
                error
                    .unwrap()
                    .to_string()
                    .starts_with("misfit cannot play this game")
            );
        }
    }
    // A policy may play any game that it covers.
    assert!(Table::new(rules("1-2 next"), &[honest, policy], 0).is_ok());
}

#[test]
fn moves_from_another_game_are_reported_and_do_not_erase_the_others() {
    let played = rules("2-2");
    let watched_as = |assumed: Rules| {
        let entrants = built_in(&["favourite:fist=0,percent=100", "middle"], &played);
        let (mut table, mut seats) = (
            Table::new(played, &entrants, 0).unwrap(),
            [(); 2].map(|()| EmpiricalPolicy::new(assumed)),
        );
        for _ in 0..200 {
            let game = table.play();
            seats[0].watch(&game, 0);
            seats[1].watch(&game, 1);
        }
        seats
    };
    let [favourite, _] = watched_as(played);
    assert_eq!(favourite.try_policy(), Ok(favourite.policy().unwrap()));

    let smaller = rules("1-1");
    let [favourite, _] = watched_as(smaller);
    assert!(matches!(
        favourite.try_policy(),
        Err(EmpiricalPolicyError::OtherRules(_))
    ));
    let policy = favourite.policy().unwrap();
    assert_eq!(
        policy.round(smaller.start).unwrap().fist_chances(0),
        [1.0, 0.0]
    );

    // `middle` makes calls that its own hand rules out.
    let stricter = rules("2-2 possible");
    let [_, middle] = watched_as(stricter);
    assert!(matches!(
        middle.try_policy(),
        Err(EmpiricalPolicyError::OtherRules(_))
    ));
    let policy = middle.policy().unwrap();
    let opening = policy.round(stricter.start).unwrap().call_chances(1, &[]);
    assert_eq!(opening.unwrap().collect::<Vec<_>>(), [(2, 1.0)]);
}
