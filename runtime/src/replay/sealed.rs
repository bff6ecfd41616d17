//! A setup with the text of every file in it, so that it loads the same anywhere.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use reflexa_source::document::{Address, tidy};
use reflexa_source::problem::Problems;
use reflexa_source::table::{CAST_IN_MEMORY, Contents, INPUTS_IN_MEMORY};
use reflexa_source::text::has_ending;
use serde::{Deserialize, Serialize};

use super::format::{Number, SolverName};
use crate::cast::source::Casting;
use crate::compile::loader::{Copied, Loader};
use crate::{Error, Setup};

/// Paths lead from the folder that all the files are in.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sealed {
    diagram: String,
    cast: Option<String>,
    inputs: Option<String>,
    members: Option<usize>,
    sets: Vec<String>,
    params: Vec<(String, String)>,
    constants: Vec<(String, String)>,
    step: Option<f64>,
    solver: Option<SolverName>,
    duration: Option<Number>,
    seed: Option<u64>,
    cast_seed: Option<u64>,
    /// That folder, only if a file spells it out.
    folder: Option<PathBuf>,
    /// `None` for a text that is as in the setup before.
    files: BTreeMap<String, Option<String>>,
    /// The files that were tables of typed columns, and are printed here as CSV.
    printed: Vec<String>,
    /// Whether the run has the results of the release that wrote format 1, some of which were wrong.
    as_in_format_1: bool,
}

fn absolute(path: &Path) -> PathBuf {
    tidy(&std::path::absolute(path).unwrap_or_else(|_| path.to_owned()))
}

/// The text of every file that a setup reads.
fn copies(setup: &Setup) -> Result<Vec<Copied>, Error> {
    let mut files = Loader::new(&setup.stand_ins);
    files.copies = Some(Vec::new());
    let mut problems = Problems::default();
    setup.gather(&mut files, &mut problems);
    problems.finish()?;
    Ok(files.copies.unwrap_or_default())
}

fn common_folder(copies: &[Copied]) -> PathBuf {
    let mut paths = Vec::new();
    for copy in copies {
        if let Address::File(path) = &copy.address {
            paths.push(absolute(path));
        }
    }
    let Some(first) = paths.first() else { return PathBuf::new() };
    let mut folders = first.ancestors().skip(1);
    let common = folders.find(|folder| paths.iter().all(|path| path.starts_with(folder)));
    common.or(first.ancestors().last()).unwrap_or(first).to_owned()
}

/// Whether a text has a path that starts with the folder.
fn is_spelt_out(folder: &Path, copies: &[Copied]) -> bool {
    let starts = [format!("\"{}", folder.display()), format!("'{}", folder.display())];
    folder.has_root() && copies.iter().any(|copy| starts.iter().any(|start| copy.text.contains(start)))
}

impl Sealed {
    pub fn new(setup: &Setup) -> Result<Self, Error> {
        let copies = copies(setup)?;
        let folder = common_folder(&copies);
        let of_path = |path: &Path| {
            absolute(path).strip_prefix(&folder).unwrap_or(path).to_string_lossy().replace('\\', "/")
        };
        let name = |address: &Address| match address {
            Address::File(path) => of_path(path),
            Address::Bundled(_) => address.to_string(),
        };
        Ok(Self {
            diagram: name(&setup.diagram),
            cast: setup.casting.file.as_deref().map(of_path),
            inputs: setup.inputs.as_deref().map(of_path),
            members: setup.casting.count,
            sets: setup.casting.sets.clone(),
            params: setup.casting.params.clone(),
            constants: setup.constants.clone(),
            step: setup.step,
            solver: setup.solver.map(SolverName),
            duration: setup.duration.map(Number),
            seed: setup.seed,
            cast_seed: setup.casting.seed,
            folder: is_spelt_out(&folder, &copies).then(|| folder.clone()),
            files: copies.iter().map(|copy| (name(&copy.address), Some(copy.text.clone()))).collect(),
            printed: copies.iter().filter(|copy| copy.is_printed).map(|copy| name(&copy.address)).collect(),
            as_in_format_1: setup.is_as_in_format_1,
        })
    }

    /// Fills in what a recording of an earlier format left unsaid.
    pub fn migrated(mut self, format: u64) -> Self {
        if format == 1 {
            let was_typed = |name: &&String| {
                let path = Path::new(name);
                has_ending(path, "parquet")
                    || path.ends_with(CAST_IN_MEMORY)
                    || path.ends_with(INPUTS_IN_MEMORY)
            };
            self.printed = self.cast.iter().chain(&self.inputs).filter(was_typed).cloned().collect();
            self.as_in_format_1 = true;
        }
        self
    }

    /// Whether the two have the same files and settings.
    pub fn has_sources_of(self, other: &Self) -> bool {
        Self { as_in_format_1: other.as_in_format_1, ..self } == *other
    }

    pub fn without_texts_of(&self, earlier: &Self) -> Self {
        let mut shorter = self.clone();
        for (name, text) in &mut shorter.files {
            if earlier.files.get(name) == Some(text) {
                *text = None;
            }
        }
        shorter
    }

    pub fn with_texts_of(mut self, earlier: &Self) -> Self {
        for (name, text) in &mut self.files {
            if text.is_none() {
                *text = earlier.files.get(name).cloned().flatten();
            }
        }
        self
    }

    /// The files seem to be inside the recording, where no real ones can be.
    pub fn setup(&self, recording: &Path) -> Setup {
        let folder = self.folder.as_deref().unwrap_or(recording);
        let path = |name: &String| if name.starts_with("lib:") { name.into() } else { folder.join(name) };
        let mut setup = Setup::new(path(&self.diagram));
        setup.casting = Casting {
            file: self.cast.as_ref().map(path),
            count: self.members,
            seed: self.cast_seed,
            sets: self.sets.clone(),
            params: self.params.clone(),
        };
        setup.inputs = self.inputs.as_ref().map(path);
        setup.constants.clone_from(&self.constants);
        setup.step = self.step;
        setup.solver = self.solver.map(|SolverName(solver)| solver);
        setup.duration = self.duration.map(|Number(seconds)| seconds);
        setup.seed = self.seed;
        for (name, text) in &self.files {
            let text = text.clone().unwrap_or_default();
            if self.printed.contains(name) {
                setup.stand_ins.tables.insert(Address::File(path(name)), Contents::Printed(text));
            } else {
                setup = setup.text(path(name), text);
            }
        }
        if self.as_in_format_1 { setup.into_format_1() } else { setup }
    }
}
