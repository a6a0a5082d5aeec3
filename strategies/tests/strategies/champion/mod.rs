//! How much the champion takes, and how little it gives. `-- --ignored --nocapture` shows the
//! figures. `-- --ignored --skip tuned_on` runs the held-out tests, which are too slow for every
//! run.

mod adversaries;
mod habit;
mod held_out;
mod tuning;

use std::sync::Arc;

use parlor_spoof::{AfterDraw, Calls, Rules};
use parlor_strategies::Entrant;

use crate::{built_in, standing_of, tournament};
use habit::{BestResponses, Habit, HabitBot};

const GAMES: u64 = 1000;
const REPEATS: u64 = 12;

/// The champion's mean score over `REPEATS` tables of 1,000 games.
fn score(rules: Rules, opponent: Entrant) -> f64 {
    let entrants = [Entrant::built_in("champion", &rules).unwrap(), opponent];
    let tournament = tournament(rules, &entrants, |options| {
        (options.games, options.repeats) = (GAMES, REPEATS)
    });
    let standings = tournament.run(|_| {}).standings;
    assert!(standings.iter().all(|standing| standing.forfeits == 0));
    standing_of(&standings, "champion").score.value
}

/// The share of a best response's gain that the champion takes from `habits`, played in turn for
/// `spell` games each.
fn share_taken(rules: Rules, habits: &[Habit], spell: usize) -> f64 {
    let responses = BestResponses::new(habits, rules);
    let shared = Arc::clone(&responses);
    let opponent = Entrant::new("habit", move || HabitBot::new(Arc::clone(&shared), spell));
    let score = score(rules, opponent);
    let best = responses.lock().unwrap().sum / (GAMES * REPEATS) as f64;
    let (share, name) = ((score - 0.5) / (best - 0.5), habits[0].name);
    let others = format!(" and {} more, {spell} games each", habits.len() - 1);
    let others = if habits.len() > 1 {
        others.as_str()
    } else {
        ""
    };
    println!(
        "{score:.3} of {best:.3}, {:5.1}%: {name}{others}",
        100.0 * share
    );
    share
}

/// The settings were chosen to raise this mean. Single habits that must be led on over several
/// rounds, and short spells, fall a little under nine tenths.
#[test]
#[ignore = "for tuning; it takes a minute"]
fn it_takes_nineteen_twentieths_from_the_habits_it_was_tuned_on() {
    let (rules, habits) = (Rules::new(&[3, 3]).unwrap(), tuning::HABITS);
    let mut shares: Vec<f64> = habits
        .iter()
        .map(|&habit| share_taken(rules, &[habit], 1))
        .collect();
    for (first, spell) in [(1, 100), (13, 100), (2, 250), (19, 250)] {
        shares.push(share_taken(rules, &habits[first..], spell));
    }
    assert!(shares.iter().sum::<f64>() >= 0.95 * shares.len() as f64);
}

#[test]
#[ignore = "a measurement of a minute or two"]
fn it_takes_nine_tenths_from_habits_it_was_not_built_for() {
    let (book, habits) = (Rules::new(&[3, 3]).unwrap(), held_out::HABITS);
    let mut shares: Vec<f64> = habits
        .iter()
        .map(|&habit| share_taken(book, &[habit], 1))
        .collect();
    for (some, spell) in [
        (&habits[..2], 500),
        (&habits[2..6], 250),
        (&habits[8..], 250),
    ] {
        shares.push(share_taken(book, some, spell));
    }
    let mut strict = book;
    (strict.after_draw, strict.calls) = (AfterDraw::Next, Calls::Possible);
    shares.push(share_taken(strict, &habits[3..6], 334));
    // Spells this short miss nine tenths, as much of each goes on learning. The manual says so.
    let short_spells = share_taken(book, &habits[2..], 100);
    assert!(shares.iter().all(|&share| share >= 0.9) && short_spells >= 0.8);
}

#[test]
#[ignore = "a measurement of a minute or two"]
fn no_opponent_pushes_it_measurably_below_one_half() {
    let rules = Rules::new(&[3, 3]).unwrap();
    let noise = 1.96 * 0.5 / ((GAMES * REPEATS) as f64).sqrt();
    for opponent in adversaries::all(&rules) {
        let score = score(rules, opponent.clone());
        println!("{score:.3} against {}", opponent.label());
        assert!(score > 0.5 - noise);
    }
}

#[test]
fn it_follows_an_opponent_who_switches_habits() {
    assert!(share_taken(Rules::new(&[3, 3]).unwrap(), &tuning::HABITS[3..8], 200) >= 0.9);
}

#[test]
fn it_tops_the_strongest_bots_at_tables_of_three_and_four() {
    let field = ["champion", "nash", "fictitious-play", "bayes", "win-stay"];
    for players in [3, 4] {
        let rules = Rules::new(&vec![2; players]).unwrap();
        let tournament = tournament(rules, &built_in(&field, &rules), |options| {
            options.games = 600
        });
        assert_eq!(tournament.run(|_| {}).standings[0].bot, "champion");
    }
}
