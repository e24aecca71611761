//! Blocks, statements and patterns.

use gdts_core_ir::*;

use super::writer::Writer;
use crate::quoting;

impl Writer {
    /// A colon and the block after it. The block's last line is left open.
    pub fn block(&mut self, block: &Block) {
        self.write(":");
        if let Some(only) = block.inline_statement() {
            self.write(" ");
            self.statement(only);
            return self.trailing(only.trivia.trailing.as_deref());
        }
        if block.items.is_empty() && !block.expanded && !block.has_comments() {
            return self.write(" pass");
        }
        let outer = self.statement_indent;
        self.indented(|writer| {
            if block.items.is_empty() {
                writer.end_line();
                writer.write("pass");
            }
            writer.trailing(block.opening.as_deref());
            for (position, statement) in block.items.iter().enumerate() {
                writer.leading(&statement.trivia, position == 0);
                writer.statement_indent = writer.indent;
                writer.statement(statement);
                writer.trailing(statement.trivia.trailing.as_deref());
            }
            writer.comment_lines(&block.closing, block.items.is_empty());
        });
        self.statement_indent = outer;
    }

    fn statement(&mut self, statement: &Statement) {
        self.annotations(&statement.annotations);
        self.mark(statement.span);
        self.is_at_head = true;
        match &statement.kind {
            StatementKind::Expression(value) => self.whole_expression(value),
            StatementKind::Assign { target, operator, value } => {
                self.expression(target);
                [" ", operator.map_or("", BinaryOperator::symbol), "= "]
                    .into_iter()
                    .for_each(|part| self.write(part));
                self.whole_expression(value);
            }
            StatementKind::Variable(variable) => self.declaration("var ", variable),
            StatementKind::Constant(variable) => self.declaration("const ", variable),
            StatementKind::If(branches) => self.branches(branches),
            StatementKind::While { condition, body } => {
                self.write("while ");
                self.head(condition);
                self.block(body);
            }
            StatementKind::For { variable, iterable, body } => {
                self.declaration("for ", variable);
                self.write(" in ");
                self.head(iterable);
                self.block(body);
            }
            StatementKind::Match(choice) => self.choice(choice),
            StatementKind::Return(None) => self.write("return"),
            StatementKind::Return(Some(value)) => {
                self.write("return ");
                self.whole_expression(value);
            }
            StatementKind::Break => self.write("break"),
            StatementKind::Continue => self.write("continue"),
            StatementKind::Breakpoint => self.write("breakpoint"),
            StatementKind::Annotation(annotation) => self.annotation(annotation),
            StatementKind::Note(text) => self.write(&quoting::triple_quoted(text)),
            StatementKind::Verbatim(code) => self.verbatim(code),
            StatementKind::Pass => self.write("pass"),
            // A `GdTree` has none of these.
            StatementKind::Scope(_) | StatementKind::Loop(_) | StatementKind::SkipParentInit => {}
        }
        self.after_body = None;
    }

    /// An expression before the colon of a block, which a lambda's own block must not run into.
    fn head(&mut self, expression: &Expression) {
        match expression.kind {
            ExpressionKind::Lambda(_) => self.operand(expression, Precedence::Primary),
            _ => self.whole_expression(expression),
        }
    }

    fn branches(&mut self, branches: &[Branch]) {
        for (position, branch) in branches.iter().enumerate() {
            if position > 0 {
                self.leading(&branch.trivia, false);
            }
            self.mark(branch.span);
            match &branch.condition {
                Some(condition) => {
                    self.write(if position == 0 { "if " } else { "elif " });
                    self.head(condition);
                }
                None => self.write("else"),
            }
            self.block(&branch.body);
            self.trailing(branch.trivia.trailing.as_deref());
        }
    }

    fn choice(&mut self, choice: &Match) {
        self.write("match ");
        self.head(&choice.subject);
        self.write(":");
        self.trailing(choice.arms.opening.as_deref());
        self.end_line();
        self.indented(|writer| {
            if choice.arms.items.is_empty() {
                writer.write("pass");
            }
            for (position, arm) in choice.arms.items.iter().enumerate() {
                writer.leading(&arm.trivia, position == 0);
                writer.statement_indent = writer.indent;
                writer.annotations(&arm.annotations);
                writer.mark(arm.span);
                writer.separated(&arm.patterns, Self::pattern);
                if let Some(guard) = &arm.guard {
                    writer.write(" when ");
                    writer.head(guard);
                }
                writer.block(&arm.body);
                writer.trailing(arm.trivia.trailing.as_deref());
            }
            writer.comment_lines(&choice.arms.closing, false);
        });
    }

    fn pattern(&mut self, pattern: &Pattern) {
        let rest = |is_open: bool, is_alone: bool| match (is_open, is_alone) {
            (false, _) => "",
            (true, true) => "..",
            (true, false) => ", ..",
        };
        match pattern {
            Pattern::Value(value) => self.expression(value),
            Pattern::Wildcard => self.write("_"),
            Pattern::Binding(variable) => self.declaration("var ", variable),
            Pattern::Array { items, is_open } => self.bracketed("[", "]", |writer| {
                writer.separated(items, Self::pattern);
                writer.write(rest(*is_open, items.is_empty()));
            }),
            Pattern::Dictionary { entries, is_open } => self.bracketed("{", "}", |writer| {
                writer.separated(entries, |writer, (key, value)| {
                    writer.expression(key);
                    writer.write(": ");
                    writer.pattern(value);
                });
                writer.write(rest(*is_open, entries.is_empty()));
            }),
        }
    }

    /// Code from `gd.eval`, whose own indentation is in tabs and starts at none.
    pub fn verbatim(&mut self, code: &str) {
        for (position, line) in code.lines().enumerate() {
            if position > 0 {
                self.end_line();
            }
            let code = line.trim_start_matches('\t');
            let levels = line.len() - code.len();
            self.indent += levels;
            self.write(code);
            self.indent -= levels;
        }
    }
}
