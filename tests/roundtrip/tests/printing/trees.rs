//! Random trees.

use fastrand::Rng;
use gdts_core_ir::*;

/// What ends or escapes something in a string, a comment or a path of either language.
const AWKWARD: &[&str] = &[
    "\"",
    "'",
    "`",
    "\"\"\"",
    "\\",
    "\\n",
    "\\u",
    "${",
    "$",
    "%",
    "#",
    "##",
    "//",
    "/*",
    "*/",
    "@",
    "@gd.eval: ",
    "@ts-ignore",
    "{",
    "}",
    "]",
    ";",
    "=",
    " ",
    "a",
    "é",
    "😀",
    "\t",
    "\n",
    "\r",
    "\u{1}",
    "\u{85}",
    "\u{2028}",
    "\u{202e}",
    "\u{feff}",
];

pub fn awkward_text(random: &mut Rng) -> String {
    (0..random.usize(..6)).map(|_| AWKWARD[random.usize(..AWKWARD.len())]).collect()
}

pub struct Generator {
    pub random: Rng,
    /// Also use the nodes whose TypeScript depends on names and types.
    pub has_all_nodes: bool,
    is_in_function: bool,
    names: usize,
}

const NOWHERE: Span = Span { start: 0, end: 0 };

impl Generator {
    pub fn new(seed: u64, has_all_nodes: bool) -> Self {
        Self { random: Rng::with_seed(seed), has_all_nodes, is_in_function: false, names: 0 }
    }

    fn new_name(&mut self) -> Name {
        self.names += 1;
        format!("n{}", self.names).into()
    }

    fn several<T>(&mut self, most: usize, mut item: impl FnMut(&mut Self) -> T) -> List<T> {
        let items = (0..self.random.usize(..=most)).map(|_| item(self)).collect();
        List { expanded: self.random.bool(), ..List::expanded(items) }
    }

    fn maybe<T>(&mut self, item: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.random.bool().then(|| item(self))
    }

    fn written_type(&mut self) -> Type {
        let element =
            Type::named(["int", "float", "Node", "Vector2"][self.random.usize(..4)], NOWHERE);
        if self.random.u8(..4) == 0 { Type::array_of(element) } else { element }
    }

    fn leaf(&mut self) -> ExpressionKind {
        let text = awkward_text(&mut self.random);
        match self.random.u8(..if self.has_all_nodes { 10 } else { 7 }) {
            0 => ExpressionKind::Null,
            1 => ExpressionKind::Bool(self.random.bool()),
            2 => ExpressionKind::Number {
                digits: self.random.u64(..1 << 62).to_string().into(),
                is_float: false,
            },
            3 => ExpressionKind::Number { digits: "2.5e-3".into(), is_float: true },
            4 => ExpressionKind::Text { value: text, kind: TextKind::String, multiline: false },
            5 => ExpressionKind::This,
            6 => ExpressionKind::Name("name".into()),
            7 => ExpressionKind::Text { value: text, kind: TextKind::Name, multiline: false },
            8 => ExpressionKind::Text { value: text, kind: TextKind::Path, multiline: false },
            _ => ExpressionKind::GetNode(format!("A{text}")),
        }
    }

    fn expression(&mut self, depth: u8) -> Expression {
        let Some(depth) = depth.checked_sub(self.random.u8(1..3)) else {
            return Expression::new(self.leaf(), NOWHERE);
        };
        let part = |generator: &mut Self| Box::new(generator.expression(depth));
        let kind = match self.random.u8(..14) {
            0 => part(self).member("size").kind,
            1 => ExpressionKind::Index { object: part(self), index: part(self) },
            2 => ExpressionKind::Call {
                callee: Box::new(part(self).member("take")),
                arguments: self.several(3, |generator| *part(generator)),
            },
            3 => {
                use UnaryOperator::{Complement, Negate, Not, Plus};
                Expression::unary(
                    [Not, Negate, Plus, Complement][self.random.usize(..4)],
                    *part(self),
                    NOWHERE,
                )
                .kind
            }
            4 => ExpressionKind::Conditional {
                condition: part(self),
                then: part(self),
                otherwise: part(self),
            },
            5 => ExpressionKind::Cast { value: part(self), target: Box::new(self.written_type()) },
            6 => ExpressionKind::Test {
                value: part(self),
                target: Box::new(Type::named("Node", NOWHERE)),
                spelling: Spelling::Operator,
            },
            7 => ExpressionKind::Array(self.several(3, |generator| *part(generator))),
            8 => {
                let entry = |generator: &mut Self| Entry {
                    key: *part(generator),
                    value: *part(generator),
                    span: NOWHERE,
                    trivia: Trivia::default(),
                };
                ExpressionKind::Dictionary { entries: self.several(2, entry), lua_style: false }
            }
            9 => ExpressionKind::Lambda(Box::new(self.function(None, depth))),
            10 if self.has_all_nodes && self.is_in_function => ExpressionKind::Await(part(self)),
            _ => {
                let operator = BinaryOperator::ALL[self.random.usize(..BinaryOperator::ALL.len())];
                ExpressionKind::Binary {
                    operator,
                    left: part(self),
                    right: part(self),
                    spelling: Spelling::Operator,
                }
            }
        };
        Expression::new(kind, NOWHERE)
    }

