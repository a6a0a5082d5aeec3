//! Real data that cannot be kept in this repository. These tests run only on request, with
//! `PARLOR_CORPUS` naming the folder that holds it.

use std::path::Path;

use crate::life::assert_agrees;
use crate::tangram::assert_verifies;
use crate::{Sandbox, csv_rows};

fn corpus(name: &str) -> Vec<u8> {
    let folder = std::env::var_os("PARLOR_CORPUS").expect("PARLOR_CORPUS names the corpus folder");
    std::fs::read(Path::new(&folder).join(name)).unwrap()
}

#[test]
#[ignore = "needs PARLOR_CORPUS"]
fn real_silhouettes_are_solved() {
    let (sandbox, text) = (
        Sandbox::new(),
        String::from_utf8(corpus("tangram/real.csv")).unwrap(),
    );
    let records = sandbox
        .write("real.csv", &text)
        .json("tangram solve real.csv", 0);
    let solved = records
        .iter()
        .zip(csv_rows(&text))
        .filter(|(record, _)| record["verdict"] == "feasible");
    let solved = solved
        .inspect(|(record, row)| assert_verifies(record, row))
        .count();
    assert!(
        records.len() > 1000 && solved * 1000 >= records.len() * 995,
        "{solved} solved"
    );
}

#[test]
#[ignore = "needs PARLOR_CORPUS"]
fn lifewiki_fates_agree() {
    let sandbox = Sandbox::new();
    let archive = corpus("life/lifewiki.tar.gz");
    tar::Archive::new(flate2::read::GzDecoder::new(archive.as_slice()))
        .unpack(sandbox.path(""))
        .unwrap();
    let rows = csv_rows(&String::from_utf8(corpus("life/expected.csv")).unwrap());
    let classify = |kinds: &[&str], flags: &str, status| {
        let rows: Vec<_> = rows
            .iter()
            .filter(|row| kinds.contains(&row["kind"].as_str()))
            .collect();
        let files: Vec<String> = rows
            .iter()
            .map(|row| format!("lifewiki/{}", row["file"]))
            .collect();
        let records = sandbox.json(
            &format!("life classify {} {flags}", files.join(" ")),
            status,
        );
        assert!(records.len() == rows.len() && rows.len() > 100);
        records.into_iter().zip(rows)
    };
    for (record, row) in classify(&["extinct", "still-life", "oscillator", "spaceship"], "", 0) {
        assert_agrees(&record, row);
    }
    for (record, row) in classify(&["scatters", "grows"], "--max-generations 4000", 1) {
        assert_eq!(record["kind"], "undecided", "{}", row["file"]);
        assert_eq!(record["population"].to_string(), row["population"]);
    }
}
