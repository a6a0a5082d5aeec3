//! What every built-in bot must do, and what each claims to.

use parlor_spoof::{
    AfterDraw, AfterHit, Calls, Ending, FirstFist, MAX_PLAYERS, MAX_SEATS, OnHit, Preset, Rules,
    evaluate,
};
use parlor_strategies::{BUILT_IN, EmpiricalPolicy, Entrant, Game, Table};

use crate::{built_in, standing_of, standings};

fn games(rules: Rules, entrants: &[Entrant], seed: u64, count: usize) -> Vec<Game> {
    let mut table = Table::new(rules, entrants, seed).unwrap();
    (0..count).map(|_| table.play()).collect()
}

#[test]
fn every_bot_keeps_the_contract() {
    assert!(BUILT_IN.len() >= 16);
    for players in 2..=6 {
        for variant in 0..if players < 4 { 16 } else { 4 } {
            // The first four variants have each setting both ways.
            let has = |setting: usize| {
                [0, 15, 5, 6, 1, 2, 3, 4, 7, 8, 9, 10, 11, 12, 13, 14][variant] >> setting & 1
            };
            let mut rules = Rules::new(&[2, 1, 1, 2, 1, 1][..players]).unwrap();
            (rules.ending, rules.after_draw) = (Ending::ALL[has(0)], AfterDraw::ALL[has(1)]);
            (rules.calls, rules.single_round) = (Calls::ALL[has(2)], has(3) == 1);
            let mix = variant * 3 + players;
            (rules.on_hit, rules.after_hit) = (OnHit::ALL[mix % 2], AfterHit::ALL[mix / 2 % 2]);
            let rules = rules.with_first_fist(FirstFist::ALL[mix / 4 % 2]);
            let names: Vec<&str> = BUILT_IN.iter().map(|bot| bot.name).collect();
            let zoo = built_in(&names, &rules);
            for (index, name) in names.iter().enumerate() {
                let mut seated: Vec<Entrant> = (0..players)
                    .map(|seat| zoo[(index + 7 * seat) % zoo.len()].clone())
                    .collect();
                seated[1] = zoo[0].clone();
                let played = games(rules, &seated, 1, 4);
                let prizes = if rules.has_one_winner() {
                    1
                } else {
                    players - 1
                };
                for game in &played {
                    assert_eq!(game.forfeit, None, "{name} under {rules:?}");
                    assert!((game.values.iter().sum::<f64>() - prizes as f64).abs() < 1e-9);
                }
                assert!(
                    played == games(rules, &seated, 1, 4),
                    "{name} does not repeat"
                );
            }
        }
    }
}

#[test]
fn at_a_large_table_every_bot_plays_or_says_that_it_needs_a_solved_game() {
    for (players, preset) in [
        (MAX_PLAYERS + 1, Preset::Porrinha),
        (MAX_SEATS, Preset::British),
    ] {
        let rules = Rules::new(&vec![3; players]).unwrap().with_preset(preset);
        let mut refused = Vec::new();
        for bot in BUILT_IN {
            match Entrant::built_in(bot.name, &rules) {
                Ok(entrant) => {
                    let mut seated = built_in(&vec!["honest"; players - 1], &rules);
                    seated.push(entrant);
                    for game in games(rules, &seated, 2, 3) {
                        assert!(game.forfeit.is_none() && game.values.contains(&1.0));
                    }
                }
                Err(error) => {
                    assert!(error.to_string().contains("solved for up to 6"), "{error}");
                    refused.push(bot.name);
                }
            }
        }
        assert_eq!(refused, ["nash", "restricted-nash", "champion"]);
    }
}

