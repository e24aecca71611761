//! In the modern dialect, a local that nothing assigns is a `const`. It builds to the same `var`.

use gdts_core_ir::*;
use rustc_hash::FxHashSet;

use crate::{Context, walk};

pub fn raise(context: &Context, module: &mut Module) {
    if !context.program.settings.is_modern {
        return;
    }
    let mut assigned = FxHashSet::default();
    each::statements(module, |statement| {
        if let StatementKind::Assign { target, .. } = &statement.kind {
            assigned.extend(context.declaration(target));
        }
    });
    walk::statements(module, |statement| match &mut statement.kind {
        StatementKind::Variable(variable) if variable.value.is_none() => {}
        StatementKind::Variable(variable) | StatementKind::For { variable, .. } => {
            variable.is_const = !assigned.contains(&variable.id);
        }
        _ => {}
    });
}

#[cfg(test)]
mod tests {
    use crate::testing::{raised, raised_in_modern};

    const LOCALS: &str = "
func f(limit: int):
	var total = 0
	var step = 2
	var place = Vector2.ZERO
	var later: int
	for i in range(limit): total += i * step
	for j in range(limit): j += 1
	place.x = total + later";

    #[test]
    fn only_what_nothing_assigns_is_const() {
        insta::assert_snapshot!(raised_in_modern(LOCALS), @r"
        f(limit: int) {
          let total = 0;
          const step = 2;
          const place = Vector2.ZERO!;
          let later!: int;
          for (const i of range(limit)) total += i * step;
          for (let j of range(limit)) j += 1;
          place.x = total + later;
        }
        ");
    }

    #[test]
    fn any_is_stated_only_where_it_keeps_a_type_out() {
        let source = "func f(stats: Dictionary):\n\tvar a := 1\n\tvar b := 2\n\tvar c := 3\n\tvar loose = 4\n\tvar hp = stats.hp";
        insta::assert_snapshot!(raised_in_modern(source), @r"
        // @gd.typed
        f(stats: Dictionary) {
          const a = 1;
          const b = 2;
          const c = 3;
          const loose: any = 4;
          const hp = stats.hp;
        }
        ");
    }

    #[test]
    fn the_classic_dialect_keeps_let() {
        assert!(!raised(LOCALS).contains("const"));
    }
}
