//! Sounds that the user places in the room. They are played through a diagram's inputs.

use reflexa_runtime::{Change, Model, authoring};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SoundKind {
    Door,
    Phone,
    Chatter,
}

impl SoundKind {
    pub const ALL: [Self; 3] = [Self::Door, Self::Phone, Self::Chatter];

    pub fn name(self) -> &'static str {
        ["Door slam", "Phone", "Chatter"][self as usize]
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

fn width(model: &Model, input: &str) -> Option<usize> {
    authoring::inputs(model)
        .find(|known| known.name == input)?
        .default
        .as_ref()
        .map(|default| default.elements.len())
}

/// Whether a model has the input that sounds go to.
pub fn can_hear(model: &Model) -> bool {
    width(model, "amplitude").is_some()
}

impl Sound {
    /// Sets whichever of the inputs the model has; of several sounds, the first.
    pub fn change(self, model: &Model, amplitude: f64) -> Change {
        let values = [
            ("amplitude", 0, amplitude),
            ("valence", 0, [-1.0, -0.8, 0.7][self.kind as usize]),
            ("source", 0, self.at[0].into()),
            ("source", 1, self.at[1].into()),
            ("source", 2, 1.2),
        ];
        values.into_iter().fold(Change::for_all(), |change, (name, element, value)| match authoring::inputs(
            model,
        )
        .find(|input| input.name == name)
        .filter(|_| width(model, name) > Some(element))
        {
            Some(input) => {
                change.input(format!("{name}[{element}]"), &[value.clamp(input.limits.min, input.limits.max)])
            }
            None => change,
        })
    }
}
