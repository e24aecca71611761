//! `migrate` and `build` on whole projects.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;
use walkdir::WalkDir;

use crate::measure::{Cost, cost, gdts, medians};
use crate::{Result, generated, parsers};

/// The project's own files: those in no hidden folder.
fn all_files(project: &Path) -> impl Iterator<Item = PathBuf> {
    let is_visible = |entry: &walkdir::DirEntry| {
        entry.depth() == 0
            || !entry.file_type().is_dir()
            || !entry.file_name().to_string_lossy().starts_with('.')
    };
    let entries =
        WalkDir::new(project).sort_by_file_name().into_iter().filter_entry(is_visible).flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path)
}

pub fn files(project: &Path, extension: &str) -> Vec<PathBuf> {
    all_files(project).filter(|file| file.extension().is_some_and(|own| own == extension)).collect()
}

fn copy(project: &Path) -> Result<TempDir> {
    let copy = tempfile::Builder::new().prefix("gdts").tempdir()?;
    for file in all_files(project) {
        let target = copy.path().join(file.strip_prefix(project)?);
        target.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::copy(file, target)?;
    }
    Ok(copy)
}

/// Leaves what a fresh clone has where the built scripts are not committed.
fn clean(project: &Path) -> Result {
    for script in files(project, "gd") {
        if project.join("ts").join(script.strip_prefix(project)?).with_extension("ts").exists() {
            fs::remove_file(script)?;
        }
    }
    let private = project.join(".gdts");
    if private.exists() {
        fs::remove_dir_all(private)?;
    }
    Ok(())
}

/// Migrates a copy, and builds it from nothing.
fn convert(copy: &Path) -> Result<[Cost; 2]> {
    let migrate = cost(&mut gdts(copy, &["migrate", "--addons"]))?;
    clean(copy)?;
    Ok([migrate, cost(&mut gdts(copy, &["build"]))?])
}

/// With its most lenient flags, and without its slow checks.
fn convert_with_tstogd(project: &Path) -> Result<[Cost; 2]> {
    let program = gdts_roundtrip::process::install("install-tstogd", &[]);
    let copy = copy(project)?;
    let write = |path, text: serde_json::Value| fs::write(copy.path().join(path), text.to_string());
    fs::create_dir_all(copy.path().join("ts"))?;
    write(
        "tstogd.json",
        serde_json::json!({ "tsDir": "ts", "gdDir": ".", "typingsDir": "ts/_typings", "disableGodotLint": true }),
    )?;
    let options = serde_json::json!({
        "target": "esnext", "module": "esnext", "moduleResolution": "classic", "types": [],
        "allowImportingTsExtensions": true, "noLib": true, "strict": true, "noEmit": true, "skipLibCheck": true,
    });
    let home = program.ancestors().nth(2).unwrap_or(&program);
    let include = [home.join("node_modules/typescript-to-gdscript/typings"), "ts/**/*.ts".into()];
    write("tsconfig.json", serde_json::json!({ "compilerOptions": options, "include": include }))?;

    // It leaves addons/ out unless the files are named.
    let has_addons = project.join("addons").exists();
    let run = |arguments: &[&str], named: &[&str]| {
        cost(
            Command::new(&program)
                .current_dir(&copy)
                .args(arguments)
                .arg("--emit-on-error")
                .args(named.iter().filter(|_| has_addons)),
        )
    };
    let migrate = run(&["initial-convert-gd-to-ts", "--unsafe-use-any"], &["**/*.gd"])?;
    if files(copy.path(), "ts").is_empty() {
        return Err("tstogd wrote no TypeScript".into());
    }
    clean(copy.path())?;
    Ok([
        migrate,
        run(&["convert", "--no-check", "--no-cache"], &["ts/*.ts", "ts/!(_typings)/**/*.ts"])?,
    ])
}

/// Returns a copy of the project that has been migrated and built.
pub fn compare(project: &Path, runs: u8, with_tstogd: bool) -> Result<TempDir> {
    if !project.join("project.godot").is_file() || project.join("ts").exists() {
        return Err(format!(
            "{} is not a Godot project that is still all GDScript",
            project.display()
        )
        .into());
    }
    let scripts = files(project, "gd");
    let lines = scripts
        .iter()
        .flat_map(fs::read)
        .map(|text| text.iter().filter(|byte| **byte == b'\n').count());
    println!(
        "{} scripts, {} lines, {} threads",
        scripts.len(),
        lines.sum::<usize>(),
        rayon::current_num_threads()
    );

    let mut last = tempfile::tempdir()?;
    let [migrate, tree_sitter, build, swc] = medians(runs, || {
        last = copy(project)?;
        let [migrate, build] = convert(last.path())?;
        Ok([
            migrate,
            cost(&mut parsers::command(project, "gd")?)?,
            build,
            cost(&mut parsers::command(last.path(), "ts")?)?,
        ])
    })?;
    let tstogd = with_tstogd.then(|| convert_with_tstogd(project)).transpose()?;
    for (step, (name, own, parser, bare)) in
        [("migrate", migrate, "tree-sitter", tree_sitter), ("build", build, "swc", swc)]
            .into_iter()
            .enumerate()
    {
        println!("\n{name}\n  {:12}{own}", "gdts");
        println!(
            "  {parser:12}{bare}   gdts takes {:.1} times the CPU",
            own.processor_seconds / bare.processor_seconds
        );
        if let Some(peer) = tstogd.map(|costs| costs[step]) {
            println!(
                "  {:12}{peer}   gdts is {:.0} times as fast",
                "tstogd",
                peer.seconds / own.seconds
            );
        }
    }
    println!();
    Ok(last)
}

pub fn scaling(runs: u8) -> Result {
    for (name, sizes) in [
        ("ten times the files", [(200, 10), (2000, 10)]),
        ("one file ten times as long", [(1, 500), (1, 5000)]),
    ] {
        let [small, large] = sizes.map(|(scripts, sections)| generated::project(scripts, sections));
        let [migrate, build, large_migrate, large_build] = medians(runs, || {
            let ([one, two], [three, four]) =
                (convert(small.write().path())?, convert(large.write().path())?);
            Ok([one, two, three, four])
        })?;
        println!("\n{name}");
        for (step, small, large) in
            [("migrate", migrate, large_migrate), ("build", build, large_build)]
        {
            println!(
                "  {step:12}{large}   {:.1} times the time, {:.1} times the memory",
                large.seconds / small.seconds,
                large.megabytes / small.megabytes
            );
        }
    }
    Ok(())
}
