use serde_json::Value;

use crate::{Row, Sandbox, csv_rows, fixture};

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
