use std::io::{Cursor, Write};

use crate::{Sandbox, column};

const FILES: [(&str, &str); 4] = [
    ("README.txt", "My patterns. Enjoy!"),
    ("bad.rle", "x = 3, y = 3\nbo$2b?o!"),
    ("list.txt", "#N first\n2o$2o!\n2o$o!\n"),
    ("ships.sss", "5, B3/S23, 1, 1, 4, bo$2bo$3o!, glider\n"),
];

fn tar_of(files: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (name, text) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(text.len() as u64);
        archive
            .append_data(&mut header, name, text.as_bytes())
            .unwrap();
    }
    archive.into_inner().unwrap()
}

fn zip_of(files: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        archive
            .start_file(name, zip::write::SimpleFileOptions::default())
            .unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn an_archive_gives_what_its_folder_gives() {
    let sandbox = Sandbox::new();
    for (name, text) in FILES {
        sandbox.write(&format!("all/{name}"), text);
    }
    sandbox
        .write("all.tar", tar_of(&FILES))
        .write("all.zip", zip_of(&FILES));
    for input in ["all", "all.tar", "all.zip"] {
        let records = sandbox.json(&format!("life classify {input}"), 1);
        assert_eq!(
            column(&records, "name"),
            ["bad", "first", "list:3", "glider"]
        );
        assert_eq!(column(&records, "duplicate_of"), ["", "", "first", ""]);
        assert!(column(&records, "error")[0].contains("bad.rle: line 2, column 6"));
        assert!(
            sandbox
                .run(&format!("life classify {input}"))
                .stderr
                .contains("README.txt")
        );
    }
}

#[test]
fn a_cut_or_swollen_archive_is_an_error() {
    let (sandbox, comment) = (Sandbox::new(), "#".repeat(600_000) + "\n3o!");
    sandbox.write(
        "big.zip",
        zip_of(&[("a.rle", &comment), ("b.rle", &comment)]),
    );
    let records = sandbox.json("life classify big.zip --max-input-size 1", 1);
    assert!(column(&records, "error")[0].contains("limit of 1 MB"));
    for (whole, length) in [
        (tar_of(&FILES[2..]), 1024),
        (tar_of(&FILES[2..]), 520),
        (zip_of(&FILES), 200),
    ] {
        let records = sandbox
            .write("cut", &whole[..length])
            .json("life classify cut", 1);
        assert!(
            column(&records, "error")
                .last()
                .unwrap()
                .contains("cut short")
        );
    }
}

#[test]
fn an_argument_may_be_an_rle() {
    let records = Sandbox::new().json("life classify bo$2bo$3o! 3o!", 0);
    assert_eq!(column(&records, "apgcode"), ["xq4_153", "xp2_7"]);
    assert_eq!(column(&records, "min_rule"), ["B3aijn/S2ae3jnr", "B3i/S2i"]);
}

#[test]
fn a_split_has_places_and_a_map_and_can_be_merged() {
    let sandbox = Sandbox::new();
    let whole = sandbox
        .write("s.rle", "2o8b3o$2o9$2o$2o!")
        .json("life classify s.rle s.rle --split", 0);
    assert_eq!(column(&whole[..3], "rle"), ["2o$2o!", "3o!", "2o$2o!"]);
    assert_eq!([&whole[1]["x"], &whole[2]["y"]], [10, 10]);
    for shard in 1..=2 {
        sandbox.run(&format!(
            "life classify s.rle s.rle --split --shard {shard}/2 --out {shard}"
        ));
    }
    assert_eq!(sandbox.json("merge 1 2 --out all", 0), whole);
    assert_eq!(
        sandbox
            .read("all/00001-s-1.map.svg")
            .matches("<title>")
            .count(),
        3
    );
}

#[test]
fn still_lifes_are_listed_and_boards_are_explained() {
    let sandbox = Sandbox::new();
    let records = sandbox.json("life enumerate --still-lifes 5", 0);
    assert_eq!(
        column(&records, "apgcode"),
        ["xs4_252", "xs4_33", "xs5_253"]
    );
    let walled = sandbox.json("life explain 3o! --rule B3/S23:P3,1", 0);
    assert_eq!(walled[0]["births"], serde_json::json!([]));
    for command in ["enumerate --size 3", "census --soups 1"] {
        assert_eq!(
            sandbox
                .run(&format!("life {command} --rule B3/S23:T8,8"))
                .status,
            2
        );
    }
}
