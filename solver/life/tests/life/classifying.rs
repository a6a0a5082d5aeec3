use std::collections::{BTreeSet, HashMap};

use parlor_life::{Cell, Fate, Kind, Limits, Pattern, Rule, Universe, classify, objects};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{plain_step, soup};

fn limited(generations: u64) -> Limits {
    let mut limits = Limits::default();
    limits.max_generations = generations;
    limits
}

fn fate(text: &str) -> Fate {
    classify(&Pattern::parse(text).unwrap(), &limited(5000)).unwrap()
}

/// The plain twin of the classifier: remember every generation. Gives settling time, period, shift.
fn plain_fate(pattern: &Pattern, generations: u64) -> Option<(u64, u64, i64, i64)> {
    let mut cells: BTreeSet<Cell> = pattern.cells().iter().copied().collect();
    let mut seen = HashMap::new();
    for generation in 0..=generations {
        let first = cells.first().copied().unwrap_or_default();
        let shape: Vec<_> = cells
            .iter()
            .map(|cell| (cell.x - first.x, cell.y - first.y))
            .collect();
        if let Some((earlier, then)) = seen.insert(shape, (generation, first)) {
            return Some((
                earlier,
                generation - earlier,
                first.x - then.x,
                first.y - then.y,
            ));
        }
        cells = plain_step(&cells, pattern.rule());
    }
    None
}

#[test]
fn fates_agree_with_the_plain_twin() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut kinds = BTreeSet::new();
    for case in 0..600 {
        let rule = ["B3/S23", "B3/S23", "B36/S125", "B3678/S34678"][case % 4]
            .parse()
            .unwrap();
        let pattern = soup(rng.random_range(2..7), rule, &mut rng);
        let Some((settles_at, period, dx, dy)) = plain_fate(&pattern, 150) else {
            assert_eq!(
                classify(&pattern, &limited(150)).unwrap().kind,
                Kind::Undecided
            );
            continue;
        };
        // The tightest limit at which an answer is promised.
        let fate = classify(
            &pattern,
            &limited((settles_at + 2 * period).next_multiple_of(2)),
        )
        .unwrap();
        let cycle = fate
            .cycle
            .as_ref()
            .map_or((1, 0, 0), |cycle| (cycle.period, cycle.dx, cycle.dy));
        assert_eq!(
            (fate.settles_at, cycle),
            (Some(settles_at), (period, dx, dy)),
            "{}",
            pattern.to_rle()
        );
        kinds.insert(fate.kind.name());
        // Splitting panics if a part does not stand alone.
        assert_eq!(
            objects(&fate).unwrap().unwrap().is_empty(),
            fate.kind == Kind::Extinct
        );
    }
    assert_eq!(kinds.len(), 4);
}

#[test]
fn a_steady_population_is_not_taken_for_a_repeat() {
    // A glider on its way to a far block: nine cells for hundreds of generations.
    let trap = fate("bo$2bo$3o200$201b2o$201b2o!");
    assert!(
        trap.settles_at.is_none_or(|generation| generation > 780),
        "{trap:?}"
    );
    let missing = fate("bo$2bo$3o200$2o$2o!");
    assert_eq!((missing.kind, missing.proven), (Kind::Undecided, false));
    assert_eq!(missing.undecided.unwrap().population, 9);
}

#[test]
fn apgcodes_do_not_depend_on_phase_or_place_and_read_back() {
    for code in [
        "xs4_33",
        "xp2_7",
        "xq4_6frc",
        "xp15_4r4z4r4",
        "xs8_33yzy533",
        "xs8_33zzz33",
    ] {
        let cells = Pattern::parse(code).unwrap().cells().to_vec();
        let moved = cells
            .iter()
            .map(|cell| Cell::new(-cell.y - 1_000_000_000_000, cell.x + 27));
        let mut universe = Universe::new(&Pattern::new(moved, Rule::LIFE).unwrap()).unwrap();
        universe.advance(3).unwrap();
        let found = classify(&universe.to_pattern(), &Limits::default())
            .unwrap()
            .cycle
            .unwrap()
            .apgcode
            .unwrap();
        // A gap is spelt more briefly one way than the other, so compare what the codes mean.
        assert_eq!(fate(code).cycle.unwrap().apgcode.unwrap(), found);
        assert_eq!(fate(&found).cycle.unwrap().apgcode.unwrap(), found);
        assert!(found == code || code.starts_with("xs8"));
    }
    assert_eq!(fate("2o5000b2o$2o5000b2o!").cycle.unwrap().apgcode, None);
}

#[test]
fn objects_split_only_where_the_parts_stand_alone() {
    let listed = |text| Vec::from_iter(objects(&fate(text)).unwrap().unwrap());
    assert_eq!(listed("2ob2o$2ob2o!"), [("xs4_33".to_owned(), 2)]);
    assert_eq!(listed("3o$bo!"), [("xp2_7".to_owned(), 4)]);
    for whole in [
        "xs12_g8o653z11",
        "xs6_39c",
        "xs12_raar",
        "xq4_6frc",
        "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401",
    ] {
        assert_eq!(listed(whole), [(whole.to_owned(), 1)]);
    }
}
