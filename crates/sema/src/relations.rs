//! Which types fit where, as `tsc` sees it under the generated typings.
//!
//! Saying no where `tsc` says yes costs a needless cast; the opposite costs an error.

use gdts_godot_api::ApiType;

use crate::{ClassId, EnumId, Program, Signature, Ty};

impl Program<'_> {
    /// An object type and those that it extends, nearest first.
    pub fn ancestry(&self, object: &Ty) -> Vec<Ty> {
        let (mut found, engine) = match object {
            Ty::Script(class) => {
                (self.lineage(*class).map(Ty::Script).collect(), self.engine_base(*class))
            }
            Ty::Engine(class) => (Vec::new(), Some(*class)),
            Ty::Scene(_) => (vec![object.clone()], self.api.class("PackedScene")),
            _ => (Vec::new(), None),
        };
        found
            .extend(engine.into_iter().flat_map(|engine| self.api.lineage(engine)).map(Ty::Engine));
        found
    }

    /// Whether every instance of `class` is one of `ancestor` too.
    pub fn inherits(&self, class: &Ty, ancestor: &Ty) -> bool {
        self.ancestry(class).contains(ancestor)
    }

    /// Whether a value of one type may go into a slot of the other.
    pub fn fits(&self, value: &Ty, slot: &Ty) -> bool {
        value
            .parts()
            .iter()
            .all(|value| slot.parts().iter().any(|slot| self.part_fits(value, slot)))
    }

    fn part_fits(&self, value: &Ty, slot: &Ty) -> bool {
        match (value, slot) {
            (_, Ty::Never) => false,
            _ if value == slot || value.is_dynamic() || slot.is_dynamic() => true,
            (Ty::Script(class), _)
                if self.engine_base(*class).is_none() && !matches!(slot, Ty::Null) =>
            {
                true
            }
            (Ty::Enum(EnumId::Script(_)), Ty::Enum(EnumId::Script(_)))
            | (Ty::Enum(EnumId::Engine(_)), Ty::Enum(EnumId::Engine(_))) => false,
            (Ty::Array(value), Ty::Array(slot))
            | (Ty::Scene(value), Ty::Scene(slot))
            | (Ty::Promise(value), Ty::Promise(slot)) => self.fits(value, slot),
            (Ty::Dictionary(value), Ty::Dictionary(slot)) => {
                value.iter().zip(slot.iter()).all(|(value, slot)| self.fits(value, slot))
            }
            (Ty::Structure(structure), Ty::Dictionary(slot)) => {
                structure.properties.iter().all(|(_, value)| self.fits(value, &slot[1]))
            }
            (Ty::Meta(enumeration), Ty::Dictionary(slot)) => {
                matches!(**enumeration, Ty::Enum(_)) && slot[1].is_dynamic()
            }
            (Ty::Meta(class), Ty::Engine(_)) => {
                let script = self.engine_type(ApiType::Named("GDScript"));
                matches!(**class, Ty::Script(class) if !self.hides_script_member(class))
                    && self.inherits(&script, slot)
            }
            (Ty::Function(value), Ty::Function(slot)) => self.function_fits(value, slot),
            (Ty::Function(_), Ty::Value("Callable")) | (Ty::Value("Callable"), Ty::Function(_)) => {
                true
            }
            (Ty::Signal(_), Ty::Value("Signal")) | (Ty::Value("Signal"), Ty::Signal(_)) => true,
            _ => {
                value.is_numeric() && slot.is_numeric()
                    || value.is_text() && slot.is_text()
                    || self.inherits(value, slot)
            }
        }
    }

    /// A class is also a `GDScript` object, unless a static member has the name of one of those.
    fn hides_script_member(&self, class: ClassId) -> bool {
        let mut members = self
            .lineage(class)
            .flat_map(|owner| self.class(owner).members.values())
            .map(|member| self.member(*member));
        let Some(script) = self.api.class("GDScript") else { return true };
        members.any(|member| {
            !member.role.needs_instance()
                && self.engine_member(script, &member.name, false).is_some()
        })
    }

    fn function_fits(&self, value: &Signature, slot: &Signature) -> bool {
        let takes = |(own, given): (&Ty, &Ty)| {
            self.fits(given, own) || slot.is_callback && self.fits(own, given)
        };
        (value.required <= slot.parameters.len() || slot.is_variadic)
            && value.parameters.iter().zip(&slot.parameters).all(takes)
            && (slot.returns == Ty::Void || self.fits(&value.returns, &slot.returns))
    }

    /// Whether `===` may stand between the two.
    pub fn are_comparable(&self, left: &Ty, right: &Ty) -> bool {
        let (left, right) = (left.without_null(), right.without_null());
        left == Ty::Null
            || right == Ty::Null
            || self.fits(&left, &right)
            || self.fits(&right, &left)
    }

    /// The subclasses of `base` that bring in a member which it lacks.
    pub fn subclasses_with(&self, base: &Ty, name: &str) -> Vec<Ty> {
        let scripts =
            self.classes().filter(|class| self.own_member(*class, name).is_some()).map(Ty::Script);
        let is_engine = matches!(base, Ty::Engine(_));
        let engine = self.api.classes().iter().filter(|_| is_engine).map(Ty::Engine);
        let declares =
            |class: &Ty| !matches!(class, Ty::Engine(class) if class.member(name).is_none());
        let found: Vec<_> = scripts
            .chain(engine)
            .filter(|class| self.inherits(class, base) && declares(class))
            .collect();
        found
            .iter()
            .filter(|class| {
                !found.iter().any(|other| other != *class && self.inherits(class, other))
            })
            .cloned()
            .collect()
    }

    /// The nearest class that both extend.
    pub fn common_ancestor(&self, left: &Ty, right: &Ty) -> Option<Ty> {
        let others = self.ancestry(right);
        self.ancestry(left).into_iter().find(|ancestor| others.contains(ancestor))
    }
}
