//! `parlor life census`.

mod plan;

use std::cmp::Reverse;
use std::io::Write;

use anyhow::Result;
use clap::{Args, ValueEnum};
use maud::{Markup, html};
use parlor_life::catalogue::name_of_object;
use parlor_life::{Census, Count, Rule, Symmetry, Tally};

use super::parse_count;
use crate::cli::{Common, Status, Usage};
use crate::output::{Folder, Format, Layout, Printer, Record, data_file};
use crate::pictures::life::census::{Find, frequencies, portraits};
use crate::runs::{Part, Run};
pub use plan::Plan;

/// How many of the longest-lived soups are listed, and of the rare finds in a summary.
const LONGEST: usize = 5;
const RAREST: usize = 12;
/// An object is rare if there is at most one in this many soups, or only one at all.
const RARE: u64 = 10_000;
/// Stands in place of an apgcode in the record of soups that never settle.
const UNSETTLED: &str = "unsettled";

pub const OBJECTS: Layout = Layout {
    title: "A census of random soups",
    fields: &["apgcode", "count", "name", "sample"],
    brief: &["apgcode", "count", "name", "sample"],
};
const LIFESPANS: Layout = Layout {
    title: OBJECTS.title,
    fields: &["soup", "settles_at"],
    brief: &["soup", "settles_at"],
};

