//! Finds the output that each name in a formula stands for.

use super::flat::{Flat, Named, NodeKind, Port, Scope, Wire};
use reflexa_source::formula::{Reference, continues_name};
use reflexa_source::problem::Problems;

pub fn resolve(flat: &mut Flat, problems: &mut Problems) {
    for id in 0..flat.nodes.len() {
        for index in flat.nodes[id].wires.clone() {
            let (scope, wire) = (&flat.scopes[flat.nodes[id].scope], &flat.wires[index]);
            let sources: Vec<_> = wire
                .expr
                .references()
                .map(|reference| find(flat, scope, wire, reference, problems))
                .collect();
            flat.nodes[id].is_broken |= sources.iter().any(Option::is_none);
            flat.wires[index].sources = sources;
        }
    }
}

fn find(
    flat: &Flat,
    scope: &Scope,
    wire: &Wire,
    reference: &Reference,
    problems: &mut Problems,
) -> Option<Port> {
    let (name, what) = (&reference.name, &wire.what);
    let location = || wire.expr.location.at(reference.span.clone());
    let ports: Vec<(&str, Port)> = match scope.names.get(name) {
        None => {
            let subsystem_before = || {
                let before = wire.expr.location.source.text[..reference.span.start].strip_suffix('/')?;
                let outer = before.rsplit(|c| !continues_name(c)).next()?;
                matches!(scope.names.get(outer), Some(Named::Subsystem(_))).then_some(outer)
            };
            let draft =
                problems.error(&location(), format!("{what}: there is no block, param or input `{name}`"));
            match name.as_str() {
                "true" | "false" | "inf" => draft.help(format!("write {name} without quotes")),
                "time" | "t" => draft.help("for the time, add a block of type `clock`".to_owned()),
                _ if let Some(outer) = subsystem_before() => {
                    draft.help(format!("a subsystem's output is written `{outer}.{name}`"))
                }
                _ => draft.suggest(name, scope.names.keys()),
            }
            return None;
        }
        Some(&Named::Subsystem(inner)) => {
            let outputs = &flat.scopes[inner].outputs;
            if let Some(&node) = reference.port.as_ref().and_then(|port| outputs.get(port)) {
                return Some(Port { node, output: 0 });
            }
            outputs.iter().map(|(name, &node)| (name.as_str(), Port { node, output: 0 })).collect()
        }
        Some(&Named::Node(node)) => match &flat.nodes[node].kind {
            NodeKind::Unknown => return None,
            NodeKind::Block(block) => block
                .block_type
                .outputs
                .iter()
                .enumerate()
                .map(|(output, declared)| (&*declared.name, Port { node, output }))
                .collect(),
            _ => vec![("out", Port { node, output: 0 })],
        },
    };
    let found = ports.iter().find(|(known, _)| reference.port.as_ref().is_none_or(|port| port == known));
    match (&found, &reference.port) {
        (Some(_), _) => {}
        (None, Some(port)) if !ports.is_empty() => {
            let message = format!("{what}: `{name}` has no output `{port}`");
            problems.error(&location(), message).suggest(port, ports.iter().map(|(known, _)| known));
        }
        (None, _) => problems.error(&location(), format!("{what}: `{name}` has no outputs")).help(None),
    }
    found.map(|&(_, port)| port)
}
