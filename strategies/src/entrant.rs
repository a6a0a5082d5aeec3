//! Named sources of bots.

use std::fmt;
use std::sync::Arc;

use parlor_spoof::{Calls, Policy, PolicyError, Rules};

use crate::bots::{self, PolicyBot, Random, StallBreaker};
use crate::external::ExternalBot;
use crate::planning::Equilibrium;
use crate::{Bot, Program, SpecError, TournamentError};

/// What a bot assumes of the rules, from those that it was entered under.
#[derive(Clone, Copy)]
pub(crate) enum Assumption {
    Nothing,
    CallRule(Calls),
    /// Every option of these rules, with any tokens at the start.
    Options(Rules),
    Game(Rules),
}

/// A competitor: a name, and a way to seat a fresh copy of its bot at a table.
///
/// A built-in bot that depends on the rules remembers those that it was entered under, and a
/// tournament under others refuses it with [`TournamentError::OtherRules`]. So does one whose game
/// an entrant's policy cannot play.
///
/// ```
/// use parlor_spoof::Rules;
/// use parlor_strategies::{Entrant, Table};
///
/// let rules = Rules::new(&[2, 2])?;
/// let pair = [Entrant::built_in("nash", &rules)?, Entrant::built_in("level-k:k=1", &rules)?];
/// assert_eq!(Table::new(rules, &pair, 0)?.play().values.iter().sum::<f64>(), 1.0);
/// assert!(Table::new(Rules::new(&[3, 3])?, &pair, 0).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Entrant {
    pub(crate) label: String,
    pub(crate) make: Arc<dyn Fn() -> Box<dyn Bot> + Send + Sync>,
    pub(crate) is_memoryless: bool,
    pub(crate) is_random: bool,
    assumption: Assumption,
    policy: Option<Arc<Policy>>,
    /// Held so that the bots which enter later can share it.
    equilibrium: Option<Arc<Equilibrium>>,
}

impl fmt::Debug for Entrant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Entrant")
            .field("label", &self.label)
            .field("is_memoryless", &self.is_memoryless)
            .finish_non_exhaustive()
    }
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
            assumption: Assumption::Nothing,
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
        let policy = Arc::clone(&equilibrium.policy);
        Self {
            make: Arc::new(move || Box::new(StallBreaker::new(PolicyBot(Arc::clone(&policy))))),
            assumption: Assumption::Game(*equilibrium.rules()),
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

    pub(crate) fn assuming(self, assumption: Assumption) -> Self {
        Self { assumption, ..self }
    }

    /// Checks that the bot can play under `rules`.
    pub(crate) fn check(&self, rules: &Rules) -> Result<(), TournamentError> {
        let refusal = |cause| TournamentError::OtherRules {
            bot: self.label.clone(),
            cause,
        };
        let mut assumed = *rules;
        match self.assumption {
            Assumption::Nothing => {}
            Assumption::CallRule(calls) => assumed.calls = calls,
            Assumption::Options(options) => (assumed, assumed.start) = (options, rules.start),
            Assumption::Game(game) => assumed = game,
        }
        if assumed != *rules {
            return Err(refusal(format!(
                "it was entered for {assumed}, not {rules}"
            )));
        }
        match self.policy().filter(|policy| policy.rules() != rules) {
            Some(policy) => policy
                .check(rules)
                .map_err(|error| refusal(error.to_string())),
            None => Ok(()),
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

    /// The policy that the bot follows, if it follows one. `nash` leaves it only when it is stalled.
    pub fn policy(&self) -> Option<&Policy> {
        self.policy.as_deref()
    }

    /// Whether its games count as independent, as they do after [`memoryless`](Self::memoryless).
    pub fn is_memoryless(&self) -> bool {
        self.is_memoryless
    }

    /// Whether the chance of its every move is known.
    pub(crate) fn is_known(&self) -> bool {
        self.is_random || self.policy.is_some()
    }

    /// Whether it leaves its policy in a long run of draws.
    pub(crate) fn breaks_stalls(&self) -> bool {
        self.equilibrium.is_some()
    }

    /// For `nash`, how far its policy is from an equilibrium.
    pub fn nash_conv(&self) -> Option<f64> {
        self.equilibrium.as_ref().map(|solved| solved.nash_conv)
    }
}
