//! Cues that do again what a table of inputs, or the steering of a run, has done. Not part of the API.

mod log;

use indexmap::IndexMap;

pub use self::log::{Transcript, of_log};
use crate::Model;

#[derive(Default)]
pub struct Cue {
    pub at: f64,
    /// `None` for everyone.
    pub members: Option<Vec<String>>,
    pub sets: Option<Vec<String>>,
    pub params: Vec<(String, Vec<f64>)>,
    pub clear: Vec<String>,
    pub fade: f64,
    pub inputs: IndexMap<String, Curve>,
}

#[derive(Default)]
pub struct Curve {
    /// Seconds from the cue, with values.
    pub points: Vec<[f64; 2]>,
    pub is_linear: bool,
}

/// A cue for each group of members who get the same rows of the model's table.
pub fn of_table(model: &Model) -> Vec<Cue> {
    let elements: Vec<_> = model.inputs().flat_map(|input| Vec::from_iter(input.elements())).collect();
    let names: Vec<&str> = model.members().collect();
    let mut cues = Vec::new();
    for (members, series) in model.input_table.by_audience() {
        let members = members.map(|members| members.iter().map(|&index| names[index].to_owned()).collect());
        let mut cue = Cue { members, ..Cue::default() };
        for series in series.into_iter().filter(|series| !series.points.is_empty()) {
            let curve = Curve { points: series.points, is_linear: series.is_linear };
            cue.inputs.insert(elements[series.element].name().to_owned(), curve);
        }
        if !cue.inputs.is_empty() {
            cues.push(cue);
        }
    }
    cues
}
