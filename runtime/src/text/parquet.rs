//! A Parquet file as a table.

use std::path::Path;

use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::Field;

pub fn as_csv(path: &Path) -> Result<String, Box<dyn std::error::Error>> {
    let file = std::fs::File::open(path).map_err(|cause| super::describe(&cause))?;
    let (reader, mut text) = (SerializedFileReader::new(file)?, csv::Writer::from_writer(Vec::new()));
    text.write_record(
        reader.metadata().file_metadata().schema().get_fields().iter().map(|field| field.name()),
    )?;
    for row in reader.get_row_iter(None)? {
        text.write_record(row?.get_column_iter().map(|(_, cell)| match cell {
            Field::Null => String::new(),
            Field::Str(words) => words.clone(),
            Field::Double(number) => number.to_string(),
            other => other.to_string(),
        }))?;
    }
    Ok(String::from_utf8(text.into_inner()?)?)
}
