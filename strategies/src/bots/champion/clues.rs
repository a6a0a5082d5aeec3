//! What a rival's next move might depend on.

use parlor_spoof::{CallSet, MAX_PLAYERS, MAX_TOKENS, State};

use crate::Round;

/// A small number known before a rival moves. "Own" is the rival's, "other" is the previous player
/// round the table, "rest" is everyone but the rival, and a digit counts rounds back.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Clue {
    Tokens,
    RestTokens,
    Position,
    WholeState,
    Lead,
    IsFirstRound,
    RoundOfGame,
    DrawsInARow,
    Own1,
    Own2,
    Own3,
    Other1,
    Other2,
    Other3,
    OwnCall1,
    OtherCall1,
    Total1,
    Total2,
    Result1,
    Result2,
    Position1,
    LastWinningFist,
    LastWinningTotal,
    OwnWinningFist,
    OwnLosingFist,
    OwnStalestFist,
    OthersUsualFist,
    LastGame,
    GameClock,
    Clock4,
    Clock5,
    Clock6,
    Clock7,
    Clock8,
    Clock12,
    // The rest are known only when it is about to call.
    Hand,
    Heard,
    AllHeard,
    Middle,
    /// Its fist and half of the other tokens.
    FairTotal,
    /// Its fist and what the calls heard would mean if they were fair totals.
    ReadTotal,
    /// Its fist and the other fists of the last round.
    RepeatTotal,
    /// Its fist and the others' usual fists.
    UsualTotal,
}

const CLUES: usize = Clue::UsualTotal as usize + 1;
const FISTS: usize = MAX_TOKENS as usize + 1;

/// The value of every clue.
#[derive(Clone)]
pub(super) struct Clues {
    values: [i32; CLUES],
    /// The other players' fists in the last round and as a rule, each cut to its tokens now.
    rest: [i32; 2],
}

impl Clues {
    pub fn get(&self, clue: Clue) -> i32 {
        self.values[clue as usize]
    }

    fn set(&mut self, clue: Clue, value: impl TryInto<i32>) {
        self.values[clue as usize] = value.try_into().unwrap_or(i32::MAX);
    }

    /// Fills in the clues to the call after `heard`.
    pub fn set_call(&mut self, state: State, heard: &[u8], hand: u8) {
        let (hand, total) = (i32::from(hand), i32::from(state.total()));
        let fair = 2 * hand + self.get(Clue::RestTokens);
        let mut read = fair;
        for (&call, &tokens) in heard.iter().zip(state.tokens()) {
            read += (2 * i32::from(call) - total).clamp(-i32::from(tokens), tokens.into());
        }
        let all_heard = (heard.iter()).fold(0, |packed, &call| packed * 62 + i32::from(call) + 1);
        self.set(Clue::Hand, hand);
        self.set(Clue::Heard, heard.last().map_or(-1, |&call| call.into()));
        self.set(Clue::AllHeard, all_heard);
        self.set(Clue::Middle, total / 2);
        self.set(Clue::FairTotal, fair / 2);
        self.set(Clue::ReadTotal, read / 2);
        self.set(Clue::RepeatTotal, hand + self.rest[0]);
        self.set(Clue::UsualTotal, hand + self.rest[1]);
    }
}

/// What one player has done.
#[derive(Clone, Default)]
struct Past {
    /// The latest first.
    fists: [u8; 3],
    totals: [u8; 2],
    /// 0 for a draw, 1 for a win and 2 for a loss.
    results: [u8; 2],
    call: u8,
    position: usize,
    winning_fist: u8,
    losing_fist: u8,
    won_last_game: bool,
    rounds: u64,
    /// For each fist, the round in which it was last made, and how often it has been lately.
    last_made: [u64; FISTS],
    lately: [f32; FISTS],
}

impl Past {
    fn add(&mut self, round: &Round, position: usize) {
        let fist = round.hands[position];
        let result = round
            .winning_position()
            .map_or(0, |winner| 1 + u8::from(winner != position));
        self.fists = [fist, self.fists[0], self.fists[1]];
        self.totals = [round.total(), self.totals[0]];
        self.results = [result, self.results[0]];
        (self.call, self.position) = (round.calls[position], position);
        match result {
            1 => self.winning_fist = fist,
            2 => self.losing_fist = fist,
            _ => {}
        }
        self.rounds += 1;
        self.last_made[usize::from(fist)] = self.rounds;
        self.lately.iter_mut().for_each(|count| *count *= 0.97);
        self.lately[usize::from(fist)] += 1.0;
    }

    fn usual_fist(&self, tokens: u8) -> u8 {
        let count = |fist: &u8| self.lately[usize::from(*fist)];
        (0..=tokens)
            .max_by(|a, b| count(a).total_cmp(&count(b)))
            .unwrap_or(0)
    }
}

/// The recent past of a table.
#[derive(Default)]
pub(super) struct History {
    /// By identity.
    players: [Past; MAX_PLAYERS],
    games: u64,
    rounds_of_game: u32,
    draws_in_a_row: u32,
    winning_fist: u8,
    winning_total: u8,
}

