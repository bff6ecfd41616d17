//! Writes a recording as the run goes, on a thread of its own.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, bounded};
use reflexa_runtime::Error;
use reflexa_runtime::replay::{Note, RecordingWriter};
use reflexa_source::atomic_file::cannot_write;

use crate::{Monitor, Settings};

const QUEUED_NOTES: usize = 1 << 16;
/// How much of a run a kill can cost.
const FLUSH_EVERY: Duration = Duration::from_millis(200);

/// The recording ends when its monitor is closed, or this is dropped.
pub struct Recorder {
    notes: Sender<Note>,
    monitor: Arc<Monitor>,
    is_paced: bool,
}

impl Recorder {
    pub fn create(path: &Path, settings: &Settings, monitor: &Arc<Monitor>) -> Result<Self, Error> {
        let file = File::options().write(true).create(true).truncate(false).open(path);
        let file = Overwritten { file: file.map_err(cannot_write(path))?, is_emptied: false };
        let writer = RecordingWriter::new(BufWriter::new(file), settings.trace.clone());
        let (notes, inbox) = bounded(QUEUED_NOTES);
        monitor.work(move |monitor| {
            if let Err(cause) = record(writer, &inbox, monitor) {
                monitor.fail(cause.to_string());
            }
        })?;
        Ok(Self { notes, monitor: monitor.clone(), is_paced: settings.is_paced })
    }

    pub fn send(&self, note: Note) {
        if self.monitor.is_closed() {
            return;
        }
        let step = note.step();
        if !self.is_paced {
            // If the thread has ended, it has said why.
            _ = self.notes.send(note);
        } else if self.notes.try_send(note).is_err() {
            // With a gap it would replay wrongly, so it ends here.
            self.monitor.fail(format!("the disk did not keep up, so the recording ends at step {step}"));
        }
    }
}

fn record(
    mut writer: RecordingWriter<impl Write>,
    notes: &Receiver<Note>,
    monitor: &Monitor,
) -> io::Result<()> {
    let mut has_started = false;
    let mut flushed = Instant::now();
    loop {
        match notes.recv_timeout(FLUSH_EVERY / 4) {
            Ok(note) => {
                monitor.pass(writer.write(note)? as u64);
                if !has_started {
                    monitor.be_well("recording");
                    has_started = true;
                }
            }
            Err(RecvTimeoutError::Timeout) if !monitor.is_closed() => {}
            Err(_) => break,
        }
        if flushed.elapsed() >= FLUSH_EVERY {
            writer.flush()?;
            flushed = Instant::now();
        }
    }
    if has_started {
        writer.finish(!monitor.has_failed())?;
    }
    if !monitor.has_failed() {
        monitor.be_well("ended");
    }
    Ok(())
}

/// A file that keeps what it holds until there is something to write, in case the run never starts.
struct Overwritten {
    file: File,
    is_emptied: bool,
}

impl Write for Overwritten {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !self.is_emptied && self.file.metadata()?.is_file() {
            self.file.set_len(0)?;
        }
        self.is_emptied = true;
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
