//! An expression as TypeScript spells it. Layout goes by this shape, so a helper is a call like any other.

use gdts_core_ir::{BinaryOperator, Commented, List, Name, Precedence, Span, Trivia};

use crate::document::Document;

pub struct Code {
    pub kind: Kind,
    pub trivia: Trivia,
    /// It needs parentheses for a reason other than precedence.
    pub is_enclosed: bool,
    /// Its author wrote parentheses, needed or not.
    pub was_enclosed: bool,
}

pub enum Kind {
    /// An identifier, `this` or `super`.
    Name(Name),
    /// `true`, `false` or `null`.
    Word(&'static str),
    Number(Name),
    /// With its quotes.
    String(String),
    Template(Document),
    /// `gap` is the author's line break before the dot, with its comments.
    Member {
        object: Box<Code>,
        name: Name,
        gap: Option<Box<Trivia>>,
    },
    Index {
        object: Box<Code>,
        index: Box<Code>,
    },
    /// `types` are the type arguments, with their brackets.
    Call {
        callee: Box<Code>,
        types: Document,
        arguments: List<Code>,
    },
    New {
        class: Box<Code>,
        arguments: List<Code>,
    },
    NonNull(Box<Code>),
    As {
        value: Box<Code>,
        target: String,
    },
    Unary {
        symbol: &'static str,
        operand: Box<Code>,
    },
    Await(Box<Code>),
    Binary {
        operator: Operator,
        left: Box<Code>,
        right: Box<Code>,
    },
    Conditional {
        condition: Box<Code>,
        then: Box<Code>,
        otherwise: Box<Code>,
    },
    Array(List<Code>),
    Object(List<Code>),
    /// In an object. `key` is as it is written.
    Property {
        key: Document,
        value: Box<Code>,
    },
    Arrow(Box<Arrow>),
    /// Code that is laid out already, and that no operator can take apart.
    Other(Document),
}

pub struct Arrow {
    /// All that stands before `=>`.
    pub signature: Document,
    /// It states a result that is no keyword.
    pub names_result: bool,
    pub body: Body,
}

pub enum Body {
    Block(Document),
    Value(Code),
}

#[derive(Clone, Copy, PartialEq)]
pub struct Operator {
    pub symbol: &'static str,
    pub level: Level,
}

/// TypeScript's precedence, loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Level {
    Arrow,
    /// Binds like a comparison, but Prettier encloses it wherever it is an operand.
    Assertion,
    Conditional,
    Or,
    And,
    BitOr,
    BitXor,
    BitAnd,
    Equality,
    Relation,
    Shift,
    Sum,
    Product,
    Power,
    Unary,
    Number,
    Primary,
}

impl Operator {
    pub const INSTANCE_OF: Self = Self { symbol: "instanceof", level: Level::Relation };

    pub fn is_logical(self) -> bool {
        self.level <= Level::And
    }
}

impl From<BinaryOperator> for Operator {
    fn from(operator: BinaryOperator) -> Self {
        let (symbol, level) = match (operator, operator.precedence()) {
            (BinaryOperator::Or, _) => ("||", Level::Or),
            (BinaryOperator::And, _) => ("&&", Level::And),
            (BinaryOperator::Equal, _) => ("===", Level::Equality),
            (BinaryOperator::NotEqual, _) => ("!==", Level::Equality),
            (_, Precedence::BitOr) => ("|", Level::BitOr),
            (_, Precedence::BitXor) => ("^", Level::BitXor),
            (_, Precedence::BitAnd) => ("&", Level::BitAnd),
            (_, Precedence::Shift) => (operator.symbol(), Level::Shift),
            (_, Precedence::Sum) => (operator.symbol(), Level::Sum),
            (_, Precedence::Product) => (operator.symbol(), Level::Product),
            (_, Precedence::Power) => ("**", Level::Power),
            _ => (operator.symbol(), Level::Relation),
        };
        Self { symbol, level }
    }
}

impl From<Kind> for Code {
    fn from(kind: Kind) -> Self {
        Self { kind, trivia: Trivia::default(), is_enclosed: false, was_enclosed: false }
    }
}

impl Code {
    /// A name, or several with dots between them.
    pub fn path(path: &str) -> Self {
        let mut names = path.split('.');
        let root = Kind::Name(names.next().unwrap_or_default().into());
        names.fold(root.into(), Self::member)
    }

    pub fn string(value: &str) -> Self {
        Kind::String(crate::quoting::single_line(value)).into()
    }

    pub fn member(self, name: &str) -> Self {
        Kind::Member { object: Box::new(self), name: name.into(), gap: None }.into()
    }

