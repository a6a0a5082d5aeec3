//! The three searches against each other, and when a verdict may be called exact.

use parlor_tangram::{
    Coordinate, Generator, Options, Point, Search, Silhouette, Style, count, solve,
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{at, figures, shape};

/// Vertices as `x y`, with commas between them.
fn written(ring: &str) -> Silhouette {
    let vertex = |pair: &str| {
        let (x, y) = pair.trim().split_once(' ').unwrap();
        [x, y].map(|text| text.parse::<Coordinate>().unwrap())
    };
    Silhouette::from_coordinates(vec![vec![ring.split(',').map(vertex).collect()]]).unwrap()
}

/// Sixteen small triangles joined at random, which seldom make a tangram.
fn scatter_of_triangles(rng: &mut ChaCha8Rng) -> Silhouette {
    let mut squares = vec![([0, 0], [true, false])];
    let slant = |[x, y]: [i32; 2]| (x * 3 + y * y).rem_euclid(3) == 0;
    while squares
        .iter()
        .flat_map(|it| it.1)
        .filter(|&half| half)
        .count()
        < 16
    {
        let square = [rng.random_range(0..3), rng.random_range(0..4)];
        let index = squares
            .iter()
            .position(|it| it.0 == square)
            .unwrap_or_else(|| {
                squares.push((square, [false; 2]));
                squares.len() - 1
            });
        squares[index].1[rng.random_range(0..2)] = true;
    }
    let halves = squares.into_iter().flat_map(|([x, y], halves)| {
        let mut corners = [[0, 0], [1, 0], [1, 1], [0, 1]]
            .map(|[dx, dy]| Point::new((x + dx).into(), (y + dy).into()));
        corners.rotate_left(slant([x, y]).into());
        let [a, b, c, d] = corners;
        [
            halves[0].then(|| vec![vec![a, b, c]]),
            halves[1].then(|| vec![vec![c, d, a]]),
        ]
    });
    Silhouette::from_polygons(halves.flatten().collect()).unwrap()
}

#[test]
fn the_three_searches_agree_on_lattice_figures() {
    let mut rng = ChaCha8Rng::seed_from_u64(3);
    let made = figures(Generator::new(3).with_style(Style::Lattice), 150).map(|it| it.silhouette);
    let mut verdicts = Vec::new();
    for figure in made.chain((0..150).map(|_| scatter_of_triangles(&mut rng))) {
        let [lattice, exact, tolerant] =
            [Search::Lattice, Search::Exact, Search::Tolerant].map(|search| {
                let tolerance = if search == Search::Tolerant {
                    0.001
                } else {
                    0.0
                };
                let found = count(&figure, &at(tolerance).with_first_search(search));
                assert_eq!(
                    (found.answer.search, found.answer.exact),
                    (search, tolerance == 0.0),
                    "{}",
                    figure.to_wkt()
                );
                (
                    found.answer.verdict.name(),
                    found.all.len(),
                    found.distinct(),
                )
            });
        assert_eq!([lattice, exact], [tolerant; 2], "{}", figure.to_wkt());
        verdicts.push(lattice.0);
    }
    assert!(
        verdicts
            .iter()
            .filter(|&&name| name == "infeasible")
            .count()
            > 100
    );
    assert!(verdicts[..150].iter().all(|&name| name == "feasible"));
}

#[test]
fn exact_figures_are_decided_at_any_scale_and_angle() {
    for (ring, verdict, search) in [
        ("0 0, 1 2, -1 3, -2 1", "feasible", Search::Lattice),
        ("0 0, √8 0, √8 √8, 0 √8", "feasible", Search::Lattice),
        ("0 0, 0.3 0, 0.3 0.3", "feasible", Search::Lattice),
        (
            "0 0, 2 -2, 4 0, 3+√2 0, 1+√2 2, √2-1 0",
            "feasible",
            Search::Exact,
        ),
        (
            "0 0, 2 -2, 4 0, 4+1/3 0, 2+1/3 2, 1/3 0",
            "feasible",
            Search::Exact,
        ),
        ("0 0, 8 0, 8 1, 0 1", "infeasible", Search::Lattice),
        ("0 0, 2.5 0, 2.5 3.2, 0 3.2", "infeasible", Search::Exact),
    ] {
        let answer = solve(&written(ring), &at(0.0));
        assert_eq!(
            (
                answer.verdict.name(),
                answer.search,
                answer.exact,
                answer.tolerance
            ),
            (verdict, search, true, 0.0),
            "{ring}"
        );
    }
    let turned_by_3_4_5 =
        "MULTIPOLYGON (((0 0, 2 0, 2 2, 0 2)), ((2 2, 3.6 3.2, 2.4 4.8, 0.8 3.6)))";
    let answer = solve(&shape(turned_by_3_4_5), &at(0.0).with_touching(true));
    assert_eq!(
        (answer.verdict.name(), answer.search, answer.exact),
        ("feasible", Search::Exact, true)
    );
}

#[test]
fn the_exact_and_tolerant_searches_count_alike_off_the_lattice() {
    let figure = written("0 0, 2 -2, 4 0, 3+√2 0, 1+√2 2, √2-1 0");
    let [exact, tolerant] = [Search::Exact, Search::Tolerant]
        .map(|search| count(&figure, &Options::default().with_first_search(search)));
    assert!(exact.distinct() > 0 && exact.all.len() == 2 * exact.distinct());
    assert_eq!(
        (exact.all.len(), exact.distinct()),
        (tolerant.all.len(), tolerant.distinct())
    );
}

#[test]
fn nothing_rounded_or_overflowing_is_called_exact() {
    for ring in [
        "0 0, 4.000001 0, 4 2, 0 2",
        "0 0, 4.0000000000000000000001 0, 4 2, 0 2",
        "0 0, 4+1e-18 0, 4+1e-18 2, 0 2",
        "0 0, 4e30 0, 4e30 2e30, 0 2e30",
        "0 0, 2 -2, 4 0, 4+1/999999937 0, 2+1/999999937 2+1/999999929, 1/999999937 0",
        "0 0, √3 0, √3 √3, 0 √3",
    ] {
        let answer = solve(&written(ring), &Options::default());
        assert_eq!(
            (answer.verdict.name(), answer.exact),
            ("feasible", false),
            "{ring}"
        );
    }
    let answer = solve(&written("0 0, √3 0, √3 √3, 0 √3"), &at(0.0));
    assert_eq!((answer.exact, answer.tolerance), (false, 1e-9));
}

#[test]
fn a_unit_must_be_exactly_right_for_an_exact_yes() {
    let square = shape("POLYGON ((0 0, 4 0, 4 4, 0 4))");
    for (unit, verdict, exact) in [
        ("sqrt(2)", "feasible", true),
        ("1.4142", "feasible", false),
        ("1", "infeasible", true),
    ] {
        let options = at(0.05)
            .with_unit(unit.parse::<Coordinate>().unwrap())
            .unwrap();
        let answer = solve(&square, &options);
        assert_eq!(
            (answer.verdict.name(), answer.exact),
            (verdict, exact),
            "{unit}"
        );
    }
}
