//! What a script does every time, and its directive so says once. `declarations` has the habits of
//! `:=` and `-> void`.

mod casts;
mod loops;
pub mod names;
pub mod redundant;
pub mod tables;

use gdts_core_ir::{Member, Module};

use crate::Context;

/// How many helpers a habit would save in a file, and how many marks its exceptions would need.
#[derive(Default)]
struct Tally {
    saved: usize,
    exceptions: usize,
}

impl Tally {
    /// A directive that is a line of its own must save more than itself.
    fn is_worthwhile(&self, has_line: bool) -> bool {
        self.saved > self.exceptions + usize::from(!has_line)
    }
}

/// Takes up the habits that the TypeScript's types allow, and leaves out what they say.
pub fn protect(context: &Context, module: &mut Module) {
    if std::mem::take(&mut module.habits.are_open) {
        let tallies = [loops::tally(context, module), casts::tally(context, module)];
        let habits = &mut module.habits;
        let stated = [habits.variables, habits.constants, habits.returns];
        let wanted = tallies.each_ref().map(|tally| tally.is_worthwhile(stated.contains(&true)));
        // A tie goes with the rest, so that the directive needs no list.
        let is_all = !stated.contains(&false)
            && wanted.contains(&true)
            && tallies
                .iter()
                .zip(wanted)
                .all(|(tally, is_wanted)| is_wanted || tally.exceptions == 0);
        [habits.loops, habits.casts] = wanted.map(|is_wanted| is_wanted || is_all);
    }
    if module.habits.casts {
        casts::protect(context, module);
    }
    if module.habits.loops {
        loops::protect(context, module);
    } else {
        redundant::protect(context, module);
    }
}

/// Writes out what the file's habits say. Returns whether it has changed the member.
pub fn rewrite(context: &Context, member: &mut Member) -> bool {
    casts::rewrite(context, member) | loops::rewrite(context, member)
}

pub use casts::rewrite as write_out_casts;

#[cfg(test)]
mod tests {
    use crate::testing::raised_in_modern;

    #[test]
    fn typed_loops_and_casts_are_said_once() {
        let source = "func f(names: Array[String], found) -> void:\n\tvar count := 0\n\
            \tfor name: String in names: print(name)\n\tfor body: Node2D in get_children(): print(body)\n\
            \tfor ratio: float in 3: print(ratio)\n\tfor other: Node in found: print(other)\n\
            \tfor index in 2: print(owner as Control, found as Node, found as Label, self as Label)";
        insta::assert_snapshot!(raised_in_modern(source), @r"
        // @gd.typed: all
        f(names: string[], found: any): void {
          const count = 0;
          for (const name of names) print(name);
          for (const body of this.get_children() as Node2D[]) print(body);
          for (const ratio of gd.each<float>(3)) print(ratio);
          for (const other of gd.each<Node>(found)) print(other);
          for (const index of gd.untyped(2))
            print(this.owner as Control, found as Node, found as Label, gd.as(this, Label));
        }
        ");
    }

    #[test]
    fn names_that_are_compared_are_said_once() {
        let source = "func f(state, data: Dictionary):\n\tprint(state == &'idle', state in [&'run'], data.get(&'hp'), state != 'plain', &'kept')\n\
            \tmatch state:\n\t\t&'jump': pass\n\t\t'fall': pass";
        insta::assert_snapshot!(raised_in_modern(source), @r#"
        // @gd.names
        f(state: any, data: Dictionary) {
          print(
            state === "idle",
            state.in(["run"]),
            data.get("hp"),
            state !== ("plain" as string),
            StringName("kept")
          );
          switch (state) {
            case "jump":
              break;
            case "fall" as string:
              break;
          }
        }
        "#);
    }

    #[test]
    fn a_loop_over_a_typed_array_needs_no_annotation() {
        let source = "func f(names: Array[String]):\n\tvar loose = names\n\tfor name: String in names: pass\n\
            \tfor name: String in loose: pass\n\tfor a in 1: pass\n\tfor b in 2: pass";
        insta::assert_snapshot!(raised_in_modern(source), @r"
        f(names: string[]) {
          const loose = names;
          for (const name of names) {
          }
          for (const name of gd.each<string>(loose)) {
          }
          for (const a of 1) {
          }
          for (const b of 2) {
          }
        }
        ");
    }

    #[test]
    fn names_as_keys_are_said_once() {
        let source = "func f(): print({ a = 1 }, { b = 2 }, { c = 3 }, { size = 4 }, { 'd': 5 }, { 'e f': 6 })";
        insta::assert_snapshot!(raised_in_modern(source), @r#"
        // @gd.lua
        f() {
          print({ a: 1 }, { b: 2 }, { c: 3 }, gd.lua({ size: 4 }), gd.dict([["d", 5]]), { "e f": 6 });
        }
        "#);
    }
}
