//! Bayesian inference of the other fists, from their owners' past and from their calls.

use parlor_spoof::{CallSet, Calls, MAX_PLAYERS, MAX_TOKENS, State};

use crate::thinking::{Effort, Odds, Planner, Rivals, Seating, any_fist, choose, normalise};
use crate::{Bot, BotRng, Fault, GameStart, Round, Turn, View};

const HANDS: usize = MAX_TOKENS as usize + 1;
/// The shares of honest calls that a rival may have.
const TRUSTS: [f64; 6] = [0.0, 0.2, 0.4, 0.6, 0.8, 0.99];

#[derive(Clone)]
struct Belief {
    /// A Dirichlet posterior over the fist, for each number of tokens.
    fists: [[f64; HANDS]; HANDS],
    /// The posterior chance of each of [`TRUSTS`].
    trusts: [f64; TRUSTS.len()],
}

pub(super) struct Bayes {
    rule: Calls,
    seating: Seating,
    /// By identity.
    beliefs: Vec<Belief>,
}

impl Bayes {
    pub fn new(rule: Calls) -> Self {
        let prior = Belief {
            fists: [[1.0; HANDS]; HANDS],
            trusts: [1.0 / TRUSTS.len() as f64; TRUSTS.len()],
        };
        Self {
            rule,
            seating: Seating::default(),
            beliefs: vec![prior; MAX_PLAYERS],
        }
    }
}

struct Believed<'a> {
    state: State,
    /// In calling order.
    beliefs: Vec<&'a Belief>,
}

impl Rivals for Believed<'_> {
    fn fists(&mut self, position: usize) -> Vec<f64> {
        let tokens = usize::from(self.state.tokens()[position]);
        let mut chances = self.beliefs[position].fists[tokens][..=tokens].to_vec();
        normalise(&mut chances);
        chances
    }

    fn calls(&mut self, heard: &[u8], hand: u8, legal: CallSet, chances: &mut [f64]) {
        let posterior = self.beliefs[heard.len()].trusts.iter().zip(TRUSTS);
        let trust = posterior.map(|(chance, trust)| chance * trust).sum();
        Odds::new(self.state, heard.len()).add_trusted_calls(trust, hand, legal, chances);
    }
}

impl Bot for Bayes {
    fn start(&mut self, start: &GameStart, _: &mut BotRng) {
        self.seating = Seating::of(start);
    }

    fn hide(&mut self, view: &View, rng: &mut BotRng) -> Result<u8, Fault> {
        Ok(any_fist(view, rng))
    }

    fn call(&mut self, turn: &Turn, rng: &mut BotRng) -> Result<u8, Fault> {
        let callers = self.seating.callers(&turn.view).into_iter();
        let mut rivals = Believed {
            state: turn.view.state,
            beliefs: callers.map(|identity| &self.beliefs[identity]).collect(),
        };
        let own_hit = Effort {
            horizon: 0,
            ..Effort::EXACT
        };
        let planner = Planner::new(&mut rivals, self.rule, &turn.view, [1.0; MAX_PLAYERS]);
        Ok(choose(&planner.with_effort(own_hit).weigh_calls(turn), 0.002, rng).action)
    }

    fn reveal(&mut self, round: &Round) {
        let state = round.state();
        for (position, identity) in self.seating.rivals(round) {
            let (belief, hand) = (&mut self.beliefs[identity], round.hands[position]);
            belief.fists[usize::from(state.tokens()[position])][usize::from(hand)] += 1.0;
            let taken = round.calls[..position].iter().copied().collect();
            let legal = self.rule.legal(state, position, hand, taken);
            let honest = Odds::new(state, position).honest_calls(hand, legal);
            let if_honest = f64::from(honest.contains(round.calls[position])) / honest.len() as f64;
            for (chance, trust) in belief.trusts.iter_mut().zip(TRUSTS) {
                // The floor lets a belief that was ruled out come back.
                *chance =
                    chance.max(1e-9) * (trust * if_honest + (1.0 - trust) / legal.len() as f64);
            }
            normalise(&mut belief.trusts);
        }
    }
}
