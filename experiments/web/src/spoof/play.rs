//! A person's games against bots. The referee runs on the job's thread, and waits there for each move.

use std::sync::{Arc, Mutex, PoisonError};

use parlor_jobs::Error;
use parlor_jobs::spoof::advise;
use parlor_jobs::spoof::play::{Match, Request, names, review};
use parlor_plots::spoof::rules_in_words;
use parlor_spoof::{CallSet, Question, Rules, State};
use parlor_strategies::{Bot, BotRng, Entrant, Fault, Round, Turn, View};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{RULES, require_built_in, title};
use crate::job::{Job, Kept, Phase};
use crate::order::{Order, command};
use crate::reply::{Answer, Refusal};
use crate::store::{Plan, Store, random};

/// Once the person is out, bots may draw for thousands of rounds. Only so many are shown.
const MAX_SHOWN: usize = 300;

/// What a hint needs.
pub struct Table {
    rules: Rules,
    /// `nash`, unless the table is too large to solve.
    adviser: Option<Entrant>,
    /// The state, the place in the calling order, the hand and the calls.
    asked: Mutex<Option<Asked>>,
}

type Asked = (State, usize, Option<u8>, Vec<u8>);

impl Job {
    /// Shows `question`, and waits for one of its `legal` answers. `None` if the person has left.
    fn ask(&self, mut question: Value, legal: CallSet) -> Option<u8> {
        question["legal"] = legal.iter().collect();
        let mut state = self.state();
        if state.stop.is_stopped() {
            return None;
        }
        let number = state.summary["asked"].as_u64().unwrap_or(0) + 1;
        (state.summary["question"], state.summary["asked"]) = (question, number.into());
        state.phase = Phase::Waiting;
        self.changed.notify_all();
        let waited = self
            .changed
            .wait_while(state, |it| it.phase == Phase::Waiting);
        waited.unwrap_or_else(PoisonError::into_inner).answer.take()
    }
}

#[derive(Clone)]
struct Person(Arc<Job>);

impl Person {
    fn ask(
        &self,
        view: &View,
        hand: Option<u8>,
        calls: &[u8],
        legal: CallSet,
    ) -> Result<u8, Fault> {
        if let Kept::Table(table) = &self.0.state().kept {
            *table.asked.lock().unwrap_or_else(PoisonError::into_inner) =
                Some((view.state, view.position, hand, calls.to_vec()));
        }
        let mut by_seat = vec![None; view.tokens.len()];
        view.order()
            .zip(calls)
            .for_each(|(seat, &call)| by_seat[seat] = Some(call));
        let question = json!({
            "kind": hand.map_or("hide", |_| "call"), "tokens": view.tokens,
            "order": Vec::from_iter(view.order()), "hand": hand, "calls": by_seat,
        });
        self.0.ask(question, legal).ok_or(Fault::new("left"))
    }
}

impl Bot for Person {
    fn hide(&mut self, view: &View, _: &mut BotRng) -> Result<u8, Fault> {
        self.ask(view, None, &[], view.legal_fists())
    }

    fn call(&mut self, turn: &Turn, _: &mut BotRng) -> Result<u8, Fault> {
        self.ask(&turn.view, Some(turn.hand), turn.calls, turn.legal)
    }

    fn reveal(&mut self, round: &Round) {
        let tokens = round.by_seat(round.state().tokens());
        let shown = json!({
            "tokens": Vec::from_iter(tokens.iter().map(|it| it.unwrap_or(0))), "order": round.seats(),
            "hands": round.by_seat(round.hands()), "calls": round.by_seat(round.calls()),
            "total": round.total(), "winner": round.winner(),
        });
        let mut state = self.0.state();
        let rounds = state.summary["rounds"].as_array_mut();
        if let Some(rounds) =
            rounds.filter(|it| it.len() < MAX_SHOWN || round.position(0).is_some())
        {
            rounds.push(shown);
        }
    }
}

pub fn start(store: &Store, mut order: Order) -> Answer {
    // With a seed that never changed, the bots would open every visit in the same way.
    (order.settings.entry("seed".to_owned()))
        .or_insert_with(|| vec![(random() % 1_000_000).to_string()]);
    let request: Request = order.request(&[RULES, "bot seed"])?;
    let seed = order.seed()?;
    require_built_in(&request.specs)?;
    let plan = Plan {
        kind: "play",
        title: title(&request.rules()?),
        command: command("spoof play", &[], &order.settings),
        settings: order.settings,
        size: 0,
    };
    store.start(plan, move |job, mut context| {
        context.seed = seed;
        context.observer.status("getting the bots ready");
        let (rules, mut seats, person) = (request.rules()?, Vec::new(), Person(job.clone()));
        let mut games = Match::new(request, &context, |_, rivals| {
            seats = names(rivals);
            Entrant::new("you", move || person.clone())
        })?;
        let adviser = Entrant::built_in("nash", &rules).ok();
        let table = Arc::new(Table { rules, adviser, asked: Mutex::default() });
        let summary = json!({
            "rules": rules_in_words(&rules), "names": seats, "scores": games.scores,
            "hasAdviser": table.adviser.is_some(), "nashConv": table.adviser.as_ref().and_then(Entrant::nash_conv),
            "hasOneWinner": rules.has_one_winner(),
        });
        job.update(|state| (state.summary, state.kept) = (summary, Kept::Table(table.clone())));
        loop {
            context.observer.status("the bots are thinking");
            job.update(|state| {
                let summary = &mut state.summary;
                (summary["game"], summary["rounds"], summary["ending"]) = (json!(games.games + 1), json!([]), Value::Null);
            });
            let game = games.play_game().ok_or(Error::Cancelled)?;
            context.observer.status("reviewing your moves");
            let policy = table.adviser.as_ref().and_then(Entrant::policy);
            let ending = json!({
                "values": game.values, "record": games.record(),
                "moves": policy.map(|it| review(&game, it, &context)).transpose()?,
            });
            job.update(|state| (state.summary["ending"], state.summary["scores"]) = (ending, json!(games.scores)));
            job.ask(json!({ "kind": "again" }), CallSet::default().with(0)).ok_or(Error::Cancelled)?;
        }
    })
}

#[derive(Deserialize)]
pub struct Move {
    /// The number of the question, so that a second click cannot answer the next one.
    asked: u64,
    action: u8,
}

pub fn make_move(job: &Job, Move { asked, action }: Move) -> Result<(), Refusal> {
    let mut state = job.state();
    let legal = state.summary["question"]["legal"].as_array();
    if state.phase != Phase::Waiting || state.summary["asked"] != asked {
        return Err(Refusal::wrong("the game has moved on"));
    } else if !legal.is_some_and(|it| it.contains(&action.into())) {
        return Err(Refusal::wrong(format!("{action} is not legal here")));
    }
    (state.answer, state.phase) = (Some(action), Phase::Running);
    drop(state);
    job.changed.notify_all();
    job.settle();
    Ok(())
}

pub fn hint(job: &Job) -> Answer {
    let none = || Refusal::wrong("there is no hint, since this table is too large to solve");
    let Kept::Table(table) = job.state().kept.clone() else {
        return Err(none());
    };
    let asked = table
        .asked
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .clone();
    let (policy, asked) = (table.adviser.as_ref().and_then(Entrant::policy))
        .zip(asked)
        .ok_or_else(none)?;
    let ((state, seat, hand, calls), mut rules) = (asked, table.rules);
    rules.start = state;
    let question = hand.map_or(Question::Fist { seat }, |hand| Question::Call {
        hand,
        calls: &calls,
    });
    Ok(json!(advise::answer(&rules, policy, question)?).into())
}
