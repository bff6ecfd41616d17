//! A compiled diagram. It never changes, and holds no state.

use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexMap;
use reflexa_blocks::Value;
use reflexa_blocks::engine::circuit::Circuit;

use super::flat::{Flat, Named, NodeKind, TOP};
use super::params::{Params, split_indices};
use crate::Error;
use crate::document::names::TABLE_COLUMNS;
use crate::document::ports::Setting;
use crate::formula::Signal;
use crate::suggest::suggestion;

pub struct Program {
    pub h: f64,
    pub circuit: Circuit,
    /// The circuit's operations, each after those that it reads.
    pub order: Vec<usize>,
    pub step: Value,
    pub params: Params,
    /// The value of each element of `params`.
    pub param_values: Vec<Value>,
    pub inputs: Inputs,
    /// The cell of each element of `inputs`.
    pub input_values: Vec<Value>,
    /// All that can be traced: first the outputs, then the rest by path.
    pub signals: IndexMap<String, NamedSignal>,
    pub output_count: usize,
    /// The path and type of every block.
    pub blocks: Vec<(Arc<str>, &'static str)>,
    /// Each action's place in the order of block paths.
    pub action_ranks: Vec<u32>,
}

#[derive(Clone)]
pub struct NamedSignal {
    pub signal: Signal,
    pub labels: Option<Vec<String>>,
    pub is_pulse: bool,
    /// A second name, such as `slope.out`, which patterns pass over.
    pub is_alias: bool,
}

/// The inputs of the top diagram.
#[derive(Clone, Default)]
pub struct Inputs {
    /// Each with the place of its first element among the elements of all.
    pub list: Vec<(Setting, usize)>,
}

impl Inputs {
    pub fn new(settings: &[Setting]) -> Self {
        let mut elements = 0;
        let place = |setting: &Setting| {
            let first = elements;
            elements += setting.default.as_ref().map_or(0, Signal::width);
            (setting.clone(), first)
        };
        Self { list: settings.iter().map(place).collect() }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.list.iter().map(|(input, _)| input.name.as_str())
    }

    /// The input and the elements that a name such as `source` or `source[0]` means.
    pub fn find(&self, name: &str) -> Result<(&Setting, Range<usize>), Error> {
        let (base, indices) = split_indices(name);
        let Some((input, first)) = self.list.iter().find(|(input, _)| input.name == base) else {
            let help =
                suggestion(base, self.names()).unwrap_or_else(|| "the diagram has no `[inputs]`".to_owned());
            return Err(Error::new(format!("there is no input `{base}`")).with_help(help));
        };
        let range = input
            .default
            .as_ref()
            .map_or(Ok(0..1), |default| default.locate(base, &indices))
            .map_err(|cause| {
                Error::new(cause).with_help(
                    "for a wider input, use the diagram as a subsystem and wire a vector to it".to_owned(),
                )
            })?;
        Ok((input, first + range.start..first + range.end))
    }
}

impl Program {
    pub(super) fn new(
        flat: &Flat,
        circuit: Circuit,
        order: Vec<usize>,
        outputs: &[Vec<Signal>],
        h: f64,
        step: Value,
    ) -> Self {
        let (mut param_values, mut input_values, mut blocks) = (Vec::new(), Vec::new(), Vec::new());
        for (node, outputs) in flat.nodes.iter().zip(outputs) {
            match &node.kind {
                NodeKind::Param(_) => param_values.extend(&outputs[0].elements),
                NodeKind::Input(_) => input_values.extend(&outputs[0].elements),
                NodeKind::Block { block_type, .. } => blocks.push((node.path.clone(), block_type.name)),
                _ => {}
            }
        }
        let mut by_path: Vec<usize> = (0..circuit.actions.len()).collect();
        by_path.sort_by_key(|&action| &circuit.actions[action].path);
        let mut action_ranks = vec![0; by_path.len()];
        by_path.iter().enumerate().for_each(|(rank, &action)| action_ranks[action] = rank as u32);
        Self {
            h,
            signals: name_signals(flat, &circuit, outputs),
            circuit,
            order,
            step,
            params: flat.params.clone(),
            param_values,
            inputs: Inputs::new(&flat.scopes[TOP].file.diagram.inputs),
            input_values,
            output_count: flat.scopes[TOP].outputs.len(),
            blocks,
            action_ranks,
        }
    }
}

fn name_signals(flat: &Flat, circuit: &Circuit, outputs: &[Vec<Signal>]) -> IndexMap<String, NamedSignal> {
    let named = |id: usize, output: usize| {
        let node = &flat.nodes[id];
        let (labels, is_pulse) = match &node.kind {
            NodeKind::Block { block_type, .. } => (None, block_type.outputs[output].pulse),
            NodeKind::Outlet { rank, .. } => {
                let declared = &flat.scopes[node.scope].file.diagram.outputs[*rank];
                (declared.labels.as_ref().map(|(labels, _)| labels.clone()), declared.pulse)
            }
            _ => (None, false),
        };
        let signal = outputs[id][output].map(|&value| circuit.resolve(value).unwrap_or(value));
        NamedSignal { signal, labels, is_pulse, is_alias: false }
    };
    let mut signals: IndexMap<_, _> =
        flat.scopes[TOP].outputs.iter().map(|(name, &id)| (name.clone(), named(id, 0))).collect();
    for scope in &flat.scopes {
        for (name, entry) in &scope.names {
            let ports: Vec<(&str, NamedSignal)> = match *entry {
                Named::Subsystem(inner) => flat.scopes[inner]
                    .outputs
                    .iter()
                    .map(|(port, &id)| (port.as_str(), named(id, 0)))
                    .collect(),
                Named::Node(id) => match &flat.nodes[id].kind {
                    NodeKind::Block { block_type, .. } => block_type
                        .outputs
                        .iter()
                        .enumerate()
                        .map(|(output, port)| (port.name, named(id, output)))
                        .collect(),
                    _ => vec![("out", named(id, 0))],
                },
            };
            let path = format!("{}{name}", scope.prefix);
            for (index, (port, signal)) in ports.into_iter().enumerate() {
                // An output keeps a name that it shares with a block, and so do a trace's own columns.
                let taken = signals.get(&path).map(|taken| taken.signal == signal.signal);
                let has_bare_name =
                    index == 0 && taken != Some(false) && !TABLE_COLUMNS[..2].contains(&path.as_str());
                if has_bare_name && taken.is_none() {
                    signals.insert(path.clone(), NamedSignal { is_alias: port != "out", ..signal.clone() });
                }
                signals.insert(
                    format!("{path}.{port}"),
                    NamedSignal { is_alias: has_bare_name && port == "out", ..signal },
                );
            }
        }
    }
    signals
}
