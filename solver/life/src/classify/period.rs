//! Periods of any size.

use std::collections::BTreeMap;
use std::fmt;

use num_bigint::BigUint;
use num_integer::gcd;

/// A number of generations. Oscillators side by side can have one that fits no machine integer, so
/// it is kept as its prime factors. It prints in full.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Period(BTreeMap<u64, u32>);

/// The prime factors of `number`, in rising order and as often as they divide it.
pub(super) fn prime_factors(mut number: u64) -> impl Iterator<Item = u64> {
    let mut prime = 2;
    std::iter::from_fn(move || {
        while number > 1 && !number.is_multiple_of(prime) {
            prime = if prime > number / prime {
                number
            } else {
                prime + 1
            };
        }
        (number > 1).then(|| {
            number /= prime;
            prime
        })
    })
}

/// The least common multiple, or `u64::MAX` where `num_integer::lcm` would overflow.
pub(super) fn saturating_lcm(a: u64, b: u64) -> u64 {
    (a / gcd(a, b)).saturating_mul(b)
}

impl Period {
    /// The least common multiple of `periods`.
    pub(super) fn joint(periods: impl IntoIterator<Item = u64>) -> Self {
        let mut powers = BTreeMap::new();
        for period in periods {
            for same in Vec::from_iter(prime_factors(period)).chunk_by(|a, b| a == b) {
                let power: &mut u32 = powers.entry(same[0]).or_default();
                *power = (same.len() as u32).max(*power);
            }
        }
        Self(powers)
    }

    /// The number, if it fits.
    pub fn get(&self) -> Option<u64> {
        self.factors().try_fold(1, u64::checked_mul)
    }

    /// The prime factors in rising order, each as often as it divides the period.
    pub fn factors(&self) -> impl DoubleEndedIterator<Item = u64> {
        (self.0.iter()).flat_map(|(&prime, &power)| std::iter::repeat_n(prime, power as usize))
    }

    /// This divided by `prime`, if that is a factor.
    pub(super) fn divided_by(&self, prime: u64) -> Option<Self> {
        let mut powers = self.0.clone();
        let power = powers.remove(&prime)?;
        powers.extend((power > 1).then_some((prime, power - 1)));
        Some(Self(powers))
    }

    pub(super) fn remainder(&self, modulus: u64) -> u64 {
        let remainder = self.product() % modulus;
        remainder.iter_u64_digits().next().unwrap_or(0)
    }

    fn product(&self) -> BigUint {
        self.factors().product()
    }
}

impl fmt::Display for Period {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.product().to_string())
    }
}

#[test]
fn a_period_past_64_bits_prints_in_full() {
    let period = Period::joint(1..=60);
    assert_eq!(
        (period.get(), period.to_string().as_str()),
        (None, "9690712164777231700912800")
    );
    assert_eq!(
        u128::from(period.remainder(61)),
        9690712164777231700912800 % 61
    );
    assert_eq!(Period::joint([4, 6, 1]).get(), Some(12));
}
