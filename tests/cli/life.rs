use std::io::Write;
use std::path::Path;

use serde_json::{Value, json};

use crate::{Row, Sandbox, column, csv_rows, fixture};

/// Checks every field that `row` claims. Ratios are given to four decimals.
pub fn assert_agrees(record: &Value, row: &Row) {
    let claims = row
        .iter()
        .filter(|(name, claim)| !claim.is_empty() && record.get(name).is_some());
    for (name, claim) in claims {
        let agrees = match &record[name] {
            Value::Number(number) => {
                (number.as_f64().unwrap() - claim.parse::<f64>().unwrap()).abs() < 5.1e-5
            }
            Value::Object(counts) => {
                let has =
                    |(code, count): (&str, &str)| counts.get(code) == count.parse().ok().as_ref();
                counts.len() == claim.split(' ').count()
                    && claim
                        .split(' ')
                        .filter_map(|entry| entry.split_once(':'))
                        .all(has)
            }
            other => other == claim,
        };
        assert!(
            agrees,
            "{name} of {} is {}, not {claim}",
            record["name"], record[name]
        );
    }
}

#[test]
fn the_books_exercises_agree() {
    let (sandbox, text) = (Sandbox::new(), fixture("life-book.csv"));
    let records = sandbox
        .write("book.csv", &text)
        .json("life classify book.csv --objects", 0);
    assert_eq!(records.len(), 15);
    for (record, row) in records.iter().zip(csv_rows(&text)) {
        assert_agrees(record, &row);
        assert_eq!(record["proven"], true);
    }
}

#[test]
fn a_saved_run_can_be_continued() {
    let sandbox = Sandbox::new();
    sandbox
        .write("r.cells", ".OO\nOO.\n.O.\n")
        .json("life run r.cells --generations 501 --save half.rle", 0);
    let record = sandbox
        .json("life run half.rle --generations 602", 0)
        .remove(0);
    assert_eq!(
        (&record["generation"], &record["population"]),
        (&602.into(), &116.into())
    );

    let saved = sandbox.read("half.rle");
    sandbox.json("life run missing.rle --generations 1 --save half.rle", 1);
    assert_eq!(sandbox.read("half.rle"), saved);
}

#[test]
fn rules_come_from_the_flag_then_the_table_then_the_pattern() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "t.csv",
        "rle,rule\n\"x = 1, y = 1, rule = B2/S\no!\",\no!,B3/S0\n",
    );
    let rules = |flags: &str| -> Vec<Value> {
        sandbox
            .json(&format!("life classify t.csv {flags}"), 0)
            .iter()
            .map(|record| record["rule"].clone())
            .collect()
    };
    assert_eq!(rules(""), ["B2/S", "B3/S0"]);
    assert_eq!(rules("--rule 23/36"), ["B36/S23"; 2]);
}

#[test]
fn a_pattern_that_outlasts_the_limit_is_undecided() {
    let sandbox = Sandbox::new();
    sandbox.write("diehard.rle", "6bo$2o$bo3b3o!");
    let record = sandbox
        .json("life classify diehard.rle --max-generations 100", 1)
        .remove(0);
    assert_eq!(
        (&record["kind"], &record["proven"]),
        (&"undecided".into(), &false.into())
    );
    assert_eq!(
        sandbox.json("life classify diehard.rle", 0)[0]["settles_at"],
        130
    );
}

#[test]
fn every_quirk_reads_as_stated() {
    let sandbox = Sandbox::new();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/life-quirks");
    let rows = csv_rows(&fixture("life-quirks.csv"));
    assert_eq!(rows.len(), 21);
    for mut row in rows {
        let file = row["file"].clone();
        sandbox.write(&file, std::fs::read(folder.join(&file)).unwrap());
        // The table expects an error for this one, as it would of a reader with no finite boards.
        if file == "torus.rle" {
            assert_eq!(sandbox.json("life classify torus.rle", 0)[0]["period"], 32);
            continue;
        } else if row["kind"] == "error" {
            assert!(
                sandbox.json(&format!("life classify {file}"), 1)[0]["error"]
                    .as_str()
                    .unwrap()
                    .contains("the rule")
            );
            continue;
        }
        assert_agrees(&sandbox.json(&format!("life classify {file}"), 0)[0], &row);
        sandbox.json(
            &format!("life run {file} --generations 0 --save read.rle"),
            0,
        );
        assert_eq!(
            sandbox.read("read.rle").lines().nth(1),
            row.remove("rle").as_deref(),
            "{file}"
        );
    }
}

