use parlor_life::{Cell, Engine, Format, LimitExceeded, Pattern, Rule, Universe};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{BLOCK, GLIDER, GUN, parse, plain, random_rule, soup};

fn after(mut universe: Universe, generations: u128) -> Universe {
    universe.advance(generations).unwrap();
    universe
}

#[test]
fn both_engines_on_both_instruction_sets_agree_with_the_plain_twin() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for case in 0..60 {
        // Life runs long enough for tiles to sleep and wake.
        let (rule, generations) = if case < 12 {
            (Rule::LIFE, 900)
        } else {
            (random_rule(&mut rng), 40)
        };
        let pattern = soup(rng.random_range(3..40), rule, &mut rng);
        let mut twin = plain::generations(&pattern).skip(1);
        let mut universes = [Engine::Tiles, Engine::HashLife].map(|engine| {
            let universe = Universe::new(&pattern).with_engine(engine);
            [universe.clone().portable(), universe]
        });
        while universes[0][0].generation() < generations {
            let stride = rng.random_range(1..generations / 2);
            let expected = twin.nth(stride as usize - 1).unwrap();
            for universe in universes.as_flattened_mut() {
                universe.advance(stride).unwrap();
                assert_eq!(
                    plain::cells(&universe.to_pattern()),
                    expected,
                    "case {case}, {rule}"
                );
                assert_eq!(universe.population(), expected.len() as u128);
            }
        }
    }
}

#[test]
fn hensel_letters_mean_their_arrangements() {
    // The bits are NW, N, NE, W, E, SW, S and SE from the lowest.
    for (letters, neighbours) in [
        ("1c", 0b1),
        ("1e", 0b10),
        ("2i", 0b1_1000),
        ("2n", 0b1000_0001),
        ("3i", 0b111),
        ("3a", 0b1011),
        ("4e", 0b0101_1010),
        ("7c", 0b1111_1110),
    ] {
        let (with, without) = (
            format!("B{letters}/S"),
            format!("B{}-{}/S", &letters[..1], &letters[1..]),
        );
        assert!(
            with.parse::<Rule>().unwrap().lives(false, neighbours),
            "{with}"
        );
        assert!(
            !without.parse::<Rule>().unwrap().lives(false, neighbours),
            "{without}"
        );
    }
}

#[test]
fn changing_engines_and_running_short_of_memory_change_nothing() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    for pattern in [soup(150, Rule::LIFE, &mut rng), parse(GUN)] {
        let start = || Universe::new(&pattern);
        let expected = after(start().with_engine(Engine::Tiles), 20_001)
            .to_pattern()
            .cells();
        for universe in [
            start(),
            start().with_memory(1 << 20),
            start().with_engine(Engine::HashLife).with_memory(1 << 20),
        ] {
            assert_eq!(after(universe, 20_001).to_pattern().cells(), expected);
        }
    }
    for engine in [Engine::Auto, Engine::Tiles, Engine::HashLife] {
        let chaos = soup(20, "B2/S".parse().unwrap(), &mut rng);
        let mut universe = Universe::new(&chaos)
            .with_engine(engine)
            .with_memory(1 << 17);
        assert_eq!(universe.advance(100_000), Err(LimitExceeded::Memory));
        let reached = after(Universe::new(&chaos), universe.generation());
        assert_eq!(universe.to_pattern().cells(), reached.to_pattern().cells());
    }
}

#[test]
fn published_populations_are_reached() {
    for (rle, generations, population) in [
        ("b2o$2o$bo!", 1103, 116),
        ("bo$3bo$2o2b3o!", 5206, 633),
        (GUN, 1 << 30, 178_957_021),
    ] {
        assert_eq!(
            after(Universe::new(&parse(rle)), generations).population(),
            population
        );
    }
}

