//! The action probabilities, action values and posterior beliefs of a policy at one information
//! set.

use crate::evaluate::first_round_payoffs;
use crate::evaluate::round::{PublicState, RoundEvaluator, for_each_public_state};
use crate::policy::Node;
use crate::state::BySeat;
use crate::sums::{chance_of_total, convolve_into, dot, later_sums, normalise};
use crate::{CallSet, Decision, Policy, PolicyError, RoundPolicy, Row, Rules};

/// A choice that a player faces in a game's first round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum Question<'a> {
    /// How many tokens this seat should hide.
    Fist {
        /// Counted from 0 at the opener.
        seat: usize,
    },
    /// What the next seat should call.
    Call {
        /// The tokens that it has hidden.
        hand: u8,
        /// The calls so far, in order.
        calls: &'a [u8],
    },
}

/// The result of [`advise`].
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Advice {
    /// Who is choosing.
    pub seat: usize,
    /// Every legal action, in rising order.
    pub actions: Vec<ActionAdvice>,
    /// What each earlier call says of its caller's hand.
    pub beliefs: Vec<Belief>,
}

/// One fist or call.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct ActionAdvice {
    /// The tokens hidden or the total called.
    pub action: u8,
    /// How often the policy takes it.
    pub probability: f64,
    /// The action's value: what the seat expects from the whole game if it takes the action, and
    /// everyone follows the policy from then on.
    pub worth: f64,
    /// For a call, the chance that it is the total.
    pub hit: Option<f64>,
}

/// The prior and posterior probabilities that an earlier caller's hand is 0, 1, 2, ...
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Belief {
    /// The caller.
    pub seat: usize,
    /// Before its call.
    pub before: Vec<f64>,
    /// Given its call.
    pub after: Vec<f64>,
    /// Whether the policy ever makes that call. If not, the call is taken to say nothing.
    pub is_expected: bool,
}

/// Why there is no advice.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum AdviceError {
    /// The situation cannot arise.
    #[error("{0}")]
    Impossible(String),
    /// The policy cannot play this game.
    #[error(transparent)]
    Policy(#[from] PolicyError),
}

impl Question<'_> {
    /// Checks that the situation can arise in the first round under `rules`, and returns the seat.
    pub fn check(&self, rules: &Rules) -> Result<usize, AdviceError> {
        let (seat, decision) = match *self {
            Self::Fist { seat } => (seat, Decision::Fist),
            Self::Call { hand, calls } => (calls.len(), Decision::Call { hand, calls }),
        };
        if decision.hand() == Some(0) && rules.start.is_starred() {
            let cause = "no fist may be empty in the first round".to_owned();
            return Err(AdviceError::Impossible(cause));
        }
        // A row that never happens is valid exactly when its situation is.
        let row = Row::new(rules.start, seat, decision, 0, 0.0);
        row.check(rules.calls)
            .map(|()| seat)
            .map_err(AdviceError::Impossible)
    }
}

/// How `policy` answers `question` in the state `rules.start`.
///
/// ```
/// use parlor_spoof::{Policy, Question, Rules, advise};
///
/// let rules = Rules::new(&[1, 1])?;
/// let question = Question::Call { hand: 0, calls: &[] };
/// let advice = advise(&rules, &Policy::uniform(&rules)?, question)?;
/// let hits: Vec<_> = advice.actions.iter().filter_map(|call| call.hit).collect();
/// assert_eq!(hits, [0.5, 0.5, 0.0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn advise(rules: &Rules, policy: &Policy, question: Question) -> Result<Advice, AdviceError> {
    let seat = question.check(rules)?;
    let (payoffs, after_draw) = first_round_payoffs(rules, policy)?;
    let round = policy
        .round(rules.start)
        .ok_or(PolicyError::MissingState(rules.start))?;
    let mut adviser = Adviser {
        rules,
        round,
        evaluator: RoundEvaluator::new(round, rules.calls),
        gains: payoffs.won[seat].map(|payoff| payoff - after_draw[seat]),
    };
    let (mut actions, beliefs) = match question {
        Question::Fist { .. } => (adviser.fists(seat), Vec::new()),
        Question::Call { hand, calls } => adviser.calls(hand.into(), calls),
    };
    actions
        .iter_mut()
        .for_each(|advice| advice.worth += after_draw[seat]);
    Ok(Advice {
        seat,
        actions,
        beliefs,
    })
}

/// Computes action values relative to the value of a draw, which [`advise`] adds back.
struct Adviser<'a> {
    rules: &'a Rules,
    round: &'a RoundPolicy,
    evaluator: RoundEvaluator<'a>,
    gains: BySeat,
}

/// The chance of `call` with each hand, after `calls`.
fn chances(rules: &Rules, node: Option<&Node>, calls: &[u8], call: u8) -> Vec<f64> {
    let taken: CallSet = calls.iter().copied().collect();
    Node::or_uniform(node, rules.calls, rules.start, taken)
        .chances_of(call, rules.start.hands(calls.len()))
}

impl Adviser<'_> {
    fn fists(&mut self, seat: usize) -> Vec<ActionAdvice> {
        let advice = |(action, &probability)| ActionAdvice {
            action,
            probability,
            worth: 0.0,
            hit: None,
        };
        let mut actions: Vec<ActionAdvice> = (0..)
            .zip(self.round.fist_chances(seat))
            .map(advice)
            .collect();
        let start = PublicState {
            node: self.round.opening.as_ref(),
            calls: &[],
            reach: &[1.0],
        };
        for_each_public_state(
            self.round,
            self.rules.calls,
            &start,
            seat,
            &mut |public_state| {
                self.evaluator
                    .evaluate_calls(public_state, &self.gains, |hand, call, value| {
                        actions[hand].worth += value.gain
                            * chances(self.rules, public_state.node, public_state.calls, call)
                                [hand];
                    });
            },
        );
        actions.retain(|it| self.round.state().legal_fists(seat).contains(it.action));
        actions
    }

    fn calls(&mut self, hand: usize, calls: &[u8]) -> (Vec<ActionAdvice>, Vec<Belief>) {
        let (mut node, mut reach, mut beliefs) =
            (self.round.opening.as_ref(), vec![1.0], Vec::new());
        for (seat, &call) in calls.iter().enumerate() {
            let before = self.round.fist_chances(seat).to_vec();
            let likelihoods = chances(self.rules, node, &calls[..seat], call);
            let is_expected = dot(&before, &likelihoods) > 0.0;
            let weigh =
                |(held, likelihood): (&f64, f64)| held * if is_expected { likelihood } else { 1.0 };
            let mut after: Vec<f64> = before.iter().zip(likelihoods).map(weigh).collect();
            normalise(&mut after);
            let earlier = std::mem::take(&mut reach);
            convolve_into(&mut reach, &earlier, &after);
            beliefs.push(Belief {
                seat,
                before,
                after,
                is_expected,
            });
            node = node.and_then(|node| node.reply(call));
        }
        let mut others = Vec::new();
        convolve_into(
            &mut others,
            &reach,
            &later_sums(&self.round.fists)[calls.len()],
        );
        let mut actions = Vec::new();
        self.evaluator.evaluate_calls(
            &PublicState {
                node,
                calls,
                reach: &reach,
            },
            &self.gains,
            |held, call, value| {
                if held == hand {
                    let probability = chances(self.rules, node, calls, call)[hand];
                    actions.push(ActionAdvice {
                        action: call,
                        probability,
                        worth: value.gain,
                        hit: Some(chance_of_total(&others, call, hand)),
                    });
                }
            },
        );
        (actions, beliefs)
    }
}
