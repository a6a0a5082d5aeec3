//! Bayesian inference of the other players' hands, from their past fists and from their calls.

use parlor_spoof::{CallSet, Calls, MAX_SEATS, MAX_TOKENS, State};

use crate::planning::{
    HandSums, OpponentModel, Planner, Pruning, Seating, normalise, sample_softmax, uniform_fist,
};
use crate::{Bot, BotRng, Fault, GameStart, Round, Turn, View};

const HANDS: usize = MAX_TOKENS as usize + 1;
/// The hypotheses for an opponent's probability of calling honestly, and not at random.
const HONESTY_GRID: [f64; 6] = [0.0, 0.2, 0.4, 0.6, 0.8, 0.99];

#[derive(Clone)]
struct Belief {
    /// A Dirichlet posterior over the fist, for each number of tokens.
    fists: [[f64; HANDS]; HANDS],
    /// The posterior chance of each of [`HONESTY_GRID`].
    honesty: [f64; HONESTY_GRID.len()],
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
            honesty: [1.0 / HONESTY_GRID.len() as f64; HONESTY_GRID.len()],
        };
        Self {
            rule,
            seating: Seating::default(),
            beliefs: vec![prior; MAX_SEATS],
        }
    }
}

struct PosteriorModel<'a> {
    state: State,
    /// In calling order.
    beliefs: Vec<&'a Belief>,
}

impl OpponentModel for PosteriorModel<'_> {
    fn fists(&mut self, position: usize) -> Vec<f64> {
        let tokens = usize::from(self.state.tokens()[position]);
        let mut chances = self.beliefs[position].fists[tokens][..=tokens].to_vec();
        normalise(&mut chances);
        chances
    }

    fn calls(&mut self, heard: &[u8], hand: u8, legal: CallSet, chances: &mut [f64]) {
        let posterior = self.beliefs[heard.len()].honesty.iter().zip(HONESTY_GRID);
        let trust = posterior.map(|(chance, trust)| chance * trust).sum();
        HandSums::new(self.state, heard.len()).add_trusted_calls(trust, hand, legal, chances);
    }
}

impl Bot for Bayes {
    fn start(&mut self, start: &GameStart, _: &mut BotRng) {
        self.seating = Seating::of(start);
    }

    fn hide(&mut self, view: &View, rng: &mut BotRng) -> Result<u8, Fault> {
        Ok(uniform_fist(view, rng))
    }

    fn call(&mut self, turn: &Turn, rng: &mut BotRng) -> Result<u8, Fault> {
        let callers = self.seating.callers(&turn.view).into_iter();
        let mut opponents = PosteriorModel {
            state: turn.view.state,
            beliefs: callers.map(|identity| &self.beliefs[identity]).collect(),
        };
        let own_hit = Pruning {
            horizon: 0,
            ..Pruning::EXACT
        };
        let planner = Planner::new(&mut opponents, self.rule, &turn.view, [1.0; MAX_SEATS]);
        Ok(sample_softmax(
            &planner.with_pruning(own_hit).evaluate_calls(turn),
            0.002,
            rng,
        )
        .action)
    }

    fn reveal(&mut self, round: &Round) {
        let state = round.state();
        for (position, identity) in self.seating.opponents(round) {
            let (belief, hand) = (&mut self.beliefs[identity], round.hands[position]);
            let fists = &mut belief.fists[usize::from(state.tokens()[position])];
            fists[usize::from(hand)] += f64::from(!state.is_starred());
            let taken = round.calls[..position].iter().copied().collect();
            let legal = self.rule.legal(state, position, hand, taken);
            let honest = HandSums::new(state, position).honest_calls(hand, legal);
            let if_honest = f64::from(honest.contains(round.calls[position])) / honest.len() as f64;
            for (chance, trust) in belief.honesty.iter_mut().zip(HONESTY_GRID) {
                // The floor lets a hypothesis recover if the opponent changes.
                *chance =
                    chance.max(1e-9) * (trust * if_honest + (1.0 - trust) / legal.len() as f64);
            }
            normalise(&mut belief.honesty);
        }
    }
}
