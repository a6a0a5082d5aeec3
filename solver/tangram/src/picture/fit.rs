//! Solving one figure of a picture, and saying honestly why it could not be solved.

use std::cell::OnceCell;

use super::roughness::{is_ragged, roughness};
use super::straighten::{Homography, proposals};
use super::trials::Trials;
use super::{Figure, seams};
use crate::solve::{MAX_INFEASIBLE_TOLERANCE, rounded_up};
use crate::{Answer, Distortion, Miss, Options, Reason, Silhouette, Verdict, solve};

/// Where there are several readings, one that fits this closely is preferred. In legs.
const CLOSE: f64 = 0.025;
/// The default tolerance is this multiple of the roughness, plus [`ROUGH_BASE`], up to
/// [`MAX_ROUGH`]. They were fitted to generated plates and drawings, and to six photographs.
const PER_ROUGHNESS: f64 = 4.0;
const ROUGH_BASE: f64 = 0.028;
const MAX_ROUGH: f64 = 0.12;
/// With fewer pixels to a leg, a failure proves nothing, and with half as many nor does a fit.
const MIN_PIXELS: f64 = 18.0;

/// A silhouette that a figure may stand for, with the search that solved it or failed to.
#[derive(Clone, Debug)]
pub(super) struct Attempt {
    /// Straightened, if there is a `map`.
    pub silhouette: Silhouette,
    pub map: Option<Homography>,
    pub answer: Answer,
}

/// One figure, as it was found.
pub(super) struct Candidate<'a> {
    options: &'a Options,
    trials: &'a Trials,
    /// Likeliest first.
    readings: Vec<Silhouette>,
    leg: f64,
    /// The tolerance for a clean drawing, and the one for a drawing as rough as this.
    clean: f64,
    rough: f64,
    /// Why a failure to solve it would prove nothing.
    pub doubt: Option<Reason>,
    fit: OnceCell<Option<Attempt>>,
    miss: OnceCell<Option<(usize, Miss)>>,
}

impl<'a> Candidate<'a> {
    pub fn new(drawn: Silhouette, options: &'a Options, trials: &'a Trials) -> Self {
        let (readings, unevenness) = seams::readings(drawn.clone(), options.pieces());
        let leg = options.unit_for(&readings[0]);
        let default = options.tolerance_for(&drawn, leg).max(CLOSE);
        let measured = roughness(&drawn, leg, unevenness);
        let rough = rounded_up(ROUGH_BASE + PER_ROUGHNESS * measured).min(MAX_ROUGH);
        let clean = rounded_up(default).min(MAX_INFEASIBLE_TOLERANCE);
        let is_coarse = leg < MIN_PIXELS * drawn.pixel_size;
        let is_ragged = readings.iter().all(|it| is_ragged(it, leg));
        Self {
            options,
            trials,
            leg,
            clean: options.tolerance.unwrap_or(clean),
            rough: options.tolerance.unwrap_or(rough.max(clean)),
            doubt: is_coarse
                .then_some(Reason::TooSmall)
                .or(is_ragged.then_some(Reason::Unclear)),
            readings,
            fit: OnceCell::new(),
            miss: OnceCell::new(),
        }
    }

    fn attempt(&self, silhouette: &Silhouette, tolerance: f64) -> Option<Attempt> {
        Some(Attempt {
            answer: (self.trials).fit(silhouette, &self.options.at_tolerance(tolerance))?,
            silhouette: silhouette.clone(),
            map: None,
        })
    }

    fn first_fit(&self, tolerance: f64) -> Option<Attempt> {
        self.readings
            .iter()
            .find_map(|it| self.attempt(it, tolerance))
    }

    fn is_too_small(&self) -> bool {
        2.0 * self.leg < MIN_PIXELS * self.readings[0].pixel_size
            && self.options.tolerance.is_none()
    }

