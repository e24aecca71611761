//! What JavaScript has and the library lacks, and the uses that would not mean the same in Godot.

use gdts_core_ir::read::{self, Visitor};
use gdts_core_ir::*;
use gdts_rewrite::effects::changes_container;
use gdts_sema::{Gives, Owner, Symbol, Ty};
use rustc_hash::FxHashSet;

use super::prepare::is_passed_function;
use super::respelling;
use crate::Context;

/// Names, and Godot's way.
type Ways = &'static [(&'static str, &'static str)];

const GLOBALS: Ways = &[
    (
        "Date performance",
        "use `Time.get_unix_time_from_system()`, `Time.get_ticks_msec()` or `Time.get_datetime_dict_from_system()`",
    ),
    (
        "setTimeout clearTimeout",
        "write `await this.get_tree().create_timer(seconds).timeout`, or connect to that signal",
    ),
    ("setInterval clearInterval", "add a `Timer` node, and connect to its `timeout`"),
    ("requestAnimationFrame queueMicrotask", "use `_process`, or `call_deferred`"),
    ("RegExp", "use `RegEx.create_from_string`"),
    ("fetch XMLHttpRequest", "add an `HTTPRequest` node"),
    ("localStorage sessionStorage", "use `ConfigFile` or `FileAccess`, under `user://`"),
    ("structuredClone", "call `duplicate(true)` on the array or the dictionary"),
    ("WeakMap WeakSet WeakRef", "use `weakref`, or a `Map` by `get_instance_id()`"),
    (
        "encodeURIComponent encodeURI decodeURIComponent decodeURI",
        "call the string's `uri_encode()` or `uri_decode()`",
    ),
    ("btoa atob", "use `Marshalls.utf8_to_base64` and `Marshalls.base64_to_utf8`"),
    ("TextEncoder TextDecoder", "call `to_utf8_buffer()` and `get_string_from_utf8()`"),
    (
        "ArrayBuffer DataView Uint8Array Int8Array Uint16Array Int16Array Uint32Array Int32Array Float32Array Float64Array",
        "use `PackedByteArray`, `PackedInt32Array` or another packed array",
    ),
    ("BigInt", "use an `int`, which has 64 bits"),
    ("Symbol", "use a string or an enum"),
    ("Proxy Reflect", "use an object's `get`, `set` and `call`, or override `_get` and `_set`"),
    ("Intl", "use `TranslationServer`"),
    ("TypeError RangeError", "call `push_error` or `assert`"),
    (
        "window document globalThis process navigator",
        "use an autoload for what is global, and `OS` or `DisplayServer` for the platform",
    ),
];

const METHODS: Ways = &[
    ("localeCompare", "use `casecmp_to` or `naturalnocasecmp_to`"),
    (
        "toLocaleString toPrecision toExponential",
        "use `toFixed`, `String.num` or `String.num_scientific`",
    ),
    ("toLocaleUpperCase toLocaleLowerCase", "use `toUpperCase` or `toLowerCase`"),
    ("search matchAll", "use `RegEx.create_from_string`, and its `search` or `search_all`"),
    ("normalize", "use the `TextServer`"),
    ("copyWithin", "use `slice` and `splice`"),
    ("valueOf", "use the value itself"),
    ("hasOwnProperty", "use `Object.hasOwn` or `in`"),
    ("then catch finally", "`await` the call"),
    ("next", "use `for … of`, or spread it into an array"),
];

const OF_GLOBALS: Ways = &[
    ("freeze seal isFrozen", "call `make_read_only()` on the array or the dictionary"),
    ("is", "use `is_same`"),
    (
        "create defineProperty getPrototypeOf setPrototypeOf getOwnPropertyNames groupBy",
        "use a class, or a loop over `Object.keys`",
    ),
    (
        "new resolve reject any allSettled",
        "`await` a call or a signal, or pass several to `Promise.all` or `Promise.race`",
    ),
    ("assert", "use `assert`"),
    ("trace", "use `print_stack`"),
    ("time timeEnd", "use `Time.get_ticks_usec()`"),
];

fn way(ways: Ways, name: &str) -> Option<&'static str> {
    ways.iter().find(|(names, _)| names.split(' ').any(|own| own == name)).map(|(_, hint)| *hint)
}

pub fn inspect(context: &mut Context, module: &Module) {
    if context.program.settings.is_modern {
        Search { context, line: Span::default(), allowed: FxHashSet::default() }
            .class(&module.class);
    }
}

