use crate::{Block, Function, List, Name, NodeId, Span, Trivia, Type};

#[derive(Clone, Debug, Default)]
pub struct Expression {
    pub id: NodeId,
    pub kind: ExpressionKind,
    pub span: Span,
    pub trivia: Trivia,
    /// The author wrote parentheses around this operand, needed or not.
    pub parenthesized: bool,
    /// The usual form will not do. In TypeScript a key is written in `gd.dict`, and a constructor as
    /// `.new()`. In the idiomatic style a call stays a call, and a member's object stays or goes.
    pub needs_long_form: bool,
    /// TypeScript only: a read that gives `null` where there is no such index or key.
    pub is_lenient: bool,
}

#[derive(Clone, Debug, Default)]
pub enum ExpressionKind {
    #[default]
    Null,
    Bool(bool),
    /// Unsigned digits that both languages read alike. Text, since an `f64` cannot hold an `int`.
    Number {
        digits: Name,
        is_float: bool,
    },
    Text {
        value: String,
        kind: TextKind,
        multiline: bool,
    },
    Name(Name),
    /// `self` or `this`.
    This,
    /// `$path`.
    GetNode(String),
    /// `object.name`. In a call, the name `new` constructs.
    Member {
        object: Box<Expression>,
        name: Name,
        line_break: Option<Box<Trivia>>,
    },
    Index {
        object: Box<Expression>,
        index: Box<Expression>,
    },
    Call {
        callee: Box<Expression>,
        arguments: List<Expression>,
    },
    /// `super.method(…)`, or `super(…)` for the function that it stands in.
    Super {
        method: Option<Name>,
        arguments: Box<List<Expression>>,
    },
    Unary {
        operator: UnaryOperator,
        operand: Box<Expression>,
        spelling: Spelling,
    },
    Binary {
        operator: BinaryOperator,
        left: Box<Expression>,
        right: Box<Expression>,
        spelling: Spelling,
    },
    Conditional {
        condition: Box<Expression>,
        then: Box<Expression>,
        otherwise: Box<Expression>,
    },
    /// `value as Type`, which converts at run time.
    Cast {
        value: Box<Expression>,
        target: Box<Type>,
    },
    /// `value is Type`.
    Test {
        value: Box<Expression>,
        target: Box<Type>,
        spelling: Spelling,
    },
    Await(Box<Expression>),
    Array(List<Expression>),
    /// With `lua_style`, `{ key = value }`: every key is a `Text` of the kind `Name`.
    Dictionary {
        entries: List<Entry>,
        lua_style: bool,
    },
    Lambda(Box<Function>),
    /// TypeScript only: `value as Type`, or `value!` without a target. Neither does anything.
    Assertion {
        value: Box<Expression>,
        target: Option<Box<Type>>,
    },
    /// TypeScript only: a template literal's texts and substitutions, in order.
    Template(Vec<Expression>),
    /// TypeScript only: statements, and then a value. Most of the modern dialect is read as one.
    Sequence(Box<Sequence>),
    /// GDCC's passes only: a container literal that is to be made read-only, as its constant was.
    ReadOnly(Box<Expression>),
    /// `gd.eval("…")`: GDScript that the user wrote into the TypeScript.
    Verbatim(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextKind {
    String,
    /// `&"name"`.
    Name,
    /// `^"path"`.
    Path,
}

/// How TypeScript writes an operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    Operator,
    /// `gd.ops.add`, `gd.in`, `gd.is`: GDScript's meaning, whatever the operands are.
    Helper,
    /// `gd.format`, for `%` on a string.
    Format,
}

#[derive(Clone, Debug)]
pub struct Sequence {
    pub statements: Block,
    pub value: Expression,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub key: Expression,
    pub value: Expression,
    pub span: Span,
    pub trivia: Trivia,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOperator {
    Not,
    Negate,
    Plus,
    Complement,
}

impl UnaryOperator {
    /// The symbol that both languages accept.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Not => "!",
            Self::Negate => "-",
            Self::Plus => "+",
            Self::Complement => "~",
        }
    }

    /// The operator's function in `gd.ops`.
    pub fn helper(self) -> Option<&'static str> {
        match self {
            Self::Negate => Some("minus"),
            Self::Plus => Some("plus"),
            Self::Not | Self::Complement => None,
        }
    }
}

