//! A Parquet file as a table.

use std::path::Path;

use parquet::basic::Compression;
use parquet::file::metadata::FileMetaData;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::Field;

use super::table::looks_like_formula;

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

fn as_text(cell: &Field, ticks: Option<f64>) -> Option<String> {
    use Field::*;
    Some(match cell {
        Null => String::new(),
        // The reader of tables takes one apostrophe off such a text.
        Str(words) if looks_like_formula(words) && words.starts_with('\'') => format!("'{words}"),
        Str(words) => words.clone(),
        Double(number) => number.to_string(),
        Long(count) if let Some(ticks) = ticks => (*count as f64 / ticks).to_string(),
        Bool(_) | Byte(_) | Short(_) | Int(_) | Long(_) | UByte(_) | UShort(_) | UInt(_) | ULong(_)
        | Float16(_) | Float(_) => cell.to_string(),
        _ => return None,
    })
}

pub fn as_csv(path: &Path) -> Result<String, Box<dyn std::error::Error>> {
    let file = std::fs::File::open(path).map_err(|cause| super::describe(&cause))?;
    let (reader, mut text) = (SerializedFileReader::new(file)?, csv::Writer::from_writer(Vec::new()));
    let mut chunks = reader.metadata().row_groups().iter().flat_map(|group| group.columns());
    if chunks.any(|chunk| !matches!(chunk.compression(), Compression::UNCOMPRESSED | Compression::SNAPPY)) {
        return Err(
            "its compression is not one that Reflexa reads; save it with compression=\"snappy\", or as CSV"
                .into(),
        );
    }
    let file = reader.metadata().file_metadata();
    let names = file.schema().get_fields().iter().map(|field| field.name());
    // Without the row numbers that pandas may add.
    let is_data = |name: &str| !name.starts_with("__index_level_");
    let units: Vec<_> = names.clone().map(|name| ticks(file, name)).collect();
    text.write_record(names.filter(|name| is_data(name)))?;
    for row in reader.get_row_iter(None)? {
        for ((name, cell), ticks) in row?.get_column_iter().zip(&units).filter(|((name, _), _)| is_data(name))
        {
            let wrong = || format!("column `{name}` holds neither numbers nor text; give times in seconds");
            text.write_field(as_text(cell, *ticks).ok_or_else(wrong)?)?;
        }
        text.write_record(None::<&[u8]>)?;
    }
    Ok(String::from_utf8(text.into_inner()?)?)
}
