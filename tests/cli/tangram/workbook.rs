//! The workbook, read back by `solve` as any other PDF.

use serde_json::Value;

use crate::{Sandbox, column};

const POINTS_PER_MM: f64 = 72.0 / 25.4;

fn on_page(records: &[Value], page: &Value) -> Vec<Value> {
    Vec::from_iter(records.iter().filter(|it| it["page"] == *page).cloned())
}

#[test]
fn puzzles_are_graded_and_what_is_left_out_is_listed() {
    let sandbox = Sandbox::new();
    sandbox.write("strip.wkt", "POLYGON ((0 0, 8 0, 8 1, 0 1))");
    let command = "tangram workbook square cat strip.wkt swan --save w.pdf --title Узоры--é";
    let output = sandbox.run(command);
    assert_eq!(output.status, 0);
    assert!(
        output
            .stderr
            .contains("left out strip (strip.wkt): infeasible"),
        "{}",
        output.stderr
    );
    assert!(!output.stderr.contains("the font has no"));
    let graded = sandbox.json(command, 0);
    assert_eq!(
        (&graded[2]["name"], &graded[2]["difficulty"]),
        (&"square".into(), &"hard".into())
    );
    let as_given = sandbox.json(&format!("{command} --order input"), 0);
    assert_eq!(column(&as_given, "name"), ["square", "cat", "swan"]);
    let unreadable = sandbox.run("tangram workbook cat missing.png --save w.pdf --title 七巧板");
    assert!(unreadable.status == 1 && unreadable.stderr.contains("left out missing"));
    assert!(unreadable.stderr.contains("the font has no"));
    assert_eq!(
        sandbox
            .run("tangram workbook strip.wkt --save none.pdf")
            .status,
        1
    );
    assert!(!sandbox.path("none.pdf").exists());
}

#[test]
fn pieces_and_puzzles_have_the_leg_that_is_asked_for() {
    let sandbox = Sandbox::new();
    let command = "tangram workbook cat swan --save w.pdf --leg 20 --paper letter";
    let puzzles = sandbox.json(command, 0);
    let bytes = std::fs::read(sandbox.path("w.pdf")).unwrap();
    assert!(String::from_utf8_lossy(&bytes).contains("/MediaBox [0 0 612 792]"));
    let read = sandbox.run("tangram solve w.pdf --format json").stdout;
    let read = Vec::from_iter(
        read.lines()
            .map(|it| serde_json::from_str::<Value>(it).unwrap()),
    );
    let figures = [
        on_page(&read, &2.into()),
        on_page(&read, &puzzles[0]["page"]),
    ]
    .concat();
    assert_eq!(column(&figures, "verdict"), ["feasible"; 3]);
    for figure in figures {
        assert!(
            (figure["unit"].as_f64().unwrap() / POINTS_PER_MM - 20.0).abs() < 0.2,
            "{figure}"
        );
    }
    assert_eq!(
        sandbox
            .run("tangram workbook cat --save w.pdf --leg 90")
            .status,
        2
    );
}

#[test]
fn a_puzzle_is_one_solid_shape_though_its_input_has_seams() {
    let sandbox = Sandbox::new();
    let halves = "MULTIPOLYGON (((0 0, 2 0, 2 2, 0 2)), ((2.06 0, 4.06 0, 4.06 2, 2.06 2)))";
    sandbox
        .write("halves.wkt", halves)
        .json("tangram solve halves.wkt --out out", 0);
    let sheet = sandbox.read("out/puzzles.html");
    let path = sheet
        .split(" d=\"")
        .nth(1)
        .unwrap()
        .split('"')
        .next()
        .unwrap();
    assert_eq!(path.matches('M').count(), 1, "{path}");
}
