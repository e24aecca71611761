//! The declaration files of a project.

use gdts_core_ir::{Code, Span};
use gdts_sema::Program;

use crate::{Diagnostic, Output, Project, sources};

pub fn typings(project: &Project) -> Vec<Output> {
    let declare_project = || {
        let sources = sources::read(project, &|_| false);
        let unreadable = sources::unreadable();
        let files = sources.iter().map(|source| source.file(&unreadable)).collect();
        gdts_typings::project(
            &Program::new(project.api(), &project.settings, files),
            &project.configuration.typings_dir,
        )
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
            Diagnostic::locate(problem, path, "", "")
        });
    vec![
        output("dialect", gdts_typings::DIALECT.to_owned()),
        output("engine", engine),
        Output { diagnostics: unreadable.collect(), ..output("project", own) },
    ]
}
