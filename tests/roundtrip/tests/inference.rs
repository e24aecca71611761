//! `sema` gives no expression of the hand-written cases a type that `tsc`'s checker contradicts.
//!
//! It may say `Unknown`, or a wider type. It may say `Variant` only where `tsc` has `any`.

use std::collections::BTreeMap;
use std::path::Path;

use gdts_core_ir::{Expression, ExpressionKind, Module, each};
use gdts_godot_api::Api;
use gdts_project::Settings;
use gdts_roundtrip::{Files, tsc};
use gdts_sema::{File, Language, Program, Symbol, Ty};

/// Whether a type has room for a kind of value, as `scripts/types.ts` writes it.
fn allows(program: &Program, ty: &Ty, kind: &str) -> bool {
    let is_class = |name: &str| kind.split(' ').skip(1).any(|own| own == name);
    let allows_part = |part: &Ty| match (part, kind.strip_prefix("array/")) {
        (Ty::Unknown | Ty::Foreign, _) => true,
        // Nothing can be done with these two, so nothing is decided by them.
        (Ty::Variant, _) => ["unknown", "void"].contains(&kind),
        (Ty::Array(element), Some(kind)) => allows(program, element, kind),
        (Ty::Array(_), None) => kind == "array",
        (Ty::Null | Ty::Void, _) => ["null", "void"].contains(&kind),
        (Ty::Engine(class), _) => is_class(class.name) || is_class(&format!("Godot{}", class.name)),
        (Ty::Script(class), _) => program.class(*class).node.name.as_deref().is_some_and(is_class),
        (Ty::Scene(_), _) => is_class("PackedScene"),
        (Ty::Promise(_), _) => is_class("Promise"),
        (Ty::Structure(_) | Ty::Dictionary(_), _) => kind == "object" || kind.starts_with("class"),
        (Ty::Meta(_), _) => ["function", "object"].contains(&kind) || kind.starts_with("class"),
        (Ty::Function(_) | Ty::Value("Callable"), _) => kind == "function" || is_class("Callable"),
        _ if part.is_numeric() => kind == "number",
        _ if part.is_text() => kind == "string",
        _ if *part == Ty::BOOL => kind == "boolean",
        _ => part.built_in_name().is_some_and(is_class),
    };
    // Where `tsc` has lost track, GDScript's own rules may still tell the type.
    ["any", "never"].contains(&kind) || ty.erased().parts().iter().any(allows_part)
}

/// Whether the value is one that the TypeScript has too. The front end gives other nodes the span of
/// what they stand for, as the `1` of `x++`, and `&&` is reported where more than its truth counts.
fn is_written(expression: &Expression, text: &str) -> bool {
    match expression.kind {
        ExpressionKind::Number { .. } | ExpressionKind::Text { .. } => !text.contains(['+', '`']),
        _ => !expression.is_logical(),
    }
}

#[test]
fn sema_claims_no_type_that_tsc_contradicts() {
    let cases = Files::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("typescript")).0;
    let parsed = |(name, text): (String, String)| {
        let stem = name.strip_suffix(".ts")?;
        let parsed = gdts_ts_front::parse(&text);
        let is_whole = parsed.diagnostics.is_empty();
        let mut module = parsed.module.filter(|_| is_whole)?;
        module.number_nodes();
        Some((format!("ts/{name}"), format!("{stem}.gd"), text, module))
    };
    // `sema` takes a call for any of its overloads, and a property for what its getter gives.
    let is_modelled = |(path, _): &(String, String)| {
        !["overload_result.ts", "setter_takes_more.ts"].contains(&path.as_str())
    };
    let cases: Vec<(String, String, String, Module)> =
        cases.into_iter().filter(is_modelled).filter_map(parsed).collect();

    let sources = Files(cases.iter().map(|case| (case.0.clone(), case.2.clone())).collect());
    let printed = tsc::run_script("types", sources.with_typings().write().path());
    let mut expected = BTreeMap::new();
    for line in printed.lines() {
        let columns: Vec<_> = line.split('\t').collect();
        let [start, end] = [columns[1], columns[2]].map(|offset| offset.parse::<u32>().unwrap());
        expected.insert((columns[0], start, end), columns[3..].to_vec());
    }

    let files = cases.iter().map(|(path, script, _, module)| File {
        script,
        typescript: Some(path),
        language: Language::TypeScript,
        module,
    });
    let settings = Settings::default();
    let program = Program::new(Api::for_minor_version(6), &settings, files.collect());
    let (mut compared, mut faults) = (0, Vec::new());
    for (file, (path, _, source, module)) in cases.iter().enumerate() {
        let facts = program.facts(file);
        // Where nodes share a span, the outermost is the expression, and it is visited last.
        let mut claims = BTreeMap::new();
        each::expressions(module, |expression| {
            let (span, fact) = (expression.span, facts.get(expression.id));
            // An arrow that is one assignment gives nothing until a rewrite, which is analyzed anew.
            let calls_local = |part: &Expression| {
                facts.get(part.id).is_callee && matches!(facts.symbol(part), Symbol::Local(_))
            };
            let is_early = fact.ty == Ty::Void && each::any(expression, calls_local);
            let is_compared =
                !fact.is_callee && !is_early && is_written(expression, span.text(source));
            claims.insert((path.as_str(), span.start, span.end), is_compared.then_some(&fact.ty));
        });
        for (place @ (_, start, end), ty) in claims {
            let (Some(ty), Some(kinds)) = (ty, expected.get(&place)) else { continue };
            compared += 1;
            if !kinds.iter().all(|kind| allows(&program, ty, kind)) {
                let text = &source[start as usize..end as usize];
                faults
                    .push(format!("{path}: `{text}` is {kinds:?}, not {:.80}", format!("{ty:?}")));
            }
        }
    }
    assert!(faults.is_empty(), "of {compared} expressions:\n{}", faults.join("\n"));
    assert!(compared * 2 > expected.len(), "only {compared} of {} were found", expected.len());
}
