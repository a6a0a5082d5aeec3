//! `parlor tangram catalogue`.

use anyhow::Result;
use clap::Args;
use parlor_tangram::{Options, Silhouette, solve};

use super::listing::Listing;
use crate::cli::{Common, Status, Usage};
use crate::input::silhouettes::catalogue::entries;
use crate::output::{Layout, Record};

const LAYOUT: Layout = Layout {
    title: "The tangram catalogue",
    fields: &["name", "group", "wkt"],
    brief: &["name", "group"],
};

#[derive(Args)]
pub struct Arguments {
    /// Only this group, such as people, animals, letters or boats
    #[arg(long)]
    group: Option<String>,
}

impl Arguments {
    pub fn run(self, common: &Common) -> Result<Status> {
        let is_wanted = |group: &str| {
            self.group
                .as_ref()
                .is_none_or(|it| it.eq_ignore_ascii_case(group))
        };
        let mut groups: Vec<&str> = entries().iter().map(|entry| entry.group.as_str()).collect();
        groups.dedup();
        if !groups.iter().any(|group| is_wanted(group)) {
            return Err(Usage::error(format!(
                "the groups are {}",
                groups.join(", ")
            )));
        }
        let mut listing = Listing::new(&LAYOUT, common)?;
        for entry in entries().iter().filter(|entry| is_wanted(&entry.group)) {
            let record = Record::default().with("group", entry.group.as_str());
            let figure = Silhouette::from_wkt(&entry.wkt)?;
            listing.add(&entry.name, figure, record, |it| {
                solve(it, &Options::default()).verdict
            })?;
        }
        listing.finish()
    }
}
