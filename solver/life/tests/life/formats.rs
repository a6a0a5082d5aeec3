use parlor_life::{Cell, Format, LimitExceeded, Pattern, Rule};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{parse, plain, random_rule, soup};

#[test]
fn a_glider_reads_the_same_in_every_format() {
    let glider = Pattern::parse("bo$2bo$3o!").unwrap();
    for text in [
        "\u{feff}#N Glider\r\n\r\nx = 3, y = 3, rule = b3/s23\r\nbob$2bo$3o!\r\n",
        "x=0,y=0\rbo$2bo$\r#C a comment inside\r3o",
        " #C indented\nx = 3, y = 3, rule = 23/3\nbo$2\nbo$3o! by Bob, 2 cool",
        "x = 5, y = 3, rule = LifeHistory\nBA2.D$2BC$AEA.B!",
        "!Name: Glider\n!costs $5\n.O\n..*\nOOO\n",
        "#Life 1.05\n#N\n#P 1 0\n*\n.*\n#P 0 2\n***\n",
        "#P 1 0\n*\n\n.*\n#P 0 2\n***\n",
        "#Life 1.06\n1 0\n2\t1\n\n0 2\n1 2\n2 2\n1 2",
        "1 0\n2 1\n0 2\n1 2\n2 2",
        "[M2] (golly 2.0)\n#N Glider\n#G 7\n.*$..*$***$\n4 1 0 0 0\n",
        "[M2]\n.*$..*$***$",
        "xq4_456",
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
            .unwrap()
            .size(),
        [2, 4]
    );
}

#[test]
fn a_given_rule_replaces_the_files() {
    let pattern = Pattern::parse_under(
        "x = 1, y = 1, rule = B3/S23:T0,8\no!",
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
            "x = 3, y = 3, rule = B3/S23:T0,8\no!",
            "line 1, column 22: the rule",
        ),
        ("x = 3, y = 3\n2A$2B!", "'B' is not part of a two-state"),
        ("100000000000000000000000o!", "2^48"),
        ("1000000000o!", "live cells"),
        ("bo$2bo$3", "middle of a run"),
        ("#P 0 0\n3o\n#P 9 9\n3o!", "line 3, column 1: #P"),
        (".O.\n.Q.", "line 2, column 2: 'Q'"),
        ("xs4_3y", "column 6"),
        ("#Life 1.06\n0 0\n1 x", "line 3, column 3: expected x and y"),
        ("#Life 1.06\n0 0\n1", "line 3, column 2"),
        ("#Life 1.06\n0 99999999999999999999", "2^48"),
        ("#Life 1.05\n#P 1\n**", "line 2, column 5"),
        ("#Life 1.05\n#R 23/03\n**", "B0"),
        (
            "[M2]\n4 1 0 0 0",
            "line 2, column 3: a child must be 0 or an earlier",
        ),
        ("[M2]\n*$\n5 1 0 0 0", "one level below"),
        ("[M2]\n*$\n**$\n4 1 0 0 0", "cut short"),
        ("[M2]\n*$\n4 1 0", "five numbers"),
        ("[M2]\n........*$", "outside its leaf"),
        ("[M2]\n1 0 1 2 0", "more than two states"),
        ("[M2]\n200 0 0 0 0", "level must be"),
    ] {
        let error = Pattern::parse(text).unwrap_err().to_string();
        assert!(error.contains(message), "{text}: {error}");
    }
}

#[test]
fn text_that_is_no_pattern_is_never_taken_for_an_empty_one() {
    for (text, message) in [
        ("hello = world", "not an RLE header"),
        ("x = hello", "whole number"),
        ("x = 3, y = 3, colour = red\n3o!", "column 15"),
        ("rule = B3/S23", "no pattern"),
        ("x = 3, y = 3, rule = B3/S23", "only 0 of its 3 rows"),
        ("b", "no pattern"),
        ("$$$", "no pattern"),
        ("xyz", "'x'"),
    ] {
        let error = Pattern::parse(text).unwrap_err().to_string();
        assert!(error.contains(message), "{text}: {error}");
    }
    for empty in [
        "x = 0, y = 0, rule = B3/S23",
        "x = 0, y = 0\n!",
        "x = 2, y = 1\n2b!",
        "!",
        "xs0_0",
    ] {
        assert_eq!(parse(empty).population(), 0);
    }
}

#[test]
fn a_body_cut_before_its_last_row_is_refused() {
    let whole = "x = 4, y = 6\nbo$2bo$3o3$4o!";
    let last_row = whole.find("4o").unwrap() + 2;
    for end in 12..last_row {
        assert!(Pattern::parse(&whole[..end]).is_err(), "{}", &whole[..end]);
    }
    assert_eq!(parse(&whole[..last_row]).population(), 9);
}

