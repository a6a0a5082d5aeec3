//! How the Monte-Carlo bots gain strength with more samples.

use parlor_formats::records::Record;
use parlor_formats::settings;
use parlor_strategies::{Schedule, Shard, Totals, Tournament};
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::RuleSettings;
use super::bots::BotSettings;
use super::tournament::{ScoreRecord, Scoring};
use crate::{Context, Error, Result};

/// Each Monte-Carlo bot, and the parameter that sets its samples.
const SAMPLERS: [(&str, &str); 2] = [("monte-carlo", "samples"), ("ismcts", "iterations")];

#[derive(Clone, Debug, SmartDefault, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Request {
    /// The spec of the bot in the other seats.
    #[default("honest")]
    #[serde(deserialize_with = "settings::one")]
    pub against: String,
    #[default(vec![1, 3, 10, 30, 100, 300, 1000])]
    #[serde(deserialize_with = "settings::list")]
    pub samples: Vec<u32>,
    /// For each bot and number of samples.
    #[default(2000)]
    #[serde(deserialize_with = "settings::one")]
    pub games: u64,
    #[serde(flatten)]
    pub scoring: Scoring,
    #[serde(flatten)]
    pub bots: BotSettings,
    #[serde(flatten)]
    pub rules: RuleSettings,
}

#[derive(Debug, Default, Serialize)]
pub struct StrengthRecord {
    pub bot: &'static str,
    pub samples: u32,
    #[serde(flatten)]
    pub score: ScoreRecord,
}

impl Record for StrengthRecord {
    const TITLE: &str = "Strength against samples";
}

pub struct Strengths {
    /// The rival's label.
    pub against: String,
    pub records: Vec<StrengthRecord>,
}

pub fn run(request: &Request, context: &Context) -> Result<Strengths> {
    let (rules, mut counts) = (request.rules.resolve()?, request.samples.clone());
    counts.sort_unstable();
    let options = (request.scoring).options(request.games, Schedule::Gauntlet, context);
    let enter = |spec: &str| request.bots.enter(spec, &rules, context);
    let (rival, mut records) = (enter(&request.against)?, Vec::new());
    let stage = context.stage((SAMPLERS.len() * counts.len()) as u64);
    for (bot, parameter) in SAMPLERS {
        for &samples in &counts {
            let sampler = enter(&format!("sampler={bot}:{parameter}={samples}"))?;
            let entrants = vec![sampler, rival.clone().labelled("rival")];
            let tournament = Tournament::new(rules, entrants, &options)?;
            let (totals, go_on) = (tournament.begin(Shard::WHOLE), |_| stage.advance(0));
            let totals = tournament.try_finish(totals, go_on, |_| Ok::<_, Error>(()))?;
            let standings = Totals::merge([totals.ok_or(Error::Cancelled)?])?.standings;
            let scores = standings
                .iter()
                .filter(|it| it.bot == "sampler")
                .map(|it| it.score.into());
            records.extend(scores.map(|score| StrengthRecord {
                bot,
                samples,
                score,
            }));
            stage.advance(1);
        }
    }
    let against = rival.label().to_owned();
    Ok(Strengths { against, records })
}
