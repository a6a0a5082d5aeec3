//! What the rings of a polygon mean, and which of them are only rounding.

use parlor_tangram::{Coordinate, Options, Silhouette, SilhouetteError, solve};

use crate::shape;

const SHELL: &str = "0 0, 4 0, 0 4";

fn polygon(rings: &[&str]) -> Vec<Vec<[Coordinate; 2]>> {
    let point = |text: &str| {
        let (x, y) = text.split_once(' ').unwrap();
        [x, y].map(|it| it.parse().unwrap())
    };
    let ring = |text: &&str| text.split(", ").map(point).collect();
    rings.iter().map(ring).collect()
}

/// The polygon read as well-known text, and as a shell with holes.
fn readings(rings: &[&str]) -> [Result<Silhouette, SilhouetteError>; 2] {
    [
        format!("POLYGON (({}))", rings.join("), (")).parse(),
        Silhouette::from_shells_and_holes(vec![polygon(rings)]),
    ]
}

#[test]
fn a_hole_that_crosses_its_shell_is_never_filled() {
    for hole in [
        "1 -0.000001, 1.3 -0.000001, 1.3 1.5, 1 1.5",
        "1 1.5, 1.3 1.5, 1.3 -1, 1 -1",
        "1 -2, 1.3 -2, 1.3 0.1, 1 0.1",
    ] {
        let rings = [SHELL, "0.1 3, 0.2 3, 0.1 3.1", hole];
        for read in readings(&rings) {
            let error = read.unwrap_err().to_string();
            assert!(error.starts_with("ring 3 of polygon 1"), "{hole}: {error}");
        }
        assert!(Silhouette::from_coordinates(vec![polygon(&rings)]).is_ok());
    }
    assert!(readings(&[SHELL, SHELL]).iter().all(Result::is_err));
}

#[test]
fn a_ring_clear_of_its_polygon_is_a_part_only_in_text() {
    for (rings, area) in [
        (&[SHELL, "5 0, 6 0, 5 1"][..], 8.5),
        (&[SHELL, "0 0, 4 0, 0 -1"], 10.0),
        (
            &[SHELL, "0.5 0.5, 2.5 0.5, 0.5 2.5", "1 1, 1.5 1, 1 1.5"],
            6.125,
        ),
        (&["1 1, 2 1, 1 2", SHELL], 7.5),
    ] {
        let [text, strict] = readings(rings);
        assert!((text.unwrap().area() - area).abs() < 1e-9, "{rings:?}");
        assert!(matches!(strict, Err(SilhouetteError::StrayHole { .. })));
    }
}

#[test]
fn a_hole_may_touch_its_shell_and_cuts_no_other_polygon() {
    for hole in ["1 0, 2 0, 1 1", "1 0, 2 1, 1 1", "1 -1e-7, 2 1, 1 1"] {
        for read in readings(&[SHELL, hole]) {
            assert!((read.unwrap().area() - 7.5).abs() < 1e-6, "{hole}");
        }
    }
    let [alone, both] = ["", ", ((0 0, 4 0, 4 -1, 0 -1))"].map(|other| {
        shape(&format!(
            "MULTIPOLYGON ((({SHELL}), (1 -0.5, 2 1, 1 1)){other})"
        ))
    });
    assert!((both.area() - alone.area() - 4.0).abs() < 1e-9);
}

#[test]
fn specks_and_slivers_leave_no_trace() {
    let figure = "(0 0, 40 0, 0 40, 0 0)";
    let clean = shape(&format!("POLYGON ({figure})"));
    for speck in [
        "(40 0, 40.000005 0.000002, 40.000001 0.000006, 40 0)",
        "(50 50, 50.000005 50.000002, 50.000001 50.000006)",
        "(5 5, 5.0001 5.0001, 5.0001 5, 5 5.0001)",
        "(5 5, 5 5, 5 5, 5 5)",
        "(0 0, 20 -1e-14, 40 0, 0 0)",
        "(0 0, 10 10.00000000000001, 20 20, 0 0)",
    ] {
        for text in [
            format!("MULTIPOLYGON (({figure}), ({speck}))"),
            format!("MULTIPOLYGON (({speck}), ({figure}))"),
            format!("POLYGON ({figure}, {speck})"),
        ] {
            assert_eq!(text.parse().as_ref(), Ok(&clean), "{text}");
        }
    }
    let spike = format!("MULTIPOLYGON (({figure}), ((40 0, 50 0, 60 0)))");
    assert!(matches!(
        spike.parse::<Silhouette>(),
        Err(SilhouetteError::Flat(_))
    ));
}

#[test]
fn a_speck_of_any_size_below_the_tolerance_keeps_the_verdict() {
    for size in (2..16).map(|digits| 10f64.powi(-digits)) {
        let speck = format!(
            "4 0, {} {size}, {} {}",
            4.0 + 2.0 * size,
            4.0 + size,
            3.0 * size
        );
        let figure = shape(&format!("MULTIPOLYGON ((({SHELL})), (({speck})))"));
        let answer = solve(&figure, &Options::default());
        assert_eq!(answer.verdict.name(), "feasible", "{size}");
    }
}

#[test]
fn text_that_is_cut_short_or_runs_on_is_an_error() {
    let text = "SRID=1;GEOMETRYCOLLECTION (POLYGON Z ((0 0 1, 4 0 1, 0 4e0 1)), POLYGON EMPTY, \
                MULTIPOLYGON (((5 5, 9 5, 5 9), (6 6, 7 6, 6 7))))";
    assert_eq!(shape(text).area(), 15.5);
    let cuts = (0..text.len()).map(|end| text[..end].to_owned());
    let junk = [")", ",", ";", " 1", "\0", "EMPTY", text].map(|junk| format!("{text}{junk}"));
    for text in cuts.chain(junk).chain([text.replace("9 5", "9-5")]) {
        let read = Silhouette::from_wkt(&text);
        assert!(matches!(read, Err(SilhouetteError::Syntax(_))), "{text}");
    }
}
