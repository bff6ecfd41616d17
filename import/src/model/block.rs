//! One block of a model.

use std::collections::BTreeMap;

use super::{Mask, Port, Source, SystemId, one_line};
use crate::file::Node;

/// The libraries whose blocks are known by their last names alone.
const LIBRARIES: [&str; 6] =
    ["simulink", "simulink3", "simulink_need_slupdate", "slpidlib", "fuzblock", "built-in"];

pub struct Block<'f> {
    pub node: &'f Node,
    defaults: Option<&'f Node>,
    /// Its `BlockType`, or what it is in its library.
    pub kind: String,
    pub name: String,
    /// Left, top, right and bottom.
    pub bounds: [f64; 4],
    pub system: SystemId,
    /// Set for a subsystem of plain blocks.
    pub inside: Option<SystemId>,
    pub inputs: BTreeMap<Port, Source>,
    /// The outputs that lead somewhere, each with the name of its signal, if any.
    pub outputs: BTreeMap<Port, String>,
}

impl<'f> Block<'f> {
    pub(super) fn new(node: &'f Node, defaults: Option<&'f Node>, system: SystemId) -> Self {
        Self {
            node,
            defaults,
            kind: kind_of(node),
            name: one_line(node.text("Name")),
            bounds: bounds_of(node),
            system,
            inside: None,
            inputs: BTreeMap::new(),
            outputs: BTreeMap::new(),
        }
    }

    /// Files leave out what has the default value. Most of them list those defaults.
    pub fn get(&self, key: &str) -> Option<&'f str> {
        self.node.get(key).or_else(|| self.defaults?.get(key))
    }

    pub fn is_on(&self, key: &str) -> bool {
        self.get(key) == Some("on")
    }

    /// Which port of its subsystem an Inport or an Outport is.
    pub fn port(&self) -> Port {
        Port::Data(port_index(self.node))
    }

    /// The Inports or Outports within a chart, which are named after its data, each with its index.
    pub fn inner_ports(&self, kind: &str) -> Vec<(String, usize)> {
        let blocks = self.node.child("System").into_iter().flat_map(|system| system.all("Block"));
        let ports = blocks.filter(|block| block.text("BlockType") == kind);
        ports.map(|port| (one_line(port.text("Name")), port_index(port))).collect()
    }

    pub fn mask(&self) -> Mask<'f> {
        Mask::read(self.node)
    }

    pub(super) fn diagram(&self) -> Option<&'f Node> {
        self.node.child("System").filter(|_| self.kind == "SubSystem")
    }
}

fn port_index(node: &Node) -> usize {
    node.text("Port").trim().parse::<usize>().unwrap_or(1).saturating_sub(1)
}

pub(super) fn bounds_of(node: &Node) -> [f64; 4] {
    let bounds = match node.numbers("Position")[..] {
        [left, top, right, bottom] => [left, top, right, bottom],
        [x, y] => [x, y, x, y],
        _ => [0.0; 4],
    };
    bounds.map(|bound| bound.clamp(-1e6, 1e6))
}

fn kind_of(node: &Node) -> String {
    match (node.text("Commented"), node.text("BlockType")) {
        ("on", _) => "commented out".to_owned(),
        ("through", _) => "commented through".to_owned(),
        (_, "Reference") => {
            let path = one_line(node.text("SourceBlock"));
            let is_known = path.split_once('/').is_some_and(|(library, _)| LIBRARIES.contains(&library));
            match path.rsplit_once('/') {
                Some((_, name)) if is_known => name.trim().to_owned(),
                _ => path,
            }
        }
        (_, "SubSystem") => subsystem_kind(node).to_owned(),
        (_, kind) => one_line(kind),
    }
}

/// Many things are saved as subsystems whose insides say nothing of what they do.
fn subsystem_kind(node: &Node) -> &str {
    let Some(inside) = node.child("System") else { return "Subsystem Reference" };
    let has = |test: fn(&Node) -> bool| inside.all("Block").any(test);
    match node.text("SFBlockType") {
        kind @ ("MATLAB Function" | "Truth Table") => kind,
        _ if has(|block| block.text("FunctionName") == "sf_sfun") => "Chart",
        _ if node.text("Variant") == "on" => "Variant Subsystem",
        _ if has(|block| block.text("BlockType") == "PMIOPort") => "PMComponent",
        _ if has(|block| block.text("Tag") == "STV FromWs") => "Signal Builder",
        _ if has(|block| matches!(block.text("BlockType"), "ForIterator" | "WhileIterator" | "ForEach")) => {
            "subsystem that repeats"
        }
        _ if has(|block| block.all("List").any(|list| list.text("PropName") == "InterfaceData")) => {
            "subsystem with bus element ports"
        }
        _ => "SubSystem",
    }
}
