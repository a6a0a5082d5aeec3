//! Running a tournament while handing over its games in a fixed order.

use std::sync::{Mutex, PoisonError, mpsc};

use super::work_unit::Observer;
use super::{Results, Shard, Tournament, never_stopping};
use crate::Game;

/// A work unit waits once it is this many games ahead of the log, so memory stays bounded.
const GAMES_AHEAD: usize = 2048;

impl Tournament {
    /// Like [`run`](Self::run), and passes every game to `log`, in the same order on any number of
    /// threads. The first error of `log` ends the tournament.
    pub fn run_logged<E>(
        &self,
        progress: impl Fn(u64) + Sync,
        mut log: impl FnMut(Game) -> Result<(), E>,
    ) -> Result<Results, E> {
        let progress = never_stopping(progress);
        let workers = rayon::current_num_threads();
        let (queue, in_order) = mpsc::sync_channel(workers);
        let (work_units, total) = (
            &Mutex::new(self.work_units()),
            Mutex::new(self.begin(Shard::WHOLE)),
        );
        // Threads of their own, because these block, and the caller may be one of rayon's.
        std::thread::scope(|scope| {
            for queue in vec![queue; workers] {
                let (progress, total) = (&progress, &total);
                let next = move || {
                    let mut work_units = work_units.lock().unwrap_or_else(PoisonError::into_inner);
                    let (unit, (games, received)) =
                        (work_units.next()?, mpsc::sync_channel(GAMES_AHEAD));
                    queue.send(received).ok().map(|()| (unit, games))
                };
                scope.spawn(move || {
                    while let Some((unit, games)) = next() {
                        let send = |played| games.send(self.game(unit.table, played)).is_ok();
                        let log = Some(&send as &dyn Fn(_) -> bool);
                        let Some(tally) = self.play(&unit, &Observer { progress, log }) else {
                            break;
                        };
                        let mut total = total.lock().unwrap_or_else(PoisonError::into_inner);
                        self.add(&mut total, &unit, &tally);
                    }
                });
            }
            in_order.into_iter().flatten().try_for_each(&mut log)
        })?;
        Ok(total
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner)
            .results())
    }
}
