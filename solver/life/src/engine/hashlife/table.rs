//! A table that gives each distinct key one small number.
//!
//! A large tree is far from the processor's cache, so what counts is how often a look-up waits for
//! memory: once for a new key, twice for a known one, and no more for several at a time.

#[derive(Clone, Default)]
pub(super) struct Entry<K, V> {
    pub key: K,
    pub value: V,
}

/// Entry 0 is the default key, which stands for the empty square.
#[derive(Clone)]
pub(super) struct Table<K, V> {
    pub entries: Vec<Entry<K, V>>,
    /// Each is 0 or an entry's number, at or after the place that the low bits of its digest name.
    /// The bits that the number does not need hold the rest of the digest.
    slots: Vec<u32>,
}

pub(super) trait Key: Copy + Default + Eq {
    fn digest(&self) -> u32;
}

#[inline(always)]
fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x243f_6a88_85a3_08d3) * u128::from(b ^ 0x1319_8a2e_0370_7344);
    product as u64 ^ (product >> 64) as u64
}

impl Key for [u64; 4] {
    #[inline(always)]
    fn digest(&self) -> u32 {
        mix(mix(self[0], self[1]), mix(self[2], self[3])) as u32
    }
}

impl Key for [u32; 4] {
    #[inline(always)]
    fn digest(&self) -> u32 {
        let [a, b, c, d] = self.map(u64::from);
        let mixed = mix(a | b << 32, c | d << 32);
        (mixed ^ mixed >> 32) as u32
    }
}

impl<K: Key, V: Default> Table<K, V> {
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

    #[inline(always)]
    pub fn number(&mut self, key: K) -> u32 {
        if key == K::default() {
            return 0;
        }
        let (digest, mask) = (key.digest(), self.mask());
        let mut place = digest & mask;
        while let slot @ 1.. = self.slots[place as usize] {
            if slot ^ digest <= mask && self.entries[(slot & mask) as usize].key == key {
                return slot & mask;
            }
            place = (place + 1) & mask;
        }
        let number = self.entries.len() as u32;
        self.slots[place as usize] = digest & !mask | number;
        self.entries.push(Entry {
            key,
            value: V::default(),
        });
        if 8 * self.entries.len() > 5 * self.slots.len() {
            self.grow();
        }
        number
    }

    /// Tries the likeliest entry for every key with no branch, so that the waits overlap.
    #[inline(always)]
    pub fn numbers<const N: usize>(&mut self, keys: [K; N]) -> [u32; N] {
        let (mask, mut numbers, mut is_right) = (self.mask(), [0; N], [false; N]);
        for index in 0..N {
            let digest = keys[index].digest();
            let slot = self.slots[(digest & mask) as usize];
            numbers[index] = std::hint::select_unpredictable(slot ^ digest <= mask, slot & mask, 0);
            is_right[index] = self.entries[numbers[index] as usize].key == keys[index];
        }
        // Otherwise the compiler moves each comparison down to its branch.
        let is_right = std::hint::black_box(is_right);
        for index in 0..N {
            if !is_right[index] {
                numbers[index] = self.number(keys[index]);
            }
        }
        numbers
    }

    #[cold]
    fn grow(&mut self) {
        let factor = if self.slots.len() < 1 << 20 { 4 } else { 2 };
        self.slots = vec![0; factor * self.slots.len()];
        let mask = self.mask();
        for (number, entry) in (0..).zip(&self.entries).skip(1) {
            let digest = entry.key.digest();
            let mut place = digest & mask;
            while self.slots[place as usize] != 0 {
                place = (place + 1) & mask;
            }
            self.slots[place as usize] = digest & !mask | number;
        }
    }

    pub fn keys(&self) -> impl Iterator<Item = &K> {
        self.entries.iter().map(|entry| &entry.key)
    }
}

#[test]
fn numbers_are_given_in_order_of_arrival() {
    use rand::{RngExt, SeedableRng};
    let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    let mut table = Table::<[u32; 4], ()>::new();
    let mut twin = std::collections::HashMap::from([([0; 4], 0)]);
    for _ in 0..5000 {
        let keys = [(); 5].map(|()| [(); 4].map(|()| rng.random_range(0..10)));
        let expected = keys.map(|key| {
            let next = twin.len() as u32;
            *twin.entry(key).or_insert(next)
        });
        assert_eq!(table.numbers(keys), expected);
    }
}
