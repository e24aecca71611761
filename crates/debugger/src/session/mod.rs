//! One session of the Debug Adapter Protocol, from `initialize` to `disconnect`.

mod control;
mod views;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;

use dapts::{Request, event};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::breakpoints::{Breakpoint, Breakpoints};
use crate::crowding::Crowding;
use crate::inspection::Stop;
use crate::link::{Event, Link, MAIN_THREAD};
use crate::reload::Reloader;
use crate::stepping::{Step, Stride};
use crate::{Client, Host, Mailbox, Program, Result};
use control::Pause;
use views::Handles;

const ERRORS: &str = "errors";

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Launch {
    project: Option<PathBuf>,
    args: Vec<String>,
    scene: Option<String>,
    no_debug: bool,
}

#[derive(PartialEq)]
enum Phase {
    Preparing,
    Running,
    Ended,
}

struct Session<'a> {
    host: &'a mut dyn Host,
    client: Client,
    link: Link,
    /// The client's numbers for the first line and the first column.
    first: (usize, usize),
    launch: Launch,
    phase: Phase,
    /// What the game runs.
    program: Option<Program>,
    reloader: Reloader,
    breakpoints: Breakpoints,
    stops_at_errors: bool,
    stops: BTreeMap<i64, Stop>,
    step: Option<Step>,
    crowding: BTreeMap<i64, Crowding>,
    pause: Option<Pause>,
    handles: Handles,
}

/// Answers a client until it disconnects or goes. The game ends with the session.
pub fn serve(host: &mut dyn Host, mailbox: Mailbox, client: Client) {
    let mut session = Session {
        host,
        client,
        link: Link::new(mailbox),
        first: (1, 1),
        launch: Launch::default(),
        phase: Phase::Preparing,
        program: None,
        reloader: Reloader::default(),
        breakpoints: Breakpoints::default(),
        stops_at_errors: true,
        stops: BTreeMap::new(),
        step: None,
        crowding: BTreeMap::new(),
        pause: None,
        handles: Handles::default(),
    };
    while session.turn() {
        session.reload();
    }
    session.host.stop();
}

fn arguments<T: DeserializeOwned>(request: &Request) -> Result<T> {
    let given = if request.arguments.is_null() { &json!({}) } else { &request.arguments };
    T::deserialize(given)
        .map_err(|cause| format!("the arguments of `{}` are wrong: {cause}", request.command))
}

fn capabilities() -> dapts::Capabilities {
    let errors = dapts::ExceptionBreakpointsFilter {
        filter: ERRORS.into(),
        label: "Run-time errors".into(),
        default: Some(true),
        description: None,
        condition_description: None,
        supports_condition: None,
    };
    dapts::Capabilities {
        exception_breakpoint_filters: Some(vec![errors]),
        supports_conditional_breakpoints: Some(true),
        supports_configuration_done_request: Some(true),
        supports_evaluate_for_hovers: Some(true),
        supports_log_points: Some(true),
        supports_terminate_request: Some(true),
        ..dapts::Capabilities::default()
    }
}

fn described(breakpoint: &Breakpoint, first_line: usize) -> dapts::Breakpoint {
    dapts::Breakpoint {
        id: Some(breakpoint.id),
        verified: breakpoint.line.is_ok(),
        line: breakpoint.line.ok().map(|line| (line + first_line - 1) as u32),
        message: breakpoint.line.err().map(str::to_owned),
        ..dapts::Breakpoint::default()
    }
}

