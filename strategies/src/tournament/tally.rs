//! Running totals. They are whole numbers, so the order of adding cannot change them.

use serde::{Deserialize, Serialize};

/// Every value is a whole number of sixtieths, as a prize is shared among at most six.
pub(super) const SHARES: u64 = 60;
/// The games are split into this many batches, whose spread shows how far they are dependent.
pub(super) const BATCHES: usize = 12;

pub(super) fn shares(value: f64) -> u64 {
    (value * SHARES as f64 + 0.5) as u64
}

/// How one entrant did in the contests that it shared with another. A contest is a game or a match.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(from = "[u64; 3]", into = "[u64; 3]")]
pub(super) struct Meetings {
    pub contests: u64,
    pub shares: u64,
    pub ahead: u64,
}

impl From<[u64; 3]> for Meetings {
    fn from([contests, shares, ahead]: [u64; 3]) -> Self {
        Self {
            contests,
            shares,
            ahead,
        }
    }
}

impl From<Meetings> for [u64; 3] {
    fn from(meetings: Meetings) -> Self {
        [meetings.contests, meetings.shares, meetings.ahead]
    }
}

impl Meetings {
    fn add(&mut self, other: Self) {
        self.contests += other.contests;
        self.shares += other.shares;
        self.ahead += other.ahead;
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Account {
    pub games: u64,
    pub forfeits: u64,
    /// The cause of the earliest forfeit, with the number of its sitting.
    pub first_fault: Option<(u64, String)>,
}

/// Totals by entrant, or within one sitting by place at the table.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Tally {
    pub accounts: Vec<Account>,
    /// By batch, entrant and rival. With itself as the rival, an entrant's own totals.
    meetings: Vec<Meetings>,
    pub rounds: u64,
}

impl Tally {
    pub fn new(entrants: usize) -> Self {
        Self {
            accounts: vec![Account::default(); entrants],
            meetings: vec![Meetings::default(); BATCHES * entrants * entrants],
            rounds: 0,
        }
    }

    /// Whether a stored tally has the right size, and room to be added to.
    pub fn is_for(&self, entrants: usize) -> bool {
        let counts = self
            .meetings
            .iter()
            .flat_map(|&meetings| <[u64; 3]>::from(meetings));
        let accounts = self
            .accounts
            .iter()
            .flat_map(|account| [account.games, account.forfeits]);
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

    pub fn meetings(&self, batch: usize, entrant: usize, rival: usize) -> Meetings {
        self.meetings[self.index(batch, entrant, rival)]
    }

    /// `shares` is what each place at the table got.
    pub fn add_contest(&mut self, batch: usize, shares: &[u64]) {
        let start = self.index(batch, 0, 0);
        for (row, &own) in self.meetings[start..]
            .chunks_exact_mut(shares.len())
            .zip(shares)
        {
            for (meetings, &rivals) in row.iter_mut().zip(shares) {
                meetings.add(Meetings {
                    contests: 1,
                    shares: own,
                    ahead: u64::from(own > rivals),
                });
            }
        }
    }

    /// Adds other totals, such as a sitting's, where `entrants` has the entrant at each place.
    pub fn add(&mut self, sitting: &Self, entrants: &[usize]) {
        self.rounds += sitting.rounds;
        for (place, (part, &entrant)) in sitting.accounts.iter().zip(entrants).enumerate() {
            let sum = &mut self.accounts[entrant];
            sum.games += part.games;
            sum.forfeits += part.forfeits;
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
                        self.meetings[index].add(sitting.meetings(batch, place, other_place));
                    }
                }
            }
        }
    }
}
