//! From bytes to text and TOML trees, each part with its place in the file.

pub mod csv;
pub mod encoding;
pub mod gzip;
pub mod tree;
pub mod xml;

use std::path::Path;

use crate::{Error, limits};

/// Reads a file that is within the limit on size.
pub fn read_limited(path: &Path) -> Result<Vec<u8>, Error> {
    let bytes = read_at_most(path, limits::FILE_BYTES + 1)?;
    check_size(&path.display().to_string(), bytes.len())?;
    Ok(bytes)
}

/// Reads a file of any size, such as a table.
pub(crate) fn read_unlimited(path: &Path) -> Result<Vec<u8>, Error> {
    read_at_most(path, u64::MAX)
}

/// Whether a file's name ends so, in any letter case, before any `.gz`.
pub fn has_ending(path: &Path, ending: &str) -> bool {
    let unpacked = if gzip::is_named_so(path) { &path.with_extension("") } else { path };
    unpacked.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending))
}

/// The items of a list, trimmed. A comma within brackets of any kind separates nothing.
pub fn split_list(list: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let separates = move |character| {
        match character {
            '[' | '{' | '(' => depth += 1,
            ']' | '}' | ')' => depth -= 1,
            _ => {}
        }
        character == ',' && depth == 0
    };
    list.split(separates).map(str::trim)
}

/// Such as `1 block` or `2,000 blocks`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", limits::grouped(count as u64), if count == 1 { "" } else { "s" })
}

/// The folder that a file is in, as a path that can be opened.
pub fn folder_of(path: &Path) -> &Path {
    match path.parent() {
        Some(folder) if !folder.as_os_str().is_empty() => folder,
        _ => Path::new("."),
    }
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
    gzip::read(path, most).map_err(|cause| {
        let help = if cause.kind() == std::io::ErrorKind::NotFound { similar_file(path) } else { None };
        Error::new(format!("cannot read {}: {}", path.display(), describe(&cause))).with_help(help)
    })
}

fn similar_file(path: &Path) -> Option<String> {
    const MOST_COMPARED: usize = 10_000;
    let entries = std::fs::read_dir(folder_of(path)).ok()?.take(MOST_COMPARED);
    let names = entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
    let endings = ["toml", "csv", "tsv", "fcl", "parquet", "xlsx", "xls", "ods"];
    let readable = names.filter(|name| endings.iter().any(|ending| has_ending(name.as_ref(), ending)));
    crate::suggest::suggestion(path.file_name()?.to_str()?, readable)
}

/// The system's words for an error, without its number.
pub fn describe(error: &std::io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or(&text).to_owned()
}
