//! Work on all cores, with its results in order.

use std::sync::OnceLock;

use rayon::prelude::*;

/// Threads that start when they are first needed. Each job has its own, so that in a server a large
/// request does not hold up the others.
#[derive(Default)]
pub struct Pool(OnceLock<Option<rayon::ThreadPool>>);

impl Pool {
    /// Does `work` on each item. Where the system grants no threads, this thread does it all.
    pub fn map<I: Sync, T: Send>(&self, items: &[I], work: impl Fn(&I) -> T + Sync) -> Vec<T> {
        let results = self.install(items.len() > 1, || items.par_iter().map(&work).collect());
        results.unwrap_or_else(|| items.iter().map(work).collect())
    }

    /// The same for quick `work` that needs a worker, such as a cache. Each core gets one long stretch of
    /// at least `least` items, and a `new_worker` for it.
    pub fn map_in_stretches<I: Sync, W, T: Send>(
        &self,
        items: &[I],
        least: usize,
        new_worker: impl Fn() -> W + Sync,
        work: impl Fn(&mut W, &I) -> T + Sync,
    ) -> Vec<T> {
        let results = self.install(items.len() >= 2 * least, || {
            let stretch = least.max(items.len() / rayon::current_num_threads());
            items.par_iter().with_min_len(stretch).map_init(&new_worker, &work).collect()
        });
        results.unwrap_or_else(|| {
            let mut worker = new_worker();
            items.iter().map(|item| work(&mut worker, item)).collect()
        })
    }

    /// Runs `job` among the threads. `None` if it is not worth them, or there are none.
    fn install<T: Send>(&self, is_worth_it: bool, job: impl FnOnce() -> T + Send) -> Option<T> {
        if !is_worth_it {
            None
        } else if rayon::current_thread_index().is_some() {
            // Work that is part of another pool's work shares its threads.
            Some(job())
        } else {
            self.0.get_or_init(start_threads).as_ref().map(|threads| threads.install(job))
        }
    }
}

fn start_threads() -> Option<rayon::ThreadPool> {
    // glibc would hand each file's memory back to the system, and fault it in again for the next.
    // Once it has seen a block this large freed, it keeps that much. Without this, a long history
    // takes ten times the page faults.
    drop(std::hint::black_box(Vec::<u8>::with_capacity(30 << 20)));
    rayon::ThreadPoolBuilder::new().build().ok()
}
