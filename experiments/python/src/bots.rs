//! Bots that are Python objects. Each question goes to the calling thread, which asks the object.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{Sender, channel};

use parlor_spoof::CallSet;
use parlor_strategies::{Bot, BotRng, Entrant, Fault, GameStart, Round, Turn, View};
use pyo3::prelude::*;
use rand::RngExt;
use serde_json::{Value, json};

use crate::worker::Event;

/// A move, or else why the bot forfeits.
#[derive(FromPyObject)]
enum Reply {
    Move(u8),
    Forfeit(String),
}

pub struct Message {
    label: String,
    /// Tells apart the copies of one bot.
    copy: u64,
    method: &'static str,
    fields: String,
    reply: Option<Sender<Reply>>,
}

impl Message {
    pub fn deliver(self, listener: &Bound<PyAny>) -> PyResult<()> {
        let reply =
            listener.call_method1("bot", (self.label, self.copy, self.method, self.fields))?;
        if let Some(sender) = self.reply {
            _ = sender.send(reply.extract()?);
        }
        Ok(())
    }
}

pub fn entrant(label: &str, events: Sender<Event>) -> Entrant {
    let (own, copies) = (label.to_owned(), AtomicU64::new(0));
    Entrant::new(label, move || PythonBot {
        label: own.clone(),
        copy: copies.fetch_add(1, Relaxed),
        events: events.clone(),
    })
}

struct PythonBot {
    label: String,
    copy: u64,
    events: Sender<Event>,
}

impl PythonBot {
    fn send(&self, method: &'static str, fields: Value, reply: Option<Sender<Reply>>) {
        _ = self.events.send(Event::Bot(Message {
            label: self.label.clone(),
            copy: self.copy,
            method,
            fields: fields.to_string(),
            reply,
        }));
    }

    fn ask(
        &self,
        view: &View,
        hand: Option<u8>,
        calls: &[u8],
        legal: CallSet,
    ) -> Result<u8, Fault> {
        let (method, (sender, reply)) = (hand.map_or("hide", |_| "call"), channel());
        let fields = json!({
            "seat": view.seat, "tokens": view.tokens, "opener": view.opener,
            "state": view.state.to_string(), "position": view.position,
            "hand": hand, "calls": calls, "legal": Vec::from_iter(legal.iter()),
        });
        self.send(method, fields, Some(sender));
        match reply.recv() {
            Ok(Reply::Move(action)) => Ok(action),
            Ok(Reply::Forfeit(cause)) => Err(Fault::new(cause)),
            Err(_) => Err(Fault::new("was interrupted")),
        }
    }
}

impl Bot for PythonBot {
    fn hide(&mut self, view: &View, _: &mut BotRng) -> Result<u8, Fault> {
        self.ask(view, None, &[], view.legal_fists())
    }

    fn call(&mut self, turn: &Turn, _: &mut BotRng) -> Result<u8, Fault> {
        self.ask(&turn.view, Some(turn.hand), turn.calls, turn.legal)
    }

    fn start(&mut self, start: &GameStart, rng: &mut BotRng) {
        let fields = json!({
            "seat": start.seat, "tokens": start.tokens, "identities": start.identities,
            "seed": rng.random::<u32>(), "rules": start.rules.to_string(),
        });
        self.send("start", fields, None);
    }

    fn reveal(&mut self, round: &Round) {
        let fields = json!({
            "hands": round.by_seat(round.hands()), "calls": round.by_seat(round.calls()),
            "opener": round.seats()[0], "winner": round.winner(),
        });
        self.send("reveal", fields, None);
    }

    fn end(&mut self, values: &[f64]) {
        self.send("end", json!({ "values": values }), None);
    }
}

impl Drop for PythonBot {
    fn drop(&mut self) {
        self.send("leave", json!({}), None);
    }
}
