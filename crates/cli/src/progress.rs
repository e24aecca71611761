//! A progress bar, for a terminal and for work that takes long enough to wonder about.

use std::io::IsTerminal;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

const PATIENCE: Duration = Duration::from_millis(200);

static BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);

pub fn show(project: &mut gdts::Project) {
    if !std::io::stderr().is_terminal() {
        return;
    }
    let start = Instant::now();
    project.on_progress(move |stage, done, total| {
        if done == total {
            return clear();
        }
        if start.elapsed() > PATIENCE {
            let style = || {
                ProgressStyle::with_template("{msg:>10} [{bar:40}] {pos}/{len}")
                    .unwrap_or_else(|_| ProgressStyle::default_bar())
            };
            let mut bar = BAR.lock().unwrap_or_else(PoisonError::into_inner);
            let new = || {
                ProgressBar::new(total as u64)
                    .with_style(style().progress_chars("=> "))
                    .with_message(stage.to_owned())
            };
            bar.get_or_insert_with(new).set_position(done as u64);
        }
    });
}

/// Makes room for a message.
pub fn clear() {
    if let Some(bar) = BAR.lock().unwrap_or_else(PoisonError::into_inner).take() {
        bar.finish_and_clear();
    }
}
