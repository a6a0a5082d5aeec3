use parlor_tangram::{Generator, Options, Point, Reason, Verdict, nearest_miss, solve, verify};

use crate::plain::overlap;
use crate::{at, figures, shape, verdict};

const SEPARATE: &str = "MULTIPOLYGON (((0 0, 2 0, 2 2, 0 2)), ((2.5 0, 4.5 0, 4.5 2, 2.5 2)))";

fn infeasibility_reason(wkt: &str, options: &Options) -> Reason {
    match verdict(wkt, options) {
        Verdict::Infeasible(reason) => reason,
        other => panic!("{wkt}: {other:?}"),
    }
}

#[test]
fn each_cause_is_named_with_its_place() {
    let squares: Vec<String> = (0..8)
        .map(|at| format!("(({0} 0, {0}.5 0, {0}.5 0.5, {0} 0.5))", at))
        .collect();
    for (wkt, words, place) in [
        ("POLYGON ((0 0, 8 0, 8 2))", "is 14.0°", Some([0.0, 0.0])),
        (
            "POLYGON ((0 0, 3 0, 3 2, 4 2, 4 2.4, 3 2.4, 3 2.533, 0 2.533))",
            "no piece fits into the corner",
            Some([4.0, 2.2]),
        ),
        (
            "MULTIPOLYGON (((0 0, 3.1 0, 3.1 2.5, 0 2.5)), ((4 0, 4.5 0, 4.5 0.5, 4 0.5)))",
            "area of 0.250 square legs, and no pieces add up",
            Some([4.25, 0.25]),
        ),
        (
            "MULTIPOLYGON (((0 0, 1 0, 0 1)), ((2 0, 3 0, 2 1)), ((4 0, 5 0, 4 1)), \
             ((0 2, 3.25 2, 3.25 4, 0 4)))",
            "the other parts need",
            None,
        ),
        (
            &format!("MULTIPOLYGON ({})", squares.join(", ")),
            "8 separate parts and only 7",
            None,
        ),
        (
            "POLYGON ((0 0, 8 0, 8 1, 0 1))",
            "no room for the large triangle",
            None,
        ),
        (
            "POLYGON ((0 0, 9.5 0, 9.5 0.75, 1.3 0.75, 0 2.05))",
            "room for only one large triangle",
            None,
        ),
        (
            "POLYGON ((0 0, 0 3, 3 3, 3 0), (1 1, 2 1, 2 2, 1 2))",
            "placements tried",
            None,
        ),
    ] {
        let reason = infeasibility_reason(wkt, &Options::default());
        assert!(reason.to_string().contains(words), "{wkt}: {reason}");
        assert_eq!(
            reason.place().is_none(),
            matches!(reason, Reason::Exhausted { .. })
        );
        if let (Some(found), Some(place)) = (reason.place(), place) {
            let off = found - Point::from(place);
            assert!(off.x.hypot(off.y) < 0.21, "{reason}");
        }
    }
}

#[test]
fn a_wrong_unit_is_blamed_on_the_area() {
    for (unit, expected) in [(2.0, 2.0), (0.5, 32.0), (1.1, 8.0 / 1.1 / 1.1)] {
        let reason = infeasibility_reason(
            "POLYGON ((0 0, 4 0, 4 4))",
            &at(0.02).with_unit(unit).unwrap(),
        );
        assert!(
            matches!(reason, Reason::WrongArea { area, .. } if area == expected),
            "{reason}"
        );
    }
}

#[test]
fn touching_demands_one_figure() {
    let touching = Options::default().with_touching(true);
    assert_eq!(verdict(SEPARATE, &Options::default()).name(), "feasible");
    let apart = infeasibility_reason(SEPARATE, &touching);
    assert!(matches!(apart, Reason::Apart { at, gap, .. } if gap == 0.5 && at.x == 2.25));
    let nearly = solve(&shape(&SEPARATE.replace(".5", ".01")), &touching);
    assert_eq!((nearly.verdict.name(), nearly.exact), ("feasible", false));
    for figure in figures(Generator::new(4).with_point_contact(true), 100) {
        crate::assert_solved(&figure.silhouette, &at(0.001).with_touching(true));
    }
}

#[test]
fn the_nearest_miss_is_a_looser_fit_or_a_part_placement() {
    let (almost_square, options) = (
        shape("POLYGON ((0 0, 0 2.807017544, 2.85 2.807017544, 2.85 0))"),
        at(0.001),
    );
    let miss = nearest_miss(&almost_square, &options);
    let tolerance = miss.tolerance.unwrap();
    assert!((0.0107..0.0115).contains(&tolerance), "{tolerance}");
    assert_eq!(
        verify(
            &almost_square,
            options.pieces(),
            &miss.pieces,
            1.0,
            tolerance
        ),
        Ok(())
    );

    let miss = nearest_miss(&shape("POLYGON ((0 0, 8 0, 8 1, 0 1))"), &options);
    assert_eq!((miss.tolerance, miss.pieces.len()), (None, 5));
    for (index, placed) in miss.pieces.iter().enumerate() {
        assert!(
            placed
                .vertices
                .iter()
                .all(|at| (at.x - 4.0).abs() < 4.001 && (at.y - 0.5).abs() < 0.501)
        );
        assert!(
            miss.pieces[..index]
                .iter()
                .all(|other| overlap(&other.vertices, &placed.vertices) < 0.002)
        );
    }
}
