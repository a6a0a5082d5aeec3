//! Spoof's jobs.

use std::path::PathBuf;

use parlor_formats::policy::PolicyRow;
use parlor_formats::records::{CsvWriter, Record};
use parlor_formats::{has_extension, settings};
use parlor_jobs::checkpoint::Shards;
use parlor_jobs::spoof::bots::{self, BotSettings};
use parlor_jobs::spoof::contest::EntryRecord;
use parlor_jobs::spoof::strength::StrengthRecord;
use parlor_jobs::spoof::tournament::StandingRecord;
use parlor_jobs::spoof::{
    RuleSettings, advise, compare, contest, evaluate, line_up, profile, replay, respond,
    rule_of_thumb, simplify, solve, starter, strength, tournament,
};
use parlor_jobs::{Error, Result};
use parlor_plots::spoof as plots;
use parlor_spoof::{Policy, Rules};
use parlor_strategies::{Entrant, Standing};

use super::{Call, unknown};
use crate::outcome::{Collector, Outcome, plain};

pub fn run(job: &str, call: &Call) -> Result<Outcome> {
    let (context, policy, given) = (&call.context, call.input(), call.inputs.first());
    let page = |name| {
        context
            .out
            .as_ref()
            .map(|it| it.path(name).display().to_string())
    };
    match job {
        "solve" => solve(call),
        "load" => load(call),
        "save" => save(call),
        "export" => {
            let mut collector = Collector::new(context)?;
            evaluate::export(&policy, context, |row| collector.add(row))?;
            collector.finish()
        }
        "evaluate" => {
            let collector = Collector::<evaluate::EvaluationRecord>::new(context)?;
            let evaluated = evaluate::run(&policy, &call.request()?, context)?;
            (collector.with([evaluated.record()])?)
                .drawn(move || Ok(plots::evaluation(&evaluated)?))
        }
        "respond" => {
            let collector = Collector::<respond::ResponseRecord>::new(context)?;
            let (record, to) = respond::run(
                &respond::Request {
                    policy,
                    ..call.request()?
                },
                context,
            )?;
            let response = parlor_spoof::best_response(&to.rules, &to.policy, record.seat);
            (collector
                .with([record])?
                .with_policy(response.map_err(Error::failed)?))
            .finish()
        }
        "simplify" => {
            let collector = Collector::<simplify::SimplifiedRecord>::new(context)?;
            let (record, simple) = simplify::run(
                &simplify::Request {
                    policy,
                    ..call.request()?
                },
                context,
            )?;
            let collector = collector.with([record])?.with_policy(simple.policy.clone());
            collector.drawn(move || Ok(plots::evaluation(&simple)?))
        }
        "rule-of-thumb" => {
            let collector = Collector::<rule_of_thumb::RuleOfThumbRecord>::new(context)?;
            let request = rule_of_thumb::Request {
                policy: given.cloned(),
                ..call.request()?
            };
            let fitted = rule_of_thumb::run(&request, context)?;
            let record = fitted.record(page(plots::RULE_OF_THUMB).unwrap_or_default());
            let collector = collector.with([record])?.with_policy(fitted.rule.policy());
            collector.drawn(move || Ok(plots::rule_of_thumb(&fitted)))
        }
        "line-up" => plain(context, || {
            let request = line_up::Request {
                policies: call.inputs.clone(),
                ..call.request()?
            };
            Ok([line_up::run(&request, context)?])
        }),
        "advise" => plain(context, || {
            let request = advise::Request {
                policy: given.cloned(),
                ..call.request()?
            };
            Ok([advise::run(&request, context)?])
        }),
        "efg" => {
            let mut outcome = Outcome::default();
            evaluate::game_tree(given, &call.request()?, context)?.write_to(&mut outcome.data)?;
            Ok(outcome)
        }
        "chart" => {
            let collector = Collector::<profile::ProfileRecord>::new(context)?;
            let mut request: profile::Request = call.request()?;
            call.enter(&mut request.bots, &mut request.rules)?;
            let profile = profile::run(&request, context)?;
            let record = profile.record(page("index.html").unwrap_or_default());
            (collector.with([record])?).drawn(move || Ok(plots::profile(&profile)?))
        }
        _ => play(job, call),
    }
}

