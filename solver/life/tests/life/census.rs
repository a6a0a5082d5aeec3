use std::cmp::Reverse;
use std::collections::BTreeMap;

use parlor_life::{Census, Connectivity, Pattern, Rule, Symmetry, polyominoes};

use crate::{fate, plain};

#[test]
fn the_census_agrees_with_classifying_each_soup() {
    for (symmetry, rule, soups) in [
        ("C1", "B3/S23", 300),
        ("D8_1", "B3/S23", 100),
        ("D2_x", "B36/S23", 60),
        ("C2_4", "B3/S2-i34q", 30),
    ] {
        let (symmetry, rule) = (symmetry.parse().unwrap(), rule.parse().unwrap());
        let mut census = Census::new("twin", symmetry, rule);
        let tally = census.run(0..soups);
        let (mut objects, mut lifespans) = (BTreeMap::new(), Vec::new());
        for soup in 0..soups {
            let fate = fate(&Pattern::soup(&census.id(soup), symmetry, rule));
            for (apgcode, count) in fate.objects().into_iter().flatten() {
                objects.entry(apgcode).or_insert((0, soup)).0 += count;
            }
            lifespans.extend(
                fate.objects()
                    .and(fate.settles_at)
                    .map(|time| (Reverse(time), soup)),
            );
        }
        let counts = tally.objects.clone().into_iter();
        let counts = counts.map(|(code, count)| (code, (count.count, count.sample)));
        assert_eq!(BTreeMap::from_iter(counts), objects);
        lifespans.sort_unstable();
        let longest = census.longest_lived(&tally, 5).into_iter();
        assert!(
            longest
                .map(|life| (Reverse(life.generations), life.soup))
                .eq(lifespans.into_iter().take(5))
        );
    }
}

#[test]
fn tallies_add_up_the_same_in_any_order() {
    let start = || Census::new("a", Symmetry::C1, Rule::LIFE);
    let (mut census, mut tally) = (start(), start().run(150..200));
    tally.merge(census.run(50..150));
    tally.merge(census.run(0..50));
    assert_eq!(tally, start().run(0..200));
}

#[test]
fn a_soup_that_never_settles_is_counted_apart() {
    // This one makes a switch engine.
    const UNSETTLED: u64 = 36_288;
    let tally = Census::new("ash_", Symmetry::C1, Rule::LIFE).run(UNSETTLED..UNSETTLED + 1);
    let unsettled = tally.unsettled.unwrap();
    assert_eq!((unsettled.count, unsettled.sample), (1, UNSETTLED));
    assert!(tally.objects.is_empty() && tally.long_lived.is_empty());
}

#[test]
fn symmetric_soups_are_those_of_lifelib() {
    // Over the cells of lifelib's soup parlor0, mirrored, the sum of (x + 1)(y + 1)^2.
    const SUMS: [i64; 16] = [
        96994, 1745760, 1793743, 1959507, 2488416, 2881065, 655328, 722706, 99150, 2474912,
        2641122, 2903835, 2505824, 2896509, 2379648, 2799555,
    ];
    for (symmetry, expected) in Symmetry::all().zip(SUMS) {
        let cells = plain::at_origin(&plain::cells(&Pattern::soup(
            "parlor0",
            symmetry,
            Rule::LIFE,
        )));
        let sum: i64 = cells
            .iter()
            .map(|cell| (cell.x + 1) * (cell.y + 1).pow(2))
            .sum();
        assert_eq!(sum, expected, "{symmetry}");
    }
}

#[test]
fn polyominoes_come_in_their_known_numbers() {
    for (connectivity, expected) in [
        (
            Connectivity::Edges,
            &[1, 1, 2, 5, 12, 35, 108, 369, 1285][..],
        ),
        (Connectivity::Corners, &[1, 2, 5, 22, 94, 524]),
    ] {
        let sizes = Vec::from_iter(
            polyominoes(expected.len(), connectivity, Rule::LIFE).map(|figure| figure.population()),
        );
        assert_eq!(
            Vec::from_iter(sizes.chunk_by(u128::eq).map(<[_]>::len)),
            expected
        );
    }
}
