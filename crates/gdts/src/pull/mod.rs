//! Brings edits of a generated script back to its TypeScript.
//!
//! `merge` makes one script of the built and the edited one. `draft` converts the built script and
//! the merged one as `migrate` would, and `splice` carries the difference between the two drafts
//! over to the user's text, which `finish` completes. `check` builds the result. Where that is not
//! the merged script, more of the draft is taken, until it is or the user's TypeScript would go.

mod align;
mod check;
mod draft;
mod finish;
mod merge;
mod modern;
mod rewrite;
mod splice;
mod units;

use gdts_core_ir::{Code, Module, Span};
use gdts_printers::{Fragments, Layout, Mark, Printed, Whitespace};
use gdts_project::header;
use gdts_sema::{FileId, Language, Program};

use crate::programs;
use crate::sources::{self, Problems, Text};
use crate::{Diagnostic, Project, build, reporting};
use merge::Merged;
use rewrite::Rewrite;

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

/// A member in which the same part has changed in both languages, and differently.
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

/// The one layout in which versions of a script are compared and converted.
fn print(module: &Module) -> Printed {
    // One with a leftover matches no script, so the pull is refused.
    let print = |tree| gdts_printers::gdscript(tree, Layout::StyleGuide, Whitespace::default());
    gdts_core_ir::GdTree::new(module).map(print).unwrap_or_default()
}

/// The text of one level of indentation.
fn level<'a>(text: &'a str, tree: &Module) -> &'a str {
    let lines = tree.class.members.items.iter().filter_map(|member| {
        Span { start: 0, end: member.span.start }.text(text).rsplit('\n').next()
    });
    lines.filter(|line| !line.is_empty() && line.trim().is_empty()).min().unwrap_or("  ")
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

    fn refused(&self, span: Span, message: impl Into<String>) -> Vec<Diagnostic> {
        self.report(vec![refusal(span, message.into())])
    }

    /// The tree of the GDScript that a project's TypeScript gives, and the marks that lead back.
    fn built(&self, project: &Project) -> Result<(Module, Vec<Mark>), Vec<Diagnostic>> {
        let output = build::build(project, &|path| path == self.twin)
            .pop()
            .ok_or_else(|| self.refused(Span::default(), "the TypeScript has no class"))?;
        let text = output.text.ok_or(output.diagnostics)?;
        let tree = sources::parse(Language::GdScript, header::strip(&text))
            .0
            .ok_or_else(|| self.refused(Span::default(), "what `gd.eval` holds is not GDScript"))?;
        Ok((tree, output.origin.map(|(_, marks)| marks).unwrap_or_default()))
    }

    fn run(&self, base: Option<&str>) -> Result<Pulled, Vec<Diagnostic>> {
        let (edited, problems) = self.edited.parsed(Language::GdScript);
        let edited = edited.as_ref().ok_or_else(|| self.report(problems.clone()))?;
        let (built, marks) = self.built(self.project)?;
        let base = base.and_then(|base| sources::parse(Language::GdScript, header::strip(base)).0);
        let sources = sources::read(self.project, &|_| false);
        let file =
            sources.iter().position(|source| source.script == self.script).ok_or_else(Vec::new)?;
        programs::with_program(self.project, &sources, |program| {
            let simplified = |module: &Module| simplified(program, file, module);
            let built = simplified(&built);
            let merged =
                Merged::of(base.as_ref().map(simplified).as_ref(), &built, &simplified(edited));
            let (whole, body) = (self.typescript.as_str(), self.typescript.body());
            let (text, warnings) = if merged.changes.is_empty() {
                (body.to_owned(), Problems::new())
            } else {
                let fragments = Fragments { level: level(body, program.file(file).module) };
                Rewrite { pull: self, program, file, merged: &merged, fragments }
                    .run(&built, &marks)?
            };
            Ok(Pulled {
                text: Some(whole[..whole.len() - body.len()].to_owned() + &text),
                members: merged.changes.into_keys().collect(),
                conflicts: merged.conflicts,
                diagnostics: self.report(warnings),
                ..Pulled::default()
            })
        })
    }
}

fn simplified(program: &Program, file: FileId, module: &Module) -> Module {
    let mut simple = module.clone();
    gdts_adapt::simplify(&program.with_tree(file, Language::GdScript, module), file, &mut simple);
    simple
}
