//! From bytes to text, TOML trees and CSV tables, each part with its place in the file.

pub mod csv;
pub mod encoding;
pub mod tree;
pub mod xml;

use std::io::Read;
use std::path::Path;

use crate::{Error, limits};

/// Reads a file that is within the limit on size.
pub fn read_limited(path: &Path) -> Result<Vec<u8>, Error> {
    let bytes = read_at_most(path, limits::FILE_BYTES + 1)?;
    check_size(&path.display().to_string(), bytes.len())?;
    Ok(bytes)
}

/// A table's text. A Parquet file is read as the CSV that has the same cells.
pub fn read_unlimited(path: &Path) -> Result<String, Error> {
    #[cfg(feature = "parquet")]
    if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("parquet")) {
        return crate::table::parquet::as_csv(path)
            .map_err(|cause| Error::new(format!("cannot read {}: {cause}", path.display())));
    }
    encoding::decode(&path.display().to_string(), read_at_most(path, u64::MAX)?).map(|(text, _)| text)
}

pub fn check_size(name: &str, bytes: usize) -> Result<(), Error> {
    if bytes as u64 > limits::FILE_BYTES {
        return Err(Error::new(format!(
            "{name} is over the limit of {} MiB for a file",
            limits::FILE_BYTES >> 20
        )));
    }
    Ok(())
}

fn read_at_most(path: &Path, most: u64) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    match std::fs::File::open(path).and_then(|file| file.take(most).read_to_end(&mut bytes)) {
        Ok(_) => Ok(bytes),
        Err(cause) => {
            let help = if cause.kind() == std::io::ErrorKind::NotFound { similar_file(path) } else { None };
            Err(Error::new(format!("cannot read {}: {}", path.display(), describe(&cause))).with_help(help))
        }
    }
}

fn similar_file(path: &Path) -> Option<String> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let names = std::fs::read_dir(folder)
        .ok()?
        .take(10_000)
        .filter_map(|entry| entry.ok()?.file_name().into_string().ok());
    let readable =
        names.filter(|name| [".toml", ".csv", ".tsv", ".fcl"].iter().any(|ending| name.ends_with(ending)));
    crate::suggest::suggestion(path.file_name()?.to_str()?, readable)
}

/// The system's words for an error, without its number.
pub fn describe(error: &std::io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or(&text).to_owned()
}
