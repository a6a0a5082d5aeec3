//! Tournaments through the public interface.

use std::sync::atomic::{AtomicU64, Ordering};

use parlor_spoof::{AfterDraw, Calls, Ending, Policy, Rules, SolveOptions, evaluate, solve};
use parlor_strategies::{BUILT_IN, Bot, BotRng, Entrant, Fault, Standing, Tournament, Turn, View};

fn built_in(specs: &[&str], rules: &Rules) -> Vec<Entrant> {
    specs
        .iter()
        .map(|spec| Entrant::built_in(spec, rules).unwrap())
        .collect()
}

fn standings(rules: Rules, entrants: Vec<Entrant>, games: u64) -> Vec<Standing> {
    Tournament::new(rules, entrants, games)
        .unwrap()
        .with_max_rounds(500)
        .run(|_| {})
        .standings
}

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
fn every_bot_plays_legally_at_every_table() {
    for players in 2..=6 {
        for variant in 0..4 {
            let mut rules = Rules::new(&[2, 1, 1, 2, 1, 1][..players]).unwrap();
            if variant % 2 == 1 {
                (rules.ending, rules.after_draw, rules.calls) =
                    (Ending::LastLoses, AfterDraw::Next, Calls::Possible);
            }
            rules.single_round = variant > 1;
            let names = BUILT_IN.iter().map(|bot| bot.name);
            let standings = standings(rules, built_in(&names.collect::<Vec<_>>(), &rules), 30);
            assert!(standings.iter().all(|standing| standing.forfeits == 0));
            let sum = |of: fn(&Standing) -> f64| standings.iter().map(of).sum::<f64>();
            let per_game =
                sum(|s| s.score * s.games as f64) / sum(|s| s.games as f64) * players as f64;
            let prizes = if variant == 1 { players - 1 } else { 1 };
            assert!((per_game - prizes as f64).abs() < 1e-9, "{rules:?}");
        }
    }
}

#[test]
fn results_depend_on_the_seed_and_not_on_the_threads() {
    let rules = Rules::new(&[2, 2, 2]).unwrap();
    let entrants = built_in(
        &["random", "honest", "monte-carlo:samples=5", "random"],
        &rules,
    );
    let run = |seed, threads| {
        let tournament = Tournament::new(rules, entrants.clone(), 2000)
            .unwrap()
            .with_seed(seed);
        let played = AtomicU64::new(0);
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        let results =
            pool.install(|| tournament.run(|games| _ = played.fetch_add(games, Ordering::Relaxed)));
        assert_eq!(played.into_inner(), tournament.total_games());
        results
    };
    assert_eq!(run(1, 1), run(1, 3));
    assert_ne!(run(1, 1), run(2, 1));
    assert!(
        run(1, 1)
            .standings
            .iter()
            .any(|standing| standing.bot == "random#2")
    );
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
        against_random.score_low > 0.5
            && against_random.score_low < (ceiling[0] + ceiling[1]) / 2.0
    );
}

#[test]
fn intervals_cover_the_true_score() {
    let rules = Rules::new(&[2, 2]).unwrap();
    let entrants = built_in(&["random", "random"], &rules);
    let covers = |&seed: &u64| {
        let results = Tournament::new(rules, entrants.clone(), 200)
            .unwrap()
            .with_seed(seed)
            .run(|_| {});
        (results.standings[0].score_low..results.standings[0].score_high).contains(&0.5)
    };
    let covered = (0..1000).filter(covers).count();
    assert!((925..=975).contains(&covered), "{covered}");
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
                standings[0].score,
                standings[1].score,
                standings[1].forfeits
            ),
            (1.0, 0.0, 10)
        );
        assert!(standings[1].first_fault.as_ref().unwrap().0.contains(cause));
        assert!(standings[0].elo.is_finite());
    }
    let stalled = standings(rules, vec![stubborn(0, None), stubborn(0, None)], 4);
    assert!(
        stalled
            .iter()
            .all(|standing| standing.score == 0.0 && standing.forfeits == 0)
    );
}

#[test]
fn bad_specs_say_what_is_wrong() {
    let rules = Rules::new(&[3, 3]).unwrap();
    for (spec, message) in [
        ("nsah", "the bots are random"),
        ("random:x=1", "no parameter"),
        ("monte-carlo:samples=0", "from 1"),
    ] {
        let error = Entrant::built_in(spec, &rules).err().unwrap().to_string();
        assert!(error.contains(message), "{error}");
    }
}
