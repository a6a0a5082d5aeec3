//! The features that an opponent's next move may depend on, and the history that they come from.

use parlor_spoof::{CallSet, MAX_SEATS, MAX_TOKENS, State};

use crate::Round;

/// A small integer that is known before an opponent moves.
///
/// "Own" is that opponent's, "other" is the previous player's round the table, and "rest" is
/// everyone else's. A final digit counts rounds back, so `Own1` is its hand in the last round.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Feature {
    Tokens,
    RestTokens,
    Position,
    WholeState,
    /// Whether it has fewer tokens than anyone else (1), ties for fewest (0), or neither (-1).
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
    /// Whether its last call was too low (0), right (1) or too high (2).
    Miss1,
    Total1,
    Total2,
    Result1,
    Result2,
    Position1,
    LastWinningFist,
    LastWinningTotal,
    OwnWinningFist,
    OwnLosingFist,
    /// The fist that it has gone longest without making.
    OwnStalestFist,
    OthersUsualFist,
    /// Whether it won the last game.
    LastGame,
    /// The number of games played, modulo 12.
    GameClock,
    /// The number of rounds that it has played, modulo 4. The other clocks are alike.
    Clock4,
    Clock5,
    Clock6,
    Clock7,
    Clock8,
    Clock12,
    // The rest are known only when it is about to call.
    Hand,
    /// The previous call, or -1 for the opener.
    Heard,
    AllHeard,
    /// Half of the tokens in play.
    Middle,
    /// Its hand plus half of the others' tokens: the expected total.
    FairTotal,
    /// The expected total if the earlier calls were their callers' own expected totals.
    ReadTotal,
    /// Its hand plus the others' hands in the last round.
    RepeatTotal,
    /// Its hand plus the others' most frequent recent hands.
    UsualTotal,
}

const FEATURES: usize = Feature::UsualTotal as usize + 1;
const FISTS: usize = MAX_TOKENS as usize + 1;

/// The value of every feature.
#[derive(Clone)]
pub(super) struct Features {
    values: [i32; FEATURES],
    /// The sums of the others' last hands and of their most frequent hands, each capped at the
    /// tokens that its owner has now.
    rest: [i32; 2],
}

impl Features {
    pub fn get(&self, feature: Feature) -> i32 {
        self.values[feature as usize]
    }

    fn set(&mut self, feature: Feature, value: impl TryInto<i32>) {
        self.values[feature as usize] = value.try_into().unwrap_or(i32::MAX);
    }

    /// Sets the features that are known once the opponent holds `hand` and has heard `heard`.
    pub fn set_call(&mut self, state: State, heard: &[u8], hand: u8) {
        let (hand, total) = (i32::from(hand), i32::from(state.total()));
        let fair = 2 * hand + self.get(Feature::RestTokens);
        let mut read = fair;
        for (&call, &tokens) in heard.iter().zip(state.tokens()) {
            read += (2 * i32::from(call) - total).clamp(-i32::from(tokens), tokens.into());
        }
        let all_heard = (heard.iter()).fold(0, |packed, &call| packed * 62 + i32::from(call) + 1);
        self.set(Feature::Hand, hand);
        self.set(Feature::Heard, heard.last().map_or(-1, |&call| call.into()));
        self.set(Feature::AllHeard, all_heard);
        self.set(Feature::Middle, total / 2);
        self.set(Feature::FairTotal, fair / 2);
        self.set(Feature::ReadTotal, read / 2);
        self.set(Feature::RepeatTotal, hand + self.rest[0]);
        self.set(Feature::UsualTotal, hand + self.rest[1]);
    }
}

/// What one player has done.
#[derive(Clone, Default)]
struct PlayerHistory {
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
    /// For each fist, the round in which it was last made.
    last_made: [u64; FISTS],
    /// For each fist, an exponentially decaying count.
    recent_counts: [f32; FISTS],
}

impl PlayerHistory {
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
        self.recent_counts
            .iter_mut()
            .for_each(|count| *count *= 0.97);
        self.recent_counts[usize::from(fist)] += 1.0;
    }

    fn usual_fist(&self, tokens: u8) -> u8 {
        let count = |fist: &u8| self.recent_counts[usize::from(*fist)];
        (0..=tokens)
            .max_by(|a, b| count(a).total_cmp(&count(b)))
            .unwrap_or(0)
    }
}

