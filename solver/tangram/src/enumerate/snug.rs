//! Snug figures: every edge-joined arrangement on the lattice, reduced to its outline.
//!
//! Arrangements are grown from one fixed piece by Redelmeier's method, which meets each connected
//! set of placements once and remembers none of them. Only the outlines are kept.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::EnumerateError;
use crate::Silhouette;
use crate::search::exact::Surd;
use crate::search::lattice::{COMPASS, Form, Node, unit_steps};

/// The board's side. An outline has at most 32 steps, so no piece gets 16 from the middle.
const SIDE: i32 = 64;
const NODES: usize = (SIDE * SIDE) as usize;
const MAX_PIECES: usize = 8;
const BATCH: usize = 1024;
/// A table of this many fills about 1 GB.
const MAX_OUTLINES: usize = 29_000_000;

/// An outline as one hexadecimal digit for each unit step: twice the turn before it, counted so
/// that straight on is 4, plus one for a diagonal. It is the least over every start and both hands.
pub(super) type Code = u128;

fn offset([x, y]: Node) -> i32 {
    y * SIDE + x
}

/// A form, with places as offsets on the board.
struct Stamp {
    kind: usize,
    /// Each square that it covers, with a bit for each quarter.
    squares: Vec<(i32, u8)>,
    steps: Vec<(i32, usize)>,
    /// The placements that share an edge with it.
    neighbours: Vec<Placement>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Placement {
    stamp: usize,
    at: i32,
}

fn stamps(forms: &[Form]) -> Vec<Stamp> {
    let steps = |form: &Form| -> Vec<(i32, usize)> {
        let steps = unit_steps(&form.vertices);
        steps
            .map(|(node, heading)| (offset(node), heading))
            .collect()
    };
    let stamp = |form: &Form| {
        let squares = form.cells.chunk_by(|a, b| a.0 == b.0).map(|cells| {
            (
                offset(cells[0].0),
                cells.iter().map(|cell| 1 << cell.1).sum(),
            )
        });
        let mut neighbours = Vec::new();
        for (from, heading) in steps(form) {
            for (stamp, other) in forms.iter().enumerate() {
                let facing = steps(other)
                    .into_iter()
                    .filter(|step| step.1 == heading ^ 4);
                let end = from + offset(COMPASS[heading]);
                neighbours.extend(facing.map(|step| Placement {
                    stamp,
                    at: end - step.0,
                }));
            }
        }
        neighbours.sort();
        neighbours.dedup();
        Stamp {
            kind: form.kind,
            squares: squares.collect(),
            steps: steps(form),
            neighbours,
        }
    };
    forms.iter().map(stamp).collect()
}

/// The codes of all snug outlines, sorted.
pub(super) fn outlines(forms: &[Form], counts: Vec<u8>) -> Result<Vec<Code>, EnumerateError> {
    let stamps = stamps(forms);
    let of_kind = |kind: usize| stamps.iter().filter(move |stamp| stamp.kind == kind);
    let pieces: usize = counts.iter().map(|&count| usize::from(count)).sum();
    let steps = (0..counts.len())
        .filter_map(|kind| Some(usize::from(counts[kind]) * of_kind(kind).next()?.steps.len()));
    if pieces > MAX_PIECES || steps.sum::<usize>() + 2 > 32 + 2 * pieces {
        return Err(EnumerateError::TooLarge(
            "it has over 8 pieces, or outlines of over 32 steps",
        ));
    }
    // Any figure can be turned to bring one piece into a chosen form. A lone piece with little
    // symmetry leaves the fewest repeats.
    let root = (0..stamps.len()).max_by_key(|&stamp| {
        let kind = stamps[stamp].kind;
        of_kind(kind).count() * MAX_PIECES / usize::from(counts[kind])
    });
    let root = Placement {
        stamp: root.ok_or(EnumerateError::OffLattice)?,
        at: offset([SIDE / 2; 2]),
    };
    let mut board = Board {
        stamps: &stamps,
        unused: counts,
        quarters: [0; NODES],
        exits: [0; NODES],
        length: 0,
        laid: Vec::new(),
        offered: vec![[false; NODES]; stamps.len()],
        untried: Vec::new(),
        pending: Vec::new(),
        found: FxHashSet::default(),
    };
    board.toggle(root, false);
    board.laid.push(root);
    board.unused[stamps[root.stamp].kind] -= 1;
    let groups = neighbours_by_half_turn(&stamps, root);
    for next in groups.iter().flatten() {
        board.offered[next.stamp][next.at as usize] = true;
    }
    // An arrangement whose first neighbour of the root is the second of a pair is a half turn of
    // one whose first neighbour is the first.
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

struct Board<'a> {
    stamps: &'a [Stamp],
    unused: Vec<u8>,
    quarters: [u8; NODES],
    /// For each node, a bit for each heading in which the outline leaves it.
    exits: [u8; NODES],
    /// How many steps the outline has.
    length: i32,
    laid: Vec<Placement>,
    /// By stamp and node: whether the placement is next to a piece already laid.
    offered: Vec<[bool; NODES]>,
    /// One list for each piece being chosen, end to end.
    untried: Vec<Placement>,
    /// Codes go into the table in batches, so that their cache misses overlap.
    pending: Vec<Code>,
    found: FxHashSet<Code>,
}

/// The neighbours of `root`, in pairs that a half turn swaps if it leaves the root in place.
fn neighbours_by_half_turn(stamps: &[Stamp], root: Placement) -> Vec<Vec<Placement>> {
    let nodes = |it: Placement| -> BTreeSet<i32> {
        stamps[it.stamp]
            .steps
            .iter()
            .map(|step| it.at + step.0)
            .collect()
    };
    let own = nodes(root);
    let doubled_centre = own.first().into_iter().chain(own.last()).sum::<i32>();
    let turned =
        |it| -> BTreeSet<i32> { nodes(it).iter().map(|node| doubled_centre - node).collect() };
    let mut groups: Vec<Vec<Placement>> = Vec::new();
    for &Placement { stamp, at } in &stamps[root.stamp].neighbours {
        let next = Placement {
            stamp,
            at: root.at + at,
        };
        let is_twin =
            |group: &&mut Vec<Placement>| turned(root) == own && turned(group[0]) == nodes(next);
        match groups.iter_mut().find(is_twin) {
            Some(group) => group.push(next),
            None => groups.push(vec![next]),
        }
    }
    groups
}

impl Board<'_> {
    fn admits(&self, Placement { stamp, at }: Placement) -> bool {
        let stamp = &self.stamps[stamp];
        let is_free =
            |&(square, bits): &(i32, u8)| self.quarters[(at + square) as usize] & bits == 0;
        self.unused[stamp.kind] > 0 && stamp.squares.iter().all(is_free)
    }

