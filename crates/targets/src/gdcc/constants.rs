//! Constants and enums. Each use gets the value itself, and the declarations go.
//!
//! A container is built anew at each use. `hoisting` makes it read-only, as the constant was.

use gdts_core_ir::rewrite::{self, Visitor};
use gdts_core_ir::*;
use gdts_project::Restriction;
use gdts_sema::{ClassId, EnumId, Facts, FileId, Language, MemberId, Place, Role, Symbol, Ty};
use rustc_hash::FxHashMap;

use super::{Compilation, Pass, spelling};
use gdts_rewrite::build;

/// Constants that are built from each other can double at each step.
const MOST_NODES: usize = 1_000_000;

pub struct Inliner<'c, 'p, 'a> {
    compilation: &'c Compilation<'p, 'a>,
    /// Those of the file that the visited code was written in.
    file: FileId,
    facts: &'c Facts,
    /// The class that the visited code ends up in, if it is moved.
    destination: Option<ClassId>,
    /// The members whose values are being visited.
    open: Vec<MemberId>,
    locals: FxHashMap<NodeId, Expression>,
    nodes: usize,
    pub failures: Vec<(Span, &'static str)>,
}

pub fn inline(pass: &mut Pass, facts: &Facts, module: &mut Module) {
    let (program, compilation) = (pass.program, pass.compilation);
    let mut inliner = Inliner::new(compilation, pass.file, facts);
    program.walk_classes(program.file_class(pass.file), &mut module.class, &mut |id, class| {
        let is_inlined = |member: &Member| {
            member
                .name()
                .and_then(|name| program.own_member(id, name))
                .is_some_and(|own| compilation.inlines(own))
        };
        let is_empty_enum = |member: &Member| {
            matches!(member.kind, MemberKind::Enum { .. }) && member.name().is_none()
        };
        build::remove_where(&mut class.members, |member| {
            is_inlined(member) || is_empty_enum(member)
        });
        let (Some(base), gdts_sema::Parent::Script(parent)) = (&mut class.base, program.parent(id))
        else {
            return;
        };
        if let Some(path) = spelling::class_path(program, program.header_place(id).class, parent)
            .filter(|_| base.path.is_none())
        {
            base.names = path;
        }
    });
    inliner.class(&mut module.class);
    for (span, message) in inliner.failures {
        pass.report(span, message, "use a variable or a static function");
    }
}

impl Compilation<'_, '_> {
    /// Where constants are allowed, one still goes if its value would need statements.
    pub(super) fn inlines(&self, member: MemberId) -> bool {
        let info = self.program.member(member);
        match info.role {
            Role::Constant => info.variable().is_some_and(|constant| {
                self.inlines_value(self.program.class(info.class).file, constant)
            }),
            Role::Enum | Role::EnumValue => self.forbids(Restriction::Enum),
            _ => false,
        }
    }

    fn inlines_value(&self, file: FileId, constant: &Variable) -> bool {
        let facts = self.facts(file);
        let is_complex = |part: &Expression| {
            self.needs_statements(part)
                || self.forbids(Restriction::Preload) && part.arguments_of("preload").is_some()
                || matches!(facts.symbol(part), Symbol::Member(_) | Symbol::Local(_))
                    && (facts.ty(part).is_container()
                        || !facts.ty(part).is_composite()
                            && facts.ty(part).built_in_name().is_none())
        };
        self.forbids(Restriction::Constant)
            || constant.value.as_ref().is_some_and(|value| each::any(value, is_complex))
    }
}

impl<'c, 'p, 'a> Inliner<'c, 'p, 'a> {
    pub fn new(compilation: &'c Compilation<'p, 'a>, file: FileId, facts: &'c Facts) -> Self {
        let (destination, open, locals, nodes, failures) = Default::default();
        Self { compilation, file, facts, destination, open, locals, nodes, failures }
    }

