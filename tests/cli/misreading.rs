//! Input is read as it was meant, or refused with the cause, and nothing is left out in silence.

use serde_json::Value;

use crate::{Sandbox, column, fixture};

const TRIANGLE: &str = "<path d='M100 100H500L100 500Z'/>";

fn faults() -> Sandbox {
    Sandbox::with_fixtures("faults", ".")
}

/// The verdict, or the error, and then the notes.
fn outcome(sandbox: &Sandbox, file: &str) -> String {
    let output = sandbox.run(&format!("tangram solve {file} --format json"));
    let record: Value = serde_json::from_str(output.stdout.lines().last().unwrap()).unwrap();
    let said = record["error"].as_str().or(record["verdict"].as_str());
    format!("<{}> {}", said.unwrap(), output.stderr)
}

#[test]
fn silhouettes_are_read_as_they_are_drawn() {
    let sandbox = faults();
    for (file, expected) in [
        ("css-transform.svg", "<infeasible>"),
        ("clip-cuts-tips.svg", "<infeasible>"),
        ("css-not.svg", "path:not(.k)"),
        ("fill-None.svg", "<feasible>"),
        (
            "off-canvas.svg",
            "<feasible> note: off-canvas.svg: the silhouette leaves out parts off",
        ),
        ("aspect-none.svg", "<feasible>"),
        ("clip-with-bg.svg", "<feasible>"),
        ("prefixed-root.svg", "<feasible>"),
        ("header-break.csv", "<feasible>"),
        ("sliver.wkt", "<feasible>"),
        ("hole-nick.geojson", "hole"),
        ("truncated.jpg", "cut short"),
    ] {
        let outcome = outcome(&sandbox, file);
        assert!(outcome.contains(expected), "{file}: {outcome}");
    }
    assert_eq!(
        sandbox.json("tangram solve background-no-viewbox.svg", 0)[0]["unit"],
        100.0
    );
}

#[test]
fn an_svg_feature_is_applied_or_named() {
    // A square that spoils the triangle unless it is hidden.
    let blot =
        |attributes: &str| format!("<rect x='400' y='400' width='150' height='150' {attributes}/>");
    let styled = |css: &str| format!("<style>{css}</style><g>{}</g>", blot("class='a\tb' id='c'"));
    let clip = |shape: &str| {
        format!(
            "<clipPath id='k'>{shape}</clipPath>{}",
            blot("clip-path='url(#k)'")
        )
    };
    let many = String::from_iter((0..9000).map(|it| format!(".c{it}{{fill:none}}")));
    for (extra, expected) in [
        (blot(""), "<infeasible>"),
        (blot("style='-inkscape-font:a b;FILL: NONE'"), "<feasible>"),
        (blot("display='None'"), "<feasible>"),
        (blot("style='transform: translate(900px, 0)'"), "<feasible>"),
        (
            "<path d='M400 550H550' stroke='red'/>".to_owned(),
            "<feasible>",
        ),
        (
            styled("/* } */ g > .b {fill: none !important} #c {fill: red}"),
            "<feasible>",
        ),
        (
            styled("#c {fill: red} .b {fill: none} @font-face {src: url('a;b')}"),
            "<infeasible>",
        ),
        (styled(&(many + ".a {opacity: 0}")), "<feasible>"),
        (clip("<rect width='9' height='9'/>"), "<feasible>"),
        (
            format!("<svg width='400' height='400'>{}</svg>", blot("")),
            "<feasible>",
        ),
        (
            "<text>cat</text>".to_owned(),
            "<feasible> note: a.svg: the silhouette leaves out text",
        ),
        (styled("@media screen {rect {fill: none}}"), "@media"),
        (styled("@import url(other.css);"), "@import"),
        (styled("rect:nth-child(1) {display: none}"), "nth-child"),
        (styled("rect {width: 0}"), "width: 0"),
        (styled("rect {fill: none"), "not closed"),
        (blot("style='--x:none; fill:var(--x)'"), "var(--x)"),
        (blot("style='translate: 900px'"), "translate"),
        (blot("style='clip-path: inset(50%)'"), "inset"),
        (blot("transform='translate(900px)'"), "transform"),
        (clip("<path d='M0 0H600V600L500 9z'/>"), "clip path"),
        (
            format!(
                "<filter id='f'><feOffset dx='9'/></filter>{}",
                blot("filter='url(#f)'")
            ),
            "filter",
        ),
        ("<path d='M400 400h150v150h'/>".to_owned(), "d=\"M400"),
        ("<polygon points='1 1 5 1 5'/>".to_owned(), "points"),
        ("<use href='other.svg#a'/>".to_owned(), "other.svg"),
    ] {
        let svg = format!(
            "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 600 600'>{TRIANGLE}{extra}</svg>"
        );
        let outcome = outcome(Sandbox::new().write("a.svg", svg), "a.svg");
        assert!(outcome.contains(expected), "{extra:.200}: {outcome}");
    }
}

