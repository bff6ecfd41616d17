//! Any formula gives a message that can be shown, or a diagram that steps.

#![no_main]

use reflexa_runtime::{Setup, Simulation};

libfuzzer_sys::fuzz_target!(|formula: &str| {
    let text = format!(
        "params = {{ a = 2, v = [1, 2, 3], m = [[1, 2], [3, 4]] }}\n\
         blocks.t.type = 'timer'\n\
         blocks.t.start = 1\n\
         outputs.y = '''{formula}'''"
    );
    match Setup::from_text(text).load().and_then(|model| Simulation::new(&model)) {
        Ok(mut simulation) => simulation.step().unwrap(),
        Err(error) => assert!(!error.to_string().is_empty()),
    }
});
