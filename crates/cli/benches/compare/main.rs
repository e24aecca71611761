//! Measures gdts, tstogd and the bare parsers side by side. docs/performance.md has the method.

mod generated;
mod growth;
mod latency;
mod measure;
mod parsers;
mod projects;
mod runtime;
mod shapes;

use std::path::PathBuf;

use clap::Parser;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The bare parsers get the allocator that the command has.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Measures gdts on a copy of a Godot project.
#[derive(Parser)]
struct Arguments {
    /// The folder of a project.godot [default: a generated project, and then scaling and run time too]
    project: Option<PathBuf>,
    /// Leave tstogd out. It needs minutes and 12 GB for 30,000 lines
    #[arg(long)]
    no_tstogd: bool,
    /// Each figure but tstogd's is the median of so many runs
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u8).range(1..))]
    runs: u8,
    /// Only measure how the time grows with the input, in the shapes that have this text in their names
    #[arg(long, value_name = "SHAPE", num_args = 0..=1, default_missing_value = "")]
    growth: Option<String>,
    /// Only parse the project's files that have this extension.
    #[arg(long, hide = true)]
    parse: Option<String>,
    /// `cargo bench` passes this, and `cargo test` does not.
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result {
    let Arguments { project, no_tstogd, runs, growth, parse, bench } = Arguments::parse();
    if let (Some(extension), Some(project)) = (parse, &project) {
        return parsers::parse_all(project, &extension);
    }
    if !bench {
        return Ok(());
    }
    if let Some(filter) = growth {
        return growth::compare(&filter, runs);
    }
    // Cargo starts a benchmark in its crate's folder.
    let given = project
        .map(|project| PathBuf::from(std::env::var_os("PWD").unwrap_or_default()).join(project));
    let generated = generated::project(40, 10).write();
    let project = given.as_deref().unwrap_or(generated.path());

    let migrated = projects::compare(project, runs, !no_tstogd)?;
    latency::watch(migrated.path(), runs)?;
    latency::start(runs)?;
    if given.is_none() {
        projects::scaling(runs)?;
        growth::compare("", runs)?;
        runtime::compare()?;
    }
    Ok(())
}
