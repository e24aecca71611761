//! `gdts lsp`: diagnostics and their fixes, and what scenes know. All else is left to TypeScript's server.

mod answers;
mod connection;
mod documents;
mod priority;
mod project;
mod protocol;
mod scenes;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ops::BitOr;
use std::path::PathBuf;
use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};

use super::Outcome;
use crate::failure::Result;
use crate::outputs;
use answers::KEEP_COPIES;
use connection::Incoming;
use documents::{Document, Documents};
use project::Moment;

/// Editors add these when they start a server.
#[derive(clap::Args)]
pub struct Arguments {
    #[arg(long, hide = true)]
    stdio: bool,
    #[arg(long = "clientProcessId", hide = true)]
    client_process_id: Option<u32>,
}

const WHOLE_TEXT: u8 = 1;
const ERROR_MESSAGE: u8 = 1;

/// After so long without a message, the user has stopped typing.
const PAUSE: Duration = Duration::from_millis(300);

#[derive(Clone, Copy, Default, PartialEq)]
enum Phase {
    #[default]
    Starting,
    Serving,
    ShutDown,
}

#[derive(Default)]
struct Server {
    phase: Phase,
    documents: Documents,
    /// The editor has sent a text or a save, and has had no diagnostics since.
    is_owing: bool,
    /// The snapshots are newer than the diagnostics.
    is_stale: bool,
    /// The diagnostics that the editor has, by URI.
    published: BTreeMap<String, Vec<Value>>,
    /// The failures that are not shown again while they last.
    reported: BTreeSet<String>,
    /// The root, the path and the bytes of each scene that a rename was offered for, by its URI.
    offered: BTreeMap<String, (PathBuf, String, Vec<u8>)>,
}

pub fn run() -> Result<Outcome> {
    let (incoming, mut server) = (connection::listen(), Server::default());
    let mut queue = VecDeque::new();
    loop {
        queue.extend(incoming.try_iter());
        // While keys are still coming, the text is out of date already.
        let Some(next) = queue.pop_front() else {
            server.publish(Moment::Typing)?;
            match incoming.recv_timeout(PAUSE) {
                Ok(next) => queue.push_back(next),
                Err(RecvTimeoutError::Timeout) => server.publish(Moment::Pause)?,
                Err(RecvTimeoutError::Disconnected) => break,
            }
            continue;
        };
        match next {
            Ok(Message::Notification(last)) if last.method == "exit" => break,
            Ok(Message::Notification(notification)) if server.phase == Phase::Serving => {
                server.take(&notification)?;
            }
            Ok(Message::Request(request)) if queue.iter().any(|later| cancels(later, &request)) => {
                let code = ErrorCode::RequestCanceled as i32;
                connection::send(json!(Response::new_err(request.id, code, "cancelled".into())))?;
            }
            Ok(Message::Request(request)) => server.answer(request)?,
            Ok(_) => {}
            Err(refusal) => connection::send(refusal)?,
        }
    }
    server.publish(Moment::End)?;
    Ok(if server.phase == Phase::ShutDown { Outcome::Success } else { Outcome::InputErrors })
}

fn cancels(message: &Incoming, request: &Request) -> bool {
    matches!(message, Ok(Message::Notification(Notification { method, params }))
        if method == "$/cancelRequest" && params["id"] == json!(request.id))
}

impl Server {
    fn notify(&self, method: &str, parameters: Value) -> Result<()> {
        connection::send(json!(Notification::new(method.to_owned(), parameters)))
    }

    fn take(&mut self, Notification { method, params }: &Notification) -> Result<()> {
        let named = &params["textDocument"];
        let uri = named["uri"].as_str().unwrap_or_default();
        let changed = params["contentChanges"].as_array().and_then(|changes| changes.last());
        match (method.as_str(), changed.unwrap_or(named)["text"].as_str()) {
            ("textDocument/didOpen" | "textDocument/didChange", Some(text)) => {
                let version = named["version"].as_i64().unwrap_or_default();
                let document = Document { text: text.to_owned(), version };
                self.documents.must_read |=
                    self.documents.open.insert(uri.to_owned(), document).is_none();
                self.documents.has_edits = true;
            }
            ("textDocument/didClose", _) => {
                self.documents.open.remove(uri);
                self.documents.must_read = true;
                self.published.remove(uri);
                self.notify(
                    "textDocument/publishDiagnostics",
                    json!({ "uri": uri, "diagnostics": [] }),
                )?;
            }
            ("textDocument/didSave" | "workspace/didChangeWatchedFiles", _) => {
                self.documents.must_read = true
            }
            _ => return Ok(()),
        }
        self.is_owing = true;
        Ok(())
    }