struct Search<'c, 'p, 'a> {
    context: &'c mut Context<'p, 'a>,
    /// The statement or the member that the walk is in.
    line: Span,
    /// The library's functions and globals that stand where they can.
    allowed: FxHashSet<NodeId>,
}

impl Search<'_, '_, '_> {
    fn lacks(&mut self, span: Span, name: &str, hint: &str) {
        self.context.report(Code::Unsupported, span, format!("Godot has no `{name}`"), hint);
    }

    fn access(&mut self, access: &Expression, object: &Expression, name: &str) {
        let Context { program, facts, .. } = *self.context;
        let (owner, is_callee) = (facts.ty(object).without_null(), facts.get(access.id).is_callee);
        let general = "the manual's page on the library lists what there is";
        if facts.library_namespace(object).is_some() {
            let is_library = matches!(facts.symbol(object), Symbol::Library(_));
            let hint = way(OF_GLOBALS, name).filter(|_| is_library || name != "new");
            if let Some(hint) = hint.or(is_library.then_some(general)) {
                let path = if name == "new" {
                    object.as_path().map(|class| format!("new {class}"))
                } else {
                    access.as_path()
                };
                self.lacks(access.span, &path.unwrap_or_default(), hint);
            }
        } else if owner.is_packed() && changes_container(name) {
            let message = format!("a packed array has no `{name}`");
            self.context.report(
                Code::Unsupported,
                access.span,
                message,
                "make it an array with `Array.from`",
            );
        } else if owner.library_owner().is_some() || matches!(owner, Ty::Promise(_)) {
            if let Some(hint) = way(METHODS, name).or(owner.is_collection().then_some(general)) {
                self.lacks(access.span, name, hint);
            } else if is_callee && owner.library_owner().is_some() {
                let message =
                    format!("neither Godot nor the library has `{name}` for such a value");
                self.context.report(Code::UnknownName, self.line, message, general);
            }
        } else if owner.is_class() && !is_callee && matches!(name, "size" | "keys" | "values") {
            // The typings let these pass for values on any object; see `Namesake` there.
            let message = format!("this class has no `{name}`");
            self.context.report(
                Code::UnknownName,
                self.line,
                message,
                "assert a class that has it",
            );
        } else if matches!(owner, Ty::Variant | Ty::Unknown) || owner.has_mixed_owners() {
            let is_missing = way(METHODS, name).is_some() && name.contains(char::is_uppercase);
            let is_javascripts = match is_callee {
                true => program.builtin_of_any(name).is_some() || is_missing,
                false => name == "length",
            };
            if is_javascripts {
                let message = format!(
                    "cannot tell whether this `{name}` is that of an array or a string, which Godot spells in another way"
                );
                self.context.report(Code::UnknownType, self.line, message, "give the value a type");
            }
        }
    }

    /// Where its type is lost, a map is a dictionary, and loops and `size` mean something else.
    fn flow(&mut self, value: &Expression, slot: &Ty) {
        if self.context.facts.ty(value).without_null().is_collection()
            && matches!(slot, Ty::Variant | Ty::Unknown)
        {
            let message = "a `Map` or a `Set` that loses its type is a plain `Dictionary`";
            self.context.report(
                Code::DifferentMeaning,
                value.span,
                message,
                "give this place the type, or spread the value into an array",
            );
        }
    }

    fn call(&mut self, call: &Expression, callee: &Expression, arguments: &[Expression]) {
        let facts = self.context.facts;
        let symbol = facts.symbol(callee);
        let passed =
            arguments.iter().filter(|argument| is_passed_function(self.context, symbol, argument));
        self.allowed.extend(passed.map(|argument| argument.id).collect::<Vec<_>>());
        respelling::inspect(self.context, call);
        let Symbol::Library(builtin) = symbol else {
            let is_script = matches!(symbol, Symbol::Member(_) | Symbol::Local(_));
            let signature = facts.ty(callee).signature().filter(|_| is_script);
            for (position, argument) in arguments.iter().enumerate() {
                signature
                    .and_then(|own| own.slot(position))
                    .into_iter()
                    .for_each(|slot| self.flow(argument, slot));
            }
            return;
        };
        let first = arguments.first().map_or(&Ty::Void, |first| facts.ty(first));
        let key = match (builtin.owner, builtin.name, facts.ty(call)) {
            (_, "new", Ty::Map(types)) => &types[0],
            (_, "new", Ty::Set(key)) => key,
            (Owner::Map | Owner::Set, "set" | "add", _) => first,
            (Owner::Object, "assign", _) if first.library_owner().is_some() => {
                return self.lacks(
                    call.span,
                    "property on an array",
                    "keep the array in an object",
                );
            }
            _ => return,
        };
        if key.erased().parts().iter().any(Ty::is_container) {
            let message =
                "Godot tells keys that are arrays or plain objects apart by what they hold";
            self.context.report(
                Code::DifferentMeaning,
                call.span,
                message,
                "use instances of a class, ids or `Vector2i`s as keys",
            );
        }
    }
}

