//! Running totals. They are whole numbers, so the order of adding cannot change them.

use std::collections::BTreeMap;

use nalgebra::DMatrix;

use super::{Results, Standing};
use crate::rating::{bradley_terry, wilson_interval};
use crate::referee::GameRecord;
use crate::{Entrant, Fault};

/// Every value is a whole number of sixtieths, as a prize is shared among at most six.
const SHARES: f64 = 60.0;

#[derive(Clone, Default)]
struct Account {
    games: u64,
    shares: u64,
    forfeits: u64,
    /// The earliest forfeit, by table and game.
    first_fault: Option<((usize, u64), String)>,
}

#[derive(Clone)]
pub(super) struct Tally {
    accounts: Vec<Account>,
    /// How often the first of two entrants finished ahead of the second.
    ahead: Vec<u64>,
}

impl Tally {
    pub fn new(entrants: usize) -> Self {
        Self {
            accounts: vec![Account::default(); entrants],
            ahead: vec![0; entrants * entrants],
        }
    }

    /// `seated` is the entrant in each seat, and `when` the table and game.
    pub fn add(&mut self, seated: &[usize], record: GameRecord, when: (usize, u64)) {
        let count = self.accounts.len();
        for (&entrant, &value) in seated.iter().zip(&record.values) {
            self.accounts[entrant].games += 1;
            self.accounts[entrant].shares += (value * SHARES).round() as u64;
            for (&rival, &rival_value) in seated.iter().zip(&record.values) {
                self.ahead[entrant * count + rival] += u64::from(value > rival_value);
            }
        }
        if let Some((seat, Fault(cause))) = record.forfeit {
            let account = &mut self.accounts[seated[seat]];
            account.forfeits += 1;
            account.first_fault.get_or_insert((when, cause));
        }
    }

    pub fn merge(mut self, other: Self) -> Self {
        for (sum, part) in self.accounts.iter_mut().zip(other.accounts) {
            sum.games += part.games;
            sum.shares += part.shares;
            sum.forfeits += part.forfeits;
            sum.first_fault = sum
                .first_fault
                .take()
                .into_iter()
                .chain(part.first_fault)
                .min();
        }
        self.ahead
            .iter_mut()
            .zip(other.ahead)
            .for_each(|(sum, part)| *sum += part);
        self
    }

    pub fn into_results(self, entrants: &[Entrant]) -> Results {
        let count = entrants.len();
        let ratings = bradley_terry(&DMatrix::from_fn(count, count, |a, b| {
            self.ahead[a * count + b] as f64
        }));
        let standing = |((account, label), elo): ((Account, String), f64)| {
            let score = account.shares as f64 / SHARES / account.games as f64;
            let [score_low, score_high] = wilson_interval(score, account.games);
            Standing {
                bot: label,
                games: account.games,
                score,
                score_low,
                score_high,
                elo,
                forfeits: account.forfeits,
                first_fault: account.first_fault.map(|(_, cause)| Fault(cause)),
            }
        };
        let accounts = self.accounts.into_iter().zip(distinct_labels(entrants));
        let mut standings: Vec<Standing> = accounts.zip(ratings).map(standing).collect();
        standings.sort_by(|a, b| b.score.total_cmp(&a.score));
        Results { standings }
    }
}

/// The labels, with `#2`, `#3` and so on after those that come again.
fn distinct_labels(entrants: &[Entrant]) -> impl Iterator<Item = String> {
    let mut uses: BTreeMap<&str, usize> = BTreeMap::new();
    entrants.iter().map(move |entrant| {
        match *uses
            .entry(&entrant.label)
            .and_modify(|uses| *uses += 1)
            .or_insert(1)
        {
            1 => entrant.label.clone(),
            nth => format!("{}#{nth}", entrant.label),
        }
    })
}
