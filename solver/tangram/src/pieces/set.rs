//! Sets of pieces, with the poses and orientations of each computed once.

use std::sync::{Arc, LazyLock, OnceLock};

use super::{EIGHTHS, MAX_SIDES, Piece, Placed, Tile, nearest_eighth};
use crate::geometry::simplify::simplify;
use crate::geometry::{perimeter, sides};
use crate::search::exact::{Step, Surd};
use crate::search::lattice::{self, Orientation};
use crate::search::octilinear::Poses;
use crate::{Point, Silhouette};

pub(crate) const MAX_PIECES: usize = 16;
/// The searches' slacks are chosen for pieces of about the tangram's size. In legs.
const MIN_WIDTH: f64 = 0.5;
const MAX_LENGTH: f64 = 20.0;
/// How far a piece written in rounded decimals may be from a true shape, in legs.
const ROUNDING: f64 = 3e-4;

/// The pieces that a figure is made of, and whether they may be turned over. Copies are cheap.
///
/// ```
/// use parlor_tangram::{Options, PieceSet, Silhouette, count};
///
/// let half: Silhouette = "POLYGON ((0 0, 1 0, 0 1))".parse()?;
/// let halves = PieceSet::new(vec![("half".to_owned(), half); 2])?;
/// let square = "POLYGON ((0 0, 5 0, 5 5, 0 5))".parse()?;
/// assert_eq!(count(&square, &Options::default().with_pieces(halves)).all.len(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct PieceSet(Arc<Prepared>);

/// A shape, and how many pieces have it.
#[derive(Clone, Debug, PartialEq)]
struct Kind {
    piece: Piece,
    count: u8,
    /// The exact sides and area, if the piece was written exactly.
    exact: Option<(Vec<Step>, Surd)>,
}

/// A set with the tables that the searches need.
#[derive(Debug)]
struct Prepared {
    /// Largest first.
    kinds: Vec<Kind>,
    counts: Vec<u8>,
    may_flip: bool,
    area: f64,
    perimeter: f64,
    exact_area: Surd,
    poses: Vec<Tile>,
    exact_poses: Vec<(usize, Vec<Step>)>,
    lattice_orientations: Option<Vec<Orientation>>,
    octilinear_poses: OnceLock<Option<Poses>>,
}

/// Why some shapes are not a set of pieces.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum PieceSetError {
    /// Too few pieces, or too many.
    #[error("a set has from 1 to {MAX_PIECES} pieces, not {0}")]
    Count(usize),
    /// A piece with a dent, a hole, several parts or too many corners.
    #[error("the piece {0} is not one convex polygon of at most {MAX_SIDES} corners")]
    NotConvex(String),
    /// A corner that the searches cannot handle.
    #[error("the corner of the piece {0} at {1} is not 45°, 90° or 135°")]
    Angle(String, Point),
    /// A piece that is far from the tangram's in size, so that a tolerance would mean little.
    #[error(
        "the piece {0} is under {MIN_WIDTH} wide or over {MAX_LENGTH} long; scale the set so that \
         its shortest side is about 1"
    )]
    Size(String),
    /// One name for two shapes.
    #[error("two different pieces are called {0}")]
    NameTaken(String),
}

impl PartialEq for PieceSet {
    fn eq(&self, other: &Self) -> bool {
        self.0.kinds == other.0.kinds && self.may_flip() == other.may_flip()
    }
}

impl Default for PieceSet {
    fn default() -> Self {
        Self::tangram()
    }
}

impl PieceSet {
    /// The seven pieces of the tangram.
    pub fn tangram() -> Self {
        static SET: LazyLock<PieceSet> = LazyLock::new(|| {
            PieceSet::built_in(&[
                ("large-triangle", "0 0, 2 0, 0 2"),
                ("large-triangle", "0 0, 2 0, 0 2"),
                ("medium-triangle", "0 0, 2 0, 1 1"),
                ("square", "0 0, 1 0, 1 1, 0 1"),
                ("parallelogram", "0 0, 1 0, 2 1, 1 1"),
                ("small-triangle", "0 0, 1 0, 0 1"),
                ("small-triangle", "0 0, 1 0, 0 1"),
            ])
        });
        SET.clone()
    }

    /// The seven pieces of Sei Shonagon Chie no Ita.
    pub fn sei_shonagon() -> Self {
        Self::built_in(&[
            ("isosceles-trapezoid", "0 0, 3 0, 2 1, 1 1"),
            ("right-trapezoid", "0 0, 2 0, 1 1, 0 1"),
            ("medium-triangle", "0 0, 2 0, 1 1"),
            ("medium-triangle", "0 0, 2 0, 1 1"),
            ("square", "0 0, 1 0, 1 1, 0 1"),
            ("parallelogram", "0 0, 1 0, 2 1, 1 1"),
            ("small-triangle", "0 0, 1 0, 0 1"),
        ])
    }

