//! Two-player rounds as sequence-form linear programs (Koller, Megiddo and von Stengel, 1994, "Fast
//! Algorithms for Finding Randomized Strategies in Game Trees").
//!
//! A round is a zero-sum game once the value of a draw is fixed. That value is itself the value of
//! a round, so it is found as a fixed point, by Newton's method safeguarded with bisection.
//!
//! The work is counted: a cycle gets a fixed list of attempts, an attempt a fixed number of
//! programs, and an interior-point program a fixed number of iterations. The simplex library takes
//! no limit on its pivots, so it is given only small rounds.

use good_lp::{
    DualValues, Expression, ProblemVariables, ResolutionError, Solution, SolutionWithDual, Solver,
    SolverModel, Variable, variable,
};

use super::subgame::{Candidate, Subgame};
use super::{SolveError, most_even, two_players};
use crate::game::call_probabilities;
use crate::{AfterDraw, CallSet, Calls, RoundPolicy, State};

/// A cycle is finished once its NashConv is at most this.
const SOLVED: f64 = 1e-13;
/// Up to this size (seven tokens each) the simplex method is fast enough to go first.
const SIMPLEX_FIRST_SIZE: f64 = 2_000.0;
/// Up to this size (twelve tokens each) it takes seconds, and is the second attempt.
const MAX_SIMPLEX_SIZE: f64 = 8_200.0;
/// How far towards the boundary an interior-point step goes, in each attempt. On these degenerate
/// programs the method now and then ends with poor duals, and other steps take it elsewhere. Chosen
/// on the rounds of two players with 20 tokens each.
const STEP_FRACTIONS: [f64; 8] = [0.99, 0.9, 0.95, 0.8, 0.85, 0.7, 0.75, 0.6];
const MAX_INTERIOR_ITERATIONS: u32 = 200;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Backend {
    /// Returns a sparse vertex, usually exact up to rounding.
    Simplex,
    /// Much faster on large rounds, but leaves tiny probabilities on unused actions.
    InteriorPoint { step_fraction: f64 },
}

/// The work allowed for one cycle.
struct Budget {
    attempts: Vec<Backend>,
    /// The values of a draw that one attempt may try.
    max_steps: usize,
    /// No further attempt is made once the NashConv is at most this.
    acceptable: f64,
}

impl Budget {
    fn for_round(state: State) -> Self {
        let size = call_probabilities(state);
        let interior = STEP_FRACTIONS.map(|step_fraction| Backend::InteriorPoint { step_fraction });
        if size > MAX_SIMPLEX_SIZE {
            // Newton's method takes about five steps, and an interior point is good to about 1e-10.
            return Self {
                attempts: interior.to_vec(),
                max_steps: 10,
                acceptable: 2e-10,
            };
        }
        Self {
            attempts: match size > SIMPLEX_FIRST_SIZE {
                true => vec![interior[0], Backend::Simplex],
                false => vec![Backend::Simplex, interior[0]],
            },
            // Bisection alone would reach the last bit in this many.
            max_steps: 60,
            acceptable: 1e-11,
        }
    }
}

/// Returns the most even of the least exploitable strategies found, and the number of linear
/// programs solved for each state. Either back end can report an inexact optimum, so each answer is
/// checked with exact best responses.
pub(super) fn solve(subgame: &Subgame) -> Result<(Candidate, u64), SolveError> {
    let budget = Budget::for_round(subgame.cycle[0]);
    let (mut best, mut failure, mut programs) = (None, None, 0);
    for &backend in &budget.attempts {
        match find_draw_value(subgame, backend, budget.max_steps, &mut programs) {
            Ok(candidate) => {
                if candidate.keep_if_best(&mut best) <= budget.acceptable {
                    break;
                }
            }
            Err(error) => _ = failure.get_or_insert(error.to_string()),
        }
    }
    let best = best.ok_or_else(|| SolveError::Lp(subgame.cycle[0], failure.unwrap_or_default()))?;
    // In larger rounds the choice would take several times as long as the solve.
    match call_probabilities(subgame.cycle[0]) <= MAX_SIMPLEX_SIZE {
        true => Ok((
            most_even::refined(subgame, best, budget.acceptable),
            programs,
        )),
        false => Ok((best, programs)),
    }
}

fn find_draw_value(
    subgame: &Subgame,
    backend: Backend,
    max_steps: usize,
    programs: &mut u64,
) -> Result<Candidate, ResolutionError> {
    let Subgame {
        game,
        cycle,
        payoffs,
        ..
    } = *subgame;
    // The unknown is the value of the cycle's first state to its opener.
    let (mut low, mut high) = (0.0, 1.0);
    let mut guess = (payoffs[0].won[0][0] + payoffs[0].won[0][1]) / 2.0;
    let mut best: Option<Candidate> = None;
    for _ in 0..max_steps {
        *programs += 1;
        let mut rounds = Vec::new();
        let mut next_value = guess;
        for (&state, payoffs) in cycle.iter().zip(payoffs).rev() {
            let after_draw = match (payoffs.drawn, game.rules.after_draw) {
                (Some(drawn), _) => drawn[0],
                (_, AfterDraw::Same) => next_value,
                (_, AfterDraw::Next) => 1.0 - next_value,
            };
            let gains = [0, 1].map(|winner| payoffs.won[0][winner] - after_draw);
            let (round, gain) = match backend {
                Backend::Simplex => solve_round(state, game.rules.calls, gains, good_lp::microlp),
                Backend::InteriorPoint { step_fraction } => {
                    let solver = move |problem| precise_clarabel(problem, step_fraction);
                    solve_round(state, game.rules.calls, gains, solver)
                }
            }?;
            rounds.insert(0, round);
            next_value = after_draw + gain;
        }
        let candidate = subgame.evaluate(rounds);
        // The profile's own value is the Newton step.
        let newton = candidate.values[0][0];
        let gain = candidate.keep_if_best(&mut best);
        if gain <= SOLVED || (newton - guess).abs() <= SOLVED || payoffs[0].drawn.is_some() {
            break;
        }
        *(if next_value > guess {
            &mut low
        } else {
            &mut high
        }) = guess;
        guess = if low < newton && newton < high {
            newton
        } else {
            (low + high) / 2.0
        };
    }
    Ok(best.expect("at least one step was taken"))
}

