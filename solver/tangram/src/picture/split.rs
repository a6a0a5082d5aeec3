//! Dividing a page into its figures.
//!
//! Groups of parts are joined nearest first, which is single-linkage clustering, and the largest
//! clusters that the pieces make are figures. But any triangle is a tangram at its own scale, so a
//! picture is only divided on good evidence that it is a page. Otherwise it is one figure.

use super::blob::{Blob, box_distance};
use super::group::{Group, area, bounds_of};
use super::region::Region;
use crate::geometry::shape::weighted_quantile;
use crate::{PieceSet, Reason, Split};

/// The figures of a page have areas within this factor of each other, if they share a scale.
const SAME_AREA: f64 = 1.15;
/// A smaller share of the usual figure's area is a part of a figure.
const MIN_FIGURE: f64 = 0.45;
/// The parts of one figure on a page are at most this many legs apart.
const MAX_GAP: f64 = 2.5;
/// A stray part this near a figure is taken to belong to it.
const NEAR: f64 = 1.2;

/// The blobs of one figure, and why a failure to solve it would prove nothing.
pub(super) type Division = Vec<(Group, Option<Reason>)>;

struct Page<'a> {
    blobs: &'a [Blob],
    pieces: &'a PieceSet,
    fits: &'a dyn Fn(&Group) -> bool,
    /// A blob of each group that is too intricate to be a figure by chance.
    intricate: Vec<usize>,
}

/// `fits` says whether the pieces make some of the blobs.
pub(super) fn figures(
    groups: Vec<Group>,
    blobs: &[Blob],
    (pieces, split): (&PieceSet, Split),
    fits: &dyn Fn(&Group) -> bool,
) -> Division {
    let is_intricate = |group: &&Group| {
        Region::of(&Vec::from_iter(group.iter().map(|&it| &blobs[it]))).is_intricate
    };
    let intricate = groups
        .iter()
        .filter(is_intricate)
        .map(|group| group[0])
        .collect();
    let (page, whole) = (
        Page {
            blobs,
            pieces,
            fits,
            intricate,
        },
        groups.concat(),
    );
    if groups.len() == 1 || split == Split::Never {
        return vec![(whole, None)];
    } else if split == Split::Always {
        let usual = page.usual_area(&groups);
        let (main, rest) = groups
            .into_iter()
            .partition(|it| page.area(it) >= MIN_FIGURE * usual);
        return page.with_strays(main, rest, usual, f64::INFINITY);
    }
    let (solved, rest) = page.solved_clusters(groups);
    if let ([only], []) = (&solved[..], &rest[..]) {
        return vec![(only.clone(), None)];
    }
    let (sure, unsure): (Vec<_>, Vec<_>) = solved.into_iter().partition(|it| page.is_intricate(it));
    let rest = [unsure, rest].concat();
    let usual = page.usual_area(if sure.is_empty() { &rest } else { &sure });
    let (main, strays): (Vec<_>, Vec<_>) =
        (page.joined(rest, usual).into_iter()).partition(|it| page.area(it) >= MIN_FIGURE * usual);
    let is_usual = |it: &&Group| (page.area(it) / usual).ln().abs() < SAME_AREA.ln();
    let alike = Vec::from_iter(sure.iter().chain(&main).filter(is_usual));
    let is_piece =
        |it: &Group| !page.is_intricate(it) && it.iter().all(|&it| blobs[it].is_simple());
    let is_page = sure.len() >= 2
        || (alike.len() >= 3 && !alike.iter().all(|it| is_piece(it)))
        || (sure.len() == 1 && alike.len() >= 2);
    if is_page {
        return page.with_strays([sure, main].concat(), strays, usual, NEAR);
    }
    let odd = main
        .iter()
        .chain(&strays)
        .flatten()
        .find(|&&it| !blobs[it].is_angular());
    let doubt = match odd.map(|&it| blobs[it].inner_point()) {
        _ if sure.len() + main.iter().filter(|it| page.is_intricate(it)).count() > 1 => {
            Some(Reason::SeveralFigures)
        }
        Some(at) if sure.len() + main.len() + strays.len() > 1 => Some(Reason::StrayPart { at }),
        _ => None,
    };
    vec![(whole, doubt)]
}

