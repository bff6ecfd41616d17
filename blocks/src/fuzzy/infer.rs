//! From inputs to the degree to which each rule fires.

use super::expression::STACK;
use super::term::widened;
use super::{Conclusion, Rule, RuleBase, Test, Variable};
use crate::math::clamp;

/// The parts of the caller's memory that an evaluation works in.
pub(super) struct Work<'a> {
    pub variables: &'a mut [f64],
    degrees: &'a mut [f64],
    pub firing: &'a mut [f64],
    stack: &'a mut [f64],
    /// For the defuzzifier.
    pub spare: &'a mut [f64],
}

/// What a rule base makes of some inputs, for a person to look at.
pub struct Explanation {
    pub variables: Vec<f64>,
    /// For each term of an input its degree, and for each of an output its strongest conclusion.
    pub degrees: Vec<f64>,
    /// The degree of each rule's condition.
    pub firing: Vec<f64>,
}

impl Rule {
    fn degree(&self, degrees: &[f64], stack: &mut [f64]) -> f64 {
        let mut top = 0.0;
        let mut height = 0;
        for &test in &self.condition {
            match test {
                Test::Term(_) | Test::Always => {
                    stack[height] = top;
                    height += 1;
                    top = if let Test::Term(term) = test { degrees[term] } else { 1.0 };
                }
                Test::Hedge(hedge) => top = hedge.apply(top),
                Test::And => {
                    height -= 1;
                    top = self.and.apply(stack[height], top);
                }
                Test::Or => {
                    height -= 1;
                    top = self.or.apply(stack[height], top);
                }
            }
        }
        top
    }
}

impl Variable {
    pub(super) fn limited(&self, value: f64) -> f64 {
        match self.range {
            Some([low, high]) if self.stays_in_range => clamp(value, low, high),
            _ => value,
        }
    }
}

impl RuleBase {
    /// Does what need not be done again for each evaluation.
    pub(super) fn prepare(&mut self) {
        for (output, variable) in self.variables.iter_mut().enumerate().skip(self.input_count) {
            variable.keeps_value |= variable.default.is_none() && self.dialect.keeps_value_without_default;
            variable.conclusions.sort_by_key(|conclusion| conclusion.term);
            for (place, conclusion) in variable.conclusions.iter().enumerate() {
                self.rules[conclusion.rule].concludes.push((output, place));
            }
        }
        self.sample_outputs();
    }

    /// The numbers that [`evaluate`](Self::evaluate) needs to work in.
    pub fn scratch_size(&self) -> usize {
        self.variables.len() + self.terms.len() + self.rules.len() + STACK + self.spare_size()
    }

    /// Whether the same inputs can give another result the second time.
    pub fn has_memory(&self) -> bool {
        let mut moving = self.terms.iter().flat_map(|term| term.variables());
        (self.reads_outputs && !self.dialect.chains_rules)
            || moving.any(|variable| variable >= self.input_count)
    }

    fn work<'a>(&self, mut scratch: &'a mut [f64]) -> Work<'a> {
        let [variables, degrees, firing, stack] =
            [self.variables.len(), self.terms.len(), self.rules.len(), STACK]
                .map(|size| scratch.split_off_mut(..size).unwrap_or_default());
        Work { variables, degrees, firing, stack, spare: scratch }
    }

    /// Unless it `is_first`, `outputs` holds the last results.
    pub fn evaluate(&self, inputs: &[f64], outputs: &mut [f64], is_first: bool, scratch: &mut [f64]) {
        let mut work = self.work(scratch);
        for (index, variable) in self.variables.iter().enumerate() {
            work.variables[index] = match index.checked_sub(self.input_count) {
                None => variable.limited(inputs[index]),
                Some(output) if variable.keeps_value && !is_first => outputs[output],
                Some(_) => variable.default.unwrap_or(f64::NAN),
            };
        }
        self.fire(&mut work);
        for ((index, variable), output) in (self.input_count..).zip(self.outputs()).zip(outputs) {
            *output = variable.limited(self.defuzzify(variable, &mut work).unwrap_or(work.variables[index]));
            work.variables[index] = *output;
        }
    }

    fn fire(&self, work: &mut Work) {
        let chains = self.reads_outputs && self.dialect.chains_rules;
        let fuzzified = if self.reads_outputs && !chains { &self.variables } else { self.inputs() };
        work.degrees.fill(0.0);
        for (variable, &value) in
            fuzzified.iter().zip(&*work.variables).filter(|(variable, _)| !variable.is_disabled)
        {
            for term in variable.terms.clone() {
                work.degrees[term] = self.terms[term].degree(value, work.variables);
            }
        }
        for (index, rule) in self.rules.iter().enumerate() {
            work.firing[index] = rule.degree(work.degrees, work.stack);
            if !chains {
                continue;
            }
            for &(output, place) in &rule.concludes {
                let conclusion = &self.variables[output].conclusions[place];
                let strength = self.strength(conclusion, work.firing, work.variables);
                work.degrees[conclusion.term] =
                    conclusion.accumulation.apply(work.degrees[conclusion.term], strength);
            }
        }
    }

    #[inline]
    pub(super) fn strength(&self, conclusion: &Conclusion, firing: &[f64], variables: &[f64]) -> f64 {
        match firing[conclusion.rule] * conclusion.weight.value(variables) {
            degree if degree > self.dialect.tolerance => {
                conclusion.hedges.iter().fold(degree, |degree, hedge| hedge.apply(degree))
            }
            _ => 0.0,
        }
    }

    pub fn explain(&self, inputs: &[f64]) -> Explanation {
        let mut scratch = vec![0.0; self.scratch_size()];
        self.evaluate(inputs, &mut vec![0.0; self.outputs().len()], true, &mut scratch);
        let Work { variables, degrees, firing, .. } = self.work(&mut scratch);
        for output in self.outputs() {
            degrees[output.terms.clone()].fill(0.0);
            for conclusion in &output.conclusions {
                degrees[conclusion.term] =
                    degrees[conclusion.term].max(self.strength(conclusion, firing, variables));
            }
        }
        Explanation { variables: variables.to_vec(), degrees: degrees.to_vec(), firing: firing.to_vec() }
    }

    /// A variable's range, or else that of its terms.
    pub fn extent(&self, variable: &Variable, variables: &[f64]) -> [f64; 2] {
        let hull = || {
            self.terms[variable.terms.clone()]
                .iter()
                .map(|term| term.hull(variables))
                .fold([f64::NAN; 2], widened)
        };
        variable.range.filter(|[low, high]| (high - low).is_normal()).unwrap_or_else(hull)
    }

    /// The value of a term that stands for one.
    pub fn place_of(&self, term: usize, variables: &[f64]) -> Option<f64> {
        (!self.terms[term].is_curve()).then(|| self.terms[term].hull(variables)[0])
    }
}
