//! Where `self.x` or `Own.x` may do something else than the bare `x`.
//!
//! Godot compiles a bare name to the member's own address or class, and a qualified one to a lookup
//! in the object. Mostly only the speed differs. Where more can, a round trip keeps the spelling, and
//! TypeScript writes the one that it would not get by itself with a `!`: `this!.x`, `Own!.x`.

use std::cell::OnceCell;

use gdts_core_ir::*;
use gdts_sema::{Fact, Facts, MemberId, Program, Role, Symbol, Ty};
use rustc_hash::FxHashSet;

use super::may_have;
use crate::Context;

/// A qualified assignment tries the type's constructors, and these have some that take more than a
/// bare assignment converts, as `int` takes a `String`.
const CONSTRUCTED: &[&str] =
    &["int", "float", "StringName", "NodePath", "Color", "Plane", "Projection"];

struct Search<'c, 'p, 'a> {
    context: &'c Context<'p, 'a>,
    module: &'c Module,
    godot_view: OnceCell<Facts>,
}

/// The uses of members in a GDScript tree that must stay as they are, qualified or bare.
pub fn significant(context: &Context, module: &Module) -> FxHashSet<NodeId> {
    let search = Search { context, module, godot_view: OnceCell::new() };
    let mut found = FxHashSet::default();
    each::nodes(module, |node| match node {
        each::Node::Expression(expression) => {
            if let ExpressionKind::Member { object, .. } = &expression.kind
                && search.has_other_spelling(expression)
                && reaches_other_code(context.program, context.facts.get(expression.id), object)
            {
                found.insert(expression.id);
            }
        }
        each::Node::Statement(statement) => {
            if let StatementKind::Assign { target, operator, value } = &statement.kind {
                found.extend(search.assignment(target, *operator, value));
            }
        }
        _ => {}
    });
    found
}

/// Whether a TypeScript object has the `!` that asks for the other spelling.
pub fn is_marked(object: &Expression) -> bool {
    matches!(&object.kind, ExpressionKind::Assertion { value, target } if target.is_none() || is_marked(value))
}

/// For a member that belongs to the class.
pub fn reaches_other_code(program: &Program, fact: &Fact, object: &Expression) -> bool {
    if program.needs_instance(fact.symbol) {
        return false;
    }
    // A lambda that says `self` is bound to the instance, and keeps it alive.
    if object.is_this() && fact.place.lambdas > 0 {
        return true;
    }
    let Symbol::Member(id) = fact.symbol else { return false };
    let (member, class) = (program.member(id), fact.place.class);
    let is_engines_too = || {
        let owners = program.engine_base(class).into_iter().chain(program.api.class("GDScript"));
        owners.into_iter().any(|owner| program.engine_member(owner, &member.name, false).is_some())
    };
    // The class that a bare name goes to is that of the instance, wherever there is one.
    let overrides = || program.overrides(class, &member.name);
    match member.role {
        Role::Field { .. } | Role::Method { .. } if is_engines_too() => true,
        _ if !program.has_subclasses(class) && class == member.class => false,
        Role::Field { .. } => member.field().is_some_and(|field| !field.accessors.items.is_empty()),
        Role::Method { .. } if !fact.is_callee => program.has_subclasses(class),
        // Only `self.f()` hands the instance on.
        Role::Method { .. } if object.is_this() => {
            overrides().into_iter().chain([id]).any(|method| asks_for_its_class(program, method))
        }
        Role::Method { .. } => !overrides().is_empty(),
        _ => false,
    }
}

/// Whether a static function may do something else when it is called through a subclass's instance.
fn asks_for_its_class(program: &Program, method: MemberId) -> bool {
    let method = program.member(method);
    method.function().is_some_and(|function| {
        each::any(function, |part| match &part.kind {
            ExpressionKind::Name(name) | ExpressionKind::Member { name, .. }
                if !program.overrides(method.class, name).is_empty() =>
            {
                true
            }
            ExpressionKind::Name(name) => name == "new",
            kind => matches!(kind, ExpressionKind::Super { .. } | ExpressionKind::This),
        })
    })
}

