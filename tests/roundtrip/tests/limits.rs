//! Large, deep and cyclic input, from a thread with a small stack.

use gdts::{Checks, Diagnostic, Project, Style};
use gdts_roundtrip::{Files, describe};

fn on_small_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        std::thread::Builder::new()
            .stack_size(2 << 20)
            .spawn_scoped(scope, work)
            .unwrap()
            .join()
            .unwrap()
    })
}

fn codes(diagnostics: &[Diagnostic]) -> Vec<&'static str> {
    diagnostics.iter().map(|found| found.code).collect()
}

/// `shape` is a start, what repeats before the middle, the middle, and what repeats after it.
fn repeated([start, before, middle, after]: [&str; 4], count: usize) -> String {
    [start, &before.repeat(count), middle, &after.repeat(count), "\n"].concat()
}

const CHAINS: &[[&str; 4]] = &[
    ["var a = 1\nvar b = ", "a + ", "a", ""],
    ["var a\nvar b = ", "", "a", ".b"],
    ["var a\nvar b = ", "", "a", ".b()"],
    ["var a\nvar b = ", "", "a", "[0]"],
    ["var a = Vector2()\nvar b = ", "a * ", "a", ""],
    ["var a\nvar b = ", "not ", "a", ""],
    ["var a\nvar b = ", "1 if a else ", "2", ""],
];

const NESTS: &[[&str; 4]] = &[
    ["var b = ", "(", "1", ")"],
    ["var b = ", "[", "1", "]"],
    ["var b = ", "{1: ", "1", "}"],
    ["var b = ", "str(", "1", ")"],
    ["var b = ", "func(): return ", "1", ""],
    ["func f(a):\n\t", "if a: ", "pass", ""],
];

const ELIFS: [&str; 4] =
    ["func f(a):\n\tif a == 0:\n\t\tpass\n", "\telif a == 1:\n\t\tprint(a)\n", "", ""];

#[test]
fn gdscript_within_the_limits_migrates() {
    for (shapes, count) in [(CHAINS, 1_990), (NESTS, 190), (&[ELIFS], 4_000)] {
        for shape in shapes {
            let output = on_small_stack(|| {
                codes(&gdts::to_typescript(&repeated(*shape, count)).diagnostics)
            });
            assert_eq!(output, [""; 0], "{shape:?}");
        }
    }
}

#[test]
fn gdscript_past_the_limits_is_reported() {
    let large = ["", "# padding to sixteen\n", "", ""];
    for (shapes, count) in [
        (CHAINS, 2_010),
        (CHAINS, 100_000),
        (NESTS, 210),
        (NESTS, 100_000),
        (&[ELIFS], 6_000),
        (&[large], 1 << 20),
        (&[["const A = [", "1,", "]", ""]], 5_000_000),
        (&[["var a\nvar b = [", "a,", "]", ""]], 900_000),
    ] {
        for shape in shapes {
            let output = on_small_stack(|| {
                codes(&gdts::to_typescript(&repeated(*shape, count)).diagnostics)
            });
            assert_eq!(output, ["limit"], "{shape:?}");
        }
    }
}

#[test]
fn deep_typescript_converts_or_is_reported() {
    let values = [
        ["(", ")"],
        ["[", "]"],
        ["{ a: ", "}"],
        ["`${", "}`"],
        ["!", ""],
        ["- ", ""],
        ["await ", ""],
        ["new ", ""],
        ["a ? a : ", ""],
        ["a = ", ""],
        ["a ** ", ""],
        ["a + ", ""],
        ["() => ", ""],
        ["<int>", ""],
        ["", ".a"],
        ["", "()"],
        ["", "!"],
        ["", " as int"],
        ["", "``"],
        ["a < ", ""],
        ["(a = ", ")"],
        ["async (", ")"],
    ];
    let statements = [
        ["{", "}"],
        ["if (a) ", ""],
        ["if (a) {} else ", ""],
        ["if (a) a; else ", ""],
        ["while (a) ", ""],
        ["b: ", ""],
        ["do ", "; while (a)"],
        ["switch (a) { case 1: ", "}"],
    ];
    let types = [
        ["Array<", ">"],
        ["Dictionary<int, ", ">"],
        ["", "[]"],
        ["keyof ", ""],
        ["() => ", ""],
        ["{ a: ", "}"],
    ];
    let shapes = (values.iter().map(|pair| ("let b = ", pair)))
        .chain(statements.iter().map(|pair| ("", pair)))
        .chain(types.iter().map(|pair| ("let b: ", pair)));
    for (start, [before, after]) in shapes {
        for count in [1_000, 4_900, 200_000] {
            let text = format!(
                "export class _A extends Node {{ async f(a: any) {{ {} }} }}",
                repeated([start, before, "a", after], count)
            );
            let (is_converted, found) = on_small_stack(|| {
                let output = gdts::to_gdscript(&text, Style::Idiomatic);
                (output.text.is_some(), codes(&output.diagnostics))
            });
            assert!(
                if count > 5_000 { found == ["limit"] } else { is_converted || !found.is_empty() },
                "{before} {after} {count}: {found:?}"
            );
        }
    }
}

