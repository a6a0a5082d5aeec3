//! Opponents that try to exploit the champion.

use parlor_spoof::Rules;
use parlor_strategies::{Bot, BotRng, Entrant, Fault, GameStart, Round, Turn, View};
use rand::RngExt;

/// For `lure` rounds it favours an empty fist, so that the champion learns to expect one. For the
/// next `counter` rounds it avoids that fist. It always calls by the champion's recent hands.
struct Baiter {
    lure: u32,
    counter: u32,
    rounds: u32,
    seat: usize,
    /// How often the rival lately held each fist, by its tokens and its call if that came first.
    fists: [[[f64; 4]; 8]; 4],
}

impl Baiter {
    fn is_luring(&self) -> bool {
        self.rounds % (self.lure + self.counter) < self.lure
    }
}

impl Bot for Baiter {
    fn start(&mut self, start: &GameStart, _: &mut BotRng) {
        self.seat = start.seat;
    }

    fn hide(&mut self, view: &View, rng: &mut BotRng) -> Result<u8, Fault> {
        let least = u8::from(!self.is_luring() && rng.random_bool(0.8));
        let is_bait = self.is_luring() && rng.random_bool(0.2);
        Ok(if is_bait {
            0
        } else {
            rng.random_range(least..=view.own_tokens())
        })
    }

    fn call(&mut self, turn: &Turn, rng: &mut BotRng) -> Result<u8, Fault> {
        let tokens = turn.view.tokens[1 - self.seat];
        let seen = self.fists[usize::from(tokens)][usize::from(*turn.calls.first().unwrap_or(&7))];
        let mut merit = |call: u8| {
            let count = call.checked_sub(turn.hand).filter(|&fist| fist <= tokens);
            count.map_or(-1.0, |fist| {
                seen[usize::from(fist)] + 0.01 * rng.random::<f64>()
            })
        };
        let merits: Vec<(u8, f64)> = turn.legal.iter().map(|call| (call, merit(call))).collect();
        Ok(merits
            .into_iter()
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .unwrap()
            .0)
    }

    fn reveal(&mut self, round: &Round) {
        let rival = round.position(1 - self.seat).unwrap();
        let heard = if rival == 0 { round.calls()[0] } else { 7 };
        let seen = &mut self.fists[usize::from(round.state().tokens()[rival])][usize::from(heard)];
        seen.iter_mut().for_each(|count| *count *= 0.7);
        seen[usize::from(round.hands()[rival])] += 1.0;
        self.rounds += 1;
    }
}

/// The built-in learners, the champion itself, and baiters of several rhythms.
pub fn all(rules: &Rules) -> Vec<Entrant> {
    let specs = [
        "nash",
        "champion",
        "fictitious-play",
        "regret-matching",
        "restricted-nash",
    ];
    let mut all = crate::built_in(&specs, rules);
    for (lure, counter) in [(0, 1), (20, 20), (100, 400), (1500, 9000)] {
        let make = move || Baiter {
            lure,
            counter,
            rounds: 0,
            seat: 0,
            fists: Default::default(),
        };
        all.push(Entrant::new(
            &format!("a baiter, {lure} rounds then {counter}"),
            make,
        ));
    }
    all
}
