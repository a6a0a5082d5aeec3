//! `parlor tangram enumerate`.

use anyhow::Result;
use clap::{Args, ValueEnum};
use parlor_tangram::{Family, Options, enumerate, solve};

use super::Pieces;
use super::listing::Listing;
use crate::cli::{Common, Status, Usage};
use crate::output::{Layout, Printer, Record};

const FIGURES: Layout = Layout {
    title: "Every figure of a family",
    fields: &["name", "wkt"],
    brief: &["name", "wkt"],
};
const TOTAL: Layout = Layout {
    fields: &["total"],
    brief: &["total"],
    ..FIGURES
};

#[derive(Clone, Copy, ValueEnum)]
enum FamilyName {
    /// Convex polygons
    Convex,
    /// Simple pentagons, convex or not
    Pentagons,
    /// All pieces on one lattice, with no holes and no point contacts
    Snug,
}

#[derive(Args)]
pub struct Arguments {
    /// Which figures; each counts once up to rotation and reflection
    #[arg(ignore_case = true)]
    family: FamilyName,
    #[command(flatten)]
    pieces: Pieces,
    /// Print only how many there are
    #[arg(long)]
    total: bool,
}

impl Arguments {
    pub fn run(self, common: &Common) -> Result<Status> {
        let set = self.pieces.load(common, false)?;
        let (family, label) = match self.family {
            FamilyName::Convex => (Family::Convex, "convex"),
            FamilyName::Pentagons => (Family::Pentagons, "pentagon"),
            FamilyName::Snug => (Family::Snug, "snug"),
        };
        let figures = || enumerate(family, &set).map_err(Usage::error);
        if self.total {
            let mut printer = Printer::new(&TOTAL, common)?;
            printer.print(&Record::default().with("total", figures()?.len()))?;
            return printer.finish().map(|()| Status::Answered);
        }
        let mut listing = Listing::new(&FIGURES, common)?;
        let options = Options::default().with_pieces(set.clone());
        for (number, figure) in (1u64..).zip(figures()?) {
            let name = format!("{label}-{number}");
            listing.add(&name, figure, Record::default(), |it| {
                solve(it, &options).verdict
            })?;
        }
        listing.finish()
    }
}
