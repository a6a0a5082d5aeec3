//! Text that a careless reader would take for another pattern, another rule, or nothing.

use parlor_life::{Cell, Format, Kind, LimitExceeded, Limits, Pattern, Rule, classify};

use crate::{BLOCK, GLIDER, GUN, parse, placed, plain};

fn shape(pattern: &Pattern) -> plain::Cells {
    plain::at_origin(&plain::cells(pattern))
}

fn assert_refused(cases: &[(&str, &str)]) {
    for (text, message) in cases {
        let error = Pattern::parse(text).expect_err(text).to_string();
        assert!(error.contains(message), "{text:?}: {error}");
    }
}

#[test]
fn unusual_but_clear_files_are_read() {
    for text in [
        "!Name: Glider\n .O.\n ..O\n OOO\n",
        "\t.o.\n\t..o\n\tooo\n",
        ".O.\n..O\n###\n",
        ".#.\n..#\n###",
        "#####\n# a banner\n#####\n.O.\n..O\nOOO\n",
        "bo$2bo$3o2!",
        "!a\r.O.\r..O\nOOO\r\n",
        "!Name: Glider\nx = 3, y = 3\nbo$2bo$3o!\n",
        "!Name: Glider\n!\nbo$2bo$3o!\n",
        "x = 3, y = 3\n!\n! a note\nbo$2bo$3o!\n",
        "x = 3, y = 3\n!\nbo$2bo$3o!\n",
        "#N\tGlider\n#R -1 -1\n#Random notes\nbo$2bo$3o!\nboo! x = 3 is its width",
        "# made from a table of name, rle, rule\nx = 3, y = 3\nbo$2bo$3o!\n",
        "x = 3, y = 3, h = -1, v = 0\nbo$2bo$3o!\n",
        "x = -3, y = -3, rule = B3/S23\nbo$2bo$3o!\n",
        "rule = B3/23, x = +3, y = 3\nbo$2bo$3o",
        "#Life 1.05\n#Pretty\n#P-1 -1\n  .*\n#P1\t0\n  *\n#P-1 1\n  ***\n",
        "#D costs $5!\n1 0\n2 1\n0 2\n1 2\n2 2\n",
        "[M2]\n#FRAMES 2 0 2^0\n***$\n4 1 0 0 0\n#FRAME 0 2\n.*$..*$***$\n4 3 0 0 0\n#FRAME 1 4\n",
        "[M2]\n1 0 1 0 0\n1 0 0 1 0\n1 1 1 0 0\n1 1 0 0 0\n2 1 2 3 4\n3 0 0 0 5\n4 0 6 0 0\n",
    ] {
        let pattern = Pattern::parse(text).expect(text);
        assert_eq!(shape(&pattern), shape(&parse(GLIDER)), "{text:?}");
        assert_eq!((pattern.rule(), pattern.warning()), (Rule::LIFE, None));
        assert_eq!(pattern.name().is_some(), text.contains("Glider"));
    }
    assert_eq!(parse("###\n#..\n.#.\n"), parse("3o$o$bo!"));
    assert_eq!(parse("!a block\n##\n##\n"), parse(BLOCK));
    assert_eq!(
        parse("#Life 1.05\n#N\n#P-10 0\n**\n**\n#P-20 0\n**\n**\n"),
        placed(&[(BLOCK, -10, 0), (BLOCK, -20, 0)])
    );
}

#[test]
fn a_rule_is_found_however_its_line_is_spaced() {
    let formats = [
        ("", "x = 3, y = 1\n3o!"),
        ("", "OOO"),
        ("#Life 1.05\n", "#P 0 0\n***"),
        ("#Life 1.06\n", "0 0"),
        ("[M2] (golly 4.2)\n", "***$\n4 0 0 0 1"),
    ];
    for (top, body) in formats {
        let with = |line: &str| Pattern::parse(&format!("{top}{line}\n{body}\n"));
        for mark in [
            "#R ",
            "#R\t",
            "#r\t",
            "#R",
            "#r",
            " #r  ",
            "#Rule ",
            "!Rule:",
            "! rule = ",
            "#C\r#r ",
        ] {
            for rule in ["23/36", "B36/S23"] {
                let found =
                    with(&format!("{mark}{rule}")).map(|pattern| pattern.rule().to_string());
                assert_eq!(found.as_deref(), Ok("B36/S23"), "{mark:?}{rule} {body}");
            }
            assert!(
                with(&format!("{mark}B3/S23:T0,8")).is_err(),
                "{mark:?} {body}"
            );
        }
    }
}

