//! Whether a stored value fits its property, and an argument its parameter.

use gdts_core_ir::Code;
use gdts_godot_api::ApiType;
use gdts_project::resource;
use gdts_sema::{MemberId, Ty};

use super::Expectation;
use crate::document::{quoted, string};
use crate::shape::{Script, Shape};
use crate::{Finding, Wiring};

/// The type of a value that names no class.
pub fn plain_type(value: &str) -> Ty {
    match value.as_bytes() {
        b"true" | b"false" => Ty::BOOL,
        [b'"', ..] => Ty::STRING,
        [b'&', ..] => Ty::Value("StringName"),
        [b'[', ..] => Ty::array(Ty::Variant),
        [b'{', ..] => Ty::dictionary(),
        _ if value.parse::<i64>().is_ok() => Ty::INT,
        _ if value.parse::<f64>().is_ok() => Ty::FLOAT,
        _ => Ty::Variant,
    }
}

/// The items of `[a, b]` or of `Array[Type]([a, b])`.
fn elements(value: &str) -> impl Iterator<Item = &str> {
    let typed =
        value.strip_prefix("Array[").and_then(|rest| rest.split_once("](")?.1.strip_suffix(')'));
    resource::items(typed.or(value.starts_with('[').then_some(value)).unwrap_or_default())
}

impl<'a> Wiring<'a> {
    /// Whether Godot takes a value of one type for the other.
    pub(super) fn converts(&self, given: &Ty, taken: &Ty) -> bool {
        let program = self.program;
        let (given, taken) = (given.without_null(), taken.without_null());
        if given.is_dynamic() || taken.is_dynamic() || matches!(taken, Ty::Union(_)) {
            return true;
        }
        let (Some(from), Some(to)) = (given.built_in_name(), taken.built_in_name()) else {
            // A signal may well give a subclass of what it declares.
            return given.is_object() == taken.is_object()
                && (!given.is_class()
                    || !taken.is_class()
                    || self.may_share_instances(&given, &taken));
        };
        let is_scalar = |name| matches!(name, "int" | "float" | "bool");
        let is_text = |name| matches!(name, "String" | "StringName" | "NodePath");
        let is_list = |name: &str| name.ends_with("Array");
        from == to
            || is_scalar(from) && is_scalar(to)
            || is_text(from) && is_text(to)
            || is_list(from) && is_list(to) && [from, to].contains(&"Array")
            || program.api.also_takes(ApiType::Named(to)).any(|other| other == ApiType::Named(from))
    }

    fn may_share_instances(&self, one: &Ty, other: &Ty) -> bool {
        match (one, other) {
            (Ty::Script(_), Ty::Script(_)) => {
                self.program.inherits(one, other) || self.program.inherits(other, one)
            }
            (Ty::Script(script), engine) | (engine, Ty::Script(script)) => {
                self.can_be(Shape { is_exact: false, ..self.instance_shape(*script) }, engine)
            }
            (Ty::Engine(one), _) => self.can_be(Shape::at_least(one.name), other),
            _ => true,
        }
    }

    pub(super) fn judge_stored(
        &self,
        stored: &Expectation<'a>,
        field: MemberId,
        value: &'a str,
    ) -> Option<Finding> {
        let (program, name) = (self.program, &stored.name);
        let Script::Known(class) = self.holder(stored).script else { return None };
        let lists_its_own = ["_get_property_list", "_validate_property"]
            .iter()
            .any(|method| self.has_method(class, method));
        if !self.has_annotation(field, "export") && !lists_its_own {
            let message = format!(
                "`{name}` is not exported, so Godot drops this value when it next saves the file"
            );
            return Some(stored.finding(
                Code::StoredProperty,
                message,
                "export it again, or remove the value",
            ));
        }
        // An export without a type has that of its first value.
        let declared = program.static_member_type(field).without_null();
        let ty = if declared.is_dynamic() {
            program.member_type(field).without_null()
        } else {
            declared.clone()
        };
        let misfit = match &ty {
            Ty::Array(element) if self.misfit(stored, value, &ty).is_none() => elements(value)
                .find_map(|item| self.misfit(stored, item, element))
                .map(|item| format!("{item} in an array")),
            // Without a type, a number stays as it is stored.
            _ if declared.is_dynamic() && ty.is_numeric() => self.misfit(stored, value, &Ty::FLOAT),
            _ => self.misfit(stored, value, &ty),
        }?;
        let message =
            format!("`{name}` has the type `{}`, and this stores {misfit}", self.type_name(&ty));
        Some(stored.finding(
            Code::StoredType,
            message,
            "set the value again in Godot, or give the property its old type",
        ))
    }

    /// What a value is, if a property of this type does not keep it.
    fn misfit(&self, stored: &Expectation<'a>, value: &'a str, ty: &Ty) -> Option<String> {
        let (program, part) = (self.program, stored.part);
        let constructor = value.split(['(', '[']).next().unwrap_or_default();
        let object = |shape: Shape| {
            let is_fit = ty.is_dynamic() || ty.is_object() && self.can_be(shape, ty);
            (!is_fit).then(|| format!("`{}`", self.shape_name(shape)))
        };
        match constructor {
            "ExtResource" | "SubResource" => {
                let in_file = || match program.resource_type(part.document.file(value)?)? {
                    Ty::Scene(_) => {
                        Some(Shape { class: "PackedScene", is_exact: true, script: Script::None })
                    }
                    Ty::Engine(class) => Some(Shape::at_least(class.name)),
                    _ => None,
                };
                let read = self.files.resource(part, value).map(|part| self.resource_shape(part));
                object(
                    read.or_else(in_file).unwrap_or(Shape { class: "Resource", ..Shape::UNKNOWN }),
                )
            }
            "NodePath" if ty.is_object() => {
                let (path, from) =
                    (string(value).filter(|path| !path.is_empty())?, stored.node.as_ref()?);
                let listed = part.attribute("node_paths").into_iter().flat_map(resource::strings);
                if !listed.into_iter().any(|name| name == stored.name) {
                    return Some("`NodePath`".into());
                }
                let reach = self.along(from, &path);
                if reach.spots.is_empty() && !reach.is_open && reach.miss.is_some() {
                    return Some(format!("the path `{}`, where there is no node", quoted(value)?));
                }
                let is_fit = reach.spots.iter().any(|spot| object(self.node_shape(spot)).is_none());
                let shapes = self.node_shapes(reach.known().filter(|_| !is_fit)?);
                shapes.into_iter().map(object).collect::<Option<Vec<_>>>()?.into_iter().next()
            }
            _ => {
                let named = program.api.class(constructor).filter(|class| class.is_value);
                let given =
                    named.map_or_else(|| plain_type(value), |class| program.instance(class));
                let is_fraction = value.parse::<f64>().is_ok_and(|number| number.fract() != 0.0);
                let is_lossy = ty.is_integer() && is_fraction
                    || given == Ty::BOOL && ty.is_numeric()
                    || given.is_numeric() && *ty == Ty::BOOL;
                (is_lossy || !self.converts(&given, ty))
                    .then(|| format!("`{}`", self.type_name(&given)))
            }
        }
    }
}
