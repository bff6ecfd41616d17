//! Actions and faces as behaviour markup, for SmartBody or as BML 1.0.

use reflexa_source::atomic_file::cannot_write;
use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use super::mapping::{Dialect, Mapping, NAMESPACES, brief};
use super::outlet::{EXPRESSIONS, Frame, Outlet, Sink, Values, Wants};
use super::stomp::Broker;
use super::{Monitor, Settings, address};
use crate::{Action, Error};
use reflexa_source::atomic_file::Destination;
use reflexa_source::text::describe;
use reflexa_source::text::xml::escape;

/// A face lasts a second, so one that is held is sent again before that.
const FACE_RESEND_SECONDS: f64 = 0.75;
const FACE_LOOK_SECONDS: f64 = 0.1;
const FACE_STEP: f64 = 0.1;
const RETRY: Duration = Duration::from_millis(500);

/// Where the markup goes; `None` while there is no connection.
enum Connection {
    Broker(String, Option<Broker>),
    File(PathBuf, Option<Destination>),
}

#[derive(Default)]
struct Face {
    wanted: [f64; 6],
    sent: [f64; 6],
    sent_at: f64,
}

struct Performer {
    mapping: Mapping,
    line: Connection,
    tried: Option<Instant>,
    faces: HashMap<String, Face>,
    /// SmartBody drops an id that is still in use, so each run counts from its own time of day.
    count: u128,
}

pub fn to_smartbody(target: &str, settings: &Settings, monitor: &Arc<Monitor>) -> Result<Outlet, Error> {
    let count = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
    open(Connection::Broker(address::with_host(target)?, None), count, settings, monitor)
}

pub fn to_bml(path: &Path, settings: &Settings, monitor: &Arc<Monitor>) -> Result<Outlet, Error> {
    // Opening a pipe waits for its reader.
    let is_pipe = path.metadata().is_ok_and(|file| !file.is_file() && !file.is_dir());
    let file = (!is_pipe).then(|| Destination::create(path)).transpose().map_err(cannot_write(path))?;
    monitor.be_well(if is_pipe { "waiting for a reader" } else { "writing" });
    open(Connection::File(path.to_owned(), file), 0, settings, monitor)
}

fn open(line: Connection, count: u128, settings: &Settings, monitor: &Arc<Monitor>) -> Result<Outlet, Error> {
    let performer = Performer {
        mapping: Mapping::open(settings.mapping.as_deref())?,
        line,
        tried: None,
        faces: HashMap::new(),
        count,
    };
    let wants =
        Wants { actions: true, values: Values::Body(None, EXPRESSIONS.to_vec()), every: FACE_LOOK_SECONDS };
    Outlet::open(wants, performer, settings, monitor)
}

impl Performer {
    fn dialect(&self) -> Dialect {
        if matches!(self.line, Connection::Broker(..)) { Dialect::SmartBody } else { Dialect::Bml }
    }

    fn hang_up(&mut self, cause: &io::Error, monitor: &Monitor) {
        match &mut self.line {
            Connection::Broker(_, broker) => *broker = None,
            Connection::File(_, file) => {
                if file.take().is_some_and(|file| !file.is_stream()) {
                    return monitor.fail(format!("cannot write: {}", describe(cause)));
                }
            }
        }
        monitor.be_unwell(format!("not connected: {}; trying again", describe(cause)));
    }

