//! Any bytes are a value or none, and what is written of a value reads back.

#![no_main]

// The decoder needs nothing else of its crate, which would bring all of gdts with it.
#[path = "../../crates/debugger/src/variant.rs"]
#[expect(dead_code)]
mod variant;

use variant::Value;

fn encoded(value: &Value) -> Vec<u8> {
    let mut bytes = Vec::new();
    value.encode(&mut bytes);
    bytes
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some(value) = Value::decode(bytes) {
        let written = encoded(&value);
        assert_eq!(Value::decode(&written).as_ref().map(encoded), Some(written));
    }
});
