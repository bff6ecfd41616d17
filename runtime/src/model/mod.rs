//! Everything that a run is made from, loaded and checked, and what can be asked of it.

mod block;
mod block_types;
pub(crate) mod columns;
mod lookup;
mod member;
mod setup;
pub(crate) mod variable;
mod variant;

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

pub use block::{ActionType, BlockInstance};
pub use member::Member;
use reflexa_blocks::Solver;
use reflexa_source::time;
pub use setup::Setup;
pub use variable::{Variable, VariableKind};
pub use variant::Variant;

use crate::Problem;
use crate::cast::Cast;
use crate::cast::assignment::MemberKeys;
use crate::compile::program::Program;
use crate::input_table::InputTable;

/// A compiled diagram with its audience and its table of inputs. It holds no state, and is cheap to clone.
#[derive(Clone)]
pub struct Model {
    title: Arc<str>,
    pub(crate) program: Arc<Program>,
    pub(crate) cast: Arc<Cast>,
    pub(crate) input_table: Arc<InputTable>,
    /// The sets, params and inputs that the setup gave everyone.
    given: Arc<Variant>,
    duration: f64,
    seed: u64,
    cast_seed: Option<u64>,
    memory_limit: u64,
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

    /// How its continuous states advance.
    pub fn solver(&self) -> Solver {
        self.program.circuit.solver
    }

    /// The length of a whole run in seconds, which may be infinite.
    pub fn duration(&self) -> f64 {
        self.duration
    }

    /// The steps in a whole run, counting step 0.
    pub fn total_steps(&self) -> u64 {
        time::steps(self.duration, self.program.h).saturating_add(1)
    }

    /// The seed of the random streams.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The seed of the draws of the members' params. It is the same unless the setup gave another.
    pub fn cast_seed(&self) -> u64 {
        self.cast_seed.unwrap_or(self.seed)
    }

    /// How many bytes of state a run may take.
    pub fn memory_limit(&self) -> u64 {
        self.memory_limit
    }

    /// The names of the parameter sets.
    pub fn sets(&self) -> impl ExactSizeIterator<Item = &str> {
        self.cast.sets.0.keys().map(String::as_str)
    }

    /// The files of sound that cues play, each with the seconds in which it does.
    #[doc(hidden)]
    pub fn sounds(&self) -> &[(PathBuf, Range<f64>)] {
        &self.cast.scenario.sounds
    }

    /// Whether [`Setup::input`] has given a value to any element of an input.
    #[doc(hidden)]
    pub fn holds(&self, input: &str) -> bool {
        let found = self.program.inputs.find(input);
        found.is_ok_and(|(_, mut elements)| elements.any(|element| self.input_table.holds(element, None)))
    }

    /// What was odd, but did not keep it from loading.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }

    /// Whether one is a clone of the other, so that they have the same members and take the same handles.
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.program, &other.program) && Arc::ptr_eq(&self.cast, &other.cast)
    }

    pub(crate) fn set_name(&self, set: usize) -> Option<&str> {
        self.cast.sets.0.get_index(set).map(|(name, _)| name.as_str())
    }

    pub(crate) fn member_keys(&self) -> Arc<[MemberKeys]> {
        self.cast.identities(self.seed, self.cast_seed)
    }
}
