//! Which request does what. The routes are private to the page.

use parlor_jobs::spoof::bots::{self, BuiltInRecord};
use parlor_spoof::{AfterDraw, AfterHit, Calls, Ending, FirstFist, OnHit, Preset};
use parlor_tangram::Split;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::limits::{MAX_FILES, MAX_UPLOAD};
use crate::reply::{Answer, Refusal};
use crate::spoof::{play, strategy, tournament};
use crate::store::Store;
use crate::{batch, life, page, tangram};

fn read<T: DeserializeOwned>(body: &[u8]) -> Result<T, Refusal> {
    serde_json::from_slice(body).map_err(Refusal::wrong)
}

fn unknown() -> Refusal {
    Refusal::missing("there is no such page")
}

pub fn route(store: &Store, method: &str, path: &str, body: &[u8]) -> Answer {
    let parts = Vec::from_iter(path.split('/').skip(1));
    match (method, &parts[..]) {
        ("GET" | "HEAD", [name]) => page::file(name).ok_or_else(unknown),
        ("GET", ["api", "choices"]) => Ok(choices().into()),
        ("GET", ["api", "jobs"]) => Ok(store.list().into()),
        ("POST", ["api", "play"]) => play::start(store, read(body)?),
        ("POST", ["api", "strategy"]) => strategy::start(store, read(body)?),
        ("POST", ["api", "tournament"]) => tournament::start(store, read(body)?),
        ("POST", ["api", "tangram"]) => tangram::start(store, read(body)?),
        ("POST", ["api", "life"]) => life::start(store, read(body)?),
        ("GET", ["api", "jobs", id, "sheet"]) => strategy::sheet(&*store.find(id)?),
        ("POST", ["api", "jobs", id, action]) => act(store, id, action, body),
        _ => Err(unknown()),
    }
}

fn act(store: &Store, id: &str, action: &str, body: &[u8]) -> Answer {
    let job = store.find(id)?;
    match action {
        "report" => return Ok(job.report(read(body)?).into()),
        "table" => return batch::table(&job, &read::<Vec<usize>>(body)?),
        "figure" => return tangram::figure(&job, read(body)?),
        "workbook" => return tangram::workbook(&job, read(body)?),
        "pattern" => return life::pattern(&job, read(body)?),
        "view" => return life::view(&job, read(body)?),
        "cells" => return life::cells(&job, read(body)?),
        "draughts" => return life::draughts(&job, read(body)?),
        "advice" => return strategy::advice(&job, read(body)?),
        "hint" => return play::hint(&job),
        "cancel" => job.cancel(),
        "remove" => store.remove(id),
        "move" => play::make_move(&job, read(body)?)?,
        "retry" => tangram::retry(store, &job, read(body)?)?,
        _ => return Err(unknown()),
    }
    Ok(json!({}).into())
}

/// The page sets no bot's parameters, so their defaults stand in its description.
fn described(bot: BuiltInRecord) -> Value {
    let mut description = bot.description.to_owned();
    for (name, default) in &bot.parameters {
        let sign = if name == "percent" { "%" } else { "" };
        description = description.replace(&format!("`{name}`"), &format!("{default}{sign}"));
    }
    json!({ "name": bot.name, "description": description })
}

/// What the forms offer.
fn choices() -> Value {
    fn names<T: ToString>(all: &[T]) -> Vec<String> {
        all.iter().map(T::to_string).collect()
    }
    let figures = parlor_tangram::catalogue::entries();
    json!({
        "settings": {
            "rules": names(Preset::ALL), "ending": names(Ending::ALL),
            "after-draw": names(AfterDraw::ALL), "calls": names(Calls::ALL),
            "on-hit": names(OnHit::ALL), "after-hit": names(AfterHit::ALL),
            "first-fist": names(FirstFist::ALL), "split": names(Split::ALL), "pieces": tangram::SETS,
        },
        "bots": Value::from_iter(bots::list().map(described)),
        "figures": Vec::from_iter(figures.iter().map(|it| json!({ "name": it.name, "group": it.group }))),
        "patterns": Vec::from_iter(parlor_life::catalogue::names()),
        "maxUpload": MAX_UPLOAD,
        "maxFiles": MAX_FILES,
    })
}
