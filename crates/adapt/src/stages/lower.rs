//! From a TypeScript tree to a GDScript one. Each stage is a type, made only from the one before.

use std::borrow::Cow;

use gdts_core_ir::{Diagnostic, Module};
use gdts_project::{Configuration, Style};
use gdts_sema::{Facts, FileId, Program};

use super::Draft;
use super::analyzed::Analyzed;
use crate::rules::captures::Shared;
use crate::rules::typed_slots::NeededTypes;
use crate::rules::*;

/// The GDScript tree of a TypeScript file with these facts. It is only right if no diagnostic is an error.
pub fn lower(
    program: &Program,
    file: FileId,
    facts: &Facts,
    configuration: &Configuration,
) -> (Module, Vec<Diagnostic>) {
    let analyzed = Analyzed::new(program, file, Cow::Borrowed(facts));
    let translated = Inspected::new(analyzed).translate(configuration.style);
    translated.erase(configuration).restructure().style(configuration.style)
}

/// The code as it was written has been looked over. Nothing was touched.
struct Inspected<'p, 'a> {
    analyzed: Analyzed<'p, 'a>,
    shared: Shared,
}

/// Expressions and statements do in GDScript what they did in TypeScript. Declarations, names,
/// annotations and assertions are still as written.
struct Translated<'p, 'a> {
    draft: Draft<'p, 'a>,
    shared: Shared,
    needed_types: NeededTypes,
}

/// Declarations, types, the names of members and their order are GDScript's, and no assertion is
/// left. Blocks and locals are still as written.
struct Erased<'p, 'a> {
    draft: Draft<'p, 'a>,
    shared: Shared,
}

/// Blocks and locals are GDScript's too. Only spelling and layout may still change.
struct Restructured<'p, 'a>(Draft<'p, 'a>);

impl<'p, 'a> Inspected<'p, 'a> {
    fn new(mut analyzed: Analyzed<'p, 'a>) -> Self {
        let shared = analyzed.inspect(|context, module| {
            context.notes.diagnostics.extend(context.program.cycles(context.file, context.facts));
            different_meaning::inspect(context, module);
            captures::shared(context, module)
        });
        Self { analyzed, shared }
    }

    fn translate(self, style: Style) -> Translated<'p, 'a> {
        let mut draft = self.analyzed.freeze_with_godot_view();
        let needed_types = draft.run(|context, module| {
            let needed_types = typed_slots::lower(context, module);
            // `this["f"]` is a member again before `calls` would take it for a value, and add `.call`.
            tsc_escapes::lower(context, module);
            constructors::lower(context, module);
            matching::lower(context, module);
            // It finds the conditions as written, before `void_operands` makes more.
            logic::lower(context, module);
            // It turns the body of `() => ready && go()` into the statement that `void_operands` unfolds.
            calls::lower(context, module);
            void_operands::lower(context, module);
            // `calls` would take its `.get` for a function held in a key.
            dictionaries::lower(context, module);
            operators::lower(context, module, style);
            needed_types
        });
        Translated { draft, shared: self.shared, needed_types }
    }
}

impl<'p, 'a> Translated<'p, 'a> {
    fn erase(self, configuration: &Configuration) -> Erased<'p, 'a> {
        let Self { mut draft, shared, needed_types } = self;
        draft.run(|context, module| {
            declarations::lower(context, module, needed_types);
            types::lower_targets(context, module);
            // Only now is it known which exported fields are left without a type.
            annotations::lower(module);
            member_order::lower(context, module, configuration.style);
            // Only a type that reaches the GDScript needs a `preload`, and `this!` still tells a bare call.
            references::lower(context, module, configuration);
            types::drop_assertions(module);
            style::keep_inferred_types(context, module);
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
        (module, diagnostics)
    }
}
