use std::path::PathBuf;

use proptest::test_runner::{Config, RngSeed};
use reflexa_runtime::{Error, Setup, Simulation, Variable};
use tempfile::TempDir;

pub fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// A diagram with steps of 0.1 s.
pub fn diagram(text: &str) -> Setup {
    Setup::from_text(format!("step = 0.1\n{text}"))
}

pub fn start(setup: &Setup) -> Simulation {
    Simulation::new(&setup.load().unwrap()).unwrap()
}

/// Takes some steps, and gives a member's value of a column in each.
pub fn follow(simulation: &mut Simulation, member: &str, column: &str, steps: usize) -> Vec<f64> {
    let step = |_| {
        simulation.step().unwrap();
        simulation.value(member, column).unwrap()
    };
    (0..steps).map(step).collect()
}

/// Takes some steps, and gives the bits of every watched value in them.
pub fn everything(simulation: &mut Simulation, steps: usize) -> Vec<u64> {
    let mut all = Vec::new();
    for _ in 0..steps {
        simulation.step().unwrap();
        for member in simulation.model().members() {
            all.extend(
                simulation.columns().map(|column| simulation.value(member, column).map_or(0, f64::to_bits)),
            );
        }
    }
    all
}

/// Every member's value of a column in the last step.
pub fn across(simulation: &Simulation, column: &str) -> Vec<f64> {
    simulation.model().members().map(|member| simulation.value(member, column).unwrap()).collect()
}

pub fn bits(numbers: &[f64]) -> Vec<u64> {
    numbers.iter().map(|number| number.to_bits()).collect()
}

/// A row for each member.
pub fn read(simulation: &Simulation, variable: &Variable) -> Vec<f64> {
    let mut values = vec![0.0; simulation.model().members().len() * variable.width()];
    simulation.read(variable, &mut values).unwrap();
    values
}

#[track_caller]
pub fn assert_says<T>(result: Result<T, Error>, part: &str) {
    let text = result.err().expect("it should be refused").to_string();
    assert!(text.contains(part), "`{part}` is not in: {text}");
}

pub fn refusal(setup: &Setup) -> Error {
    setup.load().and_then(|model| Simulation::new(&model)).err().expect("it should be refused")
}

#[track_caller]
pub fn assert_close(got: &[f64], expected: &[f64]) {
    let close = got.len() == expected.len() && got.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-12);
    assert!(close, "got {got:?}, expected {expected:?}");
}

pub fn mean_and_variance(samples: &[f64]) -> (f64, f64) {
    let mean = samples.iter().sum::<f64>() / samples.len() as f64;
    (mean, samples.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / (samples.len() - 1) as f64)
}

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn file(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        std::fs::write(&path, contents).unwrap();
        path
    }
}
