//! Checking each entry before the contest, and telling whether it has changed since the last.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;

use parlor_formats::has_extension;
use parlor_spoof::Rules;
use parlor_strategies::{Entrant, Fault, Program};

use super::entries::{self, Entry, Kind};
use super::journal::Admitted;
use super::{Request, digest};
use crate::checkpoint::sha256;
use crate::{Context, Error, Result};

pub(super) struct Admission<'a> {
    pub request: &'a Request,
    pub rules: Rules,
    /// A digest of all that decides a table's games, apart from who sits there.
    pub settings: String,
    pub context: &'a Context<'a>,
}

impl Admission<'_> {
    fn hashes(&self, entry: &Entry) -> BTreeMap<String, String> {
        let hashed = |path: &Path| {
            let name = path.strip_prefix(&self.request.folder).unwrap_or(path);
            (
                name.to_string_lossy().into_owned(),
                File::open(path).and_then(sha256).unwrap_or_default(),
            )
        };
        entry
            .files(self.context)
            .iter()
            .map(|it| hashed(it))
            .collect()
    }

    fn program(&self, entry: &Entry, interpreter: &[String]) -> Result<Program> {
        let file = std::path::absolute(&entry.file)?;
        let folder = file.parent().unwrap_or(&file);
        let wrapper = self
            .request
            .wrapper
            .as_deref()
            .map(Program::new)
            .transpose()
            .map_err(Error::request)?;
        let wrapper = wrapper.iter().flat_map(Program::words);
        let mut words =
            Vec::from_iter(wrapper.map(|it| it.replace("{folder}", &folder.to_string_lossy())));
        // The program runs in the bot's folder, but the wrapper was named from ours.
        for first in words.iter_mut().take(1) {
            let found = which::which(&first)
                .map_err(|_| Error::Request(format!("--wrapper: there is no program {first}")));
            *first = found?.to_string_lossy().into_owned();
        }
        words.extend_from_slice(interpreter);
        let program = entries::program(words, &file)?;
        self.request.bots.timed(program, self.context)
    }

    /// The entrant, or why it is disqualified. `earlier` is how it passed last time. Last comes the
    /// share of a policy table's games that meet a situation which it leaves out.
    pub fn check(
        &self,
        entry: &Entry,
        earlier: Option<&Admitted>,
    ) -> Result<Result<(Entrant, Admitted, f64), Fault>> {
        let interpreter = match &entry.kind {
            Kind::Program(words) => Some(words),
            _ => None,
        };
        let setup = digest(&(&self.settings, interpreter))?;
        let mut found = Admitted {
            label: entry.label.clone(),
            setup,
            replays: earlier.map_or(0, |it| it.replays)
                + u64::from(self.request.replay.contains(&entry.label)),
            files: self.hashes(entry),
            working_files: earlier
                .map(|it| it.working_files.clone())
                .unwrap_or_default(),
        };
        found
            .files
            .retain(|name, _| !found.working_files.contains(name));
        let entrant = match &entry.kind {
            Kind::Unfit(cause) => Err(Fault::new(cause)),
            Kind::Policy => {
                let entered = self.request.bots.follower(
                    &entry.label,
                    &(&entry.file).into(),
                    &self.rules,
                    self.context,
                );
                entered.map_err(|cause| Fault::new(format!("is no policy for this game: {cause}")))
            }
            Kind::Program(interpreter) => {
                let program = self.program(entry, interpreter)?;
                let mut passed = Ok(());
                if earlier != Some(&found) {
                    passed = program.trial(&self.rules, self.context.seed);
                    self.set_aside_working_files(entry, &mut found);
                }
                passed.map(|()| (Entrant::from_program(&entry.label, program), 0.0))
            }
        };
        Ok(entrant.map(|(entrant, gaps)| (entrant, found, gaps)))
    }

    /// A file that the bot made while it ran, or its log, would make it new in every contest. Any other
    /// file that it rewrites may be what it has learnt, so then it is new.
    fn set_aside_working_files(&self, entry: &Entry, found: &mut Admitted) {
        for (name, hash) in self.hashes(entry) {
            let is_log = |old: &String| *old != hash && has_extension(&name, &["log"]);
            if found.files.get(&name).is_none_or(is_log) {
                found.files.remove(&name);
                found.working_files.insert(name);
            }
        }
    }
}
