//! The plain twin of `evaluate`: every complete play of every round, and value iteration.

use std::collections::BTreeMap;

use parlor_spoof::{Policy, Rules, SeatOutcome, State};

/// One complete play: its winner, and each seat's hand, call and own chance of playing so.
struct Play {
    winner: Option<usize>,
    hands: Vec<u8>,
    calls: Vec<u8>,
    chances: Vec<f64>,
}

fn plays(rules: &Rules, policy: &Policy, state: State) -> Vec<Play> {
    let round = policy.round(state).unwrap();
    let mut plays = vec![Play {
        winner: None,
        hands: vec![],
        calls: vec![],
        chances: vec![],
    }];
    for (seat, &tokens) in state.tokens().iter().enumerate() {
        let mut longer = Vec::new();
        for play in &plays {
            for hand in 0..=tokens {
                let legal =
                    rules
                        .calls
                        .legal(state, seat, hand, play.calls.iter().copied().collect());
                for call in legal.iter() {
                    let chance = match round.call_chances(hand, &play.calls) {
                        Some(mut chances) => chances.find(|c| c.0 == call).map_or(0.0, |c| c.1),
                        None => 1.0 / legal.len() as f64,
                    };
                    let chance = chance * round.fist_chances(seat)[usize::from(hand)];
                    longer.push(Play {
                        winner: None,
                        hands: [&play.hands[..], &[hand]].concat(),
                        calls: [&play.calls[..], &[call]].concat(),
                        chances: [&play.chances[..], &[chance]].concat(),
                    });
                }
            }
        }
        plays = longer;
    }
    for play in &mut plays {
        play.winner = play
            .calls
            .iter()
            .position(|&call| call == play.hands.iter().sum::<u8>());
    }
    plays
}

/// For one seat, the probability of each winner (a draw last), by its hand, the calls heard and its
/// own call.
type Options = BTreeMap<u8, BTreeMap<Vec<u8>, BTreeMap<u8, Vec<f64>>>>;

fn options(plays: &[Play], seat: usize, best_response: bool) -> Options {
    let mut options = Options::new();
    for play in plays {
        let players = play.hands.len();
        let counted = (0..players).filter(|&other| other != seat || !best_response);
        let chance: f64 = counted.map(|other| play.chances[other]).product();
        // Without a best response there is one option, holding every play.
        let (hand, heard, call) = match best_response {
            true => (
                play.hands[seat],
                play.calls[..seat].to_vec(),
                play.calls[seat],
            ),
            false => (0, vec![], 0),
        };
        let by_call = options.entry(hand).or_default().entry(heard).or_default();
        by_call.entry(call).or_insert(vec![0.0; players + 1])[play.winner.unwrap_or(players)] +=
            chance;
    }
    options
}

/// Each seat's value at the start, following the policy or responding best to it.
pub fn values(rules: &Rules, policy: &Policy, best_response: bool) -> Vec<f64> {
    let mut places = Vec::new();
    for state in crate::states(rules).into_iter().rev() {
        let plays = plays(rules, policy, state);
        places.extend(
            (0..state.players()).map(|seat| (state, seat, options(&plays, seat, best_response))),
        );
    }
    let mut values: BTreeMap<(State, usize), f64> =
        places.iter().map(|p| ((p.0, p.1), 0.0)).collect();
    let mut rising = true;
    while std::mem::take(&mut rising) {
        for (state, seat, options) in &places {
            let value_after = |winner| {
                let transition = rules.after_round(*state, winner);
                match transition.seat_outcome(*seat) {
                    SeatOutcome::Done(value) => value,
                    SeatOutcome::Seat(seat) => values[&(transition.next().unwrap(), seat)],
                }
            };
            let payoffs: Vec<f64> = (0..state.players())
                .map(Some)
                .chain([None])
                .map(value_after)
                .collect();
            let expect = |chances: &Vec<f64>| {
                chances
                    .iter()
                    .zip(&payoffs)
                    .map(|(a, b)| a * b)
                    .sum::<f64>()
            };
            let best_call =
                |by_call: &BTreeMap<u8, Vec<f64>>| by_call.values().map(expect).fold(0.0, f64::max);
            let value = (options.values())
                .map(|situations| situations.values().map(best_call).sum::<f64>())
                .fold(0.0, f64::max);
            rising |= value > values.insert((*state, *seat), value).unwrap() + 1e-14;
        }
    }
    (0..rules.start.players())
        .map(|seat| values[&(rules.start, seat)])
        .collect()
}
