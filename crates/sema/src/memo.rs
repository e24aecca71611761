//! A value that is worked out when first asked for, and may turn out to depend on itself.

use std::cell::RefCell;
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
    /// itself. With `is_shared`, any number of threads may work it out at once, so it must come out
    /// the same whichever part of a cycle is asked for first.
    pub fn get(&self, is_shared: bool, work_out: impl FnOnce() -> T) -> Option<T> {
        thread_local!(static OPEN: RefCell<Vec<usize>> = const { RefCell::new(Vec::new()) });
        if let Some(value) = self.value.get() {
            return Some(value.clone());
        }
        let address = std::ptr::from_ref(self).addr();
        let is_open = if is_shared {
            OPEN.with_borrow(|open| open.contains(&address))
        } else {
            self.is_started.swap(true, Ordering::Relaxed)
        };
        if is_open {
            return None;
        }
        OPEN.with_borrow_mut(|open| open.extend(is_shared.then_some(address)));
        // One constant can lead to the next through a whole project, so the stack has no bound.
        let value = stacker::maybe_grow(STACK_BYTES / 2, STACK_BYTES, work_out);
        OPEN.with_borrow_mut(|open| open.pop_if(|_| is_shared));
        Some(self.value.get_or_init(|| value).clone())
    }
}
