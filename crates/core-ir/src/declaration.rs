use std::collections::{BTreeMap, BTreeSet};

use crate::{Block, Comments, Diagnostic, Expression, List, Name, NodeId, Span, Trivia, Type};

/// One source file. Its habits, imports and tables of types are TypeScript only.
#[derive(Clone, Debug, Default)]
pub struct Module {
    /// Comments above the class header, such as a licence.
    pub preamble: Comments,
    pub class: Class,
    /// The highest id that a node has been given.
    pub last_id: NodeId,
    pub habits: Habits,
    pub untyped: crate::Untyped,
    pub imports: Vec<Import>,
    /// `declare const Name: any`: what the engine gets from an extension.
    pub externals: Vec<Name>,
    /// Interfaces and type aliases, from anywhere in the file.
    pub aliases: Vec<Alias>,
    /// Those of the classes that have any.
    pub class_types: Vec<ClassTypes>,
    /// The type arguments of calls, by where their callee ends.
    pub type_arguments: BTreeMap<u32, Vec<Type>>,
    /// Where the left operand of each `==` and `!=` ends.
    pub loose_equalities: BTreeSet<u32>,
    /// `export { name as alias } from`, with the name `*` for `export * from`.
    pub reexports: Vec<Import>,
    /// `export { name as alias }` and `export default`: each alias, and the name that it stands for.
    pub exports: Vec<(Name, Name)>,
    /// What the front end reports in the classic dialect alone, and in the modern one alone.
    pub classic_problems: Vec<Diagnostic>,
    pub modern_problems: Vec<Diagnostic>,
    /// GDScript only: some type has a `?`.
    pub has_nullable_types: bool,
    /// The file declares types and no class, so it has no GDScript.
    pub types_only: bool,
}

impl Module {
    pub fn alias(&self, name: &str) -> Option<&Alias> {
        self.aliases.iter().find(|alias| alias.name == name)
    }
}

#[derive(Clone, Debug)]
pub struct Alias {
    pub name: Name,
    pub parameters: Vec<Name>,
    pub meaning: Type,
}

/// What a class declares for `tsc` alone.
#[derive(Clone, Debug)]
pub struct ClassTypes {
    /// The span of the class.
    pub class: Span,
    pub parameters: Vec<Name>,
    /// The type arguments of its base.
    pub base_arguments: Vec<Type>,
    /// The fields that are `abstract` or `declare`.
    pub properties: Vec<(Name, Type)>,
}

/// Which of two GDScript forms the plain TypeScript means, as set by the directives at its top.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Habits {
    /// Variables and parameter defaults use `:=`.
    pub variables: bool,
    /// Constants use `:=`.
    pub constants: bool,
    /// Constructors and `Promise<void>` functions say `-> void`.
    pub returns: bool,
    /// The variable of a `for` has the type of its values as its annotation.
    pub loops: bool,
    /// An object literal is `{ key = value }`.
    pub lua: bool,
    /// A string that is compared or looked up is a `StringName`.
    pub names: bool,
    /// `as` with a class is Godot's cast.
    pub casts: bool,
    /// Migration has yet to choose `loops` and `casts`, which depend on the TypeScript's types.
    pub are_open: bool,
}

/// One name of an `import { name as alias } from "specifier"`. That of `import * as alias` is `*`.
#[derive(Clone, Debug)]
pub struct Import {
    pub name: Name,
    pub alias: Option<Name>,
    pub specifier: String,
    pub is_type_only: bool,
    pub span: Span,
}

impl Import {
    pub fn local_name(&self) -> &Name {
        self.alias.as_ref().unwrap_or(&self.name)
    }

    /// The GDScript constant that a renaming import declares. An alias with a `$` only avoids a
    /// clash in the TypeScript, and declares nothing.
    pub fn constant(&self) -> Option<&Name> {
        self.alias.as_ref().filter(|alias| {
            !self.is_type_only
                && !alias.contains('$')
                && !matches!(self.name.as_str(), "*" | "default")
        })
    }
}

#[derive(Clone, Debug, Default)]
pub struct Class {
    pub name: Option<Name>,
    pub base: Option<Base>,
    pub is_abstract: bool,
    /// The annotations of a file's class. An inner class has them on its `Member`.
    pub annotations: Vec<Annotation>,
    /// Comments about a file's class: below the header in GDScript, above it in TypeScript.
    pub description: Comments,
    pub members: List<Member>,
    /// The header.
    pub span: Span,
    /// TypeScript only: the class's declaration, and then each block of its namespace.
    pub declarations: Vec<Span>,
}

