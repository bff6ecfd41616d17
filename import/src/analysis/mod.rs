//! What must be known of the whole model before any diagram is written: variables, tags, shapes and time.

mod masks;
mod rates;
pub mod schedule;
mod tags;

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::path::Path;
use std::rc::Rc;

pub use self::masks::Masked;
use self::tags::Tags;
use crate::matlab::{Class, Scope};
use crate::model::{Block, BlockId, Model, Port, Source, SystemId};
use crate::part::{Part, Site, Timing, translate};
use crate::signal::{Rate, Shape, Signal};

/// How often a block's shapes may change, as they go round feedback loops.
const MOST_CHANGES: usize = 40;
/// How often a sample time that one block is lent may lead to another.
const MOST_LOANS: usize = 40;

const VIEWERS: [&str; 6] = ["Scope", "Display", "ToWorkspace", "ToFile", "XY Graph", "Record"];
const CONTROL_PORTS: [&str; 4] = ["EnablePort", "TriggerPort", "ActionPort", "ResetPort"];

/// What becomes of a block.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Input,
    Output,
    /// What enters it becomes an output of the top diagram.
    Viewer,
    Subsystem(SystemId),
    /// Another name for the signal of a Goto or an Inport.
    Alias(BlockId),
    /// It computes nothing.
    Nothing,
    Part,
}

pub struct Analysis<'a> {
    pub model: &'a Model<'a>,
    folder: &'a Path,
    pub stem: &'a str,
    /// For each system.
    pub scopes: Vec<Masked>,
    pub block_masks: HashMap<BlockId, Masked>,
    /// For each block.
    pub roles: Vec<Role>,
    shapes: Vec<BTreeMap<Port, Shape>>,
    pub timings: Vec<Timing>,
    /// The sample time that it takes if its inputs have none.
    lent: Vec<Option<f64>>,
}

fn role(model: &Model, tags: &Tags, id: BlockId) -> Role {
    let block = &model.blocks[id];
    let is_twin = |other: &Block| other.kind == "Inport" && other.port() == block.port();
    let original = match block.kind.as_str() {
        "Inport" => return Role::Input,
        "Outport" => return Role::Output,
        "Terminator" | "GotoTagVisibility" | "commented out" => return Role::Nothing,
        kind if VIEWERS.contains(&kind) => return Role::Viewer,
        kind if CONTROL_PORTS.contains(&kind) && block.outputs.is_empty() => return Role::Nothing,
        "From" => tags.goto_of(model, block),
        "InportShadow" => model.blocks_in(block.system).find(|(_, other)| is_twin(other)).map(|(id, _)| id),
        _ => return block.inside.map_or(Role::Part, Role::Subsystem),
    };
    original.map_or(Role::Part, Role::Alias)
}

impl<'a> Analysis<'a> {
    pub fn new(model: &'a Model<'a>, workspace: &Rc<Scope>, folder: &'a Path, stem: &'a str) -> Self {
        let tags = Tags::new(model);
        let count = model.blocks.len();
        let scopes = masks::scopes(model, workspace);
        let block_masks = masks::of_blocks(model, &scopes);
        // Much of what a mask reads only draws its icon.
        workspace.take_missing();
        let mut analysis = Self {
            model,
            folder,
            stem,
            scopes,
            block_masks,
            lent: vec![None; count],
            roles: (0..count).map(|id| role(model, &tags, id)).collect(),
            shapes: vec![BTreeMap::new(); count],
            timings: vec![Timing::default(); count],
        };
        let mut changed: Vec<BlockId> = (0..count).collect();
        for _ in 0..MOST_LOANS {
            analysis.find_shapes(changed);
            changed = analysis.lend_rates();
            if changed.is_empty() {
                break;
            }
        }
        analysis
    }

