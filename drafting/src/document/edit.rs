//! Every change that the editor can make to a diagram.

use emath::Pos2;
use reflexa_runtime::authoring::Address;
use reflexa_runtime::blocks::FieldKind;
use toml_edit::{Array, InlineTable, Item, Value};

use super::members::MemberEdit;
use super::outline::{Key, Part, type_named};
use super::references::respelt;
use super::toml::{Toml, replace};
use super::workspace::Draft;
use super::{clipboard, grouping, saving, value};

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
    /// `wired` is a signal for its first field, and `feeds` a field for its output.
    Add {
        template: Template,
        at: Pos2,
        wired: Option<String>,
        feeds: Option<Target>,
    },
    /// `None` goes back to the default.
    Set(Target, Option<Value>),
    /// A key at the top of the file, such as `title`.
    SetTop(&'static str, Option<Value>),
    /// Turns a field's number into a parameter.
    Promote(Target),
    Place(Vec<(Key, Pos2)>),
    /// Forgets all places, so that the diagram is laid out anew.
    Tidy,
    Rename(Key, String),
    Delete(Vec<Key>),
    Paste(String, Pos2),
    Group(Vec<String>),
    Members(MemberEdit),
    /// The whole text of a file that a block names.
    File(Address, String),
}

impl Edit {
    /// Whether it changes what automatic layout would give.
    pub fn reshapes(&self) -> bool {
        !matches!(self, Self::Place(_) | Self::Tidy | Self::SetTop(..) | Self::Members(_) | Self::File(..))
    }

