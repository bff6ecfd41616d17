//! Reads what a block's dialog says. Each caller gives Simulink's default, since the newest files list none.

use super::{Outcome, Part};
use crate::matlab::{Matrix, evaluate};
use crate::signal::Shape;
use crate::term::Term;

const MOST_PORTS: f64 = 1000.0;

impl<'a> Part<'a> {
    /// A setting that has changed its name has both in `key`, with `|` between them.
    pub(super) fn text(&self, key: &str, default: &'a str) -> &'a str {
        let own = key.split('|').find_map(|key| self.block.node.get(key));
        own.or_else(|| key.split('|').find_map(|key| self.block.get(key))).unwrap_or(default).trim()
    }

    pub(super) fn refuse<T>(&self, key: &str) -> Outcome<T> {
        Err(format!("its option {} = {} has no counterpart", last_name(key), self.text(key, "")))
    }

    /// For an option of which only the default can be carried over.
    pub(super) fn expect(&self, key: &str, default: &'a str) -> Outcome {
        if self.text(key, default).eq_ignore_ascii_case(default) { Ok(()) } else { self.refuse(key) }
    }

    pub(super) fn matrix(&self, key: &str, default: &'a str) -> Outcome<Matrix> {
        evaluate(self.text(key, default), self.site.scope).map_err(|cause| self.unreadable(key, &cause))
    }

    pub(super) fn unreadable(&self, key: &str, cause: &str) -> String {
        format!("its {} cannot be read: {cause}", last_name(key))
    }

    /// One number, or one for each element of the block's signal.
    pub(super) fn setting(&mut self, key: &str, default: &'a str) -> Outcome<Matrix> {
        let matrix = self.matrix(key, default)?;
        if matrix.len() == 0 {
            return Err(self.unreadable(key, "it is empty"));
        }
        self.width = self.width.max(matrix.len());
        if !matrix.is_vector() {
            self.columns = Some(matrix.columns);
        }
        Ok(matrix)
    }

    /// A setting, for use in a formula.
    pub(super) fn operand(&mut self, key: &str, default: &'a str) -> Outcome<Term> {
        let matrix = self.setting(key, default)?;
        Ok(self.whole(last_name(key), &matrix))
    }

    /// The values of a matrix, for what cannot follow a param.
    pub(super) fn freeze(&mut self, key: &str, matrix: &Matrix) -> Outcome<Vec<f64>> {
        let variable = matrix.elements.iter().filter(|element| element.constant().is_none());
        for element in variable.take(100) {
            self.frozen.extend(element.names());
        }
        matrix
            .numbers()
            .ok_or_else(|| format!("its {} needs a value for `{}`", last_name(key), self.text(key, "")))
    }

    pub(super) fn numbers(&mut self, key: &str, default: &'a str) -> Outcome<Vec<f64>> {
        let matrix = self.matrix(key, default)?;
        self.freeze(key, &matrix)
    }

    /// Of ports, or the like.
    pub(super) fn count(&mut self, key: &str, default: &'a str) -> Outcome<usize> {
        match self.numbers(key, default)?[..] {
            [count] if count.fract() == 0.0 && (1.0..=MOST_PORTS).contains(&count) => Ok(count as usize),
            _ => Err(self.unreadable(key, &format!("it is no whole number from 1 to {MOST_PORTS}"))),
        }
    }

    /// `None` if it is inherited, continuous or constant.
    pub fn sample_time(&mut self, key: &str, default: &'a str) -> Outcome<Option<f64>> {
        match self.numbers(key, default)?[..] {
            [] => Ok(None),
            [period] | [period, _] if !(period > 0.0 && period.is_finite()) => Ok(None),
            [period] | [period, 0.0] => Ok(Some(period)),
            _ => Err("a sample time with an offset has no counterpart".to_owned()),
        }
    }

    /// For a block that acts once in each of its sample times, which `dt` then stands for.
    pub(super) fn sample(&mut self, key: &str, default: &'a str) -> Outcome {
        self.timing.sample_time = self.sample_time(key, default)?;
        self.timing.counts_steps = true;
        self.timing.is_settled = true;
        Ok(())
    }

    /// Of a block that only hands signals on or records them.
    pub fn port_sample_time(&mut self) -> Outcome<Option<f64>> {
        match self.block.kind.as_str() {
            "Inport" | "Outport" | "ToWorkspace" | "ToFile" => self.sample_time("SampleTime", "-1"),
            _ if self.block.is_on("TreatAsAtomicUnit") => self.sample_time("SystemSampleTime", "-1"),
            _ => Ok(None),
        }
    }

    /// Of an Inport that nothing in the model feeds.
    pub fn port_shape(&mut self) -> Shape {
        let width = self.count("PortWidth|PortDimensions", "1").unwrap_or(1);
        Shape { width, class: self.declared_class().unwrap_or_default(), ..Shape::default() }
    }

    /// Of an Outport, as plain numbers, since it is used outside any mask.
    pub fn initial_output(&mut self) -> Outcome<Matrix> {
        let numbers = self.numbers("InitialOutput", "0")?;
        Ok(if numbers.is_empty() {
            Term::from(0.0).into()
        } else {
            Matrix::row(numbers.into_iter().map(Term::from).collect())
        })
    }

    pub(super) fn note_moments(&mut self, times: &Matrix) {
        let known = times.elements.iter().filter_map(|time| time.value);
        self.timing.moments.extend(known.filter(|time| *time > 0.0 && time.is_finite()).take(100));
    }

    pub(super) fn note_cycles(&mut self, periods: &Matrix) {
        let known = periods.elements.iter().filter_map(|period| Some(period.value?.abs()));
        self.timing.cycle = known.filter(|period| *period > 0.0).chain(self.timing.cycle).reduce(f64::min);
    }
}

fn last_name(key: &str) -> &str {
    key.rsplit('|').next().unwrap_or(key)
}
