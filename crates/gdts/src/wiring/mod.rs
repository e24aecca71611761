//! What scripts, scenes and resources expect of each other: the warnings, and an editor's questions.

mod editing;
mod places;
mod renaming;

use gdts_core_ir::Span;
use gdts_sema::{FileId, Language};
use gdts_wiring::{Assertion, Finding, InScene, Mentions, Wiring};
use rayon::prelude::*;

pub use places::{Location, Replacement};
pub use renaming::RenameError;

use crate::analysis::{Analysis, Store, kept};
use crate::lines::Lines;
use crate::sources::Text;
use crate::{Diagnostic, Snapshot, reporting};
use places::Places;

/// The start of a fix's title, which its replacement ends.
const RESPELL: &str = "Change to";

/// A name or a path in one file that the rest of the project does not bear out.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mismatch {
    /// A warning, in a source, a scene, a resource or `project.godot`.
    pub diagnostic: Diagnostic,
    /// The name or the path, as the file has it.
    pub name: String,
    /// Where a scene expects something of a script: the member there that comes nearest, or its class.
    pub script: Option<Location>,
    /// What that script may have renamed a missing member to, the likeliest first.
    /// [`Snapshot::rename_in_scenes`] lets the scenes follow.
    pub new_names: Vec<String>,
}

impl Snapshot {
    /// Checks scripts, scenes, resources and `project.godot` against each other.
    ///
    /// The warnings are in the order of their paths. Those in `addons/` are left out.
    ///
    /// ```
    /// let mut project = gdts::Project::new();
    /// project.add("project.godot", "[input]\njump={}\n")?;
    /// project.add("hero.gd", "func _input(event):\n\tprint(event.is_action(\"jmup\"))\n")?;
    ///
    /// let found = &project.snapshot().mismatches()[0].diagnostic;
    /// assert_eq!((found.code, found.hint.as_str()), ("unknown-action", "did you mean `jump`?"));
    /// # Ok::<(), gdts::Error>(())
    /// ```
    pub fn mismatches(&self) -> Vec<Mismatch> {
        self.ask(mismatches)
    }
}

/// It is quick to make, and what takes long is kept in the analysis.
fn wiring<'w>(analysis: &'w Analysis) -> Wiring<'w> {
    let (project, scripts) = (&analysis.store.project, analysis.scripts());
    let program = &scripts.program;
    let read = |file: FileId| {
        let facts = || program.analyze_as_godot(file, program.file(file).module);
        scripts.is_sound(file).then(|| Mentions::of(program, file, &facts()))
    };
    let (files, mentions) = rayon::join(
        || project.other_files.wiring(&project.configuration),
        || {
            kept(&analysis.mentions, || {
                let step = analysis.progress.stage("Checking against scenes", program.file_count());
                (0..program.file_count()).into_par_iter().map(read).inspect(|_| step()).collect()
            })
        },
    );
    Wiring::new(program, files, mentions)
}

