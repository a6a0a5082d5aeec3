//! What each pattern of a batch becomes.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use parlor_formats::patterns::Patterns;
use parlor_formats::records::{Fields, Record, fields, shortened};
use parlor_formats::settings;
use parlor_formats::{Cause, Input};
use parlor_life::catalogue::{name_of_object, name_of_start};
use parlor_life::{Fate, Kind, Limits, Pattern, Rule};
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::{BigCount, DEFAULT_MEBIBYTES, Evolution, memory_in_bytes};
use crate::batch::{self, Answer, Gallery, ItemRecord, Job, Sink, Summary};
use crate::error::require;
use crate::{Context, Error, Result};

/// A whole apgcode would stretch a table's column to a thousand characters.
const CODE_WIDTH: usize = 28;
/// The `kind` of an input that could not be read.
const ERROR: &str = "error";

#[derive(Clone, Debug, SmartDefault, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Request {
    /// Replaces the rule that an input names.
    #[serde(deserialize_with = "settings::optional")]
    pub rule: Option<Rule>,
    #[serde(deserialize_with = "settings::optional_count")]
    pub max_generations: Option<u64>,
    /// Multiplies the usual limit on the work for one pattern.
    #[default(1)]
    #[serde(deserialize_with = "settings::one")]
    pub effort: u32,
    #[default(DEFAULT_MEBIBYTES)]
    #[serde(rename = "memory", deserialize_with = "settings::one")]
    pub mebibytes: u32,
    /// Count the objects of every settled pattern, not only of those that scatter.
    #[serde(deserialize_with = "settings::one")]
    pub objects: bool,
    #[serde(flatten)]
    pub filter: Filter,
}

pub fn run(
    request: &Request,
    inputs: &[Input],
    context: &Context,
    sink: Sink<ItemRecord<FateRecord>, impl Gallery<Evolution>>,
) -> Result<Summary> {
    batch::run(
        &Classify::new(request, context)?,
        inputs,
        &[],
        context,
        sink,
    )
}

/// Which patterns to list. The default lists all.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Filter {
    /// Some of [`Filter::kind_names`].
    #[serde(rename = "kind", deserialize_with = "settings::list")]
    pub kinds: Vec<String>,
    #[serde(deserialize_with = "settings::optional_count")]
    pub min_period: Option<u64>,
    #[serde(deserialize_with = "settings::optional_count")]
    pub max_period: Option<u64>,
}

