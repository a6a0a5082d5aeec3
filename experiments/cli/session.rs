//! One run of the program: the context of its job, and the usual ways to print a job's results.

use std::collections::BTreeSet;
use std::path::PathBuf;

use parlor_formats::records::{Format, Record};
use parlor_jobs::batch::{Sink, Summary};
use parlor_jobs::store::Folder;
use parlor_jobs::{Context, Error, Result};
use parlor_plots::Section;

use crate::common::{Common, Typed};
use crate::printer::Printer;
use crate::terminal::Terminal;

/// How a command that ran to its end went.
pub enum Status {
    Answered,
    /// An item was unreadable or undecided, or a target was missed.
    Incomplete,
}

impl Status {
    pub fn of(is_complete: bool) -> Self {
        match is_complete {
            true => Self::Answered,
            false => Self::Incomplete,
        }
    }
}

#[derive(Default, serde::Serialize)]
struct FilesRecord {
    reads: BTreeSet<String>,
    /// Apart from those in `out`.
    writes: BTreeSet<String>,
    out: Option<String>,
    resume: bool,
}

impl Record for FilesRecord {}

pub struct Session {
    pub format: Format,
    pub context: Context<'static>,
    /// The arguments after the program's name.
    pub words: Vec<String>,
    /// Whether the run has files to finish, even if nobody reads what it prints.
    writes_files: bool,
}

impl Session {
    pub fn start(
        common: Common,
        Typed {
            mut invocation,
            words,
            ..
        }: Typed,
    ) -> Result<Self> {
        invocation.prints = common.format;
        let context = common.settings().context(invocation, &Terminal)?;
        let invocation = &context.invocation;
        let writes_files = common.out.is_some() || invocation.settings.contains_key("save");
        // Listening takes a thread, which the shortest runs can do without.
        if writes_files
            || !["life", "tangram"]
                .iter()
                .any(|it| invocation.command.starts_with(it))
        {
            crate::signals::listen();
        }
        // This thread is one of the workers, so a run on one thread starts none.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(common.threads.unwrap_or(0));
        (pool.use_current_thread().build_global()).map_err(Error::failed)?;
        Ok(Self {
            format: common.format,
            context,
            words,
            writes_files,
        })
    }

    /// Fails at once if `--out` cannot be written, so it comes before the work.
    pub fn printer<R: Record>(&self) -> Result<Printer<R>> {
        let mut printer = Printer::new(self.format, self.context.out.clone())?;
        printer.outlives_pipe |= self.writes_files;
        Ok(printer)
    }

    /// For a command that always writes a folder.
    pub fn folder_or(&self, usual: &str) -> Result<Folder> {
        let usual = || self.context.guard.folder(usual.as_ref());
        self.context.out.clone().map_or_else(usual, Ok)
    }

    /// Runs a command, or with `--list-files` prints what it would read and write.
    pub fn run(&self, command: impl FnOnce(&Self) -> Result<Status>) -> Result<Status> {
        match command(self) {
            Err(Error::Cancelled) if self.context.dry_run => {
                let text = |path: PathBuf| path.display().to_string();
                let (guard, out) = (&self.context.guard, self.context.out.as_ref());
                let reads = guard
                    .inputs()
                    .into_iter()
                    .filter(|it| it.exists() || it == "-");
                let record = FilesRecord {
                    reads: BTreeSet::from_iter(reads.map(text)),
                    writes: guard.named_outputs().into_iter().map(text).collect(),
                    out: out.map(|folder| text(folder.path("").components().collect())),
                    resume: self.context.resume,
                };
                Printer::new(self.format, None)?.print_one(&record)?;
                Ok(Status::Answered)
            }
            outcome => outcome,
        }
    }

    /// Prints the records of `job` as they come, and puts its gallery on the page.
    pub fn batch<R: Record, G: Default + Into<Section>>(
        &self,
        job: impl FnOnce(Sink<R, G>) -> Result<Summary>,
    ) -> Result<Status> {
        let (mut printer, mut gallery) = (self.printer()?, G::default());
        let summary = job(Sink::new(&mut |record| printer.print(record), &mut gallery))?;
        printer.illustrate(|| Ok(gallery.into()))?;
        printer.finish()?;
        summary
            .notes()
            .for_each(|it| self.context.observer.note(&it));
        Ok(Status::of(summary.unanswered == 0))
    }
}
