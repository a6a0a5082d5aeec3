//! `parlor tangram generate`.

use anyhow::{Context, Result};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use parlor_tangram::{Difficulty, Generator, Style, Verdict};
use rayon::prelude::*;

use super::listing::Listing;
use super::{Pieces, placement};
use crate::cli::{Common, Status, Usage};
use crate::input::parse_decimal;
use crate::output::{Layout, Record};

/// Figures are made this many at a time, on all threads.
const CHUNK: u64 = 256;

const STYLES: [(&str, Style); 3] = [
    ("lattice", Style::Lattice),
    ("slid", Style::Slid),
    ("turned", Style::Turned),
];
const DIFFICULTIES: [(&str, Difficulty); 3] = [
    ("easy", Difficulty::Easy),
    ("medium", Difficulty::Medium),
    ("hard", Difficulty::Hard),
];

const LAYOUT: Layout = Layout {
    title: "Random tangrams",
    fields: &["name", "style", "difficulty", "wkt", "pieces"],
    brief: &["name", "style", "difficulty", "wkt"],
};

fn one_of<T: Copy + Send + Sync + 'static>(
    names: [(&'static str, T); 3],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(names.map(|(name, _)| name)).try_map(move |given| {
        let found = names
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(&given));
        found.map(|&(_, value)| value).ok_or("not a known name")
    })
}

fn name_of<T: PartialEq>(names: [(&'static str, T); 3], value: T) -> Option<&'static str> {
    names
        .into_iter()
        .find(|known| known.1 == value)
        .map(|known| known.0)
}

#[derive(Args)]
pub struct Arguments {
    /// How many figures to make
    #[arg(long, alias = "count", value_name = "N", default_value_t = 10)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    figures: u64,
    /// Pieces on one lattice, slid along each other, or also turned by any angle [default: a mix]
    #[arg(long, ignore_case = true, value_parser = one_of(STYLES))]
    style: Option<Style>,
    /// The harder, the less of the pieces' edges the outline shows [default: a mix]
    #[arg(long, ignore_case = true, value_parser = one_of(DIFFICULTIES))]
    difficulty: Option<Difficulty>,
    /// Only figures with one solution, up to their own symmetries
    #[arg(long)]
    unique: bool,
    /// Only figures with a hole
    #[arg(long)]
    holes: bool,
    /// Only figures whose outline touches itself in a point
    #[arg(long)]
    point_contacts: bool,
    /// Move each vertex by up to this many legs, at most 0.04
    #[arg(
        long,
        value_name = "D",
        default_value_t = 0.0,
        allow_negative_numbers = true
    )]
    #[arg(value_parser = parse_decimal)]
    noise: f64,
    #[command(flatten)]
    pieces: Pieces,
    /// Do not turn pieces over
    #[arg(long)]
    no_flip: bool,
}

impl Arguments {
    fn generator(&self, common: &Common) -> Result<Generator> {
        let mut generator = Generator::new(common.seed)
            .with_pieces(self.pieces.load(common, self.no_flip)?)
            .with_unique_solution(self.unique)
            .with_hole(self.holes)
            .with_point_contact(self.point_contacts);
        if let Some(style) = self.style {
            generator = generator.with_style(style);
        }
        if let Some(difficulty) = self.difficulty {
            generator = generator.with_difficulty(difficulty);
        }
        generator.with_noise(self.noise).map_err(Usage::error)
    }

    pub fn run(self, common: &Common) -> Result<Status> {
        let generator = self.generator(common)?;
        let mut listing = Listing::new(&LAYOUT, common)?;
        for start in (0..self.figures).step_by(CHUNK as usize) {
            let numbers = start..self.figures.min(start.saturating_add(CHUNK));
            let made: Option<Vec<_>> = numbers
                .into_par_iter()
                .map(|it| generator.figure(it))
                .collect();
            let made = made
                .context("figures that pass all of these filters are too rare to find; drop one")?;
            for (number, figure) in (start + 1..).zip(made) {
                let record = Record::default()
                    .with("style", name_of(STYLES, figure.style))
                    .with("difficulty", name_of(DIFFICULTIES, figure.difficulty))
                    .with("pieces", placement(&figure.pieces));
                let name = format!("random-{}-{number}", common.seed);
                listing.add(&name, figure.silhouette, record, |_| {
                    Verdict::Feasible(figure.pieces)
                })?;
            }
        }
        listing.finish()
    }
}
