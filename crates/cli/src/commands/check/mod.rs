//! `gdts check`.

mod tsc;

use gdts::{Checks, Mismatch, Output};
use serde_json::json;

use super::{Outcome, Targeted};
use crate::engine::{self, Engine};
use crate::failure::Result;
use crate::finding::Finding;
use crate::outputs::moves::{self, Move, Plan, Stray};
use crate::outputs::originals::Originals;
use crate::outputs::{self, Found, State};
use crate::terminal::{self, count};
use crate::workspace::{Contents, Purpose, Workspace};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    place: Targeted,
    /// How to report
    #[arg(long, default_value = "text")]
    format: Format,
    /// Also warn where the code departs from Godot's idioms
    #[arg(long)]
    style: bool,
    /// Do not run tsc
    #[arg(long)]
    no_tsc: bool,
    /// Do not run Godot
    #[arg(long)]
    no_godot: bool,
    /// Exit with 1 for warnings too
    #[arg(long)]
    deny_warnings: bool,
    /// Take it for an error if tsc or Godot is needed and not installed
    #[arg(long)]
    require_tools: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    /// path:line:column: severity[code]: message
    Short,
    Json,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let workspace = arguments.place.workspace()?;
    let contents = &*super::kept_until_exit(workspace.read(Purpose::Building)?);
    workspace.report_unread(contents, |_| false);
    let snapshot = &*super::kept_until_exit(contents.project.snapshot());
    let outputs = snapshot.build();
    let originals = Originals::read(&workspace)?;
    let plan = moves::plan(&workspace, contents, &originals, snapshot, Some(&outputs))?;

    let has_typescript = contents.code.keys().any(|path| path.ends_with(".ts"));
    let tsc = (!arguments.no_tsc && has_typescript).then(|| tsc::find(&workspace));
    let godot = (!arguments.no_godot).then(Engine::find);
    let from_tsc = || match &tsc {
        Some(Some(tsc)) => tsc::errors(tsc, &workspace, &snapshot.typings()),
        _ => Ok(Vec::new()),
    };
    let from_godot = || match &godot {
        Some(Some(godot)) => godot_errors(godot, &workspace, contents, &outputs, &plan),
        _ => Ok(Vec::new()),
    };
    // The tools take longest, so they start first.
    let mut findings = std::thread::scope(|scope| -> Result<_> {
        let tools = [scope.spawn(from_tsc), scope.spawn(from_godot)];
        let own = snapshot.check(if arguments.style { Checks::Style } else { Checks::Errors });
        let mut findings: Vec<_> =
            own.iter().map(|found| Finding::of(found, &workspace.shown(&found.path))).collect();
        findings.extend(snapshot.mismatches().iter().map(|found| mismatch(&workspace, found)));
        findings.extend(on_the_disk(&workspace, contents, &originals, &outputs, &plan)?);
        for tool in tools {
            findings.extend(tool.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
        }
        Ok(findings)
    })?;
    findings.sort_by(|one, other| (&one.path, one.line).cmp(&(&other.path, other.line)));

    let status = |tool, is_found, how| status(tool, is_found, how, arguments.require_tools);
    let tools = json!({
        "tsc": status("tsc", tsc.map(|found| found.is_some()), tsc::HOW_TO_INSTALL),
        "godot": status("Godot", godot.map(|found| found.is_some()), engine::HOW_TO_INSTALL),
    });
    let errors = findings.iter().filter(|found| found.is_error()).count();
    let warnings = findings.len() - errors;
    let lines = |line: fn(&Finding) -> String| -> String {
        findings.iter().map(|found| line(found) + "\n").collect()
    };
    match arguments.format {
        Format::Text => terminal::coloured_result(&lines(Finding::rendered))?,
        Format::Short => terminal::result(&lines(Finding::one_line))?,
        Format::Json => terminal::result(&format!(
            "{:#}\n",
            json!({ "errors": errors, "warnings": warnings, "tools": tools, "diagnostics": findings })
        ))?,
    }
    terminal::say(&format!("Found {} and {}.", count(errors, "error"), count(warnings, "warning")));
    let lacks_tool =
        arguments.require_tools && ["tsc", "godot"].iter().any(|tool| tools[tool] == "missing");
    let denied = if arguments.deny_warnings { warnings } else { 0 };
    Ok(Outcome::of(errors + denied + usize::from(lacks_tool)))
}

/// With the command that lets the scenes follow, if a member seems to have been renamed.
fn mismatch(
    workspace: &Workspace,
    Mismatch { diagnostic, name, script, new_names, .. }: &Mismatch,
) -> Finding {
    let mut found = Finding::of(diagnostic, &workspace.shown(&diagnostic.path));
    if let Some((script, new)) = script.as_ref().zip(new_names.first()) {
        let words =
            [&workspace.shown(&script.path), name, new].map(|word| terminal::shell_word(word));
        found.hint += &format!(" After a rename, run `gdts rename {}`", words.join(" "));
    }
    found
}

