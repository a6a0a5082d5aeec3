//! Running a census on every thread, in whole or as a shard, with checkpoints.

use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, ensure};
use parlor_life::{Census, Tally};
use parlor_strategies::Shard;
use serde::{Deserialize, Serialize};

use super::Survey;
use crate::batch::in_order;
use crate::output::progress_bar;
use crate::runs::{Part, Run};

/// Soups are dealt to threads and to shards this many at a time.
const LOT: u64 = 64;

/// Which soups to run.
#[derive(Clone, Serialize, Deserialize)]
pub struct Plan {
    pub prefix: String,
    pub symmetry: String,
    pub rule: String,
    pub soups: u64,
}

#[derive(Serialize, Deserialize)]
struct Snapshot {
    plan: Plan,
    /// The first soup that the shard has yet to run.
    next_soup: u64,
    tally: Tally,
}

impl Plan {
    /// All of the soups, or those of the shard of `run`.
    pub fn carry_out(self, mut run: Option<&mut Run>) -> Result<Survey> {
        let shard = run.as_ref().map_or(Shard::WHOLE, |run| run.shard());
        let earlier = (run.as_ref().map(|run| run.snapshot()).transpose()?).flatten();
        let mut state = earlier.unwrap_or_else(|| Snapshot {
            plan: self.clone(),
            next_soup: (shard.number() - 1) * LOT,
            tally: Tally::default(),
        });
        let stride = shard.count() * LOT;
        let bar = progress_bar(self.soups.div_ceil(shard.count()), false)
            .with_position(state.tally.soups);
        // A census gets quicker as it meets objects, so each thread keeps one.
        let censuses = (0..rayon::current_num_threads())
            .map(|_| Ok(Mutex::new(self.survey(Tally::default())?.census)));
        let censuses: Vec<Mutex<Census>> = censuses.collect::<Result<_>>()?;
        let run_lot = |start: u64| {
            let census = &censuses[rayon::current_thread_index().unwrap_or(0)];
            let soups = start..self.soups.min(start.saturating_add(LOT));
            census
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .run(soups)
        };
        let starts = (state.next_soup..self.soups).step_by(stride as usize);
        in_order(starts, run_lot, |lot| {
            bar.inc(lot.soups);
            state.tally.merge(std::mem::take(lot));
            state.next_soup = state.next_soup.saturating_add(stride);
            run.as_mut().map_or(Ok(()), |run| run.save_if_due(&state))
        })?;
        run.map(|run| run.save_finished(&state)).transpose()?;
        self.survey(state.tally)
    }

    /// The whole census, from each of its shards. Tallies add up the same in any order.
    pub(super) fn merge(parts: Vec<Part>) -> Result<Survey> {
        let (mut plan, mut tally) = (None, Tally::default());
        for part in parts {
            let snapshot: Snapshot = part.into_snapshot()?;
            tally.merge(snapshot.tally);
            plan = Some(snapshot.plan);
        }
        let plan = plan.context("there are no shards")?;
        ensure!(
            tally.soups == plan.soups,
            "the shards hold {} of {} soups, so one is damaged",
            tally.soups,
            plan.soups
        );
        plan.survey(tally)
    }

    fn survey(&self, tally: Tally) -> Result<Survey> {
        let (symmetry, rule) = (self.symmetry.parse()?, self.rule.parse()?);
        let census = Census::new(&self.prefix, symmetry, rule);
        Ok(Survey {
            census,
            symmetry,
            rule,
            tally,
        })
    }
}
