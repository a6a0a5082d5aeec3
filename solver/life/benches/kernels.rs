//! Each kernel on an input that keeps it busy: `cargo bench -p parlor-life`.

use divan::Bencher;
use divan::counter::{BytesCount, ItemsCount};
use parlor_life::{
    Cell, Census, Engine, Format, Limits, Pattern, Rule, Symmetry, Universe, catalogue, classify,
};
use rand::{RngExt, SeedableRng};

const SIDE: i64 = 512;
/// One rule for each circuit. A random square stays chaotic under all three.
const RULES: [&str; 3] = ["B3/S23", "B36/S23", "B3/S2-i34q"];

fn main() {
    divan::main();
}

fn random_square(rule: &str) -> Pattern {
    let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    let cells = (0..SIDE * SIDE).map(|index| Cell::new(index % SIDE, index / SIDE));
    Pattern::new(cells.filter(|_| rng.random()), rule.parse().unwrap()).unwrap()
}

fn named(name: &str) -> Pattern {
    Pattern::parse(catalogue::pattern_called(name).unwrap()).unwrap()
}

fn run(bencher: Bencher, start: &Universe, generations: u128) {
    bencher
        .with_inputs(|| start.clone())
        .bench_local_refs(|universe| universe.advance(generations));
}

/// An item is one cell for one generation.
#[divan::bench(args = RULES, consts = [false, true])]
fn tiles<const PORTABLE: bool>(bencher: Bencher, rule: &str) {
    let start = Universe::new(&random_square(rule)).with_engine(Engine::Tiles);
    let start = if PORTABLE { start.portable() } else { start };
    let cells = ItemsCount::new(64 * (SIDE * SIDE) as u64);
    run(bencher.counter(cells), &start, 64);
}

#[divan::bench]
fn tiles_with_escaping_gliders(bencher: Bencher) {
    let start = Universe::new(&named("acorn")).with_engine(Engine::Tiles);
    run(bencher, &start, 5206);
}

/// The gun is nearly all look-ups, and the acorn has many new leaves.
#[divan::bench(args = ["gosper-gun", "acorn"])]
fn hashlife(bencher: Bencher, name: &str) {
    let start = Universe::new(&named(name)).with_engine(Engine::HashLife);
    run(bencher, &start, 1 << 30);
}

/// Mostly the bitmaps that measure a period and encode its apgcode.
#[divan::bench(args = ["block", "glider", "pentadecathlon", "twin bees shuttle"])]
fn known_object(bencher: Bencher, name: &str) {
    let pattern = named(name);
    bencher.bench_local(|| classify(&pattern, &Limits::default()));
}

#[divan::bench]
fn census(bencher: Bencher) {
    let mut census = Census::new("bench", Symmetry::C1, Rule::LIFE);
    (bencher.counter(ItemsCount::new(100_u64))).bench_local(|| census.run(0..100));
}

#[divan::bench]
fn read_rle(bencher: Bencher) {
    let text = random_square(RULES[0]).write(Format::Rle).unwrap();
    (bencher.counter(BytesCount::of_str(&text))).bench_local(|| Pattern::parse(&text));
}
