//! Adds a block, a port or a note, written so that the diagram still compiles.

use reflexa_runtime::blocks::{Field, FieldKind};
use reflexa_source::document::Address;
use toml_edit::{Array, InlineTable, Value};

use super::draft::Draft;
use super::edit::Template;
use super::outline::{Key, Part, type_named, type_of};
use super::toml::Toml;
use super::{saving, value};

pub const FIRST_FRAME: emath::Vec2 = emath::vec2(320.0, 200.0);
const FIRST_RULES: &str = include_str!("first_rules.fcl");

/// So many of a block's fields are written out though they have defaults. They then show, ready to be wired.
const SHOWN_FIELDS: usize = 3;

/// `wired` is a signal for its first field.
pub fn add(
    toml: &mut Toml,
    draft: &mut Draft,
    address: &Address,
    template: &Template,
    mut wired: Option<String>,
) -> Result<Key, String> {
    let key = wanted_key(toml, template, wired.as_deref()).freed(|key| key.is_taken(toml.root()));
    let [table, name] = key.path();
    match template {
        Template::Other(Part::Output) => match wired {
            Some(signal) if is_pulse(toml, &signal) => {
                let output = InlineTable::from_iter([("from", Value::from(signal)), ("pulse", true.into())]);
                toml.set(&key.path(), output);
            }
            Some(signal) => toml.set(&key.path(), signal),
            None => toml.set(&key.path(), 0),
        },
        Template::Other(Part::Note) => toml.set(&[table, name, "text"], "A note"),
        Template::Other(Part::Frame) => {
            toml.set(&[table, name, "title"], "A frame");
            toml.set(&[table, name, "size"], value::point(FIRST_FRAME.to_pos2()));
        }
        Template::Other(Part::Param) => toml.set(&[table, name, "value"], 1),
        Template::Other(part) => toml.set(&[table, name, part.main_key()], 0),
        Template::Subsystem(used) => {
            toml.set(&[table, name, "use"], saving::link(address, used));
            if let (Some(input), Some(wired)) = (draft.open(used)?.keys(&["inputs"]).first(), wired) {
                toml.set(&[table, name, input], wired);
            }
        }
        Template::Block(type_name) => {
            toml.set(&[table, name, "type"], *type_name);
            let fields = type_named(type_name).map_or(&[][..], |block| &block.fields);
            for (index, field) in fields.iter().enumerate() {
                if let Some(value) = first_value(field, index, name, &mut wired, draft) {
                    toml.set(&[table, name, field.name], value);
                }
            }
        }
    }
    Ok(key)
}

fn wanted_key(toml: &Toml, template: &Template, wired: Option<&str>) -> Key {
    match template {
        Template::Block(name) => Key::new(Part::Block, *name),
        Template::Subsystem(used) => Key::new(Part::Block, saving::stem(used)),
        Template::Other(Part::Output) => Key::new(Part::Output, wired.unwrap_or("output").replace('.', "_")),
        // The name that the stage's sounds look for.
        Template::Other(Part::Input) if toml.keys(&["inputs"]).is_empty() => {
            Key::new(Part::Input, "amplitude")
        }
        Template::Other(part) => Key::new(*part, part.noun()),
    }
}

fn is_pulse(toml: &Toml, signal: &str) -> bool {
    let (block, port) = signal.split_once('.').unwrap_or((signal, "out"));
    let Some(declared) = toml.get(&["blocks", block]).and_then(type_of) else { return false };
    declared.outputs.iter().any(|output| output.name == port && output.pulse)
}

/// What a new block's field starts as, unless it is left out. The first that can takes the `wired` signal.
fn first_value(
    field: &Field,
    index: usize,
    block: &str,
    wired: &mut Option<String>,
    draft: &mut Draft,
) -> Option<Value> {
    let mut wired_or = |otherwise: Value| wired.take().map_or(otherwise, Value::from);
    if let Some(example) = field.example {
        let example = example.parse().unwrap_or(0.into());
        return Some(if field.kind == FieldKind::Signal && !field.steady {
            wired_or(example)
        } else {
            example
        });
    }
    Some(match (field.kind, &field.default) {
        (FieldKind::Signal, None) if field.required => wired_or(0.into()),
        (FieldKind::Signal, Some(default)) if index < SHOWN_FIELDS && default[0].is_finite() => {
            wired_or(value::numbers(default))
        }
        (FieldKind::Operands, _) => Array::from_iter([wired_or(0.into()), 0.into()]).into(),
        (FieldKind::Rows, _) if field.required => value::parse("[[1]]"),
        (FieldKind::Points, _) => value::parse("[[0, 0], [1, 1]]"),
        (FieldKind::Text, _) if field.required && field.name == "channel" => "mood".into(),
        (FieldKind::Text, _) if field.required => "startle".into(),
        (FieldKind::File, _) => {
            let file = draft.new_address(&format!("{block}.fcl"));
            draft.write(&file, FIRST_RULES.to_owned());
            file.to_string().into()
        }
        _ => return None,
    })
}
