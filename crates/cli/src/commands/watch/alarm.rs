//! Wakes the watcher when something may have changed.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use crate::terminal;

pub const POLLING: Duration = Duration::from_millis(250);
/// Systems drop notifications, so even with them the files are looked at now and then.
const PRECAUTION: Duration = Duration::from_secs(2);
/// One save is several events, and a branch switch is very many.
const QUIET: Duration = Duration::from_millis(5);
const MOST_EVENTS: usize = 10_000;

pub struct Alarm {
    watcher: Option<RecommendedWatcher>,
    events: Receiver<Vec<PathBuf>>,
    /// Keeps the channel open where there is no watcher.
    _sender: Sender<Vec<PathBuf>>,
}

impl Alarm {
    pub fn new(root: &Path, polls: bool) -> Self {
        let (sender, events) = mpsc::channel();
        let watcher = (!polls)
            .then(|| watch(root.to_owned(), sender.clone()))
            .transpose()
            .unwrap_or_else(|error| {
                terminal::warning(&format!(
                    "the system sends no notifications ({error}), so the files are polled"
                ));
                None
            });
        Self { watcher, events, _sender: sender }
    }

    /// Returns the files that the system has named, which need not be all that have changed.
    pub fn wait(&self) -> BTreeSet<PathBuf> {
        let patience = if self.watcher.is_some() { PRECAUTION } else { POLLING };
        let first = self.events.recv_timeout(patience).ok();
        let all = std::iter::successors(first, |_| self.events.recv_timeout(QUIET).ok());
        all.take(MOST_EVENTS).flatten().collect()
    }
}

/// Sends the paths of each change of a file that is not hidden.
pub fn watch(root: PathBuf, sender: Sender<Vec<PathBuf>>) -> notify::Result<RecommendedWatcher> {
    let folder = root.clone();
    let is_visible = move |path: &PathBuf| {
        !path
            .strip_prefix(&root)
            .unwrap_or(path)
            .iter()
            .any(|part| part.as_encoded_bytes().starts_with(b"."))
    };
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
        if let Ok(event) = event
            && !event.kind.is_access()
            && (event.need_rescan() || event.paths.iter().any(&is_visible))
        {
            // The receiver only goes when the process ends.
            let _ = sender.send(event.paths);
        }
    })?;
    watcher.watch(&folder, RecursiveMode::Recursive)?;
    Ok(watcher)
}
