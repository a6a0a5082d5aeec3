//! When the things in a model are far enough apart, and stay so, for the induction to hold.

use std::collections::BTreeMap;

use super::model::Model;
use crate::engine::Budget;
use crate::{Cell, LimitExceeded};

/// Cells with one shift are taken in squares 2^9 across, so that growth can pass between them.
const SQUARE_LEVEL: u32 = 9;

/// Cells that after `n` periods lie within their hull, moved by `n` times a mean of their shifts.
struct Element {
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
    let element = |cells: &[Cell], shifts| Element {
        hull: hull(cells),
        shifts,
    };
    let mut elements = Vec::from_iter(lines.iter().map(|line| element(&line.cells, line.shifts)));
    for &shift in &model.shifts {
        let mut squares: BTreeMap<_, Vec<Cell>> = BTreeMap::new();
        for cell in model.cells_with(shift) {
            squares
                .entry((cell.x >> SQUARE_LEVEL, cell.y >> SQUARE_LEVEL))
                .or_default()
                .push(cell);
        }
        elements.extend(squares.values().map(|cells| element(cells, [shift; 2])));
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
    for (index, a) in elements.iter().enumerate() {
        budget.spend(64 * index as u64)?;
        for b in elements[..index]
            .iter()
            .filter(|b| !b.shifts.iter().any(|shift| a.shifts.contains(shift)))
        {
            let parted = directions(a, b).filter_map(|direction| parting(a, b, direction, margin));
            let Some(parted) = parted.min() else {
                return Ok(None);
            };
            first = first.max(parted);
        }
    }
    Ok(Some(first))
}

/// The compass, and along and across each difference of two shifts.
fn directions(a: &Element, b: &Element) -> impl Iterator<Item = Cell> {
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
fn parting(a: &Element, b: &Element, direction: Cell, margin: i128) -> Option<u128> {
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

/// The corners of the convex hull of cells in reading order, by Andrew's monotone chain.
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
