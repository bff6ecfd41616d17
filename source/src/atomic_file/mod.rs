//! A place to write to, where a file is only ever replaced by a whole new one.

mod draft;
mod guard;
mod new_files;
mod stream;

use std::io::{self, Write};
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;

use self::draft::Draft;
pub use self::guard::{check_folder, refuse_foreign_ending, refuse_shared_files};
pub use self::new_files::{refuse_existing, write_new_files};
use self::stream::Stream;
pub use self::stream::{is_standard_output, is_stream};
use crate::text::gzip;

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

enum Sink {
    Stream(Stream),
    Draft(Draft),
}

/// Standard output for `-`, a pipe, a device, or the draft of a file. A name that ends in `.gz` has it
/// compressed.
pub struct Destination {
    sink: Sink,
    /// It collects what it has compressed, which is then passed on to the sink.
    packer: Option<Box<GzEncoder<Vec<u8>>>>,
}

impl Destination {
    /// For a pipe, this waits for its reader.
    pub fn create(path: &Path) -> io::Result<Self> {
        let sink = if is_stream(path) {
            Sink::Stream(Stream::open(path)?)
        } else {
            Sink::Draft(Draft::create(path)?)
        };
        let packer =
            gzip::is_named_so(path).then(|| Box::new(GzEncoder::new(Vec::new(), Compression::default())));
        Ok(Self { sink, packer })
    }

    pub fn is_stream(&self) -> bool {
        matches!(self.sink, Sink::Stream(_))
    }

    /// Has a file grow under its own name from now on, so that it outlasts a kill. The older file is kept
    /// aside, and comes back unless this one is committed.
    pub fn show(&mut self) -> io::Result<()> {
        match &mut self.sink {
            Sink::Stream(_) => Ok(()),
            Sink::Draft(draft) => draft.show(),
        }
    }

    pub fn commit(mut self) -> io::Result<()> {
        if let Some(packer) = self.packer.take() {
            self.sink.write_all(&packer.finish()?)?;
        }
        match self.sink {
            Sink::Stream(_) => Ok(()),
            Sink::Draft(draft) => draft.commit(),
        }
    }

    fn pass_on_packed(&mut self) -> io::Result<()> {
        match &mut self.packer {
            Some(packer) if !packer.get_ref().is_empty() => {
                self.sink.write_all(&std::mem::take(packer.get_mut()))
            }
            _ => Ok(()),
        }
    }
}

impl Sink {
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        match self {
            Self::Stream(stream) => stream.write_all(bytes),
            Self::Draft(draft) => draft.write_all(bytes),
        }
    }
}

impl Write for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match &mut self.packer {
            Some(packer) => packer.write_all(bytes)?,
            None => self.sink.write_all(bytes)?,
        }
        self.pass_on_packed()?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        if let Some(packer) = &mut self.packer {
            packer.flush()?;
        }
        self.pass_on_packed()
    }
}
