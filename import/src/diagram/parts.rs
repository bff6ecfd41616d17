//! Puts each part on its diagram: as one block, as a subsystem, or as a gap.

use std::collections::BTreeMap;

use toml_edit::Array;

use super::{UNREAD_CODE, Writer, beside, described};
use crate::analysis::Role;
use crate::draft::Draft;
use crate::model::{BlockId, Port};
use crate::names::Names;
use crate::part::{Part, translate};
use crate::sheet::Sheet;
use crate::signal::Signal;

pub enum Made<'a> {
    Single,
    /// With the time between its steps, if it has its own.
    Enclosed(Box<Part<'a>>, Option<f64>),
    Gap(String),
}

pub fn gap(cause: &str, outputs: &[Port]) -> Draft {
    let gap = Draft::new("gap").word("cause", cause);
    if outputs.is_empty() {
        gap
    } else {
        gap.word("outputs", Array::from_iter(outputs.iter().map(|port| port.name("out"))))
    }
}

/// The names of a part's outputs as a subsystem.
fn output_names(part: &Part) -> Vec<String> {
    let mut names = Names::default();
    part.outputs.values().map(|(name, _)| names.claim(name)).collect()
}

impl<'a> Writer<'a> {
    /// Decides a part's form, and so how its outputs are named.
    pub(super) fn make(&mut self, id: BlockId) -> Option<Made<'a>> {
        let analysis = self.analysis;
        if analysis.roles[id] != Role::Part {
            return None;
        }
        let name = self.naming.blocks[id].clone();
        let mut part = Part::enclosed(analysis.site(id), &analysis.inputs(id));
        if let Err(cause) = translate(&mut part) {
            for &port in part.block.outputs.keys() {
                self.naming.name_output(analysis, id, port, &format!("{name}.{}", port.name("out")));
            }
            return Some(Made::Gap(cause));
        }
        let pace = analysis.pace(part.block.system);
        let every = self.schedule.every(&mut part, pace);
        if analysis.block_masks.get(&id).is_some_and(|mask| mask.has_unread_code) {
            part.remark(UNREAD_CODE);
        }
        for remark in &part.remarks {
            self.remark(id, remark);
        }
        self.diagrams.frozen.append(&mut part.frozen);
        self.diagrams.other_files.extend(part.files.drain(..));
        if every.is_none() && part.is_single() {
            for (&port, (_, signal)) in &part.outputs {
                let own_port = signal.source.find('.').map_or("", |dot| &signal.source[dot..]);
                self.naming.name_output(analysis, id, port, &format!("{name}{own_port}"));
                self.naming.set_offset(id, port, signal.offset);
            }
            return Some(Made::Single);
        }
        for (index, (&port, output)) in part.outputs.keys().zip(output_names(&part)).enumerate() {
            let is_main = index == 0 && output == "out";
            self.naming.name_output(
                analysis,
                id,
                port,
                &if is_main { name.clone() } else { format!("{name}.{output}") },
            );
        }
        Some(Made::Enclosed(Box::new(part), every))
    }

    pub(super) fn add_part(&mut self, sheet: &mut Sheet, id: BlockId) {
        let analysis = self.analysis;
        let block = &analysis.model.blocks[id];
        let sources = analysis.sources(id).into_iter();
        let inputs: BTreeMap<usize, Signal> =
            sources.map(|(index, source)| (index, self.naming.signal(analysis, source))).collect();
        let mut draft = match self.made[id].take() {
            Some(Made::Enclosed(part, every)) => {
                let title = if block.kind == "Chart" { &block.name } else { &block.kind };
                let used = self.enclose(*part, title, &inputs);
                every.iter().fold(used, |used, every| used.set("every", every))
            }
            Some(Made::Gap(cause)) => self.gap_of(id, &cause),
            _ => {
                let mut part = Part::new(analysis.site(id), inputs);
                match translate(&mut part) {
                    Ok(()) => part.blocks.pop().unwrap_or_default().1,
                    Err(cause) => self.gap_of(id, &cause),
                }
            }
        };
        if block.kind == "Goto" {
            draft.view.insert("stubs", true.into());
        }
        sheet.add_block(
            &self.naming.blocks[id],
            described(draft, block.node.text("Description")),
            block.bounds,
        );
        self.add_cut(sheet, id);
    }

    fn gap_of(&mut self, id: BlockId, cause: &str) -> Draft {
        let block = &self.analysis.model.blocks[id];
        self.account.gap(cause, &self.analysis.model.path(id));
        let mut wires = Draft::default();
        for &port in block.inputs.keys() {
            wires = wires.set(&port.name("in"), &self.input(id, port));
        }
        let gap = gap(cause, &Vec::from_iter(block.outputs.keys().copied()));
        if wires.fields.is_empty() { gap } else { gap.table("in", wires) }
    }

    fn add_cut(&mut self, sheet: &mut Sheet, id: BlockId) {
        const CAUSE: &str = "it closes an algebraic loop; put a delay here, or solve the loop by hand";
        let Some(name) = self.naming.cuts.get(&id) else { return };
        let block = &self.analysis.model.blocks[id];
        self.account.gap(CAUSE, &self.analysis.model.path(id));
        let mut ports: Vec<Port> = block.outputs.keys().copied().collect();
        if ports.is_empty() {
            ports.push(Port::Data(0));
        }
        let wire =
            |wires: Draft, &port: &Port| wires.set(&port.name("in"), &self.naming.output(id, port).term());
        let wires = ports.iter().fold(Draft::default(), wire);
        sheet.add_block(name, gap(CAUSE, &ports).table("in", wires), beside(block.bounds, [1.0, 0.0]));
    }

    /// Gives a part a file, and makes the block that uses it.
    pub(super) fn enclose(&mut self, part: Part, title: &str, inputs: &BTreeMap<usize, Signal>) -> Draft {
        let mut sheet = Sheet::titled(title);
        for ((_, signal), name) in part.outputs.values().zip(output_names(&part)) {
            sheet.outputs.insert(name, Draft::default().set("from", &signal.term()));
        }
        sheet.blocks = part.blocks;
        let mut used = Draft::default().word("use", "");
        for (inner, outer) in part.inputs.values().zip(inputs.values()) {
            sheet.declare_input(&inner.source, inner.shape.width);
            used = used.set(&inner.source, &outer.term());
        }
        used = self.pass_params(used, &mut sheet, part.block.system, false);
        let text = sheet.document().to_string();
        if !self.part_files.contains_key(&text) {
            let file = self.new_file(title);
            self.diagrams.sheets.insert(file.clone(), sheet);
            self.part_files.insert(text.clone(), file);
        }
        used.word("use", &self.part_files[&text])
    }
}