#[derive(Args)]
pub struct Arguments {
    /// How many soups to run, such as 20000 or 1e6
    #[arg(long, value_name = "N", value_parser = parse_count::<u64>)]
    soups: u64,
    /// A soup's id is this text and its number from 0 [default: parlor, or with --seed 7 parlor7_]
    #[arg(long, value_name = "TEXT")]
    soup_prefix: Option<String>,
    /// Catagolue's name for the soups' symmetry, such as C1, C2_4, D4_+1 or D8_1
    #[arg(long, default_value_t = Symmetry::C1)]
    symmetry: Symmetry,
    /// A rule such as B36/S23 or B2-a/S12
    #[arg(long, default_value_t = Rule::LIFE)]
    rule: Rule,
    /// Print only this list [default: objects, and in a table the other two below it]
    #[arg(long, value_enum, ignore_case = true)]
    list: Option<List>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum List {
    /// Every object, commonest first
    Objects,
    /// The objects found at most once in 10,000 soups, rarest first
    Rare,
    /// The soups that took longest to settle
    LongestLived,
}

impl Arguments {
    pub fn run(self, common: &Common) -> Result<Status> {
        if self.soups == 0 {
            return Err(Usage::error("--soups must be at least 1"));
        }
        let prefix = self.soup_prefix.unwrap_or_else(|| match common.seed {
            0 => "parlor".to_owned(),
            seed => format!("parlor{seed}_"),
        });
        let plan = Plan {
            prefix,
            symmetry: self.symmetry.to_string(),
            rule: self.rule.to_string(),
            soups: self.soups,
        };
        let folder = common.out.as_deref().map(Folder::create).transpose()?;
        let printer = (common.shard.is_none().then(|| printer(self.list, common))).transpose()?;
        let run = folder.map(|folder| Run::begin(folder, common, std::iter::empty(), |_| true));
        let mut run = run.transpose()?;
        let survey = plan.carry_out(run.as_mut())?;
        match (printer, run) {
            (Some(printer), _) => survey.print(self.list, printer, common),
            (None, run) => Ok(run.map_or(Status::Answered, |run| run.tell_of_shard())),
        }
    }
}

/// What the unsharded census would have printed.
pub fn merge(parts: Vec<Part>, common: &Common) -> Result<Status> {
    let list = parts[0]
        .heading
        .setting("list")
        .and_then(|name| List::from_str(name, true).ok());
    Plan::merge(parts)?.print(list, printer(list, common)?, common)
}

fn printer(list: Option<List>, common: &Common) -> Result<Printer> {
    let layout = if list == Some(List::LongestLived) {
        &LIFESPANS
    } else {
        &OBJECTS
    };
    Printer::new(layout, common)
}

impl Survey {
    fn print(&self, list: Option<List>, mut printer: Printer, common: &Common) -> Result<Status> {
        let has_summary = list.is_none() && common.format == Format::Table;
        let needs_lifespans =
            has_summary || list == Some(List::LongestLived) || common.out.is_some();
        let lifespans = if needs_lifespans {
            self.lifespans()
        } else {
            Vec::new()
        };
        let finds = self.finds();
        let rare = self.rare(&finds);
        let records = match list {
            None | Some(List::Objects) => self.records(&finds),
            Some(List::Rare) => rare.iter().map(record).collect(),
            Some(List::LongestLived) => lifespans.clone(),
        };
        records
            .iter()
            .try_for_each(|record| printer.print(record))?;
        if let Some(folder) = printer.folder() {
            printer.add_section(self.section(&finds, &rare, &lifespans, folder)?);
        }
        printer.finish()?;
        if has_summary {
            let rarest = Vec::from_iter(rare.iter().take(RAREST).map(record));
            print_below("Rare finds", &OBJECTS, &rarest)?;
            print_below("Longest-lived soups", &LIFESPANS, &lifespans)?;
        }
        Ok(Status::Answered)
    }
}

fn print_below(heading: &str, layout: &'static Layout, records: &[Record]) -> Result<()> {
    if !records.is_empty() {
        writeln!(std::io::stdout(), "\n{heading}")?;
    }
    let mut printer = Printer::to_stdout(layout, Format::Table)?;
    records
        .iter()
        .try_for_each(|record| printer.print(record))?;
    printer.finish()
}

fn record(find: &Find) -> Record {
    Record::default()
        .with("apgcode", find.apgcode)
        .with("count", find.count)
        .with("name", find.name)
        .with("sample", find.sample.as_str())
}

/// A census and its result.
pub struct Survey {
    census: Census,
    symmetry: Symmetry,
    rule: Rule,
    tally: Tally,
}

impl Survey {
    fn find<'a>(&self, apgcode: &'a str, &Count { count, sample, .. }: &Count) -> Find<'a> {
        Find {
            apgcode,
            count,
            name: name_of_object(apgcode, self.rule),
            sample: self.census.id(sample),
            rule: self.rule,
        }
    }

    /// The objects, commonest first.
    pub fn finds(&self) -> Vec<Find<'_>> {
        let mut finds = Vec::from_iter(
            self.tally
                .objects
                .iter()
                .map(|(apgcode, count)| self.find(apgcode, count)),
        );
        finds.sort_by_key(|find| Reverse(find.count));
        finds
    }

    fn rare<'a>(&self, finds: &[Find<'a>]) -> Vec<Find<'a>> {
        let most = (self.tally.soups / RARE).max(1);
        finds
            .iter()
            .rev()
            .take_while(|find| find.count <= most)
            .cloned()
            .collect()
    }

    /// A record for each object, and one for the soups that never settle if there are any.
    pub fn records(&self, finds: &[Find]) -> Vec<Record> {
        let unsettled = self.tally.unsettled.as_ref().map(|count| Find {
            name: Some("soups that never settle"),
            ..self.find(UNSETTLED, count)
        });
        finds.iter().chain(&unsettled).map(record).collect()
    }

    fn lifespans(&self) -> Vec<Record> {
        let longest = self.census.longest_lived(&self.tally, LONGEST).into_iter();
        longest
            .map(|life| {
                Record::default()
                    .with("soup", self.census.id(life.soup))
                    .with("settles_at", life.generations)
            })
            .collect()
    }

    fn section(
        &self,
        finds: &[Find],
        rare: &[Find],
        lifespans: &[Record],
        folder: &Folder,
    ) -> Result<Markup> {
        let (soups, unsettled) = (
            self.tally.soups,
            self.tally.unsettled.map_or(0, |count| count.count),
        );
        let objects: u64 = finds.iter().map(|find| find.count).sum();
        Ok(html! {
            p {
                (soups) " soups of symmetry " (self.symmetry) " under " (self.rule)
                " left " (objects)
                " objects of " (finds.len()) " kinds. "
                @if unsettled > 0 {
                    (unsettled) " never settled, and what they leave is not counted. "
                }
                "To see a soup again, run "
                code { "parlor life classify soup:" (self.symmetry) ":ID --rule " (self.rule) } "."
            }
            div.gallery { (frequencies(finds, soups)) }
            @if !rare.is_empty() {
                h3 { "Rare finds" }
                div.gallery { (portraits(&rare[..rare.len().min(5 * RAREST)])) }
            }
            h3 { "Longest-lived soups" }
            table {
                thead { tr { th { "soup" } th { "settles at" } } }
                tbody { @for life in lifespans { tr {
                    td { (life.get("soup").as_str().unwrap_or_default()) }
                    td { (life.get("settles_at")) }
                } } }
            }
            p.data {
                "Data: " (data_file(folder, "longest-lived.csv", LIFESPANS.fields, lifespans)?)
            }
            h3 { "The list" }
        })
    }
}
