//! Changes to TOML that leave the rest of the text as it was.

use std::collections::HashSet;

use toml_edit::{Array, DocumentMut, InlineTable, Item, Key, Table, TableLike, Value};

pub struct Toml {
    pub document: DocumentMut,
    has_crlf: bool,
}

/// In a list, a key is an index.
pub fn find<'a>(root: &'a Item, path: &[&str]) -> Option<&'a Item> {
    let mut item = root;
    for key in path {
        item = match item.as_table_like() {
            Some(table) => table.get(key)?,
            None => item.get(key.parse::<usize>().ok()?)?,
        };
    }
    Some(item)
}

fn is_list(item: &Item) -> bool {
    item.is_array() || item.is_array_of_tables()
}

/// The keys of a table, or the indices of a list.
pub fn entries(item: &Item) -> Vec<String> {
    let indices = (0..).take_while(|&index: &usize| item.get(index).is_some());
    keys(item, &[]).into_iter().chain(indices.map(|index| index.to_string())).collect()
}

pub fn keys(root: &Item, path: &[&str]) -> Vec<String> {
    let table = find(root, path).and_then(Item::as_table_like);
    table.map_or(Vec::new(), |table| table.iter().map(|(key, _)| key.to_owned()).collect())
}

/// Renames a key where it stands, with its comments.
pub fn rename_key(table: &mut dyn TableLike, from: &str, to: &str) {
    let later = table.iter().map(|(key, _)| key).skip_while(|key| *key != from);
    let later: Vec<Key> = later.filter_map(|key| table.key(key).cloned()).collect();
    for key in later {
        let Some(item) = table.remove(key.get()) else { continue };
        let key = if key.get() == from {
            Key::new(to)
                .with_leaf_decor(key.leaf_decor().clone())
                .with_dotted_decor(key.dotted_decor().clone())
        } else {
            key
        };
        table.entry_format(&key).or_insert(item);
    }
}

/// A table that dotted keys make would vanish with its last key.
pub fn keep_if_emptied(table: &mut Item) {
    if table.as_table_like().is_some_and(|table| table.is_dotted() && table.is_empty()) {
        *table = Item::Value(InlineTable::new().into());
    }
}

/// A lone cue need not be in a list. This puts it in one.
pub fn list_cues(root: &mut Item) {
    let Some(cues) = root.as_table_like_mut().and_then(|root| root.get_mut("cues")) else { return };
    *cues = match std::mem::take(cues) {
        Item::Table(mut cue) => {
            cue.set_dotted(false);
            Item::ArrayOfTables([cue].into_iter().collect())
        }
        Item::Value(cue @ Value::InlineTable(_)) => Item::Value(Array::from_iter([cue]).into()),
        list => list,
    };
}

/// A name, or a list of them.
pub fn names(item: &Item) -> Vec<&str> {
    match item.as_array() {
        Some(names) => names.iter().filter_map(Value::as_str).collect(),
        None => Vec::from_iter(item.as_str()),
    }
}

/// Replaces a value, with the comment after it kept.
pub fn replace(old: &mut Value, mut new: Value) {
    *new.decor_mut() = old.decor().clone();
    *old = new;
}

