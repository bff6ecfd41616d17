//! What looks at a run as it goes, and writes a file at its end: a report, or a film.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use reflexa_drafting::report::{Report, check_path};
use reflexa_runtime::{Batch, Error, Model, Simulation};
use reflexa_studies::Reception;

use crate::args::RunArgs;
use crate::console::Failure;
#[cfg(feature = "film")]
use crate::film::start as start_film;

#[cfg(not(feature = "film"))]
fn start_film<F>(_: F, _: &RunArgs, _: &Model, _: u64) -> Result<Box<dyn Observer>, Failure> {
    Err("this build cannot film; build it with `--features film`".to_owned().into())
}

pub trait Observer: Send {
    /// Gives the most steps that the run may take until it is observed.
    fn prepare(&mut self, simulation: &mut Simulation) -> Result<u64, Error>;

    fn observe(&mut self, simulation: &Simulation, batch: &Batch) -> Result<(), Error>;

    /// Whether the run can end here.
    fn ends_the_run(&self) -> bool {
        false
    }

    fn write(self: Box<Self>) -> Result<(), Failure>;
}

struct Reporting {
    path: PathBuf,
    reception: Reception,
}

impl Observer for Reporting {
    fn prepare(&mut self, simulation: &mut Simulation) -> Result<u64, Error> {
        self.reception.prepare(simulation)
    }

    fn observe(&mut self, simulation: &Simulation, _: &Batch) -> Result<(), Error> {
        self.reception.observe(simulation)
    }

    fn write(self: Box<Self>) -> Result<(), Failure> {
        Ok(Report::of(&self.reception)?.save(&self.path)?)
    }
}

/// Those that a run has. A paced run has a clone on its own thread.
#[derive(Clone)]
pub struct Observers(Arc<Mutex<Vec<Box<dyn Observer>>>>);

impl Observers {
    /// For a run of so many steps.
    pub fn new(args: &RunArgs, model: &Model, steps: u64) -> Result<Self, Failure> {
        let mut all: Vec<Box<dyn Observer>> = Vec::new();
        if let Some(path) = &args.report {
            check_path(path)?;
            all.push(Box::new(Reporting { path: path.clone(), reception: Reception::new(model)? }));
        }
        if let Some(filming) = &args.filming {
            all.push(start_film(filming, args, model, steps)?);
        }
        Ok(Self(Arc::new(Mutex::new(all))))
    }

    fn all(&self) -> MutexGuard<'_, Vec<Box<dyn Observer>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn prepare(&self, simulation: &mut Simulation) -> Result<u64, Error> {
        self.all().iter_mut().try_fold(u64::MAX, |most, observer| Ok(most.min(observer.prepare(simulation)?)))
    }

    pub fn observe(&self, simulation: &Simulation, batch: &Batch) -> Result<(), Error> {
        self.all().iter_mut().try_for_each(|observer| observer.observe(simulation, batch))
    }

    pub fn end_the_run(&self) -> bool {
        self.all().iter().any(|observer| observer.ends_the_run())
    }

    /// How it went for each: the report first, and then the film.
    pub fn write(&self) -> Vec<Result<(), Failure>> {
        self.all().drain(..).map(Observer::write).collect()
    }
}
