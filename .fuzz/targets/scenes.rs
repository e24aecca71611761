//! Any texts can be read as a project's scenes and settings, and what is wrong has a place in them.

#![no_main]

use std::collections::BTreeMap;
use std::sync::Arc;

use gdts_godot_api::Api;
use gdts_project::Settings;
use gdts_project::relocation::Relocation;
use gdts_sema::Program;
use gdts_wiring::{Files, Wiring};

/// A `~` in the input starts the next of them.
const PATHS: [&str; 4] = ["a.tscn", "b.tscn", "c.tres", "project.godot"];

libfuzzer_sys::fuzz_target!(|input: &str| {
    let texts: BTreeMap<_, Arc<str>> =
        PATHS.into_iter().zip(input.split('~').map(Arc::from)).collect();
    let mut settings = Settings::default();
    texts.iter().for_each(|(path, text)| settings.read(path, text));
    settings.finish(texts.keys().copied(), &|_| None);

    let files = Files::read(&settings, texts.iter().map(|(path, text)| (*path, text)));
    let program = Program::new(Api::for_minor_version(6), &settings, Vec::new());
    for found in Wiring::new(&program, &files, &[]).in_scenes(&|_, _| false) {
        let span = found.finding.diagnostic.span;
        let place = span.start as usize..span.end as usize;
        assert!(found.text.get(place).is_some(), "{:?}", found.finding);
    }

    let moves = BTreeMap::from([("b.tscn".into(), "moved/b.tscn".into())]);
    Relocation { godot_dir: "", moves: &moves }.rewritten("a.tscn", input);
});
