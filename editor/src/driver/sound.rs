//! Sounds that the user places in the room. They are played through a diagram's inputs.

use reflexa_runtime::{Change, Model};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SoundKind {
    Door,
    Phone,
    Chatter,
}

impl SoundKind {
    pub const ALL: [Self; 3] = [Self::Door, Self::Phone, Self::Chatter];

    pub fn name(self) -> &'static str {
        match self {
            Self::Door => "Door slam",
            Self::Phone => "Phone",
            Self::Chatter => "Chatter",
        }
    }

    fn valence(self) -> f64 {
        match self {
            Self::Door => -1.0,
            Self::Phone => -0.8,
            Self::Chatter => 0.7,
        }
    }

    /// The amplitude some seconds after the start, or `None` once it is over.
    pub fn amplitude(self, t: f64) -> Option<f64> {
        let swell = |t: f64, length: f64, slope: f64, top: f64| (slope * t.min(length - t)).clamp(0.0, top);
        match self {
            Self::Door => (t < 0.13).then(|| (25.0 * (0.13 - t)).min(2.5)),
            Self::Phone => (t < 10.0).then(|| swell(t % 2.0, 1.7, 3.0, 0.7)),
            Self::Chatter => (t < 18.0).then(|| swell(t, 18.0, 2.0, 0.6)),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Sound {
    pub kind: SoundKind,
    pub at: [f32; 2],
}

/// Whether a model has the input that sounds go to.
pub fn can_hear(model: &Model) -> bool {
    model.inputs().any(|input| input.name() == "amplitude")
}

impl Sound {
    /// Sets whichever of the inputs the model has; of several sounds, the first.
    pub fn change(self, model: &Model, amplitude: f64) -> Change {
        let values = [
            ("amplitude", 0, amplitude),
            ("valence", 0, self.kind.valence()),
            ("source", 0, self.at[0].into()),
            ("source", 1, self.at[1].into()),
            ("source", 2, 1.2),
        ];
        let mut change = Change::for_all();
        for input in model.inputs() {
            for (name, element, value) in values {
                if name == input.name() && element < input.width() {
                    change =
                        change.input(format!("{name}[{element}]"), &[value.clamp(input.min(), input.max())]);
                }
            }
        }
        change
    }
}
