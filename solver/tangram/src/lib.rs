//! Decides which silhouettes can be made from all seven tangram pieces with no overlap.
//!
//! A [`Silhouette`] may have holes and several parts, at any position, angle and scale. [`solve`]
//! searches for a placement, and calls the figure feasible only once [`verify`] has accepted one.
//! Otherwise it gives a [`Reason`], and [`nearest_miss`] shows how close the pieces come.
//!
//! Silhouettes come [from points](Silhouette::from_points), [text](Silhouette::from_wkt),
//! [vector shapes](Silhouette::from_fills) or [pixels](Silhouette::from_rgba). Tolerances are in
//! *legs*: lengths of the small triangle's short side. A [`Picture`] may show several figures among
//! captions and frames, or be a photograph.
//!
//! [`count`] finds every solution, [`enumerate`] every figure of a [`Family`], and a [`Generator`]
//! random ones. All of them work with any [`PieceSet`]. The [`catalogue`] has figures to try.
//!
//! The `serde` feature makes results serialisable.
//!
//! ```
//! use parlor_tangram::{Options, Silhouette, Verdict, solve};
//!
//! let triangle = Silhouette::from_wkt("POLYGON ((0 0, 4 0, 4 4, 0 0))")?;
//! match solve(&triangle, &Options::default()).verdict {
//!     Verdict::Feasible(pieces) => assert_eq!(pieces.len(), 7),
//!     other => panic!("{other:?}"),
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

pub mod catalogue;
mod enumerate;
mod explain;
mod generate;
mod geometry;
mod names;
mod notation;
mod picture;
mod pieces;
mod search;
mod silhouette;
mod solve;
mod verify;
mod work;

pub use enumerate::{EnumerateError, Family, Figures, enumerate};
pub use generate::{Difficulty, Generated, Generator, Style};
pub use geometry::Point;
pub use names::ParseNameError;
pub use notation::{Coordinate, SyntaxError};
pub use picture::{Distortion, Figure, Ignored, Mark, Picture, Shape, Split};
pub use pieces::{Piece, PieceSet, PieceSetError, Placed};
pub use silhouette::{Fill, Silhouette, SilhouetteError};
pub use solve::{
    Answer, Miss, Options, OptionsError, Reason, Search, Solutions, Verdict, count, nearest_miss,
    solve,
};
pub use verify::{Violation, verify};
