//! From a tournament's totals to its standings.

use nalgebra::DMatrix;

use super::Totals;
use super::tally::{BATCHES, FIXED_POINT, Tally};
use crate::rating::{
    Sample, alpha_rank, bradley_terry, elo_margins, nash_mix, replicator_dynamics,
};
use crate::{Estimate, Fault};

/// The outcome of a tournament.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Results {
    /// One for each entrant, the highest score first.
    pub standings: Vec<Standing>,
    /// The rounds played at all tables.
    pub rounds: u64,
}

/// How one entrant did. In a tournament of matches, scores and ratings are of matches.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Standing {
    /// The entrant's label.
    pub bot: String,
    /// The games that it played, counting each seat that it held.
    pub games: u64,
    /// The same for matches, if they were played.
    pub matches: Option<u64>,
    /// Its mean value.
    pub score: Estimate,
    /// Its Bradley–Terry rating on the Elo scale, where the field averages 0.
    pub elo: Estimate,
    /// Against each of the standings, in their order: how often it finished ahead when they shared
    /// a table, with level counting half. `None` if they never did.
    pub head_to_head: Vec<Option<Estimate>>,
    /// Its weight in the mix of entrants that none of them beats; `None` if that was not found.
    pub nash_weight: Option<f64>,
    /// Its head-to-head result against that mix, which is 1/2 for those in it and less for others.
    pub nash_average: Option<f64>,
    /// The share of time for which it holds a population, by alpha-rank.
    pub alpha_rank: f64,
    /// Its share of a population at times 0 to 100 of the replicator dynamics.
    pub population: Vec<f64>,
    /// For `nash`, how far its policy is from an equilibrium.
    pub nash_conv: Option<f64>,
    /// The games that it lost by breaking the rules or failing to move.
    pub forfeits: u64,
    /// The cause of the first of those.
    pub first_fault: Option<Fault>,
    /// The games that ran out of rounds while it was still in.
    #[cfg_attr(feature = "serde", serde(default))]
    pub unfinished: u64,
    /// An estimate of the same mean as `score`, with the luck of known policies taken out. See
    /// [`TournamentOptions::remove_luck`](crate::TournamentOptions::remove_luck).
    pub adjusted: Option<Estimate>,
    /// That mean exactly, if every seat at its tables follows a known policy.
    pub exact: Option<f64>,
}

impl Tally {
    pub(super) fn head_to_head(&self, batch: usize, entrant: usize, rival: usize) -> Sample {
        let (own, rivals) = (
            self.meetings(batch, entrant, rival),
            self.meetings(batch, rival, entrant),
        );
        Sample {
            sum: (own.contests + own.ahead - rivals.ahead) as f64 / 2.0,
            count: own.contests as f64,
        }
    }
}

impl Totals {
    /// Each entrant's label and its score so far, if it has played. Tables are played one after
    /// another, so until the end the entrants have not met the same rivals.
    pub fn scores(&self) -> impl Iterator<Item = (&str, Option<Estimate>)> {
        let entries = self.field.entries.iter().enumerate();
        entries.map(|(entrant, entry)| (entry.label.as_str(), self.score(entrant)))
    }

    fn score(&self, entrant: usize) -> Option<Estimate> {
        let batches = self.tally.scores(entrant, self.field.players);
        Estimate::of_mean(batches, !self.field.entries[entrant].meets_learner)
    }

    /// The results. The tournament must be finished.
    pub(super) fn results(&self) -> Results {
        Results {
            standings: self.standings(),
            rounds: self.tally.rounds,
        }
    }

