//! What each result of a round is worth to the players of one table, learnt from its earlier games.
//!
//! An equilibrium's values would misjudge a lead that a weak player is sure to throw away.

use parlor_spoof::{MAX_PLAYERS, Rules, SeatOutcome, State};
use rustc_hash::FxHashMap;

pub(super) type ByPlace = [f64; MAX_PLAYERS];
/// By the winner's position, and then for a draw.
pub(super) type ByWinner = [f64; MAX_PLAYERS + 1];

/// A state, and the place of the player at each of its positions.
type Seating = (State, [u8; MAX_PLAYERS]);

/// In a state, each player's rate of winning rounds anywhere counts as this many rounds there.
const PRIOR_ROUNDS: f64 = 2.0;

struct Node {
    seating: Seating,
    rounds: f64,
    wins: ByWinner,
    /// By result: what is paid at once, and the node that follows.
    results: Vec<(ByPlace, Option<usize>)>,
    /// These two hold while `edition` is the current one.
    value: Option<ByPlace>,
    payoffs: Vec<ByPlace>,
    edition: u32,
}

pub(super) struct LearntValues {
    rules: Rules,
    nodes: Vec<Node>,
    indices: FxHashMap<Seating, usize>,
    /// By place: the rounds won, and those played.
    records: [(f64, f64); MAX_PLAYERS],
    games: u64,
}

impl LearntValues {
    pub fn new(rules: Rules) -> Self {
        Self {
            rules,
            nodes: Vec::new(),
            indices: FxHashMap::default(),
            records: [(1.0, 2.0 * rules.start.players() as f64); MAX_PLAYERS],
            games: 0,
        }
    }

    /// Returns the payoffs of each result, which do not depend on `winners`, and then learns from those.
    pub fn observe(
        &mut self,
        state: State,
        order: impl Iterator<Item = usize>,
        winners: &ByWinner,
    ) -> &[ByPlace] {
        let mut places = [0; MAX_PLAYERS];
        (places.iter_mut().zip(order)).for_each(|(it, place)| *it = place as u8);
        let index = self.index((state, places));
        self.refresh(index);
        if self.nodes[index].payoffs.is_empty() {
            let payoffs = (0..=state.players()).map(|it| self.payoff(index, it));
            self.nodes[index].payoffs = payoffs.collect();
        }
        let node = &mut self.nodes[index];
        node.rounds += 1.0;
        for (position, &place) in places[..state.players()].iter().enumerate() {
            let (won, played) = &mut self.records[usize::from(place)];
            (*won, *played) = (*won + winners[position], *played + 1.0);
            node.wins[position] += winners[position];
        }
        &node.payoffs
    }

    pub fn end_game(&mut self) {
        self.games += 1;
    }

    fn index(&mut self, seating: Seating) -> usize {
        if let Some(&known) = self.indices.get(&seating) {
            return known;
        }
        let (index, (state, places)) = (self.nodes.len(), seating);
        self.indices.insert(seating, index);
        self.nodes.push(Node {
            seating,
            rounds: 0.0,
            wins: ByWinner::default(),
            results: Vec::new(),
            value: None,
            payoffs: Vec::new(),
            edition: 0,
        });
        for winner in (0..state.players()).map(Some).chain([None]) {
            let transition = self.rules.after_round(state, winner);
            let (mut paid, mut next) = (ByPlace::default(), [0; MAX_PLAYERS]);
            for (position, &place) in places[..state.players()].iter().enumerate() {
                match transition.seat_outcome(position) {
                    SeatOutcome::Done(value) => paid[usize::from(place)] = value,
                    SeatOutcome::Seat(position) => next[position] = place,
                }
            }
            let next = transition.next().map(|state| self.index((state, next)));
            self.nodes[index].results.push((paid, next));
        }
        index
    }

    /// Values are worked out anew each time that the games have doubled.
    fn refresh(&mut self, index: usize) {
        let (node, edition) = (&mut self.nodes[index], (self.games + 1).ilog2());
        if std::mem::replace(&mut node.edition, edition) != edition {
            node.value = None;
            node.payoffs.clear();
        }
    }

    fn payoff(&mut self, index: usize, result: usize) -> ByPlace {
        let (paid, next) = self.nodes[index].results[result];
        let later = next.map(|it| self.value(it)).unwrap_or_default();
        std::array::from_fn(|place| paid[place] + later[place])
    }

    fn win_chance(&self, index: usize, position: usize) -> f64 {
        let node = &self.nodes[index];
        let (won, played) = self.records[usize::from(node.seating.1[position])];
        (node.wins[position] + PRIOR_ROUNDS * won / played) / (node.rounds + PRIOR_ROUNDS)
    }

    fn value(&mut self, start: usize) -> ByPlace {
        self.refresh(start);
        if let Some(known) = self.nodes[start].value {
            return known;
        }
        // One lap of draws is enough, since the next would be the same.
        let players = self.nodes[start].seating.0.players();
        let (mut index, mut sum, mut decided) = (start, ByPlace::default(), 0.0);
        for _ in 0..players {
            let reach = f64::max(1.0 - decided, 0.0);
            for position in 0..players {
                let (weight, payoff) = (
                    reach * self.win_chance(index, position),
                    self.payoff(index, position),
                );
                (sum.iter_mut().zip(payoff)).for_each(|(sum, it)| *sum += weight * it);
                decided += weight;
            }
            index = self.nodes[index].results[players].1.unwrap_or(index);
        }
        *self.nodes[start].value.insert(sum.map(|it| it / decided))
    }
}
