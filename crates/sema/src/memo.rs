//! A value that is worked out when first asked for, and may turn out to depend on itself.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use gdts_core_ir::limits::STACK_BYTES;

pub(crate) struct Memo<T> {
    value: OnceLock<T>,
    is_started: AtomicBool,
}

impl<T: Clone> Memo<T> {
    pub fn new() -> Self {
        Self { value: OnceLock::new(), is_started: AtomicBool::new(false) }
    }

    /// `None` while the value is being worked out, which on one thread means that it depends on
    /// itself. With `is_acyclic` it never does, so any number of threads may ask at once.
    pub fn get(&self, is_acyclic: bool, work_out: impl FnOnce() -> T) -> Option<T> {
        if self.value.get().is_none()
            && (is_acyclic || !self.is_started.swap(true, Ordering::Relaxed))
        {
            // One constant can lead to the next through a whole project, so the stack has no bound.
            let value = stacker::maybe_grow(STACK_BYTES / 2, STACK_BYTES, work_out);
            self.value.get_or_init(|| value);
        }
        self.value.get().cloned()
    }
}
