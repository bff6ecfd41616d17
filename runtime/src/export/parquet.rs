//! Parquet files, and traces in them.

use std::io;
use std::sync::Arc;

use parquet::basic::{Compression, LogicalType, Repetition, Type as Physical};
use parquet::data_type::{ByteArray, ByteArrayType, DataType, DoubleType, Int64Type};
use parquet::errors::ParquetError;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::{SerializedFileWriter, SerializedRowGroupWriter};
use parquet::schema::types::Type;
use reflexa_source::atomic_file::Destination;
use reflexa_source::table::{Column, ColumnType, Values};

use super::Labels;
use super::labels::ABOUT_KEY;
use crate::{Batch, is_absent};

/// Large, since the footer keeps a note of every row group until the end.
const ROW_GROUP_BYTES: usize = 32 << 20;

type RowGroup<'a> = SerializedRowGroupWriter<'a, Destination>;

/// Keeps a full disk or a closed pipe recognisable.
fn to_io(error: ParquetError) -> io::Error {
    match error {
        ParquetError::External(cause) => cause.downcast().map_or_else(io::Error::other, |cause| *cause),
        other => io::Error::other(other),
    }
}

fn write_column<T: DataType>(
    group: &mut RowGroup,
    parts: impl IntoIterator<Item = impl AsRef<[T::T]>>,
    present: Option<&[i16]>,
) -> Result<(), ParquetError> {
    let mut column =
        group.next_column()?.ok_or_else(|| ParquetError::General("the columns have changed".to_owned()))?;
    for part in parts {
        column.typed::<T>().write_batch(part.as_ref(), present, None)?;
    }
    column.close()
}

/// Writes the next column, which must have been declared with gaps.
pub fn write_cells(group: &mut RowGroup, column: &Column) -> Result<(), ParquetError> {
    let present: Vec<i16> = column.is_present().iter().copied().map(i16::from).collect();
    match column.values() {
        Values::Texts(texts) => {
            let texts: Vec<ByteArray> = texts.iter().map(ByteArray::from).collect();
            write_column::<ByteArrayType>(group, [texts], Some(&present))
        }
        Values::Numbers(numbers) => write_column::<DoubleType>(group, [numbers], Some(&present)),
        Values::Wholes(wholes) => write_column::<Int64Type>(group, [wholes], Some(&present)),
    }
}

/// A column of a file's schema.
pub struct Field<'a> {
    pub name: &'a str,
    pub kind: ColumnType,
    pub has_gaps: bool,
}

impl Field<'_> {
    fn to_parquet(&self) -> Result<Type, ParquetError> {
        let (physical, logical) = match self.kind {
            ColumnType::Number => (Physical::DOUBLE, None),
            ColumnType::Whole => (Physical::INT64, None),
            ColumnType::Text => (Physical::BYTE_ARRAY, Some(LogicalType::String)),
        };
        let repetition = if self.has_gaps { Repetition::OPTIONAL } else { Repetition::REQUIRED };
        Type::primitive_type_builder(self.name, physical)
            .with_logical_type(logical)
            .with_repetition(repetition)
            .build()
    }
}

pub struct ParquetFile {
    file: SerializedFileWriter<Destination>,
    labels: Vec<ByteArray>,
}

