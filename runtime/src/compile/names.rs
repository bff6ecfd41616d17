//! Finds the output that each name in a formula stands for.

use super::flat::{Flat, Named, NodeKind, Port, Scope, Wire};
use reflexa_source::formula::{Reference, continues_name};
use reflexa_source::problem::Problems;

pub fn resolve(flat: &mut Flat, problems: &mut Problems) {
    for id in 0..flat.nodes.len() {
        for index in flat.nodes[id].wires.clone() {
            let scope = &flat.scopes[flat.nodes[id].scope];
            let wire = &flat.wires[index];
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
    let Reference { name, port, span, .. } = reference;
    let Some(&named) = scope.names.get(name) else {
        report_unknown(scope, wire, reference, problems);
        return None;
    };
    // A subsystem may have very many outputs.
    if let Named::Subsystem(inner) = named
        && let Some(&node) = port.as_ref().and_then(|port| flat.scopes[inner].outputs.get(port))
    {
        return Some(Port { node, output: 0 });
    }
    // It has had its error.
    if let Named::Node(node) = named
        && matches!(flat.nodes[node].kind, NodeKind::Unknown)
    {
        return None;
    }
    let ports = flat.ports(named);
    if let Some(&(_, found)) = ports.iter().find(|(known, _)| port.as_ref().is_none_or(|port| port == known))
    {
        return Some(found);
    }
    let location = wire.expr.location.at(span.clone());
    if let Some(port) = port
        && !ports.is_empty()
    {
        let message = format!("{}: `{name}` has no output `{port}`", wire.what);
        problems.error(&location, message).suggest(port, ports.iter().map(|(known, _)| known));
    } else {
        problems.error(&location, format!("{}: `{name}` has no outputs", wire.what));
    }
    None
}

fn report_unknown(scope: &Scope, wire: &Wire, reference: &Reference, problems: &mut Problems) {
    let name = &reference.name;
    let subsystem_before = || {
        let before = wire.expr.location.source.text[..reference.span.start].strip_suffix('/')?;
        let outer = before.rsplit(|c| !continues_name(c)).next()?;
        matches!(scope.names.get(outer), Some(Named::Subsystem(_))).then_some(outer)
    };
    let location = wire.expr.location.at(reference.span.clone());
    let draft =
        problems.error(&location, format!("{}: there is no block, param or input `{name}`", wire.what));
    match name.as_str() {
        "true" | "false" | "inf" => draft.help(format!("write {name} without quotes")),
        "time" | "t" => draft.help("for the time, add a block of type `clock`".to_owned()),
        _ if let Some(outer) = subsystem_before() => {
            draft.help(format!("a subsystem's output is written `{outer}.{name}`"));
        }
        _ => draft.suggest(name, scope.names.keys()),
    }
}
