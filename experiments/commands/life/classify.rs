//! `parlor life classify`.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use parlor_life::catalogue::{name_of_object, name_of_start};
use parlor_life::{Cycle, Fate, Kind, Limits, Pattern, Rule, classify};
use serde_json::Value;

use super::filter::{ERROR, Filter};
use super::{MemoryFlag, RuleFlag, big_number, parse_count};
use crate::batch::{self, Finding, Job};
use crate::cli::{Common, Status};
use crate::input::patterns::Patterns;
use crate::output::{Layout, Record};
use crate::pictures::life::{Album, Portrait};

/// A whole apgcode would stretch a table's column to a thousand characters.
const CODE_WIDTH: usize = 28;

#[derive(Args)]
pub struct Arguments {
    /// Files or folders: RLE, plaintext, Life 1.05 or 1.06, macrocell, or CSV with an rle or
    /// apgcode column, any of them gzipped; or an apgcode, a name such as acorn, or soup:ID; - is
    /// standard input
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    flags: Flags,
}

#[derive(Args)]
pub(super) struct Flags {
    #[command(flatten)]
    rule: RuleFlag,
    /// Call a pattern undecided if it has not settled by this generation [default: 2^56]
    #[arg(long, value_name = "N", value_parser = parse_count::<u64>)]
    max_generations: Option<u64>,
    /// Allow this many times the usual work on one pattern, which is a few seconds
    #[arg(long, value_name = "TIMES", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    effort: u32,
    #[command(flatten)]
    memory: MemoryFlag,
    /// Count the objects of every settled pattern, not only of those that scatter
    #[arg(long)]
    objects: bool,
    #[command(flatten)]
    filter: Filter,
}

impl Arguments {
    pub fn run(self, common: &Common) -> Result<Status> {
        batch::run(&self.flags.job(), &self.inputs, common, Album::default())
    }
}

impl Flags {
    pub fn job(&self) -> Classify {
        let mut limits = Limits::default();
        limits.max_generations = self.max_generations.unwrap_or(limits.max_generations);
        limits.max_work *= u64::from(self.effort);
        limits.max_memory = self.memory.bytes();
        Classify {
            patterns: self.rule.reader(),
            limits,
            objects: self.objects,
            filter: self.filter.clone(),
        }
    }
}

#[derive(Default)]
pub struct Classify {
    patterns: Patterns,
    limits: Limits,
    objects: bool,
    filter: Filter,
}

/// The fields of a fate, after `source`, `name` and any that are given.
macro_rules! fate_fields {
    ($($more:literal),*) => {
        &[
            "source", "name", $($more,)* "rule", "kind", "proven", "settles_at", "period", "dx",
            "dy", "population", "final_population", "apgcode", "mod", "heat", "volatility",
            "strict_volatility", "rotor", "stator", "min_population", "max_population", "objects",
            "common_name", "speed", "symmetry", "width", "height", "growth_rate",
            "growth_exponent", "reason", "error",
        ]
    };
}
pub(super) use fate_fields;

impl Job for Classify {
    type Reader = Patterns;
    type Picture = Portrait;
    const LAYOUT: Layout = Layout {
        title: "Life patterns",
        fields: fate_fields!(),
        brief: &[
            "name",
            "kind",
            "proven",
            "settles_at",
            "period",
            "speed",
            "growth_rate",
            "population",
            "code",
            "common_name",
            "notes",
        ],
    };

    fn reader(&self) -> &Patterns {
        &self.patterns
    }

    fn is_selective(&self) -> bool {
        self.filter.is_selective()
    }

    fn keeps(&self, record: &Record) -> bool {
        self.filter.keeps(record)
    }

