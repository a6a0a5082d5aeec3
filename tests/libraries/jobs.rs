//! Progress and cancelling.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use parlor_formats::{Input, Notes};
use parlor_jobs::batch::Sink;
use parlor_jobs::life::{census, classify};
use parlor_jobs::spoof::{compare, solve, strength, tournament};
use parlor_jobs::tangram::list;
use parlor_jobs::{Context, Error, Observer, Result};

/// Cancels a job once it has done `limit` steps.
#[derive(Default)]
struct Progress {
    limit: u64,
    done: AtomicU64,
    total: AtomicU64,
}

impl Notes for Progress {
    fn note(&self, _: &str) {}
}

impl Observer for Progress {
    fn progress(&self, done: u64, total: u64) {
        self.done.fetch_max(done, Relaxed);
        self.total.fetch_max(total, Relaxed);
    }

    fn is_cancelled(&self) -> bool {
        self.done.load(Relaxed) >= self.limit
    }
}

/// The job's outcome, the steps that it did and the steps that it had to do.
fn run_until<T>(limit: u64, job: impl FnOnce(&Context) -> Result<T>) -> (Result<T>, u64, u64) {
    let progress = Progress {
        limit,
        ..Default::default()
    };
    let outcome = job(&Context::new(&progress));
    (
        outcome,
        progress.done.into_inner(),
        progress.total.into_inner(),
    )
}

#[track_caller]
fn assert_cancels<T>(job: impl FnOnce(&Context) -> Result<T>) {
    let (outcome, done, total) = run_until(1, job);
    assert!(matches!(outcome, Err(Error::Cancelled)));
    assert!(0 < done && done < total, "{done} of {total}");
}

fn classify_blinkers(context: &Context) -> Result<Vec<String>> {
    let table = [Input::memory(
        "t.csv",
        format!("rle\n{}", "3o!\n".repeat(50)),
    )];
    let mut kinds = Vec::new();
    let mut keep = |record: &parlor_jobs::batch::ItemRecord<classify::FateRecord>| {
        kinds.push(record.answer.kind.clone());
        Ok(())
    };
    classify::run(
        &Default::default(),
        &table,
        context,
        Sink::new(&mut keep, &mut ()),
    )?;
    Ok(kinds)
}

#[test]
fn a_batch_gives_typed_records_and_counts_them() {
    let (kinds, done, total) = run_until(u64::MAX, classify_blinkers);
    assert_eq!(kinds.unwrap(), ["oscillator"; 50]);
    assert_eq!((done, total), (50, 50));
}

#[test]
fn long_jobs_stop_when_cancelled() {
    assert_cancels(classify_blinkers);
    let soups = census::Request {
        soups: 1 << 40,
        ..Default::default()
    };
    assert_cancels(|context| census::run(&soups, context));
    let figures = list::Generate {
        figures: 1 << 40,
        ..Default::default()
    };
    assert_cancels(|it| list::generate(&figures, it, Sink::new(&mut |_| Ok(()), &mut ())));
    let specs = ["random", "twin=random"].map(String::from);
    let contest = tournament::Request {
        specs: specs.to_vec(),
        games: 1 << 28,
        ..Default::default()
    };
    assert_cancels(|context| tournament::run(&contest, context));
    assert_cancels(|context| {
        compare::run(
            &compare::Request {
                specs: specs.to_vec(),
                ..Default::default()
            },
            context,
        )
    });
    assert_cancels(|context| strength::run(&Default::default(), context));
}

#[test]
fn a_cancelled_solve_gives_its_best_policy_so_far() {
    let mut request = solve::Request {
        target: Some(0.0),
        ..Default::default()
    };
    request.rules.players = Some(3);
    let solved = run_until(1, |context| solve::run(&request, context))
        .0
        .unwrap();
    assert_eq!(solved.missed_target(), Some(0.0));
    assert_eq!(solved.record().values.values.len(), 3);
}
