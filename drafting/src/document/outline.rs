//! What a file has in it, whether or not it compiles.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::LazyLock;

use emath::Pos2;
use reflexa_runtime::blocks::{BlockType, core_blocks};
use reflexa_source::document::names::NameKind;
use toml_edit::{Document, Item, TableLike};

use super::toml::{find, keys, list_cues};
use super::value;

pub static CATALOG: LazyLock<Vec<BlockType>> = LazyLock::new(core_blocks);

pub fn type_named(name: &str) -> Option<&'static BlockType> {
    CATALOG.iter().find(|block| block.name == name)
}

pub fn type_of(block: &Item) -> Option<&'static BlockType> {
    type_named(find(block, &["type"])?.as_str()?)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Part {
    Param,
    Input,
    Block,
    Output,
    Note,
    Frame,
}

impl Part {
    pub const ALL: [Self; 6] = [Self::Param, Self::Input, Self::Block, Self::Output, Self::Note, Self::Frame];

    pub fn table(self) -> &'static str {
        match self {
            Self::Param => "params",
            Self::Input => "inputs",
            Self::Block => "blocks",
            Self::Output => "outputs",
            Self::Note => "notes",
            Self::Frame => "frames",
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Param => "parameter",
            Self::Input => "input",
            Self::Block => "block",
            Self::Output => "output",
            Self::Note => "note",
            Self::Frame => "frame",
        }
    }

    /// The key that a bare value stands for, as in `recovery = 5`.
    pub fn main_key(self) -> &'static str {
        match self {
            Self::Param => "value",
            Self::Input => "default",
            Self::Block => "type",
            Self::Output => "from",
            Self::Note => "text",
            Self::Frame => "title",
        }
    }

    /// Whether formulas can name it.
    pub fn is_signal(self) -> bool {
        matches!(self, Self::Param | Self::Input | Self::Block)
    }

    /// Whether it is there only for the reader. It then has its place in its own table.
    pub fn is_annotation(self) -> bool {
        matches!(self, Self::Note | Self::Frame)
    }

    pub fn objection(self, name: &str) -> Option<&'static str> {
        let kind = match self {
            Self::Param => NameKind::Param,
            Self::Input => NameKind::Input,
            Self::Block | Self::Note | Self::Frame => NameKind::Block,
            Self::Output => NameKind::Output,
        };
        kind.objection(name)
    }
}

/// One thing in a file.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key {
    pub part: Part,
    pub name: String,
}

impl Key {
    pub fn new(part: Part, name: impl Into<String>) -> Self {
        Self { part, name: name.into() }
    }

    pub fn path(&self) -> [&str; 2] {
        [self.part.table(), &self.name]
    }

    pub fn place_path(&self) -> Vec<&str> {
        match self.part {
            Part::Output => vec!["layout", "outputs", &self.name],
            Part::Note | Part::Frame => vec![self.part.table(), &self.name, "at"],
            _ => vec!["layout", &self.name],
        }
    }

    /// Where the file says how a block or an input is shown.
    pub fn view_path(&self) -> Option<[&str; 2]> {
        self.part.is_signal().then_some(["view", &self.name])
    }

    pub fn view_flag(&self, root: &Item, flag: &str) -> Option<bool> {
        find(find(root, &self.view_path()?)?, &[flag])?.as_bool()
    }

    /// The runtime's name for one of its outputs, in the subsystem at `prefix`.
    pub fn signal(&self, prefix: &str, port: &str) -> String {
        match (self.part, prefix.strip_suffix('/')) {
            (Part::Output, Some(subsystem)) => format!("{subsystem}.{}", self.name),
            (Part::Output, None) => self.name.clone(),
            _ => format!("{prefix}{}.{port}", self.name),
        }
    }

    pub fn place(&self, root: &Item) -> Option<Pos2> {
        value::as_point(find(root, &self.place_path())?)
    }

