//! Finds the places that values go into.

use gdts_core_ir::rewrite::{self, Visitor};
use gdts_core_ir::*;
use gdts_sema::{MemberId, Symbol, Ty};
use rustc_hash::FxHashMap;

use crate::Context;

/// What Godot does about the element type of a container that goes into a place.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Check {
    #[default]
    None,
    /// It checks an annotation that only this file depends on, and that stands here.
    Own(Span),
    /// It checks the annotation of a parameter that other files may depend on.
    Parameter(MemberId, usize),
    /// It checks some other annotation.
    Shared,
}

/// A place that a value goes into.
#[derive(Clone, Default)]
pub struct Slot {
    pub ty: Ty,
    pub check: Check,
    /// Godot gives a literal that stands here the type of the place.
    pub types_literals: bool,
    /// The place is that of a signal's handler, whose arguments `emit` has seen to.
    pub is_handler: bool,
}

/// Visits each argument, assigned value and returned value, and the parts of those that are literals.
pub fn each_flow(
    context: &Context,
    member: &mut Member,
    visit: impl FnMut(&mut Expression, &Slot),
) {
    let (returns, locals, lambdas) = Default::default();
    Walk { context, returns, locals, lambdas, visit }.member(member);
}

/// Whether `:=` gives a variable the element type that a field or a method states.
pub fn takes_type_of_value(
    context: &Context,
    variable: &Variable,
    is_typed: impl Fn(NodeId) -> bool,
) -> bool {
    let Context { program, facts, file, .. } = *context;
    let is_inferred = variable.is_inferred || program.file(file).module.habits.variables;
    let Some(value) =
        variable.value.as_ref().filter(|_| is_inferred && variable.declared.is_none())
    else {
        return false;
    };
    let is_restated = *facts.ty(value) == facts.ty(value.unasserted()).without_null();
    let value = if is_restated { value.unasserted() } else { value };
    let source = if let ExpressionKind::Call { callee, .. } = &value.kind { callee } else { value };
    let stated = match facts.symbol(source) {
        Symbol::Member(member) => program.static_member_type(member),
        Symbol::Local(local) => return is_typed(local),
        symbol @ Symbol::Engine(_, member) if !member.is_generic() => program.symbol_type(symbol),
        _ => return false,
    };
    stated.signature().map_or(&stated, |signature| &signature.returns).has_element_type()
}

struct Walk<'c, 'p, 'a, Visit> {
    context: &'c Context<'p, 'a>,
    returns: Slot,
    locals: FxHashMap<NodeId, Check>,
    /// For each local that is declared with a lambda, its parameters.
    lambdas: FxHashMap<NodeId, Vec<Check>>,
    visit: Visit,
}

