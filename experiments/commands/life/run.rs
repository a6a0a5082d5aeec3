//! `parlor life run`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use flate2::write::GzEncoder;
use parlor_life::{Engine, Format, Pattern, Universe};

use super::{MemoryFlag, RuleFlag, big_number, parse_count};
use crate::batch::{self, Finding, Job};
use crate::cli::{Common, Status, Usage};
use crate::input::patterns::Patterns;
use crate::input::{has_extension, items_in};
use crate::output::{AtomicFile, Layout, Record, progress_bar};
use crate::pictures::life::{Album, Portrait};

#[derive(Args)]
pub struct Arguments {
    /// A pattern file, an apgcode, a name such as acorn, or soup:ID; - is standard input
    input: PathBuf,
    #[command(flatten)]
    rule: RuleFlag,
    /// How many generations to run, such as 5000, 1e6 or 2^30; at most 2^120
    #[arg(long, value_name = "N", value_parser = parse_count::<u128>)]
    generations: u128,
    /// Write the last generation: as plaintext to a .cells file, as macrocell to .mc, or else as
    /// RLE; gzipped if the name then ends in .gz
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Which engine runs it; results never depend on that
    #[arg(long, value_enum, ignore_case = true, default_value_t = EngineName::Auto)]
    engine: EngineName,
    #[command(flatten)]
    memory: MemoryFlag,
}

#[derive(Clone, Copy, ValueEnum)]
enum EngineName {
    Auto,
    Tiles,
    Hashlife,
}

impl Arguments {
    pub fn run(self, common: &Common) -> Result<Status> {
        let destination = self.save.as_deref().map(Destination::begin).transpose()?;
        let job = Run {
            patterns: self.rule.reader(),
            arguments: &self,
            end: OnceLock::new(),
        };
        let inputs = std::slice::from_ref(&self.input);
        let mut lots = items_in(&job.patterns, inputs, common);
        let first = Vec::from_iter(lots.by_ref().take(2));
        if destination.is_some() && first.iter().flatten().count() > 1 {
            return Err(Usage::error(
                "--save takes one pattern, and the input has several",
            ));
        }
        let status = batch::run_on(
            &job,
            first.into_iter().chain(lots),
            common,
            Album::default(),
        )?;
        if let (Some(destination), Some(end)) = (destination, job.end.get()) {
            destination.save(end)?;
        }
        Ok(status)
    }
}

struct Destination<'a> {
    path: &'a Path,
    file: AtomicFile,
    format: Format,
}

impl<'a> Destination<'a> {
    fn begin(path: &'a Path) -> Result<Self> {
        let inner = if has_extension(path, &["gz"]) {
            path.with_extension("")
        } else {
            path.to_owned()
        };
        if has_extension(&inner, &["lif", "life"]) {
            return Err(Usage::error("--save writes .rle, .cells and .mc files"));
        }
        let format = match () {
            () if has_extension(&inner, &["cells", "txt"]) => Format::Plaintext,
            () if has_extension(&inner, &["mc"]) => Format::Macrocell,
            () => Format::Rle,
        };
        Ok(Self {
            path,
            file: AtomicFile::begin(path)?,
            format,
        })
    }

    fn save(self, pattern: &Pattern) -> Result<()> {
        let text = (pattern.write(self.format))
            .with_context(|| format!("cannot write {}", self.path.display()))?;
        if !has_extension(self.path, &["gz"]) {
            return self.file.commit_with(text.as_bytes());
        }
        let mut packer = GzEncoder::new(self.file, Default::default());
        packer.write_all(text.as_bytes())?;
        packer.finish()?.commit()
    }
}

struct Run<'a> {
    patterns: Patterns,
    arguments: &'a Arguments,
    /// The last generation, if it is to be saved.
    end: OnceLock<Pattern>,
}

impl Job for Run<'_> {
    type Reader = Patterns;
    type Picture = Portrait;
    const LAYOUT: Layout = Layout {
        title: "A Life run",
        fields: &[
            "source",
            "name",
            "rule",
            "generation",
            "population",
            "error",
        ],
        brief: &["name", "rule", "generation", "population", "error"],
    };

    fn reader(&self) -> &Patterns {
        &self.patterns
    }

    fn examine(
        &self,
        pattern: &Pattern,
        name: &str,
        draw: bool,
    ) -> Result<Finding<Portrait>, String> {
        let &Arguments {
            generations,
            engine,
            ref memory,
            ref save,
            ..
        } = self.arguments;
        let mut universe = Universe::new(pattern)
            .with_memory(memory.bytes())
            .with_engine(match engine {
                EngineName::Auto => Engine::Auto,
                EngineName::Tiles => Engine::Tiles,
                EngineName::Hashlife => Engine::HashLife,
            });
        let on_bar = |generation: u128| u64::try_from(generation).unwrap_or(u64::MAX);
        let bar = progress_bar(on_bar(generations), generations < 1000);
        let outcome = universe.advance_watched(generations, |generation| {
            bar.set_position(on_bar(generation))
        });
        outcome.map_err(|error| format!("after generation {}, {error}", universe.generation()))?;
        if save.is_some() {
            self.end.get_or_init(|| universe.to_pattern());
        }
        Ok(Finding {
            record: Record::default()
                .with("rule", pattern.rule().to_string())
                .with("generation", big_number(universe.generation()))
                .with("population", big_number(universe.population())),
            status: Status::Answered,
            picture: draw
                .then(|| Portrait::of_run(name, pattern, generations))
                .flatten(),
        })
    }

    fn failure(&self, _: &str) -> Record {
        Record::default()
    }
}
