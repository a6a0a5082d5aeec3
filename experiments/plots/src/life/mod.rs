//! Pictures of Life patterns.

mod animation;
pub mod census;
pub mod draughts;
mod stamp;
mod view;

use std::collections::BTreeMap;

use maud::{Markup, PreEscaped, html};
use parlor_jobs::batch::{Gallery, Preview, Subject};
use parlor_jobs::life::Evolution;
use parlor_jobs::store::Files;
use parlor_life::{Bounds, Cell, Fate, Kind, Pattern, Period, Universe};

use crate::Section;
use crate::page::figure;
use animation::Animation;
use view::View;

/// No more of one period is shown than this, nor of a pattern with no proved fate.
const MAX_SHOWN: u64 = 1000;
/// A spaceship's animation runs for about this many generations.
const FLIGHT: u128 = 24;
/// A period of nearly all that stays behind when a pattern scatters.
const ASH_PERIOD: u128 = 120;
/// This many patterns of a batch are kept in memory.
const MAX_PREVIEWS: u64 = 100_000;
const MAP_PIXELS: i64 = 240;
const MAX_MAPPED_CELLS: usize = 1 << 20;
const STATOR: &str = "#b4b8bf";
/// From Okabe and Ito's palette, which suits every kind of colour vision. The longest period takes
/// the first.
const PERIOD_COLOURS: [&str; 7] = [
    "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#22252a",
];

/// All the pictures of one pattern.
pub(crate) struct Pictures {
    frames: Markup,
    caption: Markup,
    gif: Option<Vec<u8>>,
    period_map: Option<Markup>,
    curve: Option<Markup>,
}

impl Pictures {
    /// `None` if the pattern is too large to draw.
    pub fn new(name: &str, evolution: &Evolution) -> Option<Self> {
        match evolution {
            Evolution::Classified(pattern, fate) => Self::of_fate(name, pattern, fate),
            Evolution::Run(pattern, generations, _) => Self::of_run(name, pattern, *generations),
            Evolution::Mapped(object, _) => Self::new(name, object),
        }
    }

    /// From the start to the end of the first period.
    fn of_fate(name: &str, pattern: &Pattern, fate: &Fate) -> Option<Self> {
        let period = (fate.period.as_ref())
            .map_or(0, |period| period.get().unwrap_or(u64::MAX).min(MAX_SHOWN));
        let settles_at = fate.settles_at.unwrap_or(0);
        let last = u128::from(match (fate.kind, &fate.seen) {
            (_, Some(seen)) => seen.generation.min(MAX_SHOWN),
            (Kind::Scatters, _) => settles_at.max(4 * period),
            (Kind::Grows, _) => settles_at + (4 * period).max(120),
            _ => settles_at + period,
        });
        let is_flight = fate.kind == Kind::Spaceship && settles_at == 0;
        let flight = is_flight.then(|| FLIGHT.next_multiple_of(last));
        let animation = Animation::record(pattern, flight.unwrap_or(last))?;
        let is_whole_period = fate.period.as_ref().and_then(Period::get) == Some(period);
        let loops = fate.kind == Kind::Oscillator
            && settles_at == 0
            && is_whole_period
            && animation.frames.len() > 2;
        let debris = (fate.kind == Kind::Scatters)
            .then(|| debris_bounds(pattern, fate))
            .flatten();
        let bounds = |last| debris.or_else(|| animation.bounds(last));
        let moves = (fate.kind, settles_at) != (Kind::StillLife, 0);
        Some(Self {
            frames: animation.filmstrip(bounds(last)?, last),
            caption: html! { b { (name) } " " (story(fate)) },
            gif: bounds(u128::MAX)
                .filter(|_| moves)
                .and_then(|bounds| animation.gif(bounds, loops).ok()),
            period_map: (fate.kind == Kind::Oscillator)
                .then(|| Some(period_map(fate)?.figure()))
                .flatten(),
            curve: animation.curve(),
        })
    }

