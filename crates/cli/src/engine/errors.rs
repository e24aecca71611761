//! Asks Godot what is wrong with a project's scripts.

use gdts::Output;

use super::Engine;
use super::inputs::Inputs;
use super::kept::Kept;
use super::sandbox::{self, Sandbox};
use crate::failure::Result;
use crate::locations;
use crate::workspace::Workspace;

const PROBE: &str = include_str!("errors.gd");

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct ScriptError {
    /// From the workspace's root.
    pub script: String,
    pub line: usize,
    pub message: String,
}

impl Engine {
    /// The errors in `scripts`, once the outputs are in place and the orphans are gone.
    pub fn errors(
        &self,
        workspace: &Workspace,
        outputs: &[Output],
        orphans: &[&str],
        scripts: &[&str],
    ) -> Result<Vec<ScriptError>> {
        let mut inputs = Inputs::of(Some(workspace))?;
        orphans.iter().for_each(|script| inputs.remove(script));
        for output in outputs {
            output.text.iter().for_each(|text| inputs.insert(&output.path, text));
        }
        let kept = Kept::updated(workspace, self, &inputs);
        let log = Sandbox::new(self, &inputs, kept)?.probe(PROBE, scripts)?;
        let (log, _) =
            log.split_once("gdts: loaded").ok_or_else(|| sandbox::stopped_early(&log))?;
        let error = |(first, second): (&str, &str)| {
            // The other kinds only repeat that a script, or one that it needs, has failed.
            let message =
                first.split_once("Parse Error: ").or(first.split_once("Compile Error: "))?.1;
            let place = locations::find(second)
                .next()
                .filter(|_| !message.starts_with("Failed to compile depended"))?;
            let script = workspace.layout().resource_file(place.script);
            scripts.contains(&script.as_str()).then(|| ScriptError {
                script,
                line: place.line,
                message: message.trim().to_owned(),
            })
        };
        let mut errors: Vec<_> = log.lines().zip(log.lines().skip(1)).filter_map(error).collect();
        errors.sort();
        errors.dedup();
        Ok(errors)
    }
}
