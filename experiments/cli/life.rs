//! `parlor life`.

use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use clap::{Args, Subcommand};
use parlor_formats::records::{Format, Record};
use parlor_formats::{Input, parse_count};
use parlor_jobs::Result;
use parlor_jobs::life::census::{Haul, LifespanRecord, List, ObjectRecord};
use parlor_jobs::life::{DEFAULT_MEBIBYTES, census, classify, enumerate, explain, run, split};
use parlor_life::{Engine, Rule, Symmetry};
use parlor_plots::life::PatternGallery;
use parlor_plots::life::draughts::Diagram;

use crate::common::one_of;
use crate::printer::Printer;
use crate::session::{Session, Status};

/// A table of a census is followed by this many of its rare finds.
const RAREST: usize = 12;

#[derive(Subcommand)]
pub enum Command {
    /// Find whether each pattern dies, repeats, flies, scatters or grows, with proof
    #[command(after_help = "\
Examples:
  parlor life classify patterns/ --format csv > fates.csv
  parlor life classify acorn xq4_153 'Gosper glider gun'
  parlor life classify patterns/ --kind oscillator --min-period 15 --out slow
  parlor life classify '3o$bo!' --objects --out films
  parlor life classify stamps.rle --split --out stamps")]
    Classify {
        /// Files, folders, or zip and tar archives: RLE, plaintext, Life 1.05 or 1.06, macrocell, a
        /// list or forum post of many patterns, or CSV with an rle or apgcode column, any of them
        /// gzipped; or an RLE, an apgcode, a name such as acorn, or soup:ID; - is standard input
        #[arg(required = true, value_name = "INPUT")]
        inputs: Vec<Input>,
        /// Give each object of a pattern its own record, with its place and RLE
        #[arg(long)]
        split: bool,
        #[command(flatten)]
        flags: ClassifyFlags,
    },
    /// Run a pattern and print its population
    #[command(after_help = "\
Examples:
  parlor life run gosper-gun --generations 2^30
  echo 'b2o$2o$bo!' | parlor life run - --generations 1103 --save ash.rle")]
    Run(Run),
    /// Run random soups and count the objects that they leave
    #[command(after_help = "\
Examples:
  parlor life census --soups 20000 --out census
  parlor life census --soups 1000 --symmetry D8_1 --soup-prefix k_ --list rare")]
    Census(Census),
    /// Find the fate of every polyomino up to a size, or list the still lifes
    #[command(after_help = "\
Examples:
  parlor life enumerate --size 3 --corners --out triplets
  parlor life enumerate --size 10 --format csv > fates.csv
  parlor life enumerate --still-lifes 12")]
    Enumerate(Enumerate),
    /// Show a generation as it is played with draughts
    #[command(after_help = "\
Examples:
  parlor life explain glider --generations 4
  echo '3o$bo!' | parlor life explain - --save move.svg")]
    Explain(Explain),
}

impl Command {
    pub fn run(self, session: &Session) -> Result<Status> {
        let context = &session.context;
        match self {
            Self::Classify {
                inputs,
                flags,
                split: true,
            } => {
                let request = flags.into();
                session
                    .batch::<_, PatternGallery>(|sink| split::run(&request, &inputs, context, sink))
            }
            Self::Classify { inputs, flags, .. } => {
                let request = flags.into();
                session.batch::<_, PatternGallery>(|sink| {
                    classify::run(&request, &inputs, context, sink)
                })
            }
            Self::Run(flags) => {
                let request = request! { flags => run::Request {
                    input, generations, save, engine,
                    rule: flags.rule.rule, mebibytes: flags.memory.memory, keeps_ends: false,
                } };
                session.batch::<_, PatternGallery>(|sink| run::run(&request, context, sink))
            }
            Self::Census(flags) => {
                let request =
                    request! { flags => census::Request { soups, prefix, symmetry, rule } };
                print_census(flags.list, session, || census::run(&request, context))
            }
            Self::Enumerate(flags) => {
                let request = request! { flags => enumerate::Request { corners, classify,
                size: flags.size.or(flags.still_lifes).unwrap_or(0), still_lifes: flags.still_lifes.is_some() } };
                session.batch::<_, PatternGallery>(|sink| enumerate::run(&request, context, sink))
            }
            Self::Explain(flags) => flags.run(session),
        }
    }
}

