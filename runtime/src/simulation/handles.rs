//! Reads and sets variables for the whole audience, through handles.

use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexSet;
use reflexa_blocks::Value;

use super::Simulation;
use super::run::Values;
use crate::cast::assignment;
use crate::cast::tuning::Retune;
use crate::compile::program::Program;
use crate::compile::roles::ABSENT;
use crate::model::variable::Target;
use crate::{Error, Model, Variable};

/// Signals that each step computes although they may be in no trace.
#[derive(Clone)]
pub struct Kept {
    program: Arc<Program>,
    pub values: IndexSet<Value>,
}

impl Kept {
    pub fn new(model: &Model) -> Self {
        Self { program: model.program.clone(), values: IndexSet::new() }
    }

    /// Forgets those of another model, as after an edit.
    pub fn follow(&mut self, model: &Model) {
        if !Arc::ptr_eq(&self.program, &model.program) {
            *self = Self::new(model);
        }
    }

    pub fn add(&mut self, model: &Model, values: impl IntoIterator<Item = Value>) {
        self.follow(model);
        self.values.extend(values);
    }
}

/// The numbers given for a variable: one for everything, one row for everyone, or a row for each member.
#[derive(Clone, Copy)]
struct Given<'a> {
    numbers: &'a [f64],
    width: usize,
}

impl<'a> Given<'a> {
    /// Checks their count.
    fn new(variable: &Variable, numbers: &'a [f64], members: usize) -> Result<Self, Error> {
        let width = variable.width();
        if ![1, width, members * width].contains(&numbers.len()) {
            let message = format!(
                "{} has width {width} for each of {members} members, but is given {} values",
                describe(variable),
                numbers.len()
            );
            let help = format!("give {} for a row each, {width} for everyone, or 1", members * width);
            return Err(Error::new(message).with_help(help));
        }
        Ok(Self { numbers, width })
    }

    fn row(self, member: usize) -> &'a [f64] {
        if self.numbers.len() > self.width {
            &self.numbers[member * self.width..][..self.width]
        } else {
            self.numbers
        }
    }

    fn get(self, member: usize, element: usize) -> f64 {
        let row = self.row(member);
        row[element % row.len()]
    }

    /// Whether the members differ in an element.
    fn varies(self, element: usize) -> bool {
        let mut column = self.numbers.iter().skip(element).step_by(self.width);
        column.any(|number| number.to_bits() != self.get(0, element).to_bits())
    }
}

fn describe(variable: &Variable) -> String {
    let noun = match variable.target {
        Target::Param(_) => "parameter",
        Target::Input(_) => "input",
        Target::Signal(_) => "signal",
    };
    format!("{noun} `{}`", variable.name())
}

impl Simulation {
    /// Makes room for a variable, so that reading and setting it allocate nothing from the next step on.
    ///
    /// A signal that is not watched needs this before it can be [read](Self::read), since a step computes
    /// only what is asked for. An input or a param gets a value of its own for each member now, and not when
    /// they first differ. A signal stays kept until the run [takes over](Self::take_over) another model.
    pub fn keep(&mut self, variable: &Variable) -> Result<(), Error> {
        self.check_owner(variable)?;
        match variable.target {
            Target::Signal(_) => self.kept.add(&self.run.model, variable.all_values()),
            Target::Param(_) | Target::Input(_) => self.run.let_vary(variable.all_values(), self.machine)?,
        }
        Ok(())
    }

    /// Fills `values` with a row of [`width`](Variable::width) numbers for each member. It allocates nothing.
    ///
    /// A signal has its value in the last step or [preview](Self::preview), and must be watched or
    /// [kept](Self::keep). A param or an input has the value that it holds now.
    /// A member whose diagram lacks the variable has a NaN that [`is_absent`](crate::is_absent).
    pub fn read(&self, variable: &Variable, values: &mut [f64]) -> Result<(), Error> {
        self.read_members(variable, self.run.model.cast.everyone(), values)
    }

