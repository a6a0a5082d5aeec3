//! Policies, and lists of situations to make them from.

use std::sync::Arc;

use parlor_jobs::Context;
use parlor_jobs::spoof::situation::{self, Situation, action_count};
use parlor_spoof::Rules;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyByteArray;

use crate::error::{InputError, raise, refuse};
use crate::game::{Game, write_mask, write_tensor, zeros};
use crate::worker;

#[pyclass(frozen, from_py_object, module = "parlor._core")]
#[derive(Clone)]
pub struct Policy(pub Arc<parlor_spoof::Policy>);

#[pymethods]
impl Policy {
    #[new]
    fn new(py: Python, saved: &[u8]) -> PyResult<Self> {
        let policy = py.detach(|| parlor_spoof::Policy::from_bytes(saved));
        Ok(Self(Arc::new(
            policy.map_err(|it| InputError::new_err(it.to_string()))?,
        )))
    }

    #[staticmethod]
    fn uniform(game: &Game) -> PyResult<Self> {
        let policy = parlor_spoof::Policy::uniform(&game.0).map_err(refuse)?;
        Ok(Self(Arc::new(policy)))
    }

    fn to_bytes(&self, py: Python) -> Vec<u8> {
        py.detach(|| self.0.to_bytes())
    }

    fn game(&self) -> Game {
        Game(*self.0.rules())
    }

    fn equals(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

#[pyclass(frozen, module = "parlor._core")]
pub struct Situations {
    pub rules: Rules,
    pub all: Arc<[Situation]>,
}

impl Situations {
    fn table<'py>(
        &self,
        py: Python<'py>,
        width: usize,
        write: impl Fn(&Situation, &mut [u8]) + Sync,
    ) -> PyResult<Bound<'py, PyByteArray>> {
        zeros(py, width * self.all.len(), |bytes| {
            (self.all.iter().zip(bytes.chunks_exact_mut(width)))
                .for_each(|(it, row)| write(it, row));
        })
    }

    pub fn at(&self, index: usize) -> PyResult<&Situation> {
        self.all
            .get(index)
            .ok_or_else(|| refuse("there is no such situation"))
    }
}

#[pymethods]
impl Situations {
    /// Every situation of the game.
    #[new]
    fn new(py: Python, game: &Game) -> PyResult<Self> {
        let (rules, all) = (game.0, py.detach(|| situation::all(&game.0)));
        Ok(Self {
            rules,
            all: all.map_err(raise)?.into(),
        })
    }

    fn __len__(&self) -> usize {
        self.all.len()
    }

    fn pick(&self, indices: Vec<usize>) -> PyResult<Self> {
        let all = indices.into_iter().map(|it| self.at(it).copied());
        Ok(Self {
            rules: self.rules,
            all: all.collect::<PyResult<_>>()?,
        })
    }

    fn game(&self) -> Game {
        Game(self.rules)
    }

    /// The state, the seat, the hand, the calls and the legal actions.
    #[expect(clippy::type_complexity, reason = "a tuple is what Python gets")]
    fn fields(&self, index: usize) -> PyResult<(String, usize, Option<u8>, Vec<u8>, Vec<u8>)> {
        let it = self.at(index)?;
        let legal = it.legal(&self.rules).iter().collect();
        Ok((
            it.state.to_string(),
            it.seat(),
            it.hand,
            it.calls().to_vec(),
            legal,
        ))
    }

    fn tensors<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyByteArray>> {
        let width = 4 * situation::tensor_size(&self.rules);
        self.table(py, width, |it, row| write_tensor(it, &self.rules, row))
    }

    fn masks<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyByteArray>> {
        self.table(py, action_count(&self.rules), |it, row| {
            write_mask(it.legal(&self.rules), row)
        })
    }

    fn probabilities<'py>(
        &self,
        py: Python<'py>,
        policy: &Policy,
    ) -> PyResult<Bound<'py, PyByteArray>> {
        let (own, width) = (policy.0.rules(), action_count(&self.rules));
        if own.calls != self.rules.calls {
            return Err(refuse(format!(
                "the policy is for the rules {own}, not {}",
                self.rules
            )));
        }
        let mut numbers = vec![0.0; width * self.all.len()];
        let mut rows = self.all.iter().zip(numbers.chunks_exact_mut(width));
        py.detach(|| rows.try_for_each(|(it, row)| it.probabilities(&policy.0, row)))
            .map_err(raise)?;
        Ok(PyByteArray::new(
            py,
            &Vec::from_iter(numbers.into_iter().flat_map(f64::to_ne_bytes)),
        ))
    }

    /// `rows` has a 64-bit float for each action of each situation. Other situations are uniform.
    fn policy(&self, rows: PyBackedBytes, listener: &Bound<PyAny>) -> PyResult<Policy> {
        let (rules, all) = (self.rules, self.all.clone());
        if rows.len() != 8 * all.len() * action_count(&rules) {
            return Err(refuse("there must be a row for each situation"));
        }
        worker::run(listener, 1, move |link| {
            let rows = Vec::from_iter(rows.as_chunks().0.iter().copied().map(f64::from_ne_bytes));
            Ok(Policy(Arc::new(situation::policy(
                &rules,
                &all,
                &rows,
                &Context::new(link),
            )?)))
        })
    }
}
