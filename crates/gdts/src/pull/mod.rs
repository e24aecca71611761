//! Brings edits of a generated script back to its TypeScript.
//!
//! `merge` finds the units that only the script has changed, `graft` converts them among the
//! TypeScript's own types, and `splice` writes them into its text. The result is built again, and
//! refused unless it has those edits and no other change.

mod graft;
mod merge;
mod places;
mod splice;
mod units;

use gdts_core_ir::{Code, Module, Span};
use gdts_project::header;
use gdts_sema::{FileId, Language, Program};

use crate::programs;
use crate::sources::{self, Problems, Text};
use crate::{Diagnostic, Project, build, reporting};
use merge::{Change, Plan};

/// What [`Project::pull`] makes of an edited script.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Pulled {
    /// The TypeScript file.
    pub path: String,
    /// Its new text, with every edit that is in no conflict. Absent if a diagnostic is an error.
    pub text: Option<String>,
    /// Those that were added, changed, moved or removed, such as `Inner.speed`.
    pub members: Vec<String>,
    pub conflicts: Vec<Conflict>,
    pub diagnostics: Vec<Diagnostic>,
}

/// A member that has changed in both languages, and differently.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Conflict {
    pub member: String,
    /// A unified diff in GDScript, from what the TypeScript says to what the script says.
    pub diff: String,
}

pub fn pull(project: &Project, script: &str, base: Option<&str>) -> Pulled {
    let path = project.twin(script).unwrap_or_default();
    match Pull::new(project, script, &path).and_then(|pull| pull.run(base)) {
        Ok(pulled) => Pulled { path, ..pulled },
        Err(diagnostics) => Pulled { path, diagnostics, ..Pulled::default() },
    }
}

fn refusal(span: Span, message: String) -> gdts_core_ir::Diagnostic {
    let hint = "make the edit in the TypeScript, then run `gdts build --force`";
    gdts_core_ir::Diagnostic::new(Code::CannotPull, span, message, hint)
}

struct Pull<'a> {
    project: &'a Project,
    script: &'a str,
    twin: &'a str,
    edited: &'a Text,
    typescript: &'a Text,
}

impl<'a> Pull<'a> {
    fn new(project: &'a Project, script: &'a str, twin: &'a str) -> Result<Self, Vec<Diagnostic>> {
        let Some((edited, typescript)) = project.files.get(script).zip(project.files.get(twin))
        else {
            let problem =
                refusal(Span::default(), "the project lacks this script or its TypeScript".into());
            return Err(reporting::report(vec![problem], script, &Text::new(""), &[]));
        };
        Ok(Self { project, script, twin, edited, typescript })
    }

    fn report(&self, problems: Problems) -> Vec<Diagnostic> {
        reporting::report(problems, self.script, self.edited, &[])
    }

    /// The tree of the GDScript that a project's TypeScript gives.
    fn built(&self, project: &Project) -> Result<Module, Vec<Diagnostic>> {
        let refused = |message: &str| self.report(vec![refusal(Span::default(), message.into())]);
        let output = build::build(project, &|path| path == self.twin)
            .pop()
            .ok_or_else(|| refused("the TypeScript has no class"))?;
        let text = output.text.ok_or(output.diagnostics)?;
        sources::parse(Language::GdScript, header::strip(&text))
            .0
            .ok_or_else(|| refused("what `gd.eval` holds is not GDScript"))
    }

