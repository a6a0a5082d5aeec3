//! Playing one game, and holding the bots to the rules.

use parlor_spoof::{CallSet, Ending, Fate, MAX_PLAYERS, Rules, State};

use crate::{Bot, BotRng, Fault, GameStart, Reveal, Turn, View};

/// A bot in its seat.
pub(crate) struct Player {
    pub bot: Box<dyn Bot>,
    pub rng: BotRng,
}

/// How a game ended.
pub(crate) struct GameRecord {
    /// By seat.
    pub values: [f64; MAX_PLAYERS],
    /// The seat that broke the rules, and how.
    pub forfeit: Option<(usize, Fault)>,
}

/// Plays a game in which `opener` opens. `rules.start` is dealt leftwards from there.
/// Whoever is still in after `max_rounds` gets 0.
pub(crate) fn play(
    rules: &Rules,
    players: &mut [Player],
    opener: usize,
    max_rounds: u64,
) -> GameRecord {
    let count = players.len();
    let mut table = Table {
        state: rules.start,
        seats: std::array::from_fn(|position| (opener + position) % count),
    };
    let tokens = table.tokens_by_seat();
    for (seat, player) in players.iter_mut().enumerate() {
        let start = GameStart {
            rules,
            seat,
            tokens: &tokens[..count],
        };
        player.bot.start(&start, &mut player.rng);
    }
    let mut record = GameRecord {
        values: [0.0; MAX_PLAYERS],
        forfeit: None,
    };
    for _ in 0..max_rounds {
        let winner = match table.play_round(rules, players) {
            Ok(winner) => winner,
            Err((offender, fault)) => {
                // The game stops, and the others still in share what was left to win.
                let others = table.order().iter().filter(|&&seat| seat != offender);
                let shares_one_win = rules.ending == Ending::FirstOut || rules.single_round;
                let share = if shares_one_win {
                    1.0 / others.clone().count() as f64
                } else {
                    1.0
                };
                others.for_each(|&seat| record.values[seat] = share);
                record.forfeit = Some((offender, fault));
                break;
            }
        };
        let transition = rules.after_round(table.state, winner);
        let mut seats = table.seats;
        for (position, &seat) in table.order().iter().enumerate() {
            match transition.fate(position) {
                Fate::Done(value) => record.values[seat] = value,
                Fate::Seat(next_position) => seats[next_position] = seat,
            }
        }
        let Some(state) = transition.next() else {
            break;
        };
        table = Table { state, seats };
    }
    players
        .iter_mut()
        .for_each(|player| player.bot.end(&record.values[..count]));
    record
}

struct Table {
    state: State,
    /// The seat at each position of `state`.
    seats: [usize; MAX_PLAYERS],
}

impl Table {
    /// The seats still in, in calling order.
    fn order(&self) -> &[usize] {
        &self.seats[..self.state.players()]
    }

    fn tokens_by_seat(&self) -> [u8; MAX_PLAYERS] {
        let mut tokens = [0; MAX_PLAYERS];
        for (&seat, &count) in self.order().iter().zip(self.state.tokens()) {
            tokens[seat] = count;
        }
        tokens
    }

    /// The winner's position in the calling order, or the seat that forfeits.
    fn play_round(
        &self,
        rules: &Rules,
        players: &mut [Player],
    ) -> Result<Option<usize>, (usize, Fault)> {
        let (count, opener, state) = (players.len(), self.seats[0], self.state);
        let tokens = self.tokens_by_seat();
        let (mut hands, mut calls_by_seat) = ([None; MAX_PLAYERS], [None; MAX_PLAYERS]);
        let view = |position: usize| View {
            seat: self.seats[position],
            tokens: &tokens[..count],
            opener,
            state,
            position,
        };
        for (position, &seat) in self.order().iter().enumerate() {
            let Player { bot, rng } = &mut players[seat];
            let hand = bot
                .hide(&view(position), rng)
                .map_err(|fault| (seat, fault))?;
            if hand > tokens[seat] {
                return Err((
                    seat,
                    Fault(format!("hid {hand} tokens, holding {}", tokens[seat])),
                ));
            }
            hands[seat] = Some(hand);
        }
        let (mut calls, mut taken) = ([0; MAX_PLAYERS], CallSet::default());
        for (position, &seat) in self.order().iter().enumerate() {
            let Player { bot, rng } = &mut players[seat];
            let hand = hands[seat].unwrap_or_default();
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
            (calls[position], calls_by_seat[seat], taken) = (call, Some(call), taken.with(call));
        }
        let total: u8 = hands.iter().flatten().sum();
        let winner = calls[..state.players()]
            .iter()
            .position(|&call| call == total);
        let reveal = Reveal {
            hands: &hands[..count],
            calls: &calls_by_seat[..count],
            opener,
            winner: winner.map(|position| self.seats[position]),
        };
        players
            .iter_mut()
            .for_each(|player| player.bot.reveal(&reveal));
        Ok(winner)
    }
}
