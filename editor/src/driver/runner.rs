//! The thread that runs the simulation. It never waits for the window.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};
use reflexa_runtime::authoring::{self, Log, MemberState, Pacer, Revision, columns_of};
use reflexa_runtime::{Change, Error, Model, Simulation};

use super::live::{Live, Present, Update};
use super::sampler::{Interest, Sampler};
use super::sound::Sound;
use crate::document::workspace::sentence;

/// The steps that wait for a window that has stalled. Older ones become a gap in the scopes.
const MOST_WAITING: usize = 512;
const BODIES_EVERY: Duration = Duration::from_millis(15);
const MEMBERS_EVERY: Duration = Duration::from_millis(250);

pub enum Order {
    /// With `afresh`, or where the run cannot go on, it starts from time 0.
    Load {
        model: Model,
        revision: Revision,
        afresh: bool,
    },
    Unload,
    Reset,
    Apply(Change),
    /// Applies the first now and the second some seconds later.
    Press(Change, Change, f64),
    Play(Sound),
    Pause(bool),
    StepOnce,
    Speed(f64),
    Watch(Interest),
    Focus(String),
    SendLog(Sender<Log>),
}

struct Run {
    simulation: Simulation,
    sampler: Sampler,
    log: Log,
    /// With the step on which it started, or is due.
    sound: Option<(Sound, u64)>,
    releases: Vec<(Change, u64)>,
    /// Whether a step has been taken since the watched signals changed.
    has_values: bool,
}

pub struct Runner {
    live: Arc<Mutex<Live>>,
    run: Option<Run>,
    pacer: Pacer,
    speed: f64,
    models: u64,
    is_paused: bool,
    interest: Interest,
    focus: String,
    waiting: VecDeque<Update>,
    start: Instant,
    /// When they were last read; `None` if they must be now.
    bodies_read: Option<Instant>,
    members: (Option<Instant>, Arc<[MemberState]>),
}

impl Runner {
    pub fn new(live: Arc<Mutex<Live>>) -> Self {
        let (run, interest, focus, waiting, bodies_read, members) = Default::default();
        let (pacer, start) = (Pacer::new(1.0, Duration::ZERO), Instant::now());
        Self {
            live,
            run,
            pacer,
            speed: 1.0,
            models: 0,
            is_paused: false,
            interest,
            focus,
            waiting,
            start,
            bodies_read,
            members,
        }
    }

