//! Schedules, seats, matches, logs and forfeits.

use std::sync::atomic::{AtomicU64, Ordering};

use parlor_spoof::{Ending, Policy, Rules, SolveOptions, evaluate, solve};
use parlor_strategies::{Bot, BotRng, Entrant, Fault, Game, Turn, View};

use crate::{built_in, standings, tournament};

/// Always hides `fist`, and makes the highest legal call, or `call` if that is set.
#[derive(Clone, Copy)]
struct Stubborn {
    fist: u8,
    call: Option<u8>,
}

impl Bot for Stubborn {
    fn hide(&mut self, _: &View, _: &mut BotRng) -> Result<u8, Fault> {
        Ok(self.fist)
    }

    fn call(&mut self, turn: &Turn, _: &mut BotRng) -> Result<u8, Fault> {
        Ok(self.call.or(turn.legal.iter().last()).unwrap())
    }
}

fn stubborn(fist: u8, call: Option<u8>) -> Entrant {
    Entrant::new("stubborn", move || Stubborn { fist, call })
}

#[test]
fn results_and_logs_depend_on_the_seed_and_not_on_the_threads() {
    let rules = Rules::new(&[2, 2, 2]).unwrap();
    let entrants = built_in(
        &["random", "cycle", "monte-carlo:samples=5", "random"],
        &rules,
    );
    let run = |seed, threads| {
        let tournament = tournament(rules, &entrants, |options| {
            (options.games, options.seed) = (2500, seed)
        });
        let (played, mut log) = (AtomicU64::new(0), Vec::new());
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        let results =
            pool.install(|| tournament.run(|games| _ = played.fetch_add(games, Ordering::Relaxed)));
        assert_eq!(played.into_inner(), tournament.total_games());
        let keep = |game| {
            log.push(game);
            Ok::<(), ()>(())
        };
        assert_eq!(
            pool.install(|| tournament.run_logged(|_| {}, keep)),
            Ok(results.clone())
        );
        assert_eq!(
            results.rounds,
            log.iter().map(|game| game.rounds.len() as u64).sum::<u64>()
        );
        (results, log)
    };
    let first = run(1, 1);
    assert!(first == run(1, 3) && first.0 != run(2, 1).0);
    assert!(
        first
            .0
            .standings
            .iter()
            .any(|standing| standing.bot == "random#2")
    );
}

#[test]
fn a_failing_log_stops_the_tournament() {
    let rules = Rules::new(&[3, 3]).unwrap();
    let entrants = built_in(&["cycle", "random", "honest"], &rules);
    let endless = tournament(rules, &entrants, |options| options.games = 10_000_000_000);
    assert_eq!(endless.run_logged(|_| {}, |_| Err("full")), Err("full"));
}

#[test]
fn everyone_opens_and_follows_everyone_equally_often() {
    for names in [
        ["random", "honest", "middle", "bluffer"],
        ["random", "honest", "middle", "cycle"],
    ] {
        for (players, games) in [(2, 10), (3, 12), (4, 48)] {
            let rules = Rules::new(&vec![1; players]).unwrap();
            let mut first_two = [[0; 4]; 4];
            let tournament = tournament(rules, &built_in(&names, &rules), |options| {
                options.games = games
            });
            let count = |game: Game| {
                let seats = game.rounds[0].seats();
                first_two[game.entrants[seats[0]]][game.entrants[seats[1]]] += 1;
                Ok::<(), ()>(())
            };
            tournament.run_logged(|_| {}, count).unwrap();
            let counts: Vec<u64> = first_two
                .concat()
                .into_iter()
                .filter(|&count| count > 0)
                .collect();
            assert_eq!(
                counts,
                [tournament.total_games() / 12; 12],
                "{players} of {names:?}"
            );
        }
    }
}

#[test]
fn a_match_is_won_as_often_as_its_games_imply() {
    let rules = Rules::new(&[1, 1]).unwrap();
    let entrants = built_in(&["honest", "random"], &rules);
    let honest = |match_to| {
        let tournament = tournament(rules, &entrants, |options| {
            (options.games, options.match_to) = (40_000, match_to)
        });
        tournament.run(|_| {}).standings.remove(0)
    };
    let (single, to_two) = (honest(None), honest(Some(2)));
    let game = single.score.value;
    assert!((to_two.score.value - game * game * (3.0 - 2.0 * game)).abs() < 0.01);
    assert_eq!((single.matches, to_two.matches), (None, Some(40_000)));
    assert!((80_001..120_000).contains(&to_two.games));

    let mut three = Rules::new(&[1, 1, 1]).unwrap();
    three.ending = Ending::LastLoses;
    let entrants = built_in(&["honest", "random", "middle"], &three);
    let results = tournament(three, &entrants, |options| options.match_to = Some(3)).run(|_| {});
    let scores = results
        .standings
        .iter()
        .map(|standing| standing.score.value);
    assert!((scores.sum::<f64>() - 2.0).abs() < 1e-9);
}

