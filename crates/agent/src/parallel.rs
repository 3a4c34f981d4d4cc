//! A parallel map for jobs that mostly wait, for a phone or a server.
//!
//! It is not rayon, whose threads take up other items while they wait for a model, and would then wait for a second
//! phone.

use std::convert::Infallible;
use std::panic::resume_unwind;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

/// Runs `job` on each item, on at most `threads` threads, and gives the results in the order of `items`.
///
/// ```
/// assert_eq!(tapwright_agent::parallel_map(&[1, 2, 3], 2, |n| n * n), [1, 4, 9]);
/// ```
pub fn parallel_map<T: Sync, R: Send>(items: &[T], threads: usize, job: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let Ok(results) =
        ThreadBudget::new(threads.saturating_sub(1)).try_map(items, |item| Ok::<_, Infallible>(job(item)));
    results
}

/// One bound on the extra threads of any number of parallel maps. A caller also works on its own thread, so none
/// waits for another's jobs.
#[derive(Debug)]
pub struct ThreadBudget {
    spare: AtomicUsize,
}

impl ThreadBudget {
    /// Allows this many threads besides those of the callers.
    pub fn new(extra_threads: usize) -> Self {
        Self { spare: AtomicUsize::new(extra_threads) }
    }

    /// Like [`parallel_map`], for jobs that can fail. After an error no further job starts.
    pub fn try_map<Item: Sync, Done: Send, Error: Send>(
        &self,
        items: &[Item],
        job: impl Fn(&Item) -> Result<Done, Error> + Sync,
    ) -> Result<Vec<Done>, Error> {
        let next = AtomicUsize::new(0);
        let work = || {
            let mut results = Vec::new();
            loop {
                let index = next.fetch_add(1, Relaxed);
                let Some(item) = items.get(index) else { return results };
                results.push((index, job(item).inspect_err(|_| next.store(items.len(), Relaxed))));
            }
        };
        let mut results = thread::scope(|scope| {
            let permits = (1..items.len()).map_while(|_| self.acquire());
            let start = |permit| {
                thread::Builder::new().spawn_scoped(scope, || {
                    let _held = permit;
                    work()
                })
            };
            // If the system refuses a thread, the others do its share.
            let threads: Vec<_> = permits.map_while(|permit| start(permit).ok()).collect();
            let mut results = work();
            results.extend(threads.into_iter().flat_map(|it| it.join().unwrap_or_else(|panic| resume_unwind(panic))));
            results
        });
        results.sort_by_key(|(index, _)| *index);
        results.into_iter().map(|(_, result)| result).collect()
    }

    fn acquire(&self) -> Option<Permit<'_>> {
        self.spare.try_update(Relaxed, Relaxed, |spare| spare.checked_sub(1)).ok().map(|_| Permit(&self.spare))
    }
}

/// The right to one thread, which goes back when it is dropped.
struct Permit<'a>(&'a AtomicUsize);

impl Drop for Permit<'_> {
    fn drop(&mut self) {
        self.0.fetch_add(1, Relaxed);
    }
}