    fn built_in(pieces: &[(&str, &str)]) -> Self {
        let shapes = pieces.iter().map(|(name, ring)| {
            let shape = Silhouette::from_wkt(&format!("POLYGON (({ring}))"));
            (name.to_string(), shape.expect("a built-in piece is valid"))
        });
        Self::new(shapes).expect("a built-in set is valid")
    }

    /// A set with one entry for each piece, face up and measured in legs.
    ///
    /// Pieces must be convex, with corners of 45°, 90° or 135°. Those of the same shape are one
    /// kind, with the first one's name.
    pub fn new(
        pieces: impl IntoIterator<Item = (String, Silhouette)>,
    ) -> Result<Self, PieceSetError> {
        let pieces: Vec<_> = pieces.into_iter().collect();
        if !(1..=MAX_PIECES).contains(&pieces.len()) {
            return Err(PieceSetError::Count(pieces.len()));
        }
        let mut kinds: Vec<Kind> = Vec::new();
        for (name, shape) in pieces {
            let kind = Kind::new(name, &shape)?;
            let tile = Tile::poses(0, kind.piece.outline(), false)[0];
            let is_alike = |known: &&mut Kind| {
                let poses = Tile::poses(0, known.piece.outline(), true);
                poses.iter().any(|pose| pose.is_near(&tile, ROUNDING))
            };
            if let Some(known) = kinds.iter_mut().find(is_alike) {
                known.count += 1;
            } else if (kinds.iter()).any(|known| known.piece.name() == kind.piece.name()) {
                return Err(PieceSetError::NameTaken(kind.piece.to_string()));
            } else {
                kinds.push(kind);
            }
        }
        kinds.sort_by_key(|kind| -(kind.piece.area() / ROUNDING).round() as i64);
        Ok(Self::prepare(kinds, true))
    }

    /// The same pieces, none of which may be turned over.
    #[must_use]
    pub fn one_sided(&self) -> Self {
        Self::prepare(self.0.kinds.clone(), false)
    }

    /// The same pieces, for coordinates with y down. Those that may not be turned over are
    /// mirrored, so that they look the same on the page.
    #[must_use]
    pub fn seen_with_y_down(&self) -> Self {
        if self.may_flip() {
            return self.clone();
        }
        let mirrored = |kind: &Kind| {
            let outline = kind.piece.outline().iter().rev();
            let outline = outline.map(|at| Point::new(at.x, -at.y)).collect();
            Kind {
                piece: Piece(Arc::new((kind.piece.name().to_owned(), outline))),
                count: kind.count,
                exact: (kind.exact.as_ref()).map(|(steps, area)| (turned_over(steps), *area)),
            }
        };
        Self::prepare(self.0.kinds.iter().map(mirrored).collect(), false)
    }

    fn prepare(kinds: Vec<Kind>, may_flip: bool) -> Self {
        let (mut poses, mut exact_poses) = (Vec::new(), Vec::new());
        let (mut area, mut exact_area) = (0.0, Surd::from_integer(0));
        for (index, kind) in kinds.iter().enumerate() {
            poses.extend(Tile::poses(index, kind.piece.outline(), may_flip));
            area += f64::from(kind.count) * kind.piece.area();
            let exact = kind.exact.as_ref();
            exact_area =
                exact_area + Surd::from_integer(kind.count) * exact.map_or(Surd::UNKNOWN, |e| e.1);
            for steps in exact.iter().flat_map(|e| step_poses(&e.0, may_flip)) {
                let pose = (index, steps);
                exact_poses.extend((!exact_poses.contains(&pose)).then_some(pose));
            }
        }
        Self(Arc::new(Prepared {
            octilinear_poses: OnceLock::new(),
            lattice_orientations: exact_area.known().and(lattice::orientations(&exact_poses)),
            counts: kinds.iter().map(|kind| kind.count).collect(),
            perimeter: (kinds
                .iter()
                .map(|it| f64::from(it.count) * perimeter(it.piece.outline())))
            .sum(),
            kinds,
            may_flip,
            area,
            exact_area,
            poses,
            exact_poses,
        }))
    }

    /// Every piece, largest first, with identical ones repeated.
    pub fn pieces(&self) -> impl Iterator<Item = &Piece> {
        (self.0.kinds.iter()).flat_map(|kind| std::iter::repeat_n(&kind.piece, kind.count.into()))
    }

    /// The area of all the pieces, in square legs.
    pub fn area(&self) -> f64 {
        self.0.area
    }

    pub(crate) fn perimeter(&self) -> f64 {
        self.0.perimeter
    }

