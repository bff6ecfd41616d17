//! Where behaviour markup goes: a broker, a file or a pipe. One that breaks is tried again.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use reflexa_runtime::Error;
use reflexa_source::atomic_file::{Destination, cannot_write, is_standard_output, is_stream};
use reflexa_source::interrupt;
use reflexa_source::text::describe;
use reflexa_source::text::xml::escape;

use super::stomp::Broker;
use super::{BML_NAMESPACES, Dialect};
use crate::{Monitor, address};

const RETRY: Duration = Duration::from_millis(500);

/// Each is `None` while there is no connection.
enum Receiver {
    Broker { address: String, scope: String, broker: Option<Broker> },
    File { path: PathBuf, file: Option<Destination> },
}

pub struct Connection {
    receiver: Receiver,
    failed_at: Option<Instant>,
    last_id: u128,
}

impl Connection {
    pub fn to_broker(target: &str) -> Result<Self, Error> {
        // SmartBody and its tools all take their topic from this variable.
        let scope = std::env::var("VHMSG_SCOPE").ok().filter(|scope| !scope.is_empty());
        let scope = scope.unwrap_or_else(|| "DEFAULT_SCOPE".to_owned());
        Ok(Self {
            receiver: Receiver::Broker { address: address::with_host(target)?, scope, broker: None },
            failed_at: None,
            // SmartBody drops an id that is still in use, so each run counts from its own time of day.
            last_id: SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos(),
        })
    }

    pub fn to_file(path: &Path, monitor: &Monitor) -> Result<Self, Error> {
        // Opening a pipe waits for its reader, so that is left to the link's thread.
        let is_pipe = is_stream(path) && !is_standard_output(path);
        let file = if is_pipe { None } else { Some(Destination::create(path).map_err(cannot_write(path))?) };
        monitor.be_well(if is_pipe { "waiting for a reader" } else { "writing" });
        Ok(Self { receiver: Receiver::File { path: path.to_owned(), file }, failed_at: None, last_id: 0 })
    }

    pub fn dialect(&self) -> Dialect {
        match self.receiver {
            Receiver::Broker { .. } => Dialect::SmartBody,
            Receiver::File { .. } => Dialect::Bml,
        }
    }

    pub fn send(&mut self, character: &str, time: f64, behaviours: &str, monitor: &Monitor) {
        self.last_id += 1;
        let id = format!("reflexa{}", self.last_id);
        let sent = match &mut self.receiver {
            Receiver::Broker { broker: Some(broker), .. } => broker.speak(character, &id, behaviours),
            Receiver::File { file: Some(file), .. } => {
                let names = format!(r#"id="{id}" characterId="{}""#, escape(character));
                let timing = format!(r#"composition="MERGE" reflexa:time="{time}""#);
                let line = format!("<bml {BML_NAMESPACES} {names} {timing}>{behaviours}</bml>\n");
                file.write_all(line.as_bytes()).and_then(|()| file.flush())
            }
            _ => return monitor.lose(1),
        };
        match sent {
            Ok(()) => monitor.pass(1),
            Err(cause) => {
                monitor.lose(1);
                self.hang_up(&cause, monitor);
            }
        }
    }

    /// Notices a broker that has gone, and connects if it is time to try.
    pub fn tend(&mut self, monitor: &Monitor) {
        if let Err(cause) = self.check_or_connect(monitor) {
            self.failed_at = Some(Instant::now());
            self.hang_up(&cause, monitor);
        }
    }

    fn check_or_connect(&mut self, monitor: &Monitor) -> io::Result<()> {
        let may_try = self.failed_at.is_none_or(|then| then.elapsed() >= RETRY && !interrupt::is_raised())
            && !monitor.has_failed();
        match &mut self.receiver {
            Receiver::Broker { broker: Some(broker), .. } => return broker.check(),
            Receiver::Broker { address, scope, broker } if may_try => {
                *broker = Some(Broker::connect(address, scope)?)
            }
            Receiver::File { path, file: file @ None } if may_try => *file = Some(Destination::create(path)?),
            _ => return Ok(()),
        }
        monitor.be_well("connected");
        Ok(())
    }

    fn hang_up(&mut self, cause: &io::Error, monitor: &Monitor) {
        match &mut self.receiver {
            Receiver::Broker { broker, .. } => *broker = None,
            Receiver::File { file, .. } => {
                *file = None;
                // A pipe may get another reader, but a file with a gap is of no use.
                if cause.kind() != io::ErrorKind::BrokenPipe {
                    return monitor.fail(format!("cannot write: {}", describe(cause)));
                }
            }
        }
        monitor.be_unwell(format!("not connected: {}; trying again", describe(cause)));
    }

    pub fn close(&mut self, monitor: &Monitor) {
        match &mut self.receiver {
            Receiver::Broker { broker, .. } => {
                if let Some(broker) = broker.take() {
                    broker.disconnect();
                }
            }
            Receiver::File { file, .. } => {
                if let Some(Err(cause)) = file.take().map(Destination::commit) {
                    monitor.fail(format!("cannot write: {}", describe(&cause)));
                }
            }
        }
    }
}
