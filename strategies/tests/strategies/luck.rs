//! Scores with the luck of known policies taken out.

use std::sync::Arc;

use parlor_spoof::{Policy, Rules, SolveOptions, line_up_values, solve};
use parlor_strategies::{Bot, BotRng, Entrant, Fault, Schedule, SequentialTest, Turn, View};

use crate::{built_in, standing_of, tournament};

/// Follows a policy that the referee does not know, so the true score can be worked out.
struct Secret(Arc<Policy>);

impl Bot for Secret {
    fn hide(&mut self, view: &View, rng: &mut BotRng) -> Result<u8, Fault> {
        Ok(self
            .0
            .round(view.state)
            .unwrap()
            .pick_fist(view.position, rng.fraction()))
    }

    fn call(&mut self, turn: &Turn, rng: &mut BotRng) -> Result<u8, Fault> {
        let round = self.0.round(turn.view.state).unwrap();
        let call = round.pick_call(turn.hand, turn.calls, rng.fraction());
        Ok(call.unwrap_or_else(|| rng.one_of(turn.legal)))
    }
}

/// The mean value of `own` among copies of `rival`, opening in turn.
fn truth(rules: &Rules, own: &Policy, rival: &Policy) -> f64 {
    let players = rules.start.players();
    let value = |seat| {
        let mut seated = vec![rival; players];
        seated[seat] = own;
        line_up_values(rules, &seated).unwrap()[seat]
    };
    (0..players).map(value).sum::<f64>() / players as f64
}

fn policies(rules: &Rules) -> [Policy; 2] {
    [
        Policy::uniform(rules).unwrap(),
        solve(rules, &SolveOptions::default()).unwrap().policy,
    ]
}

#[test]
fn adjusted_scores_are_unbiased_cover_the_truth_and_need_under_half_the_games() {
    const SEEDS: u64 = 200;
    for (rules, own, rival) in [
        ("3-3", 0, 1),
        ("3-3", 1, 1),
        ("2-3* next possible", 1, 0),
        ("2-1-2 last-loses winner", 0, 1),
        ("2-2-2 last-loses next possible leave", 1, 1),
        ("2-3 single-round", 0, 1),
    ] {
        let rules: Rules = rules.parse().unwrap();
        let both = policies(&rules);
        let (truth, secret) = (
            truth(&rules, &both[own], &both[rival]),
            Arc::new(both[own].clone()),
        );
        let entrants = [
            Entrant::new("secret", move || Secret(Arc::clone(&secret))).memoryless(),
            Entrant::from_policy("known", both[rival].clone(), &rules).unwrap(),
        ];
        let (mut covered, mut error, mut squares) = (0, 0.0, [0.0; 2]);
        for seed in 0..SEEDS {
            let played = tournament(rules, &entrants, |options| {
                (options.games, options.seed, options.remove_luck) = (240, seed, true);
                options.schedule = Schedule::Gauntlet;
            });
            let standings = played.run(|_| {}).standings;
            let standing = standing_of(&standings, "secret");
            let adjusted = standing.adjusted.unwrap();
            assert_eq!(standing.exact, None);
            covered += u64::from((adjusted.low..=adjusted.high).contains(&truth));
            error += adjusted.value - truth;
            squares[0] += (standing.score.value - truth).powi(2);
            squares[1] += (adjusted.value - truth).powi(2);
        }
        println!(
            "{rules}: {covered} of {SEEDS} cover, with {:.1} times less variance",
            squares[0] / squares[1]
        );
        // 95% of 200 is 190, with a standard error of 3.1.
        assert!(covered >= 181, "{rules}: {covered}");
        assert!(
            error.abs() < 3.5 * squares[1].sqrt(),
            "{rules}: biased by {error}"
        );
        assert!(squares[0] > 2.0 * squares[1], "{rules}: {squares:?}");
    }
}

#[test]
fn a_table_of_policies_gets_its_exact_score_with_a_log_or_without() {
    for rules in ["3-3", "2-1-2 next"] {
        let rules: Rules = rules.parse().unwrap();
        let [uniform, solved] = policies(&rules);
        let played = tournament(rules, &built_in(&["random", "nash"], &rules), |options| {
            (options.games, options.schedule, options.remove_luck) =
                (1200, Schedule::Gauntlet, true);
        });
        let results = played.run(|_| {});
        let exact = standing_of(&results.standings, "random").exact.unwrap();
        assert!(
            (exact - truth(&rules, &uniform, &solved)).abs() < 1e-5,
            "{rules}"
        );
        assert_eq!(played.run_logged(|_| {}, |_| Ok::<_, ()>(())), Ok(results));
    }
}

#[test]
fn games_that_are_cut_short_are_counted_and_have_no_exact_score() {
    let rules = Rules::new(&[3, 3]).unwrap();
    let played = tournament(rules, &built_in(&["random", "nash"], &rules), |options| {
        (options.games, options.max_rounds, options.remove_luck) = (400, 6, true);
    });
    let results = played.run(|_| {});
    let won: f64 = results
        .standings
        .iter()
        .map(|it| it.score.value * 400.0)
        .sum();
    for standing in &results.standings {
        assert_eq!(
            (standing.unfinished, standing.exact),
            (400 - won.round() as u64, None)
        );
    }
    assert_eq!(played.run_logged(|_| {}, |_| Ok::<_, ()>(())), Ok(results));
}

#[test]
fn the_sequential_test_decides_sooner_without_luck() {
    let rules = Rules::new(&[3, 3]).unwrap();
    let games = |remove_luck| {
        let run = |seed| {
            let mut test = SequentialTest::default();
            (test.trial.seed, test.trial.remove_luck) = (seed, remove_luck);
            let pair = built_in(&["bayes", "nash"], &rules)
                .try_into()
                .ok()
                .unwrap();
            (test.elo0, test.elo1) = (-22.0, -16.0);
            test.run(rules, pair, |_| {}).unwrap().games
        };
        (0..4).map(run).sum::<u64>()
    };
    assert!(2 * games(true) < games(false));
}
