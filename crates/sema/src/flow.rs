//! What `tsc` concludes about a variable from the tests and assignments above it.
//!
//! That helps after `instanceof` and tests for `null`. It also hurts, since `tsc` goes on believing
//! it across calls that change the variable, and then refuses code that is right.

use gdts_core_ir::read::{self, Visitor};
use gdts_core_ir::*;

use smol_str::SmolStrBuilder;

use crate::body::Analyzer;
use crate::{EnumId, Language, Role, Symbol, Ty};

/// To `tsc` each case runs on into the next, so a long `switch` would take quadratic time.
const MOST_LITERALS: usize = 100;

/// Each link of a chain is a path, so following them all would take quadratic time.
const LONGEST_PATH: usize = 32;

#[derive(Clone, Default)]
pub(crate) struct Knowledge {
    pub ty: Option<Ty>,
    /// The value is one of these literals.
    pub only: Option<Vec<Name>>,
    pub excluded: Vec<Name>,
}

#[derive(Clone, Default)]
pub(crate) struct Flow {
    /// By the text of a path such as `this.target`.
    pub known: Vec<(Name, Knowledge)>,
    pub is_dead: bool,
}

fn path(expression: &Expression) -> Option<Name> {
    fn write(expression: &Expression, path: &mut SmolStrBuilder, depth: usize) -> Option<()> {
        let depth = depth.checked_sub(1)?;
        match &expression.kind {
            ExpressionKind::Name(name) => path.push_str(name),
            ExpressionKind::This => path.push_str("this"),
            ExpressionKind::Assertion { value, target: None } => write(value, path, depth)?,
            ExpressionKind::Member { object, name, .. } => {
                write(object, path, depth)?;
                path.push('.');
                path.push_str(name);
            }
            ExpressionKind::Index { object, index } => {
                write(object, path, depth)?;
                path.push('.');
                match &index.kind {
                    ExpressionKind::Text { value, .. } => path.push_str(value),
                    ExpressionKind::Number { digits, .. } => path.push_str(digits),
                    _ => {
                        path.push('[');
                        write(index, path, depth)?;
                        path.push(']');
                    }
                }
            }
            _ => return None,
        }
        Some(())
    }
    let mut path = SmolStrBuilder::new();
    write(expression, &mut path, LONGEST_PATH).map(|()| path.finish())
}

impl Flow {
    pub fn dead() -> Self {
        Self { is_dead: true, ..Self::default() }
    }

    fn get(&self, expression: &Expression) -> Option<&Knowledge> {
        // Most expressions can be ruled out by their last name alone.
        if let ExpressionKind::Name(name) | ExpressionKind::Member { name, .. } = &expression.kind {
            self.known.iter().find(|(known, _)| known.ends_with(name.as_str()))?;
        }
        let path = (!self.known.is_empty()).then(|| path(expression))??;
        self.known.iter().find(|(known, _)| *known == path).map(|(_, knowledge)| knowledge)
    }

    pub fn learn(&mut self, path: Option<Name>, change: impl FnOnce(&mut Knowledge)) {
        // `tsc` learns nothing in code that it thinks unreachable. The limit keeps a long function
        // from taking quadratic time.
        let Some(path) = path.filter(|_| !self.is_dead && self.known.len() < 200) else { return };
        let position =
            self.known.iter().position(|(known, _)| *known == path).unwrap_or_else(|| {
                self.known.push((path, Knowledge::default()));
                self.known.len() - 1
            });
        change(&mut self.known[position].1);
    }

    fn forget(&mut self, path: &str) {
        let depends = |known: &str| {
            known.strip_prefix(path).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        self.known.retain(|(known, _)| {
            !depends(known)
                && !known.split('[').skip(1).any(|key| depends(key.trim_end_matches(']')))
        });
    }

    /// What holds where two ways meet.
    pub fn merge(self, other: Self) -> Self {
        if self.is_dead || other.is_dead {
            return if self.is_dead { other } else { self };
        }
        let both = |(path, mut own): (Name, Knowledge)| {
            let (_, other) = other.known.iter().find(|(known, _)| *known == path)?;
            let excludes = |side: &Knowledge, literal| {
                side.excluded.contains(literal)
                    || side.only.as_ref().is_some_and(|only| !only.contains(literal))
            };
            own.excluded = own
                .excluded
                .iter()
                .chain(&other.excluded)
                .filter(|literal| excludes(&own, literal) && excludes(other, literal))
                .cloned()
                .collect();
            own.ty = own.ty.zip(other.ty.clone()).map(|types| Ty::union([types.0, types.1]));
            own.only =
                own.only.zip(other.only.clone()).map(|literals| [literals.0, literals.1].concat());
            for literals in own.only.iter_mut().chain([&mut own.excluded]) {
                literals.sort();
                literals.dedup();
            }
            own.only.take_if(|only| only.len() > MOST_LITERALS);
            Some((path, own))
        };
        Self { known: self.known.into_iter().filter_map(both).collect(), is_dead: false }
    }

    /// Forgets what a loop's body assigns to.
    pub fn enter_loop(&mut self, statement: &Statement) {
        struct Assigned<'flow>(&'flow mut Flow);
        impl Visitor for Assigned<'_> {
            fn statement(&mut self, statement: &Statement) {
                if let StatementKind::Assign { target, .. } = &statement.kind {
                    path(target).iter().for_each(|path| self.0.forget(path));
                }
                read::walk_statement(self, statement);
            }
            fn expression(&mut self, _: &Expression) {}
        }
        if !self.known.is_empty() {
            Assigned(self).statement(statement);
        }
    }
}

