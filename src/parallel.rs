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
        let in_parallel = || items.par_iter().map(&work).collect();
        if items.len() > 1 {
            // Work that is part of another pool's work shares its threads.
            if rayon::current_thread_index().is_some() {
                return in_parallel();
            } else if let Some(threads) = self.0.get_or_init(start_threads) {
                return threads.install(in_parallel);
            }
        }
        items.iter().map(work).collect()
    }
}

fn start_threads() -> Option<rayon::ThreadPool> {
    // glibc would hand each file's memory back to the system, and fault it in again for the next.
    // Once it has seen a block this large freed, it keeps that much. Without this, a long history
    // takes ten times the page faults.
    drop(std::hint::black_box(Vec::<u8>::with_capacity(30 << 20)));
    rayon::ThreadPoolBuilder::new().build().ok()
}