#[test]
fn an_apgcode_must_be_what_its_prefix_says() {
    for (code, truth) in [
        ("xs5_33", "xs4"),
        ("xp2_33", "xs4"),
        ("xq4_33", "xs4"),
        ("xs3_7", "xp2"),
        ("xp4_7", "xp2"),
        ("xp0_7", "xp2"),
        ("xp4_153", "xq4"),
        ("xq8_153", "xq4"),
        ("xq4_152", "no such thing"),
        ("xq5_27", "needs that rule"),
        ("xs4_", "no shape"),
    ] {
        let error = Pattern::parse(code).unwrap_err().to_string();
        assert!(error.contains(truth), "{code}: {error}");
    }
    let under = |code, rule: &str| Pattern::parse_under(code, rule.parse().unwrap()).is_ok();
    assert!(under("xq5_27", "B3/S2-i34q") && under("xq4_153", "B2/S") && !under("xq5_27", "B2/S"));
}

#[test]
fn every_written_format_reads_back() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for side in (0..40).chain([200]) {
        let pattern = soup(side, random_rule(&mut rng), &mut rng);
        for format in [Format::Rle, Format::Plaintext, Format::Macrocell] {
            let text = pattern.write(format).unwrap();
            let shape =
                |pattern: &Pattern| (plain::at_origin(&plain::cells(pattern)), pattern.rule());
            assert_eq!(shape(&parse(&text)), shape(&pattern), "{text}");
            assert!(format != Format::Rle || text.lines().skip(1).all(|line| line.len() <= 70));
        }
    }
    let long = "x = 1000, y = 100001, rule = B3/S23\n1000o100000$o!\n";
    assert_eq!(parse(long).write(Format::Rle).unwrap(), long);
    assert_eq!(
        parse("o99999$99999bo!").write(Format::Plaintext),
        Err(LimitExceeded::Area)
    );
}

#[test]
fn a_macrocell_is_never_unpacked() {
    let doublings = (4..=40).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3));
    let blocks = parse(&format!("[M2]\n**$**$\n{}", String::from_iter(doublings)));
    assert_eq!(blocks.population(), 4 << 74);
    assert_eq!(blocks.bounds().unwrap().unwrap().size(), [(1 << 40) - 6; 2]);
    assert_eq!(blocks.write(Format::Rle), Err(LimitExceeded::Cells));
    assert_eq!(crate::fate(&blocks).kind, parlor_life::Kind::StillLife);
}

#[test]
fn jumbled_text_never_panics() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    let parts = [
        "x = ",
        "rule",
        "=",
        "B3/S23",
        "\n",
        "\r",
        "o",
        "b",
        "$",
        "!",
        "#r ",
        "#N",
        "7",
        "é",
        ".",
        "O",
        " ",
        "xs4_",
        "y",
        "İ",
        "[M2]\n",
        "*",
        "4 1 0 1 0\n",
        "#Life 1.06\n",
        "#P ",
        "#R ",
        "-1 2",
        ",",
        "!Rule:",
    ];
    let read = (0..100_000).filter(|_| {
        let text: String = (0..rng.random_range(0..8))
            .map(|_| *parts.choose(&mut rng).unwrap())
            .collect();
        Pattern::parse(&text).is_ok()
    });
    assert!(read.count() > 500);
}

#[test]
fn runs_read_the_same_a_word_at_a_time_as_one_by_one() {
    let mut rng = ChaCha8Rng::seed_from_u64(7);
    for _ in 0..200 {
        let (mut text, mut cells, mut at) = (String::new(), Vec::new(), Cell::default());
        for _ in 0..rng.random_range(1..300) {
            let longest = [2, 10, 10, 80][rng.random_range(0..4)];
            let length = rng.random_range(0..longest);
            if length != 1 || rng.random_bool(0.1) {
                text += &length.to_string();
            }
            text += ["", " ", "\n"][rng.random_range(0..40_usize).saturating_sub(37)];
            match rng.random_range(0..41) {
                0 if length > 0 => (text, at) = (text + "$", Cell::new(0, at.y + length)),
                0..=20 => (text, at.x) = (text + "b", at.x + length),
                _ => {
                    cells.extend((at.x..at.x + length).map(|x| Cell::new(x, at.y)));
                    (text, at.x) = (text + "o", at.x + length);
                }
            }
        }
        let pattern = parse(&format!("x = 0, y = 0\n{text}!"));
        assert_eq!(pattern.cells().unwrap(), cells, "{text}");
    }
}

#[test]
fn a_row_cannot_be_begun_again() {
    let error = Pattern::parse("70bo0$o!").unwrap_err();
    assert_eq!((error.line, error.column), (1, 6));
}
