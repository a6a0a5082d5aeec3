use parlor_tangram::{Options, Point, Reason, Silhouette, Verdict, solve, verify};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::random_figures::{Joint, placement, silhouette};

fn at(tolerance: f64) -> Options {
    Options::default().with_tolerance(tolerance).unwrap()
}

fn verdict(wkt: &str, options: &Options) -> Verdict {
    solve(&Silhouette::from_wkt(wkt).unwrap(), options).verdict
}

#[test]
fn random_figures_are_all_solved() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let styles = [
        &[Joint::Flush][..],
        &[Joint::Flush, Joint::Slid],
        &[Joint::Flush, Joint::Slid, Joint::Pivot],
    ];
    for joints in styles {
        for (noise, tolerance) in [(0.0, 0.001), (0.0, 0.05), (0.01, 0.05)] {
            for _ in 0..300 {
                let Some(figure) = silhouette(&placement(joints, &mut rng), noise, &mut rng) else {
                    continue;
                };
                let answer = solve(&figure, &at(tolerance));
                let Verdict::Feasible(pieces) = answer.verdict else {
                    panic!("{:?} at {tolerance}: {figure:?}", answer.verdict);
                };
                assert_eq!(verify(&figure, &pieces, answer.unit, tolerance), Ok(()));
            }
        }
    }
}

#[test]
fn the_tolerance_decides_a_near_miss() {
    let almost_square = "POLYGON ((0 0, 0 2.807017544, 2.85 2.807017544, 2.85 0))";
    assert_eq!(verdict(almost_square, &at(0.001)).name(), "infeasible");
    assert_eq!(verdict(almost_square, &at(0.02)).name(), "feasible");
}

#[test]
fn a_tolerance_of_zero_is_raised_to_what_arithmetic_can_hold() {
    let triangle = Silhouette::from_wkt("POLYGON ((0 0, 4 0, 4 4))").unwrap();
    let answer = solve(&triangle, &at(0.0));
    assert_eq!(
        (answer.verdict.name(), answer.tolerance),
        ("feasible", 1e-9)
    );
}

#[test]
fn reasons_name_the_cause() {
    let triangle = "POLYGON ((0 0, 4 0, 4 4))";
    let too_small = verdict(triangle, &at(0.05).with_unit(2.0).unwrap());
    assert!(
        matches!(too_small, Verdict::Infeasible(Reason::WrongArea { area, .. }) if area == 2.0)
    );
    assert_eq!(
        verdict(triangle, &at(0.05).with_unit(1.0).unwrap()).name(),
        "feasible"
    );

    let sharp = verdict("POLYGON ((0 0, 8 0, 8 2))", &at(0.05));
    assert!(
        matches!(sharp, Verdict::Infeasible(Reason::CornerAngle { .. })),
        "{sharp:?}"
    );
}

#[test]
fn a_search_that_is_cut_short_is_undecided() {
    let frame = "POLYGON ((0 0, 0 3, 3 3, 3 0), (1 1, 2 1, 2 2, 1 2))";
    assert_eq!(verdict(frame, &at(0.05)).name(), "infeasible");
    assert_eq!(
        verdict(frame, &at(0.05).with_max_placements(10)),
        Verdict::Undecided(Reason::Budget(10))
    );
    let sharp = verdict("POLYGON ((0 0, 80 0, 80 2))", &at(0.2));
    assert!(
        matches!(sharp, Verdict::Undecided(Reason::TooLoose(_))),
        "{sharp:?}"
    );
}

#[test]
fn scribbles_never_panic() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    let mut read = 0;
    for _ in 0..3000 {
        let mut ring = || {
            let count = rng.random_range(1..6);
            (0..count)
                .map(|_| Point::new(rng.random_range(0..4).into(), rng.random_range(0..4).into()))
                .collect()
        };
        if let Ok(figure) = Silhouette::from_rings(vec![ring(), ring()]) {
            read += 1;
            assert_ne!(solve(&figure, &at(0.05)).verdict.name(), "undecided");
        }
    }
    assert!(read > 100);
}
