//! Blocking jobs run side by side, with one bound on the threads however many callers there are.

use std::panic::resume_unwind;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

/// A stock of extra threads. A caller always works itself, so none waits for another's jobs.
#[derive(Debug)]
pub struct SideBySide {
    spare: AtomicUsize,
}

impl SideBySide {
    pub fn new(extra_threads: usize) -> Self {
        Self { spare: AtomicUsize::new(extra_threads) }
    }

    /// The results in the order of `items`. After an error no further job starts.
    pub fn map<Item: Sync, Done: Send, Error: Send>(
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
            let loans = (1..items.len()).map_while(|_| self.lend());
            let start = |loan| {
                thread::Builder::new().spawn_scoped(scope, || {
                    let _held = loan;
                    work()
                })
            };
            // If the system refuses a thread, the others do its share.
            let threads: Vec<_> = loans.map_while(|loan| start(loan).ok()).collect();
            let mut results = work();
            results.extend(threads.into_iter().flat_map(|it| it.join().unwrap_or_else(|panic| resume_unwind(panic))));
            results
        });
        results.sort_by_key(|(index, _)| *index);
        results.into_iter().map(|(_, result)| result).collect()
    }

    fn lend(&self) -> Option<Loan<'_>> {
        self.spare.try_update(Relaxed, Relaxed, |spare| spare.checked_sub(1)).ok().map(|_| Loan(&self.spare))
    }
}

/// The right to one thread, which goes back when it is dropped.
struct Loan<'a>(&'a AtomicUsize);

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        self.0.fetch_add(1, Relaxed);
    }
}
