//! What every command shares.

use std::io::{BufRead, BufReader};

use crate::{Sandbox, column, csv_rows};

fn many_patterns(count: usize) -> String {
    let rows = (0..count).map(|index| format!("p{index},{}o!\n", index % 10 + 1));
    std::iter::once("name,rle\n".to_owned())
        .chain(rows)
        .collect()
}

#[test]
fn a_batch_goes_on_past_bad_items_and_keeps_their_order() {
    let sandbox = Sandbox::new();
    sandbox
        .write("in/b.rle", "3o!")
        .write("in/a/z.rle", "3?!")
        .write("in/README.md", "notes");
    sandbox
        .write("in/c.csv", "name,rle\nbad,\ngood,2o$2o!\n")
        .write("empty/.keep", "");
    let records = sandbox.json("life classify missing.rle in empty xq4_153", 1);
    assert_eq!(
        column(&records, "kind"),
        [
            "error",
            "error",
            "oscillator",
            "error",
            "still-life",
            "error",
            "spaceship"
        ]
    );
    assert_eq!(records[0]["error"], "missing.rle: there is no such file");
    assert!(column(&records, "error")[1].contains("z.rle: line 1, column 2"));
    assert!(column(&records, "error")[3].contains("c.csv, line 2"));
    assert_eq!(records[2].get("error"), None);
}

#[test]
fn output_does_not_depend_on_the_threads() {
    let sandbox = Sandbox::new();
    sandbox.write("many.csv", many_patterns(500));
    let run = |threads| {
        sandbox
            .run(&format!(
                "life classify many.csv --format csv --threads {threads}"
            ))
            .stdout
    };
    assert_eq!(run(1), run(5));
    assert_eq!(csv_rows(&run(1)).len(), 500);
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let sandbox = Sandbox::new();
    sandbox.write("many.csv", many_patterns(12_000));
    for format in ["table", "csv", "json"] {
        let mut child = sandbox
            .command(&format!("life classify many.csv --format {format}"))
            .spawn()
            .unwrap();
        BufReader::new(child.stdout.take().unwrap())
            .read_line(&mut String::new())
            .unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!(
            (output.status.code(), output.stderr),
            (Some(0), vec![]),
            "{format}"
        );
    }
}

#[test]
fn wrong_command_lines_exit_with_2() {
    let sandbox = Sandbox::new();
    for arguments in [
        "",
        "spoof solve --players 100000",
        "spoof solve --players 3 --tokens 3,2",
        "spoof solve --tokens 0",
        "spoof solve --players 3 --method lp",
        "spoof solve --target NaN",
        "spoof solve --resume",
        "spoof advise --hand 4",
        "spoof advise --hand 1 --heard 2,3",
        "spoof efg --players 5",
        "spoof tournament --bot nash",
        "spoof tournament --bot nash --bot nobody",
        "spoof tournament --bot nash --bot random --games 0",
        "tangram solve a.wkt --tolerance -1",
        "tangram solve a.wkt --unit 0",
        "life classify a.rle --rule B0/S8",
        "life classify a.rle --threads 0",
        "life classify a.rle --encoding klingon",
        "life run a.rle",
        "life run a.rle --generations 2^200",
        "life run a.rle --generations 1 --save a.lif",
        "life census --soups 0",
        "life census --soups 1 --symmetry C3",
        "life enumerate --size 15",
    ] {
        let output = sandbox.run(arguments);
        assert_eq!(
            (output.status, output.stdout.as_str()),
            (2, ""),
            "{arguments}"
        );
        assert!(!output.stderr.is_empty());
    }
}

#[test]
fn every_command_has_help_with_an_example() {
    let sandbox = Sandbox::new();
    for command in [
        "",
        "report",
        "merge",
        "serve",
        "spoof solve",
        "spoof export",
        "spoof evaluate",
        "spoof tournament",
        "spoof bots",
        "spoof check-bot",
        "spoof advise",
        "spoof efg",
        "spoof chart",
        "spoof respond",
        "spoof line-up",
        "spoof simplify",
        "spoof rule-of-thumb",
        "tangram workbook",
        "spoof contest",
        "spoof new-bot",
        "spoof replay",
        "spoof compare",
        "spoof strength",
        "spoof play",
        "tangram solve",
        "tangram enumerate",
        "tangram generate",
        "tangram catalogue",
        "life run",
        "life classify",
        "life census",
        "life enumerate",
        "life explain",
    ] {
        let help = sandbox.run(&format!("{command} --help")).stdout;
        assert!(
            help.split_once("Example")
                .is_some_and(|(_, rest)| rest.contains(&format!("parlor {command}"))),
            "{help}"
        );
    }
}

