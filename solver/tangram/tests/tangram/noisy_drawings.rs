//! Drawings whose defects use up most of the tolerance. Each has a placement that verifies.

use std::f64::consts::TAU;

use parlor_tangram::{Generator, Placed, Point, Reason, Silhouette, Verdict, solve, verify};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::plain::sides;
use crate::{assert_solved, at, figures, shape, verdict};

type Ring = Vec<Point>;

fn towards(angle: f64, distance: f64) -> Point {
    Point::new(angle.cos(), angle.sin()) * distance
}

/// Solves the union of what `redraw` makes of each random figure's pieces, if they still fit it.
fn assert_survives(
    count: u64,
    mut redraw: impl FnMut(&mut [Placed], &mut ChaCha8Rng) -> Vec<Ring>,
) {
    let (options, mut rng) = (
        at(0.05).with_unit(1.0).unwrap(),
        ChaCha8Rng::seed_from_u64(5),
    );
    let mut tried = 0;
    for mut figure in figures(Generator::new(5), count) {
        let rings = redraw(&mut figure.pieces, &mut rng);
        if let Ok(drawn) = Silhouette::from_polygons(rings.into_iter().map(|it| vec![it]).collect())
            && verify(&drawn, options.pieces(), &figure.pieces, 1.0, 0.047).is_ok()
        {
            assert_solved(&drawn, &options);
            tried += 1;
        }
    }
    assert!(2 * tried > count, "only {tried} drawings were usable");
}

#[test]
fn a_piece_may_lie_across_a_hairline_crack() {
    for wkt in [
        "POLYGON((0 0,4 0,4 2,1.301 2,1.301 1.5,1.3 1.5,1.3 2,0 2,0 0))",
        "MULTIPOLYGON(((0 0,1.3 0,1.3 2,0 2,0 0)),((1.300001 0,4 0,4 2,1.300001 2,1.300001 0)))",
    ] {
        for tolerance in [0.001, 0.05] {
            assert_solved(&shape(wkt), &at(tolerance));
        }
    }
}

#[test]
fn cracks_of_any_width_and_direction_are_bridged() {
    assert_survives(150, |pieces, rng| {
        let across = towards(rng.random_range(0.0..TAU), 1.0);
        let through = pieces[0].vertices[0] * 0.4 + pieces[0].vertices[1] * 0.6;
        let half_width = [1e-6, 1e-3, 0.01, 0.03][rng.random_range(0..4)];
        let part = |ring: &[Point], hand: f64| {
            let depth = |at: Point| {
                hand * ((at - through).x * across.x + (at - through).y * across.y) - half_width
            };
            let kept = sides(ring).flat_map(|(from, to)| {
                let crossing = from + (to - from) * (depth(from) / (depth(from) - depth(to)));
                [
                    (depth(from) > 0.0).then_some(from),
                    (depth(from) * depth(to) < 0.0).then_some(crossing),
                ]
            });
            kept.flatten().collect()
        };
        pieces
            .iter()
            .flat_map(|it| [1.0, -1.0].map(|hand| part(&it.vertices, hand)))
            .collect()
    });
}

#[test]
fn outlines_thickened_by_nearly_the_tolerance_are_solved() {
    assert_survives(60, |pieces, rng| {
        let margin = rng.random_range(0.042..0.046);
        let capsule = |(from, to): (Point, Point)| {
            let start = (to - from).y.atan2((to - from).x) - TAU / 4.0;
            let arc = move |end: Point, start: f64| {
                (0..=6).map(move |step| end + towards(start + f64::from(step) * TAU / 12.0, margin))
            };
            arc(to, start).chain(arc(from, start + TAU / 2.0)).collect()
        };
        let rims = pieces
            .iter()
            .flat_map(|it| sides(&it.vertices).map(capsule));
        rims.chain(pieces.iter().map(|it| it.vertices.clone()))
            .collect()
    });
}

#[test]
fn carelessly_laid_pieces_and_wavy_edges_are_solved() {
    assert_survives(150, |pieces, rng| {
        for placed in pieces.iter_mut() {
            let shift = towards(rng.random_range(0.0..TAU), 0.04);
            placed.vertices.iter_mut().for_each(|at| *at = *at + shift);
        }
        pieces.iter().map(|it| it.vertices.clone()).collect()
    });
    assert_survives(60, |pieces, rng| {
        let mut wavy = |ring: &[Point]| {
            let stops = sides(ring)
                .flat_map(|(from, to)| [0.0, 0.33, 0.67].map(|share| from + (to - from) * share));
            stops
                .map(|at| at + towards(rng.random_range(0.0..TAU), 0.04))
                .collect()
        };
        pieces.iter().map(|it| wavy(&it.vertices)).collect()
    });
}

#[test]
fn a_miss_by_a_hair_is_undecided() {
    // The pieces reach no further than 4, so the spike needs a tolerance of nearly its length.
    let spiked = |length: f64| {
        format!(
            "POLYGON ((0 0, 4 0, 4 1, {} 1.001, 4 1.002, 4 2, 0 2))",
            4.0 + length
        )
    };
    let names: Vec<&str> = (5..=30)
        .map(|length| verdict(&spiked(f64::from(length) / 100.0), &at(0.05)).name())
        .collect();
    let mut order = names.clone();
    order.dedup();
    assert_eq!(order, ["feasible", "undecided", "infeasible"], "{names:?}");
    // The pieces can slide towards the spike, and fit one of 0.17.
    assert_eq!(names[17 - 5], "feasible");

    let close =
        spiked(0.05 + names.iter().position(|&name| name == "undecided").unwrap() as f64 / 100.0);
    for options in [at(0.05), Default::default()] {
        let answer = solve(&shape(&close), &options);
        assert_eq!(
            (answer.verdict, answer.tolerance),
            (Verdict::Undecided(Reason::TooClose(0.0625)), 0.05)
        );
    }
}
