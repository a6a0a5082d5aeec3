//! Makes five hard puzzles, and prints each outline with its number of solutions.

use parlor_tangram::{Difficulty, Generator, Options, count};

fn main() {
    let generator = Generator::new(1).with_difficulty(Difficulty::Hard);
    for figure in (0..5).filter_map(|number| generator.figure(number)) {
        let solutions = count(&figure.silhouette, &Options::default());
        println!("{} {}", solutions.distinct(), figure.silhouette.to_wkt());
    }
}
