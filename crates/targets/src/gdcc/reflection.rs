//! Uses of members that no type resolves. The rewrites cannot follow them, so they must either leave
//! such a member alone or report the use.

use gdts_core_ir::*;
use gdts_project::Restriction;
use gdts_sema::{Facts, FileId, MemberId, Role, Symbol, Ty};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Compilation, Membership, Pass};
use crate::callees;

/// What these give depends on members and types that the rewrites change.
const REFLECTION: [&str; 8] = [
    "get_method_list",
    "get_script_method_list",
    "get_script_constant_map",
    "get_method_argument_count",
    "get_property_list",
    "get_script_property_list",
    "get_signal_list",
    "get_script_signal_list",
];
/// These tell a lambda from the method that it becomes.
const ON_CALLABLES: [&str; 5] =
    ["get_method", "get_object", "get_object_id", "is_custom", "is_standard"];
/// These take the name of a member.
const BY_NAME: [&str; 9] = [
    "call",
    "callv",
    "call_deferred",
    "call_group",
    "call_group_flags",
    "propagate_call",
    "rpc",
    "rpc_id",
    "Callable",
];

/// Of the whole project.
#[derive(Default)]
pub struct Uses {
    /// For each name, the fewest arguments that an unresolved call may pass.
    dynamic: FxHashMap<Name, usize>,
    /// The names of the methods that some call is known to go to.
    pub called: FxHashSet<Name>,
    /// The `_init`s that some call passes arguments to.
    pub has_arguments: FxHashSet<MemberId>,
    /// For each member, a file that is not converted and that needs it as it is.
    outsiders: FxHashMap<MemberId, FileId>,
}

impl Uses {
    pub fn of(compilation: &Compilation) -> Self {
        let (program, mut uses) = (compilation.program, Self::default());
        for file in 0..program.file_count() {
            each::expressions(program.file(file).module, |expression| {
                uses.note(compilation, file, expression)
            });
        }
        for handler in program.settings.scenes.values().flatten().flat_map(|scene| &scene.handlers)
        {
            uses.pass(handler, 0);
        }
        uses
    }

    fn pass(&mut self, name: &str, count: usize) {
        let fewest = self.dynamic.entry(name.into()).or_insert(count);
        *fewest = count.min(*fewest);
    }

    fn note(&mut self, compilation: &Compilation, file: FileId, expression: &Expression) {
        let (program, facts) = (compilation.program, compilation.facts(file));
        let fact = facts.get(expression.id);
        let is_outside = compilation.members[file] != Membership::Converted;
        let arguments = match &expression.kind {
            ExpressionKind::Call { arguments, .. } => arguments.items.as_slice(),
            ExpressionKind::Super { arguments, .. } => &arguments.items,
            _ => &[],
        };
        match (&expression.kind, callees::called(program, facts, expression), fact.symbol) {
            (_, Some(called), _) => {
                let info = program.member(called);
                self.called.insert(info.name.clone());
                self.has_arguments
                    .extend((info.name == "_init" && !arguments.is_empty()).then_some(called));
                let is_short = info
                    .function()
                    .is_some_and(|function| arguments.len() < function.parameters.items.len());
                self.outsiders.extend(
                    (is_outside && (is_short || info.name == "_init" && !arguments.is_empty()))
                        .then_some((called, file)),
                );
            }
            (ExpressionKind::Call { callee, .. }, ..) => {
                let (ExpressionKind::Member { name, .. } | ExpressionKind::Name(name)) =
                    &callee.kind
                else {
                    return;
                };
                if facts.symbol(callee) == Symbol::Unresolved {
                    self.pass(name, arguments.len());
                }
                for argument in arguments.iter().filter(|_| BY_NAME.contains(&name.as_str())) {
                    if let ExpressionKind::Text { value, .. } = &argument.kind {
                        self.pass(value, 0);
                    }
                }
            }
            _ if fact.is_callee => {}
            (_, _, Symbol::Member(member))
                if matches!(program.member(member).role, Role::Method { .. }) =>
            {
                self.pass(&program.member(member).name, 0)
            }
            (_, _, Symbol::Member(member)) if is_outside => self.outsiders.extend([(member, file)]),
            (ExpressionKind::Member { name, .. }, _, Symbol::Unresolved) => self.pass(name, 0),
            _ => {}
        }
    }

