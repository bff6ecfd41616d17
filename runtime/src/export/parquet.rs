//! Traces as Parquet.

use std::io;
use std::sync::Arc;

use parquet::basic::{Compression, LogicalType, Repetition, Type as Physical};
use parquet::data_type::{ByteArray, ByteArrayType, DataType, DoubleType};
use parquet::errors::ParquetError;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::{SerializedFileWriter, SerializedRowGroupWriter};
use parquet::schema::types::Type;

use super::file::Destination;
use crate::Batch;
use crate::compile::roles::is_absent;

/// Large, since the footer keeps a note of every row group until the end.
const ROW_GROUP_BYTES: usize = 32 << 20;

pub struct ParquetWriter {
    file: SerializedFileWriter<Destination>,
    members: Vec<ByteArray>,
    /// The row group so far: each time once, and each column for every member at every time.
    times: Vec<f64>,
    columns: Vec<Vec<f64>>,
    /// Whether some members lack some columns.
    has_gaps: bool,
}

/// Keeps a full disk or a closed pipe recognisable.
fn to_io(error: ParquetError) -> io::Error {
    match error {
        ParquetError::External(cause) => cause.downcast().map_or_else(io::Error::other, |cause| *cause),
        other => io::Error::other(other),
    }
}

fn schema(columns: &[&str], has_gaps: bool) -> Result<Type, ParquetError> {
    let column =
        |name, physical| Type::primitive_type_builder(name, physical).with_repetition(Repetition::REQUIRED);
    let keys = [
        column("time", Physical::DOUBLE),
        column("member", Physical::BYTE_ARRAY).with_logical_type(Some(LogicalType::String)),
    ];
    let repetition = if has_gaps { Repetition::OPTIONAL } else { Repetition::REQUIRED };
    let all = keys
        .into_iter()
        .chain(columns.iter().map(|name| column(name, Physical::DOUBLE).with_repetition(repetition)));
    Type::group_type_builder("trace")
        .with_fields(all.map(|column| column.build().map(Arc::new)).collect::<Result<_, _>>()?)
        .build()
}

fn write_column<T: DataType>(
    group: &mut SerializedRowGroupWriter<Destination>,
    parts: impl Iterator<Item = impl AsRef<[T::T]>>,
    present: Option<&[i16]>,
) -> Result<(), ParquetError> {
    let mut column = group
        .next_column()?
        .ok_or_else(|| ParquetError::General("the trace's columns have changed".to_owned()))?;
    for part in parts {
        column.typed::<T>().write_batch(part.as_ref(), present, None)?;
    }
    column.close()
}

impl ParquetWriter {
    pub fn new(
        destination: Destination,
        members: &[&str],
        columns: &[&str],
        has_gaps: bool,
    ) -> io::Result<Self> {
        let properties = WriterProperties::builder()
            .set_compression(Compression::SNAPPY)
            .set_dictionary_enabled(false)
            .set_column_dictionary_enabled("member".into(), true)
            .set_statistics_enabled(EnabledStatistics::None)
            .set_column_statistics_enabled("time".into(), EnabledStatistics::Chunk)
            .set_offset_index_disabled(true);
        let schema = Arc::new(schema(columns, has_gaps).map_err(to_io)?);
        Ok(Self {
            file: SerializedFileWriter::new(destination, schema, Arc::new(properties.build()))
                .map_err(to_io)?,
            members: members.iter().copied().map(ByteArray::from).collect(),
            times: Vec::new(),
            has_gaps,
            columns: vec![Vec::new(); columns.len()],
        })
    }

    pub fn write(&mut self, batch: &Batch) -> io::Result<()> {
        for (row, time) in batch.times().enumerate() {
            self.times.push(time);
            self.columns
                .iter_mut()
                .enumerate()
                .for_each(|(column, values)| values.extend(batch.values(row, column)));
            if self.times.len() * self.members.len() * (self.columns.len() + 2) * size_of::<f64>()
                >= ROW_GROUP_BYTES
            {
                self.write_row_group().map_err(to_io)?;
            }
        }
        Ok(())
    }

    fn write_row_group(&mut self) -> Result<(), ParquetError> {
        let mut group = self.file.next_row_group()?;
        let times: Vec<f64> =
            self.times.iter().flat_map(|&time| std::iter::repeat_n(time, self.members.len())).collect();
        write_column::<DoubleType>(&mut group, [times].into_iter(), None)?;
        write_column::<ByteArrayType>(&mut group, self.times.drain(..).map(|_| &self.members), None)?;
        for values in &mut self.columns {
            let present: Option<Vec<i16>> =
                self.has_gaps.then(|| values.iter().map(|&value| i16::from(!is_absent(value))).collect());
            if self.has_gaps {
                values.retain(|&value| !is_absent(value));
            }
            write_column::<DoubleType>(&mut group, [&*values].into_iter(), present.as_deref())?;
            values.clear();
        }
        group.close().map(drop)
    }

    pub fn finish(mut self) -> io::Result<Destination> {
        if !self.times.is_empty() {
            self.write_row_group().map_err(to_io)?;
        }
        self.file.into_inner().map_err(to_io)
    }
}
