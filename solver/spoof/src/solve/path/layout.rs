//! Where one round's probabilities and derivatives are stored in flat vectors.

use std::ops::Range;

use rand::{Rng, RngExt};

use crate::policy::Node;
use crate::sums::normalise;
use crate::{CallSet, Calls, MAX_PLAYERS, RoundPolicy, State};

/// In a row of derivatives: the Newton step's own column, and that of the barrier's logarithm.
pub(super) const RESIDUAL: usize = 0;
pub(super) const BARRIER: usize = 1;

/// Where things are in a round's vectors.
///
/// A vector over actions holds the fists, then every public state in depth-first order, each as
/// `call * hands + hand`. A row of derivatives has [`RESIDUAL`], [`BARRIER`], each seat's draw
/// value and each fist chance, which are the *shared* columns, and then one for each entry of the
/// public state's reach.
pub(super) struct Layout {
    pub state: State,
    pub players: usize,
    pub totals: usize,
    /// For each seat, how many sums the earlier hands can have.
    pub sums: [usize; MAX_PLAYERS + 1],
    /// For each seat, the actions in one of its public states and all below it.
    subtree: [usize; MAX_PLAYERS + 1],
    /// The barrier's weight on each action; 0 on those that are not legal.
    pub weights: Vec<f64>,
}

impl Layout {
    /// The barrier weights are random. With equal ones, the game's symmetry between hiding few and
    /// many tokens would put bifurcations on the path.
    pub fn new(state: State, rule: Calls, rng: &mut impl Rng) -> Self {
        let (players, totals) = (state.players(), usize::from(state.total()) + 1);
        let (mut sums, mut subtree) = ([1; MAX_PLAYERS + 1], [0; MAX_PLAYERS + 1]);
        for seat in 0..players {
            sums[seat + 1] = sums[seat] + state.hands(seat) - 1;
            let back = players - 1 - seat;
            subtree[back] = totals * state.hands(back) + (totals - back) * subtree[back + 1];
        }
        let mut layout = Self {
            state,
            players,
            totals,
            sums,
            subtree,
            weights: Vec::new(),
        };
        let mut weights = vec![1.0; layout.opening() + subtree[0]];
        layout.for_each_public_state(&mut |at, taken| {
            let seat = taken.len();
            for (index, weight) in weights[at].iter_mut().enumerate() {
                let (call, hand) = (index / state.hands(seat), index % state.hands(seat));
                let is_legal = rule
                    .legal(state, seat, hand as u8, taken)
                    .contains(call as u8);
                *weight = f64::from(is_legal);
            }
        });
        weights
            .iter_mut()
            .for_each(|weight| *weight *= rng.random_range(0.5..1.5));
        layout.weights = weights;
        layout
    }

    /// The indices of one seat's fist chances.
    pub fn fist(&self, seat: usize) -> Range<usize> {
        self.sums[seat] - 1 + seat..self.sums[seat + 1] + seat
    }

    /// The indices of the empty fists, if those are forbidden.
    pub fn forbidden_fists(&self) -> impl Iterator<Item = usize> {
        let seats = (0..self.players).filter(|_| self.state.is_starred());
        seats.map(|seat| self.fist(seat).start)
    }

    /// The index of the opener's public state, which is also the number of fist chances.
    pub fn opening(&self) -> usize {
        self.fist(self.players - 1).end
    }

    pub fn draw_column(&self, seat: usize) -> usize {
        2 + seat
    }

    pub fn fist_column(&self, index: usize) -> usize {
        2 + self.players + index
    }

    pub fn shared(&self) -> usize {
        self.fist_column(self.opening())
    }

    /// The length of a row of derivatives at `seat`.
    pub fn width(&self, seat: usize) -> usize {
        self.shared() + self.sums[seat]
    }

    /// The indices of the public state of `seat` that starts at `start`.
    pub fn public_state(&self, start: usize, seat: usize) -> Range<usize> {
        start..start + self.totals * self.state.hands(seat)
    }

    /// Each free call of a public state, with where the next public state starts.
    pub fn branches(
        &self,
        start: usize,
        taken: CallSet,
    ) -> impl Iterator<Item = (u8, usize)> + use<> {
        let (first, stride) = (
            self.public_state(start, taken.len()).end,
            self.subtree[taken.len() + 1],
        );
        let free = CallSet::between(0, self.state.total()).without(taken);
        free.iter()
            .enumerate()
            .map(move |(rank, call)| (call, first + rank * stride))
    }

    fn for_each_public_state(&self, visitor: &mut impl FnMut(Range<usize>, CallSet)) {
        let mut pending = vec![(self.opening(), CallSet::default())];
        while let Some((start, taken)) = pending.pop() {
            visitor(self.public_state(start, taken.len()), taken);
            if taken.len() + 1 < self.players {
                pending.extend(
                    self.branches(start, taken)
                        .map(|(call, next)| (next, taken.with(call))),
                );
            }
        }
    }

    /// Scales each information set's weights to sum to 1.
    pub fn normalise(&self, chances: &mut [f64]) {
        (0..self.players).for_each(|seat| normalise(&mut chances[self.fist(seat)]));
        self.for_each_public_state(&mut |at, taken| {
            let (public_state, hands) = (&mut chances[at], self.state.hands(taken.len()));
            for hand in 0..hands {
                let scale = 1.0 / public_state[hand..].iter().step_by(hands).sum::<f64>();
                public_state[hand..]
                    .iter_mut()
                    .step_by(hands)
                    .for_each(|chance| *chance *= scale);
            }
        });
    }

    pub fn policy(&self, chances: &[f64]) -> RoundPolicy {
        let fist = |seat| {
            let mut fist = chances[self.fist(seat)].to_vec();
            if self.state.is_starred() {
                fist[0] = 0.0;
                normalise(&mut fist);
            }
            fist
        };
        let fists = (0..self.players).map(fist).collect();
        RoundPolicy::new(
            self.state,
            fists,
            self.node(chances, self.opening(), CallSet::default()),
        )
    }

    fn node(&self, chances: &[f64], start: usize, taken: CallSet) -> Option<Node> {
        (taken.len() < self.players).then(|| {
            let hands = self.state.hands(taken.len());
            Node::new(self.branches(start, taken).map(|(call, next)| {
                (
                    call,
                    &chances[start + usize::from(call) * hands..][..hands],
                    self.node(chances, next, taken.with(call)),
                )
            }))
        })
    }
}
