//! A new file beside the one that it is to replace.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

use crate::text::folder_of;

pub struct Draft {
    file: File,
    target: PathBuf,
    /// Its own name, until it is shown. It is removed if it never is.
    hidden: Option<TempPath>,
    /// The older file, once this one is shown in its place.
    set_aside: Option<TempPath>,
}

/// Calls `make` with a hidden name beside the target.
fn beside<T>(
    target: &Path,
    ending: &str,
    make: impl FnMut(&Path) -> io::Result<T>,
) -> io::Result<NamedTempFile<T>> {
    tempfile::Builder::new().prefix(".reflexa-").suffix(ending).make_in(folder_of(target), make)
}

impl Draft {
    pub fn create(path: &Path) -> io::Result<Self> {
        let existing = fs::metadata(path).ok();
        if existing.is_some() {
            // A file that is read-only or held by a spreadsheet should fail now, not after the run.
            File::options().write(true).open(path)?;
        }
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let folder = folder_of(&target);
        if !folder.is_dir() {
            return Err(io::Error::other(format!("there is no folder {}", folder.display())));
        }
        let (file, hidden) = beside(&target, ".part", |path| File::create_new(path))?.into_parts();
        if let Some(existing) = existing {
            file.set_permissions(existing.permissions())?;
        }
        Ok(Self { file, target, hidden: Some(hidden), set_aside: None })
    }

    pub fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.file.write_all(bytes)
    }

    pub fn show(&mut self) -> io::Result<()> {
        if self.hidden.is_some() && self.target.exists() {
            let older = beside(&self.target, ".old", |path| fs::rename(&self.target, path))?;
            self.set_aside = Some(older.into_temp_path());
        }
        self.take_place()
    }

    pub fn commit(mut self) -> io::Result<()> {
        self.file.sync_data()?;
        self.take_place()?;
        self.set_aside = None;
        Ok(())
    }

    fn take_place(&mut self) -> io::Result<()> {
        match self.hidden.take() {
            Some(hidden) => Ok(hidden.persist(&self.target)?),
            None => Ok(()),
        }
    }
}

/// The older file gets its name back, and what there is of this one stays beside it.
impl Drop for Draft {
    fn drop(&mut self) {
        let Some(older) = self.set_aside.take() else { return };
        _ = fs::rename(&self.target, self.target.with_added_extension("part"));
        if let Err(failure) = older.persist(&self.target) {
            _ = failure.path.keep();
        }
    }
}
