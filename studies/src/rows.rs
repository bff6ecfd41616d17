//! Where a sweep's results go: its table, and the points of its plot.

use std::path::{Path, PathBuf};

use reflexa_runtime::export::{Cell, ColumnType, Labels, TableWriter, WriteError};
use reflexa_runtime::{Error, Model};
use reflexa_source::atomic_file::is_stream;

use crate::Sweep;
use crate::journal::{Journal, Results};
use crate::measure::Measured;

/// Of a sweep's runs, so many at most are kept for its plot.
const MOST_PLOTTED: u64 = 20_000;

/// What is to be done with a sweep's rows.
pub struct Output<'a> {
    pub path: &'a Path,
    pub labels: Labels,
    /// Whether to go on from the runs that an earlier try finished.
    pub resumes: bool,
    /// Whether the points are wanted even if the reader of the rows goes away.
    pub is_plotted: bool,
}

impl Output<'_> {
    /// The file that has the finished runs of an earlier try, if there is one.
    pub fn journal(&self) -> Option<PathBuf> {
        Some(Journal::path_for(self.path)).filter(|journal| !is_stream(self.path) && journal.exists())
    }
}

/// One run: the level of each factor, and each measure's mean over the members.
pub struct Point {
    pub levels: Vec<usize>,
    pub means: Vec<f64>,
}

#[derive(Default)]
pub struct Outcome {
    /// The first runs, for a plot.
    pub points: Vec<Point>,
    /// How many runs are whole, and how many of those an earlier try had finished.
    pub done: u64,
    pub resumed: u64,
    /// False if the sweep was stopped, and its rows would have replaced a file or been none.
    pub is_written: bool,
    /// Where a NaN or an infinity was first met.
    pub non_finite: Option<String>,
}

pub struct Rows<'a> {
    sweep: &'a Sweep,
    output: &'a Output<'a>,
    /// `None` once its reader has gone.
    writer: Option<TableWriter>,
    /// `None` for a stream.
    journal: Option<Journal>,
    pub outcome: Outcome,
}

impl<'a> Rows<'a> {
    pub fn create<E: From<Error> + From<WriteError>>(
        sweep: &'a Sweep,
        output: &'a Output,
    ) -> Result<Self, E> {
        let mut columns = vec![("run", ColumnType::Whole)];
        columns.extend(sweep.factors().iter().map(|factor| (factor.name.as_str(), factor.kind)));
        columns.push(("member", ColumnType::Text));
        columns.extend(sweep.measures().map(|name| (name, ColumnType::Number)));
        let writer = TableWriter::create(output.path, &columns, &output.labels)?;

        let mut journal = None;
        if !is_stream(output.path) {
            let journal = journal.insert(Journal::new(output.path, sweep.fingerprint()?));
            if output.resumes {
                journal.resume()?;
            }
        } else if output.resumes {
            return Err(Error::new("only a sweep into a file can be resumed")
                .with_help("name it with -o".to_owned())
                .into());
        }
        Ok(Self { sweep, output, writer: Some(writer), journal, outcome: Outcome::default() })
    }

    /// Adds the next run if an earlier try has finished it, and says whether it had.
    pub fn resume_next(&mut self, model: &Model) -> Result<bool, WriteError> {
        let count = model.members().len() * self.sweep.measures().count();
        let Some(results) = self.journal.as_mut().and_then(|journal| journal.take(count)) else {
            return Ok(false);
        };
        self.outcome.resumed += 1;
        self.add_run(model, &results)?;
        Ok(true)
    }

    /// Adds the next runs.
    pub fn add<E: From<Error> + From<WriteError>>(
        &mut self,
        model: &Model,
        pack: Vec<Measured>,
    ) -> Result<(), E> {
        self.outcome.non_finite = self.outcome.non_finite.take().or_else(|| pack.first()?.non_finite.clone());
        let runs: &[Results] = &Vec::from_iter(pack.into_iter().map(|run| run.results));
        if let Some(journal) = &mut self.journal {
            journal.add(runs)?;
        }
        for results in runs {
            self.add_run(model, results)?;
        }
        Ok(())
    }

    fn add_run(&mut self, model: &Model, results: &Results) -> Result<(), WriteError> {
        let run = self.sweep.runs.start + self.outcome.done;
        let levels = self.sweep.levels(run);
        let mut cells = vec![Cell::Whole(run as i64 + 1)];
        for (factor, &level) in self.sweep.factors().iter().zip(&levels) {
            cells.push(Cell::parsed(&factor.levels[level], factor.kind));
        }
        let shared_cells = cells.len();
        let measures = self.sweep.measures().count();
        for (member, name) in model.members().enumerate() {
            cells.truncate(shared_cells);
            cells.push(Cell::Text(name));
            let own = &results[member * measures..][..measures];
            cells.extend(own.iter().map(|result| result.map_or(Cell::Empty, Cell::Number)));
            if let Some(written) = self.writer.as_mut().map(|writer| writer.row(&cells)) {
                self.check(written)?;
            }
        }
        if self.outcome.done < MOST_PLOTTED {
            self.outcome.points.push(Point { levels, means: Measured::means(results, measures) });
        }
        self.outcome.done += 1;
        Ok(())
    }

    fn check(&mut self, written: Result<(), WriteError>) -> Result<(), WriteError> {
        if self.output.is_plotted && written.as_ref().is_err_and(WriteError::is_closed_pipe) {
            self.writer = None;
            return Ok(());
        }
        written
    }

    pub fn finish(mut self) -> Result<Outcome, WriteError> {
        let is_whole = self.sweep.runs.start + self.outcome.done == self.sweep.runs.end;
        self.outcome.is_written = is_whole || (self.outcome.done > 0 && !self.output.path.is_file());
        if (self.outcome.is_written || is_stream(self.output.path))
            && let Some(writer) = self.writer.take()
        {
            self.check(writer.finish())?;
        }
        if is_whole && let Some(journal) = self.journal {
            journal.remove();
        }
        Ok(self.outcome)
    }
}