    /// Whether pieces may be turned over.
    pub fn may_flip(&self) -> bool {
        self.0.may_flip
    }

    /// How many there are of each kind. Other methods name a kind by its index here.
    pub(crate) fn counts(&self) -> &[u8] {
        &self.0.counts
    }

    pub(crate) fn kind(&self, index: usize) -> &Piece {
        &self.0.kinds[index].piece
    }

    /// Kinds and their vertices as a placement, largest first.
    pub(crate) fn placed(&self, laid: impl Iterator<Item = (usize, Vec<Point>)>) -> Vec<Placed> {
        let mut laid: Vec<_> = laid.collect();
        laid.sort_by_key(|(kind, _)| *kind);
        let place = |(kind, vertices)| Placed::new(self.kind(kind).clone(), vertices);
        laid.into_iter().map(place).collect()
    }

    /// The *poses*: each kind with each distinct vertex at the origin and the next side along the x
    /// axis, and likewise its mirror image if that is allowed.
    pub(crate) fn poses(&self) -> &[Tile] {
        &self.0.poses
    }

    /// The poses for the octilinear search, if it can take them.
    pub(crate) fn octilinear_poses(&self) -> Option<&Poses> {
        (self
            .0
            .octilinear_poses
            .get_or_init(|| Poses::new(self.poses())))
        .as_ref()
    }

    /// The poses in exact numbers. The list is complete only if the exact area is known.
    pub(crate) fn exact_poses(&self) -> &[(usize, Vec<Step>)] {
        &self.0.exact_poses
    }

    pub(crate) fn exact_area(&self) -> Surd {
        self.0.exact_area
    }

    pub(crate) fn lattice_orientations(&self) -> Option<&[Orientation]> {
        self.0.lattice_orientations.as_deref()
    }
}

impl Kind {
    fn new(name: String, shape: &Silhouette) -> Result<Self, PieceSetError> {
        let [ring] = shape.rings() else {
            return Err(PieceSetError::NotConvex(name));
        };
        let [low, high] = shape.bounds();
        let outline = simplify(ring, ROUNDING);
        if outline.len() < 3 || (high - low).length() > MAX_LENGTH {
            return Err(PieceSetError::Size(name));
        }
        for (before, after) in sides(&outline).zip(sides(&outline).cycle().skip(1)) {
            let turn = after.step().unit().rotated_back(before.step().unit());
            if turn.y <= 0.0 || outline.len() > MAX_SIDES {
                return Err(PieceSetError::NotConvex(name));
            }
            if (EIGHTHS[nearest_eighth(turn)] - turn).length() > ROUNDING {
                return Err(PieceSetError::Angle(name, before.to));
            }
            let across = |&vertex: &Point| before.step().unit().cross(vertex - before.from);
            if outline.iter().map(across).fold(0.0, f64::max) < MIN_WIDTH {
                return Err(PieceSetError::Size(name));
            }
        }
        let exact = shape.exact().and_then(|exact| {
            let scale = Surd::from_integer(exact.scale);
            let steps = exact.steps().filter(|steps| steps.len() == outline.len())?;
            Some((steps, (exact.area() / scale / scale).known()?))
        });
        Ok(Self {
            piece: Piece(Arc::new((name, outline))),
            count: 1,
            exact,
        })
    }
}

fn with_turn(step: &Step, eighths: usize) -> Step {
    Step { eighths, ..*step }
}

fn turned_over(front: &[Step]) -> Vec<Step> {
    let back = front.iter().rev();
    back.map(|step| with_turn(step, (8 - step.eighths) % 8))
        .collect()
}

/// The sides of `front` starting from each of its vertices, and likewise for its mirror image.
fn step_poses(front: &[Step], may_flip: bool) -> Vec<Vec<Step>> {
    let mut poses = Vec::new();
    for face in [front.to_vec(), turned_over(front)]
        .iter()
        .take(1 + usize::from(may_flip))
    {
        poses.extend((0..face.len()).map(|start| {
            let steps = face.iter().cycle().skip(start).take(face.len());
            let from_first = |step| with_turn(step, (8 + step.eighths - face[start].eighths) % 8);
            steps.map(from_first).collect()
        }));
    }
    poses
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tangram_has_fourteen_poses_and_seventeen_lattice_orientations() {
        let sizes = |set: PieceSet| {
            let orientations = set.lattice_orientations().map(<[Orientation]>::len);
            (set.poses().len(), set.exact_poses().len(), orientations)
        };
        assert_eq!(sizes(PieceSet::tangram()), (14, 14, Some(17)));
        assert_eq!(sizes(PieceSet::tangram().one_sided()), (12, 12, Some(15)));
    }
}
