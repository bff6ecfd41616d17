//! The open diagram and those that it uses, with their history.

use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;
use std::time::SystemTime;

use indexmap::IndexSet;
use reflexa_runtime::Setup;
use reflexa_runtime::blocks::BlockType;
use reflexa_source::document::role_path::{prefix_for, within_role};
use reflexa_source::document::{Address, Document};

use super::draft::Draft;
use super::edit::Edit;
use super::outline::{Key, Outline, Part, type_of};
use super::saving::stem;
use super::toml::find;

const MOST_UNDO_STEPS: usize = 1000;
/// Bounds the walk through subsystems; the compiler reports a diagram that is truly too large.
const MOST_INSTANCES: usize = 5000;
const LONGEST_PREFIX: usize = 2000;
/// Diagrams that have no file yet are bundled ones in all but origin.
pub(super) const UNSAVED: &str = "unsaved/";
const BLANK: &str = "format = 1\n";

pub type Texts = HashMap<Address, Rc<str>>;
/// Old and new paths of blocks, in the order of the renaming.
pub type Renames = Vec<(String, String)>;

/// A diagram as it is outside the editor.
pub struct Stored {
    pub document: Document,
    pub modified: Option<SystemTime>,
}

impl Stored {
    /// For a document that has just been read from its address, or written there.
    pub(super) fn new(document: Document, address: &Address) -> Self {
        Self { document, modified: modified(address) }
    }
}

pub(super) fn modified(address: &Address) -> Option<SystemTime> {
    let Address::File(path) = address else { return None };
    path.metadata().ok()?.modified().ok()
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
    /// Each use of a diagram, with the prefix of its blocks' paths; and each file that a block names, as
    /// `BLOCK/file`.
    pub instances: Vec<(String, Address)>,
    /// Counts changes, so that what derives from the texts knows when to be made anew.
    pub revision: u64,
    /// Since they were last taken.
    pub renames: Renames,
    is_in_gesture: bool,
    /// For the texts of a recording: its cast, seed and all else that is not in them.
    pub(super) recorded: Option<Setup>,
}

impl Workspace {
    pub fn blank() -> Self {
        let top = Address::Bundled(format!("{UNSAVED}Untitled"));
        Self::with(top, Document::new(BLANK.to_owned()))
    }

    pub fn open(address: &Address) -> Result<Self, String> {
        let document = Document::open(address).map_err(|error| error.sentence())?;
        Ok(Self::with(address.identity(), document))
    }

    /// The texts that a setup has, such as a recording's, whatever has become of their files.
    pub fn of_setup(setup: &Setup) -> Self {
        let (top, texts) = setup.texts();
        let mut workspace = Self::with(top.identity(), Document::open(top).unwrap_or_default());
        for (address, text) in texts {
            workspace.stored.insert(address.clone(), Stored::new(Document::new(text.clone()), address));
        }
        workspace.recorded = Some(setup.clone());
        workspace.refresh();
        workspace
    }

    /// Where the top diagram is saved, if it is.
    pub fn path(&self) -> Option<&Path> {
        match &self.top {
            Address::File(path) if self.recorded.is_none() => Some(path),
            _ => None,
        }
    }

    pub fn is_recorded(&self) -> bool {
        self.recorded.is_some()
    }

    pub(super) fn with(top: Address, document: Document) -> Self {
        let mut workspace = Self {
            stored: HashMap::from([(top.clone(), Stored::new(document, &top))]),
            top,
            edited: Texts::new(),
            past: Vec::new(),
            future: Vec::new(),
            outlines: HashMap::new(),
            defined: HashMap::new(),
            instances: Vec::new(),
            revision: 0,
            renames: Renames::new(),
            is_in_gesture: false,
            recorded: None,
        };
        workspace.refresh();
        workspace
    }

    pub fn text(&self, address: &Address) -> Option<&str> {
        match self.edited.get(address) {
            Some(text) => Some(text),
            None => Some(&self.stored.get(address)?.document.text),
        }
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
        match defined {
            Some(defined) if defined.name == declared.name => Some(defined),
            _ => Some(declared),
        }
    }

