//! Following the barrier path to an equilibrium.
//!
//! Under a large logarithmic barrier on every probability the game has one equilibrium. As the
//! barrier shrinks, that traces a curve which ends at an equilibrium of the game itself. The curve
//! doubles back on the way, so it is followed along its length, with a predictor along the tangent
//! and a Newton corrector. A long stride may land on another curve, such as a closed loop; then the
//! attempt is given up for one with other barrier weights, whose curve is different.

mod eliminate;
mod last_seat;
mod round;
mod system;

use super::task::{Candidate, Task};
use crate::game::call_probabilities;
use system::{Directions, Point, Step, System};

/// Below this logarithm of the barrier, rounding swamps the Newton system.
const DEEPEST: f64 = -23.0;
/// The logarithm of the barrier at which a point is first worth evaluating.
const FIRST_CHECK: f64 = -6.0;
/// The most steps for one round in one sweep, times its call probabilities: half a minute or so.
const MAX_WORK: f64 = 2.5e8;
const MAX_CORRECTIONS: u32 = 4;
const SHORTEST_STRIDE: f64 = 1e-4;
/// Below this stride, a tangent that turns right round is taken for a crossing of two curves.
const CROSSING_STRIDE: f64 = 0.03;

/// How closely an attempt keeps to the curve.
#[derive(Clone, Copy)]
struct Care {
    /// A point is on the curve once its correction is this share of the stride.
    close: f64,
    /// A larger correction than this means that the stride was too long.
    lost: f64,
    /// So does a smaller cosine than this between two tangents.
    straight: f64,
}

const BOLD: Care = Care {
    close: 0.5,
    lost: 2.0,
    straight: 0.0,
};
const CAUTIOUS: Care = Care {
    close: 0.2,
    lost: 1.0,
    straight: 0.3,
};

/// The best play found, and the Newton systems that it took.
pub(super) fn solve(task: &Task) -> (Candidate, u64) {
    let affordable = (MAX_WORK / call_probabilities(task.cycle[0])) as u64;
    let budget = task.effort(500).min(affordable.max(500)) * task.cycle.len() as u64;
    let mut rng = task.rng();
    let mut search = Search {
        task,
        best: None,
        steps: 0,
    };
    for attempt in 0u64.. {
        let care = if attempt % 3 == 2 { CAUTIOUS } else { BOLD };
        // A lucky curve is short, so many brief attempts beat a long one.
        let patience = (60 + 20 * attempt) * task.cycle.len() as u64;
        search.follow(System::new(task, &mut rng), care, patience, budget);
        if search.is_done() || search.steps >= budget {
            break;
        }
    }
    (
        search.best.expect("every attempt offers a point"),
        search.steps,
    )
}

struct Search<'a> {
    task: &'a Task<'a>,
    best: Option<Candidate>,
    steps: u64,
}

/// A point of the curve, with the tangent that leads onwards.
struct Foothold {
    point: Point,
    tangent: Step,
    /// -1 where the barrier is shrinking, and 1 where the curve has doubled back.
    heading: f64,
}

impl Foothold {
    fn stride(&self, system: &System, length: f64) -> Point {
        system.moved(
            &self.point,
            &self.tangent,
            self.heading * length / self.tangent.size(),
        )
    }
}

impl Search<'_> {
    fn is_done(&self) -> bool {
        self.best
            .as_ref()
            .is_some_and(|best| best.gain <= self.task.target)
            || (self.task.should_stop)()
    }

    /// Evaluates the play at `point`, and returns its gain.
    fn offer(&mut self, system: &System, point: &Point) -> f64 {
        self.task
            .judge(system.policies(point))
            .offer_to(&mut self.best)
    }

    /// Follows one curve until the target is met, or the barrier has not fallen for `patience`
    /// steps.
    fn follow(&mut self, mut system: System, care: Care, patience: u64, budget: u64) {
        let mut point = system.start();
        let (mut deepest, mut deepest_at, mut check_at) = (point.clone(), self.steps, FIRST_CHECK);
        let (mut foothold, mut starts_reversed): (Option<Foothold>, _) = (None, None);
        let (mut stride, mut corrections, mut first_miss) = (0.5f64, 0, 0.0);
        while self.steps < budget.min(deepest_at + patience)
            && stride > SHORTEST_STRIDE
            && !self.is_done()
        {
            self.steps += 1;
            let Some(Directions {
                mut newton,
                tangent,
                is_reversed,
            }) = system.solve(&point)
            else {
                break;
            };
            let mut heading = if *starts_reversed.get_or_insert(is_reversed) == is_reversed {
                -1.0
            } else {
                1.0
            };
            if let Some(last) = &foothold {
                // The shortest way back to the curve, which works where it turns too.
                let length = tangent.dot(&tangent);
                newton.add(&tangent, -newton.dot(&tangent) / length);
                let cosine = heading * last.heading * tangent.dot(&last.tangent)
                    / (length * last.tangent.dot(&last.tangent)).sqrt();
                if stride < CROSSING_STRIDE && cosine < -0.5 {
                    // The determinant changes sign there with no turn, so go straight on.
                    (heading, starts_reversed) = (-heading, starts_reversed.map(|sign| !sign));
                } else if newton.size() > care.lost
                    || corrections >= MAX_CORRECTIONS
                    || cosine < care.straight
                {
                    stride *= 0.4;
                    (point, corrections) = (last.stride(&system, stride), 0);
                    continue;
                }
            }
            let miss = newton.size();
            if !(miss + tangent.size()).is_finite() {
                break;
            }
            if corrections == 0 {
                first_miss = miss;
            }
            point = system.moved(&point, &newton, 1.0);
            corrections += 1;
            if miss > care.close * stride.min(1.0) {
                continue;
            }
            if point.log_barrier < deepest.log_barrier - 0.02 {
                (deepest, deepest_at) = (point.clone(), self.steps);
            }
            if point.log_barrier < check_at {
                let gain = self
                    .offer(&system, &point)
                    .min(self.offer(&system, &system.extrapolated(&point, &tangent)));
                // The gain shrinks no faster than the square of the barrier.
                check_at =
                    point.log_barrier - (0.5 * (gain / self.task.target).ln()).clamp(0.3, 3.0);
            }
            if !(DEEPEST..0.0).contains(&point.log_barrier) {
                break;
            }
            stride = (stride * (0.25 * stride.min(1.0) / first_miss).clamp(0.7, 2.0)).min(2.0);
            let last = foothold.insert(Foothold {
                point,
                tangent,
                heading,
            });
            (point, corrections) = (last.stride(&system, stride), 0);
        }
        if self.best.is_none() || !self.is_done() {
            self.offer(&system, &deepest);
        }
    }
}
