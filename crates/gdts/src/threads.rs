//! The threads that conversions run on.

use std::sync::{Mutex, OnceLock};

use gdts_core_ir::limits::STACK_BYTES;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// Runs `work`, and any parallel iterator in it, on large stacks.
///
/// A pool takes up new work only when it runs out of the old. So while one caller has the first
/// pool, others get a second, and a short question does not wait for a long one.
pub fn run<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    static POOLS: [OnceLock<Option<ThreadPool>>; 2] = [OnceLock::new(), OnceLock::new()];
    static FIRST: Mutex<()> = Mutex::new(());
    let mut started = POOLS.iter().filter_map(OnceLock::get).flatten();
    if started.any(|pool| pool.current_thread_index().is_some()) {
        return work();
    }
    let start = |threads| {
        ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build().ok()
    };
    let first = FIRST.try_lock();
    let pool = &POOLS[usize::from(first.is_err())];
    match pool.get_or_init(|| start(thread_count()).or_else(|| start(1))) {
        Some(pool) => pool.install(work),
        None => work(),
    }
}

/// As many as rayon would start, unless their stacks would take over an eighth of a capped address space.
fn thread_count() -> usize {
    let configured = std::env::var("RAYON_NUM_THREADS")
        .ok()
        .and_then(|count| count.parse().ok())
        .filter(|count| *count > 0);
    let wanted = configured
        .or_else(|| std::thread::available_parallelism().ok().map(usize::from))
        .unwrap_or(1);
    address_space().map_or(wanted, |bytes| wanted.min(bytes / 8 / STACK_BYTES).max(1))
}

#[cfg(any(target_os = "linux", target_os = "macos"))]
fn address_space() -> Option<usize> {
    rustix::process::getrlimit(rustix::process::Resource::As).current?.try_into().ok()
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
fn address_space() -> Option<usize> {
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_that_starts_more_work_stays_on_its_thread() {
        let here = || std::thread::current().id();
        let (outer, inner) = run(|| (here(), run(here)));
        assert_eq!(outer, inner);
        assert_ne!(outer, here());
    }
}
