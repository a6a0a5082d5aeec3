use parlor_tangram::{Fill, Options, PieceSet, Point, Silhouette, SilhouetteError};

#[test]
fn rings_are_read_by_nesting_and_parts_are_joined() {
    for (wkt, area, rings) in [
        ("polygon((0 0,0 2,2 2,2 0,0 0))", 4.0, 1),
        ("SRID=4326;POLYGON Z ((0 0 1, 2 0 1, 2 2 1))", 2.0, 1),
        (
            "POLYGON ((0 0, 3 0, 3 3, 0 3), (1 1, 2 1, 2 2, 1 2))",
            8.0,
            2,
        ),
        ("POLYGON ((0 0, 1 0, 1 1), (5 0, 6 1, 6 0))", 1.0, 2),
        (
            "MULTIPOLYGON (((0 0, 2 0, 2 2, 0 2)), ((2 0, 4 0, 4 2, 2 2)))",
            8.0,
            1,
        ),
        (
            "MULTIPOLYGON (((0 0, 2 0, 2 2, 0 2)), ((1 1, 3 1, 3 3, 1 3)))",
            7.0,
            1,
        ),
        (
            "MULTIPOLYGON (((0 0, 3 0, 3 3, 0 3)), ((1 1, 2 1, 2 2)))",
            9.0,
            1,
        ),
        (
            "GEOMETRYCOLLECTION (POLYGON ((0 0, 1 0, 1 1)), POLYGON ((0 0, 1 0, 1 1)))",
            0.5,
            1,
        ),
    ] {
        let silhouette = Silhouette::from_wkt(wkt).unwrap();
        assert!((silhouette.area() - area).abs() < 1e-9, "{wkt}");
        assert_eq!(silhouette.rings().len(), rings, "{wkt}");
    }
}

#[test]
fn an_outline_is_refused_before_its_crossings_fill_the_memory() {
    let star = (0..20_001)
        .map(|step| f64::from(step) * 3.1)
        .map(|angle| Point::new(angle.cos(), angle.sin()));
    let rings = vec![star.collect::<Vec<_>>()];
    for read in [
        Silhouette::from_fills(&[Fill::EvenOdd(rings.clone())]),
        Silhouette::from_rings(rings),
    ] {
        assert!(matches!(read, Err(SilhouetteError::SelfCrossing(_))));
    }
}

#[test]
fn bad_outlines_say_what_and_where() {
    for (wkt, message) in [
        ("POLYGON ((0 0, 2 2, 2 0, 0 2))", "crosses itself at (1, 1)"),
        (
            "POLYGON ((0 0, 1 1, 3 3, 3 -1, 1 1, 0 2))",
            "crosses itself at (1, 1)",
        ),
        ("POLYGON ((0 0, 1 1, 2 2))", "starts at (0, 0) is flat"),
        ("POLYGON ((3 4))", "starts at (3, 4) is flat"),
        ("POLYGON EMPTY", "empty"),
        (
            "POLYGON ((0 0, 1 0, 1 1)) x",
            "character 27: expected the end",
        ),
        (
            "POLYGON ((0 0, 1 0 1 1))",
            "character 20: expected `,` or `)`",
        ),
        (
            "POLYGON ((0 0, 1e999 0, 1 1))",
            "character 16: expected a finite number",
        ),
        ("POLYGON ((0 0, 1e300 0, 1 1))", "1e300 is out of range"),
        ("LINESTRING (0 0, 1 1)", "expected POLYGON"),
    ] {
        let error = Silhouette::from_wkt(wkt).unwrap_err().to_string();
        assert!(error.contains(message), "{wkt}: {error}");
    }
    assert!(Silhouette::from_wkt(&"GEOMETRYCOLLECTION(".repeat(200_000)).is_err());
    let ring = vec![
        Point::new(0.0, 0.0),
        Point::new(f64::NAN, 0.0),
        Point::new(1.0, 1.0),
    ];
    assert!(matches!(
        Silhouette::from_rings(vec![ring]),
        Err(SilhouetteError::Coordinate(_))
    ));
}

#[test]
fn grey_pixels_are_traced() {
    let is_dark = |at: usize| (20..180).contains(&(at % 200)) && (20..100).contains(&(at / 200));
    let grey: Vec<u8> = (0..200 * 120)
        .map(|at| if is_dark(at) { 0 } else { 255 })
        .collect();
    let figure = Silhouette::from_grey(200, &grey).unwrap();
    crate::assert_solved(&figure, &Default::default());
    for width in [0, 199] {
        assert!(Silhouette::from_grey(width, &grey).is_err());
    }
}

#[test]
fn a_small_piece_of_a_large_set_is_not_taken_for_dirt() {
    let square =
        |side: f64| Silhouette::from_points([[0., 0.], [side, 0.], [side, side], [0., side]]);
    let pieces = [("large", 14.0), ("small", 0.75)];
    let set = PieceSet::new(pieces.map(|(name, side)| (name.to_owned(), square(side).unwrap())));
    let set = set.unwrap();
    // The two squares side by side, at 40 pixels a leg.
    let is_dark = |x: usize, y: usize| {
        ((20..580).contains(&x) && (20..580).contains(&y))
            || ((620..650).contains(&x) && (20..50).contains(&y))
    };
    let pixel = |at: usize| match is_dark(at % 700, at / 700) {
        true => [0, 0, 0, 255],
        false => [255; 4],
    };
    let rgba: Vec<u8> = (0..700 * 600).flat_map(pixel).collect();
    let figure = Silhouette::from_rgba_with_pieces(700, &rgba, &set).unwrap();
    assert_eq!(figure.rings().len(), 2);
    crate::assert_solved(&figure, &Options::default().with_pieces(set));
}

#[test]
fn a_coarse_image_is_infeasible_only_at_a_tolerance_that_was_searched() {
    // A square frame at 15 pixels a leg, whose default tolerance is near 0.1.
    let within = |at: usize, range: std::ops::Range<usize>| {
        range.contains(&(at % 65)) && range.contains(&(at / 65))
    };
    let is_dark = |at: usize| within(at, 10..55) && !within(at, 25..40);
    let grey = Vec::from_iter((0..65 * 65).map(|at| if is_dark(at) { 0 } else { 255 }));
    let figure = Silhouette::from_grey(65, &grey).unwrap();
    let [default, explicit] =
        [Options::default(), crate::at(0.06)].map(|it| parlor_tangram::solve(&figure, &it));
    assert_eq!(
        (default.verdict.name(), default.tolerance),
        ("infeasible", 0.06)
    );
    assert!(default.placements > explicit.placements);
}
