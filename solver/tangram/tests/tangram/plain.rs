//! The plain twin of the verifier, which measures faults at sample points.

use parlor_tangram::{PieceSet, Placed, Point, Silhouette};

pub fn sides(ring: &[Point]) -> impl Iterator<Item = (Point, Point)> {
    ring.iter()
        .copied()
        .zip(ring.iter().copied().cycle().skip(1))
}

/// The length of the shortest move that parts two convex polygons.
pub fn overlap(a: &[Point], b: &[Point]) -> f64 {
    let along_normal = |(from, to): (Point, Point)| {
        let step = to - from;
        let span = |ring: &[Point]| {
            let shadows = ring
                .iter()
                .map(|point| (point.x * step.y - point.y * step.x) / step.x.hypot(step.y));
            shadows.fold((f64::MAX, f64::MIN), |(low, high), x| {
                (low.min(x), high.max(x))
            })
        };
        (span(a).1 - span(b).0).min(span(b).1 - span(a).0)
    };
    sides(a)
        .chain(sides(b))
        .map(along_normal)
        .fold(f64::MAX, f64::min)
}

/// The distance from `point` to the region that `rings` enclose by the even-odd rule.
fn distance(rings: &[Vec<Point>], point: Point) -> f64 {
    let (mut inside, mut least) = (false, f64::MAX);
    for (from, to) in rings.iter().flat_map(|ring| sides(ring)) {
        let (step, offset) = (to - from, point - from);
        inside ^= (from.y > point.y) != (to.y > point.y) && offset.x < step.x * offset.y / step.y;
        let share = (offset.x * step.x + offset.y * step.y) / (step.x * step.x + step.y * step.y);
        let gap = offset - step * share.clamp(0.0, 1.0);
        least = least.min(gap.x * gap.x + gap.y * gap.y);
    }
    if inside { 0.0 } else { least.sqrt() }
}

/// Whether `pieces` are those of `set` in order, with the right distances between their vertices.
pub fn are_the_set(pieces: &[Placed], set: &PieceSet, unit: f64) -> bool {
    let distances = |ring: &[Point]| {
        let from = |a: Point| ring.iter().map(move |b| (a.x - b.x).hypot(a.y - b.y));
        let mut all: Vec<f64> = ring.iter().copied().flat_map(from).collect();
        all.sort_by(f64::total_cmp);
        all
    };
    let has_its_shape = |placed: &Placed| {
        let [found, model] = [&placed.vertices, placed.piece.outline()].map(distances);
        found.len() == model.len()
            && found
                .iter()
                .zip(model)
                .all(|(a, b)| (a / unit - b).abs() <= 1e-3)
    };
    pieces.iter().map(|placed| &placed.piece).eq(set.pieces()) && pieces.iter().all(has_its_shape)
}

/// The least tolerance, in the silhouette's units, that `pieces` meet at points `spacing` apart.
/// The true figure is larger by at most `1.5 * spacing`.
pub fn least_tolerance(silhouette: &Silhouette, pieces: &[Placed], spacing: f64) -> f64 {
    let rings = pieces
        .iter()
        .map(|placed| &placed.vertices)
        .chain(silhouette.rings());
    let mut samples = Vec::new();
    for (from, to) in rings.flat_map(|ring| sides(ring)) {
        let steps = ((to.x - from.x).hypot(to.y - from.y) / spacing).ceil();
        samples
            .extend((0..steps as u32).map(|step| from + (to - from) * (f64::from(step) / steps)));
    }
    let [low, high] = silhouette.bounds();
    for column in 0..=((high.x - low.x) / spacing) as u32 {
        let rows = 0..=((high.y - low.y) / spacing) as u32;
        samples.extend(rows.map(|row| low + Point::new(column.into(), row.into()) * spacing));
    }
    let mut worst = 0.0f64;
    for point in samples {
        let to_piece = |placed: &Placed| distance(std::slice::from_ref(&placed.vertices), point);
        let to_pieces = pieces.iter().map(to_piece).fold(f64::MAX, f64::min);
        let to_silhouette = distance(silhouette.rings(), point);
        if to_pieces.min(to_silhouette) < 1e-12 {
            worst = worst.max(to_pieces).max(to_silhouette);
        }
    }
    for (index, a) in pieces.iter().enumerate() {
        for b in &pieces[..index] {
            worst = worst.max(overlap(&a.vertices, &b.vertices) / 2.0);
        }
    }
    worst
}
