//! Policies for people: those that need only a die, rules of thumb, and the lines to chart.

use parlor_spoof::{
    Preset, Row, RuleOfThumb, Rules, SimplifyOptions, SolveOptions, evaluate, simplify, solve,
};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::{assert_close, brute_force, random_policy, rule_sets};

#[test]
fn a_search_beats_rounding_and_keeps_to_the_faces_of_the_die() {
    for rules in rule_sets(&[2, 3])
        .into_iter()
        .step_by(4)
        .chain([Rules::new(&[2, 1, 2]).unwrap()])
    {
        let exact = solve(&rules, &SolveOptions::default()).unwrap().policy;
        let [rounded, searched] = [0.0, 0.05].map(|effort| {
            let mut options = SimplifyOptions::default();
            (options.die, options.effort) = (10, effort);
            let simple = simplify(&rules, &exact, &options, &()).unwrap();
            let check = |row: Row| match (row.probability * 10.0 + 1e-9).fract() < 1e-8 {
                true => Ok(()),
                false => Err(format!("{row:?}")),
            };
            assert_eq!(simple.for_each_row(check), Ok(()));
            evaluate(&rules, &simple).unwrap().nash_conv
        });
        assert!(searched < rounded, "{rules}: {searched} against {rounded}");
    }
}

#[test]
fn a_rule_of_thumb_is_evaluated_as_brute_force_evaluates_its_policy() {
    for &preset in Preset::ALL {
        let rules = Rules::new(&[2, 1, 2]).unwrap().with_preset(preset);
        let solved = solve(&rules, &SolveOptions::default()).unwrap().policy;
        let rules_of_thumb = [
            RuleOfThumb::fit(&rules, &solved).unwrap(),
            RuleOfThumb::naive(&rules).unwrap(),
        ];
        let [fitted, naive] = rules_of_thumb.map(|rule| {
            let evaluation = rule.evaluate();
            let expected = brute_force::values(&rules, &rule.policy(), true);
            assert_close(&evaluation.best_response_values, &expected, 1e-9);
            evaluation.nash_conv
        });
        assert!(fitted < naive, "{rules}: {fitted} against {naive}");
    }
}

#[test]
fn the_lines_that_a_seat_hears_are_all_of_its_rounds() {
    let mut rng = ChaCha8Rng::seed_from_u64(23);
    for rules in rule_sets(&[2, 1, 2]) {
        let policy = random_policy(&rules, &mut rng);
        let by_seat = policy.lines(rules.start, usize::MAX);
        for lines in &by_seat {
            assert_close(&[lines.iter().map(|it| it.chance).sum()], &[1.0], 1e-12);
        }
        // Over all opening calls, what they reveal averages to the opener's fists.
        let revealed = |hand: usize| {
            by_seat[1]
                .iter()
                .map(|it| it.chance * it.hidden[hand])
                .sum()
        };
        let fists = policy.round(rules.start).unwrap().fist_chances(0);
        assert_close(&[0, 1, 2].map(revealed), fists, 1e-12);
    }
}
