//! `parlor life enumerate`.

use anyhow::Result;
use clap::Args;
use parlor_life::{Contact, Format, Pattern, polyominoes};

use super::classify::{Classify, Flags, fate_fields};
use crate::batch::{self, Finding, Job};
use crate::cli::{Common, Status, Usage};
use crate::input::Item;
use crate::input::patterns::{Patterns, RawPattern};
use crate::output::{Layout, Record};
use crate::pictures::life::{Album, Portrait};

/// How many figures are made ready at a time.
const LOT: usize = 10_000;

#[derive(Args)]
pub struct Arguments {
    /// The most cells: up to 14, or 10 with --corners
    #[arg(long, value_name = "CELLS", visible_alias = "cells")]
    size: usize,
    /// Let cells hold together by their corners too, as the book's five triplets do
    #[arg(long)]
    corners: bool,
    #[command(flatten)]
    flags: Flags,
}

impl Arguments {
    pub fn run(self, common: &Common) -> Result<Status> {
        let (contact, source) = match self.corners {
            true => (Contact::Corners, "polyplets"),
            false => (Contact::Edges, "polyominoes"),
        };
        if !(1..=contact.max_size()).contains(&self.size) {
            return Err(Usage::error(format!(
                "--size must be from 1 to {}",
                contact.max_size()
            )));
        }
        let job = Enumerate(self.flags.job());
        let (mut size, mut number) = (0, 0);
        let figures = polyominoes(self.size, contact, job.reader().rule.unwrap_or_default());
        let mut items = figures.map(|figure| {
            (size, number) = (
                figure.population(),
                if figure.population() == size {
                    number + 1
                } else {
                    1
                },
            );
            Item {
                source: source.to_owned(),
                name: format!("{size}-cell figure {number}"),
                place: String::new(),
                raw: Ok(RawPattern::Ready(figure)),
            }
        });
        let lots = std::iter::from_fn(|| {
            Some(Vec::from_iter(items.by_ref().take(LOT))).filter(|lot| !lot.is_empty())
        });
        batch::run_on(&job, lots, common, Album::default())
    }
}

struct Enumerate(Classify);

impl Job for Enumerate {
    type Reader = Patterns;
    type Picture = Portrait;
    const LAYOUT: Layout = Layout {
        title: "The fates of small figures",
        fields: fate_fields!("rle"),
        brief: &[
            "name",
            "rle",
            "kind",
            "settles_at",
            "period",
            "final_population",
            "code",
            "common_name",
            "notes",
        ],
    };

    fn reader(&self) -> &Patterns {
        self.0.reader()
    }

    fn is_selective(&self) -> bool {
        self.0.is_selective()
    }

    fn keeps(&self, record: &Record) -> bool {
        self.0.keeps(record)
    }

    fn examine(
        &self,
        figure: &Pattern,
        name: &str,
        draw: bool,
    ) -> Result<Finding<Portrait>, String> {
        let file = figure
            .write(Format::Rle)
            .map_err(|error| error.to_string())?;
        let finding = self.0.examine(figure, name, draw)?;
        Ok(Finding {
            record: finding
                .record
                .with("rle", String::from_iter(file.lines().skip(1))),
            ..finding
        })
    }

    fn failure(&self, error: &str) -> Record {
        self.0.failure(error)
    }
}
