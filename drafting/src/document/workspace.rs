//! The open diagram and those that it uses, with their history.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;
use std::time::SystemTime;

use reflexa_runtime::Setup;
use reflexa_runtime::authoring::{self, Address, Document};
use reflexa_runtime::blocks::BlockType;

use super::edit::Edit;
use super::outline::{Key, Outline, Part, type_of};
use super::toml::{Toml, find};

const MOST_UNDO_STEPS: usize = 1000;
/// Bounds the walk through subsystems; the compiler reports a diagram that is truly too large.
const MOST_INSTANCES: usize = 5000;
/// Diagrams that have no file yet are bundled ones in all but origin.
const UNSAVED: &str = "unsaved/";
const BLANK: &str = "format = 1\ntitle = \"Untitled\"\n";

pub type Texts = HashMap<Address, Rc<str>>;
/// Old and new paths of blocks, in the order of the renaming.
pub type Renames = Vec<(String, String)>;

/// A diagram as it is outside the editor.
pub struct Stored {
    pub document: Document,
    pub modified: Option<SystemTime>,
}

/// The edited texts on one side of an undo step, and the renames that lead forward across it.
pub(super) struct Step {
    pub texts: Texts,
    renames: Renames,
}

pub struct Workspace {
    pub top: Address,
    pub(super) stored: HashMap<Address, Stored>,
    pub(super) edited: Texts,
    pub(super) past: Vec<Step>,
    pub(super) future: Vec<Step>,
    outlines: HashMap<Address, (Rc<str>, Rc<Outline>)>,
    /// For each diagram, the blocks whose fields decide their outputs, as they last were without an error.
    defined: HashMap<Address, HashMap<String, Arc<BlockType>>>,
    /// Each use of a diagram, with the prefix of its blocks' paths; and each file that a block names, as `BLOCK/file`.
    pub instances: Vec<(String, Address)>,
    /// Counts changes, so that what derives from the texts knows when to be made anew.
    pub revision: u64,
    /// Since they were last taken.
    pub renames: Renames,
    is_in_gesture: bool,
}

impl Workspace {
    pub fn blank() -> Self {
        let top = Address::Bundled(format!("{UNSAVED}untitled"));
        Self::with(top, Document::new(BLANK.to_owned()))
    }

    pub fn open(address: &Address) -> Result<Self, String> {
        let document = Document::open(address).map_err(|error| error.sentence())?;
        Ok(Self::with(address.identity(), document))
    }

    pub(super) fn with(top: Address, document: Document) -> Self {
        let (edited, past, future, outlines, instances, renames) = Default::default();
        let stored =
            HashMap::from([(top.clone(), Stored { document, modified: super::saving::modified(&top) })]);
        let mut workspace = Self {
            top,
            stored,
            edited,
            past,
            future,
            outlines,
            defined: HashMap::new(),
            instances,
            revision: 0,
            renames,
            is_in_gesture: false,
        };
        workspace.refresh();
        workspace
    }

    pub fn text(&self, address: &Address) -> Option<&str> {
        self.edited
            .get(address)
            .map(|text| &**text)
            .or_else(|| Some(&self.stored.get(address)?.document.text))
    }

    pub fn outline(&self, address: &Address) -> Option<&Rc<Outline>> {
        self.outlines.get(address).map(|(_, outline)| outline)
    }

    /// The diagram whose blocks have paths that start with `prefix`.
    pub fn at(&self, prefix: &str) -> Option<&Address> {
        self.instances.iter().find(|(known, _)| known == prefix).map(|(_, address)| address)
    }

    pub fn outline_at(&self, prefix: &str) -> Option<&Rc<Outline>> {
        self.outline(self.at(prefix)?)
    }

    /// A block's type, with the outputs that its own fields give it.
    pub fn type_of(&self, address: &Address, block: &str) -> Option<&BlockType> {
        let declared = type_of(find(self.outline(address)?.root(), &["blocks", block])?)?;
        let defined = self.defined.get(address).and_then(|defined| defined.get(block));
        Some(defined.filter(|defined| defined.name == declared.name).map_or(declared, |defined| defined))
    }

