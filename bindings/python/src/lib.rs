//! The module `reflexa._native`. What users see is the Python package around it.

#![cfg(feature = "python")]

mod job;
mod model;
mod simulation;

use std::ffi::OsString;
use std::path::PathBuf;

use pyo3::create_exception;
use pyo3::exceptions::{PyUserWarning, PyValueError};
use pyo3::prelude::*;

create_exception!(reflexa, ReflexaError, PyValueError, "A problem, in the words of the `reflexa` command.");
create_exception!(reflexa, ReflexaWarning, PyUserWarning, "Something odd, which did not stop the work.");

fn problem(error: impl ToString) -> PyErr {
    ReflexaError::new_err(error.to_string())
}

/// The `reflexa` command. Gives its exit status.
#[pyfunction]
fn main(python: Python, arguments: Vec<OsString>) -> u8 {
    python.detach(|| reflexa_command::main(arguments))
}

/// Gives the top diagram, and the three lists of the account.
#[pyfunction]
fn import_simulink(
    python: Python,
    model: PathBuf,
    folder: PathBuf,
    workspaces: Vec<PathBuf>,
    params: Vec<(String, String)>,
) -> PyResult<(PathBuf, [Vec<String>; 3])> {
    let import = reflexa_import::Import { model, workspaces, params };
    let (top, account) = python.detach(|| import.write(&folder)).map_err(problem)?;
    Ok((top, [account.carried_over, account.approximations.lines(), account.tasks.lines()]))
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add("ReflexaError", module.py().get_type::<ReflexaError>())?;
    module.add("ReflexaWarning", module.py().get_type::<ReflexaWarning>())?;
    module.add_function(wrap_pyfunction!(main, module)?)?;
    module.add_function(wrap_pyfunction!(import_simulink, module)?)?;
    module.add_function(wrap_pyfunction!(model::read_diagram, module)?)?;
    module.add_function(wrap_pyfunction!(model::save_diagram, module)?)?;
    module.add_function(wrap_pyfunction!(model::draw_diagram, module)?)?;
    module.add_class::<job::Job>()?;
    module.add_class::<model::Model>()?;
    module.add_class::<simulation::Simulation>()
}
