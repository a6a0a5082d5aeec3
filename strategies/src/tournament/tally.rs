//! Running totals. They are integers, so the order of adding cannot change them.

use serde::{Deserialize, Serialize};

use crate::rating::Sample;

/// Every value at a table of `players` is a whole number of 1 / this, however a prize is shared.
pub(super) fn shares_of_a_win(players: usize) -> u64 {
    if players <= 6 { 60 } else { 27_720 }
}

/// The games are split into this many batches, for intervals by the method of batch means.
pub(super) const BATCHES: usize = 12;

/// How one entrant did in the contests that it shared with another. A contest is a game or a match.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "[u64; 3]", into = "[u64; 3]")]
pub(super) struct PairTotals {
    pub contests: u64,
    /// The sum of its values, in units of 1 / [`shares_of_a_win`].
    pub shares: u64,
    /// The contests in which it finished strictly ahead of the other.
    pub ahead: u64,
}

impl From<[u64; 3]> for PairTotals {
    fn from([contests, shares, ahead]: [u64; 3]) -> Self {
        Self {
            contests,
            shares,
            ahead,
        }
    }
}

impl From<PairTotals> for [u64; 3] {
    fn from(meetings: PairTotals) -> Self {
        [meetings.contests, meetings.shares, meetings.ahead]
    }
}

impl PairTotals {
    fn add(&mut self, other: Self) {
        self.contests += other.contests;
        self.shares += other.shares;
        self.ahead += other.ahead;
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct EntrantTotals {
    pub games: u64,
    pub forfeits: u64,
    /// The cause of the earliest forfeit, with the number of its work unit.
    pub first_fault: Option<(u64, String)>,
    #[serde(default)]
    pub unfinished: u64,
    #[serde(default)]
    pub luck: LuckTotals,
}

/// The sums of [`LuckTotals`] are in units of 1 / this.
pub(super) const FIXED_POINT: f64 = (1 << 26) as f64;

/// What turns an entrant's score into one with less luck in it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct LuckTotals {
    /// The games that these totals cover.
    pub games: u64,
    /// Those of them that were adjusted at all, and those that were replaced by their exact value.
    pub adjusted_games: u64,
    pub exact_games: u64,
    /// By batch.
    pub corrections: [i64; BATCHES],
    /// Of the adjusted values, from the mean of their work unit.
    pub squared_deviations: i64,
}

impl LuckTotals {
    fn add(&mut self, other: &Self) {
        self.games = self.games.saturating_add(other.games);
        self.adjusted_games = self.adjusted_games.saturating_add(other.adjusted_games);
        self.exact_games = self.exact_games.saturating_add(other.exact_games);
        self.squared_deviations = self
            .squared_deviations
            .saturating_add(other.squared_deviations);
        for (sum, part) in self.corrections.iter_mut().zip(other.corrections) {
            *sum = sum.saturating_add(part);
        }
    }
}

/// Totals by entrant, or within one work unit by place at the table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Tally {
    pub accounts: Vec<EntrantTotals>,
    /// By batch, entrant and rival. With itself as the rival, an entrant's own totals.
    meetings: Vec<PairTotals>,
    pub rounds: u64,
}

impl Tally {
    pub fn new(entrants: usize) -> Self {
        Self {
            accounts: vec![EntrantTotals::default(); entrants],
            meetings: vec![PairTotals::default(); BATCHES * entrants * entrants],
            rounds: 0,
        }
    }

    /// Whether a stored tally has the right size, and counts too small to overflow when added.
    pub fn is_for(&self, entrants: usize) -> bool {
        let counts = self
            .meetings
            .iter()
            .flat_map(|&meetings| <[u64; 3]>::from(meetings));
        let accounts = self
            .accounts
            .iter()
            .flat_map(|account| [account.games, account.forfeits, account.unfinished]);
        self.accounts.len() == entrants
            && self.meetings.len() == BATCHES * entrants * entrants
            && counts
                .chain(accounts)
                .chain([self.rounds])
                .all(|count| count < 1 << 58)
    }

    /// Whether the totals of a finished tournament could have come from one.
    pub fn is_sound(&self) -> bool {
        let entrants = 0..self.accounts.len();
        let agree = |batch, a, b| {
            let (own, rivals) = (self.meetings(batch, a, b), self.meetings(batch, b, a));
            own.contests == rivals.contests && own.ahead + rivals.ahead <= own.contests
        };
        let is_sound = |a: usize| {
            (0..BATCHES).any(|batch| self.meetings(batch, a, a).contests > 0)
                && (0..BATCHES).all(|batch| entrants.clone().all(|b| agree(batch, a, b)))
        };
        entrants.len() > 1 && entrants.clone().all(is_sound)
    }

    fn index(&self, batch: usize, entrant: usize, rival: usize) -> usize {
        (batch * self.accounts.len() + entrant) * self.accounts.len() + rival
    }

    pub fn meetings(&self, batch: usize, entrant: usize, rival: usize) -> PairTotals {
        self.meetings[self.index(batch, entrant, rival)]
    }

    /// An entrant's values at tables of `players`, by batch.
    pub fn scores(&self, entrant: usize, players: usize) -> impl Iterator<Item = Sample> {
        let own = (0..BATCHES).map(move |batch| self.meetings(batch, entrant, entrant));
        own.map(move |own| Sample {
            sum: own.shares as f64 / shares_of_a_win(players) as f64,
            count: own.contests as f64,
        })
    }

    /// `shares` is what each place at the table got.
    pub fn add_contest(&mut self, batch: usize, shares: &[u64]) {
        let start = self.index(batch, 0, 0);
        for (row, &own) in self.meetings[start..]
            .chunks_exact_mut(shares.len())
            .zip(shares)
        {
            for (meetings, &rivals) in row.iter_mut().zip(shares) {
                meetings.add(PairTotals {
                    contests: 1,
                    shares: own,
                    ahead: u64::from(own > rivals),
                });
            }
        }
    }

    /// Adds other totals, such as a work unit's, where `entrants` has the entrant at each place.
    pub fn add(&mut self, unit: &Self, entrants: &[usize]) {
        self.rounds += unit.rounds;
        for (place, (part, &entrant)) in unit.accounts.iter().zip(entrants).enumerate() {
            let sum = &mut self.accounts[entrant];
            sum.games += part.games;
            sum.forfeits += part.forfeits;
            sum.unfinished += part.unfinished;
            sum.luck.add(&part.luck);
            let faults = sum
                .first_fault
                .take()
                .into_iter()
                .chain(part.first_fault.clone());
            sum.first_fault = faults.min_by_key(|fault| fault.0);
            for (other_place, &rival) in entrants.iter().enumerate() {
                // An entrant with two seats is not its own rival.
                if (rival == entrant) == (other_place == place) {
                    for batch in 0..BATCHES {
                        let index = self.index(batch, entrant, rival);
                        self.meetings[index].add(unit.meetings(batch, place, other_place));
                    }
                }
            }
        }
    }
}
