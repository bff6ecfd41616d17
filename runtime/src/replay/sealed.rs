//! A setup with the text of every file in it, so that it loads the same anywhere.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::format::Number;
use crate::compile::loader::Loader;
use crate::{Error, Setup};
use reflexa_source::document::{Address, tidy};
use reflexa_source::problem::Problems;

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
    step: Option<f64>,
    duration: Option<Number>,
    seed: Option<u64>,
    cast_seed: Option<u64>,
    /// That folder, only if a file spells it out.
    folder: Option<PathBuf>,
    /// `None` for a text that is as in the setup before.
    files: BTreeMap<String, Option<String>>,
}

fn absolute(path: &Path) -> PathBuf {
    tidy(&std::path::absolute(path).unwrap_or_else(|_| path.to_owned()))
}

fn common_folder(copies: &[(Address, String)]) -> PathBuf {
    let mut paths =
        copies.iter().filter_map(
            |(address, _)| if let Address::File(path) = address { Some(absolute(path)) } else { None },
        );
    let mut folder = paths.next().unwrap_or_default();
    folder.pop();
    paths.for_each(|path| while !path.starts_with(&folder) && folder.pop() {});
    folder
}

impl Sealed {
    pub fn new(setup: &Setup) -> Result<Self, Error> {
        let (mut files, mut problems) = (Loader::new(&setup.texts), Problems::default());
        files.copies = Some(Default::default());
        setup.gather(&mut files, &mut problems);
        problems.finish()?;
        let copies = files.copies.unwrap_or_default().into_inner();
        let folder = common_folder(&copies);
        let of_path = |path: &Path| {
            absolute(path).strip_prefix(&folder).unwrap_or(path).to_string_lossy().replace('\\', "/")
        };
        let name = |address: &Address| {
            if let Address::File(path) = address { of_path(path) } else { address.to_string() }
        };
        let spelt = ["\"", "'"].map(|quote| format!("{quote}{}", folder.display()));
        let is_spelt = folder.has_root()
            && copies.iter().any(|(_, text)| spelt.iter().any(|start| text.contains(start)));
        Ok(Self {
            diagram: name(&setup.diagram),
            cast: setup.casting.file.as_deref().map(of_path),
            inputs: setup.inputs.as_deref().map(of_path),
            members: setup.casting.count,
            sets: setup.casting.sets.clone(),
            params: setup.casting.params.clone(),
            step: setup.step,
            duration: setup.duration.map(Number),
            seed: setup.seed,
            cast_seed: setup.casting.seed,
            folder: is_spelt.then(|| folder.clone()),
            files: copies.iter().map(|(address, text)| (name(address), Some(text.clone()))).collect(),
        })
    }

    pub fn without_texts_of(&self, earlier: &Self) -> Self {
        let mut shorter = self.clone();
        shorter
            .files
            .iter_mut()
            .filter(|(name, text)| earlier.files.get(*name) == Some(text))
            .for_each(|(_, text)| *text = None);
        shorter
    }

    pub fn with_texts_of(mut self, earlier: &Self) -> Self {
        self.files.iter_mut().for_each(|(name, text)| {
            *text = text.take().or_else(|| earlier.files.get(name).cloned().flatten())
        });
        self
    }

    /// The files seem to be inside the recording, where no real ones can be.
    pub fn setup(&self, recording: &Path) -> Setup {
        let folder = self.folder.as_deref().unwrap_or(recording);
        let path = |name: &String| if name.starts_with("lib:") { name.into() } else { folder.join(name) };
        let mut setup = Setup::new(path(&self.diagram));
        (setup.casting.file, setup.inputs) = (self.cast.as_ref().map(path), self.inputs.as_ref().map(path));
        (setup.casting.count, setup.casting.sets, setup.casting.params) =
            (self.members, self.sets.clone(), self.params.clone());
        (setup.step, setup.duration, setup.seed) =
            (self.step, self.duration.map(|seconds| seconds.0), self.seed);
        setup.casting.seed = self.cast_seed;
        self.files
            .iter()
            .fold(setup, |setup, (name, text)| setup.text(path(name), text.as_deref().unwrap_or_default()))
    }
}
