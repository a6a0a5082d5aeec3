//! Units and coordinates at the ends of what a float can hold.

use parlor_tangram::{
    Options, PieceSet, Placed, Point, Reason, Silhouette, Verdict, catalogue, count, nearest_miss,
    solve, verify,
};

use crate::{at, shape};

fn cat(scale: f64, shift: f64) -> Silhouette {
    let cat = shape(catalogue::find("cat").unwrap().wkt);
    let moved = |&at: &Point| (at + Point::new(shift, -shift)) * scale;
    let rings = cat.rings().iter();
    Silhouette::from_rings(rings.map(|ring| ring.iter().map(moved).collect()).collect()).unwrap()
}

#[test]
fn an_absurd_unit_gives_the_wrong_area() {
    for scale in [1e-90, 1.0, 1e90] {
        for unit in [1e-307, 1e-200, 1e-20, 1e20, 1e200, 1e308] {
            let (figure, options) = (cat(scale, 0.0), at(0.05).with_unit(unit).unwrap());
            let answer = count(&figure, &options.clone().with_touching(true)).answer;
            assert_eq!(answer.verdict.name(), "infeasible", "{scale} {unit}");
            let answer = solve(&figure, &options);
            let reason = answer.verdict.reason().unwrap();
            assert!(matches!(reason, Reason::WrongArea { area, .. } if area.is_finite()));
            assert!(answer.tolerance <= 1.0 && reason.to_string().len() < 120);
            assert_eq!(nearest_miss(&figure, &options).tolerance, None);
        }
    }
}

#[test]
fn a_figure_far_from_the_origin_is_solved_or_undecided() {
    for scale in [1e-90, 1.0, 1e80] {
        for digits in 0..16 {
            let figure = cat(scale, 10f64.powi(digits));
            let solutions = count(&figure, &Options::default());
            match solutions.answer.verdict {
                Verdict::Feasible(_) => assert_eq!(solutions.all.len(), 1),
                other => assert!(
                    digits > 12 && other == Verdict::Undecided(Reason::TooFar),
                    "{scale} {digits}: {other}"
                ),
            }
        }
    }
}

#[test]
fn pieces_of_an_absurd_size_never_verify() {
    let figure = shape("POLYGON ((0 0, 4 0, 0 4))");
    let answer = solve(&figure, &Options::default());
    for (side, unit) in [(4e-90, 1e300), (4.0, 1e-200), (4e90, 1e-300)] {
        let scaled = |it: &Placed| {
            let vertices = it.vertices.iter().map(|&at| at * unit);
            Placed::new(it.piece.clone(), vertices.collect())
        };
        let pieces = Vec::from_iter(answer.verdict.pieces().unwrap().iter().map(scaled));
        let figure = Silhouette::from_points([[0., 0.], [side, 0.], [0., side]]).unwrap();
        assert!(verify(&figure, &PieceSet::tangram(), &pieces, unit, 0.05).is_err());
    }
}
