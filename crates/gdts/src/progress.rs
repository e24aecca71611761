//! Tells a listener how far a conversion has come.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

type Listener = dyn Fn(&str, usize, usize) + Send + Sync + std::panic::RefUnwindSafe;

#[derive(Clone, Default)]
pub struct Progress(pub Option<Arc<Listener>>);

impl fmt::Debug for Progress {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("Progress")
    }
}

impl Progress {
    /// Returns what to call as each of `total` files is done.
    pub fn stage(&self, name: &'static str, total: usize) -> impl Fn() + Sync {
        let done = AtomicUsize::new(0);
        move || {
            if let Some(listener) = &self.0 {
                listener(name, done.fetch_add(1, Ordering::Relaxed) + 1, total);
            }
        }
    }
}
