//! Wakes the watcher when something may have changed.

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
    events: Receiver<()>,
    /// Keeps the channel open where there is no watcher.
    _sender: Sender<()>,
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

    pub fn wait(&self) {
        let patience = if self.watcher.is_some() { PRECAUTION } else { POLLING };
        if self.events.recv_timeout(patience).is_ok() {
            std::iter::from_fn(|| self.events.recv_timeout(QUIET).ok())
                .take(MOST_EVENTS)
                .for_each(drop);
        }
    }
}

/// Sends for each change of a file that is not hidden.
pub fn watch(root: PathBuf, sender: Sender<()>) -> notify::Result<RecommendedWatcher> {
    let folder = root.clone();
    let is_visible = move |path: &PathBuf| {
        !path
            .strip_prefix(&root)
            .unwrap_or(path)
            .iter()
            .any(|part| part.as_encoded_bytes().starts_with(b"."))
    };
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
        if event.is_ok_and(|event| {
            !event.kind.is_access() && (event.need_rescan() || event.paths.iter().any(&is_visible))
        }) {
            // The receiver only goes when the process ends.
            let _ = sender.send(());
        }
    })?;
    watcher.watch(&folder, RecursiveMode::Recursive)?;
    Ok(watcher)
}
