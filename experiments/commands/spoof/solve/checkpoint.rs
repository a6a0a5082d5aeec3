//! Keeping a solve on disk as it goes, and picking it up again.

use std::path::{Path, PathBuf};

use anyhow::Result;
use parlor_spoof::{Milestone, Progress, Solver};
use serde::{Deserialize, Serialize};

use super::run::was_interrupted;
use crate::cli::{Common, Usage};
use crate::input::{PolicyFile, Reading};
use crate::output::{AtomicFile, Folder, tell};
use crate::runs::Run;

const BEST: &str = "best.policy";
/// The solver checks the rules, and the target and limits may change when a solve goes on.
const FIXED_SETTINGS: [&str; 3] = ["method", "cfr-variant", "seed"];

#[derive(Serialize, Deserialize)]
struct Snapshot {
    sweeps: u32,
    methods: Vec<String>,
    /// The iterations and the NashConv after each sweep.
    history: Vec<[f64; 2]>,
}

/// Named after the sweeps, so that a kill never leaves a snapshot with another's policy.
fn policy_name(sweeps: u32) -> String {
    format!("checkpoint-{sweeps}.policy")
}

pub struct Checkpoint {
    /// Where the best policy is kept: in `--out`, then at `--save`.
    best: Vec<PathBuf>,
    run: Option<(Run, Folder)>,
    reading: Reading,
}

impl Checkpoint {
    /// Fails at once if a file could not be written.
    pub fn new(save: Option<PathBuf>, folder: Option<&Folder>, common: &Common) -> Result<Self> {
        let in_folder = folder.map(|folder| folder.claim(BEST)).transpose()?;
        let best: Vec<PathBuf> = in_folder.into_iter().chain(save).collect();
        best.iter()
            .try_for_each(|path| AtomicFile::begin(path).map(drop))?;
        let begin = |folder: &Folder| {
            let run = Run::begin(folder.clone(), common, std::iter::empty(), |name| {
                FIXED_SETTINGS.contains(&name)
            });
            run.map(|run| (run, folder.clone()))
        };
        let run = folder.map(begin).transpose()?;
        Ok(Self {
            best,
            run,
            reading: common.reading,
        })
    }

    pub fn keep(&self, solver: &Solver) -> Result<()> {
        if self.best.is_empty() {
            return Ok(());
        }
        let (bytes, progress) = (solver.policy().to_bytes(), solver.progress());
        (self.best.iter()).try_for_each(|path| AtomicFile::begin(path)?.commit_with(&bytes))?;
        // Going on from half a sweep would not end as an unbroken solve does.
        if let Some((run, folder)) = self.run.as_ref().filter(|_| !was_interrupted()) {
            let name = policy_name(progress.sweeps);
            folder.begin(&name)?.commit_with(&bytes)?;
            run.save(&Snapshot {
                sweeps: progress.sweeps,
                methods: progress.methods.iter().map(ToString::to_string).collect(),
                history: (progress
                    .history
                    .iter()
                    .map(|step| [step.iterations, step.nash_conv]))
                .collect(),
            })?;
            folder.remove(|other| other.starts_with("checkpoint-") && other != name);
        }
        Ok(())
    }

    /// From the last whole sweep, or if `is_timed`, which rules out repeating anyway, from the
    /// best.
    pub fn resume(&self, solver: Solver, is_timed: bool) -> Result<Solver> {
        if self.best.is_empty() {
            return Err(Usage::error(
                "--resume needs the --out folder or the --save file of the earlier run",
            ));
        }
        let best = self.best.iter().find(|path| path.exists());
        let mut progress = Progress::default();
        if let Some((run, folder)) = &self.run {
            if let Some(snapshot) = run.snapshot::<Snapshot>()? {
                let whole = folder.path(&policy_name(snapshot.sweeps));
                let policy = best.filter(|_| is_timed).unwrap_or(&whole);
                return go_on(solver, policy, snapshot.into_progress()?, self.reading);
            }
            if !is_timed && folder.path(BEST).exists() {
                return Ok(solver);
            }
        }
        let Some(best) = best else {
            if self.run.is_none() {
                tell("note: there is nothing to resume, so the solve starts afresh");
            }
            return Ok(solver);
        };
        progress.sweeps = 1;
        go_on(solver, best, progress, self.reading)
    }
}

fn go_on(solver: Solver, path: &Path, progress: Progress, reading: Reading) -> Result<Solver> {
    let policy = PolicyFile::read(path, reading)?.into_saved()?;
    (solver.resume(policy, progress))
        .map_err(|error| Usage::error(format!("{}: {error}", path.display())))
}

impl Snapshot {
    fn into_progress(self) -> Result<Progress> {
        let milestone = |[iterations, nash_conv]: [f64; 2]| {
            let mut milestone = Milestone::default();
            (milestone.iterations, milestone.nash_conv) = (iterations, nash_conv);
            milestone
        };
        let mut progress = Progress::default();
        progress.sweeps = self.sweeps;
        progress.methods = self
            .methods
            .iter()
            .map(|name| name.parse())
            .collect::<Result<_, _>>()?;
        progress.history = self.history.into_iter().map(milestone).collect();
        Ok(progress)
    }
}
