//! `reflexa run`.

use std::io::IsTerminal;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use reflexa_runtime::export::{EventWriter, Summary, TraceWriter};
use reflexa_runtime::realtime::{Command, Paced, Report};
use reflexa_runtime::{Batch, Model, Simulation};

use crate::args::RunArgs;
use crate::console::{self, Failure};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// A run that is over sooner than this shows no progress bar.
const PROGRESS_AFTER: Duration = Duration::from_millis(500);

pub fn run(args: &RunArgs) -> Result<(), Failure> {
    refuse_shared_files(args)?;
    let model = args.setup.setup().load()?;
    console::show_problems(model.warnings());
    let mut simulation = Simulation::new(&model)?;
    simulation
        .set_threads(args.threads.or(std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get));
    if !args.traces.is_empty() {
        simulation.watch(&args.traces)?;
    }
    let mut batch = match args.output {
        Some(_) => Batch::of_rows(&model, args.every.unwrap_or(0.0)),
        None => Batch::of_statistics(&model),
    };
    // Without the handler Ctrl-C ends the process at once, which still leaves old files whole.
    _ = ctrlc::set_handler(|| {
        if INTERRUPTED.swap(true, Ordering::Relaxed) {
            std::process::exit(130);
        }
    });
    let mut outputs = Outputs::create(args, &simulation)?;
    if args.realtime {
        simulation = run_paced(simulation, batch, &mut outputs)?;
    } else {
        while !simulation.is_finished() && !INTERRUPTED.load(Ordering::Relaxed) {
            simulation.advance(u64::MAX, &mut batch)?;
            outputs.take(&batch)?;
        }
    }
    outputs.finish(args)?;
    if simulation.is_finished() {
        return Ok(());
    }
    console::note(&format!("stopped at {} s; what was written is whole up to there", simulation.time()));
    Err(Failure::Interrupted)
}

fn run_paced(simulation: Simulation, batch: Batch, outputs: &mut Outputs) -> Result<Simulation, Failure> {
    let paced = Paced::start(simulation, batch)?;
    loop {
        if INTERRUPTED.load(Ordering::Relaxed) {
            // Handed back only once the run is stopping already.
            _ = paced.send(Command::Stop);
        }
        match paced.listen(Duration::from_millis(100)) {
            Report::Step(batch) => {
                outputs.take(&batch)?;
                paced.recycle(batch);
            }
            Report::Ended => break,
            _ => {}
        }
    }
    let (simulation, timing) = paced.finish()?;
    outputs.progress.clear();
    console::note(&format!("real time: {timing}"));
    Ok(simulation)
}

/// An output must not replace an input, nor the other output.
fn refuse_shared_files(args: &RunArgs) -> Result<(), Failure> {
    let identity = |path: &PathBuf| {
        path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.clone())
    };
    let files = [
        ("the diagram", Some(&args.setup.diagram)),
        ("--cast", args.setup.cast.as_ref()),
        ("--inputs", args.setup.inputs.as_ref()),
        ("-o", args.output.as_ref()),
        ("--events", args.events.as_ref()),
    ];
    for (index, (flag, path)) in
        files.iter().enumerate().skip(3).filter_map(|(index, (flag, path))| Some((index, (flag, (*path)?))))
    {
        let is_device = path.metadata().is_ok_and(|file| !file.is_file());
        if let Some((other, _)) =
            files[..index].iter().find(|(_, other)| !is_device && other.map(identity) == Some(identity(path)))
        {
            return Err(Failure::Message(format!(
                "{flag} and {other} are both {}; give each its own file",
                path.display()
            )));
        }
    }
    Ok(())
}

fn is_stdout(path: &Option<PathBuf>) -> bool {
    path.as_deref() == Some(Path::new("-"))
}

/// Everything that hears of each batch.
struct Outputs {
    trace: Option<TraceWriter>,
    events: Option<EventWriter>,
    summary: Option<Summary>,
    progress: Progress,
    has_warned: bool,
}

impl Outputs {
    fn create(args: &RunArgs, simulation: &Simulation) -> Result<Self, Failure> {
        let prints_as_it_goes =
            (is_stdout(&args.output) || is_stdout(&args.events)) && std::io::stdout().is_terminal();
        Ok(Self {
            trace: args.output.as_ref().map(|path| TraceWriter::create(path, simulation)).transpose()?,
            events: args.events.as_ref().map(EventWriter::create).transpose()?,
            summary: args.output.is_none().then(|| Summary::new(simulation)),
            progress: Progress {
                model: simulation.model().clone(),
                since: (!prints_as_it_goes).then(Instant::now),
                bar: None,
            },
            has_warned: false,
        })
    }

    fn take(&mut self, batch: &Batch) -> Result<(), Failure> {
        self.trace.iter_mut().try_for_each(|trace| trace.write(batch))?;
        self.events.iter_mut().try_for_each(|events| events.write(batch))?;
        self.summary.iter_mut().for_each(|summary| summary.add(batch));
        if !self.has_warned
            && let Some(warning) = batch.first_non_finite()
        {
            self.has_warned = true;
            self.progress.clear();
            console::warn(&warning);
        }
        self.progress.show(batch.steps_taken());
        Ok(())
    }

    fn finish(mut self, args: &RunArgs) -> Result<(), Failure> {
        self.progress.clear();
        self.trace.map(TraceWriter::finish).transpose()?;
        self.events.map(EventWriter::finish).transpose()?;
        match self.summary {
            Some(summary) if is_stdout(&args.events) => console::note(&summary.to_string()),
            Some(summary) => console::print(&summary.to_string())?,
            None => {}
        }
        let files = [&args.output, &args.events].into_iter().filter(|path| !is_stdout(path)).flatten();
        let files: Vec<String> = files.map(|path| path.display().to_string()).collect();
        if !files.is_empty() && std::io::stderr().is_terminal() {
            console::note(&format!("wrote {}", files.join(" and ")));
        }
        Ok(())
    }
}

struct Progress {
    model: Model,
    /// When the run began; `None` if a bar would get in the way.
    since: Option<Instant>,
    bar: Option<ProgressBar>,
}

impl Progress {
    fn show(&mut self, steps: u64) {
        if self.since.is_none_or(|since| since.elapsed() < PROGRESS_AFTER) {
            return;
        }
        let (total, h) = (self.model.total_steps(), self.model.step_size());
        let bar = self.bar.get_or_insert_with(|| {
            let template = if total == u64::MAX {
                "{spinner} {time}"
            } else {
                "{bar:40.cyan/blue} {percent:>3}%  {time}, {eta} left"
            };
            let time = move |state: &indicatif::ProgressState, text: &mut dyn std::fmt::Write| {
                _ = write!(text, "at {:.1} s", state.pos() as f64 * h);
            };
            let style =
                ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
            ProgressBar::new(total)
                .with_style(style.with_key("time", time))
                .with_finish(indicatif::ProgressFinish::AndClear)
        });
        bar.set_position(steps);
    }

    fn clear(&mut self) {
        self.bar = None;
    }
}
