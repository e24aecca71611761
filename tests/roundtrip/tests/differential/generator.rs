//! Makes a program from tables of templates.
//!
//! | In a template | Stands for |
//! |---|---|
//! | `«int»` | an expression of that type |
//! | `«=int»` | something of that type that can be assigned to |
//! | `«?a¦b»` | one of the texts |
//! | `«let x: int»`, `«const x: int»` | nothing; from here to the end of the block, `x` may be used |
//! | `«{»`, `«}»` | nothing; they start and end such a block |
//! | `«block»`, `«loop»`, `«body»` | statements in braces: plain, of a loop, of a function |
//! | `«jump»` | `break` or `continue` in a loop, and else nothing |
//! | `$N`, `$T` | a new name, and some type: each the same throughout the template |
//!
//! Every program must end, and stay clear of the platform's differences: so numbers and texts are
//! kept short, no array is empty, and only integers, texts and booleans are printed.

use fastrand::Rng;

use crate::basics;

/// A type, and a template.
pub type Typed = (&'static str, &'static str);

/// One part of the language.
pub struct Grammar {
    /// The types that variables have, each with a template that prints the value `$N`.
    pub types: &'static [Typed],
    /// Expressions that hold no others, or only ones of simpler types.
    pub leaves: &'static [Typed],
    /// The type `$T` is any type.
    pub expressions: &'static [Typed],
    /// What can be assigned to, and read.
    pub places: &'static [Typed],
    pub statements: &'static [&'static str],
    /// Statements with blocks.
    pub compounds: &'static [&'static str],
    /// Members of the class and of its namespace. Their holes are filled from the basics alone.
    pub members: &'static str,
    pub namespace: &'static str,
    /// The same for the top of the file.
    pub module: &'static str,
}

impl Grammar {
    pub const EMPTY: Self = Self {
        types: &[],
        leaves: &[],
        expressions: &[],
        places: &[],
        statements: &[],
        compounds: &[],
        members: "",
        namespace: "",
        module: "",
    };
}

/// Few, so that they hide each other, and some that GDScript reserves.
const NAMES: [&str; 5] = ["a", "b", "pass", "signal", "range"];

struct Variable {
    name: String,
    ty: String,
    is_assignable: bool,
}

struct Generator<'g> {
    random: Rng,
    grammars: &'g [&'g Grammar],
    variables: Vec<Variable>,
    scopes: Vec<usize>,
    names: usize,
    /// How much deeper expressions and blocks may nest.
    expression_depth: u32,
    block_depth: u32,
    in_loop: bool,
}

pub fn program(grammars: &[&Grammar], seed: u64) -> String {
    let mut generator = Generator {
        random: Rng::with_seed(seed),
        grammars: &[&basics::GRAMMAR],
        variables: Vec::new(),
        scopes: Vec::new(),
        names: 0,
        expression_depth: 2,
        block_depth: 2,
        in_loop: false,
    };
    let habit = generator.fill("«?// @gd.typed\n¦»");
    let members: String = grammars.iter().map(|one| generator.fill(one.members)).collect();
    let namespace: String = grammars.iter().map(|one| generator.fill(one.namespace)).collect();
    let modules = grammars.iter().map(|one| one.module).filter(|text| !text.is_empty());
    let module: String = modules.map(|text| generator.fill(text) + "\n").collect();
    generator.grammars = grammars;
    let body = generator.block(10);
    format!(
        "{habit}{module}export class _Seed extends RefCounted {{{members}\ntest() {body}\n}}\n\
         export namespace _Seed {{{namespace}\n}}\n"
    )
}

