//! Fitting a rule of thumb to a solution.
//!
//! Each seat starts from the rule that plays most like the solution along the lines that occur. Then
//! one number at a time is changed while that lowers the exact NashConv of the commonest rounds, with
//! the solution's values for what follows them.

use rayon::prelude::*;

use super::{RuleOfThumb, SeatRule, round};
use crate::evaluate::round::RoundEvaluator;
use crate::game::{GameGraph, Payoffs, call_probabilities};
use crate::state::BySeat;
use crate::sums::dot;
use crate::{Calls, Policy, PolicyError, Rules, State, evaluate, leaks};

/// The values that a person can work with.
const EXTREMES: [u8; 4] = [0, 2, 4, 6];
const OWN: [f64; 3] = [1.0, 0.0, 0.5];
const TRUST: [f64; 6] = [0.0, 1.0, 0.5, 1.5, 2.0, 3.0];
const BLUFFS: [u8; 5] = [0, 1, 2, 3, 4];
const GUESSES: [u8; 4] = [0, 6, 2, 4];
/// Only the last of this many callers or fewer tries guessing. More calls tell it enough.
const MAX_GUESSING: usize = 3;
/// The lines of play that are compared.
const LINES: usize = 200;
/// Rounds are sampled until their sizes, to the power that the work grows by, add up to this.
const SAMPLE_WORK: f64 = 4e3;
const WORK_EXPONENT: f64 = 0.6;
const MAX_PASSES: usize = 4;
/// A change must lower the NashConv by this factor, which keeps the rule plain.
const WORTHWHILE: f64 = 0.99;

/// A round, how often it is played, and what its results are worth.
struct Sample {
    state: State,
    visits: f64,
    payoffs: Payoffs,
    after_draw: BySeat,
}

impl RuleOfThumb {
    /// A rule that plays like `solution`, and gives away as little as a search can find.
    pub fn fit(rules: &Rules, solution: &Policy) -> Result<Self, PolicyError> {
        let (mut rule, game) = (Self::naive(rules)?, GameGraph::new(rules)?);
        let values = evaluate(rules, solution)?.table(|it| &it.values);
        let mut visited = leaks(rules, solution)?;
        visited.sort_by(|a, b| b.visits.total_cmp(&a.visits));
        for (&players, seats) in &mut rule.seats {
            let (mut samples, mut work) = (Vec::new(), 0.0);
            for found in visited.iter().filter(|it| it.state.players() == players) {
                let mut cycles = game.levels.iter().flatten();
                let place =
                    cycles.find_map(|it| Some((it, it.iter().position(|&it| it == found.state)?)));
                let (cycle, index) = place.expect("the game has the state");
                let payoffs = game.payoffs(cycle, &values);
                let own = Vec::from_iter(cycle.iter().map(|it| values[it]));
                samples.push(Sample {
                    state: found.state,
                    visits: found.visits.max(1e-9),
                    after_draw: game.draw_values(cycle, &own, &payoffs)[index],
                    payoffs: payoffs[index],
                });
                work += call_probabilities(found.state).powf(WORK_EXPONENT);
                if work > SAMPLE_WORK {
                    break;
                }
            }
            *seats = improved(likest(solution, samples[0].state), rules.calls, &samples);
        }
        Ok(rule)
    }
}

/// Every rule for `seat` with these fists, the plainest first.
fn candidates(seat: usize, players: usize, extremes: u8) -> impl Iterator<Item = SeatRule> {
    let trusts = TRUST
        .into_iter()
        .take(if seat == 0 { 1 } else { TRUST.len() });
    let weights = trusts.flat_map(|trust| OWN.map(|own| (own, trust)));
    let all = weights.flat_map(move |(own, trust)| {
        BLUFFS.map(|bluffs| SeatRule {
            extremes,
            own,
            trust,
            bluffs,
            guesses: 0,
        })
    });
    let may_guess = seat + 1 == players && players <= MAX_GUESSING;
    let guesses = GUESSES.into_iter().filter(move |&it| it == 0 || may_guess);
    all.filter(|it| it.own > 0.0 || it.bluffs == 0)
        .flat_map(move |it| {
            guesses
                .clone()
                .map(move |guesses| SeatRule { guesses, ..it })
        })
}