    /// Whether a method of this name may be called, unseen, with fewer arguments than these.
    pub fn is_dynamic(&self, name: &str, count: usize) -> bool {
        self.dynamic.get(name).is_some_and(|fewest| *fewest < count)
    }
}

pub fn check(pass: &mut Pass, facts: &Facts) {
    let (program, compilation) = (pass.program, pass.compilation);
    let converted = program.classes().filter(|class| compilation.is_converted(*class));
    let members = converted.flat_map(|class| program.class(class).members.iter());
    let gone: FxHashSet<_> = members
        .filter(|(_, member)| compilation.inlines(**member))
        .map(|(name, _)| name.as_str())
        .collect();
    let module = program.file(pass.file).module;
    let lifts_lambdas = pass.forbids(Restriction::Lambda)
        && each::any(module, |part| matches!(part.kind, ExpressionKind::Lambda(_)));
    each::expressions(module, |expression| {
        let may_be_object = |object: &Expression| {
            facts.ty(object).is_dynamic()
                || facts.ty(object).is_object()
                || matches!(facts.ty(object), Ty::Meta(class) if class.is_object())
        };
        let text = |key: &Expression| {
            if let ExpressionKind::Text { value, .. } = &key.kind {
                Some(Name::from(value.as_str()))
            } else {
                None
            }
        };
        let name = match (&expression.kind, facts.symbol(expression)) {
            (
                ExpressionKind::Name(name) | ExpressionKind::Member { name, .. },
                Symbol::Engine(..) | Symbol::Unresolved,
            ) if REFLECTION.contains(&name.as_str())
                || lifts_lambdas && ON_CALLABLES.contains(&name.as_str()) =>
            {
                return pass.report(
                    expression.span,
                    format!("the rewrites for GDCC may change what `{name}` gives"),
                    "keep this script in GDScript",
                );
            }
            (ExpressionKind::Member { object, name, .. }, Symbol::Unresolved)
                if may_be_object(object) =>
            {
                Some(name.clone())
            }
            (
                ExpressionKind::Index { object, index: key }
                | ExpressionKind::Binary {
                    operator: BinaryOperator::In,
                    left: key,
                    right: object,
                    ..
                },
                _,
            ) if may_be_object(object) => text(key),
            (ExpressionKind::Call { callee, arguments }, _) if matches!(facts.symbol(callee), Symbol::Engine(owner, method) if (owner.name, method.name) == ("Object", "get")) => {
                arguments.items.first().and_then(text)
            }
            _ => None,
        };
        if let Some(name) = name.filter(|name| gone.contains(name.as_str())) {
            pass.report(
                expression.span,
                format!("this may look up the constant `{name}`, and GDCC has no constants"),
                "name it through its class",
            );
        }
    });

    for member in
        program.classes_in(pass.file).flat_map(|class| program.class(class).members.values())
    {
        let info = program.member(*member);
        let is_changed = compilation.inlines(*member)
            || compilation.loses_defaults(*member)
            || info.name == "_init" && pass.forbids(Restriction::ConstructorArguments);
        if let (Some(user), Some(node), true) =
            (compilation.uses().outsiders.get(member), info.node, is_changed)
        {
            let message = format!(
                "`{}` is rewritten for GDCC, and {} needs it as it is",
                info.name,
                program.file(*user).script
            );
            pass.diagnostics.push(Diagnostic::new(
                Code::GdccCaller,
                node.name_span(),
                message,
                "convert that script for GDCC too",
            ));
        }
    }
}
