//! A tournament described in a TOML file, whose keys are the command's flags.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use parlor_formats::settings::{Setting, from_toml};
use parlor_formats::{Cause, Input};
use parlor_jobs::spoof::tournament::Request;
use parlor_jobs::{Error, Result};
use serde::Deserialize;

use crate::common::{Common, Typed};
use crate::session::Session;
use crate::terminal::Terminal;

fn deserialise(settings: &BTreeMap<String, Vec<String>>) -> Result<(Request, Common)> {
    let settings = serde_json::json!(settings);
    let request = Request::deserialize(&settings).map_err(Error::request)?;
    let common = Common::deserialize(&settings).map_err(Error::request)?;
    request.bots.timeouts()?;
    common.settings().check()?;
    Ok((request, common))
}

/// What was typed overrides the file. `log` and `common` hold that, with its paths exact.
pub fn read(
    path: &Path,
    log: Option<PathBuf>,
    common: Common,
    mut typed: Typed,
) -> Result<(Request, Session)> {
    common.settings().check()?;
    let (input, folder) = (Input::from(path), path.parent().unwrap_or(Path::new("")));
    let (name, text) = (
        input.name(),
        input.read_text(common.settings().read_options(&Terminal))?,
    );
    let (invocation, mut seen) = (&mut typed.invocation, BTreeSet::new());
    let names_the_bots = !invocation.given.contains("bot");
    for Setting { key, values, line } in from_toml(&text, &name, "rules").map_err(Error::request)? {
        let fault = |cause: String| Error::request(Cause::from(cause).at(&name, line));
        let key = if key == "bots" { "bot".into() } else { key };
        if !typed.flags.contains(&key) {
            let known = typed.flags.join(", ");
            return Err(fault(format!(
                "there is no setting {key:?}; there are {known}"
            )));
        } else if !seen.insert(key.clone()) {
            return Err(fault(format!("{key} is set twice")));
        }
        // Each is tried as it comes, so that an error has its line.
        let mut settings = invocation.settings.clone();
        settings.insert(key.clone(), values);
        deserialise(&settings).map_err(|cause| fault(format!("{key}: {cause}")))?;
        if invocation.given.insert(key) {
            invocation.settings = settings;
        }
    }
    let (mut request, mut merged) = deserialise(&invocation.settings)?;
    request.log = log.or(request.log.map(|it| folder.join(it)));
    merged.out = common.out.or(merged.out.map(|it| folder.join(it)));
    if names_the_bots {
        request.bots.folder = folder.to_owned();
    }
    let session = Session::start(merged, typed)?;
    session.context.guard.reads([&input])?;
    Ok((request, session))
}
