//! Random edits, moves and deletions on both sides, between runs of `build`, `pull` and `watch`.
//! No text is lost, uids stay with their scripts, and the output is that of a clean build.
//!
//! `GDTS_SEEDS=200` makes a long run.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use fastrand::Rng;
use gdts::header;
use gdts_roundtrip::Files;

use crate::watching::{PATIENCE, Watcher};
use crate::{command, gdts, read, succeeds, write};

/// Its output depends on where the first class is, which it knows only by a uid.
const USER: &str =
    "export class _User extends Node {\n  go() {\n    print(\"at \" + Game.speed);\n  }\n}\n";
const SETTINGS: &str = "config_version=5\n[autoload]\nGame=\"*uid://class0x\"\n";

struct World<'a> {
    root: &'a Path,
    random: Rng,
    names: usize,
    /// Each is in one piece of text that the user wrote, and has not deleted.
    marks: BTreeSet<String>,
    /// The classes whose scripts must have their uids.
    tracked: BTreeSet<String>,
    /// The classes that have moved, or been edited, since the last run.
    changed: BTreeSet<String>,
    log: Vec<String>,
}

fn script_of(source: &str) -> String {
    format!("{}.gd", &source["ts/".len()..source.len() - ".ts".len()])
}

fn class_of(text: &str) -> Option<String> {
    let start = text.find("\"class")? + 1;
    Some(text[start..=start + text[start..].find('x')?].to_owned())
}

fn visible(root: &Path) -> Files {
    Files::read_where(root, |path| !path.starts_with('.'))
}

fn rename(root: &Path, from: &str, to: &str) {
    fs::create_dir_all(root.join(to).parent().unwrap()).unwrap();
    fs::rename(root.join(from), root.join(to)).unwrap();
}

