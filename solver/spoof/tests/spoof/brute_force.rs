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

/// `policies` has one for each seat.
fn plays(rules: &Rules, policies: &[&Policy], state: State) -> Vec<Play> {
    let mut plays = vec![Play {
        winner: None,
        hands: vec![],
        calls: vec![],
        chances: vec![],
    }];
    for (seat, &tokens) in state.tokens().iter().enumerate() {
        let (round, mut longer) = (policies[seat].round(state).unwrap(), Vec::new());
        for play in &plays {
            for hand in u8::from(state.is_starred())..=tokens {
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

/// Value iteration from 0, so that a game that never ends is worth nothing.
fn least_fixed_point<K: Ord + Clone, T>(
    places: &[(K, T)],
    value: impl Fn(&K, &T, &BTreeMap<K, f64>) -> f64,
) -> BTreeMap<K, f64> {
    let mut values = BTreeMap::from_iter(places.iter().map(|it| (it.0.clone(), 0.0)));
    let mut rising = true;
    while std::mem::take(&mut rising) {
        for (key, place) in places {
            let value = value(key, place, &values);
            rising |= value > values.insert(key.clone(), value).unwrap() + 1e-14;
        }
    }
    values
}

/// What each winner, and last a draw, is worth to `seat`.
fn payoffs(
    rules: &Rules,
    state: State,
    seat: usize,
    values: &BTreeMap<(State, usize), f64>,
) -> Vec<f64> {
    let value_after = |winner| {
        let transition = rules.after_round(state, winner);
        match transition.seat_outcome(seat) {
            SeatOutcome::Done(value) => value,
            SeatOutcome::Seat(seat) => values[&(transition.next().unwrap(), seat)],
        }
    };
    Vec::from_iter(
        (0..state.players())
            .map(Some)
            .chain([None])
            .map(value_after),
    )
}

fn expect(chances: &[f64], payoffs: &[f64]) -> f64 {
    chances.iter().zip(payoffs).map(|(a, b)| a * b).sum()
}

/// Each seat's value at the start, following the policy or responding best to it.
pub fn values(rules: &Rules, policy: &Policy, best_response: bool) -> Vec<f64> {
    let mut places = Vec::new();
    for state in crate::states(rules).into_iter().rev() {
        let plays = plays(rules, &[policy; 6], state);
        places.extend(
            (0..state.players()).map(|seat| ((state, seat), options(&plays, seat, best_response))),
        );
    }
    let values = least_fixed_point(&places, |&(state, seat), options, values| {
        let payoffs = payoffs(rules, state, seat, values);
        let best_call = |by_call: &BTreeMap<u8, Vec<f64>>| {
            (by_call.values().map(|it| expect(it, &payoffs))).fold(0.0, f64::max)
        };
        let by_hand = options.values().map(|it| it.values().map(best_call).sum());
        by_hand.fold(0.0, f64::max)
    });
    (0..rules.start.players())
        .map(|seat| values[&(rules.start, seat)])
        .collect()
}

/// Each of two players' value against the opponent who is worst for it.
pub fn guarantees(rules: &Rules, policy: &Policy) -> Vec<f64> {
    let mut places = Vec::new();
    for state in crate::states(rules) {
        let plays = plays(rules, &[policy; 2], state);
        places.extend([0, 1].map(|seat| ((state, seat), options(&plays, 1 - seat, true))));
    }
    let values = least_fixed_point(&places, |&(state, seat), options, values| {
        let payoffs = payoffs(rules, state, seat, values);
        let worst = |by_call: &BTreeMap<u8, Vec<f64>>| {
            (by_call.values().map(|it| expect(it, &payoffs))).fold(1.0, f64::min)
        };
        let by_hand = options.values().map(|it| it.values().map(worst).sum());
        by_hand.fold(1.0, f64::min)
    });
    vec![values[&(rules.start, 0)], values[&(rules.start, 1)]]
}

/// The value of each player, when the one who starts in seat k follows `policies[k]`.
pub fn line_up(rules: &Rules, policies: &[&Policy]) -> Vec<f64> {
    let start = (rules.start, Vec::from_iter(0..policies.len()));
    let (mut results, mut pending) = (BTreeMap::new(), vec![start.clone()]);
    while let Some((state, players)) = pending.pop() {
        if results.contains_key(&(state, players.clone())) {
            continue;
        }
        let plays = plays(
            rules,
            &Vec::from_iter(players.iter().map(|&it| policies[it])),
            state,
        );
        let mut after = Vec::new();
        for winner in (0..players.len()).map(Some).chain([None]) {
            let won = plays.iter().filter(|play| play.winner == winner);
            let chance: f64 = won.map(|play| play.chances.iter().product::<f64>()).sum();
            let transition = rules.after_round(state, winner);
            let sits = |next| {
                (0..players.len())
                    .find(|&it| transition.seat_outcome(it) == SeatOutcome::Seat(next))
            };
            let seated = Vec::from_iter((0..).map_while(sits).map(|seat| players[seat]));
            let next = transition.next().map(|state| (state, seated));
            pending.extend(next.clone());
            after.push((chance, transition, next));
        }
        results.insert((state, players), after);
    }
    let places = results.iter().flat_map(|(seating, after)| {
        (0..seating.1.len()).map(move |seat| ((seating.clone(), seat), after))
    });
    let values = least_fixed_point(&Vec::from_iter(places), |(_, seat), after, values| {
        let terms = after.iter().map(|(chance, transition, next)| {
            chance
                * match transition.seat_outcome(*seat) {
                    SeatOutcome::Done(value) => value,
                    SeatOutcome::Seat(seat) => values[&(next.clone().unwrap(), seat)],
                }
        });
        terms.sum()
    });
    Vec::from_iter((0..policies.len()).map(|seat| values[&(start.clone(), seat)]))
}
