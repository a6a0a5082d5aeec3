//! A workbook to print: a title page, pieces to cut out, puzzles, hints and answers. Lengths are in
//! millimetres.

mod layout;
mod pdf;

use parlor_formats::records::printable;
use parlor_jobs::tangram::Puzzle;
use parlor_jobs::tangram::workbook::{
    Entry, Paper, PuzzleRecord, Request, Workbook, note_left_out,
};
use parlor_jobs::{Context, Error, Result};
use parlor_tangram::{Options, PieceSet, Placed, Point, Silhouette, solve};

use super::{INK, PALE, colour};
use layout::{fitted, longest_leg};
use pdf::Document;

const MARGIN: f64 = 13.0;
/// The room for a page's heading, for its number, and for a figure's caption.
const HEAD: f64 = 17.0;
const FOOT: f64 = 5.0;
const CAPTION: f64 = 11.0;
const CAPTION_WIDTH: f64 = 48.0;
const GAP: f64 = 10.0;
/// The legs of the pieces to cut out and of the figures, unless the request gives one.
const CUT_LEG: f64 = 45.0;
const FIGURE_LEG: f64 = 15.0;
const RULER: f64 = 50.0;

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Puzzles,
    Hints,
    Answers,
}

impl Part {
    const ALL: [Self; 3] = [Self::Puzzles, Self::Hints, Self::Answers];

    fn heading(self) -> [&'static str; 2] {
        match self {
            Self::Puzzles => [
                "Puzzles",
                "Make each figure from all the pieces, with none overlapping.",
            ],
            Self::Hints => ["Hints", "One piece of each figure is in its place."],
            Self::Answers => ["Answers", "A figure may have other solutions too."],
        }
    }
}

pub struct Printed {
    pub pdf: Vec<u8>,
    pub puzzles: Vec<PuzzleRecord>,
    /// Whether every puzzle fitted on a page.
    pub is_complete: bool,
}

/// Tells the observer of any puzzle that is too large for the paper, and of any letter that cannot
/// be printed.
pub fn print(workbook: Workbook, request: &Request, context: &Context) -> Result<Printed> {
    let mut book = Book::new(request.paper);
    let room = book.room() - Point::new(0.0, CAPTION);
    let (count, mut entries) = (workbook.entries.len(), Vec::new());
    for mut entry in workbook.entries {
        match request.leg.map(|leg| fitted(&entry.puzzle, leg, room)) {
            Some(Err(longest)) => {
                let reason = format!(
                    "it fits the page only with --leg {} or less",
                    longest.floor()
                );
                note_left_out(&entry.source, &entry.name, &reason, context);
                continue;
            }
            Some(Ok(turned)) => entry.puzzle = turned,
            None => {}
        }
        entries.push(entry);
    }
    if entries.is_empty() {
        return Err(Error::request(
            "no puzzle fits the page; give a smaller --leg",
        ));
    }
    let small = entries.iter().map(|it| longest_leg(&it.puzzle, room));
    let small = small.fold(FIGURE_LEG, f64::min);
    let legs = [
        request.leg.unwrap_or(small),
        small.min(request.leg.unwrap_or(small)),
    ];
    let leg_of = |part| legs[usize::from(part != Part::Puzzles)];
    let places = Part::ALL.map(|part| {
        let sizes = Vec::from_iter(entries.iter().map(|it| cell(&it.puzzle, leg_of(part))));
        layout::pages(&sizes, book.room(), GAP)
    });
    let cut_outs = CutOuts::new(&workbook.pieces, request.leg, book.room())?;
    let first_puzzles = 2 + cut_outs.places.len();
    let starts =
        [0, 1, 2].map(|part| first_puzzles + places[..part].iter().map(Vec::len).sum::<usize>());
    let title = printable(&request.title);
    book.title_page(&title, &entries, &workbook.pieces, starts);
    book.cut_outs(&cut_outs, request.leg.is_some());
    let [puzzles, hints, answers] =
        Part::ALL.map(|part| book.part(part, &entries, &places[part as usize], leg_of(part)));
    if !book.document.missing.is_empty() {
        let letters = String::from_iter(book.document.missing.iter().take(20));
        (context.observer).note(&format!(
            "the font has no {letters}, so \u{fffd} is printed instead"
        ));
    }
    let is_complete = entries.len() == count;
    let record = |(index, entry): (usize, Entry)| PuzzleRecord {
        number: index + 1,
        source: entry.source,
        name: entry.name,
        difficulty: entry.difficulty.name(),
        page: puzzles[index],
        hint_page: hints[index],
        answer_page: answers[index],
    };
    Ok(Printed {
        pdf: book.document.finish(&title)?,
        puzzles: entries.into_iter().enumerate().map(record).collect(),
        is_complete,
    })
}

/// The room that a figure takes with its caption.
fn cell(puzzle: &Puzzle, leg: f64) -> Point {
    let size = puzzle.size() * leg;
    Point::new(size.x.max(CAPTION_WIDTH), size.y + CAPTION)
}

