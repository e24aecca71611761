//! What the index holds about a file, a class and a member.

use std::sync::OnceLock;

use gdts_core_ir::*;
use gdts_godot_api as api;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::Ty;
use crate::memo::Memo;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    GdScript,
    TypeScript,
}

#[derive(Clone, Copy)]
pub struct File<'a> {
    /// The path of the `.gd`, whether it is the source or the output.
    pub script: &'a str,
    /// The path of the `.ts`, if the file is TypeScript or is about to become it.
    pub typescript: Option<&'a str>,
    /// The language of `module`, whose nodes must be numbered.
    pub language: Language,
    pub module: &'a Module,
}

/// A position in the list of files that the program was made from.
pub type FileId = usize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ClassId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MemberId(u32);

impl ClassId {
    pub(super) fn at(position: usize) -> Self {
        Self(position as u32)
    }

    pub(super) fn position(self) -> usize {
        self.0 as usize
    }
}

impl MemberId {
    pub(super) fn at(position: usize) -> Self {
        Self(position as u32)
    }

    pub(crate) fn position(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Parent {
    Engine(&'static api::Class),
    Script(ClassId),
    Unknown,
}

pub struct ClassInfo<'a> {
    pub file: FileId,
    pub outer: Option<ClassId>,
    /// The `class_name`, or an inner class's name.
    pub name: Option<Name>,
    pub node: &'a Class,
    pub members: IndexMap<Name, MemberId, FxBuildHasher>,
    /// Those from the top of the file that keep their names, by those names.
    pub(super) top_level: FxHashMap<Name, MemberId>,
    pub(super) children: Vec<ClassId>,
    pub(crate) parent: Memo<Parent>,
    /// The topmost that was known when the parent was found.
    pub(crate) far_ancestor: OnceLock<ClassId>,
    /// The base that the class names, where that closes a cycle and so is not its parent.
    pub(crate) cyclic_base: OnceLock<ClassId>,
}

pub struct MemberInfo<'a> {
    pub class: ClassId,
    pub name: Name,
    pub role: Role,
    /// Absent for the constant of an import.
    pub node: Option<&'a Member>,

    /// Its type follows from the names of classes alone, so nothing need ask for it in advance.
    pub(crate) is_stated: bool,
    /// Those of a named enum.
    pub(crate) values: OnceLock<FxHashSet<Name>>,
    pub(crate) ty: Memo<Ty>,
    pub(crate) static_ty: Memo<Ty>,
    pub(crate) is_folded: Memo<bool>,
}

impl<'a> MemberInfo<'a> {
    pub fn function(&self) -> Option<&'a Function> {
        match &self.node?.kind {
            MemberKind::Function(function) => Some(function),
            _ => None,
        }
    }

    pub fn field(&self) -> Option<&'a Field> {
        match &self.node?.kind {
            MemberKind::Field(field) => Some(field),
            _ => None,
        }
    }

    /// Whether this is a field that names a method as its getter or its setter.
    pub fn has_accessor(&self, method: &str) -> bool {
        let Some(field) = self.field() else { return false };
        field.accessors.items.iter().any(|accessor| matches!(&accessor.body, AccessorBody::Named(name) if names::unescape(name) == method))
    }

    /// Whether this is a named enum with such a value.
    pub fn has_value(&self, name: &str) -> bool {
        let Some(MemberKind::Enum { name: Some(_), enumerators }) =
            self.node.map(|node| &node.kind)
        else {
            return false;
        };
        self.values
            .get_or_init(|| enumerators.items.iter().map(|value| value.name.clone()).collect())
            .contains(name)
    }

    /// Of a field or a constant.
    pub fn variable(&self) -> Option<&'a Variable> {
        match &self.node?.kind {
            MemberKind::Field(Field { variable, .. }) | MemberKind::Constant(variable) => {
                Some(variable)
            }
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Field {
        is_static: bool,
    },
    Method {
        is_static: bool,
    },
    Signal,
    Constant,
    Enum,
    /// A value of an enum without a name.
    EnumValue,
    Class(ClassId),
    /// The constant that `import { A as B }` declares.
    Import(FileId),
}

impl Role {
    /// Whether the member belongs to instances, not to the class.
    pub fn needs_instance(self) -> bool {
        matches!(
            self,
            Self::Field { is_static: false } | Self::Method { is_static: false } | Self::Signal
        )
    }

    /// Whether inner classes see the member too. TypeScript has these in the namespace.
    pub fn is_constant(self) -> bool {
        !matches!(self, Self::Field { .. } | Self::Method { .. } | Self::Signal)
    }
}
