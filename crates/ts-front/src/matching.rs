//! `switch` and `gd.match`.

use gdts_core_ir::*;
use swc_ecma_ast::{self as ast, Expr, Stmt};

use crate::helpers::helper_call;
use crate::modern::jumps::Kind;
use crate::{Reader, span};

/// Whether a block only declares the names that its `switch` binds with `gd.bind`.
pub fn is_pattern_switch(block: &ast::BlockStmt) -> bool {
    let [Stmt::Decl(ast::Decl::Var(variables)), Stmt::Switch(switch)] = block.stmts.as_slice()
    else {
        return false;
    };
    let labels: Vec<_> = switch.cases.iter().filter_map(|case| case.test.as_deref()).collect();
    variables.decls.iter().all(|declarator| {
        let name = declarator.name.as_ident().filter(|_| declarator.init.is_none());
        name.is_some_and(|name| labels.iter().any(|label| binds(label, &name.sym)))
    })
}

fn binds(pattern: &Expr, name: &str) -> bool {
    match (pattern, helper_call(pattern)) {
        (_, Some(("bind", call))) => call.args.iter().any(|bound| bound.expr.is_ident_ref_to(name)),
        (_, Some((_, call))) => call.args.iter().any(|argument| binds(&argument.expr, name)),
        (Expr::Array(array), _) => array.elems.iter().flatten().any(|item| binds(&item.expr, name)),
        (Expr::Object(object), _) => {
            let mut entries =
                object.props.iter().filter_map(|entry| entry.as_prop()?.as_key_value());
            entries.any(|entry| binds(&entry.value, name))
        }
        _ => false,
    }
}

fn empty_arm(span: Span) -> Arm {
    Arm {
        patterns: Vec::new(),
        guard: None,
        body: Block::default(),
        annotations: Vec::new(),
        span,
        trivia: Trivia::default(),
    }
}