impl Toml {
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut document: DocumentMut = text
            .parse()
            .map_err(|_| "The file is not valid TOML. Mend it in a text editor; see Problems.")?;
        list_cues(document.as_item_mut());
        Ok(Self { document, has_crlf: text.contains("\r\n") })
    }

    pub fn text(&self) -> String {
        let text = self.document.to_string();
        if self.has_crlf { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text }
    }

    pub fn root(&self) -> &Item {
        self.document.as_item()
    }

    pub fn get(&self, path: &[&str]) -> Option<&Item> {
        find(self.root(), path)
    }

    pub fn get_mut(&mut self, path: &[&str]) -> Option<&mut Item> {
        let mut item = self.document.as_item_mut();
        for key in path {
            item = if is_list(item) {
                item.get_mut(key.parse::<usize>().ok()?)?
            } else {
                item.as_table_like_mut()?.get_mut(key)?
            };
        }
        Some(item)
    }

    pub fn keys(&self, path: &[&str]) -> Vec<String> {
        keys(self.root(), path)
    }

    /// The keys of a table, or the indices of a list.
    pub fn entries(&self, path: &[&str]) -> Vec<String> {
        self.get(path).map_or(Vec::new(), entries)
    }

    pub fn set(&mut self, path: &[&str], value: impl Into<Value>) {
        let mut value = value.into();
        match self.get_mut(path).and_then(Item::as_value_mut) {
            Some(old) => replace(old, value),
            None => {
                value.decor_mut().clear();
                self.insert(path, Item::Value(value));
            }
        }
    }

    /// Takes what another file has at a path, if anything.
    pub fn copy_from(&mut self, other: &Self, path: &[&str]) {
        if let Some(item) = other.get(path) {
            self.insert(path, detached(item));
        }
    }

    /// Adds the tables on the way, in the style of the bundled diagrams.
    pub fn insert(&mut self, path: &[&str], item: Item) {
        let Some((key, parents)) = path.split_last() else { return };
        for depth in 0..parents.len() {
            if self.get(&path[..=depth]).is_none_or(|parent| !parent.is_table_like() && !is_list(parent)) {
                let has_header =
                    depth == 0 || (depth == 1 && matches!(path[0], "blocks" | "sets" | "layout"));
                let mut table = Table::new();
                table.set_implicit(depth == 0);
                self.insert(
                    &path[..=depth],
                    if has_header { table.into() } else { InlineTable::new().into() },
                );
            }
        }
        match self.get_mut(parents) {
            Some(Item::Table(table)) => _ = table.insert(key, item),
            Some(Item::Value(Value::InlineTable(table))) => {
                if let Ok(value) = item.into_value() {
                    table.insert(*key, value);
                }
                table.fmt();
            }
            Some(Item::ArrayOfTables(tables)) => tables.extend(item.into_table()),
            Some(Item::Value(Value::Array(items))) => {
                if let Ok(value) = item.into_value() {
                    let new_line = format!("\n{}", indent_of_last(items).unwrap_or("    "));
                    items.push_formatted(value.decorated(new_line, ""));
                    if items.len() == 1 {
                        items.set_trailing_comma(true);
                        items.set_trailing("\n");
                    }
                }
            }
            _ => {}
        }
    }

    pub fn remove(&mut self, path: &[&str]) -> Option<Item> {
        let (key, parents) = path.split_last()?;
        let parent = self.get_mut(parents)?;
        if let Ok(index) = key.parse::<usize>()
            && parent.get(index).is_some()
        {
            return match parent {
                Item::ArrayOfTables(tables) => Some(tables.remove(index).into()),
                other => Some(other.as_array_mut()?.remove(index).into()),
            };
        }
        let removed = parent.as_table_like_mut()?.remove(key);
        keep_if_emptied(parent);
        if let Some(table) = parent.as_inline_table_mut() {
            table.fmt();
        }
        removed
    }

    /// Removing keys one by one would shift the rest of the table each time.
    pub fn remove_all(&mut self, table: &[&str], names: &HashSet<&str>) {
        match self.get_mut(table) {
            Some(Item::Table(table)) => table.retain(|key, _| !names.contains(key)),
            Some(Item::Value(Value::InlineTable(table))) => table.retain(|key, _| !names.contains(key)),
            _ => {}
        }
    }

    /// Also removes the tables above it that it leaves empty, all but the first `kept`.
    pub fn remove_and_prune(&mut self, path: &[&str], kept: usize) {
        self.remove(path);
        for depth in (kept + 1..path.len()).rev() {
            if self.get(&path[..depth]).and_then(Item::as_table_like).is_some_and(TableLike::is_empty) {
                self.remove(&path[..depth]);
            }
        }
    }

    /// To the end of its table.
    pub fn move_last(&mut self, path: &[&str]) {
        let Some((key, table)) = path.split_last() else { return };
        let Some(table) = self.get_mut(table).and_then(Item::as_table_like_mut) else { return };
        let Some(key) = table.key(key).cloned() else { return };
        if let Some(mut item) = table.remove(key.get()) {
            if let Some(own) = item.as_table_mut() {
                own.set_position(None);
            }
            table.entry_format(&key).or_insert(item);
        }
    }

    pub fn rename(&mut self, table: &[&str], from: &str, to: &str) {
        if let Some(table) = self.get_mut(table).and_then(Item::as_table_like_mut) {
            rename_key(table, from, to);
        }
    }

    /// Each cue, whether it has a header or stands inline.
    pub fn cues(&mut self) -> Vec<&mut dyn TableLike> {
        match self.get_mut(&["cues"]) {
            Some(Item::ArrayOfTables(tables)) => tables.iter_mut().map(|table| table as _).collect(),
            Some(Item::Value(Value::Array(items))) => {
                items.iter_mut().filter_map(|item| Some(item.as_inline_table_mut()? as _)).collect()
            }
            _ => Vec::new(),
        }
    }
}

/// `None` unless the last item starts a line.
fn indent_of_last(items: &Array) -> Option<&str> {
    let before = items.iter().last()?.decor().prefix()?.as_str()?;
    Some(before.rsplit_once('\n')?.1)
}

/// A copy for another place, where it must not keep its old position in the file.
pub fn detached(item: &Item) -> Item {
    let mut item = item.clone();
    match &mut item {
        Item::Table(table) => {
            table.set_position(None);
            table.set_dotted(false);
            table.decor_mut().clear();
            for (_, inner) in table.iter_mut() {
                if !inner.is_value() {
                    *inner = detached(inner);
                }
            }
        }
        Item::ArrayOfTables(tables) => {
            for table in tables.iter_mut() {
                *table = detached(&table.clone().into()).into_table().unwrap_or_default();
            }
        }
        _ => {}
    }
    item
}