    fn of_run(name: &str, pattern: &Pattern, generations: u128) -> Option<Self> {
        let animation = Animation::record(pattern, generations)?;
        let bounds = animation.bounds(generations)?;
        Some(Self {
            frames: animation.filmstrip(bounds, generations),
            caption: html! { b { (name) } " runs to generation " (generations) "." },
            gif: (animation.frames.len() > 1)
                .then(|| animation.gif(bounds, false).ok())
                .flatten(),
            period_map: None,
            curve: animation.curve(),
        })
    }

    /// The filmstrip across the page, then the rest. `gif` names the animation's file, if it has
    /// one.
    pub fn figures(&self, gif: Option<&str>) -> Markup {
        html! {
            (figure("whole", self.frames.clone(), self.caption.clone()))
            @if let Some(file) = gif {
                (figure("third", html! { img src=(file) alt="The pattern running" loading="lazy"; },
                    html! { "The run as " a href=(file) { "a GIF" } "." }))
            }
            @if let Some(map) = &self.period_map { (map) }
            @if let Some(curve) = &self.curve {
                (figure("third", curve.clone(), html! { "Live cells from the start." }))
            }
        }
    }

    pub fn filmstrip(self) -> Markup {
        figure("filmstrip", self.frames, self.caption)
    }
}

/// Every picture of every pattern of a batch, with the animations as files.
#[derive(Debug, Default)]
pub struct PatternGallery(Vec<String>);

impl Gallery<Evolution> for PatternGallery {
    type Card = String;
    type Preview = ();
    const MAX_PICTURES: usize = 300;

    fn draw(subject: &Subject<Evolution>, files: &mut Files) -> Option<String> {
        let evolution = subject.detail.ok().filter(|_| subject.with_picture)?;
        let mut pictures = Pictures::new(subject.name, evolution)?;
        let name = format!("{}.gif", subject.stem);
        let card = pictures.figures(pictures.gif.as_ref().map(|_| name.as_str()));
        files.extend(pictures.gif.take().map(|gif| (name, gif)));
        let map = match evolution {
            Evolution::Mapped(_, objects) => stamp::map(objects),
            _ => None,
        };
        let file = format!("{}.map.svg", subject.stem);
        let card = html! { @if let Some(map) = &map { (map.figure(&file)) } (card) };
        files.extend(map.map(|it| (file, it.svg.into_bytes())));
        Some(card.into_string())
    }

    fn add(&mut self, card: String, _: &mut Files) {
        self.0.push(card);
    }
}

impl From<PatternGallery> for Section {
    fn from(gallery: PatternGallery) -> Self {
        let html = html! { @for card in gallery.0 { div.gallery { (PreEscaped(card)) } } };
        Self {
            html,
            files: Files::new(),
        }
    }
}

/// One pattern, to be drawn when that is asked for.
pub struct PatternPreview {
    name: String,
    pub evolution: Evolution,
}

impl Preview<Evolution> for PatternPreview {
    fn new(index: u64, name: &str, evolution: Evolution) -> Option<Self> {
        let name = name.to_owned();
        (index < MAX_PREVIEWS).then_some(Self { name, evolution })
    }
}

impl PatternPreview {
    /// It is empty if the pattern is too large to draw.
    pub fn section(&self) -> Section {
        let subject = Subject {
            stem: "animation".to_owned(),
            name: &self.name,
            detail: Ok(&self.evolution),
            with_picture: true,
        };
        let mut files = Files::new();
        let card = PatternGallery::draw(&subject, &mut files);
        Section {
            files,
            ..PatternGallery(card.into_iter().collect()).into()
        }
    }
}