#[test]
fn a_file_that_is_cut_short_is_an_error() {
    let sandbox = Sandbox::with_fixtures("tangram-drawings", ".");
    sandbox
        .write("a.geojson", fixture("samples/triangle.geojson"))
        .write("a.wkt", fixture("samples/parts.wkt"));
    for name in [
        "flip-1-a.jpeg.jpg",
        "hole-1.antialiased.png",
        "hole-2.evenodd-path.svg",
        "a.geojson",
        "a.wkt",
    ] {
        let bytes = std::fs::read(sandbox.path(name)).unwrap();
        for tenths in [3, 6, 9] {
            let cut = sandbox
                .write("cut", &bytes[..bytes.len() * tenths / 10])
                .json("tangram solve cut", 1);
            assert_eq!(cut.last().unwrap()["verdict"], "error", "{name}, {tenths}");
        }
    }
    for table in [
        "name,rle,rule\na,3o!,B3/S23\nb,3o!",
        "name,rle\na,3o!\nb,bo$2bo$3o",
    ] {
        let records = sandbox.write("t.csv", table).json("life classify t.csv", 1);
        assert!(column(&records, "error")[1].contains("line 3: the file seems cut short"));
    }
    sandbox.json(
        "spoof tournament --bot honest --bot random --games 4 --log all",
        0,
    );
    sandbox.json("spoof replay all", 0);
    sandbox.write(
        "cut",
        String::from_iter(sandbox.read("all").split_inclusive('\n').take(4)),
    );
    let replay = sandbox.run("spoof replay cut");
    assert!(replay.status == 1 && replay.stderr.contains("cut short"));
}

#[test]
fn a_table_may_be_wide_and_its_header_may_have_line_breaks() {
    let extra = String::from_iter((0..10_000).map(|column| format!("c{column},")));
    for table in [
        format!("{extra}name,rle\n{}a,3o!\n", ",".repeat(10_000)),
        "name,\"a\nb\n\",rle\na,,3o!\n".to_owned(),
        "5\" patterns\nname,rle\n\"a\",3o!\n".to_owned(),
    ] {
        let records = Sandbox::new()
            .write("t.csv", table)
            .json("life classify t.csv", 0);
        assert_eq!(
            (column(&records, "name"), &records[0]["period"]),
            (vec!["a"], &2.into())
        );
    }
}

#[test]
fn whatever_is_passed_over_is_counted() {
    let sandbox = Sandbox::new();
    for name in ["a.rle", "b.md", ".c.rle", "sub/d.RLE", "sub/e"] {
        sandbox.write(&format!("in/{name}"), "3o!");
    }
    let output = sandbox
        .write("in/t.csv", "Mine\n\nrle\no!\n")
        .run("life classify in --format json");
    assert_eq!((output.status, output.stdout.lines().count()), (0, 3));
    assert!(
        output
            .stderr
            .contains("passed over 3 of its entries (.c.rle, b.md, e)")
    );
    assert!(
        output
            .stderr
            .contains("t.csv: passed over 1 line above the header")
    );
}

#[test]
fn a_policy_table_says_what_it_leaves_to_uniform_play() {
    let sandbox = faults();
    let record = &sandbox.json("spoof evaluate one-row.csv", 0)[0];
    assert_eq!(
        (&record["situations_given"], &record["filled_chance"]),
        (&1.into(), &1.0.into())
    );
    assert_eq!(
        sandbox.json("spoof evaluate tiny-negative.csv", 0)[0]["values"],
        record["values"]
    );
    for (flags, status, said) in [
        ("one-row.csv", 0, "played uniformly"),
        (
            "one-row.csv --players 3 --ending last-loses",
            0,
            "played uniformly",
        ),
        ("one-row.csv --players 3", 1, "one-row.csv, line 2"),
        ("policy-header-only.csv", 1, "no rows"),
    ] {
        let bots = "--games 6 --bot random --bot honest --bot m=policy:";
        let output = sandbox.run(&format!("spoof tournament {bots}{flags}"));
        assert!(
            output.status == status && output.stderr.contains(said),
            "{flags}: {}",
            output.stderr
        );
    }
}

#[test]
fn a_policy_exported_in_any_format_reads_back() {
    let sandbox = Sandbox::new();
    let solved = sandbox.json("spoof solve --tokens 2 --save a.policy", 0);
    for format in ["csv", "json"] {
        let table = sandbox
            .run(&format!("spoof export a.policy --format {format}"))
            .stdout;
        let read = sandbox
            .write("table", table)
            .json("spoof evaluate table --tokens 2", 0);
        let [was, is] = [&solved, &read].map(|it| it[0]["values"][0].as_f64().unwrap());
        assert!((was - is).abs() < 1e-12 && read[0]["filled_chance"] == 0.0);
    }
}

#[test]
fn a_second_pattern_is_noted_by_a_command_that_takes_one() {
    let two = Sandbox::new().pipe("3o!\nx = 2, y = 2\n2o$2o!\n", "life explain -");
    assert!(two.stderr.contains("note: -: line 2"), "{}", two.stderr);
}

#[test]
fn a_comment_that_lists_column_names_is_no_header() {
    let sandbox = faults();
    sandbox
        .write(
            "a.rle",
            "#C name, rle, rule\n#C a, b, c\nx = 3, y = 1, rule = B3/S23\n3o!",
        )
        .write("b.rle", "# name, rle, rule\nx=3,y=1,rule=B3/S23\n3o!")
        .write("c.cells", "! name;apgcode\nOOO\n")
        .write("d.csv", "#,rle\n#1,3o!\n")
        .write("e.csv", "#id,rle\n1,3o!\n");
    let files = "comment-like-header.rle a.rle b.rle c.cells d.csv e.csv";
    let records = sandbox.json(&format!("life classify {files}"), 0);
    assert_eq!(column(&records, "apgcode"), ["xp2_7"; 6]);
}
