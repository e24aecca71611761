//! The types that `migrate` infers, for `tsc` and for Godot. The scripts in `inferred/` are one project.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use gdts::{Style, Typing};
use gdts_roundtrip::{Files, describe, godot, stacked, tsc};

fn root(folder: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)
}

fn scripts(folder: &str) -> Files {
    Files::read(&root(folder)).in_modern()
}

fn migrated(files: &Files, typing: Typing) -> Files {
    let mut migrated = files.clone().with(files.project().migration(|_| true, typing).outputs);
    migrated.0.retain(|path, _| !path.ends_with(".gd"));
    migrated
}

fn typed_script(files: &Files, path: &str) -> String {
    let built = migrated(files, Typing::Static).built(Style::Idiomatic);
    gdts::header::strip(&built.0[path]).to_owned()
}

#[test]
fn each_script_reads_as_its_snapshot() {
    let files = scripts("inferred");
    let typescript = migrated(&files, Typing::Kept);
    insta::glob!(root("inferred"), "*.gd", |file| {
        let name = file.file_name().unwrap().to_str().unwrap();
        let snapshot = stacked(&[
            ("GDScript", &files.0[name]),
            ("TypeScript", &typescript.0[&format!("ts/{}", name.replace(".gd", ".ts"))]),
            ("GDScript with --typed", &typed_script(&files, name)),
        ]);
        insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!("inferred", snapshot);
        });
    });
}

#[test]
fn inferred_types_pass_tsc_and_build_without_a_word() {
    for typing in [Typing::Kept, Typing::Static] {
        for folder in ["inferred", "cases"] {
            let migrated = migrated(&scripts(folder), typing);
            assert_eq!(tsc::errors("7", &migrated), [""; 0], "{folder} ({typing:?})");
            migrated
                .project()
                .build()
                .iter()
                .for_each(|output| assert_eq!(describe(&output.diagnostics), ""));
        }
    }
}

#[test]
fn types_for_tsc_stay_out_of_the_scripts() {
    let files = scripts("inferred");
    let built = migrated(&files, Typing::Kept).built(Style::Idiomatic);
    assert!(built.0["ts/signatures.ts"].contains("points: int"));
    assert_eq!(gdts::header::strip(&built.0["signatures.gd"]), files.0["signatures.gd"]);
    files
        .project()
        .migrate()
        .iter()
        .for_each(|output| assert_eq!(describe(&output.diagnostics), ""));
}

#[test]
fn a_pulled_edit_is_written_for_the_inferred_types() {
    let mut files = migrated(&scripts("inferred"), Typing::Kept).built(Style::Idiomatic);
    let edits = [
        (
            "signatures.gd",
            "\tnames.append(who.title)\n",
            "\tvar size: int = who.title.length()\n\tprint(points / 2, size)\n",
        ),
        ("arena.gd", "\tscore.text = str(points)\n", "\tscore.visible_ratio = 0.5\n"),
    ];
    for (script, line, added) in edits {
        let written = files.0[script].clone();
        files.0.insert(script.into(), written.replace(line, &format!("{line}{added}")));
        let pulled = files.project().pull(script, Some(&written));
        files.0.insert(pulled.path, pulled.text.unwrap());
    }
    for wanted in ["size: gd.Stated<int> = who.title.length;", "this.score.visible_ratio = 0.5;"] {
        assert!(files.0.values().any(|text| text.contains(wanted)), "{wanted}");
    }
    assert_eq!(tsc::errors("7", &files), [""; 0]);
}

#[test]
fn a_constant_may_come_from_an_autoload() {
    let files = Files::new(&[
        ("project.godot", "config_version=5\n\n[autoload]\n\nRules=\"*res://rules.gd\"\n"),
        ("rules.gd", "extends Node\n\nconst LIVES = 3\n"),
        ("hero.gd", "extends Node\n\nconst LIVES = Rules.LIVES\n"),
    ]);
    assert!(
        migrated(&files.in_modern(), Typing::Kept).built(Style::Idiomatic).0["hero.gd"]
            .contains("const LIVES = Rules.LIVES")
    );
}

