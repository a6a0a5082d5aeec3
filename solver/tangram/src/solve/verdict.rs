//! What a search concludes.

use std::fmt;

use crate::{Distortion, Piece, Placed, Point, Search};

/// The result of [`solve`](crate::solve).
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Answer {
    /// Whether the pieces make the silhouette.
    pub verdict: Verdict,
    /// Whether the figure was read exactly, and the verdict also holds with no tolerance at all.
    pub exact: bool,
    /// The tolerance that the verdict holds for, in legs.
    pub tolerance: f64,
    /// The small triangle's leg, in the silhouette's coordinates.
    pub unit: f64,
    /// The search that gave the verdict.
    pub search: Search,
    /// How many pieces the searches laid down.
    pub placements: u64,
}

/// Whether the pieces make a silhouette.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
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

    /// The placement, if there is one.
    pub fn pieces(&self) -> Option<&[Placed]> {
        match self {
            Self::Feasible(pieces) => Some(pieces),
            Self::Infeasible(_) | Self::Undecided(_) => None,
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

/// The name, and the reason if there is one.
impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.reason() {
            Some(reason) => write!(f, "{}: {reason}", self.name()),
            None => f.pad(self.name()),
        }
    }
}

/// Why no placement was found. Places are in the silhouette's coordinates.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Reason {
    /// The silhouette is too large or too small for pieces of the given unit.
    #[error(
        "at this unit the silhouette has an area of {} square legs, and the pieces cover {}",
        readable(*area),
        (needed * 1e3).round() / 1e3
    )]
    #[non_exhaustive]
    WrongArea {
        /// The silhouette's area in square legs.
        area: f64,
        /// The pieces' area.
        needed: f64,
    },
    /// The figure must be connected, and is not.
    #[error("the parts do not touch: there is a gap of {gap:.3} legs at {at}")]
    #[non_exhaustive]
    Apart {
        /// The middle of the gap.
        at: Point,
        /// Its width in legs.
        gap: f64,
    },
    /// There are more separate parts than pieces.
    #[error("there are {parts} separate parts and only {pieces} pieces; the smallest is at {at}")]
    #[non_exhaustive]
    TooManyParts {
        /// The middle of the smallest part.
        at: Point,
        /// How many parts there are.
        parts: usize,
        /// How many pieces there are.
        pieces: usize,
    },
    /// A separate part whose area is not that of any choice of pieces.
    #[error("the part at {at} has an area of {area:.3} square legs, and no pieces add up to that")]
    #[non_exhaustive]
    PartArea {
        /// The middle of the part.
        at: Point,
        /// Its area in square legs.
        area: f64,
    },
    /// A separate part that needs pieces which other parts need too.
    #[error(
        "the part at {at} has an area of {area:.3} square legs, and the other parts need the \
         pieces that add up to that"
    )]
    #[non_exhaustive]
    PiecesTaken {
        /// The middle of the part.
        at: Point,
        /// Its area in square legs.
        area: f64,
    },
    /// The largest pieces do not fit, however they are slid or turned.
    #[error(
        "there is {} {}, {} {at}",
        if *fitting == 0 { "no room for the" } else { "room for only one" },
        piece.name().replace('-', " "),
        if *fitting == 0 { "even at the widest place, near" } else { "near" }
    )]
    #[non_exhaustive]
    NoRoom {
        /// The kind of piece.
        piece: Piece,
        /// How many of that kind fit at most: 0 or 1.
        fitting: usize,
        /// The widest place.
        at: Point,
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
    /// The search was stopped before its limit on placements, because they took so much work.
    #[error("the search stopped at its limit of work, which grows with the limit on placements")]
    TooMuchWork,
    /// The figure is so far from the origin, for its unit, that floats cannot hold a placement.
    #[error("the coordinates are too large for pieces this small; move the figure to the origin")]
    TooFar,
    /// The outline has thousands of corners that the tolerance does not hide.
    #[error("the outline is too ragged to search in full; simplify it")]
    TooRagged,
    /// A count was stopped.
    #[error("there are more than {0} solutions, which is the limit of a count")]
    TooManySolutions(usize),
    /// The tolerance is so loose that pieces need not follow the outline's corners.
    #[error("no placement was found, but a tolerance above {0} cannot be searched in full")]
    TooLoose(f64),
    /// A placement fits at this slightly looser tolerance, so a better one may exist.
    #[error(
        "too close to call: the pieces fit at a tolerance of {}, and perhaps at less",
        rounded_up(*.0)
    )]
    TooClose(f64),
    /// A tolerance of 0 was asked for, and the figure fits only at this one.
    #[error(
        "there is no exact tiling, but the pieces fit at a tolerance of {0}, so the coordinates may be rounded"
    )]
    Rounded(f64),
    /// A figure of a picture fits, but only more loosely than is allowed.
    #[error(
        "the pieces fit only at a tolerance of {needed}{}",
        cause.as_ref().map(|cause| format!("; as it is drawn, {cause}")).unwrap_or_default()
    )]
    #[non_exhaustive]
    NearMiss {
        /// The least tolerance found at which they fit.
        needed: f64,
        /// Why they do not fit more closely, if the drawing is clean enough to say.
        cause: Option<Box<Reason>>,
    },
    /// The figure would fit if it were straightened.
    #[error("the pieces fit only once a {distortion} is undone")]
    #[non_exhaustive]
    Distorted {
        /// What would have to be undone.
        distortion: Distortion,
    },
    /// The drawing is so rough that the pieces need not follow its corners.
    #[error("no placement was found, but the drawing is too rough to rule one out")]
    TooRough,
    /// Nothing in a picture looks like a figure.
    #[error("no figure was found in the picture")]
    NoFigure,
    /// What was found in a picture has a ragged outline.
    #[error("the picture was not understood: what stands out from its ground has a ragged outline")]
    Unclear,
    /// What was found in a picture is a line that encloses nothing.
    #[error("the picture was not understood: its lines do not close round a figure")]
    OpenLines,
    /// A drawing in lines has inner spaces that look alike.
    #[error("the picture was not understood: a space between its lines may be a piece or a hole")]
    PieceOrHole,
    /// The figure runs along the picture's edge.
    #[error("no placement was found, but the figure may be cut off by the picture's edge")]
    CutOff,
    /// The figure has too few pixels.
    #[error("the figure is too small to judge; it needs about 20 pixels to a leg")]
    TooSmall,
    /// A picture's parts are not one figure, nor clearly several.
    #[error("the picture may hold several figures")]
    SeveralFigures,
    /// Something that may not belong to the figure is too large to leave out.
    #[error("the part at {at} does not look like pieces, but is too large to leave out")]
    #[non_exhaustive]
    StrayPart {
        /// A point of the part.
        at: Point,
    },
    /// A part of a page that is near none of its figures.
    #[error("this part is far smaller than the page's figures, and belongs to none of them")]
    LonePart,
}

impl Reason {
    /// The spot that the reason is about, if it has one.
    pub fn place(&self) -> Option<Point> {
        match self {
            Self::CornerAngle { at, .. }
            | Self::CornerTooTight { at }
            | Self::Apart { at, .. }
            | Self::TooManyParts { at, .. }
            | Self::PartArea { at, .. }
            | Self::PiecesTaken { at, .. }
            | Self::StrayPart { at }
            | Self::NoRoom { at, .. } => Some(*at),
            Self::NearMiss { cause, .. } => cause.as_ref()?.place(),
            _ => None,
        }
    }
}

/// An area with three decimals, or with an exponent if it is huge.
fn readable(area: f64) -> String {
    match area {
        ..1e15 => format!("{area:.3}"),
        ..1e308 => format!("{area:.3e}"),
        _ => "over 1e308".to_owned(),
    }
}

/// `value` rounded up to three significant digits.
pub(crate) fn rounded_up(value: f64) -> f64 {
    let scale = 10f64.powf(2.0 - value.log10().floor());
    (value * scale - 1e-9).ceil() / scale
}
