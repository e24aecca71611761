//! Whether two scripts are the same program, in other words perhaps.

use gdts_core_ir::{Class, Difference, List, Member, Module, compare};
use gdts_sema::{FileId, Program};

use crate::rules::style::simplify;

/// The first difference between a script of the program and another tree for it.
pub fn difference(program: &Program, file: FileId, mut other: Module) -> Option<Difference> {
    let own = program.file(file).module;
    let pairs = || own.class.members.items.iter().zip(&other.class.members.items);
    let are_aligned = own.class.members.items.len() == other.class.members.items.len()
        && pairs().all(|(own, other)| own.name() == other.name());
    // Most members come back as they were, and need no simplifying.
    let differs: Vec<_> = if are_aligned {
        pairs().map(|(own, other)| !own.same_as(other)).collect()
    } else {
        Vec::new()
    };
    let is_kept = |position: &usize| differs.get(*position) != Some(&false);

    let kept = own.class.members.items.iter().enumerate().filter(|(position, _)| is_kept(position));
    let mut own = with_members(own, kept.map(|(_, member)| member.clone()).collect());
    let members = std::mem::take(&mut other.class.members.items);
    other.class.members.items = members
        .into_iter()
        .enumerate()
        .filter(|(position, _)| is_kept(position))
        .map(|(_, member)| member)
        .collect();
    for module in [&mut own, &mut other] {
        module.number_nodes();
        simplify(program, file, module);
    }
    compare(&own, &other)
}

fn with_members(module: &Module, items: Vec<Member>) -> Module {
    let Class { name, base, is_abstract, annotations, description, members, span, declarations } =
        &module.class;
    let class = Class {
        name: name.clone(),
        base: base.clone(),
        is_abstract: *is_abstract,
        annotations: annotations.clone(),
        description: description.clone(),
        members: List {
            items,
            opening: members.opening.clone(),
            closing: members.closing.clone(),
            expanded: members.expanded,
        },
        span: *span,
        declarations: declarations.clone(),
    };
    Module { preamble: module.preamble.clone(), class, ..Module::default() }
}
