//! Classifies the pattern given as an argument, or else the acorn.

use parlor_life::{Limits, ParseError, Pattern, catalogue, classify};

fn main() -> Result<(), ParseError> {
    let text = std::env::args().nth(1);
    let pattern = Pattern::parse(text.as_deref().unwrap_or("bo$3bo$2o2b3o!"))?;
    let fate = classify(&pattern, &Limits::default());
    println!("{}, settling at {:?}", fate.kind, fate.settles_at);
    for (apgcode, count) in fate.objects().unwrap_or_default() {
        let name = catalogue::name_of_object(&apgcode, pattern.rule());
        println!("{count:4} {}", name.unwrap_or(&apgcode));
    }
    Ok(())
}
