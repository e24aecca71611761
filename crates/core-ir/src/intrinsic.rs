//! Operations of the modern dialect whose GDScript depends on types. The front end reads each as a
//! call of one of these names, which no script can have.

/// `...value`, among the arguments of a call or of [`CONCAT`].
pub const SPREAD: &str = "$spread";
/// An array literal with spreads: each argument is one, or a literal of the items between them.
pub const CONCAT: &str = "$concat";
/// An object literal with spreads or computed keys: each argument is a part of it.
pub const MERGE: &str = "$merge";
/// `(array, count)`: the rest of an array pattern.
pub const TAIL: &str = "$tail";
/// `(object, [keys])`: the rest of an object pattern.
pub const WITHOUT: &str = "$without";
/// `(object)`: what `for … in` goes over.
pub const KEYS: &str = "$keys";
/// `(object, key)`.
pub const DELETE: &str = "$delete";
pub const TYPE_OF: &str = "$type_of";
/// `(value, "name")`: `typeof value === "name"`.
pub const HAS_TYPE: &str = "$has_type";
/// `(value, count)`: `>>>`.
pub const SHIFT: &str = "$shift";
/// A `break` or a `continue` that GDScript lacks. None leaves the front end.
pub const JUMP: &str = "$jump";

impl crate::Expression {
    /// The name and the arguments, if this calls one of the above.
    pub fn as_intrinsic(&self) -> Option<(&str, &[Self])> {
        let crate::ExpressionKind::Call { callee, arguments } = &self.kind else { return None };
        let name = callee.as_name().filter(|name| name.starts_with('$'))?.as_str();
        [SPREAD, CONCAT, MERGE, TAIL, WITHOUT, KEYS, DELETE, TYPE_OF, HAS_TYPE, SHIFT]
            .contains(&name)
            .then_some((name, &arguments.items))
    }
}