    /// An expression from a member's declaration, as it must read in another class and at another place.
    pub fn moved(
        &mut self,
        member: MemberId,
        value: &Expression,
        (class, span): (ClassId, Span),
    ) -> Expression {
        if self.open.contains(&member) || self.open.len() > MAX_NESTING || self.nodes > MOST_NODES {
            self.failures
                .push((span, "this constant depends on itself, or is too large to write out"));
            return Expression::default();
        }
        let program = self.compilation.program;
        let file = program.class(program.member(member).class).file;
        let outside = (
            self.file,
            self.facts,
            self.destination,
            self.failures.len(),
            std::mem::take(&mut self.locals),
        );
        (self.file, self.facts, self.destination) =
            (file, self.compilation.facts(file), Some(class));
        self.open.push(member);
        let mut value = value.clone();
        self.expression(&mut value);
        self.open.pop();
        self.failures[outside.3..].iter_mut().for_each(|failure| failure.0 = span);
        (self.file, self.facts, self.destination, _, self.locals) = outside;
        relocated(value, span)
    }

    /// A constant's inlined value, with the constant's own type.
    fn frozen(
        &self,
        mut value: Expression,
        constant: &Variable,
        facts: &Facts,
        class: ClassId,
    ) -> Expression {
        let (program, ty) = (self.compilation.program, &facts.get(constant.id).ty);
        let given = constant.value.as_ref().map_or(&Ty::Variant, |value| facts.ty(value));
        let is_converted =
            ty.built_in_name().is_some() && !(ty.is_integer() && given.is_integer()) && ty != given;
        if let Some(written) =
            spelling::written(program, class, ty, value.span).filter(|_| is_converted)
        {
            value = build::cast(value, written);
        }
        freeze(&mut value);
        value
    }

    fn enumerator(
        &mut self,
        member: MemberId,
        name: &str,
        place: (ClassId, Span),
    ) -> Option<Expression> {
        let MemberKind::Enum { enumerators, .. } =
            &self.compilation.program.member(member).node?.kind
        else {
            return None;
        };
        let position = enumerators.items.iter().position(|enumerator| enumerator.name == name)?;
        let stated = enumerators.items[..=position]
            .iter()
            .rev()
            .enumerate()
            .find_map(|(steps, enumerator)| Some((steps, enumerator.value.as_ref()?)));
        let Some((steps, value)) = stated else {
            return Some(Expression::integer(position as i64, place.1));
        };
        // One value of an enum may follow from another, so the enum itself is no cycle.
        let open = self.open.iter().filter(|open| **open == member).count();
        let hidden = (open <= enumerators.items.len())
            .then(|| self.open.extract_if(.., |open| *open == member).count());
        self.nodes += MOST_NODES / MAX_CHAIN * usize::from(open > 0);
        let start = self.moved(member, value, place);
        self.open.extend(std::iter::repeat_n(member, hidden.unwrap_or_default()));
        Some(match (integer(&start).and_then(|start| start.checked_add(steps as i64)), steps) {
            (_, 0) => start,
            (Some(sum), _) => Expression::integer(sum, place.1),
            (None, _) => build::binary(
                start,
                BinaryOperator::Add,
                Expression::integer(steps as i64, place.1),
            ),
        })
    }

