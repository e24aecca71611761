//! What a build reports, with what Godot or the target would find in its GDScript.

use gdts_sema::{FileId, Language};
use rayon::prelude::*;

use crate::analysis::{Analysis, Store};
use crate::sources::Source;
use crate::{Checks, Diagnostic};

pub fn check(analysis: &Analysis, checks: Checks) -> Vec<Diagnostic> {
    let Store { project, sources, .. } = analysis.store;
    let scripts = analysis.scripts();
    let compilation = scripts.compilation(None);
    let step = analysis.progress.stage("Checking", sources.len());
    let check = |(file, source): (FileId, &Source)| {
        let is_script = source.language == Language::GdScript;
        if !(source.is_built(project) || is_script && project.is_own_script(&source.script)) {
            return Vec::new();
        }
        let mut problems = Vec::new();
        if scripts.is_sound(file) {
            let facts = scripts.program.analyze_as_godot(file, scripts.program.file(file).module);
            problems = gdts_targets::check(&scripts.program, file, &facts, checks == Checks::Style);
            if is_script {
                problems.extend(gdts_targets::versions::lacking(&scripts.program, file, &facts));
            } else if let Some(compilation) = &compilation {
                problems.extend_from_slice(&scripts.for_gdcc(compilation, file).1);
            }
        }
        source.output(None, scripts.problems(file, problems)).diagnostics
    };
    sources.par_iter().enumerate().map(check).inspect(|_| step()).flatten().collect()
}
