//! Picks each script's source, and parses it.

use std::collections::BTreeMap;

use gdts_core_ir::{Code, Module, Span};
use gdts_project::header;
use gdts_sema::{File, Language};
use rayon::prelude::*;

use crate::{Diagnostic, Output, Project};

pub type Problems = Vec<gdts_core_ir::Diagnostic>;

/// One script of the project, in the language that it is kept in.
pub struct Source<'a> {
    pub script: String,
    pub twin: String,
    pub language: Language,
    pub text: &'a str,
    /// The text without its byte order mark and its header.
    pub body: &'a str,
    /// What other files see of this one.
    module: Option<(Language, Module)>,
    pub problems: Problems,
    /// The codes of the warnings that the project ignores.
    ignored: &'a [String],
}

pub fn parse(language: Language, body: &str) -> (Option<Module>, Problems) {
    let (mut module, problems) = match language {
        Language::GdScript => gdts_gd_front::parse(body)
            .map_or_else(|problem| (None, vec![problem]), |module| (Some(module), Vec::new())),
        Language::TypeScript => {
            let parsed = gdts_ts_front::parse(body);
            (parsed.module, parsed.diagnostics)
        }
    };
    module.iter_mut().for_each(Module::number_nodes);
    (module, problems)
}

pub fn body(text: &str) -> &str {
    header::strip(text.trim_start_matches('\u{feff}'))
}

/// In the order of the scripts' paths. A script with a twin is read if `prefers_script` says so.
pub fn read<'a>(
    project: &'a Project,
    prefers_script: &(dyn Fn(&str) -> bool + Sync),
) -> Vec<Source<'a>> {
    let configuration = &project.configuration;
    let mut twins = BTreeMap::new();
    for path in project
        .files
        .keys()
        .filter(|path| path.ends_with(".gd") || !configuration.excluded.is_match(path))
    {
        if path.ends_with(".gd") {
            twins.insert(path.clone(), project.twin(path).unwrap_or_default());
        } else if let Some(script) = project.layout(path).script_path(path) {
            twins.insert(script, path.clone());
        } else if path.ends_with(".d.ts") {
            twins.insert(path.clone(), path.clone());
        }
    }
    let read_one = |(script, twin): (String, String)| {
        let gdscript = project.files.get(&script).filter(|_| script != twin);
        let (language, text) = match (gdscript, project.files.get(&twin)) {
            (Some(text), None) => (Language::GdScript, text),
            (Some(text), _) if prefers_script(&script) => (Language::GdScript, text),
            (_, text) => (Language::TypeScript, text?),
        };
        let (module, mut problems) = parse(language, body(text));
        // While a file has a syntax error, its last output stands in for it.
        let last_output =
            || Some((Language::GdScript, parse(Language::GdScript, body(gdscript?)).0?));
        let module = module.map(|module| (language, module)).or_else(last_output);
        if project.settings.is_godot_3 {
            let hint = "open the project in Godot 4, which converts it, and then run gdts again";
            problems = vec![gdts_core_ir::Diagnostic::new(
                Code::Godot3,
                Span::default(),
                "this is a Godot 3 project",
                hint,
            )];
        }
        Some(Source {
            script,
            twin,
            language,
            text,
            body: body(text),
            module,
            problems,
            ignored: &configuration.ignore,
        })
    };
    twins.into_par_iter().filter_map(read_one).collect()
}

impl Source<'_> {
    /// The file as the program sees it. One that could not be read is an empty class, so that a
    /// file's id is its position among the sources.
    pub fn file<'a>(&'a self, unreadable: &'a Module) -> File<'a> {
        let (language, module) = self
            .module
            .as_ref()
            .map_or((Language::GdScript, unreadable), |(language, module)| (*language, module));
        let typescript = (self.language == Language::TypeScript).then_some(self.twin.as_str());
        File { script: &self.script, typescript, language, module }
    }

    /// Whether the file has a tree that can be converted, though perhaps only for its diagnostics.
    pub fn is_parsed(&self) -> bool {
        self.module.as_ref().is_some_and(|(language, _)| *language == self.language)
    }

    pub fn has_class(&self) -> bool {
        self.script != self.twin
            && !self.module.as_ref().is_some_and(|(_, module)| module.types_only)
    }

    /// Whether the project ignores a warning, or `// @gd.ignore: code` on or above its line does.
    fn silences(&self, warning: &gdts_core_ir::Diagnostic) -> bool {
        let code = warning.code.name();
        let before = Span { start: 0, end: warning.span.start }.text(self.body);
        let start = before.rfind('\n').map_or(0, |newline| newline + 1);
        let above = self.body[..start]
            .lines()
            .next_back()
            .filter(|line| line.trim_start().starts_with("//"));
        let names_code = |line: &str| {
            line.split_once("@gd.ignore:")
                .is_some_and(|(_, codes)| codes.split(',').any(|named| named.trim() == code))
        };
        self.ignored.iter().any(|ignored| ignored == code)
            || self.body[start..].lines().take(1).chain(above).any(names_code)
    }

    pub fn output(&self, text: Option<String>, more: Problems) -> Output {
        let (source, path) = match self.language {
            Language::GdScript => (self.script.clone(), self.twin.clone()),
            Language::TypeScript => (self.twin.clone(), self.script.clone()),
        };
        let mut problems = [self.problems.clone(), more].concat();
        problems.retain(|problem| problem.is_error() || !self.silences(problem));
        problems.sort_by_key(|problem| problem.span.start);
        let text = text.filter(|_| !has_errors(&problems));
        let diagnostics = problems
            .into_iter()
            .map(|problem| Diagnostic::locate(problem, &source, self.text, self.body))
            .collect();
        Output { source, path, text, diagnostics }
    }
}

pub fn has_errors(problems: &Problems) -> bool {
    problems.iter().any(gdts_core_ir::Diagnostic::is_error)
}

/// A class whose base is unknown, so that nothing is assumed about its members.
pub fn unreadable() -> Module {
    let mut module = Module::default();
    module.class.base =
        Some(gdts_core_ir::Base { path: None, names: Vec::new(), span: Span::default() });
    module
}
