use parlor_life::{Pattern, Rule};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{random_rule, soup};

#[test]
fn a_glider_reads_the_same_in_every_spelling() {
    let glider = Pattern::parse("bo$2bo$3o!").unwrap();
    for text in [
        "\u{feff}#N Glider\r\n\r\nx = 3, y = 3, rule = b3/s23\r\nbob$2bo$3o!\r\n",
        "x=0,y=0\rbo$2bo$\r#C a comment inside\r3o",
        " #C indented\nx = 3, y = 3, rule = 23/3\nbo$2\nbo$3o! by Bob, 2 cool",
        "x = 5, y = 3, rule = LifeHistory\nBA2.D$2BC$AEA.B!",
        "!Name: Glider\n!costs $5\n.O\n..*\nOOO\n",
    ] {
        let pattern = Pattern::parse(text).unwrap();
        assert_eq!(
            (pattern.cells(), pattern.rule()),
            (glider.cells(), Rule::LIFE),
            "{text}"
        );
        assert_eq!(pattern.name().is_some(), text.contains("Glider"));
    }
    assert_eq!(
        Pattern::parse("OO\n\n\nOO")
            .unwrap()
            .bounds()
            .unwrap()
            .size(),
        [2, 4]
    );
}

#[test]
fn a_given_rule_replaces_the_files() {
    let pattern = Pattern::parse_under(
        "x = 1, y = 1, rule = B3/S23:T8,8\no!",
        "B2/S".parse().unwrap(),
    );
    assert_eq!(pattern.unwrap().rule().to_string(), "B2/S");
}

#[test]
fn errors_give_the_place_and_cause() {
    for (text, message) in [
        ("", "no pattern"),
        ("#C only a comment", "no pattern"),
        ("x = 3, y = 3\nbo$2b?o!", "line 2, column 6: '?'"),
        (
            "x = 3, y = 3, rule = B3/S23:T8,8\no!",
            "line 1, column 22: the rule",
        ),
        ("x = 3, y = 3\n2A$2B!", "'B' is not part of a two-state"),
        ("100000000000000000000000o!", "2^48"),
        ("1000000000o!", "live cells"),
        ("bo$2bo$3", "middle of a run"),
        (".O.\n.Q.", "line 2, column 2: 'Q'"),
        ("xs4_3y", "column 6"),
        ("#Life 1.06\n0 0", "Life 1.06"),
    ] {
        let error = Pattern::parse(text).unwrap_err().to_string();
        assert!(error.contains(message), "{text}: {error}");
    }
}

#[test]
fn written_rle_reads_back() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for side in 0..40 {
        let pattern = soup(side, random_rule(&mut rng), &mut rng);
        let text = pattern.to_rle();
        let read = Pattern::parse(&text).unwrap();
        let relative = |pattern: &Pattern| -> Vec<_> {
            let cells = pattern.cells();
            cells
                .iter()
                .map(|cell| (cell.x - cells[0].x, cell.y - cells[0].y))
                .collect()
        };
        assert_eq!(
            (relative(&read), read.rule()),
            (relative(&pattern), pattern.rule())
        );
        assert!(text.lines().all(|line| line.len() <= 70));
    }
}

#[test]
fn jumbled_text_never_panics() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    let parts = [
        "x = ", "rule", "=", "B3/S23", "\n", "\r", "o", "b", "$", "!", "#r ", "#N", "7", "é", ".",
        "O", " ", "xs4_", "y", "İ",
    ];
    let read = (0..20_000).filter(|_| {
        let text: String = (0..rng.random_range(0..8))
            .map(|_| *parts.choose(&mut rng).unwrap())
            .collect();
        Pattern::parse(&text).is_ok()
    });
    assert!(read.count() > 500);
}
