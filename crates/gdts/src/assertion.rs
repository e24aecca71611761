//! Round trips as a test's assertion.

use std::path::Path;

use gdts_project::paths;

use crate::disk::{Folder, Purpose, absolute};
use crate::{OpenError, RoundTrip, Verdict};

/// Fails a test unless every script at or below `path` comes back the same from the other language.
///
/// The project is found and read as `gdts roundtrip` does it, and nothing is written.
///
/// ```
/// # let game = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/coin-run");
/// gdts::assert_round_trips(game);
/// ```
///
/// # Panics
///
/// With the diagnostics and the diff of each file that does not come back; or if the project cannot
/// be read, or has no script there.
#[track_caller]
pub fn assert_round_trips(path: impl AsRef<Path>) {
    let trips = trips_at(path.as_ref());
    let failure = trips.map_or_else(|error| Some(error.to_string()), |trips| failure(&trips));
    assert!(failure.is_none(), "{}", failure.unwrap_or_default());
}

fn trips_at(path: &Path) -> Result<Vec<RoundTrip>, OpenError> {
    let whole = absolute(path)?;
    let folder = if whole.is_dir() { Folder::around_or_at(path)? } else { Folder::find(path)? };
    let named = folder.relative(&whole);
    let is_named = |path: &str| named.as_ref().is_some_and(|named| paths::is_inside(path, named));
    let contents = folder.read(Purpose::Migrating)?;
    if let Some(path) = contents.undecodable.iter().find(|path| is_named(path)) {
        return Err(OpenError::Encoding(folder.root().join(path)));
    }
    let mut trips = contents.project.round_trip();
    trips.retain(|trip| is_named(&trip.path) || is_named(&trip.script));
    Ok(trips)
}

fn failure(trips: &[RoundTrip]) -> Option<String> {
    if trips.is_empty() {
        return Some("there is no script and no TypeScript class to check there".into());
    }
    let failed: Vec<_> = trips.iter().filter(|trip| !trip.holds()).map(account).collect();
    let (number, total) = (failed.len(), trips.len());
    (number > 0)
        .then(|| format!("the round trip failed for {number} of {total}\n\n{}", failed.join("\n")))
}

fn account(trip: &RoundTrip) -> String {
    let outcome = match trip.verdict {
        Verdict::Invalid => "has an error, so it made no trip",
        Verdict::Unstable => "changed again on a second trip",
        _ => "came back as another program",
    };
    let diagnostics: String = trip.diagnostics.iter().map(|found| format!("{found}\n")).collect();
    format!("{} {outcome}:\n{diagnostics}{}", trip.path, trip.diff())
}
