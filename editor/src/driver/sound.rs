//! Sounds that the user places in the room. They are played through a diagram's inputs.

use reflexa_runtime::blocks::math::interpolate;
use reflexa_runtime::transcript::{Cue, Curve};
use reflexa_runtime::{Change, Model};
use reflexa_source::document::diagram::USUAL_SOUND_INPUT;

/// The input that says where a sound is.
pub const SOURCE: &str = "source";

/// Of every sound, in metres.
pub const HEIGHT: f64 = 1.2;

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

    /// Seconds and amplitudes, with straight lines between them.
    fn envelope(self) -> Vec<[f64; 2]> {
        let ring = |start: f64| [[start, 0.0], [start + 0.25, 0.7], [start + 1.5, 0.7], [start + 1.75, 0.0]];
        match self {
            Self::Door => vec![[0.0, 2.5], [0.03, 2.5], [0.13, 0.0]],
            Self::Phone => [0.0, 2.0, 4.0, 6.0, 8.0].map(ring).concat(),
            Self::Chatter => vec![[0.0, 0.0], [0.3, 0.6], [17.7, 0.6], [18.0, 0.0]],
        }
    }

    /// The amplitude some seconds after the start, or `None` once it is over.
    pub fn amplitude(self, t: f64) -> Option<f64> {
        let envelope = self.envelope();
        let &[from, to] = envelope.array_windows().find(|[_, [end, _]]| t < *end)?;
        Some(interpolate(from, to, t))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Sound {
    pub kind: SoundKind,
    pub at: [f32; 2],
}

/// Whether a model has the input that sounds go to.
pub fn can_hear(model: &Model) -> bool {
    model.inputs().any(|input| input.name() == USUAL_SOUND_INPUT)
}

impl Sound {
    /// For whichever of the inputs the model has, values within its limits. Of several sounds, the first.
    fn inputs(self, model: &Model, envelope: &[[f64; 2]]) -> Vec<(String, Vec<[f64; 2]>)> {
        let values = [
            (USUAL_SOUND_INPUT, 0, envelope),
            ("valence", 0, &[[0.0, self.kind.valence()]]),
            (SOURCE, 0, &[[0.0, centimetres(self.at[0])]]),
            (SOURCE, 1, &[[0.0, centimetres(self.at[1])]]),
            (SOURCE, 2, &[[0.0, HEIGHT]]),
        ];
        let mut inputs = Vec::new();
        for (name, element, points) in values {
            let Some(input) = model.inputs().find(|input| input.name() == name && element < input.width())
            else {
                continue;
            };
            let name = if input.width() > 1 { format!("{name}[{element}]") } else { name.to_owned() };
            let within = |&[time, value]: &[f64; 2]| [time, value.clamp(input.min(), input.max())];
            inputs.push((name, points.iter().map(within).collect()));
        }
        inputs
    }

    pub fn change(self, model: &Model, amplitude: f64) -> Change {
        let inputs = self.inputs(model, &[[0.0, amplitude]]).into_iter();
        inputs.fold(Change::for_all(), |change, (name, points)| change.input(name, &[points[0][1]]))
    }

    pub fn cue(self, model: &Model, at: f64) -> Cue {
        let inputs = self.inputs(model, &self.kind.envelope()).into_iter();
        let inputs = inputs.map(|(name, points)| (name, Curve { points, is_linear: true })).collect();
        Cue { at, inputs, ..Cue::default() }
    }
}

pub fn centimetres(metres: f32) -> f64 {
    (f64::from(metres) * 100.0).round() / 100.0
}
