//! The flags for what goes along with the tables of a run or a study.

use std::path::{Path, PathBuf};

use clap::Args;
use reflexa_runtime::Error;
use reflexa_runtime::export::Labels;

use super::name_and_value;
use crate::console;

#[derive(Args)]
pub struct ExtraArgs {
    /// A picture of the results: a .svg or .png file
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub plot: Option<PathBuf>,
    /// A column of your own with one text in every row, such as condition=calm; repeatable
    #[arg(long = "column", value_name = "NAME=TEXT", value_parser = name_and_value, help_heading = "Output")]
    columns: Vec<(String, String)>,
    /// Keep the version, command, seed, step and every member's params: in Parquet, or else in
    /// FILE.about.json
    #[arg(long, help_heading = "Output")]
    about: bool,
}

impl ExtraArgs {
    /// For these files. `about` adds what the run knows of itself.
    pub fn labels(
        &self,
        tables: &[&PathBuf],
        about: impl FnOnce(Labels) -> Result<Labels, Error>,
    ) -> Result<Labels, Error> {
        if self.about && tables.iter().all(|path| *path == Path::new("-")) {
            console::warn("--about has no file to go with; name one with -o");
        } else if tables.is_empty() && !self.columns.is_empty() {
            console::warn("--column has no table to go in; name one with -o");
        }
        let mut labels = Labels::default();
        for (name, text) in &self.columns {
            labels = labels.column(name, text);
        }
        if self.about { about(labels.remark("command", &command_line())) } else { Ok(labels) }
    }
}

/// Quoted, so that it can be pasted into a shell.
fn command_line() -> String {
    let arguments: Vec<String> = super::ARGUMENTS
        .with_borrow(|all| all.iter().map(|one| one.to_string_lossy().into_owned()).collect());
    let joined = shlex::try_join(arguments.iter().map(String::as_str)).unwrap_or_default();
    format!("reflexa {joined}")
}
