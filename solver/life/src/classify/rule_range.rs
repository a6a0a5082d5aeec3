//! The least and the greatest isotropic rule under which a pattern does just the same.
//!
//! Each neighbourhood that ever occurs fixes one transition, and the others are free. The limits here
//! were chosen by hand.

use fearless_simd::dispatch;

use super::Fate;
use crate::engine::{Budget, Grid, Kernel};
use crate::shape::Bitmap;
use crate::{Bounds, Pattern, Rule};

/// The most words of 64 cells in one generation, and in all together.
const MAX_FRAME: u64 = 1 << 20;
const MAX_WORDS: u64 = 1 << 25;
const FIRST_MARGIN: i64 = 8;
/// After so many words, it pays to look only at the cells that may show something new.
const FILTER_FROM: u64 = 256;

/// Which blocks of 3 by 3 cells have occurred, each as nine bits in reading order.
struct Blocks {
    seen: [bool; 512],
    /// The last generation, and scratch space for the cells whose blocks differ from it.
    before: Vec<u64>,
    changed: Vec<u64>,
    touched: Vec<u64>,
}

impl Blocks {
    fn new() -> Self {
        Self {
            seen: [false; 512],
            before: Vec::new(),
            changed: Vec::new(),
            touched: Vec::new(),
        }
    }

    /// The least and the greatest rule that agree with `rule` on these blocks.
    fn range(&self, rule: Rule) -> [Rule; 2] {
        let seen = (0..512).filter(|&block| self.seen[block]);
        rule.range(seen.map(|block| (block >> 4 & 1 == 1, (block & 15 | block >> 5 << 4) as u8)))
    }

    /// A step that leaves alive at least those cells whose blocks would narrow the range.
    fn filter(&self) -> Kernel {
        Kernel::new(Rule::counts_that_differ(self.range(Rule::LIFE)))
    }

    /// Notes the block around each cell of `chosen`, or of all but the outermost cells. A block in which
    /// nothing has changed is known already.
    #[inline(always)]
    fn add(&mut self, now: &Bitmap, chosen: Option<&Bitmap>) {
        let (words, stride) = (now.words(), now.stride());
        self.before.resize(words.len(), 0);
        self.changed.clear();
        self.changed.resize(words.len() + 2 * stride + 2, 0);
        for ((changed, old), &word) in self.changed[stride + 1..]
            .iter_mut()
            .zip(&mut self.before)
            .zip(words)
        {
            *changed = word ^ std::mem::replace(old, word);
        }
        let row = |row: usize| self.changed[row * stride..].iter();
        self.touched.clear();
        (self.touched).extend(row(0).zip(row(1)).zip(row(2)).map(|((a, b), c)| a | b | c));
        let column = |column: usize| self.touched[column..].iter();
        self.changed.clear();
        self.changed.extend(
            (column(0).zip(column(1)).zip(column(2)))
                .map(|((west, own), east)| own | own << 1 | own >> 1 | west >> 63 | east << 63),
        );
        for (touched, chosen) in self
            .changed
            .iter_mut()
            .zip(chosen.map_or(&[][..], Bitmap::words))
        {
            *touched &= chosen;
        }
        for (index, mut cells) in self
            .changed
            .iter()
            .copied()
            .enumerate()
            .filter(|it| it.1 != 0)
        {
            let at = |index: usize| words.get(index).copied().unwrap_or(0);
            let indices = [index.wrapping_sub(stride), index, index + stride];
            let rows = indices.map(|index| {
                let at = |index: usize| u128::from(at(index));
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
    let (mut blocks, mut filter) = (Blocks::new(), None);
    let (mut margin, mut words, mut next_filter) = (FIRST_MARGIN, 0, FILTER_FROM);
    let (mut shape, mut generation) = (pattern.snapshot.shape().ok()?, 0);
    // The frame grows whenever the pattern comes near its edge.
    loop {
        frame = frame.join(shape.bounds()?).grown(margin);
        let size = Some(Bitmap::words_for(frame.size())).filter(|&it| it <= MAX_FRAME)?;
        (words + size.checked_mul(last + 1 - generation)? <= MAX_WORDS).then_some(())?;
        let mut now = Bitmap::of(&shape, frame);
        let (mut next, room) = (now.clone(), frame.plus(frame.first.times(-1)).grown(-2));
        // The filter's own step costs more than a look at a few scattered cells.
        let is_dense = 4 * shape.population() > size;
        blocks.before.clear();
        while now.bounds().is_none_or(|it| room.holds(it)) {
            if is_dense && words >= next_filter {
                (filter, next_filter) = (Some(blocks.filter()), words + words / 2);
            }
            let chosen = filter.as_ref().filter(|_| is_dense).map(|it| {
                it.step(&now, &mut next);
                &next
            });
            dispatch!(kernel.level, _simd => blocks.add(&now, chosen));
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
    Some(blocks.range(rule))
}

#[test]
fn the_filter_hides_no_transition() {
    for symmetry in crate::Symmetry::all() {
        let soup = Pattern::soup("filtered", symmetry, Rule::LIFE);
        let (shape, kernel) = (soup.snapshot.shape().unwrap(), Kernel::new(Rule::LIFE));
        let mut now = Bitmap::of(&shape, shape.bounds().unwrap().grown(60));
        let (mut next, mut plain, mut filtered) = (now.clone(), Blocks::new(), Blocks::new());
        for _ in 0..50 {
            filtered.filter().step(&now, &mut next);
            filtered.add(&now, Some(&next));
            plain.add(&now, None);
            assert_eq!(plain.range(Rule::LIFE), filtered.range(Rule::LIFE));
            kernel.step(&now, &mut next);
            std::mem::swap(&mut now, &mut next);
        }
    }
}
