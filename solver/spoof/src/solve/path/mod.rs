//! Homotopy continuation along the path of a logarithmic barrier.
//!
//! Each player's payoff gets a term μ w ln p for each action's probability p, as in the logarithmic
//! games of Harsanyi (1973, "Oddness of the Number of Equilibrium Points: A New Proof"). For a
//! large μ there is one equilibrium. As μ shrinks it traces a curve that ends at an equilibrium of
//! the game itself.
//!
//! The curve has turning points, so it is followed by arc length, with a predictor along the
//! tangent and a Newton corrector (Allgower and Georg, 1990, "Numerical Continuation Methods: An
//! Introduction"). A long step may land on another branch, such as a closed loop. The attempt then
//! stalls, and is restarted with other random weights w, which give another curve.
//!
//! The step sizes and tolerances here are heuristic. They affect only the speed, since every
//! candidate is evaluated with exact best responses.

mod eliminate;
mod last_seat;
mod layout;
mod system;

use super::subgame::{Candidate, Subgame};
use crate::game::call_probabilities;
use system::{Directions, Point, Step, System};

/// Below this logarithm of the barrier, rounding swamps the Newton system.
const MIN_LOG_BARRIER: f64 = -23.0;
/// The logarithm of the barrier at which a point is first worth evaluating.
const FIRST_CHECK: f64 = -6.0;
/// Limits the Newton steps for one round in one sweep, times the round's size, to what takes about
/// half a minute.
const MAX_WORK: f64 = 2.5e8;
/// The corrector steps after which a predictor step is rejected.
const MAX_CORRECTIONS: u32 = 4;
/// An attempt ends when its step size falls below this.
const MIN_STEP_SIZE: f64 = 1e-4;
/// Below this step size, a tangent that reverses is taken for a bifurcation, where two curves
/// cross.
const BIFURCATION_STEP_SIZE: f64 = 0.03;

/// How closely an attempt keeps to the curve.
#[derive(Clone, Copy)]
struct Tolerances {
    /// The corrector has converged once its correction is this fraction of the step size.
    converged: f64,
    /// A predictor step is rejected if its correction is larger than this.
    max_correction: f64,
    /// It is also rejected if the cosine between its two tangents is smaller than this.
    min_cosine: f64,
}

const LOOSE: Tolerances = Tolerances {
    converged: 0.5,
    max_correction: 2.0,
    min_cosine: 0.0,
};
const TIGHT: Tolerances = Tolerances {
    converged: 0.2,
    max_correction: 1.0,
    min_cosine: 0.3,
};

/// Returns the best strategy found, and the number of Newton systems solved.
pub(super) fn solve(subgame: &Subgame) -> (Candidate, u64) {
    let affordable = (MAX_WORK / call_probabilities(subgame.cycle[0])) as u64;
    let budget =
        subgame.iteration_budget(500).min(affordable.max(500)) * subgame.cycle.len() as u64;
    let mut rng = subgame.rng();
    let mut follower = PathFollower {
        subgame,
        best: None,
        steps: 0,
    };
    for attempt in 0u64.. {
        let tolerances = if attempt % 3 == 2 { TIGHT } else { LOOSE };
        // The length of the curve varies widely with the weights, so early restarts pay.
        let stall_limit = (60 + 20 * attempt) * subgame.cycle.len() as u64;
        follower.follow(
            System::new(subgame, &mut rng),
            tolerances,
            stall_limit,
            budget,
        );
        if follower.is_done() || follower.steps >= budget {
            break;
        }
    }
    (
        follower.best.expect("every attempt evaluates a point"),
        follower.steps,
    )
}

struct PathFollower<'a> {
    subgame: &'a Subgame<'a>,
    best: Option<Candidate>,
    steps: u64,
}

/// The latest point at which the corrector converged, with its tangent.
struct AcceptedPoint {
    point: Point,
    tangent: Step,
    /// The sign of the barrier's change along the curve: -1 at first, and 1 after a turning point.
    orientation: f64,
}

