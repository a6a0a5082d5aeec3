//! The contexts of the champion's counting models, in two layers: general, and then specific.
//!
//! The second layer takes the first one's prediction as its prior.

use super::features::Context;
use super::features::Feature::{self, *};

/// Features that are used alone and in every pair.
const RECENT: [Feature; 11] = [
    Own1, Own2, Other1, Other2, OwnCall1, OtherCall1, Total1, Result1, Position, Lead, RestTokens,
];

/// Features that are used alone, and with the last result.
const REMOTE: [Feature; 23] = [
    Miss1,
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

/// Combinations of three and four features.
const LONGER: [&[Feature]; 9] = [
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

fn single_features() -> impl Iterator<Item = Feature> {
    RECENT.into_iter().chain(REMOTE)
}

pub(super) fn for_fists() -> Vec<Vec<Context>> {
    // Many habits start afresh with each game.
    let context = |features: &[Feature]| Context::of(&[&[Tokens, IsFirstRound], features].concat());
    let mut general = vec![Context::of(&[Tokens])];
    general.extend(single_features().map(|feature| context(&[feature])));
    for anchor in [Own1, Other1, Tokens] {
        general.push(Context::counted_from(anchor, &[Result1], false));
    }
    let mut specific: Vec<Context> = LONGER.into_iter().map(context).collect();
    for (index, &first) in RECENT.iter().enumerate() {
        specific.extend(
            RECENT[..index]
                .iter()
                .map(|&second| context(&[first, second])),
        );
    }
    specific.extend(
        REMOTE
            .into_iter()
            .map(|feature| context(&[feature, Result1])),
    );
    specific.extend(single_features().map(|feature| context(&[feature])));
    vec![general, specific]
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
    for feature in single_features() {
        general.push(Context::counted_from(Hand, &[RestTokens, feature], false));
    }
    let mut specific = vec![
        Context::of(&[WholeState, Hand]),
        Context::of(&[WholeState, Heard]),
        Context::of(&[WholeState, Hand, AllHeard]),
        Context::of(&[Tokens, RestTokens, Hand, Heard]),
        Context::counted_from(ReadTotal, &[Position, Hand], true),
    ];
    for feature in RECENT.into_iter().chain([Miss1]) {
        specific.push(Context::of(&[WholeState, Hand, Heard, feature]));
        specific.push(Context::counted_from(
            Hand,
            &[RestTokens, Result1, feature],
            false,
        ));
    }
    vec![general, specific]
}
