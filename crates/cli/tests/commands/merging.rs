//! Two branches, and their merge by git.

use std::path::Path;
use std::process::Command;

use gdts_roundtrip::Files;
use tempfile::TempDir;

use crate::safety::built;
use crate::{SCRIPT, gdts, read, replace, succeeds, write};

const METHODS: &str = "extends Node\n\n\nfunc one():\n\treturn 1\n\n\nfunc two():\n\treturn 2\n\n\nfunc three():\n\treturn 3\n";

fn git(root: &Path, arguments: &[&str]) -> bool {
    let mut git = Command::new("git");
    git.args([
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.invalid",
        "-c",
        "commit.gpgsign=false",
    ]);
    git.args(arguments).current_dir(root).output().unwrap().status.success()
}

fn commit(root: &Path) {
    assert!(git(root, &["add", "-A"]) && git(root, &["commit", "-m", "Change"]));
}

/// Makes a change on each of two branches, and joins them, which must conflict.
fn join(root: &Path, how: &[&str], changes: [&dyn Fn(); 2]) {
    assert!(git(root, &["init"]));
    commit(root);
    for (change, switch) in
        changes.iter().zip([["checkout", "-b", "other"].as_slice(), &["checkout", "-"]])
    {
        assert!(git(root, switch));
        change();
        commit(root);
    }
    assert!(!git(root, &[how, &["other"]].concat()));
}

/// `by_hand` is added to the other branch's script after its build.
fn merged(how: &[&str], by_hand: &str) -> TempDir {
    let project = built(&[("a.gd", METHODS)]);
    let root = project.path();
    let edit = |old: &str| {
        replace(root, "ts/a.ts", old, &format!("{old}0"));
        succeeds(root, &["build"]);
    };
    let theirs = || {
        edit("return 3");
        write(root, "a.gd", &(read(root, "a.gd") + by_hand));
    };
    join(root, how, [&theirs, &|| edit("return 1")]);
    assert!(read(root, "a.gd").starts_with("<<<<<<<"));
    project
}

#[test]
fn a_plain_build_mends_a_merge_even_after_more_edits() {
    for how in [["merge"].as_slice(), &["rebase"], &["-c", "merge.conflictStyle=diff3", "merge"]] {
        for last in ["return 2", "return 20"] {
            let project = merged(how, "");
            let root = project.path();
            replace(root, "ts/a.ts", "return 2", last);
            succeeds(root, &["build"]);
            let expected = METHODS.replace('1', "10").replace('3', "30").replace("return 2", last);
            assert_eq!(gdts::header::strip(&read(root, "a.gd")), expected);
        }
    }
}

#[test]
fn a_merged_edit_is_refused_and_then_pulled() {
    let handler = "\n\nfunc by_hand():\n\tprint(4)\n";
    for [before, after] in [[handler, ""], ["", handler]] {
        let project = merged(&["merge"], before);
        let root = project.path();
        write(root, "a.gd", &(read(root, "a.gd") + after));
        let run = gdts(root, &["build"]);
        assert!(run.status == 1 && run.messages.contains("merge conflict"), "{}", run.messages);
        succeeds(root, &["pull"]);
        assert!(read(root, "a.gd").ends_with(&format!("return 30\n{handler}")));
        assert!(gdts::header::is_pristine(&read(root, "a.gd")));
    }
}

#[test]
fn a_line_that_was_deleted_after_the_merge_is_an_edit() {
    let project = merged(&["merge"], "");
    replace(project.path(), "a.gd", "func two():\n\treturn 2\n", "");
    assert_eq!(gdts(project.path(), &["build"]).status, 1);
}

#[test]
fn both_headers_may_stay() {
    let project = merged(&["merge"], "");
    let (root, script) = (project.path(), read(project.path(), "a.gd"));
    let kept = script.split_inclusive('\n').filter(|line| !line.starts_with(['<', '=', '>']));
    write(root, "a.gd", &kept.collect::<String>());
    succeeds(root, &["build"]);
}

#[test]
fn the_records_of_two_migrations_are_joined() {
    let project = Files::new(&[("a.gd", SCRIPT), ("b.gd", METHODS)]).write();
    let root = project.path();
    succeeds(root, &["init"]);
    let migrate = |script| drop(succeeds(root, &["migrate", script]));
    join(root, &["merge"], [&|| migrate("a.gd"), &|| migrate("b.gd")]);
    replace(root, "ts/a.ts", "2", "4");
    replace(root, "ts/b.ts", "2", "4");
    succeeds(root, &["build"]);
    assert!(!root.join("gdts.originals.json").exists());
}

#[test]
fn a_conflict_in_the_typescript_is_resolved_there_alone() {
    let project = built(&[("a.gd", METHODS)]);
    let root = project.path();
    let edit = |new: &str| {
        replace(root, "ts/a.ts", "return 3", new);
        succeeds(root, &["build"]);
    };
    join(root, &["merge"], [&|| edit("return 4"), &|| edit("return 5")]);
    assert!(gdts(root, &["pull"]).messages.contains("Finish the merge in ts/a.ts first"));
    assert!(git(root, &["checkout", "--ours", "ts/a.ts"]));
    replace(root, "ts/a.ts", "return 5", "return 6");
    succeeds(root, &["build"]);
    assert!(read(root, "a.gd").ends_with(&METHODS.replace('3', "6")));
}
