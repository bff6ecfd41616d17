//! A Parquet file as a table.

use std::path::Path;

use parquet::basic::{Compression, LogicalType};
use parquet::file::metadata::FileMetaData;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::Field;
use parquet::schema::types::Type;

use super::{heads_notes, looks_like_formula};

/// What the cells of a column stand for.
#[derive(Clone, Copy)]
enum Meaning {
    Plain,
    Duration {
        ticks_in_a_second: f64,
    },
    Moment,
    /// Never read, so it may hold anything.
    Notes,
}

impl Meaning {
    fn of(column: &Type, file: &FileMetaData) -> Meaning {
        match column.get_basic_info().logical_type_ref() {
            _ if heads_notes(column.name()) => Meaning::Notes,
            // In nanoseconds, these arrive as plain integers.
            Some(LogicalType::Date | LogicalType::Time(_) | LogicalType::Timestamp(_)) => Meaning::Moment,
            _ => ticks(file, column.name())
                .map_or(Meaning::Plain, |ticks_in_a_second| Meaning::Duration { ticks_in_a_second }),
        }
    }
}

/// The ticks in a second of a column of durations. pandas saves those as plain integers, and tells only in its own note.
fn ticks(file: &FileMetaData, name: &str) -> Option<f64> {
    let note = file.key_value_metadata()?.iter().find(|entry| entry.key == "pandas")?.value.as_ref()?;
    let note: serde_json::Value = serde_json::from_str(note).ok()?;
    let column = note["columns"].as_array()?.iter().find(|column| column["field_name"] == name)?;
    let unit = column["numpy_type"].as_str()?.strip_prefix("timedelta64")?;
    [("[ms]", 1e3), ("[us]", 1e6), ("[ns]", 1e9)]
        .iter()
        .find(|(known, _)| *known == unit)
        .map(|(_, ticks)| *ticks)
}

fn as_text(cell: &Field, meaning: Meaning) -> Result<String, &'static str> {
    use Field::*;
    Ok(match cell {
        Null => String::new(),
        _ if let Meaning::Notes = meaning => cell.to_string(),
        _ if let Meaning::Moment = meaning => return Err("dates or times of day; give times in seconds"),
        // The reader of tables takes one apostrophe off such a text.
        Str(words) if looks_like_formula(words) && words.starts_with('\'') => format!("'{words}"),
        Str(words) => words.clone(),
        Double(number) => number.to_string(),
        Long(count) if let Meaning::Duration { ticks_in_a_second } = meaning => {
            (*count as f64 / ticks_in_a_second).to_string()
        }
        Bool(_) | Byte(_) | Short(_) | Int(_) | Long(_) | UByte(_) | UShort(_) | UInt(_) | ULong(_)
        | Float16(_) | Float(_) => cell.to_string(),
        _ => return Err("neither plain numbers nor text; convert it"),
    })
}

pub fn as_csv(path: &Path) -> Result<String, Box<dyn std::error::Error>> {
    let file = std::fs::File::open(path).map_err(|cause| crate::text::describe(&cause))?;
    let (reader, mut text) = (SerializedFileReader::new(file)?, csv::Writer::from_writer(Vec::new()));
    let mut chunks = reader.metadata().row_groups().iter().flat_map(|group| group.columns());
    if chunks.any(|chunk| !matches!(chunk.compression(), Compression::UNCOMPRESSED | Compression::SNAPPY)) {
        return Err(
            "its compression is not one that Reflexa reads; save it with compression=\"snappy\", or as CSV"
                .into(),
        );
    }
    let file = reader.metadata().file_metadata();
    let columns = file.schema().get_fields();
    // Without the row numbers that pandas may add.
    let is_data = |name: &str| !name.starts_with("__index_level_");
    let meanings: Vec<_> = columns.iter().map(|column| Meaning::of(column, file)).collect();
    text.write_record(columns.iter().map(|column| column.name()).filter(|name| is_data(name)))?;
    for row in reader.get_row_iter(None)? {
        for ((name, cell), meaning) in
            row?.get_column_iter().zip(&meanings).filter(|((name, _), _)| is_data(name))
        {
            let refusal =
                |held| format!("column `{name}` holds {held}, or start its heading with # to pass it over");
            text.write_field(as_text(cell, *meaning).map_err(refusal)?)?;
        }
        text.write_record(None::<&[u8]>)?;
    }
    Ok(String::from_utf8(text.into_inner()?)?)
}
