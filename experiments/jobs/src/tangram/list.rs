//! Figures that are made rather than read: a whole family, random ones, and the catalogue.

use parlor_formats::records::Record;
use parlor_formats::settings;
use parlor_tangram::{Difficulty, Family, Generator, Options, Silhouette, Style, Verdict, solve};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::{Examined, PieceRecord, Pieces, placement};
use crate::batch::{Gallery, Sink, Summary};
use crate::error::require;
use crate::{Context, Error, Result};

/// This many figures of a list are drawn. It may have millions.
const MAX_PICTURES: usize = 10_000;
/// Random figures are made this many at a time, on all threads.
const CHUNK: u64 = 256;

fn examined(silhouette: Silhouette, verdict: impl FnOnce(&Silhouette) -> Verdict) -> Examined {
    let verdict = verdict(&silhouette);
    Examined::new(silhouette, verdict)
}

#[derive(Debug, Default, Serialize)]
pub struct MemberRecord {
    pub name: String,
    pub wkt: String,
}

impl Record for MemberRecord {
    const TITLE: &str = "Every figure of a family";
}

#[derive(Debug, Default, Serialize)]
pub struct TotalRecord {
    pub total: usize,
}

impl Record for TotalRecord {
    const TITLE: &str = MemberRecord::TITLE;
}

pub fn total(family: Family, pieces: &Pieces, context: &Context) -> Result<TotalRecord> {
    let figures = parlor_tangram::enumerate(family, &pieces.load(context)?);
    let total = figures.map_err(Error::request)?.len();
    Ok(TotalRecord { total })
}

pub fn enumerate(
    family: Family,
    pieces: &Pieces,
    context: &Context,
    mut sink: Sink<MemberRecord, impl Gallery<Examined>>,
) -> Result<Summary> {
    let set = pieces.load(context)?;
    let figures = parlor_tangram::enumerate(family, &set).map_err(Error::request)?;
    let options = Options::default().with_pieces(set.clone());
    let stage = context.stage(figures.len() as u64);
    for (number, figure) in (1u64..).zip(figures) {
        let name = format!("{}-{number}", family.name().trim_end_matches('s'));
        let record = MemberRecord {
            name,
            wkt: figure.to_wkt(),
        };
        let detail = || examined(figure, |it| solve(it, &options).verdict);
        sink.list((&record.name, &record), detail, MAX_PICTURES, context)?;
        stage.try_advance(1)?;
    }
    Ok(sink.into_summary())
}

#[derive(Debug, Default, Serialize)]
pub struct CatalogueRecord {
    pub name: &'static str,
    pub group: &'static str,
    pub wkt: String,
}

impl Record for CatalogueRecord {
    const TITLE: &str = "The tangram catalogue";
    const BRIEF: &str = "name group";
}

/// The built-in figures, or those of one group.
pub fn catalogue(
    group: Option<&str>,
    context: &Context,
    mut sink: Sink<CatalogueRecord, impl Gallery<Examined>>,
) -> Result<Summary> {
    let entries = parlor_tangram::catalogue::entries();
    let is_wanted = |name: &str| group.is_none_or(|group| group.eq_ignore_ascii_case(name));
    let mut groups = Vec::from_iter(entries.iter().map(|entry| entry.group));
    groups.dedup();
    let choices = format!("the groups are {}", groups.join(", "));
    require(groups.into_iter().any(is_wanted), choices)?;
    for entry in entries.iter().filter(|entry| is_wanted(entry.group)) {
        let figure = Silhouette::from_wkt(entry.wkt).map_err(Error::failed)?;
        let (name, group, wkt) = (entry.name, entry.group, figure.to_wkt());
        let record = CatalogueRecord { name, group, wkt };
        let detail = || examined(figure, |it| solve(it, &Options::default()).verdict);
        sink.list((name, &record), detail, MAX_PICTURES, context)?;
    }
    Ok(sink.into_summary())
}

#[derive(Clone, Debug, SmartDefault, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Generate {
    #[default(10)]
    #[serde(deserialize_with = "settings::one")]
    pub figures: u64,
    #[serde(deserialize_with = "settings::optional")]
    pub style: Option<Style>,
    #[serde(deserialize_with = "settings::optional")]
    pub difficulty: Option<Difficulty>,
    #[serde(deserialize_with = "settings::one")]
    pub unique: bool,
    #[serde(deserialize_with = "settings::one")]
    pub holes: bool,
    #[serde(deserialize_with = "settings::one")]
    pub point_contacts: bool,
    #[serde(deserialize_with = "settings::decimal")]
    pub noise: f64,
    #[serde(flatten)]
    pub pieces: Pieces,
}

#[derive(Debug, Default, Serialize)]
pub struct GeneratedRecord {
    pub name: String,
    pub style: &'static str,
    pub difficulty: &'static str,
    pub wkt: String,
    pub pieces: Vec<PieceRecord>,
}

impl Record for GeneratedRecord {
    const TITLE: &str = "Random tangrams";
    const BRIEF: &str = "name style difficulty wkt";
}

pub fn generate(
    request: &Generate,
    context: &Context,
    mut sink: Sink<GeneratedRecord, impl Gallery<Examined>>,
) -> Result<Summary> {
    const TOO_RARE: &str = "figures that pass all of these filters are too rare to find; drop one";
    let count = request.figures;
    require(count > 0, "--figures must be at least 1")?;
    let mut generator = Generator::new(context.seed)
        .with_pieces(request.pieces.load(context)?)
        .with_unique_solution(request.unique)
        .with_hole(request.holes)
        .with_point_contact(request.point_contacts)
        .with_noise(request.noise)
        .map_err(Error::request)?;
    if let Some(style) = request.style {
        generator = generator.with_style(style);
    }
    if let Some(difficulty) = request.difficulty {
        generator = generator.with_difficulty(difficulty);
    }
    let stage = context.stage(count);
    for start in (0..count).step_by(CHUNK as usize) {
        let numbers = (start..count.min(start.saturating_add(CHUNK))).into_par_iter();
        let make = |number| stage.advance(1).then(|| generator.figure(number)).flatten();
        let chunk: Option<Vec<_>> = numbers.map(make).collect();
        context.check_cancelled()?;
        for (number, made) in (start + 1..).zip(chunk.ok_or(Error::failed(TOO_RARE))?) {
            let record = GeneratedRecord {
                name: format!("random-{}-{number}", context.seed),
                style: made.style.name(),
                difficulty: made.difficulty.name(),
                wkt: made.silhouette.to_wkt(),
                pieces: placement(&made.pieces),
            };
            let detail = || examined(made.silhouette, |_| Verdict::Feasible(made.pieces));
            sink.list((&record.name, &record), detail, MAX_PICTURES, context)?;
        }
    }
    Ok(sink.into_summary())
}
