//! The thread that runs the simulation. It never waits for the window.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError};
use reflexa_links::Links;
use reflexa_runtime::realtime::Pacer;
use reflexa_runtime::replay::Revision;
use reflexa_runtime::{Error, Model, Setup};

use super::live::{Event, Live, Update, Why};
use super::order::Order;
use super::run::Run;
use super::sampler::{Interest, probed_columns};
use crate::lookup::member_name;

/// The steps that wait for a window that has stalled. Older ones become a gap in the scopes.
const MOST_WAITING: usize = 512;
const SCENE_EVERY: Duration = Duration::from_millis(15);
const MEMBERS_EVERY: Duration = Duration::from_millis(250);
/// How soon the window is tried again, if it was busy when there was something to hand over.
const RETRY: Duration = Duration::from_millis(3);
const IDLE: Duration = Duration::from_secs(60);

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
    scene_read: Option<Instant>,
    members_read: Option<Instant>,
}

impl Runner {
    pub fn new(live: Arc<Mutex<Live>>) -> Self {
        Self {
            live,
            run: None,
            links: Links::default(),
            pacer: Pacer::new(1.0, Duration::ZERO),
            speed: 1.0,
            models: 0,
            is_paused: false,
            interest: Interest::default(),
            focus: String::new(),
            waiting: VecDeque::new(),
            start: Instant::now(),
            scene_read: None,
            members_read: None,
        }
    }

