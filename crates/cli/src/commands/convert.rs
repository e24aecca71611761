//! `gdts to-ts` and `gdts to-gd`.

use std::fs::File;
use std::path::{Path, PathBuf};

use gdts::disk::{Layout, read_source};
use gdts::{Output, Project, header};

use super::{Outcome, TargetChoice};
use crate::failure::{OnDisk, Result};
use crate::workspace::{Purpose, Workspace};
use crate::{disk, terminal};

#[derive(clap::Args)]
pub struct ToTypeScript {
    /// The script, or - for standard input
    file: PathBuf,
}

#[derive(clap::Args)]
pub struct ToGdScript {
    /// The TypeScript file or the script, or - for TypeScript on standard input
    file: PathBuf,
    #[command(flatten)]
    choice: TargetChoice,
    /// How to spell the GDScript [default: as gdts.json says, or else explicit]
    #[arg(long)]
    style: Option<StyleName>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum StyleName {
    Explicit,
    Idiomatic,
}

/// One file, among the others of the project that it lies in.
pub struct Placed {
    pub project: Project,
    /// From the project's root.
    pub path: String,
}

/// `None` if the file is not text, which has been reported.
pub fn place(file: &Path, is_typescript: bool, purpose: Purpose) -> Result<Option<Placed>> {
    let is_input = file == Path::new("-");
    let text = if is_input {
        read_source(std::io::stdin())
    } else {
        File::open(file).and_then(read_source)
    };
    let Some(text) = text.on_disk("read", file)? else {
        terminal::error(&format!("{} is not UTF-8; save it as UTF-8", file.display()));
        return Ok(None);
    };
    let workspace = Workspace::around(if is_input { Path::new(".") } else { file })?;
    let (mut project, layout) = match &workspace {
        Some(workspace) => (workspace.read(purpose)?.project, workspace.layout().clone()),
        None => (Project::new(), Layout::default()),
    };
    let inside =
        workspace.filter(|_| !is_input).map(|workspace| workspace.inside(file)).transpose()?;
    let stem = file
        .file_stem()
        .filter(|_| !is_input)
        .map_or("script".into(), |stem| stem.to_string_lossy());
    let loose = format!("{}/{}.gd", layout.gd_dir(), stem.replace([':', '\\'], "_"));
    let loose = loose.trim_start_matches('/').to_owned();
    let path = match is_typescript {
        true => inside
            .filter(|path| layout.script_path(path).is_some())
            .unwrap_or_else(|| layout.typescript_path(&loose).unwrap_or_default()),
        false => inside.filter(|path| layout.typescript_path(path).is_some()).unwrap_or(loose),
    };
    project.add(&path, &text)?;
    Ok(Some(Placed { project, path }))
}

pub fn to_typescript(arguments: &ToTypeScript) -> Result<Outcome> {
    let Some(Placed { project, path }) = place(&arguments.file, false, Purpose::Migrating)? else {
        return Ok(Outcome::InputErrors);
    };
    print(project.migrate_where(|script| script == path).pop(), &arguments.file)
}

pub fn to_gdscript(arguments: &ToGdScript) -> Result<Outcome> {
    let is_script = disk::has_extension(&arguments.file, &["gd"]);
    let Some(Placed { mut project, path }) = place(&arguments.file, !is_script, Purpose::Building)?
    else {
        return Ok(Outcome::InputErrors);
    };
    match arguments.style {
        Some(StyleName::Explicit) => project.set_style(gdts::Style::Explicit),
        Some(StyleName::Idiomatic) => project.set_style(gdts::Style::Idiomatic),
        None => {}
    }
    arguments.choice.target.into_iter().for_each(|target| project.set_target(target));
    let output = if is_script {
        Some(project.retarget(&path))
    } else {
        project.build_where(|source| source == path).pop()
    };
    print(output, &arguments.file)
}

fn print(output: Option<Output>, file: &Path) -> Result<Outcome> {
    let Some(output) = output else {
        terminal::say("The file declares no class, so it has no GDScript.");
        return Ok(Outcome::Success);
    };
    let shown = if file == Path::new("-") { "<stdin>".into() } else { file.to_string_lossy() };
    output.diagnostics.iter().for_each(|found| terminal::diagnostic(found, &shown));
    match output.text {
        Some(text) => terminal::result(header::strip(&text)).map(|()| Outcome::Success),
        None => Ok(Outcome::InputErrors),
    }
}
