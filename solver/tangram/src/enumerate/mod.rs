//! Every figure of a family that a set of pieces can make.

mod polygons;
mod snug;

use std::fmt;

use crate::names::named_variants;
use crate::{PieceSet, Silhouette};

/// A family of figures. Each figure counts once up to rotation and reflection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Family {
    /// Convex polygons with their vertices on the lattice. For pieces made of 16 small triangles
    /// there are no other convex ones.
    Convex,
    /// Simple pentagons, convex or not, whose sides are a + b√2 for whole a and b.
    Pentagons,
    /// Figures whose pieces all lie on one lattice, and whose outline is one simple closed curve.
    Snug,
}

named_variants!(Family { Convex => "convex", Pentagons => "pentagons", Snug => "snug" });

/// Why a family cannot be listed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EnumerateError {
    /// Some piece is not made of small triangles.
    #[error("this needs pieces that are written exactly and made of whole small triangles")]
    OffLattice,
    /// The work would not end in reasonable time or memory.
    #[error("the set is too large for this: {0}")]
    TooLarge(&'static str),
}

/// The figures of a family, in a fixed order and measured in legs.
pub struct Figures(Box<dyn ExactSizeIterator<Item = Silhouette> + Send>);

impl fmt::Debug for Figures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Figures").field("len", &self.len()).finish()
    }
}

impl Iterator for Figures {
    type Item = Silhouette;

    fn next(&mut self) -> Option<Silhouette> {
        self.0.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl ExactSizeIterator for Figures {}

/// Works out the figures of `family` that `set` can make.
///
/// ```
/// use parlor_tangram::{Family, PieceSet, enumerate};
///
/// assert_eq!(enumerate(Family::Convex, &PieceSet::tangram())?.len(), 13);
/// # Ok::<(), parlor_tangram::EnumerateError>(())
/// ```
pub fn enumerate(family: Family, set: &PieceSet) -> Result<Figures, EnumerateError> {
    let orientations = set
        .lattice_orientations()
        .ok_or(EnumerateError::OffLattice)?;
    if set.area() > 24.0 {
        return Err(EnumerateError::TooLarge("its area is over 24"));
    }
    let candidates = match family {
        Family::Convex => polygons::convex(set.area()),
        Family::Pentagons => polygons::pentagons(set.area()),
        Family::Snug => {
            let codes = snug::outlines(orientations, set.counts().to_vec())?;
            return Ok(Figures(Box::new(codes.into_iter().map(snug::silhouette))));
        }
    };
    Ok(Figures(Box::new(
        polygons::feasible(candidates, set)?.into_iter(),
    )))
}
