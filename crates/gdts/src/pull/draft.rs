//! A version of the script as `migrate` would write it. Two drafts differ by the edit, in
//! TypeScript's words.

use std::collections::{HashMap, HashSet};

use gdts_core_ir::*;
use gdts_printers::{Fragments, Mark, Printed};
use gdts_project::Configuration;
use gdts_sema::{FileId, Language, Program};

use super::modern::Modern;
use super::{align, print};
use crate::sources::{self, Problems};

pub struct Draft {
    /// Its marks lead to the tree that the draft was made from.
    pub script: Printed,
    pub script_tree: Module,
    /// Its marks lead to `script`.
    pub typescript: Printed,
    pub tree: Module,
    pub imports: Vec<Import>,
    pub externals: Vec<Name>,
    /// With places in `script`.
    pub warnings: Problems,
}

/// The source of the outermost node that was printed at an offset.
pub fn source_at(marks: &[Mark], offset: u32) -> Span {
    let before = &marks[..marks.partition_point(|mark| mark.printed <= offset)];
    let start = before.last().map_or(0, |last| last.printed);
    let first = before.get(before.partition_point(|mark| mark.printed < start));
    first.map(|mark| mark.source).unwrap_or_default()
}

/// What the existing TypeScript has for a local of the script.
struct Local {
    name: Name,
    /// The script keeps the value in an array, for a lambda to share.
    is_boxed: bool,
}

/// What drafts take over from one member of the existing TypeScript.
#[derive(Default)]
struct Spellings {
    locals: HashMap<Name, Local>,
    has_only_switches: bool,
}

pub struct Drafter<'a> {
    program: &'a Program<'a>,
    file: FileId,
    fragments: Fragments<'a>,
    /// The constants that imports have become, which must read as those imports again.
    imported: HashSet<Name>,
    spellings: HashMap<String, Spellings>,
    pub modern: Modern<'a>,
}

/// A version of a script, printed and read again.
struct Start {
    script: Printed,
    script_tree: Module,
    /// Without the constants that stand for imports.
    own: Module,
}

/// A draft of one version of each of several scripts.
pub fn drafts(program: &Program, versions: &[(&Drafter, &Module)]) -> Vec<Option<Draft>> {
    let starts: Vec<_> = versions.iter().map(|(drafter, version)| drafter.start(version)).collect();
    let trees = versions.iter().zip(&starts);
    let trees =
        trees.filter_map(|((drafter, _), start)| Some((drafter.file, &start.as_ref()?.own)));
    let scripts = program.with_trees(Language::GdScript, trees.clone());
    let raised: HashMap<_, _> =
        trees.map(|(file, _)| (file, gdts_adapt::raise_beside(&scripts, file, program))).collect();
    drop(scripts);
    let trees = raised.iter().map(|(file, (tree, _))| (*file, tree));
    let typescript = program.with_trees(Language::TypeScript, trees);
    let started = versions.iter().zip(starts);
    started
        .map(|((drafter, _), start)| {
            drafter.finish(start?, &typescript, raised.get(&drafter.file)?.1.clone())
        })
        .collect()
}

/// Visits each member that is no class, with a name such as `Inner.speed`.
fn each_member(class: &mut Class, path: &str, visit: &mut impl FnMut(String, &mut Member)) {
    for member in &mut class.members.items {
        let Some(name) = member.name().map(|name| [path, names::unescape(name)].concat()) else {
            continue;
        };
        match &mut member.kind {
            MemberKind::Class(inner) => each_member(inner, &format!("{name}."), visit),
            _ => visit(name, member),
        }
    }
}

