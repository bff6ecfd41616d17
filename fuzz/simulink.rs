//! Any file gives a message that can be shown, or diagrams and an account. Seed it with models of each
//! format.

#![no_main]

use reflexa_import::Import;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match (Import { model: "nowhere/m.slx".into(), ..Import::default() }).convert(bytes) {
        Ok(imported) => assert!(!imported.files.is_empty() && !imported.account.to_string().is_empty()),
        Err(error) => assert!(!error.to_string().is_empty()),
    }
});