/// The recent past of a table.
#[derive(Default)]
pub(super) struct History {
    /// By identity.
    players: [PlayerHistory; MAX_SEATS],
    games: u64,
    rounds_of_game: u32,
    draws_in_a_row: u32,
    winning_fist: u8,
    winning_total: u8,
}

impl History {
    /// `identities` is indexed by seat, here and in [`add_game`](Self::add_game).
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

    /// The features of the player at `position`. `callers` are the identities in calling order.
    pub fn features(&self, state: State, callers: &[usize], position: usize) -> Features {
        use Feature::*;
        let before = position.checked_sub(1).unwrap_or(callers.len() - 1);
        let (own, other) = (
            &self.players[callers[position]],
            &self.players[callers[before]],
        );
        let tokens = state.tokens();
        let rest = || (0..callers.len()).filter(|&place| place != position);
        let sum_of_rest = |fist: &dyn Fn(&PlayerHistory, u8) -> u8| {
            let fists = rest().map(|place| fist(&self.players[callers[place]], tokens[place]));
            i32::from(fists.sum::<u8>())
        };
        let mut features = Features {
            values: [0; FEATURES],
            rest: [
                sum_of_rest(&|past, tokens| past.fists[0].min(tokens)),
                sum_of_rest(&PlayerHistory::usual_fist),
            ],
        };
        let fewest = rest().map(|place| tokens[place]).min().unwrap_or(0);
        let stalest = (0..=tokens[position]).min_by_key(|&fist| own.last_made[usize::from(fist)]);
        let packed = tokens
            .iter()
            .fold(0, |packed, &count| packed * 21 + i32::from(count));
        features.set(WholeState, packed * 6 + position as i32);
        features.set(Lead, fewest.cmp(&tokens[position]) as i8);
        for (feature, value) in [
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
            (Miss1, (own.call.cmp(&own.totals[0]) as i8 + 1) as u8),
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
            features.set(feature, value);
        }
        for (clock, period) in [Clock4, Clock5, Clock6, Clock7, Clock8]
            .into_iter()
            .zip(4..)
        {
            features.set(clock, own.rounds % period);
        }
        features.set(Clock12, own.rounds % 12);
        features
    }
}

/// A set of features on which a counting model conditions, as in context mixing.
#[derive(Clone, Default)]
pub(super) struct Context {
    /// Moves are counted separately for each set of values of these.
    features: Vec<Feature>,
    /// If set, a move is counted as an offset from this feature, so that one rule, such as "one
    /// more than last time", covers many situations.
    anchor: Option<Feature>,
    /// Whether it also matters which moves near the anchor are legal.
    uses_legal_moves: bool,
}

impl Context {
    pub fn of(features: &[Feature]) -> Self {
        Self {
            features: features.to_vec(),
            ..Self::default()
        }
    }

    pub fn counted_from(anchor: Feature, features: &[Feature], uses_legal_moves: bool) -> Self {
        Self {
            features: features.to_vec(),
            anchor: Some(anchor),
            uses_legal_moves,
        }
    }

    /// A hash of the context's feature values, seeded with `salt`, and the anchor's value.
    pub fn read(&self, salt: usize, features: &Features, legal: CallSet) -> (u64, i32) {
        let anchor = self.anchor.map_or(0, |anchor| features.get(anchor));
        let mix = |hash: u64, value: i32| {
            (hash.rotate_left(23) ^ value as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        let start = mix(1, salt as i32);
        let mut key =
            (self.features.iter()).fold(start, |hash, &feature| mix(hash, features.get(feature)));
        if self.uses_legal_moves {
            let is_free = |call: i32| u8::try_from(call).is_ok_and(|call| legal.contains(call));
            let near =
                (anchor - 1..=anchor + 2).fold(0, |bits, call| 2 * bits + i32::from(is_free(call)));
            key = mix(key, near);
        }
        (key, anchor)
    }
}
