//! The names by which signals can be traced.

use indexmap::IndexMap;
use reflexa_blocks::Value;
use reflexa_blocks::circuit::Circuit;

use super::flat::{Flat, NodeKind, Port};
use super::program::NamedSignal;
use super::roles::ABSENT;
use super::value_names::Names;
use reflexa_source::document::names::TABLE_COLUMNS;
use reflexa_source::document::role_path::TOP_ALIAS;
use reflexa_source::formula::Signal;

type ByName = IndexMap<String, NamedSignal>;

pub struct Signals {
    /// First the outputs, then the rest by path.
    pub by_name: ByName,
    pub output_count: usize,
}

impl Signals {
    /// In a mixed cast a name means, for each member, the signal of that name in its own diagram.
    pub fn name(flat: &Flat, circuit: &mut Circuit, outputs: &[Vec<Signal>]) -> Self {
        let own_outputs = |role: usize| flat.scopes[flat.tops[role]].outputs.len();
        let names = Names::gather(flat, circuit, outputs);
        if flat.roles.len() == 1 {
            return Self {
                by_name: of_role(flat, 0, circuit, outputs, &names),
                output_count: own_outputs(0),
            };
        }
        let played = (0..flat.roles.len()).filter(|&role| flat.roles[role].is_played);
        let roles: Vec<(usize, ByName)> =
            played.map(|role| (role, of_role(flat, role, circuit, outputs, &names))).collect();
        let plays = |role: usize| flat.scopes[flat.tops[role]].gate.map(|gate| outputs[gate][0].elements[0]);
        let mut merger = Merger { by_name: ByName::new(), absent: circuit.number(ABSENT), circuit };
        for (role, signals) in &roles {
            for (name, signal) in signals.iter().take(own_outputs(*role)) {
                merger.add(name.clone(), signal, plays(*role));
            }
        }
        let output_count = merger.by_name.len();
        for (role, signals) in &roles {
            let prefix = if *role == 0 { TOP_ALIAS } else { &flat.roles[*role].prefix };
            for (index, (name, signal)) in signals.iter().enumerate() {
                let is_output = index < own_outputs(*role);
                // Only outputs go into an output's column.
                if merger.by_name.get_index_of(name).is_none_or(|known| known >= output_count) {
                    merger.add(name.clone(), signal, plays(*role));
                }
                let alias = NamedSignal { is_alias: true, ..signal.clone() };
                if is_output {
                    merger.by_name.insert(format!("{}.{name}", prefix.trim_end_matches('/')), alias.clone());
                }
                merger.by_name.insert(format!("{prefix}{name}"), alias);
            }
        }
        Self { by_name: merger.by_name, output_count }
    }
}

struct Merger<'a> {
    by_name: ByName,
    absent: Value,
    circuit: &'a mut Circuit,
}

impl Merger<'_> {
    /// Elements go together by their labels, or else by their indices.
    fn add(&mut self, name: String, new: &NamedSignal, plays: Option<Value>) {
        let empty = || NamedSignal {
            signal: Signal { elements: Vec::new(), ..new.signal },
            labels: None,
            ..new.clone()
        };
        let known = self.by_name.entry(name).or_insert_with(empty);
        let labels_of = |named: &NamedSignal| {
            named
                .labels
                .clone()
                .unwrap_or_else(|| (0..named.signal.width()).map(|index| index.to_string()).collect())
        };
        let mut labels = labels_of(known);
        for (label, &value) in labels_of(new).into_iter().zip(&new.signal.elements) {
            let index = labels.iter().position(|known| *known == label).unwrap_or_else(|| {
                labels.push(label);
                known.signal.elements.push(self.absent);
                labels.len() - 1
            });
            let element = &mut known.signal.elements[index];
            *element = plays.map_or(value, |plays| self.circuit.choose(plays, value, *element));
        }
        if known.labels.is_some() || new.labels.is_some() {
            known.labels = Some(labels);
        }
        if known.signal.columns != new.signal.columns {
            known.signal.columns = None;
        }
        known.is_pulse &= new.is_pulse;
    }
}

fn of_role(flat: &Flat, role: usize, circuit: &Circuit, outputs: &[Vec<Signal>], names: &Names) -> ByName {
    let named = |Port { node: id, output }: Port| {
        let node = &flat.nodes[id];
        let signal = outputs[id][output].map(|&value| circuit.resolve(value).unwrap_or(value));
        let mut named = NamedSignal {
            value_names: names.of(Port { node: id, output }, &signal),
            signal,
            labels: None,
            unit: String::new(),
            doc: String::new(),
            is_pulse: false,
            is_alias: false,
        };
        match &node.kind {
            NodeKind::Block(block) => named.is_pulse = block.block_type.outputs[output].pulse,
            NodeKind::Outlet { index, .. } => {
                let declared = &flat.scopes[node.scope].file.diagram.outputs[*index];
                named.labels = declared.labels.as_ref().map(|(labels, _)| labels.clone());
                named.unit = declared.unit.clone();
                named.doc = declared.doc.clone();
                named.is_pulse = declared.pulse == Some(true);
            }
            NodeKind::Param(index) => named.labels = flat.params.by_path[*index].element_labels(),
            _ => {}
        }
        named
    };
    let mut signals = ByName::new();
    for (name, &node) in &flat.scopes[flat.tops[role]].outputs {
        signals.insert(name.clone(), named(Port { node, output: 0 }));
    }
    for scope in flat.scopes.iter().filter(|scope| scope.role == role) {
        for (name, &entry) in &scope.names {
            let path = format!("{}{name}", &scope.prefix[flat.roles[role].prefix.len()..]);
            for (index, (port, source)) in flat.ports(entry).into_iter().enumerate() {
                let signal = named(source);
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
