//! What a file has in it, whether or not it compiles.

use std::ops::Range;
use std::sync::LazyLock;

use emath::Pos2;
use reflexa_runtime::authoring::NameKind;
use reflexa_runtime::blocks::{BlockType, core_blocks};
use toml_edit::{Document, Item};

use super::toml::{find, keys};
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
}

impl Part {
    pub const ALL: [Self; 5] = [Self::Param, Self::Input, Self::Block, Self::Output, Self::Note];

    pub fn table(self) -> &'static str {
        ["params", "inputs", "blocks", "outputs", "notes"][self as usize]
    }

    pub fn noun(self) -> &'static str {
        ["parameter", "input", "block", "output", "note"][self as usize]
    }

    /// The key that a bare value stands for, as in `recovery = 5`.
    pub fn main_key(self) -> &'static str {
        ["value", "default", "type", "from", "text"][self as usize]
    }

    /// Whether formulas can name it.
    pub fn is_signal(self) -> bool {
        self <= Self::Block
    }

    pub fn objection(self, name: &str) -> Option<&'static str> {
        [NameKind::Param, NameKind::Input, NameKind::Block, NameKind::Output, NameKind::Block][self as usize]
            .objection(name)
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
            Part::Note => vec!["notes", &self.name, "at"],
            _ => vec!["layout", &self.name],
        }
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
        let rivals = Part::ALL
            .into_iter()
            .filter(|&part| part == self.part || part.is_signal() && self.part.is_signal());
        rivals.into_iter().any(|part| find(root, &[part.table(), &self.name]).is_some())
    }

    /// The first of `name`, `name2`, `name3` and so on that is valid and free.
    pub fn freed(&self, is_taken: impl Fn(&Self) -> bool) -> Self {
        let stem = self.name.trim_end_matches(|c: char| c.is_ascii_digit());
        let stem = if self.part.objection(&format!("{stem}2")).is_some() { self.part.noun() } else { stem };
        let candidates = [self.clone()]
            .into_iter()
            .chain((2..).map(|number| Self::new(self.part, format!("{stem}{number}"))));
        candidates
            .into_iter()
            .find(|key| key.part.objection(&key.name).is_none() && !is_taken(key))
            .unwrap_or_else(|| self.clone())
    }
}

pub fn all_keys(root: &Item) -> Vec<Key> {
    Part::ALL
        .into_iter()
        .flat_map(|part| keys(root, &[part.table()]).into_iter().map(move |name| Key::new(part, name)))
        .collect()
}

/// A parsed file. One that is not valid TOML is empty.
pub struct Outline(Item);

impl Outline {
    pub fn new(text: &str) -> Self {
        Self(Document::parse(text).map_or_else(|_| toml_edit::table(), Document::into_item))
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
        find(self.root(), &["blocks", block, "file"]).filter(|_| self.used_by(block).is_none())?.as_str()
    }

    /// What members give as their own diagram.
    pub fn diagrams_of_members(&self) -> Vec<&str> {
        let members = find(self.root(), &["members"])
            .and_then(Item::as_table_like)
            .into_iter()
            .flat_map(|members| members.iter());
        members.filter_map(|(_, member)| find(member, &["diagram"])?.as_str()).collect()
    }

    /// What the text at an offset belongs to.
    pub fn key_at(&self, offset: usize) -> Option<Key> {
        fn covers(key: Option<Range<usize>>, item: &Item, offset: usize) -> bool {
            let is_in = |span: Option<Range<usize>>| span.is_some_and(|span| span.contains(&offset));
            is_in(key)
                || item.is_value() && is_in(item.span())
                || item.as_array_of_tables().is_some_and(|tables| {
                    (0..tables.len()).any(|index| covers(item[index].span(), &item[index], offset))
                })
                || item.as_table_like().is_some_and(|table| {
                    table.iter().any(|(name, inner)| {
                        covers(table.key(name).and_then(|key| key.span()), inner, offset)
                    })
                })
        }
        Part::ALL.into_iter().find_map(|part| {
            let table = find(self.root(), &[part.table()])?.as_table_like()?;
            let (name, _) = table
                .iter()
                .find(|(name, item)| covers(table.key(name).and_then(|key| key.span()), item, offset))?;
            Some(Key::new(part, name))
        })
    }
}
