//! `parlor spoof play`.

use std::sync::Arc;

use clap::Args;
use parlor_jobs::Result;
use parlor_jobs::spoof::play::{Match, Request, names};
use parlor_strategies::Entrant;

use super::flags::{BotFlags, RuleFlags};
use super::person::{Person, with_names};
use crate::session::{Session, Status};
use crate::terminal::tell;

/// Play against bots at the terminal, and learn what your habits give away
#[derive(Args)]
#[command(after_help = "\
Type a number to move, ? for a hint, and q to stop. The game is told on standard error, and the
summary goes to standard output.

Examples:
  parlor spoof play
  parlor spoof play --bot honest --bot bluffer --hints
  parlor spoof play --bot nash --players 4 --match-to 3")]
pub struct Play {
    /// A rival, named as for `tournament --bot`; they repeat to fill the table [default: champion, or
    /// bayes at a table of 7 to 12]
    #[arg(long = "bot", value_name = "SPEC")]
    specs: Vec<String>,
    /// Stop when someone has won this many games, or where a game has one loser, lost them
    #[arg(long, value_name = "POINTS", default_value_t = Request::default().match_to)]
    match_to: u32,
    /// Play this many games instead
    #[arg(long, value_name = "N", conflicts_with = "match_to")]
    games: Option<u64>,
    /// Show the equilibrium's advice before every move
    #[arg(long)]
    hints: bool,
    #[command(flatten)]
    bots: BotFlags,
    #[command(flatten)]
    rules: RuleFlags,
}

impl Play {
    pub fn run(self, session: &Session) -> Result<Status> {
        let request = request! { self => Request { specs, match_to, games, bots, rules } };
        let (printer, mut seats) = (session.printer()?, Vec::new());
        let mut contest = Match::new(request, &session.context, |rules, rivals| {
            seats = names(rivals);
            tell(&parlor_plots::spoof::rules_in_words(&rules));
            let person = Person {
                rules,
                names: seats.clone(),
                always_hints: self.hints,
                adviser: Arc::default(),
            };
            Entrant::new("you", move || person.clone())
        })?;
        tell("Hide some tokens, then guess the total of all fists. Type ? for a hint, q to stop.");
        while !contest.is_over() {
            tell("");
            tell(&format!("Game {}", contest.games + 1));
            let Some(game) = contest.play_game() else {
                break;
            };
            if let Some((seat, fault)) = &game.forfeit {
                tell(&format!("{} forfeits: it {fault}.", seats[*seat]));
            }
            let score = |seat: usize| Some((contest.scores[seat] * 100.0).round() / 100.0);
            let scores = with_names(&seats, 0, score);
            tell(&format!("Score after game {}: {scores}.", contest.games));
        }
        let record = contest.record();
        tell("");
        tell(match record.tells.is_empty() {
            true => "No habit of yours stood out from chance. Faint ones take 100 rounds to show.",
            false => "Your habits gave this away:",
        });
        printer.print_one(&record).map(|()| Status::Answered)
    }
}