fn mismatches(analysis: &Analysis) -> Vec<Mismatch> {
    let Store { project, sources, .. } = analysis.store;
    if project.settings().is_godot_3 {
        return Vec::new();
    }
    let (wiring, places, mut all) = (wiring(analysis), Places::new(analysis), Vec::new());
    let ignored = &project.configuration.ignore;
    for (file, source) in sources.iter().enumerate() {
        let is_script = source.language == Language::GdScript;
        if !(source.is_built(project) || is_script && project.is_own_script(&source.script)) {
            continue;
        }
        let mut found = wiring.in_script(file);
        for Finding { diagnostic, .. } in &mut found {
            diagnostic.span = analysis.scripts().source_span(file, diagnostic.span);
        }
        if source.is_typescript_class() {
            let assertions =
                Assertion::all_in(analysis.program(), &analysis.scripts().program, file);
            found.extend(assertions.iter().filter_map(|assertion| wiring.in_assertion(assertion)));
        }
        let found = found.into_iter().map(|finding| (finding, None, Vec::new()));
        all.extend(placed(found, source.path(), &source.text, ignored));
    }

    let was_built_with = |file: FileId, name: &str| {
        let built = project
            .files
            .get(&sources[file].script)
            .and_then(|text| text.parsed(Language::GdScript).0.as_ref());
        built.is_some_and(|module| {
            module
                .class
                .members
                .items
                .iter()
                .any(|member| member.name().is_some_and(|own| own == name))
        })
    };
    let in_scenes = wiring.in_scenes(&was_built_with);
    let by_file = in_scenes.chunk_by(|one, other| one.path == other.path);
    for group in by_file.filter(|group| project.is_own_script(group[0].path)) {
        let found = group.iter().map(|InScene { finding, script, .. }| {
            let names =
                script.iter().flat_map(|script| &script.successors).map(ToString::to_string);
            let place =
                script.as_ref().and_then(|script| places.in_script(script.file, script.span));
            (finding.clone(), place, names.collect())
        });
        all.extend(placed(found, group[0].path, &Text::new(group[0].text), ignored));
    }
    all.sort_by(|one, other| one.diagnostic.path.cmp(&other.diagnostic.path));
    all
}

/// Puts one file's findings at their very names, and leaves out those that are silenced.
fn placed(
    findings: impl Iterator<Item = (Finding, Option<Location>, Vec<String>)>,
    path: &str,
    text: &Text,
    ignored: &[String],
) -> Vec<Mismatch> {
    let mut findings: Vec<_> = findings.collect();
    for (Finding { diagnostic, written, meant }, script, _) in &mut findings {
        let Some(span) = places::narrowed(text.body(), diagnostic.span, written) else { continue };
        diagnostic.span = span;
        // A member is renamed in all scenes at once.
        if let Some(meant) = meant.as_ref().filter(|_| script.is_none()) {
            let spelled = spelled(text.body(), span, meant);
            diagnostic.offer(RESPELL, &[(span, &spelled)]);
        }
    }
    findings.sort_by_key(|(finding, ..)| finding.diagnostic.span.start);
    findings.dedup_by(|(one, ..), (other, ..)| one.diagnostic == other.diagnostic);
    if findings.is_empty() {
        return Vec::new();
    }
    let lines = Lines::new(text.as_str());
    let mismatch = |(finding, script, new_names): (Finding, _, _)| {
        let mut diagnostic = reporting::place(finding.diagnostic, path, text, &lines, ignored)?;
        for fix in diagnostic.fixes.iter_mut().filter(|fix| fix.title == RESPELL) {
            fix.title = format!("{RESPELL} `{}`", finding.meant.as_deref().unwrap_or_default());
        }
        Some(Mismatch { diagnostic, name: finding.written, script, new_names })
    };
    findings.into_iter().filter_map(mismatch).collect()
}

/// A name as it must be written in the place of `span`: inside a string, or as GDScript's `$A/B`.
fn spelled(text: &str, span: Span, name: &str) -> String {
    let escaped = |quote: char| {
        let escaped =
            name.replace('\\', "\\\\").replace(quote, &format!("\\{quote}")).replace('\n', "\\n");
        if quote == '`' { escaped.replace("${", "\\${") } else { escaped }
    };
    let is_bare = |part: &str| {
        gdts_core_ir::names::is_gdscript_identifier(part.strip_prefix('%').unwrap_or(part))
    };
    let sigil = match text.get(..span.start as usize).and_then(|before| before.chars().next_back())
    {
        Some(quote @ ('"' | '\'' | '`')) => return escaped(quote),
        // An autoload's path.
        Some('*') if span.text(text).contains("://") => return escaped('"'),
        Some('$') => "",
        _ => "$",
    };
    match name.split('/').all(is_bare) {
        true if name.starts_with('%') => name.to_owned(),
        true => format!("{sigil}{name}"),
        false => format!("{sigil}\"{}\"", escaped('"')),
    }
}
