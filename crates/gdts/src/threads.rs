//! The threads that conversions run on.

use std::sync::OnceLock;

use rayon::{ThreadPool, ThreadPoolBuilder};

/// Every pass recurses over its tree, as deep as the front ends allow. Only the part of a stack
/// that is used takes up memory.
const STACK_BYTES: usize = 256 << 20;

/// Runs `work`, and any parallel iterator in it, on large stacks.
pub fn run<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    static POOL: OnceLock<Option<ThreadPool>> = OnceLock::new();
    match POOL.get_or_init(|| ThreadPoolBuilder::new().stack_size(STACK_BYTES).build().ok()) {
        Some(pool) => pool.install(work),
        None => work(),
    }
}
