//! What pandas, polars and pyarrow tell of a data frame in a Parquet file's metadata.

use std::collections::HashMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use parquet::file::metadata::FileMetaData;
use polars_arrow_format::ipc::planus::ReadAsRoot;
use polars_arrow_format::ipc::{MessageHeaderRef, MessageRef, TimeUnit, TypeRef};
use serde_json::Value;

pub struct DataFrame {
    /// The units of the columns of durations, which Parquet itself takes for plain integers.
    units: HashMap<String, TimeUnit>,
    pandas: Value,
}

/// From the Arrow schema, which is an encapsulated IPC message in base64.
fn duration_units(schema: &str) -> Option<HashMap<String, TimeUnit>> {
    let bytes = BASE64_STANDARD.decode(schema).ok()?;
    // A continuation marker, which old writers leave out, and a length come first.
    let message = bytes.strip_prefix(&[0xff; 4]).unwrap_or(&bytes).get(4..)?;
    let MessageHeaderRef::Schema(schema) = MessageRef::read_as_root(message).ok()?.header().ok()?? else {
        return None;
    };
    let mut units = HashMap::new();
    for field in schema.fields().ok()??.iter().flatten() {
        if let Ok(Some(TypeRef::Duration(duration))) = field.type_() {
            units.insert(field.name().ok()??.to_owned(), duration.unit().ok()?);
        }
    }
    Some(units)
}

impl DataFrame {
    pub fn of(file: &FileMetaData) -> Self {
        let note =
            |key: &str| file.key_value_metadata()?.iter().find(|entry| entry.key == key)?.value.as_deref();
        Self {
            units: note("ARROW:schema").and_then(duration_units).unwrap_or_default(),
            pandas: note("pandas").and_then(|note| serde_json::from_str(note).ok()).unwrap_or_default(),
        }
    }

    /// For a column of durations.
    pub fn ticks_in_a_second(&self, name: &str) -> Option<f64> {
        Some(match self.units.get(name).copied().or_else(|| self.unit_in_pandas(name))? {
            TimeUnit::Second => 1.0,
            TimeUnit::Millisecond => 1e3,
            TimeUnit::Microsecond => 1e6,
            TimeUnit::Nanosecond => 1e9,
        })
    }

    /// For a file that has no Arrow schema.
    fn unit_in_pandas(&self, name: &str) -> Option<TimeUnit> {
        let column = self.pandas["columns"].as_array()?.iter().find(|column| column["field_name"] == name)?;
        match column["numpy_type"].as_str()? {
            "timedelta64[ms]" => Some(TimeUnit::Millisecond),
            "timedelta64[us]" => Some(TimeUnit::Microsecond),
            "timedelta64[ns]" => Some(TimeUnit::Nanosecond),
            _ => None,
        }
    }

    /// The name, first value and step of an index that pandas saves as a range, and not as a column.
    pub fn range_index(&self) -> Option<(&str, f64, f64)> {
        let index = self.pandas["index_columns"].as_array()?.iter().find(|index| index["kind"] == "range")?;
        Some((index["name"].as_str()?, index["start"].as_f64()?, index["step"].as_f64()?))
    }
}
