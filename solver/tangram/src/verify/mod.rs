//! The verifier, which checks a placement without any knowledge of how it was found.
//!
//! Overlaps are measured by the separating axis test. The other two conditions bound the Hausdorff
//! distance between the pieces and the silhouette. They are checked on whole convex cells, not on
//! sample points.

mod cell;
mod chain;
mod region;

use smallvec::SmallVec;

use crate::geometry::{Frame, Segment, bounds, fast_max, sides, signed_area};
use crate::work::Work;
use crate::{Piece, PieceSet, Placed, Point, Silhouette};
use cell::{Cell, HalfPlane};
use region::{Outline, farthest_from};

/// How far a piece's sides and diagonals may be from their true lengths, in legs.
const SHAPE_TOLERANCE: f64 = 1e-3;

/// Why a placement does not make a silhouette. Pieces are numbered as given, from 0. Places are in
/// the silhouette's coordinates.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Violation {
    /// These are not the pieces of the set.
    #[error("the pieces are not those of the set")]
    WrongPieces,
    /// A piece does not have its true shape and size, or is turned over and may not be.
    #[error("piece {0} does not have its true shape and size")]
    Misshapen(usize),
    /// Two pieces overlap too much.
    #[error("pieces {} and {} overlap at {at}", pieces[0], pieces[1])]
    #[non_exhaustive]
    Overlap {
        /// The two pieces.
        pieces: [usize; 2],
        /// A point of the second piece that is deep in the first.
        at: Point,
        /// The shortest move of the second piece that parts them.
        parting: Point,
    },
    /// A piece reaches too far outside the silhouette.
    #[error("piece {piece} sticks out at {at}")]
    #[non_exhaustive]
    Outside {
        /// The piece.
        piece: usize,
        /// A point of it that is too far out.
        at: Point,
        /// The nearest point of the silhouette.
        nearest: Point,
    },
    /// Part of the silhouette is too far from every piece.
    #[error("the silhouette is not covered at {at}")]
    #[non_exhaustive]
    Uncovered {
        /// The nearest piece.
        piece: usize,
        /// A point of the silhouette that is too far from it.
        at: Point,
        /// The nearest point of that piece.
        nearest: Point,
    },
    /// The check was given up, so the placement may be right or wrong.
    #[error("the silhouette is too detailed to check the placement")]
    TooDetailed,
}

/// Checks that `pieces` make `silhouette`, with the small triangle's leg `unit` long.
///
/// They must be the true shapes of `set`, to 0.001 legs. With a `tolerance` of T legs, any two can
/// be parted by a move of 2T, no point of a piece is more than T from the silhouette, and no point
/// of the silhouette is more than T from a piece. Whole regions are checked, not samples. A
/// placement within a thousandth of T of the limit may be refused; one beyond it is never accepted.
/// A tolerance below 1e-9, or below what the coordinates can express, is raised to that, up to 1.
/// The work is limited, so thousands of sides that run through the pieces may be too many to check.
///
/// ```
/// use parlor_tangram::{Options, PieceSet, Silhouette, Violation, solve, verify};
///
/// let triangle = Silhouette::from_points([[0., 0.], [4., 0.], [4., 4.]])?;
/// let answer = solve(&triangle, &Options::default());
/// let (set, pieces) = (PieceSet::tangram(), answer.verdict.pieces().unwrap());
/// assert_eq!(verify(&triangle, &set, pieces, 1.0, 1e-6), Ok(()));
/// assert_eq!(verify(&triangle, &set, &pieces[1..], 1.0, 1e-6), Err(Violation::WrongPieces));
/// # Ok::<(), parlor_tangram::SilhouetteError>(())
/// ```
pub fn verify(
    silhouette: &Silhouette,
    set: &PieceSet,
    pieces: &[Placed],
    unit: f64,
    tolerance: f64,
) -> Result<(), Violation> {
    verify_within(silhouette, set, pieces, unit, tolerance, &Work::default())
}

