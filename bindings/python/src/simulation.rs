//! A run that Python steps. Its methods are called in tight loops, so they have no wrappers in Python.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use numpy::{
    AllowTypeChange, PyArray1, PyArrayLikeDyn, PyArrayMethods, PyReadonlyArray1, PyUntypedArray,
    PyUntypedArrayMethods,
};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFloat};
use reflexa_links::Session;
use reflexa_runtime::{Change, Error, OwnedAction, Snapshot, Variable};

use crate::model::Model;
use crate::{ReflexaWarning, problem};

/// Letting go of Python's lock takes longer than a step for fewer.
const MOST_MEMBERS_WITH_THE_LOCK: usize = 64;
/// How often a long run looks for Ctrl-C.
const STRETCH: Duration = Duration::from_millis(50);

#[derive(Default)]
struct Known(HashMap<String, Variable>);

impl Known {
    fn get(&mut self, name: &str, find: impl FnOnce() -> Result<Variable, Error>) -> PyResult<&Variable> {
        if !self.0.contains_key(name) {
            self.0.insert(name.to_owned(), find().map_err(problem)?);
        }
        Ok(&self.0[name])
    }
}

#[pyclass(subclass, module = "reflexa._native")]
pub struct Simulation {
    session: Session,
    read: Known,
    inputs: Known,
    params: Known,
    actions: Vec<OwnedAction>,
}

/// As NumPy prints it.
fn shape_text(shape: &[usize]) -> String {
    let sizes: Vec<String> = shape.iter().map(usize::to_string).collect();
    format!("({}{})", sizes.join(", "), if shape.len() == 1 { "," } else { "" })
}

fn row_shape(variable: &Variable) -> Vec<usize> {
    match (variable.matrix_columns(), variable.width()) {
        (Some(columns), width) => vec![width / columns, columns],
        (None, 1) => Vec::new(),
        (None, width) => vec![width],
    }
}

fn set(session: &mut Session, variable: &Variable, given: &Bound<PyAny>) -> PyResult<()> {
    let simulation = &mut session.simulation;
    if let Ok(number) = given.cast::<PyFloat>() {
        return simulation.set(variable, &[number.value()]).map_err(problem);
    }
    if given.is_none() {
        return Err(problem(format!("`{}` takes numbers, not None", variable.name())));
    }
    let mut given = given.clone();
    if !given.is_instance_of::<PyUntypedArray>() && given.hasattr("keys")? {
        let members = Vec::from_iter(simulation.model().members());
        given = given.py().import("reflexa._values")?.call_method1("by_member", (given, members))?;
    }
    let array: PyArrayLikeDyn<f64, AllowTypeChange> = given.extract()?;
    let members = simulation.model().members().len();
    let row = row_shape(variable);
    let shape = array.shape();
    let has_a_row_for_each = shape
        .split_first()
        .is_some_and(|(&rows, rest)| rows == members && (rest == row || rest == [variable.width()]));
    if !(shape.is_empty() || shape == row || has_a_row_for_each) {
        let for_all = if row.is_empty() { "one number".to_owned() } else { shape_text(&row) };
        let for_each = shape_text(&[&[members], &row[..]].concat());
        let name = variable.name();
        let given = shape_text(shape);
        return Err(problem(format!(
            "`{name}` takes the shape {for_each}, or {for_all} for everyone, not {given}"
        )));
    }
    match array.as_slice().ok().filter(|_| array.is_c_contiguous()) {
        Some(numbers) => simulation.set(variable, numbers),
        None => simulation.set(variable, &Vec::from_iter(array.as_array().iter().copied())),
    }
    .map_err(problem)
}

impl Simulation {
    /// Gives how many are left once the time is up.
    fn take_steps(&mut self, mut left: u64, until: Option<Instant>) -> Result<u64, Error> {
        while left > 0 {
            let outcome = self.session.step();
            self.actions.extend(self.session.simulation.actions().map(OwnedAction::from));
            outcome?;
            left -= 1;
            if left.is_multiple_of(8) && until.is_some_and(|until| Instant::now() > until) {
                break;
            }
        }
        Ok(left)
    }
}

#[pymethods]
impl Simulation {
    #[new]
    fn new(model: &Model, threads: usize) -> PyResult<Self> {
        let mut session = Session::new(&model.model).map_err(problem)?;
        session.simulation.set_threads(threads);
        Ok(Self {
            session,
            read: Known::default(),
            inputs: Known::default(),
            params: Known::default(),
            actions: Vec::new(),
        })
    }

