//! A compiled diagram. It never changes, and holds no state.

use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexMap;
use reflexa_blocks::circuit::{ActionType, Circuit, Effect};
use reflexa_blocks::hosting::Arg;
use reflexa_blocks::{BlockType, Value};

use super::channels::Channel;
use super::flat::{Flat, NodeKind};
use super::params::{Params, split_indices};
use super::roles::Role;
use super::signals::Signals;
use crate::Error;
use reflexa_source::document::role_path::TOP_ALIAS;

use reflexa_source::document::ports::{Setting, ValueNames};
use reflexa_source::formula::Signal;
use reflexa_source::suggest::suggestion;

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
    /// The register of each element of `inputs`.
    pub input_values: Vec<Value>,
    /// All that can be traced: first the outputs, then the rest by path.
    pub signals: IndexMap<String, NamedSignal>,
    pub output_count: usize,
    pub blocks: Vec<Placed>,
    pub channels: Vec<Channel>,
    pub roles: Vec<Role>,
    /// Each action's place in the order of block paths.
    pub action_order: Vec<u32>,
    /// A hash of all that the diagrams and their rule files say about what is computed.
    pub digest: u64,
}

/// One block of the flattened diagram.
pub struct Placed {
    pub path: Arc<str>,
    pub block_type: Arc<BlockType>,
    pub role: usize,
    pub doc: String,
    texts: Vec<(&'static str, String)>,
}

impl Placed {
    /// A field that is a text or a chosen word.
    pub fn text(&self, field: &str) -> &str {
        self.texts.iter().find(|(name, _)| *name == field).map_or("", |(_, text)| text)
    }
}

#[derive(Clone)]
pub struct NamedSignal {
    pub signal: Signal,
    pub labels: Option<Vec<String>>,
    pub value_names: Arc<ValueNames>,
    pub unit: String,
    pub doc: String,
    pub is_pulse: bool,
    /// A second name, such as `slope.out`, which patterns pass over.
    pub is_alias: bool,
}

/// The inputs of a run.
#[derive(Clone, Default)]
pub struct Inputs {
    /// Each with the place of its first element among the elements of all.
    pub list: Vec<(Setting, usize)>,
}

impl Inputs {
    pub fn new(settings: &[Setting]) -> Self {
        let mut list = Vec::new();
        let mut first = 0;
        for setting in settings {
            list.push((setting.clone(), first));
            first += setting.default.as_ref().map_or(0, Signal::width);
        }
        Self { list }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.list.iter().map(|(input, _)| input.name.as_str())
    }

    /// The input and the element that a name such as `source[x]` means.
    fn find_labelled(&self, name: &str) -> Option<(&Setting, usize)> {
        let (base, label) = name.strip_suffix(']')?.split_once('[')?;
        let (input, first) =
            self.list.iter().find(|(input, _)| input.name == base && input.rows.is_empty())?;
        Some((input, first + input.labels.iter().position(|known| known == label)?))
    }

    /// The input and the elements that a name such as `source` or `source[0]` means.
    pub fn find(&self, name: &str) -> Result<(&Setting, Range<usize>), Error> {
        if let Some((input, element)) = self.find_labelled(name) {
            return Ok((input, element..element + 1));
        }
        let (base, indices) = split_indices(name);
        let Some((input, first)) = self.list.iter().find(|(input, _)| input.name == base) else {
            let help =
                suggestion(base, self.names()).unwrap_or_else(|| "the diagram has no `[inputs]`".to_owned());
            return Err(Error::new(format!("there is no input `{base}`")).with_help(help));
        };
        let help = "for a wider input, use the diagram as a subsystem and wire a vector to it";
        let range = match &input.default {
            Some(default) => default
                .locate(base, &indices)
                .map_err(|cause| Error::new(cause).with_help(help.to_owned()))?,
            None => 0..1,
        };
        Ok((input, first + range.start..first + range.end))
    }
}

impl Program {
    /// The values that last from step to step: the registers, and then the params.
    pub fn held_values(&self) -> impl Iterator<Item = Value> {
        let registers = self.circuit.registers.iter().map(|register| register.now);
        registers.chain(self.param_values.iter().copied())
    }

    /// Those that can be among the events.
    pub fn told_actions(&self) -> impl Iterator<Item = &ActionType> {
        self.circuit.actions.iter().filter(|action| !action.effect.is_error())
    }

    pub fn effects(&self) -> impl Iterator<Item = &Effect> {
        self.circuit.actions.iter().map(|action| &action.effect)
    }

    /// The name of a block's output, apart from any namesake in another role.
    pub fn own_signal(&self, block: &Placed, port: &str) -> String {
        let alias = if block.role == 0 && self.roles.len() > 1 { TOP_ALIAS } else { "" };
        format!("{alias}{}.{port}", block.path)
    }

    pub(super) fn new(
        flat: &Flat,
        (circuit, order): (Circuit, Vec<usize>),
        outputs: &[Vec<Signal>],
        signals: Signals,
        channels: Vec<Channel>,
        h: f64,
        step: Value,
    ) -> Self {
        let mut param_values = Vec::new();
        let mut input_values = Vec::new();
        let mut blocks = Vec::new();
        for (node, outputs) in flat.nodes.iter().zip(outputs) {
            match &node.kind {
                NodeKind::Param(_) => param_values.extend(&outputs[0].elements),
                NodeKind::Input(_) => input_values.extend(&outputs[0].elements),
                NodeKind::Block(block) => {
                    let texts = block.given.args.iter().filter_map(|(name, arg)| {
                        if let Arg::Text(text) = arg { Some((*name, text.clone())) } else { None }
                    });
                    blocks.push(Placed {
                        path: node.path.clone(),
                        block_type: block.block_type.clone(),
                        role: flat.scopes[node.scope].role,
                        doc: block.doc.clone(),
                        texts: texts.collect(),
                    });
                }
                _ => {}
            }
        }
        let mut by_path: Vec<usize> = (0..circuit.actions.len()).collect();
        by_path.sort_by_key(|&action| &circuit.actions[action].path);
        let mut action_order = vec![0; by_path.len()];
        for (place, &action) in by_path.iter().enumerate() {
            action_order[action] = place as u32;
        }
        Self {
            h,
            signals: signals.by_name,
            channels,
            roles: flat.roles.clone(),
            circuit,
            order,
            step,
            params: flat.params.clone(),
            param_values,
            inputs: Inputs::new(&flat.inputs),
            input_values,
            output_count: signals.output_count,
            blocks,
            action_order,
            digest: super::digest::digest(flat),
        }
    }
}
