//! The commands that make figures, and what `--out` draws.

use super::assert_verifies;
use crate::{Sandbox, column, csv_rows, fixture};

#[test]
fn the_published_totals_are_computed() {
    let sandbox = Sandbox::new();
    for (family, total) in [
        ("convex", 13),
        ("convex --pieces sei-shonagon", 16),
        ("pentagons", 53),
        ("snug", 4_842_205),
    ] {
        let records = sandbox.json(&format!("tangram enumerate {family} --total"), 0);
        assert_eq!(records, [serde_json::json!({ "total": total })]);
    }
}

#[test]
fn listed_and_generated_figures_can_be_solved_from_the_output() {
    let sandbox = Sandbox::new();
    for (command, count) in [
        ("enumerate convex", 13),
        ("generate --figures 300 --noise 0.02", 300),
    ] {
        let list = sandbox
            .run(&format!("tangram {command} --format csv --threads 3"))
            .stdout;
        assert_eq!(
            list,
            sandbox
                .run(&format!("tangram {command} --format csv --threads 1"))
                .stdout
        );
        let records = sandbox
            .write("list.csv", &list)
            .json("tangram solve list.csv", 0);
        assert_eq!(records.len(), count);
        records
            .iter()
            .zip(csv_rows(&list))
            .for_each(|(record, row)| assert_verifies(record, &row));
    }
}

#[test]
fn convex_figures_have_the_known_counts_with_both_sets() {
    let (sandbox, text) = (Sandbox::new(), fixture("tangram-convex.csv"));
    sandbox.write("convex.csv", &text).write(
        "set.csv",
        "name,wkt
small,\"POLYGON ((0 0, 1 0, 0 1))\"
medium,\"POLYGON ((0 0, 2 0, 1 1))\"
medium,\"POLYGON ((0 0, 1 1, 0 2))\"
square,\"POLYGON ((0 0, 1 0, 1 1, 0 1))\"
slant,\"POLYGON ((0 0, 1 0, 2 1, 1 1))\"
shoe,\"POLYGON ((0 0, 2 0, 1 1, 0 1))\"
roof,\"POLYGON ((0 0, 3 0, 2 1, 1 1))\"
",
    );
    for (set, prefix) in [
        ("tangram", ""),
        ("sei-shonagon", "sei_shonagon_"),
        ("set.csv", "sei_shonagon_"),
    ] {
        let records = sandbox.json(&format!("tangram solve convex.csv --all --pieces {set}"), 0);
        assert_eq!(records.len(), 20);
        for (record, row) in records.iter().zip(csv_rows(&text)) {
            for field in ["solutions", "distinct_solutions"] {
                assert_eq!(
                    record[field].to_string(),
                    row[&format!("{prefix}{field}")],
                    "{}",
                    row["name"]
                );
            }
            assert_eq!(
                record["solutions"],
                record["arrangements"].as_array().unwrap().len()
            );
            assert_eq!(record["exact"], true);
        }
    }
}

#[test]
fn the_catalogue_is_what_its_groups_say() {
    let sandbox = Sandbox::new();
    let entries = sandbox.json("tangram catalogue", 0);
    let names: Vec<String> = column(&entries, "name")
        .iter()
        .map(|it| it.replace(' ', "-"))
        .collect();
    let records = sandbox.json(
        &format!("tangram solve {} --tolerance 0.001", names.join(" ")),
        0,
    );
    let groups = column(&entries, "group");
    for (record, group) in records.iter().zip(&groups) {
        assert_eq!(
            record["verdict"] == "infeasible",
            group.starts_with("impossible"),
            "{record}"
        );
    }
    let size = |group: &str| groups.iter().filter(|&&it| it == group).count();
    assert!(
        ["people", "animals", "boats", "things", "letters"]
            .map(size)
            .iter()
            .sum::<usize>()
            >= 40
    );
    assert_eq!(
        [size("convex"), size("paradox"), records.len()],
        [13, 2, entries.len()]
    );
}

#[test]
fn wrong_settings_are_usage_errors() {
    let sandbox = Sandbox::new();
    sandbox.write("bad.wkt", "POLYGON ((0 0, 3 0, 0 2))");
    for (arguments, cause) in [
        ("solve cat --pieces tangrams", "there is no file tangrams"),
        (
            "solve cat --pieces bad.wkt",
            "bad.wkt: the corner of the piece bad",
        ),
        ("generate --noise 0.5", "noise is from 0 to 0.04"),
        ("catalogue --group nothing", "convex"),
    ] {
        let output = sandbox.run(&format!("tangram {arguments}"));
        assert!(
            output.status == 2 && output.stderr.contains(cause),
            "{}",
            output.stderr
        );
    }
}

#[test]
fn a_large_gallery_is_split_into_linked_pages() {
    let sandbox = Sandbox::new();
    sandbox.json("tangram generate --figures 481 --out out", 0);
    let pages =
        ["index", "feasible-2", "feasible-3"].map(|it| sandbox.read(&format!("out/{it}.html")));
    assert_eq!(
        pages.each_ref().map(|page| page.matches("<figure").count()),
        [240, 240, 1]
    );
    assert!(
        pages[..2]
            .iter()
            .all(|page| page.contains("\"feasible-3.html\""))
    );
    assert!(pages[2].contains("\"feasible-2.html\"") && !pages[2].contains("Next"));
}

#[test]
fn out_holds_pictures_a_gallery_and_sheets() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "in.csv",
        "name,wkt\n../<b>\u{1},\"POLYGON ((0 0, 4 0, 4 4))\"\n\
         sharp,\"POLYGON ((0 0, 8 0, 8 2))\"\nbad,POINT\n",
    );
    let records = sandbox.json("tangram solve in.csv Cat --count --nearest --out out", 1);
    assert_eq!(
        column(&records, "verdict"),
        ["feasible", "infeasible", "error", "feasible"]
    );
    assert_eq!(records[1]["place"], serde_json::json!([0.0, 0.0]));
    assert!(records[0]["nearest_pieces"].is_null() && records[1]["nearest_pieces"].is_array());

    let page = sandbox.read("out/index.html");
    for link in page
        .split(" href=\"")
        .skip(2)
        .filter_map(|rest| rest.split('"').next())
    {
        assert!(sandbox.path("out").join(link).is_file(), "{link}");
    }
    for verdict in ["feasible", "infeasible", "error"] {
        assert!(
            page.contains(&format!("id=\"{verdict}\""))
                && page.contains(&format!("<section class=\"{verdict}\""))
        );
    }
    let paths = |file: &str| {
        sandbox
            .read(&format!("out/{file}"))
            .matches("<path")
            .count()
    };
    assert_eq!(["00001-b.svg", "00001-b.all.svg"].map(paths), [7, 12 * 7]);
    assert_eq!(
        ["puzzles.html", "hints.html", "answers.html"].map(paths),
        [2, 4, 14]
    );
    assert!(sandbox.read("out/00002-sharp.svg").contains("<circle"));
    assert_eq!(
        sandbox.json("tangram solve out/00001-b.svg", 0)[0]["verdict"],
        "feasible"
    );
}
