//! Reads a script for its [`Mentions`].

use gdts_core_ir::*;
use gdts_sema::{ClassId, Facts, FileId, MemberId, Program, Role, Symbol, Ty};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Cast, Made, Manner, Mention, Mentions, Namespace, Route};

pub struct Gatherer<'a> {
    pub program: &'a Program<'a>,
    pub facts: &'a Facts,
    pub found: Mentions,
    /// What the locals that are never assigned again hold.
    pub routes: FxHashMap<NodeId, Route>,
    pub texts: FxHashMap<NodeId, String>,
    /// The strings that are mentions.
    taken: FxHashSet<NodeId>,
    /// Those that may be only a part of a path.
    partial: FxHashSet<NodeId>,
    /// The values of constants and locals, which count wherever those are used.
    named: FxHashSet<NodeId>,
}

/// The object, the name and the arguments of a call. A bare name has no object.
pub fn call_parts(call: &Expression) -> Option<(Option<&Expression>, &str, &[Expression])> {
    let ExpressionKind::Call { callee, arguments } = &call.kind else { return None };
    let (object, name) = access_parts(callee)?;
    Some((object, name, &arguments.items))
}

pub fn access_parts(access: &Expression) -> Option<(Option<&Expression>, &str)> {
    match &access.kind {
        ExpressionKind::Name(name) => Some((None, name)),
        ExpressionKind::Member { object, name, .. } => Some((Some(object), name)),
        _ => None,
    }
}

/// Without the `NodePath(…)` or `StringName(…)` around it.
pub fn unconverted(value: &Expression) -> &Expression {
    match call_parts(value) {
        Some((None, "NodePath" | "StringName" | "String", [inner])) => unconverted(inner),
        _ => value,
    }
}

impl Mentions {
    /// `facts` are those that Godot has.
    pub fn of(program: &Program, file: FileId, facts: &Facts) -> Self {
        let module = program.file(file).module;
        let (found, routes, texts, taken, partial, named) = Default::default();
        let mut gatherer = Gatherer { program, facts, found, routes, texts, taken, partial, named };
        gatherer.locals(module);
        program.classes_in(file).for_each(|class| gatherer.declarations(class));
        each::statements(module, |statement| match &statement.kind {
            StatementKind::Assign { target, value, .. } => gatherer.assignment(target, value),
            StatementKind::Variable(variable) => gatherer.typed_variable(variable),
            _ => {}
        });
        each::expressions(module, |expression| gatherer.expression(expression));
        each::expressions(module, |expression| gatherer.other_string(expression));
        gatherer.found
    }
}