fn scaled(ring: &[Point], leg: f64, corner: Point) -> Vec<Point> {
    ring.iter().map(|&at| corner + at * leg).collect()
}

/// The pieces to cut out: as one square if they make one and it fits, and otherwise one by one.
struct CutOuts {
    blocks: Vec<Puzzle>,
    places: Vec<Vec<Point>>,
    leg: f64,
}

impl CutOuts {
    fn new(set: &PieceSet, leg: Option<f64>, room: Point) -> Result<Self> {
        let (set, room) = (
            set.seen_with_y_down(),
            room - Point::new(0.0, 2.0 * CAPTION),
        );
        let side = set.area().sqrt();
        let ring = [[0.0, 0.0], [side, 0.0], [side, side], [0.0, side]].map(Point::from);
        let options = Options::default()
            .with_pieces(set.clone())
            .with_tolerance(1e-6)
            .ok();
        let answer = Silhouette::from_points(ring)
            .ok()
            .zip(options)
            .map(|it| solve(&it.0, &it.1));
        let pieces = answer.and_then(|it| Some(it.verdict.pieces()?.to_vec()));
        let square = pieces.map(|pieces| Puzzle {
            rings: vec![ring.into()],
            pieces,
        });
        let alone = |piece: &parlor_tangram::Piece| {
            let pieces = vec![Placed::new(piece.clone(), piece.outline().into())];
            layout::turned(
                &Puzzle {
                    rings: vec![piece.outline().into()],
                    pieces,
                },
                0.0,
            )
        };
        let apart = Vec::from_iter(set.pieces().map(alone));
        let usual = apart
            .iter()
            .map(|it| longest_leg(it, room))
            .fold(CUT_LEG, f64::min);
        let leg = leg.unwrap_or(usual);
        let blocks = square
            .filter(|it| longest_leg(it, room) >= leg)
            .map_or(apart, |it| vec![it]);
        let blocks =
            Result::<Vec<_>, f64>::from_iter(blocks.iter().map(|it| fitted(it, leg, room)));
        let too_large = |it: f64| {
            Error::request(format!(
                "the pieces fit the page only with --leg {} or less",
                it.floor()
            ))
        };
        let blocks = blocks.map_err(too_large)?;
        let sizes = Vec::from_iter(blocks.iter().map(|it| it.size() * leg));
        let places = layout::pages(&sizes, room, GAP / 2.0);
        Ok(Self {
            blocks,
            places,
            leg,
        })
    }
}

struct Book {
    document: Document,
    paper: Point,
}

impl Book {
    const CORNER: Point = Point::new(MARGIN, MARGIN + HEAD);

    fn new(paper: Paper) -> Self {
        let paper = match paper {
            Paper::A4 => Point::new(210.0, 297.0),
            Paper::Letter => Point::new(215.9, 279.4),
        };
        let document = Document::new(paper);
        Self { document, paper }
    }

    /// What a page has for figures.
    fn room(&self) -> Point {
        self.paper - Self::CORNER - Point::new(MARGIN, MARGIN + FOOT)
    }

    fn centred(&mut self, text: &str, size: f64, y: f64) {
        self.document
            .text(text, size, Point::new(self.paper.x / 2.0, y), 0.5);
    }

    /// Returns its number.
    fn page(&mut self, [heading, instruction]: [&str; 2]) -> usize {
        let number = self.document.add_page();
        self.document
            .text(heading, 15.0, Point::new(MARGIN, MARGIN + 5.0), 0.0);
        self.document
            .text(instruction, 9.5, Point::new(MARGIN, MARGIN + 11.0), 0.0);
        self.centred(&number.to_string(), 9.0, self.paper.y - MARGIN + 1.0);
        number
    }

    /// `text` in lines of at most `width`, broken between words where it can be.
    fn wrapped(&self, text: &str, size: f64, width: f64) -> Vec<String> {
        let (mut lines, mut line) = (Vec::new(), String::new());
        for letter in text.chars() {
            line.push(letter);
            if self.document.width(line.trim_end(), size) > width {
                let rest =
                    line.split_off(line.rfind(' ').unwrap_or(line.len() - letter.len_utf8()));
                lines.push(std::mem::replace(&mut line, rest.trim_start().to_owned()));
            }
        }
        lines.push(line);
        lines
    }

    fn pieces(&mut self, pieces: &[Placed], leg: f64, corner: Point) {
        for placed in pieces {
            // A dark line shows in black and white too.
            let ring = scaled(&placed.vertices, leg, corner);
            self.document
                .polygon(&[ring], Some(colour(placed)), Some(("#000000", 0.25)));
        }
    }

