//! Code whose GDScript runs, and does something else than the TypeScript says. Migrated code may
//! mean just that, so it is reported and not rewritten.

use gdts_core_ir::read::{self, Visitor};
use gdts_core_ir::*;
use gdts_rewrite::effects::changes_container;
use gdts_sema::{MemberId, Role, Symbol, Ty};
use rustc_hash::FxHashMap;

use super::refusals::folding::{self, Known};
use crate::Context;

pub fn inspect(context: &mut Context, module: &Module) {
    let mut search =
        Search { context, module, line: Span::default(), inferred: FxHashMap::default() };
    search.class(&module.class);
}

struct Search<'c, 'p, 'a> {
    context: &'c mut Context<'p, 'a>,
    module: &'c Module,
    /// The statement or the member that the walk is in.
    line: Span,
    /// The names of the locals that get `:=`, if their value has a type.
    inferred: FxHashMap<NodeId, Span>,
}

impl Search<'_, '_, '_> {
    fn warn(&mut self, message: impl Into<String>, hint: impl Into<String>) {
        self.context.report(Code::DifferentMeaning, self.line, message, hint);
    }

    fn fraction_into_integer(&mut self, target: &Expression, value: &Expression) {
        let Context { program, facts, file, .. } = *self.context;
        let given = facts.ty(value);
        let is_whole =
            matches!(&value.kind, ExpressionKind::Number { digits, .. } if digits.ends_with(".0"));
        if *facts.ty(target) != Ty::INT || !given.is_numeric() || given.is_integer() || is_whole {
            return;
        }
        let name = match facts.symbol(target) {
            Symbol::Local(local) if self.inferred.contains_key(&local) => {
                self.inferred.get(&local).copied()
            }
            Symbol::Member(field) if program.static_member_type(field) == Ty::INT => {
                let info = program.member(field);
                let Some(variable) = info.variable().filter(|variable| variable.declared.is_none())
                else {
                    return;
                };
                (program.class(info.class).file == file).then_some(variable.span)
            }
            _ => return,
        };
        self.warn(
            "this variable began as an `int`, so GDScript drops the fraction of what it is given",
            "declare it `: float`, or write `int(…)` around the value",
        );
        if let Some(name) = name {
            self.context.offer("Declare it a `float`", &[(name.after(), ": float")]);
        }
        self.context.offer(
            "Drop the fraction",
            &[(value.span.before(), "int("), (value.span.after(), ")")],
        );
    }

    /// It is no error, since a tool may make the file after the build.
    fn preloaded(&mut self, path: &Expression) {
        let Context { program, file, .. } = *self.context;
        if let Some(Known::Text(written)) = folding::known(self.context, path)
            && let Some(missing) = program.settings.missing(program.file(file).script, &written)
            && program.file_at(&missing).is_none()
        {
            let message = format!(
                "Godot sees no file `{written}`, and a script that preloads a missing one does not load"
            );
            self.context.report(Code::UnknownName, self.line, message, "correct the path");
        }
    }

    fn element(&mut self, object: &Expression, index: &Expression) {
        if let ExpressionKind::Array(items) = &object.unasserted().kind
            && folding::integer(self.context, index)
                .is_some_and(|position| folding::is_outside(position, items.items.len()))
        {
            self.warn(
                "this array has no such index, which is an error in Godot",
                "correct the index",
            );
        }
    }

    /// A parameter without an annotation counts as the type of its default.
    fn other_number(&mut self, callee: &Expression, arguments: &[Expression]) {
        let Context { program, facts, .. } = *self.context;
        let Symbol::Member(method) = facts.symbol(callee) else { return };
        let (Some(function), Some(signature)) =
            (program.member(method).function(), facts.ty(callee).signature())
        else {
            return;
        };
        for (position, (Parameter { variable, .. }, argument)) in
            function.parameters.items.iter().zip(arguments).enumerate()
        {
            let given = facts.ty(argument);
            if variable.declared.is_some() || variable.value.is_none() || !given.is_numeric() {
                continue;
            }
            let in_godot = program.static_member_type(method);
            let is_held = in_godot
                .signature()
                .and_then(|own| own.parameters.get(position))
                .is_some_and(Ty::is_numeric);
            let halves = |part: &Expression| matches!(&part.kind, ExpressionKind::Binary { operator: BinaryOperator::Divide, left, right, .. } if left.as_name() == Some(&variable.name) && right.as_integer().is_some());
            let message = match signature.parameters.get(position) {
                Some(&Ty::Value("int")) if is_held && !given.is_integer() => {
                    "began as an `int`, so GDScript drops the fraction of this argument"
                }
                Some(&Ty::Value("float"))
                    if !is_held && given.is_integer() && each::any(function, halves) =>
                {
                    "stays an `int` when it is given one, and its division then drops the fraction"
                }
                _ => continue,
            };
            self.warn(
                format!("the parameter `{}` {message}", variable.name),
                "declare the parameter `: float`",
            );
        }
    }

    fn test_for_object(&mut self, value: &Expression, target: &Type) {
        let facts = self.context.facts;
        let is_object =
            matches!(facts.get(target.id).ty, Ty::Engine(class) if class.name == "Object");
        let is_plain = |part: &Ty| part.is_container() || part.signature().is_some();
        if is_object && facts.ty(value).parts().iter().any(is_plain) {
            self.warn(
                "`Object` is Godot's class, and no array, plain object or function is an instance of it",
                "test for `Array`, `Dictionary` or `Callable`",
            );
        }
    }

    fn static_of_parent(&mut self, target: &Expression) {
        let Context { program, facts, .. } = *self.context;
        if let (ExpressionKind::Member { object, .. }, Symbol::Member(field)) =
            (&target.kind, facts.symbol(target))
            && let Ty::Meta(class) = facts.ty(object)
            && program.member(field).field().is_some_and(|field| field.accessors.items.is_empty())
            && **class != Ty::Script(program.member(field).class)
        {
            self.warn(
                "GDScript has one static variable for a class and its subclasses, and TypeScript would make the subclass its own",
                "assign it through the class that declares it",
            );
        }
    }

    fn changed_constant(&mut self, container: &Expression) {
        let Context { program, facts, .. } = *self.context;
        let mut root = container;
        while let ExpressionKind::Index { object, .. } | ExpressionKind::Member { object, .. } =
            &root.unasserted().kind
            && !matches!(facts.symbol(root.unasserted()), Symbol::Member(_))
            && facts.ty(object).is_container()
        {
            root = object;
        }
        if let Symbol::Member(constant) = facts.symbol(root.unasserted())
            && program.member(constant).role == Role::Constant
            && facts.ty(container).is_container() | facts.ty(container).is_composite()
        {
            self.warn(
                "GDScript lets nothing change what a constant holds",
                "make it a `static` field of the class",
            );
        }
    }

    fn call(&mut self, callee: &Expression, arguments: &[Expression]) {
        let Context { program, facts, .. } = *self.context;
        let ExpressionKind::Member { object, name, .. } = &callee.kind else { return };
        match (facts.symbol(callee), arguments) {
            (Symbol::Member(method), _)
                if object.is_this()
                    && facts.place(callee).is_static
                    && !program.overrides(facts.place(callee).class, name).is_empty() =>
            {
                let hint =
                    "name the class in the place of `this`, or make both methods instance methods";
                self.warn(format!("in a static method GDScript calls this class's `{name}`, and not a subclass's"), hint);
                if let Some(path) =
                    crate::spelling::class_path(self.context, program.member(method).class)
                {
                    self.context.offer("Name the class", &[(object.span, &path.join("."))]);
                }
            }
            (Symbol::Engine(..), [.., comparator])
                if name == "sort_custom"
                    && facts
                        .ty(comparator)
                        .signature()
                        .is_some_and(|signature| signature.returns.is_numeric()) =>
            {
                self.warn("`sort_custom` asks whether the first comes before the second, and takes any number but 0 for yes", "return `a < b`, or compare the number with `< 0`");
                if let ExpressionKind::Lambda(lambda) = &comparator.kind
                    && lambda.returns.is_none()
                    && let Some(only) = lambda.body.as_ref().and_then(Block::inline_statement)
                {
                    self.context.offer(
                        "Compare with 0",
                        &[(only.span.before(), "("), (only.span.after(), ") < 0")],
                    );
                }
            }
            (Symbol::Engine(..) | Symbol::Library(_), _)
                if facts.ty(object).is_container() && changes_container(name) =>
            {
                self.changed_constant(object)
            }
            _ => {}
        }
    }

    /// A getter that never reads its own property keeps the value somewhere else.
    fn own_property(&mut self, access: &Expression, field: MemberId) {
        let (program, place) = (self.context.program, self.context.facts.place(access));
        let info = program.member(field);
        let mentions = |function: &Function| {
            each::any(
                function,
                |part| matches!(&part.kind, ExpressionKind::Member { name, .. } if *name == info.name),
            )
        };
        let is_computed = |accessor: &Accessor| matches!(&accessor.body, AccessorBody::Inline(getter) if !accessor.is_setter && !mentions(getter));
        if place.member == Some(field)
            && place.in_accessor
            && place.lambdas == 0
            && info.field().is_some_and(|field| field.accessors.items.iter().any(is_computed))
        {
            self.warn(
                format!("in its own setter, `this.{}` is a stored value that the getter never reads, and runs no accessor", info.name),
                "use the field that the getter returns",
            );
        }
    }

    fn operation(&mut self, operator: BinaryOperator, left: &Expression, right: &Expression) {
        let facts = self.context.facts;
        let are_names =
            [left, right].iter().all(|operand| *facts.ty(operand) == Ty::Value("StringName"));
        if are_names
            && matches!(
                operator,
                BinaryOperator::Less
                    | BinaryOperator::LessOrEqual
                    | BinaryOperator::Greater
                    | BinaryOperator::GreaterOrEqual
            )
        {
            self.warn(
                "GDScript orders two `StringName`s by their addresses, and not by their letters",
                "write `String(…)` around both",
            );
            let around = |operand: &Expression| {
                [(operand.span.before(), "String("), (operand.span.after(), ")")]
            };
            self.context.offer("Compare the texts", &[around(left), around(right)].concat());
        }
        let has = |operand: &Expression, test: fn(&Ty) -> bool| {
            facts.ty(operand).parts().iter().any(test)
        };
        let converts = [(left, right), (right, left)].into_iter().any(|(one, other)| {
            has(one, Ty::is_numeric) && has(other, |ty| ty.is_text() || *ty == Ty::BOOL)
        });
        if converts
            && operator.yields_bool()
            && self.module.loose_equalities.contains(&left.span.end)
        {
            self.warn(
                "GDScript does not convert a text or a boolean to compare it with a number",
                "convert it with `float(…)`, or write `===`",
            );
        }
    }
}