#[derive(Args)]
struct RuleFlag {
    /// A rule such as B36/S23, B2-a/S12 or, on a torus, B3/S23:T30,20, in place of the input's own
    /// [default: the input's, or B3/S23]
    #[arg(long)]
    rule: Option<Rule>,
}

#[derive(Args)]
struct MemoryFlag {
    /// About how much memory each engine may use on one pattern
    #[arg(long, value_name = "MIB", default_value_t = DEFAULT_MEBIBYTES)]
    memory: u32,
}

#[derive(Args)]
pub struct ClassifyFlags {
    #[command(flatten)]
    rule: RuleFlag,
    /// Call a pattern undecided if it has not settled by this generation [default: 2^56]
    #[arg(long, value_name = "N", value_parser = parse_count::<u64>)]
    max_generations: Option<u64>,
    /// Allow this many times the usual work on one pattern before it is called undecided
    #[arg(long, value_name = "TIMES")]
    #[arg(default_value_t = classify::Request::default().effort)]
    effort: u32,
    #[command(flatten)]
    memory: MemoryFlag,
    /// Count the objects of every settled pattern, not only of those that scatter
    #[arg(long)]
    objects: bool,
    /// List only patterns of these kinds, with commas between them
    #[arg(
        long = "kind",
        value_name = "KIND",
        value_delimiter = ',',
        ignore_case = true
    )]
    #[arg(value_parser = PossibleValuesParser::new(classify::Filter::kind_names()))]
    kinds: Vec<String>,
    /// List only patterns of at least this period
    #[arg(long, value_name = "N", value_parser = parse_count::<u64>)]
    min_period: Option<u64>,
    /// List only patterns of at most this period
    #[arg(long, value_name = "N", value_parser = parse_count::<u64>)]
    max_period: Option<u64>,
}

impl From<ClassifyFlags> for classify::Request {
    fn from(flags: ClassifyFlags) -> Self {
        request! { flags => Self {
            max_generations, effort, objects, rule: flags.rule.rule, mebibytes: flags.memory.memory,
            filter: request! { flags => classify::Filter { kinds, min_period, max_period } },
        } }
    }
}

#[derive(Args)]
pub struct Enumerate {
    /// The most cells: up to 14, or 10 with --corners
    #[arg(long, value_name = "CELLS", visible_alias = "cells")]
    #[arg(required_unless_present = "still_lifes")]
    size: Option<usize>,
    /// List the strict still lifes of up to this many cells instead; at most 20
    #[arg(long, value_name = "CELLS", conflicts_with_all = ["size", "corners"])]
    still_lifes: Option<usize>,
    /// Let cells hold together by their corners too, as the book's five triplets do
    #[arg(long)]
    corners: bool,
    #[command(flatten)]
    classify: ClassifyFlags,
}

#[derive(Args)]
pub struct Run {
    /// A pattern file, an apgcode, a name such as acorn, or soup:ID; - is standard input
    input: Input,
    #[command(flatten)]
    rule: RuleFlag,
    /// How many generations to run, such as 5000, 1e6 or 2^30; at most 2^120
    #[arg(long, value_name = "N", value_parser = parse_count::<u128>)]
    generations: u128,
    /// Write the last generation to a .rle, .cells (plaintext) or .mc (macrocell) file; add .gz to
    /// the name to compress it
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Which engine runs it; results never depend on that
    #[arg(long, ignore_case = true, default_value_t)]
    #[arg(value_parser = one_of(Engine::ALL, Engine::name))]
    engine: Engine,
    #[command(flatten)]
    memory: MemoryFlag,
}

