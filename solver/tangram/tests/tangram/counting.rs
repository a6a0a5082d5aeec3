use std::collections::BTreeSet;

use parlor_tangram::{
    Family, Options, PieceSet, Point, Reason, Silhouette, Verdict, count, enumerate,
};

use crate::{assert_solved, at, shape};

#[test]
fn a_turned_and_rounded_drawing_has_the_count_of_its_figure() {
    for (set, totals) in [
        (PieceSet::tangram(), (13, 256, 142)),
        (PieceSet::sei_shonagon(), (16, 1030, 531)),
    ] {
        let options = Options::default().with_pieces(set.clone());
        let mut sums = (0, 0, 0);
        for figure in enumerate(Family::Convex, &set).unwrap() {
            let exact = count(&figure, &options);
            let redrawn = |at: &Point| {
                let (sin, cos) = 0.3f64.sin_cos();
                Point::from(
                    [at.x * cos - at.y * sin, at.x * sin + at.y * cos]
                        .map(|x| (x * 500.0).round() / 10.0),
                )
            };
            let drawing =
                Silhouette::from_rings(vec![figure.rings()[0].iter().map(redrawn).collect()]);
            let drawn = count(&drawing.unwrap(), &options);
            assert!(exact.answer.exact && !drawn.answer.exact);
            assert_eq!(
                (drawn.all.len(), drawn.distinct()),
                (exact.all.len(), exact.distinct()),
                "{}",
                figure.to_wkt()
            );
            sums = (
                sums.0 + 1,
                sums.1 + exact.all.len(),
                sums.2 + exact.distinct(),
            );
        }
        assert_eq!(sums, totals);
    }
}

#[test]
fn without_flips_a_symmetric_figure_has_half_its_solutions() {
    let options = Options::default().with_pieces(PieceSet::tangram().one_sided());
    for wkt in [
        "POLYGON ((0 0, 4 0, 4 2, 0 2))",
        "POLYGON ((0 0, 4.001 0, 4 2, 0 2))",
    ] {
        let found = count(&shape(wkt), &options);
        assert_eq!((found.all.len(), found.distinct()), (18, 9), "{wkt}");
    }
}

#[test]
fn a_count_that_is_cut_short_is_undecided() {
    for wkt in [
        "POLYGON ((0 0, 4 0, 4 2, 0 2))",
        "POLYGON ((0 0, 4.001 0, 4 2, 0 2))",
    ] {
        let options = at(0.05).with_max_placements(150);
        assert_solved(&shape(wkt), &options);
        let found = count(&shape(wkt), &options);
        assert_eq!(
            (found.answer.verdict, found.all.len()),
            (Verdict::Undecided(Reason::Budget(150)), 0)
        );
    }
}

#[test]
fn large_counts_are_right_up_to_a_limit() {
    // Of 12 squares, 4 are cut along either diagonal.
    let (half, whole) = ("0 0, 1 0, 0 1", "0 0, 1 0, 1 1, 0 1");
    let options = at(0.0).with_pieces(set_of(&[[half; 8], [whole; 8]].concat()));
    assert_eq!(
        count(&shape("POLYGON ((0 0, 4 0, 4 3, 0 3))"), &options)
            .all
            .len(),
        495 * 16
    );
    let pieces = [
        &[half; 10][..],
        &[whole; 4],
        &["0 0, 2 0, 1 1", "0 0, 1 0, 2 1, 1 1"],
    ]
    .concat();
    let found = count(
        &shape("POLYGON ((0 0, 4 0, 4 2, 3 2, 3 3, 0 3))"),
        &at(0.0).with_pieces(set_of(&pieces)),
    );
    assert_eq!(
        found.answer.verdict,
        Verdict::Undecided(Reason::TooManySolutions(20_000))
    );
}

#[test]
fn there_are_53_pentagons_of_which_31_are_off_the_lattice() {
    let all: Vec<Silhouette> = enumerate(Family::Pentagons, &PieceSet::tangram())
        .unwrap()
        .collect();
    let on_lattice = all.iter().filter(|it| {
        it.rings()[0]
            .iter()
            .all(|at| at.x.fract() == 0.0 && at.y.fract() == 0.0)
    });
    assert_eq!((all.len(), on_lattice.count()), (53, 22));
    all.iter()
        .for_each(|it| assert_solved(&shape(&it.to_wkt()), &at(1e-6)));
}