/// As [`verify`], within this budget.
pub(crate) fn verify_within(
    silhouette: &Silhouette,
    set: &PieceSet,
    pieces: &[Placed],
    unit: f64,
    tolerance: f64,
    work: &Work,
) -> Result<(), Violation> {
    let has_all = |kind: &Piece| {
        let laid = pieces.iter().filter(|placed| placed.piece == *kind);
        laid.count() == set.pieces().filter(|&piece| piece == kind).count()
    };
    if pieces.len() != set.pieces().count() || !set.pieces().all(has_all) {
        return Err(Violation::WrongPieces);
    }
    let frame = Frame {
        origin: silhouette.rings()[0][0],
        unit,
    };
    let mut cells = Vec::with_capacity(pieces.len());
    for (index, placed) in pieces.iter().enumerate() {
        let mut cell: Cell = placed
            .vertices
            .iter()
            .map(|&point| frame.to_legs(point))
            .collect();
        if signed_area(&cell) < 0.0 {
            cell.reverse();
        }
        if !is_congruent(&cell, placed.piece.outline(), set.may_flip()) {
            return Err(Violation::Misshapen(index));
        }
        cells.push(cell);
    }
    let outline = Outline::new(silhouette.rings_in(frame), work);
    work.charge(60 * pieces.len() * pieces.len());
    let verifier = Verifier {
        frame,
        outline,
        work,
        pieces: cells,
        tolerance: tolerance.max(silhouette.precision(unit.abs())),
    };
    verifier.no_overlap()?;
    let outcome = verifier.nothing_outside().and_then(|()| {
        let proof = chain::is_covered(
            verifier.outline.sides(),
            &verifier.pieces,
            verifier.tolerance,
        );
        proof.map_or_else(|| verifier.all_covered(), Ok)
    });
    // A check that runs out of work finds nothing, which must not count as passing it.
    match work.is_spent() {
        true => Err(Violation::TooDetailed),
        false => outcome,
    }
}

/// Whether some labelling of `polygon` has all the distances of `model`. Both run anticlockwise.
fn is_congruent(polygon: &[Point], model: &[Point], may_flip: bool) -> bool {
    let count = model.len();
    let matches = |start: usize, is_flipped: bool| {
        let vertex = |index: usize| {
            let index = start + if is_flipped { count - index } else { index };
            polygon[if index < count { index } else { index - count }]
        };
        (1..count).all(|a| {
            (0..a).all(|b| {
                ((vertex(a) - vertex(b)).length() - (model[a] - model[b]).length()).abs()
                    <= SHAPE_TOLERANCE
            })
        })
    };
    polygon.len() == count
        && (0..count).any(|start| matches(start, false) || (may_flip && matches(start, true)))
}

/// A placement in legs, with every piece anticlockwise.
struct Verifier<'a> {
    frame: Frame,
    outline: Outline<'a>,
    work: &'a Work,
    pieces: Vec<Cell>,
    tolerance: f64,
}