/// The box around the start and the ash. With the far gliders in view, they would be a speck.
fn debris_bounds(pattern: &Pattern, fate: &Fate) -> Option<Bounds> {
    let settled = fate.settled.as_ref()?;
    let mut universe = Universe::new(settled);
    universe.advance(ASH_PERIOD).ok()?;
    let later = universe.to_pattern().cells().ok()?;
    let mut ash = settled.cells().ok()?;
    ash.retain(|cell| later.binary_search(cell).is_ok());
    let Bounds { first, last } = Bounds::of(ash)?.join(pattern.bounds().ok()??);
    Bounds::of([
        Cell::new(first.x - 4, first.y - 4),
        Cell::new(last.x + 4, last.y + 4),
    ])
}

/// An oscillator with each cell coloured by its own period.
pub struct PeriodMap {
    board: Markup,
    /// Each colour, and what it stands for.
    pub key: Vec<(&'static str, String)>,
}

impl PeriodMap {
    fn figure(self) -> Markup {
        let caption = html! {
            "Each cell's own period:"
            @for (colour, meaning) in &self.key {
                " " span style={"color:" (colour)} { "■" } "\u{a0}" (meaning)
            }
        };
        figure("third", self.board, caption)
    }

    pub fn svg(&self) -> String {
        crate::embed::standalone(&self.board.0)
    }
}

pub fn period_map(fate: &Fate) -> Option<PeriodMap> {
    let cells = fate
        .cell_periods()
        .filter(|cells| cells.len() <= MAX_MAPPED_CELLS)?;
    let view = View::around(Bounds::of(cells.iter().map(|cell| cell.0))?, MAP_PIXELS);
    let mut by_period: BTreeMap<u64, Vec<Cell>> = BTreeMap::new();
    for (cell, period) in cells {
        by_period.entry(period).or_default().push(cell);
    }
    // Periods beyond the palette share its last colour.
    let mut key: Vec<(&str, Vec<u64>)> = Vec::new();
    for (rank, &period) in by_period.keys().rev().enumerate() {
        let colour = if period == 1 {
            STATOR
        } else {
            PERIOD_COLOURS[rank.min(PERIOD_COLOURS.len() - 1)]
        };
        match key.last_mut() {
            Some((last, periods)) if *last == colour => periods.push(period),
            _ => key.push((colour, vec![period])),
        }
    }
    let layers = html! {
        @for (colour, periods) in key.iter().rev() {
            (view.paint(periods.iter().flat_map(|period| &by_period[period]).copied(), colour))
        }
    };
    let meaning = |periods: &[u64]| match periods {
        [1] => "always alive".to_owned(),
        [period] => period.to_string(),
        _ => format!("{} or less", periods[0]),
    };
    Some(PeriodMap {
        board: view.board("The period of each cell", layers),
        key: key.iter().map(|it| (it.0, meaning(&it.1))).collect(),
    })
}

/// What the pattern does, to follow its name.
pub fn story(fate: &Fate) -> String {
    let period = (fate.period.as_ref()).map_or(String::new(), Period::to_string);
    let cells = fate.settled.as_ref().map_or(0, Pattern::population);
    let speed = fate.speed().unwrap_or_default();
    let settles_at = fate.settles_at.unwrap_or(0);
    let what = match (fate.kind, &fate.seen) {
        (Kind::Grows, Some(seen)) => return format!("seems to grow for ever: {seen}."),
        (_, Some(seen)) => return format!("is undecided: {seen}."),
        (Kind::Extinct, _) => return format!("dies out at generation {settles_at}."),
        (Kind::Scatters, _) => {
            return format!(
                "settles at generation {settles_at} into {cells} cells that fly apart."
            );
        }
        (Kind::Grows, _) => {
            let rate = fate.growth.map_or(0.0, |growth| growth.rate);
            return format!(
                "grows for ever by {rate:.3} cells a generation, with period {period}."
            );
        }
        (Kind::StillLife, _) => format!("a still life of {cells} cells"),
        (Kind::Oscillator, _) => format!("an oscillator that repeats every {period} generations"),
        _ => format!("a spaceship of period {period} that flies at {speed}"),
    };
    match settles_at {
        0 => format!("is {what}."),
        _ => format!("becomes {what}, from generation {settles_at}."),
    }
}