impl Gatherer<'_> {
    fn locals(&mut self, module: &Module) {
        let mut changing = FxHashSet::default();
        each::statements(module, |statement| {
            if let StatementKind::Assign { target, .. } = &statement.kind
                && let Symbol::Local(local) = self.facts.symbol(target)
            {
                changing.insert(local);
            }
        });
        each::statements(module, |statement| {
            if let StatementKind::Variable(local) | StatementKind::Constant(local) = &statement.kind
                && let Some(value) = local.value.as_ref().filter(|_| !changing.contains(&local.id))
            {
                self.routes.insert(local.id, self.route(value));
                self.named.insert(unconverted(value).id);
                self.texts.extend(self.text(value).map(|text| (local.id, text)));
            }
        });
    }

    fn declarations(&mut self, class: ClassId) {
        let info = self.program.class(class);
        if let Some(Base { path: Some(path), span, .. }) = &info.node.base {
            self.mention_path(class, path, *span, Manner::Preloaded);
        }
        for icon in info.node.annotations.iter().filter(|annotation| annotation.name == "icon") {
            for path in icon.arguments.iter().flat_map(|arguments| &arguments.items) {
                self.mention(Namespace::File, path, None, Manner::Preloaded);
            }
        }
        for member in info.members.values() {
            let info = self.program.member(*member);
            let Some(field) = info.field() else {
                let value = info.variable().and_then(|constant| constant.value.as_ref());
                self.named.extend(value.map(|value| unconverted(value).id));
                continue;
            };
            self.typed_variable(&field.variable);
            field.variable.value.iter().for_each(|value| self.give(*member, value, true));
            if field.accessors.items.iter().any(|accessor| !accessor.is_setter) {
                self.found.fields.push((*member, Route::Unknown));
            }
        }
    }

    fn give(&mut self, field: MemberId, value: &Expression, is_own: bool) {
        if !matches!(value.kind, ExpressionKind::Null) {
            let route = if is_own { self.route(value) } else { Route::Unknown };
            self.found.fields.push((field, route));
        }
    }

    fn assignment(&mut self, target: &Expression, value: &Expression) {
        self.cast(value, self.facts.ty(target), value.span);
        let Some((object, name)) = access_parts(target) else { return };
        match self.facts.symbol(target) {
            Symbol::Member(field) => {
                self.give(field, value, object.is_none_or(Expression::is_this))
            }
            Symbol::Local(_) => {}
            symbol => {
                self.found.assigned.extend((symbol == Symbol::Unresolved).then(|| name.into()));
                self.property(object, name, value);
            }
        }
    }

    fn typed_variable(&mut self, variable: &Variable) {
        if let (Some(declared), Some(value)) = (&variable.declared, &variable.value) {
            // A cast there is checked by itself.
            let is_cast = matches!(value.kind, ExpressionKind::Cast { .. });
            if !is_cast {
                self.cast(value, &self.facts.get(declared.id).ty, value.span);
            }
        }
    }

    fn cast(&mut self, value: &Expression, target: &Ty, span: Span) {
        let target = target.without_null();
        let route = if target.is_class() { self.route(value) } else { Route::Unknown };
        // Of `self`, a parent or a parameter, a cast asks what it is.
        let is_named = match &route {
            Route::Path(_, path) => !path.ends_with(".."),
            route => matches!(route, Route::Root(_) | Route::Field(..)),
        };
        if is_named {
            let class = self.facts.place(value).class;
            self.found.casts.push(Cast { span, class, route, target });
        }
    }

    fn expression(&mut self, expression: &Expression) {
        if let Symbol::Member(member) = self.facts.symbol(expression)
            && matches!(self.program.member(member).role, Role::Method { .. })
        {
            self.found.methods.insert(member);
        }
        match &expression.kind {
            ExpressionKind::GetNode(_) => {
                self.mention(Namespace::Node, expression, None, Manner::Plain)
            }
            ExpressionKind::Cast { value, target } => {
                self.cast(value, &self.facts.get(target.id).ty, value.span);
            }
            ExpressionKind::Call { callee, arguments }
                if !matches!(self.facts.symbol(callee), Symbol::Member(_)) =>
            {
                self.partial.extend(arguments.items.iter().map(|argument| argument.id));
                self.call(expression, self.facts.symbol(callee));
            }
            ExpressionKind::Member { object, .. } => self.partial.extend([object.id]),
            ExpressionKind::Binary { operator, left, right, .. } => {
                self.partial.extend([left.id, right.id]);
                self.operation(*operator, left, right);
                if !matches!(left.kind, ExpressionKind::Binary { .. })
                    && self.facts.ty(left).is_text()
                {
                    self.found.starts.push(self.fixed_end(expression, false));
                }
            }
            _ => {}
        }
    }

    fn other_string(&mut self, expression: &Expression) {
        if self.taken.contains(&expression.id) {
            return;
        }
        let ExpressionKind::Text { value, .. } = &expression.kind else {
            self.found.strings.extend(access_parts(expression).and_then(|_| self.text(expression)));
            return;
        };
        if super::calls::is_whole_path(value) && !self.partial.contains(&expression.id) {
            let class = self.facts.place(expression).class;
            self.mention_path(class, value, expression.span, Manner::Kept);
        }
        self.found.strings.extend((!self.named.contains(&expression.id)).then(|| value.clone()));
    }

    fn mention_path(&mut self, class: ClassId, path: &str, span: Span, manner: Manner) {
        let (namespace, text, route, ty) =
            (Namespace::File, path.into(), Route::Unknown, Ty::Variant);
        self.found.mentions.push(Mention { namespace, text, span, class, route, ty, manner });
    }

    /// Notes that `name` is looked up in an object; in `self`, if none is given.
    pub fn mention(
        &mut self,
        namespace: Namespace,
        name: &Expression,
        object: Option<&Expression>,
        manner: Manner,
    ) {
        let class = self.facts.place(name).class;
        let (route, ty) = match object {
            Some(object) => (self.route(object), self.facts.ty(object).without_null()),
            None => (Route::This, Ty::Script(class)),
        };
        let (text, span) = (String::new(), name.span);
        self.mention_in(name, &Mention { namespace, text, span, class, route, ty, manner });
    }

    /// `pattern` has all but the text and its place.
    pub fn mention_in(&mut self, name: &Expression, pattern: &Mention) {
        let name = unconverted(name);
        let text = match &name.kind {
            ExpressionKind::Conditional { then, otherwise, .. } => {
                return [then, otherwise].into_iter().for_each(|one| self.mention_in(one, pattern));
            }
            ExpressionKind::GetNode(path) if pattern.namespace == Namespace::Node => {
                Some(path.clone())
            }
            _ => self.text(name),
        };
        let Some(text) = text else { return };
        self.taken.insert(name.id);
        let is_kept = access_parts(name).is_some() && super::calls::is_whole_path(&text);
        let manner = if is_kept && pattern.manner != Manner::Asked {
            Manner::Indirect
        } else {
            pattern.manner
        };
        self.found.mentions.push(Mention { text, span: name.span, manner, ..pattern.clone() });
    }

    /// Notes that the game gives something this name.
    pub fn make(&mut self, namespace: Namespace, name: &Expression) {
        let name = unconverted(name);
        if let ExpressionKind::Conditional { then, otherwise, .. } = &name.kind {
            return [then, otherwise].into_iter().for_each(|one| self.make(namespace, one));
        }
        self.taken.insert(name.id);
        let made = match self.text(name) {
            Some(text) => Made::Exactly(text),
            None => Made::Between(self.fixed_end(name, false), self.fixed_end(name, true)),
        };
        self.found.made.push((namespace, made));
    }
}
