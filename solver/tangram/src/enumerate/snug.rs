//! Snug figures: the outlines of all edge-connected arrangements on the lattice.
//!
//! Arrangements are grown from one fixed piece by the algorithm of Redelmeier (1981), *Counting
//! polyominoes: yet another attack*. It visits each connected set of placements once without
//! storing any, so only the distinct outlines take memory.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::EnumerateError;
use crate::Silhouette;
use crate::search::exact::Surd;
use crate::search::lattice::{DIRECTIONS, Node, Orientation, unit_steps};

/// The board's side. An outline has at most 32 steps, so no piece gets 16 from the middle.
const SIDE: i32 = 64;
const NODES: usize = (SIDE * SIDE) as usize;
const MAX_PIECES: usize = 8;
/// How many codes are inserted into the table at once.
const BATCH: usize = 1024;
/// A table of this many fills about 1 GB.
const MAX_OUTLINES: usize = 29_000_000;

/// The canonical chain code of an outline, with one hexadecimal digit for each unit step. A digit
/// is twice the turn before the step (straight on is 4), plus one if the step is diagonal. The code
/// is the least over all starting points and both mirror images.
pub(super) type Code = u128;

fn offset([x, y]: Node) -> i32 {
    y * SIDE + x
}

/// An orientation of a piece, with its positions as offsets into the board.
struct Footprint {
    kind: usize,
    /// Each square that it covers, with a bit for each quarter.
    squares: Vec<(i32, u8)>,
    /// The unit steps of its outline: where each starts, and its direction.
    steps: Vec<(i32, usize)>,
    /// The placements that share an edge with it.
    neighbours: Vec<Placement>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Placement {
    footprint: usize,
    at: i32,
}

fn footprints(orientations: &[Orientation]) -> Vec<Footprint> {
    let steps = |orientation: &Orientation| -> Vec<(i32, usize)> {
        let steps = unit_steps(&orientation.vertices);
        steps
            .map(|(node, heading)| (offset(node), heading))
            .collect()
    };
    let footprint = |orientation: &Orientation| {
        let squares = orientation.cells.chunk_by(|a, b| a.0 == b.0).map(|cells| {
            (
                offset(cells[0].0),
                cells.iter().map(|cell| 1 << cell.1).sum(),
            )
        });
        let mut neighbours = Vec::new();
        for (from, heading) in steps(orientation) {
            for (footprint, other) in orientations.iter().enumerate() {
                let facing = steps(other)
                    .into_iter()
                    .filter(|step| step.1 == heading ^ 4);
                let end = from + offset(DIRECTIONS[heading]);
                neighbours.extend(facing.map(|step| Placement {
                    footprint,
                    at: end - step.0,
                }));
            }
        }
        neighbours.sort();
        neighbours.dedup();
        Footprint {
            kind: orientation.kind,
            squares: squares.collect(),
            steps: steps(orientation),
            neighbours,
        }
    };
    orientations.iter().map(footprint).collect()
}

/// The codes of all snug outlines, sorted.
pub(super) fn outlines(
    orientations: &[Orientation],
    counts: Vec<u8>,
) -> Result<Vec<Code>, EnumerateError> {
    let footprints = footprints(orientations);
    let of_kind = |kind: usize| {
        footprints
            .iter()
            .filter(move |footprint| footprint.kind == kind)
    };
    let pieces: usize = counts.iter().map(|&count| usize::from(count)).sum();
    let steps = (0..counts.len())
        .filter_map(|kind| Some(usize::from(counts[kind]) * of_kind(kind).next()?.steps.len()));
    if pieces > MAX_PIECES || steps.sum::<usize>() + 2 > 32 + 2 * pieces {
        return Err(EnumerateError::TooLarge(
            "it has over 8 pieces, or outlines of over 32 steps",
        ));
    }
    // Any figure can be rotated or reflected to give one piece a chosen orientation. A piece with
    // no duplicate and little symmetry makes the best root, since figures then repeat least.
    let root = (0..footprints.len()).max_by_key(|&footprint| {
        let kind = footprints[footprint].kind;
        of_kind(kind).count() * MAX_PIECES / usize::from(counts[kind])
    });
    let root = Placement {
        footprint: root.ok_or(EnumerateError::OffLattice)?,
        at: offset([SIDE / 2; 2]),
    };
    let mut board = Board {
        footprints: &footprints,
        unused: counts,
        quarters: [0; NODES],
        outgoing: [0; NODES],
        length: 0,
        laid: Vec::new(),
        reached: vec![[false; NODES]; footprints.len()],
        untried: Vec::new(),
        pending: Vec::new(),
        found: FxHashSet::default(),
    };
    board.toggle(root, false);
    board.laid.push(root);
    board.unused[footprints[root.footprint].kind] -= 1;
    let groups = neighbours_by_half_turn(&footprints, root);
    for next in groups.iter().flatten() {
        board.reached[next.footprint][next.at as usize] = true;
    }
    // If a half turn leaves the root in place, it swaps the two neighbours of each pair. Starting
    // from only the first of each pair skips arrangements that are half turns of others.
    for (index, group) in groups.iter().enumerate() {
        board.untried = groups[index..].concat();
        if board.admits(group[0]) {
            board.grow(0, pieces - 1)?;
        }
    }
    board.pending.extend(board.code().filter(|_| pieces == 1));
    board.found.extend(board.pending);

    let mut codes: Vec<Code> = board.found.into_iter().collect();
    codes.sort_unstable();
    Ok(codes)
}

/// The state of the enumeration.
struct Board<'a> {
    footprints: &'a [Footprint],
    unused: Vec<u8>,
    /// For each square, a bit for each covered quarter.
    quarters: [u8; NODES],
    /// For each node, a bit for each heading in which the outline leaves it.
    outgoing: [u8; NODES],
    /// How many steps the outline has.
    length: i32,
    laid: Vec<Placement>,
    /// By footprint and node: whether the placement has already been added to the untried set.
    reached: Vec<[bool; NODES]>,
    /// Redelmeier's untried sets, one for each depth, stored end to end.
    untried: Vec<Placement>,
    /// Codes go into the table in batches, so that their cache misses overlap.
    pending: Vec<Code>,
    found: FxHashSet<Code>,
}