    fn run(&self, base: Option<&str>) -> Result<Pulled, Vec<Diagnostic>> {
        let (edited, problems) = self.edited.parsed(Language::GdScript);
        let edited = edited.as_ref().ok_or_else(|| self.report(problems.clone()))?;
        let built = self.built(self.project)?;
        let sources = sources::read(self.project, &|_| false);
        let file =
            sources.iter().position(|source| source.script == self.script).ok_or_else(Vec::new)?;
        programs::with_program(self.project, &sources, |program| {
            let simplified = |module: Module| {
                let mut simple = module.clone();
                gdts_adapt::simplify(
                    &program.with_tree(file, Language::GdScript, &module),
                    file,
                    &mut simple,
                );
                simple
            };
            let base = base
                .and_then(|base| sources::parse(Language::GdScript, header::strip(base)).0)
                .map(simplified);
            let (built, wanted) = (simplified(built), simplified(edited.clone()));
            let Plan { mut changes, conflicts } = Plan::of(base.as_ref(), &built, &wanted);
            let (text, warnings) = self.rewrite(program, file, [&built, edited], &mut changes);

            let mut after = self.project.clone();
            after.files.insert(self.twin.to_owned(), Text::new(&text));
            let failure = match self.built(&after).map(simplified) {
                Ok(result) => {
                    unfaithful(base.as_ref(), [&built, &wanted, &result], &changes, &conflicts)
                }
                Err(errors) => {
                    let cause =
                        errors.iter().find(|found| found.severity == crate::Severity::Error);
                    let cause = cause.map(|found| {
                        format!(": {}, in `{}`", found.message, found.source_line.trim())
                    });
                    let span = changes.first().map(|first| first.span).unwrap_or_default();
                    Some(refusal(
                        span,
                        format!(
                            "with the edits, the TypeScript would not build{}",
                            cause.unwrap_or_default()
                        ),
                    ))
                }
            };
            if let Some(failure) = failure {
                return Err(self.report(vec![failure]));
            }
            let members = changes.iter().map(Change::name).collect();
            Ok(Pulled {
                text: Some(text),
                members,
                conflicts,
                diagnostics: self.report(warnings),
                ..Pulled::default()
            })
        })
    }

    /// The TypeScript with the changes in it, and the warnings about them.
    fn rewrite(
        &self,
        program: &Program,
        file: FileId,
        [built, edited]: [&Module; 2],
        changes: &mut [Change],
    ) -> (String, Problems) {
        let existing = program.file(file).module;
        // The constants that imports have become must read as those imports again.
        let is_import = |key: &units::Key| {
            units::find(&built.class, key).is_some() && units::find(&existing.class, key).is_none()
        };
        let mut own = edited.clone();
        own.class.members.items.retain(|member| {
            !(member.is_in_namespace() && units::key(member).is_some_and(|key| is_import(&key)))
        });

        let (raised, mut warnings) = gdts_adapt::raise_beside(
            &program.with_tree(file, Language::GdScript, &own),
            file,
            existing,
        );
        let grafted = graft::graft(existing, &raised, changes);
        let is_new = |name: &str| {
            grafted.externals[existing.externals.len()..].iter().any(|new| new == name)
        };
        warnings.retain(|warning| is_new(warning.span.text(self.edited.body())));
        let new =
            gdts_adapt::protect(&program.with_tree(file, Language::TypeScript, &grafted), file);

        let (whole, body) = (self.typescript.as_str(), self.typescript.body());
        let spliced = splice::splice(body, [existing, &new, edited], changes);
        (whole[..whole.len() - body.len()].to_owned() + &spliced, warnings)
    }
}

/// The first edit that `result` lacks, or else the first other change that it has.
fn unfaithful(
    base: Option<&Module>,
    [built, edited, result]: [&Module; 3],
    changes: &[Change],
    conflicts: &[Conflict],
) -> Option<gdts_core_ir::Diagnostic> {
    let left = Plan::of(base, result, edited);
    let is_left =
        |change: &&Change| {
            let name = change.name();
            left.changes.iter().any(|other| other.name() == name)
                || left.conflicts.iter().any(|other| {
                    other.member == name || other.member.starts_with(&format!("{name}."))
                }) && !conflicts.iter().any(|known| known.member.starts_with(&name))
        };
    if let Some(missed) = changes.iter().find(is_left) {
        return Some(refusal(
            missed.span,
            format!("`{}` would not come back the same from TypeScript", missed.name()),
        ));
    }
    let is_stray = |found: &Change| {
        // An import may bring a constant with it, or take one away.
        let is_import = found.path.is_empty()
            && found.name().starts_with('_')
            && [built, result]
                .iter()
                .filter_map(|side| units::find(&side.class, &found.key))
                .map(|unit| unit.is_in_namespace())
                .eq([true]);
        let is_asked_for = changes.iter().any(|change| change.name() == found.name());
        found.extent != merge::Extent::Nothing && !is_import && !is_asked_for
    };
    let stray = Plan::of(Some(built), built, result).changes.into_iter().find(is_stray)?;
    let span = changes.first().map(|first| first.span).unwrap_or_default();
    Some(refusal(
        span,
        format!("in the TypeScript, the edits would change what `{}` means", stray.name()),
    ))
}
