//! A Parquet file as a table.

mod frame;

use std::error::Error;

use bytes::Bytes;
use parquet::basic::{Compression, ConvertedType, LogicalType, Type as Physical};
use parquet::file::metadata::ParquetMetaData;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::Field;
use parquet::schema::types::Type;

use self::frame::DataFrame;
use super::{Cell, Column, ColumnType, Table, heading};
use crate::limits;

/// What the cells of a column stand for.
#[derive(Clone, Copy)]
enum Meaning {
    Number,
    Whole,
    Duration {
        ticks_in_a_second: f64,
    },
    /// Texts, and what is read through its text: truth values, decimals, whole numbers that may not fit an
    /// `i64`, and short floats, whose 0.1 is then 0.1 and not 0.10000000149.
    Text,
    /// A date or a time of day.
    Moment,
    /// Never read, so it may hold anything.
    Notes,
}

impl Meaning {
    fn of(column: &Type, frame: &DataFrame) -> Self {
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
        let is_long = matches!(info.converted_type(), ConvertedType::UINT_64 | ConvertedType::DECIMAL);
        if !column.is_primitive() || is_long {
            return Self::Text;
        }
        match (column.get_physical_type(), frame.ticks_in_a_second(column.name())) {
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
        const UNREADABLE: &str = "neither a plain number nor text; convert it";
        match (self, field) {
            (_, Field::Null) => column.push(Cell::Empty),
            (Self::Moment, _) => return Err("a date or a time of day; give times in seconds"),
            (Self::Number, &Field::Double(number)) => column.push(Cell::Number(number)),
            (Self::Whole, _) => column.push(Cell::Whole(whole_number(field).ok_or(UNREADABLE)?)),
            (Self::Duration { ticks_in_a_second }, &Field::Long(ticks)) => {
                column.push(Cell::Number(ticks as f64 / ticks_in_a_second));
            }
            (Self::Text, Field::Str(text)) => column.push(Cell::Text(text)),
            // By way of a number, since the library prints 1.25 as 1.250, which a table may take for 1250.
            (Self::Text, Field::Decimal(_)) => {
                let number: f64 = field.to_string().parse().map_err(|_| UNREADABLE)?;
                column.push(Cell::Text(&number.to_string()));
            }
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

fn check_readable(metadata: &ParquetMetaData) -> Result<(), String> {
    let mut unpacked: u64 = 0;
    for chunk in metadata.row_groups().iter().flat_map(|group| group.columns()) {
        // Snappy shrinks too little to need a limit.
        if !matches!(chunk.compression(), Compression::UNCOMPRESSED | Compression::SNAPPY) {
            let bytes = chunk.uncompressed_size().max(chunk.num_values().saturating_mul(8));
            unpacked = unpacked.saturating_add(bytes.unsigned_abs());
        }
        // The library panics on these, so not even notes can hold them.
        if chunk.column_descr().converted_type() == ConvertedType::INTERVAL {
            let name = chunk.column_path().string();
            return Err(format!("column `{name}` holds intervals; give times in seconds"));
        }
    }
    limits::check_unpacked(unpacked)
}

/// The table is to have the column `key`, which a data frame may keep as its index.
pub fn read(bytes: Vec<u8>, key: &str) -> Result<Table, Box<dyn Error>> {
    let reader = SerializedFileReader::new(Bytes::from(bytes))?;
    check_readable(reader.metadata())?;

    // Without the row numbers that pandas may add.
    let is_data = |name: &str| !name.starts_with("__index_level_");
    let metadata = reader.metadata().file_metadata();
    let frame = DataFrame::of(metadata);
    let mut table = Table::new();
    let mut meanings = Vec::new();
    for column in metadata.schema().get_fields().iter().filter(|column| is_data(column.name())) {
        let meaning = Meaning::of(column, &frame);
        table.add(column.name().to_owned(), Column::new(meaning.column_type()));
        meanings.push(meaning);
    }

    for row in reader.get_row_iter(None)? {
        let row = row?;
        let fields = row.get_column_iter().filter(|(name, _)| is_data(name));
        for (index, ((_, field), meaning)) in fields.zip(&meanings).enumerate() {
            if let Err(held) = meaning.push(field, &mut table.columns[index]) {
                table.push_unreadable(index, held);
            }
        }
    }

    if heading::find_key(&table.headings, key).is_none()
        && let Some((name, first, step)) = frame.range_index()
    {
        let numbers = (0..table.rows()).map(|row| first + step * row as f64);
        table = table.numbers(name, numbers);
    }
    Ok(table)
}
