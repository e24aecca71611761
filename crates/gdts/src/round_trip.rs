//! Round-trip regression testing.

use gdts_project::header;
use indexmap::IndexMap;
use similar::TextDiff;

use crate::{Diagnostic, Project, Typing, build, migrate, sources};

/// What a round trip did to a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// The same text came back, line ends aside.
    Identical,
    /// The same program came back, in other words.
    Respelled,
    /// Another program came back.
    Different,
    /// The same program came back, but a second trip changed its text again.
    Unstable,
    /// The file has an error, so it made no trip.
    #[default]
    Invalid,
}

/// One file's way to the other language and back.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RoundTrip {
    /// The `.gd` or `.ts` file that the trip started from.
    pub path: String,
    pub verdict: Verdict,
    /// Why the trip failed, or else any warnings.
    pub diagnostics: Vec<Diagnostic>,
    /// The path of the `.gd` that Godot loads.
    pub script: String,
    /// The GDScript before the trip, and after it.
    pub gdscript: Option<(String, String)>,
    /// The texts that [`RoundTrip::diff`] compares.
    compared: (String, String),
}

impl RoundTrip {
    /// Whether the same program came back, and stayed as it was on a second trip.
    pub fn holds(&self) -> bool {
        matches!(self.verdict, Verdict::Identical | Verdict::Respelled)
    }

    /// A unified diff from the file to what came back; for an unstable file, between the two trips.
    pub fn diff(&self) -> String {
        let [before, after] =
            [&self.compared.0, &self.compared.1].map(|text| text.replace("\r\n", "\n"));
        TextDiff::from_lines(&before, &after).unified_diff().context_radius(2).to_string()
    }
}

/// The project with these scripts as the sources, in the place of any twins.
fn with_scripts<'a>(
    project: &Project,
    scripts: impl Iterator<Item = (&'a String, &'a str)>,
) -> Project {
    let mut changed = project.clone();
    for (script, text) in scripts {
        project.twin(script).and_then(|twin| changed.files.remove(&twin));
        changed.files.insert(script.clone(), sources::Text::new(text));
    }
    changed
}

pub fn round_trip(project: &Project) -> Vec<RoundTrip> {
    let trip = |from: &Project| -> IndexMap<_, _> {
        let migrated = migrate::migrate(from, &|script| !from.has_twin(script), Typing::Kept);
        migrated.into_iter().map(|migrated| (migrated.output.source.clone(), migrated)).collect()
    };
    let built: IndexMap<_, _> = build::build(project, &|_| true)
        .into_iter()
        .map(|output| (output.path.clone(), output))
        .collect();
    let start = with_scripts(
        project,
        built
            .iter()
            .filter_map(|(script, output)| Some((script, header::strip(output.text.as_ref()?)))),
    );
    let first = trip(&start);
    let same_program = first.iter().filter(|(_, migrated)| migrated.output.text.is_some());
    let second = trip(&with_scripts(
        &start,
        same_program.filter_map(|(script, migrated)| Some((script, migrated.back.as_deref()?))),
    ));

    let unbuilt = built.values().filter(|output| output.text.is_none()).map(|output| RoundTrip {
        path: output.source.clone(),
        script: output.path.clone(),
        diagnostics: output.diagnostics.clone(),
        ..RoundTrip::default()
    });
    let made = first.iter().map(|(script, migrated)| {
        let gdscript = start.files[script].body();
        let (path, after, earlier) = match built.get(script) {
            Some(output) => {
                (&output.source, migrated.output.text.as_ref(), output.diagnostics.as_slice())
            }
            None => (script, migrated.back.as_ref(), [].as_slice()),
        };
        let before = project.files[path].body();
        let again = second.get(script).and_then(|migrated| migrated.back.as_deref());
        let failed_check = migrated
            .output
            .diagnostics
            .iter()
            .any(|problem| problem.code == gdts_core_ir::Code::RoundTrip.name());
        let (verdict, compared) = match (migrated.back.as_deref(), after) {
            (back, _) if failed_check => (Verdict::Different, (gdscript, back.unwrap_or(gdscript))),
            (Some(back), _) if again != Some(back) => {
                (Verdict::Unstable, (back, again.unwrap_or_default()))
            }
            (_, Some(after)) if after.lines().eq(before.lines()) => {
                (Verdict::Identical, (before, after.as_str()))
            }
            (_, Some(after)) => (Verdict::Respelled, (before, after.as_str())),
            _ => (Verdict::Invalid, (before, before)),
        };
        RoundTrip {
            path: path.clone(),
            verdict,
            diagnostics: [earlier, &migrated.output.diagnostics].concat(),
            script: script.clone(),
            gdscript: migrated.back.clone().map(|back| (gdscript.to_owned(), back)),
            compared: (compared.0.to_owned(), compared.1.to_owned()),
        }
    });
    let mut trips: Vec<_> = unbuilt.chain(made).collect();
    trips.sort_by(|left, right| left.path.cmp(&right.path));
    trips
}
