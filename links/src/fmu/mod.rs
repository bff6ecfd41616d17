//! A model as a co-simulation unit of the Functional Mock-up Interface 2.0.

mod description;
mod variables;

use std::io::{Cursor, Write};

use reflexa_runtime::{Error, Setup};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

pub use self::variables::{Causality, Scalar, scalars};
use crate::seal;

/// The file of the model among the unit's resources.
pub const MODEL: &str = "model.jsonl";

/// What the unit's folder of binaries is called for this system.
const PLATFORM: &str = if cfg!(windows) {
    "win64"
} else if cfg!(target_vendor = "apple") {
    "darwin64"
} else {
    "linux64"
};

/// Tells a model's description from any other's.
pub fn guid(sealed: &[u8]) -> String {
    format!("{{{:032x}}}", xxhash_rust::xxh3::xxh3_128(sealed))
}

/// A name that C could have.
fn identifier(name: &str) -> String {
    let start = if name.starts_with(|c: char| c.is_ascii_alphabetic()) { "" } else { "model_" };
    start.to_owned() + &name.replace(|c: char| !c.is_ascii_alphanumeric(), "_")
}

/// The unit's file. `library` is Reflexa's C library, which runs the model.
pub fn archive(setup: &Setup, name: &str, library: &[u8]) -> Result<Vec<u8>, Error> {
    let sealed = seal(setup)?;
    let identifier = identifier(name);
    let description = description::write(&setup.load()?, &identifier, &guid(&sealed))?;
    let files = [
        ("modelDescription.xml".to_owned(), description.as_bytes()),
        (format!("resources/{MODEL}"), &sealed),
        (format!("binaries/{PLATFORM}/{identifier}{}", std::env::consts::DLL_SUFFIX), library),
    ];
    let pack = || -> zip::result::ZipResult<Vec<u8>> {
        let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::Deflated);
        for (name, bytes) in files {
            archive.start_file(name, options.unix_permissions(0o755))?;
            archive.write_all(bytes)?;
        }
        Ok(archive.finish()?.into_inner())
    };
    pack().map_err(|cause| Error::new(format!("cannot pack the unit: {cause}")))
}
