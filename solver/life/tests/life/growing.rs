//! Guns, puffers and rakes, and things that only look like them.

use parlor_life::{Cell, Fate, Kind, Limits, Pattern, Rule, Universe, classify};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{BLOCK, GLIDER, GUN, fate, parse, period, placed, soup};

const EATER: &str = "2o$obo$2bo$2b2o!";
/// Ten cells that become a switch engine that lays blocks.
const SWITCH_ENGINE: &str = "6bo$4bob2o$4bobo$4bo$2bo$obo!";

/// Runs on far beyond the proof, over a whole number of every period involved.
fn assert_keeps_growing(pattern: &Pattern, fate: &Fate) {
    let span = 48 * u128::from(period(fate).unwrap());
    let mut universe = Universe::new(pattern);
    universe.advance(1 << 34).unwrap();
    let before = universe.population();
    universe.advance(span).unwrap();
    let rate = (universe.population() - before) as f64 / span as f64;
    assert!(
        (rate / fate.growth.unwrap().rate - 1.0).abs() < 1e-9,
        "{rate} for {fate:?}"
    );
}

#[test]
fn guns_and_puffers_are_proved_with_their_period_and_rate() {
    for (pattern, engine, speed, rate) in [
        (parse(GUN), 30, None, 5.0 / 30.0),
        (
            placed(&[(GUN, 0, 0), ("xp7_ok4miewm9azk4q11sjr8a6z01", -40, 0)]),
            30,
            None,
            5.0 / 30.0,
        ),
        (
            placed(&[(GUN, 0, 0), (BLOCK, 1_000_000_000, 999_000_000)]),
            30,
            None,
            5.0 / 30.0,
        ),
        (
            parse(SWITCH_ENGINE),
            288,
            Some("c/12 diagonal"),
            32.0 / 288.0,
        ),
    ] {
        let fate = fate(&pattern);
        assert_eq!(
            (fate.kind, fate.proven, period(&fate)),
            (Kind::Grows, true, Some(engine))
        );
        assert_eq!(fate.speed().as_deref(), speed);
        assert!((fate.growth.unwrap().rate - rate).abs() < 1e-12);
        assert_keeps_growing(&pattern, &fate);
    }
    let gun = fate(&parse(GUN));
    assert_eq!(
        (gun.settles_at, gun.shift),
        (Some(0), Some(Cell::default()))
    );
}

#[test]
fn a_gun_that_fires_at_a_far_eater_is_an_oscillator() {
    let at = |distance: i64| {
        fate(&placed(&[
            (GUN, 0, 0),
            (EATER, 34 + distance, 20 + distance),
        ]))
    };
    let near = at(15);
    for distance in [15, 1515, 150_015, 300_000_015] {
        let fate = at(distance);
        let settles_at = near
            .settles_at
            .map(|time| time + 4 * (distance as u64 - 15));
        assert_eq!(
            (fate.kind, fate.proven, fate.settles_at, period(&fate)),
            (Kind::Oscillator, true, settles_at, Some(30)),
            "{distance}"
        );
    }
}

#[test]
fn no_proof_of_growth_overlooks_what_is_on_its_way() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let (mut lasting, mut stopped) = (0, 0);
    for _ in 0..30 {
        let (distance, lane) = (rng.random_range(200..700), rng.random_range(-8..8));
        let threat = match rng.random_range(0..3) {
            0 => (GLIDER, 15 + lane - distance, -distance),
            1 => (BLOCK, 14 + lane + distance, distance),
            _ => ("bo2bo$o$o3bo$4o!", distance, lane),
        };
        let pattern = placed(&[(GUN, 0, 0), threat]);
        let fate = fate(&pattern);
        if fate.kind == Kind::Grows && fate.proven {
            assert_keeps_growing(&pattern, &fate);
            lasting += 1;
        } else if fate.proven {
            stopped += 1;
        }
    }
    assert!(lasting > 5 && stopped > 5, "{lasting} and {stopped}");
}

#[test]
fn growth_with_no_proof_says_so() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    let mut limits = Limits::default();
    limits.max_work = 5_000_000;
    let explosion = classify(&soup(12, "B2/S".parse().unwrap(), &mut rng), &limits);
    assert_eq!(
        (explosion.kind, explosion.proven, explosion.period),
        (Kind::Grows, false, None)
    );
    assert!((explosion.growth.unwrap().exponent - 2.0).abs() < 0.2);

    // A methuselah cut off while it is still spreading is not taken for growth.
    limits.max_work = 30_000;
    let acorn = classify(
        &Pattern::parse_under("bo$3bo$2o2b3o!", Rule::LIFE).unwrap(),
        &limits,
    );
    assert_eq!(acorn.kind, Kind::Undecided);
    assert!(acorn.seen.unwrap().cause.contains("work"));
}

#[test]
fn an_oscillator_that_stands_by_is_no_part_of_the_engine() {
    let puffer = "3bo12bo$bo3bo9bobo$o$o4bo$5o10b3o$15b3o$16bo2$b2o$2ob3o10bo$b4o10b3o$2b2o11b3o2$\
        5b2o$3bo4bo6bobo$2bo13bo$2bo5bo$2b6o!";
    let gun = placed(&[(GUN, 0, 0), ("3o$3o$3o$3b3o$3b3o$3b3o!", 45, 40)]);
    for (pattern, engine, speed) in [(parse(puffer), 8, Some("c/2 orthogonal")), (gun, 30, None)] {
        let fate = fate(&pattern);
        assert_eq!((fate.proven, period(&fate)), (true, Some(engine)));
        assert_eq!(fate.speed().as_deref(), speed);
    }
}

#[test]
fn a_vast_sparse_pattern_is_answered_without_its_statistics() {
    let nodes = (7..=16).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3));
    let start = "[M2]\n$***$\n4 1 0 0 0\n5 2 0 0 0\n6 3 0 0 0\n";
    let fate = fate(&parse(&(start.to_owned() + &String::from_iter(nodes))));
    assert_eq!((fate.kind, period(&fate)), (Kind::Oscillator, Some(2)));
    assert!(fate.cycle.is_none() && fate.objects().is_none());
}

#[test]
fn a_large_lattice_of_blocks_splits_into_its_blocks() {
    let row = "2ob".repeat(200) + "$";
    let objects = fate(&parse(&(format!("{row}{row}$").repeat(200) + "!"))).objects();
    assert_eq!(objects, Some([("xs4_33".to_owned(), 40_000)].into()));
}
