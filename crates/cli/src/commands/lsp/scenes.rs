//! Checks a project against its scenes on another thread, so that no key waits for that.

use std::sync::{PoisonError, RwLock};
use std::thread::JoinHandle;

use gdts::{Mismatch, Project, Snapshot};

/// A check takes every core, so it halts after each file while the server holds this.
static RIGHT_OF_WAY: RwLock<()> = RwLock::new(());

/// Does work that the user waits for, which must not wait for a check.
pub fn ahead_of_checks<T>(work: impl FnOnce() -> T) -> T {
    let _held = RIGHT_OF_WAY.write().unwrap_or_else(PoisonError::into_inner);
    work()
}

#[derive(Default)]
pub struct SceneCheck {
    running: Option<JoinHandle<(Snapshot, Vec<Mismatch>)>>,
    /// That of the last check. It holds so much that even dropping it is left to the next one.
    pub snapshot: Option<Snapshot>,
}

impl SceneCheck {
    /// Returns whether it has started, which it does not while another one runs.
    pub fn start(&mut self, project: &Project) -> bool {
        if self.running.is_some() {
            return false;
        }
        let (mut snapshot, mut project) =
            (self.snapshot.take().unwrap_or_default(), project.clone());
        project.on_progress(|_, _, _| drop(RIGHT_OF_WAY.read()));
        self.running = Some(std::thread::spawn(move || {
            snapshot.update(&project);
            let mismatches = snapshot.mismatches();
            (snapshot, mismatches)
        }));
        true
    }

    /// What the check has found, once. Unless it `waits`, only if the check has ended.
    pub fn finish(&mut self, waits: bool) -> Option<Vec<Mismatch>> {
        let running = self.running.take_if(|running| waits || running.is_finished())?;
        let (snapshot, mismatches) = running.join().ok()?;
        self.snapshot = Some(snapshot);
        Some(mismatches)
    }
}
