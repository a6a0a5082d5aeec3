mod images;
mod making;
mod pictures;
mod styles;
mod vectors;
mod workbook;

use parlor_tangram::{PieceSet, Placed, Silhouette, verify};
use serde_json::Value;

use crate::{Row, Sandbox, column, csv_rows, fixture};

/// Reads the printed pieces back, and checks them against the row's own outline.
pub fn assert_verifies(record: &Value, row: &Row) {
    assert_fits(record, &Silhouette::from_wkt(&row["wkt"]).unwrap(), 0.0);
}

/// `extra` is added to the tolerance, for a figure that parlor saw only a picture of.
fn assert_fits(record: &Value, figure: &Silhouette, extra: f64) {
    let set = PieceSet::tangram();
    let place = |entry: &Value| {
        let vertices: Vec<[f64; 2]> = serde_json::from_value(entry["vertices"].clone()).unwrap();
        let piece = set.pieces().find(|piece| entry["piece"] == piece.name());
        Placed::new(
            piece.unwrap().clone(),
            vertices.into_iter().map(Into::into).collect(),
        )
    };
    let entries = record["pieces"]
        .as_array()
        .unwrap_or_else(|| panic!("{record}"));
    let pieces: Vec<Placed> = entries.iter().map(place).collect();
    let [unit, tolerance] = ["unit", "tolerance"].map(|name| record[name].as_f64().unwrap());
    assert_eq!(
        verify(figure, &set, &pieces, unit, tolerance + extra),
        Ok(()),
        "{record}"
    );
}

#[test]
fn sample_drawings_have_the_verdicts_of_their_figures() {
    let sandbox = Sandbox::new();
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/tangram-drawings");
    for entry in std::fs::read_dir(folder).unwrap().map(Result::unwrap) {
        sandbox.write(
            entry.file_name().to_str().unwrap(),
            std::fs::read(entry.path()).unwrap(),
        );
    }
    let records = sandbox.json("tangram solve .", 0);
    assert_eq!(records.len(), 13);
    for (name, verdict) in column(&records, "name")
        .into_iter()
        .zip(column(&records, "verdict"))
    {
        assert_eq!(verdict == "infeasible", name.starts_with("no-"), "{name}");
    }
}

#[test]
fn every_hard_and_convex_verdict_agrees() {
    let sandbox = Sandbox::new();
    let mut checked = 0;
    for file in ["tangram-hard.csv", "tangram-convex.csv"] {
        let text = fixture(file);
        sandbox.write(file, &text);
        for tolerance in ["0.001", "0.05"] {
            let records = sandbox.json(&format!("tangram solve {file} --tolerance {tolerance}"), 0);
            for (record, row) in records.iter().zip(csv_rows(&text)) {
                if row
                    .get("holds_at")
                    .is_some_and(|holds_at| holds_at != tolerance)
                {
                    continue;
                }
                assert_eq!(record["verdict"], row["expected"], "{}", row["name"]);
                match row["expected"].as_str() {
                    "feasible" => assert_verifies(record, &row),
                    _ => assert!(record["reason"].is_string() && record["pieces"].is_null()),
                }
                checked += 1;
            }
        }
    }
    assert_eq!(checked, 63 + 2 * 20);
}

#[test]
fn vertex_tables_take_expressions_holes_and_bad_rows() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "figures.csv",
        "\
name;ring;x;y
square;0;0;0
square;0;2*sqrt(2);0
square;0;√8;2,828427
square;0;0;4/sqrt(2)
frame;outer;0;0
;;3;0
;;3;3
;;0;3
;hole;1;1
;;2;1
;;2;2
;;1;2
typo;0;0;0
typo;0;1;1O
",
    );
    let records = sandbox.json("tangram solve figures.csv", 1);
    assert_eq!(column(&records, "name"), ["square", "frame", "typo"]);
    assert_eq!(
        column(&records, "verdict"),
        ["feasible", "infeasible", "error"]
    );
    assert!(column(&records, "error")[2].starts_with("figures.csv, line 15: y,"));
}

#[test]
fn wkt_comes_from_files_and_standard_input() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "two.wkt",
        "POLYGON ((0 0,\n 4 0, 4 4))\n\nPOLYGON ((0 0, 8 0, 8 1, 0 1))\n",
    );
    let records = sandbox.json("tangram solve two.wkt", 0);
    assert_eq!(
        (column(&records, "name"), column(&records, "verdict")),
        (vec!["two:1", "two:4"], vec!["feasible", "infeasible"])
    );

    let output = sandbox.pipe("POLYGON ((0 0, 4 0, 4 4))", "tangram solve - --unit 2");
    assert!(
        output.status == 0 && output.stdout.contains("area of 2.000"),
        "{}",
        output.stdout
    );
}
