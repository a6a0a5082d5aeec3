//! Putting a file's cells on a finite board, where Golly puts them.

use super::{Contents, Line};
use crate::shape::Shape;
use crate::{Bounds, Cell, ParseError};

/// Golly's macrocell files have each cell one row higher than its other formats do.
pub(super) const MACROCELL_STEP: Cell = Cell::new(0, 1);

/// The place that a comment such as `#CXRLE Pos=-4,2` gives the first cell of the text.
pub(super) fn position(line: Line) -> Option<Cell> {
    let fields = line.after("#CXRLE").or(line.after("!CXRLE"))?;
    let (x, y) = fields
        .split_whitespace()
        .find_map(|it| it.strip_prefix("Pos="))?
        .split_once(',')?;
    Some(Cell::new(
        x.parse::<i32>().ok()?.into(),
        y.parse::<i32>().ok()?.into(),
    ))
}

/// The comment that keeps the place of `shape`, after its mark.
pub(super) fn comment(shape: &Shape) -> String {
    let corner = shape.bounds().map_or(Cell::default(), |it| it.first);
    format!("CXRLE Pos={},{}\n", corner.x, corner.y)
}

fn centring([width, height]: [u64; 2]) -> Cell {
    Cell::new(-((width / 2) as i64), -((height / 2) as i64))
}

/// Errors are reported at `top`.
pub(super) fn place(contents: &mut Contents, board: Bounds, top: Line) -> Result<(), ParseError> {
    let off_the_board = || {
        let [width, height] = board.size();
        top.error(
            0,
            format!("the pattern does not lie within its board of {width} by {height} cells"),
        )
    };
    let Some(bounds) = contents.snapshot.bounds().map_err(|_| off_the_board())? else {
        return Ok(());
    };
    let fits = |size: &[u64; 2]| {
        size.iter()
            .zip(board.size())
            .all(|(side, most)| (1..=most).contains(side))
    };
    let step = match (contents.position, contents.stated_size) {
        (Some(position), _) => position,
        (None, Some(size)) => Some(size).filter(fits).map_or(board.first, centring),
        (None, None) => centring(bounds.size()).minus(bounds.first),
    };
    if !board.holds(bounds.plus(step)) {
        return Err(off_the_board());
    }
    let mut shape = Shape::clone(&*contents.snapshot.shape().map_err(|it| top.error(0, it))?);
    shape.shift(step);
    contents.snapshot = shape.into();
    Ok(())
}
