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
    /// What a front keeps in memory of one item, whether or not there is an output folder.
    type Preview: Send;
    /// This many items are drawn, or more under a filter.
    const MAX_PICTURES: usize;

    /// Whether a job that makes up its items must work out their details with no output folder.
    const PREVIEWS: bool = false;

    /// Called on any thread, in any order.
    fn draw(subject: &Subject<Detail>, files: &mut Files) -> Option<Self::Card>;

    /// Cards come in input order.
    fn add(&mut self, card: Self::Card, files: &mut Files);

    /// Called on any thread. `index` is the item's place in the batch.
    fn preview(_index: u64, _name: &str, _: Detail) -> Option<Self::Preview> {
        None
    }

    /// Called just before each record is passed on.
    fn add_preview(&mut self, _: Option<Self::Preview>) {}
}

/// What is kept of an item to show it later.
pub trait Preview<Detail>: Send + Sized {
    /// `index` is the item's place in the batch.
    fn new(index: u64, name: &str, detail: Detail) -> Option<Self>;
}

/// A gallery that also passes each item's preview to `take`. An item that could not be read has
/// none, and nor has one from a checkpoint.
pub struct WithPreviews<'a, G, P> {
    pub gallery: G,
    pub take: &'a mut (dyn FnMut(Option<P>) + Send),
}

impl<D, G: Gallery<D>, P: Preview<D>> Gallery<D> for WithPreviews<'_, G, P> {
    type Card = G::Card;
    type Preview = P;
    const MAX_PICTURES: usize = G::MAX_PICTURES;
    const PREVIEWS: bool = true;

    fn draw(subject: &Subject<D>, files: &mut Files) -> Option<G::Card> {
        G::draw(subject, files)
    }

    fn add(&mut self, card: G::Card, files: &mut Files) {
        self.gallery.add(card, files);
    }

    fn preview(index: u64, name: &str, detail: D) -> Option<P> {
        P::new(index, name, detail)
    }

    fn add_preview(&mut self, preview: Option<P>) {
        (self.take)(preview);
    }
}

impl<Detail> Gallery<Detail> for () {
    type Card = serde_json::Value;
    type Preview = ();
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
