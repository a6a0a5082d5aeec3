use parlor_life::{Cell, Format, Kind, Pattern, Rule, Universe};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::plain::{self, Cells};
use crate::{GLIDER, fate, parse, period, random_rule};

/// One generation on a torus or between walls, cell by cell.
fn step(cells: &Cells, rule: Rule, wraps: bool) -> Cells {
    let board = rule.board().unwrap();
    let [width, height] = board.size().map(|side| side as i64);
    let is_alive = |x: i64, y: i64| {
        let (x, y) = if wraps {
            (x.rem_euclid(width), y.rem_euclid(height))
        } else {
            (x, y)
        };
        cells.contains(&Cell::new(board.first.x + x, board.first.y + y))
    };
    let lives = |&(x, y): &(i64, i64)| {
        let around = [0, 1, 2, 3, 5, 6, 7, 8].into_iter().enumerate();
        let bits =
            around.map(|(bit, at)| u8::from(is_alive(x + at % 3 - 1, y + at / 3 - 1)) << bit);
        rule.lives(is_alive(x, y), bits.sum())
    };
    let places = (0..width * height).map(|at| (at % width, at / width));
    (places
        .filter(lives)
        .map(|(x, y)| Cell::new(board.first.x + x, board.first.y + y)))
    .collect()
}

#[test]
fn boards_agree_with_a_plain_board() {
    let (mut rng, mut cycles) = (ChaCha8Rng::seed_from_u64(1), 0);
    for case in 0..120 {
        let (wraps, height) = (rng.random_bool(0.5), rng.random_range(1..8));
        let width = [rng.random_range(1..9), rng.random_range(60..68)][usize::from(case % 4 == 0)];
        let plane = [
            Rule::LIFE,
            random_rule(&mut rng),
            "B2/S34H".parse().unwrap(),
        ][case % 3];
        let rule: Rule = format!("{plane}:{}{width},{height}", if wraps { 'T' } else { 'P' })
            .parse()
            .unwrap();
        let corner = rule.board().unwrap().first;
        let places =
            (0..width * height).map(|at| Cell::new(corner.x + at % width, corner.y + at / width));
        let pattern = Pattern::new(places.filter(|_| rng.random_bool(0.4)), rule).unwrap();
        let (mut seen, mut universe) = (vec![plain::cells(&pattern)], Universe::new(&pattern));
        while seen.len() < 100 && !seen[0].is_empty() {
            let next = step(seen.last().unwrap(), rule, wraps);
            universe.advance(1).unwrap();
            assert_eq!(plain::cells(&universe.to_pattern()), next, "{rule}");
            if let Some(first) = seen.iter().position(|it| *it == next) {
                let (found, length) = (fate(&pattern), (seen.len() - first) as u64);
                let expected = (Some(first as u64), (!next.is_empty()).then_some(length));
                assert_eq!((found.settles_at, period(&found)), expected, "{rule}");
                cycles += 1;
                break;
            }
            seen.push(next);
        }
        for &format in Format::ALL.iter().filter(|_| pattern.population() > 0) {
            let again = parse(&pattern.write(format).unwrap());
            assert_eq!(
                (plain::cells(&again), again.rule()),
                (seen[0].clone(), rule),
                "{format}"
            );
        }
    }
    assert!(cycles > 60, "{cycles}");
}

#[test]
fn a_glider_circles_a_torus_and_stops_at_a_wall() {
    let on = |board| {
        fate(&parse(&format!(
            "x = 3, y = 3, rule = B3/S23:{board}\n{GLIDER}"
        )))
    };
    assert_eq!(
        (on("T8,8").kind, period(&on("T8,8"))),
        (Kind::Oscillator, Some(32))
    );
    assert_eq!(period(&on("T70,9")), Some(4 * 630));
    assert_eq!(on("P8,8").cycle.unwrap().apgcode.as_deref(), Some("xs4_33"));
}

#[test]
fn other_families_are_refused_by_name() {
    for (rule, name) in [
        ("B3/S23:T0,8", "tube"),
        ("345/2/4", "Generations"),
        ("R5,C0,M1,S34..58,B34..45,NM", "Larger than Life"),
    ] {
        let error = rule.parse::<Rule>().unwrap_err().to_string();
        assert!(error.contains(name), "{error}");
    }
}

#[test]
fn joined_edges_give_the_populations_of_bgolly() {
    for (board, population) in [
        ("T8+3,7", 183),
        ("T8,7-2", 225),
        ("K8*,7", 108),
        ("K8,7*", 203),
        ("K8*+1,7", 118),
        ("K9,8*+1", 255),
        ("C8,7", 155),
        ("S8", 126),
    ] {
        let runs = "2obo2b2o$ob3obo$3bo2b2o$2o3bo$obob2obo$b2o4bo$2o2bob2o!";
        let mut universe = Universe::new(&parse(&format!(
            "x = 8, y = 7, rule = B34/S34:{board}\n{runs}"
        )));
        let next = |_| universe.advance(1).map(|()| universe.population()).unwrap();
        assert_eq!((0..9).map(next).sum::<u128>(), population, "{board}");
    }
}
