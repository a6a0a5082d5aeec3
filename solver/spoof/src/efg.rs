//! One round as a game tree in Gambit's `.efg` format, for other tools to check.

use std::collections::HashMap;
use std::io::{self, Write};

use crate::evaluate::first_round_payoffs;
use crate::game::ByWinner;
use crate::state::BySeat;
use crate::{Policy, PolicyError, Rules};

/// The most terminal histories to write. Four players with three tokens each have 4.4 million.
const MAX_PLAYS: f64 = 1e7;

/// Payoffs are written with at most this many decimals.
const DECIMALS: usize = 30;
/// A payoff of 1, in units of the last decimal.
const ONE: i128 = 10i128.pow(DECIMALS as u32);
/// Sums of payoffs that are within 1e-12 of each other differ only by rounding.
const ROUNDING: i128 = ONE / 1_000_000_000_000;

/// A game's first round, ready to be written.
///
/// Player 1 is the opener. The fists are chosen in seat order, unseen. An information set is named
/// `fist`, or like `hand 2 after 4-5`, and an action by its number.
///
/// Gambit reads decimals exactly, so where the game is constant-sum the written payoffs add up to
/// exactly that constant. It is not if the policy may go on for ever, which pays nobody, and is
/// likelier to do so after one result than after another.
#[derive(Clone, Debug)]
pub struct Efg {
    rules: Rules,
    payoffs: ByWinner,
    after_draw: BySeat,
}

/// Why a round cannot be written.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum EfgError {
    /// The tree is too large for a file.
    #[error(
        "the round has {0:.1e} complete plays, and the limit for a game tree is {MAX_PLAYS:.0e}"
    )]
    TooLarge(f64),
    /// The policy cannot play this game.
    #[error(transparent)]
    Policy(#[from] PolicyError),
}

impl Efg {
    /// With a `policy`, each result pays the value of playing on by it. Without one the round
    /// stands alone: the right call pays 1, and a draw is shared.
    pub fn new(rules: &Rules, policy: Option<&Policy>) -> Result<Self, EfgError> {
        let (state, players) = (rules.start, rules.start.players());
        let choices =
            |seat: usize| (state.hands(seat) * (usize::from(state.total()) + 1 - seat)) as f64;
        let plays: f64 = (0..players).map(choices).product();
        if plays > MAX_PLAYS {
            return Err(EfgError::TooLarge(plays));
        }
        crate::TooLarge::check_players(state).map_err(PolicyError::from)?;
        let (payoffs, after_draw) = match policy {
            Some(policy) => first_round_payoffs(rules, policy).map(|it| (it.0.won, it.1))?,
            None => (
                std::array::from_fn(|seat| std::array::from_fn(|winner| f64::from(seat == winner))),
                [1.0 / players as f64; crate::MAX_PLAYERS],
            ),
        };
        Ok(Self {
            rules: *rules,
            payoffs,
            after_draw,
        })
    }

    /// Writes the tree, a node to a line. `out` should be buffered.
    pub fn write_to(&self, mut out: impl Write) -> io::Result<()> {
        let (state, players) = (self.rules.start, self.rules.start.players());
        let names: String = (0..players)
            .map(|seat| format!("\"Seat {seat}\" "))
            .collect();
        writeln!(
            out,
            "EFG 2 R \"A round of Spoof in {state}\" {{ {names}}}\n\"calls: {}\"\n",
            self.rules.calls
        )?;
        let leaf = |(winner, payoffs): (usize, &Vec<i128>)| {
            let payoffs: Vec<String> = payoffs.iter().map(|&payoff| decimal(payoff)).collect();
            let name = if winner < players {
                format!("seat {winner} is right")
            } else {
                "draw".to_owned()
            };
            format!(
                "t \"\" {} \"{name}\" {{ {} }}\n",
                winner + 1,
                payoffs.join(" ")
            )
        };
        let mut writer = TreeWriter {
            rules: &self.rules,
            leaves: self.exact_payoffs().iter().enumerate().map(leaf).collect(),
            numbers: vec![HashMap::new(); players],
            out,
        };
        writer.node(&mut Vec::new())?;
        writer.out.flush()
    }

