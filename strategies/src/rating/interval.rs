//! 95% confidence intervals for means of games that need not be independent.
//!
//! They are score intervals (Wilson, 1927, "Probable Inference, the Law of Succession, and
//! Statistical Inference"), widened by the method of batch means.

use std::fmt;

use statrs::distribution::{ContinuousCDF, StudentsT};

/// The normal distribution's 97.5th percentile.
pub(super) const Z: f64 = 1.959_963_984_540_054;

/// The 97.5th percentile of Student's t for a mean of two or more batches.
///
/// It is rounded to three decimals, so that intervals do not depend on the last bits of the
/// platform's logarithm or of the library's root finding.
pub(super) fn student(batches: usize) -> f64 {
    let degrees_of_freedom = (batches.max(2) - 1) as f64;
    let distribution =
        StudentsT::new(0.0, 1.0, degrees_of_freedom).expect("the parameters are positive");
    (distribution.inverse_cdf(0.975) * 1e3).round() / 1e3
}

/// A measured number with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Estimate {
    /// The number.
    pub value: f64,
    /// The lower end.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

/// Like `0.531 (0.500 to 0.562)`. The format's precision applies to all three numbers.
impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self { value, low, high }, digits) = (self, f.precision().unwrap_or(3));
        write!(f, "{value:.digits$} ({low:.digits$} to {high:.digits$})")
    }
}

/// The sum and number of some values between 0 and 1.
#[derive(Clone, Copy)]
pub(crate) struct Sample {
    pub sum: f64,
    pub count: f64,
}

/// Half the width of the interval that the spread of the batches' own means implies.
fn margin_of_batches(batches: &[Sample], mean: f64, count: f64) -> f64 {
    if batches.len() < 2 {
        return 0.0;
    }
    let residuals = batches
        .iter()
        .map(|batch| (batch.sum - mean * batch.count).powi(2));
    let correction = batches.len() as f64 / (batches.len() - 1) as f64;
    student(batches.len()) * (correction * residuals.sum::<f64>()).sqrt() / count
}

impl Estimate {
    /// Like [`of_mean`](Self::of_mean), for values of any range whose `squared_deviations` are known.
    pub(crate) fn of_adjusted_mean(
        batches: impl Iterator<Item = Sample>,
        squared_deviations: f64,
        is_independent: bool,
    ) -> Self {
        /// More than the rounding of the sums.
        const LEAST_MARGIN: f64 = 1e-8;
        let batches: Vec<Sample> = batches.filter(|batch| batch.count > 0.0).collect();
        let count: f64 = batches.iter().map(|batch| batch.count).sum();
        let mean = batches.iter().map(|batch| batch.sum).sum::<f64>() / count;
        let mut margin = student(count.min(1e4) as usize) * squared_deviations.sqrt() / count;
        if !is_independent {
            margin = margin.max(margin_of_batches(&batches, mean, count));
        }
        let mut estimate = Self::around(mean, margin.max(LEAST_MARGIN));
        (estimate.low, estimate.high) = (
            estimate.low.max(mean.min(0.0)),
            estimate.high.min(mean.max(1.0)),
        );
        estimate
    }

    /// The mean of all the `batches`, or `None` if they are empty.
    ///
    /// The interval is Wilson's, which assumes the largest variance that independent values can
    /// have. If they may be dependent, it is widened to the spread of the batches' own means.
    pub(crate) fn of_mean(
        batches: impl Iterator<Item = Sample>,
        is_independent: bool,
    ) -> Option<Self> {
        let batches: Vec<Sample> = batches.filter(|batch| batch.count > 0.0).collect();
        let count: f64 = batches.iter().map(|batch| batch.count).sum();
        let mean =
            (count > 0.0).then(|| batches.iter().map(|batch| batch.sum).sum::<f64>() / count)?;
        let shrinkage = Z * Z / count;
        let spread = (shrinkage * mean * (1.0 - mean) + shrinkage * shrinkage / 4.0).sqrt();
        let wilson = |sign: f64| (mean + shrinkage / 2.0 + sign * spread) / (1.0 + shrinkage);
        let margin = if is_independent {
            0.0
        } else {
            margin_of_batches(&batches, mean, count)
        };
        Some(Self {
            value: mean,
            low: wilson(-1.0).min(mean - margin).max(0.0),
            high: wilson(1.0).max(mean + margin).min(1.0),
        })
    }

    pub(crate) fn around(value: f64, margin: f64) -> Self {
        Self {
            value,
            low: value - margin,
            high: value + margin,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn estimate(sums: &[f64], is_independent: bool) -> Estimate {
        let batches = sums.iter().map(|&sum| Sample { sum, count: 25.0 });
        Estimate::of_mean(batches, is_independent).unwrap()
    }

    #[test]
    fn percentiles_match_the_printed_table() {
        let table = [
            12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228, 2.201,
        ];
        assert_eq!((2..=12).map(student).collect::<Vec<_>>(), table);
    }

    #[test]
    fn intervals_match_textbook_values() {
        let wilson = estimate(&[5.0, 10.0, 15.0, 20.0], true);
        assert!((wilson.low - 0.4038).abs() < 1e-4 && (wilson.high - 0.5962).abs() < 1e-4);
        // The means 0.2, 0.4, 0.6 and 0.8 have a standard error of 0.1291.
        let batched = estimate(&[5.0, 10.0, 15.0, 20.0], false);
        assert!((batched.high - 0.5 - 3.182 * 0.1291).abs() < 1e-4);
        assert_eq!(format!("{wilson:.2}"), "0.50 (0.40 to 0.60)");
        assert_eq!(estimate(&[0.0], false).low, 0.0);
    }
}