impl Analyzer<'_, '_> {
    /// In a function, `tsc` keeps only what it knows of locals, and only if they are not assigned
    /// later. Of the others, this keeps what would cause an error if it were missed.
    pub fn flow_into_function(&mut self) -> Flow {
        let keeps = |(path, knowledge): &&(Name, Knowledge)| {
            self.facts.local(self.place, path).is_some_and(|local| {
                self.facts.get(local).ty.is_dynamic()
                    || matches!(knowledge.ty, None | Some(Ty::Never | Ty::Null))
                    || self.evolving.captures.keeps_narrowing(local)
            })
        };
        Flow { known: self.flow.known.iter().filter(keeps).cloned().collect(), is_dead: false }
    }

    pub fn narrowed(&self, expression: &Expression, declared: Ty) -> Ty {
        let Some(narrow) = self.flow.get(expression).and_then(|knowledge| knowledge.ty.clone())
        else {
            return declared;
        };
        // `tsc` follows a variable index only if nothing assigns to it.
        let is_certain = !path(expression).is_some_and(|path| path.contains('['));
        if is_certain || declared.is_dynamic() || matches!(narrow, Ty::Never | Ty::Null) {
            narrow
        } else {
            declared
        }
    }

    /// The text of a value that `tsc` gives a type of its own.
    fn literal(&self, expression: &Expression) -> Option<Name> {
        let is_primitive = |ty: &Ty| ty.is_numeric() || ty.is_text() || *ty == Ty::BOOL;
        if let [only] = self.facts.literals(expression) {
            return Some(only.clone());
        }
        match (&expression.kind, self.facts.symbol(expression)) {
            (ExpressionKind::Number { digits, .. }, _) => {
                Some(digits.trim_end_matches(".0").into())
            }
            (ExpressionKind::Text { value, kind: TextKind::String, .. }, _) => {
                Some(format!("'{value}").into())
            }
            (ExpressionKind::Bool(value), _) => Some(value.to_string().into()),
            (ExpressionKind::Unary { operator: UnaryOperator::Negate, operand, .. }, _)
                if matches!(operand.kind, ExpressionKind::Number { .. }) =>
            {
                Some(format!("-{}", self.literal(operand)?).into())
            }
            (ExpressionKind::Name(name) | ExpressionKind::Member { name, .. }, symbol)
                if is_primitive(self.facts.ty(expression)) =>
            {
                let is_constant = match symbol {
                    Symbol::Enumerator => true,
                    Symbol::Local(local) => self.constants.contains(&local),
                    Symbol::Member(member) => match (
                        self.program.member(member).role,
                        self.program.member(member).node.map(|node| &node.kind),
                    ) {
                        (Role::Constant, Some(MemberKind::Constant(constant))) => constant
                            .declared
                            .as_ref()
                            .is_none_or(|declared| matches!(declared.kind, TypeKind::OfValue)),
                        (role, _) => role == Role::EnumValue,
                    },
                    _ => false,
                };
                is_constant.then(|| name.clone())
            }
            _ => None,
        }
    }

