//! The walk over a script's tree that fills its outline.

use std::collections::BTreeMap;

use gdts::Declaration;
use gdts_core_ir::read::{self, Visitor};
use gdts_core_ir::{self as ir, ExpressionKind, MemberKind, Span, StatementKind, each};

use super::{Kind, Line, Local, Member, Outline, Part, Point, Position};

pub fn fill(
    outline: Outline,
    text: &str,
    class: &ir::Class,
    declarations: &[Declaration],
) -> Outline {
    let mut survey = Survey {
        text,
        starts: [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect(),
        declarations: BTreeMap::new(),
        outline,
        owner: String::new(),
        context: Context::default(),
        functions: 0,
        last_line: 0,
    };
    for declaration in declarations {
        survey.declarations.entry(&declaration.name).or_default().push(declaration);
    }
    survey.class(class);
    survey.outline
}

/// What holds for the statements of one function.
#[derive(Clone, Copy, Default)]
struct Context {
    function: usize,
    /// From the function's name to its last parameter, in the source.
    head: Option<(Position, Position)>,
    is_support: bool,
    is_in_lambda: bool,
    /// The first line of the outermost loop.
    looping_from: Option<usize>,
    /// Where the only statement of the innermost loop or function starts.
    sole_statement: Option<u32>,
}

struct Survey<'a> {
    text: &'a str,
    starts: Vec<usize>,
    declarations: BTreeMap<&'a str, Vec<&'a Declaration>>,
    outline: Outline,
    owner: String,
    context: Context,
    functions: usize,
    /// That of the latest statement.
    last_line: usize,
}

fn sole_statement(body: &ir::Block) -> Option<u32> {
    if let [only] = body.items.as_slice() { Some(only.span.start) } else { None }
}

impl<'a> Survey<'a> {
    fn line_of(&self, span: Span) -> usize {
        self.starts.partition_point(|start| *start <= span.start as usize)
    }

    fn source_of(&self, span: Span) -> Position {
        let line = self.line_of(span);
        let before = Span::new(self.starts[line - 1], span.start as usize).text(self.text);
        self.outline.mapped((line, before.encode_utf16().count() + 1))
    }

    /// Of those with this name, the one that is nearest in the source.
    fn declaration(&self, name: &str, span: Span) -> Option<&'a Declaration> {
        let (line, column) = self.source_of(span);
        self.declarations.get(name)?.iter().copied().min_by_key(|declared| {
            (declared.position.line.abs_diff(line), declared.position.column.abs_diff(column))
        })
    }

    fn stop_at(&mut self, span: Span, awaits: bool) -> Option<&mut Line> {
        let (number, source, context) = (self.line_of(span), self.source_of(span), self.context);
        let is_head = context.head.is_some_and(|(first, last)| (first..=last).contains(&source));
        self.last_line = self.last_line.max(number);
        let line = Line {
            source,
            last_source_line: source.0,
            function: context.function,
            earliest_next: context.looping_from.unwrap_or(number) + 1,
            awaits,
            repeats: false,
            is_added: is_head || context.is_support,
            is_support: context.is_support,
            is_in_lambda: context.is_in_lambda,
            is_entry: false,
        };
        let point = self.point_of(span);
        Some(self.outline.lines.entry(point).or_insert(line)).filter(|line| line.source == source)
    }

    /// That of a statement which is yet to be visited.
    fn point_of(&self, span: Span) -> Point {
        let number = self.line_of(span);
        match self.outline.lines.get(&(number, Part::Head)) {
            None => (number, Part::Head),
            Some(head) if head.function == self.context.function => (number, Part::Body),
            Some(_) => (number, Part::Arrow),
        }
    }

    /// That of a statement with no other in it; otherwise 0.
    fn last_source_line(&self, statement: &ir::Statement) -> usize {
        let (mut statements, mut last) = (0, statement.span);
        each::statements(statement, |_| statements += 1);
        each::expressions(statement, |part| {
            last = std::cmp::max_by_key(last, part.span, |span| span.start);
        });
        if statements == 1 { self.source_of(last).0 } else { 0 }
    }

    fn branch(&mut self, branch: &ir::Branch, is_all_that_repeats: bool) {
        if let Some(condition) = &branch.condition {
            self.stop_at(branch.span, condition.awaits());
            self.expression(condition);
        }
        self.block(&branch.body);
        // A second stop on the line may then be the next round, so head and body count as one.
        let (number, lines) = (self.line_of(branch.span), &mut self.outline.lines);
        if is_all_that_repeats
            && let Some(body) = lines.remove(&(number, Part::Body))
            && let Some(head) = lines.get_mut(&(number, Part::Head))
        {
            head.awaits |= body.awaits;
            head.last_source_line = body.last_source_line;
        }
    }

    fn declare(&mut self, variable: &ir::Variable, from: Point) {
        let declared = self.declaration(&variable.name, variable.span);
        self.outline.locals.push(Local {
            name: variable.name.to_string(),
            shown: declared.map_or(Some(variable.name.to_string()), |it| it.source_name.clone()),
            is_boxed: declared.is_some_and(|declared| declared.is_boxed),
            scope: from..=(usize::MAX, Part::Arrow),
            source_end: declared.and_then(|it| it.scope_end).map(|end| (end.line, end.column)),
            function: self.context.function,
        });
    }

    /// Visits a block, with the variables that its head declares.
    fn scope<'v>(&mut self, variables: impl Iterator<Item = &'v ir::Variable>, body: &ir::Block) {
        let outer = self.outline.locals.len();
        if let Some(first) = body.items.first() {
            variables.for_each(|variable| self.declare(variable, self.point_of(first.span)));
        }
        read::walk_block(self, body);
        for Local { scope, .. } in &mut self.outline.locals[outer..] {
            *scope = *scope.start()..=(self.last_line, Part::Arrow).min(*scope.end());
        }
    }

    fn repeat(&mut self, head: Span, variable: Option<&ir::Variable>, body: &ir::Block) {
        let outer = self.context;
        self.context.looping_from = outer.looping_from.or(Some(self.line_of(head)));
        self.context.sole_statement = sole_statement(body);
        self.scope(variable.into_iter(), body);
        let inline = (self.line_of(head), Part::Body);
        self.outline.lines.entry(inline).and_modify(|line| line.repeats = true);
        self.context = outer;
    }

    fn list(&mut self, member: &ir::Member, name: &str, kind: Kind) {
        let declared = self.declaration(name, member.name_span());
        let shown = declared.and_then(|declared| declared.source_name.clone());
        let mut lambdas = 0;
        each::expressions(member, |part| {
            lambdas += usize::from(matches!(part.kind, ExpressionKind::Lambda(_)));
        });
        let text = if kind == Kind::Constant { member.span.text(self.text) } else { "" };
        self.outline.members.push(Member {
            owner: self.owner.clone(),
            name: name.to_owned(),
            shown: shown.unwrap_or_else(|| name.to_owned()),
            kind,
            text: text.to_owned(),
            lambdas: if kind == Kind::Class { 0 } else { lambdas },
        });
    }
}