    /// Takes a step, or several. A long run lets other threads work, and heeds Ctrl-C.
    #[pyo3(signature = (steps = 1))]
    fn step(&mut self, python: Python, steps: u64) -> PyResult<()> {
        self.actions.clear();
        if steps == 1 && self.session.simulation.model().members().len() <= MOST_MEMBERS_WITH_THE_LOCK {
            return self.take_steps(1, None).map(drop).map_err(problem);
        }
        let mut left = steps;
        while left > 0 {
            left =
                python.detach(|| self.take_steps(left, Some(Instant::now() + STRETCH))).map_err(problem)?;
            python.check_signals()?;
        }
        Ok(())
    }

    /// Computes the signals of the coming step from the inputs as they are, and leaves the state where it is.
    fn preview(&mut self) -> PyResult<()> {
        self.session.simulation.preview().map_err(problem)
    }

    /// Sets an input from the next step on: one value for everyone, or a row for each member.
    fn set_input(&mut self, name: &str, value: &Bound<PyAny>) -> PyResult<()> {
        let input = self.inputs.get(name, || self.session.simulation.model().input(name))?;
        set(&mut self.session, input, value)
    }

    /// Sets a param, over the members' sets: one value for everyone, or a row for each member.
    fn set_param(&mut self, name: &str, value: &Bound<PyAny>) -> PyResult<()> {
        let param = self.params.get(name, || self.session.simulation.model().param(name))?;
        set(&mut self.session, param, value)
    }

    fn __getitem__<'py>(&mut self, python: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
        let variable = self.read.get(name, || self.session.variable(name))?;
        let members = self.session.simulation.model().members().len();
        let mut values = vec![0.0; members * variable.width()];
        self.session.read(variable, &mut values).map_err(problem)?;
        let array = PyArray1::from_slice(python, &values);
        match &row_shape(variable)[..] {
            [] => Ok(array.into_any()),
            row => Ok(array.reshape([&[members], row].concat())?.into_any()),
        }
    }

    /// The time of the last step, in seconds.
    #[getter]
    fn time(&self) -> f64 {
        self.session.simulation.time()
    }

    /// How many steps have been taken.
    #[getter]
    fn steps_taken(&self) -> u64 {
        self.session.simulation.steps_taken()
    }

    /// Whether the duration is over, or a block has stopped the run. Stepping may go on all the same.
    #[getter]
    fn finished(&self) -> bool {
        self.session.simulation.is_finished()
    }

    /// The talk ends once the samples that are waiting have been heard.
    fn end_talk(&mut self) {
        self.session.end_talk();
    }

    /// The run's state, for `restore`. It has no talk that is waiting.
    fn snapshot(&self) -> Vec<u8> {
        self.session.simulation.snapshot().to_bytes()
    }

    /// Goes to a snapshot of a run of the same diagram, cast, inputs and seed.
    fn restore(&mut self, snapshot: &[u8]) -> PyResult<()> {
        let snapshot = Snapshot::from_bytes(self.session.simulation.model(), snapshot).map_err(problem)?;
        self.session.restore(&snapshot);
        self.actions.clear();
        Ok(())
    }

    fn _names_read(&self) -> Vec<&String> {
        self.read.0.keys().collect()
    }

    fn _swap(
        &mut self,
        python: Python,
        members: Option<Vec<String>>,
        sets: Vec<String>,
        fade: f64,
    ) -> PyResult<()> {
        let change = members.map_or_else(Change::for_all, Change::for_members).sets(sets).fade(fade);
        for warning in self.session.simulation.apply(&change).map_err(problem)? {
            let category = python.get_type::<ReflexaWarning>();
            python.import("warnings")?.call_method1("warn", (warning.render(false), category, 2))?;
        }
        Ok(())
    }

    fn _hear(
        &mut self,
        python: Python,
        samples: PyReadonlyArray1<f32>,
        rate: u32,
        channels: usize,
    ) -> PyResult<()> {
        let samples = samples.as_array().to_vec();
        python.detach(|| self.session.hear(&samples, rate, channels)).map_err(problem)
    }

    /// Each as its time, member, name, block and details.
    fn _actions<'py>(&self, python: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let mut rows = Vec::new();
        for action in self.actions.iter().map(OwnedAction::get) {
            let details = PyDict::new(python);
            for (name, word) in action.words() {
                details.set_item(name, word)?;
            }
            for (name, values) in action.values() {
                match values {
                    [only] => details.set_item(name, only)?,
                    _ => details.set_item(name, values)?,
                }
            }
            let row = (action.time(), action.member(), action.name(), action.block(), details);
            rows.push(row.into_pyobject(python)?.into_any());
        }
        Ok(rows)
    }
}