#[test]
fn long_flat_typescript_is_not_taken_for_deep() {
    for line in [
        "if (a < 1) a = -a\n",
        "if (a) { a = `${a}` } ",
        "a = a ? [a] : !a; ",
        "for (const b of a) print(b < 1)\n",
    ] {
        let text =
            format!("export class _A extends Node {{ f(a: any) {{ {} }} }}", line.repeat(6_000));
        assert_eq!(
            codes(&gdts::to_gdscript(&text, Style::Explicit).diagnostics),
            [""; 0],
            "{line}"
        );
    }
}

#[test]
fn a_long_chain_of_constants_needs_no_limit() {
    let constants: String =
        (0..30_000).map(|number| format!("const C{number} = C{}\n", number + 1)).collect();
    assert!(on_small_stack(|| gdts::to_typescript(&(constants + "const C30000 = 1\n"))
        .text
        .is_some()));
}

fn places(diagnostics: impl IntoIterator<Item = Diagnostic>) -> Vec<String> {
    diagnostics
        .into_iter()
        .map(|found| format!("{} {}:{}", found.code, found.path, found.line))
        .collect()
}

#[test]
fn the_cycles_that_godot_rejects_are_reported_in_both_languages() {
    let scripts = Files::new(&[
        ("a.gd", "class_name A\nextends B\n"),
        ("b.gd", "class_name B\nextends \"res://a.gd\"\n"),
        ("c.gd", "class_name C\nconst X: int = D.Y + 1\n"),
        ("d.gd", "class_name D\nconst Y = C.X\n"),
        ("e.gd", "class Inner extends Inner:\n\tpass\nenum { P = Q }\nconst Q = P\n"),
    ]);
    let expected = [
        "cycle a.gd:2",
        "cycle b.gd:2",
        "cycle c.gd:2",
        "cycle d.gd:2",
        "cycle e.gd:1",
        "cycle e.gd:4",
    ];
    assert_eq!(
        places(scripts.project().migrate().into_iter().flat_map(|output| output.diagnostics)),
        expected
    );
    assert_eq!(places(scripts.project().check(Checks::Errors)), expected);

    let typescript = Files::new(&[
        ("ts/a.ts", "export class A extends B {}\n"),
        (
            "ts/b.ts",
            "export class B extends A {}\nexport namespace B {\n  export const X: int = B.X;\n}\n",
        ),
    ]);
    assert_eq!(
        places(typescript.project().build().into_iter().flat_map(|output| output.diagnostics)),
        ["cycle ts/a.ts:1", "cycle ts/b.ts:1", "cycle ts/b.ts:3"]
    );
}

#[test]
fn a_scene_that_instances_itself_is_reported() {
    let scene = |other: &str| {
        format!(
            "[gd_scene format=3]\n[ext_resource type=\"PackedScene\" path=\"res://{other}.tscn\" id=\"1\"]\n[node name=\"R\" type=\"Node\"]\n\
         [node name=\"A\" parent=\".\" instance=ExtResource(\"1\")]\n[node name=\"B\" parent=\".\" instance=ExtResource(\"1\")]\n"
        )
    };
    let mut project = Project::new();
    [("a", "b"), ("b", "a"), ("c", "a")]
        .iter()
        .for_each(|(own, other)| project.add(&format!("{own}.tscn"), &scene(other)).unwrap());
    assert_eq!(
        places(project.typings().into_iter().flat_map(|output| output.diagnostics)),
        ["cycle a.tscn:1"]
    );
}

#[test]
fn scripts_that_merely_refer_to_each_other_convert() {
    let files = Files::new(&[
        (
            "a.gd",
            "class_name A\nconst Other = preload(\"res://b.gd\")\nconst X = Other.Y\nconst Z = 1\nvar friend := B.new()\n",
        ),
        (
            "b.gd",
            "class_name B\nconst Other = preload(\"res://a.gd\")\nconst Y = Other.Z\nvar friend: A\n",
        ),
    ]);
    for trip in files.project().round_trip() {
        assert!(trip.holds(), "{}", describe(&trip.diagnostics));
    }
}

#[test]
fn a_method_that_names_itself_as_a_type_gets_an_answer() {
    let output =
        gdts::to_typescript("func f(a: g) -> f:\n\treturn g()\nfunc g() -> f:\n\treturn f(1)\n");
    assert!(output.text.is_some() || !output.diagnostics.is_empty());
}

#[test]
fn aliases_that_branch_do_not_take_exponential_time() {
    let alias = |level: usize| {
        format!(
            "type T{level} = {{ {} }};\n",
            ["a", "b", "c", "d", "e", "f", "g", "h"]
                .map(|key| format!("{key}: T{}", level + 1))
                .join("; ")
        )
    };
    let text = (0..12).map(alias).collect::<String>()
        + "export class _A extends Node { f(tree: T0) { print(tree.a.b); } }";
    assert!(
        gdts::to_gdscript(&text, Style::Idiomatic)
            .text
            .unwrap()
            .contains(r#"tree.get("a").get("b")"#)
    );
}

#[test]
fn typescript_that_is_cut_short_in_an_enum_is_a_syntax_error() {
    assert_eq!(
        codes(&gdts::to_gdscript("enum Side {\n  NORTH\n (", Style::Explicit).diagnostics),
        ["syntax"]
    );
}
