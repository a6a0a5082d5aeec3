use std::sync::atomic::{AtomicUsize, Ordering};

use parlor_spoof::{
    CfrVariant, Method, Policy, Rules, Solution, SolveError, SolveObserver, SolveOptions, Solver,
    evaluate, solve,
};

use crate::{assert_close, brute_force, rule_sets};

fn options(method: Method, target: f64) -> SolveOptions {
    let mut options = SolveOptions::default();
    (options.method, options.target) = (method, Some(target));
    options
}

/// The certificate must be that of the policy as it is saved.
fn certified(rules: &Rules, options: &SolveOptions) -> Solution {
    let solution = solve(rules, options).unwrap();
    let saved = Policy::from_bytes(&solution.policy.to_bytes()).unwrap();
    assert_eq!(evaluate(rules, &saved).unwrap(), solution.evaluation);
    assert!(
        solution
            .history
            .is_sorted_by(|a, b| a.nash_conv >= b.nash_conv)
    );
    solution
}

#[test]
fn every_method_finds_the_two_player_value() {
    let mut all = vec![options(Method::Path, 1e-6), options(Method::Mccfr, 3e-2)];
    for &variant in CfrVariant::ALL {
        all.push(options(Method::Cfr, 1e-3));
        all.last_mut().unwrap().cfr_variant = variant;
    }
    let mut single = Rules::new(&[2, 3]).unwrap();
    single.single_round = true;
    for rules in rule_sets(&[2, 3]).into_iter().take(4).chain([single]) {
        let exact = solve(&rules, &SolveOptions::default())
            .unwrap()
            .evaluation
            .values;
        for options in &all {
            let (solution, target) = (certified(&rules, options), options.target.unwrap());
            assert!(
                solution.evaluation.nash_conv <= target,
                "{options:?} {rules:?}"
            );
            assert_eq!(solution.methods, [options.method]);
            assert_close(&solution.evaluation.values, &exact, target);
        }
    }
}

#[test]
fn three_players_reach_the_target_under_every_rule_set() {
    for rules in rule_sets(&[3, 3, 3]) {
        assert!(
            certified(&rules, &SolveOptions::default())
                .evaluation
                .nash_conv
                <= 1e-5,
            "{rules:?}"
        );
    }
}

#[test]
fn brute_force_confirms_the_certificates() {
    for (tokens, method) in [
        (&[2, 2, 2][..], Method::Path),
        (&[1, 2, 1, 1], Method::Path),
        (&[2, 1, 2], Method::Mccfr),
        (&[1, 1, 2, 1], Method::Cfr),
    ] {
        for rules in rule_sets(tokens).into_iter().step_by(3) {
            let mut options = options(method, 1e-4);
            options.max_sweeps = Some(2);
            let solution = certified(&rules, &options);
            let [values, responses] =
                [false, true].map(|best| brute_force::values(&rules, &solution.policy, best));
            let gain: f64 = responses
                .iter()
                .zip(values)
                .map(|(best, value)| best - value)
                .sum();
            assert!((gain - solution.evaluation.nash_conv).abs() < 1e-9);
            assert!(
                gain < if method == Method::Path { 1e-4 } else { 0.4 },
                "{method} {rules:?}: {gain}"
            );
        }
    }
}

#[test]
fn five_and_six_players_are_solved_sparsely() {
    for (tokens, target) in [(&[2, 1, 2, 1, 2][..], 2e-2), (&[2, 1, 1, 2, 1, 1], 1e-1)] {
        for rules in rule_sets(tokens).into_iter().step_by(7) {
            assert!(
                certified(&rules, &options(Method::Auto, target))
                    .evaluation
                    .nash_conv
                    <= target,
                "{rules:?}"
            );
        }
    }
}

#[test]
fn results_depend_on_the_seed_and_not_on_the_threads() {
    let rules = Rules::new(&[2, 2, 2]).unwrap();
    for method in [Method::Path, Method::Mccfr] {
        let run = |seed, threads| {
            let mut options = options(method, 1e-4);
            (options.seed, options.max_sweeps) = (seed, Some(2));
            let pool = rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .unwrap();
            pool.install(|| solve(&rules, &options).unwrap().policy)
        };
        assert!(run(1, 1) == run(1, 3) && run(1, 1) != run(2, 1));
    }
}

/// Stops once this many states are done.
struct StopAfter(usize, AtomicUsize);

impl SolveObserver for StopAfter {
    fn should_stop(&self) -> bool {
        self.1.load(Ordering::Relaxed) >= self.0
    }

    fn states_done(&self, count: usize) {
        self.1.fetch_add(count, Ordering::Relaxed);
    }
}

#[test]
fn a_stopped_solve_is_certified_and_can_go_on() {
    let (rules, options) = (Rules::new(&[2, 2, 2]).unwrap(), options(Method::Auto, 1e-5));
    for states in [0, 4] {
        let mut solver = Solver::new(&rules, &options).unwrap();
        solver
            .sweep(&StopAfter(states, AtomicUsize::new(0)))
            .unwrap();
        assert!(solver.is_finished() && solver.progress().sweeps == 0);
        let stopped = solver.into_solution();
        assert_eq!(
            evaluate(&rules, &stopped.policy).unwrap(),
            stopped.evaluation
        );
        assert!(stopped.evaluation.nash_conv > 1e-2);

        let other = Solver::new(&Rules::new(&[2, 2]).unwrap(), &options).unwrap();
        assert_eq!(
            other
                .resume(stopped.policy.clone(), Default::default())
                .err(),
            Some(SolveError::OtherRules)
        );
        let mut solver = Solver::new(&rules, &options)
            .unwrap()
            .resume(stopped.policy, Default::default())
            .unwrap();
        while !solver.is_finished() {
            solver.sweep(&()).unwrap();
        }
        assert!(solver.nash_conv().unwrap() <= 1e-5);
    }
}

#[test]
fn a_tight_target_does_not_delay_the_first_rough_policies() {
    for (tokens, sweeps) in [(&[3, 3, 3][..], 1), (&[2, 2, 2, 2], 2)] {
        let rules = Rules::new(tokens).unwrap();
        let [loose, tight] = [1e-2, 1e-9].map(|target| {
            let mut solver = Solver::new(&rules, &options(Method::Auto, target)).unwrap();
            (0..sweeps).for_each(|_| solver.sweep(&()).unwrap());
            solver.into_solution().history
        });
        assert!(tight[0].iterations <= 21.0, "{tight:?}");
        assert!(tokens.len() == 3 || tight == loose, "{tight:?} {loose:?}");
    }
}

#[test]
fn a_rough_answer_needs_no_path() {
    for tokens in [[3, 3, 3], [1, 3, 3], [4, 2, 3]] {
        let mut rules = Rules::new(&tokens).unwrap();
        rules.single_round = true;
        let solution = certified(&rules, &options(Method::Auto, 0.025));
        assert!(solution.evaluation.nash_conv <= 0.025, "{rules:?}");
        assert_eq!(solution.methods, [Method::Cfr], "{rules:?}");
    }
    for (rules, target) in [("3-3-3", 0.1), ("2-2-2-2", 0.1), ("1-1-1-1", 0.03)] {
        let solution = certified(&rules.parse().unwrap(), &options(Method::Auto, target));
        assert!(solution.evaluation.nash_conv <= target, "{rules}");
        assert_eq!(solution.methods, [Method::Cfr], "{rules}");
    }
}
