//! Moves as the book plays them, with black and white draughts, in text and as SVG.

use maud::{Markup, html};
use parlor_jobs::life::explain::Moves;
use parlor_life::{Cell, Move};

use super::view::INK;
use crate::Section;
use crate::page::figure;

const TERMINAL_WIDTH: usize = 100;
/// A board's width in an SVG file, and the room beside and above it.
const BOARD_WIDTH: u64 = 220;
const GAP: u64 = 16;
const HEADING: u64 = 48;

/// Each stage of a move: a short heading, and what the player does.
pub const STAGES: [(&str, &str); 4] = [
    ("black pieces", "Put a black piece on each live cell."),
    ("mark deaths", "Put a second black on each that will die."),
    ("mark births", "Put a white piece where a cell is born."),
    ("result", "Lift the piles, and change white for black."),
];

#[derive(Clone, Copy)]
enum Piece {
    Black,
    Pile,
    White,
}

/// Some moves, on one board that holds them all.
pub struct Diagram<'a> {
    moves: &'a [Move],
    corner: Cell,
    size: [u64; 2],
}

impl<'a> Diagram<'a> {
    pub fn new(
        Moves {
            moves,
            bounds,
            is_board,
        }: &'a Moves,
    ) -> Self {
        let margin = u8::from(!is_board);
        Self {
            moves,
            corner: Cell::new(
                bounds.first.x - i64::from(margin),
                bounds.first.y - i64::from(margin),
            ),
            size: bounds.size().map(|side| side + 2 * u64::from(margin)),
        }
    }

    pub fn section(&self) -> Section {
        Section {
            html: html! { div.gallery { @for figure in self.figures() { (figure) } } },
            files: vec![("draughts.svg".to_owned(), self.svg_file().into())],
        }
    }

    /// The pieces at a stage of a move, by column and row of the board.
    fn pieces(&self, played: &Move, stage: usize) -> Vec<(usize, usize, Piece)> {
        let (dying, born) = [
            (Some(Piece::Black), None),
            (Some(Piece::Pile), None),
            (Some(Piece::Pile), Some(Piece::White)),
            (None, Some(Piece::Black)),
        ][stage];
        let groups = [
            (&played.survivors, Some(Piece::Black)),
            (&played.deaths, dying),
            (&played.births, born),
        ];
        let mut placed = Vec::new();
        for (cells, piece) in groups {
            let place = |cell: &Cell| {
                let (x, y) = (cell.x - self.corner.x, cell.y - self.corner.y);
                Some((x as usize, y as usize, piece?))
            };
            placed.extend(cells.iter().filter_map(place));
        }
        placed
    }

    pub fn text(&self) -> String {
        let [width, height] = self.size.map(|side| side as usize);
        let column = (2 * width + 2).max(17);
        let across = [4, 2]
            .into_iter()
            .find(|across| across * column <= TERMINAL_WIDTH)
            .unwrap_or(1);
        let mut text = "● black   ◉ two blacks, which will die   ○ white, a birth\n\n".to_owned();
        for (generation, played) in self.moves.iter().enumerate() {
            text += &format!("Generation {generation} to {}\n", generation + 1);
            let board = |stage: usize| {
                let mut rows = vec![vec!["· "; width]; height];
                for (x, y, piece) in self.pieces(played, stage) {
                    rows[y][x] = ["● ", "◉ ", "○ "][piece as usize];
                }
                let heading = format!("{}. {}", stage + 1, STAGES[stage].0);
                let rows = rows.iter().map(|row| row.concat());
                Vec::from_iter([heading].into_iter().chain(rows))
            };
            for boards in [0, 1, 2, 3].map(board).chunks(across) {
                for row in 0..=height {
                    let line = String::from_iter(
                        boards.iter().map(|board| format!("{:column$}", board[row])),
                    );
                    text = text + line.trim_end() + "\n";
                }
                text.push('\n');
            }
        }
        text
    }

    /// The squares and pieces of one stage, one unit to a square.
    fn board(&self, played: &Move, stage: usize) -> Markup {
        let [width, height] = self.size;
        let stripes = (0..height).map(|y| format!("M{} {y}.5H{width}", y % 2));
        let disc = |x: usize, y: usize, lift: f64, fill: &str, rim: &str| {
            html! { circle cx={(x) ".5"} cy=(format!("{:.2}", y as f64 + 0.5 - lift)) r="0.36"
            fill=(fill) stroke=(rim) stroke-width="0.05" {} }
        };
        html! {
            rect width=(width) height=(height) fill="#f0e2c8" {}
            @for stripe in stripes { path d=(stripe) stroke="#d2b48c" stroke-dasharray="1" {} }
            @for (x, y, piece) in self.pieces(played, stage) {
                @match piece {
                    Piece::Black => (disc(x, y, 0.0, INK, INK)),
                    Piece::White => (disc(x, y, 0.0, "#fff", INK)),
                    Piece::Pile => {
                        (disc(x, y, -0.11, INK, INK)) (disc(x, y, 0.11, INK, "#fff"))
                    },
                }
            }
        }
    }

    /// A figure for each move, whose boards wrap on a narrow page.
    fn figures(&self) -> impl Iterator<Item = Markup> {
        self.moves.iter().enumerate().map(|(generation, played)| {
            let boards = html! {
                div.stages { @for (stage, (heading, action)) in STAGES.iter().enumerate() { div {
                    svg viewBox={"0 0 " (self.size[0]) " " (self.size[1])} role="img"
                        aria-label=(heading) {
                        (self.board(played, stage))
                    }
                    (stage + 1) ". " (action)
                } } }
            };
            let caption = html! {
                b { "Generation " (generation) " to " (generation + 1) "." }
                " Survivors: " (played.survivors.len()) ". Deaths: " (played.deaths.len())
                ". Births: " (played.births.len()) "."
            };
            figure("whole", boards, caption)
        })
    }

    /// All the moves as one SVG file, a row of boards to a move.
    pub fn svg_file(&self) -> String {
        let board_height = (BOARD_WIDTH * self.size[1] / self.size[0]).min(2 * BOARD_WIDTH);
        let row_height = HEADING + board_height + GAP;
        let (width, height) = (
            4 * (BOARD_WIDTH + GAP) + GAP,
            row_height * self.moves.len() as u64,
        );
        let drawing = html! {
            svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height)
                viewBox={"0 0 " (width) " " (height)} font-family="sans-serif" font-size="14" {
                rect width=(width) height=(height) fill="#fff" {}
                @for (generation, played) in (0..).zip(self.moves) {
                    @let top = generation * row_height;
                    text x=(GAP) y=(top + 20) font-weight="bold"
                        { "Generation " (generation) " to " (generation + 1) }
                    @for (stage, (heading, _)) in STAGES.iter().enumerate() {
                        @let left = GAP + stage as u64 * (BOARD_WIDTH + GAP);
                        text x=(left) y=(top + 40) { (stage + 1) ". " (heading) }
                        svg x=(left) y=(top + HEADING) width=(BOARD_WIDTH) height=(board_height)
                            viewBox={"0 0 " (self.size[0]) " " (self.size[1])}
                            preserveAspectRatio="xMinYMin" {
                            (self.board(played, stage))
                        }
                    }
                }
            }
        };
        drawing.into_string() + "\n"
    }
}
