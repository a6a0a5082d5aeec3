//! Spoof's rules and one game of it, for the environments.

use parlor_formats::settings::{self, Settings};
use parlor_jobs::spoof::situation::{self, Situation};
use parlor_jobs::spoof::{RuleSettings, RulesRecord, episode};
use parlor_spoof::{CallSet, Question, Rules, State};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::error::{raise, refuse};
use crate::policy::Situations;

/// An array's bytes, which are zeros until `fill` sets them.
pub fn zeros<'py>(
    py: Python<'py>,
    length: usize,
    fill: impl FnOnce(&mut [u8]) + Send,
) -> PyResult<Bound<'py, PyByteArray>> {
    // Releasing the lock costs more than a small array does.
    PyByteArray::new_with(py, length, |bytes| {
        if length > 1 << 16 {
            py.detach(|| fill(bytes))
        } else {
            fill(bytes)
        }
        Ok(())
    })
}

/// As 32-bit floats.
pub fn write_tensor(situation: &Situation, rules: &Rules, row: &mut [u8]) {
    situation.encode(rules, |index| {
        row.as_chunks_mut().0[index] = 1f32.to_ne_bytes()
    });
}

pub fn write_mask(legal: CallSet, row: &mut [u8]) {
    legal.iter().for_each(|action| row[usize::from(action)] = 1);
}

#[pyclass(frozen, module = "parlor._core")]
pub struct Game(pub Rules);

#[pymethods]
impl Game {
    /// From the rules as `str` gives them.
    #[new]
    fn new(text: &str) -> PyResult<Self> {
        text.parse().map(Self).map_err(refuse)
    }

    #[staticmethod]
    fn from_settings(settings: Settings) -> PyResult<Self> {
        let settings: RuleSettings = settings::parse(&settings).map_err(refuse)?;
        settings.resolve().map(Self).map_err(raise)
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __getnewargs__(&self) -> (String,) {
        (self.0.to_string(),)
    }

    /// The rules as a record, in JSON.
    fn record(&self) -> String {
        serde_json::json!(RulesRecord::from(&self.0)).to_string()
    }

    fn in_words(&self) -> String {
        parlor_plots::spoof::rules_in_words(&self.0)
    }

    #[getter]
    fn players(&self) -> usize {
        self.0.start.players()
    }

    #[getter]
    fn actions(&self) -> usize {
        situation::action_count(&self.0)
    }

    #[getter]
    fn tensor_size(&self) -> usize {
        situation::tensor_size(&self.0)
    }

    /// A list of one situation.
    fn situation(
        &self,
        state: &str,
        seat: usize,
        hand: Option<u8>,
        calls: Vec<u8>,
    ) -> PyResult<Situations> {
        let (start, mut there) = (self.0.start, self.0);
        there.start = state.parse().map_err(refuse)?;
        let most = |it: State| it.tokens().iter().copied().max();
        let state = there.start;
        if state.players() > start.players()
            || state.total() > start.total()
            || most(state) > most(start)
        {
            return Err(refuse(format!("a game from {start} never reaches {state}")));
        } else if calls.len() != hand.map_or(0, |_| seat) {
            return Err(refuse(
                "a caller has a hand, and has heard a call from each earlier seat",
            ));
        }
        // Tables of more than six have no policies, which is all that would be refused of them.
        if state.players() <= parlor_spoof::MAX_PLAYERS {
            let question = hand.map_or(Question::Fist { seat }, |hand| Question::Call {
                hand,
                calls: &calls,
            });
            question.check(&there).map_err(refuse)?;
        } else if seat >= state.players()
            || hand.is_some_and(|it| !state.legal_fists(seat).contains(it))
            || calls.iter().any(|&it| it > state.total())
        {
            return Err(refuse(format!("there is no such situation in {state}")));
        }
        let all = [Situation::new(state, seat, hand, &calls)].into();
        Ok(Situations { rules: self.0, all })
    }
}

#[pyclass(module = "parlor._core")]
#[derive(Clone)]
pub struct Episode {
    rules: Rules,
    max_rounds: u64,
    inner: episode::Episode,
    moves: Vec<u8>,
}

#[pymethods]
impl Episode {
    #[new]
    fn new(game: &Game, max_rounds: u64, moves: Vec<u8>) -> PyResult<Self> {
        let mut inner = episode::Episode::new(game.0, max_rounds);
        for &action in &moves {
            inner.try_play(action.into()).map_err(raise)?;
        }
        Ok(Self {
            rules: game.0,
            max_rounds,
            inner,
            moves,
        })
    }

    fn __getnewargs__(&self) -> (Game, u64, Vec<u8>) {
        (Game(self.rules), self.max_rounds, self.moves.clone())
    }

    fn __deepcopy__(&self, _memo: &Bound<PyAny>) -> Self {
        self.clone()
    }

    /// If the move ends a round, that round in JSON.
    fn play(&mut self, action: i64) -> PyResult<Option<String>> {
        let reveal = self.inner.try_play(action).map_err(raise)?;
        self.moves.push(action as u8);
        Ok(reveal.map(|it| serde_json::json!(it).to_string()))
    }

    #[getter]
    fn player(&self) -> Option<usize> {
        self.inner.player()
    }

    #[getter]
    fn is_truncated(&self) -> bool {
        self.inner.is_truncated()
    }

    #[getter]
    fn state(&self) -> String {
        self.inner.state().to_string()
    }

    fn order(&self) -> Vec<u8> {
        self.inner.order().to_vec()
    }

    fn values(&self) -> Vec<Option<f64>> {
        self.inner.values().to_vec()
    }

    fn legal(&self) -> Vec<u8> {
        self.inner.legal().iter().collect()
    }

    fn text(&self, player: usize) -> Option<String> {
        Some(self.inner.situation(player)?.to_string())
    }

    /// It is all zeros for a player who is out.
    fn tensor<'py>(&self, py: Python<'py>, player: usize) -> PyResult<Bound<'py, PyByteArray>> {
        zeros(py, 4 * situation::tensor_size(&self.rules), |row| {
            (self.inner.situation(player).iter()).for_each(|it| write_tensor(it, &self.rules, row));
        })
    }

    fn situation(&self, player: usize) -> Option<Situations> {
        let all = [self.inner.situation(player)?].into();
        Some(Situations {
            rules: self.rules,
            all,
        })
    }

    fn endings(&self, py: Python) -> Vec<Vec<u8>> {
        py.detach(|| self.inner.endings())
    }

    fn moves_to(
        &self,
        situations: &Situations,
        index: usize,
        most: bool,
    ) -> PyResult<Option<Vec<u8>>> {
        Ok(self.inner.moves_to(situations.at(index)?, most))
    }
}