impl Session<'_> {
    /// Handles one event, and returns whether the session goes on.
    fn turn(&mut self) -> bool {
        match self.link.next(self.pause.and_then(Pause::deadline)) {
            Some(Event::Request(body)) => match serde_json::from_str::<Request>(&body) {
                Ok(request) => return self.handle(&request),
                Err(cause) => self.client.say(&format!("A message was no request: {cause}")),
            },
            Some(Event::ClientGone) => return false,
            Some(Event::Connected(socket)) => {
                self.link.connect(socket);
                self.arm(MAIN_THREAD);
            }
            Some(Event::Game(stop)) if stop.name == "debug_enter" => self.entered(&stop),
            Some(Event::Game(message)) => self.reloader.observe(&message),
            Some(Event::Built(built)) => self.built(built),
            Some(Event::Exited(status)) => self.end(Some(status)),
            None => self.interrupt(),
        }
        true
    }

    fn handle(&mut self, request: &Request) -> bool {
        let answer = self.answer(request);
        let has_succeeded = answer.is_ok();
        self.client.respond(request, answer);
        match request.command.as_str() {
            // Breakpoints can only be placed once the project is built.
            "launch" if has_succeeded => self.client.event::<event::Initialized>(None),
            "configurationDone" if !has_succeeded && self.phase == Phase::Preparing => {
                self.end(None)
            }
            "terminate" if self.phase == Phase::Preparing => self.end(None),
            "disconnect" => return false,
            _ => {}
        }
        true
    }

    fn answer(&mut self, request: &Request) -> Result<Value> {
        let mut resume = |stride| {
            let dapts::NextArguments { thread_id, .. } = arguments(request)?;
            self.resume(thread_id as i64, stride)
        };
        let done = match request.command.as_str() {
            "continue" => {
                return resume(None).map(|()| json!({ "allThreadsContinued": false }));
            }
            "next" => resume(Some(Stride::Over)),
            "stepIn" => resume(Some(Stride::In)),
            "stepOut" => resume(Some(Stride::Out)),
            "initialize" => {
                let first = |key: &str| usize::from(request.arguments[key] != false);
                self.first = (first("linesStartAt1"), first("columnsStartAt1"));
                return Ok(json!(capabilities()));
            }
            "launch" => self.prepare(arguments(request)?),
            "configurationDone" => self.start(),
            "setBreakpoints" => return self.set_breakpoints(arguments(request)?),
            "setExceptionBreakpoints" => {
                let wanted: dapts::SetExceptionBreakpointsArguments = arguments(request)?;
                self.stops_at_errors = wanted.filters.iter().any(|filter| filter == ERRORS);
                Ok(())
            }
            "pause" => self.request_pause(),
            "threads" => return Ok(self.threads()),
            "stackTrace" => return self.stack_trace(&arguments(request)?),
            "scopes" => return self.scopes(&arguments(request)?),
            "variables" => return self.variables(&arguments(request)?),
            "evaluate" => return self.evaluate(&arguments(request)?),
            "terminate" | "disconnect" => {
                self.host.stop();
                Ok(())
            }
            command => Err(format!("gdts does not support `{command}`")),
        };
        done.map(|()| Value::Null)
    }

    fn prepare(&mut self, launch: Launch) -> Result<()> {
        if self.program.is_some() {
            return Err("a session runs one game".into());
        }
        let project = std::path::absolute(launch.project.as_deref().unwrap_or(".".as_ref()))
            .map_err(|cause| format!("`project` is no path: {cause}"))?;
        let mut program = self.host.build(&project)?;
        program.spell_root_as(&project);
        self.launch = Launch { project: Some(project), ..launch };
        self.program = Some(program);
        self.move_breakpoints();
        Ok(())
    }

    fn start(&mut self) -> Result<()> {
        if self.program.is_none() || self.phase != Phase::Preparing {
            return Err("there is no game that waits to be started".into());
        }
        let Launch { scene, args, .. } = &self.launch;
        let scene = scene.iter().filter(|scene| !scene.is_empty());
        let (arguments, spots) = (scene.chain(args).map(OsString::from).collect(), self.spots());
        self.link.start(self.host, &spots, arguments)?;
        self.phase = Phase::Running;
        Ok(())
    }

    fn end(&mut self, status: Option<i32>) {
        (self.phase, self.step, self.pause) = (Phase::Ended, None, None);
        self.stops.clear();
        self.link.disconnect();
        if let Some(status) = status {
            let exit_code = status.cast_unsigned().into();
            self.client.event::<event::Exited>(dapts::ExitedEvent { exit_code });
        }
        self.client.event::<event::Terminated>(Default::default());
    }

    fn set_breakpoints(&mut self, request: dapts::SetBreakpointsArguments) -> Result<Value> {
        let (file, first) = (request.source.path.ok_or("the source has no path")?, self.first.0);
        let wanted = request.breakpoints.into_iter().flatten();
        let wanted = wanted.map(|wanted| (wanted.line as usize + 1 - first, wanted));
        let placed = self.breakpoints.set(file.into(), wanted, self.program.as_ref());
        let placed: Vec<_> = placed.iter().map(|it| described(it, first)).collect();
        self.arm(MAIN_THREAD);
        Ok(json!({ "breakpoints": placed }))
    }

    fn move_breakpoints(&mut self) {
        let Some(program) = &self.program else { return };
        for moved in self.breakpoints.move_to(program) {
            self.client.event::<event::Breakpoint>(dapts::BreakpointEvent {
                breakpoint: described(moved, self.first.0),
                reason: dapts::BreakpointEventReason::Changed,
            });
        }
        self.arm(MAIN_THREAD);
    }

    fn built(&mut self, mut built: Box<Program>) {
        self.launch.project.iter().for_each(|project| built.spell_root_as(project));
        // A scene that is saved makes a build too, which is no reason to end a step.
        self.reloader.waiting =
            Some(built).filter(|built| self.program.as_ref().is_none_or(|it| !it.is_same(built)));
        if self.reloader.waiting.is_some() && !self.stops.is_empty() {
            self.client.say("The game takes the new code when it continues.");
        }
    }

    /// A stopped thread goes on in its old code, so its lines must stay the old ones until then.
    /// Returns whether the game has new code.
    fn reload(&mut self) -> bool {
        let is_held = !self.stops.is_empty() || self.step.as_ref().is_some_and(Step::is_short);
        let program = self.program.as_mut().filter(|_| !is_held);
        let has_swapped =
            program.is_some_and(|it| self.reloader.swap(it, &mut self.link, self.host));
        if has_swapped {
            self.step = None;
            self.move_breakpoints();
        }
        has_swapped
    }
}
