//! Everything that hears of each batch of a run.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use reflexa_drafting::picture::trace::{MOST_PANELS, TracePlot};
use reflexa_runtime::export::{EventWriter, Summary, TraceWriter};
use reflexa_runtime::{Batch, Simulation};

use crate::args::RunArgs;
use crate::console::{self, Failure};
use crate::progress::Progress;

/// Refused by the flags that take any other ending: a user's own work, and tables that we do not write.
const FOREIGN_ENDINGS: [&str; 8] = ["toml", "fcl", "wav", "flac", "tsv", "xls", "xlsx", "ods"];

/// The same for every way of writing one file's path. A file that is not there yet is known by its folder.
fn identity(path: &Path) -> PathBuf {
    let whole = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let by_folder = || Some(whole.parent()?.canonicalize().ok()?.join(whole.file_name()?));
    whole.canonicalize().ok().or_else(by_folder).unwrap_or(whole)
}

/// An output must not replace an input, nor another output. Each file comes with its flag.
pub fn refuse_shared_files(inputs: &[(&str, PathBuf)], outputs: &[(&str, PathBuf)]) -> Result<(), Failure> {
    for (index, (flag, path)) in outputs.iter().enumerate() {
        let name = path.display();
        let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        if !["-o", "--plot"].contains(flag) && FOREIGN_ENDINGS.contains(&ending.as_str()) {
            return Err(format!("{flag} does not write .{ending} files; give {name} another ending").into());
        }
        let is_device = path.metadata().is_ok_and(|file| !file.is_file());
        if is_device {
            continue;
        }
        let mut others = inputs.iter().filter(|(_, other)| other != Path::new("-")).chain(&outputs[..index]);
        if let Some((other, _)) = others.find(|(_, other)| identity(other) == identity(path)) {
            return Err(format!("{flag} and {other} are both {name}; give each its own file").into());
        }
    }
    Ok(())
}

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

pub struct Outputs {
    plot: Option<TracePlot>,
    is_strict: bool,
    trace: Option<TraceWriter>,
    events: Option<EventWriter>,
    summary: Option<Summary>,
    pub progress: Progress,
    h: f64,
    has_warned: bool,
    uses_stdout: bool,
}

impl Outputs {
    /// For a run of so many steps.
    pub fn create(args: &RunArgs, simulation: &Simulation, steps: u64) -> Result<Self, Failure> {
        let uses_stdout = args.written().iter().any(|(_, path)| path == Path::new("-"));
        if let Some(path) = &args.extras.plot {
            check_plot(path, simulation.columns().len(), "--trace")?;
        }
        let tables: Vec<_> = args.output.iter().chain(&args.events).collect();
        let labels = args.extras.labels(&tables, |labels| Ok(labels.about(simulation)))?;
        let start_trace = |path| TraceWriter::labelled(path, simulation, &labels);
        let start_events = |path| EventWriter::labelled(path, simulation, &labels);
        Ok(Self {
            plot: args.extras.plot.is_some().then(|| TracePlot::new(simulation)),
            is_strict: args.strict,
            trace: args.output.as_ref().map(start_trace).transpose()?,
            events: args.events.as_ref().map(start_events).transpose()?,
            summary: args.output.is_none().then(|| Summary::new(simulation)),
            progress: Progress::new(steps, !(uses_stdout && std::io::stdout().is_terminal())),
            h: simulation.model().step_size(),
            has_warned: false,
            uses_stdout,
        })
    }

    pub fn take(&mut self, batch: &Batch) -> Result<(), Failure> {
        if let Some(trace) = &mut self.trace {
            trace.write(batch)?;
        }
        if let Some(events) = &mut self.events {
            events.write(batch)?;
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
        if let Some(trace) = self.trace {
            trace.finish()?;
        }
        if let Some(events) = self.events {
            events.finish()?;
        }
        if let (Some(plot), Some(path)) = (self.plot, &args.extras.plot) {
            plot.draw().save(path)?;
        }
        match self.summary {
            Some(summary) if self.uses_stdout => console::note(&summary.to_string()),
            Some(summary) => console::print(&summary.to_string())?,
            None => {}
        }
        let files: Vec<String> = args
            .written()
            .iter()
            .map(|(_, path)| path.display().to_string())
            .filter(|name| name != "-")
            .collect();
        if !files.is_empty() && std::io::stderr().is_terminal() {
            console::note(&format!("wrote {}", files.join(", ")));
        }
        Ok(())
    }
}