    pub fn run(mut self, orders: &Receiver<Order>) {
        loop {
            let due = self.next_step_due();
            let has_news = !self.waiting.is_empty() || self.scene_read.is_none();
            let retry = Instant::now() + if has_news { RETRY } else { IDLE };
            let outcome = match orders.recv_deadline(due.map_or(retry, |due| due.min(retry))) {
                Ok(Order::Seek(step)) => self.seek_latest(step, orders),
                Ok(order) => self.obey(order),
                Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) if due.is_some_and(|due| due <= Instant::now()) => {
                    self.step_on_time()
                }
                Err(RecvTimeoutError::Timeout) => Ok(()),
            };
            if let Err(error) = outcome {
                self.waiting.push_back(Update::Failed(error.sentence()));
            }
            self.publish();
        }
    }

    fn next_step_due(&self) -> Option<Instant> {
        self.run.as_ref()?;
        self.start.checked_add(self.pacer.due()?)
    }

    fn step_on_time(&mut self) -> Result<(), Error> {
        let started = self.start.elapsed();
        let outcome = self.step();
        self.pacer.stepped(started, self.start.elapsed());
        if outcome.is_err() {
            self.pacer.set_paused(true, started);
        }
        outcome
    }

    /// Of a drag along the time, only where it has got to matters.
    fn seek_latest(&mut self, mut step: u64, orders: &Receiver<Order>) -> Result<(), Error> {
        for order in orders.try_iter() {
            if let Order::Seek(later) = order {
                step = later;
            } else {
                let sought = self.seek(step);
                return sought.and(self.obey(order));
            }
        }
        self.seek(step)
    }

    fn obey(&mut self, order: Order) -> Result<(), Error> {
        let now = self.start.elapsed();
        if let Order::Load { .. } = order {
            self.models += 1;
        }
        if order.steers() {
            self.fork()?;
        }
        match (order, &mut self.run) {
            (Order::Load { model, revision, afresh: false }, Some(run)) if run.can_go_on_as(&model) => {
                self.revise(*model, *revision)?;
            }
            (Order::Load { model, revision, .. }, _) => self.begin(&model, revision.setup)?,
            (Order::Reset, Some(run)) => {
                let setup = run.history.log().latest().clone();
                let model = if run.history.is_in_past() { setup.load()? } else { run.shown.clone() };
                self.begin(&model, setup)?;
            }
            (Order::Unload, _) => self.run = None,
            (Order::Apply(change), Some(run)) => run.apply(change)?,
            (Order::Press(press, release, seconds), Some(run)) => run.press(press, release, seconds)?,
            (Order::Play(sound), Some(run)) => run.start_sound(sound),
            (Order::Pause(is_paused), _) => self.pause(is_paused),
            (Order::StepOnce, _) => {
                self.scene_read = None;
                self.members_read = None;
                self.step()?;
            }
            (Order::Speed(speed), _) => {
                self.speed = speed;
                self.pacer.set_speed(speed, now);
            }
            (Order::Watch(interest), _) => self.look_at(interest)?,
            (Order::Focus(member), _) => self.refocus(member),
            (Order::SendLog(reply), Some(run)) => _ = reply.try_send(run.history.log().copy()),
            (Order::Link(link), Some(run)) => {
                self.links.add(link, run.history.log_mut(), run.simulation.steps_taken());
            }
            (Order::Seek(step), _) => self.seek(step)?,
            (Order::Explain(event), _) => self.explain(event)?,
            (_, None) => {}
        }
        Ok(())
    }

    fn begin(&mut self, model: &Model, setup: Setup) -> Result<(), Error> {
        self.run = Some(Run::new(model, setup, &self.interest)?);
        self.waiting = VecDeque::from([Update::Started(model.clone())]);
        self.scene_read = None;
        self.members_read = None;
        // Step 0 at once, so that there is something to see even while paused.
        self.step()?;
        let now = self.start.elapsed();
        self.pacer = Pacer::new(model.step_size(), now);
        self.pacer.set_speed(self.speed, now);
        self.pacer.set_paused(self.is_paused, now);
        Ok(())
    }

    fn revise(&mut self, model: Model, revision: Revision) -> Result<(), Error> {
        let Some(run) = &mut self.run else { return Ok(()) };
        let mut renamed = Vec::new();
        for probe in &mut self.interest.probes {
            for column in probed_columns(run.simulation.model(), probe) {
                renamed.push((column.name().to_owned(), revision.rename(column.name())));
            }
            *probe = revision.rename(probe);
        }
        run.history.log_mut().revise(&mut run.simulation, &model, revision)?;
        run.shown = model.clone();
        self.waiting.push_back(Update::Edited(model, renamed));
        self.members_read = None;
        self.pacer.set_paused(self.is_paused, self.start.elapsed());
        run.watch(&self.interest)
    }

    fn pause(&mut self, is_paused: bool) {
        self.is_paused = is_paused;
        self.scene_read = None;
        self.pacer.set_paused(is_paused, self.start.elapsed());
    }

    fn look_at(&mut self, interest: Interest) -> Result<(), Error> {
        self.interest = interest;
        let Some(run) = &mut self.run else { return Ok(()) };
        if self.is_paused && run.has_values {
            // A paused run shows other signals by taking its last step again.
            let last = run.simulation.steps_taken() - 1;
            return self.seek(last);
        }
        run.watch(&self.interest)
    }

    fn refocus(&mut self, member: String) {
        self.focus = member;
        self.waiting.push_back(Update::Refocused);
        if let Some(run) = &self.run
            && run.has_values
        {
            let mut sample = run.sample(&self.focus);
            sample.events.clear();
            self.waiting.push_back(Update::Stepped(sample));
        }
    }

    fn explain(&mut self, event: Event) -> Result<(), Error> {
        let Some(run) = &mut self.run else { return Ok(()) };
        let member = member_name(&run.shown, event.member).to_owned();
        let explanation = run.history.explain(&mut run.simulation, event.step, &member, &event.block);
        self.seek(event.step)?;
        self.waiting.push_back(Update::Explained(Why { explanation: explanation?, member, event }));
        Ok(())
    }

    /// Going through the past can change the model under the window.
    fn show_model(&mut self) -> Result<(), Error> {
        let Some(run) = &mut self.run else { return Ok(()) };
        if run.shown.is_same(run.simulation.model()) {
            return Ok(());
        }
        run.shown = run.simulation.model().clone();
        self.members_read = None;
        self.waiting.push_back(Update::Edited(run.shown.clone(), Vec::new()));
        run.watch(&self.interest)
    }

    fn seek(&mut self, step: u64) -> Result<(), Error> {
        self.pause(true);
        self.members_read = None;
        let Some(run) = &mut self.run else { return Ok(()) };
        run.history.seek(&mut run.simulation, step)?;
        run.history.catch_up(&mut run.simulation)?;
        self.waiting.push_back(Update::Sought(run.simulation.steps_taken()));
        run.watch(&self.interest)?;
        self.show_model()?;
        self.take_step()
    }

    /// Whatever is changed in the past makes that moment the present.
    fn fork(&mut self) -> Result<(), Error> {
        let Some(run) = &mut self.run else { return Ok(()) };
        if !run.history.is_in_past() {
            return Ok(());
        }
        run.fork()?;
        self.waiting.push_back(Update::Forked(run.simulation.steps_taken()));
        self.show_model()
    }

    /// Steers the run, takes a step, and sends it to the links.
    fn step(&mut self) -> Result<(), Error> {
        if self.links.has_inputs() {
            self.fork()?;
        }
        let Some(run) = &mut self.run else { return Ok(()) };
        if run.history.is_in_past() {
            run.history.catch_up(&mut run.simulation)?;
        } else {
            run.play()?;
        }
        self.links.steer(&mut run.simulation, run.history.log_mut())?;
        self.show_model()?;
        self.take_step()?;
        if let Some(run) = &self.run
            && run.has_values
        {
            self.links.stepped(&run.simulation);
        }
        Ok(())
    }

    fn take_step(&mut self) -> Result<(), Error> {
        let Some(run) = &mut self.run else { return Ok(()) };
        let was_stopped = run.simulation.is_stopped();
        let earlier_steps = run.simulation.steps_taken();
        let mut outcome = run.simulation.step();
        // A step on which an assertion fails is taken, and worth seeing.
        if run.simulation.steps_taken() == earlier_steps {
            return outcome;
        }
        if outcome.is_ok() && run.simulation.is_stopped() && !was_stopped {
            outcome = Err(Error::new(format!("a `stop` block ended the run at {} s", run.simulation.time())));
        }
        run.has_values = true;
        if self.waiting.len() >= MOST_WAITING
            && let Some(oldest) = self.waiting.iter().position(|update| matches!(update, Update::Stepped(_)))
        {
            self.waiting.remove(oldest);
        }
        self.waiting.push_back(Update::Stepped(run.sample(&self.focus)));
        run.history.stepped(&mut run.simulation)?;
        if let Err(error) = outcome {
            self.pause(true);
            self.waiting.extend([Update::Halted, Update::Failed(error.sentence())]);
        }
        self.show_model()
    }

    /// Hands over what is waiting, unless the window is looking at the last lot.
    fn publish(&mut self) {
        let Ok(mut live) = self.live.try_lock() else { return };
        for update in self.waiting.drain(..) {
            if let Update::Started(_) | Update::Edited(..) = update {
                self.scene_read = None;
                self.members_read = None;
            }
            live.take(update);
        }
        live.models = self.models;
        let Some(run) = &self.run else {
            *live = Live { failure: live.failure.take(), ..Live::default() };
            self.scene_read = Some(Instant::now());
            return;
        };
        let present = &mut live.present;
        if self.members_read.is_none_or(|read| read.elapsed() >= MEMBERS_EVERY) {
            self.members_read = Some(Instant::now());
            present.members = (0..).map_while(|member| run.simulation.member_state(member)).collect();
        }
        if self.scene_read.is_none_or(|read| read.elapsed() >= SCENE_EVERY) {
            self.scene_read = Some(Instant::now());
            present.sound = run.sounding();
            present.timing = self.pacer.timing();
            if run.has_values
                && let Ok(scene) = run.sampler.scene.sample(&run.simulation)
            {
                present.scene = scene;
            }
        }
    }
}
