//! The commands that find, measure and show policies.

use std::io::{BufWriter, stdout};
use std::path::PathBuf;

use clap::Args;
use parlor_formats::records::Format;
use parlor_formats::{Input, parse_decimal};
use parlor_jobs::spoof::{advise, evaluate, profile, solve};
use parlor_jobs::{Error, Result};
use parlor_plots::spoof as plots;
use parlor_spoof::{CfrVariant, Method, State};

use super::flags::{BotFlags, RuleFlags};
use crate::common::one_of;
use crate::printer::Printer;
use crate::session::{Session, Status};
use crate::signals::IS_GRACEFUL;
use crate::terminal::tell;

/// Find an equilibrium of the whole game, certified by an exact best response
#[derive(Args)]
#[command(after_help = "\
NashConv is the sum of what each player could gain by changing its own play. It is 0 at an
equilibrium. Without --target, a solve aims at 1e-9, 1e-5, 1e-2, 2e-2 and 1e-1 for 2 to 6 players.
With --on-hit leave, the last three are 1e-3, 1e-3 and 1e-2.

Ctrl-C, like --time-limit, ends the search and keeps the best policy so far.
--resume goes on from the run in --out, or else from the policy in --save.

Examples:
  parlor spoof solve --players 2 --tokens 3 --save book.policy
  parlor spoof solve --players 3 --ending last-loses --target 1e-5 --out charts
  parlor spoof solve --rules british --players 4 --save pub.policy
  parlor spoof solve --safe 0.001 --save safe.policy
  parlor spoof solve --players 6 --time-limit 600 --out six
  parlor spoof solve --players 6 --out six --resume")]
pub struct Solve {
    /// How rounds are solved
    #[arg(long, ignore_case = true, default_value_t)]
    #[arg(value_parser = one_of(Method::ALL, Method::name))]
    method: Method,
    /// The kind of CFR, wherever that is used
    #[arg(long, value_name = "KIND", ignore_case = true, default_value_t)]
    #[arg(value_parser = one_of(CfrVariant::ALL, CfrVariant::name))]
    cfr_variant: CfrVariant,
    /// Work until NashConv is at most this, and exit with status 1 if it is not
    #[arg(long, value_name = "NASHCONV", allow_negative_numbers = true)]
    #[arg(value_parser = parse_decimal)]
    target: Option<f64>,
    /// For two players, give up at most this much so that no opponent can stall: the guaranteed values
    /// are then within EPS of the game's
    #[arg(long, value_name = "EPS", allow_negative_numbers = true, value_parser = parse_decimal)]
    safe: Option<f64>,
    /// Stop improving after this long
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true, value_parser = parse_decimal)]
    time_limit: Option<f64>,
    /// Stop after this many sweeps over the states in all, which unlike a time limit gives the same
    /// result every time
    #[arg(long, value_name = "N")]
    max_sweeps: Option<u32>,
    /// Refuse a table that would need more memory than this [default: what the machine has free]
    #[arg(long, value_name = "GB", allow_negative_numbers = true, value_parser = parse_decimal)]
    memory_limit: Option<f64>,
    /// Save the policy to this file, after every sweep
    #[arg(long, value_name = "POLICY")]
    save: Option<PathBuf>,
    #[command(flatten)]
    rules: RuleFlags,
}

impl Solve {
    pub fn run(self, session: &Session) -> Result<Status> {
        let request = request! { self => solve::Request {
            rules, method, cfr_variant, target, safe, time_limit, max_sweeps, memory_limit, save,
        } };
        let (mut printer, context) = (session.printer()?, &session.context);
        IS_GRACEFUL.store(true, std::sync::atomic::Ordering::Relaxed);
        let solved = solve::run(&request, context)?;
        let comparison = || solve::compare(&solved, context);
        printer.illustrate(|| Ok(plots::solution(&solved.evaluated, &comparison()?)?))?;
        printer.print_one(&solved.record())?;
        let reached = solved.evaluated.evaluation.nash_conv;
        tell(&match solved.missed_target() {
            _ if context.observer.is_cancelled() => {
                format!("interrupted at a NashConv of {reached:.3e}")
            }
            Some(it) => format!("NashConv is {reached:.3e}, which misses the target of {it:e}"),
            None => return Ok(Status::Answered),
        });
        Ok(Status::Incomplete)
    }
}

/// Print a saved policy as a table of chances, in CSV unless --format json is given
#[derive(Args)]
#[command(after_help = "\
Example:
  parlor spoof solve --save book.policy && parlor spoof export book.policy > book.csv")]
pub struct Export {
    /// A policy saved by `solve --save`; - is standard input
    policy: Input,
}

impl Export {
    pub fn run(self, session: &Session) -> Result<Status> {
        let format = match session.format {
            Format::Table => Format::Csv,
            chosen => chosen,
        };
        let mut printer = Printer::new(format, session.context.out.clone())?;
        evaluate::export(&self.policy, &session.context, |row| printer.print(row))?;
        printer.finish().map(|()| Status::Answered)
    }
}

/// Compute exactly what a policy is worth and what a best response gains against it
#[derive(Args)]
#[command(after_help = "\
Rule flags that are left out come from a saved policy.

Examples:
  parlor spoof evaluate book.policy
  parlor spoof evaluate --players 2 --tokens 3 --after-draw next my-table.csv")]
