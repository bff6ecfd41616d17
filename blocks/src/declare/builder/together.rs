//! The two ends of a channel. Both read their blocks' fields `channel`, `place` and `when`.

use super::Builder;
use crate::Value;
use crate::circuit::Start;
use crate::circuit::channel::{End, Reading, Receiver, Sender};

impl Builder<'_> {
    /// A register that has the value once the step is over.
    fn posted(&mut self, name: &'static str, element: usize, value: Value) -> Value {
        let state = self.state_of(&element.to_string(), name, Start::Fixed(0.0));
        self.update(state, value);
        state.now
    }

    fn end(&mut self, width: usize) -> End {
        let channel = self.text("channel").to_owned();
        let when = self.field("when");
        let [x, y, z] = self.point("place");
        let place = [(0, x), (1, y), (2, z)].map(|(axis, value)| self.posted("place", axis, value));
        End { path: self.instance.path.clone(), channel, is_on: self.posted("when", 0, when), place, width }
    }

    pub(crate) fn send(&mut self, message: &[Value]) {
        let end = self.end(message.len());
        let message =
            message.iter().enumerate().map(|(index, &value)| self.posted("message", index, value)).collect();
        self.circuit.senders.push(Sender { end, message });
    }

    /// Gives what was heard in the step before, as in [`Receiver::heard`].
    pub(crate) fn receive(&mut self, reading: Reading) -> Vec<Value> {
        let width = self.count("width");
        let radius = self.field("radius");
        let count = if let Reading::Nearest(count) = reading { count * (width + 5) } else { width + 1 };
        let heard: Vec<Value> =
            (0..count).map(|index| self.state_of(&index.to_string(), "heard", Start::Heard).now).collect();
        let end = self.end(width);
        let radius = self.posted("radius", 0, radius);
        self.circuit.receivers.push(Receiver { end, radius, reading, heard: heard.clone() });
        heard
    }
}
