//! One run of the program: the context of its job, and the usual ways to print a job's results.

use parlor_formats::records::{Format, Record};
use parlor_jobs::batch::{Sink, Summary};
use parlor_jobs::store::Folder;
use parlor_jobs::{Context, Error, Result};
use parlor_plots::Section;

use crate::common::{Common, Typed};
use crate::printer::Printer;
use crate::terminal::Terminal;

const SHARDED: &str = "`tangram solve`, `life classify`, `life census`, `spoof tournament`";
/// These say where and how a run is done or shown, and change no result.
const INCIDENTAL: &str = "max-input-size out shard resume threads format experiment";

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

pub struct Session {
    pub format: Format,
    pub context: Context<'static>,
}

impl Session {
    pub fn start(common: Common, Typed { mut invocation, .. }: Typed) -> Result<Self> {
        common.check()?;
        let is_sharded = SHARDED.contains(&format!("`{}`", invocation.command));
        if common.shard.is_some() && !is_sharded {
            return Err(Error::Request(format!("--shard is for {SHARDED}")));
        } else if common.resume && !is_sharded && invocation.command != "spoof solve" {
            return Err(Error::Request(format!(
                "--resume is for {SHARDED}, `spoof solve`"
            )));
        } else if (common.shard.is_some() || common.resume) && is_sharded && common.out.is_none() {
            let cause = "--shard and --resume need --out, the folder that keeps the work";
            return Err(Error::request(cause));
        }
        // This thread is one of the workers, so a run on one thread starts none.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(common.threads.unwrap_or(0));
        (pool.use_current_thread().build_global()).map_err(Error::failed)?;
        INCIDENTAL
            .split(' ')
            .for_each(|name| _ = invocation.settings.remove(name));
        invocation.prints = common.format;
        let context = Context {
            seed: common.seed,
            read: common.read_options(),
            observer: &Terminal,
            out: common.out.as_deref().map(Folder::open).transpose()?,
            shard: common.shard,
            resume: common.resume,
            invocation,
        };
        Ok(Self {
            format: common.format,
            context,
        })
    }

    /// Fails at once if `--out` cannot be written, so it comes before the work.
    pub fn printer<R: Record>(&self) -> Result<Printer<R>> {
        Printer::new(self.format, self.context.out.clone())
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
        summary.note().inspect(|it| self.context.observer.note(it));
        Ok(Status::of(summary.unanswered == 0))
    }
}