    /// One of its fields, also where it is written as a bare value.
    pub fn field<'a>(&self, root: &'a Item, field: &str) -> Option<&'a Item> {
        let item = find(root, &self.path())?;
        if item.is_table_like() {
            find(item, &[field])
        } else {
            (field == self.part.main_key()).then_some(item)
        }
    }

    pub fn is_taken(&self, root: &Item) -> bool {
        let is_rival = |part: Part| part == self.part || (part.is_signal() && self.part.is_signal());
        Part::ALL.into_iter().any(|part| is_rival(part) && find(root, &[part.table(), &self.name]).is_some())
    }

    /// The first of `name`, `name2`, `name3` and so on that is valid and free.
    pub fn freed(&self, is_taken: impl Fn(&Self) -> bool) -> Self {
        Namer::default().free(self, is_taken)
    }
}

/// Frees many names, and never tries a number twice.
#[derive(Default)]
pub struct Namer(HashMap<Key, usize>);

impl Namer {
    pub fn free(&mut self, wanted: &Key, is_taken: impl Fn(&Key) -> bool) -> Key {
        let part = wanted.part;
        let stem = wanted.name.trim_end_matches(|c: char| c.is_ascii_digit());
        let stem = if part.objection(&format!("{stem}2")).is_some() { part.noun() } else { stem };
        let number = self.0.entry(Key::new(part, stem)).or_insert(2);
        let mut key = wanted.clone();
        while part.objection(&key.name).is_some() || is_taken(&key) {
            key.name = format!("{stem}{number}");
            *number += 1;
        }
        key
    }
}

pub fn all_keys(root: &Item) -> Vec<Key> {
    let mut all = Vec::new();
    for part in Part::ALL {
        all.extend(keys(root, &[part.table()]).into_iter().map(|name| Key::new(part, name)));
    }
    all
}

/// A parsed file. One that is not valid TOML is empty.
pub struct Outline(Item);

impl Outline {
    pub fn new(text: &str) -> Self {
        let mut root = Document::parse(text).map_or_else(|_| toml_edit::table(), Document::into_item);
        list_cues(&mut root);
        Self(root)
    }

    pub fn root(&self) -> &Item {
        &self.0
    }

    pub fn names(&self, part: Part) -> Vec<String> {
        keys(self.root(), &[part.table()])
    }

    pub fn has(&self, part: Part, name: &str) -> bool {
        find(self.root(), &[part.table(), name]).is_some()
    }

    /// What a subsystem block uses.
    pub fn used_by(&self, block: &str) -> Option<&str> {
        find(self.root(), &["blocks", block, "use"])?.as_str()
    }

    /// The file that a block names.
    pub fn file_of(&self, block: &str) -> Option<&str> {
        if self.used_by(block).is_some() {
            return None;
        }
        find(self.root(), &["blocks", block, "file"])?.as_str()
    }

    /// What members give as their own diagram.
    pub fn diagrams_of_members(&self) -> Vec<&str> {
        let Some(members) = find(self.root(), &["members"]).and_then(Item::as_table_like) else {
            return Vec::new();
        };
        members.iter().filter_map(|(_, member)| find(member, &["diagram"])?.as_str()).collect()
    }

    /// What the text at an offset belongs to.
    pub fn key_at(&self, offset: usize) -> Option<Key> {
        Part::ALL.into_iter().find_map(|part| {
            let table = find(self.root(), &[part.table()])?.as_table_like()?;
            Some(Key::new(part, entry_at(table, offset)?))
        })
    }
}

fn contains(span: Option<Range<usize>>, offset: usize) -> bool {
    span.is_some_and(|span| span.contains(&offset))
}

/// The entry whose key or value has the text at an offset.
fn entry_at(table: &dyn TableLike, offset: usize) -> Option<&str> {
    let is_in_key = |name| contains(table.key(name).and_then(|key| key.span()), offset);
    table.iter().find(|(name, item)| is_in_key(name) || covers(item, offset)).map(|(name, _)| name)
}

fn covers(item: &Item, offset: usize) -> bool {
    match item {
        Item::None => false,
        Item::Value(value) => {
            // A table that dotted keys make has no span of its own.
            let inner = value.as_inline_table().and_then(|table| entry_at(table, offset));
            contains(value.span(), offset) || inner.is_some()
        }
        Item::Table(table) => entry_at(table, offset).is_some(),
        Item::ArrayOfTables(tables) => {
            tables.iter().any(|table| contains(table.span(), offset) || entry_at(table, offset).is_some())
        }
    }
}
