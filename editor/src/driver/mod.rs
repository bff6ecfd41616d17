//! Keeps a simulation running on the latest diagram that compiles, all off the window's thread.

mod checkpoints;
pub mod linking;
pub mod live;
mod order;
mod run;
mod runner;
pub mod sampler;
pub mod sound;
pub mod track;

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use crossbeam_channel::{Receiver, Sender, TrySendError, bounded};
use linking::Linking;
use live::Live;
pub use order::Order;
use reflexa_drafting::document::workspace::{Renames, Workspace};
use reflexa_links::Mapping;
use reflexa_runtime::replay::Revision;
use reflexa_runtime::{Error, Model, Problem, Variant};
use runner::Runner;
use sampler::Interest;

const QUEUED_ORDERS: usize = 256;

struct Compiled {
    revision: Revision,
    outcome: Result<Model, Error>,
}

pub struct Driver {
    pub live: Arc<Mutex<Live>>,
    orders: Sender<Order>,
    /// Orders that found the queue full.
    unsent: VecDeque<Order>,
    /// The revision of the workspace that was last sent to be compiled.
    revision: Option<u64>,
    compiling: Option<Receiver<Compiled>>,
    /// What was renamed since the running model.
    renames: Renames,
    starts_afresh: bool,
    /// For the run that then begins.
    first_order: Option<Order>,
    /// A run of a sweep, with its description, whose levels are laid over the diagram.
    pub variant: Option<(String, Variant)>,
    /// How many models were handed to the run.
    models: u64,
    /// Seconds over which the next edit's parameters fade in.
    pub fade: f64,
    pub problems: Vec<Problem>,
    pub is_paused: bool,
    pub speed: f64,
    pub linking: Linking,
    /// What actions become on the stage.
    pub mapping: Arc<Mapping>,
    /// The model that was last handed to the run.
    pub model: Option<Model>,
    interest: Interest,
    focus: String,
}

impl Driver {
    pub fn start() -> Result<Self, Error> {
        let mapping = Arc::new(Mapping::open(None)?);
        let live = Arc::new(Mutex::new(Live::default()));
        let (orders, inbox) = bounded(QUEUED_ORDERS);
        let runner = Runner::new(live.clone(), mapping.clone());
        std::thread::spawn(move || runner.run(&inbox));
        Ok(Self {
            mapping,
            live,
            orders,
            unsent: VecDeque::new(),
            revision: None,
            compiling: None,
            renames: Renames::new(),
            starts_afresh: true,
            first_order: None,
            variant: None,
            models: 0,
            fade: 0.0,
            problems: Vec::new(),
            is_paused: false,
            speed: 1.0,
            linking: Linking::default(),
            model: None,
            interest: Interest::default(),
            focus: String::new(),
        })
    }

    /// With no path, the bundled one. It is for the stage, and for the links that are opened from now on.
    pub fn use_mapping(&mut self, path: Option<PathBuf>) -> Result<(), Error> {
        self.mapping = Arc::new(Mapping::open(path.as_deref())?);
        self.linking.settings.mapping = path;
        self.order(Order::Mapping(self.mapping.clone()));
        Ok(())
    }

    pub fn order(&mut self, order: Order) {
        match order {
            Order::Pause(is_paused) => self.is_paused = is_paused,
            Order::Seek(_) | Order::Hurry(_) | Order::Replay(_) | Order::Explain(_) => self.is_paused = true,
            Order::Speed(speed) => self.speed = speed,
            _ => {}
        }
        self.unsent.push_back(order);
        self.flush();
    }

    fn flush(&mut self) {
        while let Some(order) = self.unsent.pop_front() {
            if let Err(TrySendError::Full(order)) = self.orders.try_send(order) {
                return self.unsent.push_front(order);
            }
        }
    }

    /// Starts a new run of the diagram as it is now.
    pub fn restart(&mut self, first_order: Option<Order>) {
        self.revision = None;
        self.compiling = None;
        self.starts_afresh = true;
        self.first_order = first_order;
    }

    /// Forgets the run, for another diagram.
    pub fn close(&mut self) {
        self.restart(None);
        self.variant = None;
        self.model = None;
        self.renames.clear();
        self.problems.clear();
        self.order(Order::Unload);
    }

    pub fn look_at(&mut self, interest: Interest, focus: &str) {
        if interest != self.interest {
            self.interest = interest.clone();
            self.order(Order::Watch(interest));
        }
        if focus != self.focus {
            focus.clone_into(&mut self.focus);
            self.order(Order::Focus(focus.to_owned()));
        }
    }

    /// Whether the problems are those of the workspace as it is.
    pub fn is_up_to_date(&self, workspace: &Workspace) -> bool {
        self.compiling.is_none() && self.revision == Some(workspace.revision)
    }

    /// Whether the run has caught up with the workspace, as far as that compiles.
    pub fn is_running(&self, workspace: &Workspace, live: &Live) -> bool {
        self.is_up_to_date(workspace) && live.models == self.models && live.model.is_some()
    }

    /// Hands a compiled model to the run, and starts to compile a changed workspace.
    /// Gives the edit that took effect, if one did.
    pub fn follow(&mut self, workspace: &mut Workspace, wake: &egui::Context) -> Option<(Model, Revision)> {
        self.flush();
        let loaded = self.take_compiled();
        if self.compiling.is_none() && self.revision != Some(workspace.revision) {
            self.compile(workspace, wake.clone());
        }
        // A link must reach the run after the model that it was opened for.
        if let Some(model) = &self.model
            && self.unsent.is_empty()
        {
            self.linking.open_waiting(model, &self.orders);
        }
        loaded
    }

    fn take_compiled(&mut self) -> Option<(Model, Revision)> {
        let Compiled { revision, outcome } = self.compiling.as_ref()?.try_recv().ok()?;
        self.compiling = None;
        let model = match outcome {
            Ok(model) => model,
            Err(error) => {
                self.problems = error.problems().to_vec();
                return None;
            }
        };
        self.problems = model.warnings().to_vec();
        self.renames.clear();
        self.models += 1;
        self.model = Some(model.clone());
        let afresh = std::mem::take(&mut self.starts_afresh);
        self.order(Order::Load {
            model: Box::new(model.clone()),
            revision: Box::new(revision.clone()),
            afresh,
        });
        if let Some(order) = self.first_order.take() {
            self.order(order);
        }
        Some((model, revision))
    }

    fn compile(&mut self, workspace: &mut Workspace, wake: egui::Context) {
        self.revision = Some(workspace.revision);
        self.renames.append(&mut workspace.renames);
        let mut revision = Revision::new(match &self.variant {
            Some((_, variant)) => variant.applied_to(workspace.setup()),
            None => workspace.setup(),
        });
        revision.renamed = self.renames.clone();
        revision.fade = std::mem::take(&mut self.fade);
        let (done, compiling) = bounded(1);
        std::thread::spawn(move || {
            let outcome = revision.setup.load();
            // Nobody listens if another diagram has been opened meanwhile.
            _ = done.send(Compiled { revision, outcome });
            wake.request_repaint();
        });
        self.compiling = Some(compiling);
    }
}
