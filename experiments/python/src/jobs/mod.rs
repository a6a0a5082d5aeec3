//! From a command's name and its settings to its job.

mod life;
mod spoof;
mod tangram;

use std::path::PathBuf;

use parlor_formats::Input;
use parlor_formats::settings::{self, Settings};
use parlor_jobs::checkpoint::{Invocation, Shards};
use parlor_jobs::{Context, Error, Result, RunSettings};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use serde::de::DeserializeOwned;

use crate::error::{raise, refuse};
use crate::outcome::Outcome;
use crate::policy::Policy;
use crate::worker::{self, Link};

#[derive(FromPyObject)]
pub enum Source {
    Policy(Policy),
    /// With its name.
    Bytes(String, PyBackedBytes),
    Path(PathBuf),
}

/// A bot that no spec can name: its label, and a policy or else nothing for a Python object.
type Given = (String, Option<Policy>);

pub struct Call<'a> {
    context: Context<'a>,
    inputs: Vec<Input>,
    bots: Vec<Given>,
    link: &'a Link,
}

impl Call<'_> {
    fn request<T: DeserializeOwned>(&self) -> Result<T> {
        settings::parse(&self.context.invocation.settings).map_err(Error::Request)
    }

    /// A setting that no request has, since it chooses what is done with one.
    fn setting<T: std::str::FromStr<Err: std::fmt::Display>>(
        &self,
        name: &str,
    ) -> Result<Option<T>> {
        let values = serde_json::json!(self.context.invocation.settings.get(name));
        settings::optional(values).map_err(|it| Error::Request(format!("--{name}: {it}")))
    }

    fn needed<T: std::str::FromStr<Err: std::fmt::Display>>(&self, name: &str) -> Result<T> {
        self.setting(name)?
            .ok_or_else(|| Error::Request(format!("--{name} is needed")))
    }

    fn input(&self) -> Input {
        self.inputs.first().cloned().unwrap_or_default()
    }

    fn run(&self, command: &str) -> Result<Outcome> {
        match command.split_once(' ') {
            Some(("spoof", job)) => spoof::run(job, self),
            Some(("tangram", job)) => tangram::run(job, self),
            Some(("life", job)) => life::run(job, self),
            None if command == "merge" => self.merge(),
            _ => Err(unknown(command)),
        }
    }

    fn merge(&self) -> Result<Outcome> {
        let parts = Vec::from_iter(
            self.inputs
                .iter()
                .filter_map(Input::path)
                .map(PathBuf::from),
        );
        let shards = Shards::open(&parts, &self.context)?;
        match shards.header().command.split(' ').next() {
            Some("spoof") => spoof::merge(shards, self),
            Some("tangram") => tangram::merge(shards, self),
            _ => life::merge(shards, self),
        }
    }
}

fn unknown(job: &str) -> Error {
    Error::Request(format!("there is no job {job:?}"))
}

/// Runs the job of a command such as `life classify`, with settings that are named as its flags are.
#[pyfunction]
pub fn run(
    command: String,
    settings: Settings,
    sources: Vec<Source>,
    bots: Vec<Given>,
    listener: &Bound<PyAny>,
) -> PyResult<Outcome> {
    let mut shared: RunSettings = settings::parse(&settings).map_err(refuse)?;
    shared.check().map_err(raise)?;
    // Python objects may share a state, such as a random generator, so their games have one order.
    let has_objects = bots.iter().any(|it| it.1.is_none());
    let threads = if has_objects {
        1
    } else {
        shared.threads.unwrap_or(0)
    };
    worker::run(listener, threads, move |link| {
        let input = |source| match source {
            Source::Path(path) => Input::Path(path),
            Source::Bytes(name, bytes) => Input::memory(&name, bytes),
            Source::Policy(policy) => {
                let bytes = policy.0.to_bytes();
                // The limit is for what is not in memory yet.
                shared.max_input_size = shared
                    .max_input_size
                    .max(bytes.len() as u64 / 1_000_000 + 1);
                Input::memory("the policy", bytes)
            }
        };
        let inputs = Vec::from_iter(sources.into_iter().map(input));
        let invocation = Invocation {
            command: command.clone(),
            given: settings.keys().cloned().collect(),
            settings,
            ..Default::default()
        };
        let context = shared.context(invocation, link)?;
        Call {
            context,
            inputs,
            bots,
            link,
        }
        .run(&command)
    })
}
