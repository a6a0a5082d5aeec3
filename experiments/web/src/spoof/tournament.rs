//! A tournament of built-in bots and uploaded policies.

use std::path::Path;

use parlor_formats::records::{Record, fields};
use parlor_jobs::spoof::tournament::{self, Request, StandingRecord};
use parlor_plots::spoof::{rules_in_words, standings};
use parlor_strategies::{Estimate, Totals};
use serde_json::{Value, json};

use super::{RULES, require_built_in, title};
use crate::batch::{Detail, Entry};
use crate::order::{Order, command};
use crate::reply::{Answer, Refusal, pictures};
use crate::store::{Plan, Store};

/// Fewer than a tournament takes, so that all its standings can be sent whenever they change.
const MAX_POLICIES: usize = 64;

pub fn start(store: &Store, mut order: Order) -> Answer {
    let mut request: Request = order.request(&[RULES, "bot games repeats seed"])?;
    let seed = order.seed()?;
    let (rules, mut policies) = (request.rules.resolve()?, Vec::new());
    require_built_in(&request.specs)?;
    if order.files.len() > MAX_POLICIES {
        return Err(Refusal::wrong(format!(
            "a tournament here may have {MAX_POLICIES} policies"
        )));
    }
    for file in &order.files {
        let stem = Path::new(&file.name)
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy();
        // These marks would make the label a spec, and a label that is taken would hide a bot.
        let mut label = stem.replace([':', '='], "-");
        while label == "zoo" || request.specs.contains(&label) {
            label += "+";
        }
        let spec = format!("{label}=policy:{}", file.name);
        order
            .settings
            .entry("bot".to_owned())
            .or_default()
            .push(spec);
        request.specs.push(label.clone());
        policies.push((label, file.input()?));
    }
    let plan = Plan {
        kind: "tournament",
        title: format!("{} bots, {}", request.specs.len(), title(&rules)),
        command: command("spoof tournament", &[], &order.settings),
        settings: order.settings,
        size: 0,
    };
    store.start(plan, move |job, mut context| {
        context.seed = seed;
        context.observer.status("getting the bots ready");
        for (label, input) in policies {
            let (entrant, _) = request.bots.follower(&label, &input, &rules, &context)?;
            request.bots.given.push(entrant);
        }
        let results = tournament::run(&request, &context)?.unwrap_or_default();
        for record in tournament::records(&results) {
            job.add(Entry::new(
                job,
                fields(&record),
                json!(record),
                Detail::Nothing,
                0,
            )?)?;
        }
        let charts = pictures(standings(&results, Some(rules))?.pictures());
        job.update(|state| {
            state.columns = StandingRecord::columns();
            state.summary = json!({ "charts": charts, "rules": rules_in_words(&rules) });
        });
        Ok(())
    })
}

/// The standings of an unfinished tournament, best first.
pub fn so_far(totals: &Totals) -> Value {
    let mut scores = Vec::from_iter(totals.scores());
    let value = |score: Option<Estimate>| score.map_or(-1.0, |it| it.value);
    scores.sort_by(|a, b| value(b.1).total_cmp(&value(a.1)));
    let row = |(bot, score): (&str, Option<Estimate>)| json!({ "bot": bot, "score": score.map(|it| it.value) });
    json!({ "soFar": Value::from_iter(scores.into_iter().map(row)) })
}