#[test]
fn gzip_is_recognised_by_content_and_kept_within_its_limit() {
    let pack = |bytes: &[u8]| {
        let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        packer.write_all(bytes).unwrap();
        packer.finish().unwrap()
    };
    let (sandbox, table) = (Sandbox::new(), pack(b"name;rle\nrod;3o!\n"));
    sandbox
        .write("a.rle", &table)
        .write("b.rle.gz", "3o!")
        .write("cut.gz", &table[..table.len() - 9]);
    sandbox.write("bomb.gz", pack(&[b'b'; 1 << 20]).repeat(300));
    let records = sandbox.json("life classify a.rle b.rle.gz cut.gz bomb.gz", 1);
    assert_eq!(column(&records, "name")[..2], ["rod", "b"]);
    assert_eq!(
        column(&records, "kind"),
        ["oscillator", "oscillator", "error", "error"]
    );
    let errors = column(&records, "error");
    assert!(errors[2].contains("cut short") && errors[3].contains("200 MB"));
}

#[test]
fn every_catalogue_entry_is_canonical_and_found_by_name() {
    let (sandbox, text) = (
        Sandbox::new(),
        include_str!("../../solver/life/data/catalogue.csv"),
    );
    let rows = csv_rows(text);
    let rows = Vec::from_iter(rows.iter().filter(|row| !row["apgcode"].is_empty()));
    let names = Vec::from_iter(
        rows.iter()
            .map(|row| row["name"].to_uppercase().replace(' ', "-")),
    );
    let records = sandbox.json(&format!("life classify {}", names.join(" ")), 0);
    assert!(records.len() >= 100);
    for (record, row) in records.iter().zip(rows) {
        assert_eq!(
            (&record["apgcode"], &record["common_name"]),
            (&json!(row["apgcode"]), &json!(row["name"]))
        );
    }
    let records = sandbox.json(
        "life classify lwss r-pentomino Gosper_gun space-rake lidka",
        0,
    );
    assert_eq!(
        column(&records, "kind"),
        ["spaceship", "scatters", "grows", "grows", "scatters"]
    );
    assert_eq!(
        (&records[3]["period"], &records[3]["speed"]),
        (&json!(20), &json!("c/2 orthogonal"))
    );
    assert_eq!(records[4]["settles_at"], 29_055);
    let turned = &sandbox
        .write("r.rle", "bo$3o$2bo!")
        .json("life classify r.rle", 0)[0];
    assert_eq!(
        (&turned["common_name"], &turned["width"], &turned["height"]),
        (&json!("R-pentomino"), &json!(525), &json!(501))
    );
    // A file wins over a name, and a name belongs to Life alone.
    assert_eq!(
        sandbox
            .write("glider", "3o!")
            .json("life classify glider", 0)[0]["common_name"],
        "blinker"
    );
    assert_eq!(
        sandbox.json("life classify block --rule B36/S23", 0)[0]["common_name"],
        Value::Null
    );
}

#[test]
fn every_saved_format_continues_a_run() {
    let sandbox = Sandbox::new();
    let population = |arguments: &str| {
        sandbox.json(&format!("life run {arguments}"), 0)[0]["population"].clone()
    };
    let expected = population("acorn --rule B36/S23 --generations 90");
    for file in ["a.cells", "a.mc", "a.rle.gz", "a.mc.gz"] {
        population(&format!(
            "acorn --rule B36/S23 --generations 41 --save {file}"
        ));
        assert_eq!(
            population(&format!("{file} --generations 49")),
            expected,
            "{file}"
        );
    }
    assert!(sandbox.read("a.mc").starts_with("[M2]") && sandbox.read("a.cells").contains(".O"));
    assert_eq!(
        population("gosper-gun --generations 3e30 --save far.mc"),
        format!("5{}36", "0".repeat(27))
    );
    let refused = sandbox.run("life run far.mc --generations 0 --save far.rle");
    assert!(
        refused.status == 1
            && refused.stderr.contains("only macrocell")
            && !sandbox.path("far.rle").exists()
    );
}

