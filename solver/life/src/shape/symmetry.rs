//! The sixteen symmetries that a pattern can have.

use std::fmt;
use std::str::FromStr;

use super::Shape;
use crate::cells::Orientation;

/// A symmetry by Catagolue's name, such as `C1` or `D4_+2`.
///
/// `C` groups have only rotations and `D` groups have reflections too; the first number is the
/// order of the group. `+` and `x` are orthogonal and diagonal axes. The last number tells whether
/// the centre is a cell (1), an edge between two (2) or a corner between four (4).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symmetry(&'static str);

const NAMES: [&str; 16] = [
    "C1", "C2_1", "C2_2", "C2_4", "C4_1", "C4_4", "D2_+1", "D2_+2", "D2_x", "D4_+1", "D4_+2",
    "D4_+4", "D4_x1", "D4_x4", "D8_1", "D8_4",
];

/// A name that is not that of a symmetry.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a symmetry; use one of {names}", names = NAMES.join(", "))]
pub struct UnknownSymmetry(String);

impl Symmetry {
    /// No symmetry at all.
    pub const C1: Self = Self("C1");

    /// All sixteen.
    pub fn all() -> impl Iterator<Item = Self> {
        NAMES.into_iter().map(Self)
    }

    /// Catagolue's name.
    pub fn name(self) -> &'static str {
        self.0
    }

    pub(crate) fn of(shape: &Shape) -> Self {
        let has = |orientation| shape.maps_onto(orientation, shape);
        let size = shape.bounds().map_or([1, 1], |bounds| bounds.size());
        let [across, down] = size.map(|side| 2 - side % 2);
        let (mirror_x, mirror_y) = (has(Orientation::MIRROR_X), has(Orientation::MIRROR_Y));
        let (diagonal, antidiagonal) = (has(Orientation::DIAGONAL), has(Orientation::ANTIDIAGONAL));
        let (family, centre) = match () {
            () if mirror_x && diagonal => ("D8_", across * down),
            () if mirror_x && mirror_y => ("D4_+", across * down),
            () if diagonal && antidiagonal => ("D4_x", across * down),
            () if mirror_x => ("D2_+", across),
            () if mirror_y => ("D2_+", down),
            () if diagonal || antidiagonal => return Self("D2_x"),
            () if has(Orientation::QUARTER_TURN) => ("C4_", across * down),
            () if has(Orientation::HALF_TURN) => ("C2_", across * down),
            () => return Self::C1,
        };
        let fits = |symmetry: &Self| {
            symmetry
                .0
                .strip_prefix(family)
                .and_then(|end| end.parse().ok())
                == Some(centre)
        };
        Self::all().find(fits).unwrap_or(Self::C1)
    }
}

impl FromStr for Symmetry {
    type Err = UnknownSymmetry;

    fn from_str(text: &str) -> Result<Self, UnknownSymmetry> {
        let found = Self::all().find(|symmetry| symmetry.0.eq_ignore_ascii_case(text.trim()));
        found.ok_or_else(|| UnknownSymmetry(text.chars().take(60).collect()))
    }
}

impl fmt::Display for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}