    /// Lays a piece, or with `lift` takes it away again.
    fn toggle(&mut self, Placement { stamp, at }: Placement, lift: bool) {
        let stamp = &self.stamps[stamp];
        for &(square, bits) in &stamp.squares {
            self.quarters[(at + square) as usize] ^= bits;
        }
        for &(from, heading) in &stamp.steps {
            let ends = [
                (at + from, heading),
                (at + from + offset(COMPASS[heading]), heading ^ 4),
            ];
            let [(own, own_heading), (facing, facing_heading)] =
                if lift { [ends[1], ends[0]] } else { ends };
            // A step cancels one that runs against it.
            let cancels = self.exits[facing as usize] >> facing_heading & 1;
            self.exits[facing as usize] ^= cancels << facing_heading;
            self.exits[own as usize] ^= (1 - cancels) << own_heading;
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

    /// Goes on with the `later` untried placements, and those that only `newest` is next to.
    fn grow_beside(
        &mut self,
        newest: Placement,
        later: std::ops::Range<usize>,
        left: usize,
    ) -> Result<(), EnumerateError> {
        let (own, start) = (&self.stamps[newest.stamp], later.end);
        self.unused[own.kind] -= 1;
        for index in later {
            if self.admits(self.untried[index]) {
                self.untried.push(self.untried[index]);
            }
        }
        let fresh = self.untried.len();
        for &Placement { stamp, at } in &own.neighbours {
            let next = Placement {
                stamp,
                at: newest.at + at,
            };
            if self.admits(next)
                && !std::mem::replace(&mut self.offered[stamp][next.at as usize], true)
            {
                self.untried.push(next);
            }
        }
        (start..self.untried.len()).try_for_each(|index| self.grow(index, left))?;
        for next in &self.untried[fresh..] {
            self.offered[next.stamp][next.at as usize] = false;
        }
        self.untried.truncate(start);
        self.unused[own.kind] += 1;
        Ok(())
    }

    /// The outline's code, unless it touches itself or has a hole.
    fn code(&self) -> Option<Code> {
        let mut nodes = (self.laid.iter().rev()).flat_map(|laid| {
            self.stamps[laid.stamp]
                .steps
                .iter()
                .map(|step| laid.at + step.0)
        });
        let start = nodes.find(|&node| self.exits[node as usize] != 0)?;
        let (mut at, mut headings) = (start, [0u32; 32]);
        let headings = &mut headings[..self.length as usize];
        for (step, heading) in headings.iter_mut().enumerate() {
            let exits = self.exits[at as usize];
            if !exits.is_power_of_two() || (step > 0 && at == start) {
                return None;
            }
            *heading = exits.trailing_zeros();
            at += offset(COMPASS[*heading as usize]);
        }
        let top = 4 * (headings.len() - 1);
        let (mut before, mut hands) = (headings[headings.len() - 1], [0 as Code; 2]);
        for &heading in headings.iter() {
            let turn = (12 + heading - before) % 8;
            hands[0] = hands[0] << 4 | Code::from(2 * turn + heading % 2);
            hands[1] = hands[1] >> 4 | Code::from(2 * turn + before % 2) << top;
            before = heading;
        }
        let mut least = Code::MAX;
        for _ in 0..headings.len() {
            hands = hands.map(|code| code >> 4 | (code & 15) << top);
            least = least.min(hands[0]).min(hands[1]);
        }
        Some(least)
    }
}

pub(super) fn silhouette(code: Code) -> Silhouette {
    let digits = (0..32)
        .rev()
        .map(|place| (code >> (4 * place) & 15) as usize);
    let (mut at, mut heading, mut ring) = ([0, 0], None, Vec::new());
    for digit in digits.skip_while(|&digit| digit == 0) {
        let next = heading.map_or(digit % 2, |before| (before + digit / 2 + 4) % 8);
        if digit / 2 != 4 {
            ring.push(at.map(Surd::whole));
        }
        at = [0, 1].map(|axis| at[axis] + COMPASS[next][axis]);
        heading = Some(next);
    }
    Silhouette::of_exact_ring(ring).expect("a snug outline encloses its pieces")
}