#[test]
fn the_ratings_agree_on_a_clear_order() {
    let rules = Rules::new(&[3, 3]).unwrap();
    let standings = standings(rules, built_in(&["random", "nash", "honest"], &rules), 4000);
    let [nash, honest, random] = &standings[..] else {
        panic!()
    };
    assert_eq!([&nash.bot, &honest.bot], ["nash", "honest"]);
    assert!(nash.elo.low > random.elo.high && nash.nash_conv.unwrap() < 1e-9);
    assert!(
        nash.nash_weight.unwrap() > 0.999 && nash.alpha_rank > 0.99 && nash.population[100] > 0.9
    );
    let against_nash = random.head_to_head[0].unwrap().value;
    assert!((random.nash_average.unwrap() - against_nash).abs() < 1e-6);
    assert!((against_nash + nash.head_to_head[2].unwrap().value - 1.0).abs() < 1e-12);
    assert_eq!(nash.head_to_head[0], None);
}

#[test]
fn the_referee_agrees_with_the_exact_values() {
    // A table is only fair to both if the openings alternate, so this checks the seats as well.
    let rules = Rules::new(&[1, 3]).unwrap();
    let nash = solve(&rules, &SolveOptions::default()).unwrap();
    let entrants = vec![
        Entrant::from_policy("nash", nash.policy, &rules).unwrap(),
        Entrant::built_in("random", &rules).unwrap(),
    ];
    let against_random = &standings(rules, entrants, 20_000)[0];
    let ceiling = evaluate(&rules, &Policy::uniform(&rules).unwrap())
        .unwrap()
        .best_response_values;
    assert_eq!(against_random.bot, "nash");
    assert!(
        against_random.score.low > 0.5
            && against_random.score.low < (ceiling[0] + ceiling[1]) / 2.0
    );
}

#[test]
fn illegal_moves_forfeit_and_stalling_scores_nothing() {
    let rules = Rules::new(&[3, 3]).unwrap();
    for (cheat, cause) in [
        (stubborn(4, None), "hid 4"),
        (stubborn(0, Some(200)), "called 200"),
    ] {
        let standings = standings(
            rules,
            vec![cheat, Entrant::built_in("random", &rules).unwrap()],
            10,
        );
        assert_eq!(
            (
                standings[0].score.value,
                standings[1].score.value,
                standings[1].forfeits
            ),
            (1.0, 0.0, 10)
        );
        assert!(
            standings[1]
                .first_fault
                .as_ref()
                .unwrap()
                .to_string()
                .contains(cause)
        );
        assert!(standings[0].elo.high.is_finite());
    }
    let stalled = standings(rules, vec![stubborn(0, None), stubborn(0, None)], 4);
    assert!(
        stalled
            .iter()
            .all(|standing| standing.score.value == 0.0 && standing.forfeits == 0)
    );
}

/// A log needs the referee, so `run_logged` is the plain twin of the fast path for policies.
#[test]
fn a_table_of_policies_plays_as_it_would_before_the_referee() {
    for (seed, tokens) in (0..).zip([&[3, 2][..], &[2, 1, 2], &[1, 2, 1, 1]].repeat(4)) {
        let mut rules = Rules::new(tokens).unwrap();
        (rules.ending, rules.single_round) = (Ending::ALL[seed as usize % 2], seed > 8);
        rules.after_draw = parlor_spoof::AfterDraw::ALL[seed as usize / 2 % 2];
        rules.calls = parlor_spoof::Calls::ALL[seed as usize / 4 % 2];
        let flat = Entrant::from_policy("flat", Policy::uniform(&rules).unwrap(), &rules);
        let [nash, random] = ["nash", "random"].map(|bot| Entrant::built_in(bot, &rules).unwrap());
        let entrants = [nash, random, flat.unwrap()];
        let tournament = tournament(rules, &entrants, |options| {
            (options.seed, options.max_rounds) = (seed, 9)
        });
        assert_eq!(
            tournament.run_logged(|_| {}, |_| Ok::<(), ()>(())),
            Ok(tournament.run(|_| {}))
        );
    }
}
