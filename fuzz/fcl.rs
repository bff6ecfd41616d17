//! Any text is refused with a place in it, or gives rules that can be evaluated.

#![no_main]

use reflexa_runtime::blocks::fuzzy::{Options, Spikes, read};

libfuzzer_sys::fuzz_target!(|text: &str| {
    match read(text, Options { block: "", dialect: None, resolution: Some(16), spikes: Spikes::Kept }) {
        Ok(base) => {
            for input in [0.3, -7.0, 1e300, f64::NAN] {
                base.explain(&vec![input; base.inputs().len()]);
            }
        }
        Err(mistakes) => assert!(mistakes.iter().all(|mistake| text.get(mistake.span.clone()).is_some())),
    }
});
