//! Working on all threads, and passing the results on in order.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use crate::{Error, Result};

/// How far the threads may run ahead of a slow item, which bounds the results held back.
const LOOK_AHEAD: usize = 4096;

/// The results between `work` and `emit`.
struct Queue<R, E> {
    /// `None` while a thread is using it outside the lock, so that the others can go on working.
    emit: Option<E>,
    next: usize,
    /// By index, each with the thread that made it.
    waiting: BTreeMap<usize, (usize, R)>,
    /// Emitted results, by the thread that made them and will free them. Freeing another thread's
    /// memory takes that thread's lock in the allocator.
    emitted: Vec<Vec<R>>,
    outcome: Result<()>,
}

impl<R, E> Queue<R, E> {
    fn is_full(&self) -> bool {
        self.outcome.is_ok() && self.waiting.len() >= LOOK_AHEAD
    }

    fn fail(&mut self, error: Error) {
        if self.outcome.is_ok() {
            self.outcome = Err(error);
        }
    }
}

/// Maps `items` with `work` on every thread and passes the results to `emit` in their first order.
/// Stops at the first error of `emit`.
pub fn in_order<T, R: Send>(
    items: impl Iterator<Item = T> + Send,
    work: impl Fn(T) -> R + Sync,
    emit: impl FnMut(&mut R) -> Result<()> + Send,
) -> Result<()> {
    let items = Mutex::new(items.fuse().enumerate());
    let shared = Mutex::new(Queue {
        emit: Some(emit),
        next: 0,
        waiting: BTreeMap::new(),
        emitted: Vec::from_iter((0..rayon::current_num_threads()).map(|_| Vec::new())),
        outcome: Ok(()),
    });
    let has_room = Condvar::new();
    let take = || lock(&items).next();
    rayon::broadcast(|thread| {
        while let Some((index, item)) = take() {
            let result = without_panic(index, || Ok(work(item)));
            let mut queue = lock(&shared);
            match result {
                Ok(result) => _ = queue.waiting.insert(index, (thread.index(), result)),
                Err(error) => queue.fail(error),
            }
            let mut queue = (has_room
                .wait_while(drain(&shared, queue, &has_room), |queue| queue.is_full()))
            .unwrap_or_else(PoisonError::into_inner);
            if queue.outcome.is_err() {
                return has_room.notify_all();
            }
            let _emitted = std::mem::take(&mut queue.emitted[thread.index()]);
            drop(queue);
        }
    });
    std::mem::replace(&mut lock(&shared).outcome, Ok(()))
}

/// Passes on the results that are due, unless another thread is doing so.
fn drain<'a, R, E: FnMut(&mut R) -> Result<()>>(
    shared: &'a Mutex<Queue<R, E>>,
    mut queue: MutexGuard<'a, Queue<R, E>>,
    has_room: &Condvar,
) -> MutexGuard<'a, Queue<R, E>> {
    let Some(mut emit) = queue.emit.take() else {
        return queue;
    };
    while queue.outcome.is_ok() {
        let (index, was_full) = (queue.next, queue.is_full());
        let Some((maker, mut result)) = queue.waiting.remove(&index) else {
            break;
        };
        drop(queue);
        if was_full {
            has_room.notify_all();
        }
        let outcome = without_panic(index, || emit(&mut result));
        queue = lock(shared);
        queue.next += 1;
        queue.emitted[maker].push(result);
        outcome.unwrap_or_else(|error| queue.fail(error));
    }
    queue.emit = Some(emit);
    queue
}

/// After a panic the other threads would wait for this item for ever.
fn without_panic<R>(index: usize, step: impl FnOnce() -> Result<R>) -> Result<R> {
    catch_unwind(AssertUnwindSafe(step)).unwrap_or_else(|_| {
        Err(Error::Failed(format!(
            "internal error at item {}",
            index + 1
        )))
    })
}

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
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
        let emit = |&mut item: &mut usize| {
            crate::error::require(item < 3 * LOOK_AHEAD, "enough")?;
            seen.push(item);
            Ok(())
        };
        assert!(pool.install(|| in_order(0.., work, emit)).is_err());
        assert!(seen.into_iter().eq(0..3 * LOOK_AHEAD));
    }

    #[test]
    fn a_panic_on_either_side_stops_every_thread() {
        let unless_fifth = |item| assert_ne!(item, 5);
        assert!(in_order(0.., unless_fifth, |()| Ok(())).is_err());
        let emit = |&mut item: &mut i32| {
            unless_fifth(item);
            Ok(())
        };
        assert!(in_order(0.., |item| item, emit).is_err());
    }
}
