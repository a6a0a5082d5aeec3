use parlor_tangram::{
    EnumerateError, Family, Options, PieceSet, PieceSetError, Search, count, enumerate, verify,
};

use crate::{at, shape, verdict};

fn set(pieces: &[(&str, &str)]) -> Result<PieceSet, PieceSetError> {
    PieceSet::new(
        pieces
            .iter()
            .map(|(name, ring)| (name.to_string(), shape(&format!("POLYGON (({ring}))")))),
    )
}

#[test]
fn pieces_of_one_shape_are_one_kind_however_they_were_drawn() {
    let halves = set(&[
        ("a", "0 0, 2 0, 1 0.999999, 1 1"),
        ("b", "5 5, 5 6.414214, 6.414214 5"),
    ])
    .unwrap();
    assert_eq!(
        halves.pieces().map(|it| it.name()).collect::<Vec<_>>(),
        ["a", "a"]
    );
    let found = count(
        &shape("POLYGON ((0 0, 1 0, 1 1, 0 1))"),
        &Options::default().with_pieces(halves.clone()),
    );
    assert_eq!(
        (found.all.len(), found.distinct(), found.answer.search),
        (2, 1, Search::Tolerant)
    );
    assert_eq!(
        enumerate(Family::Convex, &halves).err(),
        Some(EnumerateError::OffLattice)
    );
}

#[test]
fn unusable_pieces_are_refused_by_name() {
    let square = ("p", "0 0, 1 0, 1 1, 0 1");
    for (pieces, words) in [
        (
            &[("ell", "0 0, 2 0, 2 1, 1 1, 1 2, 0 2")][..],
            "ell is not one convex",
        ),
        (&[("wedge", "0 0, 3 0, 0 2")], "wedge at"),
        (&[("crumb", "0 0, 0.1 0, 0 0.1")], "crumb is under 0.5 wide"),
        (
            &[square, ("p", "0 0, 1 0, 1 1")],
            "two different pieces are called p",
        ),
        (&[square; 17], "not 17"),
        (&[], "not 0"),
    ] {
        let error = set(pieces).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn without_flips_only_one_of_two_mirror_images_can_be_made() {
    let one_sided = PieceSet::tangram().one_sided();
    let ring = [
        (-1, 0),
        (-1, 1),
        (0, 0),
        (1, 1),
        (3, 1),
        (3, -2),
        (1, -2),
        (1, 0),
        (0, -1),
    ];
    for search in [Search::Lattice, Search::Exact, Search::Tolerant] {
        let names = [1, -1].map(|hand| {
            let wkt = format!(
                "POLYGON (({}))",
                ring.map(|(x, y)| format!("{} {y}", hand * x)).join(", ")
            );
            let options = at(0.01).with_first_search(search);
            let flipping = count(&shape(&wkt), &options);
            let name = verdict(&wkt, &options.with_pieces(one_sided.clone())).name();
            assert_eq!(
                verify(&shape(&wkt), &one_sided, &flipping.all[0], 1.0, 0.01).is_ok(),
                name == "feasible"
            );
            name
        });
        assert_eq!(names, ["feasible", "infeasible"]);
    }
}
