//! The `gdts` command.

mod commands;
mod disk;
mod engine;
mod failure;
mod finding;
mod framing;
mod locations;
mod outputs;
mod plugin;
mod progress;
mod terminal;
mod workspace;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use commands::*;

/// A conversion is mostly small allocations, from every thread at once.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Converts between GDScript and TypeScript.
#[derive(Parser)]
#[command(name = "gdts", version, after_help = EXIT_STATUS)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// tstogd has this flag, so it is accepted.
    #[arg(long, hide = true)]
    debug: bool,
}

const EXIT_STATUS: &str = "Exit status: 0 for success, warnings included; 1 for errors in the input; \
                           2 for misuse, or a failed read or write.";

#[derive(Subcommand)]
enum Command {
    /// Write a project's GDScript as TypeScript. No script or scene changes
    Migrate(migrate::Arguments),
    /// Write each script from its TypeScript
    Build(build::Arguments),
    /// Build, and again whenever a file changes
    Watch(watch::Arguments),
    /// Report what gdts, tsc and Godot find wrong, at TypeScript lines. Nothing is written
    Check(check::Arguments),
    /// Build and start the game, with Godot's errors at TypeScript lines
    Run(run::Arguments),
    /// Bring edits of generated scripts, such as new signal handlers, to the TypeScript
    Pull(Place),
    /// Move a file or a folder with its twins and uids, and rewrite every import and path of it
    Mv(mv::Arguments),
    /// Let scenes and resources follow a handler, a signal or an export that a script has renamed
    Rename(rename::Arguments),
    /// Pass a log of Godot's through, with its errors at TypeScript lines
    Trace(Place),
    /// Set a project up for new TypeScript
    Init(init::Arguments),
    /// Move a project from the classic dialect to the modern one, if it then builds the same
    Upgrade(Place),
    /// Bring the declaration files for tsc and editors up to date
    Typings(Place),
    /// Print one script as TypeScript
    ToTs(convert::ToTypeScript),
    /// Print one TypeScript file or script as GDScript for the target
    ToGd(convert::ToGdScript),
    /// Check that files come back the same from the other language. Nothing is written
    Roundtrip(roundtrip::Arguments),
    /// Open the TypeScript for a line of a script. Set this as Godot's external editor
    OpenEditor(open_editor::Arguments),
    /// Serve diagnostics and quick fixes to an editor, over standard input and output
    Lsp(lsp::Arguments),
    /// Debug the game at its TypeScript lines for an editor, over standard input and output
    Dap,
    #[command(hide = true)]
    Tether(engine::tether::Arguments),
    /// Print the completions for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the JSON Schema of gdts.json
    Schema,
    /// tstogd's name for `build`
    Convert(tstogd::Convert),
    /// tstogd's name for `migrate`
    InitialConvertGdToTs(tstogd::InitialConvert),
    /// tstogd's name for `typings`
    GenerateTypings(tstogd::GenerateTypings),
}

fn main() -> ExitCode {
    let outcome = match Arguments::parse().command {
        Command::Migrate(arguments) => migrate::run(&arguments),
        Command::Build(arguments) => build::run(&arguments),
        Command::Init(arguments) => init::run(&arguments),
        Command::Upgrade(place) => upgrade::run(&place),
        Command::Typings(arguments) => typings::run(&arguments),
        Command::Convert(arguments) => tstogd::convert(&arguments),
        Command::InitialConvertGdToTs(arguments) => tstogd::initial_convert(&arguments),
        Command::GenerateTypings(arguments) => tstogd::generate_typings(&arguments),
        Command::ToTs(arguments) => convert::to_typescript(&arguments),
        Command::ToGd(arguments) => convert::to_gdscript(&arguments),
        Command::Roundtrip(arguments) => roundtrip::run(&arguments),
        Command::Watch(arguments) => watch::run(&arguments),
        Command::Check(arguments) => check::run(&arguments),
        Command::Run(arguments) => run::run(&arguments),
        Command::Pull(place) => pull::run(&place),
        Command::Mv(arguments) => mv::run(&arguments),
        Command::Rename(arguments) => rename::run(&arguments),
        Command::Trace(place) => run::trace(&place),
        Command::OpenEditor(arguments) => open_editor::run(&arguments),
        Command::Lsp(_) => lsp::run(),
        Command::Dap => dap::run(),
        Command::Tether(arguments) => {
            engine::tether::hold(&arguments).map(|status| std::process::exit(status))
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "gdts", &mut script);
            terminal::result(&String::from_utf8_lossy(&script)).map(|()| Outcome::Success)
        }
        Command::Schema => terminal::result(gdts::Configuration::SCHEMA).map(|()| Outcome::Success),
    };
    match outcome {
        Ok(Outcome::Success) => ExitCode::SUCCESS,
        Ok(Outcome::InputErrors) => ExitCode::from(1),
        Ok(Outcome::Passed(status)) => ExitCode::from(status),
        Err(failure) => {
            terminal::failure(&failure);
            ExitCode::from(2)
        }
    }
}
