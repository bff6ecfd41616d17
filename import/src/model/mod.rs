//! A Simulink model as blocks, lines and settings, alike for every version of the file.

mod annotation;
mod block;
mod lines;
mod mask;

use std::collections::HashMap;

pub use annotation::Annotation;
pub use block::Block;
pub use lines::{Port, Source};
pub use mask::Mask;
use reflexa_source::limits::{BLOCKS, SUBSYSTEM_DEPTH, grouped};

use crate::file::Node;

pub type BlockId = usize;
pub type SystemId = usize;
pub const TOP: SystemId = 0;

#[derive(Default)]
pub struct System {
    /// The subsystem block that it is the inside of.
    pub owner: Option<BlockId>,
    pub is_triggered: bool,
    /// Whether it is triggered or enabled.
    pub is_conditional: bool,
    pub blocks: Vec<BlockId>,
    pub annotations: Vec<Annotation>,
}

pub struct Model<'f> {
    /// Each before those within it.
    pub systems: Vec<System>,
    pub blocks: Vec<Block<'f>>,
    /// The model's own section, which has its callbacks.
    pub section: &'f Node,
    /// The sections with the settings that are in force, such as the solver's.
    settings: Vec<&'f Node>,
    pub stateflow: Option<&'f Node>,
}

/// A name or a path on one line. Most have line breaks, in one style or another.
pub fn one_line(name: &str) -> String {
    let words = name.split(|letter: char| letter.is_whitespace() || letter.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

impl<'f> Model<'f> {
    pub fn read(root: &'f Node) -> Result<Self, String> {
        let section = ["Model", "Library", "Subsystem"].iter().find_map(|tag| root.child(tag));
        let Some((section, top)) = section.and_then(|section| Some((section, section.child("System")?)))
        else {
            return Err("it has no block diagram, so it is not a Simulink model".to_owned());
        };
        let defaults =
            root.find("BlockParameterDefaults").into_iter().flat_map(|defaults| defaults.all("Block"));
        let defaults = defaults.map(|block| (block.text("BlockType"), block)).collect();
        let configuration = configuration(root).unwrap_or(section);
        let components = ["Simulink.SolverCC", "Simulink.DataIOCC", "Simulink.OptimizationCC"];
        let mut model = Self {
            systems: Vec::new(),
            blocks: Vec::new(),
            section,
            settings: components
                .into_iter()
                .filter_map(|tag| configuration.find(tag))
                .chain([configuration])
                .collect(),
            stateflow: root.child("Stateflow"),
        };
        model.add_system(top, None, &defaults, 0)?;
        Ok(model)
    }

    fn add_system(
        &mut self,
        node: &'f Node,
        owner: Option<BlockId>,
        defaults: &HashMap<&str, &'f Node>,
        depth: usize,
    ) -> Result<SystemId, String> {
        // A block that becomes several is a subsystem too.
        if depth >= SUBSYSTEM_DEPTH {
            return Err(format!(
                "its subsystems are nested past the limit of {} levels",
                SUBSYSTEM_DEPTH - 1
            ));
        }
        let id = self.systems.len();
        let first = self.blocks.len();
        for block in node.all("Block") {
            self.blocks.push(Block::new(block, defaults.get(block.text("BlockType")).copied(), id));
        }
        if self.blocks.len() as u64 > BLOCKS {
            return Err(format!("it has over the limit of {} blocks", grouped(BLOCKS)));
        }
        let blocks = first..self.blocks.len();
        lines::connect(node, first, &mut self.blocks[first..]);
        let annotations = node.all("Annotation").filter_map(Annotation::read).collect();
        let has = |kind: &str| owner.is_some() && self.blocks[first..].iter().any(|block| block.kind == kind);
        let is_triggered = has("TriggerPort");
        let is_conditional = is_triggered || has("EnablePort") || has("ActionPort");
        self.systems.push(System {
            owner,
            is_triggered,
            is_conditional,
            blocks: blocks.clone().collect(),
            annotations,
        });
        for block in blocks {
            if let Some(inside) = self.blocks[block].diagram() {
                self.blocks[block].inside =
                    Some(self.add_system(inside, Some(block), defaults, depth + 1)?);
            }
        }
        Ok(id)
    }

    pub fn blocks_in(&self, system: SystemId) -> impl Iterator<Item = (BlockId, &Block<'f>)> {
        self.systems[system].blocks.iter().map(|&id| (id, &self.blocks[id]))
    }

    pub fn first_of_kind(&self, system: SystemId, kind: &str) -> Option<&Block<'f>> {
        self.blocks_in(system).map(|(_, block)| block).find(|block| block.kind == kind)
    }

    pub fn parent(&self, system: SystemId) -> Option<SystemId> {
        Some(self.blocks[self.systems[system].owner?].system)
    }

    /// The system itself and those around it, up to the top.
    pub fn lineage(&self, system: SystemId) -> impl Iterator<Item = SystemId> {
        std::iter::successors(Some(system), |&system| self.parent(system))
    }

    /// As Simulink writes it, without the model's name.
    pub fn path(&self, block: BlockId) -> String {
        let owners = self.lineage(self.blocks[block].system).filter_map(|system| self.systems[system].owner);
        let mut names: Vec<String> = [block]
            .into_iter()
            .chain(owners)
            .map(|block| self.blocks[block].name.replace('/', "//"))
            .collect();
        names.reverse();
        names.join("/")
    }

    /// An entry of the settings, such as `StopTime`.
    pub fn setting(&self, key: &str) -> Option<&'f str> {
        self.settings.iter().find_map(|section| section.get(key))
    }
}

/// A file can have several sets of settings. The oldest have none, and keep the settings with the model.
fn configuration(root: &Node) -> Option<&Node> {
    let active = root.walk().find(|node| node.text("PropName") == "ActiveConfigurationSet");
    let active = active.and_then(|active| active.get("ObjectID"));
    let sets = || root.walk().filter(|node| node.tag == "Simulink.ConfigSet" && !node.children.is_empty());
    sets().find(|set| set.get("ObjectID") == active).or_else(|| sets().next())
}
