//! What a search concludes.

use crate::{Placed, Point};

/// The result of [`solve`](crate::solve).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Answer {
    /// Whether the pieces make the silhouette.
    pub verdict: Verdict,
    /// The tolerance that the verdict holds for, in legs.
    pub tolerance: f64,
    /// The small triangle's leg, in the silhouette's coordinates.
    pub unit: f64,
    /// How many pieces the search laid down.
    pub placements: u64,
}

/// Whether the pieces make a silhouette.
#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    /// They do, lying like this. The placement has passed [`verify`](crate::verify).
    Feasible(Vec<Placed>),
    /// They do not.
    Infeasible(Reason),
    /// A limit was reached first.
    Undecided(Reason),
}

impl Verdict {
    /// `feasible`, `infeasible` or `undecided`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Feasible(_) => "feasible",
            Self::Infeasible(_) => "infeasible",
            Self::Undecided(_) => "undecided",
        }
    }

    /// Why there is no placement, if there is none.
    pub fn reason(&self) -> Option<&Reason> {
        match self {
            Self::Feasible(_) => None,
            Self::Infeasible(reason) | Self::Undecided(reason) => Some(reason),
        }
    }
}

/// Why no placement was found. Places are in the silhouette's coordinates.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Reason {
    /// The silhouette is too large or too small for pieces of the given unit.
    #[error(
        "at this unit the silhouette has an area of {area:.3} square legs, and the pieces cover 8"
    )]
    #[non_exhaustive]
    WrongArea {
        /// The silhouette's area in square legs.
        area: f64,
    },
    /// A corner that no pieces can fill, because theirs are all multiples of 45°.
    #[error(
        "the corner at {at} is {degrees:.1}°, and the pieces' corners only add up to multiples \
         of 45°"
    )]
    #[non_exhaustive]
    CornerAngle {
        /// Where the corner is.
        at: Point,
        /// Its angle.
        degrees: f64,
    },
    /// A corner whose angle is right, but where every piece sticks out.
    #[error("no piece fits into the corner at {at}")]
    #[non_exhaustive]
    CornerTooTight {
        /// Where the corner is.
        at: Point,
    },
    /// The outline is curved or ragged throughout.
    #[error(
        "the outline has no corner of 45°, 90° or 135° between straight sides, and every tangram \
         has"
    )]
    NoCorner,
    /// Every way of filling corner after corner fails.
    #[error("every way of filling its corners fails ({placements} placements tried)")]
    #[non_exhaustive]
    Exhausted {
        /// How many pieces the search laid down.
        placements: u64,
    },
    /// The search was stopped.
    #[error("the search stopped at its limit of {0} placements")]
    Budget(u64),
    /// The tolerance is so loose that pieces need not follow the outline's corners.
    #[error("nothing fits within {0} legs, and a looser tolerance cannot be searched in full")]
    TooLoose(f64),
}

impl Reason {
    /// The spot that the reason is about, if it has one.
    pub fn place(&self) -> Option<Point> {
        match self {
            Self::CornerAngle { at, .. } | Self::CornerTooTight { at } => Some(*at),
            _ => None,
        }
    }
}
