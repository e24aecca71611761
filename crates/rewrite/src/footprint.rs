//! What a piece of TypeScript can be seen to read and to write.
//!
//! A place is named by its path: `this.hp`, or `words.*` for what a container holds. Two paths to
//! one object count as two places, so this finds interference and does not rule it out.

use std::cell::OnceCell;

use gdts_core_ir::read::{self, Visitor};
use gdts_core_ir::*;
use gdts_sema::{ClassId, Facts, Language, MemberId, Operation, Place, Program, Symbol, Ty};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::effects::changes_container;

/// How many functions are entered for one piece of code.
const MOST_FUNCTIONS: usize = 24;

const OUTPUT: &str = "the output";
/// The path of an object without a name, after the offset that tells it from others.
const UNNAMED: &str = "(…)";

/// The lambdas that the locals of one member are declared with. Few footprints need any, so they are looked for late.
#[derive(Default)]
pub struct Lambdas<'tree> {
    member: Option<&'tree Member>,
    found: OnceCell<FxHashMap<NodeId, Function>>,
}

impl<'tree> Lambdas<'tree> {
    pub fn of(member: &'tree Member) -> Self {
        Self { member: Some(member), found: OnceCell::new() }
    }

    fn get(&self, local: NodeId) -> Option<&Function> {
        let member = self.member?;
        let search = || {
            let mut found = FxHashMap::default();
            each::variables(member, |variable| {
                if let Some(Expression { kind: ExpressionKind::Lambda(lambda), .. }) =
                    &variable.value
                {
                    found.insert(variable.id, (**lambda).clone());
                }
            });
            found
        };
        self.found.get_or_init(search).get(&local)
    }
}

#[derive(Default)]
pub struct Footprint {
    reads: FxHashSet<String>,
    writes: FxHashSet<String>,
}

impl Footprint {
    pub fn of<'tree>(
        program: &Program,
        facts: &Facts,
        lambdas: &Lambdas,
        code: impl IntoIterator<Item = &'tree Expression>,
    ) -> Self {
        let mut walk = Walk::new(program, Some((facts, lambdas)));
        code.into_iter().for_each(|part| walk.expression(part));
        walk.found
    }

    /// Of a method that runs on an instance of `class`, which may override what it calls.
    pub fn of_method(program: &Program, class: ClassId, method: MemberId) -> Self {
        let mut walk = Walk::new(program, None);
        walk.enter(method, class, "this".into(), false);
        walk.found
    }

    pub fn writes(&self, path: &str) -> bool {
        self.writes.contains(path)
    }

    /// A place, as a message names it, that one of the two writes and the other uses.
    pub fn interference(&self, other: &Self) -> Option<String> {
        let places = [(self, other), (other, self)].into_iter().flat_map(|(writer, user)| {
            writer.writes.iter().filter(|place| user.reads.contains(*place) || user.writes(place))
        });
        places.min().map(|place| match place.as_str() {
            OUTPUT => place.clone(),
            _ => format!("`{}`", place.trim_start_matches(char::is_numeric).trim_end_matches(".*")),
        })
    }
}

