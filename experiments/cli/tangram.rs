//! `parlor tangram`.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use parlor_formats::{Input, parse_decimal};
use parlor_jobs::Result;
use parlor_jobs::tangram::workbook::{Order, Paper};
use parlor_jobs::tangram::{Pieces, list, solve, workbook};
use parlor_plots::tangram::FigureGallery;
use parlor_tangram::{Coordinate, Difficulty, Family, Split, Style};

use crate::common::one_of;
use crate::session::{Session, Status};

#[derive(Subcommand)]
pub enum Command {
    /// Decide which silhouettes can be made from all seven pieces, and place the pieces
    #[command(after_help = "\
Examples:
  parlor tangram solve cat square --count
  parlor tangram solve drawings/ --out gallery      pictures, and puzzle sheets to print
  parlor tangram solve worksheet.pdf photo.jpg --straighten
  echo 'POLYGON ((0 0, 4 0, 4 4, 0 0))' | parlor tangram solve - --format json")]
    Solve(Solve),
    /// Print the figures that can be made as a PDF of graded puzzles, with pieces, hints and answers
    #[command(after_help = "\
Examples:
  parlor tangram workbook cat swan drawings/ --save puzzles.pdf --title 'Class 4'
  parlor tangram workbook figures.csv --save puzzles.pdf --leg 30 --paper letter")]
    Workbook(Workbook),
    /// List every convex, five-sided or snug figure
    #[command(after_help = "\
Examples:
  parlor tangram enumerate convex --pieces sei-shonagon
  parlor tangram enumerate pentagons --out pentagons
  parlor tangram enumerate snug --total")]
    Enumerate {
        /// Convex polygons, simple pentagons, or figures with all pieces on one lattice and no
        /// holes or point contacts; each counts once up to rotation and reflection
        #[arg(ignore_case = true, value_parser = one_of(Family::ALL, Family::name))]
        family: Family,
        #[command(flatten)]
        set: SetFlag,
        /// Print only how many there are
        #[arg(long)]
        total: bool,
    },
    /// Make random puzzles
    #[command(after_help = "\
Examples:
  parlor tangram generate --figures 12 --difficulty hard --unique --out puzzles
  parlor tangram generate --style turned --noise 0.01 --seed 3 --format csv")]
    Generate(Generate),
    /// List the built-in figures, whose names work in place of a file
    #[command(after_help = "\
Examples:
  parlor tangram catalogue
  parlor tangram catalogue --group animals --out animals")]
    Catalogue {
        /// Only this group, such as people, animals, letters or boats
        #[arg(long)]
        group: Option<String>,
    },
}

impl Command {
    pub fn run(self, session: &Session) -> Result<Status> {
        let context = &session.context;
        match self {
            Self::Solve(flags) => {
                let (mut request, inputs) = flags.reading.into_request();
                (request.count, request.all) = (flags.count, flags.all);
                request.nearest = flags.nearest;
                session
                    .batch::<_, FigureGallery>(|sink| solve::run(&request, &inputs, context, sink))
            }
            Self::Workbook(flags) => {
                let (solving, inputs) = flags.reading.into_request();
                let request = request! { flags => workbook::Request {
                    paper, title, leg, order, solving: solving,
                } };
                let (file, mut printer) = (context.guard.file(&flags.save)?, session.printer()?);
                let gathered = workbook::gather(&request, &inputs, context)?;
                let is_complete = gathered.is_complete;
                let printed = parlor_plots::tangram::workbook::print(gathered, &request, context)?;
                file.write(&printed.pdf)?;
                printed
                    .puzzles
                    .iter()
                    .try_for_each(|it| printer.print(it))?;
                printer.finish()?;
                Ok(Status::of(is_complete && printed.is_complete))
            }
            Self::Enumerate { family, set, total } => {
                let pieces = &set.into_pieces(false);
                if total {
                    (session.printer()?).print_one(&list::total(family, pieces, context)?)?;
                    return Ok(Status::Answered);
                }
                session.batch::<_, FigureGallery>(|sink| {
                    list::enumerate(family, pieces, context, sink)
                })
            }
            Self::Generate(flags) => {
                let request = request! { flags => list::Generate {
                    figures, style, difficulty, unique, holes, point_contacts, noise,
                    pieces: flags.set.into_pieces(flags.no_flip),
                } };
                session.batch::<_, FigureGallery>(|sink| list::generate(&request, context, sink))
            }
            Self::Catalogue { group } => session
                .batch::<_, FigureGallery>(|sink| list::catalogue(group.as_deref(), context, sink)),
        }
    }
}

#[derive(Args)]
pub struct SetFlag {
    /// tangram, sei-shonagon, or a file with one silhouette for each piece
    #[arg(long, value_name = "SET", default_value = Pieces::DEFAULT_SET)]
    pieces: PathBuf,
}

