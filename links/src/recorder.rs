//! Writes a recording as the run goes, on a thread of its own.

use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, bounded};
use reflexa_runtime::Error;
use reflexa_runtime::replay::{Note, RecordingWriter, Tracing};
use reflexa_source::atomic_file::{Destination, cannot_write};
use reflexa_source::text::describe;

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
        let destination = Destination::create(path).map_err(cannot_write(path))?;
        let trace = settings.trace.clone();
        let (notes, inbox) = bounded(QUEUED_NOTES);
        monitor.work(move |monitor| {
            if let Err(cause) = record(Shown(destination), trace, &inbox, monitor) {
                monitor.fail(format!("cannot write: {}", describe(&cause)));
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

fn record(mut file: Shown, trace: Tracing, notes: &Receiver<Note>, monitor: &Monitor) -> io::Result<()> {
    let mut writer = RecordingWriter::new(BufWriter::new(&mut file), trace);
    let mut has_started = false;
    let mut has_steps = false;
    let mut flushed = Instant::now();
    loop {
        match notes.recv_timeout(FLUSH_EVERY / 4) {
            Ok(note) => {
                has_steps |= note.step() > 0;
                monitor.pass(writer.write(note)? as u64);
                if !has_started {
                    monitor.be_well("recording");
                    has_started = true;
                }
            }
            Err(RecvTimeoutError::Timeout) if !monitor.is_closed() => {}
            Err(_) => break,
        }
        if has_started && flushed.elapsed() >= FLUSH_EVERY {
            writer.flush()?;
            flushed = Instant::now();
        }
    }
    // An older recording is worth more than one of no steps.
    if !has_steps {
        return Ok(());
    }
    writer.finish(!monitor.has_failed())?;
    if !monitor.has_failed() {
        file.0.commit()?;
        monitor.be_well("ended");
    }
    Ok(())
}

/// A file that takes its name at the first flush, when it has a whole header.
struct Shown(Destination);

impl Write for Shown {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()?;
        self.0.show()
    }
}
