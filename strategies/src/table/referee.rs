//! Playing one game, and holding the bots to the rules.

use parlor_spoof::{CallSet, MAX_SEATS, Rules, SeatOutcome, State};

use crate::{Bot, BotRng, Fault, Forfeit, GameStart, Round, Turn, View};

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
#[derive(Clone, Default)]
pub(crate) struct Outcome {
    /// By seat.
    pub values: [f64; MAX_SEATS],
    pub forfeits: Vec<Forfeit>,
    /// A bit for each seat that was still in when the rounds ran out.
    pub unfinished: u16,
}

impl Outcome {
    fn has_forfeited(&self, seat: usize) -> bool {
        self.forfeits.iter().any(|it| it.seat == seat)
    }

    /// The others still in share what was left to win.
    pub fn stop_at_forfeit(&mut self, rules: &Rules, position: &Position) {
        let mut others = position.order().to_vec();
        others.retain(|&seat| !self.has_forfeited(seat));
        let share = match rules.has_one_winner() {
            true => 1.0 / others.len() as f64,
            false => 1.0,
        };
        others
            .into_iter()
            .for_each(|seat| self.values[seat] = share);
    }

    /// The rounds have run out.
    pub fn run_out(&mut self, position: &Position) {
        self.unfinished = position.order().iter().map(|seat| 1 << seat).sum();
    }

    /// Gives their values to those whose game `round` ends. Returns the next round's position.
    pub fn after(&mut self, rules: &Rules, round: &Round) -> Option<Position> {
        let transition = rules.after_round(round.state, round.winning_position());
        let mut seats = round.seats;
        for (place, &seat) in round.seats().iter().enumerate() {
            match transition.seat_outcome(place) {
                SeatOutcome::Done(_) if self.has_forfeited(seat) => {}
                SeatOutcome::Done(value) => self.values[seat] = value,
                SeatOutcome::Seat(next_place) => seats[next_place] = seat,
            }
        }
        transition.next().map(|state| Position::new(state, seats))
    }
}

/// How games are conducted.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Referee {
    pub rules: Rules,
    /// Whoever is still in after this many gets 0.
    pub max_rounds: u64,
    /// With three or more, whether a seat that forfeits is played on at random.
    pub uses_stand_ins: bool,
}

impl Referee {
    pub fn new(rules: Rules, max_rounds: u64) -> Self {
        Self {
            rules,
            max_rounds,
            uses_stand_ins: false,
        }
    }

    /// Plays a game in which `opener` opens, and shows each round to `watch`.
    pub fn play(
        &self,
        players: &mut [Player],
        opener: usize,
        watch: impl FnMut(&Round),
    ) -> Outcome {
        let (count, position) = (players.len(), Position::first(&self.rules, opener));
        let identities: [usize; MAX_SEATS] =
            std::array::from_fn(|seat| players.get(seat).map_or(0, |player| player.identity));
        for (seat, player) in players.iter_mut().enumerate() {
            let start = GameStart {
                rules: &self.rules,
                seat,
                tokens: &position.tokens_by_seat[..count],
                identities: &identities[..count],
            };
            player.bot.start(&start, &mut player.rng);
        }
        let outcome = self.play_rounds(players, position, watch);
        for player in players {
            player.bot.end(&outcome.values[..count]);
        }
        outcome
    }

    fn play_rounds(
        &self,
        players: &mut [Player],
        mut position: Position,
        mut watch: impl FnMut(&Round),
    ) -> Outcome {
        let mut outcome = Outcome::default();
        for number in 0..self.max_rounds {
            let Some(round) = self.play_round(&position, number, players, &mut outcome) else {
                outcome.stop_at_forfeit(&self.rules, &position);
                return outcome;
            };
            watch(&round);
            for player in players.iter_mut() {
                player.bot.reveal(&round);
            }
            match outcome.after(&self.rules, &round) {
                Some(next) => position = next,
                None => return outcome,
            }
        }
        outcome.run_out(&position);
        outcome
    }

    /// `None` if a forfeit ends the game.
    fn play_round(
        &self,
        position: &Position,
        number: u64,
        players: &mut [Player],
        outcome: &mut Outcome,
    ) -> Option<Round> {
        let (count, mut round) = (position.state.players(), position.round(players.len()));
        let view = |place: usize| View {
            seat: position.seats[place],
            tokens: &position.tokens_by_seat[..round.table_size],
            opener: position.seats[0],
            state: position.state,
            position: place,
        };
        let (mut hands, mut calls) = (round.hands, round.calls);
        let forfeit = |fault, place: usize, moves: [&[u8]; 2], outcome: &mut Outcome| {
            outcome.forfeits.push(Forfeit {
                seat: position.seats[place],
                fault,
                round: number,
                tokens: view(place).tokens.to_vec(),
                opener: position.seats[0],
                hands: round.by_seat(moves[0]),
                calls: round.by_seat(moves[1]),
            });
            (self.uses_stand_ins && round.table_size > 2).then_some(())
        };
        for (place, &seat) in position.order().iter().enumerate() {
            let (Player { bot, rng, .. }, view) = (&mut players[seat], view(place));
            let legal = view.legal_fists();
            if !outcome.has_forfeited(seat) {
                let fault = match bot.hide(&view, rng) {
                    Ok(hand) if legal.contains(hand) => {
                        hands[place] = hand;
                        continue;
                    }
                    Ok(hand) => Fault::illegal_fist(&view, hand.into()),
                    Err(fault) => fault,
                };
                forfeit(fault, place, [&hands[..place], &[]], outcome)?;
            }
            hands[place] = rng.one_of(legal);
        }
        let mut taken = CallSet::default();
        for (place, &seat) in position.order().iter().enumerate() {
            let (Player { bot, rng, .. }, hand) = (&mut players[seat], hands[place]);
            let turn = Turn {
                view: view(place),
                hand,
                calls: &calls[..place],
                legal: self.rules.calls.legal(position.state, place, hand, taken),
            };
            let answer = (!outcome.has_forfeited(seat)).then(|| match bot.call(&turn, rng) {
                Ok(call) if !turn.legal.contains(call) => {
                    Err(Fault::illegal_call(&turn, call.into()))
                }
                answer => answer,
            });
            calls[place] = match answer {
                Some(Ok(call)) => call,
                Some(Err(fault)) => {
                    forfeit(fault, place, [&hands[..count], turn.calls], outcome)?;
                    rng.one_of(turn.legal)
                }
                None => rng.one_of(turn.legal),
            };
            taken = taken.with(calls[place]);
        }
        (round.hands, round.calls) = (hands, calls);
        Some(round)
    }
}

/// The table between rounds.
pub(crate) struct Position {
    state: State,
    /// The seat at each place in the calling order.
    seats: [usize; MAX_SEATS],
    tokens_by_seat: [u8; MAX_SEATS],
}

impl Position {
    /// `rules.start` is dealt leftwards from the opener.
    pub fn first(rules: &Rules, opener: usize) -> Self {
        let count = rules.start.players();
        let seats = std::array::from_fn(|position| match opener + position {
            seat if seat < count => seat,
            seat => seat - count,
        });
        Self::new(rules.start, seats)
    }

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
    pub fn order(&self) -> &[usize] {
        &self.seats[..self.state.players()]
    }

    /// With no move made yet.
    pub fn round(&self, table_size: usize) -> Round {
        Round {
            state: self.state,
            table_size,
            seats: self.seats,
            hands: [0; MAX_SEATS],
            calls: [0; MAX_SEATS],
        }
    }
}