    pub fn site(&self, id: BlockId) -> Site<'_> {
        let system = self.model.blocks[id].system;
        Site {
            model: self.model,
            id,
            scope: &self.block_masks.get(&id).unwrap_or(&self.scopes[system]).scope,
            lent_rate: self.lent[id].map_or(Rate::Open, Rate::Every),
            folder: self.folder,
            stem: self.stem,
            is_euler: schedule::solver_name(self.model) == "ode1",
            is_triggered: self.model.lineage(system).any(|system| self.model.systems[system].is_triggered),
        }
    }

    /// The sample time of the nearest subsystem around a block that has one.
    pub fn pace(&self, system: SystemId) -> Option<f64> {
        self.model
            .lineage(system)
            .find_map(|system| self.timings[self.model.systems[system].owner?].sample_time)
    }

    pub fn shape(&self, source: Source) -> Shape {
        // Any other class wins over this one, so a feedback loop ends up with that of what enters it.
        let unknown = || Shape { class: Class::Boolean, ..Shape::default() };
        let mut shape = self.shapes[source.block].get(&source.port).cloned().unwrap_or_else(unknown);
        // A name in angle brackets is one that the line only shows.
        match self.model.blocks[source.block].outputs.get(&source.port) {
            Some(name) if name.is_empty() || name.starts_with('<') => {}
            name => shape.name = name.cloned().unwrap_or(shape.name),
        }
        shape
    }

    /// How many more numbers a step works out than if every signal were one.
    pub fn extra_width(&self) -> usize {
        self.shapes.iter().flat_map(BTreeMap::values).map(|shape| shape.width.saturating_sub(1)).sum()
    }

    /// What feeds each input of a part. A Merge also gets the conditions of the subsystems that feed it.
    pub fn sources(&self, id: BlockId) -> BTreeMap<usize, Source> {
        let block = &self.model.blocks[id];
        let mut sources = BTreeMap::new();
        for (&port, &source) in &block.inputs {
            let Port::Data(index) = port else { continue };
            sources.insert(index, source);
            if block.kind == "Merge" {
                let controls = &self.model.blocks[source.block].inputs;
                let condition = controls.get(&Port::Action).or(controls.get(&Port::Enable));
                sources.extend(condition.map(|&condition| (block.inputs.len() + index, condition)));
            }
        }
        sources
    }

    /// The inputs of a part, which have no names yet.
    pub fn inputs(&self, id: BlockId) -> BTreeMap<usize, Signal> {
        self.sources(id)
            .into_iter()
            .map(|(index, source)| (index, Signal::new("", self.shape(source))))
            .collect()
    }

    /// For a block that only hands signals on, what each of its outputs is.
    fn handed_on(&self, id: BlockId) -> Vec<(Port, Option<Source>)> {
        let model = self.model;
        let block = &model.blocks[id];
        match self.roles[id] {
            Role::Input => {
                let owner = model.systems[block.system].owner.map(|owner| &model.blocks[owner]);
                vec![(Port::Data(0), owner.and_then(|owner| owner.inputs.get(&block.port()).copied()))]
            }
            Role::Subsystem(inside) => {
                let outports = model.blocks_in(inside).filter(|(_, inner)| inner.kind == "Outport");
                outports.map(|(_, inner)| (inner.port(), inner.inputs.get(&Port::Data(0)).copied())).collect()
            }
            Role::Alias(block) => vec![(Port::Data(0), Some(Source { block, port: Port::Data(0) }))],
            _ => Vec::new(),
        }
    }

    /// Shapes start as single numbers, and spread along the lines until they agree.
    fn find_shapes(&mut self, changed: Vec<BlockId>) {
        let count = self.model.blocks.len();
        let mut readers = vec![Vec::new(); count];
        for id in 0..count {
            let handed_on = self.handed_on(id).into_iter().filter_map(|(_, source)| source);
            for source in self.sources(id).into_values().chain(handed_on) {
                readers[source.block].push(id);
            }
        }
        let mut is_queued = vec![false; count];
        let mut queue: VecDeque<BlockId> =
            changed.into_iter().filter(|&id| !std::mem::replace(&mut is_queued[id], true)).collect();
        let mut changes = vec![0; count];
        while let Some(id) = queue.pop_front() {
            is_queued[id] = false;
            let (shapes, timing) = self.try_block(id);
            self.timings[id] = timing;
            if shapes == self.shapes[id] || changes[id] > MOST_CHANGES + self.model.blocks[id].inputs.len() {
                continue;
            }
            self.shapes[id] = shapes;
            changes[id] += 1;
            for &reader in &readers[id] {
                if !std::mem::replace(&mut is_queued[reader], true) {
                    queue.push_back(reader);
                }
            }
        }
    }

    fn try_block(&self, id: BlockId) -> (BTreeMap<Port, Shape>, Timing) {
        let block = &self.model.blocks[id];
        let mut part = Part::enclosed(self.site(id), &self.inputs(id));
        if self.roles[id] == Role::Part {
            if translate(&mut part).is_err() {
                let guess = Shape { is_guess: true, rate: Rate::Continuous, ..Shape::default() };
                return (
                    block.outputs.keys().map(|&port| (port, guess.clone())).collect(),
                    Timing::default(),
                );
            }
            return (
                part.outputs.into_iter().map(|(port, (_, signal))| (port, signal.shape)).collect(),
                part.timing,
            );
        }
        part.timing.sample_time = part.port_sample_time().unwrap_or_default().or(self.lent[id]);
        let mut shapes = BTreeMap::new();
        for (port, source) in self.handed_on(id) {
            let mut shape = source.map_or_else(|| part.port_shape(), |source| self.shape(source));
            let inside = if let Role::Subsystem(inside) = self.roles[id] { inside } else { block.system };
            let pace = part.timing.sample_time.or(self.pace(block.system));
            shape.rate = pace.map_or(shape.rate, Rate::Every);
            // A subsystem that is off gives its initial output, which can be any number.
            if inside != block.system && self.model.systems[inside].is_conditional {
                shape = Shape { is_flag: false, first: None, ..shape };
            }
            // It starts when it is switched on, which need not be at time 0.
            if self.model.lineage(block.system).any(|system| self.model.systems[system].is_conditional) {
                shape.first = None;
            }
            shapes.insert(port, shape);
        }
        (shapes, part.timing)
    }
}
