//! Many games of Spoof, stepped together.

use parlor_jobs::spoof::episode::Episode;
use parlor_jobs::spoof::situation::{action_count, tensor_size};
use parlor_spoof::Rules;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::error::refuse;
use crate::game::{Game, write_mask, write_tensor, zeros};

const MAX_GAMES: usize = 1 << 20;

type Arrays<'py> = (
    Bound<'py, PyByteArray>,
    Bound<'py, PyByteArray>,
    Bound<'py, PyByteArray>,
);

#[pyclass(module = "parlor._core")]
pub struct Episodes {
    rules: Rules,
    start: Episode,
    all: Vec<Episode>,
}

#[pymethods]
impl Episodes {
    #[new]
    fn new(game: &Game, max_rounds: u64, count: usize) -> PyResult<Self> {
        if !(1..=MAX_GAMES).contains(&count) || max_rounds == 0 {
            return Err(refuse(format!(
                "--games is from 1 to {MAX_GAMES}, and --max-rounds at least 1"
            )));
        }
        let start = Episode::new(game.0, max_rounds);
        Ok(Self {
            rules: game.0,
            all: vec![start.clone(); count],
            start,
        })
    }

    fn reset(&mut self) {
        self.all.fill(self.start.clone());
    }

    /// For each game: the mover's tensor, its action mask, and who it is.
    fn observe<'py>(&self, py: Python<'py>) -> PyResult<Arrays<'py>> {
        let table = |width: usize, write: &(dyn Fn(&Episode, &mut [u8]) + Sync)| {
            zeros(py, width * self.all.len(), |bytes| {
                (self.all.iter().zip(bytes.chunks_exact_mut(width)))
                    .for_each(|(it, row)| write(it, row));
            })
        };
        let tensor = |episode: &Episode, row: &mut [u8]| {
            let situation = episode.player().and_then(|it| episode.situation(it));
            situation
                .iter()
                .for_each(|it| write_tensor(it, &self.rules, row));
        };
        Ok((
            table(4 * tensor_size(&self.rules), &tensor)?,
            table(action_count(&self.rules), &|it, row| {
                write_mask(it.legal(), row)
            })?,
            table(1, &|it, row| row[0] = it.player().unwrap_or(0) as u8)?,
        ))
    }

    /// `actions` are 64-bit integers. If any is illegal, no game moves. Gives for each game the
    /// players' rewards as 32-bit floats, whether it ended, and whether it was cut off.
    fn step<'py>(&mut self, py: Python<'py>, actions: &[u8]) -> PyResult<Arrays<'py>> {
        let (count, players) = (self.all.len(), self.rules.start.players());
        if actions.len() != 8 * count {
            return Err(refuse("there must be an action for each game"));
        }
        let (mut rewards, mut ended, mut cut_off) =
            (vec![0; 4 * players * count], vec![0; count], vec![0; count]);
        let actions = actions
            .as_chunks()
            .0
            .iter()
            .copied()
            .map(i64::from_ne_bytes);
        let outcome = py.detach(|| {
            let mut moves = Vec::with_capacity(count);
            for (game, (episode, action)) in self.all.iter().zip(actions).enumerate() {
                moves.push(
                    episode
                        .check(action)
                        .map_err(|it| format!("in game {game}, {it}"))?,
                );
            }
            for (game, (episode, action)) in self.all.iter_mut().zip(moves).enumerate() {
                episode.play(action, |_, _, _, _| ());
                if episode.is_over() {
                    let row = &mut rewards.as_chunks_mut().0[game * players..];
                    for (reward, value) in row.iter_mut().zip(episode.values()) {
                        *reward = (value.unwrap_or(0.0) as f32).to_ne_bytes();
                    }
                    cut_off[game] = u8::from(episode.is_truncated());
                    ended[game] = 1 - cut_off[game];
                    episode.clone_from(&self.start);
                }
            }
            Ok::<_, String>(())
        });
        outcome.map_err(refuse)?;
        Ok([rewards, ended, cut_off]
            .map(|it| PyByteArray::new(py, &it))
            .into())
    }
}
