use crate::{Annotation, BinaryOperator, Expression, List, Span, Trivia, Variable};

/// `pass` is not stored: an empty block stands for it.
pub type Block = List<Statement>;

#[derive(Clone, Debug)]
pub struct Statement {
    pub kind: StatementKind,
    pub annotations: Vec<Annotation>,
    pub span: Span,
    pub trivia: Trivia,
}

#[derive(Clone, Debug)]
pub enum StatementKind {
    Expression(Expression),
    Assign {
        target: Box<Expression>,
        operator: Option<BinaryOperator>,
        value: Box<Expression>,
    },
    Variable(Box<Variable>),
    Constant(Box<Variable>),
    If(Vec<Branch>),
    While {
        condition: Box<Expression>,
        body: Block,
    },
    For {
        variable: Box<Variable>,
        iterable: Box<Expression>,
        body: Block,
    },
    Match(Box<Match>),
    Return(Option<Expression>),
    /// Leaves the innermost loop, from inside a `match` too.
    Break,
    Continue,
    /// Only where an annotation needs a statement to stand on.
    Pass,
    Breakpoint,
    /// An annotation that belongs to no statement, such as `@warning_ignore_start`.
    Annotation(Annotation),
    /// A string that stands alone, as a block comment.
    Note(String),
    /// GDScript that the user wrote into the TypeScript.
    Verbatim(String),
    /// TypeScript only: braces that only open a scope.
    Scope(Block),
    /// TypeScript only: `for (;;)` or `do … while`.
    Loop(Box<Loop>),
    /// TypeScript only: `super(...gd.no_init(Base))`, which satisfies the checker and runs nothing.
    SkipParentInit,
}

/// `if` or `elif`; `else` has no condition.
#[derive(Clone, Debug)]
pub struct Branch {
    pub condition: Option<Expression>,
    pub body: Block,
    pub span: Span,
    pub trivia: Trivia,
}

#[derive(Clone, Debug)]
pub struct Loop {
    pub setup: Vec<Statement>,
    pub condition: Option<Expression>,
    pub step: Vec<Statement>,
    pub body: Block,
    /// `do … while`.
    pub runs_once_first: bool,
}

#[derive(Clone, Debug)]
pub struct Match {
    pub subject: Expression,
    pub arms: List<Arm>,
    /// TypeScript writes it with `gd.match` or `gd.pattern`, which have GDScript's meaning.
    pub is_helper: bool,
    /// TypeScript only: its cases end in `break`, so that `tsc` sees none run on into the next.
    pub has_breaks: bool,
}

#[derive(Clone, Debug)]
pub struct Arm {
    pub patterns: Vec<Pattern>,
    pub guard: Option<Expression>,
    pub body: Block,
    pub annotations: Vec<Annotation>,
    pub span: Span,
    pub trivia: Trivia,
}

#[derive(Clone, Debug)]
pub enum Pattern {
    Value(Expression),
    Wildcard,
    Binding(Box<Variable>),
    /// `is_open` stands for a closing `..`.
    Array {
        items: Vec<Pattern>,
        is_open: bool,
    },
    Dictionary {
        entries: Vec<(Expression, Pattern)>,
        is_open: bool,
    },
}

impl Statement {
    pub fn new(kind: StatementKind, span: Span) -> Self {
        Self { kind, annotations: Vec::new(), span, trivia: Trivia::default() }
    }

    /// The blocks directly inside.
    pub fn blocks_mut(&mut self) -> Vec<&mut Block> {
        match &mut self.kind {
            StatementKind::If(branches) => {
                branches.iter_mut().map(|branch| &mut branch.body).collect()
            }
            StatementKind::Match(choice) => {
                choice.arms.items.iter_mut().map(|arm| &mut arm.body).collect()
            }
            StatementKind::While { body, .. }
            | StatementKind::For { body, .. }
            | StatementKind::Scope(body) => vec![body],
            StatementKind::Loop(repeat) => vec![&mut repeat.body],
            _ => Vec::new(),
        }
    }

    /// Whether both languages can write this on the line of the `if` or the loop that holds it.
    pub fn is_simple(&self) -> bool {
        use StatementKind::{Assign, Break, Breakpoint, Continue, Expression, Return};
        self.annotations.is_empty()
            && matches!(
                self.kind,
                Expression(_) | Assign { .. } | Return(_) | Break | Continue | Breakpoint
            )
    }
}

impl Block {
    /// The statement of a block that was written without lines or braces of its own.
    pub fn inline_statement(&self) -> Option<&Statement> {
        let is_bare = !self.expanded && self.opening.is_none() && self.closing.is_empty();
        match self.items.as_slice() {
            [only] if is_bare && only.is_simple() && only.trivia.leading.is_empty() => Some(only),
            _ => None,
        }
    }