    fn title_page(&mut self, title: &str, entries: &[Entry], set: &PieceSet, starts: [usize; 3]) {
        self.document.add_page();
        let width = self.room().x - 2.0 * GAP;
        let size = [30.0, 22.0]
            .into_iter()
            .find(|&it| self.wrapped(title, it, width).len() <= 2);
        let (size, mut y) = (size.unwrap_or(15.0), 42.0);
        for line in self.wrapped(title, size, width) {
            self.centred(&line, size, y);
            y += 0.46 * size;
        }
        let puzzle = &entries[0].puzzle;
        let leg = longest_leg(puzzle, Point::new(110.0, 80.0));
        let corner = Point::new(self.paper.x / 2.0, 135.0) - puzzle.size() * (leg / 2.0);
        let rings = Vec::from_iter(puzzle.rings.iter().map(|it| scaled(it, leg, corner)));
        self.document.polygon(&rings, Some(INK), None);
        let grades = parlor_tangram::Difficulty::ALL.iter().filter_map(|&grade| {
            let count = entries.iter().filter(|it| it.difficulty == grade).count();
            (count > 0).then(|| format!("{count} {grade}"))
        });
        let plural = if entries.len() == 1 { "" } else { "s" };
        let lines = [
            format!(
                "{} puzzle{plural}: {}",
                entries.len(),
                Vec::from_iter(grades).join(", ")
            ),
            String::new(),
            format!(
                "Make each figure from all {} pieces, with none overlapping.",
                set.pieces().count()
            ),
            format!(
                "Pieces {} be turned over.",
                if set.may_flip() { "may" } else { "may not" }
            ),
            String::new(),
            "Pieces to cut out: page 2".to_owned(),
        ];
        let contents =
            Part::ALL.map(|it| format!("{}: page {}", it.heading()[0], starts[it as usize]));
        for (row, line) in (0..).zip(lines.iter().chain(&contents)) {
            self.centred(line, 11.5, 192.0 + 6.0 * f64::from(row));
        }
        self.centred(
            &format!("Name {}", "_".repeat(40)),
            11.5,
            self.paper.y - 22.0,
        );
    }

    fn cut_outs(&mut self, cut_outs: &CutOuts, is_to_scale: bool) {
        let instruction = match is_to_scale {
            true => "Cut along the lines. The pieces fit on the puzzles as they are printed.",
            false => "Cut along the lines. The puzzles are printed smaller than the pieces.",
        };
        let mut blocks = cut_outs.blocks.iter();
        for places in &cut_outs.places {
            self.page(["Pieces to cut out", instruction]);
            for (&place, block) in places.iter().zip(&mut blocks) {
                self.pieces(&block.pieces, cut_outs.leg, Self::CORNER + place);
            }
            let start = Point::new(
                (self.paper.x - RULER) / 2.0,
                Self::CORNER.y + self.room().y - CAPTION,
            );
            let ruler = vec![start, start + Point::new(RULER, 0.0)];
            self.document
                .polygon(&[ruler], None, Some(("#000000", 0.3)));
            let words = format!("Print at actual size. This line is then {RULER} mm long.");
            self.centred(&words, 9.0, start.y + 5.0);
        }
    }

    /// Returns the page of each entry.
    fn part(
        &mut self,
        part: Part,
        entries: &[Entry],
        places: &[Vec<Point>],
        leg: f64,
    ) -> Vec<usize> {
        let (mut entries, mut pages) = ((1..).zip(entries), Vec::new());
        for places in places {
            let page = self.page(part.heading());
            for (&place, (number, entry)) in places.iter().zip(&mut entries) {
                self.figure(part, number, entry, leg, Self::CORNER + place);
                pages.push(page);
            }
        }
        pages
    }

    fn figure(&mut self, part: Part, number: usize, entry: &Entry, leg: f64, place: Point) {
        let (puzzle, cell) = (&entry.puzzle, cell(&entry.puzzle, leg));
        let corner = place + Point::new((cell.x - puzzle.size().x * leg) / 2.0, 0.0);
        let rings = Vec::from_iter(puzzle.rings.iter().map(|it| scaled(it, leg, corner)));
        match part {
            Part::Puzzles => self.document.polygon(&rings, Some(INK), None),
            Part::Hints => {
                self.document.polygon(&rings, Some(PALE), None);
                // Placing the largest piece narrows a puzzle most.
                self.pieces(&puzzle.pieces[..1], leg, corner);
            }
            Part::Answers => self.pieces(&puzzle.pieces, leg, corner),
        }
        let mut caption = format!(
            "{number}. {}",
            parlor_formats::records::shortened(&entry.name, 80)
        );
        let size = if self.document.width(&caption, 10.0) <= cell.x + GAP / 2.0 {
            10.0
        } else {
            8.0
        };
        while self.document.width(&caption, size) > cell.x + GAP / 2.0 {
            caption.truncate(caption.char_indices().rev().nth(1).map_or(0, |it| it.0));
            caption.push('…');
        }
        let foot = place + Point::new(cell.x / 2.0, cell.y);
        self.document
            .text(&caption, size, foot - Point::new(0.0, 4.7), 0.5);
        self.document.text(
            entry.difficulty.name(),
            8.0,
            foot - Point::new(0.0, 0.7),
            0.5,
        );
    }
}
