//! Projects that grow in one direction each.

/// Each file's path and text.
pub type Texts = Vec<(String, String)>;

pub struct Shape {
    pub name: &'static str,
    /// The smaller of the two sizes. It is large enough to outweigh the start of the command.
    pub size: usize,
    pub project: fn(usize) -> Texts,
    /// Changes each built script, for `pull`.
    pub edit: Option<fn(&str) -> String>,
}

const fn shape(name: &'static str, size: usize, project: fn(usize) -> Texts) -> Shape {
    Shape { name, size, project, edit: None }
}

impl Shape {
    const fn pulling(self, edit: fn(&str) -> String) -> Self {
        Self { edit: Some(edit), ..self }
    }
}

pub const SHAPES: &[Shape] = &[
    shape("deep inheritance", 200, deep_inheritance),
    shape("deep inheritance in one file", 200, deep_inner_classes),
    shape("overrides of one method", 200, overrides),
    shape("namesakes of one method", 200, namesakes),
    shape("namesakes of one constant", 300, namesake_constants),
    shape("inner classes", 1000, inner_classes),
    shape("fields with setters", 2000, setters),
    shape("a chain of calls in one file", 500, chain_in_one_file),
    shape("a chain of calls over files", 200, chain_over_files),
    shape("a chain of calls from one function", 300, pipeline),
    shape("callers of one function", 500, callers),
    shape("keys of one dictionary", 500, keys),
    shape("nested scenes", 30, |size| nested_scenes(size, usize::MAX)),
    shape("a cycle of scenes", 30, |size| nested_scenes(size, size)),
    shape("nodes and connections of one scene", 500, wired_scene),
    shape("scripted siblings", 500, scripted_siblings),
    shape("scenes that share a script", 300, shared_script),
    shape("pull of one edit among methods", 200, methods)
        .pulling(|script| script.replace("print(100)", "print(-100)")),
    shape("pull of an edit in every method", 200, methods)
        .pulling(|script| script.replace("print(", "prints(")),
    shape("pull of many scripts", 20, linked_scripts)
        .pulling(|script| format!("{script}func added():\n\tpass\n")),
];

fn repeated(count: usize, part: impl Fn(usize) -> String) -> String {
    (0..count).map(part).collect()
}

fn scripts(count: usize, script: impl Fn(usize) -> String) -> Texts {
    (0..count).map(|number| (format!("s{number}.gd"), script(number))).collect()
}

fn main_script(members: &str) -> (String, String) {
    ("main.gd".into(), format!("class_name Main\nextends Node\n{members}"))
}

fn base(number: usize) -> String {
    number.checked_sub(1).map_or("Node".into(), |before| format!("C{before}"))
}

fn deep_inheritance(size: usize) -> Texts {
    scripts(size, |number| {
        let head = format!("class_name C{number}\nextends {}\n", base(number));
        format!("{head}var v{number} = 1\nfunc f(a):\n\tprint(name, v0, a)\n")
    })
}

fn deep_inner_classes(size: usize) -> Texts {
    vec![main_script(&repeated(size, |number| {
        let head = format!("class C{number} extends {}:\n", base(number));
        format!("{head}\tvar v{number} = 1\n\tfunc f(a):\n\t\tprint(name, v0, a)\n")
    }))]
}

fn inner_classes(size: usize) -> Texts {
    vec![main_script(&repeated(size, |number| format!("class C{number}:\n\tvar v = {number}\n")))]
}

fn setters(size: usize) -> Texts {
    vec![main_script(&repeated(size, |number| {
        format!("var v{number} = 1:\n\tset(value):\n\t\tv{number} = value\n")
    }))]
}

fn namesake_constants(size: usize) -> Texts {
    scripts(size, |number| format!("extends Node\nconst SPEED = {number}\nconst SIZE = 2\n"))
}

fn overrides(size: usize) -> Texts {
    let mut texts = scripts(size, |number| {
        let head = format!("class_name C{number}\nextends Main\n");
        format!("{head}func act(a):\n\treturn super(a) + {number}\nfunc run(b):\n\tb.act(act(1))\n")
    });
    texts.push(main_script("func act(a):\n\treturn a + 1\n"));
    texts
}

fn namesakes(size: usize) -> Texts {
    scripts(size, |_| {
        let head = "extends Node\nvar health = 1\nfunc hit(a):\n\thealth -= a\n";
        format!(
            "{head}func run(b):\n\tb.hit(b.health)\n\tget_parent().hit(1)\n\tb.call(\"hit\", 1)\n"
        )
    })
}

fn chain_in_one_file(size: usize) -> Texts {
    let links =
        repeated(size, |number| format!("func f{number}(a):\n\treturn f{}(a)\n", number + 1));
    vec![main_script(&format!(
        "func _ready():\n\tf0(1)\n{links}func f{size}(a):\n\treturn a + 1\n"
    ))]
}

