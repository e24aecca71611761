//! Reads one GDScript text into the IR.
//!
//! tree-sitter's grammar misreads much valid GDScript, often without an error, so it never sees
//! the source. `token` splits the source as Godot does; `skeleton` writes its declarations and
//! statements out in a plain form that the grammar reads correctly; and `read` builds the IR from
//! that tree, reading each expression from its tokens by Godot's precedence.

mod literal;
mod read;
mod skeleton;
mod token;

use gdts_core_ir::{Code, Diagnostic, Module, Span, limits};

type Result<T> = std::result::Result<T, Diagnostic>;

/// Parses a script, or reports its first syntax error.
pub fn parse(source: &str) -> std::result::Result<Module, Diagnostic> {
    if source.len() > limits::MAX_SCRIPT_BYTES {
        return Err(Diagnostic::too_large(limits::MAX_SCRIPT_BYTES));
    }
    let (tokens, comments) = token::tokenise(source)?;
    let skeleton = skeleton::write(source, &tokens)?;
    let mut parser = tree_sitter::Parser::new();
    let tree = parser
        .set_language(&tree_sitter_gdscript::LANGUAGE.into())
        .ok()
        .and_then(|()| parser.parse(&skeleton.text, None))
        .ok_or_else(|| syntax_error(Span::default(), "the GDScript parser did not start"))?;
    read::module(source, &tokens, &skeleton, comments, tree.root_node())
}

fn syntax_error(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(
        Code::Syntax,
        span,
        message,
        "open the script in Godot and mend the error first",
    )
}

fn unexpected(span: Span, source: &str) -> Diagnostic {
    match span.text(source).lines().next() {
        Some(text) => syntax_error(span, format!("unexpected `{text}`")),
        None => syntax_error(span, "unexpected end of file"),
    }
}

fn godot_3(span: Span, word: &str) -> Diagnostic {
    let hint = "gdts reads Godot 4: upgrade the project with `godot --convert-3to4` first";
    Diagnostic::new(Code::Godot3, span, format!("`{word}` is Godot 3's GDScript"), hint)
}
