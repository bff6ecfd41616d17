//! Steering a run from outside.

use std::ops::Range;

use reflexa_blocks::Value;

use super::Simulation;
use crate::cast::assignment::{self, spread};
use crate::cast::cues::masked_values;
use crate::cast::tuning::Retune;
use crate::{Error, Model};
use reflexa_source::formula::literal::Limits;
use reflexa_source::problem::{Problem, Problems};
use reflexa_source::time;

/// A message to a running simulation, which acts between two steps.
///
/// It names everything by text, so the model and the list of these give the run again.
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct Change {
    pub(crate) members: Option<Vec<String>>,
    pub(crate) inputs: Vec<(String, Vec<f64>)>,
    pub(crate) sets: Option<Vec<String>>,
    pub(crate) params: Vec<(String, Vec<f64>)>,
    pub(crate) clear: Vec<String>,
    pub(crate) fade: f64,
}

impl Change {
    /// A change for the whole audience.
    pub fn for_all() -> Self {
        Self::default()
    }

    /// A change for some members or groups.
    pub fn for_members<S: Into<String>>(names: impl IntoIterator<Item = S>) -> Self {
        Self { members: Some(names.into_iter().map(Into::into).collect()), ..Self::default() }
    }

    /// Sets an input, or one element of it such as `source[0]`.
    pub fn input(mut self, name: impl Into<String>, values: &[f64]) -> Self {
        self.inputs.push((name.into(), values.to_vec()));
        self
    }

    /// Replaces the members' sets; later ones win.
    pub fn sets<S: Into<String>>(self, names: impl IntoIterator<Item = S>) -> Self {
        Self { sets: Some(names.into_iter().map(Into::into).collect()), ..self }
    }

    /// Sets a parameter, over all other values.
    pub fn param(mut self, name: impl Into<String>, values: &[f64]) -> Self {
        self.params.push((name.into(), values.to_vec()));
        self
    }

    /// Drops the members' own value of a parameter, so that their sets decide it.
    pub fn clear(mut self, name: impl Into<String>) -> Self {
        self.clear.push(name.into());
        self
    }

    /// Has parameters move to their new values over some seconds.
    pub fn fade(self, seconds: f64) -> Self {
        Self { fade: seconds, ..self }
    }
}

impl Simulation {
    /// Sets an input for everyone, from the next step on. Allocates nothing for an input's whole name.
    pub fn set_input(&mut self, name: &str, values: &[f64]) -> Result<(), Error> {
        let elements = self.run.model.check_input(name, values)?;
        for (element, &value) in elements.zip(values.iter().cycle()) {
            let slot = self.run.memory.plan().home(self.run.model.program.input_values[element]);
            self.run.memory.write_all(slot, value);
        }
        Ok(())
    }

    /// Applies a change from the next step on, and gives any warnings. After an error nothing has changed.
    pub fn apply(&mut self, change: &Change) -> Result<Vec<Problem>, Error> {
        let model = self.run.model.clone();
        let Resolved { retune, inputs } = change.resolve(&model)?;
        if retune.members != [model.cast.everyone()] {
            self.run.let_vary(inputs.iter().map(|&(register, _)| register), self.machine)?;
        }
        let mut warnings = Problems::default();
        if retune.sets.is_some() {
            let outcome = retune.outcome(&self.run.tunings);
            for (message, help) in masked_values(&retune, &outcome, &model.cast, &model.program.params) {
                warnings.warning(None, message).help(help);
            }
        }
        if retune.sets.is_some() || !retune.params.is_empty() || !retune.clear.is_empty() {
            self.run.retune(std::slice::from_ref(&retune), self.machine)?;
        }
        for (register, value) in inputs {
            let slot = self.run.memory.plan().home(register);
            for member in retune.members.iter().cloned().flatten() {
                self.run.memory.write(slot, member, value);
            }
        }
        warnings.finish()
    }
}

/// A change by the places that its names have in one model.
struct Resolved {
    retune: Retune,
    inputs: Vec<(Value, f64)>,
}

impl Model {
    /// The elements that an input's name means, if the values suit them.
    fn check_input(&self, name: &str, values: &[f64]) -> Result<Range<usize>, Error> {
        let (input, elements) = self.program.inputs.find(name)?;
        // The words for an error are made only where there may be one.
        let what = || format!("input `{name}`");
        if values.len() != 1 && values.len() != elements.len() {
            spread(&what(), values, elements.len())?;
        }
        for &value in values {
            if !(input.limits.min..=input.limits.max).contains(&value) {
                input.limits.check(&what(), value)?;
            }
        }
        Ok(elements)
    }
}

impl Change {
    /// Whether the model has all that it names, and takes its values. It needs no simulation, so any thread
    /// can ask.
    pub fn check(&self, model: &Model) -> Result<(), Error> {
        self.resolve(model).map(drop)
    }

    fn resolve(&self, model: &Model) -> Result<Resolved, Error> {
        let mut problems = Problems::default();
        let retune = self.retune(model, &mut problems);
        let mut inputs = Vec::new();
        for (name, values) in &self.inputs {
            let elements = problems.check(None, model.check_input(name, values)).unwrap_or_default();
            let registers = model.program.input_values[elements].iter().copied();
            inputs.extend(registers.zip(values.iter().copied().cycle()));
        }
        problems.finish()?;
        Ok(Resolved { retune, inputs })
    }

    /// What it does to params and sets.
    fn retune(&self, model: &Model, problems: &mut Problems) -> Retune {
        let cast = &model.cast;
        let params = &model.program.params;
        let members: Vec<Range<usize>> = match &self.members {
            Some(names) => {
                names.iter().filter_map(|name| problems.check(None, cast.roster.find(name))).collect()
            }
            None => vec![cast.everyone()],
        };
        let roles = cast.roles_of(&members, params);
        let find = |name: &str| params.find_all(&roles, name).map_err(Error::from);
        let fade = problems.check(None, Limits::NOT_NEGATIVE.check("the fade", self.fade)).unwrap_or(0.0);

        let mut retune =
            Retune { members, fade_steps: time::steps(fade, model.step_size()), ..Retune::default() };
        if let Some(names) = &self.sets {
            retune.sets =
                Some(names.iter().filter_map(|name| problems.check(None, cast.sets.find(name))).collect());
        }
        for (name, values) in &self.params {
            for elements in problems.check(None, find(name)).unwrap_or_default() {
                let assignments = problems.check(None, assignment::fixed(params, elements, values));
                retune.params.extend(assignments.unwrap_or_default());
            }
        }
        for name in &self.clear {
            for elements in problems.check(None, find(name)).unwrap_or_default() {
                retune.clear.extend(elements);
            }
        }
        retune
    }
}