    /// The diagrams in use and the files that they name, each once.
    pub fn addresses(&self) -> impl Iterator<Item = &Address> {
        self.outlines.keys()
    }

    pub fn is_changed(&self, address: &Address) -> bool {
        self.text(address) != self.stored.get(address).map(|stored| stored.document.text.as_str())
    }

    pub fn has_unsaved_work(&self) -> bool {
        self.addresses().any(|address| self.is_changed(address))
    }

    /// What to compile. It holds every text, so it gives the same model whenever it is loaded.
    pub fn setup(&self) -> Setup {
        let texts = self.outlines.iter().map(|(address, (text, _))| (address.to_path(), &**text));
        texts.fold(Setup::new(self.top.to_path()), |setup, (path, text)| setup.text(path, text))
    }

    /// Finds the diagrams in use, reading and parsing those that are new or changed.
    pub(super) fn refresh(&mut self) {
        let mut known = std::mem::take(&mut self.outlines);
        self.instances = vec![(String::new(), self.top.clone())];
        let mut next = 0;
        while let Some((prefix, address)) = self.instances.get(next).cloned() {
            next += 1;
            if self.text(&address).is_none()
                && let Ok(document) = Document::open(&address)
            {
                self.stored.insert(
                    address.clone(),
                    Stored { document, modified: super::saving::modified(&address) },
                );
            }
            let Some(text) = self.text(&address) else { continue };
            let kept = self
                .outlines
                .get(&address)
                .cloned()
                .or_else(|| known.remove(&address))
                .filter(|(old, _)| **old == *text);
            let (text, outline) = kept.unwrap_or_else(|| (text.into(), Rc::new(Outline::new(text))));
            for block in outline.names(Part::Block) {
                if let Some(used) = outline
                    .used_by(&block)
                    .filter(|_| self.instances.len() < MOST_INSTANCES && prefix.len() < 2000)
                {
                    self.instances.push((format!("{prefix}{block}/"), address.follow(used).identity()));
                }
                self.instances.extend(
                    outline
                        .file_of(&block)
                        .map(|file| (format!("{prefix}{block}/file"), address.follow(file).identity())),
                );
            }
            if prefix.is_empty() {
                self.add_roles(&outline);
            }
            self.outlines.insert(address, (text, outline));
        }
        self.define_blocks();
        self.revision += 1;
    }

    /// Under the prefixes that the compiler gives them.
    fn add_roles(&mut self, top: &Outline) {
        let mut roles = vec![(String::new(), self.top.clone())];
        for address in top
            .diagrams_of_members()
            .into_iter()
            .filter(|named| !named.is_empty())
            .map(|named| self.top.follow(named))
        {
            if roles.iter().all(|(_, known)| *known != address.identity()) {
                let prefix =
                    authoring::prefix_for(&address, |prefix| roles.iter().any(|(known, _)| known == prefix));
                roles.push((prefix, address.identity()));
            }
        }
        self.instances.extend(roles.drain(1..));
    }

    fn define_blocks(&mut self) {
        for (address, (text, outline)) in &self.outlines {
            let blocks = outline.names(Part::Block);
            let is_open = |block: &String| {
                find(outline.root(), &["blocks", block])
                    .and_then(type_of)
                    .is_some_and(|known| !known.further_outputs.is_empty())
            };
            if blocks.iter().any(is_open) {
                let files = blocks
                    .iter()
                    .filter_map(|block| Some(address.follow(outline.file_of(block)?).identity()));
                let texts =
                    files.filter_map(|file| Some((file.clone(), self.text(&file)?.to_owned()))).collect();
                self.defined
                    .entry(address.clone())
                    .or_default()
                    .extend(authoring::defined_blocks(address, text, &texts));
            }
        }
    }