#[test]
fn the_directive_keeps_only_its_kinds_out_of_the_script() {
    let class = "export class A extends Node {\n  a: int = 1;\n  b: gd.Stated<int> = 2;\n  @exports c: int = 3;\n  f(d: int): int {\n    return d;\n  }\n}\n";
    let built = |directive: &str| {
        let files = Files::new(&[("ts/a.ts", &format!("{directive}\n\n{class}"))]).in_modern();
        assert_eq!(tsc::errors("7", &files), [""; 0]);
        let script = files.built(Style::Idiomatic).0["a.gd"].clone();
        ["a: int", "b: int", "c: int", "d: int", "-> int"]
            .map(|annotation| script.contains(annotation))
    };
    assert_eq!(built("// @gd.untyped"), [false, true, true, false, false]);
    assert_eq!(built("// @gd.untyped: parameters"), [true, true, true, false, true]);
    assert_eq!(built("// @gd.untyped: variables, returns"), [false, true, true, true, false]);
}

#[test]
fn typed_scripts_print_the_same_in_godot() {
    for folder in ["inferred", "cases"] {
        let files = scripts(folder);
        let typed = migrated(&files, Typing::Static).built(Style::Idiomatic);
        assert_eq!(godot::test_output(&typed), godot::test_output(&files));
    }
}

#[test]
fn what_unseen_code_can_reach_stays_untyped() {
    let script = "extends Node\n\nvar speed = 1\n\n\nfunc _ready():\n\tvar turns = 2\n\tmove(3)\n\n\nfunc move(steps):\n\tspeed += steps\n";
    let has = |path: &str, other: (&str, &str)| {
        let typed = typed_script(&Files::new(&[(path, script), other]), path);
        ["turns: int", "steps: int", "speed: int"].map(|annotation| typed.contains(annotation))
    };
    let caller = |line: &str| format!("extends Node\n\n\nfunc poke(node, word):\n\t{line}\n");
    assert_eq!(has("mover.gd", ("other.gd", &caller("pass"))), [true; 3]);
    assert_eq!(has("addons/kit/mover.gd", ("other.gd", &caller("pass"))), [true, false, false]);
    assert_eq!(has("mover.gd", ("other.gd", &caller("node.move(0.5)"))), [true, false, false]);
    assert_eq!(
        has("mover.gd", ("other.gd", &caller("node.call(word, 0.5)"))),
        [true, false, false]
    );
    assert_eq!(has("mover.gd", ("other.gd", &caller("node.set(word, 0.5)"))), [true, true, false]);
    assert_eq!(has("mover.gd", ("other.gd", &caller("node[word] = 0.5"))), [true, true, false]);
    assert_eq!(
        has("mover.gd", ("other.gd", &caller("print(node.get_property_list())"))),
        [true, true, false]
    );
    assert_eq!(
        has("mover.gd", ("slide.tres", "tracks/0/path = NodePath(\".:speed\")\n")),
        [true, true, false]
    );
    assert_eq!(has("mover.gd", ("Mover.cs", "")), [true, false, false]);
}

#[test]
fn typescript_that_exists_sees_no_type_change() {
    let files = Files::new(&[
        ("scale.gd", "class_name Scale\n\n\nstatic func half(number):\n\treturn number / 2\n\n\nstatic func test():\n\treturn half(4)\n"),
        ("ts/user.ts", "export class User extends Node {\n  f() {\n    return Scale.half(\"a\") / 2;\n  }\n}\n"),
    ])
    .in_modern();
    let after = files.clone().with(files.project().migrate());
    assert_eq!(tsc::errors("7", &after), [""; 0]);
    assert_eq!(
        after.built(Style::Idiomatic).0["user.gd"],
        files.built(Style::Idiomatic).0["user.gd"]
    );
}