    /// A fit that is as close as a clean drawing's.
    fn clean_fit(&self) -> Option<Attempt> {
        let is_ambiguous = self.readings.len() > 1 && self.clean > CLOSE;
        let close = is_ambiguous.then(|| self.first_fit(CLOSE)).flatten();
        let mut found = close
            .or_else(|| self.first_fit(self.clean))
            .or_else(|| self.thinned_fit())?;
        found.answer.tolerance = found.answer.tolerance.max(self.clean);
        Some(found)
    }

    /// A border round the figure, or ink that has spread, moves every side out alike.
    fn thinned_fit(&self) -> Option<Attempt> {
        let drawn = &self.readings[0];
        let steps = [0.03, 0.06].into_iter().filter(|_| drawn.pixel_size > 0.0);
        let mut thinned = steps.filter_map(|step| drawn.offset(&[-step * self.leg]));
        thinned.find_map(|it| self.attempt(&it, CLOSE.min(self.clean)))
    }

    /// The closest placement on any reading, and which that is.
    fn miss(&self) -> Option<&(usize, Miss)> {
        let found = self.miss.get_or_init(|| {
            let options = self.options.at_tolerance(self.clean);
            let misses = self.readings.iter().enumerate();
            let misses = misses
                .filter_map(|(index, it)| Some((index, self.trials.closest_fit(it, &options)?)));
            misses.min_by(|a, b| a.1.tolerance.partial_cmp(&b.1.tolerance).expect("no NaN"))
        });
        found.as_ref()
    }

    fn rough_fit(&self) -> Option<Attempt> {
        if self.rough <= self.clean || self.doubt == Some(Reason::Unclear) {
            return None;
        }
        let closest = self.miss().filter(|it| it.1.tolerance <= Some(self.rough));
        let Some((index, miss)) = closest else {
            return self.first_fit(self.rough);
        };
        let silhouette = self.readings[*index].clone();
        let answer = Answer {
            verdict: Verdict::Feasible(miss.pieces.clone()),
            tolerance: self.rough,
            ..self.unsolved(&silhouette, Reason::Unclear)
        };
        Some(Attempt {
            silhouette,
            map: None,
            answer,
        })
    }

    fn straightened_fit(&self, tolerance: f64) -> Option<Attempt> {
        let readings = self.readings.iter().take(2);
        straightened(
            readings,
            self.leg,
            &self.options.at_tolerance(tolerance),
            self.trials,
        )
    }

    /// The placement that the options accept, if one is found.
    pub fn fit(&self) -> Option<&Attempt> {
        let straightened = |tolerance| {
            self.options
                .straighten
                .then(|| self.straightened_fit(tolerance))?
        };
        let found = self.fit.get_or_init(|| {
            let found = (!self.is_too_small()).then(|| self.clean_fit())?;
            (found.or_else(|| straightened(self.clean)))
                .or_else(|| self.rough_fit())
                .or_else(|| (self.rough > self.clean).then(|| straightened(self.rough))?)
        });
        found.as_ref()
    }

    /// Whether it is drawn so cleanly that a failure to solve it is an answer.
    pub fn is_clean(&self) -> bool {
        self.doubt.is_none() && self.rough <= MAX_INFEASIBLE_TOLERANCE
    }

    /// Whether the two are readings of one figure.
    pub fn is_like(&self, other: &Self) -> bool {
        (self.leg / other.leg).ln().abs() < 0.12
    }

    /// 2 for a clean fit, 1 for a rough one, and 0 for none.
    pub fn grade(&self) -> usize {
        self.fit().map_or(0, |it| {
            1 + usize::from(it.answer.tolerance < self.rough || self.rough == self.clean)
        })
    }

    fn unsolved(&self, silhouette: &Silhouette, reason: Reason) -> Answer {
        Answer {
            verdict: Verdict::Undecided(reason),
            exact: false,
            tolerance: self.rough,
            unit: self.options.unit_for(silhouette),
            search: crate::Search::Tolerant,
            placements: 0,
        }
    }

