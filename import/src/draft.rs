//! One block of a diagram in the making.

use std::collections::BTreeSet;

use reflexa_source::formula::references;
use toml_edit::{Array, InlineTable, Value};

use crate::matlab::Matrix;
use crate::term::Term;

#[derive(Clone, Default)]
pub struct Draft {
    pub fields: InlineTable,
    /// The signals and params that its fields name.
    pub reads: BTreeSet<String>,
    /// Its entry in `[view]`.
    pub view: InlineTable,
}

/// What a numeric field can be given.
pub trait Setting {
    fn written(&self) -> Value;
}

impl Setting for f64 {
    fn written(&self) -> Value {
        if self.fract() == 0.0 && self.abs() < 1e15 { (*self as i64).into() } else { (*self).into() }
    }
}

impl Setting for Term {
    fn written(&self) -> Value {
        match self.value {
            Some(number) if self.is_number() => number.written(),
            _ => self.to_string().into(),
        }
    }
}

impl<T: Setting> Setting for [T] {
    fn written(&self) -> Value {
        const LONGEST_LINE: usize = 90;
        let mut list: Array = self.iter().map(T::written).collect();
        if list.to_string().len() > LONGEST_LINE {
            for item in list.iter_mut() {
                item.decor_mut().set_prefix("\n  ");
            }
            list.set_trailing_comma(true);
            list.set_trailing("\n");
        }
        list.into()
    }
}

impl<T: Setting> Setting for Vec<T> {
    fn written(&self) -> Value {
        self[..].written()
    }
}

impl Setting for [f64; 2] {
    fn written(&self) -> Value {
        self[..].written()
    }
}

impl Setting for Matrix {
    fn written(&self) -> Value {
        match (&self.whole, &*self.elements) {
            (Some(only), _) | (None, [only]) => only.written(),
            (None, elements) if self.is_vector() => elements.written(),
            _ => self.each_row().map(<[Term]>::to_vec).collect::<Vec<_>>().written(),
        }
    }
}

/// A table within a block is a draft too.
impl Setting for Draft {
    fn written(&self) -> Value {
        self.fields.clone().into()
    }
}

impl Draft {
    pub fn new(block_type: &str) -> Self {
        Self::default().word("type", block_type)
    }

    pub fn formula(expression: &(impl Setting + ?Sized)) -> Self {
        Self::new("formula").set("expr", expression)
    }

    /// For a field that is no signal.
    pub fn word(mut self, field: &str, value: impl Into<Value>) -> Self {
        self.fields.insert(field, value.into());
        self
    }

    pub fn set(mut self, field: &str, setting: &(impl Setting + ?Sized)) -> Self {
        let value = setting.written();
        self.note_reads(&value);
        self.word(field, value)
    }

    /// Leaves the field out where its default does as well.
    pub fn set_unless(self, field: &str, setting: &(impl Setting + ?Sized), default: f64) -> Self {
        if setting.written().to_string() == default.written().to_string() {
            self
        } else {
            self.set(field, setting)
        }
    }

    /// For a field that takes a list of rows, even if the matrix is a vector.
    pub fn set_rows(self, field: &str, matrix: &Matrix) -> Self {
        match (&matrix.whole, &*matrix.elements) {
            // A variable with no value yet may be of any size.
            (None, [only]) if only.value.is_none() => self.set(field, only),
            (Some(whole), _) if !matrix.is_vector() => self.set(field, whole),
            _ => self.set(field, &matrix.each_row().map(<[Term]>::to_vec).collect::<Vec<_>>()),
        }
    }

    pub fn table(mut self, field: &str, table: Self) -> Self {
        self.reads.extend(table.reads);
        self.word(field, table.fields)
    }

    pub fn tables(mut self, field: &str, tables: Vec<Self>) -> Self {
        self.reads.extend(tables.iter().flat_map(|table| table.reads.iter().cloned()));
        self.word(field, tables.written())
    }

    fn note_reads(&mut self, value: &Value) {
        for item in value.as_array().into_iter().flatten() {
            self.note_reads(item);
        }
        if let Some(formula) = value.as_str() {
            self.reads.extend(references(formula).into_iter().map(|reference| reference.name));
        }
    }
}
