//! Signals and actions as OSC messages.

use std::sync::Arc;

use percent_encoding::{CONTROLS, utf8_percent_encode};
use reflexa_runtime::{Action, Error, Model, is_absent};
use reflexa_source::document::names::whole_name;
use rosc::OscType;

use super::{Sender, escape, number, text};
use crate::outlet::{Frame, Outlet, Sink, Subscription};
use crate::probe::Selection;
use crate::{Monitor, Settings};

/// So that a receiver which starts late soon knows the cast.
const CAST_EVERY_SECONDS: f64 = 1.0;

/// Actions have a queue of their own, so that many signals cannot hold them up.
pub fn open_outlets(target: &str, settings: &Settings, monitor: &Arc<Monitor>) -> Result<Vec<Outlet>, Error> {
    let every = settings.trace.every.unwrap_or(0.0);
    let selection = Selection::Signals(settings.trace.signals.clone());
    let actions = Subscription { actions: true, signals: None, every };
    let signals = Subscription { actions: false, signals: Some(selection), every };
    let open = |subscription| {
        let output = Output { sender: Sender::open(target)?, cast_told: None };
        Outlet::open(subscription, output, settings, monitor)
    };
    monitor.be_well("sending");
    Ok(vec![open(actions)?, open(signals)?])
}

struct Output {
    sender: Sender,
    /// When the cast was last sent, and of which model.
    cast_told: Option<(f64, Model)>,
}

impl Output {
    /// An address must be ASCII. One that is not also goes as it is, for receivers that know it so; and then
    /// alone, since a strict receiver drops its whole bundle.
    fn send(&mut self, address: String, arguments: Vec<OscType>, monitor: &Monitor) {
        if address.is_ascii() {
            return self.sender.add(address, arguments, monitor);
        }
        self.sender.add(utf8_percent_encode(&address, CONTROLS).to_string(), arguments.clone(), monitor);
        self.sender.flush(monitor);
        self.sender.add(address, arguments, monitor);
        self.sender.flush(monitor);
    }

    fn send_cast_if_due(&mut self, frame: &Frame, monitor: &Monitor) {
        if let Some((time, model)) = &self.cast_told
            && model.is_same(&frame.model)
            && (0.0..CAST_EVERY_SECONDS).contains(&(frame.time - time))
        {
            return;
        }
        self.cast_told = Some((frame.time, frame.model.clone()));
        let count = OscType::Int(frame.model.members().len() as i32);
        for (member, index) in frame.model.members().zip(0..) {
            let arguments = vec![text(member), OscType::Int(index), count.clone()];
            self.sender.add("/reflexa/cast".to_owned(), arguments, monitor);
        }
    }

    fn send_action(&mut self, action: Action, monitor: &Monitor) {
        let mut arguments = Vec::new();
        for (name, word) in action.words() {
            arguments.extend([text(name), text(word)]);
        }
        for (name, values) in action.values() {
            for (index, &value) in values.iter().enumerate() {
                let name = if values.len() == 1 { text(name) } else { text(&format!("{name}[{index}]")) };
                arguments.extend([name, number(value)]);
            }
        }
        let address = format!("/reflexa/member/{}/action/{}", escape(action.member()), escape(action.name()));
        self.send(address, arguments, monitor);
    }

    /// One message for each signal, with all of its columns.
    fn send_signals(&mut self, frame: &Frame, monitor: &Monitor) {
        let signals: Vec<&[String]> = frame.columns.chunk_by(|a, b| whole_name(a) == whole_name(b)).collect();
        let rows = frame.values.chunks(frame.columns.len().max(1));
        for (member, mut row) in frame.model.members().zip(rows) {
            let member = escape(member);
            for columns in &signals {
                let values = row.split_off(..columns.len()).unwrap_or_default();
                if !values.iter().copied().all(is_absent) {
                    let address = format!("/reflexa/member/{member}/signal/{}", whole_name(&columns[0]));
                    self.send(address, values.iter().copied().map(number).collect(), monitor);
                }
            }
        }
    }
}

impl Sink for Output {
    fn take(&mut self, frame: &Frame, monitor: &Monitor) {
        self.sender.lead_with("/reflexa/time", vec![OscType::Double(frame.time)]);
        if frame.is_due {
            self.send_cast_if_due(frame, monitor);
        }
        for action in frame.actions() {
            self.send_action(action, monitor);
        }
        self.send_signals(frame, monitor);
        self.sender.flush(monitor);
    }
}
