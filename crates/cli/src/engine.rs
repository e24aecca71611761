//! Asks Godot what it sees in a project's scripts, before and after a round trip.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use gdts::RoundTrip;
use wait_timeout::ChildExt;

use crate::disk;
use crate::failure::{Failure, OnDisk, Result};

const PROBE: &str = include_str!("members.gd");
pub const NEVER_LOADED: &str = "the script does not load even before the trip";
const TIME_LIMIT: Duration = Duration::from_secs(600);

/// For each script that loads, each fact about it and the fact's value.
type Members = BTreeMap<String, BTreeMap<String, String>>;

pub struct Engine(PathBuf);

impl Engine {
    pub fn find() -> Result<Self> {
        let folders = std::env::var_os("PATH").unwrap_or_default();
        let names = ["godot", "godot4", "godot.exe"];
        let mut on_path =
            std::env::split_paths(&folders).flat_map(|folder| names.map(|name| folder.join(name)));
        let found = std::env::var_os("GODOT_PATH")
            .map(PathBuf::from)
            .or_else(|| on_path.find(|file| file.is_file()));
        found.map(Self).ok_or_else(|| {
            Failure::Misuse(
                "--godot needs Godot 4: set GODOT_PATH, or put `godot` on the PATH".into(),
            )
        })
    }

    /// For each script, what differs after its trip. All happens in a copy of the project.
    pub fn compare(
        &self,
        root: Option<&Path>,
        trips: &[RoundTrip],
    ) -> Result<BTreeMap<String, Vec<String>>> {
        let scratch = tempfile::tempdir().on_disk("create", &std::env::temp_dir())?;
        let copy = scratch.path().join("project");
        copy_project(root, &copy)?;
        let versions: Vec<_> =
            trips.iter().filter_map(|trip| Some((&trip.script, trip.gdscript.as_ref()?))).collect();
        let list: Vec<_> = versions.iter().map(|(script, _)| script).collect();
        write(&scratch.path().join("scripts.json"), &serde_json::json!(list).to_string())?;
        write(&copy.join(".gdts/members.gd"), PROBE)?;

        versions.iter().try_for_each(|(script, (before, _))| write(&copy.join(script), before))?;
        let before = self.members(scratch.path())?;
        versions.iter().try_for_each(|(script, (_, after))| write(&copy.join(script), after))?;
        let after = self.members(scratch.path())?;

        let differences = |script: &String| match (before.get(script), after.get(script)) {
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
        Ok(list.into_iter().map(|script| ((*script).clone(), differences(script))).collect())
    }

    fn members(&self, scratch: &Path) -> Result<Members> {
        let report = scratch.join("members.json");
        write(&report, "")?;
        // Class names and uids resolve only after an import.
        self.run(scratch, &["--import"])?;
        self.run(
            scratch,
            &["--script", "res://.gdts/members.gd", "--", &scratch.to_string_lossy()],
        )?;
        let log = || fs::read_to_string(scratch.join("log")).unwrap_or_default();
        serde_json::from_slice(&fs::read(&report).on_disk("read", &report)?).map_err(|_| {
            Failure::Misuse(format!(
                "Godot stopped before it had loaded every script. It said:\n{}",
                log()
            ))
        })
    }

    fn run(&self, scratch: &Path, arguments: &[&str]) -> Result<()> {
        let log = scratch.join("log");
        let mut command = Command::new(&self.0);
        command.args(["--headless", "--path"]).arg(scratch.join("project")).args(arguments);
        // Keeps the game's saved data and the editor's settings out of reach.
        command.envs(
            ["XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "APPDATA"]
                .map(|name| (name, scratch.join("home"))),
        );
        command
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(fs::File::create(&log).on_disk("create", &log)?);
        let mut child = command.spawn().on_disk("run", &self.0)?;
        if child.wait_timeout(TIME_LIMIT).on_disk("run", &self.0)?.is_none() {
            child.kill().and_then(|()| child.wait()).on_disk("stop", &self.0)?;
            return Err(Failure::Misuse(format!(
                "Godot did not finish within {} seconds",
                TIME_LIMIT.as_secs()
            )));
        }
        Ok(())
    }
}

fn write(file: &Path, text: &str) -> Result<()> {
    file.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| fs::write(file, text))
        .on_disk("write", file)
}

/// With its editor plugins switched off, since an import would run them.
fn copy_project(root: Option<&Path>, copy: &Path) -> Result<()> {
    let settings = copy.join("project.godot");
    write(&settings, "config_version=5\n")?;
    let Some(root) = root else { return Ok(()) };
    for file in disk::files(root, |_| true)? {
        let target = copy.join(file.strip_prefix(root).unwrap_or(&file));
        let bytes = fs::read(&file).on_disk("read", &file)?;
        target
            .parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| fs::write(&target, bytes))
            .on_disk("write", &target)?;
    }
    let text = fs::read_to_string(&settings).on_disk("read", &settings)?;
    write(&settings, &text.replace("[editor_plugins]", "[unused_editor_plugins]"))
}
