//! From a file to the reader of its format.

use std::path::Path;
use std::sync::Arc;

#[cfg(feature = "parquet")]
use super::parquet::read as read_parquet;
#[cfg(feature = "workbooks")]
use super::workbook::read as read_workbook;
use super::{Table, csv, heading};
use crate::Error;
use crate::problem::Problems;
use crate::text::{self, encoding, has_ending};

/// A table as it arrives, before its header has been found.
#[derive(Clone, Debug)]
pub enum Contents {
    /// CSV, however a spreadsheet saved it.
    Csv(String),
    Typed(Arc<Table>),
    /// What [`Contents::to_text`] made of a typed table.
    Printed(String),
}

impl Contents {
    /// Reads the table that has the column `key`. The signature tells the format, since a pipe has no name,
    /// and many programs call their text `.xls`.
    pub fn read(path: &Path, key: &str, problems: &mut Problems) -> Result<Self, Error> {
        let name = path.display().to_string();
        let bytes = text::read_unlimited(path)?;
        let table = if has_ending(path, "parquet") || (bytes.starts_with(b"PAR1") && bytes.ends_with(b"PAR1"))
        {
            read_parquet(bytes, key)
        } else if encoding::is_workbook(&bytes) {
            read_workbook(&name, &bytes, key, problems)
        } else {
            return Ok(Self::Csv(encoding::decode(&name, &bytes)?.0));
        };
        let table = table.map_err(|cause| Error::new(format!("cannot read {name}: {cause}")))?;
        Ok(Self::Typed(Arc::new(table)))
    }

    /// For a table that has at least one of some columns.
    pub fn read_with_any(path: &Path, headings: &[String], problems: &mut Problems) -> Result<Self, Error> {
        Self::read(path, &heading::any_of(headings), problems)
    }

    /// For a recording, which keeps every file as text.
    pub fn to_text(&self) -> String {
        match self {
            Self::Csv(text) | Self::Printed(text) => text.clone(),
            Self::Typed(table) => csv::print(table),
        }
    }
}

#[cfg(not(feature = "parquet"))]
fn read_parquet(_: Vec<u8>, _: &str) -> Result<Table, Box<dyn std::error::Error>> {
    Err("this build of Reflexa reads no Parquet; save the table as CSV, or turn on the feature `parquet`"
        .into())
}

#[cfg(not(feature = "workbooks"))]
fn read_workbook(_: &str, _: &[u8], _: &str, _: &mut Problems) -> Result<Table, Box<dyn std::error::Error>> {
    Err("this build of Reflexa reads no workbooks; save it as CSV, or turn on the feature `workbooks`".into())
}
