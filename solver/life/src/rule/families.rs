//! Naming the families of rules that cannot be run.

/// Why the rule `text` is refused, if its form shows its family. It is in lower case, with no board.
pub(super) fn refusal(text: &str) -> Option<&'static str> {
    let is_digit = |symbol: char| symbol.is_ascii_digit();
    let numbered = |letter: char| {
        text.strip_prefix(letter)
            .is_some_and(|it| it.starts_with(is_digit))
    };
    let has_counts =
        (numbered('b') || numbered('s') || text.contains('/')) && text.contains(is_digit);
    let before_suffix = text.trim_end_matches(|it: char| it.is_alphabetic());
    let suffix = &text[before_suffix.len()..];
    Some(match () {
        () if text.contains('|') => "is a pair of alternating rules, which is not supported",
        () if text.starts_with("map") => "is a MAP rule, which is not supported",
        () if numbered('r') => "is of the Larger than Life or HROT family, which is not supported",
        () if numbered('m') || text.starts_with("ms,d") => {
            "is a Margolus block rule, which is not supported"
        }
        () if numbered('w') => "is one of Wolfram's one-dimensional rules, which are not supported",
        () if text.starts_with("2pca") => {
            "is a partitioned cellular automaton, which is not supported"
        }
        () if text.ends_with("investigator") => {
            "is an Investigator rule, which has more than two states"
        }
        () if has_counts && text.contains('f') && text.contains('l') => {
            "is a BSFKL rule, which has three states"
        }
        () if text.matches('/').count() > 1 || numbered('g') || numbered('c') => {
            "is a Generations rule, which has more than two states"
        }
        () if has_counts && suffix.contains('l') => {
            "is on the triangular grid, which is not supported"
        }
        () if has_counts && suffix == "ht" => "is a hexagonal tripod rule, which is not supported",
        () if has_counts && text.ends_with('h') && text.contains(['o', 'm', 'p']) => {
            "is a non-totalistic hexagonal rule, which is not supported"
        }
        () => return None,
    })
}
