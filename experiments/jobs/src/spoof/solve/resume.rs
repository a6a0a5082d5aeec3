//! Keeping a solve on disk as it goes, and picking it up again.

use std::path::{Path, PathBuf};

use parlor_formats::policy::PolicyFile;
use parlor_spoof::{ConvergencePoint, Policy, Progress, Solver};
use serde::{Deserialize, Serialize};

use crate::checkpoint::Checkpoint;
use crate::error::require;
use crate::store::Destination;
use crate::{Context, Error, Result};

const BEST: &str = "best.policy";
/// The solver checks the rules, and the target and limits may change when a solve goes on.
const FIXED_SETTINGS: [&str; 4] = ["method", "cfr-variant", "seed", "safe"];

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

pub(super) struct Keeper {
    /// Where the best policy is kept: in the output folder, then at the request's `save`.
    best: Vec<PathBuf>,
    save: Option<Destination>,
    checkpoint: Option<Checkpoint>,
}

impl Keeper {
    /// Fails at once if a file could not be written.
    pub fn new(save: Option<PathBuf>, context: &Context) -> Result<Self> {
        let checkpoint = Checkpoint::begin(context, &[], &[], |it| FIXED_SETTINGS.contains(&it))?;
        let in_folder = context
            .out
            .as_ref()
            .map(|it| it.reserve(BEST).map(|()| it.path(BEST)));
        let mut best = Vec::from_iter(in_folder.transpose()?);
        let path = save.filter(|path| !best.contains(path));
        let save = path.as_ref().map(|it| context.guard.file(it)).transpose()?;
        best.extend(path.filter(|_| save.as_ref().is_some_and(|it| !it.is_stream)));
        Ok(Self {
            best,
            save,
            checkpoint,
        })
    }

    /// A stream cannot be rewritten after each sweep, so it gets only the last policy.
    pub fn finish(self, policy: &Policy) -> Result<()> {
        let stream = self.save.filter(|save| save.is_stream);
        stream.map_or(Ok(()), |stream| stream.write(&policy.to_bytes()))
    }

    pub fn keep(&self, solver: &Solver, context: &Context) -> Result<()> {
        if self.best.is_empty() {
            return Ok(());
        }
        let (bytes, progress) = (solver.policy().to_bytes(), solver.progress());
        (context.out.iter()).try_for_each(|folder| folder.begin(BEST)?.commit_with(&bytes))?;
        (self.save.iter().filter(|it| !it.is_stream)).try_for_each(|file| file.write(&bytes))?;
        // Going on from half a sweep would not end as an unbroken solve does.
        if let Some(checkpoint) = &self.checkpoint
            && !context.observer.is_cancelled()
        {
            let (folder, name) = (&checkpoint.folder, policy_name(progress.sweeps));
            folder.begin(&name)?.commit_with(&bytes)?;
            let pair = |point: &ConvergencePoint| [point.iterations, point.nash_conv];
            checkpoint.save(&Snapshot {
                sweeps: progress.sweeps,
                methods: progress.methods.iter().map(ToString::to_string).collect(),
                history: progress.history.iter().map(pair).collect(),
            })?;
            folder.remove(|other| other.starts_with("checkpoint-") && other != name);
        }
        Ok(())
    }

    /// Goes on from the last whole sweep. A timed solve cannot be repeated exactly in any case, so
    /// that goes on from the best policy.
    pub fn resume(&mut self, solver: Solver, is_timed: bool, context: &Context) -> Result<Solver> {
        let cause = "--resume needs the --out folder or the --save file of the earlier run";
        require(!self.best.is_empty(), cause)?;
        let best = self.best.iter().find(|path| path.exists());
        let mut progress = Progress::default();
        if let Some(checkpoint) = &mut self.checkpoint {
            if let Some(snapshot) = checkpoint.snapshot::<Snapshot>()? {
                let whole = checkpoint.folder.path(&policy_name(snapshot.sweeps));
                let methods = Result::from_iter(snapshot.methods.iter().map(|name| name.parse()));
                progress.methods = methods.map_err(Error::failed)?;
                progress.sweeps = snapshot.sweeps;
                for pair in snapshot.history {
                    let mut point = ConvergencePoint::default();
                    [point.iterations, point.nash_conv] = pair;
                    progress.history.push(point);
                }
                let policy = best.filter(|_| is_timed).unwrap_or(&whole);
                return go_on(solver, policy, progress, context);
            } else if !is_timed && checkpoint.folder.path(BEST).exists() {
                return Ok(solver);
            }
        } else if best.is_none() {
            (context.observer).note("there is nothing to resume, so the solve starts afresh");
        }
        progress.sweeps = 1;
        match best {
            Some(best) => go_on(solver, best, progress, context),
            None => Ok(solver),
        }
    }
}

fn go_on(solver: Solver, path: &Path, progress: Progress, context: &Context) -> Result<Solver> {
    let policy = PolicyFile::read(&path.into(), context.read)?.into_saved()?;
    let resumed = solver.resume(policy, progress);
    resumed.map_err(|error| Error::Request(format!("{}: {error}", path.display())))
}
