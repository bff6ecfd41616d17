//! The thread that runs the simulation. It never waits for the window.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError};
use reflexa_links::{Links, Mapping};
use reflexa_runtime::realtime::Pacer;
use reflexa_runtime::replay::{History, Recording, Revision};
use reflexa_runtime::{Change, Error, Model, Setup};

use super::live::{Event, Live, Update, Why};
use super::order::Order;
use super::run::Run;
use super::sampler::{Interest, probed_columns};
use crate::lookup::{member_name, renamed_probe};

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
    mapping: Arc<Mapping>,
    pacer: Pacer,
    speed: f64,
    models: u64,
    is_paused: bool,
    /// The step that a paused run is hurrying to.
    goal: Option<u64>,
    interest: Interest,
    focus: String,
    waiting: VecDeque<Update>,
    start: Instant,
    /// When they were last read; `None` if they must be now.
    scene_read: Option<Instant>,
    members_read: Option<Instant>,
}

impl Runner {
    pub fn new(live: Arc<Mutex<Live>>, mapping: Arc<Mapping>) -> Self {
        Self {
            live,
            run: None,
            links: Links::default(),
            mapping,
            pacer: Pacer::new(1.0, Duration::ZERO),
            speed: 1.0,
            models: 0,
            is_paused: false,
            goal: None,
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
        if self.goal.is_some() {
            // The scopes must get every step.
            let is_ahead = self.waiting.len() > MOST_WAITING / 2;
            return Some(Instant::now() + if is_ahead { 10 * RETRY } else { Duration::ZERO });
        }
        self.start.checked_add(self.pacer.due()?)
    }

    fn step_on_time(&mut self) -> Result<(), Error> {
        if let Some(goal) = self.goal.take() {
            return self.hurry(goal);
        }
        let started = self.start.elapsed();
        let outcome = self.step();
        self.pacer.stepped(started, self.start.elapsed());
        if outcome.is_err() {
            self.pacer.set_paused(true, started);
        }
        outcome
    }

    fn hurry(&mut self, goal: u64) -> Result<(), Error> {
        if self.run.as_ref().is_some_and(|run| run.simulation.steps_taken() <= goal) {
            self.goal = Some(goal);
            self.step().inspect_err(|_| self.goal = None)?;
        } else {
            self.scene_read = None;
            self.members_read = None;
        }
        Ok(())
    }

    /// Of a drag along the time, only where it has got to matters.
    fn seek_latest(&mut self, mut step: u64, orders: &Receiver<Order>) -> Result<(), Error> {
        self.goal = None;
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
        if order.steers() || matches!(order, Order::Pause(_) | Order::Explain(_)) {
            self.goal = None;
        }
        if order.steers() {
            self.fork()?;
        }
        match (order, &mut self.run) {
            (Order::Load { model, revision, afresh: false }, Some(run)) if run.is_at_the_start() => {
                // Step 0 is taken again, or what is built here would have no value for it.
                let changes = std::mem::take(&mut run.first_changes);
                self.rename_probes(&model, &revision);
                self.begin(&model, revision.setup, None)?;
                for change in changes {
                    // The edit may have removed what it names.
                    _ = self.obey(Order::Apply(change));
                }
            }
            (Order::Load { model, revision, afresh: false }, Some(run)) if run.can_go_on_as(&model) => {
                self.revise(*model, *revision)?;
            }
            (Order::Load { model, revision, .. }, _) => self.begin(&model, revision.setup, None)?,
            (Order::Reset(change), Some(run)) => {
                let setup = run.history.log().latest().clone();
                let model = if run.history.is_in_past() { setup.load()? } else { run.shown.clone() };
                self.begin(&model, setup, change)?;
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
                run.has_links = true;
                self.links.add(link, run.history.log_mut(), run.simulation.steps_taken());
            }
            (Order::Mapping(mapping), run) => {
                if let Some(run) = run {
                    run.use_mapping(mapping.clone());
                }
                self.mapping = mapping;
            }
            (Order::Seek(step), _) => self.seek(step)?,
            (Order::Hurry(step), _) => {
                self.pause(true);
                self.goal = Some(step);
            }
            (Order::Replay(recording), _) => self.replay(*recording)?,
            (Order::Explain(event), _) => self.explain(event)?,
            (_, None) => {}
        }
        Ok(())
    }

    fn begin(&mut self, model: &Model, setup: Setup, change: Option<Change>) -> Result<(), Error> {
        let mut run = Run::new(model, setup, &self.interest, self.mapping.clone())?;
        let applied = change.map_or(Ok(()), |change| run.apply(change));
        self.install(run)?;
        applied
    }

    fn replay(&mut self, recording: Recording) -> Result<(), Error> {
        let start = recording.log.start().clone();
        let mut run = Run::new(&start.load()?, start, &self.interest, self.mapping.clone())?;
        run.history = History::replaying(recording.log, recording.steps, &run.simulation);
        self.is_paused = true;
        self.install(run)?;
        self.goal = recording.steps.checked_sub(1);
        Ok(())
    }

    fn install(&mut self, run: Run) -> Result<(), Error> {
        let model = run.shown.clone();
        self.run = Some(run);
        self.goal = None;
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

    /// Gives the old and the new name of each column.
    fn rename_probes(&mut self, edited: &Model, revision: &Revision) -> Vec<(String, String)> {
        let mut renamed = Vec::new();
        let Some(run) = &self.run else { return renamed };
        for probe in &mut self.interest.probes {
            let old = probed_columns(run.simulation.model(), probe);
            *probe = renamed_probe(probe, revision, edited);
            let pairs = old.into_iter().zip(probed_columns(edited, probe));
            renamed.extend(pairs.map(|(old, new)| (old.name().to_owned(), new.name().to_owned())));
        }
        renamed
    }

    fn revise(&mut self, model: Model, revision: Revision) -> Result<(), Error> {
        let renamed = self.rename_probes(&model, &revision);
        let Some(run) = &mut self.run else { return Ok(()) };
        run.history.log_mut().revise(&mut run.simulation, &model, revision)?;
        run.shown = model.clone();
        self.waiting.push_back(Update::Edited(model, renamed));
        self.members_read = None;
        self.pacer.set_paused(self.is_paused, self.start.elapsed());
        run.watch(&self.interest)?;
        self.preview();
        Ok(())
    }

    /// A paused run that has been edited shows what its next step would give.
    fn preview(&mut self) {
        if let Some(run) = self.run.as_mut().filter(|run| self.is_paused && !run.has_values) {
            run.preview();
            self.waiting.push_back(Update::Previewed(run.sample(&self.focus)));
        }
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
        run.watch(&self.interest)?;
        self.preview();
        Ok(())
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
        self.preview();
    }

    fn explain(&mut self, event: Event) -> Result<(), Error> {
        let Some(run) = &mut self.run else { return Ok(()) };
        let member = member_name(&run.shown, event.member).to_owned();
        let explanation = run.history.explain(&mut run.simulation, event.step, &member, &event.block);
        // The actors have not followed that journey.
        run.history.seek(&mut run.simulation, 0)?;
        run.staging.restore(Vec::new());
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
        run.seek(step)?;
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
        run.listen_to(&self.links);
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
        let mut outcome = run.step();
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
            self.goal = None;
            self.waiting.extend([Update::Halted, Update::Failed(error.sentence())]);
        }
        self.show_model()?;
        // The last step of the past can be followed by an edit.
        self.preview();
        Ok(())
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
        let Some(run) = &mut self.run else {
            *live = Live { failure: live.failure.take(), runs: live.runs, ..Live::default() };
            self.scene_read = Some(Instant::now());
            return;
        };
        let present = &mut live.present;
        if self.members_read.is_none_or(|read| read.elapsed() >= MEMBERS_EVERY) {
            self.members_read = Some(Instant::now());
            present.members = (0..).map_while(|member| run.simulation.member_state(member)).collect();
        }
        if self.scene_read.is_none_or(|read| read.elapsed() >= SCENE_EVERY) {
            let is_urgent = self.scene_read.replace(Instant::now()).is_none();
            present.sound = run.sounding();
            present.timing = self.pacer.timing();
            present.soundtrack.clone_from(&run.soundtrack);
            present.played.clone_from(&run.played);
            if let Some(scene) = run.take_scene(is_urgent) {
                present.scene = Arc::new(scene);
            }
        }
    }
}