impl SetFlag {
    fn into_pieces(self, no_flip: bool) -> Pieces {
        let set = self.pieces;
        Pieces { set, no_flip }
    }
}

/// What to read, and when a figure counts as made.
#[derive(Args)]
pub struct Reading {
    /// Files, folders or catalogue names: SVG, PDF, PNG, JPEG, WebP, GIF, BMP, TIFF, GeoJSON, .wkt,
    /// CSV with a wkt column, or CSV of name,ring,x,y; - is standard input
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<Input>,
    /// How far the pieces may be from the silhouette, in legs of the small triangle [default: 0.05,
    /// or up to 0.12 for a rough picture]
    #[arg(long, value_name = "T", allow_negative_numbers = true)]
    #[arg(value_parser = parse_decimal)]
    tolerance: Option<f64>,
    /// The small triangle's leg in the input's units, such as 40 or 'sqrt(2)' [default: from the
    /// area]
    #[arg(long, value_name = "L", allow_negative_numbers = true)]
    #[arg(value_parser = parse_unit)]
    unit: Option<Coordinate>,
    #[command(flatten)]
    set: SetFlag,
    /// Do not turn pieces over
    #[arg(long)]
    no_flip: bool,
    /// Demand one connected figure; contact at a point is enough
    #[arg(long)]
    touching: bool,
    /// Whether a picture may hold several figures
    #[arg(long, ignore_case = true, default_value_t, value_parser = one_of(Split::ALL, Split::name))]
    split: Split,
    /// Allow a stretch or a perspective to be undone first
    #[arg(long)]
    straighten: bool,
    /// Call a figure undecided after laying down this many pieces [default: 1000000]
    #[arg(long, value_name = "N")]
    max_placements: Option<u64>,
}

impl Reading {
    fn into_request(self) -> (solve::Request, Vec<Input>) {
        let flags = self;
        let request = request! { flags => solve::Request {
            tolerance, unit, touching, max_placements, split, straighten,
            count: false, all: false, nearest: false,
            pieces: flags.set.into_pieces(flags.no_flip),
        } };
        (request, flags.inputs)
    }
}

#[derive(Args)]
pub struct Workbook {
    /// The PDF to write
    #[arg(long, value_name = "FILE")]
    save: PathBuf,
    /// The size of the pages
    #[arg(long, ignore_case = true, default_value = Paper::default().name())]
    #[arg(value_parser = one_of(Paper::ALL, Paper::name))]
    paper: Paper,
    /// The words on the title page
    #[arg(long, value_name = "TEXT", default_value_t = workbook::Request::default().title)]
    title: String,
    /// Print the pieces and the puzzles at one size, with the small triangle's leg this long
    #[arg(long, value_name = "MM", allow_negative_numbers = true, value_parser = parse_decimal)]
    leg: Option<f64>,
    /// From easy to hard, or as given
    #[arg(long, ignore_case = true, default_value = Order::default().name())]
    #[arg(value_parser = one_of(Order::ALL, Order::name))]
    order: Order,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Args)]
pub struct Solve {
    #[command(flatten)]
    reading: Reading,
    /// Count the solutions, and with --out draw them all
    #[arg(long)]
    count: bool,
    /// As --count, and print every solution too
    #[arg(long)]
    all: bool,
    /// For a figure that cannot be made, find the tolerance at which it fits, or else the most
    /// pieces that do
    #[arg(long)]
    nearest: bool,
}

/// A coordinate keeps its digits exactly, so only a decimal comma is changed.
fn parse_unit(text: &str) -> Result<Coordinate, String> {
    if text.contains(',') {
        parse_decimal(text)?;
    }
    (text.replace(',', ".").parse()).map_err(|error| format!("{error}"))
}

#[derive(Args)]
pub struct Generate {
    /// How many figures to make
    #[arg(long, alias = "count", value_name = "N")]
    #[arg(default_value_t = list::Generate::default().figures)]
    figures: u64,
    /// Pieces on one lattice, slid along each other, or also turned by any angle [default: a mix]
    #[arg(long, ignore_case = true, value_parser = one_of(Style::ALL, Style::name))]
    style: Option<Style>,
    /// The harder, the less of the pieces' edges the outline shows [default: a mix]
    #[arg(long, ignore_case = true)]
    #[arg(value_parser = one_of(Difficulty::ALL, Difficulty::name))]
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
    #[arg(long, value_name = "D", allow_negative_numbers = true)]
    #[arg(default_value_t, value_parser = parse_decimal)]
    noise: f64,
    #[command(flatten)]
    set: SetFlag,
    /// Do not turn pieces over
    #[arg(long)]
    no_flip: bool,
}