    /// Records a comparison whose answer `tsc` may think it knows.
    pub fn compare(
        &mut self,
        comparison: NodeId,
        subject: &Expression,
        other: &Expression,
    ) -> [Flow; 2] {
        let [mut equal, mut unequal] = [self.flow.clone(), self.flow.clone()];
        let ty = self.facts.exact(subject.id).clone();
        if let Some((object, types)) =
            self.literal(other).and_then(|literal| self.split_by_tag(subject, &literal))
        {
            for (outcome, ty) in [&mut equal, &mut unequal].into_iter().zip(types) {
                outcome.learn(path(object), |known| known.ty = Some(ty));
            }
        }
        if ty.is_dynamic() {
            return [equal, unequal];
        }
        if matches!(other.kind, ExpressionKind::Null) {
            equal.learn(path(subject), |known| {
                known.ty = Some(if ty.is_nullable() { Ty::Null } else { Ty::Never })
            });
            unequal.learn(path(subject), |known| {
                known.ty = Some(ty.filtered(|part| *part != Ty::Null))
            });
        } else if let Some(literal) = self.literal(other) {
            let is_ruled_out = self.flow.get(subject).is_some_and(|known| {
                known.excluded.contains(&literal)
                    || known.only.as_ref().is_some_and(|only| !only.contains(&literal))
            });
            let is_foreign = ty.is_script_enum() && *self.facts.ty(other) != ty;
            if is_ruled_out || is_foreign || self.is_one_of_literals(subject) {
                // It will be written with a helper, from which `tsc` learns nothing.
                self.facts.settled.insert(comparison);
                return [equal, unequal];
            }
            equal.learn(path(subject), |known| known.only = Some(vec![literal.clone()]));
            // Only a union type can lose a member.
            let held = self.facts.literals(subject);
            if ty.is_script_enum() || ty == Ty::BOOL || !held.is_empty() {
                unequal.learn(path(subject), |known| {
                    known.excluded.push(literal);
                    if !held.is_empty() && held.iter().all(|one| known.excluded.contains(one)) {
                        known.ty = Some(Ty::Never);
                    }
                });
            }
        } else if let [own @ [_, ..], others @ [_, ..]] =
            [subject, other].map(|side| self.facts.literals(side))
            && !own.iter().any(|literal| others.contains(literal))
        {
            self.facts.settled.insert(comparison);
        }
        [equal, unequal]
    }

    fn is_one_of_literals(&self, expression: &Expression) -> bool {
        match &expression.kind {
            ExpressionKind::Conditional { then, otherwise, .. } => {
                self.is_one_of_literals(then) && self.is_one_of_literals(otherwise)
            }
            _ => self.literal(expression).is_some(),
        }
    }

    /// Infers a condition, and returns what holds if it is true and if it is false.
    pub fn branch(&mut self, condition: &Expression) -> [Flow; 2] {
        use BinaryOperator::{And, Equal, NotEqual, Or};
        let outcomes = match &condition.kind {
            _ if !self.sees_as_tsc() => {
                self.infer(condition);
                return Default::default();
            }
            ExpressionKind::Unary { operator: UnaryOperator::Not, operand, .. } => {
                let [truthy, falsy] = self.branch(operand);
                [falsy, truthy]
            }
            ExpressionKind::Binary { operator: operator @ (And | Or), left, right, .. } => {
                let [truthy, falsy] = self.branch(left);
                let decided;
                (self.flow, decided) =
                    if *operator == And { (truthy, falsy) } else { (falsy, truthy) };
                let [truthy, falsy] = self.branch(right);
                if *operator == And {
                    [truthy, falsy.merge(decided)]
                } else {
                    [truthy.merge(decided), falsy]
                }
            }
            ExpressionKind::Binary {
                operator: operator @ (Equal | NotEqual), left, right, ..
            } => {
                self.infer(left);
                self.infer(right);
                let is_reversed =
                    matches!(left.kind, ExpressionKind::Null) || self.literal(left).is_some();
                let [equal, unequal] = if is_reversed {
                    self.compare(condition.id, right, left)
                } else {
                    self.compare(condition.id, left, right)
                };
                if *operator == Equal { [equal, unequal] } else { [unequal, equal] }
            }
            _ => {
                self.infer(condition);
                return self.test(condition);
            }
        };
        self.record(condition.id, Symbol::Unresolved, Ty::BOOL, false);
        outcomes
    }

