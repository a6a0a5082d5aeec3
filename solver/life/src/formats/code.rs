//! An apgcode as an input. Its prefix is checked by running the pattern, since a false one means a
//! mistyped code or the wrong rule.

use super::{Contents, Line, ParseError};
use crate::engine::{Budget, Kernel};
use crate::shape::Shape;
use crate::{Rule, apgcode, classify};

/// A prefix that takes more work than this to check is accepted. Chosen by hand.
const MAX_WORK: u64 = 1 << 24;

pub(super) fn read(line: Line, contents: &mut Contents) -> Result<(), ParseError> {
    let code = line.text.trim_start();
    let (letter, number, encoding) = apgcode::split(code).unwrap_or_default();
    if encoding.is_empty() {
        return Err(line.error(line.text.len(), "the apgcode has no shape after its prefix"));
    }
    let shape = apgcode::read_shape(encoding)
        .map_err(|offset| line.error_at(&encoding[offset..], "this is not part of an apgcode"))?;
    let claim = format!("x{letter}{number}");
    let limit = if letter == 's' { 1 } else { number };
    let holds =
        |rule| true_prefix(&shape, rule, limit).is_none_or(|found| found.as_ref() == Some(&claim));
    let rule = contents.forced_rule.unwrap_or_default().on_plane();
    // One of Life's objects may be tried under another rule.
    if !holds(rule) && (rule == Rule::LIFE || !holds(Rule::LIFE)) {
        let truth = match true_prefix(&shape, rule, 64).flatten() {
            Some(prefix) => format!("its prefix is {prefix}"),
            None => "it is no such thing; a code of another rule needs that rule".to_owned(),
        };
        return Err(line.error_at(
            code,
            format!("the apgcode says {claim}, but under {rule} {truth}"),
        ));
    }
    contents.snapshot = shape.into();
    Ok(())
}

/// The prefix of `shape` if it recurs within `limit` generations, or `Some(None)` if it does not.
/// `None` if finding out takes too much work.
fn true_prefix(shape: &Shape, rule: Rule, limit: u64) -> Option<Option<String>> {
    let found =
        classify::recurrence(shape, &Kernel::new(rule), limit, &Budget::new(MAX_WORK)).ok()?;
    Some(found.map(|(period, shift)| apgcode::prefix(period, shift, shape.population())))
}
