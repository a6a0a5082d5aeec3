//! `parlor spoof compare`.

use anyhow::Result;
use clap::Args;
use parlor_strategies::{Entrant, SequentialTest, Verdict};

use super::bots;
use super::outside::ProgramFlags;
use super::rules::RuleFlags;
use super::tournament::ContestFlags;
use crate::cli::{Common, Status, Usage};
use crate::input::parse_decimal;
use crate::output::{Layout, Printer, Record, progress_bar};

/// Is one bot better than another? Play until a sequential test (SPRT) can tell
#[derive(Args)]
#[command(
    alias = "sprt",
    after_help = "\
Examples:
  parlor spoof compare 'mine=exec:python3 my_bot.py' nash
  parlor spoof compare ismcts:iterations=1000 ismcts:iterations=100 --elo1 20"
)]
pub struct Compare {
    /// The bot that may be better, named as for `tournament --bot`
    bot: String,
    /// The bot to beat
    rival: String,
    /// The lead in Elo that counts as not better
    #[arg(long, value_name = "ELO", allow_negative_numbers = true)]
    #[arg(default_value_t = SequentialTest::default().elo0)]
    #[arg(value_parser = parse_decimal)]
    elo0: f64,
    /// The lead in Elo that counts as better
    #[arg(long, value_name = "ELO", allow_negative_numbers = true)]
    #[arg(default_value_t = SequentialTest::default().elo1)]
    #[arg(value_parser = parse_decimal)]
    elo1: f64,
    /// The chance of a wrong "better"
    #[arg(long, value_name = "P", default_value_t = SequentialTest::default().alpha)]
    #[arg(value_parser = parse_decimal)]
    alpha: f64,
    /// The chance of a wrong "not-better"
    #[arg(long, value_name = "P", default_value_t = SequentialTest::default().beta)]
    #[arg(value_parser = parse_decimal)]
    beta: f64,
    /// Games at each table of one trial; bots forget everything between trials
    #[arg(long, value_name = "N", default_value_t = SequentialTest::default().trial.games)]
    games: u64,
    /// Say "undecided" after this many trials
    #[arg(long, value_name = "N", default_value_t = SequentialTest::default().max_trials)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    max_trials: u64,
    #[command(flatten)]
    contest: ContestFlags,
    #[command(flatten)]
    program: ProgramFlags,
    #[command(flatten)]
    rules: RuleFlags,
}

const FIELDS: &[&str] = &[
    "bot",
    "rival",
    "verdict",
    "trials",
    "games",
    "score",
    "score_low",
    "score_high",
    "llr",
    "llr_bounds",
    "forfeit_cause",
    "rival_forfeit_cause",
];
const LAYOUT: Layout = Layout {
    title: "Two Spoof bots, compared",
    fields: FIELDS,
    brief: FIELDS,
};

impl Compare {
    pub fn run(self, common: &Common) -> Result<Status> {
        let rules = self.rules.rules(None)?;
        let mut test = SequentialTest::default();
        (test.elo0, test.elo1, test.alpha, test.beta) =
            (self.elo0, self.elo1, self.alpha, self.beta);
        (test.max_trials, test.trial) = (self.max_trials, self.contest.options(self.games, common));
        let mut printer = Printer::new(&LAYOUT, common)?;
        let entrants = bots::enter(&[&self.bot, &self.rival], &self.program, &rules, common)?;
        let pair: [Entrant; 2] = std::array::from_fn(|index| entrants[index].clone());
        let bar = progress_bar(self.max_trials, false);
        let result = test.run(rules, pair, |state| {
            bar.set_position(state.trials);
            bar.set_message(format!("LLR {:.2}", state.llr));
        });
        drop(bar);
        let result = result.map_err(Usage::error)?;
        let (verdict, status) = match result.verdict {
            Verdict::Better => ("better", Status::Answered),
            Verdict::NotBetter => ("not-better", Status::Answered),
            _ => ("undecided", Status::Incomplete),
        };
        let [fault, rivals_fault] = result
            .faults
            .map(|fault| fault.map(|fault| fault.to_string()));
        printer.print(
            &Record::default()
                .with("bot", entrants[0].label())
                .with("rival", entrants[1].label())
                .with("verdict", verdict)
                .with("trials", result.trials)
                .with("games", result.games)
                .with("score", result.score.value)
                .with("score_low", result.score.low)
                .with("score_high", result.score.high)
                .with("llr", result.llr)
                .with("llr_bounds", result.bounds.as_slice())
                .with("forfeit_cause", fault)
                .with("rival_forfeit_cause", rivals_fault),
        )?;
        printer.finish()?;
        Ok(status)
    }
}
