//! A table that gives each distinct key one small number.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

#[derive(Clone, Default)]
pub(super) struct Entry<K, V> {
    pub key: K,
    pub value: V,
    /// The next entry of the same bucket, or 0.
    next: u32,
}

/// Buckets chain through the entries themselves, so a look-up touches only the memory that its
/// caller is about to read. Entry 0 is the default key, and is never looked up.
#[derive(Clone)]
pub(super) struct Table<K, V> {
    pub entries: Vec<Entry<K, V>>,
    buckets: Vec<u32>,
}

pub(super) trait Key: Copy + Default + Eq {
    fn digest(&self) -> u64;
}

impl Key for [u64; 4] {
    fn digest(&self) -> u64 {
        let fold = |a: u64, b: u64| {
            let product =
                u128::from(a ^ 0x243f_6a88_85a3_08d3) * u128::from(b ^ 0x1319_8a2e_0370_7344);
            product as u64 ^ (product >> 64) as u64
        };
        FxBuildHasher.hash_one((fold(self[0], self[1]), fold(self[2], self[3])))
    }
}

impl Key for ([u32; 4], u8) {
    fn digest(&self) -> u64 {
        let [a, b, c, d] = self.0.map(u64::from);
        FxBuildHasher.hash_one((a | b << 32, c | d << 32))
    }
}

impl<K: Key, V: Default> Table<K, V> {
    pub fn new() -> Self {
        Self {
            entries: vec![Entry::default()],
            buckets: vec![0; 256],
        }
    }

    #[inline(always)]
    pub fn number(&mut self, key: K) -> u32 {
        let bucket = key.digest() as usize & (self.buckets.len() - 1);
        let mut number = self.buckets[bucket];
        while number != 0 {
            let entry = &self.entries[number as usize];
            if entry.key == key {
                return number;
            }
            number = entry.next;
        }
        number = self.entries.len() as u32;
        self.entries.push(Entry {
            key,
            value: V::default(),
            next: std::mem::replace(&mut self.buckets[bucket], number),
        });
        if self.entries.len() > self.buckets.len() {
            self.grow();
        }
        number
    }

    #[cold]
    fn grow(&mut self) {
        self.buckets = vec![0; 4 * self.buckets.len()];
        let mask = self.buckets.len() - 1;
        for (number, entry) in (0..).zip(&mut self.entries).skip(1) {
            let bucket = &mut self.buckets[entry.key.digest() as usize & mask];
            entry.next = std::mem::replace(bucket, number);
        }
    }

    pub fn keys(&self) -> impl Iterator<Item = &K> {
        self.entries.iter().map(|entry| &entry.key)
    }
}
