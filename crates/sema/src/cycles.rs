//! The cycles that Godot rejects. Scripts that merely refer to each other make none.

use std::hash::Hash;

use gdts_core_ir::{Code, Diagnostic, Expression, MemberKind, each};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use crate::body::Analyzer;
use crate::{ClassId, Facts, FileId, MemberId, Place, Program, Role, Symbol};

impl<'a> Program<'a> {
    /// `facts` are those of the file's own tree.
    pub fn cycles(&self, file: FileId, facts: &Facts) -> Vec<Diagnostic> {
        let classes =
            self.classes_in(file).filter(|class| self.extends_itself(*class)).filter_map(|class| {
                let (span, hint) = (
                    self.class(class).node.base.as_ref()?.span,
                    "give one class of the cycle another base",
                );
                Some(Diagnostic::new(
                    Code::Cycle,
                    span,
                    "this class extends itself, by way of its bases",
                    hint,
                ))
            });
        let constants = self.cyclic_constants(file, facts).into_iter().filter_map(|constant| {
            let info = self.member(constant);
            let message = format!("the value of `{}` depends on itself", info.name);
            Some(Diagnostic::new(
                Code::Cycle,
                info.node?.name_span(),
                message,
                "give one constant of the cycle a value of its own",
            ))
        });
        classes.chain(constants).collect()
    }

    fn extends_itself(&self, class: ClassId) -> bool {
        let base = self.class(self.top_class(class)).cyclic_base.get();
        base.is_some_and(|base| self.extends(*base, class))
    }

    fn cyclic_constants(&self, file: FileId, facts: &Facts) -> Vec<MemberId> {
        let is_own = |member: &MemberId| self.class(self.member(*member).class).file == file;
        let members =
            self.classes_in(file).flat_map(|class| self.class(class).members.values().copied());
        let constants =
            members.filter(|member| self.member(*member).role == Role::Constant).collect();
        closers(constants, |constant| {
            self.constants_in(constant, is_own(&constant).then_some(facts))
        })
        .into_iter()
        .filter(is_own)
        .collect()
    }

    /// One scene of each cycle of scenes that instance or inherit each other.
    pub fn cyclic_scenes(&self) -> Vec<&'a str> {
        let instanced = |path| self.instanced_by(path).collect();
        closers(self.settings.scenes.keys().map(String::as_str).collect(), instanced)
            .into_iter()
            .collect()
    }

    fn constant_value(&self, constant: MemberId) -> Option<&'a Expression> {
        let info = self.member(constant);
        match &info.node?.kind {
            MemberKind::Constant(variable) => variable.value.as_ref(),
            MemberKind::Enum { name: None, enumerators } => {
                enumerators.items.iter().find(|own| own.name == info.name)?.value.as_ref()
            }
            _ => None,
        }
    }

    /// The constants that one's value names. Without `facts`, it is analyzed for that.
    fn constants_in(&self, constant: MemberId, facts: Option<&Facts>) -> Vec<MemberId> {
        let Some(value) = self.constant_value(constant) else { return Vec::new() };
        let class = self.member(constant).class;
        let mut analyzer = Analyzer::new(self, class, self.file_of(class).language);
        if facts.is_none() {
            analyzer.place = Place { in_namespace: true, ..analyzer.place };
            analyzer.infer(value);
        }
        let mut named = Vec::new();
        each::expressions(value, |part| match facts.unwrap_or(&analyzer.facts).symbol(part) {
            Symbol::Member(other)
                if matches!(self.member(other).role, Role::Constant | Role::EnumValue) =>
            {
                named.push(other)
            }
            _ => {}
        });
        named
    }
}

/// The nodes at which a search in depth from `starts` comes back to its own path.
fn closers<Node: Copy + Eq + Hash>(
    starts: Vec<Node>,
    next_to: impl Fn(Node) -> Vec<Node>,
) -> IndexSet<Node> {
    let mut path = vec![(None, starts.into_iter())];
    let (mut is_on_path, mut found) = (FxHashMap::default(), IndexSet::new());
    while let Some((current, waiting)) = path.last_mut() {
        match waiting.next().map(|next| (next, is_on_path.get(&next).copied())) {
            None => {
                is_on_path.extend(current.map(|done| (done, false)));
                path.pop();
            }
            Some((next, None)) => {
                is_on_path.insert(next, true);
                path.push((Some(next), next_to(next).into_iter()));
            }
            Some((next, Some(is_open))) => found.extend(is_open.then_some(next)),
        }
    }
    found
}
