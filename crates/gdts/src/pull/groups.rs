//! Finds scripts that can be pulled side by side.
//!
//! Each step of a pull indexes the whole project with another tree for the script. Scripts that use
//! nothing of each other can share those indexes.

use std::collections::{BTreeMap, BTreeSet};

use gdts_core_ir::each;
use gdts_sema::{ClassId, FileId, Program, Symbol, Ty};

use crate::{Project, programs, sources};

/// Positions among `scripts`. No script uses another of its group, before the edits or after them.
pub fn independent(project: &Project, scripts: &[&str]) -> Vec<Vec<usize>> {
    if scripts.len() < 2 {
        return (0..scripts.len()).map(|only| vec![only]).collect();
    }
    let mut related = vec![BTreeSet::new(); scripts.len()];
    let mut relate = |program: &Program| {
        let files =
            scripts.iter().zip(0..).filter_map(|(path, at)| Some((program.file_at(path)?, at)));
        let positions: BTreeMap<FileId, usize> = files.collect();
        for (file, own) in &positions {
            for other in used_by(program, *file).iter().filter_map(|used| positions.get(used)) {
                related[*own.max(other)].insert(*own.min(other));
            }
        }
    };
    programs::with_program(project, &sources::read(project, &|_| false), &mut relate);
    let edited = BTreeSet::from_iter(scripts.iter().copied());
    relate(&programs::as_written(project, &sources::read(project, &|path| edited.contains(path))));

    let (mut groups, mut group_of) = (Vec::<Vec<usize>>::new(), Vec::new());
    for (position, earlier) in related.iter().enumerate() {
        let taken: BTreeSet<usize> =
            earlier.iter().filter_map(|other| group_of.get(*other)).copied().collect();
        let free = (0..groups.len()).find(|group| !taken.contains(group)).unwrap_or(groups.len());
        groups.resize_with(groups.len().max(free + 1), Vec::new);
        groups[free].push(position);
        group_of.push(free);
    }
    groups
}

/// The files that declare a file's bases, and the members and the classes of its expressions.
fn used_by(program: &Program, file: FileId) -> BTreeSet<FileId> {
    let (facts, module) = (program.facts(file), program.file(file).module);
    let mut classes = BTreeSet::from_iter(program.classes_in(file));
    each::variables(module, |variable| add_classes(&facts.get(variable.id).ty, &mut classes));
    each::expressions(module, |expression| {
        add_classes(facts.ty(expression), &mut classes);
        if let Symbol::Member(member) = facts.symbol(expression) {
            classes.insert(program.member(member).class);
        }
    });
    let imports = module.imports.iter().filter_map(|import| program.imported(file, import));
    let all = classes.into_iter().flat_map(|class| program.lineage(class));
    all.map(|class| program.class(class).file).chain(imports.map(|(source, _)| source)).collect()
}

fn add_classes(ty: &Ty, classes: &mut BTreeSet<ClassId>) {
    match ty {
        Ty::Script(class) | Ty::Applied(class, _) => _ = classes.insert(*class),
        Ty::Meta(inner) | Ty::Array(inner) | Ty::Scene(inner) => add_classes(inner, classes),
        Ty::Union(parts) => parts.iter().for_each(|part| add_classes(part, classes)),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scripts_that_use_each_other_in_either_version_are_kept_apart() {
        let mut project = Project::new();
        for (name, members) in
            [("A", "x = 1;"), ("B", "f(a: A) { print(a.x); }"), ("C", ""), ("D", "")]
        {
            let import = if name == "B" { "import { A } from \"./A\";\n" } else { "" };
            let text = format!("{import}export class {name} extends Node {{ {members} }}\n");
            project.add(&format!("ts/{name}.ts"), &text).unwrap();
        }
        project.build().iter().for_each(|output| project.add_output(output).unwrap());
        project.add("D.gd", "class_name D\nextends Node\nvar c = C.new()\n").unwrap();
        assert_eq!(independent(&project, &["A.gd", "B.gd", "C.gd", "D.gd"]), [[0, 2], [1, 3]]);
    }
}
