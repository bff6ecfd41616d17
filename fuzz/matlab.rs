//! Any script, and any MAT-file, leaves a model with values for its variables or with their names.

#![no_main]

use reflexa_import::Import;

const MODEL: &str = "Model {\nSolver FixedStepDiscrete\nSystem {\nBlock {\nBlockType Constant\nValue a\n}\n\
    }\n}";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let ending = if bytes.starts_with(b"\0\x01IM") { "mat" } else { "m" };
    let path = std::env::temp_dir().join(format!("reflexa-fuzz-{}.{ending}", std::process::id()));
    std::fs::write(&path, bytes).unwrap();
    let import = Import { model: "nowhere/m.mdl".into(), workspaces: vec![path], params: Vec::new() };
    match import.convert(MODEL.as_bytes()) {
        Ok(imported) => assert!(!imported.files.is_empty()),
        Err(error) => assert!(!error.to_string().is_empty()),
    }
});
