//! Feeds damaged input to each reader and each pipeline. None may panic or hang.
//!
//! A run is short and always the same, unless the environment says otherwise: `FUZZ_SECONDS`,
//! `FUZZ_SEED`, and `FUZZ_CORPUS` for a folder with more files to start from.

mod mutation;

use std::fs::File;
use std::io::{Seek, Write};
use std::path::Path;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use fastrand::Rng;
use gdts::{Checks, Output, Project, Severity, Style, Target};
use gdts_core_ir::Code;
use gdts_project::Settings;
use gdts_roundtrip::{Files, describe, example_game, repository};

/// Only there to turn a hang into a failure that shows its input.
const PATIENCE: Duration = Duration::from_secs(120);
const LARGEST_SEED: usize = 10_000;

fn setting(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|value| value.parse().unwrap())
}

fn seeds(own: Files, extensions: &[&str]) -> Vec<String> {
    let is_wanted = |path: &str| extensions.iter().any(|extension| path.ends_with(extension));
    let more = std::env::var_os("FUZZ_CORPUS")
        .map(|folder| Files::read_where(Path::new(&folder), is_wanted));
    let all = own.0.into_iter().chain(more.unwrap_or_default().0);
    all.filter(|(path, text)| is_wanted(path) && text.len() < LARGEST_SEED)
        .map(|(_, text)| text)
        .collect()
}

fn folder(name: &str) -> Files {
    Files::read(&repository().join("tests/roundtrip").join(name))
}

fn fuzz(seeds: Vec<String>, quick_rounds: usize, target: fn(&str)) {
    let (mut random, start) = (Rng::with_seed(setting("FUZZ_SEED").unwrap_or(1)), Instant::now());
    let goes_on = |round: &usize| {
        setting("FUZZ_SECONDS")
            .map_or(*round < quick_rounds, |seconds| start.elapsed().as_secs() < seconds)
    };
    let ((inputs, waiting), (done, results)) = (mpsc::channel::<String>(), mpsc::channel());
    // As large a stack as the crate gives its own threads, since two targets go around it.
    let worker = std::thread::Builder::new().stack_size(gdts_core_ir::limits::STACK_BYTES);
    worker
        .spawn(move || {
            waiting.iter().try_for_each(|input| {
                done.send(std::panic::catch_unwind(|| target(&input)).is_ok())
            })
        })
        .unwrap();

    let name = format!("fuzz-{}.txt", std::thread::current().name().unwrap_or_default());
    let mut last_input = File::create(Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)).unwrap();
    let (mut rounds, mut failures) = (0, Vec::new());
    while goes_on(&rounds) && failures.len() < 1_000 {
        let seed = random.usize(..seeds.len());
        let input = mutation::mutate(&mut random, &seeds[seed], &seeds);
        // An overflowed stack ends the process, and then only this file tells the input.
        last_input
            .rewind()
            .and_then(|()| last_input.write_all(input.as_bytes()))
            .and_then(|()| last_input.set_len(input.len() as u64))
            .unwrap();
        inputs.send(input.clone()).unwrap();
        let has_passed =
            results.recv_timeout(PATIENCE).unwrap_or_else(|_| panic!("no answer for {input:?}"));
        failures.extend((!has_passed).then_some(input));
        rounds += 1;
    }
    println!("{rounds} inputs in {} s", start.elapsed().as_secs());
    assert!(failures.is_empty(), "these inputs failed: {failures:#?}");
}

fn converts_or_explains(output: &Output) {
    let has_error = output.diagnostics.iter().any(|found| found.severity == Severity::Error);
    assert!(output.text.is_some() != has_error, "{}", describe(&output.diagnostics));
    assert_eq!(output.source_map().is_some(), output.text.is_some());
}

#[test]
fn the_gdscript_reader() {
    fuzz(seeds(folder("cases"), &[".gd"]), 5_000, |text| {
        if let Err(problem) = gdts_gd_front::parse(text) {
            assert!(
                matches!(problem.code, Code::Syntax | Code::Godot3 | Code::Limit)
                    && problem.span.start as usize <= text.len()
            );
        }
    });
}

#[test]
fn the_scene_reader() {
    fuzz(seeds(example_game(), &[".tscn", ".tres", ".godot"]), 2_000, |text| {
        let mut settings = Settings::default();
        ["project.godot", "coin.tscn", "main.tscn", "a.tres", "a.png.import"]
            .iter()
            .for_each(|path| settings.read(path, text));
        let module = gdts_core_ir::Module::default();
        let file = |script| gdts_sema::File {
            script,
            typescript: None,
            language: gdts_sema::Language::GdScript,
            module: &module,
        };
        let api = gdts_godot_api::Api::for_minor_version(settings.minor_version);
        let program = gdts_sema::Program::new(
            api,
            &settings,
            ["coin.gd", "main.gd", "player.gd"].map(file).into(),
        );
        assert!(program.cyclic_scenes().len() <= 2);
        assert!(gdts_typings::project(&program, "typings").ends_with("export {};\n"));
    });
}

#[test]
fn gdscript_to_typescript_and_the_targets() {
    fuzz(seeds(folder("cases"), &[".gd"]), 1_000, |text| {
        let mut project = Files::new(&[("a.gd", text)]).project();
        converts_or_explains(&project.migrate()[0]);
        let targets = [Target::GDCC, Target::REDOT, "godot-4.2".parse().unwrap()];
        project.set_target(targets[text.len() % targets.len()]);
        converts_or_explains(&project.retarget("a.gd"));
        project.check(Checks::Style);
    });
}

#[test]
fn typescript_to_gdscript() {
    let mut own = folder("cases").migrated();
    own.0.extend(folder("typescript").0);
    fuzz(seeds(own, &[".ts"]), 1_000, |text| {
        let mut project = Project::new();
        project.add("ts/a.ts", text).unwrap();
        project.set_style([Style::Explicit, Style::Idiomatic][text.len() % 2]);
        for output in project.build() {
            converts_or_explains(&output);
            // What `gd.eval` holds is the author's to get right.
            if let Some(script) = output.text.filter(|_| !text.contains("gd.eval")) {
                assert!(
                    gdts_gd_front::parse(&script).is_ok(),
                    "{:?}\n{script}",
                    gdts_gd_front::parse(&script).err()
                );
            }
        }
    });
}
