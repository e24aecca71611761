//! What the debugger knows of one script: where Godot can stop, and what its names stand for.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use gdts::{Declaration, SourceMap};
use gdts_core_ir::read::{self, Visitor};
use gdts_core_ir::{self as ir, ExpressionKind, MemberKind, Span, StatementKind, each};

/// A line and a column of what the user edits.
pub type Position = (usize, usize);

/// A line that Godot can stop at. It never does at a comment, an `else` or a line that continues one.
#[derive(Clone, Copy, Debug)]
pub struct Line {
    pub source: Position,
    function: usize,
    /// The first line that may run after it, in the same call.
    earliest_next: usize,
    pub awaits: bool,
    /// How often Godot may stop here again for one run of the line, as for `if done: return`.
    pub repeats: usize,
    /// The user has no statement for it.
    pub is_added: bool,
    pub is_support: bool,
    /// The source's line starts to run here.
    pub is_entry: bool,
}

#[derive(Debug)]
pub struct Local {
    pub name: String,
    /// `None` for one that gdts has added.
    pub shown: Option<String>,
    pub is_boxed: bool,
    scope: RangeInclusive<usize>,
    /// Where its scope ends in the source, if that may be sooner.
    source_end: Option<Position>,
    function: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Field,
    /// A field with a getter, whose stored value may mean nothing.
    Computed,
    Static,
    Constant,
    Function,
    Class,
}

#[derive(Debug)]
pub struct Member {
    /// The inner classes around it, each with a dot after it.
    pub owner: String,
    pub name: String,
    pub shown: String,
    pub kind: Kind,
    /// A constant's declaration.
    pub text: String,
    pub lambdas: usize,
}

#[derive(Default)]
pub struct Outline {
    pub class_name: Option<String>,
    /// A path or a class's name.
    pub base: Option<String>,
    pub lines: BTreeMap<usize, Line>,
    pub locals: Vec<Local>,
    pub members: Vec<Member>,
    /// The scripts that its constants preload.
    pub imports: Vec<String>,
    map: Option<SourceMap>,
}

impl Outline {
    /// `origin` is that of a script that was built from TypeScript.
    pub fn new(text: &str, origin: Option<(SourceMap, Vec<Declaration>)>) -> Option<Self> {
        let text = text.trim_start_matches('\u{feff}');
        let class = gdts_gd_front::parse(text).ok()?.class;
        let (map, declarations) = origin.unzip();
        let base = class.base.as_ref();
        let outline = Self {
            class_name: class.name.as_deref().map(str::to_owned),
            base: base.map(|base| base.path.clone().unwrap_or_else(|| base.names.join("."))),
            map,
            ..Self::default()
        };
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
        for declaration in declarations.iter().flatten() {
            survey.declarations.entry(&declaration.name).or_default().push(declaration);
        }
        survey.class(&class);
        survey.outline.find_entries();
        Some(survey.outline)
    }

    /// A line of the source may become several runs of lines. The first is its entry, and so is a
    /// copy of that, as a `case` that falls through makes.
    fn find_entries(&mut self) {
        let (mut firsts, mut previous) = (BTreeMap::new(), BTreeMap::new());
        for line in self.lines.values_mut().filter(|line| !line.is_added) {
            let first = *firsts.entry((line.function, line.source.0)).or_insert(line.source);
            let starts_run = previous.insert(line.function, line.source.0) != Some(line.source.0);
            line.is_entry = starts_run && first == line.source;
        }
    }

    /// Where a line of the script is in what the user edits.
    pub fn source_of(&self, line: usize) -> Position {
        let known = self.lines.get(&line).map(|line| line.source);
        known.unwrap_or_else(|| self.mapped((line, 1)))
    }

    fn mapped(&self, (line, column): Position) -> Position {
        let found = self.map.as_ref().and_then(|map| map.source_of(line, column));
        found.map_or((line, column), |found| (found.line, found.column))
    }

    /// Where a breakpoint on a line of the source goes: to that line or the next that runs, and to
    /// these lines of the script.
    pub fn breakpoint(&self, wanted: usize) -> Option<(usize, Vec<usize>)> {
        let entries = || self.lines.iter().filter(|(_, line)| line.is_entry);
        let line = entries().map(|(_, line)| line.source.0).filter(|line| *line >= wanted).min()?;
        let own = entries().filter(|(_, entry)| entry.source.0 == line);
        Some((line, own.map(|(number, _)| *number).collect()))
    }

