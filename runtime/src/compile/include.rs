//! Reads a diagram and the files that it uses, each once.

use std::collections::HashMap;
use std::rc::Rc;

use super::loader::Loader;
use reflexa_source::document::Address;
use reflexa_source::document::diagram::Diagram;
use reflexa_source::limits;
use reflexa_source::problem::{Location, Problems};

pub struct Included {
    pub address: Address,
    pub diagram: Diagram,
    /// For each block, the diagram that it uses, if it uses one that could be read.
    pub subsystems: Vec<Option<Rc<Included>>>,
    size: Size,
}

/// What a diagram comes to once flattened; known without flattening it.
#[derive(Clone, Copy)]
struct Size {
    blocks: u64,
    bytes: u64,
    depth: usize,
}

struct Includer<'a, 'f> {
    files: &'a mut Loader<'f>,
    known: HashMap<Address, Option<Rc<Included>>>,
    open: Vec<(Address, String)>,
    problems: &'a mut Problems,
}

pub fn include(
    top: &Address,
    named_at: Option<&Location>,
    files: &mut Loader,
    problems: &mut Problems,
) -> Option<Rc<Included>> {
    let top = Includer { files, known: HashMap::new(), open: Vec::new(), problems }.include(top, named_at)?;
    let excess = if top.size.blocks > limits::BLOCKS {
        format!("{} blocks", limits::grouped(limits::BLOCKS))
    } else if top.size.bytes > limits::FLATTENED_BYTES {
        format!("{} MiB of text", limits::FLATTENED_BYTES >> 20)
    } else {
        return Some(top);
    };
    problems.error(
        None,
        format!("{} is over the limit of {excess}, counting each use of a subsystem", top.address),
    );
    None
}

impl Includer<'_, '_> {
    fn include(&mut self, address: &Address, used_at: Option<&Location>) -> Option<Rc<Included>> {
        let identity = address.identity();
        if let Some(start) = self.open.iter().position(|(open, _)| *open == identity) {
            let way: Vec<&str> = self.open[start..].iter().map(|(_, name)| name.as_str()).collect();
            let message = format!("{0} includes itself: {1} -> {0}", way[0], way.join(" -> "));
            self.problems
                .error(used_at, message)
                .help("move the shared part into a file of its own".to_owned());
            return None;
        }
        let known = self.known.get(&identity).cloned();
        let depth_below = known.as_ref().and_then(|known| Some(known.as_ref()?.size.depth)).unwrap_or(0);
        if self.open.len() + depth_below > limits::SUBSYSTEM_DEPTH {
            let message =
                format!("subsystems are nested past the limit of {} levels", limits::SUBSYSTEM_DEPTH);
            self.problems.error(used_at, message);
            return None;
        }
        if let Some(known) = known {
            return known;
        }
        self.open.push((identity.clone(), address.to_string()));
        let included = self.read(address, &identity, used_at).map(Rc::new);
        self.open.pop();
        self.known.insert(identity, included.clone());
        included
    }

    fn read(
        &mut self,
        address: &Address,
        identity: &Address,
        used_at: Option<&Location>,
    ) -> Option<Included> {
        let file = self.files.read(address, identity, used_at, self.problems)?;
        let diagram = Diagram::read(&file, self.problems)?;
        let mut size =
            Size { blocks: diagram.blocks.len() as u64, bytes: file.text().len() as u64, depth: 0 };
        let mut subsystems = Vec::new();
        for block in &diagram.blocks {
            let used = block.value.get("use").and_then(|target| {
                let address = address.follow(target.text("`use`", self.problems)?);
                self.include(&address, Some(&target.location))
            });
            if let Some(used) = &used {
                size.blocks = size.blocks.saturating_add(used.size.blocks);
                size.bytes = size.bytes.saturating_add(used.size.bytes);
                size.depth = size.depth.max(used.size.depth + 1);
            }
            subsystems.push(used);
        }
        Some(Included { address: address.clone(), diagram, subsystems, size })
    }
}
