//! `gdts lsp`: the converter's diagnostics and their fixes. All else is left to TypeScript's server.

mod connection;
mod documents;
mod protocol;

use std::collections::BTreeSet;
use std::sync::mpsc::TryRecvError;

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};

use super::Outcome;
use crate::failure::Result;
use documents::{Document, Documents};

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
    is_stale: bool,
    /// The failures that are not shown again while they last.
    reported: BTreeSet<String>,
}

pub fn run() -> Result<Outcome> {
    let (incoming, mut server) = (connection::listen(), Server::default());
    loop {
        // While keys are still coming, the text is out of date already.
        let next = match incoming.try_recv() {
            Err(TryRecvError::Empty) => server.refresh().map(|()| incoming.recv().ok())?,
            waiting => waiting.ok(),
        };
        match next {
            None => break,
            Some(Ok(Message::Notification(last))) if last.method == "exit" => break,
            Some(Ok(Message::Notification(notification))) if server.phase == Phase::Serving => {
                server.take(&notification)?;
            }
            Some(Ok(Message::Request(request))) => server.answer(request)?,
            Some(Ok(_)) => {}
            Some(Err(refusal)) => connection::send(refusal)?,
        }
    }
    server.refresh()?;
    Ok(if server.phase == Phase::ShutDown { Outcome::Success } else { Outcome::InputErrors })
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
                self.documents.open.insert(
                    uri.to_owned(),
                    Document { text: text.to_owned(), version, diagnostics: Vec::new() },
                );
            }
            ("textDocument/didClose", _) => {
                self.documents.open.remove(uri);
                self.notify(
                    "textDocument/publishDiagnostics",
                    json!({ "uri": uri, "diagnostics": [] }),
                )?;
            }
            ("textDocument/didSave" | "workspace/didChangeWatchedFiles", _) => {}
            _ => return Ok(()),
        }
        self.is_stale = true;
        Ok(())
    }

    fn refresh(&mut self) -> Result<()> {
        if !std::mem::take(&mut self.is_stale) {
            return Ok(());
        }
        let failures = self.documents.analyze();
        for failure in failures.difference(&self.reported) {
            let message = format!("gdts: {failure}");
            self.notify(
                "window/showMessage",
                json!({ "type": ERROR_MESSAGE, "message": message }),
            )?;
        }
        self.reported = failures;
        self.documents.open.iter().try_for_each(|(uri, document)| {
            let diagnostics: Value =
                document.diagnostics.iter().map(protocol::diagnostic).collect();
            self.notify(
                "textDocument/publishDiagnostics",
                json!({ "uri": uri, "version": document.version, "diagnostics": diagnostics }),
            )
        })
    }

    fn answer(&mut self, Request { id, method, params }: Request) -> Result<()> {
        self.refresh()?;
        let refused = |code: ErrorCode, message: &str| {
            Response::new_err(id.clone(), code as i32, message.to_owned())
        };
        let response = match (self.phase, method.as_str()) {
            (Phase::Starting, "initialize") => {
                self.phase = Phase::Serving;
                let capabilities = json!({
                    "textDocumentSync": { "openClose": true, "change": WHOLE_TEXT, "save": true },
                    "codeActionProvider": { "codeActionKinds": ["quickfix"] },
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
                self.phase = Phase::ShutDown;
                Response::new_ok(id, ())
            }
            (_, "textDocument/codeAction") => Response::new_ok(id, self.actions(&params)),
            _ => refused(ErrorCode::MethodNotFound, &format!("gdts has no {method}")),
        };
        connection::send(json!(response))
    }

    /// The fixes for all the diagnostics on the lines of a range.
    fn actions(&self, request: &Value) -> Vec<Value> {
        let uri = request["textDocument"]["uri"].as_str().unwrap_or_default();
        let Some(document) = self.documents.open.get(uri) else { return Vec::new() };
        let [first, last] =
            ["start", "end"].map(|end| request["range"][end]["line"].as_u64().unwrap_or_default());
        let near = document
            .diagnostics
            .iter()
            .filter(|found| (first..=last).contains(&(found.line as u64 - 1)));
        near.flat_map(|found| {
            found.fixes.iter().map(|fix| protocol::action(uri, &document.text, found, fix))
        })
        .collect()
    }
}
