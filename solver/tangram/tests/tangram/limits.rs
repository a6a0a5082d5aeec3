//! Inputs that would take minutes if their work were not counted.

use std::f64::consts::TAU;

use parlor_tangram::{
    Fill, Options, PieceSet, Point, Reason, Silhouette, SilhouetteError, Verdict, Violation,
    nearest_miss, solve, verify,
};

use crate::at;

fn rectangle(left: f64, width: f64, height: f64) -> Vec<Point> {
    let corners = [[0.0, 0.0], [width, 0.0], [width, height], [0.0, height]];
    corners.map(|[x, y]| Point::new(left + x, y)).to_vec()
}

fn star(vertices: u32) -> Vec<Point> {
    let vertex = |index: u32| {
        let angle = TAU * f64::from(index) / f64::from(vertices);
        Point::new(angle.cos(), angle.sin()) * f64::from(1 + index % 2)
    };
    (0..vertices).map(vertex).collect()
}

/// A 4 × 2 rectangle with this many hairline cracks, turned off the axes.
fn cracked(cracks: u32) -> Silhouette {
    let pitch = 4.0 / f64::from(cracks);
    let crack = |index: u32| {
        let [left, right] = [0.5, 0.51].map(|share| (f64::from(index) + share) * pitch);
        [[left, 0.0], [left, 1.5], [right, 1.5], [right, 0.0]]
    };
    let corners = [[4.0, 0.0], [4.0, 2.0], [0.0, 2.0], [0.0, 0.0]];
    let (sin, cos) = 0.3f64.sin_cos();
    let points = (0..cracks).flat_map(crack).chain(corners);
    Silhouette::from_points(points.map(|[x, y]| [x * cos - y * sin, x * sin + y * cos])).unwrap()
}

#[test]
fn a_figure_with_room_to_spare_gets_an_answer() {
    let square = |side| Silhouette::from_points(rectangle(0.0, side, side)).unwrap();
    let options = |tolerance| at(tolerance).with_unit(1.0).unwrap();
    for side in [3.5, 4.0, 40.0] {
        let miss = nearest_miss(&square(side), &options(0.05));
        assert_eq!((miss.pieces.len(), miss.tolerance), (7, None));
    }
    let verdict = solve(&square(4.0), &options(0.3)).verdict;
    assert_eq!(verdict, Verdict::Undecided(Reason::TooMuchWork));
}

#[test]
fn a_crowded_outline_is_read_unless_it_needs_an_overlay() {
    let (outline, hole) = (star(49_000), rectangle(0.0, 0.5, 0.5));
    let whole = Silhouette::from_points(outline.clone()).unwrap();
    let verdict = solve(&whole, &Options::default()).verdict;
    assert_eq!(verdict, Verdict::Undecided(Reason::TooRagged));
    let holed = Silhouette::from_fills(&[Fill::EvenOdd(vec![outline.clone(), hole])]).unwrap();
    assert!((whole.area() - holed.area() - 0.25).abs() < 1e-9);
    let crossed = Silhouette::from_rings(vec![outline, rectangle(0.0, 0.01, 3.0)]);
    assert_eq!(crossed, Err(SilhouetteError::TooTangled));
}

#[test]
fn many_overlapping_fills_are_joined() {
    let fill = |index| Fill::NonZero(vec![rectangle(f64::from(index) / 999.0, 3.0, 2.0)]);
    let figure = Silhouette::from_fills(&Vec::from_iter((0..1000).map(fill))).unwrap();
    assert!((figure.area() - 8.0).abs() < 1e-9);
}

#[test]
fn sides_that_differ_only_by_rounding_are_joined() {
    let turned = |index: u32| {
        let turn = |at: Point| at + Point::new(-at.y, at.x) * (f64::from(index) * 1e-17);
        Fill::NonZero(vec![
            rectangle(0.0, 4.0, 2.0).into_iter().map(turn).collect(),
        ])
    };
    let figure = Silhouette::from_fills(&Vec::from_iter((0..1000).map(turned))).unwrap();
    assert!((figure.area() - 8.0).abs() < 1e-9);
}

#[test]
fn hundreds_of_cracks_are_closed_and_thousands_are_not_verified() {
    let options = at(0.05).with_unit(1.0).unwrap();
    let answer = solve(&cracked(600), &options);
    let pieces = answer.verdict.pieces().unwrap();
    let outcome = verify(&cracked(12_000), &PieceSet::tangram(), pieces, 1.0, 0.05);
    assert_eq!(outcome, Err(Violation::TooDetailed));
}

#[test]
fn an_image_with_endless_contours_is_refused() {
    let is_dark = |x: usize, y: usize| {
        [x, y].iter().all(|it| (4..2596).contains(it)) && (x < 12 || y % 6 < 3)
    };
    let grey = (0..2600 * 2600).map(|at| {
        if is_dark(at % 2600, at / 2600) {
            0
        } else {
            255
        }
    });
    let read = Silhouette::from_grey(2600, &grey.collect::<Vec<u8>>());
    assert_eq!(read, Err(SilhouetteError::TooDetailed));
}
