//! A check against scenes takes every core, so it halts between two files while a key is answered.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// The checks of two projects can hold all the threads that the answer needs, so a halt must end by itself.
const LONGEST_HALT: Duration = Duration::from_millis(200);

static HALTED_UNTIL: Mutex<Option<Instant>> = Mutex::new(None);
static RESUMED: Condvar = Condvar::new();

fn halted_until() -> MutexGuard<'static, Option<Instant>> {
    HALTED_UNTIL.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Does work that the user waits for.
pub fn ahead_of_checks<T>(work: impl FnOnce() -> T) -> T {
    *halted_until() = Some(Instant::now() + LONGEST_HALT);
    let result = work();
    *halted_until() = None;
    RESUMED.notify_all();
    result
}

pub fn give_way() {
    let until = halted_until();
    if let Some(left) = until.and_then(|end| end.checked_duration_since(Instant::now())) {
        drop(RESUMED.wait_timeout(until, left));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_that_needs_a_halted_thread_still_ends() {
        let check = || (0..1000).map(|_| give_way()).count();
        let files = ahead_of_checks(|| std::thread::spawn(check).join().unwrap());
        assert_eq!(files, 1000);
    }
}