macro_rules! binary_operators {
    ($($variant:ident $symbol:literal $precedence:ident $helper:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum BinaryOperator {
            $($variant),*
        }

        impl BinaryOperator {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Reads either language's symbol.
            pub fn from_symbol(symbol: &str) -> Option<Self> {
                match symbol {
                    $($symbol => Some(Self::$variant),)*
                    "||" => Some(Self::Or),
                    "&&" => Some(Self::And),
                    "===" => Some(Self::Equal),
                    "!==" => Some(Self::NotEqual),
                    _ => None,
                }
            }

            /// The operator in GDScript.
            pub fn symbol(self) -> &'static str {
                match self { $(Self::$variant => $symbol),* }
            }

            /// The operator's place in GDScript's table.
            pub fn precedence(self) -> Precedence {
                match self { $(Self::$variant => Precedence::$precedence),* }
            }

            /// The operator's function in `gd.ops`.
            pub fn helper(self) -> Option<&'static str> {
                match self { $(Self::$variant => $helper),* }
            }
        }
    };
}

binary_operators! {
    Or "or" Or None;
    And "and" And None;
    In "in" In None;
    Equal "==" Comparison Some("eq");
    NotEqual "!=" Comparison Some("ne");
    Less "<" Comparison Some("lt");
    LessOrEqual "<=" Comparison Some("lte");
    Greater ">" Comparison Some("gt");
    GreaterOrEqual ">=" Comparison Some("gte");
    BitOr "|" BitOr None;
    BitXor "^" BitXor None;
    BitAnd "&" BitAnd None;
    ShiftLeft "<<" Shift None;
    ShiftRight ">>" Shift None;
    Add "+" Sum Some("add");
    Subtract "-" Sum Some("sub");
    Multiply "*" Product Some("mul");
    Divide "/" Product Some("div");
    Remainder "%" Product Some("rem");
    Power "**" Power Some("pow");
}

impl BinaryOperator {
    pub fn is_logical(self) -> bool {
        matches!(self, Self::And | Self::Or)
    }

    pub fn yields_bool(self) -> bool {
        self.precedence() <= Precedence::Comparison
    }
}

/// GDScript's precedence, loosest first. Every binary operator groups to the left, `**` too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precedence {
    /// A lambda's body runs to the end of the expression.
    Lambda,
    Cast,
    Conditional,
    Or,
    And,
    Not,
    In,
    Comparison,
    BitOr,
    BitXor,
    BitAnd,
    Shift,
    Sum,
    Product,
    Sign,
    Complement,
    Power,
    Test,
    Await,
    Primary,
}

impl Expression {
    pub fn new(kind: ExpressionKind, span: Span) -> Self {
        Self { kind, span, ..Self::default() }
    }

    pub fn name(name: impl Into<Name>, span: Span) -> Self {
        Self::new(ExpressionKind::Name(name.into()), span)
    }

    pub fn string(value: impl Into<String>, span: Span) -> Self {
        let kind = TextKind::String;
        Self::new(ExpressionKind::Text { value: value.into(), kind, multiline: false }, span)
    }

    pub fn integer(value: i64, span: Span) -> Self {
        let digits = Self::new(
            ExpressionKind::Number {
                digits: value.unsigned_abs().to_string().into(),
                is_float: false,
            },
            span,
        );
        if value < 0 { Self::unary(UnaryOperator::Negate, digits, span) } else { digits }
    }

    pub fn index(self, index: Self) -> Self {
        let span = self.span;
        Self::new(ExpressionKind::Index { object: Box::new(self), index: Box::new(index) }, span)
    }

    /// `first.second.third`.
    pub fn path(names: &[Name], span: Span) -> Self {
        let mut names = names.iter().cloned();
        let root = Self::name(names.next().unwrap_or_default(), span);
        names.fold(root, Self::member)
    }

    pub fn member(self, name: impl Into<Name>) -> Self {
        let (span, object) = (self.span, Box::new(self));
        Self::new(ExpressionKind::Member { object, name: name.into(), line_break: None }, span)
    }

    pub fn call(self, arguments: Vec<Self>) -> Self {
        let (span, callee) = (self.span, Box::new(self));
        Self::new(ExpressionKind::Call { callee, arguments: arguments.into() }, span)
    }

    pub fn unary(operator: UnaryOperator, operand: Self, span: Span) -> Self {
        let (operand, spelling) = (Box::new(operand), Spelling::Operator);
        Self::new(ExpressionKind::Unary { operator, operand, spelling }, span)
    }

    pub fn binary(operator: BinaryOperator, left: Self, right: Self, spelling: Spelling) -> Self {
        let span = left.span.to(right.span);
        let (left, right) = (Box::new(left), Box::new(right));
        Self::new(ExpressionKind::Binary { operator, left, right, spelling }, span)
    }

    pub fn asserted(self, target: Option<Type>) -> Self {
        let (span, value) = (self.span, Box::new(self));
        Self::new(ExpressionKind::Assertion { value, target: target.map(Box::new) }, span)
    }