    fn send(&mut self, member: &str, time: f64, behaviours: &str, monitor: &Monitor) {
        self.count += 1;
        let (character, id) = (self.mapping.character(member), format!("reflexa{}", self.count));
        let sent = match &mut self.line {
            Connection::Broker(_, Some(broker)) => broker.speak(character, &id, behaviours),
            Connection::File(_, Some(file)) => {
                let start = format!(
                    r#"<bml {NAMESPACES} id="{id}" characterId="{}" composition="MERGE" reflexa:time="{time}">"#,
                    escape(character)
                );
                file.write_all(format!("{start}{behaviours}</bml>\n").as_bytes()).and_then(|()| file.flush())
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

    /// This is all there is to the face of a member with no body.
    fn make_face(&mut self, action: Action) {
        let named = action.words().find_map(|(_, word)| EXPRESSIONS.iter().position(|name| *name == word));
        let amount = action.values().find(|(name, _)| *name == "amount").map_or(1.0, |(_, amount)| amount[0]);
        let wanted = &mut self.faces.entry(action.member().to_owned()).or_default().wanted;
        *wanted = [0.0; 6];
        named.filter(|_| amount > 0.0).into_iter().for_each(|index| wanted[index] = amount.min(1.0));
    }

    fn show_face(&mut self, member: &str, time: f64, monitor: &Monitor) {
        let dialect = self.dialect();
        let Some(face) = self.faces.get_mut(member) else { return };
        let has_changed =
            face.wanted.iter().zip(face.sent).any(|(wanted, sent)| (wanted - sent).abs() >= FACE_STEP);
        if !has_changed && (0.0..FACE_RESEND_SECONDS).contains(&(time - face.sent_at)) {
            return;
        }
        let (now, before): (BTreeMap<_, _>, _) =
            (self.mapping.action_units(&face.wanted), self.mapping.action_units(&face.sent));
        (face.sent, face.sent_at) = (face.wanted, time);
        let shown = now.into_iter().filter(|(unit, amount)| amount.max(before[unit]) >= FACE_STEP / 2.0);
        let behaviour = |(unit, amount)| match (dialect, brief(amount)) {
            (Dialect::Bml, amount) => format!(
                r#"<ext:faceFacs id="au{unit}" au="{unit}" side="BOTH" amount="{amount}" start="0" end="1"/>"#
            ),
            (_, amount) if self.mapping.smartbody_units.contains(&unit) => {
                format!(r#"<face id="au{unit}" type="facs" au="{unit}" side="both" amount="{amount}"/>"#)
            }
            _ => String::new(),
        };
        let behaviours: String = shown.map(behaviour).collect();
        if !behaviours.is_empty() {
            self.send(member, time, &behaviours, monitor);
        }
    }
}

impl Sink for Performer {
    fn take(&mut self, frame: &Frame, monitor: &Monitor) {
        self.tend(monitor);
        for action in frame.actions() {
            if action.name() == "face" {
                self.make_face(action);
                self.show_face(action.member(), frame.time, monitor);
                continue;
            }
            match self.mapping.behaviours(action, self.dialect()) {
                Ok(behaviours) if behaviours.is_empty() => {}
                Ok(behaviours) => self.send(action.member(), frame.time, &behaviours, monitor),
                Err(why) => monitor.refuse(&why),
            }
        }
        for (index, member) in frame.model.members().enumerate().take_while(|_| frame.is_due) {
            if let Some(&wanted) = frame
                .values
                .as_chunks::<6>()
                .0
                .get(index)
                .filter(|face| face.iter().all(|amount| amount.is_finite()))
            {
                self.faces.entry(member.to_owned()).or_default().wanted = wanted;
            }
            self.show_face(member, frame.time, monitor);
        }
    }

    fn tend(&mut self, monitor: &Monitor) {
        let may_try = self.tried.is_none_or(|tried| tried.elapsed() >= RETRY) && !monitor.has_failed();
        let outcome = match &mut self.line {
            Connection::Broker(_, Some(broker)) => broker.check().map(|()| false),
            Connection::Broker(target, broker) if may_try => {
                Broker::connect(target).map(|new| broker.replace(new).is_none())
            }
            Connection::File(path, file @ None) if may_try => {
                Destination::create(path).map(|new| file.replace(new).is_none())
            }
            _ => return,
        };
        match outcome {
            Ok(false) => {}
            Ok(true) => monitor.be_well("connected"),
            Err(cause) => {
                self.tried = Some(Instant::now());
                self.hang_up(&cause, monitor);
            }
        }
    }

    fn close(&mut self, monitor: &Monitor) {
        match &mut self.line {
            Connection::Broker(_, broker) => broker.take().into_iter().for_each(Broker::disconnect),
            Connection::File(_, file) => {
                if let Some(Err(cause)) = file.take().map(Destination::commit) {
                    monitor.fail(format!("cannot write: {}", describe(&cause)));
                }
            }
        }
    }
}
