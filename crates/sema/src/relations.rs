//! Which types fit where, as `tsc` sees it under the generated typings.
//!
//! Saying no where `tsc` says yes costs a needless cast; the opposite costs an error.

use gdts_godot_api::ApiType;

use crate::{ClassId, EnumId, Program, Signature, Ty};

impl Program<'_> {
    /// An object type and those that it extends, nearest first.
    pub fn ancestry(&self, object: &Ty) -> impl Iterator<Item = Ty> {
        let (class, engine) = match object {
            Ty::Script(class) => (Some(*class), self.engine_base(*class)),
            Ty::Engine(class) => (None, Some(*class)),
            Ty::Scene(_) => (None, self.api.class("PackedScene")),
            _ => (None, None),
        };
        let scene = matches!(object, Ty::Scene(_)).then(|| object.clone());
        let scripts = class.into_iter().flat_map(|class| self.lineage(class)).map(Ty::Script);
        scene
            .into_iter()
            .chain(scripts)
            .chain(engine.into_iter().flat_map(|engine| self.api.lineage(engine)).map(Ty::Engine))
    }

    /// Whether every instance of `class` is one of `ancestor` too.
    pub fn inherits(&self, class: &Ty, ancestor: &Ty) -> bool {
        let engine = match (class, ancestor) {
            (Ty::Script(heir), Ty::Script(base)) => return self.extends(*heir, *base),
            (Ty::Script(heir), _) => self.engine_base(*heir).map(Ty::Engine),
            _ => None,
        };
        self.ancestry(engine.as_ref().unwrap_or(class)).any(|own| own == *ancestor)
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
            _ if value.is_exact() || slot.is_exact() => self.fits(&value.erased(), &slot.erased()),
            (Ty::Script(class), _)
                if self.engine_base(*class).is_none() && !matches!(slot, Ty::Null) =>
            {
                true
            }
            (Ty::Enum(EnumId::Script(_)), Ty::Enum(EnumId::Script(_)))
            | (Ty::Enum(EnumId::Engine(_)), Ty::Enum(EnumId::Engine(_))) => false,
            (Ty::Array(value), Ty::Array(slot))
            | (Ty::Set(value), Ty::Set(slot))
            | (Ty::Scene(value), Ty::Scene(slot))
            | (Ty::Promise(value), Ty::Promise(slot)) => self.fits(value, slot),
            (Ty::Dictionary(value), Ty::Dictionary(slot)) | (Ty::Map(value), Ty::Map(slot)) => {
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
        self.each_subclass_with(base.clone(), name).collect()
    }

    /// The same, for a caller that needs only the first few.
    pub fn each_subclass_with(&self, base: Ty, name: &str) -> impl Iterator<Item = Ty> {
        let (mut heirs, mut others) = (Vec::new(), [].as_slice());
        match base {
            Ty::Script(base) => {
                let members =
                    self.own_member(base, name).into_iter().chain(self.overrides(base, name));
                heirs.extend(members.map(|member| self.member(member).class));
                heirs.sort_unstable();
            }
            _ => others = self.classes_introducing(name),
        }
        let scripts = heirs.into_iter().chain(others.iter().copied()).map(Ty::Script);
        let engine = matches!(base, Ty::Engine(_)).then(|| self.api.classes_declaring(name));
        scripts.chain(engine.into_iter().flatten().map(Ty::Engine)).filter(move |class| {
            self.inherits(class, &base)
                && self
                    .declarer_above(class, name)
                    .is_none_or(|above| !self.inherits(&above, &base))
        })
    }

    /// The nearest of a class's ancestors that declares a member.
    fn declarer_above(&self, class: &Ty, name: &str) -> Option<Ty> {
        let engine = match class {
            Ty::Script(class) => match self.member_above(*class, name) {
                Some(member) => return Some(Ty::Script(self.member(member).class)),
                None => self.engine_base(*class),
            },
            Ty::Engine(class) => self.api.lineage(class).nth(1),
            _ => None,
        };
        self.api.lineage(engine?).find(|above| above.member(name).is_some()).map(Ty::Engine)
    }

    /// The nearest class that both extend.
    pub fn common_ancestor(&self, left: &Ty, right: &Ty) -> Option<Ty> {
        self.ancestry(left).find(|ancestor| self.inherits(right, ancestor))
    }
}