    fn variable(&mut self, value: Option<Expression>) -> Variable {
        Variable {
            declared: self.maybe(Self::written_type),
            value,
            ..Variable::new(self.new_name(), NOWHERE)
        }
    }

    fn function(&mut self, name: Option<Name>, depth: u8) -> Function {
        let parameter = |generator: &mut Self| Parameter {
            variable: generator.variable(None),
            is_rest: false,
            span: NOWHERE,
            trivia: Trivia::default(),
        };
        Function {
            name,
            parameters: self.several(2, parameter),
            returns: self.maybe(Self::written_type),
            body: Some(self.block(depth)),
            ..Function::default()
        }
    }

    fn block(&mut self, depth: u8) -> Block {
        self.several(usize::from(depth).min(2), |generator| generator.statement(depth))
    }

    fn pattern(&mut self, depth: u8) -> Pattern {
        match self.random.u8(..if depth == 0 { 3 } else { 5 }) {
            0 => Pattern::Wildcard,
            1 => Pattern::Binding(Box::new(Variable::new(self.new_name(), NOWHERE))),
            2 => Pattern::Value(Expression::string(awkward_text(&mut self.random), NOWHERE)),
            3 => Pattern::Array {
                items: self.several(2, |generator| generator.pattern(depth - 1)).items,
                is_open: self.random.bool(),
            },
            _ => {
                let entry = |generator: &mut Self| {
                    (
                        Expression::string(generator.new_name(), NOWHERE),
                        generator.pattern(depth - 1),
                    )
                };
                Pattern::Dictionary {
                    entries: self.several(2, entry).items,
                    is_open: self.random.bool(),
                }
            }
        }
    }

    fn statement(&mut self, depth: u8) -> Statement {
        let (value, inner) = (self.expression(depth), depth - 1);
        let kind = match self.random.u8(..if self.has_all_nodes { 8 } else { 7 }) {
            0 => StatementKind::Expression(value.member("take").call(Vec::new())),
            1 => StatementKind::Assign {
                target: Box::new(self.expression(inner).member("size")),
                operator: self.maybe(|_| BinaryOperator::Add),
                value: Box::new(value),
            },
            2 => StatementKind::Variable(Box::new(self.variable(Some(value)))),
            3 => StatementKind::Return(Some(value)),
            4 => {
                let conditions = [
                    Some(Some(value)),
                    self.maybe(|generator| Some(generator.expression(inner))),
                    self.maybe(|_| None),
                ];
                let branch = |condition| Branch {
                    condition,
                    body: self.block(inner),
                    span: NOWHERE,
                    trivia: Trivia::default(),
                };
                StatementKind::If(conditions.into_iter().flatten().map(branch).collect())
            }
            5 => StatementKind::While { condition: Box::new(value), body: self.block(inner) },
            6 => StatementKind::For {
                variable: Box::new(self.variable(None)),
                iterable: Box::new(value),
                body: self.block(inner),
            },
            _ => {
                let arm = |generator: &mut Self| Arm {
                    patterns: vec![generator.pattern(2)],
                    guard: generator.maybe(|generator| generator.expression(inner)),
                    body: generator.block(inner),
                    annotations: Vec::new(),
                    span: NOWHERE,
                    trivia: Trivia::default(),
                };
                StatementKind::Match(Box::new(Match {
                    subject: value,
                    arms: self.several(2, arm),
                    is_helper: false,
                    has_breaks: false,
                }))
            }
        };
        Statement::new(kind, NOWHERE)
    }

    /// A class `Made`, which is the same name in both languages.
    pub fn module(&mut self) -> Module {
        let (name, value) = (self.new_name(), self.expression(4));
        let field = Field {
            variable: self.variable(Some(value)),
            is_static: false,
            accessors: List::default(),
        };
        self.is_in_function = true;
        let members =
            [MemberKind::Field(field), MemberKind::Function(self.function(Some(name), 5))]
                .map(|kind| Member::new(kind, NOWHERE));
        let base = Base { names: vec!["Node".into()], span: NOWHERE, ..Base::default() };
        let class = Class {
            name: Some("Made".into()),
            base: Some(base),
            members: List::expanded(members.into()),
            ..Class::default()
        };
        Module { class, ..Module::default() }
    }
}
