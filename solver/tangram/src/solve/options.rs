//! The settings of a search.

use crate::names::named_variants;
use crate::search::DEFAULT_PLACEMENTS;
use crate::work::MAX_WORK;
use crate::{Coordinate, PieceSet, Silhouette, Split};

/// In legs. The 1,009 real figures of the test corpus fit to about 0.02, and from 0.06 up wrong
/// fits appear.
const DEFAULT_TOLERANCE: f64 = 0.05;
/// An image's default tolerance is this plus one pixel, if that is more than the usual default.
const IMAGE_TOLERANCE: f64 = 0.03;

/// Settings for [`solve`](crate::solve).
///
/// ```
/// use parlor_tangram::{Options, PieceSet};
///
/// let options = Options::default()
///     .with_pieces(PieceSet::tangram().one_sided())
///     .with_tolerance(0.02)?
///     .with_unit(40.0)?;
/// assert!(!options.pieces().may_flip());
/// # Ok::<(), parlor_tangram::OptionsError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    pub(crate) tolerance: Option<f64>,
    pub(super) unit: Option<Coordinate>,
    pub(super) max_placements: u64,
    pub(super) pieces: PieceSet,
    pub(super) touching: bool,
    pub(super) first_search: Search,
    pub(super) max_work: u64,
    pub(crate) split: Split,
    pub(crate) straighten: bool,
}

/// The three searches, from the most particular to the most general.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Search {
    /// Exact cover with bitsets, for exact figures whose vertices lie on one square lattice.
    Lattice,
    /// The corner search in exact arithmetic, for figures written in fractions and √2.
    Exact,
    /// The corner search with a tolerance, for any drawing.
    Tolerant,
}

named_variants!(Search { Lattice => "lattice", Exact => "exact", Tolerant => "tolerant" });

/// A setting that is out of range.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum OptionsError {
    /// The tolerance.
    #[error("a tolerance is from 0 to 1 leg, not {0}")]
    Tolerance(f64),
    /// The unit.
    #[error("a unit is a length above 0, not {0}")]
    Unit(f64),
    /// The noise of generated figures.
    #[error("noise is from 0 to 0.04 legs, not {0}")]
    Noise(f64),
}

impl Default for Options {
    fn default() -> Self {
        Self {
            tolerance: None,
            unit: None,
            max_placements: DEFAULT_PLACEMENTS,
            pieces: PieceSet::tangram(),
            touching: false,
            first_search: Search::Lattice,
            max_work: MAX_WORK,
            split: Split::Auto,
            straighten: false,
        }
    }
}

impl Options {
    /// How far the pieces may be from the silhouette, in legs of the small triangle.
    /// [`verify`](crate::verify) gives the exact meaning.
    ///
    /// The default is 0.05, or for an image 0.03 plus one pixel if that is more. If that is above
    /// 0.06 and no placement comes near it, the figure is searched again at 0.06, and the answer
    /// gives that tolerance.
    pub fn with_tolerance(mut self, tolerance: f64) -> Result<Self, OptionsError> {
        if !(0.0..=1.0).contains(&tolerance) {
            return Err(OptionsError::Tolerance(tolerance));
        }
        self.tolerance = Some(tolerance);
        Ok(self)
    }

    /// The small triangle's leg in the silhouette's coordinates. By default it follows from the
    /// area.
    pub fn with_unit(mut self, unit: impl Into<Coordinate>) -> Result<Self, OptionsError> {
        let unit = unit.into();
        if !unit.value.is_normal() || unit.value < 0.0 {
            return Err(OptionsError::Unit(unit.value));
        }
        self.unit = Some(unit);
        Ok(self)
    }

    /// How many pieces the searches may lay down before the figure is undecided; a million by
    /// default. Fitting and verifying them has a limit too, which takes a second or two to reach. A
    /// number above the default raises it in proportion.
    #[must_use]
    pub fn with_max_placements(mut self, max_placements: u64) -> Self {
        self.max_placements = max_placements;
        self
    }

    /// The pieces to use; by default the tangram's, which may be turned over.
    #[must_use]
    pub fn with_pieces(mut self, pieces: PieceSet) -> Self {
        self.pieces = pieces;
        self
    }

    /// Whether the figure must be connected. Contact at a point is enough.
    #[must_use]
    pub fn with_touching(mut self, touching: bool) -> Self {
        self.touching = touching;
        self
    }

    /// Skips the searches that come before `search`, so that they can be compared.
    #[must_use]
    pub fn with_first_search(mut self, search: Search) -> Self {
        self.first_search = search;
        self
    }

    /// Whether a [`Picture`](crate::Picture) may hold several figures.
    #[must_use]
    pub fn with_split(mut self, split: Split) -> Self {
        self.split = split;
        self
    }

    /// Whether a stretch or a perspective may be undone to make a [`Figure`](crate::Figure) fit.
    #[must_use]
    pub fn with_straightening(mut self, is_allowed: bool) -> Self {
        self.straighten = is_allowed;
        self
    }

    pub(crate) fn with_max_work(mut self, max_work: u64) -> Self {
        self.max_work = max_work;
        self
    }

    pub(crate) fn at_tolerance(&self, tolerance: f64) -> Self {
        Self {
            tolerance: Some(tolerance),
            ..self.clone()
        }
    }

    /// The pieces in use.
    pub fn pieces(&self) -> &PieceSet {
        &self.pieces
    }

    pub(crate) fn unit_for(&self, silhouette: &Silhouette) -> f64 {
        let from_area = || (silhouette.area() / self.pieces.area()).sqrt();
        self.unit.map_or_else(from_area, Coordinate::value)
    }

    /// The tolerance that is asked for, before it is raised to the precision of the coordinates.
    pub(crate) fn tolerance_for(&self, silhouette: &Silhouette, unit: f64) -> f64 {
        let default = DEFAULT_TOLERANCE.max(IMAGE_TOLERANCE + silhouette.pixel_size / unit);
        self.tolerance.unwrap_or(default.min(1.0))
    }
}