struct Walk<'w, 'a> {
    program: &'w Program<'a>,
    /// Absent inside a method that was entered, which may be in another file.
    facts: Option<(&'w Facts, &'w Lambdas<'w>)>,
    /// In such a method: the class of `this`, and its path at the start.
    receiver: Option<(ClassId, String)>,
    /// And the class that declares it, with its locals so far.
    scope: Option<(ClassId, Vec<Name>)>,
    entered: Vec<(Span, String)>,
    found: Footprint,
}

impl<'w, 'a> Walk<'w, 'a> {
    fn new(program: &'w Program<'a>, facts: Option<(&'w Facts, &'w Lambdas<'w>)>) -> Self {
        let (receiver, scope, entered, found) = Default::default();
        Self { program, facts, receiver, scope, entered, found }
    }

    /// The function or variable of a module that a bare name is.
    fn top_level(&self, name: &Expression) -> Option<MemberId> {
        let text = name.as_name()?;
        let symbol = match (self.facts, &self.scope) {
            (Some((facts, _)), _) => facts.symbol(name),
            (None, Some((class, locals))) if locals.iter().all(|local| local != text) => {
                self.program.lookup(Language::TypeScript, Place::of(*class), text, false).symbol
            }
            _ => return None,
        };
        let Symbol::Member(member) = symbol else { return None };
        (!self.program.member(member).role.needs_instance()).then_some(member)
    }

    fn starts_at_top_level(&self, place: &Expression) -> bool {
        match &place.unasserted().kind {
            ExpressionKind::Member { object, .. } => self.starts_at_top_level(object),
            _ => self.top_level(place.unasserted()).is_some(),
        }
    }

    /// `None` for the locals of a method that was entered.
    fn path(&self, place: &Expression) -> Option<String> {
        let path = match &place.unasserted().kind {
            ExpressionKind::Index { object, .. } => return Some(self.path(object)? + ".*"),
            _ => place.as_path()?,
        };
        match (&self.receiver, path.strip_prefix("this")) {
            (None, _) => Some(path),
            (Some((_, receiver)), Some(rest)) if rest.is_empty() || rest.starts_with('.') => {
                Some(format!("{receiver}{rest}"))
            }
            _ => (path.starts_with(|first: char| first == '_' || first.is_uppercase())
                || self.starts_at_top_level(place))
            .then_some(path),
        }
    }

    fn is_new(&mut self, function: Span, receiver: &str) -> bool {
        let entry = (function, receiver.to_owned());
        let is_new = self.entered.len() < MOST_FUNCTIONS && !self.entered.contains(&entry);
        self.entered.extend(is_new.then_some(entry));
        is_new
    }

    /// Enters a method, or a field's getter or setter.
    fn enter(&mut self, member: MemberId, class: ClassId, receiver: String, is_written: bool) {
        let info = self.program.member(member);
        let mut accessors = info.field().into_iter().flat_map(|field| &field.accessors.items);
        let function = match accessors
            .find(|accessor| accessor.is_setter == is_written)
            .map(|accessor| &accessor.body)
        {
            Some(AccessorBody::Inline(function)) => Some(&**function),
            _ => info.function(),
        };
        let Some(Function { parameters, body: Some(body), .. }) = function else { return };
        if self.is_new(body.items.first().map(|first| first.span).unwrap_or_default(), &receiver) {
            let outside = (self.facts.take(), self.receiver.replace((class, receiver)));
            let locals = parameters.items.iter().map(|parameter| parameter.variable.name.clone());
            let scope = self.scope.replace((info.class, locals.collect()));
            self.block(body);
            self.scope = scope;
            (self.facts, self.receiver) = outside;
        }
    }

    /// The script's member that `object.name` is, and the class of the object.
    fn resolve(&self, object: &Expression, name: &str) -> Option<(MemberId, ClassId)> {
        let class = match (self.facts, &self.receiver) {
            (Some((facts, _)), _) => match facts.ty(object).without_null() {
                Ty::Script(class) => class,
                Ty::Meta(class) => {
                    if let Ty::Script(class) = *class {
                        class
                    } else {
                        return None;
                    }
                }
                _ => return None,
            },
            (None, Some((class, _))) if object.unasserted().is_this() => *class,
            _ => return None,
        };
        match self.program.class_member(class, name, false)? {
            Symbol::Member(member) => Some((member, class)),
            _ => None,
        }
    }

    /// Returns whether `object.name` is a script's member.
    fn follow(&mut self, object: &Expression, name: &str, is_call: bool, is_written: bool) -> bool {
        let Some((member, class)) = self.resolve(object, name) else { return false };
        if is_call == self.program.member(member).function().is_some() {
            // What a call has given is some object that has no name.
            self.enter(
                member,
                class,
                self.path(object).unwrap_or_else(|| format!("{}{UNNAMED}", object.span.end)),
                is_written,
            );
        }
        true
    }

    /// Without facts, a set's `add` is told from a vector's by whether its result `is_used`.
    fn call(&mut self, callee: &Expression, is_used: bool) {
        if let Some(function) = self.top_level(callee) {
            return self.enter(
                function,
                self.program.member(function).class,
                UNNAMED.into(),
                false,
            );
        }
        match (&callee.kind, self.facts) {
            (ExpressionKind::Member { object, .. }, _)
                if object.as_name().is_some_and(|name| name == "console") =>
            {
                self.found.writes.extend([OUTPUT.into()])
            }
            (ExpressionKind::Member { object, name, .. }, _) => {
                self.expression(object);
                let computes =
                    self.facts.is_none() && is_used && Operation::is_computing_method(name);
                if !self.follow(object, name, true, false)
                    && !computes
                    && let Some(path) = self.path(object)
                {
                    let is_container = self.facts.is_none_or(|(facts, _)| {
                        !facts.ty(object).is_object() && !facts.ty(object).is_text()
                    });
                    self.found.writes.extend(
                        (is_container && changes_container(name)).then(|| format!("{path}.*")),
                    );
                    self.found.reads.insert(path + ".*");
                }
            }
            (ExpressionKind::Name(name), _) if name.starts_with("print") => {
                self.found.writes.extend([OUTPUT.into()])
            }
            (ExpressionKind::Name(_), Some((facts, lambdas))) => {
                if let Symbol::Local(local) = facts.symbol(callee)
                    && let Some(lambda) = lambdas.get(local)
                    && self.is_new(lambda.span, "")
                {
                    self.function(lambda);
                }
            }
            _ => self.expression(callee),
        }
    }
}

impl Visitor for Walk<'_, '_> {
    fn variable(&mut self, variable: &Variable) {
        read::walk_variable(self, variable);
        if let Some((_, locals)) = &mut self.scope {
            locals.push(variable.name.clone());
        }
    }

    fn statement(&mut self, statement: &Statement) {
        if let StatementKind::Assign { target, .. } = &statement.kind {
            self.found.writes.extend(self.path(target));
            if let ExpressionKind::Member { object, name, .. } = &target.unasserted().kind {
                self.follow(object, name, false, true);
            }
        }
        if let StatementKind::Expression(effect) = &statement.kind
            && let ExpressionKind::Call { callee, arguments } = &effect.kind
        {
            self.call(callee, false);
            return read::walk_expressions(self, &arguments.items);
        }
        read::walk_statement(self, statement);
    }

    fn expression(&mut self, expression: &Expression) {
        match &expression.kind {
            ExpressionKind::Lambda(_) => return,
            ExpressionKind::Call { callee, arguments } => {
                self.call(callee, true);
                return read::walk_expressions(self, &arguments.items);
            }
            ExpressionKind::Member { object, name, .. } => {
                let is_followed = self.follow(object, name, false, false);
                if !is_followed && matches!(&**name, "length" | "size") {
                    self.found.reads.extend(self.path(object).map(|path| path + ".*"));
                }
            }
            _ => {}
        }
        self.found.reads.extend(self.path(expression));
        read::walk_expression(self, expression);
    }
}
