//! Everything that hears of each batch of a run.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use reflexa_drafting::picture::trace::{MOST_PANELS, TracePlot};
use reflexa_runtime::export::{EventWriter, Summary, TraceWriter, WriteError};
use reflexa_runtime::{Batch, Simulation};
use reflexa_source::atomic_file::{is_standard_output, is_stream};

use crate::args::RunArgs;
use crate::console::{self, Failure};
use crate::observers::Observers;
use crate::progress::Progress;

/// Before the work is done. `flag` is the one that chooses what is plotted.
pub fn check_plot(path: &Path, panels: usize, flag: &str) -> Result<(), Failure> {
    match panels {
        0 => return Err(format!("there is nothing to plot; choose something with {flag}").into()),
        1..=MOST_PANELS => {}
        _ => console::warn(&format!(
            "the plot has the first {MOST_PANELS} of {panels} columns; {flag} chooses others"
        )),
    }
    Ok(reflexa_drafting::picture::check_path(path)?)
}

/// The files that are still to be written. If the run fails, they are named, lest older ones pass for new.
struct Unwritten(Vec<PathBuf>);

impl Unwritten {
    fn strike(&mut self, path: &Option<PathBuf>) {
        self.0.retain(|unwritten| Some(unwritten) != path.as_ref());
    }
}

impl Drop for Unwritten {
    fn drop(&mut self) {
        for path in &self.0 {
            let older = if path.exists() { ", and holds what it held before" } else { "" };
            console::warn(&format!("{} was not written{older}", path.display()));
        }
    }
}

/// A reader that has gone, as `head` does, is no failure. Says whether it is still there.
fn is_read(written: Result<(), WriteError>) -> Result<bool, WriteError> {
    match written {
        Err(error) if error.is_closed_pipe() => Ok(false),
        other => other.map(|()| true),
    }
}

pub struct Outputs {
    plot: Option<TracePlot>,
    pub observers: Observers,
    is_strict: bool,
    trace: Option<TraceWriter>,
    events: Option<EventWriter>,
    summary: Option<Summary>,
    pub progress: Progress,
    h: f64,
    has_warned: bool,
    uses_stdout: bool,
    /// Of the places that the run writes to, how many are files, and how many streams still have a reader.
    files: usize,
    streams: usize,
    has_lost_a_reader: bool,
    is_endless: bool,
    unwritten: Unwritten,
}

impl Outputs {
    /// For a run of so many steps.
    pub fn create(args: &RunArgs, simulation: &Simulation, steps: u64) -> Result<Self, Failure> {
        let written = args.written();
        let uses_stdout = written.iter().any(|(_, path)| is_standard_output(path));
        let streams = written.iter().filter(|(_, path)| is_stream(path)).count();
        if let Some(path) = &args.extras.plot {
            check_plot(path, simulation.columns().len(), "--trace")?;
        }
        let tables: Vec<_> = args.output.iter().chain(&args.events).collect();
        let labels = args.extras.labels(&tables, |labels| Ok(labels.about(simulation)))?;
        let drawn = args.extras.plot.iter().chain(&args.report);
        let own_files = tables.iter().copied().chain(drawn).filter(|path| !is_stream(path));
        let start_trace = |path| TraceWriter::labelled(path, simulation, &labels);
        let start_events = |path| EventWriter::labelled(path, simulation, &labels);
        Ok(Self {
            plot: args.extras.plot.is_some().then(|| TracePlot::new(simulation)),
            observers: Observers::new(args, simulation.model(), steps)?,
            is_strict: args.strict,
            trace: args.output.as_ref().map(start_trace).transpose()?,
            events: args.events.as_ref().map(start_events).transpose()?,
            summary: (args.output.is_none() && args.filming.is_none()).then(|| Summary::new(simulation)),
            progress: Progress::new(steps, !(uses_stdout && std::io::stdout().is_terminal())),
            h: simulation.model().step_size(),
            has_warned: false,
            uses_stdout,
            files: written.len() - streams,
            streams,
            has_lost_a_reader: false,
            is_endless: steps == u64::MAX,
            unwritten: Unwritten(own_files.cloned().collect()),
        })
    }

    pub fn has_files(&self) -> bool {
        self.files > 0
    }

    /// Whether a reader has gone, and the run need not go on for the others. An endless run never must.
    pub fn is_forsaken(&self) -> bool {
        self.has_lost_a_reader && (self.files + self.streams == 0 || self.is_endless)
    }

    fn lose_a_reader(&mut self) {
        self.has_lost_a_reader = true;
        self.streams = self.streams.saturating_sub(1);
    }

    pub fn take(&mut self, batch: &Batch) -> Result<(), Failure> {
        if let Some(trace) = &mut self.trace
            && !is_read(trace.write(batch))?
        {
            self.trace = None;
            self.lose_a_reader();
        }
        if let Some(events) = &mut self.events
            && !is_read(events.write(batch))?
        {
            self.events = None;
            self.lose_a_reader();
        }
        if let Some(summary) = &mut self.summary {
            summary.add(batch);
        }
        if let Some(plot) = &mut self.plot {
            plot.add(batch);
        }
        if !self.has_warned
            && let Some(warning) = batch.first_non_finite()
        {
            if self.is_strict {
                return Err(warning.into());
            }
            self.has_warned = true;
            self.progress.clear();
            console::warn(&warning);
        }
        self.progress
            .show(batch.steps_taken(), || format!("at {:.1} s", batch.steps_taken() as f64 * self.h));
        Ok(())
    }

    pub fn finish(mut self, args: &RunArgs) -> Result<(), Failure> {
        self.progress.clear();
        let is_forsaken = self.is_forsaken();
        if let Some(trace) = self.trace {
            is_read(trace.finish())?;
            self.unwritten.strike(&args.output);
        }
        if let Some(events) = self.events {
            is_read(events.finish())?;
            self.unwritten.strike(&args.events);
        }
        if let (Some(plot), Some(path)) = (self.plot, &args.extras.plot) {
            plot.draw().save(path)?;
            self.unwritten.strike(&args.extras.plot);
        }
        for written in self.observers.write() {
            written?;
            self.unwritten.strike(&args.report);
        }
        match self.summary {
            _ if is_forsaken => {}
            Some(summary) if self.uses_stdout => console::note(&summary.to_string()),
            Some(summary) => console::print(&summary.to_string())?,
            None => {}
        }
        let files: Vec<String> = args
            .written()
            .iter()
            // A film names its own files.
            .filter(|(_, path)| args.filming.as_ref().is_none_or(|filming| filming.path != *path))
            .map(|(_, path)| path.display().to_string())
            .filter(|name| name != "-")
            .collect();
        if !files.is_empty() && std::io::stderr().is_terminal() {
            console::note(&format!("wrote {}", files.join(", ")));
        }
        Ok(())
    }
}