/// `is_found` is absent for a tool that was not looked for.
fn status(
    tool: &str,
    is_found: Option<bool>,
    how_to_install: &str,
    is_required: bool,
) -> &'static str {
    match is_found {
        None => "skipped",
        Some(true) => "ran",
        Some(false) => {
            let report = if is_required { terminal::error } else { terminal::warning };
            report(&format!(
                "{tool} is not installed, so its errors are left out: {how_to_install}"
            ));
            "missing"
        }
    }
}

/// The files that cannot be read, and the scripts that are not what a build would leave.
fn on_the_disk(
    workspace: &Workspace,
    contents: &Contents,
    originals: &Originals,
    outputs: &[Output],
    plan: &Plan,
) -> Result<Vec<Finding>> {
    const BUILD: &str = "run `gdts build`";
    let at_top = |code, path: &str, message: &str, hint| {
        let text = contents.project.text(path).unwrap_or_default();
        Finding::error("gdts", code, (workspace.shown(path), text), (1, 1), message).with_hint(hint)
    };
    let mut findings: Vec<_> = contents
        .undecodable
        .iter()
        .map(|path| at_top("encoding", path, "this file is not UTF-8", "save it as UTF-8"))
        .collect();
    let stale = |script: &str, message: &str| at_top("stale-output", script, message, BUILD);
    findings.extend(
        plan.removed.iter().map(|script| stale(script, "this script's TypeScript is gone")),
    );
    findings.extend(plan.scripts.iter().map(|Move { old_script, source, .. }| {
        stale(
            old_script,
            &format!("this script's TypeScript has moved to {}", workspace.shown(source)),
        )
    }));
    findings.extend(plan.sources.iter().map(|Move { script, old_source, .. }| {
        stale(
            script,
            &format!("this script has moved, and {} has not", workspace.shown(old_source)),
        )
    }));
    findings.extend(plan.strays.iter().map(|Stray { script, reason, hint }| {
        at_top("stray-output", script, &format!("this script {reason}"), hint).into_warning()
    }));
    let moving = plan.scripts.iter().map(|found| &found.script);
    let moving: Vec<_> = moving.chain(plan.sources.iter().map(|found| &found.old_script)).collect();
    let states = outputs::states(workspace, contents, originals, outputs)?;
    for (output, Found { state, .. }) in outputs.iter().zip(states) {
        let (code, reason, hint) = match (state, state.refusal()) {
            (State::Missing, _) if moving.contains(&&output.path) => continue,
            (State::Current | State::Unbuilt, _) => continue,
            (_, Some((reason, hint))) => ("edited-output", reason, hint),
            (State::Missing, _) => ("stale-output", "has not been built", BUILD),
            _ => ("stale-output", "is out of date", BUILD),
        };
        findings.push(at_top(
            code,
            &output.source,
            &format!("{} {reason}", workspace.shown(&output.path)),
            hint,
        ));
    }
    Ok(findings)
}

fn godot_errors(
    godot: &Engine,
    workspace: &Workspace,
    contents: &Contents,
    outputs: &[Output],
    plan: &Plan,
) -> Result<Vec<Finding>> {
    let output = |script: &str| outputs.iter().find(|output| output.path == script);
    let moved = plan.scripts.iter().map(|found| &found.old_script);
    let moved = moved.chain(plan.sources.iter().map(|found| &found.script));
    let orphans: Vec<_> = moved.chain(&plan.removed).map(String::as_str).collect();
    let is_handwritten = |script: &&str| {
        output(script).is_none()
            && !orphans.contains(script)
            && !contents.aliases.contains(*script)
            && !workspace.layout().is_third_party(script)
    };
    let built =
        outputs.iter().filter(|output| output.text.is_some()).map(|output| output.path.as_str());
    let scripts: Vec<_> =
        built.chain(contents.scripts().map(String::as_str).filter(is_handwritten)).collect();

    let errors = godot.errors(workspace, outputs, &orphans, &scripts)?.into_iter().map(|error| {
        let mapped = output(&error.script).and_then(|output| {
            Some((&output.source, output.source_map()?.source_of(error.line, 1)?))
        });
        let (path, position) = mapped
            .map_or((&error.script, (error.line, 1)), |(source, place)| {
                (source, (place.line, place.column))
            });
        let text = contents.project.text(path).unwrap_or_default();
        Finding::error("godot", "godot", (workspace.shown(path), text), position, &error.message)
    });
    Ok(errors.collect())
}