    fn examine(
        &self,
        pattern: &Pattern,
        name: &str,
        draw: bool,
    ) -> Result<Finding<Portrait>, String> {
        let fate = classify(pattern, &self.limits);
        let record = describe(pattern, &fate);
        let is_kept = self.keeps(&record);
        let objects = (is_kept && (self.objects || fate.kind == Kind::Scatters))
            .then(|| fate.objects())
            .flatten();
        let notes = match &objects {
            Some(objects) => Some(list(objects, pattern.rule())),
            None => fate.seen.as_ref().map(ToString::to_string),
        };
        Ok(Finding {
            record: record
                .with("objects", objects.map(Value::from_iter))
                .with("notes", notes),
            status: match fate.kind {
                Kind::Undecided => Status::Incomplete,
                _ => Status::Answered,
            },
            picture: (draw && is_kept)
                .then(|| Portrait::of_fate(name, pattern, &fate))
                .flatten(),
        })
    }

    fn failure(&self, error: &str) -> Record {
        Record::default()
            .with("kind", ERROR)
            .with("proven", false)
            .with("reason", error)
            .with("notes", error)
    }
}

fn describe(pattern: &Pattern, fate: &Fate) -> Record {
    let record = Record::default()
        .with("rule", pattern.rule().to_string())
        .with("kind", fate.kind.name())
        .with("proven", fate.proven)
        .with("settles_at", fate.settles_at)
        .with("period", fate.period.as_ref().map(big_number))
        .with("dx", fate.shift.map(|shift| shift.x))
        .with("dy", fate.shift.map(|shift| shift.y))
        .with("speed", fate.speed())
        .with("population", big_number(pattern.population()))
        .with(
            "final_population",
            fate.settled
                .as_ref()
                .map(|settled| big_number(settled.population())),
        )
        .with("growth_rate", fate.growth.map(|growth| growth.rate))
        .with("growth_exponent", fate.growth.map(|growth| growth.exponent))
        .with("reason", fate.seen.as_ref().map(ToString::to_string));
    if let Some(cycle) = &fate.cycle {
        return describe_cycle(record, pattern, cycle);
    }
    let scattered = fate
        .settled
        .as_ref()
        .filter(|_| fate.kind == Kind::Scatters);
    let size = scattered.and_then(|settled| Some(settled.bounds().ok()??.size()));
    record
        .with("common_name", name_of_start(pattern))
        .with("width", size.map(|size| size[0]))
        .with("height", size.map(|size| size[1]))
}

fn describe_cycle(record: Record, pattern: &Pattern, cycle: &Cycle) -> Record {
    let (code, rotor) = (cycle.apgcode.as_deref(), cycle.rotor.as_ref());
    record
        .with("apgcode", code)
        .with("code", code.map(shortened))
        .with(
            "common_name",
            code.and_then(|code| name_of_object(code, pattern.rule())),
        )
        .with("mod", big_number(&cycle.modulus))
        .with("heat", cycle.heat)
        .with("volatility", rotor.map(|rotor| rotor.volatility))
        .with(
            "strict_volatility",
            rotor.map(|rotor| rotor.strict_volatility),
        )
        .with("rotor", rotor.map(|rotor| rotor.cells))
        .with("stator", rotor.map(|rotor| rotor.stator))
        .with("min_population", cycle.populations.map(|[least, _]| least))
        .with("max_population", cycle.populations.map(|[_, most]| most))
        .with("symmetry", cycle.symmetry.name())
        .with("width", cycle.size[0])
        .with("height", cycle.size[1])
}

fn shortened(code: &str) -> String {
    match code.len() > CODE_WIDTH {
        true => format!("{}…", &code[..CODE_WIDTH - 1]),
        false => code.to_owned(),
    }
}

/// Objects for a person to read, commonest first.
fn list(objects: &BTreeMap<String, u64>, rule: Rule) -> String {
    let mut objects = Vec::from_iter(objects);
    objects.sort_by_key(|&(_, count)| Reverse(count));
    let entry = |(code, count): (&String, _)| match name_of_object(code, rule) {
        Some(name) => format!("{count} {name}"),
        None => format!("{count} {}", shortened(code)),
    };
    Vec::from_iter(objects.into_iter().map(entry)).join(", ")
}
