//! Fitting figures on pages, in order and in rows.

use parlor_jobs::tangram::Puzzle;
use parlor_tangram::Point;

/// The longest leg at which it fits in `room`.
pub fn longest_leg(puzzle: &Puzzle, room: Point) -> f64 {
    let size = puzzle.size();
    (room.x / size.x).min(room.y / size.y)
}

/// Turned by `degrees`, and moved back into the corner.
pub fn turned(puzzle: &Puzzle, degrees: f64) -> Puzzle {
    let (sin, cos) = degrees.to_radians().sin_cos();
    let turn = |at: &Point| Point::new(at.x * cos - at.y * sin, at.x * sin + at.y * cos);
    let corner = |near: Point, at: Point| Point::new(near.x.min(at.x), near.y.min(at.y));
    let near = puzzle
        .rings
        .iter()
        .flatten()
        .map(turn)
        .reduce(corner)
        .unwrap_or_default();
    let mut moved = puzzle.clone();
    let rings = (moved.rings.iter_mut()).chain(moved.pieces.iter_mut().map(|it| &mut it.vertices));
    rings.flatten().for_each(|at| *at = turn(at) - near);
    moved
}

/// Upright if it fits in `room` so, and otherwise turned until it does. The error is the longest
/// leg at which it would.
pub fn fitted(puzzle: &Puzzle, leg: f64, room: Point) -> Result<Puzzle, f64> {
    let mut longest = 0.0f64;
    for degrees in [0, 90, 45, 135].into_iter().chain(1..180) {
        let turned = turned(puzzle, degrees.into());
        longest = longest.max(longest_leg(&turned, room));
        if longest >= leg {
            return Ok(turned);
        }
    }
    Err(longest)
}

/// The top-left corner of each box on each page, for boxes of these `sizes` at least `gap` apart in
/// `room`. Those of a row share their bottom edge.
pub fn pages(sizes: &[Point], room: Point, gap: f64) -> Vec<Vec<Point>> {
    let rows = runs(sizes, |it| it.x, room.x, gap);
    let height = |row: &&[Point]| row.iter().map(|it| it.y).fold(0.0, f64::max);
    let page = |rows: &[&[Point]]| {
        let spare = room.y - rows.iter().map(height).sum::<f64>() - gap * (rows.len() - 1) as f64;
        let between = (spare / rows.len() as f64).min(gap);
        let (mut corners, mut top) = (Vec::new(), between / 2.0);
        for row in rows {
            let spare =
                room.x - row.iter().map(|it| it.x).sum::<f64>() - gap * (row.len() - 1) as f64;
            let mut left = spare / (row.len() + 1) as f64;
            for size in *row {
                corners.push(Point::new(left, top + height(row) - size.y));
                left += size.x + gap + spare / (row.len() + 1) as f64;
            }
            top += height(row) + gap + between;
        }
        corners
    };
    runs(&rows, height, room.y, gap)
        .into_iter()
        .map(page)
        .collect()
}

/// Cuts `items` into runs that are no longer than `room`, unless one item is.
fn runs<T>(mut items: &[T], length: impl Fn(&T) -> f64, room: f64, gap: f64) -> Vec<&[T]> {
    let mut runs = Vec::new();
    while !items.is_empty() {
        let mut used = -gap;
        let fitting = items.iter().take_while(|it| {
            used += gap + length(it);
            used <= room
        });
        let (run, rest) = items.split_at(fitting.count().max(1));
        runs.push(run);
        items = rest;
    }
    runs
}