#[test]
fn every_bot_plays_with_many_tokens_and_at_the_ends_of_its_parameters() {
    let rules = Rules::new(&[20, 1]).unwrap();
    let nash = Entrant::built_in("nash", &rules).unwrap();
    for bot in BUILT_IN {
        let ends = bot.parameters.iter().flat_map(|parameter| {
            [*parameter.range.start(), (*parameter.range.end()).min(100)]
                .map(|value| format!("{}:{}={value}", bot.name, parameter.name))
        });
        for spec in ends.chain([bot.name.to_owned()]) {
            let seated = [Entrant::built_in(&spec, &rules).unwrap(), nash.clone()];
            assert!(
                games(rules, &seated, 0, 4)
                    .iter()
                    .all(|game| game.forfeit.is_none()),
                "{spec}"
            );
        }
    }
}

#[test]
fn each_reasoning_bot_beats_what_it_is_meant_to() {
    let rules = Rules::new(&[3, 3]).unwrap();
    for (winner, loser, least) in [
        ("honest", "random", 0.65),
        ("bayes", "favourite", 0.7),
        ("level-k:k=1", "honest", 0.6),
        ("level-k:k=2", "level-k:k=1", 0.5),
        ("monte-carlo", "monte-carlo:samples=1", 0.5),
        ("ismcts", "ismcts:iterations=5", 0.6),
        ("regret-matching", "favourite", 0.6),
        ("fictitious-play", "all-or-nothing", 0.7),
        ("restricted-nash", "favourite", 0.7),
        ("champion", "fictitious-play", 0.6),
    ] {
        let standings = standings(rules, built_in(&[winner, loser], &rules), 1000);
        let score = standing_of(&standings, winner).score.value;
        assert!(score >= least, "{winner} scores {score} against {loser}");
    }
}

fn observed(spec: &str, rules: Rules, seed: u64, count: usize) -> EmpiricalPolicy {
    let mut observed = EmpiricalPolicy::new(rules);
    for game in games(rules, &built_in(&[spec, "random"], &rules), seed, count) {
        observed.watch(&game, 0);
    }
    observed
}

#[test]
fn tells_name_the_habits_that_are_there() {
    let rules = Rules::new(&[3, 3]).unwrap();
    for (spec, habit) in [
        ("favourite:fist=2", "likes a fist of 2"),
        ("all-or-nothing", "hides all or nothing"),
        ("cycle", "hides one more than last time"),
        ("win-stay", "keeps the fist after winning a round"),
        ("restless", "changes the fist after a draw"),
        ("copycat", "copies the last fist of the player on the right"),
        (
            "honest",
            "gives the fist away by calling the likeliest total",
        ),
    ] {
        let tells = observed(spec, rules, 0, 40).tells();
        assert!(
            tells.iter().any(|tell| tell.habit == habit),
            "{spec}: {tells:?}"
        );
    }
    for calls in Calls::ALL {
        let mut rules = rules;
        rules.calls = *calls;
        let accused =
            (0..400).filter(|&seed| !observed("random", rules, seed, 20).tells().is_empty());
        assert!(accused.count() <= 20);
    }
}

#[test]
fn the_empirical_policy_of_an_equilibrium_is_nearly_one() {
    let rules = Rules::new(&[2, 2]).unwrap();
    let nash_conv = |spec| {
        evaluate(&rules, &observed(spec, rules, 0, 50_000).policy().unwrap())
            .unwrap()
            .nash_conv
    };
    assert!(nash_conv("nash") < 0.04 && nash_conv("honest") > 0.2);
}

#[test]
fn bad_specs_say_what_is_wrong() {
    let rules = Rules::new(&[3, 3]).unwrap();
    for (spec, message) in [
        ("nsah", "the bots are random"),
        ("random:x=1", "no parameter \"x\"; it has none"),
        ("ismcts:samples=1", "it has iterations"),
        ("monte-carlo:samples=0", "from 1"),
        ("bluffer:percent=0.5", "from 0 to 100"),
    ] {
        let error = Entrant::built_in(spec, &rules).err().unwrap().to_string();
        assert!(error.contains(message), "{error}");
    }
}
