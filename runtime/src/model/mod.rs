//! Everything that a run is made from, loaded and checked.

mod setup;

use std::sync::Arc;

use reflexa_source::problem::Problem;
use reflexa_source::time;
pub use setup::Setup;

use crate::cast::Cast;
use crate::cast::assignment::MemberKeys;
use crate::compile::params::Param;
use crate::compile::program::Program;
use crate::input_table::InputTable;

/// A compiled diagram with its audience and recorded inputs. It holds no state, and is cheap to clone.
#[derive(Clone)]
pub struct Model {
    title: Arc<str>,
    pub(crate) program: Arc<Program>,
    pub(crate) cast: Arc<Cast>,
    pub(crate) input_table: Arc<InputTable>,
    pub(crate) duration: f64,
    pub(crate) seed: u64,
    pub(crate) cast_seed: Option<u64>,
    pub(crate) memory_limit: u64,
    warnings: Arc<[Problem]>,
}

impl Model {
    /// The diagram's title, or else its file's name.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// The step size in seconds.
    pub fn step_size(&self) -> f64 {
        self.program.h
    }

    /// The steps in a whole run, counting step 0.
    pub fn total_steps(&self) -> u64 {
        time::steps(self.duration, self.program.h).saturating_add(1)
    }

    /// The members' names, in the order of a trace.
    pub fn members(&self) -> impl ExactSizeIterator<Item = &str> {
        self.cast.roster.names.iter().map(|name| &**name)
    }

    /// The names of the parameter sets.
    pub fn sets(&self) -> impl ExactSizeIterator<Item = &str> {
        self.cast.sets.0.keys().map(String::as_str)
    }

    /// The path and the type of each block, those in subsystems included.
    pub fn blocks(&self) -> impl ExactSizeIterator<Item = (&str, &str)> {
        self.program.blocks.iter().map(|block| (&*block.path, block.block_type.name))
    }

    /// Those of the diagram that a member plays, by path.
    pub(crate) fn params_of(&self, member: usize) -> impl Iterator<Item = (&str, &Param)> {
        let role = self.cast.roster.tunings.get(member).map_or(0, |tuning| tuning.role);
        let (prefix, all) = (&self.program.roles[role].prefix, self.program.params.by_path.iter());
        all.filter(move |(path, _)| {
            path.strip_suffix(reflexa_source::document::role_path::within_role(path)) == Some(prefix)
        })
        .map(|(path, param)| (path.as_str(), param))
    }

    pub(crate) fn identities(&self) -> Arc<[MemberKeys]> {
        self.cast.identities(self.seed, self.cast_seed)
    }

    pub(crate) fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.program, &other.program) && Arc::ptr_eq(&self.cast, &other.cast)
    }

    /// What was odd, but did not keep it from loading.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }
}