    /// The diagrams in use and the files that they name, each once.
    pub fn addresses(&self) -> impl Iterator<Item = &Address> {
        self.outlines.keys()
    }

    /// The diagram's title, or else its name.
    pub fn title(&self, address: &Address) -> String {
        let title = self.outline(address).and_then(|outline| outline.root().get("title")?.as_str());
        title.map_or_else(|| stem(address), str::to_owned)
    }

    /// The top diagram and the members' own diagrams, each with its prefix.
    pub fn roles(&self) -> impl Iterator<Item = &(String, Address)> {
        self.instances.iter().filter(|(prefix, _)| within_role(prefix).is_empty())
    }

    /// The names of the outputs of all roles.
    pub fn outputs(&self) -> Vec<String> {
        let outlines = self.roles().filter_map(|(_, address)| self.outline(address));
        let names: IndexSet<String> = outlines.flat_map(|outline| outline.names(Part::Output)).collect();
        names.into_iter().collect()
    }

    pub fn is_changed(&self, address: &Address) -> bool {
        self.text(address) != self.stored.get(address).map(|stored| stored.document.text.as_str())
    }

    pub fn has_unsaved_work(&self) -> bool {
        self.addresses().any(|address| self.is_changed(address))
    }

    /// What to compile. It holds every text, so it gives the same model whenever it is loaded.
    pub fn setup(&self) -> Setup {
        let setup = self.recorded.clone().unwrap_or_else(|| Setup::new(self.top.to_path()));
        let mut setup = setup.sound_reader(reflexa_links::sound_levels);
        for (address, (text, _)) in &self.outlines {
            setup = setup.text(address.to_path(), &**text);
        }
        setup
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
                self.stored.insert(address.clone(), Stored::new(document, &address));
            }
            let Some(text) = self.text(&address) else { continue };
            let earlier = self.outlines.get(&address).cloned().or_else(|| known.remove(&address));
            let (text, outline) = match earlier {
                Some((old, outline)) if *old == *text => (old, outline),
                _ => (text.into(), Rc::new(Outline::new(text))),
            };
            self.add_instances_within(&prefix, &address, &outline);
            if prefix.is_empty() {
                self.add_roles(&outline);
            }
            self.outlines.insert(address, (text, outline));
        }
        self.define_blocks();
        self.revision += 1;
    }

    fn add_instances_within(&mut self, prefix: &str, address: &Address, outline: &Outline) {
        for block in outline.names(Part::Block) {
            if let Some(used) = outline.used_by(&block)
                && self.instances.len() < MOST_INSTANCES
                && prefix.len() < LONGEST_PREFIX
            {
                self.instances.push((format!("{prefix}{block}/"), address.follow(used).identity()));
            }
            if let Some(file) = outline.file_of(&block) {
                self.instances.push((format!("{prefix}{block}/file"), address.follow(file).identity()));
            }
        }
    }

    /// Under the prefixes that the compiler gives them.
    fn add_roles(&mut self, top: &Outline) {
        let mut roles = vec![(String::new(), self.top.clone())];
        for named in top.diagrams_of_members() {
            let address = self.top.follow(named);
            let identity = address.identity();
            if !named.is_empty() && roles.iter().all(|(_, known)| *known != identity) {
                let prefix = prefix_for(&address, |prefix| roles.iter().any(|(known, _)| known == prefix));
                roles.push((prefix, identity));
            }
        }
        self.instances.extend(roles.drain(1..));
    }

    fn define_blocks(&mut self) {
        let mut setup = None;
        for (address, (_, outline)) in &self.outlines {
            let has_further_outputs = |block: &String| {
                let declared = find(outline.root(), &["blocks", block]).and_then(type_of);
                declared.is_some_and(|declared| !declared.further_outputs.is_empty())
            };
            if outline.names(Part::Block).iter().any(has_further_outputs) {
                let defined = setup.get_or_insert_with(|| self.setup()).defined_blocks(address.to_path());
                self.defined.entry(address.clone()).or_default().extend(defined);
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
        match self.past.last_mut() {
            Some(step) if self.is_in_gesture => step.renames.extend(renames),
            _ => self.past.push(Step { texts: before, renames }),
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
