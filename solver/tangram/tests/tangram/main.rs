//! Tests of the public interface, as one executable.

mod catalogue;
mod counting;
mod exactness;
mod explaining;
mod generating;
mod limits;
mod noisy_drawings;
mod piece_sets;
mod plain;
mod rings;
mod scales;
mod searching;
mod silhouettes;
mod traits;
mod verifying;

use parlor_tangram::{Generated, Generator, Options, Silhouette, Verdict, solve};

fn at(tolerance: f64) -> Options {
    Options::default().with_tolerance(tolerance).unwrap()
}

fn shape(wkt: &str) -> Silhouette {
    Silhouette::from_wkt(wkt).unwrap()
}

fn verdict(wkt: &str, options: &Options) -> Verdict {
    solve(&shape(wkt), options).verdict
}

fn figures(generator: Generator, count: u64) -> impl Iterator<Item = Generated> {
    (0..count).map(move |number| generator.figure(number).unwrap())
}

/// Checks the placement with the plain twins. `solve` has already asked the library's verifier, so
/// asking that again would show nothing.
#[track_caller]
fn assert_solved(figure: &Silhouette, options: &Options) {
    let answer = solve(figure, options);
    let Verdict::Feasible(pieces) = &answer.verdict else {
        panic!("{answer:?}: {figure}");
    };
    assert!(
        plain::are_the_set(pieces, options.pieces(), answer.unit),
        "{answer:?}"
    );
    let needed = plain::least_tolerance(figure, pieces, 0.15 * answer.unit) / answer.unit;
    assert!(
        needed <= answer.tolerance + 1e-9,
        "needs {needed}: {answer:?}"
    );
}
