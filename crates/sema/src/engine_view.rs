//! The types that Godot's own analyzer sees in a script, or will in the GDScript of a TypeScript file.
//!
//! It knows less than `tsc`: no scenes, no narrowing, no generic methods, and nothing about a
//! variable without a type. It refuses `:=` on a value whose type it does not know, so where this
//! view is unsure it says `Variant`.

use std::sync::Arc;

use gdts_core_ir::*;
use gdts_godot_api::ApiType;

use crate::body::{Analyzer, View};
use crate::{ClassId, Facts, FileId, Language, MemberId, Program, Role, Symbol, Ty};

impl<'a> Program<'a> {
    pub fn analyze_as_godot(&self, file: FileId, module: &Module) -> Facts {
        self.godot_analyzer(self.file_class(file)).module(module)
    }

    /// The same for just the types of declarations, and the operands of `/`, `~`, `is` and `Math`, which is quicker.
    pub fn analyze_declarations_as_godot(&self, file: FileId, module: &Module) -> Facts {
        Analyzer { view: View::GodotDeclarations, ..self.godot_analyzer(self.file_class(file)) }
            .module(module)
    }

    fn godot_analyzer(&self, class: ClassId) -> Analyzer<'_, 'a> {
        Analyzer { view: View::Godot, ..Analyzer::new(self, class, self.file_of(class).language) }
    }

    pub fn static_member_type(&self, member: MemberId) -> Ty {
        let info = self.member(member);
        // A field that TypeScript declares again is one variable in Godot.
        if matches!(info.role, Role::Field { is_static: false }) {
            match self.inherited(member) {
                Some(Symbol::Member(first)) if self.member(first).field().is_some() => {
                    return self.static_member_type(first);
                }
                Some(Symbol::Engine(_, property))
                    if property.kind == gdts_godot_api::MemberKind::Property =>
                {
                    return self.engine_type(property.result);
                }
                _ => {}
            }
        }
        let Some(node) = info.node.filter(|_| {
            matches!(info.role, Role::Field { .. } | Role::Method { .. } | Role::Constant)
        }) else {
            return self.member_type(member);
        };
        info.static_ty
            .get(info.is_stated, || self.godot_analyzer(info.class).declared_member(node))
            .unwrap_or_default()
    }
}

impl Facts {
    /// Whether a written type is the name of a class, and not an alias, an interface or a union.
    pub fn names_class(&self, written: &Type) -> bool {
        let fact = self.get(written.id);
        matches!(written.kind, TypeKind::Named { .. })
            && fact.symbol != Symbol::Unresolved
            && (fact.ty.is_class() || matches!(fact.ty, Ty::Scene(_)))
    }
}

fn bare(container: &Ty) -> Ty {
    if matches!(container, Ty::Array(_) | Ty::Tuple(_)) {
        Ty::array(Ty::Variant)
    } else if container.is_collection() {
        plain(container.clone())
    } else {
        Ty::dictionary()
    }
}

/// What is left of a type once it is written in GDScript.
fn plain(ty: Ty) -> Ty {
    match ty {
        Ty::Tuple(_) => Ty::array(Ty::Variant),
        Ty::Parameter(..) => Ty::Variant,
        Ty::Applied(class, _) => Ty::Script(class),
        Ty::Number => Ty::FLOAT,
        Ty::Structure(_) => Ty::dictionary(),
        Ty::Map(_) => Ty::Map(Arc::default()),
        Ty::Set(_) => Ty::Set(Arc::default()),
        // GDScript does not nest typed containers.
        Ty::Array(element) if element.is_container() => Ty::array(bare(&element)),
        Ty::Dictionary(types) if types[1].is_container() => {
            Ty::Dictionary(Arc::new([types[0].clone(), bare(&types[1])]))
        }
        Ty::Scene(_) | Ty::Signal(_) | Ty::Function(_) | Ty::Promise(_) => ty,
        Ty::Union(_) => Some(ty.without_null())
            .filter(|present| present.parts().len() == 1 && present.is_object())
            .unwrap_or_default(),
        _ => ty,
    }
}

impl Analyzer<'_, '_> {
    /// The type of an annotation that reaches the GDScript.
    pub fn static_annotation(&self, written: &Type, ty: Ty) -> Ty {
        let is_alias = self.facts.get(written.id).symbol == Symbol::Unresolved
            && ![Ty::STRING, Ty::BOOL].contains(&ty);
        match &written.kind {
            TypeKind::Named { .. } if is_alias && self.language == Language::TypeScript => {
                Ty::Variant
            }
            TypeKind::Named { arguments, .. }
                if ty.is_container() && !ty.is_collection() && !arguments.is_empty() =>
            {
                let mut parts = arguments
                    .iter()
                    .map(|part| self.static_annotation(part, self.facts.exact(part.id).clone()));
                let mut next = || parts.next().unwrap_or_default();
                plain(match ty {
                    Ty::Array(_) => Ty::array(next()),
                    _ => Ty::Dictionary(Arc::new([next(), next()])),
                })
            }
            TypeKind::Loosened(_) if ty.is_container() => bare(&ty),
            TypeKind::Union(parts)
                if parts.iter().any(|part| {
                    let own = self.facts.get(part.id).ty.clone();
                    self.static_annotation(part, own) == Ty::Variant
                }) =>
            {
                Ty::Variant
            }
            TypeKind::Parameter(..)
            | TypeKind::Erased(_)
            | TypeKind::Loosened(_)
            | TypeKind::Query(_)
            | TypeKind::Indexed(_)
            | TypeKind::NumberLiteral
            | TypeKind::Structure { .. }
            | TypeKind::Intersection(_) => Ty::Variant,
            TypeKind::Tuple(_) => Ty::array(Ty::Variant),
            TypeKind::Nullable(_) => ty.without_null(),
            TypeKind::Promise(result) => {
                Ty::Promise(Arc::new(self.static_annotation(result, ty.awaited())))
            }
            _ => plain(ty),
        }
    }

