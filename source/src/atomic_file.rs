//! A place to write to, where a file is only ever replaced by a whole new one.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// A file could not be written.
#[derive(Debug, thiserror::Error)]
#[error("cannot write {name}: {}", crate::text::describe(.cause))]
pub struct WriteError {
    name: String,
    cause: io::Error,
}

impl From<WriteError> for crate::Error {
    fn from(error: WriteError) -> Self {
        Self::new(error.to_string())
    }
}

impl WriteError {
    /// Whether the reader of a pipe has merely gone, as `head` does.
    pub fn is_closed_pipe(&self) -> bool {
        self.cause.kind() == io::ErrorKind::BrokenPipe
    }
}

/// Names the file in an error.
pub fn cannot_write(path: &Path) -> impl Fn(io::Error) -> WriteError {
    move |cause| {
        let name =
            if path == Path::new("-") { "to standard output".to_owned() } else { path.display().to_string() };
        WriteError { name, cause }
    }
}

/// Replaces a file by a whole new one, or leaves it as it was.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<(), WriteError> {
    let write = || {
        let mut destination = Destination::create(path)?;
        destination.write_all(bytes)?;
        destination.commit()
    };
    write().map_err(cannot_write(path))
}

pub enum Destination {
    /// Standard output, a pipe or a device.
    Stream(Box<dyn Write + Send>),
    /// A file beside the target, which is removed if it is never committed.
    Draft { file: NamedTempFile, target: PathBuf },
}

impl Destination {
    pub fn create(path: &Path) -> io::Result<Self> {
        if path == Path::new("-") {
            return Ok(Self::Stream(Box::new(io::stdout())));
        }
        let existing = fs::metadata(path).ok();
        if let Some(existing) = &existing {
            // A file that is read-only or held by a spreadsheet should fail now, not after the run.
            let opened = File::options().write(true).open(path)?;
            if !existing.is_file() {
                return Ok(Self::Stream(Box::new(opened)));
            }
        }
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let folder = crate::text::folder_of(&target);
        if !folder.is_dir() {
            return Err(io::Error::other(format!("there is no folder {}", folder.display())));
        }
        let file = tempfile::Builder::new()
            .prefix(".reflexa-")
            .suffix(".part")
            .make_in(folder, |path| File::create_new(path))?;
        if let Some(existing) = existing {
            file.as_file().set_permissions(existing.permissions())?;
        }
        Ok(Self::Draft { file, target })
    }

    pub fn is_stream(&self) -> bool {
        matches!(self, Self::Stream(_))
    }

    pub fn commit(self) -> io::Result<()> {
        match self {
            Self::Stream(mut stream) => stream.flush(),
            Self::Draft { file, target } => {
                file.as_file().sync_data()?;
                file.persist(target).map_err(|failure| failure.error)?;
                Ok(())
            }
        }
    }
}

impl Write for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Stream(stream) => stream.write(bytes),
            Self::Draft { file, .. } => file.as_file_mut().write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match self {
            Self::Stream(stream) => stream.flush(),
            Self::Draft { .. } => Ok(()),
        }
    }
}
