//! What is sent to the editor.

use std::io::Write;
use std::sync::{Arc, Mutex, PoisonError};

use dapts::{IEvent, OutputEvent, OutputEventCategory, event};
use serde_json::{Value, json};

use crate::Result;

struct Channel {
    output: Box<dyn Write + Send>,
    sent: u64,
}

/// The editor's end of a session. Any thread may write to it.
#[derive(Clone)]
pub struct Client(Arc<Mutex<Channel>>);

impl Client {
    pub fn new(output: impl Write + Send + 'static) -> Self {
        Self(Arc::new(Mutex::new(Channel { output: Box::new(output), sent: 0 })))
    }

    /// Shows a line of gdts's own.
    pub fn say(&self, line: &str) {
        self.output(OutputEventCategory::Console, format!("{line}\n"));
    }

    /// Shows what the game has printed.
    pub fn print(&self, text: String, is_error: bool) {
        use OutputEventCategory::{Stderr, Stdout};
        self.output(if is_error { Stderr } else { Stdout }, text);
    }

    fn output(&self, category: OutputEventCategory, output: String) {
        let body = OutputEvent { category: Some(category), output, ..OutputEvent::default() };
        self.event::<event::Output>(body);
    }

    pub(crate) fn event<Kind: IEvent>(&self, body: Kind::Body) {
        self.send(json!({ "type": "event", "event": Kind::EVENT, "body": body }));
    }

    pub(crate) fn respond(&self, request: &dapts::Request, result: Result<Value>) {
        let mut response = match result {
            Ok(body) => json!({ "success": true, "body": body }),
            Err(message) => json!({ "success": false, "message": message, "body": {} }),
        };
        response["type"] = "response".into();
        response["request_seq"] = request.seq.into();
        response["command"] = request.command.as_str().into();
        self.send(response);
    }

    fn send(&self, mut message: Value) {
        let mut channel = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        channel.sent += 1;
        message["seq"] = channel.sent.into();
        if let Some(fields) = message.as_object_mut() {
            fields.retain(|_, field| !field.is_null());
        }
        let (text, output) = (message.to_string(), &mut channel.output);
        // An editor that has gone closes the input too, which ends the session.
        let _ = write!(output, "Content-Length: {}\r\n\r\n{text}", text.len())
            .and_then(|()| output.flush());
    }
}
