//! Figures drawn in everyday styles by a seeded generator, and read back.
//!
//! With `PARLOR_PICTURES` naming a folder, the pictures that are misread are saved there.

mod draw;
mod pixels;
mod scene;

use std::collections::BTreeMap;

use parlor_tangram::{Generator, Options, PieceSet, Point, Silhouette, Verdict, solve};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use serde_json::Value;

use crate::{Sandbox, corpus, csv_rows};
use draw::{CLEAN, DISTORTED, ROUGH, Subject};
use scene::{Ring, area, bounds, cross, sides};

/// A style, and the kind of file that it is saved as.
type Kind = (&'static str, &'static str);

fn clean_kinds() -> Vec<Kind> {
    let vectors = CLEAN.into_iter().filter(|&it| it != "checkerboard");
    let others = [
        ("caption", "jpg"),
        ("frame", "gif"),
        ("card", "webp"),
        ("outline", "bmp"),
        ("margins", "tiff"),
        ("worksheet", "pdf"),
    ];
    let images = CLEAN.into_iter().map(|style| (style, "png"));
    images
        .chain(vectors.map(|style| (style, "svg")))
        .chain(others)
        .collect()
}

fn all_kinds() -> Vec<Kind> {
    let rough = ROUGH.into_iter().chain(DISTORTED);
    let rough = rough.map(|style| {
        (
            style,
            if style.starts_with("photo") {
                "jpg"
            } else {
                "png"
            },
        )
    });
    clean_kinds().into_iter().chain(rough).collect()
}

fn generated(generator: &Generator, count: u64) -> Vec<Subject> {
    let figures = (0..count).map(|number| generator.figure(number).unwrap());
    Vec::from_iter(figures.map(|it| Subject::new(&it.silhouette, &it.pieces)))
}

/// Figures of other pieces, that the tangram does not make at `tolerance`.
fn impostors(seed: u64, count: usize, tolerance: f64) -> Vec<Subject> {
    let generator = Generator::new(seed).with_pieces(PieceSet::sei_shonagon());
    let options = Options::default().with_tolerance(tolerance).unwrap();
    let figures = (0..).map(|number| generator.figure(number).unwrap());
    let figures = figures.filter(|it| solve(&it.silhouette, &options).verdict.pieces().is_none());
    Vec::from_iter(
        figures
            .take(count)
            .map(|it| Subject::new(&it.silhouette, &it.pieces)),
    )
}

/// Whether the printed pieces and the true ones cover nearly the same ground.
fn is_in_place(record: &Value, truth: &[Ring]) -> bool {
    let ring = |piece: &Value| {
        let vertices: Vec<[f64; 2]> = serde_json::from_value(piece["vertices"].clone()).unwrap();
        Ring::from_iter(vertices.into_iter().map(Point::from))
    };
    let printed = Vec::from_iter(record["pieces"].as_array().into_iter().flatten().map(ring));
    let covers = |pieces: &[Ring], at: Point| {
        let holds = |ring: &Ring| {
            let sign = area(ring);
            sides(ring).all(|(a, b)| cross(b - a, at - a) * sign >= 0.0)
        };
        pieces.iter().any(holds)
    };
    let [low, high] = bounds(&[&printed, truth].concat());
    let (mut both, mut either) = (0, 0);
    for step in 0..1000 {
        let (across, down) = (
            (f64::from(step) * 0.618034).fract(),
            f64::from(step) / 1000.0,
        );
        let at = low + Point::new((high.x - low.x) * across, (high.y - low.y) * down);
        let (a, b) = (covers(&printed, at), covers(truth, at));
        (both, either) = (both + u32::from(a && b), either + u32::from(a || b));
    }
    100 * both > 80 * either
}

fn records_of(bytes: &[u8], name: &str, flags: &str) -> Vec<Value> {
    let command = format!("tangram solve {name} --format json --threads 1 {flags}");
    let output = Sandbox::new().write(name, bytes).run(&command).stdout;
    Vec::from_iter(
        output
            .lines()
            .map(|line| serde_json::from_str(line).unwrap()),
    )
}

fn keep(name: &str, bytes: &[u8]) {
    if let Some(folder) = std::env::var_os("PARLOR_PICTURES") {
        std::fs::write(std::path::Path::new(&folder).join(name), bytes).unwrap();
    }
}