#[test]
fn soups_are_catagolues_and_the_census_counts_their_objects() {
    let (sandbox, rows) = (Sandbox::new(), csv_rows(&fixture("life-soups.csv")));
    let mut blocks = 0;
    for row in &rows {
        let mut record = sandbox
            .json(&format!("life classify soup:{} --objects", row["name"]), 0)
            .remove(0);
        record["name"] = json!(row["name"]);
        assert_agrees(&record, row);
        blocks += record["objects"]["xs4_33"].as_u64().unwrap_or(0);
        sandbox.json(
            &format!(
                "life run soup:{} --generations 0 --save soup.rle",
                row["name"]
            ),
            0,
        );
        assert_eq!(
            String::from_iter(sandbox.read("soup.rle").lines().skip(1)),
            row["rle"]
        );
    }
    let records = sandbox.json("life census --soups 5 --soup-prefix parlor", 0);
    assert_eq!(
        records[1],
        json!({"apgcode": "xs4_33", "count": blocks, "name": "block", "sample": "parlor0"})
    );
    let rare = sandbox.json("life census --soups 5 --list rare", 0);
    assert_eq!(
        rare,
        [
            json!({"apgcode": "xs14_g88m952z121", "count": 1, "name": "half-bakery", "sample":
                "parlor3"})
        ]
    );
    let longest = sandbox.json("life census --soups 5 --list longest-lived", 0);
    assert_eq!(longest[0], json!({"soup": "parlor2", "settles_at": 1242}));
}

#[test]
fn a_census_does_not_depend_on_the_threads_and_keeps_unsettled_soups() {
    let sandbox = Sandbox::new();
    let run = |threads| {
        sandbox
            .run(&format!(
                "life census --soups 700 --symmetry C2_2 --threads {threads}"
            ))
            .stdout
    };
    assert_eq!(run(1), run(3));
    // The last of these, ash_36288, makes a switch engine.
    let records = sandbox.json("life census --soups 9 --soup-prefix ash_3628", 0);
    let last = records.last().unwrap();
    assert_eq!(
        (&last["apgcode"], &last["count"], &last["sample"]),
        (&json!("unsettled"), &json!(1), &json!("ash_36288"))
    );
}

#[test]
fn enumeration_answers_the_books_exercise_on_triplets() {
    let records = Sandbox::new().json("life enumerate --size 3 --corners", 0);
    assert_eq!(
        column(&records[3..], "rle"),
        ["3o!", "2o$o!", "2o$2bo!", "obo$bo!", "o$bo$2bo!"]
    );
    assert_eq!(
        column(&records[3..], "kind"),
        ["oscillator", "still-life", "extinct", "extinct", "extinct"]
    );
    let records = Sandbox::new().json("life enumerate --size 5", 0);
    assert_eq!(records.len(), 21);
    assert_eq!(
        records
            .iter()
            .filter(|record| record["settles_at"] == 1103)
            .count(),
        1
    );
}

#[test]
fn a_move_is_explained_in_the_books_four_stages() {
    let sandbox = Sandbox::new();
    let output = sandbox.pipe("3o!", "life explain - --save move.svg");
    let middle = output
        .stdout
        .lines()
        .find(|line| line.starts_with("· ● ● ●"))
        .unwrap();
    assert_eq!(middle.replace([' ', '·'], ""), "●●●◉●◉◉●◉●");
    assert_eq!(output.stdout.matches('○').count(), 3);
    // The stages have 3, 5, 7 and 3 draughts.
    assert_eq!(sandbox.read("move.svg").matches("<circle").count(), 18);
    sandbox.write("a.rle", "3o!").write("wide.rle", "o999bo!");
    let record = sandbox.json("life explain a.rle", 0).remove(0);
    assert_eq!(
        (&record["deaths"], &record["births"]),
        (&json!([[0, 0], [2, 0]]), &json!([[1, -1], [1, 1]]))
    );
    assert!(
        sandbox
            .run("life explain wide.rle")
            .stderr
            .contains("1001 by 1")
    );
}

