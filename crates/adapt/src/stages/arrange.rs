//! Gives a protected tree the modern dialect's forms of declarations. They change no type, and the
//! front end reads them back to what the tree said before.

use gdts_core_ir::Module;
use gdts_sema::{FileId, Program};

use crate::rules::modern::{accessors, top_level};

/// `program` is the one that `module` was protected in.
pub fn arrange(program: &Program, file: FileId, module: &mut Module) {
    if !program.settings.is_modern {
        return;
    }
    let moved = top_level::arrange(program, file, module);
    accessors::decorate(module, |name| moved.contains(name), |_| true);
}
