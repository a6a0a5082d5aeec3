use parlor_tangram::{Generator, PieceSet, Placed, Point, Silhouette, Violation, verify};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::figures;
use crate::plain::{are_the_set, least_tolerance};

/// The pieces in the square with corners (2, 0), (4, 2), (2, 4) and (0, 2).
fn square() -> Vec<Placed> {
    let rings: [&[[f64; 2]]; 7] = [
        &[[2., 0.], [2., 2.], [0., 2.]],
        &[[2., 0.], [2., 2.], [4., 2.]],
        &[[1., 3.], [3., 3.], [2., 4.]],
        &[[2., 2.], [3., 2.], [3., 3.], [2., 3.]],
        &[[0., 2.], [1., 2.], [2., 3.], [1., 3.]],
        &[[1., 2.], [2., 2.], [2., 3.]],
        &[[3., 2.], [4., 2.], [3., 3.]],
    ];
    let rings = rings.map(|ring| ring.iter().map(|&vertex| vertex.into()).collect());
    let set = PieceSet::tangram();
    (set.pieces().zip(rings))
        .map(|(piece, ring)| Placed::new(piece.clone(), ring))
        .collect()
}

fn check(wkt: &str, pieces: &[Placed]) -> Result<(), Violation> {
    verify(
        &Silhouette::from_wkt(wkt).unwrap(),
        &PieceSet::tangram(),
        pieces,
        1.0,
        0.01,
    )
}

const SQUARE: &str = "POLYGON ((2 0, 4 2, 2 4, 0 2))";

#[test]
fn each_kind_of_fault_is_named() {
    assert_eq!(check(SQUARE, &square()), Ok(()));
    assert_eq!(check(SQUARE, &square()[1..]), Err(Violation::WrongPieces));

    let mut pieces = square();
    assert!(are_the_set(&pieces, &PieceSet::tangram(), 1.0));
    pieces[3].vertices[2].x += 0.005;
    assert!(!are_the_set(&pieces, &PieceSet::tangram(), 1.0));
    assert_eq!(check(SQUARE, &pieces), Err(Violation::Misshapen(3)));
    pieces[3].vertices[2].x = f64::NAN;
    assert_eq!(check(SQUARE, &pieces), Err(Violation::Misshapen(3)));

    let mut pieces = square();
    pieces[6] = pieces[5].clone();
    assert!(matches!(
        check(SQUARE, &pieces),
        Err(Violation::Overlap { .. })
    ));
}

#[test]
fn a_hole_under_a_piece_and_a_hairline_spike_are_noticed() {
    let holed = "POLYGON ((2 0, 4 2, 2 4, 0 2), (2.4 2.4, 2.45 2.4, 2.45 2.45, 2.4 2.45))";
    assert!(matches!(
        check(holed, &square()),
        Err(Violation::Outside { piece: 3, .. })
    ));
    let spiked = "POLYGON ((2 0, 3 1, 4 0, 3.0001 1.0001, 4 2, 2 4, 0 2))";
    assert!(matches!(
        check(spiked, &square()),
        Err(Violation::Uncovered { .. })
    ));
}

#[test]
fn the_verifier_agrees_with_sampling() {
    const SPACING: f64 = 0.02;
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let set = PieceSet::tangram();
    for made in figures(Generator::new(1).with_noise(0.03).unwrap(), 40) {
        let (figure, mut pieces) = (made.silhouette, made.pieces);
        for placed in &mut pieces {
            let shift = Point::new(rng.random_range(-0.1..0.1), rng.random_range(-0.1..0.1));
            placed
                .vertices
                .iter_mut()
                .for_each(|vertex| *vertex = *vertex + shift);
        }
        let sampled = least_tolerance(&figure, &pieces, SPACING);
        assert!(verify(&figure, &set, &pieces, 1.0, sampled * 0.9999).is_err());
        assert_eq!(
            verify(&figure, &set, &pieces, 1.0, sampled + 1.5 * SPACING),
            Ok(())
        );
    }
}
