//! Enters a bot of your own in a tournament.

use parlor_spoof::Rules;
use parlor_strategies::{Bot, BotRng, Entrant, Fault, Tournament, TournamentOptions, Turn, View};

/// Hides at random, and expects one token in the other fist.
struct Optimist;

impl Bot for Optimist {
    fn hide(&mut self, view: &View, rng: &mut BotRng) -> Result<u8, Fault> {
        Ok(rng.one_of(view.legal_fists()))
    }

    fn call(&mut self, turn: &Turn, rng: &mut BotRng) -> Result<u8, Fault> {
        let guess = Some(turn.hand + 1).filter(|&guess| turn.legal.contains(guess));
        Ok(guess.unwrap_or_else(|| rng.one_of(turn.legal)))
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let rules = Rules::new(&[3, 3])?;
    let mine = Entrant::new("optimist", || Optimist);
    let entrants = vec![mine, Entrant::built_in("nash", &rules)?];
    let tournament = Tournament::new(rules, entrants, &TournamentOptions::default())?;
    for standing in tournament.run(|_| {}).standings {
        println!("{}: {:.3}", standing.bot, standing.score.value);
    }
    Ok(())
}
