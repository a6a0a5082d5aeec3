//! Some generations of a pattern, drawn as a filmstrip, an animation and a population curve.

use std::borrow::Cow;

use maud::{Markup, html};
use parlor_life::{Bounds, Cell, Pattern, Universe};

use super::view::{INK, View};
use crate::charts::{Axis, Lines};

/// A longer run is sampled at this many steps.
const MAX_STEPS: u128 = 200;
/// Frames are kept until they hold this many cells in all.
const MAX_CELLS: u128 = 4_000_000;
const STRIP_FRAMES: usize = 12;
const STRIP_PIXELS: i64 = 96;
const GIF_PIXELS: i64 = 320;
/// White, ink and the grid.
const PALETTE: [u8; 9] = [0xff, 0xff, 0xff, 0x22, 0x25, 0x2a, 0xd9, 0xd4, 0xc7];

pub struct Animation {
    /// Each with its generation. They stop short of the curve if the pattern grows too large.
    pub frames: Vec<(u128, Vec<Cell>)>,
    populations: Vec<(f64, f64)>,
    board: Option<Bounds>,
}

impl Animation {
    /// From generation 0 to `last`. `None` if the pattern is too large to draw at all.
    pub fn record(pattern: &Pattern, last: u128) -> Option<Self> {
        let (mut universe, steps) = (Universe::new(pattern), last.clamp(1, MAX_STEPS));
        let (mut frames, mut populations, mut cells) = (Vec::new(), Vec::new(), 0);
        for step in 0..=steps.min(last) {
            let generation = last / steps * step + last % steps * step / steps;
            universe.advance(generation - universe.generation()).ok()?;
            populations.push((generation as f64, universe.population() as f64));
            cells = universe.population().saturating_add(cells);
            if cells <= MAX_CELLS {
                let live = universe.to_pattern().cells();
                frames.extend(live.map(|cells| (generation, cells)));
            } else if frames.is_empty() {
                return None;
            }
        }
        Some(Self {
            frames,
            populations,
            board: pattern.rule().board(),
        })
    }

    /// The box round all frames up to generation `last`, and round a board that is not too large.
    pub fn bounds(&self, last: u128) -> Option<Bounds> {
        let board = self
            .board
            .filter(|it| it.size().iter().all(|&side| side < STRIP_PIXELS as u64 - 1));
        board.or_else(|| Bounds::of(self.until(last).iter().flat_map(|frame| &frame.1).copied()))
    }

    fn until(&self, last: u128) -> &[(u128, Vec<Cell>)] {
        &self.frames[..self.frames.partition_point(|frame| frame.0 <= last)]
    }

    /// A dozen frames, evenly spaced up to generation `last`, each over its number.
    pub fn filmstrip(&self, bounds: Bounds, last: u128) -> Markup {
        let (view, frames) = (
            View::around(bounds, STRIP_PIXELS).on_board(self.board),
            self.until(last),
        );
        let count = frames.len().min(STRIP_FRAMES);
        let picked =
            (0..count).map(|index| &frames[index * (frames.len() - 1) / (count - 1).max(1)]);
        html! {
            div.frames { @for (generation, cells) in picked { div {
                (view.board(&format!("generation {generation}"),
                    view.paint(cells.iter().copied(), INK)))
                @if *generation < 100_000_000 { (generation) } @else { (brief(*generation as f64)) }
            } } }
        }
    }

    /// An animated GIF. One that `loops` leaves out its last frame, and any other pauses on it.
    pub fn gif(&self, bounds: Bounds, loops: bool) -> Result<Vec<u8>, gif::EncodingError> {
        let view = View::around(bounds, GIF_PIXELS).on_board(self.board);
        let zoom = (GIF_PIXELS / view.side) as usize;
        let side = view.side as usize * zoom;
        let mut encoder = gif::Encoder::new(Vec::new(), side as u16, side as u16, &PALETTE)?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        let frames = &self.frames[..self.frames.len() - usize::from(loops)];
        let is_line = |at: usize| {
            view.has_grid() && (at % side).is_multiple_of(zoom) | (at / side).is_multiple_of(zoom)
        };
        let is_off =
            |at: usize| view.is_off_board((at % side / zoom) as i64, (at / side / zoom) as i64);
        let blank =
            Vec::from_iter((0..side * side).map(|at| 2 * u8::from(is_line(at) || is_off(at))));
        for (index, (_, cells)) in frames.iter().enumerate() {
            let (mut pixels, gap) = (blank.clone(), usize::from(view.has_grid()));
            for pixel in view.pixels(cells.iter().copied()) {
                let (x, y) = (pixel.x as usize * zoom, pixel.y as usize * zoom);
                (gap..zoom).for_each(|row| pixels[(y + row) * side + x..][gap..zoom].fill(1));
            }
            // In hundredths of a second.
            let is_pause = !loops && index + 1 == frames.len();
            let usual = (300 / frames.len() as u16).clamp(6, 50);
            encoder.write_frame(&gif::Frame {
                width: side as u16,
                height: side as u16,
                delay: if is_pause { 150 } else { usual },
                buffer: Cow::Owned(pixels),
                ..gif::Frame::default()
            })?;
        }
        encoder.into_inner()
    }

    /// `None` if the population never changes.
    pub fn curve(&self) -> Option<Markup> {
        let values = || self.populations.iter().map(|point| point.1);
        let spread = values().fold(0.0, f64::max) - values().fold(f64::MAX, f64::min);
        let axis = |name, span: f64| Axis::Linear(name, round_step(span / 6.0), brief);
        let lines = Lines {
            title: "Population",
            across: axis("generation", self.populations.last()?.0),
            up: axis("", spread),
            series: vec![("live cells".to_owned(), self.populations.clone())],
        };
        (spread > 0.0).then(|| lines.draw().ok())?
    }
}

/// The least of 1, 2, 5, 10, 20 and so on that is at least `least`.
fn round_step(least: f64) -> f64 {
    let steps = (0..).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10_f64.powi(power)));
    steps.take(150).find(|&step| step >= least).unwrap_or(least)
}

fn brief(number: f64) -> String {
    match number {
        ..1e6 => format!("{number:.0}"),
        _ => format!("{number:.2e}")
            .replace(".00e", "e")
            .replace("0e", "e"),
    }
}
