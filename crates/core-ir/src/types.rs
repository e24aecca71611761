use crate::{Name, NodeId, Span};

/// A type as it was written.
#[derive(Clone, Debug)]
pub struct Type {
    pub id: NodeId,
    pub kind: TypeKind,
    pub span: Span,
}

/// All but the first three are TypeScript only.
#[derive(Clone, Debug)]
pub enum TypeKind {
    /// `int`, `Player.State`, `Array[Node]`. Built-in types go by GDScript's names.
    Named {
        path: Vec<Name>,
        arguments: Vec<Type>,
    },
    Void,
    /// `T?`, which only the Redot fork has.
    Nullable(Box<Type>),
    Any,
    /// `unknown`: any value, on which operators have TypeScript's meaning.
    Unknown,
    Null,
    /// `number`, which does not say whether it is an `int` or a `float`.
    Number,
    /// A number literal type, which has no GDScript annotation at all.
    NumberLiteral,
    Union(Vec<Type>),
    Tuple(Vec<Type>),
    /// An object type: its properties, and the type of any other key.
    Structure {
        properties: Vec<(Name, Type)>,
        rest: Option<Box<Type>>,
        tags: Vec<Tag>,
    },
    /// Object types joined by `&` or by `extends`.
    Intersection(Vec<Type>),
    /// `parameters` is absent where some are optional or there may be more.
    Function {
        parameters: Option<Vec<Type>>,
        returns: Box<Type>,
    },
    Promise(Box<Type>),
    /// `TSOnly<T>`: a type that stays out of the GDScript.
    Erased(Box<Type>),
    /// A type that the values here do not have in Godot, so that the GDScript must say less.
    Loosened(Box<Type>),
    /// `parameter is T`, as a function's result.
    Predicate(Name, Box<Type>),
    /// `gd.untyped(value)`: the value's own type, which stays out of the GDScript.
    OfValue,
    /// `gd.coerce<T>(value)`: a type to which Godot converts the value by itself.
    Coerced(Box<Type>),
    /// `typeof a.b`.
    Query(Vec<Name>),
    /// `Type["key"]`, or `Type[number]` without a key.
    Indexed(Box<(Type, Option<Name>)>),
    /// A type parameter of a function or a class, and what it `extends`.
    Parameter(Name, Option<Box<Type>>),
    /// A type that inference does not model.
    Opaque,
}

/// A property that tells the members of a union apart, and the literals that it can be.
///
/// A string is spelled with a `'` before it, and the value of an enum by its last name.
pub type Tag = (Name, Vec<Name>);

impl TypeKind {
    /// An object type that names no property.
    pub fn record(values: Option<Type>) -> Self {
        Self::Structure { properties: Vec::new(), rest: values.map(Box::new), tags: Vec::new() }
    }
}

impl Type {
    pub fn new(kind: TypeKind, span: Span) -> Self {
        Self { id: NodeId::NONE, kind, span }
    }

    pub fn named(name: &str, span: Span) -> Self {
        Self::new(TypeKind::Named { path: vec![name.into()], arguments: Vec::new() }, span)
    }

    pub fn array_of(element: Self) -> Self {
        let span = element.span;
        Self::new(TypeKind::Named { path: vec!["Array".into()], arguments: vec![element] }, span)
    }

    pub fn or_null(self) -> Self {
        let span = self.span;
        Self::new(TypeKind::Nullable(Box::new(self)), span)
    }

    pub fn is_nullable(&self) -> bool {
        matches!(self.kind, TypeKind::Nullable(_))
    }

    /// Whether this is `void`, or the dialect's `Void`.
    pub fn is_void(&self) -> bool {
        matches!(self.kind, TypeKind::Void) || self.is_named("Void")
    }

    /// Whether an arrow with this result returns an assignment that it has without braces.
    pub fn states_value(&self) -> bool {
        !self.is_void() && !matches!(self.kind, TypeKind::Any | TypeKind::Promise(_))
    }

    /// Whether this is the plain name, with no qualifier and no arguments.
    pub fn is_named(&self, name: &str) -> bool {
        matches!(&self.kind, TypeKind::Named { path, arguments } if *path == [name] && arguments.is_empty())
    }
}
