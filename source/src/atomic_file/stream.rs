//! Standard output, a pipe or a device. Its reader may keep a write waiting for ever.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, Sender};

use crate::interrupt;
use crate::text::folder_of;

const MOST_LINKS: usize = 40;

/// The number of the open file that a path such as `/dev/stdout` or `/dev/fd/3` leads to.
fn descriptor(path: &Path) -> Option<u32> {
    let descriptors = Path::new("/dev/fd").canonicalize().ok()?;
    let followed = |link: &std::path::PathBuf| Some(folder_of(link).join(link.read_link().ok()?));
    let mut links = std::iter::successors(Some(path.to_owned()), followed).take(MOST_LINKS);
    let entry =
        links.find(|link| folder_of(link).canonicalize().is_ok_and(|folder| folder == descriptors))?;
    entry.file_name()?.to_str()?.parse().ok()
}

pub fn is_standard_output(path: &Path) -> bool {
    path == Path::new("-") || descriptor(path) == Some(1)
}

/// Whether it is written to where it stands, and never replaced. So is a file that the shell has opened.
pub fn is_stream(path: &Path) -> bool {
    path == Path::new("-")
        || descriptor(path).is_some()
        || path.metadata().is_ok_and(|file| !file.is_file() && !file.is_dir())
}

fn open(path: &Path) -> io::Result<Box<dyn Write>> {
    match descriptor(path) {
        _ if is_standard_output(path) => Ok(Box::new(io::stdout())),
        Some(2) => Ok(Box::new(io::stderr())),
        _ => Ok(Box::new(File::options().append(true).open(path)?)),
    }
}

/// A thread of its own does the waiting, so that the user can stop it.
pub struct Stream {
    /// `None` after a wait was given up.
    parts: Option<Sender<Vec<u8>>>,
    answers: Receiver<io::Result<()>>,
}

/// For the writer, it is as if the reader had gone.
fn given_up() -> io::Error {
    io::Error::new(ErrorKind::BrokenPipe, "stopped while waiting for its reader")
}

impl Stream {
    pub fn open(path: &Path) -> io::Result<Self> {
        let (parts, waiting_parts) = mpsc::channel::<Vec<u8>>();
        let (answer, answers) = mpsc::channel();
        let path = path.to_owned();
        std::thread::Builder::new().name("reflexa-stream".to_owned()).spawn(move || {
            let mut writer = match open(&path) {
                Ok(writer) => writer,
                Err(cause) => return answer.send(Err(cause)),
            };
            answer.send(Ok(()))?;
            for part in waiting_parts {
                answer.send(writer.write_all(&part).and_then(|()| writer.flush()))?;
            }
            Ok(())
        })?;
        let mut stream = Self { parts: Some(parts), answers };
        stream.wait()?;
        Ok(stream)
    }

    pub fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        let parts = self.parts.as_ref().ok_or_else(given_up)?;
        parts.send(bytes.to_vec()).map_err(|_| given_up())?;
        self.wait()
    }

    fn wait(&mut self) -> io::Result<()> {
        interrupt::receive(&self.answers).unwrap_or_else(|| {
            self.parts = None;
            Err(given_up())
        })
    }
}