#[test]
fn encodings_are_detected_or_named() {
    let sandbox = Sandbox::new();
    let text = "name;rle\r\nкот;3o!\r\n";
    let utf16 = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    let marked = format!("\u{feff}{text}");
    sandbox
        .write("bom.csv", &marked)
        .write("utf16.csv", utf16(&marked));
    let unmarked = |flag, status| {
        sandbox.write("bare.csv", utf16(text));
        sandbox
            .json(&format!("life classify bare.csv {flag}"), status)
            .remove(0)
    };
    assert!(unmarked("", 1)["error"].to_string().contains("--encoding"));
    assert_eq!(unmarked("--encoding utf-16le", 0)["name"], "кот");
    sandbox.write("1251.csv", b"name;rle\n\xea\xee\xf2;3o!\n");
    assert_eq!(
        column(&sandbox.json("life classify bom.csv utf16.csv", 0), "name"),
        ["кот"; 2]
    );
    assert_eq!(
        sandbox.json("life classify 1251.csv --encoding windows-1251", 0)[0]["name"],
        "кот"
    );
    assert!(
        sandbox
            .run("life classify 1251.csv")
            .stderr
            .contains("--encoding")
    );
}

#[test]
fn names_stay_text_in_every_output() {
    let names = [
        "=1+1",
        "<script>\u{1b}[2J\u{9b}\u{202e}",
        "../../up",
        "-5",
        "same",
        "SAME",
        "same",
    ];
    let figure = "\"POLYGON((0 0,4 0,4 2,0 2,0 0))\"";
    let rows = String::from_iter(names.map(|name| format!("{name},3o!,{figure}\n")));
    let is_harmless = |text: &str| !text.contains(['\u{1b}', '\u{9b}', '\u{202e}']);
    for (command, extension) in [("life classify", "gif"), ("tangram solve", "svg")] {
        let sandbox = Sandbox::new();
        sandbox.write("names.csv", format!("name,rle,wkt\n{rows}"));
        for format in ["table", "csv", "json"] {
            let output = sandbox.run(&format!(
                "{command} names.csv --out a/out --format {format}"
            ));
            assert!(
                output.status == 0 && is_harmless(&output.stdout),
                "{command} {format}"
            );
        }
        assert_eq!(
            column(&sandbox.json(&format!("{command} names.csv"), 0), "name"),
            names
        );
        let saved = csv_rows(&sandbox.read("a/out/results.csv"));
        assert_eq!([&saved[0]["name"], &saved[3]["name"]], ["'=1+1", "-5"]);
        let files = std::fs::read_dir(sandbox.path("a/out"))
            .unwrap()
            .map(|entry| entry.unwrap().path());
        let files: Vec<_> = files
            .map(|path| (path.extension().unwrap_or_default().to_owned(), path))
            .collect();
        assert_eq!(
            files.iter().filter(|file| file.0 == extension).count(),
            names.len()
        );
        for (_, path) in files
            .iter()
            .filter(|file| file.0 == "svg" || file.0 == "html")
        {
            let text = std::fs::read_to_string(path).unwrap();
            assert!(is_harmless(&text) && !text.contains("<script>"), "{path:?}");
        }
        assert!(sandbox.read("a/out/index.html").contains("&lt;script&gt;"));
    }
}

#[test]
fn numbers_are_read_in_any_notation_or_refused_with_the_flag_that_settles_it() {
    let sandbox = Sandbox::new();
    let triangle = |side: &str, zero: &str| format!("x;y\n{zero};0\n{side};0\n{side};{side}\n");
    let unit = |flags: &str| {
        sandbox.json(&format!("tangram solve t.csv --tolerance 0,01 {flags}"), 0)[0]["unit"].clone()
    };
    for (side, zero, leg) in [
        ("1.200,0", "0", 300.0),
        ("1 200", "0", 300.0),
        ("1,200", "0,0", 0.3),
    ] {
        sandbox.write("t.csv", triangle(side, zero));
        assert!((unit("").as_f64().unwrap() - leg).abs() < 1e-9, "{side}");
    }
    let doubtful = sandbox
        .write("t.csv", triangle("1,200", "0.0"))
        .json("tangram solve t.csv", 1);
    assert!(
        column(&doubtful, "error")[0]
            .contains("line 3: 1,200 could be 1.200 or 1200; say which with --decimal")
    );
    assert_eq!(unit("--decimal point --unit 300,0"), 300.0);
}

#[test]
fn an_unwritable_destination_fails_before_the_work() {
    let sandbox = Sandbox::new();
    sandbox.write("file", "keep");
    for arguments in [
        "life classify xp2_7 --out file/sub",
        "spoof solve --save nowhere/p",
        "report --out file",
    ] {
        let output = sandbox.run(arguments);
        assert_eq!((output.status, output.stdout.as_str()), (1, ""));
        assert!(
            output.stderr.starts_with("error: cannot"),
            "{}",
            output.stderr
        );
    }
    assert_eq!(sandbox.read("file"), "keep");
}