impl Verifier<'_> {
    fn no_overlap(&self) -> Result<(), Violation> {
        let half_planes: Vec<SmallVec<[HalfPlane; 4]>> = (self.pieces.iter())
            .map(|piece| sides(piece).map(HalfPlane::left_of).collect())
            .collect();
        let separates = |own: usize, other: usize| {
            let vertices = &self.pieces[other];
            // With no early exit there is no branch to mispredict.
            half_planes[own].iter().fold(false, |is_apart, half_plane| {
                let depths = vertices.iter().map(|&at| half_plane.depth(at));
                is_apart | (depths.fold(f64::MIN, fast_max) <= 2.0 * self.tolerance)
            })
        };
        // The side of `own` that `other` penetrates least, with the deepest vertex.
        let least_penetration = |own: usize, other: usize| {
            let through = |half_plane: &HalfPlane| {
                let depths = self.pieces[other]
                    .iter()
                    .map(|&vertex| (half_plane.depth(vertex), vertex));
                let (depth, vertex) = depths.max_by(|a, b| a.0.total_cmp(&b.0))?;
                Some((depth, [own, other], vertex, half_plane.inward * -depth))
            };
            half_planes[own]
                .iter()
                .filter_map(through)
                .min_by(|a, b| a.0.total_cmp(&b.0))
        };
        for second in 1..self.pieces.len() {
            for first in
                (0..second).filter(|&first| !separates(first, second) && !separates(second, first))
            {
                let ways = [
                    least_penetration(first, second),
                    least_penetration(second, first),
                ]
                .into_iter()
                .flatten();
                if let Some((_, pieces, at, parting)) = ways.min_by(|a, b| a.0.total_cmp(&b.0)) {
                    let (at, parting) = (self.frame.to_input(at), parting * self.frame.unit);
                    return Err(Violation::Overlap {
                        pieces,
                        at,
                        parting,
                    });
                }
            }
        }
        Ok(())
    }

    fn nothing_outside(&self) -> Result<(), Violation> {
        // Beside huge pieces, the whole silhouette may underflow to a point.
        if self.outline.sides().is_empty() {
            return Err(Violation::Outside {
                piece: 0,
                at: self.frame.to_input(self.pieces[0][0]),
                nearest: self.frame.origin,
            });
        }
        // A piece passes at once if it is inside after each side is moved in by this much. Even a
        // 45° tip then moves by less than the tolerance.
        let margin = (0.38 * self.tolerance).min(0.1);
        for (piece, cell) in self.pieces.iter().enumerate() {
            if self.outline.contains_eroded(cell, margin) {
                continue;
            }
            let nearest = |side: &Segment, point| side.nearest(point);
            let mut check = |part: &Cell| {
                farthest_from(
                    part,
                    self.outline.sides(),
                    nearest,
                    self.tolerance,
                    self.work,
                )
            };
            if let Some(far) = self.outline.find_in_parts(cell, false, &mut check) {
                let (at, nearest) = (
                    self.frame.to_input(far.at),
                    self.frame.to_input(far.nearest),
                );
                return Err(Violation::Outside { piece, at, nearest });
            }
        }
        Ok(())
    }

    fn all_covered(&self) -> Result<(), Violation> {
        let [low, high] = bounds(self.outline.sides().iter().map(|side| side.from));
        let corners = [
            low,
            Point::new(high.x, low.y),
            high,
            Point::new(low.x, high.y),
        ];
        let mut uncovered = vec![Cell::from_slice(&corners)];
        for piece in &self.pieces {
            let half_planes = cell::dilate(piece, region::SAFE_SHARE * self.tolerance);
            for part in std::mem::take(&mut uncovered) {
                cell::subtract(part, &half_planes, &mut uncovered);
            }
        }
        let nearest = |piece: &Cell, point| cell::nearest(piece, point);
        let mut check =
            |part: &Cell| farthest_from(part, &self.pieces, nearest, self.tolerance, self.work);
        match uncovered
            .iter()
            .find_map(|part| self.outline.find_in_parts(part, true, &mut check))
        {
            None => Ok(()),
            Some(far) => Err(Violation::Uncovered {
                piece: far.target,
                at: self.frame.to_input(far.at),
                nearest: self.frame.to_input(far.nearest),
            }),
        }
    }
}

#[test]
fn the_quick_proof_of_cover_accepts_nothing_that_the_full_check_refuses() {
    use rand::{RngExt, SeedableRng};
    let (mut rng, work, mut proved) = (
        rand_chacha::ChaCha8Rng::seed_from_u64(1),
        Work::default(),
        0,
    );
    for number in 0..1500 {
        let figure = crate::Generator::new(4).figure(number).unwrap();
        let noise = 0.0005 * (number % 80) as f64;
        let mut shake =
            |at: Point| at + Point::from([(); 2].map(|()| rng.random_range(-noise..=noise)));
        let shaken = |it: &Placed| Cell::from_iter(it.vertices.iter().map(|&at| shake(at)));
        let mut pieces = Vec::from_iter(figure.pieces.iter().map(shaken));
        pieces
            .iter_mut()
            .filter(|it| signed_area(it) < 0.0)
            .for_each(|it| it.reverse());
        let mut rings = figure.silhouette.rings().to_vec();
        let (start, end) = (rings[0][0], rings[0][1]);
        let (middle, out) = ((start + end) * 0.5, -(end - start).unit().left());
        match number % 5 {
            0 => _ = pieces.swap_remove(number as usize % 7),
            1 => {
                _ = rings[0].splice(
                    1..1,
                    [middle, middle + out * 0.3, middle + (end - start) * 1e-3],
                )
            }
            2 => rings.push(
                [[9.0, 9.0], [9.001, 9.0], [9.0, 9.001]]
                    .map(Point::from)
                    .into(),
            ),
            _ => {}
        }
        let verifier = Verifier {
            frame: Frame {
                origin: Point::default(),
                unit: 1.0,
            },
            outline: Outline::new(rings.into_iter(), &work),
            work: &work,
            pieces,
            tolerance: 0.05,
        };
        if chain::is_covered(verifier.outline.sides(), &verifier.pieces, 0.05).is_some() {
            assert_eq!(verifier.all_covered(), Ok(()), "{number}");
            proved += 1;
        }
    }
    assert!(proved > 80, "{proved}");
}
