//! The protocol's messages on standard input and output.
//!
//! `lsp_server`'s own reader ends at the first message that it cannot parse, and hides those that wait.

use std::io::{self, Write};
use std::sync::mpsc::{self, Receiver};

use lsp_server::{ErrorCode, Message};
use serde_json::{Value, json};

use crate::failure::{Failure, Result};
use crate::framing;

/// A message, or the answer to what is none.
pub type Incoming = std::result::Result<Message, Value>;

/// Reads ahead until the input ends.
pub fn listen() -> Receiver<Incoming> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        std::iter::from_fn(|| framing::body(&mut input))
            .all(|body| sender.send(parse(&body)).is_ok())
    });
    receiver
}

/// An editor's buffer may hold half a surrogate pair, which JSON can spell and Rust cannot hold.
/// Its stand-in is one UTF-16 unit long too, so positions stay right.
fn without_lone_surrogates(body: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let (mut mended, mut rest) = (String::new(), body);
    while let Some(at) = rest.find('\\') {
        let escape = &rest[at..];
        let (length, is_lone) = match (unit(escape), escape.get(6..).and_then(unit)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => (12, false),
            (Some(0xd800..0xe000), _) => (6, true),
            _ => (if escape.starts_with("\\\\") { 2 } else { 1 }, false),
        };
        mended.extend([&rest[..at], if is_lone { "\u{fffd}" } else { &escape[..length] }]);
        rest = &escape[length..];
    }
    mended + rest
}

fn parse(body: &str) -> Incoming {
    let refusal = |id: &Value, code: ErrorCode, cause: serde_json::Error| json!({ "id": id, "error": { "code": code as i32, "message": cause.to_string() } });
    let value: Value = serde_json::from_str(&without_lone_surrogates(body))
        .map_err(|cause| refusal(&Value::Null, ErrorCode::ParseError, cause))?;
    let id = value["id"].clone();
    serde_json::from_value(value).map_err(|cause| refusal(&id, ErrorCode::InvalidRequest, cause))
}

pub fn send(mut message: Value) -> Result<()> {
    message["jsonrpc"] = "2.0".into();
    let (text, mut output) = (message.to_string(), io::stdout().lock());
    write!(output, "Content-Length: {}\r\n\r\n{text}", text.len())
        .and_then(|()| output.flush())
        .map_err(|cause| Failure::Misuse(format!("the connection to the editor broke: {cause}")))
}
