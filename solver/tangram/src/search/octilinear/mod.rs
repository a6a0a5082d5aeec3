//! A quick form of the tolerant search, for outlines whose edges all run at multiples of 45° to one
//! another, as most do.
//!
//! Every piece then runs that way too, so one table look-up tells which poses overlap a given edge
//! or piece. That makes forward checking cheap (Haralick and Elliott, 1980, *Increasing tree search
//! efficiency for constraint satisfaction problems*): each convex corner keeps the poses that still
//! fit it, the search branches on the corner with fewest, and a corner with none ends the branch.
//!
//! Like a pass of [`tolerant`](super::tolerant), which is its plain twin, it only proposes layouts.

mod octagon;
mod outline;
mod poses;

use std::ops::ControlFlow;

pub(crate) use poses::Poses;

use super::tolerant::{Target, Visit, needs_repair};
use super::{Budget, Halt};
use crate::Point;
use crate::pieces::Tile;
use octagon::{Octagon, Spot, Wedge, project, unit};
use outline::Outline;
use poses::moved;

/// The slack of the first pass, which finds the true tiling of a figure that has one. In legs.
const TIGHT_SLACK: f64 = 0.004;
/// That of the second. Pieces lie flush with their corners, so the errors of a whole row come together
/// at its last piece. With more, the small triangle would touch everything around it.
const LOOSE_SLACK: f64 = 0.28;
/// Above this, pieces nearly fit where they miss by more than that.
const MAX_TOLERANCE: f64 = 0.05;

/// Passes layouts to `visit`. Continues with `true` if those were all that the figure has, and with
/// `false` if the general search may find more.
pub(crate) fn search(
    target: &Target,
    budget: &mut Budget,
    visit: Visit,
) -> ControlFlow<Halt, bool> {
    let tight = TIGHT_SLACK.max(0.4 * target.tolerance.min(MAX_TOLERANCE));
    let (Some(poses), Some(outline)) = (target.set.octilinear_poses(), Outline::new(target, tight))
    else {
        return ControlFlow::Continue(false);
    };
    let mut pass = Pass {
        poses,
        tiles: target.set.poses(),
        axis: outline.axis,
        slack: tight as f32,
        edges: outline.edges.len(),
        shapes: outline.edges,
        wedges: outline.wedges,
        parts: Default::default(),
        unused: target.set.counts().to_vec(),
        laid: Vec::with_capacity(target.set.pieces().count()),
        is_complete: true,
        budget,
        visit,
    };
    let corners = pass.wedges.clone();
    pass.fill(0, u32::MAX)?;
    let may_refuse = outline.is_regular && target.tolerance <= MAX_TOLERANCE;
    if !may_refuse || needs_repair(&target.rings, target.set.area(), target.tolerance) {
        return ControlFlow::Continue(false);
    }
    (pass.slack, pass.wedges, pass.is_complete) = (LOOSE_SLACK as f32, corners, true);
    pass.fill(0, u32::MAX)?;
    ControlFlow::Continue(pass.is_complete)
}

struct Pass<'a> {
    poses: &'a Poses,
    tiles: &'a [Tile],
    axis: Point,
    /// Things this near count as touching, and a piece may reach this far into another.
    slack: f32,
    /// So many edges of the outline, and then the pieces that are laid.
    edges: usize,
    shapes: Vec<Octagon>,
    /// The wedges at each depth, one list after another.
    wedges: Vec<Wedge>,
    /// Scratch space for the wedges at one vertex.
    parts: [Vec<Wedge>; 2],
    unused: Vec<u8>,
    /// Each pose, with its spot and turn.
    laid: Vec<(usize, Spot, u8)>,
    /// Whether there has always been a corner to branch on.
    is_complete: bool,
    budget: &'a mut Budget,
    visit: Visit<'a>,
}