impl Reader<'_> {
    pub fn switch(&mut self, switch: &ast::SwitchStmt) -> StatementKind {
        let (subject, start) = self.head(span(switch).start, &switch.discriminant);
        let ((arms, ends, is_helper), position, has_breaks) =
            self.within(Kind::Switch, Vec::new(), |reader| reader.cases(switch));
        let mut arms = self.lines(arms, Span { start, ..span(switch) });
        if has_breaks {
            self.fall_through(&mut arms, position);
        } else if !is_helper {
            self.warn_of_open_cases(&arms, &ends);
        }
        // TypeScript tries `default` last, wherever it stands.
        arms.items.sort_by_key(|arm| arm.patterns.is_empty());
        if let Some(default) = arms.items.last_mut().filter(|last| last.patterns.is_empty()) {
            default.patterns.push(Pattern::Wildcard);
        }
        StatementKind::Match(Box::new(Match { subject, arms, is_helper, has_breaks }))
    }

    /// Each arm, the last thing in each, and whether any has `gd.pattern`.
    fn cases(&mut self, switch: &ast::SwitchStmt) -> (Vec<Arm>, Vec<Span>, bool) {
        let (mut arms, mut ends, mut is_helper) = (Vec::new(), Vec::new(), false);
        for stack in switch.cases.split_inclusive(|case| !case.cons.is_empty()) {
            let (Some(first), Some(last)) = (stack.first(), stack.last()) else { continue };
            let mut arm = empty_arm(span(first).to(span(last)));
            for label in stack.iter().filter_map(|case| case.test.as_deref()) {
                if let Some(("pattern", call)) = helper_call(label) {
                    is_helper = true;
                    self.pattern_label(call, stack.len() == 1, &mut arm);
                } else {
                    arm.patterns.push(Pattern::Value(self.expression(label)));
                }
            }
            if stack.iter().any(|case| case.test.is_none()) && !arm.catches_all() {
                arm.patterns.clear();
            }
            let statements = match last.cons.as_slice() {
                [Stmt::Block(block)] => &block.stmts,
                _ => &last.cons,
            };
            self.jumps.case_ends.extend(statements.last().map(span));
            let opening = last.cons.first().map_or(span(last).after(), |block| Span {
                end: span(block).start + 1,
                ..span(block)
            });
            ends.push(statements.last().map_or(opening, span));
            arm.body = self.clause(
                &last.cons,
                last.test.as_ref().map_or(span(last).start, |label| span(label).end),
            );
            arms.push(arm);
        }
        self.refuse_shared_functions(switch, &arms);
        (arms, ends, is_helper)
    }

    /// `gd.pattern(pattern)` or `gd.pattern(pattern, guard)`.
    fn pattern_label(&mut self, call: &ast::CallExpr, is_alone: bool, arm: &mut Arm) {
        let (tested, guard) =
            match call.args.as_slice() {
                [tested] => (&*tested.expr, None),
                [tested, guard] if is_alone => (&*tested.expr, Some(&guard.expr)),
                _ => return self.invalid_helper(
                    call,
                    "`case gd.pattern(pattern, guard):`, with no other label stacked on a guard",
                ),
            };
        match helper_call(tested) {
            Some(("any_of", all)) => {
                arm.patterns.extend(all.args.iter().map(|one| self.pattern(&one.expr, &[])))
            }
            _ => arm.patterns.push(self.pattern(tested, &[])),
        }
        arm.guard = guard.map(|guard| self.expression(guard));
    }

    pub fn helper_match(&mut self, call: &ast::CallExpr) -> StatementKind {
        const FORM: &str = "`gd.match(value, [{ match: pattern, do: () => { … } }])`";
        let Some([subject, entries]) = self.helper_arguments(call) else {
            return StatementKind::Pass;
        };
        let subject = self.expression(subject);
        let Expr::Array(entries) = entries else {
            self.invalid_helper(entries, FORM);
            return StatementKind::Pass;
        };
        let mut arms = Vec::new();
        for entry in entries.elems.iter().flatten() {
            match self.helper_arm(&entry.expr).filter(|_| entry.spread.is_none()) {
                Some(arm) => arms.push(arm),
                None => self.invalid_helper(entry, FORM),
            }
        }
        let arms = self.lines(arms, span(entries));
        StatementKind::Match(Box::new(Match { subject, arms, is_helper: true, has_breaks: false }))
    }

    fn helper_arm(&mut self, entry: &Expr) -> Option<Arm> {
        let (object, bound) = match entry {
            Expr::Arrow(arrow) => {
                let names = arrow.params.iter().map(|name| Some(name.as_ident()?.sym.as_str()));
                (arrow.body.as_expr()?.unwrap_parens(), names.collect::<Option<_>>()?)
            }
            _ => (entry, Vec::new()),
        };
        let mut arm = empty_arm(span(entry));
        let mut body = None;
        for property in &object.as_object()?.props {
            let ast::KeyValueProp { key, value } = property.as_prop()?.as_key_value()?;
            match key.as_ident()?.sym.as_str() {
                "match" => arm.patterns.push(self.pattern(value, &bound)),
                "matchMany" => {
                    let all = value.as_array()?.elems.iter().flatten();
                    arm.patterns.extend(all.map(|one| self.pattern(&one.expr, &bound)));
                }
                "when" => arm.guard = Some(self.expression(value)),
                "do" => body = Some(self.arm_body(value.as_arrow()?)),
                _ => return None,
            }
        }
        Some(Arm { body: body.filter(|_| !arm.patterns.is_empty())?, ..arm })
    }

    fn arm_body(&mut self, arrow: &ast::ArrowExpr) -> Block {
        let body = match &*arrow.body {
            ast::ArrowFunctionBody::FunctionBody(body) => {
                self.function_body(&body.stmts, span(body))
            }
            ast::ArrowFunctionBody::Expr(effect) => {
                vec![Statement::new(self.effect(effect), span(effect))].into()
            }
        };
        if arrow.is_async
            || body.any_statement(true, &|statement| {
                matches!(statement.kind, StatementKind::Return(_))
            })
        {
            let message = "in GDScript, a `return` or an `await` in this branch would be that of the function around it";
            self.report(
                Code::InvalidHelper,
                span(arrow),
                message,
                "use a `switch` with `case gd.pattern(…):`",
            );
        }
        body
    }

    /// `bound` are the names that stand for bindings.
    fn pattern(&mut self, pattern: &Expr, bound: &[&str]) -> Pattern {
        let binding = |name: &ast::Ident| {
            Pattern::Binding(Box::new(Variable::new(name.sym.as_str(), span(name))))
        };
        match (pattern, helper_call(pattern)) {
            (_, Some(("bind", call))) => match self.helper_arguments(call) {
                Some([Expr::Ident(name)]) => binding(name),
                _ => {
                    self.invalid_helper(call, "`gd.bind(name)`");
                    Pattern::Wildcard
                }
            },
            (Expr::Ident(name), _) if name.sym == "undefined" => Pattern::Wildcard,
            (Expr::Ident(name), _) if bound.contains(&name.sym.as_str()) => binding(name),
            (Expr::Array(array), _) => {
                let mut items: Vec<_> = array.elems.iter().flatten().collect();
                let is_open = items.pop_if(|last| last.spread.is_some()).is_some();
                if let Some(early) = items.iter().find(|item| item.spread.is_some()) {
                    self.invalid_helper(early, "`[first, second, ...[]]`, with the spread last");
                }
                Pattern::Array {
                    items: items.iter().map(|item| self.pattern(&item.expr, bound)).collect(),
                    is_open,
                }
            }
            (Expr::Object(object), _) => {
                let mut entries = Vec::new();
                for property in object.props.iter().filter_map(ast::PropOrSpread::as_prop) {
                    match &**property {
                        ast::Prop::KeyValue(entry) => {
                            entries.push((self.key(&entry.key), self.pattern(&entry.value, bound)))
                        }
                        ast::Prop::Shorthand(name) => {
                            entries.push((
                                Expression::string(name.sym.as_str(), span(name)),
                                self.pattern(&name.clone().into(), bound),
                            ));
                        }
                        _ => self.invalid_helper(property, "`{ key: pattern }`"),
                    }
                }
                Pattern::Dictionary {
                    entries,
                    is_open: object.props.iter().any(ast::PropOrSpread::is_spread),
                }
            }
            _ => Pattern::Value(self.expression(pattern)),
        }
    }
}