#[test]
fn far_runs_are_exact_or_refused() {
    // The gun's 36 cells gain a glider every 30 generations.
    let gun = after(Universe::new(&parse(GUN)), 30 << 100);
    assert_eq!(gun.population(), 36 + (5 << 100));
    assert_eq!(gun.to_pattern().cells(), Err(LimitExceeded::Cells));
    let saved = parse(&gun.to_pattern().write(Format::Macrocell).unwrap());
    assert_eq!(
        after(Universe::new(&saved), 30).population(),
        gun.population() + 5
    );

    let glider = after(Universe::new(&parse(GLIDER)), 4 << 50);
    assert_eq!(
        glider.to_pattern().bounds().unwrap().unwrap().first,
        Cell::new(1 << 50, 1 << 50)
    );
    let mut glider = after(after(glider, 1 << 100), 3);
    assert_eq!(glider.population(), 5);
    assert_eq!(
        glider.to_pattern().bounds(),
        Err(LimitExceeded::Coordinates)
    );
    assert_eq!(glider.advance(u128::MAX), Err(LimitExceeded::Generations));

    // Under this rule one cell fills a square, whose area passes 2^128.
    let mut square = Universe::new(
        &Pattern::parse_under("o!", "B12345678/S012345678".parse().unwrap()).unwrap(),
    );
    assert_eq!(square.advance(1 << 70), Err(LimitExceeded::Population));
    assert_eq!(square.population(), (2 * square.generation() + 1).pow(2));
}

#[test]
fn ships_that_leave_the_tiles_still_meet_whatever_is_in_their_way() {
    // Gliders and lightweight spaceships among blocks and R-pentominoes, which HashLife just runs.
    let pieces = [GLIDER, GLIDER, "bo2bo$o$o3bo$4o!", BLOCK, "b2o$2o$bo!"].map(parse);
    let mut rng = ChaCha8Rng::seed_from_u64(3);
    for case in 0..150 {
        let mut cells = Vec::new();
        for _ in 0..rng.random_range(2..14) {
            let piece = plain::cells(&pieces[rng.random_range(0..4 + case % 2)]);
            let piece = plain::orientations(&piece).nth(rng.random_range(0..8));
            // On a coarse grid, many are on course for each other.
            let [x, y] = [(); 2].map(|()| 90 * rng.random_range(-2..3) + rng.random_range(0..9));
            cells.extend(plain::moved(&piece.unwrap(), x, y));
        }
        let start = Universe::new(&Pattern::new(cells, Rule::LIFE).unwrap());
        let generations = rng.random_range(100..2000);
        let end = |universe| after(universe, generations).to_pattern().cells();
        let expected = end(start.clone().with_engine(Engine::HashLife));
        let tiles = start.with_engine(Engine::Tiles);
        assert_eq!(end(tiles.clone().portable()), expected, "case {case}");
        assert_eq!(end(tiles), expected, "case {case}");
    }
}

#[test]
fn streams_that_cross_pass_and_collide_are_as_hashlife_finds_them() {
    let mut rng = ChaCha8Rng::seed_from_u64(6);
    let ships = [GLIDER, GLIDER, "bo2bo$o$o3bo$4o!", "3b2o$bo4bo$o$o5bo$6o!"].map(parse);
    for case in 0..80 {
        let mut cells = Vec::new();
        for _ in 0..rng.random_range(2..6) {
            let ship = plain::cells(&ships[rng.random_range(0..2 + case % 3)]);
            let ship = plain::orientations(&ship)
                .nth(rng.random_range(0..8))
                .unwrap();
            let alone = Pattern::new(ship, Rule::LIFE).unwrap();
            let (mut universe, mut time) = (Universe::new(&alone).with_engine(Engine::HashLife), 0);
            let shift = crate::fate(&alone).shift.unwrap();
            // Each stream passes near the origin, far from every cell that is on the tiles.
            let [x, y] = [shift.x, shift.y].map(|it| rng.random_range(-14..14) - it * 1200);
            while time < 3000 {
                cells.extend(plain::moved(&plain::cells(&universe.to_pattern()), x, y));
                let wait = rng.random_range(40..900);
                (universe, time) = (after(universe, wait), time + wait);
            }
        }
        let start = Universe::new(&Pattern::new(cells, Rule::LIFE).unwrap());
        let mut all =
            [Engine::HashLife, Engine::Tiles, Engine::Auto].map(|it| start.clone().with_engine(it));
        while all[0].generation() < 6000 {
            let stride = [1, 2, 3, 701, 1500][rng.random_range(0..5)];
            all.iter_mut().for_each(|it| it.advance(stride).unwrap());
            let state = |it: &Universe| (it.population(), it.to_pattern().cells());
            assert!(
                all.iter().all(|it| state(it) == state(&all[0])),
                "case {case}"
            );
        }
    }
}

