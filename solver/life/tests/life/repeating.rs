//! Patterns that die or repeat as a whole.

use std::collections::{BTreeSet, HashMap};

use parlor_life::{Cell, Fate, Kind, Limits, Pattern, Rule, StopFlag, Symmetry, classify};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::plain::{self, Cells};
use crate::{fate, parse, period, placed, soup};

/// Remembers every generation. Gives the settling time, one period's phases and the next.
fn plain_fate(pattern: &Pattern, generations: usize) -> Option<(usize, Vec<Cells>)> {
    let (mut seen, mut history) = (HashMap::new(), Vec::new());
    for (generation, cells) in plain::generations(pattern).take(generations).enumerate() {
        let earlier = seen.insert(plain::at_origin(&cells), generation);
        history.push(cells);
        if let Some(earlier) = earlier {
            return Some((earlier, history.split_off(earlier)));
        }
    }
    None
}

/// Checks every statistic against `phases`, whose last is the first again.
pub fn assert_measured(fate: &Fate, phases: &[Cells]) {
    let (cycle, count) = (fate.cycle.as_ref().unwrap(), phases.len() - 1);
    let (first, again) = (phases[0].first().unwrap(), phases[count].first().unwrap());
    assert_eq!(period(fate), Some(count as u64));
    assert_eq!(
        fate.shift,
        Some(Cell::new(again.x - first.x, again.y - first.y))
    );
    let flips: usize = phases
        .windows(2)
        .map(|pair| pair[0].symmetric_difference(&pair[1]).count())
        .sum();
    assert!((cycle.heat - flips as f64 / count as f64).abs() < 1e-9);
    let populations = phases.iter().map(|phase| phase.len() as u64);
    assert_eq!(
        cycle.populations,
        populations
            .clone()
            .min()
            .zip(populations.max())
            .map(Into::into)
    );
    let shapes = BTreeSet::from_iter(plain::orientations(&phases[0]));
    let modulus = (1..=count).find(|&time| shapes.contains(&plain::at_origin(&phases[time])));
    assert_eq!(cycle.modulus.get(), modulus.map(|time| time as u64));
    if let Some(code) = &cycle.apgcode {
        assert_eq!(code.split_once('_').unwrap().1, plain::wechsler(phases));
    }
    if fate.kind != Kind::Oscillator {
        return;
    }
    let own_period = |&cell: &Cell| {
        let life = Vec::from_iter(phases[..count].iter().map(|phase| phase.contains(&cell)));
        let repeats =
            |&lag: &usize| (0..count).all(|time| life[time] == life[(time + lag) % count]);
        (cell, (1..=count).find(repeats).unwrap() as u64)
    };
    let periods = Vec::from_iter(
        Cells::from_iter(phases.iter().flatten().copied())
            .iter()
            .map(own_period),
    );
    let having = |period: usize| {
        periods
            .iter()
            .filter(|cell| cell.1 == period as u64)
            .count()
    };
    let rotor = cycle.rotor.as_ref().unwrap();
    assert_eq!(
        (rotor.stator, rotor.cells),
        (having(1) as u64, (periods.len() - having(1)) as u64)
    );
    assert_eq!(
        rotor.strict_volatility,
        having(count) as f64 / periods.len() as f64
    );
    assert_eq!(fate.cell_periods().unwrap(), periods);
}

#[test]
fn fates_statistics_and_codes_agree_with_the_plain_twin() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut kinds = BTreeSet::new();
    for case in 0..1000 {
        let rule = [
            "B3/S23",
            "B36/S125",
            "B3678/S34678",
            "B2-a/S12",
            "B3/S2-i34q",
        ][case % 5];
        let pattern = soup(rng.random_range(2..8), rule.parse().unwrap(), &mut rng);
        let Some((settles_at, phases)) = plain_fate(&pattern, 120) else {
            continue;
        };
        let fate = fate(&pattern);
        assert_eq!(
            (fate.proven, fate.settles_at),
            (true, Some(settles_at as u64)),
            "case {case}"
        );
        assert_eq!(phases[0].is_empty(), fate.kind == Kind::Extinct);
        if fate.kind != Kind::Extinct {
            assert_measured(&fate, &phases);
        }
        // Splitting gives up if an object does not stand alone.
        assert_eq!(
            fate.objects().unwrap().is_empty(),
            fate.kind == Kind::Extinct
        );
        kinds.insert(fate.kind.name());
    }
    assert_eq!(kinds.len(), 4);
}

