//! A run as a co-simulation master sees it: at a time, with the outputs of that time.

use std::path::Path;

use reflexa_links::fmu::{self, Causality, Scalar};
use reflexa_links::unseal;
use reflexa_runtime::{Change, Error, Simulation, Snapshot};

pub struct Unit {
    pub simulation: Simulation,
    scalars: Vec<Scalar>,
    /// The master's time at the run's time 0.
    pub start: f64,
    /// Whether the outputs are those of the present state and inputs.
    is_previewed: bool,
}

impl Unit {
    pub fn open(resources: &Path, guid: &str) -> Result<Self, Error> {
        let path = resources.join(fmu::MODEL);
        let model = unseal(&path)?.load()?;
        if std::fs::read(&path).is_ok_and(|sealed| fmu::guid(&sealed) != guid) {
            return Err(Error::new("the unit's description is of another model"));
        }
        Ok(Self {
            simulation: Simulation::new(&model)?,
            scalars: fmu::scalars(&model)?,
            start: 0.0,
            is_previewed: false,
        })
    }

    fn scalar(&self, reference: u32) -> Result<&Scalar, Error> {
        self.scalars
            .get(reference as usize)
            .ok_or_else(|| Error::new(format!("there is no variable {reference}")))
    }

    pub fn get(&mut self, reference: u32) -> Result<f64, Error> {
        if self.scalar(reference)?.causality == Causality::Output && !self.is_previewed {
            self.simulation.preview()?;
            self.is_previewed = true;
        }
        let Scalar { element, member, .. } = self.scalar(reference)?;
        let mut value = [0.0];
        self.simulation.read_members(element, *member..member + 1, &mut value)?;
        Ok(value[0])
    }

    pub fn set(&mut self, reference: u32, value: f64) -> Result<(), Error> {
        let Scalar { name, causality, .. } = self.scalar(reference)?;
        if *causality == Causality::Output {
            return Err(Error::new(format!("`{name}` is an output, so it cannot be set")));
        }
        // Many masters set every param to its start value, which must not shut out the cues' sets.
        if self.get(reference)?.to_bits() == value.to_bits() {
            return Ok(());
        }
        let Scalar { element, member, causality, .. } = self.scalar(reference)?;
        let model = self.simulation.model();
        let aim = match model.member(*member).filter(|_| model.members().len() > 1) {
            Some(member) => Change::for_members([member.name()]),
            None => Change::for_all(),
        };
        let change = match causality {
            Causality::Input => aim.input(element.name(), &[value]),
            Causality::Parameter | Causality::Output => aim.param(element.name(), &[value]),
        };
        self.is_previewed = false;
        self.simulation.apply(&change).map(drop)
    }

    /// The master's time at the step that comes next.
    pub fn time(&self) -> f64 {
        self.start + self.simulation.steps_taken() as f64 * self.simulation.model().step_size()
    }

    /// Takes the steps before the last one that is not after `time`. False if a block has stopped the run.
    pub fn advance_to(&mut self, time: f64) -> Result<bool, Error> {
        if !time.is_finite() {
            return Err(Error::new(format!("cannot step to the time {time}")));
        }
        // A master's time gathers rounding errors.
        let goal = ((time - self.start) / self.simulation.model().step_size() + 1e-4) as u64;
        while self.simulation.steps_taken() < goal && !self.simulation.is_stopped() {
            self.is_previewed = false;
            self.simulation.step()?;
        }
        Ok(!self.simulation.is_stopped())
    }

    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Error> {
        let before = self.simulation.model().clone();
        self.simulation.restore(snapshot);
        self.is_previewed = false;
        // The state of another instance brings that one's model with it.
        if !before.is_same(self.simulation.model()) {
            self.scalars = fmu::scalars(self.simulation.model())?;
        }
        Ok(())
    }

    pub fn reset(&mut self) -> Result<(), Error> {
        self.is_previewed = false;
        self.simulation.reset()
    }
}
