//! Asks Godot what it sees in a project's scripts, before and after a round trip.

use std::collections::{BTreeMap, BTreeSet};

use gdts::RoundTrip;

use super::Engine;
use super::inputs::Inputs;
use super::sandbox::{self, Sandbox};
use crate::disk;
use crate::failure::Result;
use crate::workspace::Workspace;

const PROBE: &str = include_str!("members.gd");
pub const NEVER_LOADED: &str = "the script does not load even before the trip";

/// For each script that loads, each fact about it and the fact's value.
type Members = BTreeMap<String, BTreeMap<String, String>>;

impl Engine {
    /// For each script, what differs after its trip. All happens in a copy of the project.
    pub fn compare(
        &self,
        workspace: Option<&Workspace>,
        trips: &[RoundTrip],
    ) -> Result<BTreeMap<String, Vec<String>>> {
        let inputs = Inputs::of(workspace)?;
        let mut sandbox = Sandbox::new(self, &inputs, None)?;
        let versions: Vec<_> =
            trips.iter().filter_map(|trip| Some((&trip.script, trip.gdscript.as_ref()?))).collect();
        let list: Vec<_> = versions.iter().map(|(script, _)| script.as_str()).collect();
        versions.iter().try_for_each(|(script, (before, _))| sandbox.write(script, before))?;
        let before = members(&mut sandbox, &list)?;
        versions.iter().try_for_each(|(script, (_, after))| sandbox.write(script, after))?;
        let after = members(&mut sandbox, &list)?;

        let differences = |script: &str| match (before.get(script), after.get(script)) {
            (None, _) => vec![NEVER_LOADED.to_owned()],
            (_, None) => vec!["the script no longer loads".to_owned()],
            (Some(before), Some(after)) => {
                let facts: BTreeSet<_> = before
                    .keys()
                    .chain(after.keys())
                    .filter(|fact| before.get(*fact) != after.get(*fact))
                    .collect();
                // A script without a `class_name` may gain a constant for one that it imports.
                let is_added_constant =
                    |fact: &String| fact.starts_with("constant _") && !before.contains_key(fact);
                facts
                    .into_iter()
                    .filter(|fact| !is_added_constant(fact))
                    .map(|fact| format!("the {fact} changed"))
                    .collect()
            }
        };
        Ok(list
            .into_iter()
            .map(|script| (script.to_owned(), differences(inputs.inside(script))))
            .collect())
    }
}

fn members(sandbox: &mut Sandbox, scripts: &[&str]) -> Result<Members> {
    let report = sandbox.folder().join("members.json");
    disk::write(&report, "")?;
    let log = sandbox.probe(PROBE, scripts)?;
    serde_json::from_slice(&disk::read_if_present(&report)?.unwrap_or_default())
        .map_err(|_| sandbox::stopped_early(&log))
}
