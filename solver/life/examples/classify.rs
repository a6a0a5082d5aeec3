//! Classifies the pattern given as an argument, or else the acorn.

use parlor_life::{Limits, ParseError, Pattern, classify};

fn main() -> Result<(), ParseError> {
    let text = std::env::args()
        .nth(1)
        .unwrap_or("bo$3bo$2o2b3o!".to_owned());
    let fate = classify(&Pattern::parse(&text)?, &Limits::default());
    println!(
        "{}, from generation {:?}",
        fate.kind.name(),
        fate.settles_at
    );
    for (apgcode, count) in fate.objects().unwrap_or_default() {
        println!("{count:4} {apgcode}");
    }
    Ok(())
}