/// The jobs that play bots.
fn play(job: &str, call: &Call) -> Result<Outcome> {
    let context = &call.context;
    match job {
        "tournament" => {
            let mut request: tournament::Request = call.request()?;
            let rules = call.enter(&mut request.bots, &mut request.rules)?;
            standings(call, Some(rules), || tournament::run(&request, context))
        }
        "compare" => plain(context, || {
            let mut request: compare::Request = call.request()?;
            call.enter(&mut request.bots, &mut request.rules)?;
            Ok([compare::run(&request, context)?])
        }),
        "strength" => {
            let collector = Collector::<StrengthRecord>::new(context)?;
            let mut request: strength::Request = call.request()?;
            call.enter(&mut request.bots, &mut request.rules)?;
            let strengths = strength::run(&request, context)?;
            (collector.with(&strengths.records)?).drawn(move || Ok(plots::strengths(&strengths)?))
        }
        "contest" => {
            let out = context.guard.folder(&call.needed::<PathBuf>("pages")?)?;
            ["index.html", "results.csv"]
                .into_iter()
                .try_for_each(|it| out.reserve(it))?;
            let held = contest::run(&call.request()?, &out, context)?;
            out.write_all(&plots::contest::pages(
                &held,
                &call.needed::<String>("call")?,
            ))?;
            if held.standings.is_empty() {
                (context.observer).note("a contest needs two bots that can play, so none was held");
            }
            Collector::<EntryRecord>::in_memory()
                .with(held.records())?
                .finish()
        }
        "replay" => {
            let mut collector = Collector::new(context)?;
            let request = replay::Request {
                log: call.input(),
                ..call.request()?
            };
            replay::run(&request, context, |record| collector.add(record))?;
            collector.finish()
        }
        "check-bot" => plain(context, || {
            let command: String = call.needed("command")?;
            bots::check(&command, &call.request()?, &call.request()?, context)
        }),
        "new-bot" => plain(context, || {
            Ok([starter::run(&call.needed::<PathBuf>("file")?, context)?])
        }),
        "bots" => plain(context, || Ok(bots::list())),
        _ => Err(unknown(job)),
    }
}

impl Call<'_> {
    /// Enters the policies and Python objects. Rules that are left out come from the first policy.
    fn enter(&self, bots: &mut BotSettings, settings: &mut RuleSettings) -> Result<Rules> {
        let first = self.bots.iter().find_map(|it| it.1.as_ref());
        let rules = first.map_or_else(|| settings.resolve(), |it| settings.over(*it.0.rules()))?;
        *settings = rules.into();
        for (label, policy) in &self.bots {
            let Some(policy) = policy else {
                bots.given
                    .push(crate::bots::entrant(label, self.link.events.clone()));
                continue;
            };
            let entrant = Entrant::from_policy(label, Policy::clone(&policy.0), &rules);
            bots.given
                .push(entrant.map_err(|it| Error::Request(format!("{label}: {it}")))?);
            let own = policy.0.rules();
            if *own != rules {
                let note = format!("{label} was made for the rules {own}, and plays under {rules}");
                self.context.observer.note(&note);
            }
        }
        Ok(rules)
    }
}

fn solve(call: &Call) -> Result<Outcome> {
    let (context, collector) = (
        &call.context,
        Collector::<solve::SolutionRecord>::new(&call.context)?,
    );
    let solved = solve::run(&call.request()?, context)?;
    if context.observer.is_cancelled() {
        return Err(Error::Cancelled);
    } else if let Some(target) = solved.missed_target() {
        let reached = solved.evaluated.evaluation.nash_conv;
        (context.observer).note(&format!(
            "NashConv is {reached:.3e}, which misses the target of {target:e}"
        ));
    }
    let mut collector = collector
        .with([solved.record()])?
        .with_policy(solved.evaluated.policy.clone());
    collector.write_page(|| {
        Ok(plots::solution(
            &solved.evaluated,
            &solve::compare(&solved, context)?,
        )?)
    })?;
    collector.drawn(move || Ok(plots::evaluation(&solved.evaluated)?))
}

fn load(call: &Call) -> Result<Outcome> {
    let settings: RuleSettings = call.request()?;
    let (rules, policy, _) = settings.with_policy(&call.input(), &call.context)?;
    if rules != *policy.rules() {
        let own = policy.rules();
        return Err(Error::Request(format!(
            "the policy was saved with the rules {own}, not {rules}"
        )));
    }
    Collector::<PolicyRow>::in_memory()
        .with_policy(policy)
        .finish()
}

/// As a table if the name ends in `.csv`.
fn save(call: &Call) -> Result<Outcome> {
    let (context, path) = (&call.context, call.needed::<PathBuf>("save")?);
    let mut file = context.guard.file(&path)?.begin()?;
    if has_extension(&path, &["csv"]) {
        let mut table = CsvWriter::new(file, PolicyRow::columns());
        evaluate::export(&call.input(), context, |row| Ok(table.write(row)?))?;
        file = table.finish()?;
    } else {
        let (mut bytes, _) = call.input().open(context.read).map_err(Error::failed)?;
        std::io::copy(&mut bytes, &mut file)?;
    }
    file.commit().map(|()| Outcome::default())
}

fn standings(
    call: &Call,
    rules: Option<Rules>,
    job: impl FnOnce() -> Result<Option<Vec<Standing>>>,
) -> Result<Outcome> {
    let collector = Collector::<StandingRecord>::new(&call.context)?;
    let Some(standings) = job()? else {
        return Ok(Outcome::default());
    };
    (collector.with(tournament::records(&standings))?)
        .drawn(move || Ok(plots::standings(&standings, rules)?))
}

pub fn merge(shards: Shards, call: &Call) -> Result<Outcome> {
    let rules = settings::parse::<RuleSettings>(&shards.header().settings).ok();
    standings(call, rules.and_then(|it| it.resolve().ok()), || {
        tournament::merge(shards).map(Some)
    })
}
