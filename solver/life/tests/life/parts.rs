//! Patterns that are classified by decomposition into periodic parts.

use parlor_life::{Cell, Kind, Limits, Pattern, Rule, Universe, classify};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::plain::{self, Cells};
use crate::repeating::assert_measured;
use crate::{BLOCK, GLIDER, fate, parse, period, placed, soup};

/// Oscillators of periods 3, 5, 8, 14 and 15, then 7, 11, 16, 46 and 64, none wider than 40.
const OSCILLATORS: [&str; 10] = [
    "xp3_695qc8zx33",
    "xp5_3pmwmp3zx11",
    "xp8_gk2gb3z11",
    "xp14_j9d0d9j",
    "xp15_4r4z4r4",
    "xp7_ok4miewm9azk4q11sjr8a6z01",
    "xp11_xgbb88gzy1cd3gv04a4zc453",
    "xp16_om999e0e999mozx8kc0ck8",
    "xp46_gj3y0g8oz11y1322y9mkk8z66y179dy91z033",
    "xp64_y1j3zy031d8ey633zggy6s4c0gz11y8hj1zya11",
];

fn in_a_row(codes: &[&str]) -> Pattern {
    placed(&Vec::from_iter(
        (0..).zip(codes).map(|(index, &code)| (code, 50 * index, 0)),
    ))
}

/// The settling time of a pattern that ends as gliders, lightweight ships and ash of period 2, from
/// every generation up to a late one. Each cell there gets the velocity that it is seen to keep.
fn plain_settling_time(pattern: &Pattern, late: usize) -> Option<u64> {
    const SHIFTS: [(i64, i64); 9] = [
        (0, 0),
        (1, 1),
        (1, -1),
        (-1, 1),
        (-1, -1),
        (2, 0),
        (-2, 0),
        (0, 2),
        (0, -2),
    ];
    let history = Vec::from_iter(plain::generations(pattern).take(late + 204));
    let predicted = |generation: usize| -> Option<Cells> {
        let periods = (late - generation).div_ceil(4);
        let now = generation + 4 * periods;
        let back = |cell: &Cell| {
            let at = |(x, y), periods: i64| Cell::new(cell.x + x * periods, cell.y + y * periods);
            let keeps = |&shift: &(i64, i64)| {
                [1, 50]
                    .iter()
                    .all(|&n| history[now + 4 * n].contains(&at(shift, n as i64)))
            };
            Some(at(SHIFTS.into_iter().find(keeps)?, -(periods as i64)))
        };
        history[now].iter().map(back).collect()
    };
    (late - 4..late).try_for_each(|generation| predicted(generation).map(drop))?;
    let last_wrong =
        (0..late).rfind(|&generation| predicted(generation).as_ref() != Some(&history[generation]));
    Some(last_wrong.map_or(0, |generation| generation as u64 + 1))
}

#[test]
fn settling_times_of_scattering_soups_agree_with_the_plain_twin() {
    let (mut rng, mut checked) = (ChaCha8Rng::seed_from_u64(1), 0);
    for case in 0..400 {
        let pattern = soup(rng.random_range(5..10), Rule::LIFE, &mut rng);
        let fate = fate(&pattern);
        if let (Kind::Scatters, Some(settles_at @ ..600)) = (fate.kind, fate.settles_at)
            && let Some(expected) = plain_settling_time(&pattern, settles_at as usize + 600)
        {
            assert_eq!(settles_at, expected, "case {case}");
            checked += 1;
        }
    }
    assert!(checked > 30, "{checked}");
}

#[test]
fn methuselahs_scatter_at_their_published_times() {
    for (rle, settles_at, population, gliders) in [
        ("b2o$2o$bo!", 1103, 116, 6),
        ("bo$3bo$2o2b3o!", 5206, 633, 13),
        ("o3b3o$3o2bo$bo!", 17_331, 1744, 40),
    ] {
        let fate = fate(&parse(rle));
        assert_eq!(
            (fate.kind, fate.proven, fate.settles_at, period(&fate)),
            (Kind::Scatters, true, Some(settles_at), Some(4))
        );
        assert_eq!(fate.objects().unwrap()["xq4_153"], gliders);
        assert_eq!(fate.settled.unwrap().population(), population);
    }
}

#[test]
fn a_far_meeting_ends_just_as_the_same_meeting_nearby() {
    const FAR: i64 = 30_000_000;
    let mut kinds = Vec::new();
    // Every lane that hits, grazes or narrowly misses, against a still and a moving target.
    for (target, closing) in [(BLOCK, 1), ("3o!", 1), ("3o$o$bo!", 2)] {
        for lane in -9..=9 {
            let at = |distance: i64| {
                fate(&placed(&[
                    (GLIDER, -distance, -distance),
                    (
                        target,
                        lane + (closing - 1) * distance,
                        (closing - 1) * distance,
                    ),
                ]))
            };
            let (near, far) = (at(20), at(20 + FAR));
            let delay = near
                .settles_at
                .map(|time| if time == 0 { 0 } else { time + 4 * FAR as u64 });
            assert_eq!(
                (far.kind, far.proven, far.settles_at),
                (near.kind, true, delay),
                "{target} in lane {lane}"
            );
            assert_eq!(far.objects(), near.objects());
            kinds.push((far.kind, far.settles_at == Some(0)));
        }
    }
    for outcome in [
        (Kind::Extinct, false),
        (Kind::StillLife, false),
        (Kind::Scatters, false),
        (Kind::Scatters, true),
    ] {
        assert!(kinds.contains(&outcome), "{outcome:?}");
    }
}