fn set_of(rings: &[&str]) -> PieceSet {
    let pieces = rings
        .iter()
        .map(|ring| (ring.to_string(), shape(&format!("POLYGON (({ring}))"))));
    PieceSet::new(pieces).unwrap()
}

#[test]
fn snug_figures_of_squares_are_the_polyominoes_without_holes() {
    let total = |size| {
        enumerate(Family::Snug, &set_of(&vec!["0 0, 1 0, 1 1, 0 1"; size]))
            .unwrap()
            .len()
    };
    assert_eq!(
        [1, 2, 3, 4, 5, 6, 7, 8].map(total),
        [1, 1, 2, 5, 12, 35, 107, 363]
    );
}

type Ring = Vec<[i32; 2]>;

/// A ring in all eight orientations, anticlockwise.
fn orientations(ring: &Ring) -> Vec<Ring> {
    let mut all = vec![
        ring.clone(),
        ring.iter().rev().map(|&[x, y]| [-x, y]).collect(),
    ];
    for index in 0..6 {
        all.push(all[index].iter().map(|&[x, y]| [-y, x]).collect());
    }
    all
}

fn canonical(ring: &Ring) -> Ring {
    let from_least = |mut ring: Ring| {
        let least = (0..ring.len()).min_by_key(|&index| ring[index]).unwrap();
        ring.rotate_left(least);
        ring.iter()
            .map(|[x, y]| [x - ring[0][0], y - ring[0][1]])
            .collect::<Ring>()
    };
    orientations(ring)
        .into_iter()
        .map(from_least)
        .min()
        .unwrap()
}

fn nodes(ring: &[Point]) -> Ring {
    ring.iter()
        .map(|at| [at.x.round() as i32, at.y.round() as i32])
        .collect()
}

/// The plain twin lays three pieces everywhere, and keeps the unions that are simple.
#[test]
fn snug_figures_agree_with_trying_every_placement() {
    let set = set_of(&["0 0, 1 0, 2 1, 1 1", "0 0, 2 0, 1 1", "0 0, 1 0, 0 1"]);
    let pieces: Vec<Ring> = set.pieces().map(|piece| nodes(piece.outline())).collect();
    let everywhere = |piece: &Ring| -> Vec<Vec<Point>> {
        let shifts = || (-5..=7).flat_map(|x| (-5..=6).map(move |y| [x, y]));
        let at = |ring: &Ring, [dx, dy]: [i32; 2]| {
            ring.iter()
                .map(|[x, y]| Point::new((x + dx).into(), (y + dy).into()))
                .collect()
        };
        orientations(piece)
            .iter()
            .flat_map(|ring| shifts().map(|shift| at(ring, shift)))
            .collect()
    };
    let first = set.pieces().next().unwrap().outline();
    let (seconds, thirds) = (everywhere(&pieces[1]), everywhere(&pieces[2]));
    let mut expected = BTreeSet::new();
    for (second, third) in seconds
        .iter()
        .flat_map(|a| thirds.iter().map(move |b| (a, b)))
    {
        let pairs = [(first, second), (first, third), (second, third)]
            .map(|(a, b)| crate::plain::overlap(a, b));
        if pairs.iter().any(|&depth| depth > 0.0)
            || pairs.iter().filter(|&&depth| depth == 0.0).count() < 2
        {
            continue;
        }
        let union =
            Silhouette::from_polygons([first, second, third].map(|it| vec![it.to_vec()]).into())
                .unwrap();
        let is_on_lattice = |at: &Point| (at.x - at.x.round()).abs() < 1e-6;
        if let [ring] = union.rings()
            && ring.iter().all(is_on_lattice)
        {
            expected.insert(canonical(&without_straight_vertices(nodes(ring))));
        }
    }
    let found = enumerate(Family::Snug, &set).unwrap();
    assert_eq!(found.len(), expected.len());
    assert_eq!(
        found
            .map(|it| canonical(&nodes(&it.rings()[0])))
            .collect::<BTreeSet<_>>(),
        expected
    );
}

fn without_straight_vertices(ring: Ring) -> Ring {
    let bends = |&index: &usize| {
        let [a, b, c] = [ring.len() - 1, 0, 1].map(|step| ring[(index + step) % ring.len()]);
        (b[0] - a[0]) * (c[1] - b[1]) != (b[1] - a[1]) * (c[0] - b[0])
    };
    (0..ring.len())
        .filter(bends)
        .map(|index| ring[index])
        .collect()
}
