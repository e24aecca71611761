//! `break` and `continue`. GDScript's go to the innermost loop, and nowhere else.
//!
//! Any other is read as a marker. Each loop that it leaves turns it into a flag and a `break`, with
//! the marker again after the loop. The `switch` or the block that it is for then skips its own rest.

use gdts_core_ir::*;
use swc_ecma_ast as ast;

use crate::{Reader, span};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Loop,
    Switch,
    Block,
}

struct Target {
    kind: Kind,
    labels: Vec<Name>,
    is_left: bool,
}

/// The state of one function.
#[derive(Default)]
pub struct Jumps {
    /// What stands around the statement being read, outermost first.
    targets: Vec<Target>,
    /// The last statement of each case so far. Only there does a `break` skip nothing.
    pub case_ends: Vec<Span>,
    /// Each value that was compared with `null` or, if true, with `undefined`; the newest first.
    pub absence_tests: Vec<(String, bool, Span)>,
}

/// The position of the target, and whether it is to go on.
type Jump = (usize, bool);

fn marker((target, continues): Jump, span: Span) -> Statement {
    build::effect(build::call(
        intrinsic::JUMP,
        vec![Expression::integer(target as i64, span), build::flag(continues, span)],
        span,
    ))
}

fn as_jump(statement: &Statement) -> Option<Jump> {
    let StatementKind::Expression(effect) = &statement.kind else { return None };
    let [target, continues] = effect.arguments_of(intrinsic::JUMP)? else { return None };
    Some((
        target.as_integer()?.try_into().ok()?,
        matches!(continues.kind, ExpressionKind::Bool(true)),
    ))
}

/// Loops inside have had their markers taken out.
fn each_marker(block: &mut Block, visit: &mut impl FnMut(&mut Statement, Jump)) {
    for statement in &mut block.items {
        match as_jump(statement) {
            Some(jump) => visit(statement, jump),
            None if is_loop(statement) => {}
            None => statement.blocks_mut().into_iter().for_each(|inner| each_marker(inner, visit)),
        }
    }
}

fn is_loop(statement: &Statement) -> bool {
    matches!(
        statement.kind,
        StatementKind::While { .. } | StatementKind::For { .. } | StatementKind::Loop(_)
    )
}

fn set(flag: &Name, span: Span) -> Statement {
    build::assign(Expression::name(flag.clone(), span), None, build::flag(true, span))
}

fn declare(flag: &Name, span: Span) -> Statement {
    build::declare(flag, None, Some(build::flag(false, span)), span)
}