/// `extends "path"`, `extends A.B` or `extends "path".A.B`.
#[derive(Clone, Debug, Default)]
pub struct Base {
    pub path: Option<String>,
    pub names: Vec<Name>,
    pub span: Span,
    pub position: BasePosition,
}

/// Where TypeScript declares a base. `tsc` takes a plain name only for one above the class.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BasePosition {
    #[default]
    Above,
    /// `extends Outer["Later"]`.
    Below,
    /// `extends gd.inner<Own.Inner>()`.
    Inside,
}

#[derive(Clone, Debug)]
pub struct Member {
    pub kind: MemberKind,
    pub annotations: Vec<Annotation>,
    pub span: Span,
    pub trivia: Trivia,
}

#[derive(Clone, Debug)]
pub enum MemberKind {
    Field(Field),
    Constant(Variable),
    Function(Function),
    /// `parameters` is absent where the signal has no parentheses.
    Signal {
        name: Name,
        parameters: Option<List<Parameter>>,
    },
    Enum {
        name: Option<Name>,
        enumerators: List<Enumerator>,
    },
    Class(Class),
    /// An annotation that belongs to no member, such as `@export_group`.
    Annotation(Annotation),
    /// A string that stands alone, as a block comment.
    Note(String),
    /// GDScript that the user wrote into the TypeScript.
    Verbatim(String),
    /// TypeScript only: `// @gd.place: NAME`. The namespace's members, from that one on, go here.
    Place(Name),
}

impl Member {
    /// Its name, or those of the values of an enum that has none.
    pub fn declared_names(&self) -> impl Iterator<Item = &Name> {
        let (own, values) = match &self.kind {
            MemberKind::Enum { name: None, enumerators } => (None, enumerators.items.as_slice()),
            _ => (self.name(), [].as_slice()),
        };
        own.into_iter().chain(values.iter().map(|value| &value.name))
    }

    pub fn new(kind: MemberKind, span: Span) -> Self {
        Self { kind, annotations: Vec::new(), span, trivia: Trivia::default() }
    }

    /// Whether TypeScript declares this in the namespace beside the class.
    pub fn is_in_namespace(&self) -> bool {
        matches!(
            self.kind,
            MemberKind::Constant(_) | MemberKind::Enum { .. } | MemberKind::Class(_)
        )
    }

    /// Where the name is, if the tree says; else the whole member.
    pub fn name_span(&self) -> Span {
        match &self.kind {
            MemberKind::Field(Field { variable, .. }) | MemberKind::Constant(variable) => {
                variable.span
            }
            MemberKind::Function(Function { span, .. }) | MemberKind::Class(Class { span, .. }) => {
                *span
            }
            _ => self.span,
        }
    }

    /// That of all but an enum without one.
    pub fn name_mut(&mut self) -> Option<&mut Name> {
        match &mut self.kind {
            MemberKind::Field(Field { variable, .. }) | MemberKind::Constant(variable) => {
                Some(&mut variable.name)
            }
            MemberKind::Function(Function { name, .. })
            | MemberKind::Class(Class { name, .. })
            | MemberKind::Enum { name, .. } => name.as_mut(),
            MemberKind::Signal { name, .. } => Some(name),
            _ => None,
        }
    }

    /// The name that the member declares; for an enum without one, its first value's.
    pub fn name(&self) -> Option<&Name> {
        match &self.kind {
            MemberKind::Field(Field { variable, .. }) | MemberKind::Constant(variable) => {
                Some(&variable.name)
            }
            MemberKind::Function(Function { name, .. }) | MemberKind::Class(Class { name, .. }) => {
                name.as_ref()
            }
            MemberKind::Signal { name, .. } => Some(name),
            MemberKind::Enum { name, enumerators } => {
                name.as_ref().or(enumerators.items.first().map(|first| &first.name))
            }
            MemberKind::Annotation(_)
            | MemberKind::Note(_)
            | MemberKind::Verbatim(_)
            | MemberKind::Place(_) => None,
        }
    }
}

/// Anything that binds a name to a value: a field, constant, local, parameter or pattern binding.
#[derive(Clone, Debug, Default)]
pub struct Variable {
    pub id: NodeId,
    pub name: Name,
    pub declared: Option<Type>,
    /// `:=` in GDScript, `gd.infer(…)` in TypeScript.
    pub is_inferred: bool,
    /// TypeScript only: a local that is declared with `const`.
    pub is_const: bool,
    pub value: Option<Expression>,
    /// The name.
    pub span: Span,
}

