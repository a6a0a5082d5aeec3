use parlor_tangram::{Options, Point, Reason, Silhouette, catalogue, solve};

use crate::{shape, verdict};

#[test]
fn every_entry_is_found_by_name_and_has_the_verdict_of_its_group() {
    assert_eq!(catalogue::entries().len(), 72);
    for entry in catalogue::entries() {
        for space in [" ", "-", "_"] {
            let name = entry.name.to_uppercase().replace(' ', space);
            assert_eq!(catalogue::find(&name), Some(entry));
        }
        let expected = match entry.group.starts_with("impossible") {
            true => "infeasible",
            false => "feasible",
        };
        let found = verdict(entry.wkt, &Options::default());
        assert_eq!(found.name(), expected, "{}", entry.name);
    }
    assert_eq!(catalogue::find("name"), None);
}

#[test]
fn every_possible_entry_has_an_exact_tiling() {
    let exactly = Options::default().with_tolerance(0.0).unwrap();
    let entries = catalogue::entries().iter();
    for entry in entries.filter(|it| !it.group.starts_with("impossible")) {
        let answer = solve(&shape(entry.wkt), &exactly);
        let found = (answer.verdict.name(), answer.exact);
        assert_eq!(found, ("feasible", true), "{}", entry.name);
    }
}

#[test]
fn a_rounded_figure_is_told_from_an_impossible_one() {
    let mut rounded = 0;
    let exactly = Options::default().with_tolerance(0.0).unwrap();
    for entry in catalogue::entries() {
        let round = |at: &Point| Point::from([at.x, at.y].map(|it| (it * 1e4).round() / 1e4));
        let figure = shape(entry.wkt);
        let rings = figure
            .rings()
            .iter()
            .map(|ring| ring.iter().map(round).collect());
        let found = verdict(
            &Silhouette::from_rings(rings.collect()).unwrap().to_wkt(),
            &exactly,
        );
        let is_rounded = matches!(found.reason(), Some(Reason::Rounded(_)));
        let is_possible = !entry.group.starts_with("impossible");
        let fits = is_rounded || found.pieces().is_some();
        assert_eq!(fits, is_possible, "{}", entry.name);
        rounded += usize::from(is_rounded);
    }
    assert!(rounded > 20, "{rounded}");
}

#[test]
fn only_whole_multiples_of_root_two_are_read() {
    let read = |x: &str| format!("POLYGON ((0 0, {x} 0, 0 1))").parse::<Silhouette>();
    assert_eq!(read("3-1√2").unwrap().bounds()[1].x, 3.0 - 2f64.sqrt());
    for wrong in ["1√25", "1√2.5", "1√3", "3-√2", "3-1", "1√2+1"] {
        assert!(read(wrong).is_err(), "{wrong}");
    }
}
