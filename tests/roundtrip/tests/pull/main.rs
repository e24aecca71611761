//! Edits of a generated script, brought back to its TypeScript.

mod members;
mod modern;
mod random;
mod statements;

use gdts::{Project, Pulled, Style};
use gdts_roundtrip::{Files, describe};

/// Hand-written TypeScript, with much that its GDScript does not show.
const SHOP: &str = include_str!("shop.ts");

fn project(typescript: &str, style: Style) -> Project {
    let others = [
        ("ts/hud.ts", "export class _Hud extends Node {}"),
        ("ts/foe.ts", "export class Foe extends Node {}"),
    ];
    let mut project = Files::new(&[others[0], others[1], ("ts/hero.ts", typescript)]).project();
    project.set_style(style);
    project
}

fn built(typescript: &str, style: Style) -> String {
    let output = project(typescript, style).build_where(|path| path == "ts/hero.ts").remove(0);
    output.text.unwrap_or_else(|| panic!("{typescript}\n{}", describe(&output.diagnostics)))
}

fn edited(text: &str, edits: &[(&str, &str)]) -> String {
    edits.iter().fold(text.to_owned(), |text, (old, new)| {
        assert!(text.contains(old), "{old} is not in\n{text}");
        text.replacen(old, new, 1)
    })
}

fn pull(typescript: &str, style: Style, base: &str, script: &str) -> Pulled {
    let mut project = project(typescript, style);
    project.add("hero.gd", script).unwrap();
    project.pull("hero.gd", Some(base))
}

fn pulled(typescript: &str, style: Style, edits: &[(&str, &str)]) -> Pulled {
    let base = built(typescript, style);
    pull(typescript, style, &base, &edited(&base, edits))
}
