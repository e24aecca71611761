//! Gives a protected tree the modern dialect's forms of declarations. They change no type, and the
//! front end reads them back to what the tree said before.

use gdts_core_ir::Module;
use gdts_sema::{FileId, Program};

use crate::rules::modern::accessors;

/// `program` is the one that `module` was protected in.
pub fn arrange(program: &Program, _file: FileId, module: &mut Module) {
    if !program.settings.is_modern {
        return;
    }
    accessors::decorate(module, |_| false, |_| true);
}