/// For each seat, the rule whose chances differ least from those of `solution` in `state`.
fn likest(solution: &Policy, state: State) -> Vec<SeatRule> {
    let given = solution.round(state).expect("the policy covers the game");
    let distance = |(a, b): (&f64, &f64)| (a - b).powi(2);
    let least = |all: &mut dyn Iterator<Item = SeatRule>, error: &dyn Fn(&SeatRule) -> f64| {
        let scored = all.map(|it| (error(&it), it));
        scored
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map_or(SeatRule::NAIVE, |it| it.1)
    };
    let of_seat = |(seat, lines): (usize, &Vec<crate::Line>)| {
        let (fists, hands) = (&given.fists[seat], state.hands(seat));
        let mut hidings = EXTREMES.into_iter().map(|extremes| SeatRule {
            extremes,
            ..SeatRule::NAIVE
        });
        let hiding = least(&mut hidings, &|it| {
            it.fists(state, seat).iter().zip(fists).map(distance).sum()
        });
        least(
            &mut candidates(seat, state.players(), hiding.extremes),
            &|rule| {
                let (mut error, mut own) = (0.0, Vec::new());
                for line in lines {
                    rule.calls(state, solution.rules().calls, &line.calls, &mut own);
                    for (hand, held) in fists.iter().enumerate() {
                        let given = solution.call_chances(state, hand as u8, &line.calls);
                        let pairs = own[hand..].iter().step_by(hands).zip(&given);
                        error += line.chance * held * pairs.map(distance).sum::<f64>();
                    }
                }
                error
            },
        )
    };
    solution
        .lines(state, LINES)
        .iter()
        .enumerate()
        .map(of_seat)
        .collect()
}

/// What best responses gain in the `samples`, by how often they are played.
fn nash_conv(seats: &[SeatRule], rule: Calls, samples: &[Sample]) -> f64 {
    let gain = |sample: &Sample| {
        let round = round(sample.state, rule, seats);
        let mut evaluator = RoundEvaluator::new(&round, rule);
        let wins = evaluator.win_chances();
        let of_seat = |seat: usize| {
            let (payoffs, drawn) = (&sample.payoffs.won[seat], sample.after_draw[seat]);
            let own = dot(&wins, payoffs) + (1.0 - wins.iter().sum::<f64>()) * drawn;
            evaluator.best_response(seat, payoffs, drawn).value(drawn) - own
        };
        sample.visits * (0..seats.len()).map(of_seat).sum::<f64>()
    };
    samples.iter().map(gain).sum()
}

/// Coordinate descent. Small rounds can afford to try every rule for a seat's call.
fn improved(mut seats: Vec<SeatRule>, rule: Calls, samples: &[Sample]) -> Vec<SeatRule> {
    let mut least = nash_conv(&seats, rule, samples);
    for _ in 0..MAX_PASSES {
        let before = least;
        for seat in (0..seats.len()).rev() {
            let old = seats[seat];
            let step = |a: f64, b: f64| (a - b).abs();
            let is_near = |it: &SeatRule| {
                let steps = [
                    2.0 * step(it.own, old.own),
                    2.0 * step(it.trust.min(2.5), old.trust.min(2.5)),
                ];
                seats.len() <= 4
                    || steps[0] + steps[1] + f64::from(it.bluffs.abs_diff(old.bluffs)) <= 1.0
            };
            let hidings = EXTREMES.map(|extremes| SeatRule { extremes, ..old });
            let hidings = hidings
                .into_iter()
                .filter(|it| it.extremes.abs_diff(old.extremes) <= 2);
            let tried = candidates(seat, seats.len(), old.extremes)
                .filter(is_near)
                .chain(hidings);
            let tried = Vec::from_iter(tried.filter(|it| *it != old));
            let scored = tried.into_par_iter().map(|new| {
                let mut seats = seats.clone();
                seats[seat] = new;
                (nash_conv(&seats, rule, samples), new)
            });
            let scored: Vec<_> = scored.collect();
            let best = scored.into_iter().min_by(|a, b| a.0.total_cmp(&b.0));
            if let Some(best) = best.filter(|it| it.0 < WORTHWHILE * least) {
                (least, seats[seat]) = best;
            }
        }
        if least == before {
            break;
        }
    }
    seats
}