impl Pass<'_> {
    /// Tries each of the poses `left` in the best corner among the wedges from `start` on.
    fn fill(&mut self, start: usize, left: u32) -> ControlFlow<Halt> {
        let Some((corner, mut open)) = self.choose(start, left) else {
            self.is_complete = false;
            return ControlFlow::Continue(());
        };
        let end = self.wedges.len();
        while open != 0 {
            let index = open.trailing_zeros() as usize;
            open &= open - 1;
            self.budget.spend(8 * self.shapes.len())?;
            let kind = self.poses.all[index].kind;
            self.laid.push((index, corner.at, corner.first));
            self.unused[kind] -= 1;
            let left = left & !(self.poses.by_kind[kind] * u32::from(self.unused[kind] == 0));
            if self.unused.iter().all(|&count| count == 0) {
                self.propose()?;
            } else if let Some(piece) = self.lay(start..end, index, corner, left) {
                self.shapes.push(piece);
                self.fill(end, left)?;
                self.shapes.pop();
            }
            self.wedges.truncate(end);
            self.unused[kind] += 1;
            self.laid.pop();
        }
        ControlFlow::Continue(())
    }

    /// The convex corner that fewest of the poses `left` fit, with those.
    fn choose(&mut self, start: usize, left: u32) -> Option<(Wedge, u32)> {
        let mut best: Option<(Wedge, u32)> = None;
        // What is known already may make the rest needless.
        for is_known in [true, false] {
            for wedge in self.wedges[start..]
                .iter_mut()
                .filter(|it| it.width < 4 && it.poses.is_some() == is_known)
            {
                if best.is_some_and(|best| best.1.count_ones() <= u32::from(!is_known)) {
                    return best;
                }
                let fitting = || {
                    let probe = Poses::probe(wedge.at, self.slack);
                    let blocked =
                        |all, shape| all | self.poses.overlapping(probe, wedge.first, shape);
                    self.poses.by_width[usize::from(wedge.width)]
                        & !self.shapes.iter().fold(0, blocked)
                };
                let open = left & wedge.poses.unwrap_or_else(fitting);
                wedge.poses = Some(open);
                if best.is_none_or(|best| open.count_ones() < best.1.count_ones()) {
                    best = Some((*wedge, open));
                }
            }
        }
        best
    }

    /// Adds the wedges that are left of those `before` when the pose `index` is laid in `corner`, and
    /// returns its shape. `None` if none of the poses `left` then fits one of the corners.
    fn lay(
        &mut self,
        before: std::ops::Range<usize>,
        index: usize,
        corner: Wedge,
        left: u32,
    ) -> Option<Octagon> {
        let (pose, turn) = (&self.poses.all[index], corner.first);
        let piece = pose.laid(corner.at, turn);
        // The first octant of each vertex that lies in a wedge.
        let mut used = 0;
        for index in before {
            let mut wedge = self.wedges[index];
            if let Some(covered) = piece
                .covered(project(wedge.at), self.slack)
                .filter(|it| it & wedge.octants() != 0)
            {
                used |= (covered & !covered.rotate_left(1)) * u8::from(covered.count_ones() < 4);
                wedge.cut(&piece, covered, &mut self.wedges);
                continue;
            }
            if let Some(poses) = &mut wedge.poses {
                *poses &= left
                    & !self.poses.overlapping(
                        Poses::probe(wedge.at, self.slack),
                        wedge.first,
                        &piece,
                    );
                (*poses != 0).then_some(())?;
            }
            self.wedges.push(wedge);
        }
        for &(vertex, [leaving, coming]) in &pose.vertices {
            if used >> ((leaving + turn) % 8) & 1 == 1 {
                continue;
            }
            let around = Wedge::new(
                moved(vertex, corner.at, turn),
                coming + turn + 4,
                leaving + turn,
            );
            let (at, [parts, rest]) = (project(around.at), &mut self.parts);
            parts.clear();
            parts.push(around);
            for (index, shape) in self.shapes.iter().enumerate() {
                let Some(covered) = shape.covered(at, self.slack) else {
                    continue;
                };
                if index >= self.edges || (shape.is_beside(at) && covered & !around.octants() == 0)
                {
                    rest.clear();
                    for part in &*parts {
                        match part.octants() & covered {
                            0 => rest.push(*part),
                            _ => part.cut(shape, covered, rest),
                        }
                    }
                    std::mem::swap(parts, rest);
                }
            }
            self.wedges.extend_from_slice(parts);
        }
        Some(piece)
    }

    fn propose(&mut self) -> ControlFlow<Halt> {
        let point = |[x, y]: Spot| Point::new(x.into(), y.into()).rotated(self.axis);
        let tile = |&(index, at, turn): &(usize, Spot, u8)| {
            self.tiles[index].moved(Point::default(), point(unit(turn)).unit(), point(at))
        };
        (self.visit)(&Vec::from_iter(self.laid.iter().map(tile)))
    }
}

#[test]
fn the_general_search_finds_no_fit_for_what_this_refutes() {
    use super::tolerant::{self, MARGIN, Relaxation};
    use crate::{Generator, PieceSet, Style};
    let (sets, mut refuted) = ([PieceSet::tangram(), PieceSet::sei_shonagon()], 0);
    for number in 0..400 {
        let [made, asked] = [number % 4 != 0, number % 8 < 2].map(|it| &sets[usize::from(it)]);
        let figures = Generator::new(3)
            .with_pieces(made.clone())
            .with_style(Style::Lattice);
        let figure = figures.figure(number).unwrap().silhouette;
        let tolerance = [0.05, 0.03, 0.01][number as usize % 3];
        let target = Target::new(&figure, asked, 1.0, tolerance, Default::default());
        let budget = &mut Budget::new(u64::MAX, crate::work::MAX_WORK);
        let fits: Visit =
            &mut |tiles| match Relaxation::new(&target, tiles).relax(MARGIN * tolerance) {
                Ok(_) => ControlFlow::Break(Halt::Done),
                Err(_) => ControlFlow::Continue(()),
            };
        let outcome = search(&target, budget, fits);
        assert!(made != asked || outcome.is_break(), "{number}");
        if outcome == ControlFlow::Continue(true) {
            assert!(
                tolerant::search(&target, budget, fits).is_continue(),
                "{number}"
            );
            refuted += 1;
        }
    }
    assert!(refuted > 60, "{refuted}");
}
