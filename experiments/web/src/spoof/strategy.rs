//! Exploring a strategy, which is solved here or uploaded.

use std::sync::{Arc, OnceLock};

use parlor_jobs::spoof::evaluate::{self, Evaluated};
use parlor_jobs::spoof::rule_of_thumb::Fitted;
use parlor_jobs::spoof::situation::{Situation, action_count};
use parlor_jobs::spoof::{advise, solve};
use parlor_plots::spoof as plots;
use parlor_spoof::{Question, State, estimate_memory};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{RULES, title};
use crate::job::{Job, Kept};
use crate::order::{Order, command, path_argument, size_of_input};
use crate::reply::{Answer, Refusal, Reply};
use crate::store::{Plan, Store};

const SAVED: &str = "strategy.policy";

pub struct Strategy {
    evaluated: Evaluated,
    /// The policy's file in a command.
    file: String,
    /// The crib sheet, or for a game that has none the rule of thumb.
    sheet: OnceLock<Vec<u8>>,
}

pub fn start(store: &Store, order: Order) -> Answer {
    let request: solve::Request = order.request(&[RULES])?;
    let (rules, given) = (
        request.rules.resolve()?,
        order.files.first().map(|it| it.input()).transpose()?,
    );
    let file = given
        .as_ref()
        .map_or(SAVED.to_owned(), |it| path_argument(&it.name()));
    let (title, command, size) = match &given {
        Some(input) => {
            let command = command(
                "spoof evaluate",
                std::slice::from_ref(&file),
                &order.settings,
            );
            (file.clone(), command, size_of_input(input))
        }
        None => {
            let size = estimate_memory(&rules, &Default::default()).map_err(Refusal::wrong)?;
            if size as usize > crate::limits::MAX_MEMORY {
                return Err(Refusal::wrong(
                    "this table is too large for the page; `parlor spoof solve` can solve it",
                ));
            }
            let command = command("spoof solve", &[], &order.settings) + " --save " + SAVED;
            (title(&rules), command, size as usize)
        }
    };
    let plan = Plan {
        kind: "strategy",
        title,
        command,
        settings: order.settings,
        size,
    };
    store.start(plan, move |job, context| {
        let evaluated = match &given {
            Some(input) => evaluate::run(input, &request.rules, &context)?,
            None => solve::run(&request, &context)?.evaluated,
        };
        // A cancelled solve gives its best policy so far, which the command shown would not.
        if context.observer.is_cancelled() {
            return Ok(());
        }
        let strategy = Arc::new(Strategy { evaluated, file, sheet: OnceLock::new() });
        let Evaluated { rules, evaluation, .. } = &strategy.evaluated;
        let states = [rules.start].into_iter().chain(evaluation.states.iter().map(|it| it.state).filter(|&it| it != rules.start));
        let summary = json!({
            "rules": plots::rules_in_words(rules), "values": evaluation.values, "nashConv": evaluation.nash_conv,
            "states": Value::from_iter(states.map(|it| it.to_string())),
        });
        job.update(|state| (state.summary, state.kept) = (summary, Kept::Strategy(strategy.clone())));
        let (mut kind, mut sheet) = ("crib sheet", plots::evaluation(&strategy.evaluated)?.files.pop());
        if sheet.is_none() {
            let fitted = Fitted::new(&strategy.evaluated, &context)?;
            (kind, sheet) = ("rule of thumb", plots::rule_of_thumb(&fitted).files.pop());
        }
        _ = strategy.sheet.set(sheet.unwrap_or_default().1);
        job.state().summary["sheet"] = kind.into();
        Ok(())
    })
}

fn strategy(job: &Job) -> Result<Arc<Strategy>, Refusal> {
    match &job.state().kept {
        Kept::Strategy(strategy) => Ok(strategy.clone()),
        _ => Err(Refusal::missing("there is no strategy here yet")),
    }
}

pub fn sheet(job: &Job) -> Answer {
    let sheet = strategy(job)?.sheet.get().cloned();
    sheet
        .map(Reply::sheet)
        .ok_or_else(|| Refusal::missing("there is no sheet yet"))
}

/// A situation as the form has it. After a change to one part, the rest may no longer fit.
#[derive(Deserialize)]
pub struct Wish {
    state: String,
    seat: usize,
    hand: u8,
    heard: Vec<u8>,
}

/// The advice in the nearest real situation, which is sent back with the choices that it leaves.
pub fn advice(job: &Job, wish: Wish) -> Answer {
    let strategy = strategy(job)?;
    let (policy, mut rules) = (&strategy.evaluated.policy, strategy.evaluated.rules);
    let state: State = wish.state.parse().map_err(Refusal::wrong)?;
    let never = || Refusal::wrong(format!("a game from {} never reaches {state}", rules.start));
    let round = policy.round(state).ok_or_else(never)?;
    let is_starred = std::mem::replace(&mut rules.start, state).is_starred();
    let seat = wish.seat.min(state.players() - 1);
    let hands = Vec::from_iter(state.legal_fists(seat).iter());
    let hand = wish.hand.clamp(hands[0], state.tokens()[seat]);
    let (mut heard, mut choices) = (Vec::new(), Vec::new());
    for earlier in 0..seat {
        let free = Vec::from_iter((0..=state.total()).filter(|it| !heard.contains(it)));
        let wanted = wish
            .heard
            .get(earlier)
            .copied()
            .unwrap_or(state.total() / 2);
        heard.extend(free.iter().min_by_key(|it| it.abs_diff(wanted)));
        choices.push(free);
    }
    // For each call, how likely each hand then is to those who hear it.
    let mut reveals = vec![Vec::new(); action_count(&rules)];
    for (held, chance) in (0..).zip(round.fist_chances(seat)) {
        let mut row = vec![0.0; reveals.len()];
        Situation::new(state, seat, Some(held), &heard).probabilities(policy, &mut row)?;
        reveals
            .iter_mut()
            .zip(row)
            .for_each(|(all, it)| all.push(chance * it));
    }
    let normalised = |all: Vec<f64>| {
        let sum: f64 = all.iter().sum();
        (sum > 1e-6).then(|| Vec::from_iter(all.iter().map(|it| it / sum)))
    };
    let list = |all: &[u8]| vec![Vec::from_iter(all.iter().map(u8::to_string)).join(",")];
    let mut settings = job.settings.clone();
    settings.remove("players");
    settings.extend([
        ("tokens".to_owned(), list(state.tokens())),
        ("hand".to_owned(), list(&[hand])),
    ]);
    settings.extend((seat > 0).then(|| ("heard".to_owned(), list(&heard))));
    settings.extend(is_starred.then(|| {
        (
            "first-fist".to_owned(),
            vec![rules.first_fist().to_string()],
        )
    }));
    Ok(Reply::from(json!({
        "state": state.to_string(), "seat": seat, "hand": hand, "heard": heard,
        "hands": hands, "heardChoices": choices,
        "fist": advise::answer(&rules, policy, Question::Fist { seat })?,
        "call": advise::answer(&rules, policy, Question::Call { hand, calls: &heard })?,
        "reveals": Vec::from_iter(reveals.into_iter().map(normalised)),
        "command": command("spoof advise", std::slice::from_ref(&strategy.file), &settings),
    })))
}