impl Variable {
    pub fn new(name: impl Into<Name>, span: Span) -> Self {
        Self { name: name.into(), span, ..Self::default() }
    }
}

#[derive(Clone, Debug)]
pub struct Field {
    pub variable: Variable,
    pub is_static: bool,
    pub accessors: List<Accessor>,
}

impl Field {
    /// Whether TypeScript's own `get` and `set` can say all of it; if not, `gd.getset` does.
    pub fn has_native_accessors(&self) -> bool {
        let is_plain = |accessor: &Accessor| {
            let AccessorBody::Inline(function) = &accessor.body else { return false };
            !function.is_async
                && function.body.as_ref().is_some_and(Block::returns_value) != accessor.is_setter
        };
        self.variable.value.is_none()
            && self.accessors.opening.is_none()
            && self.accessors.closing.is_empty()
            && self.accessors.items.first().is_some_and(|first| first.trivia.leading.is_empty())
            && self.accessors.items.iter().all(is_plain)
    }
}

#[derive(Clone, Debug)]
pub struct Accessor {
    pub is_setter: bool,
    pub body: AccessorBody,
    pub span: Span,
    pub trivia: Trivia,
}

#[derive(Clone, Debug)]
pub enum AccessorBody {
    Inline(Box<Function>),
    /// `get = function`.
    Named(Name),
}

/// A method, a lambda or an accessor's body.
#[derive(Clone, Debug, Default)]
pub struct Function {
    pub name: Option<Name>,
    pub parameters: List<Parameter>,
    pub returns: Option<Type>,
    /// Absent for an abstract method.
    pub body: Option<Block>,
    pub is_static: bool,
    /// TypeScript only.
    pub type_parameters: Vec<Name>,
    /// TypeScript only.
    pub is_async: bool,
    /// TypeScript only: `gd.by_value(…)`. The lambda copies what it captures, as GDScript's do.
    pub captures_by_value: bool,
    pub span: Span,
}

impl Function {
    /// Whether TypeScript writes this method as a `constructor`.
    pub fn is_constructor(&self) -> bool {
        // A constructor's default values are worked out before `this` exists.
        let mut defaults =
            self.parameters.items.iter().flat_map(|parameter| &parameter.variable.value);
        self.is_special("_init") && !self.is_static && !defaults.any(Expression::uses_this)
    }

    /// Whether TypeScript writes this method as a `static { }` block.
    pub fn is_static_block(&self) -> bool {
        let returns = |statement: &crate::Statement| {
            matches!(statement.kind, crate::StatementKind::Return(_))
        };
        self.is_special("_static_init")
            && self.is_static
            && self.parameters.items.is_empty()
            && !self.parameters.has_comments()
            && self.body.as_ref().is_some_and(|body| !body.any_statement(true, &returns))
    }

    fn is_special(&self, name: &str) -> bool {
        self.name.as_deref() == Some(name) && !self.is_async && self.body.is_some()
    }
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub variable: Variable,
    pub is_rest: bool,
    pub span: Span,
    pub trivia: Trivia,
}

#[derive(Clone, Debug)]
pub struct Enumerator {
    pub name: Name,
    pub value: Option<Expression>,
    pub span: Span,
    pub trivia: Trivia,
}

#[derive(Clone, Debug)]
pub struct Annotation {
    /// Without the `@`.
    pub name: Name,
    pub arguments: Option<List<Expression>>,
    pub form: AnnotationForm,
    /// A line break follows it.
    pub own_line: bool,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AnnotationForm {
    /// A GDScript annotation or a TypeScript decorator.
    Native,
    /// To be written as `// @gd.eval: @name(…)`, where TypeScript allows no decorator. Its
    /// arguments stay GDScript, so visitors pass over them.
    Directive,
    /// Read from such a comment: all that followed the name.
    Verbatim(String),
}

impl Annotation {
    /// Whether the annotation marks a place and not the declaration below it.
    pub fn stands_alone(&self) -> bool {
        self.is_export_section()
            || matches!(self.name.as_str(), "warning_ignore_start" | "warning_ignore_restore")
    }

    pub fn is_export_section(&self) -> bool {
        matches!(self.name.as_str(), "export_category" | "export_group" | "export_subgroup")
    }
}
