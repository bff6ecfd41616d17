//! Signals and actions as OSC messages.

use std::sync::Arc;

use rosc::OscType;

use super::address::{Target, escape, text};
use super::outlet::{Frame, Outlet, Sink, Values, Wants};
use super::{Monitor, Settings};
use crate::Error;

/// Actions have a queue of their own, so that many signals cannot hold them up.
pub fn open(target: &str, settings: &Settings, monitor: &Arc<Monitor>) -> Result<Vec<Outlet>, Error> {
    let signals = Values::Signals(settings.trace.signals.clone());
    let outlet = |(actions, values)| {
        let wants = Wants { actions, values, every: settings.trace.every.unwrap_or(0.0) };
        Outlet::open(wants, Sender(Target::open(target)?), settings, monitor)
    };
    monitor.be_well("sending");
    [(true, Values::None), (false, signals)].into_iter().map(outlet).collect()
}

struct Sender(Target);

impl Sink for Sender {
    fn take(&mut self, frame: &Frame, monitor: &Monitor) {
        for action in frame.actions() {
            let mut arguments: Vec<OscType> =
                action.words().flat_map(|(name, word)| [text(name), text(word)]).collect();
            for (name, values) in action.values() {
                for (index, &value) in values.iter().enumerate() {
                    let name = if values.len() == 1 { text(name) } else { text(&format!("{name}[{index}]")) };
                    arguments.extend([name, OscType::Float(value as f32)]);
                }
            }
            self.0.send(
                format!("/reflexa/member/{}/action/{}", escape(action.member()), escape(action.name())),
                arguments,
                monitor,
            );
        }
        let signal = |column: &String| column.split('[').next().unwrap_or_default().to_owned();
        let signals: Vec<(String, usize)> = frame
            .columns
            .chunk_by(|a, b| signal(a) == signal(b))
            .map(|columns| (signal(&columns[0]), columns.len()))
            .collect();
        for (member, mut values) in frame.model.members().zip(frame.values.chunks(frame.columns.len().max(1)))
        {
            let member = escape(member);
            for (name, width) in &signals {
                let own = values.split_off(..*width).unwrap_or_default();
                if !own.iter().all(|&value| crate::compile::roles::is_absent(value)) {
                    let arguments = own.iter().map(|&value| OscType::Float(value as f32)).collect();
                    self.0.send(format!("/reflexa/member/{member}/signal/{name}"), arguments, monitor);
                }
            }
        }
    }
}
