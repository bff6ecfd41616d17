//! The names of a signal's values, which go along with it wherever it is wired unchanged.

use std::collections::HashMap;
use std::sync::Arc;

use reflexa_blocks::Value;
use reflexa_blocks::circuit::Circuit;
use reflexa_source::document::ports::ValueNames;
use reflexa_source::formula::Signal;

use super::flat::{Flat, NodeId, NodeKind, Port};

#[derive(Default)]
pub struct Names {
    declared: HashMap<(NodeId, usize), Arc<ValueNames>>,
    by_value: HashMap<Value, Arc<ValueNames>>,
    none: Arc<ValueNames>,
}

impl Names {
    pub fn gather(flat: &Flat, circuit: &Circuit, outputs: &[Vec<Signal>]) -> Self {
        let mut all = Self::default();
        for (node, signals) in outputs.iter().enumerate() {
            for (output, signal) in signals.iter().enumerate() {
                let names = declared_names(flat, Port { node, output });
                if names.is_empty() {
                    continue;
                }
                let names = Arc::new(names);
                // Every constant of one number is the same value.
                for &value in signal.elements.iter().filter(|&&value| circuit.fixed(value).is_none()) {
                    all.by_value.entry(circuit.resolve(value).unwrap_or(value)).or_insert(names.clone());
                }
                all.declared.insert((node, output), names);
            }
        }
        // An output that is held while its subsystem is off is another value than the one that it shows.
        for (id, node) in flat.nodes.iter().enumerate() {
            if let NodeKind::Outlet { gate: Some(_), .. } = node.kind
                && let wire = &flat.wires[node.wires.start]
                && let [Some(source)] = wire.sources[..]
                && wire.expr.is_bare_name()
            {
                let names = all.of(source, &outputs[source.node][source.output]);
                for &value in outputs[id][0].elements.iter().filter(|&&value| circuit.fixed(value).is_none())
                {
                    all.by_value.entry(value).or_insert(names.clone());
                }
            }
        }
        all
    }

    pub fn of(&self, port: Port, signal: &Signal) -> Arc<ValueNames> {
        let first = self.by_value.get(&signal.elements[0]);
        let agree = first.is_some() && signal.elements.iter().all(|value| self.by_value.get(value) == first);
        let inherited = if agree { first } else { None };
        self.declared.get(&(port.node, port.output)).or(inherited).unwrap_or(&self.none).clone()
    }
}

fn declared_names(flat: &Flat, Port { node, output }: Port) -> ValueNames {
    let node = &flat.nodes[node];
    match &node.kind {
        NodeKind::Block(block) => block.block_type.outputs[output].value_names.clone(),
        NodeKind::Outlet { index, .. } => {
            flat.scopes[node.scope].file.diagram.outputs[*index].value_names.clone()
        }
        NodeKind::Input(index) => flat.inputs[*index].value_names.clone(),
        NodeKind::Param(index) => flat.params.by_path[*index].value_names.clone(),
        _ => Vec::new(),
    }
}
