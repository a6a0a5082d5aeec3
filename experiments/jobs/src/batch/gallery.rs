//! How a batch has its items drawn, by a crate that it does not know.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::store::Files;

/// One item to draw.
pub struct Subject<'a, Detail> {
    /// The item's files must start with this and a dot. It is safe, and no other item has it.
    pub stem: String,
    pub name: &'a str,
    /// Or the item's error.
    pub detail: Result<&'a Detail, &'a str>,
    /// False past the gallery's limit.
    pub with_picture: bool,
}

/// Makes files and part of a page from the items of a batch. `()` draws nothing.
pub trait Gallery<Detail>: Send {
    /// What the page needs of one item. It is kept with the run, for resuming and merging.
    type Card: Serialize + DeserializeOwned + Send;
    /// This many items are drawn, or more under a filter.
    const MAX_PICTURES: usize;

    /// Called on any thread, in any order.
    fn draw(subject: &Subject<Detail>, files: &mut Files) -> Option<Self::Card>;

    /// Cards come in input order.
    fn add(&mut self, card: Self::Card, files: &mut Files);
}

impl<Detail> Gallery<Detail> for () {
    type Card = serde_json::Value;
    const MAX_PICTURES: usize = 0;

    fn draw(_: &Subject<Detail>, _: &mut Files) -> Option<Self::Card> {
        None
    }

    fn add(&mut self, _: Self::Card, _: &mut Files) {}
}

/// Like `00012-cat`, for the item with the index 11, or `00012_2-cat` for its second answer. Nothing
/// is left that could steer a path.
pub(super) fn file_stem(index: u64, answer: usize, name: &str) -> String {
    let number = match answer {
        0 => format!("{:05}", index + 1),
        _ => format!("{:05}_{}", index + 1, answer + 1),
    };
    joined_words(number, name)
}

/// `start` and the words of `name`, with hyphens between them, cut to a length that suits a file.
pub(crate) fn joined_words(start: String, name: &str) -> String {
    let words = name.split(|letter: char| !letter.is_alphanumeric());
    let words = words.filter(|word| !word.is_empty());
    let stem = words.fold(start, |stem, word| stem + "-" + word);
    stem.chars().take(48).collect()
}

#[test]
fn stems_are_safe_and_short() {
    assert_eq!(file_stem(6, 0, "../../etc/кот.svg"), "00007-etc-кот-svg");
    assert_eq!(file_stem(6, 1, &"字".repeat(500)).chars().count(), 48);
}
