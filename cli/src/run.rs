//! `reflexa run`.

use std::path::Path;
use std::time::{Duration, Instant};

use reflexa_runtime::authoring::{Log, Playback, Recording, Tracing};
use reflexa_runtime::links::{LinkKind, Links};
use reflexa_runtime::realtime::{Command, Paced, Report};
use reflexa_runtime::{Batch, Simulation};

use crate::args::RunArgs;
use crate::console::{self, Failure};
use crate::links::{self, Reporter};
use crate::outputs::{Outputs, refuse_shared_files};

/// All that a run tells of its steps.
struct Readers {
    outputs: Outputs,
    reporter: Reporter,
}

impl Readers {
    fn take(&mut self, batch: Option<&Batch>) -> Result<(), Failure> {
        self.reporter.report(|| self.outputs.progress.clear());
        batch.map_or(Ok(()), |batch| self.outputs.take(batch))
    }

    /// `stopped_at` is the time of a run that did not reach its end.
    fn finish(self, args: &RunArgs, stopped_at: Option<f64>) -> Result<(), Failure> {
        let written = self.outputs.finish(args);
        self.reporter.finish().and(written)?;
        let Some(time) = stopped_at else { return Ok(()) };
        console::note(&format!("stopped at {time} s; what was written is whole up to there"));
        Err(Failure::Interrupted)
    }
}

pub fn run(args: &RunArgs) -> Result<(), Failure> {
    refuse_shared_files(&args.read(), &args.written())?;
    let trace = Tracing { signals: args.traces.clone(), every: args.every };
    if let Some(path) = &args.replay {
        return replay(args, path, trace);
    }
    let setup = args.setup.setup(args.diagram.as_deref().unwrap_or(Path::new("")));
    let model = setup.load()?;
    console::show_problems(model.warnings());
    let mut simulation = Simulation::new(&model)?;
    let mut log = Log::fleeting(setup);
    let (mut batch, mut links, mut readers) =
        prepare(args, &mut simulation, model.total_steps(), trace, &mut log)?;
    let mut unreported = 0;
    if args.is_paced() {
        (simulation, unreported) =
            run_paced(Paced::with_links(simulation, batch, links, log)?, &mut readers)?;
    } else {
        while !simulation.is_finished() && !console::is_interrupted() {
            links.steer(&mut simulation, &mut log)?;
            simulation.advance(if links.is_busy() { 1 } else { u64::MAX }, &mut batch)?;
            links.advanced(&simulation, &batch, &log);
            readers.take(Some(&batch))?;
        }
    }
    readers.finish(args, (!simulation.is_finished()).then(|| simulation.time()))?;
    let advice = "write less with --every or --trace, or use --record and export its replay";
    match unreported {
        0 => Ok(()),
        steps => Err(Failure::Message(format!(
            "the output was too slow, so it lacks the rows and events of {steps} steps; {advice}"
        ))),
    }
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
    console::catch_interrupts();
    let outputs = Outputs::create(args, simulation, steps)?;
    let mut wanted = args.links.wanted();
    if args.replay.is_some()
        && wanted.extract_if(.., |(kind, _)| matches!(kind, LinkKind::OscIn | LinkKind::Sound)).count() > 0
    {
        console::warn("a replay has its inputs from the recording, so --osc-in and --sound are left out");
    }
    let (links, reporter) = links::open(&wanted, &args.links.settings(args.is_paced(), trace), model, log)?;
    Ok((batch, links, Readers { outputs, reporter }))
}

/// Gives the simulation back, with the number of steps that were not written.
fn run_paced(paced: Paced, readers: &mut Readers) -> Result<(Simulation, u64), Failure> {
    let (mut last, mut has_gap) = (0, false);
    loop {
        if console::is_interrupted() {
            // Handed back only once the run is stopping already.
            _ = paced.send(Command::Stop);
        }
        match paced.listen(Duration::from_millis(100)) {
            Report::Step(batch) => {
                if batch.steps_taken() > last + 1 && !std::mem::replace(&mut has_gap, true) {
                    console::warn(&format!(
                        "the output cannot keep up; rows are missing, first at step {last}"
                    ));
                }
                last = batch.steps_taken();
                readers.take(Some(&batch))?;
                paced.recycle(batch);
            }
            Report::Ended => break,
            _ => readers.take(None)?,
        }
    }
    let (simulation, timing) = paced.finish()?;
    readers.outputs.progress.clear();
    console::note(&format!("real time: {timing}"));
    Ok((simulation, timing.unreported))
}

fn replay(args: &RunArgs, path: &Path, asked: Tracing) -> Result<(), Failure> {
    let recording = Recording::read(path, args.setup.memory_limit())?;
    if args
        .diagram
        .as_ref()
        .map_or(args.setup.changes_the_run(), |diagram| !recording.starts_from(&args.setup.setup(diagram)))
    {
        console::warn("the recording has its own diagram, cast, seed and duration, and those count");
    }
    let Recording { log, steps, is_whole, trace: recorded, .. } = recording;
    let trace = Tracing {
        signals: if asked.signals.is_empty() { recorded.signals } else { asked.signals },
        every: asked.every.or(recorded.every),
    };
    let mut unsteered = Log::fleeting(log.latest().clone());
    let mut playback = Playback::new(log, steps, trace.signals.clone())?;
    let h = playback.latest.step_size();
    if !is_whole {
        console::warn(&format!(
            "{} was cut off, and replays up to {:.2} s",
            path.display(),
            steps.saturating_sub(1) as f64 * h
        ));
    }
    let (mut batch, mut links, mut readers) =
        prepare(args, &mut Simulation::new(&playback.latest)?, steps, trace, &mut unsteered)?;
    playback.simulation.set_threads(args.setup.threads());
    playback.simulation.set_strict(args.strict);
    let start = Instant::now();
    while !playback.is_finished() && !console::is_interrupted() {
        if args.is_paced() {
            std::thread::sleep(
                Duration::from_secs_f64(playback.simulation.steps_taken() as f64 * h)
                    .saturating_sub(start.elapsed()),
            );
        }
        playback.catch_up()?;
        links.steer(&mut playback.simulation, &mut unsteered)?;
        playback.advance(if links.is_busy() || args.is_paced() { 1 } else { u64::MAX }, &mut batch)?;
        links.advanced(&playback.simulation, &batch, &unsteered);
        readers.take(Some(&batch))?;
    }
    readers.finish(args, (!playback.is_finished()).then(|| playback.simulation.time()))
}
