//! Whether one bot is better than another, by a sequential probability ratio test.

use parlor_formats::records::Record;
use parlor_formats::settings;
use parlor_strategies::{SequentialTest, Verdict};
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::RuleSettings;
use super::bots::BotSettings;
use super::tournament::{AdjustedRecord, ScoreRecord, Scoring};
use crate::error::require;
use crate::{Context, Result};

#[derive(Clone, Debug, SmartDefault, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Request {
    /// The spec of the bot that may be better, and then its rival's.
    #[serde(rename = "bot", deserialize_with = "settings::list")]
    pub specs: Vec<String>,
    #[default(SequentialTest::default().elo0)]
    #[serde(deserialize_with = "settings::decimal")]
    pub elo0: f64,
    #[default(SequentialTest::default().elo1)]
    #[serde(deserialize_with = "settings::decimal")]
    pub elo1: f64,
    #[default(SequentialTest::default().alpha)]
    #[serde(deserialize_with = "settings::decimal")]
    pub alpha: f64,
    #[default(SequentialTest::default().beta)]
    #[serde(deserialize_with = "settings::decimal")]
    pub beta: f64,
    #[default(SequentialTest::default().trial.games)]
    #[serde(deserialize_with = "settings::one")]
    pub games: u64,
    #[default(SequentialTest::default().max_trials)]
    #[serde(deserialize_with = "settings::one")]
    pub max_trials: u64,
    #[serde(flatten)]
    pub scoring: Scoring,
    #[serde(flatten)]
    pub bots: BotSettings,
    #[serde(flatten)]
    pub rules: RuleSettings,
}

#[derive(Debug, Default, Serialize)]
pub struct ComparisonRecord {
    pub bot: String,
    pub rival: String,
    pub verdict: &'static str,
    pub trials: u64,
    pub games: u64,
    #[serde(flatten)]
    pub score: ScoreRecord,
    pub llr: f64,
    pub llr_bounds: [f64; 2],
    pub forfeit_cause: Option<String>,
    pub rival_forfeit_cause: Option<String>,
    #[serde(flatten)]
    pub adjusted: AdjustedRecord,
}

impl Record for ComparisonRecord {
    const TITLE: &str = "Two Spoof bots, compared";
}

impl ComparisonRecord {
    pub fn is_decided(&self) -> bool {
        self.verdict != Verdict::Undecided.name()
    }
}

pub fn run(request: &Request, context: &Context) -> Result<ComparisonRecord> {
    let (rules, mut test) = (request.rules.resolve()?, SequentialTest::default());
    (test.elo0, test.elo1) = (request.elo0, request.elo1);
    (test.alpha, test.beta) = (request.alpha, request.beta);
    test.max_trials = request.max_trials;
    require(test.max_trials > 0, "--max-trials must be at least 1")?;
    require(request.specs.len() == 2, "a comparison is of two bots")?;
    test.trial = (request.scoring).options(request.games, test.trial.schedule, context);
    test.trial.remove_luck = true;
    let enter = |index: usize| request.bots.enter(&request.specs[index], &rules, context);
    let pair = [enter(0)?, enter(1)?];
    let [bot, rival] = pair.each_ref().map(|it| it.label().to_owned());
    let stage = context.stage(test.max_trials);
    let result = test.run_while(rules, pair, |state| {
        context.observer.progress(state.trials, test.max_trials);
        context.observer.status(&format!("LLR {:.2}", state.llr));
        !stage.observer.is_cancelled()
    })?;
    context.check_cancelled()?;
    let [forfeit_cause, rival_forfeit_cause] = result.faults.map(|it| Some(it?.to_string()));
    Ok(ComparisonRecord {
        bot,
        rival,
        verdict: result.verdict.name(),
        trials: result.trials,
        games: result.games,
        score: result.score.into(),
        llr: result.llr,
        llr_bounds: result.bounds,
        forfeit_cause,
        rival_forfeit_cause,
        adjusted: result.adjusted.into(),
    })
}
