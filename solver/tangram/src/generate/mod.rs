//! Seeded random figures, each with the placement that makes it.

mod arrange;
mod outline;

use std::f64::consts::TAU;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::geometry::{centre, signed_area};
use crate::names::named_variants;
use crate::picture::exposure;
use crate::{Options, OptionsError, PieceSet, Placed, Point, Silhouette, count, verify};
use outline::Outline;

const MAX_ATTEMPTS: usize = 5_000;
const MAX_NOISE: f64 = 0.04;
/// A noisy figure's own placement is within this, and so safely within the default tolerance.
const NOISY_FIT: f64 = 0.045;

/// How the pieces of a generated figure meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Style {
    /// All on one square lattice, so that the coordinates are whole numbers.
    Lattice,
    /// Side against side, slid by any amount.
    Slid,
    /// As slid, with at least one piece pivoted on a point by any angle.
    Turned,
}

named_variants!(Style { Lattice => "lattice", Slid => "slid", Turned => "turned" });

/// How much of the pieces' sides the outline hides. The thresholds have not been compared with
/// people's solving times.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Difficulty {
    /// The outline is at least 57% of the length of all the pieces' sides.
    Easy,
    /// From 45% to 57%.
    Medium,
    /// Under 45%. The tangram's square has 33%.
    Hard,
}

named_variants!(Difficulty { Easy => "easy", Medium => "medium", Hard => "hard" });

impl Difficulty {
    /// That of a figure whose outline shows this share of the pieces' sides.
    pub fn of(exposure: f64) -> Self {
        match exposure {
            ..0.45 => Self::Hard,
            ..0.57 => Self::Medium,
            _ => Self::Easy,
        }
    }
}

/// A source of random figures.
///
/// ```
/// use parlor_tangram::{Difficulty, Generator, Options, solve};
///
/// let generator = Generator::new(7).with_difficulty(Difficulty::Hard);
/// let figure = generator.figure(0).ok_or("the filters leave nothing")?;
/// assert_eq!(solve(&figure.silhouette, &Options::default()).verdict.name(), "feasible");
/// # Ok::<(), &str>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Generator {
    seed: u64,
    pieces: PieceSet,
    style: Option<Style>,
    difficulty: Option<Difficulty>,
    noise: f64,
    needs_unique: bool,
    needs_hole: bool,
    needs_point_contact: bool,
}

/// A random figure, measured in legs.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Generated {
    /// Its outline.
    pub silhouette: Silhouette,
    /// The placement that it was made from.
    pub pieces: Vec<Placed>,
    /// How the pieces meet.
    pub style: Style,
    /// How hard it is.
    pub difficulty: Difficulty,
}

impl Generator {
    /// Tangrams of every style and difficulty, with no noise.
    pub fn new(seed: u64) -> Self {
        Self {
            seed,
            pieces: PieceSet::tangram(),
            style: None,
            difficulty: None,
            noise: 0.0,
            needs_unique: false,
            needs_hole: false,
            needs_point_contact: false,
        }
    }

    /// The pieces to use.
    #[must_use]
    pub fn with_pieces(mut self, pieces: PieceSet) -> Self {
        self.pieces = pieces;
        self
    }

    /// Only figures of this style.
    #[must_use]
    pub fn with_style(mut self, style: Style) -> Self {
        self.style = Some(style);
        self
    }

    /// Only figures of this difficulty.
    #[must_use]
    pub fn with_difficulty(mut self, difficulty: Difficulty) -> Self {
        self.difficulty = Some(difficulty);
        self
    }

    /// Moves each vertex of the outline by up to this many legs, at most 0.04.
    pub fn with_noise(mut self, noise: f64) -> Result<Self, OptionsError> {
        if !(0.0..=MAX_NOISE).contains(&noise) {
            return Err(OptionsError::Noise(noise));
        }
        self.noise = noise;
        Ok(self)
    }

    /// Whether a figure must have just one solution, up to its own symmetries.
    #[must_use]
    pub fn with_unique_solution(mut self, is_needed: bool) -> Self {
        self.needs_unique = is_needed;
        self
    }

    /// Whether a figure must have a hole.
    #[must_use]
    pub fn with_hole(mut self, is_needed: bool) -> Self {
        self.needs_hole = is_needed;
        self
    }

    /// Whether a figure's outline must touch itself in a point.
    #[must_use]
    pub fn with_point_contact(mut self, is_needed: bool) -> Self {
        self.needs_point_contact = is_needed;
        self
    }

    /// The figure with this number, which depends on nothing else but the settings. `None` if 5,000
    /// attempts all fail the filters.
    pub fn figure(&self, number: u64) -> Option<Generated> {
        let mut rng = ChaCha8Rng::seed_from_u64(self.seed);
        rng.set_stream(number);
        (0..MAX_ATTEMPTS).find_map(|_| self.attempt(&mut rng))
    }

    fn attempt(&self, rng: &mut ChaCha8Rng) -> Option<Generated> {
        let styles = [Style::Lattice, Style::Slid, Style::Turned];
        let style = self.style.or(styles.choose(rng).copied())?;
        let choices = match self.difficulty {
            Some(Difficulty::Easy) => 1,
            Some(Difficulty::Medium) => 4,
            Some(Difficulty::Hard) => 24,
            None => *[1, 3, 12].choose(rng)?,
        };
        let tiles = arrange::random(&self.pieces, style, choices, rng)?;
        let mut outline = Outline::of(&tiles)?;
        let clean = Silhouette::from_boundary(outline.rings()).ok()?;
        let difficulty = Difficulty::of(exposure(&clean, 1.0, &self.pieces));
        let has_hole = outline.rings().iter().any(|ring| signed_area(ring) < -0.02);
        if self.difficulty.is_some_and(|wanted| wanted != difficulty)
            || (self.needs_hole && !has_hole)
            || (self.needs_point_contact && !outline.has_point_contact())
        {
            return None;
        }
        if self.noise > 0.0 {
            self.add_noise(&mut outline, rng);
        }
        outline
            .vertices
            .iter_mut()
            .for_each(|at| *at = rounded(*at));
        let silhouette = Silhouette::from_rings(outline.rings()).ok()?;
        let laid = tiles
            .iter()
            .map(|tile| (tile.kind, tile.vertices().map(rounded).collect()));
        let pieces = self.pieces.placed(laid);
        let fit = (2.0 * self.noise + 1e-6).min(NOISY_FIT);
        verify(&silhouette, &self.pieces, &pieces, 1.0, fit).ok()?;
        let options = Options::default().with_pieces(self.pieces.clone());
        (!self.needs_unique || count(&silhouette, &options).distinct() == 1).then_some(Generated {
            silhouette,
            pieces,
            style,
            difficulty,
        })
    }

    /// Moves each vertex at random, and then rescales to the same area so that the leg is still 1.
    fn add_noise(&self, outline: &mut Outline, rng: &mut ChaCha8Rng) {
        for at in &mut outline.vertices {
            let distance = self.noise * rng.random::<f64>().sqrt();
            *at = *at + Point::heading(rng.random_range(0.0..TAU)) * distance;
        }
        let area: f64 = outline.rings().iter().map(|ring| signed_area(ring)).sum();
        let (middle, scale) = (
            centre(&outline.vertices),
            (self.pieces.area() / area).sqrt(),
        );
        (outline.vertices.iter_mut()).for_each(|at| *at = middle + (*at - middle) * scale);
    }
}

fn rounded(point: Point) -> Point {
    Point::from([point.x, point.y].map(|value| (value * 1e9).round() / 1e9 + 0.0))
}
