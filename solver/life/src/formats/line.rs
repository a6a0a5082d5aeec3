//! The lines of a pattern file, and the directives that hide among its comments.

use super::ParseError;
use crate::Rule;

/// One line of a file, without trailing white space.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
}

pub(super) trait Lines<'a>: Iterator<Item = Line<'a>> + Clone {}

impl<'a, I: Iterator<Item = Line<'a>> + Clone> Lines<'a> for I {}

/// Splits at LF, CR and CR LF, in any mixture. CRs next to an LF belong to that one break.
pub(super) fn split(text: &str) -> impl Lines<'_> {
    split_from(text, 1)
}

/// The same for part of a file, whose first line has the number `first`.
pub(super) fn split_from(text: &str, first: usize) -> impl Lines<'_> {
    let lines = (text.split('\n')).flat_map(|line| line.trim_matches('\r').split('\r'));
    (first..).zip(lines).map(|(number, text)| Line {
        number,
        text: text.trim_end(),
    })
}

impl<'a> Line<'a> {
    /// Where errors about the text as a whole are reported.
    pub const START: Self = Self {
        number: 1,
        text: "",
    };

    pub fn error(self, offset: usize, cause: impl ToString) -> ParseError {
        ParseError {
            line: self.number,
            column: self.text[..offset].chars().count() + 1,
            cause: cause.to_string(),
        }
    }

    /// An error at `part`, which is a slice of this line.
    pub fn error_at(self, part: &str, cause: impl ToString) -> ParseError {
        self.error(part.as_ptr().addr() - self.text.as_ptr().addr(), cause)
    }

    pub fn error_at_end(self, cause: impl ToString) -> ParseError {
        self.error(self.text.len(), cause)
    }

    /// The text without its indentation.
    pub fn content(self) -> &'a str {
        self.text.trim_start()
    }

    pub fn is_comment(self) -> bool {
        self.content().starts_with(['#', '!'])
    }

    pub fn is_body(self) -> bool {
        !self.text.is_empty() && !self.is_comment()
    }

    /// What follows `mark`, in any letter case, if the line starts with it.
    pub fn after(self, mark: &str) -> Option<&'a str> {
        strip_prefix(self.content(), mark).map(str::trim_start)
    }

    /// The argument of a directive such as `#P`, if it has one. White space before it is optional,
    /// as in `#P-10 0`, but a word such as `#Pulsar` is a comment.
    pub fn argument(self, directive: &str) -> Option<&'a str> {
        let rest = strip_prefix(self.content(), directive)?;
        let is_number = |symbol: char| symbol.is_ascii_digit() || "+-".contains(symbol);
        (rest.starts_with(char::is_whitespace) || rest.starts_with(is_number))
            .then(|| rest.trim_start())
    }

    /// The rule that a comment line gives by `#R` or `!Rule:`. Looser forms, such as `#RB36/S23`
    /// or `! rule = B36/S23`, count only if what follows looks like a rule.
    pub fn rule(self) -> Option<&'a str> {
        let loose = || {
            let comment = self.content().strip_prefix(['#', '!'])?.trim_start();
            let rule = match strip_prefix(comment, "rule") {
                Some(rest) => rest.trim_start_matches([' ', '\t', ':', '=']),
                None => self.after("#R")?,
            };
            let is_one_word = !rule.contains(char::is_whitespace);
            (is_one_word && looks_like_rule(rule)).then_some(rule)
        };
        (self.argument("#R").or(self.after("!Rule:"))).or_else(loose)
    }
}

/// Whether `text` is a rule, or starts like a rulestring, be it one that cannot be run.
pub(super) fn looks_like_rule(text: &str) -> bool {
    let word = text.split_whitespace().next().unwrap_or_default();
    let has_counts = word.contains('/') && word.contains(|symbol: char| symbol.is_ascii_digit());
    has_counts || text.parse::<Rule>().is_ok()
}

fn strip_prefix<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}
