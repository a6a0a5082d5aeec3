//! Finding the figures in pictures, on fixed examples.

use image::{ImageFormat, RgbImage};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use crate::{Sandbox, column, corpus};

fn examples() -> Sandbox {
    Sandbox::with_fixtures("tangram-pictures", ".")
}

fn svg(body: &str) -> String {
    format!("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 900 600'>{body}</svg>")
}

fn solve_svg(body: &str, flags: &str, status: i32) -> Vec<Value> {
    (Sandbox::new().write("a.svg", svg(body))).json(&format!("tangram solve a.svg {flags}"), status)
}

fn kinds_ignored(record: &Value) -> Vec<&str> {
    column(record["ignored"].as_array().unwrap(), "what")
}

fn black_where(size: u32, is_black: impl Fn(u32, u32) -> bool) -> RgbImage {
    RgbImage::from_fn(size, size, |x, y| {
        [if is_black(x, y) { 0 } else { 255 }; 3].into()
    })
}

#[test]
fn the_examples_have_their_verdicts() {
    let records = examples().json("tangram solve .", 1);
    assert_eq!(records.len(), 23 + 2 * 6);
    for (record, name) in records.iter().zip(column(&records, "name")) {
        let reason = record["reason"].as_str().unwrap_or_default();
        match name {
            "card-circle-svg-001" => assert_eq!(record["verdict"], "infeasible"),
            "stretched-001" => assert!(reason.contains("stretch is undone; --straighten")),
            "photo-tilt-014" => assert!(reason.contains("perspective is undone; --straighten")),
            _ => assert_eq!(record["verdict"], "feasible", "{name}"),
        }
        let tolerance = record["tolerance"].as_f64().unwrap();
        match name {
            "window-square-001" => assert!((record["unit"].as_f64().unwrap() - 60.0).abs() < 1.0),
            "caption-001" => assert!(kinds_ignored(record).contains(&"caption")),
            "frame-001" => assert_eq!((kinds_ignored(record), tolerance), (vec!["frame"], 0.05)),
            "hand-drawn-009" => assert!(tolerance > 0.06),
            _ => {}
        }
    }
}

#[test]
fn straightening_is_asked_for_and_named() {
    let command = "tangram solve stretched-001.png photo-tilt-014.jpg frame-001.png --straighten";
    let records = examples().json(command, 0);
    assert_eq!(column(&records, "verdict"), ["feasible"; 3]);
    assert_eq!(
        column(&records, "straightened"),
        ["stretch", "perspective", ""]
    );
}

#[test]
fn a_page_has_a_record_for_each_figure_in_reading_order() {
    let sandbox = examples();
    let records = sandbox.json("tangram solve worksheet-001.png --count --out out", 0);
    assert_eq!(column(&records, "source"), ["worksheet-001.png"; 6]);
    assert_eq!(records[5]["name"], "worksheet-001:6");
    for pair in records.windows(2) {
        let [a, b] =
            [0, 1].map(|at| serde_json::from_value::<[f64; 4]>(pair[at]["box"].clone()).unwrap());
        assert!(a[2] < b[0] || a[3] < b[1], "{a:?} {b:?}");
        assert!(pair[0]["solutions"].as_u64() >= Some(1));
    }
    assert_eq!(
        sandbox
            .read("out/index.html")
            .matches(".read.svg\" loading")
            .count(),
        6
    );
    let whole = sandbox.run("tangram solve worksheet-001.png --split never --format json");
    assert!(whole.stdout.lines().count() == 1 && !whole.stdout.contains("\"feasible"));
}

#[test]
fn shards_of_pages_merge_to_the_whole_run() {
    let sandbox = examples();
    let command = "tangram solve worksheet-svg-001.svg frame-001.png worksheet-001.png";
    let whole = sandbox.json(&format!("{command} --out whole"), 0);
    for shard in 1..=2 {
        sandbox.json(&format!("{command} --shard {shard}/2 --out s{shard}"), 0);
    }
    assert_eq!(sandbox.json("merge s1 s2 --out merged", 0), whole);
    assert_eq!(
        sandbox.read("merged/index.html"),
        sandbox.read("whole/index.html")
    );
    assert_eq!(
        sandbox.json(&format!("{command} --out whole --resume"), 0),
        whole
    );
}

#[test]
fn a_figure_in_parts_is_one_figure_unless_it_is_split() {
    let halves = "<path d='M100 100h200v200z M400 100h200v200z'/>";
    assert_eq!(column(&solve_svg(halves, "", 0), "verdict"), ["feasible"]);
    assert_eq!(solve_svg(halves, "--split always", 0).len(), 2);
}

#[test]
fn a_part_as_large_as_a_piece_is_never_dropped() {
    let triangle = "<path d='M100 100h400v400z'/>";
    let speck = solve_svg(
        &format!("{triangle}<circle cx='600' cy='300' r='4'/>"),
        "",
        0,
    );
    assert_eq!(
        (&speck[0]["verdict"], kinds_ignored(&speck[0])),
        (&json!("feasible"), vec!["speck"])
    );
    let extra = solve_svg(
        &format!("{triangle}<path d='M600 300h130v70h-130z'/>"),
        "",
        0,
    );
    assert_eq!(column(&extra, "verdict"), ["infeasible"]);
}

