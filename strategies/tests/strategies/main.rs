//! Bots and tournaments through the public interface, as one executable.

mod bots;
mod cancelling;
mod champion;
mod contests;
mod conversions;
mod luck;
mod other_rules;
#[cfg(unix)]
mod programs;
mod stalling;
mod statistics;
mod tournaments;

use parlor_spoof::Rules;
use parlor_strategies::{Entrant, Standing, Tournament, TournamentOptions};

fn built_in(specs: &[&str], rules: &Rules) -> Vec<Entrant> {
    specs
        .iter()
        .map(|spec| Entrant::built_in(spec, rules).unwrap())
        .collect()
}

fn tournament(
    rules: Rules,
    entrants: &[Entrant],
    set: impl Fn(&mut TournamentOptions),
) -> Tournament {
    let mut options = TournamentOptions::default();
    options.max_rounds = 500;
    set(&mut options);
    Tournament::new(rules, entrants.to_vec(), &options).unwrap()
}

fn standings(rules: Rules, entrants: Vec<Entrant>, games: u64) -> Vec<Standing> {
    tournament(rules, &entrants, |options| options.games = games)
        .run(|_| {})
        .standings
}

fn standing_of<'a>(standings: &'a [Standing], bot: &str) -> &'a Standing {
    standings
        .iter()
        .find(|standing| standing.bot == bot)
        .unwrap()
}
