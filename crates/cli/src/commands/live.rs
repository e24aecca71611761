//! The builds and the processes behind `gdts dap` and `gdts run --watch`.

use std::ffi::OsString;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::process::Stdio;
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::thread::JoinHandle;
use std::time::Duration;

use gdts_debugger::{Events, Host, Program, Version};

use super::watch::{Built, Watcher};
use super::{Outcome, kept_until_exit};
use crate::engine::{Engine, Tether};
use crate::failure::{Failure, OnDisk, Result};
use crate::locations::Locations;
use crate::terminal;
use crate::workspace::{Purpose, Workspace};

/// A program that the game has started may keep its pipes open after it.
const LAST_WORDS: Duration = Duration::from_secs(2);

/// Takes a line of the game's, and whether it is from standard error.
type Printer = Arc<dyn Fn(String, bool) + Send + Sync>;

struct Project {
    workspace: &'static Workspace,
    locations: Arc<Mutex<Locations<'static>>>,
}

pub struct Live {
    events: Events,
    print: Printer,
    project: Option<Project>,
    game: Option<(Tether, JoinHandle<()>)>,
    /// The first build had errors.
    pub has_input_errors: bool,
}

/// Runs a session on a stack that fits the trees of scripts.
pub fn on_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T> {
    std::thread::scope(|scope| {
        let builder = std::thread::Builder::new().stack_size(gdts_debugger::STACK_BYTES);
        let thread = builder.spawn_scoped(scope, work).on_disk("start", Path::new("a thread"))?;
        Ok(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

fn program(Built { workspace, contents, outputs, .. }: Built) -> Program {
    Program::new(&workspace.folder, &contents, outputs)
}

impl Live {
    pub fn new(events: Events, print: impl Fn(String, bool) + Send + Sync + 'static) -> Self {
        Self { events, print: Arc::new(print), project: None, game: None, has_input_errors: false }
    }

    fn prepare(&mut self, path: &Path) -> Result<Program> {
        let (workspace, engine) = (Workspace::find(path)?, Engine::require()?);
        let mut watcher = Watcher::new(workspace.folder.reopened()?.into(), false);
        let Some(built) = watcher.look()?.filter(|built| built.outcome == Outcome::Success) else {
            self.has_input_errors = true;
            return Err(Failure::Misuse("the build has errors, so Godot was not started".into()));
        };
        let program = program(built);
        engine.import_if_stale(&workspace, &workspace.read(Purpose::Building)?)?;

        let events = self.events.clone();
        std::thread::spawn(move || {
            watcher.follow(|built| match built.outcome {
                Outcome::Success => events.built(self::program(built)),
                _ => terminal::say("The game keeps its code until a build has no errors."),
            })
        });
        let workspace = &*kept_until_exit(workspace);
        let locations = Arc::new(Mutex::new(Locations::new(workspace, program.project().clone())));
        self.project = Some(Project { workspace, locations });
        Ok(program)
    }

    fn spawn(&mut self, arguments: &[OsString]) -> Result<Version> {
        let unbuilt = || Failure::Misuse("no project has been built".into());
        let (project, engine) = (self.project.as_ref().ok_or_else(unbuilt)?, Engine::require()?);
        let version = engine.version()?;
        let root = project.workspace.folder.godot_root();
        let (mut child, tether): (_, Tether) = engine.tethered(&root, arguments, Stdio::piped)?;

        let (open, closed) = mpsc::channel::<()>();
        let relay = |pipe: Box<dyn Read + Send>, is_error| {
            let (locations, print, open) =
                (project.locations.clone(), self.print.clone(), open.clone());
            std::thread::spawn(move || {
                for line in BufReader::new(pipe).split(b'\n').map_while(std::io::Result::ok) {
                    let line = String::from_utf8_lossy(&line) + "\n";
                    let text =
                        locations.lock().unwrap_or_else(PoisonError::into_inner).rewrite(&line);
                    print(text, is_error);
                }
                drop(open);
            });
        };
        child.stdout.take().into_iter().for_each(|pipe| relay(Box::new(pipe), false));
        child.stderr.take().into_iter().for_each(|pipe| relay(Box::new(pipe), true));
        let events = self.events.clone();
        let waiter = std::thread::spawn(move || {
            let status = child.wait().ok().and_then(|status| status.code());
            let _ = closed.recv_timeout(LAST_WORDS);
            events.exited(status.unwrap_or(1));
        });
        self.game = Some((tether, waiter));
        Ok(version)
    }
}

impl Host for Live {
    fn build(&mut self, project: &Path) -> gdts_debugger::Result<Program> {
        self.prepare(project).map_err(|failure| failure.to_string())
    }

    fn start(&mut self, arguments: Vec<OsString>) -> gdts_debugger::Result<Version> {
        self.spawn(&arguments).map_err(|failure| failure.to_string())
    }

    fn swapped(&mut self, program: &Program) {
        if let Some(Project { workspace, locations }) = &self.project {
            *locations.lock().unwrap_or_else(PoisonError::into_inner) =
                Locations::new(workspace, program.project().clone());
        }
    }

    fn stop(&mut self) {
        if let Some((tether, waiter)) = self.game.take() {
            drop(tether);
            let _ = waiter.join();
        }
    }

    fn say(&mut self, line: &str) {
        terminal::say(line);
    }
}