    pub fn call(self, arguments: impl Into<List<Self>>) -> Self {
        self.call_with(Document::default(), arguments)
    }

    pub fn call_with(self, types: impl Into<Document>, arguments: impl Into<List<Self>>) -> Self {
        Kind::Call { callee: Box::new(self), types: types.into(), arguments: arguments.into() }
            .into()
    }

    pub fn asserted(self, target: String) -> Self {
        Kind::As { value: Box::new(self), target }.into()
    }

    pub fn property(key: impl Into<Document>, value: Self) -> Self {
        Kind::Property { key: key.into(), value: Box::new(value) }.into()
    }

    pub fn arrow(signature: impl Into<Document>, body: Body) -> Self {
        Kind::Arrow(Box::new(Arrow { signature: signature.into(), names_result: false, body }))
            .into()
    }

    pub fn with_trivia(self, trivia: &Trivia) -> Self {
        Self { trivia: trivia.clone(), ..self }
    }

    pub fn level(&self) -> Level {
        match &self.kind {
            Kind::Arrow(_) => Level::Arrow,
            Kind::As { .. } => Level::Assertion,
            Kind::Conditional { .. } => Level::Conditional,
            Kind::Binary { operator, .. } => operator.level,
            Kind::Unary { .. } | Kind::Await(_) => Level::Unary,
            Kind::Number(_) => Level::Number,
            _ => Level::Primary,
        }
    }

    pub fn operator(&self) -> Option<Operator> {
        match self.kind {
            Kind::Binary { operator, .. } => Some(operator),
            _ => None,
        }
    }

    pub fn is_arrow(&self) -> bool {
        matches!(self.kind, Kind::Arrow(_))
    }

    pub fn is_conditional(&self) -> bool {
        matches!(self.kind, Kind::Conditional { .. })
    }

    /// Whether this is a member or an index.
    pub fn is_access(&self) -> bool {
        matches!(self.kind, Kind::Member { .. } | Kind::Index { .. })
    }

    pub fn is_signed_number(&self) -> bool {
        match &self.kind {
            Kind::Unary { symbol: "-" | "+", operand } => matches!(operand.kind, Kind::Number(_)),
            kind => matches!(kind, Kind::Number(_)),
        }
    }

    /// Those of a call or of `new`.
    pub fn arguments(&self) -> Option<&[Self]> {
        match &self.kind {
            Kind::Call { arguments, .. } | Kind::New { arguments, .. } => Some(&arguments.items),
            _ => None,
        }
    }

    /// Those of an array or an object.
    pub fn items(&self) -> Option<&List<Self>> {
        match &self.kind {
            Kind::Array(items) | Kind::Object(items) => Some(items),
            _ => None,
        }
    }

    /// What a member, an index, a call or a `!` is applied to.
    pub fn receiver(&self) -> Option<&Self> {
        match &self.kind {
            Kind::Member { object: first, .. }
            | Kind::Index { object: first, .. }
            | Kind::Call { callee: first, .. }
            | Kind::NonNull(first) => Some(first),
            _ => None,
        }
    }

    /// This, the operand that its text starts with, that operand's, and so on.
    pub fn left_edge(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |outer| match &outer.kind {
            Kind::Binary { left: first, .. }
            | Kind::Conditional { condition: first, .. }
            | Kind::As { value: first, .. } => Some(first),
            _ => outer.receiver(),
        })
    }

    /// For the start of a statement or of an arrow's body, where a brace would open a block.
    pub fn without_leading_brace(mut self) -> Self {
        let mut part = &mut self;
        loop {
            part.is_enclosed |= matches!(part.kind, Kind::Object(_));
            part = match &mut part.kind {
                Kind::Binary { left: first, .. }
                | Kind::Conditional { condition: first, .. }
                | Kind::As { value: first, .. }
                | Kind::Member { object: first, .. }
                | Kind::Index { object: first, .. }
                | Kind::Call { callee: first, .. }
                | Kind::NonNull(first) => first,
                _ => return self,
            };
        }
    }
}

impl Commented for Code {
    fn span(&self) -> Span {
        Span::default()
    }
    fn trivia(&self) -> &Trivia {
        &self.trivia
    }
    fn trivia_mut(&mut self) -> &mut Trivia {
        &mut self.trivia
    }
}

/// A list with the comments and the hints of `list`, and other items.
pub fn list_like<T>(list: &List<T>, items: Vec<Code>) -> List<Code> {
    List {
        items,
        opening: list.opening.clone(),
        closing: list.closing.clone(),
        expanded: list.expanded,
    }
}
