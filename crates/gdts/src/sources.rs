//! Picks each script's source, and parses it.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, LazyLock, OnceLock};

use gdts_core_ir::{Base, Code, Module, Span};
use gdts_printers::Printed;
use gdts_project::header;
use gdts_sema::{File, Language};
use rayon::prelude::*;

use crate::{Output, Project, reporting};

pub type Problems = Vec<gdts_core_ir::Diagnostic>;

/// A file's text, which is parsed at most once.
pub struct Text {
    whole: Box<str>,
    parsed: OnceLock<(Option<Module>, Problems)>,
    types: OnceLock<Arc<Text>>,
}

impl fmt::Debug for Text {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.whole.fmt(formatter)
    }
}

/// Dropping a deep tree recurses too, and the caller's stack may be small.
impl Drop for Text {
    fn drop(&mut self) {
        if let Some(parsed) = self.parsed.take() {
            crate::threads::run(|| drop(parsed));
        }
    }
}

impl Text {
    pub fn new(text: &str) -> Arc<Self> {
        Arc::new(Self { whole: text.into(), parsed: OnceLock::new(), types: OnceLock::new() })
    }

    /// A TypeScript file without its class, which has no script that others could use.
    fn types(&self) -> &Arc<Self> {
        self.types.get_or_init(|| {
            let Module { imports, reexports, aliases, .. } =
                parse(Language::TypeScript, self.body()).0.unwrap_or_default();
            let module =
                Module { imports, reexports, aliases, types_only: true, ..Module::default() };
            let text = Self::new(&self.whole);
            text.parsed.get_or_init(|| (Some(module), Vec::new()));
            text
        })
    }

    pub fn as_str(&self) -> &str {
        &self.whole
    }

    /// Without a byte order mark and a header. Spans count from here.
    pub fn body(&self) -> &str {
        header::strip(&self.whole)
    }

    /// Where the body starts.
    pub fn start(&self) -> usize {
        self.whole.len() - self.body().len()
    }

    /// A file's path decides its language, so every call gives the same one.
    pub fn parsed(&self, language: Language) -> &(Option<Module>, Problems) {
        self.parsed.get_or_init(|| parse(language, self.body()))
    }
}

/// One script of the project, in the language that it is kept in.
pub struct Source {
    pub script: String,
    pub twin: String,
    pub language: Language,
    pub text: Arc<Text>,
    /// The text whose tree other files see.
    seen: Option<(Language, Arc<Text>)>,
    pub problems: Problems,
    /// The codes of the warnings that the project ignores.
    ignored: Arc<[String]>,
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

/// In the order of the scripts' paths. A script with a twin is read if `prefers_script` says so.
pub fn read(project: &Project, prefers_script: &(dyn Fn(&str) -> bool + Sync)) -> Vec<Source> {
    let configuration = &project.configuration;
    let is_excluded = |path: &str| configuration.excluded.is_match(path);
    let pair = |(path, _): (&String, _)| {
        if path.ends_with(".gd") {
            return Some((path.clone(), project.twin(path).unwrap_or_default()));
        }
        match project.layout(path).script_path(path) {
            Some(script) if !is_excluded(path) || project.files.contains_key(&script) => {
                Some((script, path.clone()))
            }
            _ if is_excluded(path) && path.ends_with(".d.ts") => None,
            // It has no script, but its types can be imported.
            _ => Some((path.clone(), path.clone())),
        }
    };
    let twins: BTreeMap<_, _> = project.files.par_iter().filter_map(pair).collect();
    let ignored = Arc::<[String]>::from(configuration.ignore.as_slice());
    let step = project.progress.stage("Reading", twins.len());
    let read_one = |(script, twin): (String, String)| {
        let gdscript = project.files.get(&script).filter(|_| script != twin);
        let (language, text) = match (gdscript, project.files.get(&twin)) {
            (Some(text), None) => (Language::GdScript, text),
            (Some(text), _) if prefers_script(&script) => (Language::GdScript, text),
            (_, Some(text)) if script == twin && !twin.ends_with(".d.ts") => {
                (Language::TypeScript, text.types())
            }
            (_, text) => (Language::TypeScript, text?),
        };
        let with_tree = |language, text: &Arc<Text>| {
            text.parsed(language).0.is_some().then(|| (language, text.clone()))
        };
        // While a file has a syntax error, its last output stands in for it.
        let seen = with_tree(language, text).or_else(|| with_tree(Language::GdScript, gdscript?));
        let (module, problems) = text.parsed(language);
        let of_dialect = module.iter().flat_map(|module| {
            if project.settings().is_modern {
                &module.modern_problems
            } else {
                &module.classic_problems
            }
        });
        let problems = problems.iter().chain(of_dialect).cloned().collect();
        step();
        let (text, ignored) = (text.clone(), ignored.clone());
        Some(Source { script, twin, language, text, seen, problems, ignored })
    };
    let (settings, mut sources): (_, Vec<_>) =
        rayon::join(|| project.settings(), || twins.into_par_iter().filter_map(read_one).collect());
    if settings.is_godot_3 {
        sources.iter_mut().for_each(|source| source.problems = vec![godot_3()]);
    }
    sources
}

fn godot_3() -> gdts_core_ir::Diagnostic {
    let hint = "open the project in Godot 4, which converts it, and then run gdts again";
    gdts_core_ir::Diagnostic::new(Code::Godot3, Span::default(), "this is a Godot 3 project", hint)
}

impl Source {
    fn module(&self) -> Option<(Language, &Module)> {
        let (language, text) = self.seen.as_ref()?;
        Some((*language, text.parsed(*language).0.as_ref()?))
    }

