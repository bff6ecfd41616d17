//! A Parquet file as a table.

use std::error::Error;
use std::path::Path;

use parquet::basic::{Compression, ConvertedType, LogicalType, Type as Physical};
use parquet::file::metadata::{FileMetaData, ParquetMetaData};
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::Field;
use parquet::schema::types::Type;

use super::{Cell, Column, ColumnType, Table, heading};

/// What the cells of a column stand for.
#[derive(Clone, Copy)]
enum Meaning {
    Number,
    Whole,
    Duration {
        ticks_in_a_second: f64,
    },
    /// Texts, and what is read through its text: truth values, whole numbers that may not fit an `i64`,
    /// and short floats, whose 0.1 is then 0.1 and not 0.10000000149.
    Text,
    /// A date or a time of day.
    Moment,
    /// Never read, so it may hold anything.
    Notes,
}

impl Meaning {
    fn of(column: &Type, file: &FileMetaData) -> Self {
        let info = column.get_basic_info();
        if heading::marks_notes(column.name()) {
            return Self::Notes;
        }
        // In nanoseconds, these arrive as plain integers.
        if let Some(LogicalType::Date | LogicalType::Time(_) | LogicalType::Timestamp(_)) =
            info.logical_type_ref()
        {
            return Self::Moment;
        }
        if !column.is_primitive() || info.converted_type() == ConvertedType::UINT_64 {
            return Self::Text;
        }
        match (column.get_physical_type(), ticks_in_a_second(file, column.name())) {
            (Physical::INT64, Some(ticks_in_a_second)) => Self::Duration { ticks_in_a_second },
            (Physical::INT32 | Physical::INT64, _) => Self::Whole,
            (Physical::DOUBLE, _) => Self::Number,
            _ => Self::Text,
        }
    }

    fn column_type(self) -> ColumnType {
        match self {
            Self::Number | Self::Duration { .. } => ColumnType::Number,
            Self::Whole => ColumnType::Whole,
            Self::Text | Self::Moment | Self::Notes => ColumnType::Text,
        }
    }

    /// Adds a cell to a column of this meaning, or says what it holds that cannot be read.
    fn push(self, field: &Field, column: &mut Column) -> Result<(), &'static str> {
        const UNREADABLE: &str = "neither plain numbers nor text; convert it";
        match (self, field) {
            (_, Field::Null) => column.push(Cell::Empty),
            (Self::Moment, _) => return Err("dates or times of day; give times in seconds"),
            (Self::Number, &Field::Double(number)) => column.push(Cell::Number(number)),
            (Self::Whole, _) => column.push(Cell::Whole(whole_number(field).ok_or(UNREADABLE)?)),
            (Self::Duration { ticks_in_a_second }, &Field::Long(ticks)) => {
                column.push(Cell::Number(ticks as f64 / ticks_in_a_second));
            }
            (Self::Text, Field::Str(text)) => column.push(Cell::Text(text)),
            (Self::Text, Field::Bool(_) | Field::ULong(_) | Field::Float16(_) | Field::Float(_))
            | (Self::Notes, _) => column.push(Cell::Text(&field.to_string())),
            _ => return Err(UNREADABLE),
        }
        Ok(())
    }
}

fn whole_number(field: &Field) -> Option<i64> {
    match *field {
        Field::Byte(number) => Some(number.into()),
        Field::Short(number) => Some(number.into()),
        Field::Int(number) => Some(number.into()),
        Field::Long(number) => Some(number),
        Field::UByte(number) => Some(number.into()),
        Field::UShort(number) => Some(number.into()),
        Field::UInt(number) => Some(number.into()),
        _ => None,
    }
}

/// For a column of durations. pandas saves those as plain integers, and tells only in its own note.
fn ticks_in_a_second(file: &FileMetaData, name: &str) -> Option<f64> {
    let note = file.key_value_metadata()?.iter().find(|entry| entry.key == "pandas")?.value.as_ref()?;
    let note: serde_json::Value = serde_json::from_str(note).ok()?;
    let column = note["columns"].as_array()?.iter().find(|column| column["field_name"] == name)?;
    match column["numpy_type"].as_str()? {
        "timedelta64[ms]" => Some(1e3),
        "timedelta64[us]" => Some(1e6),
        "timedelta64[ns]" => Some(1e9),
        _ => None,
    }
}

fn check_readable(metadata: &ParquetMetaData) -> Result<(), String> {
    for chunk in metadata.row_groups().iter().flat_map(|group| group.columns()) {
        if !matches!(chunk.compression(), Compression::UNCOMPRESSED | Compression::SNAPPY) {
            let refusal = "its compression is not one that Reflexa reads; \
                           save it with compression=\"snappy\", or as CSV";
            return Err(refusal.to_owned());
        }
        // The library panics on these, so not even notes can hold them.
        if chunk.column_descr().converted_type() == ConvertedType::INTERVAL {
            let name = chunk.column_path().string();
            return Err(format!("column `{name}` holds intervals; give times in seconds"));
        }
    }
    Ok(())
}

pub fn read(path: &Path) -> Result<Table, Box<dyn Error>> {
    let file = std::fs::File::open(path).map_err(|cause| crate::text::describe(&cause))?;
    let reader = SerializedFileReader::new(file)?;
    check_readable(reader.metadata())?;

    // Without the row numbers that pandas may add.
    let is_data = |name: &str| !name.starts_with("__index_level_");
    let metadata = reader.metadata().file_metadata();
    let mut table = Table::new();
    let mut meanings = Vec::new();
    for column in metadata.schema().get_fields().iter().filter(|column| is_data(column.name())) {
        let meaning = Meaning::of(column, metadata);
        table.add(column.name().to_owned(), Column::new(meaning.column_type()));
        meanings.push(meaning);
    }

    for (index, row) in reader.get_row_iter(None)?.enumerate() {
        let row = row?;
        let fields = row.get_column_iter().filter(|(name, _)| is_data(name));
        for (((name, field), meaning), column) in fields.zip(&meanings).zip(&mut table.columns) {
            if let Err(held) = meaning.push(field, column) {
                let advice = "or start its heading with # to pass it over";
                return Err(format!("in row {}, column `{name}` holds {held}, {advice}", index + 1).into());
            }
        }
    }
    Ok(table)
}
