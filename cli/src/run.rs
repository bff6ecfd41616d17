//! `reflexa run`.

use std::path::Path;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use reflexa_links::Links;
use reflexa_runtime::realtime::{Command, Paced, Report};
use reflexa_runtime::replay::{Log, Playback, Recording, Tracing};
use reflexa_runtime::{Batch, Simulation};
use reflexa_source::atomic_file::refuse_shared_files;
use reflexa_source::interrupt;

use crate::args::{RunArgs, long_enough};
use crate::console::{self, Failure};
use crate::links::{self, Reporter};
use crate::outputs::Outputs;
use crate::system;

/// All that a run tells of its steps.
struct Readers {
    outputs: Outputs,
    reporter: Reporter,
}

impl Readers {
    fn report_links(&mut self) {
        self.reporter.report(|| self.outputs.progress.clear());
    }

    fn take(&mut self, batch: &Batch) -> Result<(), Failure> {
        self.report_links();
        self.outputs.take(batch)
    }

    /// Whether the user has stopped the run, nobody is left to read it, or its film is over.
    fn should_stop(&self) -> bool {
        interrupt::is_raised() || self.outputs.is_forsaken() || self.outputs.observers.end_the_run()
    }

    fn finish(self, args: &RunArgs, simulation: &Simulation, is_finished: bool) -> Result<(), Failure> {
        let is_finished = is_finished || self.outputs.observers.end_the_run();
        let has_files = self.outputs.has_files();
        let has_begun = simulation.steps_taken() > 0 || is_finished;
        // Older files are worth more than bare headers.
        let written = if has_begun { self.outputs.finish(args) } else { Ok(()) };
        self.reporter.finish().and(written)?;
        if !is_finished && has_begun && (has_files || interrupt::is_raised()) {
            console::note(&format!(
                "stopped at {} s; what was written is whole up to there",
                simulation.time()
            ));
        }
        if interrupt::is_raised() { Err(Failure::Interrupted) } else { Ok(()) }
    }
}

pub fn run(args: &RunArgs) -> Result<(), Failure> {
    refuse_shared_files(&args.read(), &args.written())?;
    let trace = Tracing::new(args.traces.clone(), args.every);
    if let Some(path) = &args.replay {
        return replay(args, path, trace);
    }
    args.links.check()?;
    let mut setup = args.setup.setup(args.diagram.as_deref().unwrap_or(Path::new("")));
    if let Some(source) = args.links.voice.source()
        && let Some(talk) = source.length()?
        && args.setup.duration.is_none()
    {
        setup = long_enough(setup, talk)?;
    }
    if let Some(at) = args.filming.as_ref().and_then(|filming| filming.flags.at)
        && args.setup.duration.is_none()
        && at.is_finite()
        && at > setup.load()?.duration()
    {
        setup = setup.duration(at.ceil());
    }
    let model = setup.load()?;
    console::show_problems(model.warnings());
    let mut simulation = Simulation::new(&model)?;
    console::show_problems(&simulation.warnings());
    let mut log = Log::fleeting(setup);
    let (mut batch, mut links, mut readers) =
        prepare(args, &mut simulation, model.total_steps(), trace, &mut log)?;
    // The steps up to a failed assertion are what a user needs to see, so its error waits for the files.
    let (failures, failed) = mpsc::channel();
    let observers = readers.outputs.observers.clone();
    let mut advance = move |simulation: &mut Simulation, links: &mut Links, most: u64, batch: &mut Batch| {
        let most = most.min(observers.prepare(simulation)?);
        match links.advance(simulation, &mut log, most, batch) {
            Err(error) if simulation.is_stopped() => failures.send(error).map_err(|unsent| unsent.0)?,
            outcome => outcome?,
        }
        observers.observe(simulation, batch)
    };
    let mut unreported = 0;
    if args.is_paced() {
        let step = move |simulation: &mut _, batch: &mut _| advance(simulation, &mut links, 1, batch);
        (simulation, unreported) = run_paced(Paced::start_with(simulation, batch, step)?, &mut readers)?;
    } else {
        while !simulation.is_finished() {
            links.wait();
            if readers.should_stop() {
                break;
            }
            advance(&mut simulation, &mut links, u64::MAX, &mut batch)?;
            readers.take(&batch)?;
        }
    }
    let finished = readers.finish(args, &simulation, simulation.is_finished());
    if let Ok(error) = failed.try_recv() {
        if let Err(consequence) = finished {
            consequence.report();
        }
        return Err(error.into());
    }
    if simulation.is_stopped() {
        console::note(&format!("a `stop` block ended the run at {} s", simulation.time()));
    }
    finished?;
    if unreported > 0 {
        let loss = format!("the output was too slow, so it lacks the rows and events of {unreported} steps");
        let advice = "write less with --every or --trace, or use --record and export its replay";
        return Err(Failure::Message(format!("{loss}; {advice}")));
    }
    Ok(())
}

