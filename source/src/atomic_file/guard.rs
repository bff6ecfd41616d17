//! Refuses an output before the work is done, if it could not be written or would destroy something.

use std::path::{Path, PathBuf};

use crate::text::{folder_of, has_ending};

/// A user's own work, and tables that we do not write.
const FOREIGN_ENDINGS: [&str; 15] = [
    "toml", "fcl", "fis", "slx", "mdl", "wav", "flac", "mp3", "ogg", "m4a", "aiff", "tsv", "xls", "xlsx",
    "ods",
];

pub fn check_folder(path: &Path) -> Result<(), String> {
    let folder = folder_of(path);
    if !folder.is_dir() {
        return Err(format!("cannot write {}: there is no folder {}", path.display(), folder.display()));
    }
    Ok(())
}

/// For a `writer` that takes any other ending.
pub fn refuse_foreign_ending(writer: &str, path: &Path) -> Result<(), String> {
    match FOREIGN_ENDINGS.iter().find(|ending| has_ending(path, ending)) {
        Some(ending) => {
            Err(format!("{writer} does not write .{ending} files; give {} another ending", path.display()))
        }
        None => Ok(()),
    }
}

/// The same for every way of writing one file's path. A file that is not there yet is known by its folder.
fn identity(path: &Path) -> PathBuf {
    let whole = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let by_folder = || Some(whole.parent()?.canonicalize().ok()?.join(whole.file_name()?));
    whole.canonicalize().ok().or_else(by_folder).unwrap_or(whole)
}

/// An output must not replace an input, nor another output. Each file comes with its flag.
pub fn refuse_shared_files(inputs: &[(&str, PathBuf)], outputs: &[(&str, PathBuf)]) -> Result<(), String> {
    for (index, (flag, path)) in outputs.iter().enumerate() {
        // Those two know their own endings.
        if !["-o", "--plot"].contains(flag) {
            refuse_foreign_ending(flag, path)?;
        }
        let is_device = path.metadata().is_ok_and(|file| !file.is_file());
        if is_device {
            continue;
        }
        let mut others = inputs.iter().filter(|(_, other)| other != Path::new("-")).chain(&outputs[..index]);
        if let Some((other, _)) = others.find(|(_, other)| identity(other) == identity(path)) {
            return Err(format!("{flag} and {other} are both {}; give each its own file", path.display()));
        }
    }
    Ok(())
}
