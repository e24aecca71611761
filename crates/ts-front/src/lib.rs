//! Reads one TypeScript text into the IR.
//!
//! Every spelling that needs no types is read here, so the result is the tree that the TypeScript
//! printer would have been given. What GDScript cannot say is reported, and reading goes on.

mod class;
mod comments;
mod directives;
mod expression;
mod file;
mod function;
mod helpers;
mod matching;
mod modern;
mod nesting;
mod overloads;
mod statement;
mod types;

use std::panic::{AssertUnwindSafe, catch_unwind};

use gdts_core_ir::{
    Code, CommentPool, Commented, Diagnostic, List, Module, Name, Report, Span, Type, limits,
};
use modern::jumps::Jumps;
use swc_common::comments::SingleThreadedComments;
use swc_common::input::StringInput;
use swc_common::{BytePos, Spanned};
use swc_ecma_parser::{Parser, Syntax, TsSyntax};

pub struct Parsed {
    /// Absent after a syntax error. With any other error it still serves the files that import it.
    pub module: Option<Module>,
    pub diagnostics: Vec<Diagnostic>,
}

pub fn parse(source: &str) -> Parsed {
    let failed = |diagnostic| Parsed { module: None, diagnostics: vec![diagnostic] };
    if source.len() > limits::MAX_TYPESCRIPT_BYTES {
        return failed(Diagnostic::too_large(limits::MAX_TYPESCRIPT_BYTES));
    }
    if let Err(problem) = nesting::check(source) {
        return failed(problem);
    }
    let comments = SingleThreadedComments::default();
    // swc keeps position 0 for nodes without one.
    let end = Span::new(0, source.len() + 1).end;
    let input = StringInput::new(source, BytePos(1), BytePos(end));
    let syntax = Syntax::Typescript(TsSyntax { decorators: true, ..TsSyntax::default() });
    let mut parser = Parser::new(syntax, input, Some(&comments));
    let hint = "mend the TypeScript first; `tsc` or an editor says more";
    // In a debug build, swc fails an assertion of its own on some texts that are cut short.
    let Ok(parsed) = catch_unwind(AssertUnwindSafe(|| parser.parse_module())) else {
        return failed(Diagnostic::new(
            Code::Syntax,
            Span::new(source.len(), source.len()),
            "unexpected end of file",
            hint,
        ));
    };
    let tree = match (parsed, parser.take_errors().into_iter().next()) {
        (Ok(tree), None) => tree,
        (_, Some(error)) | (Err(error), None) => {
            return failed(Diagnostic::new(Code::Syntax, span(&error), error.kind().msg(), hint));
        }
    };
    drop(parser);
    let mut reader = Reader {
        source,
        comments: CommentPool::new(source, comments::collect(comments)),
        diagnostics: Vec::new(),
        module: Module::default(),
        jumps: Jumps::default(),
        signatures: Vec::new(),
        private_names: Vec::new(),
        temporaries: 0,
        type_parameters: Vec::new(),
        depth: 0,
    };
    reader.file(&tree.body);
    reader.module.untyped.read(&mut reader.module);
    reader.diagnostics.sort_by_key(|diagnostic| diagnostic.span.start);
    Parsed { module: Some(reader.module), diagnostics: reader.diagnostics }
}

struct Reader<'a> {
    source: &'a str,
    comments: CommentPool<'a>,
    diagnostics: Vec<Diagnostic>,
    module: Module,
    jumps: Jumps,
    signatures: overloads::Signatures,
    /// The tag of each `#name` in the classes around, innermost last.
    private_names: Vec<(Name, Name)>,
    /// How many variables have been made up.
    temporaries: usize,
    /// Those in scope, with their bounds.
    type_parameters: Vec<(Name, Option<Box<Type>>)>,
    /// How many expressions stand around the one being read.
    depth: usize,
}

fn span(node: &impl Spanned) -> Span {
    let whole = node.span();
    Span { start: whole.lo.0.saturating_sub(1), end: whole.hi.0.saturating_sub(1) }
}

impl Report for Reader<'_> {
    fn diagnostics(&mut self) -> &mut Vec<Diagnostic> {
        &mut self.diagnostics
    }
}

impl<'a> Reader<'a> {
    fn unsupported(&mut self, node: &impl Spanned, what: &str, hint: &str) {
        self.report(Code::Unsupported, span(node), format!("GDScript has no {what}"), hint);
    }

    fn undefined(&mut self, word: Span) {
        self.report(Code::Unsupported, word, "GDScript has no `undefined`", "use `null`");
        self.offer("Write `null`", &[(word, "null")]);
        self.only_in_classic();
    }

    /// Reports what only the modern dialect has.
    fn modern(&mut self, node: &impl Spanned, what: &str, hint: &str) {
        self.unsupported(node, what, hint);
        self.only_in_classic();
    }

    /// Keeps the last diagnostic for a project in the classic dialect.
    fn only_in_classic(&mut self) {
        let named = |mut problem: Diagnostic| {
            problem.hint += "; or set `\"dialect\": \"modern\"` in gdts.json";
            problem
        };
        self.module.classic_problems.extend(self.diagnostics.pop().map(named));
    }

    fn only_in_modern(&mut self) {
        self.module.modern_problems.extend(self.diagnostics.pop());
    }

    fn after(&self, offset: u32) -> &'a str {
        self.source.get(offset as usize..).unwrap_or_default()
    }

    /// Where the first token at or after `offset` starts.
    fn next_token(&self, offset: u32) -> u32 {
        let mut rest = self.after(offset).trim_start();
        while let Some(length) = comments::length(rest) {
            rest = rest[length..].trim_start();
        }
        Span::new(0, self.source.len() - rest.len()).end
    }

    fn is_followed_by(&self, offset: u32, symbol: char) -> bool {
        self.after(self.next_token(offset)).starts_with(symbol)
    }

    /// A list between brackets. Only a comma after its last item asks for it to stay expanded,
    /// since a formatter also breaks a list for being long.
    fn bracketed<T: Commented>(&mut self, items: Vec<T>, range: Span) -> List<T> {
        let mut list = self.comments.list(items, range);
        list.expanded = list.items.iter().any(|item| item.trivia().starts_line)
            && list.items.last().is_some_and(|last| self.is_followed_by(last.span().end, ','));
        list
    }
}