/// The neighbours of `root`, in pairs that a half turn swaps if it leaves the root in place.
fn neighbours_by_half_turn(footprints: &[Footprint], root: Placement) -> Vec<Vec<Placement>> {
    let nodes = |it: Placement| -> BTreeSet<i32> {
        footprints[it.footprint]
            .steps
            .iter()
            .map(|step| it.at + step.0)
            .collect()
    };
    let own = nodes(root);
    let doubled_centre = own.first().into_iter().chain(own.last()).sum::<i32>();
    let half_turned =
        |it| -> BTreeSet<i32> { nodes(it).iter().map(|node| doubled_centre - node).collect() };
    let mut groups: Vec<Vec<Placement>> = Vec::new();
    for &Placement { footprint, at } in &footprints[root.footprint].neighbours {
        let next = Placement {
            footprint,
            at: root.at + at,
        };
        let is_twin = |group: &&mut Vec<Placement>| {
            half_turned(root) == own && half_turned(group[0]) == nodes(next)
        };
        match groups.iter_mut().find(is_twin) {
            Some(group) => group.push(next),
            None => groups.push(vec![next]),
        }
    }
    groups
}

impl Board<'_> {
    fn admits(&self, Placement { footprint, at }: Placement) -> bool {
        let footprint = &self.footprints[footprint];
        let is_free =
            |&(square, bits): &(i32, u8)| self.quarters[(at + square) as usize] & bits == 0;
        self.unused[footprint.kind] > 0 && footprint.squares.iter().all(is_free)
    }

    /// Lays a piece, or with `lift` takes it away again.
    fn toggle(&mut self, Placement { footprint, at }: Placement, lift: bool) {
        let footprint = &self.footprints[footprint];
        for &(square, bits) in &footprint.squares {
            self.quarters[(at + square) as usize] ^= bits;
        }
        for &(from, heading) in &footprint.steps {
            let ends = [
                (at + from, heading),
                (at + from + offset(DIRECTIONS[heading]), heading ^ 4),
            ];
            let [(own, own_heading), (facing, facing_heading)] =
                if lift { [ends[1], ends[0]] } else { ends };
            // A step cancels one that runs against it.
            let cancels = self.outgoing[facing as usize] >> facing_heading & 1;
            self.outgoing[facing as usize] ^= cancels << facing_heading;
            self.outgoing[own as usize] ^= (1 - cancels) << own_heading;
            self.length += 1 - 2 * i32::from(cancels);
        }
    }

    /// Lays the untried placement at `index`, and then `left - 1` more from those after it.
    fn grow(&mut self, index: usize, left: usize) -> Result<(), EnumerateError> {
        let placement = self.untried[index];
        self.toggle(placement, false);
        self.laid.push(placement);
        match left {
            1 => self.pending.extend(self.code()),
            _ => self.grow_beside(placement, index + 1..self.untried.len(), left - 1)?,
        }
        self.laid.pop();
        self.toggle(placement, true);
        if self.pending.len() == BATCH {
            self.found.extend(self.pending.drain(..));
        }
        match self.found.len() > MAX_OUTLINES {
            true => Err(EnumerateError::TooLarge(
                "it has over 29 million snug figures",
            )),
            false => Ok(()),
        }
    }

    /// Recurses with an untried set of the `later` placements and those that only `newest` is next
    /// to.
    fn grow_beside(
        &mut self,
        newest: Placement,
        later: std::ops::Range<usize>,
        left: usize,
    ) -> Result<(), EnumerateError> {
        let (own, start) = (&self.footprints[newest.footprint], later.end);
        self.unused[own.kind] -= 1;
        for index in later {
            if self.admits(self.untried[index]) {
                self.untried.push(self.untried[index]);
            }
        }
        let fresh = self.untried.len();
        for &Placement { footprint, at } in &own.neighbours {
            let next = Placement {
                footprint,
                at: newest.at + at,
            };
            if self.admits(next)
                && !std::mem::replace(&mut self.reached[footprint][next.at as usize], true)
            {
                self.untried.push(next);
            }
        }
        (start..self.untried.len()).try_for_each(|index| self.grow(index, left))?;
        for next in &self.untried[fresh..] {
            self.reached[next.footprint][next.at as usize] = false;
        }
        self.untried.truncate(start);
        self.unused[own.kind] += 1;
        Ok(())
    }

    /// The outline's code, unless it touches itself or has a hole.
    fn code(&self) -> Option<Code> {
        let mut nodes = (self.laid.iter().rev()).flat_map(|laid| {
            self.footprints[laid.footprint]
                .steps
                .iter()
                .map(|step| laid.at + step.0)
        });
        let start = nodes.find(|&node| self.outgoing[node as usize] != 0)?;
        let (mut at, mut headings) = (start, [0u32; 32]);
        let headings = &mut headings[..self.length as usize];
        for (step, heading) in headings.iter_mut().enumerate() {
            let outgoing = self.outgoing[at as usize];
            if !outgoing.is_power_of_two() || (step > 0 && at == start) {
                return None;
            }
            *heading = outgoing.trailing_zeros();
            at += offset(DIRECTIONS[*heading as usize]);
        }
        let top = 4 * (headings.len() - 1);
        let (mut before, mut readings) = (headings[headings.len() - 1], [0 as Code; 2]);
        for &heading in headings.iter() {
            let turn = (12 + heading - before) % 8;
            readings[0] = readings[0] << 4 | Code::from(2 * turn + heading % 2);
            readings[1] = readings[1] >> 4 | Code::from(2 * turn + before % 2) << top;
            before = heading;
        }
        let mut least = Code::MAX;
        for _ in 0..headings.len() {
            readings = readings.map(|code| code >> 4 | (code & 15) << top);
            least = least.min(readings[0]).min(readings[1]);
        }
        Some(least)
    }
}

/// The outline that a code stands for.
pub(super) fn silhouette(code: Code) -> Silhouette {
    let digits = (0..32)
        .rev()
        .map(|place| (code >> (4 * place) & 15) as usize);
    let (mut at, mut heading, mut ring) = ([0, 0], None, Vec::new());
    for digit in digits.skip_while(|&digit| digit == 0) {
        let next = heading.map_or(digit % 2, |before| (before + digit / 2 + 4) % 8);
        if digit / 2 != 4 {
            ring.push(at.map(Surd::from_integer));
        }
        at = [0, 1].map(|axis| at[axis] + DIRECTIONS[next][axis]);
        heading = Some(next);
    }
    Silhouette::from_exact_ring(ring).expect("a snug outline encloses its pieces")
}
