//! The one place that decides whether a path may be written.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use parlor_formats::Input;

use super::{Destination, Folder};
use crate::ordered::lock;
use crate::{Error, Result};

const IS_INPUT: &str = "it is an input of this run; write to another name or folder";

/// Knows the files that one run reads and writes, and refuses to let any be both. Every writer
/// comes from it.
#[derive(Clone, Debug, Default)]
pub struct Guard(Arc<Mutex<Uses>>);

#[derive(Debug, Default)]
struct Uses {
    inputs: Vec<PathBuf>,
    /// Of the first `resolved` inputs. The rest wait until the run has something to write.
    real_inputs: HashSet<PathBuf>,
    resolved: usize,
    /// By real path: the path as it was given, and whether a flag names it.
    outputs: HashMap<PathBuf, (PathBuf, bool)>,
}

impl Uses {
    fn resolve_inputs(&mut self) -> Result<()> {
        for input in &self.inputs[self.resolved..] {
            // Standard input may be redirected from a file.
            let path = if input == "-" {
                Path::new("/dev/stdin")
            } else {
                input
            };
            if let Some(real) = path.canonicalize().ok().filter(|real| real.is_file()) {
                if let Some((output, _)) = self.outputs.get(&real) {
                    return Err(Error::write(output, IS_INPUT));
                }
                self.real_inputs.insert(real);
            }
        }
        self.resolved = self.inputs.len();
        Ok(())
    }
}

/// The path with no link in it, even if the file itself is yet to be made.
fn real_path(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_default();
    let in_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize()
        .ok()
        .or_else(in_folder)
        .unwrap_or(path.clone())
}

impl Guard {
    pub fn reads<'a>(&self, inputs: impl IntoIterator<Item = &'a Input>) -> Result<()> {
        let mut uses = lock(&self.0);
        uses.inputs.extend(
            inputs
                .into_iter()
                .filter_map(Input::path)
                .map(Path::to_owned),
        );
        if uses.outputs.is_empty() {
            Ok(())
        } else {
            uses.resolve_inputs()
        }
    }

    /// What the run has said that it reads.
    pub fn inputs(&self) -> Vec<PathBuf> {
        lock(&self.0).inputs.clone()
    }

    pub fn named_outputs(&self) -> Vec<PathBuf> {
        let uses = lock(&self.0);
        uses.outputs
            .values()
            .filter(|it| it.1)
            .map(|it| it.0.clone())
            .collect()
    }

    /// A file that the user named. Fails if it could not be written, so it comes before long work.
    pub fn file(&self, path: &Path) -> Result<Destination> {
        self.allow(path, true, true)?;
        Destination::new(path).map_err(|cause| Error::write(path, cause))
    }

    pub fn folder(&self, path: &Path) -> Result<Folder> {
        Folder::open(path, self.clone())
    }

    /// With `reserve`, the path is also refused if it later turns out to be an input.
    pub(super) fn allow(&self, path: &Path, is_named: bool, reserve: bool) -> Result<()> {
        let (real, mut uses) = (real_path(path), lock(&self.0));
        uses.resolve_inputs()?;
        if uses.real_inputs.contains(&real) {
            return Err(Error::write(path, IS_INPUT));
        } else if uses.outputs.get(&real).is_some_and(|it| it.1 != is_named) {
            return Err(Error::write(
                path,
                "this run writes another result to the same file",
            ));
        } else if reserve {
            uses.outputs.insert(real, (path.to_owned(), is_named));
        }
        Ok(())
    }
}
