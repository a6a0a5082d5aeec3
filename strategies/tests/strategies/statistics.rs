//! Intervals and the sequential test, against truths known by symmetry.

use parlor_spoof::Rules;
use parlor_strategies::{
    Bot, BotRng, Entrant, Estimate, Fault, GameStart, SequentialTest, Turn, Verdict, View,
};
use rand::RngExt;

use crate::{built_in, tournament};

/// Has good and bad spells, in which it calls a possible total or an impossible one.
struct Streaky {
    /// The mean length of a spell, in games.
    spell: u32,
    is_sharp: Option<bool>,
}

impl Bot for Streaky {
    fn start(&mut self, _: &GameStart, rng: &mut BotRng) {
        if self.is_sharp.is_none() || rng.random_range(0..self.spell) == 0 {
            self.is_sharp = Some(rng.random());
        }
    }

    fn hide(&mut self, _: &View, rng: &mut BotRng) -> Result<u8, Fault> {
        Ok(rng.random_range(0..=1))
    }

    fn call(&mut self, turn: &Turn, rng: &mut BotRng) -> Result<u8, Fault> {
        let is_sharp = self.is_sharp == Some(true) && rng.random_bool(0.8);
        let possible = turn
            .legal
            .iter()
            .find(|&call| call >= turn.hand)
            .filter(|_| is_sharp);
        let any = turn.legal.iter().nth(rng.random_range(0..turn.legal.len()));
        Ok(possible.or(any).unwrap())
    }
}

fn streaky(spell: u32) -> Entrant {
    Entrant::new("twin", move || Streaky {
        spell,
        is_sharp: None,
    })
}

/// In how many of 400 tournaments among twins the first's score and rating cover the truth.
fn coverage(twin: Entrant, players: usize, games: u64, repeats: u64) -> [usize; 2] {
    let rules = Rules::new(&vec![1; players]).unwrap();
    let twins = vec![twin.labelled("twin"); players];
    let mut covered = [0; 2];
    for seed in 0..400 {
        let tournament = tournament(rules, &twins, |options| {
            (options.games, options.repeats, options.seed) = (games, repeats, seed)
        });
        let standings = tournament.run(|_| {}).standings;
        let first = crate::standing_of(&standings, "twin");
        let covers = |estimate: Estimate, truth| {
            usize::from((estimate.low..=estimate.high).contains(&truth))
        };
        covered[0] += covers(first.score, 1.0 / players as f64);
        covered[1] += covers(first.elo, 0.0);
    }
    println!("{covered:?} of 400: {players} players, {games} games, {repeats} repeats");
    covered
}

struct Uniform;

impl Bot for Uniform {
    fn hide(&mut self, view: &View, rng: &mut BotRng) -> Result<u8, Fault> {
        Ok(rng.one_of(view.legal_fists()))
    }

    fn call(&mut self, turn: &Turn, rng: &mut BotRng) -> Result<u8, Fault> {
        Ok(rng.one_of(turn.legal))
    }
}

/// 95% of 400 is 380, with a standard error of 4.4.
const ABOUT_95: std::ops::RangeInclusive<usize> = 367..=395;

#[test]
fn intervals_cover_the_truth_for_independent_games() {
    for players in [2, 4] {
        let random = Entrant::built_in("random", &Rules::new(&vec![1; players]).unwrap()).unwrap();
        let covered = coverage(random, players, 600, 1);
        assert!(covered.iter().all(|count| ABOUT_95.contains(count)));
    }
}

#[test]
fn intervals_cover_the_truth_when_games_depend_on_each_other() {
    for (twin, games, repeats) in [(streaky(30), 3000, 1), (streaky(u32::MAX), 100, 12)] {
        let covered = coverage(twin, 2, games, repeats);
        assert!(covered.iter().all(|count| ABOUT_95.contains(count)));
    }
    // Taking those games to be independent would not do.
    assert!(coverage(streaky(30).memoryless(), 2, 3000, 1)[0] < 330);
}

#[test]
fn the_sequential_test_keeps_its_error_rates() {
    let rules = Rules::new(&[1, 1]).unwrap();
    let verdicts = |pair: &[Entrant; 2], elo0, elo1, wanted| {
        let is_wanted = |&seed: &u64| {
            let mut test = SequentialTest::default();
            (test.elo0, test.elo1, test.trial.games, test.trial.seed) = (elo0, elo1, 40, seed);
            test.run(rules, pair.clone(), |_| {}).unwrap().verdict == wanted
        };
        (0..400).filter(is_wanted).count()
    };
    // The luck of the built-in bot is taken out, and its twin's is not.
    let random = [
        Entrant::built_in("random", &rules).unwrap(),
        Entrant::new("twin", || Uniform),
    ];
    for twin in [random, [streaky(u32::MAX), streaky(u32::MAX)]] {
        let errors = [
            verdicts(&twin, 0.0, 20.0, Verdict::Better),
            verdicts(&twin, -20.0, 0.0, Verdict::NotBetter),
        ];
        println!("{errors:?} wrong verdicts of 400");
        assert!(errors.iter().all(|&count| (4..=33).contains(&count)));
    }
}

#[test]
fn the_sequential_test_tells_a_clear_lead_at_once_on_any_threads() {
    let rules = Rules::new(&[2, 2, 2]).unwrap();
    let run = |names: [&str; 2], threads| {
        let pair = built_in(&names, &rules).try_into().ok().unwrap();
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| SequentialTest::default().run(rules, pair, |_| {}).unwrap())
    };
    let ahead = run(["honest", "random"], 1);
    assert_eq!((ahead.verdict, ahead.trials), (Verdict::Better, 12));
    assert_eq!(ahead, run(["honest", "random"], 5));
    assert_eq!(run(["random", "honest"], 2).verdict, Verdict::NotBetter);
}
