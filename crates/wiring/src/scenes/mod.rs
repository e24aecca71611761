//! What scenes and resources expect of scripts.
//!
//! `expectations` lists each name of a member in them, `judging` and `values` report, and
//! `renaming` finds those that must follow a member.

mod expectations;
mod judging;
mod renaming;
mod successors;
mod values;

use gdts_core_ir::{Name, Span};
use gdts_sema::FileId;

pub use renaming::Refusal;

use crate::Finding;
use crate::document::Part;
use crate::shape::Kind;
use crate::tree::Spot;

/// A finding in a scene, a resource or `project.godot`.
pub struct InScene<'a> {
    pub path: &'a str,
    pub text: &'a str,
    pub finding: Finding,
    pub script: Option<Outdated>,
}

/// The script that has changed under a scene.
pub struct Outdated {
    pub file: FileId,
    /// The member that the finding is about, or else the class's header, in the GDScript.
    pub span: Span,
    /// What the missing member may be called now, the likeliest first.
    pub successors: Vec<Name>,
}

/// The name of a member, in a scene or a resource.
struct Expectation<'a> {
    part: Part<'a>,
    name: String,
    /// Inside its quotes; for a stored property, with any that it has.
    span: Span,
    /// The node that should have the member. Without one, it is the resource that `part` is.
    node: Option<Spot>,
    demand: Demand<'a>,
}

enum Demand<'a> {
    /// The signal of a connection.
    Signal,
    /// Its method, and the node that sends it.
    Handler(Option<Spot>),
    /// A stored property, and its value.
    Stored(&'a str),
    /// A stored property's name in the list of those that hold nodes.
    Listed,
    /// A method that an animation calls with so many arguments.
    Called(usize),
    /// A property that an animation or a synchronizer sets.
    Driven,
}

impl Demand<'_> {
    fn kind(&self) -> Kind {
        match self {
            Self::Signal => Kind::Signal,
            Self::Handler(_) | Self::Called(_) => Kind::Method,
            Self::Stored(_) | Self::Listed | Self::Driven => Kind::Property,
        }
    }
}
