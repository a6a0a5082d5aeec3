//! Splitting ash of period 2 into its objects by a flood fill in a small window. Nearly all ash is
//! of a few small objects that each last alone, and the general decomposition takes the rest.

use rustc_hash::FxHashMap;

use crate::Cell;
use crate::classify::{OrbitCache, Part};
use crate::engine::Budget;
use crate::shape::{Bitmap, Shape, Word};

/// Eight rows of sixteen cells, in reading order from the lowest bit.
type Window = u128;

const FIRST_COLUMN: Window = Window::MAX / 0xffff;
/// An object that reaches these cells may go on outside the window.
const RIM: Window = FIRST_COLUMN | FIRST_COLUMN << 15 | 0xffff << 112;
/// The column of an object's first cell, which is in the first row.
const SEED: usize = 7;
/// Ash that is spread over more words than this is mostly empty space. Chosen by hand.
const MAX_WORDS: u64 = 1 << 13;
/// The capacity of the cache.
const MAX_KNOWN: usize = 1 << 14;

/// The two phases of each component that has been met, and its part if it lasts alone.
#[derive(Default)]
pub(super) struct SmallObjects(FxHashMap<[Window; 2], Option<Part>>);

impl SmallObjects {
    /// The connected components of `ash`, which must repeat every two generations. `None` if one is
    /// too large, or would not do the same alone.
    pub fn split(&mut self, ash: &Shape, orbits: &mut OrbitCache) -> Option<Vec<Part>> {
        let mut parts = Vec::with_capacity(ash.words().len() + 8);
        let Some(frame) = ash.bounds().map(|it| it.grown(SEED as i64 + 2)) else {
            return Some(parts);
        };
        (Bitmap::words_for(frame.size()) <= MAX_WORDS).then_some(())?;
        let mut now = Bitmap::of(ash, frame);
        let mut next = now.clone();
        orbits.kernel.step(&now, &mut next);
        if self.0.len() >= MAX_KNOWN {
            self.0.clear();
        }
        let mut index = 0;
        loop {
            let mut words = now.words()[index..].iter().zip(&next.words()[index..]);
            let Some(skipped) = words.position(|(now, next)| now | next != 0) else {
                return Some(parts);
            };
            index += skipped;
            let bit = (now.words()[index] | next.words()[index]).trailing_zeros() as usize;
            let (x, y) = (index % now.stride() * 64 + bit - SEED, index / now.stride());
            let windows = [now.window(x, y), next.window(x, y)];
            let object = flood(windows[0] | windows[1])?;
            now.clear_window(x, y, object);
            next.clear_window(x, y, object);
            let known = self.0.entry(windows.map(|it| it & object));
            let mut part = (known.or_insert_with_key(|&it| alone(it, orbits))).clone()?;
            part.place = (part.place.plus(frame.first)).plus(Cell::new(x as i64, y as i64));
            parts.push(part);
        }
    }
}

/// The cells that are connected to the seed by edges or corners, unless they reach the rim.
fn flood(cells: Window) -> Option<Window> {
    let spread = |filled: Window| {
        let wide = filled | filled << 1 | filled >> 1;
        (wide | wide << 16 | wide >> 16) & cells
    };
    let mut filled = spread(spread(spread(1 << SEED)));
    while spread(filled) != filled {
        filled = spread(filled);
    }
    (filled & RIM == 0).then_some(filled)
}

/// The part that has just these two phases, if there is one.
fn alone(phases: [Window; 2], orbits: &mut OrbitCache) -> Option<Part> {
    let [first, second] = phases.map(|window| {
        let bits = |y: i64| u64::from((window >> (16 * y)) as u16);
        Shape::union((0..8).map(|y| Word {
            y,
            x: 0,
            bits: bits(y),
        }))
    });
    let part = orbits.part(first, 2, &Budget::unlimited()).ok()??;
    let (phase, step) = part.at(1);
    let is_same = phase.words_at(step).eq(second.words().iter().copied());
    (is_same && part.orbit.is_stationary()).then_some(part)
}

#[test]
fn the_objects_are_those_of_the_general_decomposition() {
    use crate::classify::Parts;
    use crate::engine::{Kernel, Tiles};
    use crate::{Pattern, Rule};
    use rand::{RngExt, SeedableRng};

    let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    let (rule, budget) = (Rule::LIFE, Budget::unlimited());
    let (mut small, mut orbits) = (SmallObjects::default(), OrbitCache::new(Kernel::new(rule)));
    let codes = |parts: &[Part]| {
        let objects = parts.iter().flat_map(|it| it.orbit.objects(rule).unwrap());
        let mut codes = Vec::from_iter(objects.map(|it| it.apgcode.clone()));
        codes.sort();
        codes
    };
    let objects = [
        "xs4_33",
        "xp2_7",
        "xs5_253",
        "xp2_7e",
        "xp2_318c",
        "xs6_39c",
        "xs14_g88m952z121",
    ];
    let (mut split, mut refused) = (0, 0);
    for _ in 0..3000 {
        // Crowded, so that objects often touch or share dead neighbours.
        let words = (0..3).flat_map(|_| {
            let object = Pattern::parse(objects[rng.random_range(0..objects.len())]).unwrap();
            let place = Cell::new(rng.random_range(55..70), rng.random_range(-6..6));
            Vec::from_iter(object.snapshot.shape().unwrap().words_at(place))
        });
        let mut tiles = Tiles::new(&Shape::union(words));
        tiles.run(&orbits.kernel, true, 6, u64::MAX);
        if !tiles.repeats_every_two() {
            continue;
        }
        let ash = tiles.shape();
        let Some(parts) = small.split(&ash, &mut orbits) else {
            refused += 1;
            continue;
        };
        let general = Parts::find(&ash, &mut tiles, 2, &mut orbits, &budget);
        assert_eq!(codes(&parts), codes(&general.unwrap().unwrap().0));
        assert_eq!(Parts(parts).at(0), ash);
        split += 1;
    }
    assert!(split > 100 && refused > 20, "{split} {refused}");
}
