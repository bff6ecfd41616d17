//! Loaded models, and diagrams as text.

use std::ffi::OsString;
use std::path::PathBuf;

use pyo3::prelude::*;
use reflexa_command::Host;
use reflexa_drafting::document::moved_text;
use reflexa_drafting::document::workspace::Workspace;
use reflexa_drafting::picture;
use reflexa_links::{seal, unseal};
use reflexa_runtime::{Setup, Variable};
use reflexa_source::atomic_file::write_file;
use reflexa_source::document::{Address, Document};

use crate::problem;

/// The name, width, default, limits, unit, doc and labels.
type Described = (String, usize, Vec<f64>, f64, f64, String, String, Vec<String>);

#[pyclass(frozen, module = "reflexa._native")]
pub struct Model {
    pub model: reflexa_runtime::Model,
    setup: Setup,
    #[pyo3(get)]
    threads: usize,
    /// All its texts, as they were when it was loaded.
    #[pyo3(get)]
    sealed: Vec<u8>,
}

impl Model {
    fn of(setup: Setup, threads: usize) -> PyResult<Self> {
        let model = setup.load().map_err(problem)?;
        Ok(Self { model, sealed: seal(&setup).map_err(problem)?, setup, threads })
    }
}

fn described(variable: Variable) -> Described {
    (
        variable.short_name().to_owned(),
        variable.width(),
        variable.default().to_vec(),
        variable.min(),
        variable.max(),
        variable.unit().to_owned(),
        variable.doc().to_owned(),
        variable.labels().to_vec(),
    )
}

#[pymethods]
impl Model {
    /// The arguments are those of `reflexa check`.
    #[new]
    fn new(python: Python, arguments: Vec<OsString>, text: Option<String>) -> PyResult<Self> {
        let (setup, threads) = Host::new(text).setup(arguments).map_err(problem)?;
        python.detach(|| Self::of(setup, threads))
    }

    #[staticmethod]
    fn unseal(python: Python, path: PathBuf, threads: usize) -> PyResult<Self> {
        python.detach(|| Self::of(unseal(&path).map_err(problem)?, threads))
    }

    /// The title, the step and the duration.
    fn about(&self) -> (&str, f64, f64) {
        (self.model.title(), self.model.step_size(), self.model.duration())
    }

    fn members(&self) -> Vec<&str> {
        self.model.members().collect()
    }

    fn sets(&self) -> Vec<&str> {
        self.model.sets().collect()
    }

    fn signals(&self) -> Vec<&str> {
        self.model.signal_names().collect()
    }

    fn warnings(&self) -> Vec<String> {
        self.model.warnings().iter().map(|warning| warning.render(false)).collect()
    }

    /// The params, the inputs and the outputs.
    fn variables(&self) -> [Vec<Described>; 3] {
        let model = &self.model;
        [
            model.params().map(described).collect(),
            model.inputs().map(described).collect(),
            model.outputs().map(described).collect(),
        ]
    }

    fn svg(&self) -> String {
        picture::diagram::draw(&Workspace::of_setup(&self.setup)).svg()
    }
}

#[pyfunction]
pub fn read_diagram(path: PathBuf) -> PyResult<String> {
    Ok(Document::open(&Address::new(&path)).map_err(problem)?.text)
}

/// Its links lead from `origin`, and are mended to lead from `path`.
#[pyfunction]
pub fn save_diagram(text: &str, origin: PathBuf, path: PathBuf) -> PyResult<()> {
    let moved = moved_text(text, &Address::new(&origin), &Address::File(path.clone())).map_err(problem)?;
    write_file(&path, moved.as_bytes()).map_err(problem)
}

/// As SVG, whether or not it compiles.
#[pyfunction]
pub fn draw_diagram(text: &str, origin: PathBuf) -> String {
    picture::diagram::draw(&Workspace::of_setup(&Setup::new(&origin).text(&origin, text))).svg()
}