#[test]
fn a_meeting_past_the_limit_is_undecided_and_foretold() {
    let mut limits = Limits::default();
    limits.max_generations = 100_000;
    let fate = classify(
        &placed(&[(GLIDER, 0, 0), (BLOCK, 1_000_000, 1_000_000)]),
        &limits,
    );
    assert_eq!(fate.kind, Kind::Undecided);
    assert!(fate.seen.unwrap().cause.contains("generation 39999"));
}

#[test]
fn ships_in_one_lane_meet_only_if_the_faster_is_behind() {
    const SHIP: &str = "bo2bo$o$o3bo$4o!";
    const LOAFER: &str = "b2o2bob2o$o2bo2b2o$bobo$2bo$8bo$6b3o$5bo$6bo$7b2o!";
    let ahead = fate(&placed(&[(SHIP, -5000, 0), (LOAFER, 0, 0)]));
    assert_eq!(
        (ahead.kind, ahead.settles_at, period(&ahead)),
        (Kind::Scatters, Some(0), Some(28))
    );
    let behind = fate(&placed(&[(SHIP, 5000, 0), (LOAFER, 0, 0)]));
    assert!(behind.proven && behind.settles_at > Some(13_900));
    let convoy = fate(&placed(&[(SHIP, 0, 0), (SHIP, 1 << 40, 0)]));
    assert_eq!((convoy.kind, period(&convoy)), (Kind::Spaceship, Some(4)));
}

#[test]
fn a_glider_between_far_reflectors_is_an_oscillator() {
    // A pentadecathlon turns a glider round, and two of them make a shuttle of period 60.
    let shuttle = |further: i64| {
        placed(&[
            ("2bo4bo$2ob4ob2o$2bo4bo!", 0, 0),
            ("b2o$2o$2bo!", 16, 1),
            (
                "2bo4bo$2ob4ob2o$2bo4bo!",
                25 + 15 * further,
                4 + 15 * further,
            ),
        ])
    };
    for further in [0, 10, 1_000_000] {
        let fate = fate(&shuttle(further));
        assert_eq!(
            (fate.kind, fate.settles_at, period(&fate)),
            (Kind::Oscillator, Some(0), Some(60 + 120 * further as u64))
        );
    }
    let with_stray = [
        shuttle(300).cells().unwrap(),
        placed(&[(GLIDER, 0, 100)]).cells().unwrap(),
    ];
    let fate = fate(&Pattern::new(with_stray.concat(), Rule::LIFE).unwrap());
    assert_eq!(
        (fate.kind, fate.settles_at, period(&fate)),
        (Kind::Scatters, Some(0), Some(36_060))
    );
}

#[test]
fn oscillators_side_by_side_get_their_joint_period_and_statistics() {
    let few = in_a_row(&OSCILLATORS[..5]);
    assert_measured(
        &fate(&few),
        &Vec::from_iter(plain::generations(&few).take(841)),
    );

    let all = fate(&in_a_row(&OSCILLATORS));
    assert_eq!(
        (all.kind, all.settles_at, period(&all)),
        (Kind::Oscillator, Some(0), Some(64 * 3 * 5 * 7 * 11 * 23))
    );
    let (whole, alone) = (
        all.cycle.as_ref().unwrap(),
        OSCILLATORS.map(|code| fate(&parse(code)).cycle.unwrap()),
    );
    assert!((whole.heat - alone.iter().map(|cycle| cycle.heat).sum::<f64>()).abs() < 1e-9);
    let rotor = whole.rotor.as_ref().unwrap();
    assert_eq!(
        rotor.cells,
        alone
            .iter()
            .map(|cycle| cycle.rotor.as_ref().unwrap().cells)
            .sum::<u64>()
    );
    assert_eq!(
        (rotor.strict_volatility, all.objects().unwrap().len()),
        (0.0, 10)
    );
    let populations = OSCILLATORS.map(|code| {
        let mut universe = Universe::new(&parse(code));
        let period = period(&fate(&parse(code))).unwrap();
        Vec::from_iter((0..period).map(|_| (universe.population() as u64, universe.advance(1)).0))
    });
    let sums = (0..period(&all).unwrap() as usize).map(|time| {
        populations
            .iter()
            .map(|own| own[time % own.len()])
            .sum::<u64>()
    });
    assert_eq!(
        whole.populations,
        sums.clone().min().zip(sums.max()).map(Into::into)
    );
}
