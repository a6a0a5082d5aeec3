//! Who sits at which table, and in what order.

use rand::RngExt;
use rand::seq::SliceRandom;
use rustc_hash::FxHashSet;

use crate::BotRng;
use crate::names::variant_names;

/// Which tables a tournament has. With fewer entrants than seats, some always take several.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum Schedule {
    /// Every choice of different entrants.
    #[default]
    RoundRobin,
    /// The first entrant with every choice of the others.
    Gauntlet,
    /// Every mix of at least two entrants, each taking any number of seats.
    Mixed,
}

variant_names!(Schedule {
    RoundRobin = "round-robin",
    Gauntlet = "gauntlet",
    Mixed = "mixed",
});

/// The tables that are played.
#[derive(Clone, Debug)]
pub(super) struct Tables {
    /// The entrants at each, in rising order.
    pub chosen: Vec<Vec<usize>>,
    /// Whether there were more to choose from.
    pub is_sample: bool,
}

/// The ways to fill some seats from some entrants.
struct SeatPool {
    entrants: std::ops::Range<usize>,
    seats: usize,
    repeats: Repeats,
}

#[derive(Clone, Copy, PartialEq)]
enum Repeats {
    Never,
    /// Each entrant must have a seat.
    ToFill,
    /// Any, but one entrant may not have them all.
    Freely,
}

impl Schedule {
    /// At most `limit` tables, unless more are needed to give everyone a seat.
    pub(super) fn tables(self, entrants: usize, players: usize, limit: usize, seed: u64) -> Tables {
        let fixed = usize::from(self == Self::Gauntlet);
        let pool = SeatPool {
            entrants: fixed..entrants,
            seats: players - fixed,
            repeats: match self {
                Self::Mixed => Repeats::Freely,
                _ if entrants < players => Repeats::ToFill,
                _ => Repeats::Never,
            },
        };
        let limit = limit.max(pool.entrants.len().div_ceil(pool.seats));
        let mut chosen = Vec::new();
        pool.list(&mut Vec::new(), &mut chosen, limit + 1);
        let is_sample = chosen.len() > limit;
        if is_sample {
            chosen = pool.sample(
                Vec::new(),
                |tables, _| tables >= limit,
                &mut BotRng::new(seed),
            );
        }
        if self == Self::Gauntlet {
            chosen.iter_mut().for_each(|table| table.insert(0, 0));
        }
        Tables { chosen, is_sample }
    }
}

impl Tables {
    /// Makes a sample of a round robin start with the `kept` tables, and adds tables only for the
    /// entrants that are short of them.
    pub fn continue_from(&mut self, mut kept: Vec<Vec<usize>>, entrants: usize, seed: u64) {
        let seats = self.chosen[0].len();
        if self.is_sample && entrants >= seats {
            let pool = SeatPool {
                entrants: 0..entrants,
                seats,
                repeats: Repeats::Never,
            };
            kept.retain(|table| table.is_sorted() && pool.allows(table));
            let share = self.chosen.len() * seats / entrants;
            let start = if kept.is_empty() {
                std::mem::take(&mut self.chosen)
            } else {
                kept
            };
            self.chosen = pool.sample(start, |_, fewest| fewest >= share, &mut BotRng::new(seed));
        }
    }
}

impl SeatPool {
    fn allows(&self, table: &[usize]) -> bool {
        let different = table.chunk_by(|a, b| a == b).count();
        match self.repeats {
            Repeats::Never => different == table.len(),
            Repeats::ToFill => different == self.entrants.len(),
            Repeats::Freely => different > 1,
        }
    }

    /// Adds the tables that begin with `start`, until there are `limit`.
    fn list(&self, start: &mut Vec<usize>, tables: &mut Vec<Vec<usize>>, limit: usize) {
        if start.len() == self.seats {
            return tables.extend(self.allows(start).then(|| start.clone()));
        }
        let step = usize::from(self.repeats == Repeats::Never);
        for entrant in
            start.last().map_or(self.entrants.start, |last| last + step)..self.entrants.end
        {
            if tables.len() < limit {
                start.push(entrant);
                self.list(start, tables, limit);
                start.pop();
            }
        }
    }

