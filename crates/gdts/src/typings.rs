//! The declaration files of a project.

use gdts_core_ir::{Code, Span};

use crate::{Diagnostic, Output, Project, programs, sources};

pub fn typings(project: &Project) -> Vec<Output> {
    let declare_project = || {
        let sources = sources::read(project, &|_| false);
        programs::with_program(project, &sources, |program| {
            let cyclic = program.cyclic_scenes().into_iter().map(|path| {
let hint = "Godot cannot load it; remove one instance of the cycle, or make it a placeholder";
about_scene(path, Code::Cycle, "this scene holds an instance of itself", hint)
});
            (
                gdts_typings::project(program, &project.configuration.typings_dir),
                cyclic.collect::<Vec<_>>(),
            )
        })
    };
    let (engine, (own, cyclic)) =
        rayon::join(|| gdts_typings::engine(project.api()), declare_project);
    let output = |name: &str, text: String| Output {
        path: format!("{}/{name}.d.ts", project.configuration.typings_dir),
        text: Some(text),
        ..Output::default()
    };
    let unreadable =
        project.settings.scenes.iter().filter(|(_, scene)| scene.is_none()).map(|(path, _)| {
            let hint = "its nodes are typed as plain `Node` until Godot saves it as a .tscn";
            about_scene(path, Code::UnreadableScene, "this scene is binary or damaged", hint)
        });
    vec![
        output("dialect", gdts_typings::DIALECT.to_owned()),
        output("engine", engine),
        Output { diagnostics: unreadable.chain(cyclic).collect(), ..output("project", own) },
    ]
}

/// Always a warning, since no conversion fails for it.
fn about_scene(path: &str, code: Code, message: &str, hint: &str) -> Diagnostic {
    let mut problem = gdts_core_ir::Diagnostic::new(code, Span::default(), message, hint);
    problem.severity = gdts_core_ir::Severity::Warning;
    Diagnostic::locate(problem, path, &crate::lines::Lines::new(""), 0)
}