fn precise_clarabel(
    problem: good_lp::variable::UnsolvedProblem,
    step_fraction: f64,
) -> good_lp::solvers::clarabel::ClarabelProblem {
    let mut model = good_lp::clarabel(problem);
    model
        .settings()
        .max_iter(MAX_INTERIOR_ITERATIONS)
        .max_step_fraction(step_fraction)
        .tol_gap_abs(1e-13)
        .tol_gap_rel(1e-13)
        .tol_feas(1e-13);
    model
}

/// Solves one round in which the opener gains `gains[w]` when seat `w` wins and 0 from a draw.
/// Returns an equilibrium and the opener's expected gain.
///
/// The opener's realisation weights of each (hand, call) are the variables. Each constraint is one
/// sequence of the second player, whose fists are therefore read from the duals.
fn solve_round<S>(
    state: State,
    rule: Calls,
    gains: [f64; 2],
    solver: S,
) -> Result<(RoundPolicy, f64), ResolutionError>
where
    S: Solver,
    S::Model: SolverModel<Error = ResolutionError>,
    <S::Model as SolverModel>::Solution: for<'a> SolutionWithDual<'a>,
{
    // Late in a lopsided game the payoff differences are tiny, and the back ends' tolerances are
    // absolute.
    let scale = gains[0].abs().max(gains[1].abs()).max(f64::MIN_POSITIVE);
    let totals = usize::from(state.total()) + 1;
    let (none, least) = (CallSet::default(), usize::from(state.is_starred()));
    let mut variables = ProblemVariables::new();
    let value = variables.add(variable());
    let mut openings = vec![vec![None::<Variable>; totals]; state.hands(0)];
    for (hand, row) in (0..).zip(&mut openings).skip(least) {
        for call in rule.legal(state, 0, hand, none).iter() {
            row[usize::from(call)] = Some(variables.add(variable().min(0)));
        }
    }
    // What the opener gets from one opening call against one hand and its best reply.
    let situations: Vec<Vec<Variable>> = (0..state.hands(1))
        .map(|_| variables.add_vector(variable(), totals))
        .collect();

    let mut model = variables.maximise(value).using(solver);
    model.add_constraint(
        openings
            .iter()
            .flatten()
            .flatten()
            .sum::<Expression>()
            .eq(1),
    );
    let mut fist_rows = Vec::new();
    for (hand, by_opening) in (0u8..).zip(&situations).skip(least) {
        fist_rows
            .push(model.add_constraint((value - by_opening.iter().sum::<Expression>()).leq(0)));
        for (opening, &public_state) in (0u8..).zip(by_opening) {
            for reply in rule.legal(state, 1, hand, none.with(opening)).iter() {
                let mut slack = Expression::from(public_state);
                for (total, gain) in [opening, reply].into_iter().zip(gains) {
                    let fist = total
                        .checked_sub(hand)
                        .and_then(|fist| openings.get(usize::from(fist)));
                    if let Some(chance) = fist.and_then(|row| row[usize::from(opening)]) {
                        slack.add_mul(-gain / scale, chance);
                    }
                }
                model.add_constraint(slack.leq(0));
            }
        }
    }

    let mut solution = model.solve()?;
    let expected_gain = solution.value(value) * scale;
    let chance =
        |variable: &Option<Variable>| variable.map_or(0.0, |v| zero_if_tiny(solution.value(v)));
    let opening_weights: Vec<Vec<f64>> = (openings.iter())
        .map(|row| row.iter().map(chance).collect())
        .collect();
    let duals = solution.compute_dual();
    let fists = fist_rows
        .into_iter()
        .map(|row| zero_if_tiny(duals.dual(row)));
    let fists = std::iter::repeat_n(0.0, least).chain(fists).collect();
    let round = two_players::round(state, rule, gains, &opening_weights, fists);
    Ok((round, expected_gain))
}

fn zero_if_tiny(weight: f64) -> f64 {
    if weight > 1e-11 { weight } else { 0.0 }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Rules, SolveOptions};

    #[test]
    fn large_rounds_are_solved_without_the_simplex_method() {
        let uses_simplex = |state: &str| {
            let budget = Budget::for_round(state.parse().unwrap());
            budget.attempts.contains(&Backend::Simplex)
        };
        assert!(uses_simplex("12-12") && !uses_simplex("13-13") && !uses_simplex("2-19"));
        // The first attempt at this game's first round is far from exact.
        let solution = crate::solve(&Rules::new(&[2, 19]).unwrap(), &SolveOptions::default());
        assert!(solution.unwrap().evaluation.nash_conv <= 1e-9);
    }
}