impl Visitor for Survey<'_> {
    fn member(&mut self, member: &ir::Member) {
        let (outer, name) = (self.owner.clone(), member.name().map_or("", |name| name.as_str()));
        let is_support = self.outline.map.is_some() && gdts_adapt::is_support(name);
        self.functions += 1;
        self.context = Context { function: self.functions, is_support, ..Context::default() };
        match &member.kind {
            MemberKind::Field(field) => {
                let kind = match field.accessors.items.iter().any(|it| !it.is_setter) {
                    _ if field.is_static => Kind::Static,
                    true => Kind::Computed,
                    false => Kind::Field,
                };
                self.list(member, name, kind);
                if let Some(value) = &field.variable.value {
                    self.stop_at(value.span, false);
                }
            }
            MemberKind::Constant(variable) => {
                let preloaded = variable.value.as_ref().and_then(|it| it.argument_of("preload"));
                let path = preloaded.and_then(ir::Expression::as_string);
                let script = path.filter(|path| path.ends_with(".gd"));
                self.list(
                    member,
                    name,
                    if script.is_some() { Kind::Class } else { Kind::Constant },
                );
                self.outline.imports.extend(script.map(str::to_owned));
            }
            MemberKind::Enum { name: None, enumerators } => {
                enumerators.items.iter().for_each(|it| self.list(member, &it.name, Kind::Constant));
            }
            MemberKind::Enum { .. } => self.list(member, name, Kind::Constant),
            MemberKind::Function(_) if !is_support => self.list(member, name, Kind::Function),
            MemberKind::Class(_) => {
                self.list(member, name, Kind::Class);
                self.owner = format!("{outer}{name}.");
            }
            _ => {}
        }
        read::walk_member(self, member);
        self.owner = outer;
    }

    fn function(&mut self, function: &ir::Function) {
        let Some(body) = &function.body else { return };
        let (outer, parameters) = (self.context, &function.parameters.items);
        let last = parameters.last().map_or(function.span, |last| last.span);
        self.functions += 1;
        self.context = Context {
            function: self.functions,
            head: Some((self.source_of(function.span), self.source_of(last))),
            is_support: outer.is_support,
            is_in_lambda: outer.head.is_some(),
            looping_from: None,
            sole_statement: sole_statement(body),
        };
        self.scope(parameters.iter().map(|parameter| &parameter.variable), body);
        self.context = outer;
    }

    fn block(&mut self, block: &ir::Block) {
        self.scope(std::iter::empty(), block);
    }

    fn statement(&mut self, statement: &ir::Statement) {
        let span = statement.span;
        let awaits = match &statement.kind {
            StatementKind::Expression(value) | StatementKind::Return(Some(value)) => value.awaits(),
            StatementKind::Assign { target, value, .. } => target.awaits() || value.awaits(),
            StatementKind::Variable(variable) => variable.value.iter().any(|it| it.awaits()),
            StatementKind::While { condition: head, .. }
            | StatementKind::For { iterable: head, .. } => head.awaits(),
            StatementKind::Match(choice) => choice.subject.awaits(),
            StatementKind::Annotation(_) | StatementKind::Note(_) => return,
            _ => false,
        };
        let last_source_line = self.last_source_line(statement);
        if !matches!(statement.kind, StatementKind::If(_))
            && let Some(line) = self.stop_at(span, awaits)
        {
            line.last_source_line = line.last_source_line.max(last_source_line);
        }
        match &statement.kind {
            StatementKind::If(branches) => {
                let is_sole = self.context.sole_statement == Some(span.start);
                branches
                    .iter()
                    .for_each(|branch| self.branch(branch, is_sole && branches.len() == 1));
            }
            StatementKind::While { condition, body } => {
                self.expression(condition);
                self.repeat(span, None, body);
            }
            StatementKind::For { variable, iterable, body } => {
                self.expression(iterable);
                self.repeat(span, Some(variable), body);
            }
            StatementKind::Variable(variable) | StatementKind::Constant(variable) => {
                self.variable(variable);
                self.declare(variable, (self.last_line + 1, Part::Head));
            }
            _ => read::walk_statement(self, statement),
        }
    }

    /// Godot stops at each pattern that it tries, whether or not that matches.
    fn arm(&mut self, arm: &ir::Arm) {
        if let Some(line) = self.stop_at(arm.span, false) {
            line.is_added = true;
        }
        self.scope(arm.bindings().into_iter(), &arm.body);
    }
}