/// For each kind, how many figures `is_right` accepts, and how many there are. It is given all the
/// records of a picture, and the true pieces of one figure.
fn tally(
    (label, seed): (&str, u64),
    kinds: &[Kind],
    subjects: &[Subject],
    each: usize,
    is_right: impl Fn(&[Value], &[Ring]) -> bool + Sync,
) -> BTreeMap<Kind, [usize; 2]> {
    let trial = |number: usize| {
        let (style, extension) = kinds[number / each];
        let mut rng = ChaCha8Rng::seed_from_u64(seed << 32 | number as u64);
        let shown =
            Vec::from_iter((0..6).map(|it| subjects[(number + 97 * it) % subjects.len()].clone()));
        let (bytes, figures) = draw::picture(style, extension, &shown, &mut rng);
        let name = format!("{label}-{style}-{number}.{extension}");
        let flags = if DISTORTED.contains(&style) {
            "--straighten"
        } else {
            ""
        };
        let records = records_of(&bytes, &name, flags);
        let right = figures.iter().filter(|it| is_right(&records, it)).count();
        let solved = records
            .iter()
            .filter(|it| it["verdict"] == "feasible")
            .count();
        let right = right.saturating_sub(solved.saturating_sub(figures.len()));
        if right < figures.len() {
            keep(&name, &bytes);
        }
        ((style, extension), [right, figures.len()])
    };
    let trials: Vec<_> = (0..kinds.len() * each).into_par_iter().map(trial).collect();
    let mut counts = BTreeMap::<_, [usize; 2]>::new();
    for (kind, [right, all]) in trials {
        let count = counts.entry(kind).or_default();
        *count = [count[0] + right, count[1] + all];
    }
    for ((style, extension), [right, all]) in &counts {
        println!("{label}, {style}, {extension}: {right} of {all}");
    }
    counts
}

fn share<'a>(counts: impl IntoIterator<Item = &'a [usize; 2]>) -> f64 {
    let [right, all] = (counts.into_iter()).fold([0, 0], |a, b| [a[0] + b[0], a[1] + b[1]]);
    right as f64 / all as f64
}

fn solved(seed: u64, subjects: &[Subject], each: usize) -> BTreeMap<Kind, [usize; 2]> {
    let is_right =
        |records: &[Value], truth: &[Ring]| records.iter().any(|it| is_in_place(it, truth));
    tally(("figure", seed), &all_kinds(), subjects, each, is_right)
}

fn assert_impostors_fail(seed: u64, each: usize) {
    let none_fits =
        |records: &[Value], _: &[Ring]| records.iter().all(|it| it["verdict"] != "feasible");
    let near = impostors(seed, 40 * each, 0.08);
    let clean = tally(("impostor", seed), &clean_kinds(), &near, each, none_fits);
    // A rough drawing of a near miss is also a rough drawing of a tangram.
    let (far, rough) = (
        impostors(seed, 4 * each, 0.18),
        ROUGH.map(|style| (style, "jpg")),
    );
    let rough = tally(("impostor", seed), &rough, &far, each, none_fits);
    assert_eq!([clean, rough].map(|it| share(it.values())), [1.0; 2]);
}

#[test]
fn figures_are_solved_in_their_true_place() {
    let counts = solved(1, &generated(&Generator::new(1), 80), 2);
    assert!(share(counts.values()) >= 0.97);
}

#[test]
fn impostors_are_never_feasible() {
    assert_impostors_fail(1, 1);
}

#[test]
fn cards_frames_and_windows_are_never_feasible() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut misread = Vec::new();
    for (number, style) in ["frame", "card", "window"]
        .repeat(12)
        .into_iter()
        .enumerate()
    {
        for extension in ["png", "svg"] {
            let bytes = draw::disc_in(style, extension, &mut rng);
            let name = format!("disc-{style}-{number}.{extension}");
            if crate::column(&records_of(&bytes, &name, ""), "verdict") != ["infeasible"] {
                keep(&name, &bytes);
                misread.push(name);
            }
        }
    }
    assert_eq!(misread, [""; 0]);
}

/// `PARLOR_SEED` gives other pictures.
fn seed() -> u64 {
    std::env::var("PARLOR_SEED").map_or(2, |it| it.parse().unwrap())
}

#[test]
#[ignore = "needs PARLOR_CORPUS"]
fn corpus_figures_are_solved_in_everyday_styles() {
    let rows = csv_rows(&String::from_utf8(corpus::corpus("tangram/real.csv")).unwrap());
    let subject = |row: &crate::Row| {
        let figure = Silhouette::from_wkt(&row["wkt"]).unwrap();
        match solve(&figure, &Options::default()).verdict {
            Verdict::Feasible(pieces) => Subject::new(&figure, &pieces),
            other => panic!("{other:?}"),
        }
    };
    let mut subjects = Vec::from_iter(rows.iter().map(subject));
    subjects.rotate_left(seed() as usize * 211 % rows.len());
    let counts = solved(seed(), &subjects, 30);
    assert!(share(counts.values()) >= 0.97);
    assert!(counts.values().all(|it| share([it]) >= 0.9));
}

#[test]
#[ignore = "slow"]
fn many_impostors_are_never_feasible() {
    assert_impostors_fail(seed(), 12);
}