    /// Makes edits as one undo step; while a gesture goes on, as part of its step. Gives what to select.
    pub fn apply(
        &mut self,
        address: &Address,
        edits: Vec<Edit>,
        gesture_goes_on: bool,
    ) -> Result<Option<Vec<Key>>, String> {
        let mut draft = Draft { workspace: self, texts: self.edited.clone(), renames: Vec::new() };
        let mut selection = None;
        for edit in edits {
            selection = edit.apply(&mut draft, address)?.or(selection);
        }
        let Draft { texts, renames, .. } = draft;
        if texts.iter().any(|(address, text)| self.text(address) != Some(text)) {
            self.commit(texts, renames);
            self.is_in_gesture = gesture_goes_on;
        }
        Ok(selection)
    }

    pub(super) fn commit(&mut self, texts: Texts, renames: Renames) {
        let before = std::mem::replace(&mut self.edited, texts);
        self.renames.extend(renames.clone());
        match self.past.last_mut().filter(|_| self.is_in_gesture) {
            Some(step) => step.renames.extend(renames),
            None => self.past.push(Step { texts: before, renames }),
        }
        self.past.drain(..self.past.len().saturating_sub(MOST_UNDO_STEPS));
        self.future.clear();
        self.refresh();
    }

    pub fn end_gesture(&mut self) {
        self.is_in_gesture = false;
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    pub fn undo(&mut self) {
        let Some(Step { texts, renames }) = self.past.pop() else { return };
        self.renames.extend(renames.iter().rev().map(|(from, to)| (to.clone(), from.clone())));
        self.future.push(Step { texts: std::mem::replace(&mut self.edited, texts), renames });
        self.refresh();
    }

    pub fn redo(&mut self) {
        let Some(Step { texts, renames }) = self.future.pop() else { return };
        self.renames.extend(renames.clone());
        self.past.push(Step { texts: std::mem::replace(&mut self.edited, texts), renames });
        self.refresh();
    }
}

/// A block's path as the prefix of its diagram and its name.
pub fn split_path(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}

/// Texts on their way to becoming an undo step. After an error they are dropped whole.
pub struct Draft<'a> {
    workspace: &'a Workspace,
    texts: Texts,
    renames: Renames,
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
        let candidate = |number: usize| Address::Bundled(format!("{UNSAVED}{number}/{name}"));
        (1..).map(candidate).find(|address| !self.texts.contains_key(address)).unwrap_or_else(|| candidate(0))
    }

    fn prefixes(&self, address: &Address) -> impl Iterator<Item = &String> {
        self.workspace.instances.iter().filter(move |(_, known)| known == address).map(|(prefix, _)| prefix)
    }

    pub fn note_rename(&mut self, address: &Address, key: &Key, to: &str) {
        let path = |prefix: &str, name: &str| match (key.part, prefix.strip_suffix('/')) {
            (Part::Output, Some(block)) => format!("{block}.{name}"),
            _ => format!("{prefix}{name}"),
        };
        let prefixes = self
            .prefixes(address)
            .filter(|prefix| key.part.is_signal() || key.part == Part::Output && !prefix.is_empty());
        let renames: Renames = prefixes.map(|prefix| (path(prefix, &key.name), path(prefix, to))).collect();
        self.renames.extend(renames);
    }

    /// The diagrams above one, each with the path from it, and whether the bare name of `key` means
    /// something nearer to it.
    pub fn ancestors(&self, address: &Address, key: &Key) -> Vec<(Address, String, bool)> {
        let mut found = Vec::new();
        for prefix in self.prefixes(address) {
            let mut is_hidden = false;
            for (above, ancestor) in self
                .workspace
                .instances
                .iter()
                .rev()
                .filter(|(above, _)| above != prefix && prefix.starts_with(above))
            {
                is_hidden |= self
                    .workspace
                    .outline(ancestor)
                    .is_some_and(|outline| outline.has(Part::Param, &key.name));
                found.push((ancestor.clone(), prefix[above.len()..].to_owned(), is_hidden));
            }
        }
        found
    }
}
