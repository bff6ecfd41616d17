//! Every change that the editor can make to a diagram.

use emath::{Pos2, Rect};
use reflexa_source::document::Address;
use toml_edit::{Array, InlineTable, Item, Value};

use super::adding::add;
use super::cues::CueEdit;
use super::draft::Draft;
use super::following::follow;
use super::members::MemberEdit;
use super::outline::{Key, Part, type_of};
use super::references::{respelt, rewrite_value};
use super::sets::SetEdit;
use super::states::StateEdit;
use super::toml::{Toml, replace};
use super::ungrouping::ungroup;
use super::{clipboard, grouping, value};

/// A field of something, or one entry of that field.
#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    pub key: Key,
    pub field: String,
    pub entry: Entry,
}

#[derive(Clone, Debug, PartialEq, Hash)]
pub enum Entry {
    Whole,
    /// Past the end, it adds an item.
    Item(usize),
    /// The keys and indices that lead to it from the field.
    Within(Vec<String>),
}

impl Entry {
    pub fn named(name: &str) -> Self {
        Self::Within(vec![name.to_owned()])
    }

    /// One level further in.
    pub fn join(&self, key: &str) -> Self {
        Self::Within(self.keys().into_iter().chain([key]).map(str::to_owned).collect())
    }

    pub fn keys(&self) -> Vec<&str> {
        if let Self::Within(keys) = self { keys.iter().map(String::as_str).collect() } else { Vec::new() }
    }
}

impl Target {
    pub fn new(key: &Key, field: &str) -> Self {
        Self { key: key.clone(), field: field.to_owned(), entry: Entry::Whole }
    }
}

/// What can be added.
#[derive(Clone, Debug, PartialEq)]
pub enum Template {
    Block(&'static str),
    Subsystem(Address),
    Other(Part),
}

#[derive(Clone, Debug)]
pub enum Edit {
    /// `wired` is a signal for its first field, and `feeds` a field for its output. With both, it goes into
    /// the wire between them.
    Add {
        template: Template,
        at: Pos2,
        wired: Option<String>,
        feeds: Option<Target>,
    },
    /// `None` goes back to the default.
    Set(Target, Option<Value>),
    /// A value that changes no block, such as the title, or one of a cue's. `None` removes it.
    At(Vec<String>, Option<Value>),
    /// A key in the view of a block or an input.
    View(Key, &'static str, Option<Value>),
    /// Puts the first port of a block between a signal and a field that names it.
    Splice {
        signal: String,
        target: Target,
        inlet: Target,
        outlet: String,
    },
    /// Turns a field's number into a parameter.
    Promote(Target),
    Place(Vec<(Key, Pos2)>),
    /// Forgets all places and frames, so that the diagram is laid out anew.
    Tidy,
    Rename(Key, String),
    Delete(Vec<Key>),
    Paste(String, Pos2),
    Group(Vec<String>),
    Ungroup(String),
    Frame(Rect),
    State(String, StateEdit),
    /// Has the diagram follow the new name of a block's input or output.
    RenamePort {
        block: String,
        from: String,
        to: String,
    },
    Members(MemberEdit),
    Sets(SetEdit),
    Cues(CueEdit),
    /// The whole text of a file that a block names.
    File(Address, String),
}

impl Edit {
    /// Whether it changes what automatic layout would give.
    pub fn reshapes(&self) -> bool {
        let is_of_the_audience = matches!(self, Self::Members(_) | Self::Sets(_) | Self::Cues(_));
        !is_of_the_audience && !matches!(self, Self::Place(_) | Self::Tidy | Self::At(..) | Self::File(..))
    }

    pub fn at(path: &[&str], value: Option<Value>) -> Self {
        Self::At(path.iter().map(|&key| key.to_owned()).collect(), value)
    }

