//! `parlor life`.

use std::path::PathBuf;
use std::sync::Mutex;

use anyhow::Result;
use clap::{Args, Subcommand};
use maud::Markup;
use parlor_life::{Fate, Limits, OutOfRoom, Pattern, Rule, Universe, classify, objects};
use serde_json::Value;

use crate::batch::{self, Finding, Job};
use crate::cli::{Common, Status, Usage};
use crate::input::{Patterns, has_extension};
use crate::output::{AtomicFile, Layout, Record, progress_bar};
use crate::pictures;

#[derive(Subcommand)]
pub enum Command {
    /// Find whether each pattern dies, stands still, oscillates or flies, with proof
    #[command(after_help = "\
Examples:
  parlor life classify patterns/ --format csv > fates.csv
  parlor life classify xq4_153
  echo '3o$bo!' | parlor life classify - --objects --out films")]
    Classify {
        /// Files or folders: RLE, plaintext, or CSV with an rle or apgcode column; or an apgcode; -
        /// is standard input
        #[arg(required = true, value_name = "INPUT")]
        inputs: Vec<PathBuf>,
        #[command(flatten)]
        rule: RuleFlag,
        /// Give up as undecided after this many generations
        #[arg(long, value_name = "N", default_value_t = Limits::default().max_generations)]
        max_generations: u64,
        /// Also split the final pattern into objects and count them
        #[arg(long)]
        objects: bool,
    },
    /// Run a pattern and print its population
    #[command(after_help = "\
Examples:
  parlor life run acorn.rle --generations 5206
  echo 'b2o$2o$bo!' | parlor life run - --generations 1103 --save ash.rle")]
    Run {
        /// A pattern file or an apgcode; - is standard input
        input: PathBuf,
        #[command(flatten)]
        rule: RuleFlag,
        /// How many generations to run
        #[arg(long, value_name = "N")]
        generations: u64,
        /// Write the last generation to this file, as RLE
        #[arg(long, value_name = "FILE")]
        save: Option<PathBuf>,
    },
}

#[derive(Args)]
pub struct RuleFlag {
    /// A Life-like rule such as B36/S23, in place of the input's own [default: the input's, or
    /// B3/S23]
    #[arg(long)]
    rule: Option<Rule>,
}

impl Command {
    pub fn run(self, common: &Common) -> Result<Status> {
        match self {
            Self::Classify {
                inputs,
                rule: RuleFlag { rule },
                max_generations,
                objects,
            } => {
                let mut limits = Limits::default();
                limits.max_generations = max_generations;
                batch::run(
                    &Classify {
                        patterns: Patterns { rule },
                        limits,
                        objects,
                    },
                    &inputs,
                    common,
                    Vec::new(),
                )
            }
            Self::Run {
                input,
                rule: RuleFlag { rule },
                generations,
                save,
            } => {
                if save
                    .as_ref()
                    .is_some_and(|path| has_extension(path, &["cells", "lif", "life", "mc", "gz"]))
                {
                    return Err(Usage::error(
                        "--save writes RLE; give it a name that ends in .rle",
                    ));
                }
                let file = save.as_deref().map(AtomicFile::begin).transpose()?;
                let job = Run {
                    patterns: Patterns { rule },
                    generations,
                    ends: file.is_some().then(Mutex::default),
                };
                let status = batch::run(&job, &[input], common, Vec::new())?;
                if let (Some(file), Some(Ok(ends))) = (file, job.ends.map(Mutex::into_inner)) {
                    match ends.as_slice() {
                        [] => {}
                        [end] => file.commit_with(end.as_bytes())?,
                        _ => {
                            return Err(Usage::error(
                                "--save takes one pattern, and the input has several",
                            ));
                        }
                    }
                }
                Ok(status)
            }
        }
    }
}

#[derive(Default)]
pub struct Classify {
    patterns: Patterns,
    limits: Limits,
    objects: bool,
}

impl Job for Classify {
    type Reader = Patterns;
    type Picture = Markup;
    const LAYOUT: Layout = Layout {
        title: "Life patterns",
        fields: &[
            "source",
            "name",
            "rule",
            "kind",
            "proven",
            "settles_at",
            "period",
            "dx",
            "dy",
            "population",
            "final_population",
            "apgcode",
            "mod",
            "heat",
            "volatility",
            "strict_volatility",
            "rotor",
            "stator",
            "min_population",
            "max_population",
            "objects",
            "reason",
            "error",
        ],
        brief: &[
            "name",
            "kind",
            "settles_at",
            "period",
            "dx",
            "dy",
            "population",
            "code",
            "objects",
            "reason",
        ],
    };

