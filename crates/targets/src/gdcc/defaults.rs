//! Default values of parameters. They move to the calls, if every call is known.

use gdts_core_ir::*;
use gdts_project::Restriction;
use gdts_sema::{Facts, MemberId, Role, Symbol};

use super::constants::Inliner;
use super::{Compilation, Pass};
use crate::callees;
use gdts_rewrite::build;

fn defaults(function: &Function) -> impl Iterator<Item = &Expression> {
    function.parameters.items.iter().flat_map(|parameter| &parameter.variable.value)
}

impl Compilation<'_, '_> {
    /// Whether each default means the same wherever it stands, and whichever override is called.
    fn has_portable_defaults(&self, method: MemberId) -> bool {
        let (program, info) = (self.program, self.program.member(method));
        let facts = self.facts(program.class(info.class).file);
        let is_bound = |part: &Expression| match (&part.kind, facts.symbol(part)) {
            (ExpressionKind::Lambda(_) | ExpressionKind::This | ExpressionKind::GetNode(_), _) => {
                true
            }
            (ExpressionKind::Name(_), Symbol::Member(member)) => matches!(
                program.member(member).role,
                Role::Field { .. } | Role::Signal | Role::Method { is_static: false }
            ),
            (ExpressionKind::Name(_), symbol) => {
                matches!(symbol, Symbol::Local(_) | Symbol::Unresolved)
                    || program.needs_instance(symbol)
            }
            _ => {
                callees::constructor(program, facts, part).is_some()
                    || callees::called(program, facts, part)
                        .and_then(|called| program.member(called).function())
                        .is_some_and(|called| defaults(called).next().is_some())
            }
        };
        let Some(own) =
            info.function().filter(|own| !defaults(own).any(|value| each::any(value, is_bound)))
        else {
            return false;
        };
        if info.name == "_init" {
            return true;
        }
        let top = program.topmost_member(info.class, &info.name).unwrap_or(method);
        let is_literal = |value: &Expression| !each::any(value, |part| part.as_name().is_some());
        let family =
            program.overrides(program.member(top).class, &info.name).into_iter().chain([top]);
        family
            .filter(|other| *other != method)
            .filter_map(|other| program.member(other).function())
            .all(|other| {
                other.parameters.items.len() == own.parameters.items.len()
                    && defaults(other).count() == defaults(own).count()
                    && defaults(other)
                        .zip(defaults(own))
                        .all(|(other, own)| other.same_as(own) && is_literal(own))
            })
    }

    pub(super) fn loses_defaults(&self, method: MemberId) -> bool {
        let info = self.program.member(method);
        let Some(function) = info.function().filter(|function| defaults(function).next().is_some())
        else {
            return false;
        };
        let is_called_unseen = match info.name.as_str() {
            "_init" => {
                defaults(function).count() == function.parameters.items.len()
                    && self.uses().has_arguments.contains(&method)
            }
            // One that no script calls is there for something else to call.
            name => {
                !self.uses().called.contains(name)
                    || self.uses().is_dynamic(name, function.parameters.items.len())
                    || self.program.callback(info.class, name).is_some()
            }
        };
        self.forbids(Restriction::ParameterDefault)
            && !is_called_unseen
            && self.has_portable_defaults(method)
    }

    /// The engine calls `_init` with nothing. If no code passes more, its parameters are mere locals.
    pub(super) fn has_idle_parameters(&self, method: MemberId) -> bool {
        let info = self.program.member(method);
        let is_all_default = info.function().is_some_and(|init| {
            !init.parameters.items.is_empty()
                && defaults(init).count() == init.parameters.items.len()
        });
        info.name == "_init"
            && is_all_default
            && self.forbids(Restriction::ParameterDefault)
            && !self.uses().has_arguments.contains(&method)
    }
}

pub fn fill(pass: &Pass, facts: &Facts, module: &mut Module) {
    let (program, compilation) = (pass.program, pass.compilation);
    let mut inliner = Inliner::new(compilation, pass.file, facts);
    walk::expressions(module, |call| {
        let Some(called) = callees::called(program, facts, call).filter(|called| {
            !compilation.has_idle_parameters(*called) && compilation.loses_defaults(*called)
        }) else {
            return;
        };
        let place = (facts.place(call).class, call.span);
        let arguments = match &mut call.kind {
            ExpressionKind::Call { arguments, .. } => &mut arguments.items,
            ExpressionKind::Super { arguments, .. } => &mut arguments.items,
            _ => return,
        };
        let missing = program
            .member(called)
            .function()
            .into_iter()
            .flat_map(|function| &function.parameters.items)
            .skip(arguments.len());
        let values: Vec<_> = missing
            .flat_map(|parameter| &parameter.variable.value)
            .map(|value| inliner.moved(called, value, place))
            .collect();
        arguments.extend(values);
    });
    program.walk_classes(program.file_class(pass.file), &mut module.class, &mut |id, class| {
        for member in &mut class.members.items {
            let MemberKind::Function(Function { name: Some(name), parameters, body, .. }) =
                &mut member.kind
            else {
                continue;
            };
            let Some(own) = program.own_member(id, name) else { continue };
            if let Some(body) = body.as_mut().filter(|_| compilation.has_idle_parameters(own)) {
                let local = |Parameter { variable, span, .. }| {
                    build::declare(&variable.name, variable.declared, variable.value, span)
                };
                body.items.splice(..0, std::mem::take(parameters).items.into_iter().map(local));
            } else if compilation.loses_defaults(own) {
                parameters.items.iter_mut().for_each(|parameter| parameter.variable.value = None);
            }
        }
    });
}
