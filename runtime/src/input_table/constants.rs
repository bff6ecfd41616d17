//! Inputs that are held at one value for a whole run.

use std::collections::BTreeMap;

use reflexa_source::document::ports::Between;
use reflexa_source::formula::literal;
use reflexa_source::problem::{Location, Problems};
use reflexa_source::text::tree;

use crate::cast::assignment::spread;
use crate::compile::program::Inputs;

/// By the place of each among the elements of all inputs.
pub struct Constants(pub(super) BTreeMap<usize, (f64, Between)>);

impl Constants {
    /// From names, with values as in TOML. The later win.
    pub fn read(given: &[(String, String)], inputs: &Inputs, problems: &mut Problems) -> Self {
        let mut constants = Self(BTreeMap::new());
        for (name, value) in given {
            constants.add(name, value, inputs, problems);
        }
        constants
    }

    fn add(&mut self, name: &str, value: &str, inputs: &Inputs, problems: &mut Problems) -> Option<()> {
        let flag = Location::whole("--input", format!("{name}={value}"));
        let (input, elements) = problems.check(&flag.at(0..name.len()), inputs.find(name))?;
        let node = tree::parse_value(&flag.at(name.len() + 1..flag.span.end), problems)?;
        let what = format!("input `{name}`");
        let numbers = literal::read(&node, &what, problems)?.elements;
        let numbers = problems.check(&node.location, spread(&what, &numbers, elements.len()))?;
        for (element, number) in elements.zip(numbers) {
            let number = problems.check(&node.location, input.limits.check(&what, number))?;
            self.0.insert(element, (number, input.between));
        }
        Some(())
    }
}
