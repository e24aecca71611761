//! The threads that conversions run on.

use std::sync::OnceLock;

use gdts_core_ir::limits::STACK_BYTES;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// Runs `work`, and any parallel iterator in it, on large stacks.
pub fn run<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    static POOL: OnceLock<Option<ThreadPool>> = OnceLock::new();
    let start = |threads| {
        ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build().ok()
    };
    match POOL.get_or_init(|| start(thread_count()).or_else(|| start(1))) {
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
