//! Filmstrips: a pattern's generations side by side.

use std::fmt::Write;

use maud::{Markup, html};
use parlor_life::{Bounds, Cell, Fate, Kind, Pattern, Universe};

use crate::output::figure;

const MAX_FRAMES: u64 = 12;
/// Beyond this a cell would be far smaller than a pixel.
const MAX_SIDE: u64 = 200;
/// Up to this size the board's squares are drawn.
const GRID_SIDE: i64 = 20;

/// The generations from the start through one period, or the first few and the settled one.
/// `None` if the pattern is too large to draw.
pub fn filmstrip(name: &str, pattern: &Pattern, fate: &Fate) -> Option<Markup> {
    let fits = |pattern: &Pattern| {
        pattern
            .bounds()
            .is_none_or(|bounds| bounds.size().iter().all(|&side| side <= MAX_SIDE))
    };
    let period = fate.cycle.as_ref().map_or(0, |cycle| cycle.period);
    let wanted = fate
        .settles_at
        .map_or(MAX_FRAMES, |settles_at| settles_at + period + 1);
    let mut universe = Universe::new(Some(pattern).filter(|pattern| fits(pattern))?).ok()?;
    let mut frames = Vec::new();
    for generation in 0..wanted.min(MAX_FRAMES) {
        frames.push((generation, universe.to_pattern()));
        universe.advance(1).ok()?;
    }
    if let (Some(generation @ MAX_FRAMES..), Some(settled)) = (
        fate.settles_at,
        fate.settled.as_ref().filter(|settled| fits(settled)),
    ) {
        frames[MAX_FRAMES as usize - 1] = (generation, settled.clone());
    }
    let all_cells = frames.iter().flat_map(|(_, frame)| frame.cells()).copied();
    let bounds = Bounds::of(all_cells)?;
    let [width, height] = bounds.size().map(|side| side as i64);
    let side = (width.max(height) + 2).max(7);
    let corner = Cell::new(
        bounds.first.x - (side - width) / 2,
        bounds.first.y - (side - height) / 2,
    );
    let grid: String = (1..side)
        .filter(|_| side <= GRID_SIDE)
        .map(|line| format!("M{line} 0V{side}M0 {line}H{side}"))
        .collect();
    let picture = html! {
        div.frames { @for (generation, frame) in &frames { div {
            svg viewBox={"0 0 " (side) " " (side)} role="img" aria-label={"generation \
                " (generation)} {
                @if !frame.cells().is_empty() { path d=(squares(frame, corner)) fill="#22252a" {} }
                @if !grid.is_empty() { path d=(grid) stroke="#d9d4c7" stroke-width="0.07" {} }
            }
            (generation)
        } } }
    };
    Some(figure(
        "filmstrip",
        picture,
        html! { b { (name) } " " (story(fate)) },
    ))
}

fn squares(frame: &Pattern, corner: Cell) -> String {
    let mut path = String::new();
    for run in frame.cells().chunk_by(|a, b| a.y == b.y && a.x + 1 == b.x) {
        let _ = write!(
            path,
            "M{} {}h{2}v1h-{2}z",
            run[0].x - corner.x,
            run[0].y - corner.y,
            run.len()
        );
    }
    path
}

fn story(fate: &Fate) -> String {
    let (Some(settles_at), Some(settled)) = (fate.settles_at, &fate.settled) else {
        return fate
            .undecided
            .as_ref()
            .map_or_else(String::new, |seen| format!("is undecided: {seen}."));
    };
    let what = match (fate.kind, &fate.cycle) {
        (Kind::StillLife, _) => format!("a still life of {} cells", settled.cells().len()),
        (Kind::Oscillator, Some(cycle)) => format!(
            "an oscillator that repeats every {} generations",
            cycle.period
        ),
        (_, Some(cycle)) => format!(
            "a spaceship that moves by ({}, {}) every {} generations",
            cycle.dx, cycle.dy, cycle.period
        ),
        (_, None) => return format!("dies out at generation {settles_at}."),
    };
    match settles_at {
        0 => format!("is {what}."),
        _ => format!("becomes {what}, from generation {settles_at}."),
    }
}
