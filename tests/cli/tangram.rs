use parlor_tangram::{Piece, Placed, Silhouette, verify};
use serde_json::Value;

use crate::{Row, Sandbox, column, csv_rows, fixture};

/// Reads the printed pieces back, and checks them against the row's own outline.
pub fn assert_verifies(record: &Value, row: &Row) {
    use Piece::*;
    let place = |entry: &Value| {
        let mut kinds = [
            LargeTriangle,
            MediumTriangle,
            SmallTriangle,
            Square,
            Parallelogram,
        ]
        .into_iter();
        let vertices: Vec<[f64; 2]> = serde_json::from_value(entry["vertices"].clone()).unwrap();
        Placed::new(
            kinds.find(|kind| entry["piece"] == kind.name()).unwrap(),
            vertices.into_iter().map(Into::into).collect(),
        )
    };
    let pieces: Vec<Placed> = record["pieces"]
        .as_array()
        .unwrap()
        .iter()
        .map(place)
        .collect();
    let [unit, tolerance] = ["unit", "tolerance"].map(|name| record[name].as_f64().unwrap());
    assert_eq!(
        verify(
            &Silhouette::from_wkt(&row["wkt"]).unwrap(),
            &pieces,
            unit,
            tolerance
        ),
        Ok(())
    );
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