    /// Puts a new node around this one. The outer node keeps the place and its comments; both
    /// keep the id, since a wrapper has the type of what it wraps.
    pub fn wrap(&mut self, build: impl FnOnce(Self) -> Self) {
        let is_lenient = std::mem::take(&mut self.is_lenient);
        let inner = Self {
            id: self.id,
            is_lenient,
            ..Self::new(std::mem::take(&mut self.kind), self.span)
        };
        self.kind = build(inner).kind;
        (self.parenthesized, self.needs_long_form) = (false, false);
    }

    /// Puts one of this node's children in its place, and keeps the comments of both.
    pub fn replace_with(&mut self, inner: Self) {
        self.kind = inner.kind;
        (self.id, self.is_lenient) = (inner.id, inner.is_lenient);
        self.parenthesized |= inner.parenthesized;
        self.trivia.absorb(inner.trivia);
    }

    /// Without the `as T` and `!` around it.
    pub fn unasserted(&self) -> &Self {
        match &self.kind {
            ExpressionKind::Assertion { value, .. } => value.unasserted(),
            _ => self,
        }
    }

    pub fn as_name(&self) -> Option<&Name> {
        match &self.kind {
            ExpressionKind::Name(name) => Some(name),
            _ => None,
        }
    }

    /// The text of a chain of names, such as `this.target.position`.
    pub fn as_path(&self) -> Option<String> {
        match &self.unasserted().kind {
            ExpressionKind::Name(name) => Some(name.to_string()),
            ExpressionKind::This => Some("this".into()),
            ExpressionKind::Member { object, name, .. } => Some(object.as_path()? + "." + name),
            _ => None,
        }
    }

    /// The value of a decimal literal, which may be negative.
    pub fn as_integer(&self) -> Option<i64> {
        match &self.kind {
            ExpressionKind::Number { digits, is_float: false } => digits.parse().ok(),
            ExpressionKind::Unary { operator: UnaryOperator::Negate, operand, .. } => {
                operand.as_integer()?.checked_neg()
            }
            _ => None,
        }
    }

    /// The value of a plain string literal.
    pub fn as_string(&self) -> Option<&str> {
        match &self.kind {
            ExpressionKind::Text { value, kind: TextKind::String, .. } => Some(value),
            _ => None,
        }
    }

    /// The argument of `function(argument)`, where no comment stands in the brackets.
    pub fn argument_of(&self, function: &str) -> Option<&Self> {
        let ExpressionKind::Call { callee, arguments } = &self.kind else { return None };
        match arguments.items.as_slice() {
            [only] if callee.as_name()? == function && !arguments.has_comments() => Some(only),
            _ => None,
        }
    }

    /// The arguments, if this calls the function by its bare name.
    pub fn arguments_of(&self, function: &str) -> Option<&[Self]> {
        let ExpressionKind::Call { callee, arguments } = &self.kind else { return None };
        (callee.as_name()? == function).then_some(&arguments.items)
    }

    /// Lets the read that gives this value find nothing.
    pub fn lenient(mut self) -> Self {
        fn mark(value: &mut Expression) {
            match &mut value.kind {
                ExpressionKind::Member { .. } | ExpressionKind::Index { .. } => {
                    value.is_lenient = true
                }
                ExpressionKind::Assertion { value, .. }
                | ExpressionKind::Conditional { then: value, .. } => mark(value),
                ExpressionKind::Sequence(sequence) => mark(&mut sequence.value),
                _ => {}
            }
        }
        mark(&mut self);
        self
    }

    pub fn sequence(statements: Vec<crate::Statement>, value: Self, span: Span) -> Self {
        Self::new(
            ExpressionKind::Sequence(Box::new(Sequence {
                statements: List::expanded(statements),
                value,
            })),
            span,
        )
    }

    /// Whether this is an array or a dictionary literal, whatever is asserted of it.
    pub fn is_container(&self) -> bool {
        let value = self.unasserted();
        let literal = value.argument_of(crate::intrinsic::MERGE).unwrap_or(value);
        matches!(literal.kind, ExpressionKind::Array(_) | ExpressionKind::Dictionary { .. })
    }

    pub fn is_this(&self) -> bool {
        matches!(self.kind, ExpressionKind::This)
    }

    pub fn is_logical(&self) -> bool {
        matches!(self.kind, ExpressionKind::Binary { operator, .. } if operator.is_logical())
    }

    /// Whether parentheses around this are worth keeping: around anything else they are noise.
    pub fn is_operation(&self) -> bool {
        use ExpressionKind::{Binary, Conditional, Test};
        matches!(self.kind, Binary { .. } | Conditional { .. } | Test { .. })
    }
}
