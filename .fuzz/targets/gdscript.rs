//! Any text is a script, or has an error at a place in that text.

#![no_main]

libfuzzer_sys::fuzz_target!(|source: &str| {
    if let Err(error) = gdts_gd_front::parse(source) {
        let place = error.span.start as usize..error.span.end as usize;
        assert!(source.get(place).is_some(), "{error:?}");
    }
});
