//! The contexts that the champion tries, in layers from the general to the particular.

use super::clues::Clue::{self, *};
use super::clues::Context;

/// Tried alone, and in every pair.
const RECENT: [Clue; 11] = [
    Own1, Own2, Other1, Other2, OwnCall1, OtherCall1, Total1, Result1, Position, Lead, RestTokens,
];

/// Tried alone.
const REMOTE: [Clue; 22] = [
    WholeState,
    RoundOfGame,
    DrawsInARow,
    Own3,
    Other3,
    Total2,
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
];

const LONGER: [&[Clue]; 9] = [
    &[Own1, Own2, Own3],
    &[Own1, Own2, Result1],
    &[Own1, Other1, Result1],
    &[Own1, Other1, Position],
    &[Own1, Result1, Result2],
    &[Own1, Result1, Position],
    &[Own1, Result1, WholeState],
    &[Own1, Own2, Other1, Other2],
    &[Own1, Other1, OwnCall1, OtherCall1],
];

fn single_clues() -> impl Iterator<Item = Clue> {
    RECENT.into_iter().chain(REMOTE)
}

pub(super) fn for_fists() -> Vec<Vec<Context>> {
    // Many habits start afresh with each game.
    let context = |clues: &[Clue]| Context::of(&[&[Tokens, IsFirstRound], clues].concat());
    let mut general = vec![Context::of(&[Tokens])];
    general.extend(single_clues().map(|clue| context(&[clue])));
    for anchor in [Own1, Other1, Tokens] {
        general.push(Context::counted_from(anchor, &[Result1], false));
    }
    let mut particular: Vec<Context> = LONGER.into_iter().map(context).collect();
    for (index, &first) in RECENT.iter().enumerate() {
        particular.extend(
            RECENT[..index]
                .iter()
                .map(|&second| context(&[first, second])),
        );
    }
    particular.extend(REMOTE.into_iter().map(|clue| context(&[clue, Result1])));
    particular.extend(single_clues().map(|clue| context(&[clue])));
    vec![general, particular]
}

pub(super) fn for_calls() -> Vec<Vec<Context>> {
    let mut general = vec![
        Context::of(&[]),
        Context::of(&[WholeState]),
        Context::of(&[Tokens, RestTokens, Heard]),
        Context::of(&[Hand, Heard]),
        Context::counted_from(Hand, &[RestTokens, Heard], false),
        Context::counted_from(Heard, &[Hand], true),
    ];
    let anchors = [
        Hand,
        Heard,
        Middle,
        FairTotal,
        ReadTotal,
        RepeatTotal,
        UsualTotal,
    ];
    for anchor in anchors
        .into_iter()
        .chain([Tokens, Total1, OwnCall1, OtherCall1])
    {
        general.push(Context::counted_from(anchor, &[], true));
        general.push(Context::counted_from(anchor, &[Position, RestTokens], true));
    }
    for clue in single_clues() {
        general.push(Context::counted_from(Hand, &[RestTokens, clue], false));
    }
    let mut particular = vec![
        Context::of(&[WholeState, Hand]),
        Context::of(&[WholeState, Heard]),
        Context::of(&[WholeState, Hand, AllHeard]),
        Context::of(&[Tokens, RestTokens, Hand, Heard]),
        Context::counted_from(ReadTotal, &[Position, Hand], true),
    ];
    for clue in RECENT {
        particular.push(Context::of(&[WholeState, Hand, Heard, clue]));
        particular.push(Context::counted_from(
            Hand,
            &[RestTokens, Result1, clue],
            false,
        ));
    }
    vec![general, particular]
}
