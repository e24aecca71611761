//! What one whole process costs.

use std::fmt;
use std::io::{Read, Seek};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

use crate::Result;

#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    /// User and system time, on all cores together.
    pub processor_seconds: f64,
    pub megabytes: f64,
}

impl fmt::Display for Cost {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(
            formatter,
            "{:8.3} s {:8.3} s CPU {:6.0} MB",
            self.seconds, self.processor_seconds, self.megabytes
        )
    }
}

pub fn gdts(project: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gdts"));
    command.current_dir(project).args(arguments);
    command
}

/// Status 1 passes, since a real project may have a script with an error.
pub fn cost(command: &mut Command) -> Result<Cost> {
    let mut log = tempfile::tempfile()?;
    command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log.try_clone()?);
    let start = Instant::now();
    let used = command.spawn()?.wait4()?;
    let seconds = start.elapsed().as_secs_f64();
    if !matches!(used.status.code(), Some(0 | 1)) {
        let mut printed = String::new();
        log.rewind().and_then(|()| log.read_to_string(&mut printed))?;
        return Err(format!("{command:?} ended with {}:\n{printed}", used.status).into());
    }
    let processor_seconds = (used.rusage.utime + used.rusage.stime).as_secs_f64();
    Ok(Cost { seconds, processor_seconds, megabytes: used.rusage.maxrss as f64 / 1e6 })
}

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(f64::NAN)
}

/// The median of each of several costs. They take turns, so that a slow spell hits them all.
pub fn medians<const COUNT: usize>(
    runs: u8,
    mut run: impl FnMut() -> Result<[Cost; COUNT]>,
) -> Result<[Cost; COUNT]> {
    let rounds: Vec<_> = (0..runs).map(|_| run()).collect::<Result<_>>()?;
    Ok(std::array::from_fn(|position| {
        let of = |field: fn(Cost) -> f64| median(rounds.iter().map(|round| field(round[position])));
        Cost {
            seconds: of(|cost| cost.seconds),
            processor_seconds: of(|cost| cost.processor_seconds),
            megabytes: of(|cost| cost.megabytes),
        }
    }))
}