impl<Visit: FnMut(&mut Expression, &Slot)> Walk<'_, '_, '_, Visit> {
    fn flow(&mut self, value: &mut Expression, slot: &Slot) {
        let nested = |ty| Slot { ty, ..Slot::default() };
        match (&mut value.kind, slot.ty.without_null()) {
            (_, ty) if ty.is_dynamic() => return,
            (ExpressionKind::Array(items), Ty::Array(element)) => {
                let slot = nested(element.erased());
                items.items.iter_mut().for_each(|item| self.flow(item, &slot));
            }
            (ExpressionKind::Dictionary { entries, .. }, ty) => {
                for Entry { key, value, .. } in &mut entries.items {
                    self.flow(value, &nested(ty.under(key.as_string()).erased()));
                }
            }
            _ => {}
        }
        (self.visit)(value, slot);
    }

    fn direct(&mut self, value: &mut Expression, ty: &Ty, check: Check) {
        self.flow(value, &Slot { ty: ty.clone(), check, types_literals: true, is_handler: false });
    }

    /// Whether Godot has an element type for a variable or a result with this annotation.
    fn is_checked(&self, written: &Type) -> bool {
        let facts = self.context.facts;
        let is_kept = |part: &Type| {
            facts.get(part.id).symbol != Symbol::Unresolved
                || [Ty::STRING, Ty::BOOL, Ty::Number].contains(&facts.get(part.id).ty)
                || matches!(&part.kind, TypeKind::Tuple(_) | TypeKind::Function { .. })
                || matches!(part.kind, TypeKind::Union(_))
                    && facts.get(part.id).ty.without_null().is_class()
        };
        match &written.kind {
            TypeKind::Named { arguments, .. } => {
                is_kept(written)
                    && self.context.types_elements(&facts.get(written.id).ty)
                    && arguments.iter().any(is_kept)
            }
            TypeKind::Promise(result) => self.is_checked(result),
            _ => false,
        }
    }

    fn own_check(&self, written: Option<&Type>) -> Check {
        written
            .filter(|written| self.is_checked(written))
            .map_or(Check::None, |written| Check::Own(written.span))
    }

    fn shared_check(&self, ty: &Ty) -> Check {
        if self.context.types_elements(ty) { Check::Shared } else { Check::None }
    }

    fn parameter(&self, method: MemberId, position: usize) -> Check {
        let (program, info) = (self.context.program, self.context.program.member(method));
        let in_godot = program.static_member_type(method);
        let written = info.function().and_then(|function| {
            function.parameters.items.get(position)?.variable.declared.as_ref()
        });
        let is_own = program.class(info.class).file == self.context.file
            && (info.name == "_init" || program.overrides(info.class, &info.name).is_empty());
        match (
            in_godot.signature().and_then(|signature| signature.parameters.get(position)),
            written,
        ) {
            (Some(ty), _) if !self.context.types_elements(ty) => Check::None,
            (Some(_), Some(written)) if is_own => Check::Own(written.span),
            (Some(_), _) => Check::Parameter(method, position),
            (None, _) => Check::None,
        }
    }

    fn constructor(&self, class: &Ty, skipped: usize) -> Option<MemberId> {
        let program = self.context.program;
        let Ty::Script(class) = class else { return None };
        program.nearest_member(program.lineage(*class).nth(skipped)?, "_init")
    }

    fn call(&mut self, call: &mut Expression) {
        let Context { program, facts, .. } = *self.context;
        let (own, result) = (Ty::Script(facts.place(call).class), facts.ty(call));
        let parent = facts.parent_function(call);
        let (function, symbol, arguments, passes_on) = match &mut call.kind {
            ExpressionKind::Call { callee, arguments } => {
                let (name, object) = match &callee.kind {
                    ExpressionKind::Member { name, object, .. } => (name.as_str(), Some(object)),
                    _ => ("", None),
                };
                let init =
                    self.constructor(result, 0).filter(|_| name == "new").map(Symbol::Member);
                let passes_on = object.is_some_and(|object| {
                    matches!(facts.ty(object), Ty::Function(_) | Ty::Signal(_))
                });
                (facts.ty(callee), init.unwrap_or(facts.symbol(callee)), arguments, passes_on)
            }
            ExpressionKind::Super { method, arguments } => {
                let inherited = |name: &Name| {
                    program.ancestry(&own).nth(1).map(|class| program.access(&class, name, true).0)
                };
                let symbol = method
                    .as_ref()
                    .map_or(self.constructor(&own, 1).map(Symbol::Member), inherited);
                (parent, symbol.unwrap_or_default(), &mut **arguments, false)
            }
            _ => return,
        };
        let Some(signature) = function.signature() else { return };
        for (position, argument) in arguments.items.iter_mut().enumerate() {
            let Some(ty) = signature.slot(position) else { break };
            // Such a place asks nothing of any value.
            if matches!(ty, Ty::Variant | Ty::Value(_)) && !argument.is_container() {
                continue;
            }
            let ty = ty.erased();
            let (check, types_literals) = match symbol {
                _ if position >= signature.parameters.len() => (Check::None, false),
                Symbol::Member(method) if program.member(method).function().is_some() => {
                    (self.parameter(method, position), true)
                }
                Symbol::Local(local) if self.lambdas.contains_key(&local) => {
                    (self.lambdas[&local].get(position).copied().unwrap_or_default(), false)
                }
                // The engine converts an array by itself.
                Symbol::Engine(..)
                | Symbol::Global(_)
                | Symbol::EngineClass(_)
                | Symbol::Library(_)
                    if !passes_on =>
                {
                    if matches!(ty, Ty::Array(_)) {
                        continue;
                    }
                    (Check::None, false)
                }
                _ => (self.shared_check(&ty), false),
            };
            self.flow(argument, &Slot { ty, check, types_literals, is_handler: passes_on });
        }
    }
}

