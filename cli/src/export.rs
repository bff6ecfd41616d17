//! `reflexa export`.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};

use reflexa_links::fmu;
use reflexa_runtime::Error;
use reflexa_source::atomic_file::write_file;
use reflexa_source::text::{describe, has_ending};

use crate::args::SetupArgs;
use crate::console::{self, Failure};

/// Names the library's file, where that is not beside the command.
const LIBRARY_VARIABLE: &str = "REFLEXA_C_LIBRARY";

pub fn export(diagram: &Path, output: &Path, args: &SetupArgs) -> Result<(), Failure> {
    if !has_ending(output, "fmu") {
        let error = Error::new(format!("cannot write {}: a unit's name must end in .fmu", output.display()));
        return Err(error.with_help("for a trace, use `reflexa run` with -o".to_owned()).into());
    }
    let setup = args.setup(diagram);
    console::show_problems(setup.load()?.warnings());
    let name = output.file_stem().unwrap_or_default().to_string_lossy();
    Ok(write_file(output, &fmu::archive(&setup, &name, &library()?)?)?)
}

fn library() -> Result<Vec<u8>, Error> {
    let name = format!("{DLL_PREFIX}reflexa_c{DLL_SUFFIX}");
    let beside = || std::env::current_exe().unwrap_or_default().with_file_name(&name);
    let path = std::env::var_os(LIBRARY_VARIABLE).map_or_else(beside, PathBuf::from);
    std::fs::read(&path).map_err(|cause| {
        let message =
            format!("a unit carries Reflexa's C library, but {}: {}", path.display(), describe(&cause));
        Error::new(message).with_help(format!(
            "in Reflexa's source, `cargo build --release -p reflexa-c` makes target/release/{name}; \
             put that beside this command, or name it in {LIBRARY_VARIABLE}"
        ))
    })
}
