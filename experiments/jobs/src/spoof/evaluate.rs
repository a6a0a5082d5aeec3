//! What can be read off a policy: its exact worth, its table, and a round's game tree.

use parlor_formats::Input;
use parlor_formats::policy::{PolicyFile, PolicyRow};
use parlor_formats::records::Record;
use parlor_spoof::{Efg, Evaluation, Policy, Rules, StateValues};
use serde::Serialize;

use super::{RuleSettings, RulesRecord};
use crate::{Context, Error, Result};

/// A policy, the rules that it was played under, and how it did.
pub struct Evaluated {
    pub rules: Rules,
    pub policy: Policy,
    pub evaluation: Evaluation,
}

#[derive(Debug, Default, Serialize)]
pub struct ValuesRecord {
    pub values: Vec<f64>,
    pub best_response_values: Vec<f64>,
    pub nash_conv: f64,
}

#[derive(Debug, Serialize)]
pub struct StateRecord {
    pub tokens: Vec<u8>,
    pub values: Vec<f64>,
}

#[derive(Debug, Default, Serialize)]
pub struct EvaluationRecord {
    #[serde(flatten)]
    pub rules: RulesRecord,
    #[serde(flatten)]
    pub values: ValuesRecord,
    pub states: Vec<StateRecord>,
}

impl Record for EvaluationRecord {
    const TITLE: &str = "A Spoof policy, evaluated";
    const BRIEF: &str = "players tokens ending after_draw calls single_round values \
        best_response_values nash_conv";
}

impl Evaluated {
    pub(super) fn new(rules: Rules, policy: Policy) -> Result<Self> {
        let evaluation = parlor_spoof::evaluate(&rules, &policy).map_err(Error::failed)?;
        Ok(Self {
            rules,
            policy,
            evaluation,
        })
    }

    pub fn record(&self) -> EvaluationRecord {
        let state = |entry: &StateValues| StateRecord {
            tokens: entry.state.tokens().to_vec(),
            values: entry.values.clone(),
        };
        EvaluationRecord {
            rules: (&self.rules).into(),
            values: ValuesRecord {
                values: self.evaluation.values.clone(),
                best_response_values: self.evaluation.best_response_values.clone(),
                nash_conv: self.evaluation.nash_conv,
            },
            states: self.evaluation.states.iter().map(state).collect(),
        }
    }
}

pub fn run(policy: &Input, rules: &RuleSettings, context: &Context) -> Result<Evaluated> {
    let (rules, policy) = rules.with_policy(policy, context)?;
    Evaluated::new(rules, policy)
}

/// The rows of a saved policy.
pub fn export(
    policy: &Input,
    context: &Context,
    mut emit: impl FnMut(&PolicyRow) -> Result<()>,
) -> Result<()> {
    let policy = PolicyFile::read(policy, context.read)?.into_saved()?;
    policy.for_each_row(|row| context.check_cancelled().and_then(|()| emit(&row.into())))
}

/// One round as a game tree, whose payoffs are the values of playing on by `policy`.
pub fn game_tree(policy: Option<&Input>, rules: &RuleSettings, context: &Context) -> Result<Efg> {
    let tree = match policy
        .map(|it| rules.with_policy(it, context))
        .transpose()?
    {
        Some((rules, policy)) => Efg::new(&rules, Some(&policy)),
        None => Efg::new(&rules.resolve()?, None),
    };
    tree.map_err(Error::request)
}