#[test]
fn flotillas_leave_the_tiles_and_still_collide() {
    let mut rng = ChaCha8Rng::seed_from_u64(7);
    let glider = plain::cells(&parse(GLIDER));
    let pair = |x, y| {
        [glider.clone(), plain::moved(&glider, x, y)]
            .into_iter()
            .flatten()
    };
    for case in 0..40 {
        let mut cells = Vec::new();
        for _ in 0..3 {
            let close = Vec::from_iter(pair(rng.random_range(7..10), rng.random_range(-9..10)));
            let close =
                plain::orientations(&close.into_iter().collect()).nth(rng.random_range(0..8));
            let close = close.unwrap();
            let fate = crate::fate(&Pattern::new(close.clone(), Rule::LIFE).unwrap());
            let shift = fate.shift.unwrap();
            let [x, y] = [shift.x, shift.y].map(|it| rng.random_range(-14..14) - it * 5000);
            cells.extend(plain::moved(&close, x, y));
        }
        let start = Universe::new(&Pattern::new(cells, Rule::LIFE).unwrap());
        let [tiles, hashlife] = [Engine::Tiles, Engine::HashLife]
            .map(|it| after(start.clone().with_engine(it), 21_000).to_pattern());
        assert_eq!(tiles.cells(), hashlife.cells(), "case {case}");
    }
    // On the tiles this would take for ever.
    let flotilla = Pattern::new(pair(7, 0), Rule::LIFE).unwrap();
    let far = after(Universe::new(&flotilla).with_engine(Engine::Tiles), 1 << 50);
    assert_eq!(far.population(), 10);
}

#[test]
fn the_tiles_fly_a_glider_as_far_as_a_coordinate_goes() {
    let mut glider = after(
        Universe::new(&parse(GLIDER)).with_engine(Engine::Tiles),
        4 << 50,
    );
    let corner = glider.to_pattern().bounds().unwrap().unwrap().first;
    assert_eq!(corner, Cell::new(1 << 50, 1 << 50));
    assert_eq!(glider.advance(1 << 70), Err(LimitExceeded::Coordinates));
    assert_eq!(glider.population(), 5);
}

#[test]
fn a_cancelled_run_stands_at_a_true_generation_and_can_go_on() {
    let mut rng = ChaCha8Rng::seed_from_u64(4);
    let state = |universe: &Universe| (universe.population(), universe.to_pattern().cells());
    // The gun's gliders are off the tiles when the run is cancelled.
    for pattern in [soup(200, Rule::LIFE, &mut rng), parse(GUN)] {
        let straight = |generations| state(&after(Universe::new(&pattern), generations));
        for (&engine, calls) in Engine::ALL.iter().flat_map(|e| [(e, 1), (e, 3)]) {
            let (mut universe, mut told) = (Universe::new(&pattern).with_engine(engine), vec![]);
            let go_on = |generation| {
                told.push(generation);
                told.len() < calls
            };
            universe.advance_while(500_000, go_on).unwrap();
            let stop = universe.generation();
            assert_eq!((told.len(), told.last()), (calls, Some(&stop)), "{engine}");
            assert!(stop < 500_000);
            assert_eq!(state(&universe), straight(stop), "{engine}");
            assert_eq!(state(&after(universe, 101)), straight(stop + 101));
        }
    }
}

#[test]
fn hashlife_can_be_cancelled_within_one_step() {
    let replicator = "B1357/S1357".parse().unwrap();
    let chaos = soup(800, replicator, &mut ChaCha8Rng::seed_from_u64(5));
    let mut universe = Universe::new(&chaos).with_engine(Engine::HashLife);
    universe.advance_while(64, |_| false).unwrap();
    assert_eq!(universe.generation(), 0);
    assert_eq!(universe.to_pattern().cells(), chaos.cells());
}
