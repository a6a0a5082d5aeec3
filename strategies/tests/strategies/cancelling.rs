//! Stopping tournaments and sequential tests through their callbacks.

use std::sync::atomic::{AtomicU64, Ordering};

use parlor_spoof::Rules;
use parlor_strategies::{SequentialTest, Shard, Totals, TournamentError, Verdict};

use crate::{built_in, tournament};

const ENDLESS: u64 = 10_000_000_000;

#[test]
fn a_tournament_stops_inside_a_table_and_inside_a_match() {
    let rules = Rules::new(&[3, 3]).unwrap();
    for bots in [["cycle", "bayes"], ["random", "random"]] {
        for match_to in [None, Some(10_000)] {
            let endless = tournament(rules, &built_in(&bots, &rules), |options| {
                (options.games, options.match_to) = (ENDLESS, match_to)
            });
            let (calls, games) = (AtomicU64::new(0), AtomicU64::new(0));
            // One refusal is enough, though later calls agree to go on.
            let progress = |finished| {
                games.fetch_add(finished, Ordering::Relaxed);
                calls.fetch_add(1, Ordering::Relaxed) != 3
            };
            let pool = rayon::ThreadPoolBuilder::new()
                .num_threads(1)
                .build()
                .unwrap();
            let keep = |_: &Totals| Ok::<_, TournamentError>(());
            let totals =
                pool.install(|| endless.try_finish(endless.begin(Shard::WHOLE), progress, keep));
            assert!(totals.unwrap().is_none());
            assert_eq!(calls.into_inner(), 4, "{bots:?} {match_to:?}");
            assert!(match_to.is_none() || games.into_inner() == 0);
        }
    }
}

#[test]
fn a_stopped_tournament_continues_to_the_same_results() {
    let rules = Rules::new(&[2, 2]).unwrap();
    let entrants = built_in(&["cycle", "random", "honest", "nash"], &rules);
    let tournament = tournament(rules, &entrants, |options| options.games = 800);
    for limit in [0, 900, 3000, 4799] {
        let (games, mut kept) = (AtomicU64::new(0), tournament.begin(Shard::WHOLE));
        let progress = |more| games.fetch_add(more, Ordering::Relaxed) + more <= limit;
        let stopped = tournament.try_finish(kept.clone(), progress, |totals| {
            kept = totals.clone();
            Ok::<_, TournamentError>(())
        });
        assert!(stopped.unwrap().is_none());
        let totals = tournament.try_finish(kept, |_| true, |_| Ok::<_, TournamentError>(()));
        assert_eq!(Totals::merge(totals.unwrap()), Ok(tournament.run(|_| {})));
    }
}

#[test]
fn a_sequential_test_stops_between_trials_and_inside_one() {
    let rules = Rules::new(&[3, 3]).unwrap();
    let pair = || {
        built_in(&["cycle", "random"], &rules)
            .try_into()
            .ok()
            .unwrap()
    };
    let mut test = SequentialTest::default();
    let stopped = test
        .run_while(rules, pair(), |so_far| so_far.trials < 3)
        .unwrap();
    assert_eq!((stopped.verdict, stopped.trials), (Verdict::Undecided, 3));

    let mut seen = Vec::new();
    test.max_trials = 3;
    assert_eq!(
        test.run(rules, pair(), |so_far| seen.push(so_far.trials)),
        Ok(stopped)
    );
    assert_eq!(seen, [1, 2, 3]);

    test.trial.games = ENDLESS;
    let stopped = test.run_while(rules, pair(), |_| false).unwrap();
    assert_eq!((stopped.verdict, stopped.trials), (Verdict::Undecided, 0));
    assert_eq!(
        (stopped.score.low, stopped.score.high, stopped.llr),
        (0.0, 1.0, 0.0)
    );
}
