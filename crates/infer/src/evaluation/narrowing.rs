//! What the tests and assignments above a use say about a local or a field of `self`.

use gdts_core_ir::*;
use gdts_sema::{Symbol, Ty};

use super::{Evaluation, Seen};
use crate::cells::Cell;
use crate::uses::Use;
use crate::value::Value;

/// Keeps a long function from taking quadratic time.
const MOST_KNOWN: usize = 64;

#[derive(Clone, PartialEq)]
enum Knowledge {
    Present,
    /// It passed `is` for one of these.
    Is(Vec<Ty>),
    IsNot(Ty),
    /// `typeof` has told its kind, from which `tsc` learns nothing.
    Kind(Ty),
}

#[derive(Clone, Default)]
pub struct Flow {
    known: Vec<(Cell, Knowledge)>,
    is_dead: bool,
}

impl Flow {
    pub fn dead() -> Self {
        Self { is_dead: true, ..Self::default() }
    }

    fn with(mut self, cell: Option<Cell>, knowledge: Knowledge) -> Self {
        let fact = cell.map(|cell| (cell, knowledge));
        self.known.extend(
            fact.filter(|fact| self.known.len() < MOST_KNOWN && !self.known.contains(fact)),
        );
        self
    }

    /// What holds where two ways meet.
    pub fn merge(self, other: Self) -> Self {
        if self.is_dead || other.is_dead {
            return if self.is_dead { other } else { self };
        }
        let both = |(cell, own): (Cell, Knowledge)| {
            let mut others = other
                .known
                .iter()
                .filter(|(known, _)| *known == cell)
                .map(|(_, knowledge)| knowledge);
            let shared = others.find_map(|knowledge| match (&own, knowledge) {
                _ if own == *knowledge => Some(own.clone()),
                (Knowledge::Is(left), Knowledge::Is(right))
                    if left.len() + right.len() <= MOST_KNOWN =>
                {
                    Some(Knowledge::Is([left.as_slice(), right].concat()))
                }
                _ => None,
            })?;
            Some((cell, shared))
        };
        Self { known: self.known.into_iter().filter_map(both).collect(), is_dead: false }
    }

    /// A lambda has copies of the locals, and runs when the fields may have changed.
    pub fn in_lambda(&self) -> Self {
        let known = self.known.iter().filter(|(cell, _)| !matches!(cell, Cell::Field(_)));
        Self { known: known.cloned().collect(), is_dead: false }
    }
}

impl Evaluation<'_, '_> {
    /// The cell of an expression that can be narrowed. Godot's analyzer narrows nothing.
    pub fn path(&self, expression: &Expression) -> Option<Cell> {
        let is_own = match &expression.kind {
            ExpressionKind::Member { object, .. } => object.is_this(),
            kind => matches!(kind, ExpressionKind::Name(_)),
        };
        if !is_own || self.world.is_proving {
            return None;
        }
        match self.facts.symbol(expression) {
            Symbol::Local(local) => Some(self.locals.get(&local)?.slot.cell.clone()),
            Symbol::Member(member) => Some(Cell::Field(member)),
            _ => None,
        }
    }

    pub fn forget(&mut self, cell: &Cell) {
        self.flow.known.retain(|(known, _)| known != cell);
    }

    pub fn assigned(&mut self, cell: &Cell, value: &Value) {
        self.forget(cell);
        if !value.may_be_null() && !self.world.is_proving {
            self.flow = std::mem::take(&mut self.flow).with(Some(cell.clone()), Knowledge::Present);
        }
    }

    pub fn enter_loop(&mut self, body: &Block) {
        if !self.flow.known.is_empty() {
            each::statements(body, |statement| {
                if let StatementKind::Assign { target, .. } = &statement.kind {
                    self.path(target).iter().for_each(|cell| self.forget(cell));
                }
            });
        }
    }

    pub fn narrowed(&mut self, expression: &Expression, mut seen: Seen) -> Seen {
        let Some(cell) = (!self.flow.known.is_empty()).then(|| self.path(expression)).flatten()
        else {
            return seen;
        };
        let known: Vec<_> = self
            .flow
            .known
            .iter()
            .filter(|(known, _)| *known == cell)
            .map(|(_, knowledge)| knowledge.clone())
            .collect();
        for knowledge in known {
            match knowledge {
                Knowledge::Present => seen.value = seen.value.filtered(|atom| !atom.is_null()),
                Knowledge::Is(types) => {
                    seen = types
                        .iter()
                        .fold(Value::default(), |all, ty| all.with(&self.passing(&seen.value, ty)))
                        .into()
                }
                Knowledge::Kind(ty) => seen.value = self.passing(&seen.value, &ty),
                Knowledge::IsNot(tested) => {
                    self.note(&seen, Use::Excluded(tested.clone()));
                    seen.value = seen
                        .value
                        .filtered(|atom| !atom.ty().is_some_and(|ty| self.passes(&ty, &tested)));
                }
            }
        }
        seen
    }

