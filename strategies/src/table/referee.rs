//! Playing one game, and holding the bots to the rules.

use parlor_spoof::{CallSet, MAX_SEATS, Rules, SeatOutcome, State};

use crate::{Bot, BotRng, Fault, GameStart, Round, Turn, View};

/// A bot at a table.
pub(crate) struct Player {
    bot: Box<dyn Bot>,
    pub rng: BotRng,
    pub identity: usize,
}

impl Player {
    /// `key` seeds the player's generator, together with its identity.
    pub fn new(bot: Box<dyn Bot>, identity: usize, key: [u64; 4]) -> Self {
        let rng = BotRng::at_table(key, identity);
        Self { bot, rng, identity }
    }
}

/// How a game ended.
pub(crate) struct Outcome {
    /// By seat.
    pub values: [f64; MAX_SEATS],
    /// The seat that broke the rules, and how.
    pub forfeit: Option<(usize, Fault)>,
}

/// Plays a game in which `opener` opens, and shows each round to `watch`. `rules.start` is dealt
/// leftwards from the opener. Whoever is still in after `max_rounds` gets 0.
pub(crate) fn play(
    rules: &Rules,
    players: &mut [Player],
    opener: usize,
    max_rounds: u64,
    mut watch: impl FnMut(&Round),
) -> Outcome {
    let count = players.len();
    let seats = std::array::from_fn(|position| match opener + position {
        seat if seat < count => seat,
        seat => seat - count,
    });
    let mut position = Position::new(rules.start, seats);
    let identities: [usize; MAX_SEATS] =
        std::array::from_fn(|seat| players.get(seat).map_or(0, |player| player.identity));
    for (seat, player) in players.iter_mut().enumerate() {
        let start = GameStart {
            rules,
            seat,
            tokens: &position.tokens_by_seat[..count],
            identities: &identities[..count],
        };
        player.bot.start(&start, &mut player.rng);
    }
    let mut outcome = Outcome {
        values: [0.0; MAX_SEATS],
        forfeit: None,
    };
    for _ in 0..max_rounds {
        let round = match position.play_round(rules, players) {
            Ok(round) => round,
            Err((offender, fault)) => {
                // The game stops, and the others still in share what was left to win.
                let others = position.order().iter().filter(|&&seat| seat != offender);
                let share = match rules.has_one_winner() {
                    true => 1.0 / others.clone().count() as f64,
                    false => 1.0,
                };
                others.for_each(|&seat| outcome.values[seat] = share);
                outcome.forfeit = Some((offender, fault));
                break;
            }
        };
        watch(&round);
        for player in players.iter_mut() {
            player.bot.reveal(&round);
        }
        let transition = rules.after_round(position.state, round.winning_position());
        let mut seats = position.seats;
        for (place, &seat) in position.order().iter().enumerate() {
            match transition.seat_outcome(place) {
                SeatOutcome::Done(value) => outcome.values[seat] = value,
                SeatOutcome::Seat(next_place) => seats[next_place] = seat,
            }
        }
        let Some(state) = transition.next() else {
            break;
        };
        position = Position::new(state, seats);
    }
    for player in players {
        player.bot.end(&outcome.values[..count]);
    }
    outcome
}

/// The table between rounds.
struct Position {
    state: State,
    /// The seat at each place in the calling order.
    seats: [usize; MAX_SEATS],
    tokens_by_seat: [u8; MAX_SEATS],
}

impl Position {
    fn new(state: State, seats: [usize; MAX_SEATS]) -> Self {
        let mut tokens_by_seat = [0; MAX_SEATS];
        for (&seat, &count) in seats.iter().zip(state.tokens()) {
            tokens_by_seat[seat] = count;
        }
        Self {
            state,
            seats,
            tokens_by_seat,
        }
    }

    /// The seats still in, in calling order.
    fn order(&self) -> &[usize] {
        &self.seats[..self.state.players()]
    }

    /// Fails with the seat that forfeits.
    fn play_round(&self, rules: &Rules, players: &mut [Player]) -> Result<Round, (usize, Fault)> {
        let (table_size, state) = (players.len(), self.state);
        let view = |position: usize| View {
            seat: self.seats[position],
            tokens: &self.tokens_by_seat[..table_size],
            opener: self.seats[0],
            state,
            position,
        };
        let (mut hands, mut calls) = ([0; MAX_SEATS], [0; MAX_SEATS]);
        for (position, &seat) in self.order().iter().enumerate() {
            let Player { bot, rng, .. } = &mut players[seat];
            let hand = (bot.hide(&view(position), rng)).map_err(|fault| (seat, fault))?;
            let held = self.tokens_by_seat[seat];
            if hand > held {
                return Err((seat, Fault(format!("hid {hand} tokens, holding {held}"))));
            } else if hand == 0 && state.is_starred() {
                return Err((
                    seat,
                    Fault::new("hid nothing, which the first round forbids"),
                ));
            }
            hands[position] = hand;
        }
        let mut taken = CallSet::default();
        for (position, &seat) in self.order().iter().enumerate() {
            let Player { bot, rng, .. } = &mut players[seat];
            let hand = hands[position];
            let legal = rules.calls.legal(state, position, hand, taken);
            let turn = Turn {
                view: view(position),
                hand,
                calls: &calls[..position],
                legal,
            };
            let call = bot.call(&turn, rng).map_err(|fault| (seat, fault))?;
            if !legal.contains(call) {
                return Err((seat, Fault(format!("called {call}, which was not legal"))));
            }
            (calls[position], taken) = (call, taken.with(call));
        }
        Ok(Round {
            state,
            table_size,
            seats: self.seats,
            hands,
            calls,
        })
    }
}