impl Generator<'_> {
    fn all<Item: Copy>(&self, table: fn(&Grammar) -> &'static [Item]) -> Vec<Item> {
        self.grammars.iter().flat_map(|grammar| table(grammar)).copied().collect()
    }

    fn fill(&mut self, template: &str) -> String {
        self.names += 1;
        let (ty, _) = self.random.choice(self.all(|grammar| grammar.types)).unwrap();
        let template = template.replace("$N", &format!("n{}", self.names)).replace("$T", ty);
        let (mut text, mut rest) = (String::new(), template.as_str());
        while let Some((before, after)) = rest.split_once('«') {
            let hole;
            (hole, rest) = split_hole(after);
            text += before;
            text += &self.hole(hole);
        }
        text + rest
    }

    fn hole(&mut self, hole: &str) -> String {
        if let Some(choices) = hole.strip_prefix('?') {
            let choice = self.random.choice(choices.split('¦').collect::<Vec<_>>()).unwrap();
            return self.fill(choice);
        }
        match (hole, hole.split_once(' ')) {
            ("block", _) => return self.nested(self.in_loop),
            ("loop", _) => return self.nested(true),
            ("body", _) => return self.nested(false),
            ("jump", _) if self.in_loop => return self.fill("«?break¦continue»;"),
            ("jump", _) => {}
            ("{", _) => self.scopes.push(self.variables.len()),
            ("}", _) => self.variables.truncate(self.scopes.pop().unwrap()),
            (_, Some((keyword @ ("let" | "const"), declaration))) => {
                let (name, ty) = declaration.split_once(": ").unwrap();
                let is_assignable = keyword == "let";
                self.variables.push(Variable { name: name.into(), ty: ty.into(), is_assignable });
            }
            _ => return self.expression(hole.trim_start_matches('='), hole.starts_with('=')),
        }
        String::new()
    }

    fn expression(&mut self, ty: &str, is_target: bool) -> String {
        let of_type = |table: Vec<Typed>| -> Vec<String> {
            let fitting = table.into_iter().filter(|(own, _)| [ty, "$T"].contains(own));
            fitting.map(|(_, template)| template.replace("$T", ty)).collect()
        };
        let in_scope = self.variables.iter().filter(|one| one.ty == ty);
        let variables = in_scope.filter(|one| one.is_assignable || !is_target);
        let variables: Vec<_> = variables.map(|one| one.name.clone()).collect();
        let depth = self.expression_depth;
        let mut choices = match self.random.u32(..4) {
            0 | 1 if depth > 0 && !is_target => of_type(self.all(|grammar| grammar.expressions)),
            0..=2 if !variables.is_empty() => variables,
            _ if depth > 0 || is_target => of_type(self.all(|grammar| grammar.places)),
            _ => Vec::new(),
        };
        if !is_target && (choices.is_empty() || self.random.u32(..6) == 0) {
            choices = of_type(self.all(|grammar| grammar.leaves));
        }
        let template = self.random.choice(choices).unwrap_or_else(|| panic!("no way to a {ty}"));
        self.expression_depth = depth.saturating_sub(1);
        let text = self.fill(&template);
        self.expression_depth = depth;
        text
    }

    fn nested(&mut self, in_loop: bool) -> String {
        let outside = std::mem::replace(&mut self.in_loop, in_loop);
        self.block_depth -= 1;
        let length = self.random.u32(1..3);
        let text = self.block(length);
        self.block_depth += 1;
        self.in_loop = outside;
        text
    }

    /// It ends by printing the variables that it has declared.
    fn block(&mut self, length: u32) -> String {
        let (start, mut lines) = (self.variables.len(), Vec::new());
        if self.random.bool() {
            let name = self.random.choice(NAMES).unwrap();
            lines.push(self.fill(&format!("let {name} = «?1¦4¦7»;«let {name}: int»")));
        }
        for _ in 0..length {
            let choices = match self.random.u32(..4) {
                0 => vec![basics::DECLARATION],
                1 if self.block_depth > 0 => self.all(|grammar| grammar.compounds),
                _ => self.all(|grammar| grammar.statements),
            };
            let template = self.random.choice(choices).unwrap();
            lines.push(self.fill(template));
        }
        for Variable { name, ty, .. } in self.variables.split_off(start) {
            let shown = self.all(|grammar| grammar.types).into_iter().find(|(own, _)| *own == ty);
            lines.extend(shown.map(|(_, template)| template.replace("$N", &name)));
        }
        format!("{{\n{}\n}}", lines.join("\n"))
    }
}

/// The text up to the `»` that closes a hole, and the text after that.
fn split_hole(text: &str) -> (&str, &str) {
    let mut depth = 1;
    let end = text.find(|character| {
        depth += i32::from(character == '«') - i32::from(character == '»');
        depth == 0
    });
    let (hole, rest) = text.split_at(end.unwrap());
    (hole, &rest['»'.len_utf8()..])
}