    fn publish(&mut self, moment: Moment) -> Result<()> {
        if self.phase != Phase::Serving {
            return Ok(());
        }
        let is_stale = self.documents.update() | std::mem::take(&mut self.is_stale);
        let Documents { open, projects, .. } = &mut self.documents;
        let checked = projects.values_mut().map(|project| project.check_scenes(moment));
        if !checked.fold(is_stale, BitOr::bitor) {
            return Ok(());
        }
        let mut all: BTreeMap<_, _> = open.keys().map(|uri| (uri.clone(), Vec::new())).collect();
        for project in projects.values_mut() {
            project.analyze();
            all.extend(project.published());
        }

        for failure in self.documents.failures.difference(&self.reported) {
            let message = format!("gdts: {failure}");
            self.notify(
                "window/showMessage",
                json!({ "type": ERROR_MESSAGE, "message": message }),
            )?;
        }
        self.reported.clone_from(&self.documents.failures);
        let (open, is_owing) = (&self.documents.open, std::mem::take(&mut self.is_owing));
        let others: BTreeSet<_> = all
            .keys()
            .chain(self.published.keys())
            .filter(|uri| !open.contains_key(*uri))
            .collect();
        for uri in open.keys().chain(others) {
            let (now, document) = (all.get(uri), open.get(uri));
            if now != self.published.get(uri) || is_owing && document.is_some() {
                let mut parameters =
                    json!({ "uri": uri, "diagnostics": now.map_or([].as_slice(), Vec::as_slice) });
                document
                    .into_iter()
                    .for_each(|document| parameters["version"] = document.version.into());
                self.notify("textDocument/publishDiagnostics", parameters)?;
            }
        }
        self.published = all;
        Ok(())
    }

    fn answer(&mut self, Request { id, method, params }: Request) -> Result<()> {
        let refused = |code: ErrorCode, message: &str| {
            Response::new_err(id.clone(), code as i32, message.to_owned())
        };
        let response = match (self.phase, method.as_str()) {
            (Phase::Starting, "initialize") => {
                self.phase = Phase::Serving;
                let capabilities = json!({
                    "textDocumentSync": { "openClose": true, "change": WHOLE_TEXT, "save": true },
                    "codeActionProvider": { "codeActionKinds": ["quickfix"] },
                    "completionProvider": { "triggerCharacters": ["\"", "'", "/", "$", "%"] },
                    "definitionProvider": true,
                    "executeCommandProvider": { "commands": [KEEP_COPIES] },
                });
                Response::new_ok(id, json!({ "capabilities": capabilities }))
            }
            (Phase::Starting, _) => {
                refused(ErrorCode::ServerNotInitialized, "`initialize` comes first")
            }
            (Phase::ShutDown, _) => {
                refused(ErrorCode::InvalidRequest, "the server has been shut down")
            }
            (_, "initialize") => {
                refused(ErrorCode::InvalidRequest, "the server is initialized already")
            }
            (_, "shutdown") => {
                self.publish(Moment::End)?;
                self.phase = Phase::ShutDown;
                Response::new_ok(id, ())
            }
            (_, "textDocument/codeAction") => {
                self.publish(Moment::Typing)?;
                Response::new_ok(id, self.actions(&params).unwrap_or_default())
            }
            (_, "textDocument/completion" | "textDocument/definition") => {
                self.is_stale |= self.documents.update();
                Response::new_ok(id, self.at_position(&method, &params).unwrap_or(json!([])))
            }
            (_, "workspace/executeCommand") if params["command"] == KEEP_COPIES => {
                match self.keep_copies(&params["arguments"]) {
                    Ok(()) => Response::new_ok(id, ()),
                    Err(failure) => refused(ErrorCode::RequestFailed, &failure.to_string()),
                }
            }
            _ => refused(ErrorCode::MethodNotFound, &format!("gdts has no {method}")),
        };
        connection::send(json!(response))
    }

    fn at_position(&self, method: &str, request: &Value) -> Option<Value> {
        let uri = request["textDocument"]["uri"].as_str()?;
        let (project, path) = self.documents.find(uri)?;
        let offset = protocol::offset(&self.documents.open.get(uri)?.text, &request["position"])?;
        Some(if method.ends_with("completion") {
            project.completions(path, offset)
        } else {
            project.definitions(path, offset)
        })
    }

    fn actions(&mut self, request: &Value) -> Option<Vec<Value>> {
        let uri = request["textDocument"]["uri"].as_str()?;
        let (project, path) = self.documents.find(uri)?;
        let [first, last] = ["start", "end"].map(|end| {
            (request["range"][end]["line"].as_u64().unwrap_or_default() as usize).saturating_add(1)
        });
        let mut edited = Vec::new();
        let actions =
            project.actions(path, &self.documents.open.get(uri)?.text, first..=last, &mut edited);
        // By the time that the editor asks for the copies, it may have saved its edits.
        for scene in BTreeSet::from_iter(edited) {
            if let Ok(Some(bytes)) = project.workspace.existing(&scene) {
                self.offered.insert(
                    project.uri(&scene),
                    (project.workspace.root().to_owned(), scene, bytes),
                );
            }
        }
        Some(actions)
    }

    fn keep_copies(&mut self, uris: &Value) -> Result<()> {
        let uris = uris.as_array().into_iter().flatten().filter_map(Value::as_str);
        for (root, path, bytes) in uris.filter_map(|uri| self.offered.remove(uri)) {
            if let Some(project) = self.documents.projects.get(&root) {
                let _lock = project.workspace.lock()?;
                outputs::back_up(&project.workspace, &path, &bytes)?;
            }
        }
        Ok(())
    }
}