    fn value_of(&mut self, expression: &Expression) -> Option<Expression> {
        let (compilation, fact) = (self.compilation, self.facts.get(expression.id));
        let (program, place @ (class, span)) =
            (compilation.program, (self.destination.unwrap_or(fact.place.class), expression.span));
        let (ExpressionKind::Name(name) | ExpressionKind::Member { name, .. }) = &expression.kind
        else {
            return None;
        };
        match (fact.symbol, &fact.ty) {
            (Symbol::Local(local), _) => Some(relocated(self.locals.get(&local)?.clone(), span)),
            (Symbol::Enumerator, Ty::Enum(EnumId::Script(owner)))
                if compilation.inlines(*owner) =>
            {
                self.enumerator(*owner, name, place)
            }
            (Symbol::Enumerator, _) if expression.as_name().is_some() && !self.open.is_empty() => {
                self.enumerator(fact.place.member?, name, place)
            }
            (Symbol::Member(member), _)
                if compilation.inlines(member)
                    || self.destination.is_some() && program.member(member).role.is_constant() =>
            {
                let info = program.member(member);
                match (&info.node?.kind, &fact.ty) {
                    (MemberKind::Enum { name: None, .. }, _) => {
                        self.enumerator(member, name, place)
                    }
                    (MemberKind::Enum { enumerators, .. }, _) => {
                        let entry = |enumerator: &Enumerator| {
                            let value = self.enumerator(member, &enumerator.name, place)?;
                            Some(Entry {
                                key: Expression::string(enumerator.name.as_str(), span),
                                value,
                                span,
                                trivia: Trivia::default(),
                            })
                        };
                        let entries: Vec<_> = enumerators.items.iter().filter_map(entry).collect();
                        let kind = ExpressionKind::Dictionary {
                            entries: entries.into(),
                            lua_style: false,
                        };
                        Some(read_only(Expression::new(kind, span)))
                    }
                    (_, Ty::Meta(named)) if named.is_object() => {
                        spelling::class_value(program, class, named, span)
                    }
                    (MemberKind::Constant(constant), _) => {
                        let value = self.moved(member, constant.value.as_ref()?, place);
                        Some(self.frozen(
                            value,
                            constant,
                            compilation.facts(program.class(info.class).file),
                            class,
                        ))
                    }
                    _ => None,
                }
            }
            // Moved code may leave the scope of a static function or of the engine's constant.
            (Symbol::Member(_) | Symbol::Engine(..), _) if expression.as_name().is_some() => {
                let found = program.lookup(
                    Language::GdScript,
                    Place::of(self.destination?),
                    name,
                    fact.is_callee,
                );
                let owner = match fact.symbol {
                    _ if found.symbol == fact.symbol => return None,
                    Symbol::Member(member) => Ty::Script(program.member(member).class),
                    Symbol::Engine(owner, _) => Ty::Engine(owner),
                    _ => return None,
                };
                Some(spelling::class_value(program, class, &owner, span)?.member(name.clone()))
            }
            _ => None,
        }
    }
}

