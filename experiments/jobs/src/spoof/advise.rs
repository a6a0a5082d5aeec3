//! How to play one situation, what each action is worth, and what the calls reveal.

use parlor_formats::Input;
use parlor_formats::records::Record;
use parlor_formats::settings;
use parlor_spoof::{ActionAdvice, Belief, Policy, Question, Rules, SolveOptions};
use serde::{Deserialize, Serialize};

use super::{RuleSettings, RulesRecord, solve};
use crate::error::require;
use crate::{Context, Error, Result};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Request {
    /// With none, the game is solved first.
    #[serde(skip)]
    pub policy: Option<Input>,
    /// With none, the advice is on the fist of `seat`.
    #[serde(deserialize_with = "settings::optional")]
    pub hand: Option<u8>,
    #[serde(deserialize_with = "settings::list")]
    pub heard: Vec<u8>,
    #[serde(deserialize_with = "settings::one")]
    pub seat: usize,
    #[serde(flatten)]
    pub rules: RuleSettings,
}

#[derive(Debug, Default, Serialize)]
pub struct AdviceRecord {
    #[serde(flatten)]
    pub rules: RulesRecord,
    pub seat: usize,
    pub hand: Option<u8>,
    pub heard: Vec<u8>,
    pub actions: Vec<ActionRecord>,
    pub beliefs: Vec<BeliefRecord>,
}

impl Record for AdviceRecord {
    const TITLE: &str = "Spoof advice";
    const BRIEF: &str = "tokens seat hand heard actions beliefs";
}

#[derive(Debug, Serialize)]
pub struct ActionRecord {
    pub action: u8,
    pub probability: f64,
    pub worth: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hit: Option<f64>,
}

#[derive(Debug, Serialize)]
pub struct BeliefRecord {
    pub seat: usize,
    pub fist_before: Vec<f64>,
    pub fist_after: Vec<f64>,
    pub call_expected: bool,
}

pub fn run(request: &Request, context: &Context) -> Result<AdviceRecord> {
    let (hand, calls) = (request.hand, request.heard.as_slice());
    require(hand.is_some() || calls.is_empty(), "--heard needs --hand")?;
    let is_next = hand.is_none() || [0, calls.len()].contains(&request.seat);
    require(
        is_next,
        "with --hand, the seat is the one after those in --heard",
    )?;
    let question = match hand {
        Some(hand) => Question::Call { hand, calls },
        None => Question::Fist { seat: request.seat },
    };
    let read = |policy| request.rules.with_policy(policy, context);
    let given = request.policy.as_ref().map(read).transpose()?;
    let rules = (given.as_ref()).map_or_else(|| request.rules.resolve(), |it| Ok(it.0))?;
    if rules.start.is_starred() {
        let note = "this is the game's first round; for a later one, add --first-fist any";
        context.observer.note(note);
    }
    question.check(&rules).map_err(Error::request)?;
    let policy = match given {
        Some((_, policy, _)) => policy,
        None => {
            let mut options = SolveOptions::default();
            options.seed = context.seed;
            let solution = solve::solve(&rules, &options, context)?;
            context.check_cancelled()?;
            if rules.start.players() > 2 {
                context.observer.note(&format!(
                    "this is one solution among several, with a NashConv of {:.1e}",
                    solution.evaluation.nash_conv
                ));
            }
            solution.policy
        }
    };
    answer(&rules, &policy, question)
}

/// The advice of `policy` in the state `rules.start`.
pub fn answer(rules: &Rules, policy: &Policy, question: Question) -> Result<AdviceRecord> {
    let advice = parlor_spoof::advise(rules, policy, question).map_err(Error::failed)?;
    let (hand, calls) = match question {
        Question::Call { hand, calls } => (Some(hand), calls),
        _ => (None, &[][..]),
    };
    let action = |it: ActionAdvice| ActionRecord {
        action: it.action,
        probability: it.probability,
        worth: it.worth,
        hit: it.hit,
    };
    let belief = |it: Belief| BeliefRecord {
        seat: it.seat,
        fist_before: it.before,
        fist_after: it.after,
        call_expected: it.is_expected,
    };
    Ok(AdviceRecord {
        rules: rules.into(),
        seat: advice.seat,
        hand,
        heard: calls.to_vec(),
        actions: advice.actions.into_iter().map(action).collect(),
        beliefs: advice.beliefs.into_iter().map(belief).collect(),
    })
}
