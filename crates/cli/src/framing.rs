//! The messages of the language server's protocol and of the debugger's, which are framed alike.

use std::io::{BufRead, Read};

/// Passes over all that comes before a length, which is how it finds its way back after a wrong one.
pub fn body(input: &mut impl BufRead) -> Option<String> {
    let mut length = None;
    for line in input.by_ref().split(b'\n') {
        let line = String::from_utf8_lossy(&line.ok()?).to_lowercase();
        if let Some((_, stated)) = line.rsplit_once("content-length:") {
            length = stated.trim().parse().ok();
        } else if line.trim().is_empty() && length.is_some() {
            break;
        }
    }
    let mut bytes = Vec::new();
    input.take(length?).read_to_end(&mut bytes).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}
