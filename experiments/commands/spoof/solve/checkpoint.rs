//! Keeping a solve on disk as it goes, and picking it up again.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use parlor_spoof::Solver;
use serde_json::{Value, json};

use crate::cli::Usage;
use crate::input::PolicyFile;
use crate::output::{AtomicFile, Folder, tell};

const VERSION: u64 = 1;

pub struct Checkpoint {
    /// Where the policy is kept: in `--out`, then at `--save`.
    policies: Vec<PathBuf>,
    /// Where the count of sweeps is kept. It only sets how hard the next one works, so no harm is
    /// done if the program dies between writing the policy and this.
    progress: Option<PathBuf>,
}

impl Checkpoint {
    /// Fails at once if a file could not be written.
    pub fn new(save: Option<PathBuf>, folder: Option<&Folder>) -> Result<Self> {
        let policies: Vec<PathBuf> = folder
            .map(|folder| folder.path("best.policy"))
            .into_iter()
            .chain(save)
            .collect();
        policies
            .iter()
            .try_for_each(|path| AtomicFile::begin(path).map(drop))?;
        Ok(Self {
            policies,
            progress: folder.map(|folder| folder.path("checkpoint.json")),
        })
    }

    pub fn keep(&self, solver: &Solver) -> Result<()> {
        if self.policies.is_empty() {
            return Ok(());
        }
        let bytes = solver.policy().to_bytes();
        self.policies
            .iter()
            .try_for_each(|path| AtomicFile::begin(path)?.commit_with(&bytes))?;
        let Some(path) = &self.progress else {
            return Ok(());
        };
        let progress = json!({ "version": VERSION, "sweeps": solver.sweeps() });
        AtomicFile::begin(path)?.commit_with(format!("{progress}\n").as_bytes())
    }

    pub fn resume(&self, solver: Solver) -> Result<Solver> {
        if self.policies.is_empty() {
            return Err(Usage::error(
                "--resume needs the --out folder or the --save file of the earlier run",
            ));
        }
        let Some(path) = self.policies.iter().find(|path| path.exists()) else {
            tell("note: there is nothing to resume, so the solve starts afresh");
            return Ok(solver);
        };
        let policy = PolicyFile::read(path, None)?.into_saved()?;
        let sweeps = match self.progress.as_deref().filter(|path| path.exists()) {
            Some(path) => read_sweeps(path).with_context(|| path.display().to_string())?,
            None => 1,
        };
        solver
            .resume(policy, sweeps)
            .map_err(|error| Usage::error(format!("{}: {error}", path.display())))
    }
}

fn read_sweeps(path: &Path) -> Result<u32> {
    let progress: Value = serde_json::from_slice(&std::fs::read(path)?)?;
    let version = &progress["version"];
    ensure!(
        *version == VERSION,
        "the checkpoint has version {version}, and this release reads {VERSION}"
    );
    let sweeps = progress["sweeps"]
        .as_u64()
        .and_then(|sweeps| sweeps.try_into().ok());
    sweeps.context("the checkpoint has no count of sweeps")
}
