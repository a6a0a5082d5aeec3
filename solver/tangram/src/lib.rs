//! Decides which silhouettes can be made from all seven tangram pieces with no overlap.
//!
//! A [`Silhouette`] may have holes and several parts, at any position, angle and scale. [`solve`]
//! searches for a placement, and calls the figure feasible only once [`verify`] has accepted one.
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

mod geometry;
mod notation;
mod piece;
mod search;
mod silhouette;
mod solve;
mod verdict;
mod verify;

pub use geometry::Point;
pub use notation::{SyntaxError, parse_coordinate};
pub use piece::{Piece, Placed};
pub use silhouette::{Silhouette, SilhouetteError};
pub use solve::{Options, OptionsError, solve};
pub use verdict::{Answer, Reason, Verdict};
pub use verify::{Violation, verify};