    /// The figure, with no search at all.
    pub fn abandoned(&self, reason: Reason) -> Figure {
        let silhouette = self.readings[0].clone();
        let answer = self.unsolved(&silhouette, reason);
        Figure::new(
            Attempt {
                silhouette,
                map: None,
                answer,
            },
            None,
            self.options,
        )
    }

    /// `doubt` is any that the rest of the picture raises.
    pub fn figure(&self, doubt: Option<Reason>) -> Figure {
        let doubt = self.doubt.clone().or(doubt);
        if let Some(found) = self.fit() {
            return Figure::new(found.clone(), None, self.options);
        } else if self.is_too_small() {
            return self.abandoned(Reason::TooSmall);
        }
        let miss = self.miss();
        let silhouette = self.readings[miss.map_or(0, |it| it.0)].clone();
        // The trials were cut short, so only a full search can rule a fit out.
        let full = doubt
            .is_none()
            .then(|| solve(&silhouette, &self.options.at_tolerance(self.clean)));
        let mut answer = full.unwrap_or_else(|| self.unsolved(&silhouette, Reason::Unclear));
        let is_rough = self.rough > MAX_INFEASIBLE_TOLERANCE && self.options.tolerance.is_none();
        let needed = miss.and_then(|it| it.1.tolerance);
        let may_be_distorted = !self.options.straighten && doubt != Some(Reason::Unclear);
        let distorted = || {
            may_be_distorted
                .then(|| self.straightened_fit(self.clean.min(0.04)))
                .flatten()
        };
        answer.verdict = match (answer.verdict, doubt) {
            (found @ Verdict::Feasible(_), _) => found,
            (verdict, doubt) => {
                let distortion = distorted().and_then(|it| it.map).map(|it| it.kind());
                let is_sure = matches!(verdict, Verdict::Infeasible(_))
                    && !is_rough
                    && distortion != Some(Distortion::Perspective);
                let cause = verdict.reason().cloned().filter(|_| is_sure);
                let reason = match (distortion, needed, doubt) {
                    (Some(distortion), ..) => Reason::Distorted { distortion },
                    (_, _, Some(doubt)) => doubt,
                    (_, Some(needed), _) => Reason::NearMiss {
                        needed,
                        cause: cause.map(Box::new),
                    },
                    _ if is_rough => Reason::TooRough,
                    _ => verdict.reason().cloned().unwrap_or(Reason::Unclear),
                };
                if is_sure {
                    Verdict::Infeasible(reason)
                } else {
                    answer.tolerance = answer.tolerance.max(self.rough);
                    Verdict::Undecided(reason)
                }
            }
        };
        let miss = miss.filter(|_| answer.verdict.pieces().is_none());
        let attempt = Attempt {
            silhouette,
            map: None,
            answer,
        };
        Figure::new(attempt, miss.map(|it| it.1.clone()), self.options)
    }
}

/// The first of `readings` that the pieces make once it is straightened.
pub(super) fn straightened<'a>(
    mut readings: impl Iterator<Item = &'a Silhouette>,
    leg: f64,
    options: &Options,
    trials: &Trials,
) -> Option<Attempt> {
    readings.find_map(|reading| {
        let maps = proposals(reading, leg);
        let at = |options: &Options| {
            maps.iter().find_map(|map| {
                let silhouette = map.applied_to(reading)?;
                Some(Attempt {
                    answer: trials.fit(&silhouette, options)?,
                    silhouette,
                    map: Some(*map),
                })
            })
        };
        // The map that gives a close fit is the true one, though another may give a loose fit.
        let tolerance = options.tolerance_for(reading, leg);
        let close = (tolerance > CLOSE)
            .then(|| at(&options.at_tolerance(CLOSE)))
            .flatten();
        let mut found = close.or_else(|| at(options))?;
        found.answer.tolerance = found.answer.tolerance.max(tolerance);
        Some(found)
    })
}