    /// As [`read`](Self::read), for the members with these indices.
    pub fn read_members(
        &self,
        variable: &Variable,
        members: Range<usize>,
        values: &mut [f64],
    ) -> Result<(), Error> {
        self.check_owner(variable)?;
        let width = variable.width();
        let count = self.run.tunings.len();
        if members.end > count {
            return Err(Error::new(format!(
                "there is no member {} among {count}, counting from 0",
                members.end - 1
            )));
        }
        if values.len() != members.len() * width {
            return Err(Error::new(format!(
                "{} has width {width} for each of {} members, but there is room for {} values",
                describe(variable),
                members.len(),
                values.len()
            )));
        }
        let place = |member: usize, element: usize| (member - members.start) * width + element;
        let memory = &self.run.memory;
        if let Target::Signal(signal) = &variable.target {
            for (element, &value) in signal.iter().enumerate() {
                let put = |member, number| values[place(member, element)] = number;
                if !self.run.read_signal(value, members.clone(), put) {
                    return Err(self.not_computed(variable));
                }
            }
            return Ok(());
        }
        values.fill(ABSENT);
        for member in members.clone() {
            let own = variable.values(self.run.model.role_of(member)).unwrap_or_default();
            for (element, &value) in own.iter().enumerate() {
                values[place(member, element)] = memory.read(memory.plan().home(value), member);
            }
        }
        Ok(())
    }

    /// Sets an input or a param from the next step on. After an error nothing has changed.
    ///
    /// `values` has a row of [`width`](Variable::width) numbers for each member, or one row for everyone, or
    /// one number for everything. A param is set over all its other values, as by
    /// [`Change::param`](super::Change::param), for the members whose diagram has it. Setting an input
    /// allocates nothing, except the first time that members differ in one that was not [kept](Self::keep).
    pub fn set(&mut self, variable: &Variable, values: &[f64]) -> Result<(), Error> {
        self.check_owner(variable)?;
        let given = Given::new(variable, values, self.run.tunings.len())?;
        match &variable.target {
            Target::Input(_) => self.set_input_rows(variable, given),
            Target::Param(by_role) => self.set_param_rows(by_role, given),
            Target::Signal(_) => {
                let error = Error::new(format!("{} is computed, so it cannot be set", describe(variable)));
                Err(error.with_help(
                    "look up an input with `Model::input`, or a param with `Model::param`".to_owned(),
                ))
            }
        }
    }

    fn set_input_rows(&mut self, input: &Variable, given: Given) -> Result<(), Error> {
        for &number in given.numbers {
            // The words for an error are made only where there may be one.
            if !(input.min()..=input.max()).contains(&number) {
                input.limits.check(&describe(input), number)?;
            }
        }
        let differing = input.all_values().enumerate().filter(|&(element, _)| given.varies(element));
        self.run.let_vary(differing.map(|(_, value)| value), self.machine)?;
        for (element, value) in input.all_values().enumerate() {
            let home = self.run.memory.plan().home(value);
            self.run.memory.write_each(home, |member| given.get(member, element));
        }
        Ok(())
    }

    fn set_param_rows(&mut self, by_role: &[Option<Range<usize>>], given: Given) -> Result<(), Error> {
        let model = &self.run.model;
        let mut retunes: Vec<Retune> = Vec::new();
        for member in model.cast.everyone() {
            let Some(elements) = by_role[model.role_of(member)].clone() else { continue };
            let params = assignment::fixed(&model.program.params, elements, given.row(member))?;
            // Neighbours with the same values go together, so that what all share stays shared.
            let bits = |member: usize| given.row(member).iter().map(|number| number.to_bits());
            match retunes.last_mut() {
                Some(last)
                    if last.members[0].end == member
                        && model.role_of(member - 1) == model.role_of(member)
                        && bits(member - 1).eq(bits(member)) =>
                {
                    last.members[0].end += 1;
                }
                _ => {
                    let members = std::iter::once(member..member + 1).collect();
                    retunes.push(Retune { members, params, ..Retune::default() });
                }
            }
        }
        self.run.retune(&retunes, self.machine)
    }

    /// One member's value in the last step, of a signal that was kept for it.
    pub(crate) fn kept_value(&self, value: Value, member: usize) -> f64 {
        self.run.signal(value, member).unwrap_or(f64::NAN)
    }

    fn check_owner(&self, variable: &Variable) -> Result<(), Error> {
        if Arc::ptr_eq(&variable.program, &self.run.model.program) {
            return Ok(());
        }
        let error =
            Error::new(format!("{} belongs to another model than the one that runs", describe(variable)));
        Err(error.with_help("look it up again in `Simulation::model`".to_owned()))
    }

    fn not_computed(&self, signal: &Variable) -> Error {
        let help = if self.run.values == Values::Missing {
            "take a step or a preview first"
        } else {
            "give it to `Simulation::keep`, and then take a step or a preview"
        };
        Error::new(format!("{} has not been computed", describe(signal))).with_help(help.to_owned())
    }
}
