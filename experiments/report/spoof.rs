//! The report's Spoof section.

use anyhow::{Context, Result};
use maud::{Markup, html};
use parlor_spoof::{RoundPolicy, Rules, SolveOptions, State, StateValues, solve};
use parlor_strategies::{BUILT_IN, Entrant, Tournament, TournamentOptions};

use super::column;
use crate::commands::spoof::strength::{self, Curves};
use crate::commands::spoof::{export, tournament};
use crate::input::POLICY_COLUMNS;
use crate::output::{Folder, Record, data_file};
use crate::pictures::spoof::crib_sheet::crib_sheet;
use crate::pictures::spoof::strategy;

const LINEUP: &str = include_str!("../../data/spoof-lineup.csv");
const GAMES: u64 = 1000;
const SAMPLES: [u32; 6] = [1, 3, 10, 30, 100, 300];

pub fn section(folder: &Folder, seed: u64) -> Result<Markup> {
    let rules = Rules::new(&[3, 3])?;
    Ok(html! {
        h2 { "Spoof" }
        p {
            "Each player has three tokens and hides any number of them in a fist. In turn, each \
             calls a different guess at the total. Whoever is right sets a token aside, and the \
             first with none left wins. A position is written with the opener first: in 2-3 the \
             opener has two tokens and the other player three."
        }
        (best_play(&rules, folder)?)
        (contest(rules, folder, seed)?)
    })
}

fn best_play(rules: &Rules, folder: &Folder) -> Result<Markup> {
    let solution = solve(rules, &SolveOptions::default())?;
    let (policy, evaluation) = (&solution.policy, &solution.evaluation);
    let mut rows = Vec::new();
    policy.for_each_row(|row| {
        rows.push(export::describe(row));
        anyhow::Ok(())
    })?;
    let policy_data =
        html! { "Data: " (data_file(folder, "spoof-policy.csv", &POLICY_COLUMNS, &rows)?) };
    let value = |entry: &StateValues| {
        Record::default()
            .with("tokens", entry.state.to_string())
            .with("opener_value", entry.values[0])
    };
    let values: Vec<Record> = evaluation.states.iter().map(value).collect();
    let values_data = data_file(
        folder,
        "spoof-values.csv",
        &["tokens", "opener_value"],
        &values,
    )?;
    let values_data = html! { "Data: " (values_data) };
    let round = |state: State| {
        policy
            .round(state)
            .context("the book's game has this state")
    };
    let (level, ahead) = (round(rules.start)?, round(State::new(&[2, 3])?)?);
    let replies = strategy::replies(policy, ahead, [commonest_opening(ahead)].into_iter());
    let sheet = crib_sheet(policy, evaluation).context("the book's game fits a crib sheet")?;
    folder.write("spoof-crib-sheet.html", sheet.as_bytes())?;
    Ok(html! {
        h3 { "Best play for two" }
        p {
            "With best play the opener wins "
            b { (format!("{:.2}%", 100.0 * evaluation.values[0])) }
            " of games. An exact search of every other way to play confirms that neither player \
             can gain more than " (format!("{:.0e}", evaluation.nash_conv.max(1e-12))) " by \
             leaving the strategy charted here. Other strategies can be just as good. Grey \
             squares cannot occur."
        }
        div.gallery {
            (strategy::fists(level).figure(policy_data.clone())?)
            (strategy::opening_calls(policy, level).figure(policy_data.clone())?)
            (strategy::fists(ahead).figure(policy_data.clone())?)
            (strategy::opening_calls(policy, ahead).figure(policy_data.clone())?)
            (replies.figure(policy_data)?)
            (strategy::state_values(evaluation).figure(values_data)?)
        }
        p { "All of it fits on " a href="spoof-crib-sheet.html" { "a crib sheet to print" } "." }
    })
}

fn commonest_opening(round: &RoundPolicy) -> u8 {
    let mut chances = vec![0.0; usize::from(round.state().total()) + 1];
    for (hand, held) in (0..).zip(round.fist_chances(0)) {
        for (call, chance) in round.call_chances(hand, &[]).into_iter().flatten() {
            chances[usize::from(call)] += held * chance;
        }
    }
    (0..)
        .zip(chances)
        .max_by(|a, b| a.1.total_cmp(&b.1))
        .map_or(0, |(call, _)| call)
}

fn contest(rules: Rules, folder: &Folder, seed: u64) -> Result<Markup> {
    let lineup = column(LINEUP, "bot")?;
    let entrants = lineup
        .iter()
        .map(|spec| Entrant::built_in(spec, &rules))
        .collect::<Result<_, _>>()?;
    let mut options = TournamentOptions::default();
    (options.games, options.seed) = (GAMES, seed);
    let results = Tournament::new(rules, entrants, &options)?.run(|_| {});
    let records = tournament::describe(&results.standings);
    let data = data_file(
        folder,
        "spoof-standings.csv",
        tournament::LAYOUT.fields,
        &records,
    )?;
    let [standings, population, head_to_head] =
        tournament::figures(&results.standings, data, folder, "spoof-")?;
    let curves = Curves::measure(
        rules,
        &Entrant::built_in("honest", &rules)?,
        &SAMPLES,
        options,
    )?;
    let records: Vec<Record> = curves.records().collect();
    let strength = curves.figure(data_file(
        folder,
        "spoof-strength.csv",
        strength::FIELDS,
        &records,
    )?)?;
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
                @for standing in &results.standings {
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
