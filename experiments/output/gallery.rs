//! What a batch draws in `--out`.

use anyhow::Result;
use maud::{Markup, html};

use super::{Folder, Record};

/// Takes a batch's pictures in input order, and makes files and part of the page from them.
pub trait Gallery<Picture> {
    /// `stem` is a file name that is safe and that no other item has. A bad item has no picture,
    /// and nor have those past the job's limit.
    fn add(
        &mut self,
        folder: &Folder,
        stem: &str,
        record: &Record,
        picture: Option<Picture>,
    ) -> Result<()>;

    /// What goes on the page above the table of records.
    fn finish(self, folder: &Folder) -> Result<Markup>;
}

/// Finished figures, side by side.
impl Gallery<Markup> for Vec<Markup> {
    fn add(&mut self, _: &Folder, _: &str, _: &Record, picture: Option<Markup>) -> Result<()> {
        self.extend(picture);
        Ok(())
    }

    fn finish(self, _: &Folder) -> Result<Markup> {
        Ok(html! { div.gallery { @for figure in &self { (figure) } } })
    }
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