    fn passes(&self, ty: &Ty, tested: &Ty) -> bool {
        self.program.inherits(&ty.erased(), tested)
            || tested.built_in_name().is_some_and(|name| ty.built_in_name() == Some(name))
    }

    /// What a value can be once it has passed a test, or a cast to a class.
    pub fn passing(&self, value: &Value, tested: &Ty) -> Value {
        let mut passing = Value::of(tested);
        if tested.is_container() && !value.is_open || tested.is_class() {
            let exact =
                value.present().filter(|atom| atom.ty().is_some_and(|ty| self.passes(&ty, tested)));
            exact.for_each(|atom| passing.add(atom.clone()));
        }
        passing
    }

    /// Evaluates a condition, and returns what holds if it is true and if it is false.
    pub fn condition(&mut self, condition: &Expression) -> [Flow; 2] {
        use BinaryOperator::{And, Equal, NotEqual, Or};
        let before = self.flow.clone();
        let outcomes = match &condition.kind {
            ExpressionKind::Unary { operator: UnaryOperator::Not, operand, .. } => {
                let [truthy, falsy] = self.condition(operand);
                [falsy, truthy]
            }
            ExpressionKind::Binary { operator: operator @ (And | Or), left, right, .. } => {
                let [truthy, falsy] = self.condition(left);
                let decided;
                (self.flow, decided) =
                    if *operator == And { (truthy, falsy) } else { (falsy, truthy) };
                let [truthy, falsy] = self.condition(right);
                if *operator == And {
                    [truthy, falsy.merge(decided)]
                } else {
                    [truthy.merge(decided), falsy]
                }
            }
            ExpressionKind::Binary {
                operator: operator @ (Equal | NotEqual), left, right, ..
            } => {
                let [equal, unequal] = self.comparison(*operator, left, right);
                if *operator == Equal { [equal, unequal] } else { [unequal, equal] }
            }
            ExpressionKind::Test { value, target, .. } => {
                let (seen, tested) = (self.expression(value), self.facts.get(target.id).ty.clone());
                self.note(&seen, Use::TypeTest);
                self.suspect_unless(|this| {
                    seen.value.types().iter().all(|ty| {
                        this.passes(ty, &tested) && !tested.has_element_type()
                            || this.program.inherits(&tested, ty)
                    })
                });
                let cell = self.path(value).filter(|_| !tested.is_dynamic());
                let passed = before
                    .clone()
                    .with(cell.clone(), Knowledge::Present)
                    .with(cell.clone(), Knowledge::Is(vec![tested.clone()]));
                [passed, before.clone().with(cell, Knowledge::IsNot(tested))]
            }
            _ => {
                let seen = self.expression(condition);
                self.note(&seen, Use::Condition);
                let tested = condition.argument_of("is_instance_valid").unwrap_or(condition);
                [before.clone().with(self.path(tested), Knowledge::Present), before.clone()]
            }
        };
        self.flow = before;
        outcomes
    }

    fn comparison(
        &mut self,
        operator: BinaryOperator,
        left: &Expression,
        right: &Expression,
    ) -> [Flow; 2] {
        let (subject, other) =
            if matches!(left.kind, ExpressionKind::Null) { (right, left) } else { (left, right) };
        let (seen, given) = (self.expression(subject), self.expression(other));
        if matches!(other.kind, ExpressionKind::Null) {
            self.note(&seen, Use::NullTest);
            return [
                self.flow.clone(),
                self.flow.clone().with(self.path(subject), Knowledge::Present),
            ];
        }
        self.operation(operator, &seen, &given, left.id);
        self.kind_test(subject, other)
    }

    /// What holds if `typeof(value)` is the constant `label`, and if it is not.
    pub fn kind_test(&self, subject: &Expression, label: &Expression) -> [Flow; 2] {
        let kind = || {
            let (cell, constant) = (self.path(subject.argument_of("typeof")?)?, label.as_name()?);
            let class = self
                .program
                .api
                .classes()
                .iter()
                .find(|class| class.is_value && class.type_constant() == *constant)?;
            Some((cell, self.program.instance(class)))
        };
        let equal = kind().map_or_else(
            || self.flow.clone(),
            |(cell, ty)| self.flow.clone().with(Some(cell), Knowledge::Kind(ty)),
        );
        [equal, self.flow.clone()]
    }

    pub fn is_test(expression: &Expression) -> bool {
        use BinaryOperator::{And, Equal, NotEqual, Or};
        matches!(
            expression.kind,
            ExpressionKind::Unary { operator: UnaryOperator::Not, .. }
                | ExpressionKind::Binary { operator: And | Or | Equal | NotEqual, .. }
                | ExpressionKind::Test { .. }
        )
    }
}
