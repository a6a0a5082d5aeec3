use parlor_tangram::{Difficulty, Generator, Options, PieceSet, Search, Style, count, solve};

use crate::{assert_solved, at, figures, shape};

#[test]
fn every_generated_figure_is_solved() {
    for style in [Style::Lattice, Style::Slid, Style::Turned] {
        for (noise, tolerance) in [(0.0, 0.001), (0.0, 0.05), (0.01, 0.05), (0.04, 0.05)] {
            let generator = Generator::new(1)
                .with_style(style)
                .with_noise(noise)
                .unwrap();
            let special = [
                generator.clone().with_hole(true),
                generator.clone().with_point_contact(true),
            ];
            for figure in
                figures(generator, 200).chain(special.into_iter().flat_map(|it| figures(it, 30)))
            {
                assert_solved(&shape(&figure.silhouette.to_wkt()), &at(tolerance));
            }
        }
    }
    for set in [PieceSet::sei_shonagon(), PieceSet::tangram().one_sided()] {
        for figure in figures(Generator::new(2).with_pieces(set.clone()), 200) {
            assert_solved(&figure.silhouette, &at(0.001).with_pieces(set.clone()));
        }
    }
}

#[test]
fn the_filters_hold() {
    let generator = || Generator::new(6);
    for figure in figures(
        generator()
            .with_unique_solution(true)
            .with_difficulty(Difficulty::Hard),
        30,
    ) {
        assert_eq!(count(&figure.silhouette, &at(0.001)).distinct(), 1);
        let solid = figure.silhouette.without_seams(0.15);
        let sides = solid
            .rings()
            .iter()
            .flat_map(|ring| crate::plain::sides(ring));
        let length: f64 = sides.map(|(a, b)| (a.x - b.x).hypot(a.y - b.y)).sum();
        assert!(length < 0.45 * 34.15, "{length}");
    }
    for figure in figures(generator().with_hole(true).with_style(Style::Lattice), 30) {
        assert!(figure.silhouette.rings().len() > 1);
        assert_eq!(
            solve(&figure.silhouette, &Options::default()).search,
            Search::Lattice
        );
    }
    let alone = PieceSet::new([("square".to_owned(), shape("POLYGON ((0 0, 1 0, 1 1, 0 1))"))]);
    assert_eq!(
        generator()
            .with_pieces(alone.unwrap())
            .with_hole(true)
            .figure(0),
        None
    );
}

#[test]
fn a_figure_depends_on_its_seed_and_number_alone() {
    let figure = |seed, number| Generator::new(seed).figure(number).unwrap();
    assert_eq!(figure(1, 5), figure(1, 5));
    assert!(figure(1, 5) != figure(2, 5) && figure(1, 5) != figure(1, 6));
}
