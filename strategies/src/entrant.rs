//! Named sources of bots.

use std::sync::Arc;

use parlor_spoof::{Policy, PolicyError, Rules};

use crate::bots::{self, PolicyBot, Random};
use crate::external::ExternalBot;
use crate::planning::Equilibrium;
use crate::{Bot, Program, SpecError};

/// A competitor: a name, and a way to seat a fresh copy of its bot at a table.
#[derive(Clone)]
pub struct Entrant {
    pub(crate) label: String,
    pub(crate) make: Arc<dyn Fn() -> Box<dyn Bot> + Send + Sync>,
    pub(crate) is_memoryless: bool,
    pub(crate) is_random: bool,
    policy: Option<Arc<Policy>>,
    /// Held so that the bots which enter later can share it.
    equilibrium: Option<Arc<Equilibrium>>,
}

impl Entrant {
    /// Enters a bot of your own. One copy plays all the games of a table, in order, and may learn.
    pub fn new<B: Bot + 'static>(
        label: &str,
        make: impl Fn() -> B + Send + Sync + 'static,
    ) -> Self {
        Self {
            label: label.to_owned(),
            make: Arc::new(move || Box::new(make())),
            is_memoryless: false,
            is_random: false,
            policy: None,
            equilibrium: None,
        }
    }

    /// Enters one of [`BUILT_IN`](crate::BUILT_IN), such as `nash` or `monte-carlo:samples=500`.
    pub fn built_in(spec: &str, rules: &Rules) -> Result<Self, SpecError> {
        bots::enter(spec, rules)
    }

    /// Enters a bot that follows `policy`, which must be able to play under `rules`.
    pub fn from_policy(label: &str, policy: Policy, rules: &Rules) -> Result<Self, PolicyError> {
        policy.check(rules)?;
        Ok(Self::following(Arc::new(policy)).labelled(label))
    }

    pub(crate) fn at_random() -> Self {
        Self {
            is_random: true,
            ..Self::new("", || Random).memoryless()
        }
    }

    pub(crate) fn from_equilibrium(equilibrium: Arc<Equilibrium>) -> Self {
        Self {
            equilibrium: Some(Arc::clone(&equilibrium)),
            ..Self::following(Arc::clone(&equilibrium.policy))
        }
    }

    fn following(policy: Arc<Policy>) -> Self {
        Self {
            policy: Some(Arc::clone(&policy)),
            ..Self::new("", move || PolicyBot(Arc::clone(&policy))).memoryless()
        }
    }

    /// Enters another program. One process plays all the games of a table, in order.
    pub fn from_program(label: &str, program: Program) -> Self {
        Self::new(label, move || ExternalBot::new(program.clone()))
    }

    /// The same entrant under another name.
    #[must_use]
    pub fn labelled(self, label: &str) -> Self {
        Self {
            label: label.to_owned(),
            ..self
        }
    }

    /// Declares that nothing in one game changes how the bot plays the next. Its games can then be
    /// shared among threads, and count as independent.
    #[must_use]
    pub fn memoryless(self) -> Self {
        Self {
            is_memoryless: true,
            ..self
        }
    }

    /// The name.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// The policy that the bot follows, if it follows one.
    pub fn policy(&self) -> Option<&Policy> {
        self.policy.as_deref()
    }

    /// For `nash`, how far its policy is from an equilibrium.
    pub fn nash_conv(&self) -> Option<f64> {
        self.equilibrium.as_ref().map(|solved| solved.nash_conv)
    }
}
