//! What takes the place of a subsystem's input or param, and does all that it did.

use reflexa_source::formula::references;
use toml_edit::{Item, Value};

use crate::document::outline::{Key, Part};
use crate::document::toml::{Toml, detached};
use crate::document::value;

/// The text, if it names one whole signal.
pub fn plain_wire(item: &Item) -> Option<&str> {
    let text = item.as_str()?;
    let [only] = &references(text)[..] else { return None };
    (only.span == (0..text.len()) && only.indices.is_empty() && only.slice.is_none()).then_some(text)
}

pub fn add_formula(toml: &mut Toml, name: &str, expression: Value) {
    toml.set(&["blocks", name, "type"], "formula");
    toml.set(&["blocks", name, "expr"], expression);
}

fn names_a_signal(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(names_a_signal),
        other => !references(other.as_str().unwrap_or_default()).is_empty(),
    }
}

fn limits(key: &Key, toml: &Toml) -> [f64; 2] {
    let limit = |field| key.field(toml.root(), field).and_then(value::as_number);
    [limit("min").unwrap_or(f64::NEG_INFINITY), limit("max").unwrap_or(f64::INFINITY)]
}

pub struct Port<'a> {
    key: Key,
    inner: &'a Toml,
    /// What the diagram above gives it.
    given: Option<&'a Item>,
}

impl<'a> Port<'a> {
    /// `block` is the subsystem's table in the diagram above.
    pub fn of(key: &Key, inner: &'a Toml, block: &'a Item) -> Option<Self> {
        let is_port = matches!(key.part, Part::Input | Part::Param);
        is_port.then(|| Self { key: key.clone(), inner, given: block.get(&key.name) })
    }

    pub fn is_wired(&self) -> bool {
        self.given.and_then(Item::as_value).is_some_and(names_a_signal)
    }

    fn default(&self) -> Option<&'a Item> {
        self.key.field(self.inner.root(), self.key.part.main_key())
    }

    /// A param spreads one number over all its elements, while an input takes the width of its wire.
    fn spread(&self, number: f64) -> Value {
        match self.default().and_then(value::as_rows).filter(|_| self.key.part == Part::Param) {
            Some((all, columns)) => value::rows(&vec![number; all.len()], columns),
            None => value::number(number),
        }
    }

    /// Its wire, if the port does nothing to that.
    pub fn needless_for(&self, outer: &Toml) -> Option<&'a str> {
        let wire = plain_wire(self.given?)?;
        let source = [Part::Param, Part::Input]
            .map(|part| Key::new(part, wire))
            .into_iter()
            .find(|key| outer.get(&key.path()).is_some());
        let [least, most] =
            source.as_ref().map_or([f64::NEG_INFINITY, f64::INFINITY], |key| limits(key, outer));
        let [min, max] = limits(&self.key, self.inner);
        let is_a_vector =
            |key: &Key| key.field(outer.root(), key.part.main_key()).is_some_and(Item::is_array);
        let keeps_its_width = !self.spread(0.0).is_array() || source.as_ref().is_some_and(is_a_vector);
        (min <= least && most <= max && keeps_its_width).then_some(wire)
    }

    /// Gives what it has become.
    pub fn replace(&self, outer: &mut Toml, new: &Key) -> Key {
        let hears = self.key.field(self.inner.root(), "hears").is_some();
        if (self.key.part == Part::Param && !self.is_wired()) || (hears && self.given.is_none()) {
            outer.adopt(self.inner, &self.key, new);
            if let Some(given) = self.given {
                self.give_default(outer, new, given);
            }
            return new.clone();
        }
        let signal = self
            .given
            .or(self.default())
            .and_then(|item| detached(item).into_value().ok())
            .unwrap_or(0.into());
        let [min, max] = limits(&self.key, self.inner);
        // A list brings its own width.
        let least = if signal.is_array() { value::number(min) } else { self.spread(min) };
        if self.is_wired() && (min.is_finite() || max.is_finite() || least.is_array()) {
            let fields =
                [("type", "clamp".into()), ("in", signal), ("min", least), ("max", value::number(max))];
            for (field, value) in fields {
                outer.set(&["blocks", &new.name, field], value);
            }
        } else {
            add_formula(outer, &new.name, signal);
        }
        Key::new(Part::Block, &new.name)
    }

    /// A plain value from above is only a new default, which sets can still change.
    fn give_default(&self, outer: &mut Toml, param: &Key, given: &Item) {
        let mut path = param.path().to_vec();
        if outer.get(&path).is_some_and(Item::is_table_like) {
            path.push("value");
        }
        if let Some(default) =
            value::as_number(given).map(|number| self.spread(number)).or(given.as_value().cloned())
        {
            outer.set(&path, default);
        }
    }
}
