//! Recordings in memory, which also carry a model to another program.

use std::path::Path;
use std::sync::mpsc;

use reflexa_runtime::replay::{Log, Recording, RecordingWriter, Tracing};
use reflexa_runtime::{Error, Setup};

/// A setup with the text of all its files, to be loaded anywhere. It is a recording of no steps.
pub fn seal(setup: &Setup) -> Result<Vec<u8>, Error> {
    recorded(Log::new(setup.clone()), 0)
}

/// A log as the file of a run of so many steps.
pub fn recorded(mut log: Log, steps: u64) -> Result<Vec<u8>, Error> {
    let (sender, notes) = mpsc::channel();
    log.add_listener(steps, move |note| _ = sender.send(note));
    drop(log);
    let mut bytes = Vec::new();
    let mut writer = RecordingWriter::new(&mut bytes, Tracing::new(Vec::new(), None));
    let written = notes.into_iter().try_for_each(|note| writer.write(note).map(drop));
    written.and_then(|()| writer.finish(true)).map_err(|cause| Error::new(cause.to_string()))?;
    Ok(bytes)
}

pub fn unseal(path: &Path) -> Result<Setup, Error> {
    Ok(Recording::read(path, None)?.log.start().clone())
}
