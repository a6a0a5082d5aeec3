//! Named sources of bots.

use std::sync::Arc;

use parlor_spoof::{Policy, PolicyError, Rules};

use crate::bots::{self, PolicyBot};
use crate::outside::OutsideBot;
use crate::{Bot, Program, SpecError};

/// A competitor: a name, and a way to seat a fresh copy of its bot at a table.
#[derive(Clone)]
pub struct Entrant {
    pub(crate) label: String,
    pub(crate) make: Arc<dyn Fn() -> Box<dyn Bot> + Send + Sync>,
    /// Whether the bot forgets everything between games, so that a table can be shared among
    /// threads.
    pub(crate) is_memoryless: bool,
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
        }
    }

    /// Enters one of [`BUILT_IN`](crate::BUILT_IN), such as `nash` or `monte-carlo:samples=500`.
    pub fn built_in(spec: &str, rules: &Rules) -> Result<Self, SpecError> {
        bots::enter(spec, rules)
    }

    /// Enters a bot that follows `policy`, which must be able to play under `rules`.
    pub fn from_policy(label: &str, policy: Policy, rules: &Rules) -> Result<Self, PolicyError> {
        policy.check(rules)?;
        let policy = Arc::new(policy);
        Ok(Self::new(label, move || PolicyBot(Arc::clone(&policy))).memoryless())
    }

    /// Enters another program. One process plays all the games of a table, in order.
    pub fn from_program(label: &str, program: Program) -> Self {
        Self::new(label, move || OutsideBot::new(program.clone()))
    }

    /// The same entrant under another name.
    #[must_use]
    pub fn labelled(self, label: &str) -> Self {
        Self {
            label: label.to_owned(),
            ..self
        }
    }

    pub(crate) fn memoryless(self) -> Self {
        Self {
            is_memoryless: true,
            ..self
        }
    }
}
