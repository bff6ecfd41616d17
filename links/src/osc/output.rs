//! Signals and actions as OSC messages.

use std::sync::Arc;

use reflexa_runtime::{Action, Error, is_absent};

use super::{Sender, escape, number, text};
use crate::outlet::{Frame, Outlet, Sink, Subscription};
use crate::probe::Selection;
use crate::{Monitor, Settings};

/// Actions have a queue of their own, so that many signals cannot hold them up.
pub fn open_outlets(target: &str, settings: &Settings, monitor: &Arc<Monitor>) -> Result<Vec<Outlet>, Error> {
    let every = settings.trace.every.unwrap_or(0.0);
    let selection = Selection::Signals(settings.trace.signals.clone());
    let actions = Subscription { actions: true, signals: None, every };
    let signals = Subscription { actions: false, signals: Some(selection), every };
    let open = |subscription| Outlet::open(subscription, Output(Sender::open(target)?), settings, monitor);
    monitor.be_well("sending");
    Ok(vec![open(actions)?, open(signals)?])
}

struct Output(Sender);

impl Output {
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
        self.0.send(address, arguments, monitor);
    }

    /// One message for each signal, with all of its columns.
    fn send_signals(&mut self, frame: &Frame, monitor: &Monitor) {
        let signals: Vec<&[String]> = frame.columns.chunk_by(|a, b| signal_of(a) == signal_of(b)).collect();
        let rows = frame.values.chunks(frame.columns.len().max(1));
        for (member, mut row) in frame.model.members().zip(rows) {
            let member = escape(member);
            for columns in &signals {
                let values = row.split_off(..columns.len()).unwrap_or_default();
                if !values.iter().copied().all(is_absent) {
                    let address = format!("/reflexa/member/{member}/signal/{}", signal_of(&columns[0]));
                    self.0.send(address, values.iter().copied().map(number).collect(), monitor);
                }
            }
        }
    }
}

/// `brows` for `brows[0]`.
fn signal_of(column: &str) -> &str {
    column.split_once('[').map_or(column, |(signal, _)| signal)
}

impl Sink for Output {
    fn take(&mut self, frame: &Frame, monitor: &Monitor) {
        for action in frame.actions() {
            self.send_action(action, monitor);
        }
        self.send_signals(frame, monitor);
    }
}