    fn reader(&self) -> &Patterns {
        &self.patterns
    }

    fn examine(
        &self,
        pattern: &Pattern,
        name: &str,
        draw: bool,
    ) -> Result<Finding<Markup>, String> {
        let fate = classify(pattern, &self.limits).map_err(|error| error.to_string())?;
        let counts = if self.objects {
            objects(&fate).map_err(|error| error.to_string())?
        } else {
            None
        };
        Ok(Finding {
            record: describe(pattern, &fate).with("objects", counts.map(Value::from_iter)),
            status: if fate.undecided.is_none() {
                Status::Answered
            } else {
                Status::Incomplete
            },
            picture: draw
                .then(|| pictures::life::filmstrip(name, pattern, &fate))
                .flatten(),
        })
    }

    fn failure(&self, error: &str) -> Record {
        Record::default()
            .with("kind", "error")
            .with("proven", false)
            .with("reason", error)
    }
}

fn describe(pattern: &Pattern, fate: &Fate) -> Record {
    let record = Record::default()
        .with("rule", pattern.rule().to_string())
        .with("kind", fate.kind.name())
        .with("proven", fate.proven)
        .with("settles_at", fate.settles_at)
        .with("population", pattern.cells().len())
        .with(
            "final_population",
            fate.settled.as_ref().map(|settled| settled.cells().len()),
        )
        .with("reason", fate.undecided.as_ref().map(ToString::to_string));
    let Some(cycle) = &fate.cycle else {
        return record;
    };
    // A whole apgcode would stretch a table's column to a thousand characters.
    let shortened = |code: &str| {
        if code.len() > 32 {
            format!("{}…", &code[..31])
        } else {
            code.to_owned()
        }
    };
    let rotor = cycle.rotor.as_ref();
    record
        .with("period", cycle.period)
        .with("dx", cycle.dx)
        .with("dy", cycle.dy)
        .with("apgcode", cycle.apgcode.as_deref())
        .with("code", cycle.apgcode.as_deref().map(shortened))
        .with("mod", cycle.modulus)
        .with("heat", cycle.heat)
        .with("volatility", rotor.map(|rotor| rotor.volatility))
        .with(
            "strict_volatility",
            rotor.map(|rotor| rotor.strict_volatility),
        )
        .with("rotor", rotor.map(|rotor| rotor.cells))
        .with("stator", rotor.map(|rotor| rotor.stator))
        .with("min_population", cycle.min_population)
        .with("max_population", cycle.max_population)
}

struct Run {
    patterns: Patterns,
    generations: u64,
    /// The last generation of each pattern as RLE, if it is to be saved.
    ends: Option<Mutex<Vec<String>>>,
}

impl Run {
    fn advance(&self, pattern: &Pattern) -> Result<Universe, OutOfRoom> {
        let mut universe = Universe::new(pattern)?;
        let bar = progress_bar(self.generations, self.generations < 10_000);
        while universe.generation() < self.generations {
            // Strides grow, so a pattern that has fallen asleep gets to any generation at once.
            let stride = (universe.generation() / 64).max(1024).next_multiple_of(2);
            universe.advance(stride.min(self.generations - universe.generation()))?;
            bar.set_position(universe.generation());
        }
        Ok(universe)
    }
}

impl Job for Run {
    type Reader = Patterns;
    type Picture = Markup;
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

    fn examine(&self, pattern: &Pattern, _: &str, _: bool) -> Result<Finding<Markup>, String> {
        let universe = self.advance(pattern).map_err(|error| error.to_string())?;
        if let Some(Ok(mut ends)) = self.ends.as_ref().map(Mutex::lock) {
            ends.push(universe.to_pattern().to_rle());
        }
        let record = Record::default()
            .with("rule", pattern.rule().to_string())
            .with("generation", universe.generation())
            .with("population", universe.population());
        Ok(Finding {
            record,
            status: Status::Answered,
            picture: None,
        })
    }

    fn failure(&self, _: &str) -> Record {
        Record::default()
    }
}