fn chain_over_files(size: usize) -> Texts {
    let mut texts = scripts(size, |number| {
        let result = if number == 0 { "a + 1".into() } else { format!("{}.f(a)", base(number)) };
        format!("class_name C{number}\nstatic func f(a):\n\treturn {result}\n")
    });
    texts.push(main_script(&format!("func _ready():\n\t{}.f(1)\n", base(size))));
    texts
}

fn pipeline(size: usize) -> Texts {
    let steps = repeated(size, |number| format!("\tvar v{} = f{number}(v{number})\n", number + 1));
    let functions = repeated(size, |number| format!("func f{number}(a):\n\treturn a + 1\n"));
    vec![main_script(&format!("func _ready():\n\tvar v0 = 1\n{steps}{functions}"))]
}

fn callers(size: usize) -> Texts {
    let caller = |number| format!("func f{number}():\n\tvar a = [{number}]\n\ttotal += count(a)\n");
    vec![main_script(&format!(
        "var total = 0\nfunc count(a):\n\treturn a[0] + total\n{}",
        repeated(size, caller)
    ))]
}

fn keys(size: usize) -> Texts {
    let entries = repeated(size, |number| format!("\t\"k{number}\": [{number}],\n"));
    let reader = |number| format!("func f{number}():\n\treturn table[\"k{number}\"][0]\n");
    vec![main_script(&format!("var table = {{\n{entries}}}\n{}", repeated(size, reader)))]
}

/// Its root has `script`, and `other` is the resource with the id 2.
fn scene(script: &str, other: &str, rest: &str) -> String {
    let kind = if other.ends_with(".gd") { "Script" } else { "PackedScene" };
    format!(
        "[gd_scene format=3]\n\
         [ext_resource type=\"Script\" path=\"res://{script}\" id=\"1\"]\n\
         [ext_resource type=\"{kind}\" path=\"res://{other}\" id=\"2\"]\n\
         [node name=\"Root\" type=\"Node\"]\nscript = ExtResource(\"1\")\n{rest}"
    )
}

fn connection(from: &str, method: &str) -> String {
    format!("[connection signal=\"timeout\" from=\"{from}\" to=\".\" method=\"{method}\"]\n")
}

/// Each scene instances the next three times. After `period` scenes, the next is the first.
fn nested_scenes(size: usize, period: usize) -> Texts {
    let instances = repeated(3, |number| {
        format!("[node name=\"N{number}\" parent=\".\" instance=ExtResource(\"2\")]\n")
    });
    let mut texts = scripts(size, |_| "extends Node\nfunc f():\n\tprint($N0/N1)\n".into());
    texts.extend((0..size).map(|number| {
        let next = format!("s{}.tscn", (number + 1) % period);
        (format!("s{number}.tscn"), scene(&format!("s{number}.gd"), &next, &instances))
    }));
    texts
}

fn wired_scene(size: usize) -> Texts {
    let nodes =
        repeated(size, |number| format!("[node name=\"N{number}\" type=\"Timer\" parent=\".\"]\n"));
    let connections =
        repeated(size, |number| connection(&format!("N{number}"), &format!("on_{number}")));
    let handler = |number| {
        format!("func on_{number}():\n\t$N{number}.start()\n\tfind_child(\"N{number}\").stop()\n")
    };
    vec![
        main_script(&repeated(size, handler)),
        ("main.tscn".into(), scene("main.gd", "main.gd", &(nodes + &connections))),
    ]
}

fn scripted_siblings(size: usize) -> Texts {
    let nodes = repeated(size, |number| {
        let head = format!("[node name=\"N{number}\" type=\"Node2D\" parent=\".\"]\n");
        format!("{head}unique_name_in_owner = true\nscript = ExtResource(\"2\")\n")
    });
    vec![
        main_script(""),
        ("tile.gd".into(), "extends Node2D\nfunc f():\n\tprint($\"../N0\", %N1)\n".into()),
        ("main.tscn".into(), scene("main.gd", "tile.gd", &nodes)),
    ]
}

fn shared_script(size: usize) -> Texts {
    let level = |number| {
        let nodes = format!(
            "[node name=\"Clock\" type=\"Timer\" parent=\".\"]\n\
             [node name=\"N{number}\" type=\"Node2D\" parent=\".\"]\n"
        );
        let rest = nodes + &connection("Clock", "on_timeout");
        (format!("s{number}.tscn"), scene("main.gd", "main.gd", &rest))
    };
    (0..size).map(level).chain([main_script("func on_timeout():\n\t$Clock.start()\n")]).collect()
}

fn printing(count: usize) -> String {
    repeated(count, |number| format!("func f{number}():\n\tprint({number})\n"))
}

fn methods(size: usize) -> Texts {
    vec![main_script(&printing(size))]
}

fn linked_scripts(size: usize) -> Texts {
    scripts(size, |number| {
        let head = format!("class_name C{number}\nextends Node\nvar other: C{}\n", number / 2);
        format!("{head}func run():\n\tother.f0()\n{}", printing(30))
    })
}