    /// Tables that seat everyone about equally often, and every pair together about equally often.
    /// `is_enough` takes the number of tables, and the fewest seats that an entrant has.
    fn sample(
        &self,
        mut tables: Vec<Vec<usize>>,
        is_enough: impl Fn(usize, usize) -> bool,
        rng: &mut BotRng,
    ) -> Vec<Vec<usize>> {
        let end = self.entrants.end;
        let (mut seated, mut met) = (vec![0; end], vec![vec![0; end]; end]);
        let (mut known, mut counted) = (FxHashSet::from_iter(tables.iter().cloned()), 0);
        let mut candidates: Vec<usize> = self.entrants.clone().collect();
        let mut failures = 0;
        loop {
            for table in &tables[std::mem::replace(&mut counted, tables.len())..] {
                for &entrant in table {
                    seated[entrant] += 1;
                    table.iter().for_each(|&other| met[entrant][other] += 1);
                }
            }
            if is_enough(
                tables.len(),
                seated.iter().copied().min().unwrap_or_default(),
            ) {
                return tables;
            }
            let mut table: Vec<usize> = Vec::new();
            for _ in 0..self.seats {
                candidates.shuffle(rng);
                let may_repeat = self.repeats != Repeats::Never;
                let open =
                    (candidates.iter().copied()).filter(|new| may_repeat || !table.contains(new));
                // Noise relaxes the balance when the greedy choice keeps repeating earlier tables.
                let slack = 1 + failures / 20;
                let imbalance = |&new: &usize| {
                    let again = table.iter().filter(|&&other| other == new).count();
                    let meetings: usize = table.iter().map(|&other| met[new][other]).sum();
                    (
                        seated[new] + again + rng.random_range(0..slack),
                        meetings * usize::from(failures == 0),
                    )
                };
                table.extend(open.min_by_key(imbalance));
            }
            table.sort_unstable();
            failures += 1;
            // When nearly all tables are wanted the last are hard to hit, so some are played twice.
            if self.allows(&table) && (known.insert(table.clone()) || failures > 400) {
                tables.push(table);
                failures = 0;
            }
        }
    }
}

/// Seating orders in which everyone calls right after everyone else equally often, by Walecki's
/// construction: the first player, then the others in a zigzag, from each start and in each
/// direction.
pub(super) fn orders(players: usize) -> Vec<Vec<usize>> {
    let others = players - 1;
    let mut orders: Vec<Vec<usize>> = Vec::new();
    for start in 0..others {
        let zigzag = (0..others).map(|step| match step % 2 {
            1 => 1 + (start + step.div_ceil(2)) % others,
            _ => 1 + (start + others - step / 2) % others,
        });
        let forwards: Vec<usize> = std::iter::once(0).chain(zigzag.clone()).collect();
        orders.extend([forwards, std::iter::once(0).chain(zigzag.rev()).collect()]);
    }
    orders.sort();
    orders.dedup();
    orders
}

#[cfg(test)]
mod tests {
    use super::*;

    fn all(schedule: Schedule, entrants: usize, players: usize) -> Vec<Vec<usize>> {
        let tables = schedule.tables(entrants, players, 1000, 0);
        assert!(!tables.is_sample);
        tables.chosen
    }

    #[test]
    fn each_schedule_lists_its_tables() {
        assert_eq!(all(Schedule::RoundRobin, 3, 2), [[0, 1], [0, 2], [1, 2]]);
        assert_eq!(all(Schedule::RoundRobin, 6, 3).len(), 20);
        assert_eq!(all(Schedule::RoundRobin, 2, 3), [[0, 0, 1], [0, 1, 1]]);
        assert_eq!(
            all(Schedule::Gauntlet, 4, 3),
            [[0, 1, 2], [0, 1, 3], [0, 2, 3]]
        );
        assert_eq!(all(Schedule::Gauntlet, 2, 4), [[0, 1, 1, 1]]);
        assert_eq!(all(Schedule::Mixed, 3, 3).len(), 7);
    }

    #[test]
    fn samples_seat_everyone_equally_often() {
        for (schedule, entrants, players, limit) in [
            (Schedule::RoundRobin, 20, 4, 100),
            (Schedule::RoundRobin, 256, 6, 1),
            (Schedule::RoundRobin, 6, 3, 18),
            (Schedule::RoundRobin, 3, 6, 4),
            (Schedule::Gauntlet, 13, 5, 30),
            (Schedule::Mixed, 7, 3, 50),
            (Schedule::Mixed, 2, 6, 3),
        ] {
            let tables = schedule.tables(entrants, players, limit, 5);
            assert!(tables.is_sample && tables.chosen.len() >= limit);
            let seats = tables.chosen.concat();
            let counts: Vec<usize> = (usize::from(schedule == Schedule::Gauntlet)..entrants)
                .map(|entrant| seats.iter().filter(|&&seated| seated == entrant).count())
                .collect();
            let (fewest, most) = (counts.iter().min().unwrap(), counts.iter().max().unwrap());
            assert!(
                *fewest > 0 && most - fewest <= 2,
                "{schedule:?}: {counts:?}"
            );
        }
    }

    #[test]
    fn everyone_follows_everyone_equally_often() {
        for players in 2..=12 {
            let mut follows = vec![0; players * players];
            for order in orders(players) {
                (0..players).for_each(|seat| {
                    follows[order[seat] * players + order[(seat + 1) % players]] += 1
                });
            }
            follows.retain(|&count| count > 0);
            assert_eq!(follows, vec![follows[0]; players * (players - 1)]);
        }
    }
}
