//! Real data that cannot be kept in this repository. These tests run only on request, with
//! `PARLOR_CORPUS` naming the folder that holds it.

use std::path::Path;

use serde_json::Value;

use crate::life::assert_agrees;
use crate::tangram::assert_verifies;
use crate::{Sandbox, csv_rows};

pub fn corpus(name: &str) -> Vec<u8> {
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
    assert_eq!((solved, records.len()), (1009, 1009));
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
    let rows = Vec::from_iter(rows.iter().filter(|row| !row["kind"].is_empty()));
    let files = Vec::from_iter(rows.iter().map(|row| format!("lifewiki/{}", row["file"])));
    let records = sandbox.json(&format!("life classify {}", files.join(" ")), 0);
    assert!(records.len() == rows.len() && rows.len() > 1400);
    for (record, row) in records.iter().zip(rows) {
        assert_agrees(record, row);
        assert!(
            record["proven"] == true || row["kind"] == "grows",
            "{}",
            row["file"]
        );
    }
    let is_proved_growth = |record: &&Value| record["kind"] == "grows" && record["proven"] == true;
    assert!(records.iter().filter(is_proved_growth).count() >= 85);
}

#[test]
#[ignore = "needs PARLOR_CORPUS"]
fn the_demonoid_is_proved_a_spaceship() {
    let sandbox = Sandbox::new();
    let file = corpus("life/large/0hd-demonoid-p438852.mc.gz");
    std::fs::write(sandbox.path("demonoid.mc.gz"), file).unwrap();
    let record = &sandbox.json("life classify demonoid.mc.gz --effort 4", 0)[0];
    assert_eq!(record["kind"], "spaceship");
    assert_eq!(record["period"], 438_852);
    assert_eq!(record["proven"], true);
}
