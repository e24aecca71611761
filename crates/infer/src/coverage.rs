//! How much of a TypeScript file has a type, and which declarations the rest comes from.

use gdts_core_ir::read::{self, Visitor};
use gdts_core_ir::*;
use gdts_sema::{Facts, FileId, Program, Role, Symbol, Ty};
use rustc_hash::FxHashMap;

/// A declaration, by its file and where its name starts.
pub type Source = (FileId, u32, Name);

#[derive(Default)]
pub struct Coverage {
    /// The uses of variables and of instances' properties.
    pub uses: usize,
    pub typed: usize,
    /// How many of the others come from each declaration.
    pub untyped: FxHashMap<Source, usize>,
}

pub fn coverage(program: &Program, file: FileId, facts: &Facts) -> Coverage {
    let mut count =
        Count { program, file, facts, locals: FxHashMap::default(), coverage: Coverage::default() };
    count.class(&program.file(file).module.class);
    count.coverage
}

struct Count<'p, 'a> {
    program: &'p Program<'a>,
    file: FileId,
    facts: &'p Facts,
    locals: FxHashMap<NodeId, Source>,
    coverage: Coverage,
}

fn says_little(ty: &Ty) -> bool {
    ty.is_dynamic() || ty.without_null().is_container() && !ty.without_null().has_element_type()
}

impl Count<'_, '_> {
    /// The declaration that would give the value a type, if it had one.
    fn source(&self, mut value: &Expression) -> Option<Source> {
        loop {
            value = match (&value.kind, self.facts.symbol(value)) {
                (_, Symbol::Local(local)) => return self.locals.get(&local).cloned(),
                (_, Symbol::Member(member)) => {
                    let info = self.program.member(member);
                    return Some((
                        self.program.class(info.class).file,
                        info.node?.name_span().start,
                        info.name.clone(),
                    ));
                }
                (ExpressionKind::Binary { left, right, .. }, _) => {
                    if says_little(self.facts.ty(left)) { left } else { right }
                }
                (ExpressionKind::Call { callee: inner, .. } | ExpressionKind::Await(inner), _) => {
                    inner
                }
                (
                    ExpressionKind::Member { object: inner, .. }
                    | ExpressionKind::Index { object: inner, .. }
                    | ExpressionKind::Unary { operand: inner, .. }
                    | ExpressionKind::Assertion { value: inner, .. },
                    _,
                ) if says_little(self.facts.ty(inner)) => inner,
                _ => return None,
            };
        }
    }

    fn declare(&mut self, variable: &Variable, value: Option<&Expression>) {
        let source =
            value.filter(|_| variable.declared.is_none()).and_then(|value| self.source(value));
        self.locals.insert(
            variable.id,
            source.unwrap_or_else(|| (self.file, variable.span.start, variable.name.clone())),
        );
    }
}

impl Visitor for Count<'_, '_> {
    fn variable(&mut self, variable: &Variable) {
        read::walk_variable(self, variable);
        self.declare(variable, variable.value.as_ref());
    }

    fn statement(&mut self, statement: &Statement) {
        let StatementKind::For { variable, iterable, body } = &statement.kind else {
            return read::walk_statement(self, statement);
        };
        self.expression(iterable);
        self.declare(variable, Some(iterable));
        self.block(body);
    }

    fn expression(&mut self, expression: &Expression) {
        read::walk_expression(self, expression);
        let fact = self.facts.get(expression.id);
        let is_use = match (&expression.kind, fact.symbol) {
            (ExpressionKind::Member { .. }, Symbol::Member(member)) => matches!(
                self.program.member(member).role,
                Role::Field { is_static: false } | Role::Signal | Role::Method { is_static: false }
            ),
            (ExpressionKind::Member { object, .. }, _) => {
                !matches!(self.facts.ty(object), Ty::Meta(_))
            }
            (_, symbol) => matches!(symbol, Symbol::Local(_)),
        };
        if is_use && !fact.is_callee {
            self.coverage.uses += 1;
            if !fact.ty.is_dynamic() {
                self.coverage.typed += 1;
            } else if let Some(source) = self.source(expression) {
                *self.coverage.untyped.entry(source).or_default() += 1;
            }
        }
    }
}