impl Reader<'_> {
    /// Reads what a jump can go to. Returns its position, and whether a marker is for it.
    pub fn within<T>(
        &mut self,
        kind: Kind,
        labels: Vec<Name>,
        read: impl FnOnce(&mut Self) -> T,
    ) -> (T, usize, bool) {
        self.jumps.targets.push(Target { kind, labels, is_left: false });
        let inside = read(self);
        let is_left = self.jumps.targets.pop().is_some_and(|target| target.is_left);
        (inside, self.jumps.targets.len(), is_left)
    }

    pub fn jump(
        &mut self,
        continues: bool,
        label: Option<&ast::Ident>,
        whole: Span,
    ) -> StatementKind {
        let targets = &self.jumps.targets;
        let position = targets.iter().rposition(|target| match label {
            Some(label) => target.labels.iter().any(|own| own == label.sym.as_str()),
            None => target.kind == Kind::Loop || target.kind == Kind::Switch && !continues,
        });
        let innermost = targets.iter().rposition(|target| target.kind == Kind::Loop);
        let Some(position) = position.filter(|_| position != innermost) else {
            return if continues { StatementKind::Continue } else { StatementKind::Break };
        };
        match label {
            Some(label) => self.modern(
                label,
                "jump out of more than the innermost loop",
                "use an early `return`, or a flag that the outer loop tests",
            ),
            None => self.switch_break(whole),
        }
        self.jumps.targets[position].is_left = true;
        marker((position, continues), whole).kind
    }

    fn switch_break(&mut self, whole: Span) {
        let hint = "remove it, since a case never falls through; to leave a loop, label the loop and write `break label`";
        self.report(Code::SwitchBreak, whole, "GDScript has no `break` out of a `match`", hint);
        if self.jumps.case_ends.contains(&whole) {
            let above = Span { start: 0, end: whole.start }.text(self.source).trim_end();
            // A case without a body would stack onto the next one.
            let rest = if above.ends_with(':') { " {}" } else { "" };
            self.offer("Remove the `break`", &[(Span::new(above.len(), whole.end as usize), rest)]);
        }
        self.only_in_classic();
    }

    /// Takes the markers out of a loop, which is the target at `position`.
    pub fn leave_loop(&mut self, mut repeat: Statement, position: usize) -> StatementKind {
        let mut flags: Vec<(Jump, Name)> = Vec::new();
        for body in repeat.blocks_mut() {
            each_marker(body, &mut |statement, jump @ (target, continues)| {
                if target == position {
                    statement.kind =
                        if continues { StatementKind::Continue } else { StatementKind::Break };
                    return;
                }
                if !flags.iter().any(|(known, _)| *known == jump) {
                    flags.push((jump, self.temporary(if continues { "skips" } else { "is_done" })));
                }
                let sets = flags
                    .iter()
                    .filter(|(known, _)| *known == jump)
                    .map(|(_, flag)| set(flag, statement.span));
                statement.kind = build::scope(
                    sets.chain([Statement::new(StatementKind::Break, statement.span)]).collect(),
                );
            });
        }
        let span = repeat.span;
        let after = flags.iter().map(|(jump, flag)| {
            build::when(Expression::name(flag.clone(), span), vec![marker(*jump, span)])
        });
        build::scope(
            flags
                .iter()
                .map(|(_, flag)| declare(flag, span))
                .chain([repeat])
                .chain(after)
                .collect(),
        )
    }

    pub fn labelled(&mut self, statement: &ast::LabeledStmt) -> StatementKind {
        let (mut labels, mut body) = (vec![statement.label.sym.as_str().into()], &*statement.body);
        while let ast::Stmt::Labeled(inner) = body {
            labels.push(inner.label.sym.as_str().into());
            body = &inner.body;
        }
        if matches!(
            body,
            ast::Stmt::While(_)
                | ast::Stmt::DoWhile(_)
                | ast::Stmt::For(_)
                | ast::Stmt::ForOf(_)
                | ast::Stmt::ForIn(_)
        ) {
            return self.repeat(body, labels);
        }
        self.modern(body, "labels", "use an early `return`, or a flag");
        let (mut block, position, _) = self.within(Kind::Block, labels, |reader| {
            reader.clause(std::slice::from_ref(body), span(body).start)
        });
        self.skip_rest(&mut block, position, None);
        StatementKind::Scope(block)
    }

    /// Takes the markers for a target out of its block. They set `flag`, if code after the block asks.
    pub fn skip_rest(&mut self, block: &mut Block, target: usize, flag: Option<&Name>) {
        let is_own = |statement: &Statement| as_jump(statement) == Some((target, false));
        let holds_one = |statement: &mut Statement| {
            is_own(statement)
                || statement.blocks_mut().iter().any(|inner| inner.any_statement(false, &is_own))
        };
        let Some(position) = block.items.iter_mut().position(holds_one) else { return };
        let mut rest = block.items.split_off(position + 1);
        let statement = &mut block.items[position];
        let span = statement.span;
        if is_own(statement) {
            match flag {
                Some(flag) => statement.kind = set(flag, span).kind,
                None => drop(block.remove(position)),
            }
            return;
        }
        // The rest can go into the one branch that reaches it.
        if let StatementKind::If(branches) = &mut statement.kind
            && !rest.is_empty()
            && branches
                .iter()
                .all(|branch| branch.condition.is_some() && branch.body.always_jumps())
        {
            branches.push(build::branch(None, std::mem::take(&mut rest), span));
        }
        let own = (!rest.is_empty() && flag.is_none()).then(|| self.temporary("is_done"));
        let flag = flag.or(own.as_ref());
        statement.blocks_mut().into_iter().for_each(|inner| self.skip_rest(inner, target, flag));
        // `if done: pass` and an `else` read better the other way round.
        if let StatementKind::If(branches) = &mut statement.kind
            && let [first, Branch { condition: None, body, .. }] = branches.as_mut_slice()
            && first.body.items.is_empty()
            && !first.body.has_comments()
        {
            (first.condition, first.body) =
                (first.condition.take().map(build::negated), std::mem::take(body));
            branches.pop();
        }
        if let Some(flag) = flag.filter(|_| !rest.is_empty()) {
            let mut rest = List::expanded(rest);
            self.skip_rest(&mut rest, target, Some(flag));
            block
                .items
                .push(build::when(build::not(Expression::name(flag.clone(), span)), rest.items));
        }
        block.items.splice(position..position, own.map(|flag| declare(&flag, span)));
    }

    /// Gives a `switch` that has a `break` JavaScript's meaning. The arms are in the order of the source.
    pub fn fall_through(&mut self, arms: &mut List<Arm>, position: usize) {
        let is_about_it = |comment: &Comment| {
            comment.text.to_lowercase().replace([' ', '-', 's'], "").contains("fallthrough")
        };
        let declares = |statements: &[Statement]| {
            statements.iter().any(|statement| matches!(statement.kind, StatementKind::Variable(_)))
        };
        let mut following = Vec::new();
        for arm in arms.items.iter_mut().rev() {
            arm.trivia.leading.retain(|comment| !is_about_it(comment));
            arm.body.closing.retain(|comment| !is_about_it(comment));
            let own = std::mem::take(&mut following);
            if !arm.body.always_jumps() && !own.is_empty() {
                if arm.body.expanded && declares(&arm.body.items) {
                    arm.body.items = vec![Statement::new(
                        StatementKind::Scope(List::expanded(std::mem::take(&mut arm.body.items))),
                        arm.span,
                    )];
                }
                arm.body.items.extend(own);
            }
            following.clone_from(&arm.body.items);
            // Its variables must not hide others from the case that runs on into it.
            if arm.body.expanded && declares(&following) {
                let scope = StatementKind::Scope(List::expanded(following));
                following = vec![Statement::new(scope, arm.span)];
            }
            self.skip_rest(&mut arm.body, position, None);
        }
    }

    /// A `switch` without any `break` keeps the classic meaning, which a reader would not expect.
    pub fn warn_of_open_cases(&mut self, arms: &List<Arm>, ends: &[Span]) {
        let Some((last, others)) = ends.split_last() else { return };
        let open: Vec<_> =
            arms.items.iter().zip(others).filter(|(arm, _)| !arm.body.always_jumps()).collect();
        let Some((first, _)) = open.first() else { return };
        let message = "in TypeScript this case runs on into the next, and in a `switch` without any `break` gdts ends it here";
        self.report(
            Code::DifferentMeaning,
            first.span,
            message,
            "end each case with `break`; to fall through, end the last one with it",
        );
        let ending = |end: Span| {
            let line = Span { start: 0, end: end.start }
                .text(self.source)
                .rsplit('\n')
                .next()
                .unwrap_or_default();
            let rest = self.after(end.end).split('\n').next().unwrap_or_default();
            let semicolon = if end.text(self.source).ends_with([';', '}', '{']) { "" } else { ";" };
            if line.trim().is_empty()
                && (rest.trim().is_empty() || rest.trim_start().starts_with("//"))
            {
                let (comment, line_end) =
                    rest.strip_suffix('\r').map_or((rest, "\n"), |comment| (comment, "\r\n"));
                let after = end.end as usize + comment.len();
                (Span::new(after, after), format!("{line_end}{line}break;"))
            } else {
                (end.after(), format!("{semicolon} break;"))
            }
        };
        let (each, only_last): (Vec<_>, _) =
            (open.iter().map(|(_, end)| ending(**end)).collect(), ending(*last));
        self.offer(
            "End each case",
            &each.iter().map(|(at, text)| (*at, text.as_str())).collect::<Vec<_>>(),
        );
        self.offer("Fall through", &[(only_last.0, &only_last.1)]);
        self.only_in_modern();
    }
}
