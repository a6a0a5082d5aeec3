//! Easing a full placement into the tolerance.

use super::pose::Tile;
use crate::geometry::Frame;
use crate::{Piece, Placed, Point, Silhouette, Violation, verify};

const MAX_NUDGES: usize = 150;

/// The placement in the silhouette's coordinates, once the verifier accepts it.
///
/// Pieces laid one at a time pass their errors on, so a true solution can end up just outside the
/// tolerance. Each fault that the verifier finds is mended by the least move of the pieces
/// concerned.
pub(super) fn until_verified(
    silhouette: &Silhouette,
    frame: Frame,
    tolerance: f64,
    laid: &[Tile],
) -> Option<Vec<Placed>> {
    let mut tiles = laid.to_vec();
    tiles.sort_by_key(|tile| tile.kind);
    for nudge in 0..MAX_NUDGES {
        let place = |tile: &Tile| Placed {
            piece: Piece::SET[tile.kind].0,
            vertices: tile
                .sides()
                .iter()
                .map(|side| frame.to_input(side.from))
                .collect(),
        };
        let pieces: Vec<Placed> = tiles.iter().map(place).collect();
        // Aiming well inside the tolerance settles quickly; aiming just inside suits a tight fit.
        let aim = tolerance * (0.8 + 0.19 * nudge as f64 / MAX_NUDGES as f64);
        // The faults of a placement that can be mended shrink as it is nudged.
        let hopeless = 4.0 * tolerance / (1.0 + nudge as f64 / 4.0);
        let mut pull = |piece: usize, from: Point, to: Point, leave: f64| {
            let (from, to) = (frame.to_legs(from), frame.to_legs(to));
            let (direction, distance) = ((to - from).unit(), (to - from).length() - leave);
            let lever = (from - tiles[piece].centre()).cross(direction);
            let push = distance / (1.0 + lever * lever);
            tiles[piece] = tiles[piece].nudged(direction * push, lever * push);
            distance < hopeless
        };
        let is_near_miss = match verify(silhouette, &pieces, frame.unit, tolerance) {
            Ok(()) => return Some(pieces),
            Err(Violation::Outside { piece, at, nearest }) => pull(piece, at, nearest, aim),
            Err(Violation::Uncovered { piece, at, nearest }) => pull(piece, nearest, at, aim),
            Err(Violation::Overlap {
                pieces: [host, guest],
                at,
                parting,
            }) => {
                pull(guest, at, at + parting * 0.5, aim) && pull(host, at, at - parting * 0.5, aim)
            }
            Err(Violation::WrongPieces | Violation::Misshapen(_)) => false,
        };
        if !is_near_miss {
            break;
        }
    }
    None
}
