//! Imports and runs a sketch.

use std::collections::BTreeMap;

use reflexa_import::{Import, Imported};
use reflexa_runtime::{Error, Model, Setup, Simulation};

use crate::sketch::Sketch;

pub fn plain() -> Import {
    Import { model: "nowhere/m.slx".into(), ..Import::default() }
}

/// The classic and the newest format must give the same files.
pub fn import_with(import: &Import, sketch: &Sketch) -> Imported {
    let imported = import.convert(&sketch.slx()).unwrap();
    assert_eq!(imported.files, import.convert(sketch.mdl().as_bytes()).unwrap().files);
    imported
}

pub fn import(sketch: &Sketch) -> Imported {
    import_with(&plain(), sketch)
}

pub fn setup(imported: &Imported) -> Setup {
    let top = Setup::new(&imported.files[0].0);
    imported.files.iter().fold(top, |setup, (name, text)| setup.text(name, text))
}

pub fn load(imported: &Imported) -> Result<Model, Error> {
    setup(imported).load()
}

/// Each column, and `time`.
pub struct Trace(BTreeMap<String, Vec<f64>>);

impl Trace {
    pub fn of_model(model: &Model) -> Self {
        let mut simulation = Simulation::new(model).unwrap();
        let names: Vec<String> = simulation.columns().map(str::to_owned).collect();
        let member = model.members().next().unwrap().to_owned();
        let mut columns = BTreeMap::<String, Vec<f64>>::new();
        while !simulation.is_finished() {
            simulation.step().unwrap();
            columns.entry("time".to_owned()).or_default().push(simulation.time());
            for name in &names {
                columns.entry(name.clone()).or_default().push(simulation.value(&member, name).unwrap());
            }
        }
        Self(columns)
    }

    pub fn of(sketch: &Sketch) -> Self {
        let imported = import(sketch);
        assert_eq!(imported.account.tasks.lines(), [""; 0], "{}", imported.files[0].1);
        Self::of_model(&load(&imported).unwrap())
    }

    pub fn column(&self, name: &str) -> &[f64] {
        self.0.get(name).unwrap_or_else(|| panic!("no `{name}` among {:?}", self.0.keys()))
    }

    #[track_caller]
    pub fn starts<T: Into<f64> + Copy>(&self, name: &str, expected: &[T]) {
        let got = &self.column(name)[..expected.len()];
        let is_close = got.iter().zip(expected).all(|(got, &expected)| (got - expected.into()).abs() < 1e-9);
        assert!(is_close, "`{name}` is {got:?}");
    }

    #[track_caller]
    pub fn follows(&self, name: &str, tolerance: f64, expected: impl Fn(f64) -> f64) {
        for (&time, &got) in self.column("time").iter().zip(self.column(name)) {
            assert!(
                (got - expected(time)).abs() <= tolerance,
                "`{name}` is {got} at {time} s, not {}",
                expected(time)
            );
        }
    }
}

/// A block that is fed by `t`, the time, by `u`, which is `t - 2`, or by `v`, which is `[1 2 3]`.
fn fed(block: &str) -> Sketch {
    Sketch::discrete(&format!(
        "t: Clock\nu: Bias; Bias=-2 <- t\nv: Constant; Value=[1 2 3]\none: Constant\n{}\ny: Outport <- b",
        if block.contains("b: ") { block.to_owned() } else { format!("b: {block}") }
    ))
}

#[track_caller]
pub fn check<T: Into<f64> + Copy>(block: &str, expected: &[T]) {
    Trace::of(&fed(block)).starts("y", expected);
}

#[track_caller]
pub fn check_account(imported: &Imported, expected: &str) {
    assert!(imported.account.to_string().contains(expected), "{}", imported.account);
}

#[track_caller]
pub fn check_said(block: &str, expected: &str) {
    check_account(&import(&fed(block)), expected);
}
