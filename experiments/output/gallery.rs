//! What a batch draws in `--out`.

use anyhow::Result;
use maud::Markup;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Folder, Record};

/// Makes files and part of the page from a batch's pictures.
pub trait Gallery<Picture> {
    /// What the page needs of one item. It is kept with the run, for resuming and merging.
    type Card: Serialize + DeserializeOwned;

    /// Writes the item's files, whose names start with `stem` and a dot. That is safe, and no other
    /// item has it. A bad item has no picture, and nor have those past the job's limit.
    fn draw(
        folder: &Folder,
        stem: &str,
        record: &Record,
        picture: Option<Picture>,
    ) -> Result<Option<Self::Card>>;

    /// Cards come in input order.
    fn add(&mut self, folder: &Folder, card: Self::Card) -> Result<()>;

    /// What goes on the page above the table of records.
    fn finish(self, folder: &Folder) -> Result<Markup>;
}

/// Like `00012-cat`. The number keeps items apart, and nothing is left that could steer a path.
pub fn item_stem(number: usize, name: &str) -> String {
    let words = name.split(|letter: char| !letter.is_alphanumeric());
    let words = words.filter(|word| !word.is_empty());
    let stem = words.fold(format!("{number:05}"), |stem, word| stem + "-" + word);
    stem.chars().take(48).collect()
}

#[test]
fn stems_are_safe_and_short() {
    assert_eq!(item_stem(7, "../../etc/кот.svg"), "00007-etc-кот-svg");
    assert_eq!(item_stem(7, &"字".repeat(500)).chars().count(), 48);
}