impl World<'_> {
    fn name(&mut self, kind: &str) -> String {
        self.names += 1;
        format!("{kind}{}x", self.names - 1)
    }

    fn mark(&mut self) -> String {
        let mark = self.name("mark");
        self.marks.insert(mark.clone());
        mark
    }

    fn place(&mut self) -> String {
        self.random.choice(["", "ui/", "deep/er/"]).unwrap().to_owned() + &self.name("file")
    }

    fn import(source: &str) -> String {
        let path = match source.matches('/').count() - 1 {
            0 => "./".to_owned(),
            depth => "../".repeat(depth),
        };
        format!("import type {{ Order }} from \"{path}order.ts\";")
    }

    fn add_class(&mut self) {
        let (class, source) = (self.name("class"), format!("ts/{}.ts", self.place()));
        let fields: String = (0..9).map(|_| format!("  {} = 1;\n", self.mark())).collect();
        let text = format!(
            "{}\n\nexport class _Thing extends Node {{\n  id = \"{class}\";\n  speed: float = 1.5;\n{fields}\n  \
             take(order: Order) {{\n    print(order.note);\n  }}\n}}\n",
            Self::import(&source)
        );
        write(self.root, &source, &text);
        write(self.root, &(script_of(&source) + ".uid"), &format!("uid://{class}"));
        // Until it is built, nothing ties the uid to it.
        self.changed.insert(class.clone());
        self.tracked.insert(class);
    }

    fn forget(&mut self, text: &str) {
        self.marks.retain(|mark| !text.contains(mark));
        self.tracked.remove(&class_of(text).unwrap_or_default());
    }

    fn change(&mut self) {
        let (root, files) = (self.root, visible(self.root).0);
        let is_class = |path: &&String| path.ends_with("x.ts") || path.ends_with("x.gd");
        let Some(path) = self.random.choice(Vec::from_iter(files.keys().filter(is_class))) else {
            return self.add_class();
        };
        let (text, action) = (&files[path], self.random.u8(..12));
        self.log.push(format!("{action} on {path}"));
        let class = class_of(text).unwrap_or_default();
        if !self.changed.insert(class.clone()) {
            self.tracked.remove(&class);
        }
        match (action, path.ends_with(".ts")) {
            (0, _) => self.add_class(),
            (1..=4, true) => {
                let rest = text.trim_end().strip_suffix('}').unwrap();
                write(root, path, &format!("{rest}\n  {}() {{}}\n}}\n", self.mark()));
            }
            (1..=4, false) => {
                write(root, path, &format!("{text}\n\nfunc {}():\n\tpass\n", self.mark()))
            }
            (5..=9, true) => {
                let place = self.place();
                if action == 5 {
                    write(
                        root,
                        &format!("{place}.gd"),
                        &format!("extends Node\nvar {}\n", self.mark()),
                    );
                    self.tracked.remove(&class);
                }
                let source = format!("ts/{place}.ts");
                rename(root, path, &source);
                write(root, &source, &text.replace(&Self::import(path), &Self::import(&source)));
            }
            (5..=9, false) => {
                let script = self.place() + ".gd";
                rename(root, path, &script);
                if action > 5 && files.contains_key(&format!("{path}.uid")) {
                    rename(root, &format!("{path}.uid"), &format!("{script}.uid"));
                }
            }
            _ => {
                fs::remove_file(root.join(path)).unwrap();
                if !header::is_pristine(text) {
                    self.forget(text);
                }
            }
        }
    }

    /// How the project differs from what a clean build leaves, but for the scripts with edits.
    fn faults(&self) -> Vec<String> {
        let files = visible(self.root).0;
        let twin = |script: &str| format!("ts/{}.ts", script.trim_end_matches(".gd"));
        let mut sources = Files(files.clone());
        sources.0.retain(|path, _| !files.contains_key(&twin(path)));
        let clean = gdts::Project::open(sources.write().path()).unwrap();
        let mut faults = Vec::new();
        for output in clean.build() {
            let (found, built) = (files.get(&output.path), output.text.unwrap());
            if found.is_none_or(|found| header::is_pristine(found) && *found != built) {
                faults.push(format!("{} is {found:?}, and not {built:?}", output.path));
            }
            let (class, uid) =
                (class_of(&built).unwrap_or_default(), files.get(&(output.path + ".uid")));
            if uid.map_or(self.tracked.contains(&class), |uid| *uid != format!("uid://{class}")) {
                faults.push(format!("{class} has the uid {uid:?}"));
            }
        }
        let typings = clean.typings().pop().unwrap();
        if fs::read_to_string(self.root.join(&typings.path)).ok() != typings.text {
            faults.push("the typings differ".into());
        }
        faults
    }

    /// Only `--force` may leave the user's text nowhere but in a copy.
    fn assert_nothing_is_lost(&mut self, is_forced: bool) {
        let all = |files: Files| files.0.into_values().collect::<String>();
        let (seen, copies) =
            (all(visible(self.root)), all(Files::read(&self.root.join(".gdts/originals"))));
        for mark in self.marks.extract_if(.., |mark| !seen.contains(mark)) {
            assert!(is_forced && copies.contains(&mark), "{mark} is lost: {:#?}", self.log);
        }
    }

    fn run(&mut self, arguments: &[&str]) {
        let run = gdts(self.root, arguments);
        self.log.push(format!("{arguments:?}: {}", run.messages));
        let is_forced = arguments.contains(&"--force");
        assert!(run.status < if is_forced { 1 } else { 2 }, "{:#?}", self.log);
        let _lock = self.lock();
        self.assert_nothing_is_lost(is_forced);
    }

    /// A watcher would otherwise see half of a change, and move files under it.
    fn lock(&self) -> File {
        let lock = File::open(self.root.join(".gdts/lock")).unwrap();
        lock.lock().map(|()| lock).unwrap()
    }

    fn round(&mut self, is_watched: bool) {
        let lock = self.lock();
        (0..self.random.u8(1..4)).for_each(|_| self.change());
        drop(lock);
        match self.random.u8(..6) {
            0 | 1 => self.run(&["pull"]),
            2 => self.run(&["build", "--force"]),
            _ => {}
        }
        if !is_watched {
            self.run(&["build"]);
        }
        let start = Instant::now();
        loop {
            let lock = self.lock();
            let faults = self.faults();
            if faults.is_empty() {
                self.assert_nothing_is_lost(false);
                return self.changed.clear();
            }
            assert!(is_watched && start.elapsed() < PATIENCE, "{faults:#?} after {:#?}", self.log);
            drop(lock);
            std::thread::sleep(Duration::from_millis(50));
        }
    }
}

fn mix(is_watched: bool) {
    let seeds = std::env::var("GDTS_SEEDS").map_or(2, |count| count.parse().unwrap());
    for seed in (0..seeds).map(|number: u64| 2 * number + u64::from(is_watched)) {
        let order = "export interface Order {\n  note?: string;\n}\n";
        let files = [("project.godot", SETTINGS), ("ts/user.ts", USER), ("ts/order.ts", order)];
        let project = Files::new(&files).write();
        let (root, (marks, tracked, changed)) = (project.path(), Default::default());
        let (random, log) = (Rng::with_seed(seed), vec![format!("seed {seed}")]);
        let mut world = World { root, random, names: 0, marks, tracked, changed, log };
        (0..4).for_each(|_| world.add_class());
        succeeds(root, &["init"]);
        succeeds(root, &["build"]);
        assert!(read(root, "user.gd").contains("str(Game.speed)"));
        world.changed.clear();
        let watch = || Watcher(command(root, &["watch"]).stderr(Stdio::null()).spawn().unwrap());
        let _watcher = is_watched.then(watch);
        (0..10).for_each(|_| world.round(is_watched));
    }
}

#[test]
fn between_builds() {
    mix(false);
}

#[test]
fn under_a_watcher() {
    mix(true);
}
