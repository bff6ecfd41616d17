//! Writes several files: all or none, and over nothing.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use super::cannot_write;
use crate::Error;
use crate::text::folder_of;

pub fn refuse_existing(path: &Path) -> Result<(), Error> {
    if path.symlink_metadata().is_ok() {
        let help = "give another folder, or move the earlier files away".to_owned();
        return Err(Error::new(format!("{} is there already", path.display())).with_help(help));
    }
    Ok(())
}

pub fn write_new_files(folder: &Path, files: &[(String, String)]) -> Result<(), Error> {
    for (name, _) in files {
        refuse_existing(&folder.join(name))?;
    }
    let mut written: Vec<PathBuf> = Vec::new();
    for (name, text) in files {
        let path = folder.join(name);
        let created = fs::create_dir_all(folder_of(&path)).and_then(|()| File::create_new(&path));
        let outcome = created.and_then(|mut file| {
            written.push(path.clone());
            file.write_all(text.as_bytes())
        });
        if let Err(cause) = outcome {
            for path in written {
                _ = fs::remove_file(path);
            }
            return Err(cannot_write(&path)(cause).into());
        }
    }
    Ok(())
}
