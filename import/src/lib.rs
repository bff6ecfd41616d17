//! Turns Simulink models into diagrams. Nothing in a file is ever run.
//!
//! ```text
//! bytes -> Node -> Model -> Analysis -> Diagrams -> texts
//!          file    model    analysis    diagram     conversion
//! ```
//!
//! `part` says what each type of block becomes, and `matlab` reads the expressions in their settings.
//!
//! This crate serves the project's other crates, and may change in any release.

#![allow(missing_docs)]

mod account;
mod analysis;
mod conversion;
mod diagram;
mod draft;
mod file;
mod layout;
mod limits;
mod matlab;
mod model;
mod names;
mod part;
mod sheet;
mod signal;
mod step;
mod term;
mod workspace;

use std::io::Read;
use std::path::{Path, PathBuf};

pub use account::Account;
use reflexa_source::Error;
use reflexa_source::atomic_file::{refuse_existing, write_new_files};
use reflexa_source::text::{describe, folder_of};

use crate::analysis::Analysis;
use crate::model::Model;

#[derive(Clone, Default)]
pub struct Import {
    pub model: PathBuf,
    /// Scripts and MAT-files that give the variables their values.
    pub workspaces: Vec<PathBuf>,
    /// Variables with values in MATLAB's notation.
    pub params: Vec<(String, String)>,
}

pub struct Imported {
    /// Their names and texts. The top diagram is first.
    pub files: Vec<(String, String)>,
    pub account: Account,
}

impl Import {
    fn stem(&self) -> String {
        self.model.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Writes the diagrams into a folder. Gives the path of the top one.
    pub fn write(&self, folder: &Path) -> Result<(PathBuf, Account), Error> {
        let top = folder.join(format!("{}.toml", self.stem()));
        let mut bytes = Vec::new();
        let read = std::fs::File::open(&self.model)
            .and_then(|file| file.take(limits::BYTES + 1).read_to_end(&mut bytes));
        read.map_err(|cause| {
            Error::new(format!("cannot read {}: {}", self.model.display(), describe(&cause)))
        })?;
        refuse_existing(&top)?;
        let imported = self.convert(&bytes)?;
        write_new_files(folder, &imported.files)?;
        Ok((top, imported.account))
    }

    /// For the bytes of the model's file.
    pub fn convert(&self, bytes: &[u8]) -> Result<Imported, Error> {
        let refusal = |cause: String| Error::new(format!("cannot import {}: {cause}", self.model.display()));
        if bytes.len() as u64 > limits::BYTES {
            return Err(refusal(limits::too_large()));
        }
        let file = file::read(bytes).map_err(refusal)?;
        let model = Model::read(&file.root).map_err(refusal)?;
        let mut account = Account::default();
        let workspace = workspace::gather(
            &model,
            file.workspace.as_deref(),
            &self.workspaces,
            &self.params,
            &mut account,
        )?;
        let stem = self.stem();
        let analysis = Analysis::new(&model, &workspace.scope, folder_of(&self.model), &stem);
        let files = conversion::convert(&analysis, &mut account);
        workspace.name_strays(&mut account);
        Ok(Imported { files, account })
    }
}
