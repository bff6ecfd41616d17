//! Actions as JSON Lines.

use std::io::{self, Write};
use std::path::Path;

use super::file::Destination;
use super::{BUFFER_BYTES, WriteError, push_number, spill};
use crate::{Action, Batch};

/// Writes a line for each action. A file that is there already stays as it was until [`finish`](Self::finish).
pub struct EventWriter {
    path: Box<Path>,
    destination: Destination,
    text: Vec<u8>,
}

impl EventWriter {
    /// Starts a file; `-` is standard output.
    pub fn create(path: impl AsRef<Path>) -> Result<Self, WriteError> {
        let path = path.as_ref();
        Ok(Self {
            path: path.into(),
            destination: Destination::create(path).map_err(WriteError::at(path))?,
            text: Vec::new(),
        })
    }

    /// Adds the actions of a batch.
    pub fn write(&mut self, batch: &Batch) -> Result<(), WriteError> {
        let least = if self.destination.is_stream() { 1 } else { BUFFER_BYTES };
        let written = batch.actions().try_for_each(|action| {
            push_line(&mut self.text, action)?;
            spill(&mut self.text, &mut self.destination, BUFFER_BYTES)
        });
        written
            .and_then(|()| spill(&mut self.text, &mut self.destination, least))
            .map_err(WriteError::at(&self.path))
    }

    /// Completes the file and puts it in its place.
    pub fn finish(mut self) -> Result<(), WriteError> {
        let written = spill(&mut self.text, &mut self.destination, 1);
        written.and_then(|()| self.destination.commit()).map_err(WriteError::at(&self.path))
    }
}

fn push_line(text: &mut Vec<u8>, action: Action) -> io::Result<()> {
    let push_key = |text: &mut Vec<u8>, key: &str| {
        text.push(b',');
        serde_json::to_writer(&mut *text, key).map(|()| text.push(b':'))
    };
    write!(text, "{{\"time\":{}", action.time())?;
    for (key, word) in
        [("member", action.member()), ("action", action.name())].into_iter().chain(action.words())
    {
        push_key(text, key)?;
        serde_json::to_writer(&mut *text, word)?;
    }
    for (key, values) in action.values() {
        push_key(text, key)?;
        let is_list = values.len() > 1;
        for (index, &value) in values.iter().enumerate() {
            text.extend(is_list.then_some(if index == 0 { b'[' } else { b',' }));
            // JSON has no NaN or infinity.
            if value.is_finite() { push_number(text, value) } else { text.extend(b"null") }
        }
        text.extend(is_list.then_some(b']'));
    }
    text.extend(b"}\n");
    Ok(())
}