#[test]
fn text_with_two_readings_is_refused() {
    assert_refused(&[
        (
            ".O.\n ..O\n OOO",
            "line 2, column 1: this row is not indented",
        ),
        (". o .\n. . o\no o o", "' ' is not a cell"),
        ("###\n..O\n.O.", "a row or a comment"),
        ("# a note\n.O.\n..O\n###", "a row or a comment"),
        ("#Life 1.05\n#P 0 0\n.*\n###", "a row or a comment"),
        ("#", "a row or a comment"),
        ("bob\nbbo\nooo", "neither RLE"),
        (".o.\n..o\nooo!", "neither RLE"),
        (
            "#r 23/36\nx = 1, y = 1, rule = B3/S23\no!",
            "B36/S23 earlier",
        ),
        ("x = 1, y = 1, z = 2\no!", "not an RLE header"),
        ("#Life 1.06\n0 0\n#P 5 5\n0 0", "another block"),
        ("2o\n#P5 5\n2o!", "another block"),
    ]);
}

#[test]
fn a_second_pattern_is_never_dropped_silently() {
    for (text, place) in [
        ("x = 3, y = 1\n3o!\n#N b\nx = 1, y = 1\no!", (4, 1)),
        ("3o!\n2o$2o!", (2, 1)),
        ("3o!4o!", (1, 4)),
    ] {
        let pattern = parse(text);
        let warning = pattern.warning().expect(text);
        assert_eq!((warning.line, warning.column), place);
        assert_eq!(pattern, parse("3o!"));
    }
    assert_refused(&[
        ("bo$2bo$\n!a note\n3o!", "a comment or the end"),
        (
            "!Name: a\nOOO\n!Name: b\nOO\nOO\n",
            "line 3, column 1: a second",
        ),
    ]);
}

#[test]
fn signs_of_a_cut_are_errors() {
    assert_refused(&[
        ("x = 10, y = 1\n3o", "only 3 of its 10 columns"),
        ("x = 3, y = 2\n3o$b", "stops after dead cells"),
        ("x = 0, y = 0\n3b", "no pattern"),
        ("x = 3, y = 3\n!Name: Glider", "only 0 of its 3 rows"),
        ("!Name: Glider\n!", "no pattern"),
        (".O.\n..O\nOO", "cut short"),
        ("#Life 1.05\n#P 0 0\n**\n#P 5 5\n", "no rows"),
        ("#Life 1.05\n#P 0 0\n**\n#P ", "no rows"),
        ("[M2] (golly 4.2)\n", "cut short"),
        ("[M2] (golly 4.2)\n#R B3/S2", "cut short"),
        ("[M2] (golly 4.2)\n#R B3/S23\n$$", "cut short"),
        (
            "[M2]\n#FRAMES 2 0 2^0\n***$\n4 1 0 0 0\n#FRAME 0 2\n",
            "frames",
        ),
        ("[M2]\n#FRAMES 1 0 2^0\n***$\n#FRAME 0 2\n", "earlier node"),
    ]);
    assert_eq!(parse(".O.\n..O\nOO\n").population(), 4);
}

#[test]
fn a_file_cut_within_a_line_is_never_read_as_empty() {
    for format in [Format::Rle, Format::Macrocell] {
        let text = parse(GUN).write(format).unwrap();
        for cut in (0..text.len()).map(|end| &text[..end]) {
            let is_empty = Pattern::parse(cut).is_ok_and(|pattern| pattern.population() == 0);
            assert!(!is_empty || cut.ends_with('\n'), "{cut:?}");
        }
    }
}

#[test]
fn only_text_that_declares_an_empty_pattern_is_extinct_from_the_start() {
    let is_extinct = |text: &str| {
        Pattern::parse(text).is_ok_and(|pattern| {
            pattern.population() == 0
                && classify(&pattern, &Limits::default()).kind == Kind::Extinct
        })
    };
    for &format in Format::ALL {
        let text = parse(GUN).write(format).unwrap();
        for cut in (0..text.len()).map(|end| &text[..end]) {
            assert!(!is_extinct(cut), "{cut:?}");
        }
    }
    for text in [
        "!",
        "...\n...\n",
        "x = 3, y = 3\n!\n",
        "x = 0, y = 0\n3b$3b!",
        "x = 0, y = 0\n!\nx = 3, y = 1\n3o!",
        "#Life 1.05\n#P 0 0\n...\n",
    ] {
        assert!(!is_extinct(text), "{text:?}");
    }
    assert!(is_extinct("x = 0, y = 0, rule = B3/S23\n!\n"));
}

#[test]
fn plaintext_is_written_only_as_wide_as_golly_reads() {
    let write = |width: i64| {
        let ends = [Cell::new(0, 0), Cell::new(width - 1, 0)];
        Pattern::new(ends, Rule::LIFE)
            .unwrap()
            .write(Format::Plaintext)
    };
    assert_eq!(write(19_999).unwrap().trim_end().len(), 19_999);
    assert_eq!(write(20_000), Err(LimitExceeded::Area));
}
