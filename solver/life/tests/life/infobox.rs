use std::collections::BTreeSet;

use parlor_life::{Limits, Pattern, Rule, split, still_lifes};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::{BLOCK, GLIDER, GUN, fate, parse, period, placed, plain, soup};

const FIGURE_EIGHT: &str = "3o$3o$3o$3b3o$3b3o$3b3o!";

#[test]
fn the_ends_of_the_rule_range_run_alike_and_nothing_beyond_them_does() {
    let (mut rng, mut ranges) = (ChaCha8Rng::seed_from_u64(2), 0);
    let soups = (0..60).map(|_| soup(4, Rule::LIFE, &mut rng));
    for pattern in soups.chain([GLIDER, GUN, FIGURE_EIGHT].map(parse)) {
        let found = fate(&pattern);
        let Some([least, most]) = found
            .rule_range(&pattern)
            .filter(|_| found.settles_at < Some(60))
        else {
            continue;
        };
        let run = |rule| {
            let same = Pattern::new(pattern.cells().unwrap(), rule).unwrap();
            Vec::from_iter(plain::generations(&same).take(100))
        };
        let usual = run(Rule::LIFE);
        assert!(run(least) == usual && run(most) == usual, "{least} {most}");
        // A transition is fixed just if its neighbourhood occurs, turned or mirrored.
        let mut seen = BTreeSet::new();
        for cells in usual.iter().flat_map(plain::orientations) {
            let near = |it: &parlor_life::Cell| {
                let (x, y) = (it.x, it.y);
                (0..9).map(move |at| parlor_life::Cell::new(x + at % 3 - 1, y + at / 3 - 1))
            };
            for cell in BTreeSet::from_iter(cells.iter().flat_map(near)) {
                let around = near(&cell).filter(|it| *it != cell).enumerate();
                let bits: u8 = around
                    .map(|(bit, it)| u8::from(cells.contains(&it)) << bit)
                    .sum();
                seen.insert((cells.contains(&cell), bits));
            }
        }
        for (is_alive, bits) in (1..512).map(|it: u32| (it >= 256, it as u8)) {
            let is_fixed = least.lives(is_alive, bits) == most.lives(is_alive, bits);
            assert_eq!(is_fixed, seen.contains(&(is_alive, bits)), "{least} {most}");
        }
        ranges += 1;
    }
    assert!(ranges > 40, "{ranges}");
}

#[test]
fn a_gun_beside_an_oscillator_has_two_periods() {
    let found = fate(&placed(&[(FIGURE_EIGHT, 0, 0), (GUN, 0, 17)]));
    let growth = found.growth.unwrap();
    assert_eq!(
        (
            period(&found),
            growth.stream_period,
            growth.population_period
        ),
        (Some(30), Some(30), Some(120))
    );
    assert_eq!(found.settles_at, Some(0));
}

#[test]
fn a_far_block_is_hit_as_a_near_one_is() {
    let with_block =
        |distance: i64| fate(&placed(&[(GUN, 0, 0), (BLOCK, distance + 14, distance)]));
    let near = with_block(100);
    for steps in [66_660, 1 << 30] {
        let far = with_block(100 + 15 * steps);
        assert_eq!(
            (far.kind, far.proven, period(&far)),
            (near.kind, true, period(&near))
        );
        assert_eq!(
            far.settles_at,
            near.settles_at.map(|it| it + 60 * steps as u64)
        );
    }
}

#[test]
fn strict_still_lifes_are_as_many_as_in_a019473() {
    let mut counts = [0; 14];
    for code in still_lifes(13) {
        let found = fate(&parse(&code));
        assert_eq!(found.objects().unwrap(), [(code.clone(), 1)].into());
        counts[parse(&code).population() as usize] += 1;
    }
    assert_eq!(counts[4..], [2, 1, 5, 4, 9, 10, 25, 46, 121, 240]);
}

#[test]
fn an_object_that_decays_leaves_its_neighbours_their_answers() {
    let pieces = [
        (FIGURE_EIGHT, 0, 0),
        ("b2o$2o$bo!", 30, 0),
        (BLOCK, 50, 0),
        (GUN, 0, 60),
    ];
    let objects = split(&placed(&pieces), &Limits::default()).unwrap();
    let expected = pieces.map(|it| plain::cells(&placed(&[it])));
    assert_eq!(Vec::from_iter(objects.iter().map(plain::cells)), expected);
}