    /// Puts statements at the top which must not see the variables that the block declares.
    pub fn prepend_outside(&mut self, above: Vec<Statement>) {
        let hides = |statement: &Statement| {
            matches!(&statement.kind, StatementKind::Variable(own) if above.iter().any(|part| {
                crate::each::any(part, |used| used.as_name() == Some(&own.name))
            }))
        };
        if self.items.iter().any(hides) {
            let scope = StatementKind::Scope(Self::expanded(std::mem::take(&mut self.items)));
            self.items.push(Statement::new(scope, above[0].span));
        }
        self.items.splice(..0, above);
    }

    /// Whether a statement here or in a nested block passes `test`. Lambdas are not entered, and
    /// neither are loops unless `enter_loops` says so.
    pub fn any_statement(&self, enter_loops: bool, test: &impl Fn(&Statement) -> bool) -> bool {
        let inside = |block: &Self| block.any_statement(enter_loops, test);
        self.items.iter().any(|statement| {
            test(statement)
                || match &statement.kind {
                    StatementKind::If(branches) => {
                        branches.iter().any(|branch| inside(&branch.body))
                    }
                    StatementKind::Match(choice) => {
                        choice.arms.items.iter().any(|arm| inside(&arm.body))
                    }
                    StatementKind::Scope(body) => inside(body),
                    StatementKind::While { body, .. } | StatementKind::For { body, .. } => {
                        enter_loops && inside(body)
                    }
                    StatementKind::Loop(repeat) => enter_loops && inside(&repeat.body),
                    _ => false,
                }
        })
    }

    /// Whether every way through it ends in a jump.
    pub fn always_jumps(&self) -> bool {
        self.items.iter().any(|statement| match &statement.kind {
            StatementKind::Return(_) | StatementKind::Break | StatementKind::Continue => true,
            StatementKind::Expression(effect) => {
                effect.arguments_of(crate::intrinsic::JUMP).is_some()
            }
            StatementKind::Scope(body) => body.always_jumps(),
            StatementKind::If(branches) => {
                branches.last().is_some_and(|last| last.condition.is_none())
                    && branches.iter().all(|branch| branch.body.always_jumps())
            }
            StatementKind::Match(choice) => {
                !choice.uses_arrows()
                    && choice.arms.items.iter().any(Arm::is_default)
                    && choice.arms.items.iter().all(|arm| arm.body.always_jumps())
            }
            _ => false,
        })
    }

    pub fn returns_value(&self) -> bool {
        self.any_statement(true, &|statement| {
            matches!(statement.kind, StatementKind::Return(Some(_)))
        })
    }
}

impl Loop {
    /// The variables that the head declares.
    pub fn counters(&self) -> impl Iterator<Item = &Variable> {
        self.setup.iter().filter_map(|setup| match &setup.kind {
            StatementKind::Variable(counter) => Some(&**counter),
            _ => None,
        })
    }
}

impl Match {
    /// Whether TypeScript writes this as `gd.match`, whose arms are arrow functions.
    pub fn uses_arrows(&self) -> bool {
        let returns = |statement: &Statement| matches!(statement.kind, StatementKind::Return(_));
        let jumps = |statement: &Statement| {
            matches!(statement.kind, StatementKind::Break | StatementKind::Continue)
        };
        let fits = |arm: &Arm| {
            !arm.body.any_statement(true, &returns)
                && !arm.body.any_statement(false, &jumps)
                && !arm.body.awaits()
                && !arm.guard.as_ref().is_some_and(Expression::awaits)
        };
        self.is_helper && self.arms.items.iter().all(fits)
    }
}

impl Arm {
    /// The variables that the arm's patterns bind, in order.
    pub fn bindings(&self) -> Vec<&Variable> {
        fn collect<'a>(pattern: &'a Pattern, found: &mut Vec<&'a Variable>) {
            match pattern {
                Pattern::Binding(variable) => found.push(variable),
                Pattern::Array { items, .. } => items.iter().for_each(|item| collect(item, found)),
                Pattern::Dictionary { entries, .. } => {
                    entries.iter().for_each(|(_, value)| collect(value, found));
                }
                Pattern::Value(_) | Pattern::Wildcard => {}
            }
        }
        let mut found = Vec::new();
        self.patterns.iter().for_each(|pattern| collect(pattern, &mut found));
        found
    }

    /// Whether this is a lone, unguarded `_`.
    pub fn is_default(&self) -> bool {
        self.guard.is_none() && matches!(self.patterns.as_slice(), [Pattern::Wildcard])
    }

    /// Whether every value that gets to this arm takes it.
    pub fn catches_all(&self) -> bool {
        let is_open =
            |pattern: &Pattern| matches!(pattern, Pattern::Wildcard | Pattern::Binding(_));
        self.guard.is_none() && self.patterns.iter().any(is_open)
    }

    /// Whether `case` labels can say all that the arm tests.
    pub fn is_plain(&self) -> bool {
        self.guard.is_none()
            && self.patterns.iter().all(|pattern| matches!(pattern, Pattern::Value(_)))
    }
}
