//! From a TypeScript tree to a GDScript one. Each stage is a type, made only from the one before.

use gdts_core_ir::{Diagnostic, Module};
use gdts_project::{Configuration, Style};
use gdts_sema::{Facts, FileId, Program};

use super::Draft;
use super::analyzed::Analyzed;
use crate::rules::captures::Shared;
use crate::rules::*;
use crate::walk;

/// The GDScript tree of a TypeScript file with these facts. It is only right if no diagnostic is an error.
pub fn lower(
    program: &Program,
    file: FileId,
    facts: Facts,
    configuration: &Configuration,
) -> (Module, Vec<Diagnostic>) {
    let analyzed = Analyzed::new(program, file, facts);
    let translated = Desugared::new(analyzed).inspect().rewrite().translate(configuration.style);
    translated.erase(configuration).restructure().style(configuration.style)
}

/// No expression holds a statement, so the syntax is the classic dialect's but for a few intrinsics.
struct Desugared<'p, 'a>(Analyzed<'p, 'a>);

/// The code has been looked over. Nothing was touched.
struct Inspected<'p, 'a>(Analyzed<'p, 'a>);

/// What needs new variables, values or annotations has them, and they have their types. It is still
/// TypeScript.
struct Rewritten<'p, 'a>(Analyzed<'p, 'a>);

/// Expressions and statements do in GDScript what they did in TypeScript. Declarations, names,
/// annotations and assertions are still as written.
struct Translated<'p, 'a> {
    draft: Draft<'p, 'a>,
    shared: Shared,
}

/// Declarations, types, the names of members and their order are GDScript's, and no assertion is
/// left. Blocks and locals are still as written.
struct Erased<'p, 'a> {
    draft: Draft<'p, 'a>,
    shared: Shared,
}

/// Blocks and locals are GDScript's too. Only spelling and layout may still change.
struct Restructured<'p, 'a>(Draft<'p, 'a>);

impl<'p, 'a> Desugared<'p, 'a> {
    fn new(mut analyzed: Analyzed<'p, 'a>) -> Self {
        analyzed.rewrite_members(analyzed.members(), |context, member| {
            operators::methods::rewrite(context, member) | habits::rewrite(context, member)
        });
        let assigned = analyzed.inspect(modern::arguments::assigned_in_expressions);
        analyzed.rewrite_members(analyzed.members(), |context, member| {
            // Some rules leave a member alone if a line breaks before it.
            style::line_breaks::join_chains(context, member);
            let mut has_changed = logic::rewrite(context, member)
                | modern::arguments::copy_fields(context, member, &assigned)
                | modern::arguments::return_assigned(context, member)
                | modern::tuples::rewrite(context, member)
                | modern::fallbacks::rewrite(context, member);
            if context.program.settings.is_modern {
                walk::expressions(member, |call| {
                    has_changed |= modern::arguments::pick_defaults(context, call)
                });
            }
            has_changed
        });
        // Those write sequences, and no rule below knows of any.
        analyzed.rewrite_members(analyzed.members(), modern::sequences::rewrite);
        Self(analyzed)
    }

    fn inspect(self) -> Inspected<'p, 'a> {
        let Self(mut analyzed) = self;
        analyzed.inspect(|context, module| {
            context.notes.diagnostics.extend(context.program.cycles(context.file, context.facts));
            refusals::inspect(context, module);
            different_meaning::inspect(context, module);
            released_meaning::inspect(context, module);
            fatal_warnings::inspect(context, module);
            evaluation_order::inspect(context, module);
            library::inspect(context, module);
            operators::methods::inspect(context, module);
        });
        Inspected(analyzed)
    }
}

