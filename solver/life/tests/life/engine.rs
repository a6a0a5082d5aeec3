use std::collections::BTreeSet;

use parlor_life::{Cell, OutOfRoom, Pattern, Rule, Universe};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{plain_step, random_rule, soup};

#[test]
fn both_instruction_sets_agree_with_the_plain_twin() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for case in 0..60 {
        // Life runs long enough for tiles to sleep, wake and be swept.
        let (rule, generations) = if case < 15 {
            (Rule::LIFE, 900)
        } else {
            (random_rule(&mut rng), 30)
        };
        let pattern = soup(rng.random_range(3..40), rule, &mut rng);
        let mut plain: BTreeSet<Cell> = pattern.cells().iter().copied().collect();
        let universe = Universe::new(&pattern).unwrap();
        let mut universes = [universe.clone().portable(), universe];
        while universes[0].generation() < generations {
            let stride = rng.random_range(1..generations / 4);
            (0..stride).for_each(|_| plain = plain_step(&plain, rule));
            for universe in &mut universes {
                universe.advance(stride).unwrap();
                assert!(
                    universe.to_pattern().cells().iter().eq(&plain),
                    "case {case}, {rule}"
                );
                assert_eq!(universe.population(), plain.len() as u64);
            }
        }
    }
}

#[test]
fn methuselahs_reach_their_published_populations() {
    for (rle, generations, population) in [("b2o$2o$bo!", 1103, 116), ("bo$3bo$2o2b3o!", 5206, 633)]
    {
        let mut universe = Universe::new(&Pattern::parse(rle).unwrap()).unwrap();
        universe.advance(generations).unwrap();
        assert_eq!(universe.population(), population);
    }
}

#[test]
fn a_glider_flies_far_and_a_sleeping_pattern_skips_ahead() {
    let glider = Pattern::parse("bo$2bo$3o!").unwrap();
    let mut universe = Universe::new(&glider).unwrap();
    universe.advance(400_000).unwrap();
    assert_eq!(
        universe.to_pattern().bounds().unwrap().first,
        Cell::new(100_000, 100_000)
    );

    let mut blinker = Universe::new(&Pattern::parse("3o!").unwrap()).unwrap();
    blinker.advance(u64::MAX).unwrap();
    assert_eq!(blinker.to_pattern().bounds().unwrap().size(), [1, 3]);
    assert_eq!(blinker.advance(1), Err(OutOfRoom::Generations));
}