impl Filter {
    pub fn kind_names() -> impl Iterator<Item = &'static str> {
        Kind::all().map(Kind::name).chain([ERROR])
    }

    fn keeps(&self, record: &FateRecord) -> bool {
        let is_named = self
            .kinds
            .iter()
            .any(|it| it.eq_ignore_ascii_case(&record.kind));
        let periods = self.min_period.unwrap_or(0)..=self.max_period.unwrap_or(u64::MAX);
        let has_period = match &record.period {
            _ if self.min_period.or(self.max_period).is_none() => true,
            Some(BigCount::Number(period)) => periods.contains(period),
            Some(BigCount::Digits(_)) => self.max_period.is_none(),
            // One with no answer could have any period.
            None => is_named && !record.is_decided(),
        };
        has_period && (is_named || self.kinds.is_empty())
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct FateRecord {
    pub rule: Option<String>,
    pub kind: String,
    pub proven: bool,
    pub settles_at: Option<u64>,
    pub period: Option<BigCount>,
    pub dx: Option<i64>,
    pub dy: Option<i64>,
    pub population: Option<BigCount>,
    pub final_population: Option<BigCount>,
    pub apgcode: Option<String>,
    #[serde(rename = "mod")]
    pub modulus: Option<BigCount>,
    pub heat: Option<f64>,
    pub volatility: Option<f64>,
    pub strict_volatility: Option<f64>,
    pub rotor: Option<u64>,
    pub stator: Option<u64>,
    pub min_population: Option<u64>,
    pub max_population: Option<u64>,
    pub objects: Option<BTreeMap<String, u64>>,
    pub common_name: Option<String>,
    pub speed: Option<String>,
    pub symmetry: Option<String>,
    pub width: Option<u64>,
    pub height: Option<u64>,
    pub growth_rate: Option<f64>,
    pub growth_exponent: Option<f64>,
    pub reason: Option<String>,
    pub min_rule: Option<String>,
    pub max_rule: Option<String>,
    pub stream_period: Option<u64>,
    pub population_period: Option<u64>,
    pub duplicate_of: Option<String>,
}

impl FateRecord {
    fn new(pattern: &Pattern, fate: &Fate) -> Self {
        let (cycle, settled) = (fate.cycle.as_ref(), fate.settled.as_ref());
        let rotor = cycle.and_then(|cycle| cycle.rotor.as_ref());
        let apgcode = cycle.and_then(|cycle| cycle.apgcode.clone());
        let populations = cycle.and_then(|cycle| cycle.populations);
        let ash = settled.filter(|_| fate.kind == Kind::Scatters);
        let size = (cycle.map(|it| it.size)).or_else(|| Some(ash?.bounds().ok()??.size()));
        let common_name = match cycle {
            Some(_) => (apgcode.as_ref()).and_then(|code| name_of_object(code, pattern.rule())),
            None => name_of_start(pattern),
        };
        let symmetric = cycle.filter(|cycle| cycle.knows_symmetries);
        let range = fate.rule_range(pattern);
        Self {
            rule: Some(pattern.rule().to_string()),
            kind: fate.kind.name().to_owned(),
            proven: fate.proven,
            settles_at: fate.settles_at,
            period: fate.period.as_ref().map(BigCount::of),
            dx: fate.shift.map(|shift| shift.x),
            dy: fate.shift.map(|shift| shift.y),
            population: Some(BigCount::of(pattern.population())),
            final_population: settled.map(|it| BigCount::of(it.population())),
            apgcode,
            modulus: symmetric.map(|cycle| BigCount::of(&cycle.modulus)),
            heat: cycle.map(|cycle| cycle.heat),
            volatility: rotor.map(|rotor| rotor.volatility),
            strict_volatility: rotor.map(|rotor| rotor.strict_volatility),
            rotor: rotor.map(|rotor| rotor.cells),
            stator: rotor.map(|rotor| rotor.stator),
            min_population: populations.map(|[least, _]| least),
            max_population: populations.map(|[_, most]| most),
            objects: None,
            common_name: common_name.map(str::to_owned),
            speed: fate.speed(),
            symmetry: symmetric.map(|cycle| cycle.symmetry.name().to_owned()),
            width: size.map(|[width, _]| width),
            height: size.map(|[_, height]| height),
            growth_rate: fate.growth.map(|growth| growth.rate),
            growth_exponent: fate.growth.map(|growth| growth.exponent),
            reason: fate.seen.as_ref().map(ToString::to_string),
            min_rule: range.map(|[least, _]| least.to_string()),
            max_rule: range.map(|[_, most]| most.to_string()),
            stream_period: fate.growth.and_then(|growth| growth.stream_period),
            population_period: fate.growth.and_then(|growth| growth.population_period),
            duplicate_of: None,
        }
    }

    /// The objects for a person to read, commonest first.
    fn object_list(&self) -> Option<String> {
        let rule = self.rule.as_ref()?.parse().ok()?;
        let mut objects = Vec::from_iter(self.objects.as_ref()?);
        objects.sort_by_key(|&(_, count)| Reverse(count));
        let entry = |(code, count): (&String, _)| match name_of_object(code, rule) {
            Some(name) => format!("{count} {name}"),
            None => format!("{count} {}", shortened(code, CODE_WIDTH)),
        };
        Some(Vec::from_iter(objects.into_iter().map(entry)).join(", "))
    }
}

impl Record for FateRecord {
    const TITLE: &str = "Life patterns";
    const BRIEF: &str =
        "name kind proven settles_at period speed growth_rate population code common_name notes";

    fn summary(&self) -> Fields {
        let code = self.apgcode.as_ref().map(|it| shortened(it, CODE_WIDTH));
        let duplicate = || Some(format!("ends as {} does", self.duplicate_of.as_ref()?));
        let notes = (self.object_list().or_else(|| self.reason.clone())).or_else(duplicate);
        let mut fields = fields(self);
        fields.extend([("code".into(), code.into()), ("notes".into(), notes.into())]);
        fields
    }
}

impl Answer for FateRecord {
    fn failed(error: &str) -> Self {
        let (kind, reason) = (ERROR.to_owned(), Some(error.to_owned()));
        Self {
            kind,
            reason,
            ..Self::default()
        }
    }

    fn is_decided(&self) -> bool {
        self.kind != ERROR && self.kind != Kind::Undecided.name()
    }

    fn relate(&mut self, name: &str, first_names: &mut HashMap<String, String>) {
        if let (Some(rule), Some(code)) = (&self.rule, &self.apgcode) {
            let object = format!("{rule} {code}");
            self.duplicate_of = first_names.get(&object).cloned();
            first_names.entry(object).or_insert_with(|| name.to_owned());
        }
    }
}

pub(crate) struct Classify<'a> {
    request: &'a Request,
    patterns: Patterns,
    pub limits: Limits,
}

impl<'a> Classify<'a> {
    pub fn new(request: &'a Request, context: &Context) -> Result<Self> {
        require(request.effort > 0, "--effort must be at least 1")?;
        let is_kind = |name: &&String| Filter::kind_names().any(|it| it.eq_ignore_ascii_case(name));
        if let Some(name) = request.filter.kinds.iter().find(|it| !is_kind(it)) {
            let kinds = Vec::from_iter(Filter::kind_names()).join(", ");
            return Err(Error::Request(format!(
                "--kind is one of {kinds}, not {name:?}"
            )));
        }
        let (mut limits, patterns) = (
            Limits::default(),
            Patterns {
                rule: request.rule,
                takes_one: false,
            },
        );
        limits.max_generations = request.max_generations.unwrap_or(limits.max_generations);
        limits.max_work = limits.max_work.saturating_mul(request.effort.into());
        limits.stop = context.observer.stop_flag();
        limits.max_memory = memory_in_bytes(request.mebibytes)?;
        Ok(Self {
            request,
            patterns,
            limits,
        })
    }
}

impl Job for Classify<'_> {
    type Reader = Patterns;
    type Answer = FateRecord;
    type Detail = Evolution;

    fn reader(&self) -> &Patterns {
        &self.patterns
    }

    fn answers(&self, pattern: Pattern) -> Result<Vec<(FateRecord, Evolution)>, Cause> {
        let fate = parlor_life::classify(&pattern, &self.limits);
        let mut record = FateRecord::new(&pattern, &fate);
        let filter = &self.request.filter;
        if (self.request.objects || fate.kind == Kind::Scatters) && filter.keeps(&record) {
            record.objects = fate.objects();
        }
        Ok(vec![(
            record,
            Evolution::Classified(pattern, Box::new(fate)),
        )])
    }

    fn keeps(&self, record: &FateRecord) -> Option<bool> {
        let filter = &self.request.filter;
        (*filter != Filter::default()).then(|| filter.keeps(record))
    }
}
