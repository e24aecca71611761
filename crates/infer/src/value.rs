//! All that an expression or a declaration may hold. A value only ever grows, and comes out the same
//! in whichever order its parts are joined.

use std::sync::Arc;

use gdts_core_ir::NodeId;
use gdts_sema::{FileId, MemberId, Program, Ty};
use smallvec::SmallVec;

use crate::cells::Routine;

/// Past these, a value forgets where its parts were made, and then what they are. That bounds how often it can grow.
const MOST_DETAILS: usize = 24;
const MOST_TYPES: usize = 48;

/// The expression that makes a container or a lambda.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Site(pub FileId, pub NodeId);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Callee {
    pub routine: Routine,
    /// How many parameters are still to be given.
    pub count: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Atom {
    Plain(Ty),
    /// No value: `tsc` has only this type for the expression that the others came from.
    Bound(Ty),
    /// A `null` that a type need not tell of unless the code tests for it, as that of a variable without a first value.
    Unset,
    Array(Site),
    Dictionary(Site),
    Function(Callee),
    Signal(MemberId),
    /// One of these nodes of the scenes.
    Node(Ty, Arc<[u32]>),
}

impl Atom {
    /// That of any atom but a bound.
    pub fn ty(&self) -> Option<Ty> {
        Some(match self {
            Self::Plain(ty) | Self::Node(ty, _) => ty.clone(),
            Self::Bound(_) => return None,
            Self::Unset => Ty::Null,
            Self::Array(_) => Ty::array(Ty::Variant),
            Self::Dictionary(_) => Ty::dictionary(),
            Self::Function(_) => Ty::Value("Callable"),
            Self::Signal(_) => Ty::Value("Signal"),
        })
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Plain(Ty::Null) | Self::Unset)
    }

    fn is_detail(&self) -> bool {
        !matches!(self, Self::Plain(_) | Self::Bound(_) | Self::Unset)
    }
}

pub type Types = SmallVec<[Ty; 2]>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Value {
    atoms: SmallVec<[Atom; 1]>,
    /// It may also be something that no atom stands for.
    pub is_open: bool,
    /// The atoms rest on scenes, on what containers hold or on a guess, which a running game need not keep to.
    pub is_unproven: bool,
    is_crowded: bool,
    /// It has had too many types to keep any.
    pub is_mixed: bool,
}

impl Value {
    pub fn open() -> Self {
        Self { is_open: true, is_unproven: true, ..Self::default() }
    }

    /// It covers every other.
    pub fn mixed() -> Self {
        Self { is_mixed: true, is_crowded: true, ..Self::open() }
    }

    pub fn atom(atom: Atom) -> Self {
        Self { atoms: SmallVec::from_buf([atom]), ..Self::default() }
    }

    pub fn of(ty: &Ty) -> Self {
        if matches!(ty, Ty::Value(_)) {
            return Self::atom(Atom::Plain(ty.clone()));
        }
        let mut value = Self::default();
        for part in ty.parts() {
            match part {
                _ if part.is_dynamic() => value.join(&Self::open()),
                Ty::Number => [Ty::INT, Ty::FLOAT]
                    .into_iter()
                    .map(Atom::Plain)
                    .for_each(|atom| value.add(atom)),
                _ => value.add(Atom::Plain(part.clone())),
            };
        }
        value
    }

    pub fn unproven(self) -> Self {
        Self { is_unproven: true, ..self }
    }

    pub fn opened(self) -> Self {
        Self { is_open: true, ..self.unproven() }
    }

    pub fn with(mut self, other: &Self) -> Self {
        self.join(other);
        self
    }

    /// No atoms, and the same doubts.
    pub fn emptied(&self) -> Self {
        Self { is_open: self.is_open, is_unproven: self.is_unproven, ..Self::default() }
    }

    /// The atoms, without the doubts.
    pub fn known(&self) -> Self {
        Self { atoms: self.atoms.clone(), ..Self::default() }
    }

    pub fn atoms(&self) -> &[Atom] {
        &self.atoms
    }

    /// The atoms that are neither `null` nor a bound.
    pub fn present(&self) -> impl Iterator<Item = &Atom> {
        self.atoms.iter().filter(|atom| !atom.is_null() && !matches!(atom, Atom::Bound(_)))
    }

