//! A JSON Schema of diagram files, for completion in text editors. Its blocks come from their declarations.

use reflexa_runtime::blocks::{BlockType, Field, FieldKind, core_blocks};
use reflexa_runtime::{Solver, bundled_diagrams};
use reflexa_source::document::feature::Feature;
use serde_json::{Map, Value, json};

use crate::reference;

fn named(definition: &str) -> Value {
    json!({ "$ref": format!("#/definitions/{definition}") })
}

fn described(doc: &str, schema: Value) -> Value {
    json!({ "description": doc, "allOf": [schema] })
}

fn closed(properties: Value) -> Value {
    json!({ "type": "object", "properties": properties, "additionalProperties": false })
}

fn by_name(each: Value) -> Value {
    json!({ "type": "object", "additionalProperties": each })
}

fn list(each: Value) -> Value {
    json!({ "type": "array", "items": each })
}

fn table(fields: &[Field], mut properties: Map<String, Value>) -> Value {
    properties.extend(fields.iter().map(|own| (own.name.to_owned(), field(own))));
    properties.insert("doc".to_owned(), named("text"));
    let mut schema = closed(properties.into());
    schema["required"] = fields.iter().filter(|field| field.required).map(|field| field.name).collect();
    schema
}

fn field(field: &Field) -> Value {
    let schema = match field.kind {
        FieldKind::Choice(words) => json!({ "enum": words }),
        FieldKind::Values if field.may_be_list => {
            json!({ "anyOf": [by_name(named("signal")), named("signal")] })
        }
        FieldKind::Flag => json!({ "type": "boolean" }),
        FieldKind::Values => by_name(named("signal")),
        FieldKind::Words => by_name(named("text")),
        FieldKind::Text | FieldKind::File => named("text"),
        FieldKind::Names => named("names"),
        FieldKind::Count => json!({ "type": "integer", "minimum": 1 }),
        FieldKind::Points => list(list(named("signal"))),
        FieldKind::Records => by_name(table(&field.entries, Map::new())),
        FieldKind::Sequence => list(table(&field.entries, Map::new())),
        _ => named("signal"),
    };
    let doc = format!("{} Takes {}; {}.", field.doc, reference::takes(field), reference::default(field));
    described(&doc, schema)
}

/// What a block must look like if it is of this type.
fn block_of_type(block: &BlockType) -> Value {
    let type_key = json!({ "const": block.name, "description": block.summary });
    json!({
        "if": { "properties": { "type": { "const": block.name } }, "required": ["type"] },
        "then": table(&block.fields, Map::from_iter([("type".to_owned(), type_key)])),
    })
}

fn any_block() -> Value {
    let types = core_blocks();
    let type_names: Vec<&str> = types.iter().map(|block| block.name).collect();
    let bundled: Vec<String> = bundled_diagrams().collect();
    let signal = named("signal");
    let off = json!({ "enum": ["hold", "zero"] });
    let enable = closed(json!({ "when": signal, "off": off, "states": { "enum": ["hold", "reset"] } }));
    let trigger = closed(json!({ "when": signal, "on": { "enum": ["rising", "falling", "both"] } }));
    json!({
        "type": "object",
        "properties": {
            "type": { "enum": type_names },
            "use": { "type": "string", "description": "A subsystem.", "examples": bundled },
            "enable": { "anyOf": [signal, enable] },
            "every": signal,
            "trigger": { "anyOf": [signal, trigger] },
            "reset": signal,
        },
        "anyOf": [{ "required": ["type"] }, { "required": ["use"] }],
        "allOf": types.iter().map(block_of_type).collect::<Vec<_>>(),
    })
}

/// The schema's text.
pub fn schema() -> String {
    let text = named("text");
    let signal = named("signal");
    let names = named("names");
    let values = json!({ "type": "object" });
    let value_names = json!({ "anyOf": [names, by_name(signal.clone())] });
    let choice = json!({ "anyOf": [text, by_name(signal.clone())] });
    let sets = json!({ "anyOf": [choice, list(choice.clone())] });
    let place = list(json!({ "type": "number" }));
    let flag = json!({ "type": "boolean" });
    let bare_or = |table: Value| by_name(json!({ "anyOf": [signal, closed(table)] }));
    let mut schema = closed(json!({
        "format": { "enum": [1] },
        "title": text,
        "doc": text,
        "step": described("Seconds a step, such as 0.01 or \"1/30\".", signal.clone()),
        "duration": described("Seconds to run.", signal.clone()),
        "seed": { "type": "integer", "minimum": 0 },
        "solver": { "enum": Solver::NAMES },
        "params": bare_or(json!({
            "value": signal, "min": signal, "max": signal, "unit": text, "doc": text, "labels": names,
            "rows": names, "names": value_names,
        })),
        "inputs": bare_or(json!({
            "default": signal, "min": signal, "max": signal, "unit": text, "doc": text, "labels": names,
            "between": { "enum": ["hold", "linear", "pulse"] }, "names": value_names,
            "hears": { "enum": Feature::NAMES },
        })),
        "blocks": by_name(any_block()),
        "outputs": bare_or(json!({
            "from": signal, "pulse": { "type": "boolean" }, "labels": names, "unit": text, "doc": text,
            "names": value_names,
        })),
        "sets": by_name(values.clone()),
        "members": by_name(closed(json!({
            "set": sets, "params": values, "count": { "type": "integer", "minimum": 1 }, "diagram": text,
            "doc": text,
        }))),
        "crowd": described("The sets and params of members who come from --members.", values.clone()),
        "cues": list(closed(json!({
            "at": signal, "members": names, "set": names, "params": values, "clear": names, "fade": signal,
            "inputs": values, "sound": text, "into": text, "doc": text,
        }))),
        "layout": by_name(json!({ "anyOf": [place, by_name(place.clone())] })),
        "notes": by_name(closed(json!({ "text": text, "at": place, "width": { "type": "number" } }))),
        "frames": by_name(closed(json!({ "title": text, "at": place, "size": place }))),
        "view": by_name(closed(json!({ "stubs": flag, "plot": flag, "states": by_name(place.clone()) }))),
        "colours": described("A colour for each set.", by_name(text.clone())),
    }));
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["title"] = "Reflexa diagram".into();
    schema["definitions"] = json!({
        "text": { "type": "string" },
        "names": { "anyOf": [text, list(text.clone())] },
        "signal": { "anyOf": [{ "type": ["number", "boolean", "string"] }, list(signal.clone())] },
    });
    format!("{schema:#}\n")
}
