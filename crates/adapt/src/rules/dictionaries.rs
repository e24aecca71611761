//! Reading a TypeScript object. It is a dictionary in GDScript, where `.key` fails on a missing key
//! and `.get("key")` gives `null`. A value typed `Dictionary` is read as written.

use gdts_core_ir::*;
use gdts_rewrite::build;
use gdts_sema::{Symbol, Ty};
use rustc_hash::FxHashSet;

use crate::{Context, walk};

/// Returns whether any type has changed.
pub fn protect(context: &Context, member: &mut Member) -> bool {
    let mut has_changed = false;
    walk::expressions(member, |expression| {
        if let ExpressionKind::Member { object, .. } | ExpressionKind::Index { object, .. } =
            &mut expression.kind
        {
            let is_key = context.facts.get(expression.id).symbol == Symbol::Key;
            let is_unknown = *context.facts.ty(object) == Ty::Unknown;
            if is_unknown {
                build::loosen(object);
            } else if is_key {
                build::assert_type(object, Type::named("Dictionary", object.span).kind);
            }
            has_changed |= is_unknown || is_key;
        }
    });
    has_changed
}

/// Writes `{ [Kind.ORE]: 1 }` for `gd.dict`, where an annotation gives the literal its type.
pub fn compute_keys(context: &Context, module: &mut Module) {
    let facts = context.facts;
    let is_simple = |Entry { key, .. }: &Entry| {
        let is_named =
            key.as_path().is_some() && (facts.ty(key).is_integer() || facts.ty(key).is_text());
        (is_named || key.as_integer().is_some() || key.as_string().is_some())
            && !key.needs_long_form
            && !key.trivia.has_comments()
    };
    walk::variables(module, |variable| {
        if let (Some(declared), Some(value)) = (&variable.declared, &mut variable.value)
            && context.program.settings.is_modern
            && matches!(facts.get(declared.id).ty, Ty::Dictionary(_))
            && let ExpressionKind::Dictionary { entries, lua_style: false } = &value.kind
            && entries.items.iter().all(is_simple)
            && entries.items.iter().any(|entry| entry.key.as_string().is_none())
        {
            build::pass_to(intrinsic::MERGE, value);
        }
    });
}

/// `const count: int = kills[name]` fails in Godot where there is no such key. The variable loses its
/// annotation if the code goes on to test it, and so expects that. Returns whether any did.
pub fn rewrite(context: &Context, block: &mut Block) -> bool {
    let (facts, mut has_changed) = (context.facts, false);
    let mut statements = block.items.as_mut_slice();
    while let [statement, later @ ..] = statements {
        if let StatementKind::Variable(variable) = &mut statement.kind
            && let Variable { id, declared: Some(written), value: Some(value), .. } =
                &mut **variable
            && matches!(value.kind, ExpressionKind::Index { .. })
            && facts.symbol(value) == Symbol::Key
            && !facts.get(*id).ty.is_object()
            && !matches!(written.kind, TypeKind::Loosened(_))
            && later
                .iter()
                .any(|other| tests(other, |part| facts.symbol(part) == Symbol::Local(*id)))
        {
            let span = written.span;
            written.kind = TypeKind::Loosened(Box::new(Type::new(
                TypeKind::Union(vec![written.clone(), Type::new(TypeKind::Null, span)]),
                span,
            )));
            has_changed = true;
        }
        statements = later;
    }
    has_changed
}

/// Whether a statement asks if a value is there.
fn tests(statement: &Statement, is_value: impl Fn(&Expression) -> bool) -> bool {
    let is_condition = matches!(&statement.kind, StatementKind::If(branches) if branches.iter().flat_map(|branch| &branch.condition).any(&is_value));
    is_condition
        || each::any(statement, |part| match &part.kind {
            ExpressionKind::Conditional { condition: tested, .. }
            | ExpressionKind::Unary { operator: UnaryOperator::Not, operand: tested, .. } => {
                is_value(tested)
            }
            ExpressionKind::Binary { left, right, .. } => {
                is_value(left) && (part.is_logical() || matches!(right.kind, ExpressionKind::Null))
            }
            _ => false,
        })
}

pub fn lower(context: &mut Context, module: &mut Module) {
    let facts = context.facts;
    if !facts.any(|fact| fact.symbol == Symbol::Key || fact.ty == Ty::Unknown) {
        return;
    }
    // `d.get("p").x = 5` would change a copy.
    let mut written = FxHashSet::default();
    walk::statements(module, |statement| {
        let StatementKind::Assign { target, .. } = &statement.kind else { return };
        let mut part = target.unasserted();
        while let ExpressionKind::Member { object, .. } | ExpressionKind::Index { object, .. } =
            &part.kind
        {
            written.insert(part.id);
            part = object.unasserted();
        }
    });
    walk::expressions(module, |expression| {
        let (id, span) = (expression.id, expression.span);
        let is_key = facts.symbol(expression) == Symbol::Key;
        let (object, key) = match &mut expression.kind {
            ExpressionKind::Member { object, name, .. } if is_key => {
                if written.contains(&id)
                    && names::is_gdscript_identifier(name)
                    && !names::is_gdscript_literal(name)
                {
                    return;
                }
                (object, Expression::string(name.as_str(), span))
            }
            ExpressionKind::Index { object, index } if is_key && *facts.ty(index) == Ty::Number => {
                // A `number` is a `float`, and the key 1.0 is not the key 1.
                build::pass_to("int", index);
                (object, std::mem::take(&mut **index))
            }
            ExpressionKind::Index { object, index } if is_key => {
                (object, std::mem::take(&mut **index))
            }
            ExpressionKind::Member { object, name, .. }
                if *facts.ty(object) == Ty::Unknown
                    && !facts.get(id).is_callee
                    && !written.contains(&id) =>
            {
                if !matches!(&object.kind, ExpressionKind::Member { object: outer, .. } if *facts.ty(outer) == Ty::Unknown)
                {
                    let message = format!(
                        "cannot tell whether `{name}` is a member of an object or a key that may be missing"
                    );
                    context.report(
                        Code::UnknownType,
                        span,
                        message,
                        "give the value a class or an interface as its type",
                    );
                }
                return;
            }
            _ => return,
        };
        let object = std::mem::take(object);
        expression.kind = match written.contains(&id) {
            true => ExpressionKind::Index { object, index: Box::new(key) },
            false => object.member("get").call(vec![key]).kind,
        };
    });
}

#[cfg(test)]
mod tests {
    use crate::testing::{lowered, raised_in_modern};

    #[test]
    fn constant_keys_are_computed_ones() {
        let source = "var names: Dictionary = { KEY_A: 'a', 2: 'b', 'c': 'c' }\nvar cells: Dictionary = { Vector2i.UP: 1 }";
        insta::assert_snapshot!(raised_in_modern(source), @r#"
        names: Dictionary = { [Key.KEY_A]: "a", 2: "b", c: "c" };
        cells: Dictionary = gd.dict([[Vector2i.UP, 1]]);
        "#);
    }

    #[test]
    fn a_key_that_may_be_missing_is_read_with_get() {
        let source = "f(loot: { gold?: int }) { loot.gold = 1; return loot.gold; }";
        insta::assert_snapshot!(lowered(source), @r#"
        func f(loot):
            loot.gold = 1
            return loot.get("gold")
        "#);
    }
}
