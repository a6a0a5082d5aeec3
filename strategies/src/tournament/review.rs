//! What a contest shows of one bot, besides its standing.

use std::collections::BTreeMap;

use parlor_spoof::Rules;

use super::mistakes::Example;
use super::table_games::Played;
use crate::empirical::Tells;
use crate::{Fault, FaultKind, Tell};

const EXAMPLES: usize = 4;

/// One bot's habits, forfeits and mistakes.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Review {
    /// The rounds that it played itself.
    pub rounds: u64,
    /// Its habits, the most significant first.
    pub tells: Vec<Tell>,
    /// For each of those, the table where it cost the most a round, and the habit as it showed there.
    pub costliest_tables: Vec<Option<(usize, Tell)>>,
    /// For each kind of forfeit, the first one and their number. The commonest kind comes first.
    pub forfeits: Vec<(Fault, u64)>,
    /// A few games from different tables, those with the costliest mistakes first.
    pub examples: Vec<Example>,
}

#[derive(Clone, Default)]
pub(super) struct Reviewer {
    rounds: u64,
    tells: Tells,
    costliest: BTreeMap<&'static str, (usize, Tell)>,
    forfeits: BTreeMap<Option<FaultKind>, (Fault, u64)>,
    pub examples: Vec<Example>,
}

impl Reviewer {
    pub fn start_afresh(&mut self) {
        self.tells.forget_last_round();
    }

    pub fn watch(&mut self, played: &Played, seat: usize, rules: &Rules) {
        let forfeit = played.outcome.forfeits.iter().find(|it| it.seat == seat);
        for round in played
            .rounds
            .iter()
            .take(forfeit.map_or(usize::MAX, |it| it.round as usize))
        {
            if let Some(position) = round.position(seat) {
                self.tells.add(round, position, rules.calls);
                self.rounds += 1;
            }
        }
        if let Some(forfeit) = forfeit {
            self.add_forfeits(&forfeit.fault, 1);
            self.start_afresh();
        }
    }

    fn add_forfeits(&mut self, fault: &Fault, count: u64) {
        let known = self.forfeits.entry(fault.diagnosis().map(|it| it.kind));
        known.or_insert_with(|| (fault.clone(), 0)).1 += count;
    }

    /// Adds what was seen at one `table`.
    pub fn merge(&mut self, other: Self, table: usize) {
        let cost = |tell: &Tell| tell.rounds_lost / tell.chances as f64;
        for tell in other.tells.significant() {
            if (self.costliest.get(tell.habit)).is_none_or(|it| cost(&it.1) < cost(&tell)) {
                self.costliest.insert(tell.habit, (table, tell));
            }
        }
        self.rounds += other.rounds;
        self.tells.merge(&other.tells);
        (other.forfeits.values()).for_each(|(fault, count)| self.add_forfeits(fault, *count));
        self.examples.extend(other.examples);
        self.examples.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        self.examples.truncate(EXAMPLES);
    }

    pub fn into_review(mut self) -> Review {
        let tells = self.tells.significant();
        let mut forfeits = Vec::from_iter(self.forfeits.into_values());
        forfeits.sort_by_key(|it| std::cmp::Reverse(it.1));
        Review {
            rounds: self.rounds,
            costliest_tables: tells
                .iter()
                .map(|it| self.costliest.remove(it.habit))
                .collect(),
            tells,
            forfeits,
            examples: self.examples,
        }
    }
}
