//! The units in which edits move. Both languages' trees split into the same ones.

use gdts_core_ir::*;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Key {
    /// The class's name, base and annotations, and the comments about it.
    Header,
    /// A member, with the notes and the lone annotations above it.
    Member(Name),
    /// What follows the last member.
    End,
}

pub struct Unit<'a> {
    pub key: Key,
    /// The one that has the name is last.
    pub members: Vec<&'a Member>,
    pub closing: &'a [Comment],
}

impl<'a> Unit<'a> {
    pub fn named(&self) -> Option<&'a Member> {
        self.members.last().copied().filter(|_| self.key != Key::End)
    }

    pub fn is_in_namespace(&self) -> bool {
        self.named().is_some_and(Member::is_in_namespace)
    }

    pub fn is_empty(&self) -> bool {
        self.members.is_empty() && self.closing.is_empty()
    }

    /// A module that holds nothing else, to compare or to print.
    pub fn alone(&self) -> Module {
        let mut module = Module::default();
        module.class.members.items = self.members.iter().copied().cloned().collect();
        module.class.members.closing = self.closing.into();
        module
    }
}

pub fn key(member: &Member) -> Option<Key> {
    member.name().map(|name| Key::Member(names::unescape(name).into()))
}

/// All but the header, in order.
pub fn of(class: &Class) -> Vec<Unit<'_>> {
    let (mut units, mut above) = (Vec::new(), Vec::new());
    for member in &class.members.items {
        match key(member) {
            _ if matches!(member.kind, MemberKind::Place(_)) => {}
            None => above.push(member),
            // In TypeScript the notes above such a member stay in the class.
            Some(key) if member.is_in_namespace() => {
                units.push(Unit { key, members: vec![member], closing: &[] })
            }
            Some(key) => {
                above.push(member);
                units.push(Unit { key, members: std::mem::take(&mut above), closing: &[] });
            }
        }
    }
    units.push(Unit { key: Key::End, members: above, closing: &class.members.closing });
    units
}

pub fn find<'a>(class: &'a Class, key: &Key) -> Option<Unit<'a>> {
    of(class).into_iter().find(|unit| unit.key == *key)
}

/// A class, and what stands above its header.
#[derive(Clone, Copy)]
pub struct Headed<'a> {
    pub class: &'a Class,
    pub preamble: &'a [Comment],
    pub comments: &'a [Comment],
    pub annotations: &'a [Annotation],
}

impl<'a> Headed<'a> {
    pub fn file(Module { class, preamble, .. }: &'a Module) -> Self {
        Self { class, preamble, comments: &class.description, annotations: &class.annotations }
    }

    pub fn inner(member: &'a Member) -> Option<Self> {
        let MemberKind::Class(class) = &member.kind else { return None };
        Some(Self {
            class,
            preamble: &[],
            comments: &member.trivia.leading,
            annotations: &member.annotations,
        })
    }

    /// The inner class that a path of names leads to.
    pub fn at(module: &'a Module, path: &[Name]) -> Option<Self> {
        path.iter().try_fold(Self::file(module), |outer, name| {
            Self::inner(find(outer.class, &Key::Member(name.clone()))?.named()?)
        })
    }

    /// A module that holds only the header, to compare or to print.
    pub fn alone(self) -> Module {
        let mut class = Class {
            annotations: self.annotations.to_vec(),
            description: self.comments.into(),
            ..Class::default()
        };
        (class.name, class.base) = (self.class.name.clone(), self.class.base.clone());
        (class.is_abstract, class.span) = (self.class.is_abstract, self.class.span);
        class.members.opening.clone_from(&self.class.members.opening);
        Module { preamble: self.preamble.into(), class, ..Module::default() }
    }
}

pub fn member_mut<'a>(class: &'a mut Class, wanted: &Key) -> Option<&'a mut Member> {
    class.members.items.iter_mut().find(|member| key(member).as_ref() == Some(wanted))
}

pub fn class_mut<'a>(module: &'a mut Module, path: &[Name]) -> Option<&'a mut Class> {
    path.iter().try_fold(&mut module.class, |outer, name| {
        match &mut member_mut(outer, &Key::Member(name.clone()))?.kind {
            MemberKind::Class(inner) => Some(inner),
            _ => None,
        }
    })
}
