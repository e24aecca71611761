//! The units of a script that are merged, checked and named one by one.

use gdts_core_ir::*;
use indexmap::IndexMap;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Key {
    /// The class's name, base and annotations, and the comments about it.
    Header,
    /// A member, with the notes and the lone annotations above it. The number counts its earlier
    /// namesakes, which a script in the making can have.
    Member(Name, usize),
    /// What follows the last member.
    End,
}

impl Key {
    /// `path` is empty, or names the inner class and ends in a dot.
    pub fn name(&self, path: &str) -> String {
        let own = match self {
            Self::Header => "(header)",
            Self::Member(name, _) => name,
            Self::End => "(end)",
        };
        [path, own].concat()
    }
}

pub struct Unit<'a> {
    /// The one that has the name is last.
    pub members: Vec<&'a Member>,
    pub closing: &'a [Comment],
}

impl<'a> Unit<'a> {
    pub fn named(&self) -> Option<&'a Member> {
        self.members.last().copied().filter(|last| last.name().is_some())
    }

    pub fn is_in_namespace(&self) -> bool {
        self.named().is_some_and(Member::is_in_namespace)
    }

    /// A module that holds nothing else, to compare or to print.
    pub fn alone(&self) -> Module {
        let mut module = Module::default();
        module.class.members.items = self.members.iter().copied().cloned().collect();
        module.class.members.closing = self.closing.into();
        module
    }
}

/// All but the header, in order.
pub fn of(class: &Class) -> IndexMap<Key, Unit<'_>> {
    let (mut units, mut above) = (IndexMap::new(), Vec::new());
    for member in &class.members.items {
        let Some(name) = member.name().map(|name| Name::from(names::unescape(name))) else {
            above.push(member);
            continue;
        };
        // In TypeScript the notes above such a member stay in the class.
        let mut members =
            if member.is_in_namespace() { Vec::new() } else { std::mem::take(&mut above) };
        members.push(member);
        let mut keys = (0..).map(|earlier| Key::Member(name.clone(), earlier));
        let key = keys.find(|key| !units.contains_key(key)).unwrap_or(Key::End);
        units.insert(key, Unit { members, closing: &[] });
    }
    if !above.is_empty() || !class.members.closing.is_empty() {
        units.insert(Key::End, Unit { members: above, closing: &class.members.closing });
    }
    units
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