impl Search<'_, '_, '_> {
    fn has_other_spelling(&self, member: &Expression) -> bool {
        let facts = self.context.facts;
        match &member.kind {
            ExpressionKind::Member { object, .. } => {
                object.is_this()
                    || matches!(facts.ty(object), Ty::Meta(class) if **class == Ty::Script(facts.place(member).class))
            }
            // It would get a `self.`, which spares it a warning.
            ExpressionKind::Name(name) => facts.has_local_named(name),
            _ => false,
        }
    }

    /// The field that an assignment starts from, if its spelling matters.
    fn assignment(
        &self,
        target: &Expression,
        operator: Option<BinaryOperator>,
        value: &Expression,
    ) -> Option<NodeId> {
        let (mut root, mut operands) = (target, vec![value]);
        while !self.has_other_spelling(root) {
            root = match &root.kind {
                ExpressionKind::Member { object, .. } => object,
                ExpressionKind::Index { object, index } => {
                    operands.push(index);
                    object
                }
                _ => return None,
            };
        }
        let Symbol::Member(id) = self.context.facts.symbol(root) else { return None };
        let field = self.context.program.member(id).field()?;
        let differs = if root.id == target.id {
            self.converts(id, field, operator, value)
        } else {
            // `self.x[k] = f()` takes `x` first. `x[k] = f()` takes it last, unless a getter gives it.
            !field.is_static
                && field.accessors.items.iter().all(|accessor| accessor.is_setter)
                && operands.iter().any(|operand| each::any(*operand, |part| self.runs_code(part)))
        };
        differs.then_some(root.id)
    }

    /// Whether only the qualified assignment may convert the value to the field's type.
    fn converts(
        &self,
        id: MemberId,
        field: &Field,
        operator: Option<BinaryOperator>,
        value: &Expression,
    ) -> bool {
        let Context { program, file, .. } = *self.context;
        let slot = program.static_member_type(id);
        let name = slot.built_in_name().unwrap_or_default();
        let given = || {
            self.godot_view.get_or_init(|| program.analyze_as_godot(file, self.module)).ty(value)
        };
        // A method that is the setter may have no type on its parameter, and gets the value as it is.
        let is_method = |accessor: &Accessor| {
            accessor.is_setter && matches!(accessor.body, AccessorBody::Named(_))
        };
        if field.accessors.items.iter().any(is_method) {
            return !name.is_empty() && given().built_in_name() != Some(name);
        }
        // What it cannot convert, it offers to `_set`.
        let class = self.context.facts.place(value).class;
        let takes_more = CONSTRUCTED.contains(&name) || may_have(program, class, "_set");
        !slot.is_dynamic() && takes_more && operator.is_none() && given().is_dynamic()
    }

    /// Whether working this node out may run a script, which could assign to any field.
    fn runs_code(&self, part: &Expression) -> bool {
        let Context { program, facts, .. } = *self.context;
        let is_inert = |value: &Expression| {
            let name = facts.ty(value).built_in_name();
            name.is_some_and(|name| !matches!(name, "Callable" | "Signal"))
        };
        match (&part.kind, facts.symbol(part)) {
            (ExpressionKind::Call { callee, arguments }, _) => match facts.symbol(callee) {
                Symbol::EngineClass(_) => false,
                // `str` and `print` call `_to_string`.
                Symbol::Global(function) => {
                    function.is_variadic() && !arguments.items.iter().all(is_inert)
                }
                Symbol::Engine(owner, method) => {
                    let takes_function = |parameter: gdts_godot_api::Parameter| {
                        matches!(parameter.name, "method" | "func")
                    };
                    !owner.is_value
                        || matches!(owner.name, "Callable" | "Signal")
                        || method.parameters().any(takes_function)
                }
                _ => true,
            },
            (ExpressionKind::Super { .. } | ExpressionKind::Await(_), _) => true,
            (_, Symbol::Member(member)) => program
                .member(member)
                .field()
                .is_some_and(|field| field.accessors.items.iter().any(|one| !one.is_setter)),
            // The object may have a getter or a `_get`.
            (
                ExpressionKind::Member { object, .. } | ExpressionKind::Index { object, .. },
                Symbol::Unresolved,
            ) => !is_inert(object),
            _ => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{lowered, raised};

    #[test]
    fn only_a_self_that_matters_is_marked() {
        let source = "var n: int\nvar d := {}\nfunc f(v, i: int):\n\tself.n = v\n\tself.n = i\n\tn = v\n\t\
                      self.n += v\n\tself.d[i] = f(v, i)\n\tself.d[i] = absi(i)\n\td[i] = f(v, i)\n\
                      func g(n):\n\tself.n = n";
        insta::assert_snapshot!(raised(source), @r"
        // @gd.typed
        n!: int;
        d = {} as Dictionary;
        f(v: any, i: int) {
          this!.n = v;
          this.n = i;
          this.n = v;
          this.n += v;
          this!.d[i] = this.f(v, i);
          this.d[i] = absi(i);
          this.d[i] = this.f(v, i);
        }
        g(n: any) {
          this.n = n;
        }
        ");
    }

    #[test]
    fn the_mark_gives_the_other_spelling() {
        let source = "n: int = 0; f(v: any) { this.n = v; this!.n = v; } \
                      g(v: any) { this.n = v; this!.n = v; let n = 1; this!.n = n; }";
        insta::assert_snapshot!(lowered(source), @r"
        var n: int = 0
        func f(v):
            n = v
            self.n = v
        func g(v):
            self.n = v
            n = v
            var n = 1
            self.n = n
        ");
    }
}
