//! Reads the signals that a link sends, as a row for each member.

use std::ops::Range;
use std::sync::Arc;

use reflexa_runtime::{BlockInstance, Error, Model, Simulation, Variable, is_absent};

/// Which signals a link sends.
pub enum Selection {
    /// Everyone's, by patterns; with none, the outputs.
    Signals(Vec<String>),
    /// Some outputs of the `body` of one member, or of everyone.
    Body { member: Option<String>, outputs: Vec<&'static str> },
}

/// The first `body` block in the diagram that a member plays.
pub fn body_of(model: &Model, member: usize) -> Option<BlockInstance<'_>> {
    bodies(model).find(|body| body.is_played_by(member))
}

fn bodies(model: &Model) -> impl Iterator<Item = BlockInstance<'_>> {
    model.block_instances().filter(|block| block.block_type().name == "body")
}

/// One signal, and where it goes in the rows.
struct Source {
    signal: Variable,
    first_column: usize,
    /// The rows of the members who have it.
    rows: Vec<usize>,
    is_summed: bool,
}

/// A selection, as one model has it.
#[derive(Default)]
pub struct Probe {
    /// The names of the columns, if they are signals of a trace.
    pub columns: Arc<[String]>,
    members: Range<usize>,
    sources: Vec<Source>,
    /// What the rows hold before anything is read: 0 where a pulse is summed, and else NaN.
    blank: Vec<f64>,
    rows: Vec<f64>,
    /// Whether each row has a source.
    is_filled: Vec<bool>,
    width: usize,
    buffer: Vec<f64>,
}

impl Probe {
    /// What the model lacks, as it may after an edit, is left out.
    pub fn new(selection: &Selection, model: &Model) -> Self {
        let mut probe = match selection {
            Selection::Signals(patterns) => Self::of_signals(patterns, model),
            Selection::Body { member, outputs } => Self::of_bodies(member.as_deref(), outputs, model),
        };
        probe.blank = vec![f64::NAN; probe.members.len() * probe.width];
        for source in probe.sources.iter().filter(|source| source.is_summed) {
            for row in &source.rows {
                probe.blank[row * probe.width + source.first_column] = 0.0;
            }
        }
        probe.is_filled = vec![false; probe.members.len()];
        for &row in probe.sources.iter().flat_map(|source| &source.rows) {
            probe.is_filled[row] = true;
        }
        probe.rows = probe.blank.clone();
        probe
    }

    fn of_signals(patterns: &[String], model: &Model) -> Self {
        let mut signals = Vec::new();
        if patterns.is_empty() {
            for output in model.outputs() {
                signals.extend(output.elements());
            }
        } else {
            signals = model.columns(patterns).unwrap_or_default();
        }
        let members = 0..model.members().len();
        let mut probe = Self {
            columns: signals.iter().map(|signal| signal.name().to_owned()).collect(),
            members: members.clone(),
            width: signals.len(),
            ..Self::default()
        };
        for (first_column, signal) in signals.into_iter().enumerate() {
            let is_summed = signal.is_pulse();
            probe.sources.push(Source { signal, first_column, rows: members.clone().collect(), is_summed });
        }
        probe
    }

    fn of_bodies(member: Option<&str>, outputs: &[&str], model: &Model) -> Self {
        let members = match member {
            Some(name) => model.find_members(name).unwrap_or_default(),
            None => 0..model.members().len(),
        };
        let mut probe = Self { members: members.clone(), ..Self::default() };
        let mut bodiless: Vec<usize> = (0..members.len()).collect();
        for body in bodies(model) {
            let plays = |row: &mut usize| body.is_played_by(members.start + *row);
            let rows: Vec<usize> = bodiless.extract_if(.., plays).collect();
            if rows.is_empty() {
                continue;
            }
            let mut first_column = 0;
            for signal in outputs.iter().filter_map(|name| body.output(name)) {
                let width = signal.width();
                probe.sources.push(Source { signal, first_column, rows: rows.clone(), is_summed: false });
                first_column += width;
            }
            probe.width = probe.width.max(first_column);
        }
        probe
    }

    /// What the run must keep for it.
    pub fn signals(&self) -> impl Iterator<Item = &Variable> {
        self.sources.iter().map(|source| &source.signal)
    }

    /// The numbers in all rows.
    pub fn size(&self) -> usize {
        self.blank.len()
    }

    /// Adds the last step's pulses to their sums, and reads the other signals if the rows are due.
    pub fn read(&mut self, simulation: &Simulation, is_due: bool) -> Result<(), Error> {
        for source in self.sources.iter().filter(|source| is_due || source.is_summed) {
            let width = source.signal.width();
            self.buffer.resize(self.members.len() * width, 0.0);
            simulation.read_members(&source.signal, self.members.clone(), &mut self.buffer)?;
            for row in &source.rows {
                let cells = &mut self.rows[row * self.width + source.first_column..][..width];
                for (cell, &value) in cells.iter_mut().zip(&self.buffer[row * width..]) {
                    *cell = if source.is_summed && !is_absent(value) { *cell + value } else { value };
                }
            }
        }
        Ok(())
    }

    /// A member's row as it was last read, or `None` if the member has none of the signals.
    pub fn row(&self, row: usize) -> Option<&[f64]> {
        self.is_filled[row].then(|| &self.rows[row * self.width..][..self.width])
    }

    /// The rows, one after another. The sums start again.
    pub fn take_rows(&mut self) -> Vec<f64> {
        std::mem::replace(&mut self.rows, self.blank.clone())
    }
}
