//! Telling one opponent from another as the opening moves and seats change.

use parlor_spoof::MAX_SEATS;

use crate::{GameStart, Round, View};

/// Who sits where in the game being played.
#[derive(Default)]
pub(crate) struct Seating {
    pub own_seat: usize,
    pub identities: [usize; MAX_SEATS],
}

impl Seating {
    pub fn of(start: &GameStart) -> Self {
        Self {
            own_seat: start.seat,
            identities: std::array::from_fn(|seat| *start.identities.get(seat).unwrap_or(&0)),
        }
    }

    /// The identity at each place in the calling order.
    pub fn callers(&self, view: &View) -> Vec<usize> {
        view.order().map(|seat| self.identities[seat]).collect()
    }

    /// The place in the calling order and the identity of each opponent who played `round`.
    pub fn opponents(&self, round: &Round) -> impl Iterator<Item = (usize, usize)> {
        (round.seats().iter().enumerate())
            .filter(|&(_, &seat)| seat != self.own_seat)
            .map(|(position, &seat)| (position, self.identities[seat]))
    }
}