impl Visitor for Search<'_, '_, '_> {
    fn member(&mut self, member: &Member) {
        self.line = member.span;
        if matches!(member.kind, MemberKind::Function(_))
            && member.name().is_some_and(|name| names::unescape(name) == "new")
        {
            self.warn(
                "in GDScript `new` makes an instance, and calls of it and of this method get mixed up",
                "rename the method",
            );
        }
        read::walk_member(self, member);
    }

    fn variable(&mut self, variable: &Variable) {
        let is_inferred =
            variable.declared.is_none() && (variable.is_inferred || self.module.habits.variables);
        let is_checked =
            variable.value.as_ref().is_some_and(|value| !self.context.facts.is_unchecked(value));
        self.inferred.extend((is_inferred && is_checked).then_some((variable.id, variable.span)));
        read::walk_variable(self, variable);
    }

    fn statement(&mut self, statement: &Statement) {
        let outside = std::mem::replace(&mut self.line, statement.span);
        if let StatementKind::Assign { target, value, .. } = &statement.kind {
            self.fraction_into_integer(target, value);
            self.static_of_parent(target);
            if let ExpressionKind::Member { object, .. } | ExpressionKind::Index { object, .. } =
                &target.kind
            {
                self.changed_constant(object);
            }
        }
        read::walk_statement(self, statement);
        self.line = outside;
    }

    fn expression(&mut self, expression: &Expression) {
        match (&expression.kind, self.context.facts.symbol(expression)) {
            (ExpressionKind::Call { callee, arguments }, _) => {
                self.call(callee, &arguments.items);
                self.other_number(callee, &arguments.items);
                if let Some([path]) = expression.arguments_of("preload")
                    && matches!(self.context.facts.symbol(callee), Symbol::Global(_))
                {
                    self.preloaded(path);
                }
            }
            (ExpressionKind::Index { object, index }, _) if !expression.is_lenient => {
                self.element(object, index)
            }
            (ExpressionKind::Member { object, .. }, Symbol::Member(field)) if object.is_this() => {
                self.own_property(expression, field)
            }
            (ExpressionKind::Binary { operator, left, right, .. }, _) => {
                self.operation(*operator, left, right)
            }
            (ExpressionKind::Test { value, target, spelling: Spelling::Operator }, _) => {
                self.test_for_object(value, target)
            }
            _ => {}
        }
        read::walk_expression(self, expression);
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{lowered, raised};

    #[test]
    fn a_numeric_comparator() {
        let source = "f(ids: int[]) { ids.sort_custom((a, b) => a - b); }";
        insta::assert_snapshot!(lowered(source), @r"
        func f(ids: Array[int]):
            ids.sort_custom(func(a, b): return a - b)
        different-meaning at `ids.sort_custom((a, b) => a - b);`: `sort_custom` asks whether the first comes before the second, and takes any number but 0 for yes
        ");
    }

    #[test]
    fn a_fraction_for_a_variable_that_began_as_an_int() {
        let source = "f(delta: float) { let time = gd.infer(0); time += delta; }";
        insta::assert_snapshot!(lowered(source), @r"
        func f(delta: float):
            var time := 0
            time += delta
        different-meaning at `time += delta;`: this variable began as an `int`, so GDScript drops the fraction of what it is given
        ");
    }

    #[test]
    fn migration_says_that_the_fraction_is_to_go() {
        let source = "func f(delta: float):\n\tvar time := 0\n\ttime += delta";
        insta::assert_snapshot!(raised(source), @r"
        // @gd.typed
        f(delta: float) {
          let time = 0;
          // @gd.ignore: different-meaning
          time += delta;
        }
        ");
    }

    #[test]
    fn a_plain_object_is_no_instance_of_object() {
        let source = "f() { return [1] instanceof Object; }";
        insta::assert_snapshot!(lowered(source), @r"
        func f():
            return ([1] as Variant) is Object
        different-meaning at `return [1] instanceof Object;`: `Object` is Godot's class, and no array, plain object or function is an instance of it
        ");
    }

    #[test]
    fn a_method_named_new() {
        insta::assert_snapshot!(lowered("static new() {}"), @r"
        static func new():
            pass
        different-meaning at `static new() {}`: in GDScript `new` makes an instance, and calls of it and of this method get mixed up
        ");
    }

    #[test]
    fn an_index_outside_a_literal() {
        insta::assert_snapshot!(lowered("f() { print([1, 2][1]); print([1, 2][2]); }"), @r"
        func f():
            print([1, 2][1])
            print([1, 2][2])
        different-meaning at `print([1, 2][2]);`: this array has no such index, which is an error in Godot
        ");
    }
}
