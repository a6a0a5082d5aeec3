//! A bot's random number generator.

use std::convert::Infallible;

use parlor_spoof::CallSet;
use rand::{RngExt, SeedableRng, TryRng};
use rand_chacha::ChaCha8Rng;

/// A bot's own random number generator, which is independent of every other seat's.
///
/// It also works wherever `rand` 0.10 takes a generator.
#[derive(Clone, Debug)]
pub struct BotRng(ChaCha8Rng);

impl BotRng {
    /// A generator for trying a bot away from any table.
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    /// `key` identifies a unit of work, in which each player draws from a stream of its own.
    pub(crate) fn at_table(key: [u64; 4], identity: usize) -> Self {
        let seed = std::array::from_fn(|byte| key[byte / 8].to_le_bytes()[byte % 8]);
        let mut generator = ChaCha8Rng::from_seed(seed);
        generator.set_stream(identity as u64);
        Self(generator)
    }

    /// A whole number from 0 to `most`, each equally likely.
    #[inline]
    pub fn up_to(&mut self, most: u8) -> u8 {
        self.random_range(0..=most)
    }

    /// One of `calls`, each equally likely.
    ///
    /// # Panics
    /// If there are none.
    #[inline]
    pub fn one_of(&mut self, calls: CallSet) -> u8 {
        let rank = self.random_range(0..calls.len() as u32);
        (calls.iter().nth(rank as usize)).expect("the rank is below the count")
    }

    /// A number drawn evenly from 0 up to, but not including, 1.
    #[inline]
    pub fn fraction(&mut self) -> f64 {
        self.random()
    }
}

impl TryRng for BotRng {
    type Error = Infallible;

    #[inline]
    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        self.0.try_next_u32()
    }

    #[inline]
    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        self.0.try_next_u64()
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        self.0.try_fill_bytes(bytes)
    }
}