/// Sets the simulation to watch what is traced, and opens all files and links.
fn prepare(
    args: &RunArgs,
    simulation: &mut Simulation,
    steps: u64,
    trace: Tracing,
    log: &mut Log,
) -> Result<(Batch, Links, Readers), Failure> {
    simulation.set_threads(args.setup.threads());
    simulation.set_strict(args.strict);
    if !trace.signals.is_empty() {
        simulation.watch(&trace.signals)?;
    }
    let model = simulation.model();
    let batch = match (&args.output, &args.extras.plot) {
        (Some(_), _) => Batch::of_rows(model, trace.every.unwrap_or(0.0)),
        // The summary counts every step, and a plot thins itself.
        (None, Some(_)) => Batch::of_rows(model, 0.0),
        (None, None) => Batch::of_statistics(model),
    };
    system::catch_interrupts();
    let outputs = Outputs::create(args, simulation, steps)?;
    let wanted = args.wanted_links();
    // A film takes its sound from those files.
    if wanted != args.links.wanted() && args.filming.is_none() {
        console::warn(
            "a replay has its inputs from the recording, so --osc-in, --sound and --voice are left out",
        );
    }
    let (links, reporter) = links::open(&wanted, &args.links.settings(args.is_paced(), trace), model, log)?;
    Ok((batch, links, Readers { outputs, reporter }))
}

/// Gives the simulation back, with the number of steps that were not written.
fn run_paced(paced: Paced, readers: &mut Readers) -> Result<(Simulation, u64), Failure> {
    let mut last = 0;
    let mut has_gap = false;
    loop {
        if readers.should_stop() {
            // Handed back only once the run is stopping already.
            _ = paced.send(Command::Stop);
        }
        match paced.listen(Duration::from_millis(100)) {
            Report::Step(batch) => {
                if batch.steps_taken() > last + 1 && !has_gap {
                    has_gap = true;
                    console::warn(&format!(
                        "the output cannot keep up; rows are missing, first at step {last}"
                    ));
                }
                last = batch.steps_taken();
                readers.take(&batch)?;
                paced.recycle(batch);
            }
            Report::Ended => break,
            _ => readers.report_links(),
        }
    }
    let (simulation, timing) = paced.finish()?;
    readers.outputs.progress.clear();
    if !readers.outputs.is_forsaken() {
        console::note(&format!("real time: {timing}"));
    }
    Ok((simulation, timing.unreported))
}

fn replay(args: &RunArgs, path: &Path, asked: Tracing) -> Result<(), Failure> {
    let recording = Recording::read(path, args.setup.memory_limit())?;
    let asks_for_another_run = match &args.diagram {
        Some(diagram) => !recording.starts_from(&args.setup.setup(diagram)),
        None => args.setup.changes_the_run(),
    };
    if asks_for_another_run {
        console::warn("the recording has its own diagram, cast, seed and duration, and those count");
    }
    let Recording { log, steps, is_whole, trace: recorded, .. } = recording;
    let signals = if asked.signals.is_empty() { recorded.signals } else { asked.signals };
    let trace = Tracing::new(signals, asked.every.or(recorded.every));
    // The links want a log, though none of them steers a replay.
    let mut unused_log = Log::fleeting(log.latest().clone());
    let mut playback = Playback::new(log, steps, trace.signals.clone())?;
    let h = playback.latest_model().step_size();
    if !is_whole {
        let seconds = steps.saturating_sub(1) as f64 * h;
        console::warn(&format!("{} was cut off, and replays up to {seconds:.2} s", path.display()));
    }
    // The files get the columns and members of the last edit.
    let (mut batch, mut links, mut readers) =
        prepare(args, &mut Simulation::new(playback.latest_model())?, steps, trace, &mut unused_log)?;
    playback.simulation_mut().set_threads(args.setup.threads());
    playback.simulation_mut().set_strict(args.strict);

    let is_paced = args.is_paced();
    let start = Instant::now();
    while !playback.is_finished() && !readers.should_stop() {
        if is_paced {
            let due = Duration::from_secs_f64(playback.simulation().steps_taken() as f64 * h);
            std::thread::sleep(due.saturating_sub(start.elapsed()));
        }
        playback.catch_up()?;
        links.steer(playback.simulation_mut(), &mut unused_log)?;
        let most = readers.outputs.observers.prepare(playback.simulation_mut())?;
        playback.advance(if links.is_busy() || is_paced { 1 } else { most }, &mut batch)?;
        readers.outputs.observers.observe(playback.simulation(), &batch)?;
        links.advanced(playback.simulation(), &batch);
        readers.take(&batch)?;
    }
    readers.finish(args, playback.simulation(), playback.is_finished())
}
