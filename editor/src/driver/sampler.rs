//! Takes from a simulation what the window shows.

use std::sync::Arc;

use reflexa_runtime::authoring::{self, columns_of};
use reflexa_runtime::{Error, Simulation};

use super::live::{Body, Contents, Event, Sample};
use crate::document::value::brief_all;

/// Of a wide signal, so many elements are probed.
pub const MOST_PROBED_ELEMENTS: usize = 6;
const BODY: [&str; 11] = [
    "place",
    "heading",
    "gaze",
    "gaze_extent",
    "happiness",
    "sadness",
    "surprise",
    "fear",
    "anger",
    "disgust",
    "posture",
];

/// What the window wants to see. Names that the running model lacks are passed over.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Interest {
    pub wires: Arc<[String]>,
    pub probes: Vec<String>,
}

/// The watched columns behind each part of a sample.
#[derive(Default)]
pub struct Sampler {
    contents: Arc<Contents>,
    wires: Vec<usize>,
    probes: Vec<usize>,
    body: Vec<usize>,
}

impl Sampler {
    /// Has the simulation watch what is of interest.
    pub fn new(simulation: &mut Simulation, interest: &Interest) -> Result<Self, Error> {
        let model = simulation.model().clone();
        let body: Vec<String> = authoring::body(&model)
            .map_or(Vec::new(), |path| BODY.iter().map(|port| format!("{path}.{port}")).collect());
        let known = |names: &[String]| -> Vec<(String, Vec<String>)> {
            names
                .iter()
                .map(|name| (name.clone(), columns_of(&model, name)))
                .filter(|(_, columns)| !columns.is_empty())
                .collect()
        };
        let (wires, probes, body) = (known(&interest.wires), known(&interest.probes), known(&body));
        simulation.watch(wires.iter().chain(&probes).chain(&body).map(|(name, _)| name))?;
        let probes: Vec<String> = probes
            .into_iter()
            .flat_map(|(_, columns)| columns.into_iter().take(MOST_PROBED_ELEMENTS))
            .collect();
        let indices = |columns: &mut dyn Iterator<Item = &String>| {
            columns.filter_map(|column| authoring::column_index(simulation, column)).collect()
        };
        Ok(Self {
            wires: indices(&mut wires.iter().flat_map(|(_, columns)| columns)),
            probes: indices(&mut probes.iter()),
            body: indices(&mut body.iter().flat_map(|(_, columns)| columns)),
            contents: Arc::new(Contents {
                wires: wires.into_iter().map(|(name, columns)| (name, columns.len())).collect(),
                probes,
            }),
        })
    }

    /// The last step, with `focus` as the member whose wires are read.
    pub fn sample(&self, simulation: &Simulation, focus: usize) -> Sample {
        let (step, members) =
            (simulation.steps_taken().saturating_sub(1), simulation.model().members().len());
        let read = |column: usize, member: usize| authoring::read(simulation, column, member);
        let event = |action: reflexa_runtime::Action| Event {
            step,
            member: authoring::member_index(simulation.model(), action.member()).unwrap_or(0),
            name: action.name().to_owned(),
            words: action.words().map(|(_, word)| word).collect::<Vec<_>>().join(" "),
            details: action
                .values()
                .map(|(name, values)| format!("{name} {}", brief_all(values)))
                .collect::<Vec<_>>()
                .join("; "),
            block: action.block().to_owned(),
        };
        Sample {
            step,
            contents: self.contents.clone(),
            wires: self.wires.iter().map(|&column| read(column, focus)).collect(),
            probes: self
                .probes
                .iter()
                .flat_map(|&column| (0..members).map(move |member| read(column, member) as f32))
                .collect(),
            events: simulation.actions().map(event).collect(),
        }
    }

    pub fn bodies(&self, simulation: &Simulation) -> Vec<Body> {
        let Ok(columns) = <[usize; 15]>::try_from(&self.body[..]) else { return Vec::new() };
        let body = |member| {
            let [x, y, z, heading, gaze_x, gaze_y, gaze_z, gaze_extent, face @ .., posture] =
                columns.map(|column| authoring::read(simulation, column, member) as f32);
            Body { place: [x, y, z], heading, gaze: [gaze_x, gaze_y, gaze_z], gaze_extent, face, posture }
        };
        (0..simulation.model().members().len()).map(body).collect()
    }
}