impl AcceptedPoint {
    fn predict(&self, system: &System, length: f64) -> Point {
        system.moved(
            &self.point,
            &self.tangent,
            self.orientation * length / self.tangent.size(),
        )
    }
}

impl PathFollower<'_> {
    fn is_done(&self) -> bool {
        self.best
            .as_ref()
            .is_some_and(|best| best.gain <= self.subgame.target)
            || (self.subgame.should_stop)()
    }

    /// Evaluates the strategy at `point`, keeps it if it is the best, and returns its NashConv.
    fn evaluate_point(&mut self, system: &System, point: &Point) -> f64 {
        self.subgame
            .evaluate(system.policies(point))
            .keep_if_best(&mut self.best)
    }

    /// Follows one curve until the target is met, or the barrier has not fallen for `stall_limit`
    /// steps.
    fn follow(
        &mut self,
        mut system: System,
        tolerances: Tolerances,
        stall_limit: u64,
        budget: u64,
    ) {
        let mut point = system.start();
        let (mut lowest, mut lowest_at, mut check_at) = (point.clone(), self.steps, FIRST_CHECK);
        let (mut accepted, mut starts_reversed): (Option<AcceptedPoint>, _) = (None, None);
        let (mut step_size, mut corrections, mut first_correction) = (0.5f64, 0, 0.0);
        while self.steps < budget.min(lowest_at + stall_limit)
            && step_size > MIN_STEP_SIZE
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
            let mut orientation = if *starts_reversed.get_or_insert(is_reversed) == is_reversed {
                -1.0
            } else {
                1.0
            };
            if let Some(last) = &accepted {
                // Correct at right angles to the tangent, which also works at a turning point.
                let length = tangent.dot(&tangent);
                newton.add(&tangent, -newton.dot(&tangent) / length);
                let cosine = orientation * last.orientation * tangent.dot(&last.tangent)
                    / (length * last.tangent.dot(&last.tangent)).sqrt();
                if step_size < BIFURCATION_STEP_SIZE && cosine < -0.5 {
                    // At a bifurcation the determinant changes sign without a turn: go straight on.
                    (orientation, starts_reversed) =
                        (-orientation, starts_reversed.map(|sign| !sign));
                } else if newton.size() > tolerances.max_correction
                    || corrections >= MAX_CORRECTIONS
                    || cosine < tolerances.min_cosine
                {
                    step_size *= 0.4;
                    (point, corrections) = (last.predict(&system, step_size), 0);
                    continue;
                }
            }
            let correction = newton.size();
            if !(correction + tangent.size()).is_finite() {
                break;
            }
            if corrections == 0 {
                first_correction = correction;
            }
            point = system.moved(&point, &newton, 1.0);
            corrections += 1;
            if correction > tolerances.converged * step_size.min(1.0) {
                continue;
            }
            if point.log_barrier < lowest.log_barrier - 0.02 {
                (lowest, lowest_at) = (point.clone(), self.steps);
            }
            if point.log_barrier < check_at {
                let gain = self
                    .evaluate_point(&system, &point)
                    .min(self.evaluate_point(&system, &system.extrapolated(&point, &tangent)));
                // NashConv shrinks no faster than the square of the barrier, so an earlier check
                // could not meet the target.
                check_at =
                    point.log_barrier - (0.5 * (gain / self.subgame.target).ln()).clamp(0.3, 3.0);
            }
            if !(MIN_LOG_BARRIER..0.0).contains(&point.log_barrier) {
                break;
            }
            step_size = (step_size
                * (0.25 * step_size.min(1.0) / first_correction).clamp(0.7, 2.0))
            .min(2.0);
            let last = accepted.insert(AcceptedPoint {
                point,
                tangent,
                orientation,
            });
            (point, corrections) = (last.predict(&system, step_size), 0);
        }
        if self.best.is_none() || !self.is_done() {
            self.evaluate_point(&system, &lowest);
        }
    }
}