    /// The seats' payoffs for each winner, and last for a draw, in fixed point. Sums that are equal
    /// up to rounding are made exactly equal.
    fn exact_payoffs(&self) -> Vec<Vec<i128>> {
        let players = self.rules.start.players();
        let prizes = match self.rules.has_one_winner() {
            true => 1,
            false => players as i128 - 1,
        };
        let mut sums = vec![prizes * ONE];
        let of_result = |winner: usize| {
            let payoff = |seat: usize| match winner < players {
                true => self.payoffs[seat][winner],
                false => self.after_draw[seat],
            };
            let mut payoffs: Vec<i128> = (0..players).map(payoff).map(fixed_point).collect();
            let sum: i128 = payoffs.iter().sum();
            match sums.iter().find(|&known| (known - sum).abs() <= ROUNDING) {
                Some(known) => absorb(&mut payoffs, known - sum),
                None => sums.push(sum),
            }
            payoffs
        };
        (0..=players).map(of_result).collect()
    }
}

/// The shortest decimal that reads back as `payoff`, cut to `DECIMALS` places.
fn fixed_point(payoff: f64) -> i128 {
    let text = payoff.clamp(0.0, 1.0).to_string();
    let (whole, fraction) = text.split_once('.').unwrap_or((&text, ""));
    format!("{whole}{fraction:0<DECIMALS$.DECIMALS$}")
        .parse()
        .expect("a payoff is a number")
}

fn decimal(payoff: i128) -> String {
    let text = format!("{}.{:0DECIMALS$}", payoff / ONE, payoff % ONE);
    text.trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// Adds `error` to the sum of `payoffs`, keeping each from 0 to 1. It goes to the largest, whose
/// relative change is least, but a sure win or loss is changed last.
fn absorb(payoffs: &mut [i128], mut error: i128) {
    let mut in_order: Vec<&mut i128> = payoffs.iter_mut().collect();
    in_order.sort_by_key(|payoff| (**payoff % ONE == 0, -**payoff));
    for payoff in in_order {
        let change = error.clamp(-*payoff, ONE - *payoff);
        *payoff += change;
        error -= change;
    }
}

struct TreeWriter<'a, W> {
    rules: &'a Rules,
    /// The line for each winner, and last for a draw.
    leaves: Vec<String>,
    /// For each seat, the number of each information set.
    numbers: Vec<HashMap<String, usize>>,
    out: W,
}

impl<W: Write> TreeWriter<'_, W> {
    /// `moves` holds the hands chosen so far, and then the calls.
    fn node(&mut self, moves: &mut Vec<u8>) -> io::Result<()> {
        let (state, players) = (self.rules.start, self.rules.start.players());
        let (hands, calls) = moves.split_at(players.min(moves.len()));
        let seat = moves.len() % players;
        if calls.len() == players {
            let total: u8 = hands.iter().sum();
            let winner = calls
                .iter()
                .position(|&call| call == total)
                .unwrap_or(players);
            return self.out.write_all(self.leaves[winner].as_bytes());
        }
        let (name, actions) = match hands.get(seat) {
            None => ("fist".to_owned(), state.legal_fists(seat)),
            Some(&hand) => {
                let heard: Vec<String> = calls.iter().map(u8::to_string).collect();
                let name = format!("hand {hand} after {}", heard.join("-"));
                let name = name.trim_end_matches(" after ").to_owned();
                (
                    name,
                    self.rules
                        .calls
                        .legal(state, seat, hand, calls.iter().copied().collect()),
                )
            }
        };
        let next_number = self.numbers[seat].len() + 1;
        let number = *self.numbers[seat]
            .entry(name.clone())
            .or_insert(next_number);
        let labels: String = actions
            .iter()
            .map(|action| format!("\"{action}\" "))
            .collect();
        writeln!(
            self.out,
            "p \"\" {} {number} \"{name}\" {{ {labels}}} 0",
            seat + 1
        )?;
        for action in actions.iter() {
            moves.push(action);
            self.node(moves)?;
            moves.pop();
        }
        Ok(())
    }
}