impl<'p, 'a> Inspected<'p, 'a> {
    fn rewrite(self) -> Rewritten<'p, 'a> {
        let Self(mut analyzed) = self;
        analyzed.rewrite_members(analyzed.members(), |context, member| {
            library::rewrite(context, member)
        });
        analyzed.rewrite_members(analyzed.members(), |context, member| {
            let mut has_changed = overrides::methods::rewrite(
                context,
                context.program.file_class(context.file),
                member,
            );
            walk::expressions(member, |expression| {
                has_changed |= conversions::rewrite(context, expression)
            });
            walk::blocks(member, |block| {
                has_changed |=
                    matching::rewrite(context, block) | dictionaries::rewrite(context, block)
            });
            has_changed
        });
        // A variable that has lost its element type may go into another typed place. Each round takes
        // an annotation away or gives one, and never both to one variable twice.
        let mut unsettled = analyzed.members();
        while !unsettled.is_empty() {
            let mut retyping = typed_slots::Retyping::default();
            analyzed.rewrite_members(unsettled, |context, member| {
                typed_slots::rewrite(context, member, &mut retyping)
            });
            let all = if retyping.is_empty() { Vec::new() } else { analyzed.members() };
            unsettled = analyzed.rewrite_members(all, |_, member| retyping.apply(member));
        }
        Rewritten(analyzed)
    }
}

impl<'p, 'a> Rewritten<'p, 'a> {
    fn translate(self, style: Style) -> Translated<'p, 'a> {
        let mut draft = self.0.freeze_with_godot_view();
        let shared = draft.run(|context, module| captures::shared(context, module));
        draft.run(|context, module| {
            habits::names::lower(module);
            habits::tables::lower(context, module);
            walk::expressions(module, |expression| {
                modern::operations::lower(context, expression);
                modern::spread::lower(context, expression);
            });
            // `this["f"]` is a member again before `calls` would take it for a value, and add `.call`.
            tsc_escapes::lower(context, module);
            constructors::lower(context, module);
            conversions::lower(context, module);
            enums::lower(context, module);
            matching::lower(context, module);
            // It finds the conditions as written, before `void_operands` makes more.
            logic::lower(context, module);
            library::lower(context, module);
            // It turns the body of `() => ready && go()` into the statement that `void_operands` unfolds.
            calls::lower(context, module);
            void_operands::lower(context, module);
            // `calls` would take its `.get` for a function held in a key.
            dictionaries::lower(context, module);
            operators::lower(context, module, style);
        });
        Translated { draft, shared }
    }
}

impl<'p, 'a> Translated<'p, 'a> {
    fn erase(self, configuration: &Configuration) -> Erased<'p, 'a> {
        let Self { mut draft, shared } = self;
        draft.run(|context, module| {
            declarations::lower(context, module);
            types::lower_targets(context, module);
            // Only now is it known which exported fields are left without a type.
            annotations::lower(context, module);
            // A static variable must keep its place among the others.
            modern::constants::lower(context, module);
            member_order::lower(context, module, configuration.style);
            // Only a type that reaches the GDScript needs a `preload`, and `this!` still tells a bare call.
            references::lower(context, module, configuration);
            walk::nodes(module, |node| match node {
                walk::Node::Expression(expression) => types::drop_assertion(expression),
                walk::Node::Variable(variable) => style::keep_inferred_type(context, variable),
                _ => {}
            });
            // It moves code between members, which no rule above could then place.
            overrides::lower(context, module);
            modern::properties::lower(context, module);
        });
        Erased { draft, shared }
    }
}

impl<'p, 'a> Erased<'p, 'a> {
    fn restructure(self) -> Restructured<'p, 'a> {
        let Self { mut draft, shared } = self;
        draft.run(|context, module| {
            // A counter must stand in a block before `captures` can box it.
            loops::lower(context, module, &shared);
            captures::lower(context, module, &shared);
            // Both have merged scopes and added variables, whose names may now clash.
            locals::lower(context, module);
            // It must see the paths as Godot will.
            returns::lower(context, module);
            strictness::lower(context, module);
            support::lower(context, module);
        });
        Restructured(draft)
    }
}

impl Restructured<'_, '_> {
    fn style(self, wanted: Style) -> (Module, Vec<Diagnostic>) {
        let Draft { program, file, .. } = self.0;
        let (mut module, diagnostics) = self.0.finish();
        match wanted {
            Style::Explicit => style::spell_out(&mut module),
            Style::Idiomatic => style::shorten(program, file, &mut module),
        }
        style::line_breaks::lower(program, &mut module);
        modern::tagged_names::lower(program, file, &mut module);
        (module, diagnostics)
    }
}
