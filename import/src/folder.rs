//! Writes an import's files: all or none, and over nothing.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use reflexa_source::Error;
use reflexa_source::atomic_file::cannot_write;

pub fn refuse_existing(path: &Path) -> Result<(), Error> {
    if path.symlink_metadata().is_ok() {
        let help = "give another folder, or move the earlier import away".to_owned();
        return Err(Error::new(format!("{} is there already", path.display())).with_help(help));
    }
    Ok(())
}

pub fn write(folder: &Path, files: &[(String, String)]) -> Result<(), Error> {
    for (name, _) in files {
        refuse_existing(&folder.join(name))?;
    }
    fs::create_dir_all(folder).map_err(cannot_write(folder))?;
    let mut written: Vec<PathBuf> = Vec::new();
    for (name, text) in files {
        let path = folder.join(name);
        let outcome = File::create_new(&path).and_then(|mut file| {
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
