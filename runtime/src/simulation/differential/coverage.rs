//! Keeps the test honest: notes what the trials have really compiled and compared.
//!
//! It follows only the first member, who always plays the top diagram.

use std::collections::{HashMap, HashSet};

use reflexa_blocks::circuit::channel::Reading;
use reflexa_blocks::circuit::interpreter::Outcome;
use reflexa_blocks::core_blocks;

use super::case::Case;
use super::diagram::{TEMPLATES, TEMPLATES_FILE};
use crate::Model;

#[derive(Default)]
pub struct Coverage {
    templates: HashSet<usize>,
    compiled_types: HashSet<String>,
    /// Those with an output that was compared, and was seen to change.
    lively_types: HashSet<String>,
    /// Each way of listening in which somebody was heard, with whether the radius was finite.
    readings: Vec<(Reading, bool)>,
    mixed_casts: usize,
    numbers: usize,
    zeros: usize,
    non_finite: usize,
    /// In the present trial: the type of each block by its path, and the first finite number in each column.
    types: HashMap<String, String>,
    first_numbers: HashMap<String, f64>,
}

impl Coverage {
    pub fn begin(&mut self, case: &Case, model: &Model) {
        self.templates.extend(case.templates());
        self.types = model.blocks().map(|(path, name)| (path.to_owned(), name.to_owned())).collect();
        self.compiled_types.extend(self.types.values().cloned());
        self.first_numbers.clear();
        if model.program.roles.len() > 1 {
            self.mixed_casts += 1;
        }
    }

    pub fn note_column(&mut self, column: &str, number: f64) {
        let path = column.split(['.', '[']).next().unwrap_or(column);
        let Some(block_type) = self.types.get(path) else { return };
        if crate::compile::roles::is_absent(number) {
            return;
        }
        self.numbers += 1;
        if !number.is_finite() {
            self.non_finite += 1;
            return;
        }
        if number == 0.0 {
            self.zeros += 1;
        }
        let first = *self.first_numbers.entry(column.to_owned()).or_insert(number);
        if number != first {
            self.lively_types.insert(block_type.clone());
        }
    }

    pub fn note_channels(&mut self, model: &Model, outcome: &Outcome) {
        for receiver in &model.program.circuit.receivers {
            // The last number counts who was heard, or tells whether the last of the nearest was found.
            let has_heard = outcome.numbers.get(receiver.heard[receiver.heard.len() - 1]) > 0.0;
            let reading = (receiver.reading, outcome.numbers.get(receiver.radius).is_finite());
            if has_heard && !self.readings.contains(&reading) {
                self.readings.push(reading);
            }
        }
    }

    pub fn assert_complete(&self) {
        for block_type in core_blocks() {
            let name = block_type.name;
            assert!(
                self.compiled_types.contains(name),
                "no `{name}` was drawn; add a line to {TEMPLATES_FILE}"
            );
            let has_outputs = !block_type.outputs.is_empty() || !block_type.further_outputs.is_empty();
            assert!(
                !has_outputs || self.lively_types.contains(name),
                "no output of a `{name}` ever changed; wire it to livelier signals in {TEMPLATES_FILE}"
            );
        }
        for (index, template) in TEMPLATES.iter().enumerate() {
            assert!(self.templates.contains(&index), "this was never drawn: {}", template.fields);
        }
        let gathers = [Reading::Mean, Reading::Weighted, Reading::Sum, Reading::Min, Reading::Max];
        for reading in gathers.into_iter().chain([Reading::Nearest(1), Reading::Nearest(3)]) {
            assert!(self.readings.contains(&(reading, true)), "{reading:?} heard nobody within a radius");
            assert!(self.readings.contains(&(reading, false)), "{reading:?} heard nobody without a radius");
        }
        assert!(self.mixed_casts >= 10, "only {} casts were mixed", self.mixed_casts);
        let Self { numbers, zeros, non_finite, .. } = *self;
        assert!(zeros < numbers / 2, "{zeros} of {numbers} numbers are 0");
        assert!(non_finite < numbers / 20, "{non_finite} of {numbers} numbers are not finite");
    }
}