    fn standings(&self) -> Vec<Standing> {
        let (entries, tally) = (&self.field.entries, &self.tally);
        let count = entries.len();
        let head_to_head = |a: usize, b: usize| {
            let is_independent = match self.field.players {
                2 => entries[a].is_memoryless && entries[b].is_memoryless,
                _ => !entries[a].meets_learner || !entries[b].meets_learner,
            };
            let batches = (0..BATCHES).map(|batch| tally.head_to_head(batch, a, b));
            Estimate::of_mean(batches, is_independent).filter(|_| a != b)
        };
        let leads = DMatrix::from_fn(count, count, |a, b| {
            head_to_head(a, b).map_or(0.0, |result| 2.0 * result.value - 1.0)
        });
        // Exactly antisymmetric, whatever the rounding.
        let leads = (&leads - leads.transpose()) / 2.0;
        let (mix, ranks, dynamics) = (
            nash_mix(&leads),
            alpha_rank(&leads),
            replicator_dynamics(&leads),
        );
        let elo = self.ratings();
        let own =
            |entrant: usize| (0..BATCHES).map(move |batch| tally.meetings(batch, entrant, entrant));
        let score = |entrant: usize| self.score(entrant).expect("every entrant has a table");
        let mut order: Vec<usize> = (0..count).collect();
        order.sort_by(|&a, &b| score(b).value.total_cmp(&score(a).value));
        let standing = |&entrant: &usize| {
            let account = &tally.accounts[entrant];
            let adjusted = self.adjusted(entrant);
            let against = |mix| (1.0 + leads.row(entrant).tr_dot(mix).min(0.0)) / 2.0;
            Standing {
                bot: entries[entrant].label.clone(),
                games: account.games,
                matches: (self.field.plays_matches)
                    .then(|| own(entrant).map(|own| own.contests).sum()),
                score: score(entrant),
                elo: elo[entrant],
                head_to_head: order
                    .iter()
                    .map(|&rival| head_to_head(entrant, rival))
                    .collect(),
                nash_weight: mix.as_ref().map(|mix| mix[entrant]),
                nash_average: mix.as_ref().map(against),
                alpha_rank: ranks[entrant],
                population: dynamics.iter().map(|shares| shares[entrant]).collect(),
                nash_conv: entries[entrant].nash_conv,
                forfeits: account.forfeits,
                first_fault: account
                    .first_fault
                    .clone()
                    .map(|(_, cause)| Fault::new(cause)),
                unfinished: account.unfinished,
                adjusted,
                exact: adjusted
                    .map(|it| it.value)
                    .filter(|_| account.luck.exact_games == account.games),
            }
        };
        order.iter().map(standing).collect()
    }

    fn adjusted(&self, entrant: usize) -> Option<Estimate> {
        let (account, raw) = (
            &self.tally.accounts[entrant],
            self.tally.scores(entrant, self.field.players),
        );
        let batches = raw
            .zip(account.luck.corrections)
            .map(|(raw, correction)| Sample {
                sum: raw.sum + correction as f64 / FIXED_POINT,
                ..raw
            });
        // One game of the greatest variance guards against a short run that happens not to vary.
        let guard = 0.25 * f64::from(account.luck.exact_games < account.games);
        let deviations = account.luck.squared_deviations as f64 / FIXED_POINT + guard;
        let is_independent = !self.field.entries[entrant].meets_learner;
        (account.luck.games == account.games && account.luck.adjusted_games > 0)
            .then(|| Estimate::of_adjusted_mean(batches, deviations, is_independent))
    }

    fn ratings(&self) -> Vec<Estimate> {
        let (count, tally) = (self.field.entries.len(), &self.tally);
        let has_learners = self.field.entries.iter().any(|entry| entry.meets_learner);
        let of_batch = |batch| {
            DMatrix::from_fn(count, count, |a, b| {
                tally.meetings(batch, a, b).ahead as f64
            })
        };
        let mut batches: Vec<DMatrix<f64>> = (0..BATCHES).map(of_batch).collect();
        let wins: DMatrix<f64> = batches.iter().sum();
        let is_independent = !has_learners && self.field.players == 2;
        batches.retain(|batch| !is_independent && batch.sum() > 0.0);
        let (ratings, margins) = (bradley_terry(&wins), elo_margins(&wins, &batches));
        let estimate = |(&rating, &margin)| Estimate::around(rating, margin);
        ratings.iter().zip(&margins).map(estimate).collect()
    }
}