    pub fn run(mut self, orders: &Receiver<Order>) {
        loop {
            let due =
                self.pacer.due().filter(|_| self.run.is_some()).and_then(|due| self.start.checked_add(due));
            let retry = Instant::now()
                + if self.waiting.is_empty() && self.bodies_read.is_some() {
                    Duration::from_secs(60)
                } else {
                    Duration::from_millis(3)
                };
            let outcome = match orders.recv_deadline(due.map_or(retry, |due| due.min(retry))) {
                Ok(order) => self.obey(order),
                Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) if due.is_some_and(|due| due <= Instant::now()) => {
                    let (started, outcome) = (self.start.elapsed(), self.step());
                    self.pacer.stepped(started, self.start.elapsed());
                    outcome.inspect_err(|_| self.pacer.set_paused(true, started))
                }
                Err(RecvTimeoutError::Timeout) => Ok(()),
            };
            outcome.unwrap_or_else(|error| self.waiting.push_back(Update::Failed(sentence(&error))));
            self.publish();
        }
    }

    fn obey(&mut self, order: Order) -> Result<(), Error> {
        let now = self.start.elapsed();
        self.models += u64::from(matches!(order, Order::Load { .. }));
        match (order, &mut self.run) {
            (Order::Load { model, revision, afresh: false }, Some(run))
                if authoring::can_take_over(run.simulation.model(), &model) =>
            {
                let old = run.simulation.model().clone();
                let renamed = self.interest.probes.iter().flat_map(|probe| columns_of(&old, probe));
                let renamed = renamed.map(|column| (column.clone(), revision.rename(&column))).collect();
                self.interest.probes.iter_mut().for_each(|probe| *probe = revision.rename(probe));
                run.log.revise(&mut run.simulation, &model, revision)?;
                self.waiting.push_back(Update::Edited(model, renamed));
                self.members.0 = None;
                self.pacer.set_paused(self.is_paused, now);
                self.watch()?;
            }
            (Order::Load { model, revision, .. }, _) => self.begin(&model, Log::new(revision.setup))?,
            (Order::Reset, Some(run)) => {
                let (model, log) = (run.simulation.model().clone(), run.log.afresh());
                self.begin(&model, log)?;
            }
            (Order::Unload, _) => self.run = None,
            (Order::Apply(change), Some(run)) => run.log.apply(&mut run.simulation, change)?,
            (Order::Press(press, release, seconds), Some(run)) => {
                run.log.apply(&mut run.simulation, press)?;
                run.releases.push((
                    release,
                    run.simulation.steps_taken()
                        + (seconds / run.simulation.model().step_size()).ceil() as u64,
                ));
            }
            (Order::Play(sound), Some(run)) => run.sound = Some((sound, run.simulation.steps_taken())),
            (Order::Pause(is_paused), _) => {
                (self.is_paused, self.bodies_read) = (is_paused, None);
                self.pacer.set_paused(is_paused, now);
            }
            (Order::StepOnce, _) => {
                (self.bodies_read, self.members.0) = (None, None);
                self.step()?;
            }
            (Order::Speed(speed), _) => {
                self.speed = speed;
                self.pacer.set_speed(speed, now);
            }
            (Order::Watch(interest), _) => {
                self.interest = interest;
                self.watch()?;
            }
            (Order::Focus(member), run) => {
                self.focus = member;
                self.waiting.push_back(Update::Refocused);
                if let Some(run) = run.as_ref().filter(|run| run.has_values) {
                    let focus = authoring::member_index(run.simulation.model(), &self.focus).unwrap_or(0);
                    let mut sample = run.sampler.sample(&run.simulation, focus);
                    sample.events.clear();
                    self.waiting.push_back(Update::Stepped(sample));
                }
            }
            (Order::SendLog(reply), Some(run)) => _ = reply.try_send(run.log.clone()),
            (_, None) => {}
        }
        Ok(())
    }

    fn begin(&mut self, model: &Model, log: Log) -> Result<(), Error> {
        let mut simulation = Simulation::new(model)?;
        let sampler = Sampler::new(&mut simulation, &self.interest)?;
        self.run =
            Some(Run { simulation, sampler, log, sound: None, releases: Vec::new(), has_values: false });
        self.waiting = VecDeque::from([Update::Started(model.clone())]);
        (self.bodies_read, self.members.0) = (None, None);
        // Step 0 at once, so that there is something to see even while paused.
        self.step()?;
        let now = self.start.elapsed();
        self.pacer = Pacer::new(model.step_size(), now);
        self.pacer.set_speed(self.speed, now);
        self.pacer.set_paused(self.is_paused, now);
        Ok(())
    }

    fn watch(&mut self) -> Result<(), Error> {
        if let Some(run) = &mut self.run {
            (run.sampler, run.has_values) = (Sampler::default(), false);
            run.sampler = Sampler::new(&mut run.simulation, &self.interest)?;
        }
        Ok(())
    }

    fn step(&mut self) -> Result<(), Error> {
        let Some(run) = &mut self.run else { return Ok(()) };
        let (step, model) = (run.simulation.steps_taken(), run.simulation.model().clone());
        for (release, _) in run.releases.extract_if(.., |(_, due)| *due <= step) {
            // The input may have been deleted since it was pressed.
            _ = run.log.apply(&mut run.simulation, release);
        }
        if let Some((sound, started)) = run.sound.take() {
            let amplitude = sound.kind.amplitude((step - started) as f64 * model.step_size());
            run.log.apply(&mut run.simulation, sound.change(&model, amplitude.unwrap_or(0.0)))?;
            run.sound = amplitude.map(|_| (sound, started));
        }
        run.simulation.step()?;
        run.has_values = true;
        if self.waiting.len() >= MOST_WAITING {
            let oldest = self.waiting.iter().position(|update| matches!(update, Update::Stepped(_)));
            oldest.map(|oldest| self.waiting.remove(oldest));
        }
        let focus = authoring::member_index(&model, &self.focus).unwrap_or(0);
        self.waiting.push_back(Update::Stepped(run.sampler.sample(&run.simulation, focus)));
        Ok(())
    }

    /// Hands over what is waiting, unless the window is looking at the last lot.
    fn publish(&mut self) {
        let Ok(mut live) = self.live.try_lock() else { return };
        let has_new_members =
            self.waiting.iter().any(|update| matches!(update, Update::Started(_) | Update::Edited(..)));
        self.waiting.drain(..).for_each(|update| live.take(update));
        live.models = self.models;
        let is_due =
            |read: Option<Instant>, every| has_new_members || read.is_none_or(|read| read.elapsed() >= every);
        let Some(run) = &self.run else {
            (*live, self.bodies_read) =
                (Live { failure: live.failure.take(), ..Live::default() }, Some(Instant::now()));
            return;
        };
        if is_due(self.members.0, MEMBERS_EVERY) {
            self.members = (Some(Instant::now()), authoring::member_states(&run.simulation).into());
        }
        if is_due(self.bodies_read, BODIES_EVERY) {
            self.bodies_read = Some(Instant::now());
            let age = |started: u64| (run.simulation.steps_taken() - started) as f64 * live.step_size();
            let sound = run
                .sound
                .map(|(sound, started)| (sound, sound.kind.amplitude(age(started)).unwrap_or(0.0) as f32));
            let scene = if run.has_values {
                run.sampler.scene.sample(&run.simulation)
            } else {
                std::mem::take(&mut live.present.scene)
            };
            live.present =
                Present { scene, members: self.members.1.clone(), sound, timing: self.pacer.timing };
        }
    }
}
