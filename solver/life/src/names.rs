//! Parsing the enums whose variants have names.

/// A name that no variant of an enum such as [`Kind`](crate::Kind) has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{text:?} is not {what}; use one of {choices}")]
pub struct UnknownName {
    text: String,
    what: &'static str,
    choices: String,
}

/// Finds the variant called `text`, ignoring letter case and surrounding white space. `what` names
/// the enum in the error, with its article.
pub(crate) fn parse<T: Copy>(
    text: &str,
    what: &'static str,
    variants: &[T],
    name: fn(T) -> &'static str,
) -> Result<T, UnknownName> {
    let variants = variants.iter().copied();
    let is_named = |&variant: &T| name(variant).eq_ignore_ascii_case(text.trim());
    variants.clone().find(is_named).ok_or_else(|| UnknownName {
        text: text.chars().take(60).collect(),
        what,
        choices: Vec::from_iter(variants.map(name)).join(", "),
    })
}