impl<'a> Drafter<'a> {
    /// `text` is the file's TypeScript.
    pub fn new(
        program: &'a Program<'a>,
        file: FileId,
        text: &str,
        configuration: &Configuration,
        fragments: Fragments<'a>,
    ) -> Self {
        let (mut lowered, _) = gdts_adapt::lower(program, file, program.facts(file), configuration);
        let declared = |module: &Module| -> HashSet<Name> {
            let members = module.class.members.items.iter().filter(|one| one.is_in_namespace());
            members.filter_map(|member| Some(names::unescape(member.name()?).into())).collect()
        };
        let modern = Modern::new(program, file, text);
        let mut imported = &declared(&lowered) - &declared(program.file(file).module);
        imported.retain(|name| !modern.is_at_top(name));
        let mut spellings = HashMap::new();
        each_member(&mut lowered.class, "", &mut |name, member| {
            spellings.insert(name, Spellings::of(member, text));
        });
        Self { program, file, fragments, imported, spellings, modern }
    }

    fn start(&self, version: &Module) -> Option<Start> {
        let script = print(version);
        let script_tree = sources::parse(Language::GdScript, &script.text).0?;
        let mut own = script_tree.clone();
        own.class.members.items.retain(|member| {
            !(member.is_in_namespace()
                && member.name().is_some_and(|name| self.imported.contains(name)))
        });
        Some(Start { script, script_tree, own })
    }

    /// `raised` has the tree that was raised from `start`.
    fn finish(&self, start: Start, raised: &Program, warnings: Problems) -> Option<Draft> {
        let (program, file, Start { script, script_tree, .. }) = (self.program, self.file, start);
        let mut protected = gdts_adapt::protect(raised, file, None);
        program.file(file).module.untyped.write(&mut protected);
        each_member(&mut protected.class, "", &mut |name, member| {
            self.spellings.get(&name).into_iter().for_each(|spellings| spellings.apply(member));
        });
        let top = self.modern.respell(&mut protected, &script_tree, raised);
        let typescript = self.fragments.file(&top, &protected);
        let tree = sources::parse(Language::TypeScript, &typescript.text).0?;
        let Module { imports, externals, .. } = protected;
        Some(Draft { script, script_tree, typescript, tree, imports, externals, warnings })
    }
}

impl Spellings {
    /// The spans of a lowered member are still those in the TypeScript.
    fn of(lowered: &Member, text: &str) -> Self {
        let mut locals = HashMap::new();
        each::variables(lowered, |variable| {
            let name = variable.span.text(text);
            let is_boxed = variable.value.as_ref().is_some_and(|value| {
                value.span == variable.span && matches!(value.kind, ExpressionKind::Array(_))
            });
            // A variable that a build makes up has the span of its value.
            let letters = |name: &str| name.replace(['_', '$'], "");
            let is_name = !name.is_empty()
                && name.chars().all(align::is_in_word)
                && letters(&variable.name).starts_with(&letters(name));
            if is_name
                && variable.span != lowered.name_span()
                && (is_boxed || variable.name != name)
            {
                locals.insert(variable.name.clone(), Local { name: name.into(), is_boxed });
            }
        });
        let (mut switches, mut helpers) = (0, 0);
        each::statements(lowered, |statement| match &statement.kind {
            StatementKind::Match(choice) if choice.is_helper => helpers += 1,
            StatementKind::Match(_) => switches += 1,
            _ => {}
        });
        Self { locals, has_only_switches: switches > 0 && helpers == 0 }
    }

    fn apply(&self, member: &mut Member) {
        walk::statements(member, |statement| {
            if let StatementKind::Match(choice) = &mut statement.kind
                && self.has_only_switches
                && choice.arms.items.iter().all(|arm| arm.is_plain() || arm.is_default())
            {
                choice.is_helper = false;
            }
        });
        let local = |name: &Name| self.locals.get(names::unescape(name));
        walk::expressions(member, |part| {
            if let ExpressionKind::Index { object, index } = &part.kind
                && index.same_as(&Expression::integer(0, index.span))
                && let Some(name) = object.as_name()
                && local(name).is_some_and(|local| local.is_boxed)
            {
                part.kind = ExpressionKind::Name(name.clone());
            }
        });
        let rename = |name: &mut Name| {
            local(name).into_iter().for_each(|local| name.clone_from(&local.name));
        };
        walk::variables(member, |variable| rename(&mut variable.name));
        walk::expressions(member, |part| {
            if let ExpressionKind::Name(name) = &mut part.kind {
                rename(name);
            }
        });
    }
}