#[test]
fn a_clean_near_miss_stays_infeasible_and_says_how_near() {
    let record = &solve_svg(
        "<path d='M100 100h400v400h-12L100 112z M100 100l14 -14l14 14z'/>",
        "",
        0,
    )[0];
    assert_eq!(
        (&record["verdict"], &record["tolerance"]),
        (&json!("infeasible"), &json!(0.05))
    );
    assert!(record["nearest_tolerance"].as_f64() > Some(0.05));
    assert!(
        record["reason"]
            .as_str()
            .unwrap()
            .contains("only at a tolerance of")
    );
}

#[test]
fn what_is_not_understood_is_undecided_and_not_blamed_on_a_corner() {
    let sandbox = Sandbox::new();
    let open = black_where(300, |x, y| {
        (40..260).contains(&x) && (y / 3 == 20 || x.abs_diff(y) < 2)
    });
    let print = black_where(300, |x, y| {
        y % 20 > 10 && x % 9 > 1 && (x * 7 + y * 3) % 11 > 3
    });
    let tiny = black_where(30, |x, y| x > 5 && y > 5 && x + y < 30);
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for number in 0..6 {
        let snow = RgbImage::from_fn(200, 200, |_, _| rng.random::<[u8; 3]>().into());
        snow.save(sandbox.path(&format!("{number}.png"))).unwrap();
    }
    for (name, image) in [("open", open), ("print", print), ("tiny", tiny)] {
        image.save(sandbox.path(&format!("{name}.png"))).unwrap();
    }
    let records = sandbox.json("tangram solve .", 1);
    let verdicts = column(&records, "verdict");
    assert!(
        verdicts[..6]
            .iter()
            .all(|it| ["undecided", "error"].contains(it))
    );
    assert_eq!(verdicts[6..], ["undecided"; 3]);
    assert!(
        column(&records, "reason")
            .iter()
            .all(|it| !it.contains("corner"))
    );
}

#[test]
fn every_page_of_a_tiff_is_read() {
    let mut bytes = std::io::Cursor::new(Vec::new());
    let mut encoder = tiff::encoder::TiffEncoder::new(&mut bytes).unwrap();
    let triangle = black_where(240, |x, y| x > 20 && y > 20 && x + y < 240);
    let disc = black_where(240, |x, y| {
        x.abs_diff(120).pow(2) + y.abs_diff(120).pow(2) < 8000
    });
    for page in [triangle, disc] {
        encoder
            .write_image::<tiff::encoder::colortype::RGB8>(240, 240, &page)
            .unwrap();
    }
    let records = Sandbox::new()
        .write("a.tif", bytes.get_ref())
        .json("tangram solve a.tif", 0);
    assert_eq!(column(&records, "name"), ["a:p1", "a:p2"]);
    assert_eq!(column(&records, "verdict"), ["feasible", "infeasible"]);
    assert_eq!(records[1]["page"], 2);
}

#[test]
fn a_file_that_is_cut_short_is_an_error_in_every_format() {
    let sandbox = examples();
    let triangle = black_where(240, |x, y| x > 20 && y > 20 && x + y < 240);
    for (name, format) in [("a.bmp", ImageFormat::Bmp), ("a.tif", ImageFormat::Tiff)] {
        triangle
            .save_with_format(sandbox.path(name), format)
            .unwrap();
    }
    for name in [
        "a.bmp",
        "a.tif",
        "format-gif-001.gif",
        "format-webp-001.webp",
        "format-pdf-001.pdf",
    ] {
        let bytes = std::fs::read(sandbox.path(name)).unwrap();
        for tenths in [3, 6, 9] {
            sandbox.write("cut", &bytes[..bytes.len() * tenths / 10]);
            let records = sandbox.json("tangram solve cut", 1);
            assert!(
                column(&records, "error")[0].contains("cut short"),
                "{name}: {records:?}"
            );
        }
    }
}

#[test]
fn figures_without_flips_are_solved_from_their_own_drawings() {
    let sandbox = Sandbox::new();
    let made = sandbox.json("tangram generate --figures 60 --no-flip --out made", 0);
    let drawings = (1..)
        .zip(column(&made, "name"))
        .map(|(at, name)| format!("made/{at:05}-{name}.svg"));
    let solved = sandbox.json(
        &format!(
            "tangram solve --no-flip {}",
            Vec::from_iter(drawings).join(" ")
        ),
        0,
    );
    assert_eq!(column(&solved, "verdict"), ["feasible"; 60]);
    assert_eq!(column(&solved, "difficulty"), column(&made, "difficulty"));
}

#[test]
#[ignore = "needs PARLOR_CORPUS"]
fn corpus_photographs_are_solved() {
    let sandbox = Sandbox::new();
    for name in ["bateau", "chat", "coeur", "maison", "montagne", "renard"] {
        let bytes = corpus::corpus(&format!("tangram/photographs/{name}.jpg"));
        sandbox.write(&format!("{name}.jpg"), bytes);
    }
    assert_eq!(
        column(&sandbox.json("tangram solve .", 0), "verdict"),
        ["feasible"; 6]
    );
}

#[test]
fn an_edge_that_is_nearly_level_does_not_let_the_ground_in() {
    let sandbox = Sandbox::new();
    for top in 40..48 {
        let shade = |x: u32, y: u32| {
            let covered = (f64::from(y) - f64::from(top) - f64::from(x) / 150.0).clamp(0.0, 1.0);
            let is_inside = x > 40 && x + y < 300;
            [(255.0 - 200.0 * covered * f64::from(is_inside)) as u8; 3].into()
        };
        let image = RgbImage::from_fn(300, 300, shade);
        image.save(sandbox.path(&format!("{top}.png"))).unwrap();
    }
    let records = sandbox.json("tangram solve .", 0);
    assert_eq!(column(&records, "verdict"), ["feasible"; 8]);
}