impl ParquetFile {
    /// The columns of the labels follow the `fields`.
    pub fn new<'a>(
        destination: Destination,
        mut fields: Vec<Field<'a>>,
        labels: &'a Labels,
    ) -> io::Result<Self> {
        for (name, _) in &labels.columns {
            fields.push(Field { name, kind: ColumnType::Text, has_gaps: false });
        }
        let mut properties = WriterProperties::builder()
            .set_compression(Compression::SNAPPY)
            .set_dictionary_enabled(false)
            .set_statistics_enabled(EnabledStatistics::None)
            .set_column_statistics_enabled("time".into(), EnabledStatistics::Chunk)
            .set_offset_index_disabled(true)
            .set_key_value_metadata(
                labels.json().map(|json| vec![KeyValue::new(ABOUT_KEY.to_owned(), json)]),
            );
        let mut types = Vec::new();
        for field in fields {
            if field.kind == ColumnType::Text {
                let path = vec![field.name.to_owned()].into();
                properties = properties.set_column_dictionary_enabled(path, true);
            }
            types.push(Arc::new(field.to_parquet().map_err(to_io)?));
        }
        let schema = Type::group_type_builder("table").with_fields(types).build().map_err(to_io)?;
        let file = SerializedFileWriter::new(destination, Arc::new(schema), Arc::new(properties.build()))
            .map_err(to_io)?;
        Ok(Self { file, labels: labels.columns.iter().map(|(_, text)| text.as_str().into()).collect() })
    }

    /// `write` writes the columns before the labels.
    pub fn row_group(
        &mut self,
        rows: usize,
        write: impl FnOnce(&mut RowGroup) -> Result<(), ParquetError>,
    ) -> io::Result<()> {
        let mut group = self.file.next_row_group().map_err(to_io)?;
        write(&mut group).map_err(to_io)?;
        for label in &self.labels {
            write_column::<ByteArrayType>(&mut group, [vec![label.clone(); rows]], None).map_err(to_io)?;
        }
        group.close().map(drop).map_err(to_io)
    }

    pub fn finish(self) -> io::Result<Destination> {
        self.file.into_inner().map_err(to_io)
    }
}

pub struct ParquetWriter {
    file: ParquetFile,
    members: Vec<ByteArray>,
    /// The row group so far: each time once, and each column for every member at every time.
    times: Vec<f64>,
    columns: Vec<Vec<f64>>,
    /// Whether some members lack some columns.
    has_gaps: bool,
}

impl ParquetWriter {
    pub fn new(
        destination: Destination,
        members: &[&str],
        columns: &[&str],
        has_gaps: bool,
        labels: &Labels,
    ) -> io::Result<Self> {
        let mut fields = vec![
            Field { name: "time", kind: ColumnType::Number, has_gaps: false },
            Field { name: "member", kind: ColumnType::Text, has_gaps: false },
        ];
        for name in columns {
            fields.push(Field { name, kind: ColumnType::Number, has_gaps });
        }
        Ok(Self {
            file: ParquetFile::new(destination, fields, labels)?,
            members: members.iter().copied().map(ByteArray::from).collect(),
            times: Vec::new(),
            has_gaps,
            columns: vec![Vec::new(); columns.len()],
        })
    }

    pub fn write(&mut self, batch: &Batch) -> io::Result<()> {
        for (row, time) in batch.times().enumerate() {
            self.times.push(time);
            for (column, values) in self.columns.iter_mut().enumerate() {
                values.extend(batch.values(row, column));
            }
            let cells = self.times.len() * self.members.len() * (self.columns.len() + 2);
            if cells * size_of::<f64>() >= ROW_GROUP_BYTES {
                self.write_row_group()?;
            }
        }
        Ok(())
    }

    fn write_row_group(&mut self) -> io::Result<()> {
        let times: Vec<f64> =
            self.times.iter().flat_map(|&time| std::iter::repeat_n(time, self.members.len())).collect();
        self.file.row_group(times.len(), |group| {
            write_column::<DoubleType>(group, [times], None)?;
            write_column::<ByteArrayType>(group, self.times.drain(..).map(|_| &self.members), None)?;
            for values in &mut self.columns {
                let mut present: Option<Vec<i16>> = None;
                if self.has_gaps {
                    present = Some(values.iter().map(|&value| i16::from(!is_absent(value))).collect());
                    values.retain(|&value| !is_absent(value));
                }
                write_column::<DoubleType>(group, [&*values], present.as_deref())?;
                values.clear();
            }
            Ok(())
        })
    }

    pub fn finish(mut self) -> io::Result<Destination> {
        if !self.times.is_empty() {
            self.write_row_group()?;
        }
        self.file.finish()
    }
}
