//! Files as people save them, and files that cannot be read.

use std::fs;

use gdts_roundtrip::Files;

use crate::{command, finish, gdts, read, succeeds, write};

const CLEAN: &str = "extends Node\n\n\n## Greets.\nfunc greet(loud: bool) -> void:\n\tif loud:\n\t\tprint(\"hello\") # twice\n";

#[test]
fn a_script_migrates_the_same_however_it_was_saved_and_is_built_in_its_habits() {
    let clean = gdts::to_typescript(CLEAN).text.unwrap();
    let (crlf, spaces) = (CLEAN.replace('\n', "\r\n"), CLEAN.replace('\t', "  "));
    for (saved, built) in [
        (format!("\u{feff}{CLEAN}"), CLEAN),
        (CLEAN.trim_end().to_owned(), CLEAN),
        (crlf.clone(), &crlf),
        (spaces.clone(), &spaces),
    ] {
        let root = Files::new(&[("mes scènes/script.gd", &saved), ("empty.gd", "")]).write();
        succeeds(root.path(), &["migrate"]);
        assert_eq!(read(root.path(), "ts/mes scènes/script.ts"), clean, "{saved:?}");

        write(
            root.path(),
            "ts/mes scènes/script.ts",
            &format!("\u{feff}{}", clean.replace('\n', "\r\n").trim_end()),
        );
        write(root.path(), "ts/empty too.ts", "");
        for name in ["gdts.json", "tsconfig.json"] {
            write(root.path(), name, &format!("\u{feff}// Ours.\r\n{}", read(root.path(), name)));
        }
        succeeds(root.path(), &["build"]);
        assert_eq!(
            gdts::header::strip(&read(root.path(), "mes scènes/script.gd")),
            built,
            "{saved:?}"
        );
    }
}

#[test]
fn a_file_that_cannot_be_read_draws_its_cause() {
    let conflict = "<<<<<<< ours\na = 1\n=======\na = 2\n>>>>>>> theirs\n";
    let utf_16: Vec<_> = CLEAN.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (path, bytes, cause) in [
        ("a.gd", b"# caf\xe9\n".as_slice(), "not UTF-8"),
        ("a.gd", &utf_16, "not UTF-8"),
        ("ts/a.ts", &utf_16, "not UTF-8"),
        ("a.gd", conflict.as_bytes(), "merge conflict"),
        ("ts/a.ts", conflict.as_bytes(), "merge conflict"),
        ("a.gd", b"var a\rvar b\r", "carriage return"),
    ] {
        let root = Files::new(&[("ts/.gdignore", ""), ("gdts.json", "{}")]).write();
        fs::write(root.path().join(path), bytes).unwrap();
        let run = gdts(root.path(), &[if path.ends_with(".gd") { "migrate" } else { "build" }]);
        assert!(
            run.status == 1 && run.messages.contains(cause) && run.messages.contains(path),
            "{}",
            run.messages
        );
    }
}

#[cfg(unix)]
#[test]
fn a_loop_of_links_is_named_and_passed_over() {
    let root = Files::new(&[("a.gd", CLEAN)]).write();
    std::os::unix::fs::symlink(".", root.path().join("again")).unwrap();
    let messages = succeeds(root.path(), &["migrate"]).messages;
    assert!(
        messages.contains("again makes a loop") && messages.contains("Migrated 1 script "),
        "{messages}"
    );
}

#[cfg(target_os = "linux")]
#[test]
fn input_past_the_limits_is_reported_in_four_gigabytes_of_address_space() {
    use std::io::Write;

    let deep = "[".repeat(1_000_000);
    let root = Files::new(&[
        ("deep.gd", &format!("var a = {deep}")),
        ("ts/deep.ts", &deep),
        ("large.gd", "#"),
    ])
    .write();
    let large = fs::File::options().write(true).open(root.path().join("large.gd")).unwrap();
    (&large).write_all(b"##").and_then(|()| large.set_len(8 << 30)).unwrap();
    for arguments in ["to-ts deep.gd", "to-gd ts/deep.ts", "to-ts large.gd"] {
        let mut capped = std::process::Command::new("sh");
        capped.args([
            "-c",
            &format!("ulimit -v 4000000 && \"$0\" {arguments}"),
            env!("CARGO_BIN_EXE_gdts"),
        ]);
        let done = capped.current_dir(&root).env("RAYON_NUM_THREADS", "32").output().unwrap();
        let messages = String::from_utf8_lossy(&done.stderr);
        assert!(done.status.code() == Some(1) && messages.contains("error[limit]"), "{messages}");
    }
}

#[test]
fn any_number_of_threads_gives_the_same_files() {
    let migrated = |folder: &str, migrate: &[&str], threads: &str| {
        let root =
            Files::read(&gdts_roundtrip::repository().join("tests/roundtrip").join(folder)).write();
        for step in [migrate, &["build"]] {
            assert_eq!(
                finish(command(root.path(), step).env("RAYON_NUM_THREADS", threads), "").status,
                0
            );
        }
        Files::read(root.path())
    };
    for (folder, migrate) in
        [("cases", ["migrate"].as_slice()), ("inferred", &["migrate", "--typed"])]
    {
        assert!(migrated(folder, migrate, "1") == migrated(folder, migrate, "7"));
    }
}
