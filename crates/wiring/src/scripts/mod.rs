//! What scripts expect of the project.
//!
//! `gathering` reads one script's [`Mentions`], `routes` finds the nodes that its expressions stand
//! for, `judging` and `members` report, and `choices` answers an editor.

mod assertions;
mod calls;
mod choices;
mod gathering;
mod judging;
mod members;
mod routes;
mod run_time;
mod values;

use gdts_core_ir::{Name, Span};
use gdts_sema::{ClassId, MemberId, Ty};
use rustc_hash::FxHashSet;

pub use calls::is_whole_path;
pub use routes::Memory;
pub use run_time::RunTime;

use crate::shape::Kind;

/// How an expression gets at an object.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Route {
    This,
    /// Any instance of a script.
    Instance(ClassId),
    /// The root of the scene in a file.
    Root(String),
    /// `/root`.
    Window,
    Path(Box<Route>, String),
    Owner(Box<Route>),
    Field(Box<Route>, MemberId),
    Unknown,
}

/// The kinds of name that are looked up as the game runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Namespace {
    Node,
    Action,
    Group,
    Animation,
    File,
    Member(Kind),
}

/// A string that names something.
#[derive(Clone, Debug)]
pub struct Mention {
    pub namespace: Namespace,
    pub text: String,
    pub span: Span,
    pub class: ClassId,
    /// Whose node, animation or member it is.
    pub route: Route,
    /// The type that Godot knows for that object.
    pub ty: Ty,
    pub manner: Manner,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Manner {
    Plain,
    /// The code wants to know whether it is there.
    Asked,
    /// With so many arguments, if that is known.
    Called(Option<usize>),
    CalledRemotely(usize),
    /// A property, and perhaps its own after a `:`.
    Indexed,
    /// A path that starts at the script's folder.
    Preloaded,
    /// A path that is loaded by way of a variable. It is reported where it is kept.
    Indirect,
    /// A path that the script keeps, for whatever use.
    Kept,
}

/// A name that the game gives something as it runs.
#[derive(Clone, Debug)]
pub enum Made {
    Exactly(String),
    /// Its start and its end. Both are empty if nothing is known of it.
    Between(String, String),
}

/// A node that is taken for an instance of a class.
#[derive(Clone, Debug)]
pub struct Cast {
    pub span: Span,
    pub class: ClassId,
    pub route: Route,
    pub target: Ty,
}

/// TypeScript's `this.get_node("A") as B`, of which the GDScript keeps nothing.
pub struct Assertion(Cast);

/// All that one script says about names and paths.
#[derive(Debug, Default)]
pub struct Mentions {
    mentions: Vec<Mention>,
    casts: Vec<Cast>,
    made: Vec<(Namespace, Made)>,
    /// Each value that it gives a field. `This` is the object that has the field.
    fields: Vec<(MemberId, Route)>,
    /// The properties that it assigns on objects of no known class.
    assigned: FxHashSet<Name>,
    /// Its other strings, any of which may end up as a name.
    strings: Vec<String>,
    /// The fixed starts of the strings that it puts together.
    starts: Vec<String>,
    /// Each signal that it emits, and the types of the arguments.
    emitted: Vec<(MemberId, Vec<Ty>)>,
    /// The methods that it calls or passes on.
    methods: FxHashSet<MemberId>,
    changes_scripts: bool,
    /// The nodes that it gives other animations.
    reanimated: FxHashSet<Route>,
    moves_nodes: bool,
    configures_remote_calls: bool,
}

impl Mentions {
    pub(crate) fn uses_method(&self, method: MemberId) -> bool {
        self.methods.contains(&method)
    }
}