#[test]
fn wide_gaps_are_encoded_as_by_the_plain_twin() {
    for gap in [3, 4, 38, 39, 40, 42, 43, 62, 63, 78, 79, 130] {
        let pattern = placed(&[
            ("2o$obo$bo!", 0, 0),
            ("3o!", 4 + gap, 1),
            ("2o$2o!", gap, 7 + gap),
        ]);
        let fate = fate(&pattern);
        assert_measured(&fate, &plain_fate(&pattern, 3).unwrap().1);
        let code = fate.cycle.unwrap().apgcode.unwrap();
        assert_eq!(
            crate::fate(&parse(&code)).cycle.unwrap().apgcode.unwrap(),
            code
        );
    }
    assert_eq!(
        fate(&parse("2o5000b2o$2o5000b2o!")).cycle.unwrap().apgcode,
        None
    );
}

#[test]
fn the_generation_limit_is_on_the_settling_time() {
    for (rle, settles_at) in [("6bo$2o$bo3b3o!", 130), ("b2o$2o$bo!", 1103), ("10o!", 2)] {
        let within = |generations| {
            let mut limits = Limits::default();
            limits.max_generations = generations;
            classify(&parse(rle), &limits)
        };
        assert_eq!(within(settles_at + 20).settles_at, Some(settles_at));
        let cut = within(settles_at - 1);
        assert_eq!((cut.kind, cut.proven), (Kind::Undecided, false));
        assert_eq!(cut.seen.unwrap().generation, settles_at - 1);
    }
}

#[test]
fn a_stop_flag_ends_a_search_only_once_it_is_set() {
    let (mut limits, flag) = (Limits::default(), StopFlag::default());
    limits.stop = Some(flag.clone());
    let pentomino = parse("b2o$2o$bo!");
    assert_eq!(classify(&pentomino, &limits).settles_at, Some(1103));
    flag.stop();
    let stopped = classify(&pentomino, &limits);
    assert_eq!((stopped.kind, stopped.proven), (Kind::Undecided, false));
}

#[test]
fn speeds_boxes_and_symmetries_have_their_usual_names() {
    for (code, speed, size, symmetry) in [
        ("xq4_153", Some("c/4 diagonal"), [3, 3], "C1"),
        ("xq4_6frc", Some("c/2 orthogonal"), [4, 5], "C1"),
        (
            "xq7_7dfxg88gxfd7zw123u2222u321",
            Some("2c/7 orthogonal"),
            [18, 12],
            "D2_+2",
        ),
        ("xp2_7", None, [3, 3], "D4_+1"),
        ("xs4_33", None, [2, 2], "D8_4"),
        ("xs6_696", None, [3, 4], "D4_+2"),
        ("xs5_253", None, [3, 3], "D2_x"),
        ("xs6_356", None, [3, 3], "D4_x1"),
        ("xs6_bd", None, [2, 4], "C2_4"),
    ] {
        let fate = fate(&parse(code));
        let cycle = fate.cycle.as_ref().unwrap();
        assert_eq!(
            (fate.speed().as_deref(), cycle.size, cycle.symmetry.name()),
            (speed, size, symmetry),
            "{code}"
        );
    }
    // Under this rule nothing ever changes, so a soup keeps just the symmetry that it was given.
    let frozen: Rule = "B/S012345678".parse().unwrap();
    for symmetry in Symmetry::all() {
        assert_eq!(
            fate(&Pattern::soup("a1", symmetry, frozen))
                .cycle
                .unwrap()
                .symmetry,
            symmetry
        );
    }
}

#[test]
fn objects_split_only_where_the_parts_stand_alone() {
    let listed = |text| Vec::from_iter(fate(&parse(text)).objects().unwrap());
    assert_eq!(listed("2ob2o$2ob2o!"), [("xs4_33".to_owned(), 2)]);
    assert_eq!(listed("3o$bo!"), [("xp2_7".to_owned(), 4)]);
    assert_eq!(listed("xs10_32qr"), [("xs10_32qr".to_owned(), 1)]);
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
