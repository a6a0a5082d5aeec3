//! The least and the greatest isotropic rule under which a pattern does just the same.
//!
//! Each neighbourhood that ever occurs fixes one transition, and the others are free. The limits here
//! were chosen by hand.

use super::Fate;
use crate::engine::{Budget, Grid, Kernel};
use crate::shape::Bitmap;
use crate::{Bounds, Pattern, Rule};

/// The most words of 64 cells in one generation, and in all together.
const MAX_FRAME: u64 = 1 << 20;
const MAX_WORDS: u64 = 1 << 25;
const FIRST_MARGIN: i64 = 8;

/// Which blocks of 3 by 3 cells have occurred, each as nine bits in reading order.
struct Blocks {
    seen: [bool; 512],
    /// The last generation, and where the newest differs from it.
    before: Vec<u64>,
    changed: Vec<u64>,
}

impl Blocks {
    fn new() -> Self {
        Self {
            seen: [false; 512],
            before: Vec::new(),
            changed: Vec::new(),
        }
    }

    /// Notes the block around each cell of `inside`, or of all but the outermost cells. A block in which
    /// nothing has changed is known already.
    fn add(&mut self, now: &Bitmap, inside: Option<&Bitmap>) {
        let (words, stride) = (now.words(), now.stride());
        self.before.resize(words.len(), 0);
        self.changed.clear();
        self.changed.extend(
            words
                .iter()
                .zip(&mut self.before)
                .map(|(&word, old)| word ^ std::mem::replace(old, word)),
        );
        let column = |index: usize| {
            let at = |index: usize| self.changed.get(index).copied().unwrap_or(0);
            at(index.wrapping_sub(stride)) | at(index) | at(index.wrapping_add(stride))
        };
        let (mut west, mut own) = (0, column(0));
        for index in 0..words.len() {
            let east = column(index + 1);
            let mut cells = own | own << 1 | own >> 1 | west >> 63 | east << 63;
            (west, own) = (own, east);
            cells &= inside.map_or(!0, |it| it.words()[index]);
            if cells == 0 {
                continue;
            }
            let rows = [index.wrapping_sub(stride), index, index + stride].map(|index| {
                let at = |index: usize| u128::from(words.get(index).copied().unwrap_or(0));
                at(index.wrapping_sub(1)) >> 63 | at(index) << 1 | at(index.wrapping_add(1)) << 65
            });
            while cells != 0 {
                let [above, level, below] =
                    rows.map(|it| (it >> cells.trailing_zeros()) as usize & 7);
                self.seen[above | level << 3 | below << 6] = true;
                cells &= cells - 1;
            }
        }
    }
}

fn on_board(mut grid: Grid, kernel: &Kernel, last: u64) -> Option<Blocks> {
    let mut blocks = Blocks::new();
    let words = grid.bitmaps()[0].words().len() as u64;
    for _ in 0..=Some(last).filter(|it| it.saturating_mul(words) <= MAX_WORDS)? {
        let [now, inside] = grid.bitmaps();
        blocks.add(now, Some(inside));
        grid.step(kernel, &Budget::unlimited()).ok()?;
    }
    Some(blocks)
}

fn on_plane(pattern: &Pattern, mut frame: Bounds, kernel: &Kernel, last: u64) -> Option<Blocks> {
    let (mut blocks, mut margin, mut words) = (Blocks::new(), FIRST_MARGIN, 0);
    let (mut shape, mut generation) = (pattern.snapshot.shape().ok()?, 0);
    // The frame grows whenever the pattern comes near its edge.
    loop {
        frame = frame.join(shape.bounds()?).grown(margin);
        let size = Some(Bitmap::words_for(frame.size())).filter(|&it| it <= MAX_FRAME)?;
        (words + size.checked_mul(last + 1 - generation)? <= MAX_WORDS).then_some(())?;
        let mut now = Bitmap::of(&shape, frame);
        let (mut next, room) = (now.clone(), frame.plus(frame.first.times(-1)).grown(-2));
        blocks.before.clear();
        while now.bounds().is_none_or(|it| room.holds(it)) {
            blocks.add(&now, None);
            if generation == last {
                return Some(blocks);
            }
            kernel.step(&now, &mut next);
            std::mem::swap(&mut now, &mut next);
            (generation, words) = (generation + 1, words + size);
        }
        let mut reached = now.shape();
        reached.shift(frame.first);
        (shape, margin) = (reached.into(), margin + margin / 2);
        frame = shape.bounds()?;
    }
}

pub(super) fn of(pattern: &Pattern, fate: &Fate) -> Option<[Rule; 2]> {
    let (rule, last) = (pattern.rule, fate.last_new_generation?);
    // The first phase need not be run again, and in Life most are repeated turned or mirrored.
    let cycle = fate.cycle.as_ref().filter(|it| it.knows_symmetries);
    let last = cycle
        .and_then(|it| Some(fate.settles_at? + it.modulus.get()? - 1))
        .unwrap_or(last);
    let kernel = (rule.is_isotropic() && pattern.population() <= (64 * MAX_FRAME).into())
        .then(|| Kernel::new(rule))?;
    let blocks = match (rule.finite_board(), pattern.bounds().ok()?) {
        (_, None) => Blocks::new(),
        (Some(board), _) => on_board(
            Grid::new(board, &*pattern.snapshot.shape().ok()?),
            &kernel,
            last,
        )?,
        (None, Some(bounds)) => on_plane(pattern, bounds, &kernel, last)?,
    };
    let seen = (0..512).filter(|&block| blocks.seen[block]);
    Some(rule.range(seen.map(|block| (block >> 4 & 1 == 1, (block & 15 | block >> 5 << 4) as u8))))
}