    pub fn types(&self) -> Types {
        let mut types = Types::new();
        for ty in self.present().filter_map(Atom::ty) {
            if !types.contains(&ty) {
                types.push(ty);
            }
        }
        types
    }

    pub fn may_be_null(&self) -> bool {
        self.atoms.iter().any(Atom::is_null)
    }

    /// Whether nothing but `null` is known to get here.
    pub fn is_blank(&self) -> bool {
        !self.is_open && self.present().next().is_none()
    }

    pub fn filtered(mut self, keeps: impl Fn(&Atom) -> bool) -> Self {
        self.atoms.retain(|atom| keeps(atom));
        self
    }

    pub fn add(&mut self, atom: Atom) {
        self.insert(atom);
    }

    fn insert(&mut self, atom: Atom) -> bool {
        let atom = match (self.is_crowded && atom.is_detail()).then(|| atom.ty()).flatten() {
            Some(ty) => Atom::Plain(ty),
            None => atom,
        };
        if self.is_mixed || self.atoms.contains(&atom) {
            return false;
        }
        self.atoms.push(atom);
        if self.atoms.len() > MOST_DETAILS {
            let details = self.atoms.iter().filter(|atom| atom.is_detail()).count();
            if details > MOST_DETAILS {
                self.crowd();
            } else if self.atoms.len() - details > MOST_TYPES {
                self.mix();
            }
        }
        true
    }

    fn crowd(&mut self) {
        self.is_crowded = true;
        std::mem::take(&mut self.atoms).into_iter().for_each(|atom| self.add(atom));
    }

    fn mix(&mut self) {
        *self = Self::mixed();
    }

    /// Whether joining the other is sure to add nothing.
    pub fn covers(&self, other: &Self) -> bool {
        let has = |atom: &Atom| {
            self.atoms.contains(atom)
                || self.is_crowded
                    && atom.is_detail()
                    && atom.ty().is_some_and(|ty| self.atoms.contains(&Atom::Plain(ty)))
        };
        self.is_mixed
            || self.flags().iter().zip(other.flags()).all(|(own, other)| *own || !other)
                && other.atoms.iter().all(has)
    }

    fn flags(&self) -> [bool; 4] {
        [self.is_open, self.is_unproven, self.is_crowded, self.is_mixed]
    }

    pub fn join(&mut self, other: &Self) {
        self.grow(other);
    }

    /// Joins, and returns whether that has added anything.
    pub fn grow(&mut self, other: &Self) -> bool {
        let before = self.flags();
        self.is_open |= other.is_open;
        self.is_unproven |= other.is_unproven;
        if other.is_mixed {
            self.mix();
        } else if other.is_crowded && !self.is_crowded {
            self.crowd();
        }
        let has_grown =
            other.atoms.iter().fold(false, |has_grown, atom| self.insert(atom.clone()) | has_grown);
        has_grown || before != self.flags()
    }

    /// What is left of the value in a place of the type `stated`, which is not dynamic.
    pub fn held_to(&self, program: &Program, stated: &Ty) -> Self {
        let stated = &stated.without_null();
        let is_bare = stated.is_container() && !stated.has_element_type();
        if !is_bare && !stated.is_class() {
            return Self::of(stated);
        }
        let mut held = Self { is_unproven: self.is_unproven && !is_bare, ..Self::default() };
        for atom in self.present() {
            let is_kept = match atom {
                Atom::Array(_) => matches!(stated, Ty::Array(_)),
                Atom::Dictionary(_) => matches!(stated, Ty::Dictionary(_)),
                _ => atom.ty().is_some_and(|ty| match is_bare {
                    true => ty.built_in_name() == stated.built_in_name(),
                    false => matches!(ty, Ty::Meta(_)) || program.inherits(&ty.erased(), stated),
                }),
            };
            held.add(if is_kept { atom.clone() } else { Atom::Plain(stated.clone()) });
        }
        if self.is_open {
            held.add(Atom::Plain(stated.clone()));
        }
        if !is_bare {
            held.add(Atom::Bound(stated.clone()));
        }
        held
    }
}
