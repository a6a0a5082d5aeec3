//! The inductive step of the growth proof: finding the period from which groups of cells with no
//! shift in common stay far enough apart. Each pair is tested for a separating axis between their
//! moving convex hulls.

use std::collections::BTreeMap;

use super::model::Model;
use crate::engine::Budget;
use crate::{Cell, LimitExceeded};

/// Cells with one shift are grouped in squares 2^9 across, so that a line can pass between groups.
const SQUARE_LEVEL: u32 = 9;

/// A group of cells. After `n` periods they lie within their convex hull, translated by `n` times
/// some weighted mean of their shifts.
struct CellGroup {
    hull: Vec<Cell>,
    /// The same twice, unless the cells draw a line.
    shifts: [Cell; 2],
}

/// The first period from which any window that light can cross in `period` generations holds only
/// cells with a shift in common. `None` if none is found.
pub(super) fn first_period(
    model: &Model,
    period: u64,
    budget: &Budget,
) -> Result<Option<u128>, LimitExceeded> {
    let lines = model.lines();
    // Three lines in a triangle have a shift in common two by two, and yet none all together.
    let is_line = |shifts: [Cell; 2]| lines.iter().any(|line| line.shifts == shifts);
    let closes = |[a, b]: [Cell; 2]| {
        model
            .shifts
            .iter()
            .any(|&c| is_line([b, c]) && is_line([a, c]))
    };
    if lines.is_empty() || lines.iter().any(|line| closes(line.shifts)) {
        return Ok(None);
    }
    let group = |cells: &[Cell], shifts| CellGroup {
        hull: hull(cells),
        shifts,
    };
    let mut groups = Vec::from_iter(lines.iter().map(|line| group(&line.cells, line.shifts)));
    for &shift in &model.shifts {
        let mut squares: BTreeMap<_, Vec<Cell>> = BTreeMap::new();
        for cell in model.cells_with(shift) {
            squares
                .entry((cell.x >> SQUARE_LEVEL, cell.y >> SQUARE_LEVEL))
                .or_default()
                .push(cell);
        }
        groups.extend(squares.values().map(|cells| group(cells, [shift; 2])));
    }
    // A cell's next period depends on cells up to `period` away. A cell that lacks the shift in
    // question is out of place by at most two shifts. The window reaches that far on either side.
    let longest = model
        .shifts
        .iter()
        .map(|shift| shift.x.abs().max(shift.y.abs()))
        .max();
    let margin = 2 * (i128::from(period) + 2 * i128::from(longest.unwrap_or(0)));
    let mut first = 0;
    for (index, a) in groups.iter().enumerate() {
        budget.spend(64 * index as u64)?;
        for b in groups[..index]
            .iter()
            .filter(|b| !b.shifts.iter().any(|shift| a.shifts.contains(shift)))
        {
            let separated =
                directions(a, b).filter_map(|direction| separation_time(a, b, direction, margin));
            let Some(separated) = separated.min() else {
                return Ok(None);
            };
            first = first.max(separated);
        }
    }
    Ok(Some(first))
}

/// The candidate axes: orthogonal, diagonal, and along and across each difference of two shifts.
fn directions(a: &CellGroup, b: &CellGroup) -> impl Iterator<Item = Cell> {
    let ([p, q], [r, s]) = (a.shifts, b.shifts);
    let differences =
        [(p, q), (r, s), (p, r), (p, s), (q, r), (q, s)].map(|(from, to)| to.minus(from));
    let axes = differences
        .into_iter()
        .chain([Cell::new(1, 0), Cell::new(1, 1)]);
    (axes.filter(|&axis| axis != Cell::default()))
        .flat_map(|axis| [axis, Cell::new(axis.y, -axis.x)])
        .flat_map(|axis| [axis, axis.times(-1)])
}

/// The first period from which `b` is for ever more than `margin` cells beyond `a` in `direction`.
fn separation_time(a: &CellGroup, b: &CellGroup, direction: Cell, margin: i128) -> Option<u128> {
    let along = |cell: &Cell| {
        i128::from(cell.x) * i128::from(direction.x) + i128::from(cell.y) * i128::from(direction.y)
    };
    let lead = |behind: &[Cell], ahead: &[Cell]| {
        Some(ahead.iter().map(along).min()? - behind.iter().map(along).max()?)
    };
    let speed = u128::try_from(lead(&a.shifts, &b.shifts)?).ok()?;
    let missing =
        margin * i128::from(direction.x.abs() + direction.y.abs()) + 1 - lead(&a.hull, &b.hull)?;
    match u128::try_from(missing) {
        Ok(missing @ 1..) => (speed > 0).then(|| missing.div_ceil(speed)),
        _ => Some(0),
    }
}

/// The vertices of the convex hull of cells in reading order, by the monotone chain algorithm (A.
/// M. Andrew, 1979, "Another efficient algorithm for convex hulls in two dimensions").
fn hull(cells: &[Cell]) -> Vec<Cell> {
    let chain = |cells: &mut dyn Iterator<Item = &Cell>| {
        let mut corners: Vec<Cell> = Vec::new();
        for &cell in cells {
            while let [.., before, last] = corners[..] {
                let (a, b) = (last.minus(before), cell.minus(before));
                if i128::from(a.x) * i128::from(b.y) > i128::from(a.y) * i128::from(b.x) {
                    break;
                }
                corners.pop();
            }
            corners.push(cell);
        }
        corners
    };
    [chain(&mut cells.iter()), chain(&mut cells.iter().rev())].concat()
}