    /// Changes the file at `address`, and any others that must follow. Gives what to select.
    pub fn apply(self, draft: &mut Draft, address: &Address) -> Result<Option<Vec<Key>>, String> {
        let mut toml = draft.open(address)?;
        let mut selection = None;
        match self {
            Self::Add { template, at, wired, feeds } => {
                let key = add(&mut toml, draft, address, &template, wired.clone())?;
                if key.part != Part::Param {
                    toml.set(&key.place_path(), value::point(at));
                }
                if let Some(target) = feeds
                    && key.part.is_signal()
                {
                    match wired {
                        Some(signal) => reroute(&mut toml, &target, &signal, &key.name),
                        None => set(&mut toml, &target, Some(key.name.as_str().into())),
                    }
                }
                selection = Some(vec![key]);
            }
            Self::Set(target, value) => set(&mut toml, &target, value),
            Self::At(path, value) => {
                let path: Vec<&str> = path.iter().map(String::as_str).collect();
                match value {
                    Some(value) => toml.set(&path, value),
                    None => _ = toml.remove(&path),
                }
            }
            Self::View(key, field, Some(value)) => toml.set(&["view", &key.name, field], value),
            Self::View(key, field, None) => toml.remove_and_prune(&["view", &key.name, field], 0),
            Self::Splice { signal, target, inlet, outlet } => {
                reroute(&mut toml, &target, &signal, &outlet);
                set(&mut toml, &inlet, Some(signal.into()));
            }
            Self::Promote(target) => promote(&mut toml, &target),
            Self::Place(places) => {
                for (key, place) in places {
                    toml.set(&key.place_path(), value::point(place));
                }
            }
            Self::Tidy => {
                toml.remove(&["layout"]);
                toml.remove(&["frames"]);
            }
            Self::Rename(key, to) => {
                let new = Key::new(key.part, to.trim());
                let rivalry = new.is_taken(toml.root()).then_some("that name is taken");
                if let Some(objection) = key.part.objection(&new.name).or(rivalry) {
                    return Err(format!("It cannot be called \"{}\": {objection}.", new.name));
                }
                toml.rename_key(&key, &new.name);
                follow(&mut toml, draft, address, &[(&key, Some(new.name.as_str()))].into())?;
                draft.note_rename(address, &key, &new.name);
                selection = Some(vec![new]);
            }
            Self::Delete(keys) => {
                toml.delete_keys(&keys);
                follow(&mut toml, draft, address, &keys.iter().map(|key| (key, None)).collect())?;
                selection = Some(Vec::new());
            }
            Self::Paste(text, at) => selection = Some(clipboard::paste(&mut toml, address, &text, at)?),
            Self::Group(blocks) => {
                let key = Key::new(Part::Block, "group").freed(|key| key.is_taken(toml.root()));
                let inner = draft.new_address(&key.name);
                draft.write(&inner, grouping::group(&mut toml, address, &blocks, &key.name, &inner)?);
                for block in &blocks {
                    draft.note_rename(
                        address,
                        &Key::new(Part::Block, block),
                        &format!("{}/{block}", key.name),
                    );
                }
                selection = Some(vec![key]);
            }
            Self::Ungroup(block) => selection = Some(ungroup(&mut toml, draft, address, &block)?),
            Self::Frame(rect) => {
                let key = add(&mut toml, draft, address, &Template::Other(Part::Frame), None)?;
                toml.set(&key.place_path(), value::point(rect.min));
                toml.set(&["frames", &key.name, "size"], value::point(rect.size().to_pos2()));
                selection = Some(vec![key]);
            }
            Self::State(block, edit) => edit.apply(&mut toml, &block)?,
            Self::RenamePort { block, from, to } => {
                toml.rename(&["blocks", &block, "in"], &from, &to);
                toml.rename_output(&block, &from, Some(&to));
            }
            Self::Members(edit) => edit.apply(&mut toml, address)?,
            Self::Sets(edit) => edit.apply(&mut toml, draft, address)?,
            Self::Cues(edit) => edit.apply(&mut toml, address),
            Self::File(file, text) => draft.write(&file, text),
        }
        draft.write(address, toml.text());
        Ok(selection)
    }
}

/// Has a field read `outlet` wherever it read `signal`.
fn reroute(toml: &mut Toml, Target { key, field, entry }: &Target, signal: &str, outlet: &str) {
    let mut path = key.path().to_vec();
    if toml.get(&path).is_some_and(Item::is_table_like) {
        path.push(field);
    }
    path.extend(entry.keys());
    let Some(mut value) = toml.get_mut(&path).and_then(Item::as_value_mut) else { return };
    if let Entry::Item(index) = *entry
        && value.is_array()
    {
        let Some(item) = value.as_array_mut().and_then(|items| items.get_mut(index)) else { return };
        value = item;
    }
    let (name, port) = signal.split_once('.').unwrap_or((signal, "out"));
    rewrite_value(value, &mut |found| {
        let is_meant = found.name == name && found.port.as_ref().is_none_or(|own| own == port);
        is_meant.then(|| respelt(found, outlet, None))
    });
}

fn set(toml: &mut Toml, Target { key, field, entry }: &Target, value: Option<Value>) {
    let [table, name] = key.path();
    // A bare value becomes a table once it has a second key.
    if let Some(bare) = toml.get_mut(&key.path()).and_then(Item::as_value_mut)
        && !bare.is_inline_table()
    {
        if field == key.part.main_key() {
            return replace(bare, value.unwrap_or(0.into()));
        }
        let mut expanded = InlineTable::from_iter([(key.part.main_key(), bare.clone())]);
        expanded.fmt();
        replace(bare, expanded.into());
    }
    if let Entry::Item(index) = *entry {
        return set_item(toml, key, field, index, value);
    }
    let mut path = vec![table, name, field];
    path.extend(entry.keys());
    match value {
        Some(value) => toml.set(&path, value),
        None => _ = toml.remove(&path),
    }
}

/// Sets, adds or removes an operand. A sum's signs follow.
fn set_item(toml: &mut Toml, key: &Key, field: &str, index: usize, value: Option<Value>) {
    let [table, name] = key.path();
    let mut items = match toml.get(&[table, name, field]).and_then(Item::as_value) {
        Some(Value::Array(items)) => items.clone(),
        single => single.into_iter().cloned().collect(),
    };
    let signs = toml.get(&[table, name, "signs"]).and_then(Item::as_str);
    let mut signs: Option<Vec<char>> = signs.map(|signs| signs.chars().collect());
    match value {
        Some(value) if index < items.len() => _ = items.replace(index, value),
        Some(value) => items.push(value),
        None if index < items.len() && items.len() > 1 => {
            items.remove(index);
            items.fmt();
            if let Some(signs) = &mut signs
                && index < signs.len()
            {
                signs.remove(index);
            }
        }
        None => items = Array::from_iter([0]),
    }
    if let Some(mut signs) = signs {
        signs.resize(items.len(), '+');
        toml.set(&[table, name, "signs"], String::from_iter(signs));
    }
    toml.set(&[table, name, field], items);
}

fn promote(toml: &mut Toml, target: &Target) {
    let Some(block) = toml.get(&target.key.path()) else { return };
    let declared =
        type_of(block).and_then(|block| block.fields.iter().find(|field| field.name == target.field));
    let given = target.key.field(toml.root(), &target.field).and_then(Item::as_value).cloned();
    let default = declared.and_then(|field| field.default.as_deref()).map(value::numbers);
    let wanted = Key::new(Part::Param, format!("{}_{}", target.key.name, target.field));
    let key = wanted.freed(|key| key.is_taken(toml.root()));
    let [table, name] = key.path();
    toml.set(&[table, name, "value"], given.or(default).unwrap_or(0.into()));
    if let Some(field) = declared {
        for (limit, number) in [("min", field.min), ("max", field.max)] {
            if number.is_finite() {
                toml.set(&[table, name, limit], value::number(number));
            }
        }
        for (key, text) in [("unit", field.unit), ("doc", field.doc)] {
            if !text.is_empty() {
                toml.set(&[table, name, key], text);
            }
        }
    }
    set(toml, target, Some(name.into()));
}
