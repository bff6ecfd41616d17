//! The name of each block, and how a formula names each signal.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::gates;
use crate::analysis::{Analysis, Role};
use crate::model::{BlockId, Port, Source, SystemId, TOP};
use crate::names::Names;
use crate::signal::Signal;

pub struct Naming {
    pub blocks: Vec<String>,
    /// For each system, the names of its signals, and those of its outputs.
    taken: Vec<[Names; 2]>,
    outputs: HashMap<Source, Signal>,
    /// For each system, the input or the output through which the signal of a Goto passes.
    pub imports: Vec<BTreeMap<BlockId, String>>,
    pub exports: Vec<BTreeMap<BlockId, String>>,
    /// The gap that follows each block at which an algebraic loop is cut.
    pub cuts: HashMap<BlockId, String>,
    /// For an Outport, the block outside that gives its initial value while its subsystem is off.
    pub stand_ins: HashMap<BlockId, String>,
}

impl Naming {
    pub fn new(analysis: &Analysis, cuts: &BTreeSet<BlockId>) -> Self {
        let model = analysis.model;
        let systems = model.systems.len();
        let mut naming = Self {
            blocks: Vec::new(),
            taken: vec![[analysis.scopes[TOP].scope.taken_names(), Names::default()]; systems],
            outputs: HashMap::new(),
            imports: vec![BTreeMap::new(); systems],
            exports: vec![BTreeMap::new(); systems],
            cuts: HashMap::new(),
            stand_ins: HashMap::new(),
        };
        for (block, role) in model.blocks.iter().zip(&analysis.roles) {
            let name = match role {
                Role::Output => naming.claim_output(block.system, &block.name),
                Role::Part if block.kind == "Goto" => {
                    naming.claim(block.system, block.get("GotoTag").unwrap_or("A"))
                }
                Role::Input | Role::Part | Role::Subsystem(_) => naming.claim(block.system, &block.name),
                Role::Viewer | Role::Alias(_) | Role::Nothing => String::new(),
            };
            naming.blocks.push(name);
        }
        for (id, block) in model.blocks.iter().enumerate() {
            match analysis.roles[id] {
                Role::Input => naming.name_output(analysis, id, Port::Data(0), &naming.blocks[id].clone()),
                Role::Output => naming.name_outport(analysis, id),
                Role::Alias(goto) => naming.lead(analysis, goto, block.system),
                _ if cuts.contains(&id) => {
                    let gap = naming.claim(block.system, &format!("{} loop", naming.blocks[id]));
                    naming.cuts.insert(id, gap);
                }
                _ => {}
            }
        }
        naming
    }

    pub fn claim(&mut self, system: SystemId, name: &str) -> String {
        self.taken[system][0].claim(name)
    }

    pub fn claim_output(&mut self, system: SystemId, name: &str) -> String {
        self.taken[system][1].claim(name)
    }

    pub fn name_output(&mut self, analysis: &Analysis, block: BlockId, port: Port, name: &str) {
        let source = Source { block, port };
        self.outputs.insert(source, Signal::new(name, analysis.shape(source)));
    }

    /// For an output that is only a part of what it is named after.
    pub fn set_offset(&mut self, block: BlockId, port: Port, offset: Option<usize>) {
        self.outputs.entry(Source { block, port }).or_default().offset = offset;
    }

    fn name_outport(&mut self, analysis: &Analysis, id: BlockId) {
        let model = analysis.model;
        let outport = &model.blocks[id];
        let Some(owner) = model.systems[outport.system].owner else { return };
        let mut name = format!("{}.{}", self.blocks[owner], self.blocks[id]);
        if gates::needs_stand_in(model, outport) {
            name = self.claim(model.blocks[owner].system, &name);
            self.stand_ins.insert(id, name.clone());
        }
        self.name_output(analysis, owner, outport.port(), &name);
    }

    /// Leads a Goto's signal out of the systems around it, and into those around a From.
    fn lead(&mut self, analysis: &Analysis, goto: BlockId, to: SystemId) {
        let model = analysis.model;
        let from = model.blocks[goto].system;
        let tag = self.blocks[goto].clone();
        for system in model.lineage(from).take_while(|&system| model.lineage(to).all(|other| other != system))
        {
            let [_, outputs] = &mut self.taken[system];
            self.exports[system].entry(goto).or_insert_with(|| outputs.claim(&tag));
        }
        for system in model.lineage(to).take_while(|&system| model.lineage(from).all(|other| other != system))
        {
            let [signals, _] = &mut self.taken[system];
            self.imports[system].entry(goto).or_insert_with(|| signals.claim(&tag));
        }
    }

    /// An output as its own block gives it. One that the block does not have reads 0.
    pub fn output(&self, block: BlockId, port: Port) -> Signal {
        self.outputs.get(&Source { block, port }).cloned().unwrap_or_default()
    }

    /// An output as the blocks beside it read it.
    pub fn signal(&self, analysis: &Analysis, source: Source) -> Signal {
        let shape = analysis.shape(source);
        if let Role::Alias(goto) = analysis.roles[source.block] {
            return Signal {
                shape,
                ..self.tagged(analysis, analysis.model.blocks[source.block].system, goto)
            };
        }
        match self.cuts.get(&source.block) {
            Some(gap) => Signal::new(&format!("{gap}.{}", source.port.name("out")), shape),
            None => self.output(source.block, source.port),
        }
    }

    /// The signal of a Goto within a system.
    pub fn tagged(&self, analysis: &Analysis, system: SystemId, goto: BlockId) -> Signal {
        let model = analysis.model;
        let source = Source { block: goto, port: Port::Data(0) };
        if let Some(input) = self.imports[system].get(&goto) {
            return Signal::new(input, analysis.shape(source));
        }
        let inner =
            model.lineage(model.blocks[goto].system).find(|&inner| model.parent(inner) == Some(system));
        match inner.and_then(|inner| Some((model.systems[inner].owner?, self.exports[inner].get(&goto)?))) {
            Some((owner, output)) => {
                Signal::new(&format!("{}.{output}", self.blocks[owner]), analysis.shape(source))
            }
            None => self.signal(analysis, source),
        }
    }
}
