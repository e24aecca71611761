//! Checks a project against its scenes on another thread, so that no key waits for that.

use std::thread::JoinHandle;

use gdts::{Mismatch, Project, Snapshot};

use super::priority;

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
        project.on_progress(|_, _, _| priority::give_way());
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
