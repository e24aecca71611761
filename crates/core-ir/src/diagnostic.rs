use crate::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Warning,
    Error,
}

/// The kinds of problem. Users match on their names, so a name never changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    Syntax,
    Godot3,
    Limit,
    Unsupported,
    InvalidHelper,
    InvalidName,
    LogicalValue,
    SwitchBreak,
    UnresolvedImport,
    InvalidBase,
    DuplicateClass,
    RoundTrip,
    UnknownName,
    UnknownType,
    FunctionScopedVariable,
    DifferentMeaning,
    UnreadableScene,
}

impl Code {
    pub fn name(self) -> &'static str {
        match self {
            Self::Syntax => "syntax",
            Self::Godot3 => "godot-3",
            Self::Limit => "limit",
            Self::Unsupported => "unsupported",
            Self::InvalidHelper => "invalid-helper",
            Self::InvalidName => "invalid-name",
            Self::LogicalValue => "logical-value",
            Self::SwitchBreak => "switch-break",
            Self::UnresolvedImport => "unresolved-import",
            Self::InvalidBase => "invalid-base",
            Self::DuplicateClass => "duplicate-class",
            Self::RoundTrip => "round-trip",
            Self::UnknownName => "unknown-name",
            Self::UnknownType => "unknown-type",
            Self::FunctionScopedVariable => "function-scoped-variable",
            Self::UnreadableScene => "unreadable-scene",
            Self::DifferentMeaning => "different-meaning",
        }
    }

    pub fn severity(self) -> Severity {
        match self {
            Self::UnknownName
            | Self::UnknownType
            | Self::FunctionScopedVariable
            | Self::DifferentMeaning
            | Self::UnreadableScene => Severity::Warning,
            _ => Severity::Error,
        }
    }
}

/// A problem at one place in one source text, and the way out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub code: Code,
    pub span: Span,
    pub message: String,
    pub hint: String,
}

impl Diagnostic {
    pub fn new(
        code: Code,
        span: Span,
        message: impl Into<String>,
        hint: impl Into<String>,
    ) -> Self {
        Self { code, span, message: message.into(), hint: hint.into() }
    }

    pub fn too_deep(span: Span) -> Self {
        let hint = format!(
            "brackets and blocks may nest {} deep, and an expression may chain {} operations; \
             move a part into a variable or a function",
            crate::MAX_NESTING,
            crate::MAX_CHAIN,
        );
        Self::new(Code::Limit, span, "this code is nested too deeply", hint)
    }

    pub fn is_error(&self) -> bool {
        self.code.severity() == Severity::Error
    }
}
