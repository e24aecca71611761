//! The `gdts` command.

mod commands;
mod disk;
mod engine;
mod failure;
mod packages;
mod terminal;
mod workspace;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use commands::{build, convert, init, migrate, roundtrip, tstogd, typings};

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
    /// Set a project up for new TypeScript
    Init(init::Arguments),
    /// Bring the declaration files for tsc and editors up to date
    Typings(typings::Arguments),
    /// Print one script as TypeScript
    ToTs(convert::ToTypeScript),
    /// Print one TypeScript file as GDScript
    ToGd(convert::ToGdScript),
    /// Check that files come back the same from the other language. Nothing is written
    Roundtrip(roundtrip::Arguments),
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
        Command::Typings(arguments) => typings::run(&arguments),
        Command::Convert(arguments) => tstogd::convert(&arguments),
        Command::InitialConvertGdToTs(arguments) => tstogd::initial_convert(&arguments),
        Command::GenerateTypings(arguments) => tstogd::generate_typings(&arguments),
        Command::ToTs(arguments) => convert::to_typescript(&arguments),
        Command::ToGd(arguments) => convert::to_gdscript(&arguments),
        Command::Roundtrip(arguments) => roundtrip::run(&arguments),
    };
    match outcome {
        Ok(commands::Outcome::Success) => ExitCode::SUCCESS,
        Ok(commands::Outcome::InputErrors) => ExitCode::from(1),
        Err(failure) => {
            terminal::failure(&failure);
            ExitCode::from(2)
        }
    }
}
