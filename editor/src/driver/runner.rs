//! The thread that runs the simulation. It never waits for the window.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError};
use reflexa_runtime::authoring::{self, History, MemberState, Pacer, columns_of};
use reflexa_runtime::links::Links;
use reflexa_runtime::{Change, Error, Model, Setup, Simulation};

use super::live::{Live, Present, Update, Why};
use super::order::Order;
use super::sampler::{Interest, Sampler};
use super::sound::Sound;

/// The steps that wait for a window that has stalled. Older ones become a gap in the scopes.
const MOST_WAITING: usize = 512;
const BODIES_EVERY: Duration = Duration::from_millis(15);
const MEMBERS_EVERY: Duration = Duration::from_millis(250);

struct Run {
    simulation: Simulation,
    sampler: Sampler,
    history: History,
    /// The model that the window knows of.
    shown: Model,
    /// With the step on which it started, or is due.
    sound: Option<(Sound, u64)>,
    releases: Vec<(Change, u64)>,
    /// Whether a step has been taken since the watched signals changed.
    has_values: bool,
}

impl Run {
    /// Applies what the sound and the pressed inputs have for the coming step.
    fn play(&mut self) -> Result<(), Error> {
        let (step, model) = (self.simulation.steps_taken(), self.simulation.model().clone());
        for (release, _) in self.releases.extract_if(.., |(_, due)| *due <= step) {
            // The input may have been deleted since it was pressed.
            _ = self.history.log.apply(&mut self.simulation, release);
        }
        if let Some((sound, started)) = self.sound.take() {
            let amplitude = sound.kind.amplitude((step - started) as f64 * model.step_size());
            self.history.log.apply(&mut self.simulation, sound.change(&model, amplitude.unwrap_or(0.0)))?;
            self.sound = amplitude.map(|_| (sound, started));
        }
        Ok(())
    }
}

