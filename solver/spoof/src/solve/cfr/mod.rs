//! Counterfactual regret minimisation.
//!
//! With three or more players it need not converge, and can get worse as it goes on. So it is
//! measured often, and the best play seen is kept.

mod pass;
mod sampled;
mod tree;
mod update;

pub(super) use sampled::solve as solve_sampled;

use super::task::{Candidate, Task};
use crate::state::BySeat;
use crate::{CfrVariant, RoundPolicy};
use pass::Walker;
use tree::Tree;
use update::{Restraint, Update};

/// The iterate is measured this often, which takes a walk of its own.
const MEASURE_EVERY: u64 = 10;
/// Three players mostly reach this gain in one run of at most `SPRINT` iterations, which is far
/// quicker than following the path.
const ROUGH_GAIN: f64 = 1e-2;
const SPRINT: u64 = 400;

/// Trains from the play in `start`. Returns the best play seen, and the iterations taken.
pub(super) fn solve(task: &Task, variant: CfrVariant, start: &[&RoundPolicy]) -> (Candidate, u64) {
    let is_sprint = variant == CfrVariant::Predictive
        && task.game.rules.start.players() == 3
        && task.sweep == 0
        && task.target >= ROUGH_GAIN;
    let (budget, restraint) = match is_sprint {
        true => (SPRINT, Restraint::LIGHT),
        false => (task.effort(20), Restraint::for_sweep(task.sweep)),
    };
    let mut trainer = Trainer::new(task, start);
    trainer.walk(None);
    let (mut best_gain, mut best) = (f64::INFINITY, None);
    let mut iteration = 0;
    loop {
        iteration += 1;
        let update = Update {
            variant,
            iteration,
            restraint,
            seat: None,
        };
        let is_measured = iteration % MEASURE_EVERY == 0;
        let is_last = is_measured && (iteration >= budget || (task.should_stop)());
        if update.averages() {
            // Averages converge far faster when the seats take turns.
            for seat in (0..task.cycle[0].players()).map(Some) {
                trainer.walk(Some(Update { seat, ..update }));
            }
            if is_last || (is_measured && (iteration / MEASURE_EVERY).is_power_of_two()) {
                let average = task.judge(trainer.export(true));
                if average.gain < best_gain {
                    (best_gain, best) = (average.gain, Some(average.rounds));
                }
            }
        } else {
            trainer.walk(Some(update));
            // Copying the play costs more than a walk, so slight gains are passed over.
            let is_worth_copying =
                |&gain: &f64| best.is_none() || gain < 0.95 * best_gain || gain <= task.target;
            if let Some(gain) = is_measured
                .then(|| trainer.walk(None))
                .filter(is_worth_copying)
            {
                (best_gain, best) = (gain, Some(trainer.export(false)));
            }
        }
        if let Some(best) = best.take_if(|_| is_last || best_gain <= task.target) {
            return (task.judge(best), iteration);
        }
    }
}

/// The rounds of a cycle, trained side by side.
struct Trainer<'a> {
    task: &'a Task<'a>,
    rounds: Vec<(Tree, Walker)>,
    /// Each seat's chance of winning each round: the latest, or where play is averaged, the
    /// average.
    wins: Vec<BySeat>,
    after_draw: Vec<BySeat>,
}

impl<'a> Trainer<'a> {
    fn new(task: &'a Task<'a>, start: &[&RoundPolicy]) -> Self {
        let prepare = |round: &&RoundPolicy| {
            let tree = Tree::new(round);
            let walker = Walker::new(&tree, task.game.rules.calls);
            (tree, walker)
        };
        Self {
            task,
            rounds: start.iter().map(prepare).collect(),
            wins: vec![BySeat::default(); start.len()],
            after_draw: task.even_draw_values(),
        }
    }

    /// Walks every round, and renews the worth of a draw. Without an `update`, the result is about
    /// what best responses gain in the cycle.
    fn walk(&mut self, update: Option<Update>) -> f64 {
        let averaging = update.filter(|update| update.averages());
        let weight = averaging.map_or(1.0, |update| 2.0 / (update.iteration + 1) as f64);
        let (mut gain, mut decided) = (0.0, 0.0);
        for (index, (tree, walker)) in self.rounds.iter_mut().enumerate() {
            let reading = walker.walk(
                tree,
                &self.task.stakes[index],
                &self.after_draw[index],
                update,
            );
            for (kept, win) in self.wins[index].iter_mut().zip(reading.wins) {
                *kept = (1.0 - weight) * *kept + weight * win;
            }
            gain += reading.gain;
            decided += reading.wins.iter().sum::<f64>();
        }
        self.after_draw = self.task.draw_values(&self.wins);
        // A gain in one round comes again after every draw.
        if self.task.game.rules.single_round {
            gain
        } else {
            gain / decided
        }
    }

    fn export(&self, averaged: bool) -> Vec<RoundPolicy> {
        self.rounds
            .iter()
            .map(|(tree, _)| tree.export(averaged))
            .collect()
    }
}
