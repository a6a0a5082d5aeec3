//! Stand-ins, and contests whose tables are kept one by one.

use std::collections::BTreeMap;

use parlor_spoof::Rules;
use parlor_strategies::{
    Bot, BotRng, Contest, Entrant, Fault, Results, Review, TableGames, TournamentError,
    TournamentOptions, Turn, View,
};

use crate::{built_in, standing_of, tournament};

/// Plays at random, and fails one move in this many.
struct Flaky(u8);

impl Bot for Flaky {
    fn hide(&mut self, view: &View, rng: &mut BotRng) -> Result<u8, Fault> {
        Ok(if rng.up_to(self.0 - 1) == 0 {
            99
        } else {
            rng.one_of(view.legal_fists())
        })
    }

    fn call(&mut self, turn: &Turn, rng: &mut BotRng) -> Result<u8, Fault> {
        (rng.up_to(self.0 - 1) > 0)
            .then(|| rng.one_of(turn.legal))
            .ok_or(Fault::new("gave up"))
    }
}

fn options(games: u64, max_tables: usize) -> TournamentOptions {
    let mut options = TournamentOptions::default();
    (options.games, options.repeats, options.max_tables) = (games, 12, max_tables);
    (options.stand_in, options.remove_luck, options.max_rounds) = (true, true, 12);
    options
}

fn play(contest: &Contest) -> BTreeMap<usize, TableGames> {
    let (mut kept, all) = (BTreeMap::new(), Vec::from_iter(0..contest.tables().len()));
    let keep = |table, games| Ok::<_, ()>(_ = kept.insert(table, games));
    assert_eq!(contest.play(&all, |_| true, keep), Ok(true));
    kept
}

fn results(contest: &Contest) -> (Results, Vec<Review>) {
    let kept = play(contest);
    contest
        .results(|table| Ok::<_, TournamentError>(kept[&table].clone()))
        .unwrap()
}

#[test]
fn with_a_stand_in_the_others_still_play_for_the_game() {
    let rules = Rules::new(&[3; 4]).unwrap();
    let mut entrants = built_in(&["honest", "random", "middle"], &rules);
    entrants.push(Entrant::new("broken", || Flaky(1)));
    let [stopped, played_on] = [false, true].map(|stand_in| {
        tournament(rules, &entrants, |options| options.stand_in = stand_in)
            .run(|_| {})
            .standings
    });
    let score = |standings, bot| standing_of(standings, bot).score.value;
    assert!((score(&stopped, "honest") - 1.0 / 3.0).abs() < 1e-12);
    assert!(score(&played_on, "honest") > 3.0 * score(&played_on, "random"));
    let broken = standing_of(&played_on, "broken");
    assert_eq!((broken.score.value, broken.forfeits), (0.0, 1000));
}

#[test]
fn stored_games_replay_to_the_standings() {
    for rules in [
        "2-3",
        "2-1-2* last-loses next",
        "2-2-2-2 leave last-loses",
        "1-1-1 single-round",
    ] {
        let rules: Rules = rules.parse().unwrap();
        let mut entrants = built_in(&["honest", "random"], &rules);
        entrants.extend([6, 9].map(|it| Entrant::new(&format!("flaky-{it}"), move || Flaky(it))));
        let contest = Contest::new(rules, entrants, &options(101, 100), &[]).unwrap();
        let (mut sums, mut most_forfeits) = (vec![(0, 0.0, 0, 0); 4], 0);
        for (table, games) in play(&contest) {
            let stored: TableGames =
                serde_json::from_str(&serde_json::to_string(&games).unwrap()).unwrap();
            for game in contest.games(table, &stored).map(Result::unwrap) {
                most_forfeits = most_forfeits.max(game.forfeits.len());
                for (seat, &entrant) in game.entrants.iter().enumerate() {
                    let (sum, has_forfeited) = (
                        &mut sums[entrant],
                        game.forfeits.iter().any(|it| it.seat == seat),
                    );
                    assert!(!has_forfeited || game.values[seat] == 0.0);
                    *sum = (
                        sum.0 + 1,
                        sum.1 + game.values[seat],
                        sum.2 + u64::from(has_forfeited),
                        sum.3 + u64::from(game.unfinished.contains(&seat)),
                    );
                }
            }
        }
        assert_eq!(
            most_forfeits,
            if rules.start.players() == 2 { 1 } else { 2 }
        );
        let (results, reviews) = results(&contest);
        for (entrant, sum) in contest.entrants().iter().zip(sums) {
            let found = standing_of(&results.standings, entrant.label());
            assert_eq!(
                (found.games, found.forfeits, found.unfinished),
                (sum.0, sum.2, sum.3)
            );
            assert!((found.score.value - sum.1 / sum.0 as f64).abs() < 1e-9);
        }
        for (standing, review) in results.standings.iter().zip(reviews) {
            assert_eq!(
                standing.forfeits,
                review.forfeits.iter().map(|it| it.1).sum::<u64>()
            );
        }
    }
}