impl History {
    /// `identities` are by seat, here and for a game.
    pub fn add_round(&mut self, round: &Round, identities: &[usize]) {
        for (position, &seat) in round.seats().iter().enumerate() {
            self.players[identities[seat]].add(round, position);
        }
        self.rounds_of_game += 1;
        self.draws_in_a_row += 1;
        if let Some(winner) = round.winning_position() {
            (self.draws_in_a_row, self.winning_fist) = (0, round.hands[winner]);
            self.winning_total = round.total();
        }
    }

    pub fn add_game(&mut self, values: &[f64], identities: &[usize]) {
        for (&value, &identity) in values.iter().zip(identities) {
            self.players[identity].won_last_game = value > 0.5;
        }
        (self.games, self.rounds_of_game, self.draws_in_a_row) = (self.games + 1, 0, 0);
    }

    /// The clues to the player at `position`, where `callers` are the identities in calling order.
    pub fn clues(&self, state: State, callers: &[usize], position: usize) -> Clues {
        use Clue::*;
        let before = position.checked_sub(1).unwrap_or(callers.len() - 1);
        let (own, other) = (
            &self.players[callers[position]],
            &self.players[callers[before]],
        );
        let tokens = state.tokens();
        let rest = || (0..callers.len()).filter(|&place| place != position);
        let sum_of_rest = |fist: &dyn Fn(&Past, u8) -> u8| {
            let fists = rest().map(|place| fist(&self.players[callers[place]], tokens[place]));
            i32::from(fists.sum::<u8>())
        };
        let mut clues = Clues {
            values: [0; CLUES],
            rest: [
                sum_of_rest(&|past, tokens| past.fists[0].min(tokens)),
                sum_of_rest(&Past::usual_fist),
            ],
        };
        let fewest = rest().map(|place| tokens[place]).min().unwrap_or(0);
        let stalest = (0..=tokens[position]).min_by_key(|&fist| own.last_made[usize::from(fist)]);
        let packed = tokens
            .iter()
            .fold(0, |packed, &count| packed * 21 + i32::from(count));
        clues.set(WholeState, packed * 6 + position as i32);
        clues.set(Lead, fewest.cmp(&tokens[position]) as i8);
        for (clue, value) in [
            (Tokens, tokens[position]),
            (RestTokens, state.total() - tokens[position]),
            (Position, position as u8),
            (IsFirstRound, u8::from(self.rounds_of_game == 0)),
            (RoundOfGame, (self.rounds_of_game % 12) as u8),
            (DrawsInARow, self.draws_in_a_row.min(4) as u8),
            (Own1, own.fists[0]),
            (Own2, own.fists[1]),
            (Own3, own.fists[2]),
            (Other1, other.fists[0]),
            (Other2, other.fists[1]),
            (Other3, other.fists[2]),
            (OwnCall1, own.call),
            (OtherCall1, other.call),
            (Total1, own.totals[0]),
            (Total2, own.totals[1]),
            (Result1, own.results[0]),
            (Result2, own.results[1]),
            (Position1, own.position as u8),
            (LastWinningFist, self.winning_fist),
            (LastWinningTotal, self.winning_total),
            (OwnLosingFist, own.losing_fist),
            (OwnWinningFist, own.winning_fist),
            (OwnStalestFist, stalest.unwrap_or(0)),
            (OthersUsualFist, other.usual_fist(tokens[before])),
            (LastGame, u8::from(own.won_last_game)),
            (GameClock, (self.games % 12) as u8),
        ] {
            clues.set(clue, value);
        }
        for (clock, period) in [Clock4, Clock5, Clock6, Clock7, Clock8]
            .into_iter()
            .zip(4..)
        {
            clues.set(clock, own.rounds % period);
        }
        clues.set(Clock12, own.rounds % 12);
        clues
    }
}

/// One guess at what a move depends on.
#[derive(Clone, Default)]
pub(super) struct Context {
    /// Moves are counted separately for each set of values of these.
    clues: Vec<Clue>,
    /// A move is counted by its distance from this, so that one rule covers many situations.
    anchor: Option<Clue>,
    /// Whether it also matters which moves near the anchor are legal.
    minds_taken: bool,
}

impl Context {
    pub fn of(clues: &[Clue]) -> Self {
        Self {
            clues: clues.to_vec(),
            ..Self::default()
        }
    }

    pub fn counted_from(anchor: Clue, clues: &[Clue], minds_taken: bool) -> Self {
        Self {
            clues: clues.to_vec(),
            anchor: Some(anchor),
            minds_taken,
        }
    }

    /// A hash of the situation, starting from `salt`, and the anchor's value.
    pub fn read(&self, salt: usize, clues: &Clues, legal: CallSet) -> (u64, i32) {
        let anchor = self.anchor.map_or(0, |anchor| clues.get(anchor));
        let mix = |hash: u64, value: i32| {
            (hash.rotate_left(23) ^ value as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        let start = mix(1, salt as i32);
        let mut key = (self.clues.iter()).fold(start, |hash, &clue| mix(hash, clues.get(clue)));
        if self.minds_taken {
            let is_free = |call: i32| u8::try_from(call).is_ok_and(|call| legal.contains(call));
            let near =
                (anchor - 1..=anchor + 2).fold(0, |bits, call| 2 * bits + i32::from(is_free(call)));
            key = mix(key, near);
        }
        (key, anchor)
    }
}
