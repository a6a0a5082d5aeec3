//! Counts what a thousand random soups leave, and names a soup for each object.

use parlor_life::{Census, Rule, Symmetry};

fn main() {
    let mut census = Census::new("example", Symmetry::C1, Rule::LIFE);
    for (apgcode, seen) in census.run(0..1000).objects {
        let soup = census.id(seen.sample);
        println!("{:5} {apgcode}, first in {soup}", seen.count);
    }
}
