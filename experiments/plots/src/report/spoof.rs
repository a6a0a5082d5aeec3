//! The report's Spoof section.

use maud::{Markup, html};
use parlor_formats::policy::PolicyRow;
use parlor_jobs::report::{GAMES, Report};
use parlor_jobs::spoof::evaluate::Evaluated;
use parlor_jobs::spoof::strength::StrengthRecord;
use parlor_jobs::spoof::tournament::{StandingRecord, records};
use parlor_jobs::store::Files;
use parlor_spoof::State;
use parlor_strategies::BUILT_IN;

use crate::page::{records_file, rows_file};
use crate::spoof::calls::Caller;
use crate::spoof::crib_sheet::crib_sheet;
use crate::spoof::{strategy, tournament};
use crate::{Error, Result};

pub fn section(report: &Report, files: &mut Files) -> Result<Markup> {
    Ok(html! {
        h2 { "Spoof" }
        p {
            "Each player has three tokens and hides any number of them in a fist. In turn, each \
             calls a different guess at the total. Whoever is right sets a token aside, and the \
             first with none left wins. A state is written with the opener first: in 2-3 the \
             opener has two tokens and the other player three."
        }
        (best_play(&report.equilibrium, files)?)
        (super::tables::section(&report.tables, files)?)
        (contest(report, files)?)
    })
}

fn best_play(solved: &Evaluated, files: &mut Files) -> Result<Markup> {
    let (policy, evaluation) = (&solved.policy, &solved.evaluation);
    let mut rows = Vec::new();
    policy.for_each_row(|row| {
        rows.push(PolicyRow::from(row));
        Ok::<_, Error>(())
    })?;
    let policy_data = records_file::<PolicyRow>(files, "spoof-policy.csv", rows);
    let values = (evaluation.states.iter()).map(|it| (it.state.to_string(), it.values[0]));
    let columns = ["tokens", "opener_value"];
    let values_data = rows_file(files, "spoof-values.csv", &columns, values);
    let [policy_data, values_data] = [policy_data, values_data].map(|it| html! { "Data: " (it) });
    let round = |tokens: &[u8]| policy.round(State::new(tokens).ok()?);
    let (level, ahead, sheet) = (round(&[3, 3]), round(&[2, 3]), crib_sheet(solved));
    let (Some(level), Some(ahead), Some(sheet)) = (level, ahead, sheet) else {
        return Err(Error("the report needs the book's game".to_owned()));
    };
    let openers = [level, ahead].map(|it| Caller::all(policy, it).swap_remove(0));
    let replies = strategy::replies(policy, ahead, &openers[1], 2);
    files.push(("spoof-crib-sheet.html".to_owned(), sheet));
    Ok(html! {
        h3 { "Best play for two" }
        p {
            "With best play the opener wins "
            b { (format!("{:.2}%", 100.0 * evaluation.values[0])) }
            " of games. An exact search of every other way to play confirms that neither player \
             can gain more than " (format!("{:.0e}", evaluation.nash_conv.max(1e-12))) " by \
             leaving the strategy charted here. Of all that are as good, it is the most even one. Grey \
             squares cannot occur."
        }
        div.gallery {
            (strategy::fists(level).figure(policy_data.clone())?)
            (openers[0].by_fist().figure(policy_data.clone())?)
            (strategy::fists(ahead).figure(policy_data.clone())?)
            (openers[1].by_fist().figure(policy_data.clone())?)
            (replies.figure(policy_data)?)
            (strategy::state_values(evaluation).figure(values_data)?)
        }
        p { "All of it fits on " a href="spoof-crib-sheet.html" { "a crib sheet to print" } "." }
    })
}

fn contest(report: &Report, files: &mut Files) -> Result<Markup> {
    let data =
        records_file::<StandingRecord>(files, "spoof-standings.csv", records(&report.standings));
    let [standings, population, head_to_head] =
        tournament::figures(&report.standings, data, files, "spoof-")?;
    let data =
        records_file::<StrengthRecord>(files, "spoof-strength.csv", &report.strengths.records);
    let strength = tournament::strength(&report.strengths, data)?;
    Ok(html! {
        h3 { "A tournament" }
        p {
            "Each pair of these bots played " (GAMES) " games, taking turns to open. An \
             equilibrium cannot be beaten in the long run, but it does not hunt for an \
             opponent's mistakes, so it need not score the most against a mixed field."
        }
        div.gallery {
            (standings)
            dl.chart {
                @for standing in &report.standings {
                    dt { b { (standing.bot) } ", rated " (format!("{:+.0}", standing.elo.value))
                        " Elo" }
                    @for bot in BUILT_IN.iter().filter(|bot| bot.name == standing.bot) {
                        dd { (bot.description.replace('`', "")) "." }
                    }
                }
            }
            (head_to_head) (population) (strength)
        }
    })
}