#[test]
fn the_gallery_has_every_picture_and_its_animation_is_the_run() {
    let sandbox = Sandbox::new();
    sandbox.json("life classify pulsar block acorn --out out", 0);
    let page = sandbox.read("out/index.html");
    let count = |text: &str| page.matches(text).count();
    assert_eq!(
        [
            count("class=\"frames\""),
            count("<img"),
            count("own period"),
            count("Live cells from")
        ],
        [3, 2, 1, 2]
    );
    let file = std::fs::File::open(sandbox.path("out/00001-pulsar.gif")).unwrap();
    let mut decoder = gif::DecodeOptions::new().read_info(file).unwrap();
    let mut inked = Vec::new();
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        inked.push(frame.buffer.iter().filter(|&&colour| colour == 1).count());
    }
    let cell = inked[0] / 72;
    assert_eq!(inked, [72 * cell, 48 * cell, 56 * cell]);

    sandbox.json("life census --soups 50 --out census", 0);
    assert!(sandbox.read("census/index.html").contains("block: "));
    assert_eq!(csv_rows(&sandbox.read("census/longest-lived.csv")).len(), 5);
}

#[test]
fn a_filter_lists_and_draws_only_what_it_keeps() {
    let sandbox = Sandbox::new();
    // The oscillators come after the most that a page draws.
    let rows = "block,xs4_33\n".repeat(310) + "bad,xq9\nblinker,xp2_7\nslow,xp15_4r4z4r4\n";
    sandbox.write("t.csv", format!("name,apgcode\n{rows}"));
    let names = |flags: &str| {
        let records = sandbox.json(&format!("life classify t.csv glider {flags}"), 1);
        Vec::from_iter(records.iter().map(|record| record["name"].clone()))
    };
    assert_eq!(names("--kind oscillator --min-period 15"), ["slow"]);
    assert_eq!(
        names("--min-period 2 --max-period 4"),
        ["blinker", "glider"]
    );
    assert_eq!(
        names("--kind Spaceship,error --min-period 3"),
        ["bad", "glider"]
    );

    let run = sandbox.run("life classify t.csv --min-period 15 --out slow");
    assert!(
        run.stderr.contains("may belong in the list: bad"),
        "{}",
        run.stderr
    );
    assert!(sandbox.path("slow/00313-slow.gif").exists());
    assert!(!sandbox.read("slow/index.html").contains("blinker"));
    assert_eq!(sandbox.run("life classify block --kind gun").status, 2);
}

#[test]
fn a_filtered_batch_is_the_same_when_merged_or_resumed() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "t.csv",
        format!("apgcode\n{}", "xs4_33\nxs4_33\nxp2_7\n".repeat(505)),
    );
    let command = "life classify t.csv --kind still-life --format csv";
    let whole = sandbox.run(&format!("{command} --out whole")).stdout;
    let page = sandbox.read("whole/index.html");
    assert_eq!(
        (
            whole.lines().count(),
            page.matches("is a still life").count()
        ),
        (1011, 1000)
    );
    for shard in 1..=2 {
        sandbox.run(&format!("{command} --shard {shard}/2 --out shards"));
    }
    assert_eq!(sandbox.run("merge shards --out merged").stdout, whole);
    assert!(sandbox.read("merged/index.html") == page);

    let kept = sandbox.read("whole/checkpoint.jsonl");
    sandbox.write("whole/checkpoint.jsonl", &kept[..kept.len() / 2]);
    assert_eq!(
        sandbox
            .run(&format!("{command} --out whole --resume"))
            .stdout,
        whole
    );
    assert!(sandbox.read("whole/index.html") == page);
    let other = sandbox.run("life classify t.csv --kind oscillator --out whole --resume");
    assert!(other.stderr.contains("another run"), "{}", other.stderr);
}
