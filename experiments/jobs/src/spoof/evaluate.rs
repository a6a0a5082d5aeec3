//! What can be read off a policy: its exact worth, its table, and a round's game tree.

use parlor_formats::Input;
use parlor_formats::policy::PolicyRow;
use parlor_formats::records::Record;
use parlor_spoof::{Coverage, Efg, Evaluation, FirstFist, Policy, Rules, StateValues};
use serde::Serialize;

use super::{RuleSettings, RulesRecord};
use crate::{Context, Error, Result};

/// A policy, the rules that it was played under, and how it did.
pub struct Evaluated {
    pub rules: Rules,
    pub policy: Policy,
    pub evaluation: Evaluation,
    /// If the policy came from a table.
    pub coverage: Option<Coverage>,
}

#[derive(Debug, Default, Serialize)]
pub struct ValuesRecord {
    pub values: Vec<f64>,
    pub best_response_values: Vec<f64>,
    pub nash_conv: f64,
    /// What each seat gains if it alone responds best.
    pub gains: Vec<f64>,
    pub guaranteed_values: Option<Vec<f64>>,
}

#[derive(Debug, Serialize)]
pub struct StateRecord {
    pub tokens: Vec<u8>,
    pub values: Vec<f64>,
    /// Only a game whose first fists may not be empty has this, and only its first round is `nonempty`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_fist: Option<&'static str>,
}

#[derive(Debug, Default, Serialize)]
pub struct EvaluationRecord {
    #[serde(flatten)]
    pub rules: RulesRecord,
    #[serde(flatten)]
    pub values: ValuesRecord,
    pub states: Vec<StateRecord>,
    #[serde(flatten)]
    pub coverage: CoverageRecord,
}

/// How much of the game a policy table leaves to uniform play. Empty for any other policy.
#[derive(Debug, Default, Serialize)]
pub struct CoverageRecord {
    pub situations_given: Option<u64>,
    pub situations_filled: Option<u64>,
    pub filled_chance: Option<f64>,
    pub unused_rows: Option<u64>,
}

impl From<Option<&Coverage>> for CoverageRecord {
    fn from(coverage: Option<&Coverage>) -> Self {
        Self {
            situations_given: coverage.map(|it| it.situations_given),
            situations_filled: coverage.map(|it| it.situations_filled),
            filled_chance: coverage.map(|it| it.filled_chance),
            unused_rows: coverage.map(|it| it.unused_rows),
        }
    }
}

impl Record for EvaluationRecord {
    const TITLE: &str = "A Spoof policy, evaluated";
    const BRIEF: &str = "players tokens ending after_draw calls single_round on_hit after_hit \
        first_fist values best_response_values guaranteed_values nash_conv situations_filled filled_chance";
}

impl Evaluated {
    pub(super) fn new(rules: Rules, policy: Policy, coverage: Option<Coverage>) -> Result<Self> {
        let evaluation = parlor_spoof::evaluate(&rules, &policy).map_err(Error::failed)?;
        Ok(Self {
            rules,
            policy,
            evaluation,
            coverage,
        })
    }

    pub fn record(&self) -> EvaluationRecord {
        let state = |entry: &StateValues| StateRecord {
            tokens: entry.state.tokens().to_vec(),
            values: entry.values.clone(),
            first_fist: (self.rules.start.is_starred())
                .then(|| FirstFist::ALL[usize::from(entry.state.is_starred())].name()),
        };
        EvaluationRecord {
            rules: (&self.rules).into(),
            values: ValuesRecord {
                values: self.evaluation.values.clone(),
                best_response_values: self.evaluation.best_response_values.clone(),
                nash_conv: self.evaluation.nash_conv,
                gains: self.evaluation.gains(),
                guaranteed_values: self.evaluation.guaranteed_values.clone(),
            },
            states: self.evaluation.states.iter().map(state).collect(),
            coverage: self.coverage.as_ref().into(),
        }
    }
}

pub fn run(policy: &Input, rules: &RuleSettings, context: &Context) -> Result<Evaluated> {
    let (rules, policy, coverage) = rules.with_policy(policy, context)?;
    Evaluated::new(rules, policy, coverage)
}

/// The rows of a saved policy.
pub fn export(
    policy: &Input,
    context: &Context,
    mut emit: impl FnMut(&PolicyRow) -> Result<()>,
) -> Result<()> {
    let policy = context.read_policy(policy)?.into_saved()?;
    policy.for_each_row(|row| context.check_cancelled().and_then(|()| emit(&row.into())))
}

/// One round as a game tree, whose payoffs are the values of playing on by `policy`.
pub fn game_tree(policy: Option<&Input>, rules: &RuleSettings, context: &Context) -> Result<Efg> {
    let tree = match policy
        .map(|it| rules.with_policy(it, context))
        .transpose()?
    {
        Some((rules, policy, _)) => Efg::new(&rules, Some(&policy)),
        None => Efg::new(&rules.resolve()?, None),
    };
    tree.map_err(Error::request)
}
