//! Running totals. They are whole numbers, so the order of adding cannot change them.

use crate::Fault;

/// Every value is a whole number of sixtieths, as a prize is shared among at most six.
pub(super) const SHARES: u64 = 60;
/// The games are split into this many batches, whose spread shows how far they are dependent.
pub(super) const BATCHES: usize = 12;

pub(super) fn shares(value: f64) -> u64 {
    (value * SHARES as f64 + 0.5) as u64
}

/// How one entrant did in the contests that it shared with another. A contest is a game or a match.
#[derive(Clone, Copy, Default)]
pub(super) struct Meetings {
    pub contests: u64,
    pub shares: u64,
    pub ahead: u64,
}

impl Meetings {
    fn add(&mut self, other: Self) {
        self.contests += other.contests;
        self.shares += other.shares;
        self.ahead += other.ahead;
    }
}

#[derive(Clone, Default)]
pub(super) struct Account {
    pub games: u64,
    pub forfeits: u64,
    /// The cause of the earliest forfeit, with the number of its sitting.
    pub first_fault: Option<(u64, Fault)>,
}

/// Totals by entrant, or within one sitting by place at the table.
#[derive(Clone)]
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

    /// Adds a sitting's totals, where `entrants` has the entrant at each place.
    pub fn add_sitting(&mut self, sitting: &Self, entrants: &[usize]) {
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
