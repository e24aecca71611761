//! The bare parsers: each reads the files into its own tree, on every core, and drops it.

use std::path::Path;
use std::process::Command;

use rayon::prelude::*;
use swc_common::BytePos;
use swc_common::comments::SingleThreadedComments;
use swc_ecma_parser::{Parser, StringInput, Syntax, TsSyntax};

use crate::Result;
use crate::projects::files;

/// This program again, so that a parser is measured as a whole process too.
pub fn command(project: &Path, extension: &str) -> Result<Command> {
    let mut command = Command::new(std::env::current_exe()?);
    command.args(["--parse", extension]).arg(project);
    Ok(command)
}

pub fn parse_all(project: &Path, extension: &str) -> Result {
    let parse = if extension == "gd" { gdscript } else { typescript };
    let read = |file| std::fs::read(file).map(|bytes| parse(&String::from_utf8_lossy(&bytes)));
    Ok(files(project, extension).into_par_iter().try_for_each(read)?)
}

fn gdscript(text: &str) {
    let mut parser = tree_sitter::Parser::new();
    assert!(parser.set_language(&tree_sitter_gdscript::LANGUAGE.into()).is_ok());
    std::hint::black_box(parser.parse(text, None));
}

fn typescript(text: &str) {
    let comments = SingleThreadedComments::default();
    let input = StringInput::new(text, BytePos(1), BytePos(text.len() as u32 + 1));
    let syntax = Syntax::Typescript(TsSyntax { decorators: true, ..TsSyntax::default() });
    std::hint::black_box(Parser::new(syntax, input, Some(&comments)).parse_module().ok());
}
