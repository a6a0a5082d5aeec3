//! Running random soups on every thread, and counting the objects that they leave.

use std::cmp::Reverse;
use std::sync::{Mutex, PoisonError};

use parlor_formats::records::Record;
use parlor_formats::settings;
use parlor_life::catalogue::name_of_object;
use parlor_life::{Census, Count, Rule, Symmetry, Tally};
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use crate::checkpoint::{Checkpoint, Shard, Shards};
use crate::error::require;
use crate::ordered::in_order;
use crate::{Context, Error, Result};

/// Soups are dealt to threads and to shards this many at a time.
const CHUNK: u64 = 64;
/// How many of the longest-lived soups are listed.
const LONGEST: usize = 5;
/// An object is rare if there is at most one in this many soups, or only one at all.
const RARE: u64 = 10_000;

#[derive(Clone, Debug, SmartDefault, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Request {
    #[serde(deserialize_with = "settings::count")]
    pub soups: u64,
    /// A soup's id is this and its number. By default it comes from the seed.
    #[serde(rename = "soup-prefix", deserialize_with = "settings::optional")]
    pub prefix: Option<String>,
    #[default(Symmetry::C1)]
    #[serde(deserialize_with = "settings::one")]
    pub symmetry: Symmetry,
    #[serde(deserialize_with = "settings::one")]
    pub rule: Rule,
}

parlor_formats::choices! {
    /// Which of a haul's lists is wanted.
    List {
        Objects = "objects",
        Rare = "rare",
        LongestLived = "longest-lived",
    }
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct ObjectRecord {
    pub apgcode: String,
    pub count: u64,
    pub name: Option<&'static str>,
    /// The id of the first soup that left it.
    pub sample: String,
}

impl Record for ObjectRecord {
    const TITLE: &str = "A census of random soups";
}

#[derive(Debug, Default, Serialize)]
pub struct LifespanRecord {
    pub soup: String,
    pub settles_at: u64,
}

impl Record for LifespanRecord {
    const TITLE: &str = ObjectRecord::TITLE;
}

/// A request as a checkpoint keeps it.
#[derive(Serialize, Deserialize)]
struct Plan {
    prefix: String,
    symmetry: String,
    rule: String,
    soups: u64,
}

#[derive(Serialize, Deserialize)]
struct Snapshot {
    plan: Plan,
    /// The first soup that the shard has yet to run.
    next_soup: u64,
    tally: Tally,
}

/// `None` for a shard, whose counts are left in the output folder.
pub fn run(request: &Request, context: &Context) -> Result<Option<Haul>> {
    let (soups, symmetry, rule) = (request.soups, request.symmetry, request.rule);
    require(soups > 0, "--soups must be at least 1")?;
    super::require_open_square_grid(rule, "a census needs the open square grid")?;
    let prefix = match (&request.prefix, context.seed) {
        (Some(given), _) => given.clone(),
        (None, 0) => "parlor".to_owned(),
        (None, seed) => format!("parlor{seed}_"),
    };
    // A census gets quicker as it meets objects, so each thread keeps one.
    let new_census = |_| Mutex::new(Census::new(&prefix, symmetry, rule));
    let censuses = Vec::from_iter((0..rayon::current_num_threads()).map(new_census));
    let run_chunk = |start: u64| {
        let census = &censuses[rayon::current_thread_index().unwrap_or(0)];
        let mut census = census.lock().unwrap_or_else(PoisonError::into_inner);
        census.run(start..soups.min(start.saturating_add(CHUNK)))
    };
    let shard = context.shard.unwrap_or(Shard::WHOLE);
    let mut checkpoint = Checkpoint::begin(context, &[], &[], |_| true)?;
    let earlier = checkpoint.as_mut().map_or(Ok(None), Checkpoint::snapshot)?;
    let (symmetry, rule) = (symmetry.to_string(), rule.to_string());
    let mut state = earlier.unwrap_or_else(|| Snapshot {
        plan: Plan {
            prefix,
            symmetry,
            rule,
            soups,
        },
        next_soup: (shard.number - 1) * CHUNK,
        tally: Tally::default(),
    });
    let stage = context.stage(soups.div_ceil(shard.count));
    let stride = shard.count * CHUNK;
    stage.advance(state.tally.soups);
    let starts = (state.next_soup..soups).step_by(stride as usize);
    in_order(starts, run_chunk, |chunk| {
        stage.try_advance(chunk.soups)?;
        state.tally.merge(std::mem::take(chunk));
        state.next_soup = state.next_soup.saturating_add(stride);
        checkpoint
            .as_mut()
            .map_or(Ok(()), |it| it.save_if_due(&state))
    })?;
    checkpoint
        .map(|it| it.save_finished(&state, context))
        .transpose()?;
    (context.shard.is_none().then(|| Haul::new(state))).transpose()
}

/// The whole census. Tallies add up the same in any order.
pub fn merge(Shards(mut runs): Shards) -> Result<Haul> {
    let mut whole: Snapshot = runs.remove(0).into_snapshot()?;
    for run in runs {
        whole.tally.merge(run.into_snapshot::<Snapshot>()?.tally);
    }
    match (whole.tally.soups, whole.plan.soups) {
        (held, soups) if held == soups => Haul::new(whole),
        (held, soups) => Err(Error::Stored(format!(
            "the shards hold {held} of {soups} soups, so one is damaged"
        ))),
    }
}

/// The result of a census, which Catagolue calls a haul.
pub struct Haul {
    pub soups: u64,
    pub symmetry: Symmetry,
    pub rule: Rule,
    /// Commonest first.
    pub objects: Vec<ObjectRecord>,
    /// The soups that never settle, if there are any.
    pub unsettled: Option<ObjectRecord>,
    census: Census,
    tally: Tally,
}

impl Haul {
    fn new(Snapshot { plan, tally, .. }: Snapshot) -> Result<Self> {
        let symmetry = plan.symmetry.parse().map_err(Error::failed)?;
        let rule = plan.rule.parse().map_err(Error::failed)?;
        let census = Census::new(&plan.prefix, symmetry, rule);
        let record = |apgcode: &str, name, count: &Count| ObjectRecord {
            apgcode: apgcode.to_owned(),
            count: count.count,
            name,
            sample: census.id(count.sample),
        };
        let object = |(code, count): (&String, _)| record(code, name_of_object(code, rule), count);
        let mut objects = Vec::from_iter(tally.objects.iter().map(object));
        objects.sort_by_key(|object| Reverse(object.count));
        let unsettled = tally.unsettled.as_ref();
        let unsettled =
            unsettled.map(|it| record("unsettled", Some("soups that never settle"), it));
        Ok(Self {
            soups: tally.soups,
            symmetry,
            rule,
            objects,
            unsettled,
            census,
            tally,
        })
    }

    pub fn records(&self) -> impl Iterator<Item = &ObjectRecord> {
        self.objects.iter().chain(&self.unsettled)
    }

    /// Rarest first.
    pub fn rare(&self) -> impl Iterator<Item = &ObjectRecord> {
        let most = (self.soups / RARE).max(1);
        (self.objects.iter().rev()).take_while(move |it| it.count <= most)
    }

    /// Runs the longest-lived soups again, to find just when each settles.
    pub fn longest_lived(&self) -> Vec<LifespanRecord> {
        let record = |life: parlor_life::Lifespan| LifespanRecord {
            soup: self.census.id(life.soup),
            settles_at: life.generations,
        };
        let longest = self.census.longest_lived(&self.tally, LONGEST);
        longest.into_iter().map(record).collect()
    }
}
