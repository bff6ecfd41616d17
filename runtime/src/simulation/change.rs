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
        let (model, mut problems) = (self.run.model.clone(), Problems::default());
        let Resolved { retune, inputs } = model.resolve(change)?;
        if retune.members != [model.cast.everyone()] {
            self.let_vary(inputs.iter().map(|&(register, _)| register))?;
        }
        if retune.sets.is_some() {
            for (message, help) in
                masked_values(&retune, &mut self.run.tunings.clone(), &model.cast, &model.program.params)
            {
                problems.warning(None, message).help(help);
            }
        }
        if retune.sets.is_some() || !retune.params.is_empty() || !retune.clear.is_empty() {
            self.retune(&retune)?;
        }
        for (register, value) in inputs {
            let slot = self.run.memory.plan().home(register);
            retune
                .members
                .iter()
                .cloned()
                .flatten()
                .for_each(|member| self.run.memory.write(slot, member, value));
        }
        problems.finish()
    }
}

/// A change by the places that its names have in one model.
pub(crate) struct Resolved {
    retune: Retune,
    inputs: Vec<(Value, f64)>,
}

impl Model {
    fn check_input(&self, name: &str, values: &[f64]) -> Result<Range<usize>, Error> {
        let (input, elements) = self.program.inputs.find(name)?;
        let what = || format!("input `{name}`");
        if values.len() != 1 && values.len() != elements.len() {
            spread(&what(), values, elements.len())?;
        }
        if let Some(&odd) = values.iter().find(|value| !(input.limits.min..=input.limits.max).contains(value))
        {
            input.limits.check(&what(), odd)?;
        }
        Ok(elements)
    }

    pub(crate) fn resolve(&self, change: &Change) -> Result<Resolved, Error> {
        let mut problems = Problems::default();
        let (retune, mut inputs) = (self.look_up(change, &mut problems), Vec::new());
        for (name, values) in &change.inputs {
            let elements = problems.check(None, self.check_input(name, values)).unwrap_or_default();
            inputs.extend(
                elements
                    .map(|element| self.program.input_values[element])
                    .zip(values.iter().copied().cycle()),
            );
        }
        problems.finish().map(|_| Resolved { retune, inputs })
    }

    fn look_up(&self, change: &Change, problems: &mut Problems) -> Retune {
        let (cast, program) = (&self.cast, &self.program);
        let members = match &change.members {
            Some(names) => {
                names.iter().filter_map(|name| problems.check(None, cast.roster.find(name))).collect()
            }
            None => vec![cast.everyone()],
        };
        let roles = cast.roles_of(&members, &program.params);
        let find = |name: &str| program.params.find_all(&roles, name).map_err(Error::from);
        let assign = |(name, values): &(String, Vec<f64>)| -> Result<Vec<_>, Error> {
            find(name)?
                .into_iter()
                .map(|elements| assignment::fixed(&program.params, elements, values))
                .collect()
        };
        let fade = problems.check(None, Limits::NOT_NEGATIVE.check("the fade", change.fade));
        Retune {
            members,
            sets: (change.sets.as_ref()).map(|names| {
                names.iter().filter_map(|name| problems.check(None, cast.sets.find(name))).collect()
            }),
            params: change
                .params
                .iter()
                .filter_map(|param| problems.check(None, assign(param)))
                .flatten()
                .flatten()
                .collect(),
            clear: change
                .clear
                .iter()
                .filter_map(|name| problems.check(None, find(name)))
                .flatten()
                .flatten()
                .collect(),
            fade_steps: time::steps(fade.unwrap_or(0.0), program.h),
        }
    }
}
