//! Seeded random programs print the same in Node and, converted, in Godot.
//!
//! They have no annotations, so Node runs the very text that gdts converts.

use std::process::Command;

use fastrand::Rng;
use gdts::Style;
use gdts_roundtrip::{Files, describe, godot, process};

/// Few, so that they hide each other, and some that GDScript reserves.
const NAMES: [&str; 5] = ["a", "b", "pass", "signal", "range"];

struct Program {
    random: Rng,
    /// The integer variables in scope that may be assigned to.
    variables: Vec<&'static str>,
    /// The functions in scope.
    functions: Vec<String>,
    count: usize,
}

impl Program {
    fn pick<Item: Clone>(&mut self, choices: &[Item]) -> Item {
        choices[self.random.usize(..choices.len())].clone()
    }

    fn variable(&mut self) -> &'static str {
        self.pick(&self.variables.clone())
    }

    /// Never negative zero, which Node would print.
    fn integer(&mut self, depth: u32) -> String {
        match if depth == 0 { self.random.u32(..2) } else { self.random.u32(..6) } {
            0 => self.random.u32(..9).to_string(),
            1 => self.variable().to_owned(),
            2 => format!(
                "({} ? {} : {})",
                self.condition(depth - 1),
                self.integer(depth - 1),
                self.integer(depth - 1)
            ),
            3 => format!("({}) % 7", self.integer(depth - 1)),
            _ => format!(
                "{} {} {}",
                self.integer(depth - 1),
                self.pick(&["+", "*", "&", "|", "^"]),
                self.integer(depth - 1)
            ),
        }
    }

    fn condition(&mut self, depth: u32) -> String {
        let comparison = format!(
            "({}) {} {}",
            self.integer(depth),
            self.pick(&["<", ">=", "===", "!=="]),
            self.variable()
        );
        match if depth == 0 { 0 } else { self.random.u32(..4) } {
            0 => comparison,
            1 => format!("!({comparison})"),
            2 => format!("{comparison} === {} < 4", self.variable()),
            _ => format!("{comparison} {} {}", self.pick(&["&&", "||"]), self.condition(depth - 1)),
        }
    }

    fn block(&mut self, depth: u32, in_loop: bool) -> String {
        let (variables, functions) = (self.variables.len(), self.functions.len());
        let mut text = "{\n".to_owned();
        if self.random.bool() {
            let name = self.pick(&NAMES);
            text += &format!("let {name} = {};\n", self.random.u32(..9));
            self.variables.push(name);
        }
        for _ in 0..self.random.u32(1..5) {
            text += &(self.statement(depth, in_loop) + "\n");
        }
        self.variables.truncate(variables);
        self.functions.truncate(functions);
        text + "}"
    }

    fn statement(&mut self, depth: u32, in_loop: bool) -> String {
        self.count += 1;
        let own = format!("n{}", self.count);
        match self.random.u32(..if depth == 0 { 5 } else { 11 }) {
            0 => format!("{} = ({}) % 50;", self.variable(), self.integer(2)),
            1 => format!("{}++;", self.variable()),
            2 if in_loop => {
                format!("if ({}) {};", self.condition(1), self.pick(&["break", "continue"]))
            }
            3 if !self.functions.is_empty() => format!("{}();", self.pick(&self.functions.clone())),
            2..=4 => format!(
                "print({} + \":\" + ({}) + `/${{{}}}`);",
                self.variable(),
                self.integer(2),
                self.condition(1)
            ),
            5 => format!(
                "if ({}) {} else {}",
                self.condition(2),
                self.block(depth - 1, in_loop),
                self.block(depth - 1, in_loop)
            ),
            6 => format!(
                "for (let {own} = 0; {own} < 4; {own} += {}) {}",
                self.random.u32(1..3),
                self.block(depth - 1, true)
            ),
            7 => format!(
                "let {own} = 0;\ndo {{ {own}++; {} }} while ({own} < 3);",
                self.block(depth - 1, true)
            ),
            8 => self.block(depth - 1, in_loop),
            _ => {
                let text = format!("const {own} = () => {};", self.block(depth - 1, false));
                self.functions.push(own);
                text
            }
        }
    }
}

#[test]
fn random_programs_print_what_node_prints() {
    let body = |seed| {
        let mut program = Program {
            random: Rng::with_seed(seed),
            variables: vec!["a"],
            functions: Vec::new(),
            count: 0,
        };
        format!(
            "let a = 1;\n{}\n{}\nprint(\"end \" + a);",
            program.block(3, false),
            program.block(3, false)
        )
    };
    let bodies: Vec<_> = (0..150).map(body).collect();
    let class = |(seed, body)| {
        (
            format!("ts/seed{seed}.ts"),
            format!("export class _Seed extends RefCounted {{\ntest() {{\n{body}\n}}\n}}\n"),
        )
    };
    let sources = Files(bodies.iter().enumerate().map(class).collect());

    let script: String =
        bodies.iter().map(|body| format!("{{\n{body}\n}}\nprint(\"@@\");\n")).collect();
    let folder =
        Files::new(&[("all.js", &format!("const print = console.log;\n{script}"))]).write();
    let (succeeded, expected) =
        process::run(Command::new("node").arg(folder.path().join("all.js")));
    assert!(succeeded, "{expected}");

    let printed = godot::test_output(&sources.built(Style::Idiomatic));
    let expected: Vec<_> = expected.split_terminator("@@\n").collect();
    assert_eq!(expected.len(), bodies.len());
    for (seed, expected) in expected.iter().enumerate() {
        assert_eq!(
            printed[&format!("seed{seed}.gd")],
            expected.trim(),
            "seed {seed}:\n{}",
            bodies[seed]
        );
    }
    for trip in sources.project().round_trip() {
        assert!(trip.holds(), "{}\n{}{}", trip.path, describe(&trip.diagnostics), trip.diff());
    }
}
