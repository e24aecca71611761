//! The declaration files of a project.

use gdts_core_ir::{Code, Span};

use crate::analysis::Analysis;
use crate::lines::Lines;
use crate::{Diagnostic, Output};

pub fn typings(analysis: &Analysis) -> Vec<Output> {
    let project = &analysis.store.project;
    let folder = &project.configuration.typings_dir;
    let program = analysis.program();
    let fixed = || {
        let classic = [gdts_typings::DIALECT.to_owned(), gdts_typings::engine(project.api())];
        if program.settings.is_modern { gdts_typings::modern(program, classic) } else { classic }
    };
    let ([dialect, engine], own) = rayon::join(fixed, || gdts_typings::project(program, folder));
    let output = |name: &str, text: String| Output {
        path: format!("{folder}/{name}.d.ts"),
        text: Some(text),
        ..Output::default()
    };
    vec![
        output("dialect", dialect),
        output("engine", engine),
        Output { diagnostics: scene_warnings(analysis), ..output("project", own) },
    ]
}

fn scene_warnings(analysis: &Analysis) -> Vec<Diagnostic> {
    let program = analysis.program();
    let unreadable = program.settings.scenes.iter().filter(|(_, scene)| scene.is_none());
    let unreadable = unreadable.map(|(path, _)| {
        let hint = "its nodes are typed as plain `Node` until Godot saves it as a .tscn";
        about_scene(path, Code::UnreadableScene, "this scene is binary or damaged", hint)
    });
    let cyclic = program.cyclic_scenes().into_iter().map(|path| {
        let hint =
            "Godot cannot load it; remove one instance of the cycle, or make it a placeholder";
        about_scene(path, Code::Cycle, "this scene holds an instance of itself", hint)
    });
    unreadable.chain(cyclic).collect()
}

/// Always a warning, since no conversion fails for it.
fn about_scene(path: &str, code: Code, message: &str, hint: &str) -> Diagnostic {
    let mut problem = gdts_core_ir::Diagnostic::new(code, Span::default(), message, hint);
    problem.severity = gdts_core_ir::Severity::Warning;
    Diagnostic::locate(problem, path, &Lines::new(""), 0)
}