    /// The outcomes of a type test, or of a value that stands as a condition.
    fn test(&mut self, condition: &Expression) -> [Flow; 2] {
        let mut outcomes = [self.flow.clone(), self.flow.clone()];
        self.narrow_by_constant(condition, &mut outcomes);
        if let Some((value, types)) = self.split_by_test(condition) {
            for (outcome, ty) in outcomes.iter_mut().zip(types) {
                outcome.learn(path(value), |known| known.ty = Some(ty));
            }
        }
        let (subject, types) = match &condition.kind {
            ExpressionKind::Bool(value) => {
                return if *value {
                    [self.flow.clone(), Flow::dead()]
                } else {
                    [Flow::dead(), self.flow.clone()]
                };
            }
            ExpressionKind::Test { value, target, .. } => {
                let (ty, target) = (self.facts.exact(value.id), &self.facts.get(target.id).ty);
                let passes = |part: &Ty| !part.is_dynamic() && self.program.fits(part, target);
                match ty {
                    _ if target.is_dynamic() || *ty == Ty::Never => return outcomes,
                    _ if ty.is_dynamic() => (&**value, [Some(target.clone()), None]),
                    _ => {
                        let passing =
                            Some(ty.filtered(passes)).filter(|passing| *passing != Ty::Never);
                        (
                            &**value,
                            [
                                passing.or(Some(target.clone())),
                                Some(ty.filtered(|part| !passes(part))),
                            ],
                        )
                    }
                }
            }
            _ => {
                let ty = self.facts.exact(condition.id);
                // To `tsc`, an enum that is false is its value 0, and one that is true any other.
                if let Some(zero) = self.zero_of(ty) {
                    outcomes[0].learn(path(condition), |known| known.excluded.push(zero.clone()));
                    outcomes[1].learn(path(condition), |known| known.only = Some(vec![zero]));
                }
                if *ty == Ty::BOOL {
                    for (outcome, literal) in outcomes.iter_mut().zip(["true", "false"]) {
                        outcome.learn(path(condition), |known| {
                            known.only = Some(vec![literal.into()])
                        });
                    }
                }
                let can_be_falsy = |part: &Ty| {
                    part.is_numeric()
                        || part.is_text()
                        || part.is_dynamic()
                        || [Ty::BOOL, Ty::Null].contains(part)
                };
                if ty.is_dynamic()
                    || ty.parts().iter().all(|part| can_be_falsy(part) && *part != Ty::Null)
                {
                    return outcomes;
                }
                (
                    condition,
                    [Some(ty.filtered(|part| *part != Ty::Null)), Some(ty.filtered(can_be_falsy))],
                )
            }
        };
        for (outcome, ty) in outcomes.iter_mut().zip(types).filter(|(_, ty)| ty.is_some()) {
            outcome.learn(path(subject), |known| known.ty = ty);
        }
        outcomes
    }

    /// The name of a script enum's value 0, as far as its literals tell.
    fn zero_of(&self, ty: &Ty) -> Option<Name> {
        let Ty::Enum(EnumId::Script(member)) = ty else { return None };
        let MemberKind::Enum { enumerators, .. } = &self.program.member(*member).node?.kind else {
            return None;
        };
        let mut next = Some(0_i64);
        let zero = enumerators.items.iter().find(|enumerator| {
            let own = enumerator.value.as_ref().map_or(next, Expression::as_integer);
            next = own.and_then(|own| own.checked_add(1));
            own == Some(0)
        });
        // Where none is, nothing can equal the value.
        Some(zero.map(|zero| zero.name.clone()).unwrap_or_default())
    }

    pub fn assign(&mut self, target: &Expression, value: Option<&Expression>) {
        if let Some(path) = (self.language == Language::TypeScript).then(|| path(target)).flatten()
        {
            self.assign_path(path, &self.facts.exact(target.id).clone(), value);
        }
    }

    /// Only a union narrows to what is assigned, and to `tsc` an enum or a boolean is one.
    pub fn assign_path(&mut self, path: Name, declared: &Ty, value: Option<&Expression>) {
        self.flow.forget(&path);
        let Some(value) =
            value.filter(|value| self.sees_as_tsc() && !self.facts.ty(value).is_dynamic())
        else {
            return;
        };
        if matches!(declared, Ty::Union(_)) {
            let given = self.facts.ty(value);
            let ty = declared.filtered(|part| {
                given
                    .parts()
                    .iter()
                    .any(|given| *given != Ty::Null && *part != Ty::Null || given == part)
            });
            let takes = |part: &Ty| {
                *part == Ty::Null
                    || given.parts().iter().any(|given| {
                        self.program.fits(given, part)
                            || given.is_container() && part.is_container()
                    })
            };
            let ty = Some(ty.filtered(takes))
                .filter(|narrow| !matches!(narrow, Ty::Never | Ty::Null))
                .unwrap_or(ty);
            self.flow.learn(Some(path), |known| known.ty = Some(ty));
        } else if declared.is_script_enum() || *declared == Ty::BOOL {
            let only = self.literals(value);
            if only.is_some() {
                self.flow.learn(Some(path), |known| known.only = only);
            }
        }
    }

    pub fn literals(&self, value: &Expression) -> Option<Vec<Name>> {
        match &value.kind {
            ExpressionKind::Conditional { then, otherwise, .. } => {
                Some([self.literals(then)?, self.literals(otherwise)?].concat())
            }
            _ => self
                .literal(value)
                .map(|literal| vec![literal])
                .or_else(|| self.flow.get(value)?.only.clone()),
        }
    }
}
