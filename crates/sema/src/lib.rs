//! Name resolution and type inference, for trees of either language.
//!
//! A [`Program`] indexes the classes of every file. Against it, [`Program::analyze`] finds the
//! [`Facts`] of one tree. A variable that GDScript leaves untyped has the type of its first value,
//! as it has for `tsc`.

mod annotations;
mod body;
mod callbacks;
mod calls;
mod captures;
mod constants;
mod cycles;
mod engine;
mod engine_view;
mod evolving;
mod facts;
mod families;
mod flow;
mod generics;
mod index;
mod infer;
mod intrinsics;
mod library;
mod locals;
mod lookup;
mod members;
mod memo;
mod modules;
mod names_view;
mod operator_methods;
mod operators;
mod relations;
mod scenes;
mod statements;
mod ty;
mod unchecked;
mod unfolding;
mod unions;

pub use facts::{Fact, Facts, Place};
pub use families::Overridden;
pub use index::{
    ClassId, ClassInfo, File, FileId, Language, MemberId, MemberInfo, Parent, Program, Role,
};
pub use library::{Builtin, Gives, Owner, Takes};
pub use lookup::{Found, Symbol};
pub use operator_methods::Operation;
pub use ty::{Details, EnumId, Signature, Structure, Ty};
pub use unfolding::{DEEPEST_INSTANCE, Instances, Unfolding};
