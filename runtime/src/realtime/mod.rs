//! A simulation that keeps pace with the clock, on a thread of its own.

mod pacer;

use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, TrySendError, bounded};
pub use pacer::{Pacer, Timing};

use crate::{Batch, Change, Error, Problem, Simulation};

const QUEUED_COMMANDS: usize = 256;
/// How much may wait for a slow listener before steps go unreported.
const QUEUED_BYTES: usize = 256 << 20;
const QUEUED_REPORTS: std::ops::RangeInclusive<usize> = 4..=1 << 16;

/// What a paced run can be told.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Command {
    /// Applies a change before the next step.
    Apply(Change),
    /// Takes no more steps until resumed.
    Pause,
    /// Goes on, without making up for the pause.
    Resume,
    /// Sets the simulated seconds a second; above 0.
    Speed(f64),
    /// Ends the run.
    Stop,
}

/// What a paced run says.
#[non_exhaustive]
pub enum Report {
    /// One step. Hand the batch to [`Paced::recycle`], so that the run need not make another.
    Step(Box<Batch>),
    /// A command was refused, or drew a warning.
    Problems(Vec<Problem>),
    /// Nothing happened in the time given.
    Nothing,
    /// The run is over, and all its steps have been reported.
    Ended,
}

/// A run in soft real time. It never skips a step: when it is late it catches up, and counts the overrun.
/// Nor does it wait for its listener: once 256 MiB of reports are waiting, it counts steps as
/// [`Timing::unreported`].
pub struct Paced {
    commands: Sender<Command>,
    reports: Receiver<Report>,
    spare: Sender<Box<Batch>>,
    thread: JoinHandle<Result<(Simulation, Timing), Error>>,
}

impl Paced {
    /// Runs to the end of the model's duration, reporting each step in a batch like `batch`.
    pub fn start(simulation: Simulation, batch: Batch) -> Result<Self, Error> {
        Self::start_with(simulation, batch, |simulation, batch| simulation.advance(1, batch))
    }

    /// As [`start`](Self::start), with each step taken by `step`, which is to [advance](Simulation::advance)
    /// by one. It runs on the paced thread, where it can steer the run before the step and read it
    /// afterwards.
    pub fn start_with(
        simulation: Simulation,
        batch: Batch,
        step: impl FnMut(&mut Simulation, &mut Batch) -> Result<(), Error> + Send + 'static,
    ) -> Result<Self, Error> {
        const OVERHEAD: usize = 2048;
        let numbers = simulation.model().members().len() * simulation.columns().len();
        let step_bytes = OVERHEAD + numbers * size_of::<f64>();
        let queued = (QUEUED_BYTES / step_bytes).clamp(*QUEUED_REPORTS.start(), *QUEUED_REPORTS.end());
        let (commands, inbox) = bounded(QUEUED_COMMANDS);
        let (outbox, reports) = bounded(queued);
        let (spare, spares) = bounded(queued);
        let runner = Runner { simulation, blank: batch, inbox, outbox, spares };
        let thread = std::thread::Builder::new()
            .name("reflexa-paced".to_owned())
            .spawn(|| runner.run(step))
            .map_err(|cause| Error::new(format!("cannot start the real-time thread: {cause}")))?;
        Ok(Self { commands, reports, spare, thread })
    }

    /// Queues a command without waiting. It is handed back if the queue is full or the run is over.
    pub fn send(&self, command: Command) -> Result<(), Box<Command>> {
        self.commands.try_send(command).map_err(|unsent| Box::new(TrySendError::into_inner(unsent)))
    }

    /// Waits up to `patience` for the next report.
    pub fn listen(&self, patience: Duration) -> Report {
        self.reports.recv_timeout(patience).unwrap_or_else(|cause| match cause {
            RecvTimeoutError::Timeout => Report::Nothing,
            RecvTimeoutError::Disconnected => Report::Ended,
        })
    }

    /// Gives a batch back for reuse.
    pub fn recycle(&self, batch: Box<Batch>) {
        // A spare too many is simply freed.
        _ = self.spare.try_send(batch);
    }

    /// Ends the run if it is still going, and gives back the simulation and how well it kept time.
    pub fn finish(self) -> Result<(Simulation, Timing), Error> {
        drop((self.commands, self.reports));
        self.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

struct Runner {
    simulation: Simulation,
    blank: Batch,
    inbox: Receiver<Command>,
    outbox: Sender<Report>,
    spares: Receiver<Box<Batch>>,
}

impl Runner {
    fn run(
        mut self,
        mut step: impl FnMut(&mut Simulation, &mut Batch) -> Result<(), Error>,
    ) -> Result<(Simulation, Timing), Error> {
        let start = Instant::now();
        let mut pacer = Pacer::new(self.simulation.model().step_size(), Duration::ZERO);
        while !self.simulation.is_finished() && self.obey_until_due(&mut pacer, start) {
            let started = start.elapsed();
            let mut batch = self.spares.try_recv().unwrap_or_else(|_| Box::new(self.blank.clone()));
            step(&mut self.simulation, &mut batch)?;
            let sent = self.outbox.try_send(Report::Step(batch));
            pacer.stepped(started, start.elapsed());
            match sent {
                Err(TrySendError::Full(_)) => pacer.timing.unreported += 1,
                Err(TrySendError::Disconnected(_)) => break,
                Ok(()) => {}
            }
        }
        Ok((self.simulation, pacer.timing))
    }

    /// False if the run is to stop.
    fn obey_until_due(&mut self, pacer: &mut Pacer, start: Instant) -> bool {
        // Commands that keep coming must not hold up a step that is due.
        let mut obeyed_while_due = 0;
        while obeyed_while_due < QUEUED_COMMANDS {
            let due = pacer.due().and_then(|due| start.checked_add(due));
            let received = match due {
                Some(due) => self.inbox.recv_deadline(due),
                None => self.inbox.recv().map_err(RecvTimeoutError::from),
            };
            let command = match received {
                Ok(command) => command,
                Err(RecvTimeoutError::Timeout) => return true,
                Err(RecvTimeoutError::Disconnected) => return false,
            };
            if due.is_some_and(|due| due <= Instant::now()) && command != Command::Pause {
                obeyed_while_due += 1;
            }
            match command {
                Command::Stop => return false,
                Command::Pause => pacer.set_paused(true, start.elapsed()),
                Command::Resume => pacer.set_paused(false, start.elapsed()),
                Command::Speed(speed) if speed > 0.0 && speed.is_finite() => {
                    pacer.set_speed(speed, start.elapsed());
                }
                Command::Speed(speed) => {
                    self.report(Err(Error::new(format!("the speed must be above 0, not {speed}"))));
                }
                Command::Apply(change) => {
                    let outcome = self.simulation.apply(&change);
                    self.report(outcome);
                }
            }
        }
        true
    }

    fn report(&self, outcome: Result<Vec<Problem>, Error>) {
        let problems = outcome.unwrap_or_else(|error| error.problems().to_vec());
        if !problems.is_empty() {
            // With the queue full, the steps that go unreported tell of it.
            _ = self.outbox.try_send(Report::Problems(problems));
        }
    }
}
