//! Tests of the public interface, as one executable.

mod catalogue;
mod counting;
mod exactness;
mod explaining;
mod generating;
mod noisy_drawings;
mod piece_sets;
mod plain;
mod searching;
mod silhouettes;
mod traits;
mod verifying;

use parlor_tangram::{Generated, Generator, Options, Silhouette, Verdict, solve, verify};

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

#[track_caller]
fn assert_solved(figure: &Silhouette, options: &Options) {
    let answer = solve(figure, options);
    let Verdict::Feasible(pieces) = &answer.verdict else {
        panic!("{answer:?}: {}", figure.to_wkt());
    };
    assert_eq!(
        verify(
            figure,
            options.pieces(),
            pieces,
            answer.unit,
            answer.tolerance
        ),
        Ok(())
    );
}