    /// Whether a variable without an annotation keeps the type of its value.
    pub fn keeps_type(&self, variable: &Variable) -> bool {
        let habits = self.program.file_of(self.place.class).module.habits;
        variable.is_inferred
            || self.language == Language::GdScript && self.constants.contains(&variable.id)
            || self.place.in_namespace && self.place.lambdas == 0
            || habits.variables && variable.declared.is_none()
    }

    fn is_wider(&self, asserted: &Ty, own: &Ty) -> bool {
        match asserted.without_null() {
            Ty::Union(_) => true,
            class if class.is_class() => *own != class && self.program.inherits(own, &class),
            other => {
                asserted.is_nullable()
                    && other.built_in_name().is_some()
                    && !self.program.settings.has_nullable_types
            }
        }
    }

    /// Takes from an inferred type all that only `tsc` knows.
    pub fn as_godot_sees(&self, expression: &Expression, symbol: Symbol, ty: Ty) -> Ty {
        let program = self.program;
        let of = |inner: &Expression| self.facts.ty(inner).clone();
        match (&expression.kind, symbol) {
            (_, Symbol::Key) => Ty::Variant,
            (_, Symbol::Member(member)) => program.static_member_type(member),
            (_, Symbol::Engine(owner, member)) if member.result == ApiType::Named("@Self") => {
                Ty::function(program.instance(owner))
            }
            (_, Symbol::Engine(_, member)) => program.engine_member_type(&Ty::Variant, member),
            (ExpressionKind::Assertion { target: Some(target), .. }, _)
                if program.file_of(self.place.class).module.habits.casts
                    && self.facts.names_class(target) =>
            {
                plain(ty)
            }
            // `:=` would hold the variable to less than the assertion lets in.
            (ExpressionKind::Assertion { value, target: Some(_) }, _)
                if self.is_wider(&ty, &of(value)) =>
            {
                Ty::Variant
            }
            (ExpressionKind::Assertion { value, .. } | ExpressionKind::ReadOnly(value), _) => {
                of(value)
            }
            (ExpressionKind::Array(_), _) => Ty::array(Ty::Variant),
            (ExpressionKind::Lambda(_), _) => Ty::Value("Callable"),
            (ExpressionKind::Await(awaited), _) if matches!(of(awaited), Ty::Signal(_)) => {
                Ty::Variant
            }
            // It goes through `callv`.
            (ExpressionKind::Call { callee, arguments }, _)
                if matches!(
                    self.facts.symbol(callee),
                    Symbol::Member(_) | Symbol::Engine(..) | Symbol::Global(_)
                ) && arguments
                    .items
                    .iter()
                    .any(|one| one.arguments_of(intrinsic::SPREAD).is_some()) =>
            {
                Ty::Variant
            }
            (ExpressionKind::Call { callee, .. }, _) => {
                match (self.facts.symbol(callee), of(callee)) {
                    (Symbol::Global(global), _) if global.name == "range" => Ty::array(Ty::Variant),
                    (Symbol::Global(global), _) if global.name == "preload" => ty,
                    (Symbol::Engine(..) | Symbol::Global(_), Ty::Function(function)) => {
                        plain(function.returns.clone())
                    }
                    (Symbol::Local(_), _) => Ty::Variant,
                    (Symbol::Member(member), _)
                        if !matches!(program.member(member).role, Role::Method { .. }) =>
                    {
                        Ty::Variant
                    }
                    _ => plain(ty),
                }
            }
            (ExpressionKind::Conditional { then, otherwise, .. }, _) => {
                match [of(then), of(otherwise)] {
                    [left @ Ty::Enum(_), right @ Ty::Enum(_)] if left != right => Ty::Variant,
                    [left, right] if left.is_integer() && right.is_integer() => left,
                    _ => plain(ty),
                }
            }
            (ExpressionKind::Binary { operator, left, right, .. }, _) => {
                let [left, right] = [of(left), of(right)];
                let is_known = match operator {
                    BinaryOperator::Equal | BinaryOperator::NotEqual => {
                        left == Ty::Null || right == Ty::Null
                    }
                    _ => *operator == BinaryOperator::Remainder && left == Ty::STRING,
                };
                if is_known || !left.is_dynamic() && !right.is_dynamic() {
                    plain(ty)
                } else {
                    Ty::Variant
                }
            }
            (ExpressionKind::Unary { operand, .. }, _) if of(operand).is_dynamic() => Ty::Variant,
            (ExpressionKind::Index { object, .. }, _) if of(object) == Ty::Value("Color") => {
                Ty::Variant
            }
            _ => plain(ty),
        }
    }
}