#[test]
fn a_newcomer_changes_no_other_table() {
    let names = [
        "bayes", "cycle", "honest", "middle", "random", "restless", "copycat",
    ];
    for (tokens, max_tables) in [(&[2, 2][..], 100), (&[1, 2, 1], 12)] {
        let rules = Rules::new(tokens).unwrap();
        let hold = |count: usize, earlier: &[Vec<String>]| {
            let contest = Contest::new(
                rules,
                built_in(&names[..count], &rules),
                &options(24, max_tables),
                earlier,
            )
            .unwrap();
            let games = play(&contest).into_values();
            (
                contest.tables(),
                BTreeMap::from_iter(contest.tables().into_iter().zip(games)),
            )
        };
        let (tables, before) = hold(6, &[]);
        assert_eq!(hold(6, &tables).0, tables);
        let (_, mut after) = hold(7, &tables);
        assert!(after.len() >= before.len() + 5);
        after.retain(|table, _| !table.contains(&"copycat".to_owned()));
        assert_eq!(after, before);
    }
}

#[test]
fn a_review_names_the_habit_the_rival_who_uses_it_and_a_real_mistake() {
    let rules = Rules::new(&[3, 3]).unwrap();
    let mut options = options(600, 100);
    options.max_rounds = 500;
    let entrants = built_in(&["cycle", "champion", "random", "nash"], &rules);
    let contest = Contest::new(rules, entrants, &options, &[]).unwrap();
    let (results, reviews) = results(&contest);
    let review = |bot| {
        &reviews[results
            .standings
            .iter()
            .position(|it| it.bot == bot)
            .unwrap()]
    };
    let (table, tell) = review("cycle").costliest_tables[0].as_ref().unwrap();
    assert_eq!(tell.habit, "hides one more than last time");
    assert!(contest.tables()[*table].contains(&"champion".to_owned()));
    assert!(tell.rounds_lost > 0.3 * tell.chances as f64);
    let example = &review("random").examples[0];
    let (mistake, game) = (example.mistake.unwrap(), &example.game);
    assert_eq!(game.rounds[mistake.round].seats()[1], example.seat);
    assert!(mistake.better_chance > mistake.chance + 0.5);
}

#[test]
fn games_that_break_the_rules_are_refused() {
    let rules = Rules::new(&[1, 1]).unwrap();
    let mut options = options(1, 1);
    options.repeats = 1;
    let contest = Contest::new(
        rules,
        built_in(&["honest", "random"], &rules),
        &options,
        &[],
    )
    .unwrap();
    let is_game = |text: &str| {
        let games = serde_json::from_str(&format!("[[[{text},[]]]]")).unwrap();
        contest.games(0, &games).all(|it| it.is_ok())
    };
    assert!(is_game(r#""01",0,"0110""#));
    for wrong in [
        r#""00",0,"0110""#,
        r#""01",2,"0110""#,
        r#""01",0,"0111""#,
        r#""01",0,"2120""#,
        r#""01",0,"011""#,
        r#""01",0,"01100110""#,
        r#""01",0,"01é""#,
    ] {
        assert!(!is_game(wrong), "{wrong}");
    }
}