impl Visitor for Inliner<'_, '_, '_> {
    fn block(&mut self, block: &mut Block) {
        for statement in &mut block.items {
            let is_inlined = matches!(&statement.kind, StatementKind::Constant(constant) if self.compilation.inlines_value(self.file, constant));
            let written = if let StatementKind::Constant(constant) = &statement.kind {
                Some(constant.clone())
            } else {
                None
            };
            self.statement(statement);
            if let (StatementKind::Constant(constant), Some(written), true) =
                (&mut statement.kind, written, is_inlined)
            {
                let value = constant.value.take().unwrap_or_default();
                self.locals.insert(
                    constant.id,
                    self.frozen(
                        value,
                        &written,
                        self.facts,
                        self.facts.get(constant.id).place.class,
                    ),
                );
            }
        }
        build::remove_where(
            block,
            |statement| matches!(&statement.kind, StatementKind::Constant(constant) if constant.value.is_none()),
        );
    }

    fn expression(&mut self, expression: &mut Expression) {
        self.nodes += usize::from(self.destination.is_some());
        let program = self.compilation.program;
        if let Some(value) = self.value_of(expression) {
            if each::any(expression, |part| {
                matches!(part.kind, ExpressionKind::Call { .. })
                    && part.arguments_of("preload").is_none()
            }) {
                self.failures.push((
                    expression.span,
                    "GDCC has no constants, and without this one the call before it would be lost",
                ));
            }
            if self.destination.is_none() {
                each::expressions(&value, |_| self.nodes += 1);
            }
            return expression.replace_with(value);
        }
        let fact = self.facts.get(expression.id);
        let class = self.destination.unwrap_or(fact.place.class);
        match &mut expression.kind {
            // The class's name may be gone, and no ancestor can stand in for it here.
            ExpressionKind::Test { value, target, .. } | ExpressionKind::Cast { value, target }
                if spelling::is_nameless(program, class, &self.facts.get(target.id).ty) =>
            {
                self.expression(value);
                let (value, span) = (std::mem::take(&mut **value), expression.span);
                let named =
                    spelling::class_value(program, class, &self.facts.get(target.id).ty, span);
                match named.filter(|_| matches!(expression.kind, ExpressionKind::Test { .. })) {
                    Some(named) => {
                        expression.kind =
                            build::call("is_instance_of", vec![value, named], span).kind
                    }
                    None => self
                        .failures
                        .push((span, "without a constant, this script has no name for the class")),
                }
            }
            ExpressionKind::Call { callee, arguments }
                if callee.as_name().is_some_and(|name| name == "preload") =>
            {
                rewrite::walk_expressions(self, &mut arguments.items);
                // Only `preload` takes a path from the script's own folder.
                for argument in &mut arguments.items {
                    let path = argument.as_string().filter(|path| !path.contains("://")).and_then(
                        |path| program.settings.resolve(program.file(self.file).script, path),
                    );
                    path.into_iter().for_each(|path| {
                        argument.kind =
                            Expression::string(program.settings.resource_path(&path), argument.span)
                                .kind
                    });
                }
            }
            _ => rewrite::walk_expression(self, expression),
        }
    }

    fn written_type(&mut self, written: &mut Type) {
        let (compilation, fact) = (self.compilation, self.facts.get(written.id));
        let class = self.destination.unwrap_or(fact.place.class);
        let is_renamed = match (&fact.ty, &written.kind) {
            (Ty::Enum(_), _) => compilation.forbids(Restriction::Enum),
            (Ty::Engine(_) | Ty::Script(_), TypeKind::Named { path, .. }) => {
                path.len() > 1
                    || self.destination.is_some()
                    || !matches!(fact.symbol, Symbol::EngineClass(_) | Symbol::Class(_))
            }
            _ => false,
        };
        let is_lost =
            fact.ty == Ty::Foreign && matches!(fact.symbol, Symbol::Member(_) | Symbol::Local(_));
        match spelling::written(compilation.program, class, &fact.ty, written.span)
            .filter(|_| is_renamed)
        {
            Some(renamed) => written.kind = renamed.kind,
            None if is_lost => {
                self.failures.push((written.span, "gdts cannot tell what type this constant names"))
            }
            None if fact.ty.is_container()
                && spelling::is_nameless(compilation.program, class, &fact.ty) =>
            {
                self.failures.push((
                    written.span,
                    "without a constant, this script has no name for the class of the elements",
                ));
            }
            None => rewrite::walk_type(self, written),
        }
    }
}

/// Marks each literal that a constant's value is or holds.
fn freeze(value: &mut Expression) {
    match &mut value.kind {
        ExpressionKind::Array(items) => items.items.iter_mut().for_each(freeze),
        ExpressionKind::Dictionary { entries, .. } => {
            entries.items.iter_mut().for_each(|entry| freeze(&mut entry.value))
        }
        ExpressionKind::Cast { value: inner, target } if matches!(&target.kind, TypeKind::Named { path, .. } if *path == ["Array"] || *path == ["Dictionary"]) =>
        {
            freeze(inner);
            if let ExpressionKind::ReadOnly(value) = &mut inner.kind {
                **inner = std::mem::take(value);
            }
        }
        _ => return,
    }
    value.wrap(read_only);
}

fn read_only(literal: Expression) -> Expression {
    let span = literal.span;
    Expression::new(ExpressionKind::ReadOnly(Box::new(literal)), span)
}

/// Without its comments and its layout, and with every node at one place.
fn relocated(mut value: Expression, span: Span) -> Expression {
    walk::expressions(&mut value, |part| {
        (part.id, part.span, part.trivia) = (NodeId::NONE, span, Trivia::default());
        if let ExpressionKind::Call { arguments: list, .. } | ExpressionKind::Array(list) =
            &mut part.kind
        {
            *list = std::mem::take(&mut list.items).into();
        }
    });
    walk::written_types(&mut value, |written| (written.id, written.span) = (NodeId::NONE, span));
    value
}

pub fn integer(value: &Expression) -> Option<i64> {
    match &value.kind {
        ExpressionKind::Number { digits, is_float: false } => digits.replace('_', "").parse().ok(),
        ExpressionKind::Unary { operator: UnaryOperator::Negate, operand, .. } => {
            integer(operand)?.checked_neg()
        }
        _ => None,
    }
}
