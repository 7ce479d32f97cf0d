//! A parallel map whose jobs may block on earlier jobs.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

/// Each query may take much memory.
const MAX_WORKERS: usize = 16;
/// Jobs are few and long, so with one worker to a core the last would leave the other cores idle.
const WORKERS_PER_CORE: usize = 3;

/// Runs the jobs `0..count`. They start in that order, so none blocks on a job that has no thread,
/// which could deadlock rayon's pool.
pub fn map_in_order<T: Send>(count: usize, job: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let next = AtomicUsize::new(0);
    let work = || {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
        indices.take_while(|&index| index < count).map(|index| (index, job(index))).collect()
    };
    let mut results: Vec<(usize, T)> = std::thread::scope(|scope| {
        // If the system refuses a thread, the others do its share.
        let spawn = |_| std::thread::Builder::new().spawn_scoped(scope, work).ok();
        let others: Vec<_> = (1..worker_count().min(count)).filter_map(spawn).collect();
        let mut results: Vec<(usize, T)> = work();
        for other in others {
            results.extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}

/// No more than `--threads` allows, unless that is every core anyway.
fn worker_count() -> usize {
    let threads = rayon::current_num_threads();
    let has_every_core = threads > 1
        && std::thread::available_parallelism().is_ok_and(|cores| threads >= cores.get());
    MAX_WORKERS.min(if has_every_core { threads * WORKERS_PER_CORE } else { threads })
}
