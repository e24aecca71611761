//! `gdts lsp`: the converter's diagnostics and their fixes. All else is left to TypeScript's server.

mod documents;
mod protocol;

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};

use super::Outcome;
use crate::failure::{Failure, Result};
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

struct Server {
    connection: Connection,
    documents: Documents,
    is_stale: bool,
    /// A failure that is not shown again while it lasts.
    reported: Option<String>,
}

fn broken(cause: impl std::fmt::Display) -> Failure {
    Failure::Misuse(format!("the connection to the editor broke: {cause}"))
}

pub fn run() -> Result<Outcome> {
    let (connection, threads) = Connection::stdio();
    let capabilities = json!({
        "textDocumentSync": { "openClose": true, "change": WHOLE_TEXT, "save": true },
        "codeActionProvider": { "codeActionKinds": ["quickfix"] },
    });
    connection.initialize(capabilities).map_err(broken)?;
    let outcome =
        Server { connection, documents: Documents::default(), is_stale: false, reported: None }
            .serve()?;
    threads.join().map_err(broken)?;
    Ok(outcome)
}

impl Server {
    fn serve(mut self) -> Result<Outcome> {
        while let Ok(message) = self.connection.receiver.recv() {
            match message {
                Message::Request(request)
                    if self.connection.handle_shutdown(&request).map_err(broken)? =>
                {
                    return Ok(Outcome::Success);
                }
                Message::Request(request) => self.answer(request)?,
                Message::Notification(notification) => self.take(&notification)?,
                Message::Response(_) => {}
            }
            // While keys are still coming, the text is out of date already.
            if self.connection.receiver.is_empty() {
                self.refresh()?;
            }
        }
        Ok(Outcome::InputErrors)
    }

    fn notify(&self, method: &str, parameters: Value) -> Result<()> {
        self.connection
            .sender
            .send(Notification::new(method.to_owned(), parameters).into())
            .map_err(broken)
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
        let failure = self.documents.analyze().err().map(|failure| format!("gdts: {failure}"));
        if failure.is_some() && failure != self.reported {
            self.notify(
                "window/showMessage",
                json!({ "type": ERROR_MESSAGE, "message": failure }),
            )?;
        }
        self.reported = failure;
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
        let response = if method == "textDocument/codeAction" {
            self.refresh()?;
            Response::new_ok(id, self.actions(&params))
        } else {
            Response::new_err(id, ErrorCode::MethodNotFound as i32, format!("gdts has no {method}"))
        };
        self.connection.sender.send(response.into()).map_err(broken)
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
