//! Takes from a simulation what the window shows.

use std::ops::Range;
use std::sync::Arc;

use reflexa_drafting::document::value::brief_all;
use reflexa_runtime::blocks::Output;
use reflexa_runtime::{Action, BlockInstance, Error, Model, Simulation, Variable};

use super::live::{Contents, Event, Sample};
use crate::lookup;

/// Of a wide signal, so many elements are probed.
const MOST_PROBED_ELEMENTS: usize = 6;
/// In a larger cast, the states are kept for the chosen member alone.
const MOST_TIMELINES: usize = 32;

/// The elements of a signal that get a scope each.
pub fn probed_columns(model: &Model, probe: &str) -> Vec<Variable> {
    let Some(signal) = lookup::signal(model, probe) else { return Vec::new() };
    signal.elements().take(MOST_PROBED_ELEMENTS).collect()
}

/// An output that says whether a state, a belief, a desire or a plan holds.
pub struct State<'a> {
    pub block: BlockInstance<'a>,
    pub output: &'a Output,
    pub signal: Variable,
}

pub fn states(model: &Model) -> Vec<State<'_>> {
    let mut states = Vec::new();
    for block in model.block_instances().filter(|block| block.block_type().has_states) {
        for output in block.block_type().outputs.iter().filter(|output| output.doc.contains(": 1 while")) {
            if let Some(signal) = block.output(&output.name) {
                states.push(State { block, output, signal });
            }
        }
    }
    states
}

/// What the window wants to see. Names that the running model lacks are passed over.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Interest {
    pub wires: Arc<[String]>,
    pub probes: Vec<String>,
}

/// The handles behind each part of a sample.
#[derive(Default)]
pub struct Sampler {
    contents: Arc<Contents>,
    wires: Vec<Variable>,
    probes: Vec<Variable>,
    /// Each with whether each member has it.
    states: Vec<(Variable, Vec<bool>)>,
}

impl Sampler {
    /// Has the simulation watch what is of interest.
    pub fn new(simulation: &mut Simulation, interest: &Interest) -> Result<Self, Error> {
        let model = simulation.model().clone();
        let wires: Vec<Variable> =
            interest.wires.iter().filter_map(|name| lookup::signal(&model, name)).collect();
        let probes: Vec<Variable> =
            interest.probes.iter().flat_map(|probe| probed_columns(&model, probe)).collect();
        let mut with_players = Vec::new();
        for state in states(&model) {
            let players = (0..model.members().len()).map(|member| state.block.is_played_by(member));
            with_players.push((state.signal, players.collect()));
        }

        let name = |signal: &Variable| signal.name().to_owned();
        let contents = Contents {
            wires: wires.iter().map(|wire| (name(wire), wire.width())).collect(),
            probes: probes.iter().map(name).collect(),
            states: with_players.iter().map(|(signal, _)| name(signal)).collect(),
        };
        // Watched and not kept, so that a step drops what is no longer of interest.
        let mut watched: Vec<String> = wires.iter().map(name).collect();
        watched.extend(interest.probes.iter().filter(|probe| model.has_signal(probe)).cloned());
        watched.extend_from_slice(&contents.states);
        simulation.watch(watched)?;
        Ok(Self { contents: Arc::new(contents), wires, probes, states: with_players })
    }

    /// The last step, with `focus` as the member whose wires are read.
    pub fn sample(&self, simulation: &Simulation, focus: usize) -> Sample {
        let step = simulation.steps_taken().saturating_sub(1);
        let everyone = 0..simulation.model().members().len();
        let mut wires = Vec::new();
        for wire in &self.wires {
            append(simulation, wire, focus..focus + 1, &mut wires);
        }
        let mut probes = Vec::new();
        for probe in &self.probes {
            append(simulation, probe, everyone.clone(), &mut probes);
        }
        let followed = if everyone.len() <= MOST_TIMELINES { everyone } else { focus..focus + 1 };
        Sample {
            step,
            contents: self.contents.clone(),
            wires,
            probes: probes.into_iter().map(|value| value as f32).collect(),
            states: self.holding_states(simulation, followed),
            events: simulation.actions().map(|action| event(action, step)).collect(),
        }
    }

    fn holding_states(&self, simulation: &Simulation, members: Range<usize>) -> Vec<(usize, usize)> {
        let mut holding = Vec::new();
        let mut values = Vec::new();
        for (state, (signal, is_player)) in self.states.iter().enumerate() {
            values.clear();
            append(simulation, signal, members.clone(), &mut values);
            for (member, &value) in members.clone().zip(&values) {
                if is_player[member] && value > 0.0 {
                    holding.push((state, member));
                }
            }
        }
        holding
    }
}

/// A signal that has no value just now shows as a gap.
fn append(simulation: &Simulation, signal: &Variable, members: Range<usize>, values: &mut Vec<f64>) {
    let start = values.len();
    values.resize(start + members.len() * signal.width(), f64::NAN);
    _ = simulation.read_members(signal, members, &mut values[start..]);
}

fn event(action: Action, step: u64) -> Event {
    let words: Vec<&str> = action.words().map(|(_, word)| word).collect();
    let details: Vec<String> =
        action.values().map(|(name, values)| format!("{name} {}", brief_all(values))).collect();
    Event {
        step,
        member: action.member_index(),
        name: action.name().to_owned(),
        words: words.join(" "),
        details: details.join("; "),
        block: action.block().to_owned(),
    }
}
