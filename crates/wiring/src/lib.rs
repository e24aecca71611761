//! What scripts, scenes, resources and `project.godot` expect of each other, by name or by path.
//!
//! Every script is seen as GDScript. A name is reported only if it is wrong wherever the code can
//! run, nothing makes it at run time, and the script does not ask for it first.

mod animations;
mod document;
mod files;
mod listing;
mod scenes;
mod scripts;
mod shape;
mod spelling;
mod tree;

use std::cell::OnceCell;

use gdts_core_ir::{Code, Diagnostic, Span};
use gdts_sema::{ClassId, Program};
use rustc_hash::{FxHashMap, FxHashSet};

pub use files::Files;
pub use scenes::{InScene, Outdated, Refusal};
pub use scripts::{Assertion, Mentions};
use tree::Spot;

/// A stretch of a scene, a resource or `project.godot`, or the start of any file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Site {
    pub path: String,
    pub span: Span,
}

/// A name or a path that leads nowhere.
#[derive(Clone, Debug)]
pub struct Finding {
    pub diagnostic: Diagnostic,
    /// As the diagnostic's span has it, perhaps among other text.
    pub written: String,
    /// What was most likely meant in its place.
    pub meant: Option<String>,
}

impl Finding {
    fn new(code: Code, span: Span, written: &str, message: String, hint: &str) -> Self {
        let diagnostic = Diagnostic::new(code, span, message, hint);
        Self { diagnostic, written: written.to_owned(), meant: None }
    }

    fn meaning(mut self, meant: Option<String>) -> Self {
        if let Some(meant) = &meant {
            self.diagnostic.hint = format!("did you mean `{meant}`?");
        }
        Self { meant, ..self }
    }
}

/// One state of a project. It remembers its lookups, so it belongs to one thread.
pub struct Wiring<'a> {
    program: &'a Program<'a>,
    files: &'a Files,
    /// By file; absent for a script with an error, whose members are not known.
    mentions: &'a [Option<Mentions>],
    /// The classes with such a script in their lineage.
    unread: FxHashSet<ClassId>,
    /// The nodes that a scene gives a class, or one that extends it.
    placements: FxHashMap<ClassId, Vec<Spot>>,
    listing: OnceCell<listing::Listing>,
    run_time: OnceCell<scripts::RunTime<'a>>,
    memory: scripts::Memory,
}

impl<'a> Wiring<'a> {
    /// Every file of `program` must be GDScript.
    pub fn new(
        program: &'a Program<'a>,
        files: &'a Files,
        mentions: &'a [Option<Mentions>],
    ) -> Self {
        let (unread, placements, listing, run_time, memory) = Default::default();
        let mut wiring =
            Self { program, files, mentions, unread, placements, listing, run_time, memory };
        for class in program.classes_from_the_top() {
            if mentions[program.class(*class).file].is_none()
                || program
                    .script_parent(*class)
                    .is_some_and(|parent| wiring.unread.contains(&parent))
            {
                wiring.unread.insert(*class);
            }
        }
        for (spot, node) in files.nodes() {
            if let shape::Script::Known(class) = wiring.script_on(node) {
                for ancestor in program.lineage(class) {
                    wiring.placements.entry(ancestor).or_default().push(spot.clone());
                }
            }
        }
        wiring
    }

    /// Whether some code is out of sight: C#, an extension, or a script with an error.
    fn has_unseen_code(&self) -> bool {
        self.files.has_foreign_code || self.run_time().has_unread_scripts
    }
}
