use crate::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Warning,
    Error,
}

macro_rules! codes {
    ($($code:ident $name:literal $severity:ident,)*) => {
        /// The kinds of problem. Users match on their names, so a name never changes.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Code {
            $($code),*
        }

        impl Code {
            pub const ALL: &[Self] = &[$(Self::$code),*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$code => $name),* }
            }

            pub fn severity(self) -> Severity {
                match self { $(Self::$code => Severity::$severity),* }
            }
        }
    };
}

codes! {
    Syntax "syntax" Error,
    Godot3 "godot-3" Error,
    Limit "limit" Error,
    Cycle "cycle" Error,
    RoundTrip "round-trip" Error,
    CannotPull "cannot-pull" Error,
    Unsupported "unsupported" Error,
    InvalidHelper "invalid-helper" Error,
    InvalidName "invalid-name" Error,
    InvalidBase "invalid-base" Error,
    DuplicateClass "duplicate-class" Error,
    UnresolvedImport "unresolved-import" Error,
    LogicalValue "logical-value" Error,
    SwitchBreak "switch-break" Error,
    GodotRefuses "godot-refuses" Error,
    DifferentMeaning "different-meaning" Warning,
    EvaluationOrder "evaluation-order" Warning,
    FunctionScopedVariable "function-scoped-variable" Warning,
    OptionalParameter "optional-parameter" Warning,
    UnknownName "unknown-name" Warning,
    UnknownType "unknown-type" Warning,
    UnreadableScene "unreadable-scene" Warning,
    Gdcc "gdcc" Error,
    GdccCaller "gdcc-caller" Warning,
    NewerGodot "newer-godot" Error,
    NewerMember "newer-member" Warning,
    UnsafeNullableAccess "unsafe-nullable-access" Warning,
    AbstractMethod "abstract-method" Error,
    RestParameter "rest-parameter" Error,
    CallbackSignature "callback-signature" Error,
    MissingAwait "missing-await" Error,
    Untyped "untyped" Warning,
    FixedLoad "fixed-load" Warning,
    PlainString "plain-string" Warning,
    PerFrame "per-frame" Warning,
    NodeInInit "node-in-init" Warning,
    CallbackParameter "callback-parameter" Warning,
    CouldBeStatic "could-be-static" Warning,
    DrawOutsideDraw "draw-outside-draw" Warning,
    MissingScript "missing-script" Warning,
    MissingSignal "missing-signal" Warning,
    MissingHandler "missing-handler" Warning,
    HandlerParameters "handler-parameters" Warning,
    StoredProperty "stored-property" Warning,
    StoredType "stored-type" Warning,
    AnimatedMember "animated-member" Warning,
    UnknownNode "unknown-node" Warning,
    NodeClass "node-class" Warning,
    UnknownAction "unknown-action" Warning,
    UnknownGroup "unknown-group" Warning,
    UnknownAnimation "unknown-animation" Warning,
    MissingFile "missing-file" Warning,
    PathCase "path-case" Warning,
    UnknownMember "unknown-member" Warning,
    WrongArguments "wrong-arguments" Warning,
}

/// A problem at one place in one source text, and the way out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub code: Code,
    /// That of the code, unless the project has raised it.
    pub severity: Severity,
    pub span: Span,
    pub message: String,
    pub hint: String,
    pub fixes: Vec<Fix>,
}

/// A hint that needs no judgement, as changes to the source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    pub title: &'static str,
    /// In source order.
    pub edits: Vec<(Span, String)>,
}

impl Diagnostic {
    pub fn new(
        code: Code,
        span: Span,
        message: impl Into<String>,
        hint: impl Into<String>,
    ) -> Self {
        Self {
            code,
            severity: code.severity(),
            span,
            message: message.into(),
            hint: hint.into(),
            fixes: Vec::new(),
        }
    }

    pub fn offer(&mut self, title: &'static str, edits: &[(Span, &str)]) {
        let edits = edits.iter().map(|(span, text)| (*span, (*text).to_owned())).collect();
        self.fixes.push(Fix { title, edits });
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

    pub fn too_large(most_bytes: usize) -> Self {
        let message = format!("this file is larger than {} MiB", most_bytes >> 20);
        Self::new(
            Code::Limit,
            Span::default(),
            message,
            "split it, or keep the data in a resource or a JSON file",
        )
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// A pass that collects diagnostics.
pub trait Report {
    fn diagnostics(&mut self) -> &mut Vec<Diagnostic>;

    fn report(
        &mut self,
        code: Code,
        span: Span,
        message: impl Into<String>,
        hint: impl Into<String>,
    ) {
        self.diagnostics().push(Diagnostic::new(code, span, message, hint));
    }

    /// Gives the last diagnostic a fix.
    fn offer(&mut self, title: &'static str, edits: &[(Span, &str)]) {
        self.diagnostics().last_mut().into_iter().for_each(|last| last.offer(title, edits));
    }
}
