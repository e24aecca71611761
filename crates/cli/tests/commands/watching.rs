//! After any sequence of edits, the watcher's output is that of a clean build.

use std::fs;
use std::path::Path;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use fastrand::Rng;
use gdts_roundtrip::Files;

use crate::{command, succeeds, write};

/// Only a watcher that has missed a change makes a test wait so long.
pub const PATIENCE: Duration = Duration::from_secs(60);

pub struct Watcher(pub Child);

impl Drop for Watcher {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

/// `user.ts` divides by a value from each kind of file, so its output depends on them all.
const USER: &str = "import { Stats } from \"./stats\";\nexport class _User extends Node {\n  \
    go(stats: Stats, plain: Plain) {\n    prints(stats.level % 2, plain.level % 2, this.get_node(\"Bar\").size + \"\");\n  }\n}\n";

fn random_file(random: &mut Rng) -> (String, String) {
    let number = random.choice(["int", "float"]).unwrap();
    let (path, text) = match random.u8(..6) {
        0 => ("ts/stats.ts", format!("export class Stats extends Node {{ level: {number} = 1; }}")),
        1 => ("plain.gd", format!("class_name Plain\nvar level: {number}\n")),
        2 => (
            "gdts.json",
            format!(r#"{{ "style": "{}" }}"#, random.choice(["explicit", "idiomatic"]).unwrap()),
        ),
        3 => (
            "user.tscn",
            format!(
                "[gd_scene format=3]\n[ext_resource type=\"Script\" path=\"res://user.gd\" id=\"1\"]\n[node name=\"User\" type=\"Node\"]\n\
                 script = ExtResource(\"1\")\n[node name=\"Bar\" type=\"{}\" parent=\".\"]\n",
                random.choice(["Control", "Node"]).unwrap()
            ),
        ),
        _ => {
            return (
                loose_path(random),
                format!("export class _Loose extends Node {{ value = {}; }}", random.u8(..9)),
            );
        }
    };
    (path.to_owned(), text)
}

fn loose_path(random: &mut Rng) -> String {
    format!("ts/{}loose{}.ts", random.choice(["", "deep/er/"]).unwrap(), random.u8(..2))
}

fn edit(root: &Path, random: &mut Rng) {
    let (path, text) = random_file(random);
    let pause = |random: &mut Rng| std::thread::sleep(Duration::from_millis(random.u64(..150)));
    match random.u8(..7) {
        0 => drop(fs::remove_file(root.join(loose_path(random)))),
        1 => drop(fs::rename(root.join(loose_path(random)), root.join(loose_path(random)))),
        // An editor's atomic save.
        2 => {
            write(root, "ts/draft.tmp", &text);
            fs::create_dir_all(root.join(&path).parent().unwrap()).unwrap();
            fs::rename(root.join("ts/draft.tmp"), root.join(path)).unwrap();
        }
        // An error, and its repair.
        3 => {
            write(root, &path, "{ broken (");
            pause(random);
            write(root, &path, &text);
        }
        // A branch switch: much changes at once, and an output goes too.
        4 => {
            drop((fs::remove_dir_all(root.join("ts/deep")), fs::remove_file(root.join("user.gd"))));
            (0..5).map(|_| random_file(random)).for_each(|(path, text)| write(root, &path, &text));
        }
        _ => write(root, &path, &text),
    }
}

fn is_output(path: &str) -> bool {
    path.ends_with(".gd") && path != "plain.gd" && !path.starts_with('.')
        || path == ".gdts/typings/project.d.ts"
}

fn watch_and_edit(seed: u64, arguments: &[&str]) {
    let project = Files::new(&[
        ("gdts.json", "{}"),
        ("ts/user.ts", USER),
        ("ts/stats.ts", "export class Stats extends Node { level: int = 1; }"),
        ("plain.gd", "class_name Plain\nvar level: int\n"),
    ])
    .write();
    let root = project.path();
    let _watcher = Watcher(command(root, arguments).stderr(Stdio::null()).spawn().unwrap());
    let mut random = Rng::with_seed(seed);
    for round in 0..10 {
        (0..random.u8(1..4)).for_each(|_| edit(root, &mut random));
        let sources =
            Files::read_where(root, |path| !path.starts_with('.') && !is_output(path)).write();
        succeeds(sources.path(), &["build"]);
        let (clean, start) = (Files::read_where(sources.path(), is_output), Instant::now());
        while Files::read_where(root, is_output) != clean && start.elapsed() < PATIENCE {
            std::thread::sleep(Duration::from_millis(20));
        }
        assert_eq!(Files::read_where(root, is_output), clean, "seed {seed}, round {round}");
    }
}

#[test]
fn with_notifications() {
    (1..=2).for_each(|seed| watch_and_edit(seed, &["watch"]));
}

#[test]
fn with_polling() {
    watch_and_edit(3, &["watch", "--poll"]);
}