#[derive(Args)]
pub struct Census {
    /// How many soups to run, such as 20000 or 1e6
    #[arg(long, value_name = "N", value_parser = parse_count::<u64>)]
    soups: u64,
    /// A soup's id is this text and its number from 0 [default: parlor, or with --seed 7 parlor7_]
    #[arg(long = "soup-prefix", value_name = "TEXT")]
    prefix: Option<String>,
    /// Catagolue's name for the soups' symmetry, such as C1, C2_4, D4_+1 or D8_1
    #[arg(long, default_value_t = census::Request::default().symmetry)]
    symmetry: Symmetry,
    /// A rule such as B36/S23 or B2-a/S12
    #[arg(long, default_value_t = census::Request::default().rule)]
    rule: Rule,
    /// Print just one list: all the objects, those found at most once in 10,000 soups, or the soups
    /// that took longest to settle [default: objects; a table shows all three]
    #[arg(long, ignore_case = true, value_parser = one_of(List::ALL, List::name))]
    list: Option<List>,
}

pub fn print_census(
    list: Option<List>,
    session: &Session,
    job: impl FnOnce() -> Result<Option<Haul>>,
) -> Result<Status> {
    let is_shard = session.context.shard.is_some();
    let printer = (!is_shard).then(|| session.printer::<ObjectRecord>());
    let (Some(mut printer), Some(haul)) = (printer.transpose()?, job()?) else {
        return Ok(Status::Answered);
    };
    let lifespans = std::cell::LazyCell::new(|| haul.longest_lived());
    let section = || Ok(parlor_plots::life::census::section(&haul, &lifespans));
    if list == Some(List::LongestLived) {
        let mut printer = session.printer::<LifespanRecord>()?;
        printer.illustrate(section)?;
        return printer.print_all(&*lifespans).map(|()| Status::Answered);
    }
    printer.illustrate(section)?;
    match list {
        Some(List::Rare) => printer.print_all(haul.rare())?,
        _ => printer.print_all(haul.records())?,
    }
    if list.is_none() && session.format == Format::Table {
        print_below("Rare finds", haul.rare().take(RAREST).collect())?;
        print_below::<LifespanRecord>("Longest-lived soups", lifespans.iter().collect())?;
    }
    Ok(Status::Answered)
}

fn print_below<R: Record>(heading: &str, records: Vec<&R>) -> Result<()> {
    let mut printer = Printer::<R>::new(Format::Table, None)?;
    if !records.is_empty() {
        printer.print_text(&format!("\n{heading}\n"))?;
    }
    printer.print_all(records)
}

#[derive(Args)]
pub struct Explain {
    /// A pattern file, an apgcode, a name such as glider, or soup:ID; - is standard input
    input: Input,
    #[command(flatten)]
    rule: RuleFlag,
    /// How many moves to show
    #[arg(long, value_name = "N", default_value_t = explain::DEFAULT_GENERATIONS)]
    generations: u8,
    /// Also draw the moves in this SVG file
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
}

impl Explain {
    fn run(self, session: &Session) -> Result<Status> {
        let file = self
            .save
            .as_deref()
            .map(|it| session.context.guard.file(it))
            .transpose()?;
        let request =
            request! { self => explain::Request { input, generations, rule: self.rule.rule } };
        let moves = explain::run(&request, &session.context)?;
        let mut printer = session.printer::<explain::MoveRecord>()?;
        let diagram = Diagram::new(&moves);
        if let Some(file) = file {
            file.write(diagram.svg_file().as_bytes())?;
        }
        printer.illustrate(|| Ok(diagram.section()))?;
        if session.format == Format::Table {
            printer.print_text(&diagram.text())?;
        }
        printer.print_all(moves.records())?;
        Ok(Status::Answered)
    }
}
