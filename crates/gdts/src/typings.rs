//! The declaration files of a project.

use gdts_core_ir::{Code, Span};

use crate::{Diagnostic, Output, Project, programs, sources};

pub fn typings(project: &Project) -> Vec<Output> {
    let declare_project = || {
        let sources = sources::read(project, &|_| false);
        programs::with_program(project, &sources, |program| {
            gdts_typings::project(program, &project.configuration.typings_dir)
        })
    };
    let (engine, own) = rayon::join(|| gdts_typings::engine(project.api()), declare_project);
    let output = |name: &str, text: String| Output {
        path: format!("{}/{name}.d.ts", project.configuration.typings_dir),
        text: Some(text),
        ..Output::default()
    };
    let unreadable =
        project.settings.scenes.iter().filter(|(_, scene)| scene.is_none()).map(|(path, _)| {
            let hint = "its nodes are typed as plain `Node` until Godot saves it as a .tscn";
            let problem = gdts_core_ir::Diagnostic::new(
                Code::UnreadableScene,
                Span::default(),
                "this scene is binary or damaged",
                hint,
            );
            Diagnostic::locate(problem, path, &crate::lines::Lines::new(""), 0)
        });
    vec![
        output("dialect", gdts_typings::DIALECT.to_owned()),
        output("engine", engine),
        Output { diagnostics: unreadable.collect(), ..output("project", own) },
    ]
}
