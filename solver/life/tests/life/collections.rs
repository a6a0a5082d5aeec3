use parlor_life::collection;

/// Each pattern as its name, population and rule, or as the place of its error.
fn found(text: &str) -> Vec<String> {
    let describe = |entry: parlor_life::Entry| match entry.parse(None) {
        Ok(it) => {
            let warning = if it.warning().is_some() { " ?" } else { "" };
            format!(
                "{} {} {}{warning}",
                it.name().unwrap_or("-"),
                it.population(),
                it.rule()
            )
        }
        Err(error) => format!("error {}", error.line),
    };
    collection(text)
        .unwrap()
        .into_iter()
        .map(describe)
        .collect()
}

#[test]
fn collections_are_cut_into_their_patterns() {
    let (block, blinker) = ("- 4 B3/S23", "- 3 B3/S23");
    let cases: &[(&str, &[&str])] = &[
        (
            "#N a\nx = 3, y = 1\n3o!\nWow!\nboo!\n#N b\n#C hi!\nx = 2, y = 2, rule = B36/S23\n2o$\n2o!",
            &["a 3 B3/S23", "b 4 B36/S23"],
        ),
        (
            "x = 3, y = 1\n3o!#N b\nx = 2, y = 2\n2o$2o!",
            &[blinker, "b 4 B3/S23"],
        ),
        (
            "2o$2o! a block\nooo!\n3o! 2o$2o!",
            &[block, blinker, blinker, block],
        ),
        (
            "B36/S23\nx = 3, y = 1\n3o!\nx = 3, y = 1\n3o!",
            &["- 3 B36/S23", blinker],
        ),
        ("3o!\nbob\n2o$2o!", &[blinker, block]),
        ("#r 23/36\n3o!\n3o!", &["- 3 B36/S23"; 2]),
        ("x = 3, y = 1, rule = B36/S23 3o!", &["- 3 B36/S23"]),
        (
            "xs4_33 block\nxp2_7, xs4_33\n# more\nxp2_7 B36/S23",
            &["block 4 B3/S23", blinker, block, "- 3 B36/S23"],
        ),
        (
            "3, B36/S23, 0, 0, 2, 3o!, bar\n4, B3/S23, 0, 0, 1, 2o$2o!",
            &["bar 3 B36/S23", block],
        ),
        (
            "Look!\n[code]x = 3, y = 1\n3o![/code] and [CODE]\nOO\nOO\n[/CODE]\nxs4_33 is it",
            &[blinker, block],
        ),
        (
            "I found this, at x = 3, y = 4:\n\nx = 3, y = 1\n3o!",
            &[blinker],
        ),
    ];
    cases
        .iter()
        .for_each(|(text, expected)| assert_eq!(found(text), *expected, "{text}"));
}

#[test]
fn a_bad_pattern_is_reported_and_the_rest_are_read() {
    let (block, blinker) = ("- 4 B3/S23", "- 3 B3/S23");
    let cases: &[(&str, &[&str])] = &[
        (
            "x = 3, y = 3\nbo$2b\nx = 3, y = 1\n3o!",
            &["error 2", blinker],
        ),
        (
            "x = 3, y = 1\n3o!\nz = 3, y = 1, rule = B2/S\n3o!",
            &[blinker, "error 3"],
        ),
        (
            "x = 3, y = 1, rule = B2/S\n3o!\n2o$2o!",
            &["- 3 B2/S", "error 1"],
        ),
        (
            "3o!\nbo$2b?o$3o!\nbo$2bo\n2o$2o!",
            &[blinker, "error 2", "error 3", block],
        ),
        ("xs4_33\nx4_33\nxp2_7", &[block, "error 2", blinker]),
        (
            "4, B3/S23, 0, 0, 1, 2o$2o\n3, B3/S23, 0, 2, 3o!",
            &["error 1", "error 2"],
        ),
        (
            "[code]@RULE Mine[/code]\n[code]3o![/code]",
            &["error 1", blinker],
        ),
        ("3o!\ntry 2o$2o! too\n3o!", &["- 3 B3/S23 ?", blinker]),
    ];
    cases
        .iter()
        .for_each(|(text, expected)| assert_eq!(found(text), *expected, "{text}"));
}

#[test]
fn one_pattern_with_remarks_is_no_collection() {
    for text in [
        "x = 3, y = 1\n3o!\nIt costs $5! See xp2_7.\nxp2_7",
        "#C 3o$o!\nbo$2bo$\n3o!",
        "!2o$2o!\nOO\nOO",
        "xs4_33",
    ] {
        assert!(collection(text).is_none(), "{text}");
    }
    assert!(
        collection("These are my patterns. Enjoy!")
            .unwrap()
            .is_empty()
    );
}
