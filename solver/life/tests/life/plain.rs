//! Reference implementations of the fast code: slow, and simple enough to check by reading.

use std::collections::{BTreeSet, HashMap};

use parlor_life::{Bounds, Cell, Pattern, Rule};

pub type Cells = BTreeSet<Cell>;

pub fn cells(pattern: &Pattern) -> Cells {
    pattern.cells().unwrap().into_iter().collect()
}

pub fn moved(cells: &Cells, x: i64, y: i64) -> Cells {
    cells
        .iter()
        .map(|cell| Cell::new(cell.x + x, cell.y + y))
        .collect()
}

pub fn at_origin(cells: &Cells) -> Cells {
    let corner = Bounds::of(cells.iter().copied()).map_or(Cell::default(), |bounds| bounds.first);
    moved(cells, -corner.x, -corner.y)
}

pub fn step(cells: &Cells, rule: Rule) -> Cells {
    let mut neighbours: HashMap<Cell, u8> = cells.iter().map(|&cell| (cell, 0)).collect();
    for cell in cells {
        for (bit, index) in [0, 1, 2, 3, 5, 6, 7, 8].into_iter().enumerate() {
            let neighbour = Cell::new(cell.x - (index % 3 - 1), cell.y - (index / 3 - 1));
            *neighbours.entry(neighbour).or_default() |= 1 << bit;
        }
    }
    let living = neighbours
        .into_iter()
        .filter(|(cell, bits)| rule.lives(cells.contains(cell), *bits));
    living.map(|(cell, _)| cell).collect()
}

/// Every generation in turn.
pub fn generations(pattern: &Pattern) -> impl Iterator<Item = Cells> + use<> {
    let rule = pattern.rule();
    std::iter::successors(Some(cells(pattern)), move |cells| Some(step(cells, rule)))
}

/// The eight rotations and reflections of `cells`, each at the origin.
pub fn orientations(cells: &Cells) -> impl Iterator<Item = Cells> {
    (0..8).map(|way| {
        let turn = |cell: &Cell| {
            let (x, y) = if way < 4 {
                (cell.x, cell.y)
            } else {
                (cell.y, cell.x)
            };
            Cell::new(x * [1, -1][way % 2], y * [1, -1][way / 2 % 2])
        };
        at_origin(&cells.iter().map(turn).collect())
    })
}

/// The canonical extended Wechsler encoding, which follows the prefix in an apgcode.
pub fn wechsler(phases: &[Cells]) -> String {
    let digit = |value: u32| char::from_digit(value, 36).unwrap();
    let encode = |cells: Cells| {
        let last = Bounds::of(cells.iter().copied()).unwrap().last;
        let strips = (0..=last.y).step_by(5).map(|top| {
            let column = |x| {
                (0..5)
                    .map(|row| u32::from(cells.contains(&Cell::new(x, top + row))) << row)
                    .sum()
            };
            let mut strip = String::from_iter((0..=last.x).map(column).map(digit))
                .trim_end_matches('0')
                .to_owned();
            // A # stands for the digit 0 after y, which must not be taken for an empty column.
            for zeros in (4..=39).rev() {
                strip = strip.replace(
                    &"0".repeat(zeros),
                    &format!("y{}", digit(zeros as u32 - 4)).replace('0', "#"),
                );
            }
            strip
                .replace("000", "x")
                .replace("00", "w")
                .replace('#', "0")
        });
        Vec::from_iter(strips).join("z")
    };
    let encodings = phases.iter().flat_map(orientations).map(encode);
    encodings
        .min_by_key(|text| (text.len(), text.clone()))
        .unwrap()
}
