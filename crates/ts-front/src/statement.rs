//! Blocks and statements.

use gdts_core_ir::*;
use swc_ecma_ast::{self as ast, Stmt};

use crate::helpers::helper_call;
use crate::modern::jumps::Kind;
use crate::modern::patterns::Binding;
use crate::{Reader, modern, span};

impl Reader<'_> {
    pub fn braced(&mut self, statements: &[Stmt], braces: Span) -> Block {
        let mut read = Vec::with_capacity(statements.len());
        for statement in statements {
            self.statement(statement, &mut read);
        }
        let mut block = List { expanded: true, ..self.lines(read, braces) };
        let is_empty = |statement: &Statement| {
            matches!(statement.kind, StatementKind::Pass) && statement.annotations.is_empty()
        };
        for position in (0..block.items.len()).rev() {
            if is_empty(&block.items[position]) {
                block.remove(position);
            }
        }
        modern::functions::hoist(statements, &mut block);
        block
    }

    /// The body of an `if`, a loop or a `case`, whose head ends at `start`.
    pub fn clause(&mut self, statements: &[Stmt], start: u32) -> Block {
        if let [Stmt::Block(block)] = statements
            && !crate::matching::is_pattern_switch(block)
        {
            return self.braced(&block.stmts, Span { start, ..span(block) });
        }
        let end = statements.last().map_or(start, |last| span(last).end);
        let rest_of_line = self.after(end).split('\n').next().unwrap_or_default();
        let comment = if rest_of_line.trim_start().starts_with("//")
            || self.next_token(end) > end + rest_of_line.len() as u32
        {
            rest_of_line.len()
        } else {
            0
        };
        List {
            expanded: false,
            ..self.braced(statements, Span::new(start as usize, end as usize + comment))
        }
    }

    /// An expression in the parentheses after a keyword, and where they end.
    pub fn head(&mut self, keyword: u32, written: &ast::Expr) -> (Expression, u32) {
        let mut value = self.expression(written);
        let end = self.next_token(span(written).end);
        self.comments.around(&mut value, Span { start: keyword, end });
        (value, end + 1)
    }

    fn statement(&mut self, statement: &Stmt, read: &mut Vec<Statement>) {
        let whole = span(statement);
        let kind = match statement {
            Stmt::Expr(effect) => {
                let kind = self.effect(&effect.expr);
                if matches!(
                    &kind,
                    StatementKind::Expression(Expression { kind: ExpressionKind::Lambda(_), .. })
                ) {
                    self.unsupported(
                        effect,
                        "function that stands alone",
                        "call it, store it or remove it",
                    );
                }
                kind
            }
            Stmt::Decl(ast::Decl::Var(variables)) => return self.variables(variables, read),
            Stmt::Decl(declaration @ (ast::Decl::TsInterface(_) | ast::Decl::TsTypeAlias(_))) => {
                self.type_declaration(declaration);
                return self.erase(whole);
            }
            Stmt::Decl(ast::Decl::Fn(function)) if function.function.body.is_none() => {
                self.note_signature(span(&function.ident), &function.function);
                return self.erase(whole);
            }
            Stmt::Decl(ast::Decl::Fn(function)) => self.nested_function(function),
            Stmt::Block(block) => match block.stmts.last() {
                Some(Stmt::Switch(switch)) if crate::matching::is_pattern_switch(block) => {
                    self.switch(switch)
                }
                _ => StatementKind::Scope(self.braced(&block.stmts, whole)),
            },
            Stmt::Switch(switch) if switch.cases.is_empty() => return,
            Stmt::Switch(switch) => self.switch(switch),
            Stmt::If(first) => self.branches(first),
            Stmt::Return(value) if value.arg.as_deref().is_some_and(is_no_value) => {
                StatementKind::Return(None)
            }
            Stmt::Return(value) => {
                StatementKind::Return(value.arg.as_ref().map(|value| self.expression(value)))
            }
            Stmt::Break(jump) => self.jump(false, jump.label.as_ref(), whole),
            Stmt::Continue(jump) => self.jump(true, jump.label.as_ref(), whole),
            Stmt::Empty(_) => StatementKind::Pass,
            Stmt::Debugger(_) => StatementKind::Breakpoint,
            Stmt::Labeled(labelled) => self.labelled(labelled),
            Stmt::While(_) | Stmt::DoWhile(_) | Stmt::For(_) | Stmt::ForOf(_) | Stmt::ForIn(_) => {
                self.repeat(statement, Vec::new())
            }
            Stmt::Throw(_) | Stmt::Try(_) => {
                return self.unsupported(
                    statement,
                    "exceptions",
                    "return an error value, or call `push_error`",
                );
            }
            _ => {
                return self.unsupported(
                    statement,
                    "such declaration in a function",
                    "make it a member of the class, or an arrow function",
                );
            }
        };
        read.push(Statement::new(kind, whole));
    }

    fn variables(&mut self, variables: &ast::VarDecl, read: &mut Vec<Statement>) {
        if variables.kind == ast::VarDeclKind::Var {
            let message = "a GDScript variable lives in its block, not in the whole function";
            self.report(
                Code::FunctionScopedVariable,
                span(variables),
                message,
                "use `let` or `const`",
            );
            let start = span(variables).start;
            self.offer("Write `let`", &[(Span { start, end: start + 3 }, "let")]);
        }
        for declarator in &variables.decls {
            let value = declarator.init.as_deref();
            if let Some(value) = value.filter(|_| !declarator.name.is_ident()) {
                let first = read.len();
                self.destructure(&declarator.name, value, read);
                // Comments go by the statements' places, which must be in order.
                let own =
                    if variables.decls.len() == 1 { span(variables) } else { span(declarator) };
                read[first..].iter_mut().for_each(|statement| statement.span = own.before());
                read[first..].iter_mut().last().into_iter().for_each(|last| last.span = own);
                continue;
            }
            let is_const = variables.kind == ast::VarDeclKind::Const;
            let variable =
                Box::new(Variable { is_const, ..self.variable(&declarator.name, value) });
            let kind = match value.and_then(helper_call) {
                Some(("const", _)) => StatementKind::Constant(variable),
                _ => StatementKind::Variable(variable),
            };
            read.push(Statement::new(
                kind,
                if variables.decls.len() == 1 { span(variables) } else { span(declarator) },
            ));
        }
    }

    /// An expression whose value nothing reads.
    pub fn effect(&mut self, effect: &ast::Expr) -> StatementKind {
        match (effect.unwrap_parens(), helper_call(effect)) {
            (_, Some(("match", call))) => self.helper_match(call),
            (ast::Expr::Call(call), _) if skips_parent_init(call) => StatementKind::SkipParentInit,
            (ast::Expr::Assign(assignment), _) => self.assignment(assignment),
            (ast::Expr::Seq(sequence), _) => {
                self.modern(sequence, "comma operator", "write one statement for each part");
                let effects = self.effects(effect.unwrap_parens());
                StatementKind::Expression(Expression::sequence(
                    effects,
                    build::null(span(effect)),
                    span(effect),
                ))
            }
            (ast::Expr::Update(update), _) => StatementKind::Assign {
                target: Box::new(self.expression(&update.arg)),
                operator: Some(if update.op == ast::UpdateOp::PlusPlus {
                    BinaryOperator::Add
                } else {
                    BinaryOperator::Subtract
                }),
                value: Box::new(Expression::new(
                    ExpressionKind::Number { digits: "1".into(), is_float: false },
                    span(update),
                )),
            },
            _ => match self.expression(effect) {
                Expression { kind: ExpressionKind::Verbatim(code), .. } => {
                    StatementKind::Verbatim(code)
                }
                value => StatementKind::Expression(value),
            },
        }
    }

    fn assignment(&mut self, assignment: &ast::AssignExpr) -> StatementKind {
        if let Some(sequence) = self.modern_assignment(assignment, false) {
            return StatementKind::Expression(sequence);
        }
        let ast::AssignTarget::Simple(target) = &assignment.left else {
            return StatementKind::Pass;
        };
        let symbol = assignment.op.as_str();
        let operator = symbol.strip_suffix('=').and_then(BinaryOperator::from_symbol);
        if operator.is_none() && symbol != "=" {
            self.unsupported(assignment, &format!("`{symbol}`"), "write the assignment out");
        }
        let target = Box::new(self.expression(&Box::<ast::Expr>::from(target.clone())));
        StatementKind::Assign {
            target,
            operator,
            value: Box::new(self.expression(&assignment.right)),
        }
    }

    fn branches(&mut self, first: &ast::IfStmt) -> StatementKind {
        let mut branches = Vec::with_capacity(1);
        let mut current = first;
        let mut trivia = Trivia::default();
        loop {
            let (condition, start) = self.head(span(current).start, &current.test);
            let body = self.clause(std::slice::from_ref(&current.cons), start);
            let whole = span(current).to(span(&current.cons));
            branches.push(Branch { condition: Some(condition), body, span: whole, trivia });
            let Some(otherwise) = &current.alt else { break };
            let keyword = self.next_token(whole.end);
            trivia = Trivia {
                leading: self.comments.take(Span { start: whole.end, end: keyword }),
                ..Trivia::default()
            };
            if let Stmt::If(next) = &**otherwise {
                current = next;
            } else {
                let body = self.clause(std::slice::from_ref(otherwise), keyword);
                branches.push(Branch { condition: None, body, span: span(otherwise), trivia });
                break;
            }
        }
        StatementKind::If(branches)
    }

    pub fn repeat(&mut self, statement: &Stmt, labels: Vec<Name>) -> StatementKind {
        let (kind, position, _) =
            self.within(Kind::Loop, labels, |reader| reader.plain_loop(statement));
        self.leave_loop(Statement::new(kind, span(statement)), position)
    }

    fn plain_loop(&mut self, statement: &Stmt) -> StatementKind {
        let start = span(statement).start;
        match statement {
            Stmt::While(repeat) => {
                let (condition, start) = self.head(start, &repeat.test);
                StatementKind::While {
                    condition: Box::new(condition),
                    body: self.clause(std::slice::from_ref(&repeat.body), start),
                }
            }
            Stmt::ForOf(repeat) => self.for_of(repeat),
            Stmt::For(repeat) => self.counting_loop(repeat),
            Stmt::DoWhile(repeat) => StatementKind::Loop(Box::new(Loop {
                body: self.clause(std::slice::from_ref(&repeat.body), start),
                condition: Some(self.expression(&repeat.test)),
                setup: Vec::new(),
                step: Vec::new(),
                runs_once_first: true,
            })),
            Stmt::ForIn(repeat) => {
                self.modern(
                    &repeat.left,
                    "`for … in` over keys",
                    "use `for … of`, with `.keys()` for a dictionary",
                );
                let keys = build::call(
                    intrinsic::KEYS,
                    vec![self.expression(&repeat.right)],
                    span(&repeat.right),
                );
                self.loop_over(&repeat.left, None, keys, &repeat.body)
            }
            _ => StatementKind::Pass,
        }
    }

    fn for_of(&mut self, repeat: &ast::ForOfStmt) -> StatementKind {
        if repeat.is_await {
            self.unsupported(&repeat.left, "such loop", "write `for (let name of values)`");
        }
        let (mut iterable, mut declared) = (&*repeat.right, None);
        let mut is_untyped = false;
        if let Some((name @ ("each" | "untyped"), call)) = helper_call(iterable)
            && let Some([inner]) = self.helper_arguments(call)
        {
            is_untyped = name == "untyped";
            declared = self.type_arguments(call.type_args.as_deref()).pop().filter(|_| !is_untyped);
            iterable = inner;
        }
        let iterable = Expression { span: span(&repeat.right), ..self.expression(iterable) };
        let mut read = self.loop_over(&repeat.left, declared, iterable, &repeat.body);
        if let StatementKind::For { variable, .. } = &mut read {
            variable.is_inferred = is_untyped;
        }
        read
    }

    fn loop_over(
        &mut self,
        head: &ast::ForHead,
        declared: Option<Type>,
        iterable: Expression,
        body: &Stmt,
    ) -> StatementKind {
        let mut parts = Vec::new();
        let mut variable =
            match (head.as_var_decl().map(|variables| variables.decls.as_slice()), head.as_pat()) {
                (Some([only]), _) if only.name.is_ident() => self.variable(&only.name, None),
                (Some([only]), _) => {
                    self.modern(&only.name, "destructuring", "assign each name by itself");
                    self.whole_of(&only.name, Binding::Declare, &mut parts)
                }
                (_, Some(target)) => {
                    self.modern(head, "such loop", "write `for (let name of values)`");
                    self.whole_of(target, Binding::Assign, &mut parts)
                }
                _ => {
                    self.unsupported(head, "such loop", "write `for (let name of values)`");
                    return StatementKind::Pass;
                }
            };
        variable.is_const =
            head.as_var_decl().is_some_and(|head| head.kind == ast::VarDeclKind::Const);
        variable.declared = declared.or(variable.declared);
        let mut body = self.clause(std::slice::from_ref(body), iterable.span.end);
        body.prepend_outside(parts);
        StatementKind::For { variable: Box::new(variable), iterable: Box::new(iterable), body }
    }

    fn counting_loop(&mut self, repeat: &ast::ForStmt) -> StatementKind {
        let mut setup = Vec::new();
        match &repeat.init {
            Some(ast::VarDeclOrExpr::VarDecl(variables)) => self.variables(variables, &mut setup),
            Some(ast::VarDeclOrExpr::Expr(effects)) => setup = self.effects(effects),
            None => {}
        }
        StatementKind::Loop(Box::new(Loop {
            setup,
            condition: repeat.test.as_ref().map(|condition| self.expression(condition)),
            step: repeat.update.as_ref().map(|effects| self.effects(effects)).unwrap_or_default(),
            body: self.clause(std::slice::from_ref(&repeat.body), span(&repeat.body).start),
            runs_once_first: false,
        }))
    }

    /// In the head of a `for`, commas only separate statements.
    fn effects(&mut self, effects: &ast::Expr) -> Vec<Statement> {
        let parts = effects.as_seq().map_or_else(
            || vec![effects],
            |sequence| sequence.exprs.iter().map(|part| &**part).collect(),
        );
        parts.into_iter().map(|part| Statement::new(self.effect(part), span(part))).collect()
    }
}

fn skips_parent_init(call: &ast::CallExpr) -> bool {
    call.callee.is_super_()
        && matches!(call.args.as_slice(), [only] if only.spread.is_some() && matches!(helper_call(&only.expr), Some(("no_init", _))))
}

/// `return undefined!` is a bare `return` where `tsc` wants a value.
fn is_no_value(value: &ast::Expr) -> bool {
    value.as_ts_non_null().is_some_and(|inner| inner.expr.is_ident_ref_to("undefined"))
}