pub struct Evaluate {
    /// A saved policy or a policy table; - is standard input
    policy: Input,
    #[command(flatten)]
    rules: RuleFlags,
}

impl Evaluate {
    pub fn run(self, session: &Session) -> Result<Status> {
        let mut printer = session.printer()?;
        let evaluated = evaluate::run(&self.policy, &self.rules.into(), &session.context)?;
        printer.illustrate(|| Ok(plots::evaluation(&evaluated)?))?;
        printer.print_one(&evaluated.record())?;
        Ok(Status::Answered)
    }
}

/// Show how to play one situation, what each action is worth, and what the calls reveal
#[derive(Args)]
#[command(after_help = "\
--tokens gives the tokens now, in calling order. Other rule flags that are left out come from a
saved policy.

Examples:
  parlor spoof advise --tokens 2,3 --hand 1 --heard 2
  parlor spoof advise three.policy --tokens 3,2,3 --hand 0 --heard 4,5
  parlor spoof advise --tokens 2,3 --seat 1")]
pub struct Advise {
    /// A saved policy or a policy table [default: solve the game first]
    policy: Option<Input>,
    /// The tokens in your fist; leave it out for advice on the fist itself
    #[arg(long, value_name = "N", alias = "fist")]
    hand: Option<u8>,
    /// The calls so far in this round, in order, like 4,5 or 4-5
    #[arg(long, value_name = "CALLS", requires = "hand", value_parser = parse_calls)]
    heard: Option<std::vec::Vec<u8>>,
    /// For advice on the fist, your place in the calling order, from 0 at the opener
    #[arg(long, value_name = "N", conflicts_with = "hand", default_value_t = 0)]
    seat: usize,
    #[command(flatten)]
    rules: RuleFlags,
}

fn parse_calls(text: &str) -> Result<Vec<u8>, std::num::ParseIntError> {
    let calls = text.split_terminator([',', '-']);
    calls.map(|call| call.trim().parse::<u8>()).collect()
}

impl Advise {
    pub fn run(self, session: &Session) -> Result<Status> {
        let request = request! { self => advise::Request {
            policy, hand, seat, rules, heard: self.heard.unwrap_or_default(),
        } };
        (session.printer()?).print_one(&advise::run(&request, &session.context)?)?;
        Ok(Status::Answered)
    }
}

/// Print one round as a game tree in Gambit's .efg format, which OpenSpiel reads too
#[derive(Args)]
#[command(after_help = "\
With --out, the tree is also written there as round.efg.

Examples:
  parlor spoof efg --players 3 --tokens 2 > round.efg
  parlor spoof efg book.policy --tokens 2,3 > round.efg")]
pub struct Efg {
    /// Pay each result the value of playing on by this policy [default: the payoffs of
    /// --single-round]
    policy: Option<Input>,
    #[command(flatten)]
    rules: RuleFlags,
}

impl Efg {
    pub fn run(
        self,
        Session {
            format, context, ..
        }: &Session,
    ) -> Result<Status> {
        if *format != Format::Table {
            let cause = "a game tree has its own format, so --format does not apply";
            return Err(Error::request(cause));
        }
        let tree = evaluate::game_tree(self.policy.as_ref(), &self.rules.into(), context)?;
        if let Some(folder) = &context.out {
            folder.reserve("round.efg")?;
            let mut file = folder.begin("round.efg")?;
            tree.write_to(BufWriter::new(&mut file))?;
            file.commit()?;
        }
        tree.write_to(BufWriter::new(stdout()))?;
        Ok(Status::Answered)
    }
}

/// Draw how a policy or a bot plays and where it leaks, as SVG and PNG with the CSV beside them
#[derive(Args)]
#[command(after_help = "\
The charts go to --out, by default `charts`. A bot that follows no policy is watched in play, and
its frequencies are charted. A policy also gets a rule of thumb to print, and for two players with
up to three tokens a whole crib sheet.

Examples:
  parlor spoof chart nash
  parlor spoof chart three.policy --state 3-3-3 --state 1-2-3 --out three
  parlor spoof chart 'exec:python3 my_bot.py' --games 5000 --against nash")]
pub struct Chart {
    /// A saved policy, a policy table, or a bot named as for `tournament --bot`
    #[arg(value_name = "POLICY|BOT")]
    subject: String,
    /// Chart the calls in this state, like 2-3 [default: all in a small game, or else the first
    /// and the commonest of each smaller table]
    #[arg(long = "state", value_name = "TOKENS")]
    states: Vec<State>,
    /// The games in which a bot is watched
    #[arg(long, value_name = "N", default_value_t = profile::Request::default().games)]
    games: u64,
    /// The bot in the other seats meanwhile; random play leads it into the most situations
    #[arg(long, value_name = "SPEC", default_value_t = profile::Request::default().against)]
    against: String,
    #[command(flatten)]
    bots: BotFlags,
    #[command(flatten)]
    rules: RuleFlags,
}

impl Chart {
    pub fn run(self, session: &Session) -> Result<Status> {
        let request = request! { self => profile::Request {
            subject, states, games, against, bots, rules,
        } };
        let folder = session.folder_or("charts")?;
        let page = folder.path("index.html").display().to_string();
        let mut printer = Printer::new(session.format, Some(folder))?;
        let profile = profile::run(&request, &session.context)?;
        printer.illustrate(|| Ok(plots::profile(&profile)?))?;
        printer.print_one(&profile.record(page))?;
        Ok(Status::Answered)
    }
}
