//! The hash-consing table: it interns each distinct key under a small id, by open addressing with
//! linear probing.
//!
//! A large tree does not fit in the processor's cache, so cache misses are the cost that matters. A
//! new key takes one miss and a known key two, and a batch of look-ups overlaps its misses.

#[derive(Clone, Default)]
pub(super) struct Entry<K, V> {
    pub key: K,
    pub value: V,
}

/// Entry 0 is the default key, which stands for the empty square.
#[derive(Clone)]
pub(super) struct InternTable<K, V> {
    pub entries: Vec<Entry<K, V>>,
    /// Each slot is 0, or an entry's id in the low bits and the high bits of its hash above them.
    /// So a probe rejects most other keys without reading their entries.
    slots: Vec<u32>,
}

pub(super) trait Key: Copy + Default + Eq {
    fn hash(&self) -> u32;
}

/// A folded multiplication. The constants are digits of pi.
#[inline(always)]
fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x243f_6a88_85a3_08d3) * u128::from(b ^ 0x1319_8a2e_0370_7344);
    product as u64 ^ (product >> 64) as u64
}

impl Key for [u64; 4] {
    #[inline(always)]
    fn hash(&self) -> u32 {
        mix(mix(self[0], self[1]), mix(self[2], self[3])) as u32
    }
}

impl Key for [u32; 4] {
    #[inline(always)]
    fn hash(&self) -> u32 {
        let [a, b, c, d] = self.map(u64::from);
        let mixed = mix(a | b << 32, c | d << 32);
        (mixed ^ mixed >> 32) as u32
    }
}

impl<K: Key, V: Default> InternTable<K, V> {
    pub fn new() -> Self {
        Self {
            entries: vec![Entry::default()],
            slots: vec![0; 256],
        }
    }

    #[inline(always)]
    fn mask(&self) -> u32 {
        (self.slots.len() - 1) as u32
    }

    /// The id of `key`, which is added if it is new.
    #[inline(always)]
    pub fn intern(&mut self, key: K) -> u32 {
        if key == K::default() {
            return 0;
        }
        let (hash, mask) = (key.hash(), self.mask());
        let mut probe = hash & mask;
        while let slot @ 1.. = self.slots[probe as usize] {
            if slot ^ hash <= mask && self.entries[(slot & mask) as usize].key == key {
                return slot & mask;
            }
            probe = (probe + 1) & mask;
        }
        let id = self.entries.len() as u32;
        self.slots[probe as usize] = hash & !mask | id;
        self.entries.push(Entry {
            key,
            value: V::default(),
        });
        if 8 * self.entries.len() > 5 * self.slots.len() {
            self.grow();
        }
        id
    }

    /// Interns several keys. The first probe of each has no branch, so that their cache misses
    /// overlap.
    #[inline(always)]
    pub fn intern_all<const N: usize>(&mut self, keys: [K; N]) -> [u32; N] {
        let (mask, mut ids, mut is_right) = (self.mask(), [0; N], [false; N]);
        for index in 0..N {
            let hash = keys[index].hash();
            let slot = self.slots[(hash & mask) as usize];
            ids[index] = std::hint::select_unpredictable(slot ^ hash <= mask, slot & mask, 0);
            is_right[index] = self.entries[ids[index] as usize].key == keys[index];
        }
        // Otherwise the compiler moves each comparison down to its branch.
        let is_right = std::hint::black_box(is_right);
        for index in 0..N {
            if !is_right[index] {
                ids[index] = self.intern(keys[index]);
            }
        }
        ids
    }

    #[cold]
    fn grow(&mut self) {
        let factor = if self.slots.len() < 1 << 20 { 4 } else { 2 };
        self.slots = vec![0; factor * self.slots.len()];
        let mask = self.mask();
        for (id, entry) in (0..).zip(&self.entries).skip(1) {
            let hash = entry.key.hash();
            let mut probe = hash & mask;
            while self.slots[probe as usize] != 0 {
                probe = (probe + 1) & mask;
            }
            self.slots[probe as usize] = hash & !mask | id;
        }
    }

    pub fn keys(&self) -> impl Iterator<Item = &K> {
        self.entries.iter().map(|entry| &entry.key)
    }
}

#[test]
fn ids_are_given_in_order_of_arrival() {
    use rand::{RngExt, SeedableRng};
    let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    let mut table = InternTable::<[u32; 4], ()>::new();
    let mut twin = std::collections::HashMap::from([([0; 4], 0)]);
    for _ in 0..5000 {
        let keys = [(); 5].map(|()| [(); 4].map(|()| rng.random_range(0..10)));
        let expected = keys.map(|key| {
            let next = twin.len() as u32;
            *twin.entry(key).or_insert(next)
        });
        assert_eq!(table.intern_all(keys), expected);
    }
}
