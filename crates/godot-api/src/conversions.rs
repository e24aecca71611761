//! The conversions that Godot makes by itself, for an argument or for an object's property.

use crate::{Api, ApiType};

/// A declared type, and the others that it takes.
const CONVERSIONS: &[(&str, &[&str])] = &[
    ("NodePath", &["String"]),
    ("Color", &["String"]),
    ("RID", &["Resource"]),
    ("Basis", &["Quaternion"]),
    ("Quaternion", &["Basis"]),
    ("Transform2D", &["Transform3D"]),
    ("Transform3D", &["Transform2D", "Quaternion", "Basis", "Projection"]),
    ("Projection", &["Transform3D"]),
];

impl Api {
    /// `Vector2` for `Vector2i`, and the other way round.
    pub fn twin(&self, declared: ApiType) -> Option<ApiType> {
        let ApiType::Named(name) = declared else { return None };
        if !name.starts_with("Vector") && !name.starts_with("Rect2") {
            return None;
        }
        let twin = name.strip_suffix('i').map_or_else(|| format!("{name}i"), str::to_owned);
        Some(ApiType::Named(self.class(&twin).filter(|twin| twin.is_value)?.name))
    }

    /// The other types that the engine takes in the place of this one.
    pub fn also_takes(&self, declared: ApiType) -> impl Iterator<Item = ApiType> + use<> {
        let name = if let ApiType::Named(name) = declared { name } else { "" };
        let listed = CONVERSIONS.iter().filter(move |row| row.0 == name).flat_map(|row| row.1);
        let array = match self.class(name).and_then(|class| class.element) {
            Some(ApiType::Named(element)) if name.starts_with("Packed") => {
                Some(ApiType::ArrayOf(element))
            }
            _ => None,
        };
        listed.copied().map(ApiType::Named).chain(array).chain(self.twin(declared))
    }

    /// One more that it takes, though it is so often a slip that a migration points it out.
    pub fn also_takes_scalar(&self, declared: ApiType) -> Option<ApiType> {
        match declared {
            ApiType::Named("bool" | "Color") => Some(ApiType::Named("int")),
            ApiType::Named("int" | "float") => Some(ApiType::Named("bool")),
            ApiType::Named("String") => Some(ApiType::Named("NodePath")),
            _ => None,
        }
    }
}
