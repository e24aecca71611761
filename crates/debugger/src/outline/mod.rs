//! What the debugger knows of one script: where Godot can stop, and what its names stand for.

mod survey;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use gdts::{Declaration, SourceMap};

/// A line and a column of what the user edits.
pub type Position = (usize, usize);

/// Godot stops at every statement and names only its line, which several may share.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    #[default]
    Head,
    /// What follows the colon in `if done: return`, in a loop or in an arm of a `match`.
    Body,
    /// The body of a lambda, as in `items.map(func(item): return item * 2)`.
    Arrow,
}

/// A line of the script, and a part of it.
pub type Point = (usize, Part);

/// What Godot can stop at. It never does at a comment, an `else` or a line that continues another.
#[derive(Clone, Copy, Debug)]
pub struct Line {
    pub source: Position,
    /// The last line of the source on which a breakpoint belongs here.
    last_source_line: usize,
    function: usize,
    /// The first line that may run after it, in the same call.
    earliest_next: usize,
    pub awaits: bool,
    /// It is the body of a loop on one line.
    pub repeats: bool,
    /// The user has no statement for it.
    pub is_added: bool,
    pub is_support: bool,
    pub is_in_lambda: bool,
    /// The source's line starts to run here.
    pub is_entry: bool,
}

#[derive(Debug)]
pub struct Local {
    pub name: String,
    /// `None` for one that gdts has added.
    pub shown: Option<String>,
    pub is_boxed: bool,
    pub scope: RangeInclusive<Point>,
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
    pub lines: BTreeMap<Point, Line>,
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
        let mut outline = survey::fill(outline, text, &class, &declarations.unwrap_or_default());
        outline.find_entries();
        Some(outline)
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
    pub fn source_of(&self, point: Point) -> Position {
        let known = self.lines.get(&point).map(|line| line.source);
        known.unwrap_or_else(|| self.mapped((point.0, 1)))
    }

    fn mapped(&self, (line, column): Position) -> Position {
        let found = self.map.as_ref().and_then(|map| map.source_of(line, column));
        found.map_or((line, column), |found| (found.line, found.column))
    }

    /// Where a breakpoint on a line of the source goes: to the line on which its statement starts or
    /// else to the next that runs, and to these points of the script.
    pub fn breakpoint(&self, wanted: usize) -> Option<(usize, Vec<Point>)> {
        let entries = || self.lines.iter().filter(|(_, line)| line.is_entry || line.repeats);
        let starts = || entries().map(|(_, line)| (line.source.0, line.last_source_line));
        let around = starts().filter(|(first, last)| (first..=last).contains(&&wanted)).max();
        let (line, _) = around.or_else(|| starts().filter(|(first, _)| *first > wanted).min())?;
        let own = entries().filter(|(_, entry)| entry.source.0 == line);
        Some((line, own.map(|(point, _)| *point).collect()))
    }

    /// The lines at which the same call may go on once the source's line is done.
    pub fn lines_after(&self, point: Point) -> BTreeSet<usize> {
        let Some(origin) = self.lines.get(&point) else { return BTreeSet::new() };
        let follows = |((number, _), line): &(&Point, &Line)| {
            let is_again = line.is_entry && !(origin.repeats && *number == point.0);
            line.function == origin.function
                && !line.is_added
                && (line.source.0 != origin.source.0 || is_again)
        };
        let later = self.lines.range((origin.earliest_next, Part::Head)..);
        later.filter(follows).map(|((number, _), _)| *number).collect()
    }

    /// The locals in scope, outermost first, and whether each is the function's own.
    pub fn locals_at(&self, point: Point) -> impl Iterator<Item = (&Local, bool)> {
        let function = self.lines.get(&point).map(|line| line.function);
        let source = self.source_of(point);
        let visible = self.locals.iter().filter(move |local| {
            local.scope.contains(&point) && local.source_end.is_none_or(|end| source < end)
        });
        visible.map(move |local| (local, Some(local.function) == function))
    }

    pub fn member(&self, name: &str) -> Option<&Member> {
        self.members.iter().find(|member| member.name == name)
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
            format!("{:2}{mark} {:48} {shown}", line.source.0, code[at.0 - 1].replace('\t', "  "))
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