#[test]
fn a_type_reaches_the_end_of_a_long_chain_of_calls() {
    let mut script = "extends Node\n\nfunc _ready():\n\tstep_0(\"go\")\n".to_owned();
    for step in (0..2_000).rev() {
        writeln!(script, "func step_{step}(word):\n\treturn step_{}(word)", step + 1).unwrap();
    }
    script += "func step_2000(word):\n\treturn word\n";
    let migration = Files::new(&[("chain.gd", &script)])
        .in_modern()
        .project()
        .migration(|_| true, Typing::Kept);
    assert_eq!((migration.typed_uses, migration.uses), (2_001, 2_001));
}

#[test]
fn the_order_of_files_does_not_count() {
    // The folders decide the order, and no name in the TypeScript shows them.
    let texts = |folders: [&str; 3]| {
        let scripts = [
            (
                "shop",
                "class_name Shop\nvar stock = []\nvar owner_name = null\nfunc add(item, count):\n\tstock.append(item)\n\treturn count\n",
            ),
            (
                "apple",
                "class_name Apple\nfunc sell():\n\tvar shop = Shop.new()\n\tshop.owner_name = 1\n\treturn shop.add(self, 1)\n",
            ),
            (
                "pear",
                "class_name Pear\nfunc sell():\n\tvar shop = Shop.new()\n\tshop.owner_name = \"a\"\n\treturn shop.add(self, 0.5)\n",
            ),
        ];
        let files = Files(
            scripts
                .iter()
                .zip(folders)
                .map(|((name, text), folder)| (format!("{folder}/{name}.gd"), (*text).to_owned()))
                .collect(),
        );
        let outputs = files.in_modern().project().migrate();
        let code = |text: String| {
            text.lines().filter(|line| !line.starts_with("import")).collect::<Vec<_>>().join("\n")
        };
        let mut texts: Vec<_> =
            outputs.into_iter().map(|output| code(output.text.unwrap())).collect();
        texts.sort();
        texts
    };
    let first = texts(["a", "b", "c"]);
    assert!(
        first.iter().any(
            |text| text.contains("string | int | null") || text.contains("int | string | null")
        ),
        "{first:#?}"
    );
    for folders in [["c", "b", "a"], ["b", "a", "c"], ["b", "c", "a"]] {
        assert_eq!(texts(folders), first);
    }
}

#[test]
fn a_migration_names_the_declarations_that_would_type_the_most() {
    let script = "extends Node\n\nvar save\n\n\nfunc show(extra):\n\tvar hero = save.hero\n\tprint(hero.name, hero.level, extra, name)\n";
    let migration =
        Files::new(&[("menu.gd", script)]).in_modern().project().migration(|_| true, Typing::Kept);
    let untyped: Vec<_> = migration
        .untyped
        .iter()
        .map(|one| (one.path.as_str(), one.line, one.name.as_str(), one.uses))
        .collect();
    assert_eq!(untyped, [("ts/menu.ts", 2, "save", 6), ("ts/menu.ts", 4, "extra", 1)]);
    assert_eq!((migration.typed_uses, migration.uses), (1, 8));
}

#[test]
fn a_script_that_stays_gdscript_costs_no_other_its_types() {
    let files = Files::new(&[
        ("twice.gd", "func twice():\n\tvar a = 1\n\tvar a = 2\n"),
        ("door.gd", "func open(speed):\n\tprint(speed)\nfunc slam():\n\topen(2.5)\n"),
    ]);
    let outputs = files.in_modern().project().migrate();
    let [door, twice] = outputs.as_slice() else { panic!("{outputs:?}") };
    assert!(door.text.as_ref().unwrap().contains("open(speed: TSOnly<float>)"), "{door:?}");
    assert_eq!((&twice.text, twice.diagnostics[0].code), (&None, "round-trip"));
}
