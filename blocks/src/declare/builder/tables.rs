//! Reading the tables within a block, and what was made of them.

use std::any::Any;
use std::collections::HashSet;
use std::sync::Arc;

use super::Builder;
use super::instance::Refusal;
use crate::Value;
use crate::declare::args::Record;
use crate::declare::definer::definition;

pub type Table = Record<Vec<Value>>;

impl<'a> Builder<'a> {
    pub(crate) fn given(&self) -> &'a Table {
        self.instance.given
    }

    pub(crate) fn definition<T: Any + Send + Sync>(&self) -> Option<Arc<T>> {
        definition(self.instance.block_type)
    }

    pub(crate) fn refuse_in(&mut self, table: &Table, field: &'static str, cause: String) {
        self.refusal.get_or_insert(Refusal { within: table.path.clone(), ..Refusal::new(field, cause) });
    }

    /// A table's numeric field, which takes one number.
    pub(crate) fn scalar(&mut self, table: &Table, field: &'static str) -> Option<Value> {
        let signal = table.signal(field)?;
        if signal.len() > 1 {
            self.refuse_in(table, field, format!("it has width {}, but takes one number", signal.len()));
        }
        Some(signal[0])
    }

    /// The present element of each signal in a table of them.
    pub(crate) fn scalars(&mut self, field: &'static str) -> Vec<(&'a str, Value)> {
        let values = self.values(field);
        if let Some((name, wide)) =
            values.iter().find(|(_, signal)| signal.len() > 1 && !self.instance.block_type.elementwise)
        {
            self.refuse(field, format!("`{name}` has width {}, but takes one number", wide.len()));
        }
        values.iter().map(|(name, signal)| (name.as_str(), self.this_element(signal))).collect()
    }

    /// Emits the action that a table names in `field`, with the table's `words` and `values`.
    pub(crate) fn emit_from(&mut self, when: Value, table: &Table, field: &'static str) {
        let name = table.text(field);
        let words = table.words("words");
        let values = table.values("values");
        if name.trim().is_empty() {
            self.refuse_in(table, field, "it is empty".to_owned());
        }
        let mut taken = HashSet::from(["time", "member", "action"]);
        for (field, key) in
            words.iter().map(|(key, _)| ("words", key)).chain(values.iter().map(|(key, _)| ("values", key)))
        {
            if !taken.insert(key) {
                self.refuse_in(table, field, format!("the event already has `{key}`; choose another name"));
            }
        }
        self.emit(when, name, words, values);
    }

    /// A field of rows that all have one width, and that width.
    pub(crate) fn matrix(&mut self, field: &'static str) -> Option<(&'a [Vec<Value>], usize)> {
        let rows = self.rows(field);
        let width = rows.first().map_or(0, Vec::len);
        if let Some(index) = rows.iter().position(|row| row.len() != width) {
            self.refuse(
                field,
                format!("row {index} has width {}, but row 0 has width {width}", rows[index].len()),
            );
            return None;
        }
        Some((rows, width))
    }

    /// The sum of the products, from left to right.
    pub(crate) fn dot(&mut self, a: &[Value], b: &[Value]) -> Value {
        let first = self.map([a[0], b[0]], |[a, b]| a * b);
        a.iter()
            .zip(b)
            .skip(1)
            .fold(first, |total, (&a, &b)| self.map([total, a, b], |[total, a, b]| total + a * b))
    }

    /// A field that is one point in space.
    pub(crate) fn point(&mut self, field: &'static str) -> [Value; 3] {
        let point = self.vector(field);
        point[..].try_into().unwrap_or_else(|_| {
            self.refuse(field, format!("it has width {}, but takes `[x, y, z]`", point.len()));
            [point[0]; 3]
        })
    }

    /// A field of points in space, end to end.
    pub(crate) fn points_in_space(&mut self, field: &'static str) -> Vec<[Value; 3]> {
        let all = self.vector(field);
        if !all.len().is_multiple_of(3) {
            self.refuse(
                field,
                format!("it has width {}, which is no whole number of points `[x, y, z]`", all.len()),
            );
        }
        all.as_chunks().0.to_vec()
    }
}