    /// That of the file that the user edits.
    pub fn path(&self) -> &str {
        if self.language == Language::GdScript { &self.script } else { &self.twin }
    }

    /// Whether the two are one file with the very same trees.
    pub fn is_same(&self, other: &Self) -> bool {
        let seen = |source: &Self| source.seen.as_ref().map(|(_, text)| Arc::as_ptr(text));
        (&self.script, &self.twin) == (&other.script, &other.twin)
            && Arc::ptr_eq(&self.text, &other.text)
            && seen(self) == seen(other)
    }

    /// The file as the program sees it. One that could not be read is an empty class, so that a
    /// file's id is its position among the sources.
    pub fn file(&self) -> File<'_> {
        let (language, module) = self.module().unwrap_or((Language::GdScript, &UNREADABLE));
        let typescript = (self.language == Language::TypeScript).then_some(self.twin.as_str());
        File { script: &self.script, typescript, language, module }
    }

    /// Whether the file has a tree that can be converted, though perhaps only for its diagnostics.
    pub fn is_parsed(&self) -> bool {
        self.module().is_some_and(|(language, _)| language == self.language)
    }

    pub fn has_class(&self) -> bool {
        self.script != self.twin && !self.module().is_some_and(|(_, module)| module.types_only)
    }

    pub fn is_typescript_class(&self) -> bool {
        self.language == Language::TypeScript && self.is_parsed() && self.has_class()
    }

    /// Whether a build has an output for the file, or else its errors.
    pub fn is_built(&self, project: &Project) -> bool {
        self.language == Language::TypeScript
            && project.owns(&self.script)
            && (self.has_class() || self.script != self.twin && !self.problems.is_empty())
    }

    pub fn output(&self, printed: Option<Printed>, more: Problems) -> Output {
        let (source, path) = match self.language {
            Language::GdScript => (self.script.clone(), self.twin.clone()),
            Language::TypeScript => (self.twin.clone(), self.script.clone()),
        };
        let problems = [self.problems.clone(), more].concat();
        let printed = printed.filter(|_| !has_errors(&problems));
        let (text, origin) =
            printed.map(|printed| (printed.text, (self.text.clone(), printed.marks))).unzip();
        let diagnostics = reporting::report(problems, &source, &self.text, &self.ignored);
        Output { source, path, text, diagnostics, origin, parsed: None }
    }
}

pub fn has_errors(problems: &Problems) -> bool {
    problems.iter().any(gdts_core_ir::Diagnostic::is_error)
}

/// A class whose base is unknown, so that nothing is assumed about its members.
pub static UNREADABLE: LazyLock<Module> = LazyLock::new(|| {
    let mut module = Module::default();
    module.class.base = Some(Base::default());
    module
});
