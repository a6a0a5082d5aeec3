use parlor_tangram::{Point, Reason, Silhouette, Verdict, solve};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{at, verdict};

#[test]
fn the_tolerance_decides_a_near_miss() {
    let almost_square = "POLYGON ((0 0, 0 2.807017544, 2.85 2.807017544, 2.85 0))";
    assert_eq!(verdict(almost_square, &at(0.001)).name(), "infeasible");
    assert_eq!(verdict(almost_square, &at(0.02)).name(), "feasible");
}

#[test]
fn a_search_that_is_cut_short_is_undecided() {
    let frame = "POLYGON ((0 0, 0 3, 3 3, 3 0), (1 1, 2 1, 2 2, 1 2))";
    assert_eq!(verdict(frame, &at(0.05)).name(), "infeasible");
    assert_eq!(
        verdict(frame, &at(0.05).with_max_placements(10)),
        Verdict::Undecided(Reason::Budget(10))
    );
    let loose = verdict(
        "POLYGON ((0 0, 8 0, 0 8, -8 8, -7 -3), (0 1, 0 5, 5 1))",
        &at(0.07),
    );
    assert!(
        matches!(loose, Verdict::Undecided(Reason::TooLoose(_))),
        "{loose:?}"
    );
}

#[test]
fn needless_vertices_are_seen_through_but_endless_teeth_are_undecided() {
    let toothed = |width: f64, depth: f64| {
        let teeth = (0..=20_000).map(|at| {
            format!(
                "{} {}",
                f64::from(at) * width / 2e4,
                f64::from(at % 2) * depth
            )
        });
        let (teeth, height) = (teeth.collect::<Vec<_>>().join(", "), 8.0 / width);
        verdict(
            &format!("POLYGON (({teeth}, {width} {height}, 0 {height}))"),
            &at(0.05),
        )
    };
    assert_eq!(
        [4.0, 3.2].map(|width| toothed(width, 1e-5).name()),
        ["feasible", "infeasible"]
    );
    assert_eq!(toothed(4.0, 0.04), Verdict::Undecided(Reason::TooRagged));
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
            let answer = solve(&figure, &at(0.05));
            if let Verdict::Feasible(pieces) = &answer.verdict {
                assert!(crate::plain::least_tolerance(&figure, pieces, 0.02) <= 0.05 * answer.unit);
            }
            assert!(!matches!(
                answer.verdict,
                Verdict::Undecided(Reason::Budget(_))
            ));
        }
    }
    assert!(read > 100);
}