pub struct Runner {
    live: Arc<Mutex<Live>>,
    run: Option<Run>,
    links: Links,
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
            links: Links::default(),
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
                // Of a drag along the time, only where it has got to matters.
                Ok(Order::Seek(mut step)) => {
                    let next = orders.try_iter().find(|order| {
                        if let Order::Seek(later) = order {
                            step = *later;
                            false
                        } else {
                            true
                        }
                    });
                    [Order::Seek(step)]
                        .into_iter()
                        .chain(next)
                        .map(|order| self.obey(order))
                        .fold(Ok(()), Result::and)
                }
                Ok(order) => self.obey(order),
                Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) if due.is_some_and(|due| due <= Instant::now()) => {
                    let (started, outcome) = (self.start.elapsed(), self.step());
                    self.pacer.stepped(started, self.start.elapsed());
                    outcome.inspect_err(|_| self.pacer.set_paused(true, started))
                }
                Err(RecvTimeoutError::Timeout) => Ok(()),
            };
            outcome.unwrap_or_else(|error| self.waiting.push_back(Update::Failed(error.sentence())));
            self.publish();
        }
    }

    fn obey(&mut self, order: Order) -> Result<(), Error> {
        let now = self.start.elapsed();
        self.models += u64::from(matches!(order, Order::Load { .. }));
        if matches!(
            order,
            Order::Load { afresh: false, .. }
                | Order::Apply(_)
                | Order::Press(..)
                | Order::Play(_)
                | Order::Link(_)
        ) {
            self.fork()?;
        }
        match (order, &mut self.run) {
            (Order::Load { model, revision, afresh: false }, Some(run))
                if authoring::can_take_over(run.simulation.model(), &model) =>
            {
                let old = run.simulation.model().clone();
                let renamed = self.interest.probes.iter().flat_map(|probe| columns_of(&old, probe));
                let renamed = renamed.map(|column| (column.clone(), revision.rename(&column))).collect();
                self.interest.probes.iter_mut().for_each(|probe| *probe = revision.rename(probe));
                run.history.log.revise(&mut run.simulation, &model, revision)?;
                run.shown = Model::clone(&model);
                self.waiting.push_back(Update::Edited(*model, renamed));
                self.members.0 = None;
                self.pacer.set_paused(self.is_paused, now);
                self.watch()?;
            }
            (Order::Load { model, revision, .. }, _) => self.begin(&model, revision.setup)?,
            (Order::Reset, Some(run)) => {
                let setup = run.history.log.latest().clone();
                let model = if run.history.is_in_past() { setup.load()? } else { run.shown.clone() };
                self.begin(&model, setup)?;
            }
            (Order::Unload, _) => self.run = None,
            (Order::Apply(change), Some(run)) => _ = run.history.log.apply(&mut run.simulation, change)?,
            (Order::Press(press, release, seconds), Some(run)) => {
                run.history.log.apply(&mut run.simulation, press)?;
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
                // A paused run shows other signals by taking its last step again.
                match self.run.as_ref().filter(|run| self.is_paused && run.has_values) {
                    Some(run) => self.seek(run.simulation.steps_taken() - 1)?,
                    None => self.watch()?,
                }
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
            (Order::SendLog(reply), Some(run)) => _ = reply.try_send(run.history.log.copy()),
            (Order::Link(link), Some(run)) => {
                self.links.add(link, &mut run.history.log, run.simulation.steps_taken())
            }
            (Order::Seek(step), _) => self.seek(step)?,
            (Order::Explain(event), Some(run)) => {
                let member = authoring::member_name(&run.shown, event.member).to_owned();
                let explanation = run.history.explain(&mut run.simulation, event.step, &member, &event.block);
                self.seek(event.step)?;
                self.waiting.push_back(Update::Explained(Why { explanation: explanation?, member, event }));
            }
            (_, None) => {}
        }
        Ok(())
    }

    fn begin(&mut self, model: &Model, setup: Setup) -> Result<(), Error> {
        let mut simulation = Simulation::new(model)?;
        let history = History::new(setup, &simulation);
        let sampler = Sampler::new(&mut simulation, &self.interest)?;
        self.run = Some(Run {
            simulation,
            sampler,
            history,
            shown: model.clone(),
            sound: None,
            releases: Vec::new(),
            has_values: false,
        });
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

    /// Going through the past can change the model under the window.
    fn show_model(&mut self) -> Result<(), Error> {
        let Some(run) =
            self.run.as_mut().filter(|run| !authoring::is_same(&run.shown, run.simulation.model()))
        else {
            return Ok(());
        };
        (run.shown, self.members.0) = (run.simulation.model().clone(), None);
        self.waiting.push_back(Update::Edited(run.shown.clone(), Vec::new()));
        self.watch()
    }

    fn seek(&mut self, step: u64) -> Result<(), Error> {
        let Some(run) = &mut self.run else { return Ok(()) };
        (self.is_paused, self.bodies_read, self.members.0) = (true, None, None);
        self.pacer.set_paused(true, self.start.elapsed());
        run.history.seek(&mut run.simulation, step)?;
        run.history.catch_up(&mut run.simulation)?;
        self.waiting.push_back(Update::Sought(run.simulation.steps_taken()));
        self.show_model()?;
        self.watch()?;
        self.take_step()
    }

    /// Whatever is changed in the past makes that moment the present.
    fn fork(&mut self) -> Result<(), Error> {
        let Some(run) = self.run.as_mut().filter(|run| run.history.is_in_past()) else { return Ok(()) };
        run.history.fork(&mut run.simulation)?;
        let step = run.simulation.steps_taken();
        run.sound.take_if(|(_, started)| *started >= step);
        run.releases.iter_mut().for_each(|(_, due)| *due = step);
        self.waiting.push_back(Update::Forked(step));
        self.show_model()
    }

    fn step(&mut self) -> Result<(), Error> {
        if self.links.has_inputs() {
            self.fork()?;
        }
        let Some(run) = &mut self.run else { return Ok(()) };
        if run.history.is_in_past() {
            run.history.catch_up(&mut run.simulation)?;
            self.show_model()?;
        } else {
            run.play()?;
        }
        let Some(run) = &mut self.run else { return Ok(()) };
        self.links.steer(&mut run.simulation, &mut run.history.log)?;
        self.take_step()?;
        self.run.iter().filter(|run| run.has_values).for_each(|run| self.links.stepped(&run.simulation));
        Ok(())
    }

    fn take_step(&mut self) -> Result<(), Error> {
        let Some(run) = &mut self.run else { return Ok(()) };
        run.simulation.step()?;
        run.has_values = true;
        if self.waiting.len() >= MOST_WAITING {
            let oldest = self.waiting.iter().position(|update| matches!(update, Update::Stepped(_)));
            oldest.map(|oldest| self.waiting.remove(oldest));
        }
        let focus = authoring::member_index(&run.shown, &self.focus).unwrap_or(0);
        self.waiting.push_back(Update::Stepped(run.sampler.sample(&run.simulation, focus)));
        run.history.stepped(&mut run.simulation)?;
        self.show_model()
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
            let age =
                |started: u64| run.simulation.steps_taken().saturating_sub(started) as f64 * live.step_size();
            let sound = run
                .sound
                .filter(|_| !run.history.is_in_past())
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
