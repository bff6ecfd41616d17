//! Takes from a simulation what the window shows.

use std::sync::Arc;

use reflexa_runtime::authoring::{self, Placed, columns_of};
use reflexa_runtime::blocks::Output;
use reflexa_runtime::{Error, Model, Simulation};

use super::live::{Contents, Event, Sample};
use super::scene::SceneSampler;
use crate::document::value::brief_all;

/// Of a wide signal, so many elements are probed.
pub const MOST_PROBED_ELEMENTS: usize = 6;
/// In a larger cast, the timeline is kept for the chosen member alone.
const MOST_TIMELINES: usize = 32;

/// A block's outputs that say what holds, each with its signal.
pub fn states<'a>(model: &'a Model, block: &'a Placed) -> impl Iterator<Item = (&'a Output, String)> {
    let holding = block.block_type.outputs.iter().filter(|output| output.doc.contains(": 1 while"));
    holding.map(|output| (output, authoring::own_signal(model, block, &output.name)))
}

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
    /// Each with its place among the contents' states, and its role.
    states: Vec<(usize, usize, usize)>,
    pub scene: SceneSampler,
}

impl Sampler {
    /// Has the simulation watch what is of interest.
    pub fn new(simulation: &mut Simulation, interest: &Interest) -> Result<Self, Error> {
        let model = simulation.model().clone();
        let blocks = authoring::blocks_with_states(&model);
        let (roles, states): (Vec<usize>, Vec<String>) =
            blocks.flat_map(|block| states(&model, block).map(|(_, signal)| (block.role, signal))).unzip();
        let known = |names: &[String]| -> Vec<(String, Vec<String>)> {
            names
                .iter()
                .map(|name| (name.clone(), columns_of(&model, name)))
                .filter(|(_, columns)| !columns.is_empty())
                .collect()
        };
        let (wires, probes, unasked) = (
            known(&interest.wires),
            known(&interest.probes),
            known(&[SceneSampler::signals(&model), states.clone()].concat()),
        );
        simulation.watch(wires.iter().chain(&probes).chain(&unasked).map(|(name, _)| name))?;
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
            states: (0..states.len())
                .filter_map(|state| {
                    Some((authoring::column_index(simulation, &states[state])?, state, roles[state]))
                })
                .collect(),
            scene: SceneSampler::new(simulation),
            contents: Arc::new(Contents {
                wires: wires.into_iter().map(|(name, columns)| (name, columns.len())).collect(),
                probes,
                states,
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
        let followed = if members <= MOST_TIMELINES { 0..members } else { focus..focus + 1 };
        let holding = |&(column, state, role): &(usize, usize, usize)| {
            let players = followed
                .clone()
                .filter(move |&member| authoring::role_of(simulation.model(), member) == role);
            players.filter(move |&member| read(column, member) > 0.0).map(move |member| (state, member))
        };
        Sample {
            step,
            states: self.states.iter().flat_map(holding).collect(),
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
}
