//! Micro-benchmarks of each stage, over a hundred seeded figures: `cargo bench -p parlor-tangram`.

use divan::counter::ItemsCount;
use divan::{Bencher, black_box};
use parlor_tangram::{Generated, Generator, Options, PieceSet, Search, Silhouette, Style, solve};

fn main() {
    divan::main();
}

fn figures(generator: Generator) -> impl Iterator<Item = Generated> {
    (0..).filter_map(move |number| generator.figure(number))
}

fn each<T, R>(bencher: Bencher, inputs: impl Iterator<Item = T>, work: impl Fn(&T) -> R) {
    let inputs: Vec<T> = inputs.take(100).collect();
    bencher
        .counter(ItemsCount::new(inputs.len()))
        .bench_local(|| {
            for input in &inputs {
                black_box(work(black_box(input)));
            }
        });
}

#[divan::bench]
fn read(bencher: Bencher) {
    let texts = figures(Generator::new(1)).map(|it| it.silhouette.to_wkt());
    each(bencher, texts, |text| Silhouette::from_wkt(text));
}

#[divan::bench]
fn verify(bencher: Bencher) {
    let set = PieceSet::tangram();
    each(bencher, figures(Generator::new(1)), |it| {
        parlor_tangram::verify(&it.silhouette, &set, &it.pieces, 1.0, 0.05)
    });
}

#[divan::bench(args = [Search::Lattice, Search::Exact, Search::Tolerant])]
fn search(bencher: Bencher, search: Search) {
    let options = Options::default().with_first_search(search);
    let figures = figures(Generator::new(1).with_style(Style::Lattice));
    each(bencher, figures, |it| solve(&it.silhouette, &options));
}

/// The more noise, the more of the time goes to relaxation.
#[divan::bench(args = [0.0, 0.02, 0.04], sample_count = 10)]
fn solve_with_noise(bencher: Bencher, noise: f64) {
    let generator = Generator::new(1).with_noise(noise).expect("it is in range");
    let options = Options::default();
    each(bencher, figures(generator), |it| {
        solve(&it.silhouette, &options)
    });
}

/// Figures of other pieces that the tangram cannot make. Nearly all the time goes to backtracking.
#[divan::bench(args = [Style::Lattice, Style::Slid], sample_count = 10)]
fn refuse(bencher: Bencher, style: Style) {
    let others = Generator::new(1).with_pieces(PieceSet::sei_shonagon());
    let answer = |it: &Generated| solve(&it.silhouette, &Options::default());
    let misses =
        figures(others.with_style(style)).filter(|it| answer(it).verdict.pieces().is_none());
    each(bencher, misses, answer);
}
