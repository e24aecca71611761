//! What the server says about a project: its diagnostics, their fixes, completions and definitions.

use std::collections::BTreeMap;

use gdts::{Location, Mismatch};
use serde_json::{Value, json};

use super::project::OpenProject;
use super::protocol;

/// The editor runs it after it has made a rename's edits.
pub const KEEP_COPIES: &str = "gdts.keepCopies";

const VALUE_KIND: u8 = 12;

impl OpenProject {
    fn location(&self, location: &Location) -> Value {
        json!({ "uri": self.uri(&location.path), "range": protocol::range(location) })
    }

    /// What scenes expect in vain of one script, with all the scenes for each member together.
    fn expected_of(&self, path: &str) -> Vec<(&Location, Vec<&Mismatch>)> {
        let mut groups: BTreeMap<_, (_, Vec<_>)> = BTreeMap::new();
        for found in &self.mismatches {
            if let Some(script) = found.script.as_ref().filter(|script| script.path == path) {
                let key = (script.start, found.diagnostic.code, &found.name);
                groups.entry(key).or_insert((script, Vec::new())).1.push(found);
            }
        }
        groups.into_values().collect()
    }

    /// Scenes are seldom open, so their warnings show in the script too.
    fn in_script(&self, script: &Location, group: &[&Mismatch]) -> Value {
        let related = group.iter().map(|Mismatch { diagnostic: found, .. }| {
            let location = json!({ "uri": self.uri(&found.path), "range": protocol::diagnostic(found)["range"] });
            json!({ "location": location, "message": found.message })
        });
        let first = &group[0].diagnostic;
        let mut shown = protocol::diagnostic(first);
        shown["range"] = protocol::range(script);
        shown["message"] =
            format!("{}:{}: {}: {}", first.path, first.line, first.message, first.hint).into();
        shown["relatedInformation"] = related.collect();
        shown
    }

    /// The diagnostics of each open document and of each scene or resource that has some, by URI.
    pub fn published(&self) -> BTreeMap<String, Vec<Value>> {
        let mut all: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for found in
            self.diagnostics.iter().chain(self.mismatches.iter().map(|found| &found.diagnostic))
        {
            let is_source = found.path.ends_with(".ts") || found.path.ends_with(".gd");
            if !is_source || self.paths.values().any(|path| *path == found.path) {
                all.entry(self.uri(&found.path)).or_default().push(protocol::diagnostic(found));
            }
        }
        for (uri, path) in &self.paths {
            let expected = self.expected_of(path).into_iter();
            all.entry(uri.clone())
                .or_default()
                .extend(expected.map(|(script, group)| self.in_script(script, &group)));
        }
        all
    }

    /// The fixes for all the diagnostics on some lines, which count from 1. `edited` gets the scenes
    /// that they would change.
    pub fn actions(
        &self,
        path: &str,
        text: &str,
        lines: std::ops::RangeInclusive<usize>,
        edited: &mut Vec<String>,
    ) -> Vec<Value> {
        let is_near = |found: &gdts::Diagnostic| found.path == path && lines.contains(&found.line);
        let own = self.mismatches.iter().filter(|found| is_near(&found.diagnostic));
        let in_scene = own.clone().map(|found| (found, protocol::diagnostic(&found.diagnostic)));
        let expected = self
            .expected_of(path)
            .into_iter()
            .filter(|(script, _)| lines.contains(&script.start.line));
        let in_script = expected.map(|(script, group)| (group[0], self.in_script(script, &group)));

        let mut actions = Vec::new();
        for (found, shown) in in_scene.chain(in_script) {
            actions.extend(
                found.new_names.iter().filter_map(|new| self.rename(found, new, &shown, edited)),
            );
        }
        let uri = self.uri(path);
        for found in self
            .diagnostics
            .iter()
            .filter(|found| is_near(found))
            .chain(own.map(|found| &found.diagnostic))
        {
            actions.extend(found.fixes.iter().map(|fix| protocol::action(&uri, text, found, fix)));
        }
        actions
    }

    fn rename(
        &self,
        found: &Mismatch,
        new: &str,
        shown: &Value,
        edited: &mut Vec<String>,
    ) -> Option<Value> {
        let edits = self
            .snapshot()
            .rename_in_scenes(&found.script.as_ref()?.path, &found.name, new)
            .ok()?;
        let mut changes: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for edit in edits {
            changes.entry(self.uri(&edit.location.path)).or_default().push(protocol::edit(&edit));
            edited.push(edit.location.path);
        }
        let uris = Vec::from_iter(changes.keys());
        Some(json!({
            "title": format!("Rename `{}` to `{new}` in scenes and resources", found.name),
            "kind": "quickfix",
            "diagnostics": [shown],
            "edit": { "changes": changes },
            "command": { "title": "Keep a copy of each", "command": KEEP_COPIES, "arguments": uris },
        }))
    }

    pub fn completions(&self, path: &str, offset: usize) -> Value {
        let all = self.snapshot().completions(path, offset).into_iter().enumerate();
        all.map(|(position, choice)| {
            json!({
                "label": choice.text,
                "kind": VALUE_KIND,
                "sortText": format!("{position:05}"),
                "textEdit": protocol::edit(&choice),
            })
        })
        .collect()
    }

    pub fn definitions(&self, path: &str, offset: usize) -> Value {
        self.snapshot().definitions(path, offset).iter().map(|found| self.location(found)).collect()
    }
}
