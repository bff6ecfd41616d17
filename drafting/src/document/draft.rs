//! Texts on their way to becoming an undo step. After an error they are dropped whole.

use std::collections::HashSet;

use reflexa_source::document::{Address, Document};

use super::outline::{Key, Part};
use super::toml::Toml;
use super::workspace::{Renames, Texts, UNSAVED, Workspace};

pub struct Draft<'a> {
    pub workspace: &'a Workspace,
    pub texts: Texts,
    pub renames: Renames,
}

/// A diagram that uses another, perhaps by way of others.
pub struct Ancestor {
    pub address: Address,
    /// What starts the paths of the other's blocks, as seen from here.
    pub prefix: String,
    /// The bare names that mean a param which is nearer than the other's.
    pub nearer_params: HashSet<String>,
}

impl Draft<'_> {
    pub fn open(&self, address: &Address) -> Result<Toml, String> {
        match self.texts.get(address).map(|text| &**text).or(self.workspace.text(address)) {
            Some(text) => Toml::parse(text),
            None => Toml::parse(&Document::open(address).map_err(|error| error.sentence())?.text),
        }
    }

    pub fn write(&mut self, address: &Address, text: String) {
        self.texts.insert(address.clone(), text.into());
    }

    pub fn new_address(&self, name: &str) -> Address {
        let mut candidates = (1..).map(|number: usize| Address::Bundled(format!("{UNSAVED}{number}/{name}")));
        candidates.find(|address| !self.texts.contains_key(address)).expect("the numbers have no end")
    }

    /// One for each use of a diagram.
    fn prefixes(&self, address: &Address) -> Vec<String> {
        let uses = self.workspace.instances.iter().filter(|(_, known)| known == address);
        uses.map(|(prefix, _)| prefix.clone()).collect()
    }

    pub fn note_rename(&mut self, address: &Address, key: &Key, to: &str) {
        for prefix in self.prefixes(address) {
            let before_the_name = match prefix.strip_suffix('/') {
                Some(block) if key.part == Part::Output => format!("{block}."),
                _ if key.part.is_signal() => prefix,
                _ => continue,
            };
            self.renames.push((format!("{before_the_name}{}", key.name), format!("{before_the_name}{to}")));
        }
    }

    /// For each use of a diagram, those above it, the nearest first.
    pub fn ancestors(&self, address: &Address) -> Vec<Ancestor> {
        let mut found = Vec::new();
        for prefix in self.prefixes(address) {
            let mut nearer_params = HashSet::new();
            for (above, ancestor) in self.workspace.instances.iter().rev() {
                if *above == prefix || !prefix.starts_with(above) {
                    continue;
                }
                if let Some(outline) = self.workspace.outline(ancestor) {
                    nearer_params.extend(outline.names(Part::Param));
                }
                let prefix = prefix[above.len()..].to_owned();
                let nearer_params = nearer_params.clone();
                found.push(Ancestor { address: ancestor.clone(), prefix, nearer_params });
            }
        }
        found
    }
}