impl<Visit: FnMut(&mut Expression, &Slot)> Visitor for Walk<'_, '_, '_, Visit> {
    fn member(&mut self, member: &mut Member) {
        let MemberKind::Field(field) = &mut member.kind else {
            return rewrite::walk_member(self, member);
        };
        let Variable { declared, value, id, .. } = &mut field.variable;
        let check = if declared.as_ref().is_some_and(|written| self.is_checked(written)) {
            Check::Shared
        } else {
            Check::None
        };
        let ty = &self.context.facts.get(*id).ty;
        if let Some(value) = value {
            self.expression(value);
            declared.iter().for_each(|_| self.direct(value, ty, check));
        }
        for accessor in &mut field.accessors.items {
            if let AccessorBody::Inline(function) = &mut accessor.body {
                self.returns =
                    Slot { ty: ty.clone(), check, types_literals: true, is_handler: false };
                rewrite::walk_function(self, function);
            }
        }
    }

    fn function(&mut self, function: &mut Function) {
        let stated = function.returns.as_ref().map(|returns| {
            let fact = self.context.facts.get(returns.id);
            let check = match self.own_check(Some(returns)) {
                Check::Own(_) if fact.place.lambdas == 0 => Check::Shared,
                check => check,
            };
            Slot { ty: fact.ty.awaited().erased(), check, types_literals: true, is_handler: false }
        });
        let outer = std::mem::replace(&mut self.returns, stated.unwrap_or_default());
        rewrite::walk_function(self, function);
        self.returns = outer;
    }

    fn variable(&mut self, variable: &mut Variable) {
        rewrite::walk_variable(self, variable);
        let fact = self.context.facts.get(variable.id);
        let check = match self.own_check(variable.declared.as_ref()) {
            Check::Own(_) if fact.place.in_namespace && fact.place.lambdas == 0 => Check::Shared,
            Check::None
                if takes_type_of_value(self.context, variable, |local| {
                    self.locals.contains_key(&local)
                }) =>
            {
                self.shared_check(&fact.ty)
            }
            check => check,
        };
        self.locals.extend((check != Check::None).then_some((variable.id, check)));
        if let Some(Expression { kind: ExpressionKind::Lambda(lambda), .. }) = &variable.value {
            let checks = lambda
                .parameters
                .items
                .iter()
                .map(|parameter| self.own_check(parameter.variable.declared.as_ref()));
            self.lambdas.insert(variable.id, checks.collect());
        }
        if let (Some(value), Some(_)) = (&mut variable.value, &variable.declared) {
            self.direct(value, &fact.ty, check);
        }
    }

    fn statement(&mut self, statement: &mut Statement) {
        rewrite::walk_statement(self, statement);
        let Context { program, facts, .. } = *self.context;
        match &mut statement.kind {
            StatementKind::Assign { target, operator: None, value } => {
                let check = match facts.symbol(target) {
                    // This stands for `+=`.
                    _ if matches!(&value.kind, ExpressionKind::Binary { left, .. } if left.unasserted().same_as(target)) => {
                        Check::None
                    }
                    Symbol::Local(local) => self.locals.get(&local).copied().unwrap_or_default(),
                    Symbol::Member(field) => self.shared_check(&program.static_member_type(field)),
                    _ => Check::None,
                };
                self.direct(value, facts.ty(target), check)
            }
            StatementKind::Return(Some(value)) => self.flow(value, &self.returns.clone()),
            _ => {}
        }
    }

    fn expression(&mut self, expression: &mut Expression) {
        rewrite::walk_expression(self, expression);
        if matches!(expression.kind, ExpressionKind::Call { .. } | ExpressionKind::Super { .. }) {
            self.call(expression);
        }
    }
}
