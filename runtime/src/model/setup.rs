//! What to load, and the loading of it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use reflexa_blocks::hosting::blocks_as_in_format_1;
use reflexa_blocks::{BlockType, Solver};
use reflexa_source::document::Address;
use reflexa_source::problem::Problems;
use reflexa_source::table::{CAST_IN_MEMORY, Contents, INPUTS_IN_MEMORY, Sheet, Table};
use reflexa_source::{limits, time};

use super::{Model, Variant};
use crate::Error;
use crate::cast::Cast;
use crate::cast::sounds::{self, Sounds};
use crate::cast::source::{CastFile, Casting};
use crate::compile::block::BlockReader;
use crate::compile::flat::{Flat, TOP};
use crate::compile::loader::{Loader, SoundReader, StandIns};
use crate::compile::program::Inputs;
use crate::compile::{self, Catalog, include, roles};
use crate::input_table::{Constants, Frames, InputTable};

/// Says what to load: a diagram, and how the run differs from what the diagram says.
#[derive(Clone, Debug)]
#[must_use]
pub struct Setup {
    pub(crate) diagram: Address,
    pub(crate) stand_ins: StandIns,
    pub(super) catalog: Catalog,
    pub(crate) casting: Casting,
    pub(crate) inputs: Option<PathBuf>,
    /// Inputs, with values as in TOML.
    pub(crate) constants: Vec<(String, String)>,
    pub(crate) step: Option<f64>,
    pub(crate) solver: Option<Solver>,
    pub(crate) duration: Option<f64>,
    pub(crate) seed: Option<u64>,
    memory_limit: u64,
    sound_reader: SoundReader,
    pub(crate) is_as_in_format_1: bool,
}

pub(crate) struct Sources {
    flat: Flat,
    cast_file: CastFile,
    inputs: Option<Sheet>,
    sounds: Sounds,
}

impl Setup {
    /// Starts from a file, or from a bundled diagram such as `lib:reflexive/audience`.
    pub fn new(diagram: impl AsRef<Path>) -> Self {
        Self {
            diagram: Address::new(diagram.as_ref()),
            stand_ins: StandIns::default(),
            catalog: compile::core_catalog(),
            casting: Casting::default(),
            inputs: None,
            constants: Vec::new(),
            step: None,
            solver: None,
            duration: None,
            seed: None,
            memory_limit: limits::STATE_BYTES,
            sound_reader: sounds::no_reader,
            is_as_in_format_1: false,
        }
    }

    /// Starts from a diagram's text.
    pub fn from_text(text: impl Into<String>) -> Self {
        Self::new("diagram.toml").text("diagram.toml", text)
    }

    /// Has a text stand in for a diagram or a file of rules, which then need not exist.
    pub fn text(mut self, path: impl AsRef<Path>, text: impl Into<String>) -> Self {
        self.stand_ins.texts.insert(Address::new(path.as_ref()).identity(), text.into());
        self
    }

    /// Adds a type of block, or replaces the one of that name. A bundled diagram keeps the built-in one
    /// where it gives a field that the new type lacks.
    pub fn block(mut self, block: BlockType) -> Self {
        self.catalog.insert(block.name, Arc::new(block));
        self
    }

    /// Takes the members from a cast in TOML, CSV, Parquet or a workbook.
    pub fn cast(mut self, path: impl Into<PathBuf>) -> Self {
        self.casting.file = Some(path.into());
        self
    }

    /// Takes the members from a table in memory, which needs a column `name`.
    pub fn cast_table(mut self, table: Table) -> Self {
        self.stand_ins.tables.insert(Address::File(CAST_IN_MEMORY.into()), Contents::Typed(Arc::new(table)));
        self.cast(CAST_IN_MEMORY)
    }

    /// Replaces the members by `m_1` to `m_count`.
    pub fn members(mut self, count: usize) -> Self {
        self.casting.count = Some(count);
        self
    }

    /// Gives everyone a set, over their own values.
    pub fn set(mut self, name: impl Into<String>) -> Self {
        self.casting.sets.push(name.into());
        self
    }

    /// Gives everyone a value, written as in TOML: `8`, `[1, 2]` or `{ normal = [5, 1] }`.
    pub fn param(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.casting.params.push((name.into(), value.into()));
        self
    }

    /// Holds an input at a value, written as in TOML, in place of its default and its column in a table.
    pub fn input(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.constants.push((name.into(), value.into()));
        self
    }

    /// Plays inputs from a table in CSV, Parquet or a workbook.
    pub fn inputs(self, path: impl Into<PathBuf>) -> Self {
        Self { inputs: Some(path.into()), ..self }
    }

    /// Plays inputs from a table in memory, which needs a column `time`.
    pub fn input_table(mut self, table: Table) -> Self {
        self.stand_ins
            .tables
            .insert(Address::File(INPUTS_IN_MEMORY.into()), Contents::Typed(Arc::new(table)));
        self.inputs(INPUTS_IN_MEMORY)
    }

    /// Sets the step size in seconds.
    pub fn step(self, seconds: f64) -> Self {
        Self { step: Some(seconds), ..self }
    }

    /// Sets how continuous states advance.
    pub fn solver(self, solver: Solver) -> Self {
        Self { solver: Some(solver), ..self }
    }

    /// Sets the duration in seconds, which may be infinite.
    pub fn duration(self, seconds: f64) -> Self {
        Self { duration: Some(seconds), ..self }
    }

