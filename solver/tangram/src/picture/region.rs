//! Several blobs taken together.

use super::blob::Blob;

/// With this many corners, blobs are hardly ever a figure by chance.
const INTRICATE: usize = 7;

pub(super) struct Region {
    /// The area inside the outer rings.
    pub filled: f64,
    /// Whether it has more to it than a hole or a few pieces usually have.
    pub is_intricate: bool,
    /// Whether the largest has the sides and corners of pieces, as few letters do.
    pub is_angular: bool,
}

impl Region {
    /// What is far smaller than the largest blob does not count, nor does an open line.
    pub fn of(blobs: &[&Blob]) -> Self {
        let is_closed = |blob: &&&Blob| blob.is_solid() || blob.area < 0.5 * blob.filled;
        let closed = || blobs.iter().filter(is_closed);
        let largest = closed().map(|it| it.filled).fold(0.0, f64::max);
        let main = || closed().filter(|it| it.filled > largest / 20.0);
        let corners = |blob: &&Blob| blob.corners.len() + 3 * blob.rings.len().saturating_sub(2);
        let (count, corners) = (main().count(), main().map(corners).sum::<usize>());
        Self {
            filled: main().map(|it| it.filled).sum(),
            is_angular: main().any(|it| it.filled == largest && it.is_angular()),
            is_intricate: corners >= INTRICATE + 3 * count.min(3).saturating_sub(1),
        }
    }
}