impl Page<'_> {
    fn area(&self, group: &Group) -> f64 {
        area(group, self.blobs)
    }

    fn usual_area(&self, groups: &[Group]) -> f64 {
        let areas = groups.iter().map(|it| self.area(it));
        weighted_quantile(areas.map(|it| (it, it)), 0.6).unwrap_or(0.0)
    }

    fn is_intricate(&self, group: &Group) -> bool {
        group.iter().any(|it| self.intricate.contains(it))
    }

    /// Exact where their boxes are near, which is where it matters.
    fn gap(&self, a: &Group, b: &Group) -> f64 {
        let apart = box_distance(bounds_of(a, self.blobs), bounds_of(b, self.blobs));
        if apart * apart > self.area(a).max(self.area(b)) {
            return apart;
        }
        let pairs = a.iter().flat_map(|&a| b.iter().map(move |&b| (a, b)));
        let gaps = pairs.map(|(a, b)| self.blobs[a].distance(&self.blobs[b]));
        gaps.fold(f64::INFINITY, f64::min)
    }

    /// Joins groups, nearest first, by Kruskal's method. `join` is given the indices of two
    /// clusters, their blobs and their gap, and says whether the second is added to the first.
    fn link(
        &self,
        mut groups: Vec<Group>,
        mut join: impl FnMut([usize; 2], [&Group; 2], f64) -> bool,
    ) -> Vec<Group> {
        let pairs = (0..groups.len()).flat_map(|a| (0..a).map(move |b| [b, a]));
        let mut pairs =
            Vec::from_iter(pairs.map(|[a, b]| (self.gap(&groups[a], &groups[b]), [a, b])));
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut cluster = Vec::from_iter(0..groups.len());
        for (gap, pair) in pairs {
            let [a, b] = pair.map(|it| cluster[it]);
            if a != b && join([a, b], [&groups[a], &groups[b]], gap) {
                cluster
                    .iter_mut()
                    .filter(|it| **it == b)
                    .for_each(|it| *it = a);
                let added = std::mem::take(&mut groups[b]);
                groups[a].extend(added);
            }
        }
        groups.retain(|it| !it.is_empty());
        groups
    }

    /// The largest clusters that the pieces make, and the groups that are in none of them.
    fn solved_clusters(&self, groups: Vec<Group>) -> (Vec<Group>, Vec<Group>) {
        let count = self.pieces.pieces().count();
        let may_fit = |group: &Group| group.len() <= count && (self.fits)(group);
        let whole = groups.concat();
        if may_fit(&whole) {
            return (vec![whole], Vec::new());
        }
        let mut within = Vec::from_iter(groups.iter().map(|it| vec![(may_fit(it), it.clone())]));
        self.link(groups, |[a, b], [own, other], _| {
            let (both, added) = ([&own[..], other].concat(), std::mem::take(&mut within[b]));
            within[a].extend(added);
            // Two intricate figures are not the parts of one.
            let sure = within[a]
                .iter()
                .filter(|it| it.0 && self.is_intricate(&it.1));
            if sure.count() < 2 && may_fit(&both) {
                within[a] = vec![(true, both)];
            }
            true
        });
        let (solved, rest): (Vec<_>, Vec<_>) = within.into_iter().flatten().partition(|it| it.0);
        [solved, rest]
            .map(|all| Vec::from_iter(all.into_iter().map(|it| it.1)))
            .into()
    }

    /// Joins near groups as long as they have no more than the `usual` area of a figure.
    fn joined(&self, groups: Vec<Group>, usual: f64) -> Vec<Group> {
        let leg = (usual / self.pieces.area()).sqrt();
        self.link(groups, |_, [a, b], gap| {
            gap < MAX_GAP * leg && self.area(a) + self.area(b) < SAME_AREA * usual
        })
    }

    /// Adds each stray to the nearest figure, if that is within `reach` legs. Any other stands
    /// alone, and is not solved.
    fn with_strays(
        &self,
        main: Vec<Group>,
        strays: Vec<Group>,
        usual: f64,
        reach: f64,
    ) -> Division {
        let leg = (usual / self.pieces.area()).sqrt();
        let mut figures = Division::from_iter(main.iter().map(|it| (it.clone(), None)));
        for stray in strays {
            let gaps = main.iter().map(|it| self.gap(it, &stray)).enumerate();
            let nearest = gaps.min_by(|a, b| a.1.total_cmp(&b.1));
            let at = self.blobs[stray[0]].inner_point();
            match nearest.filter(|it| it.1 < reach * leg) {
                Some((index, _)) => {
                    let is_odd = !self.blobs[stray[0]].is_angular();
                    figures[index].1 = is_odd.then_some(Reason::StrayPart { at });
                    figures[index].0.extend(stray);
                }
                None => figures.push((stray, Some(Reason::LonePart))),
            }
        }
        self.in_reading_order(figures)
    }

    /// Row by row from the top, and from the left within a row.
    fn in_reading_order(&self, mut figures: Division) -> Division {
        let bounds = |it: &(Group, _)| bounds_of(&it.0, self.blobs);
        figures.sort_by(|a, b| bounds(a)[0].y.total_cmp(&bounds(b)[0].y));
        let mut ordered = Vec::new();
        while let Some([top, bottom]) = figures.first().map(bounds) {
            let is_in_row = |it: &mut (Group, _)| {
                let [low, high] = bounds(it);
                let shared = high.y.min(bottom.y) - low.y;
                shared >= 0.3 * (high.y - low.y).min(bottom.y - top.y)
            };
            let mut row = Vec::from_iter(figures.extract_if(.., is_in_row));
            row.sort_by(|a, b| bounds(a)[0].x.total_cmp(&bounds(b)[0].x));
            ordered.extend(row);
        }
        ordered
    }
}