    /// Sets the seed of all random streams.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Gives the draws of the members' parameters a seed of their own, so that the same audience
    /// can meet other chances.
    pub fn cast_seed(mut self, seed: u64) -> Self {
        self.casting.seed = Some(seed);
        self
    }

    /// Sets how many bytes of state are allowed, in place of 4 GiB.
    pub fn memory_limit(self, bytes: u64) -> Self {
        Self { memory_limit: bytes, ..self }
    }

    /// Lets cues play files of sound. `reader` gives a file's level for each step of a size.
    pub fn sound_reader(self, reader: fn(&Path, f64) -> Result<Vec<f64>, Error>) -> Self {
        Self { sound_reader: reader, ..self }
    }

    /// The top diagram's path, and the texts that stand in for files.
    #[doc(hidden)]
    pub fn texts(&self) -> (&Address, &HashMap<Address, String>) {
        (&self.diagram, &self.stand_ins.texts)
    }

    /// Takes out the cast file, the count of members, and the step, solver, duration and seed. Gives the
    /// first two, and whether anything is left that a diagram cannot say.
    #[doc(hidden)]
    pub fn take_overrides(&mut self) -> (Option<PathBuf>, Option<usize>, bool) {
        self.step = None;
        self.solver = None;
        self.duration = None;
        self.seed = None;
        let Casting { file, count, seed, sets, params } = &mut self.casting;
        let has_conditions = sets.len() + params.len() + self.constants.len() > 0;
        (file.take(), count.take(), has_conditions || seed.is_some() || self.inputs.is_some())
    }

    /// Undoes the corrections of wrong results since format 1, so that its recordings replay to the bit.
    pub(crate) fn into_format_1(self) -> Self {
        let setup = Self { is_as_in_format_1: true, ..self };
        blocks_as_in_format_1().into_iter().fold(setup, Self::block)
    }

    /// Reads and compiles it all. An error lists every problem that was found.
    pub fn load(&self) -> Result<Model, Error> {
        let mut problems = Problems::default();
        match self.assemble(&mut problems) {
            Some(model) => problems.finish().map(|warnings| Model { warnings: warnings.into(), ..model }),
            None => Err(problems.into_error()),
        }
    }

    /// Reads every file.
    pub(crate) fn gather<'a>(&'a self, files: &mut Loader<'a>, problems: &mut Problems) -> Option<Sources> {
        let top = include::include(&self.diagram, None, files, problems)?;
        let cast_file = self.casting.open(files, problems);
        let wanted = self.casting.wanted(&cast_file, &top);
        let (roles, diagrams) = roles::cast(top, wanted, files, problems);
        let inputs = self.inputs.as_ref().and_then(|path| files.table(path, "time", problems));
        let flat = compile::flatten(roles, &diagrams, BlockReader::new(&self.catalog, files), problems)?;
        let top = &flat.scopes[TOP].file;
        let h = self.step.filter(|&step| time::check_step(step).is_ok()).unwrap_or(top.diagram.step);
        let (cues, from) = match cast_file.cues() {
            Some(cues) => (Some(cues), self.casting.address()),
            None => (top.diagram.audience.cues.as_ref(), top.address.clone()),
        };
        let sounds = cues.map(|cues| sounds::read(cues, &from, (self.sound_reader, h), files, problems));
        Some(Sources { flat, cast_file, inputs, sounds: sounds.unwrap_or_default() })
    }

    fn assemble(&self, problems: &mut Problems) -> Option<Model> {
        let step = self.step.and_then(|step| problems.check(None, time::check_step(step)));
        let duration =
            self.duration.and_then(|duration| problems.check(None, time::check_duration(duration)));
        let Sources { flat, cast_file, inputs, sounds } =
            self.gather(&mut Loader::new(&self.stand_ins), problems)?;
        let diagram = &flat.scopes[TOP].file.diagram;
        let h = step.unwrap_or(diagram.step);
        let program = compile::compile(&flat, h, self.solver.unwrap_or(diagram.solver), problems);
        let seed = self.seed.unwrap_or(diagram.seed);
        let cast = Cast::read(&flat, &self.casting, &cast_file, &sounds, h, seed, problems);
        let frames = if self.is_as_in_format_1 { Frames::AsTimed } else { Frames::Aligned };
        let declared = Inputs::new(&flat.inputs);
        let table = inputs.map(|table| InputTable::read(table, &declared, &cast.roster, h, frames, problems));
        let table = table.unwrap_or_default();
        let constants = Constants::read(&self.constants, &declared, problems);
        if duration.is_none()
            && let Some(end) = table.end()
            && time::steps(end, h) > time::steps(diagram.duration, h)
        {
            let message = format!("the inputs go on to {end} s, but the run ends at {} s", diagram.duration);
            problems
                .warning(None, message)
                .help("times are in seconds; --duration makes the run longer".to_owned());
        }
        if duration.is_none() {
            cast.scenario.warn_of_late_cues(diagram.duration, h, problems);
        }
        let members = cast.roster.len();
        Some(Model {
            title: diagram.title.clone().unwrap_or_else(|| self.diagram.to_string()).into(),
            program: Arc::new(program?),
            cast: Arc::new(cast),
            input_table: Arc::new(table.for_runs(&[constants], members)),
            given: Arc::new(Variant::of_setup(self)),
            duration: duration.unwrap_or(diagram.duration),
            seed,
            cast_seed: self.casting.seed,
            memory_limit: self.memory_limit,
            warnings: Arc::new([]),
        })
    }
}
