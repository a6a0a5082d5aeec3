//! Working on all threads, and passing the results on in order.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, PoisonError};

use anyhow::Result;

/// How far the threads may run ahead of a slow item, which bounds the results held back.
const LOOK_AHEAD: usize = 4096;

/// Maps `items` with `work` on every thread and passes the results to `emit` in their first order.
/// Stops at the first error of `emit`.
pub fn in_order<T, R: Send>(
    items: impl Iterator<Item = T> + Send,
    work: impl Fn(T) -> R + Sync,
    emit: impl FnMut(R) -> Result<()> + Send,
) -> Result<()> {
    struct Outlet<R, E> {
        emit: E,
        next: usize,
        early: BTreeMap<usize, R>,
        outcome: Result<()>,
    }
    let items = Mutex::new(items.fuse().enumerate());
    let outlet = Mutex::new(Outlet {
        emit,
        next: 0,
        early: BTreeMap::new(),
        outcome: Ok(()),
    });
    let caught_up = Condvar::new();
    let take = || items.lock().unwrap_or_else(PoisonError::into_inner).next();
    rayon::broadcast(|_| {
        while let Some((index, item)) = take() {
            let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| work(item)));
            let mut guard = outlet.lock().unwrap_or_else(PoisonError::into_inner);
            let state = &mut *guard;
            match result {
                Ok(result) => _ = state.early.insert(index, result),
                // Otherwise the other threads would wait for this item for ever.
                Err(_) => {
                    state.outcome = Err(anyhow::anyhow!("internal error at item {}", index + 1))
                }
            }
            while state.outcome.is_ok()
                && let Some(result) = state.early.remove(&state.next)
            {
                state.outcome = (state.emit)(result);
                state.next += 1;
            }
            caught_up.notify_all();
            let must_wait =
                |state: &mut Outlet<R, _>| state.outcome.is_ok() && state.early.len() >= LOOK_AHEAD;
            if !caught_up
                .wait_while(guard, must_wait)
                .is_ok_and(|state| state.outcome.is_ok())
            {
                break;
            }
        }
    });
    outlet
        .into_inner()
        .unwrap_or_else(PoisonError::into_inner)
        .outcome
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_keep_their_order_past_a_slow_item_and_stop_at_an_error() {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(4)
            .build()
            .unwrap();
        let mut seen = Vec::new();
        let work = |item| {
            if item == 3 {
                std::thread::sleep(std::time::Duration::from_millis(100));
            }
            item
        };
        let emit = |item| {
            anyhow::ensure!(item < 3 * LOOK_AHEAD);
            seen.push(item);
            Ok(())
        };
        assert!(pool.install(|| in_order(0.., work, emit)).is_err());
        assert!(seen.into_iter().eq(0..3 * LOOK_AHEAD));
    }
}
