//! Sets of calls, as bit masks.

/// A set of totals from 0 to [`MAX_TOTAL`](crate::MAX_TOTAL).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct CallSet(pub(crate) u64);

impl CallSet {
    /// Every total from `low` to `high`, both included.
    #[inline]
    pub(crate) fn between(low: u8, high: u8) -> Self {
        Self((u64::MAX >> (63 - high)) & (u64::MAX << low))
    }

    /// This set and `call`. A number above 63 is no total of any table and is left out.
    #[must_use]
    #[inline]
    pub fn with(self, call: u8) -> Self {
        Self(self.0 | 1u64.checked_shl(call.into()).unwrap_or(0))
    }

    /// This set less the totals in `other`.
    #[must_use]
    #[inline]
    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// Whether `call` is in the set.
    #[inline]
    pub fn contains(self, call: u8) -> bool {
        call < 64 && self.0 >> call & 1 == 1
    }

    /// How many totals the set holds.
    #[inline]
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether the set holds nothing.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The totals in rising order.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = u8> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let call = (rest != 0).then(|| rest.trailing_zeros() as u8)?;
            rest &= rest - 1;
            Some(call)
        })
    }

    /// Where `call` comes in [`iter`](Self::iter), if it is in the set.
    #[inline]
    pub(crate) fn rank(self, call: u8) -> Option<usize> {
        self.contains(call)
            .then(|| (self.0 & !(u64::MAX << call)).count_ones() as usize)
    }
}

/// Like `{2, 4, 6}`.
impl std::fmt::Display for CallSet {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}

impl FromIterator<u8> for CallSet {
    fn from_iter<I: IntoIterator<Item = u8>>(calls: I) -> Self {
        calls.into_iter().fold(Self::default(), Self::with)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_ranks_and_differences() {
        let set = CallSet::between(2, 6).without([3, 5, 200].into_iter().collect());
        assert_eq!(set.iter().collect::<Vec<_>>(), [2, 4, 6]);
        assert_eq!((set.rank(6), set.rank(5)), (Some(2), None));
        assert!(!set.contains(66));
        assert_eq!(set.to_string(), "{2, 4, 6}");
    }
}