    /// The lines at which the same call may go on once the source's line is done.
    pub fn lines_after(&self, number: usize) -> BTreeSet<usize> {
        let Some(origin) = self.lines.get(&number) else { return BTreeSet::new() };
        let follows = |line: &Line| {
            let is_other = line.source.0 != origin.source.0 || line.is_entry && line.repeats == 0;
            line.function == origin.function && !line.is_added && is_other
        };
        let later = self.lines.range(origin.earliest_next..);
        later.filter(|(_, line)| follows(line)).map(|(number, _)| *number).collect()
    }

    /// The locals in scope at a line, outermost first, and whether each is the function's own.
    pub fn locals_at(&self, number: usize) -> impl Iterator<Item = (&Local, bool)> {
        let function = self.lines.get(&number).map(|line| line.function);
        let source = self.source_of(number);
        let visible = self.locals.iter().filter(move |local| {
            local.scope.contains(&number) && local.source_end.is_none_or(|end| source < end)
        });
        visible.map(move |local| (local, Some(local.function) == function))
    }

    pub fn member(&self, name: &str) -> Option<&Member> {
        self.members.iter().find(|member| member.name == name)
    }
}

/// What holds for the statements of one function.
#[derive(Clone, Copy, Default)]
struct Context {
    function: usize,
    /// From the function's name to its last parameter, in the source.
    head: Option<(Position, Position)>,
    is_support: bool,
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

    fn stop_at(&mut self, span: Span, awaits: bool, is_added: bool) {
        let (number, source, context) = (self.line_of(span), self.source_of(span), self.context);
        let is_head = context.head.is_some_and(|(first, last)| (first..=last).contains(&source));
        self.last_line = self.last_line.max(number);
        let line = self.outline.lines.entry(number).or_insert(Line {
            source,
            function: context.function,
            earliest_next: context.looping_from.unwrap_or(number) + 1,
            awaits,
            repeats: 0,
            is_added: is_added || is_head || context.is_support,
            is_support: context.is_support,
            is_entry: false,
        });
        if line.function == context.function {
            line.awaits |= awaits;
            // The body of a `match` arm may share the line of its pattern.
            line.is_added &= is_added || is_head || context.is_support;
        }
    }

    /// Notes that a body shares the line of its head.
    fn repeat_at(&mut self, head: Span, body: &ir::Block, repeats: usize) {
        let number = self.line_of(head);
        if body.items.first().is_some_and(|first| self.line_of(first.span) == number) {
            self.outline.lines.entry(number).and_modify(|line| line.repeats = repeats);
        }
    }

    fn declare(&mut self, variable: &ir::Variable, from: usize) {
        let declared = self.declaration(&variable.name, variable.span);
        self.outline.locals.push(Local {
            name: variable.name.to_string(),
            shown: declared.map_or(Some(variable.name.to_string()), |it| it.source_name.clone()),
            is_boxed: declared.is_some_and(|declared| declared.is_boxed),
            scope: from..=usize::MAX,
            source_end: declared.and_then(|it| it.scope_end).map(|end| (end.line, end.column)),
            function: self.context.function,
        });
    }