impl Visitor for Search<'_, '_, '_> {
    fn member(&mut self, member: &Member) {
        self.line = member.span;
        read::walk_member(self, member);
    }

    fn statement(&mut self, statement: &Statement) {
        let outside = std::mem::replace(&mut self.line, statement.span);
        if let StatementKind::Assign { target, value, .. } = &statement.kind
            && !matches!(self.context.facts.symbol(target), Symbol::Local(_))
        {
            self.flow(value, self.context.facts.ty(target));
        }
        read::walk_statement(self, statement);
        self.line = outside;
    }

    fn variable(&mut self, variable: &Variable) {
        variable
            .value
            .iter()
            .for_each(|value| self.flow(value, &self.context.facts.get(variable.id).ty));
        read::walk_variable(self, variable);
    }

    fn expression(&mut self, expression: &Expression) {
        let (facts, span) = (self.context.facts, expression.span);
        let fact = facts.get(expression.id);
        match (&expression.kind, fact.symbol) {
            (ExpressionKind::Name(name), Symbol::Unresolved) => {
                way(GLOBALS, name).into_iter().for_each(|hint| self.lacks(span, name, hint))
            }
            (ExpressionKind::Member { object, name, .. }, Symbol::Unresolved) => {
                self.access(expression, object, name)
            }
            (ExpressionKind::Member { object, name, .. }, Symbol::Key)
                if matches!(name.as_str(), "size" | "keys" | "values")
                    && !fact.is_callee
                    && fact.ty == Ty::Unknown
                    && matches!(facts.ty(object), Ty::Structure(_)) =>
            {
                let message = format!("this object has no key `{name}`");
                self.context.report(
                    Code::UnknownName,
                    self.line,
                    message,
                    format!("call `{name}()`"),
                );
            }
            (ExpressionKind::Call { callee, arguments }, _) => {
                self.call(expression, callee, &arguments.items)
            }
            (ExpressionKind::Assertion { value, target: Some(_) }, _) => self.flow(value, &fact.ty),
            (ExpressionKind::Test { target, .. }, _) if facts.get(target.id).ty.is_collection() => {
                let message =
                    "in Godot a `Map` and a `Set` are dictionaries, like every plain object";
                self.context.report(
                    Code::Unsupported,
                    span,
                    message,
                    "keep the kind beside the value",
                );
            }
            (_, Symbol::Library(builtin))
                if !self.allowed.contains(&expression.id)
                    && (builtin.gives == Gives::Namespace
                        || builtin.takes.is_some() && !fact.is_callee) =>
            {
                let message = format!("GDScript has no value for `{}`", builtin.name);
                self.context.report(
                    Code::Unsupported,
                    span,
                    message,
                    "call it in an arrow function",
                );
            }
            _ => {}
        }
        if let ExpressionKind::Member { object, .. } = &expression.kind
            && facts.library_namespace(object).is_some()
        {
            self.allowed.insert(object.id);
        }
        read::walk_expression(self, expression);
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::lowered_in_modern;

    #[test]
    fn missing_names() {
        let source = r#"f(text: string) { print(Date.now(), text.localeCompare("a"), Math.fround(1), Math.abs); }"#;
        insta::assert_snapshot!(lowered_in_modern(source), @r#"
        func f(text: String):
            print(Date.now(), text.localeCompare("a"), Math.fround(1), Math.abs)
        unsupported at `Date`: Godot has no `Date`
        unsupported at `text.localeCompare`: Godot has no `localeCompare`
        unsupported at `Math.fround`: Godot has no `Math.fround`
        unsupported at `Math.abs`: GDScript has no value for `abs`
        "#);
    }

    #[test]
    fn a_map_that_would_not_be_one() {
        let source = "f() { const loose: any = new Map<int[], int>(); }";
        insta::assert_snapshot!(lowered_in_modern(source), @r"
        func f():
            var loose = {}
        different-meaning at `new Map<int[], int>()`: a `Map` or a `Set` that loses its type is a plain `Dictionary`
        different-meaning at `new Map<int[], int>()`: Godot tells keys that are arrays or plain objects apart by what they hold
        ");
    }
}