    /// Changes the file at `address`, and any others that must follow. Gives what to select.
    pub fn apply(self, draft: &mut Draft, address: &Address) -> Result<Option<Vec<Key>>, String> {
        let mut toml = draft.open(address)?;
        let mut selection = None;
        match self {
            Self::Add { template, at, wired, feeds } => {
                let key = add(&mut toml, draft, address, &template, wired)?;
                if key.part != Part::Param {
                    toml.set(&key.place_path(), value::point(at));
                }
                feeds
                    .filter(|_| key.part.is_signal())
                    .into_iter()
                    .for_each(|target| set(&mut toml, &target, Some(key.name.as_str().into())));
                selection = Some(vec![key]);
            }
            Self::Set(target, value) => set(&mut toml, &target, value),
            Self::SetTop(key, Some(value)) => toml.set(&[key], value),
            Self::SetTop(key, None) => _ = toml.remove(&[key]),
            Self::Promote(target) => promote(&mut toml, &target),
            Self::Place(places) => {
                places.iter().for_each(|(key, place)| toml.set(&key.place_path(), value::point(*place)))
            }
            Self::Tidy => _ = toml.remove(&["layout"]),
            Self::Rename(key, to) => {
                let new = Key::new(key.part, to.trim());
                if let Some(objection) = key
                    .part
                    .objection(&new.name)
                    .or(new.is_taken(toml.root()).then_some("that name is taken"))
                {
                    return Err(format!("It cannot be called \"{}\": {objection}.", new.name));
                }
                toml.rename_key(&key, &new.name);
                follow(&mut toml, draft, address, &key, Some(&new.name))?;
                draft.note_rename(address, &key, &new.name);
                selection = Some(vec![new]);
            }
            Self::Delete(keys) => {
                for key in &keys {
                    toml.delete_key(key);
                    follow(&mut toml, draft, address, key, None)?;
                }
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
            Self::Members(edit) => edit.apply(&mut toml, address)?,
            Self::File(file, text) => draft.write(&file, text),
        }
        draft.write(address, toml.text());
        Ok(selection)
    }
}

fn set(toml: &mut Toml, Target { key, field, entry }: &Target, value: Option<Value>) {
    let [table, name] = key.path();
    // A bare value becomes a table once it has a second key.
    if let Some(bare) =
        toml.get_mut(&key.path()).and_then(Item::as_value_mut).filter(|bare| !bare.is_inline_table())
    {
        if field == key.part.main_key() {
            return replace(bare, value.unwrap_or(0.into()));
        }
        let mut expanded = InlineTable::from_iter([(key.part.main_key(), bare.clone())]);
        expanded.fmt();
        replace(bare, expanded.into());
    }
    match (entry, value) {
        (Entry::Whole, Some(value)) => toml.set(&[table, name, field], value),
        (Entry::Whole, None) => _ = toml.remove(&[table, name, field]),
        (Entry::Within(_), Some(value)) => {
            toml.set(&[&[table, name, field], &entry.keys()[..]].concat(), value)
        }
        (Entry::Within(_), None) => _ = toml.remove(&[&[table, name, field], &entry.keys()[..]].concat()),
        (&Entry::Item(index), value) => {
            let old = toml.get(&[table, name, field]).and_then(Item::as_value);
            let mut items: Array =
                old.and_then(Value::as_array).cloned().unwrap_or_else(|| old.into_iter().cloned().collect());
            let mut signs = toml
                .get(&[table, name, "signs"])
                .and_then(Item::as_str)
                .map(|signs| signs.chars().collect::<Vec<_>>());
            match value {
                Some(value) if index < items.len() => _ = items.replace(index, value),
                Some(value) => items.push(value),
                None if index < items.len() && items.len() > 1 => {
                    items.remove(index);
                    items.fmt();
                    signs
                        .iter_mut()
                        .filter(|signs| index < signs.len())
                        .for_each(|signs| _ = signs.remove(index));
                }
                None => items = Array::from_iter([0]),
            }
            if let Some(mut signs) = signs {
                signs.resize(items.len(), '+');
                toml.set(&[table, name, "signs"], String::from_iter(signs));
            }
            toml.set(&[table, name, field], items);
        }
    }
}

const FIRST_RULES: &str = include_str!("first_rules.fcl");

fn add(
    toml: &mut Toml,
    draft: &mut Draft,
    address: &Address,
    template: &Template,
    mut wired: Option<String>,
) -> Result<Key, String> {
    let wanted = match template {
        Template::Block(name) => Key::new(Part::Block, *name),
        Template::Subsystem(used) => Key::new(Part::Block, saving::stem(used)),
        Template::Other(Part::Output) => {
            Key::new(Part::Output, wired.as_deref().unwrap_or("output").replace('.', "_"))
        }
        // The name that the stage's sounds look for.
        Template::Other(Part::Input) if toml.keys(&["inputs"]).is_empty() => {
            Key::new(Part::Input, "amplitude")
        }
        Template::Other(part) => Key::new(*part, part.noun()),
    };
    let key = wanted.freed(|key| key.is_taken(toml.root()));
    let [table, name] = key.path();
    let is_pulse = |signal: &str| {
        let (block, port) = signal.split_once('.').unwrap_or((signal, "out"));
        let declared = toml.get(&["blocks", block]).and_then(super::outline::type_of);
        declared
            .is_some_and(|declared| declared.outputs.iter().any(|output| output.name == port && output.pulse))
    };
    let is_pulse = wired.as_deref().is_some_and(is_pulse);
    let mut signal = |otherwise: Value| wired.take().map_or(otherwise, Value::from);
    match template {
        Template::Other(Part::Output) if is_pulse => {
            toml.set(
                &key.path(),
                InlineTable::from_iter([("from", signal(0.into())), ("pulse", true.into())]),
            );
        }
        Template::Other(Part::Output) => toml.set(&key.path(), signal(0.into())),
        Template::Other(Part::Note) => toml.set(&[table, name, "text"], "A note"),
        Template::Other(part) => toml.set(&[table, name, part.main_key()], i64::from(*part == Part::Param)),
        Template::Subsystem(used) => {
            toml.set(&[table, name, "use"], saving::link(address, used));
            if let (Some(input), Some(wired)) = (draft.open(used)?.keys(&["inputs"]).first(), wired) {
                toml.set(&[table, name, input], wired);
            }
        }
        Template::Block(type_name) => {
            toml.set(&[table, name, "type"], *type_name);
            // The first few fields are written out, so that they show on the block, ready to be wired.
            for (rank, field) in type_named(type_name).into_iter().flat_map(|block| &block.fields).enumerate()
            {
                let value = match (field.kind, &field.default) {
                    _ if let Some(example) = field.example => example.parse().unwrap_or(0.into()),
                    (FieldKind::Signal, None) if field.required => signal(0.into()),
                    (FieldKind::Signal, Some(default)) if rank < 3 && default[0].is_finite() => {
                        signal(value::numbers(default))
                    }
                    (FieldKind::Operands, _) => Array::from_iter([signal(0.into()), 0.into()]).into(),
                    (FieldKind::Rows, _) if field.required => value::parse("[[1]]"),
                    (FieldKind::Points, _) => value::parse("[[0, 0], [1, 1]]"),
                    (FieldKind::Text, _) if field.required => {
                        if field.name == "channel" { "mood" } else { "startle" }.into()
                    }
                    (FieldKind::File, _) => {
                        let file = draft.new_address(&format!("{name}.fcl"));
                        draft.write(&file, FIRST_RULES.to_owned());
                        file.to_string().into()
                    }

                    _ => continue,
                };
                toml.set(&[table, name, field.name], value);
            }
        }
    }
    Ok(key)
}

fn promote(toml: &mut Toml, target: &Target) {
    let Some(block) = toml.get(&target.key.path()) else { return };
    let declared = super::outline::type_of(block)
        .and_then(|block| block.fields.iter().find(|field| field.name == target.field));
    let given = target.key.field(toml.root(), &target.field).and_then(Item::as_value).cloned();
    let value = given.or_else(|| Some(value::numbers(declared?.default.as_ref()?))).unwrap_or(0.into());
    let key = Key::new(Part::Param, format!("{}_{}", target.key.name, target.field))
        .freed(|key| key.is_taken(toml.root()));
    let [table, name] = key.path();
    toml.set(&[table, name, "value"], value);
    if let Some(field) = declared {
        let limits =
            [("min", field.min), ("max", field.max)].into_iter().filter(|(_, limit)| limit.is_finite());
        limits.for_each(|(limit, number)| toml.set(&[table, name, limit], value::number(number)));
        [("unit", field.unit), ("doc", field.doc)]
            .into_iter()
            .filter(|(_, text)| !text.is_empty())
            .for_each(|(key, text)| toml.set(&[table, name, key], text));
    }
    set(toml, target, Some(name.into()));
}

/// Has the audience, and the diagrams that use this one, follow a new name or a deletion.
fn follow(
    toml: &mut Toml,
    draft: &mut Draft,
    address: &Address,
    key: &Key,
    to: Option<&str>,
) -> Result<(), String> {
    let renamed = |path: &str, prefix: &str, is_bare_ours: bool| {
        let within = path
            .strip_prefix(prefix)
            .map(|rest| (prefix, rest))
            .or(is_bare_ours.then_some(("", path)).filter(|_| key.part == Part::Param))?;
        let rest = within.1.strip_prefix(key.name.as_str())?;
        let is_meant = if key.part == Part::Param {
            rest.is_empty()
        } else {
            key.part == Part::Block && rest.starts_with('/')
        };
        is_meant.then(|| to.map(|to| format!("{}{to}{rest}", within.0)))
    };
    toml.rewrite_param_names(&|path| renamed(path, "", false));
    for (ancestor, prefix, has_own) in draft.ancestors(address, key) {
        let mut outer = draft.open(&ancestor)?;
        let before = outer.text();
        outer.rewrite_param_names(&|path| renamed(path, &prefix, !has_own));
        let block = prefix.trim_end_matches('/');
        match (key.part, to) {
            _ if block.contains('/') => {}
            (Part::Param | Part::Input, Some(to)) => outer.rename(&["blocks", block], &key.name, to),
            (Part::Param | Part::Input, None) => _ = outer.remove(&["blocks", block, &key.name]),
            (Part::Output, _) => outer.rewrite_all(&mut |found| {
                let is_meant = found.name == block && found.port.as_ref() == Some(&key.name);
                is_meant.then(|| to.map_or("0".to_owned(), |to| respelt(found, block, Some(to))))
            }),
            _ => {}
        }
        if outer.text() != before {
            draft.write(&ancestor, outer.text());
        }
    }
    Ok(())
}
