//! Values that go where a type is expected.

use gdts_core_ir::*;
use gdts_sema::{Signature, Symbol, Ty};

use super::Escapes;
use crate::spelling;

/// The types among which Godot converts by itself.
const FAMILIES: &[&[&str]] = &[
    &["bool", "int", "float"],
    &["String", "StringName", "NodePath", "Color"],
    &["Vector2", "Vector2i"],
    &["Vector3", "Vector3i"],
    &["Vector4", "Vector4i"],
    &["Rect2", "Rect2i"],
];

fn is_convertible(value: &Ty, slot: &Ty) -> bool {
    let (Some(value), Some(slot)) = (value.built_in_name(), slot.built_in_name()) else {
        return false;
    };
    let is_sequence = |name: &str| name.ends_with("Array");
    is_sequence(value) && is_sequence(slot)
        || FAMILIES.iter().any(|family| family.contains(&value) && family.contains(&slot))
}

fn named(name: &str) -> TypeKind {
    Type::named(name, Span::default()).kind
}

impl Escapes<'_, '_, '_> {
    pub fn fit(&mut self, value: &mut Expression, slot: &Ty) {
        let program = self.context.program;
        if slot.is_dynamic() {
            return;
        }
        let element = slot
            .parts()
            .iter()
            .find_map(|part| if let Ty::Array(element) = part { Some(element) } else { None });
        match (&mut value.kind, element, slot.without_null()) {
            (ExpressionKind::Conditional { then, otherwise, .. }, ..) => {
                return [then, otherwise].into_iter().for_each(|branch| self.fit(branch, slot));
            }
            (ExpressionKind::Array(items), Some(element), _) => {
                return items.items.iter_mut().for_each(|item| self.fit(item, element));
            }
            (ExpressionKind::Dictionary { entries, lua_style }, _, Ty::Dictionary(types)) => {
                for Entry { key, value, .. } in entries.items.iter_mut().filter(|_| !*lua_style) {
                    self.fit(value, &types[1]);
                    if key.as_string().is_none() {
                        self.fit(key, &types[0]);
                    }
                }
                return;
            }
            _ => {}
        }
        if !slot.parts().iter().any(Ty::is_numeric) {
            self.tighten(value);
        }
        let ty = self.ty(value);
        let present = ty.without_null();
        // An enum takes any `number`, but no literal that is not among its values.
        if slot.is_script_enum() && ty != slot && self.is_constant(value)
            || ty.is_numeric() && slot.is_numeric() && !program.fits(ty, slot)
        {
            return self.assert(value, named("int"));
        }
        if program.fits(ty, slot) {
            return;
        }
        if *ty == Ty::Null || program.fits(&present, slot) {
            return self.assert_present(value);
        }
        let wanted = slot.without_null();
        let downcast = (present.is_object()
            && present.parts().iter().all(|part| program.fits(&wanted, part)))
        .then(|| spelling::spell(self.context, &wanted));
        let kind = match (&present, slot.parts().first().unwrap_or(slot)) {
            (Ty::Function(_), Ty::Function(_)) => named("Callable"),
            (Ty::Array(_), Ty::Array(_)) => named("Array"),
            (Ty::Dictionary(_), Ty::Dictionary(_)) => named("Dictionary"),
            (_, first) if is_convertible(ty, first) => return self.coerce(value, first),

            _ => downcast.flatten().map_or(TypeKind::Any, |written| written.kind),
        };
        // `tsc` does not cast the type of `this` to a subclass, as it does the class.
        if value.is_this() && !matches!(kind, TypeKind::Any) {
            let own = spelling::spell(self.context, ty);
            own.into_iter().for_each(|own| self.assert(value, own.kind));
        }
        self.assert(value, kind);
    }

    fn is_constant(&self, value: &Expression) -> bool {
        match &value.kind {
            ExpressionKind::Number { .. } => true,
            ExpressionKind::Unary { operand, .. } => {
                matches!(operand.kind, ExpressionKind::Number { .. })
            }
            ExpressionKind::Name(_) if !self.context.facts.literals(value).is_empty() => true,
            ExpressionKind::Name(_) | ExpressionKind::Member { .. } => {
                matches!(self.context.facts.symbol(value), Symbol::Member(member) if self.context.program.member(member).role.is_constant())
            }
            _ => false,
        }
    }

    pub fn arguments(&mut self, signature: &Signature, arguments: &mut [Expression]) {
        arguments
            .iter_mut()
            .zip(&signature.parameters)
            .for_each(|(argument, slot)| self.fit(argument, slot));
    }

    /// Fits the arguments to the constructor of a value type that takes the most of them as they are.
    pub fn construction(
        &mut self,
        class: &'static gdts_godot_api::Class,
        arguments: &mut [Expression],
    ) {
        let program = self.context.program;
        if matches!(class.name, "bool" | "int" | "float" | "String") {
            return;
        }
        let constructors = class
            .members()
            .iter()
            .filter(|member| member.kind == gdts_godot_api::MemberKind::Constructor);
        let signatures = constructors.map(|member| program.engine_signature(&Ty::Variant, member));
        let misfits = |signature: &Signature| {
            arguments
                .iter()
                .zip(&signature.parameters)
                .filter(|(argument, slot)| !program.fits(self.ty(argument), slot))
                .count()
        };
        if let Some(best) =
            signatures.filter(|signature| signature.takes(arguments.len())).min_by_key(misfits)
        {
            self.arguments(&best, arguments);
        }
    }

    /// To `tsc`, arithmetic on `any` gives a `number`. `gd.ops` gives `any`, as it may be a vector.
    pub fn tighten(&mut self, value: &mut Expression) {
        if !self.ty(value).is_dynamic() || value.is_logical() {
            return;
        }
        match &mut value.kind {
            ExpressionKind::Binary { operator: BinaryOperator::Add, left, right, .. } => {
                [left, right].into_iter().for_each(|part| self.tighten(part))
            }
            ExpressionKind::Binary { left, right, spelling, .. } => {
                *spelling = Spelling::Helper;
                [left, right].into_iter().for_each(|part| self.tighten(part));
            }
            ExpressionKind::Unary { operand, spelling, .. } => {
                *spelling = Spelling::Helper;
                self.tighten(operand);
            }
            ExpressionKind::Conditional { then, otherwise, .. } => {
                [then, otherwise].into_iter().for_each(|part| self.tighten(part))
            }
            _ => {}
        }
    }
}