    /// Visits a block, with the variables that its head declares.
    fn scope<'v>(&mut self, variables: impl Iterator<Item = &'v ir::Variable>, body: &ir::Block) {
        let outer = self.outline.locals.len();
        if let Some(first) = body.items.first() {
            variables.for_each(|variable| self.declare(variable, self.line_of(first.span)));
        }
        read::walk_block(self, body);
        for Local { scope, .. } in &mut self.outline.locals[outer..] {
            *scope = *scope.start()..=self.last_line.min(*scope.end());
        }
    }

    fn repeat(&mut self, head: Span, variable: Option<&ir::Variable>, body: &ir::Block) {
        let outer = self.context;
        self.context.looping_from = outer.looping_from.or(Some(self.line_of(head)));
        self.context.sole_statement = sole_statement(body);
        self.scope(variable.into_iter(), body);
        self.repeat_at(head, body, usize::MAX);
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
                    self.stop_at(value.span, false, false);
                }
            }
            MemberKind::Constant(variable) => {
                self.list(member, name, Kind::Constant);
                let preloaded = variable.value.as_ref().and_then(|it| it.argument_of("preload"));
                let path = preloaded.and_then(ir::Expression::as_string);
                self.outline.imports.extend(path.map(str::to_owned));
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
        self.stop_at(span, awaits, false);
        match &statement.kind {
            StatementKind::If(branches) => {
                // Where the `if` is all that a loop runs, a second stop may be its next round.
                let repeats = usize::from(self.context.sole_statement != Some(span.start));
                for ir::Branch { condition, body, span, .. } in branches {
                    if let Some(condition) = condition {
                        self.stop_at(*span, condition.awaits(), false);
                        self.expression(condition);
                    }
                    self.block(body);
                    self.repeat_at(*span, body, if condition.is_some() { repeats } else { 0 });
                }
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
                self.declare(variable, self.last_line + 1);
            }
            _ => read::walk_statement(self, statement),
        }
    }

    /// Godot stops at each pattern that it tries, whether or not that matches.
    fn arm(&mut self, arm: &ir::Arm) {
        self.stop_at(arm.span, false, true);
        self.scope(arm.bindings().into_iter(), &arm.body);
        self.repeat_at(arm.span, &arm.body, 1);
    }
}

#[cfg(test)]
mod tests {
    use crate::Program;

    /// Each line that Godot can stop at, after its line in the source and the locals that are shown.
    fn surveyed(source: &str) -> String {
        let program = Program::built(&[("ts/main.ts", source)]);
        let outline = program.outline("res://main.gd").unwrap();
        let code: Vec<_> = program.text("res://main.gd").unwrap().lines().collect();
        let rows = outline.lines.iter().filter(|(_, line)| !line.is_support).map(|(at, line)| {
            let mark = if line.is_added { '-' } else { [' ', '*'][usize::from(line.is_entry)] };
            let shown = outline.locals_at(*at).filter_map(|(local, _)| {
                Some(local.shown.clone()? + if local.is_boxed { "[]" } else { "" })
            });
            let shown = shown.collect::<Vec<_>>().join(" ");
            format!("{:2}{mark} {:48} {shown}", line.source.0, code[at - 1].replace('\t', "  "))
        });
        rows.map(|row| row.trim_end().to_owned()).collect::<Vec<_>>().join("\n")
    }

    #[test]
    fn locals_have_their_own_names_and_added_code_is_marked() {
        insta::assert_snapshot!(surveyed(
            "export function run(count: int, node: Node | null) {
  const add = () => {
    count += 1;
  };
  const signal = [node?.get_parent()?.name ?? 'none'];
  {
    let x = [1];
    print(x);
  }
  for (let x = 0; x < 9; x += x + 1) {
    if (x === 3) continue;
    switch (x) {
      case 1:
        add();
      case 2:
        print(signal);
    }
  }
}"
        ), @r#"
         1-   var shared_count = [count]                     count node
         2*   var add = func():                              count node count[]
         3*     shared_count[0] += 1                         count node count[]
         5*   var choice                                     count node count[] add
         5    if node != null:                               count node count[] add
         5      var value = node.get_parent()                count node count[] add
         5      choice = value.name if value != null else "none" count node count[] add
         5      choice = "none"                              count node count[] add
         5    var signal_2 = [choice]                        count node count[] add
         7*   var x = [1]                                    count node count[] add signal
         8*   print(x)                                       count node count[] add signal x
        10*   var x_2 = 0                                    count node count[] add signal
        10    while x_2 < 9:                                 count node count[] add signal x
        11*     if x_2 == 3:                                 count node count[] add signal x
        10        x_2 += x_2 + 1                             count node count[] add signal x
        11        continue                                   count node count[] add signal x
        12*     match x_2:                                   count node count[] add signal x
        13-       1:                                         count node count[] add signal x
        14*         add.call()                               count node count[] add signal x
        15-       2:                                         count node count[] add signal x
        16*         print(signal_2)                          count node count[] add signal x
        10      x_2 += x_2 + 1                               count node count[] add signal x
        "#);
    }
}
