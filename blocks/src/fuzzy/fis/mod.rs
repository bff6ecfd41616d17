//! Reads the `.fis` files of MATLAB's Fuzzy Logic Toolbox.

mod sections;
mod sets;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};

use self::sections::{Piece, Section};
use super::dialect::MATLAB;
use super::operator::{Hedge, Norm};
use super::term::Number;
use super::{Conclusion, MOST_MISTAKES, Method, Mistake, Options, Rule, RuleBase, Spikes, Test, Variable};

const ANDS: [(&str, Norm); 2] = [("min", Norm::Min), ("prod", Norm::Product)];
const ORS: [(&str, Norm); 3] = [("max", Norm::Max), ("probor", Norm::AlgebraicSum), ("sum", Norm::Sum)];
const MAMDANI_METHODS: [(&str, Method); 5] = [
    ("centroid", Method::Centroid),
    ("bisector", Method::SampledBisector),
    ("mom", Method::MeanPeak),
    ("som", Method::SmallestPeak),
    ("lom", Method::LargestPeak),
];
const SUGENO_METHODS: [(&str, Method); 2] =
    [("wtaver", Method::WeightedMean), ("wtsum", Method::WeightedSum)];

pub fn is_fis(text: &str) -> bool {
    sections::lines(text).next().is_some_and(|line| line.text.eq_ignore_ascii_case("[System]"))
}

pub fn read(text: &str, options: Options) -> (RuleBase, Vec<Mistake>) {
    let mut mistakes = Vec::new();
    let sections = sections::sections(text, &mut mistakes);
    let base = RuleBase::empty("", &MATLAB, Options { spikes: Spikes::Missed, ..options });
    let mut reader = Reader { sections: &sections, base, names: HashSet::new(), mistakes };
    if let Err(mistake) = reader.read() {
        reader.mistakes.push(mistake);
    }
    (reader.base, reader.mistakes)
}

/// What holds for all rules.
struct System {
    inputs: usize,
    outputs: usize,
    and: Norm,
    or: Norm,
    implication: Norm,
    aggregation: Norm,
    method: Method,
}

impl System {
    fn read(section: &Section) -> Result<Self, Mistake> {
        let is_sugeno = section.get("Type")?.choice("type", &[("mamdani", false), ("sugeno", true)])?;
        let methods = if is_sugeno { &SUGENO_METHODS[..] } else { &MAMDANI_METHODS };
        let outputs = section.get("NumOutputs")?;
        if outputs.count()? == 0 {
            return Err(outputs.mistake("the system needs an output"));
        }
        let operator = |key, words| section.get(key)?.choice("operator", words);
        Ok(Self {
            inputs: section.get("NumInputs")?.count()?,
            outputs: outputs.count()?,
            and: operator("AndMethod", &ANDS[..])?,
            or: operator("OrMethod", &ORS)?,
            // MATLAB passes over these two in a Sugeno system.
            implication: if is_sugeno { Norm::Product } else { operator("ImpMethod", &ANDS)? },
            aggregation: if is_sugeno { Norm::Sum } else { operator("AggMethod", &ORS)? },
            method: section.get("DefuzzMethod")?.choice("method", methods)?,
        })
    }
}

/// A rule as in `1 -2 0, 3 (1) : 1`.
struct WrittenRule<'a> {
    /// For each variable, the number of its set from 1, or 0 for any, or negative for its complement.
    sets: Vec<(isize, Piece<'a>)>,
    weight: f64,
    joint: Test,
    span: std::ops::Range<usize>,
}

impl<'a> WrittenRule<'a> {
    fn read(line: Piece<'a>, system: &System) -> Result<Self, Mistake> {
        let parts: Vec<Piece> = line.split(&[' ', '\t', ',', '(', ')', ':']).collect();
        let variables = system.inputs.saturating_add(system.outputs);
        let Some((sets, &[weight, joint])) = parts.split_at_checked(variables) else {
            let cause =
                format!("a rule has a set for each of the {variables} variables, a weight, and 1 or 2");
            return Err(line.mistake(cause));
        };
        let set = |&part: &Piece<'a>| match part.number()? {
            number if number.fract() == 0.0 => Ok((number as isize, part)),
            _ => Err(part.mistake("a set is known by a whole number")),
        };
        if !(0.0..=1.0).contains(&weight.number()?) {
            return Err(weight.mistake("a weight is from 0 to 1"));
        }
        Ok(Self {
            sets: sets.iter().map(set).collect::<Result<_, _>>()?,
            weight: weight.number()?,
            span: line.span(),
            joint: joint.choice("connection", &[("1", Test::And), ("2", Test::Or)])?,
        })
    }
}

struct Reader<'s, 'a> {
    sections: &'s HashMap<String, Section<'a>>,
    base: RuleBase,
    names: HashSet<String>,
    mistakes: Vec<Mistake>,
}

impl<'s, 'a> Reader<'s, 'a> {
    fn read(&mut self) -> Result<(), Mistake> {
        let header = &self.sections["[system]"];
        let system = System::read(header)?;
        self.base.name = header.get("Name").map_or("", |name| name.unquoted().text).to_owned();
        let lines = self.sections.get("[rules]").map_or(&[][..], |section| &section.lines);
        if let Ok(count) = header.get("NumRules")
            && count.count()? != lines.len()
        {
            return Err(count.mistake(format!("the section [Rules] has {} rules", lines.len())));
        }
        let rules: Vec<WrittenRule> =
            lines.iter().filter_map(|&line| self.note(WrittenRule::read(line, &system))).collect();

        for number in 1..=system.inputs {
            self.variable(self.section(&format!("[Input{number}]"))?, None)?;
        }
        self.base.input_count = system.inputs;
        // For each variable, how many sets the file gives it.
        let mut counts: Vec<usize> = self.base.variables.iter().map(|input| input.terms.len()).collect();
        for number in 1..=system.outputs {
            let index = counts.len();
            counts.push(self.output(self.section(&format!("[Output{number}]"))?, &system)?);
            if rules.iter().any(|rule| rule.sets[index].0 < 0) {
                self.add_complements(index);
            }
        }
        if self.mistakes.is_empty() {
            for rule in &rules {
                let outcome = self.rule(rule, &counts, &system);
                self.note(outcome);
            }
        }
        Ok(())
    }

    fn note<T>(&mut self, result: Result<T, Mistake>) -> Option<T> {
        let has_room = self.mistakes.len() < MOST_MISTAKES;
        result.map_err(|mistake| self.mistakes.extend(has_room.then_some(mistake))).ok()
    }

    fn section(&self, heading: &str) -> Result<&'s Section<'a>, Mistake> {
        let missing =
            || self.sections["[system]"].heading.mistake(format!("the file has no section {heading}"));
        self.sections.get(&heading.to_lowercase()).ok_or_else(missing)
    }

    /// `inputs` is as in [`sets::read`].
    fn variable(&mut self, section: &Section, inputs: Option<usize>) -> Result<&mut Variable, Mistake> {
        let written = section.get("Name")?.unquoted();
        let mut name = super::port_name(written.text);
        if self.names.contains(&name) {
            name = format!("{name}_{}", self.base.variables.len() + 1);
        }
        self.names.insert(name.clone());
        let range = section.get("Range")?;
        let range = match range.numbers()?[..] {
            [low, high] if low <= high && (high - low).is_finite() => [low, high],
            _ => return Err(range.mistake("a range is two finite numbers, the lower first")),
        };
        let first = self.base.terms.len();
        for number in 1..=section.get("NumMFs")?.count()? {
            let term = self.note(sets::read(section.get(&format!("MF{number}"))?, inputs));
            self.base.terms.extend(term);
        }
        let terms = first..self.base.terms.len();
        let variable =
            Variable { name, span: written.span(), terms, range: Some(range), ..Variable::default() };
        Ok(self.base.variables.push_mut(variable))
    }

    /// Gives the number of its sets.
    fn output(&mut self, section: &Section, system: &System) -> Result<usize, Mistake> {
        let is_sugeno = system.method.weighs_values();
        let output = self.variable(section, is_sugeno.then_some(system.inputs))?;
        let [low, high] = output.range.unwrap_or_default();
        if low == high && !is_sugeno {
            return Err(section.get("Range")?.mistake("an output's range needs some width"));
        }
        output.method = system.method;
        output.default = Some(low.midpoint(high));
        Ok(output.terms.len())
    }

    /// They follow the sets of the variable that was read last.
    fn add_complements(&mut self, variable: usize) {
        let terms = &mut self.base.variables[variable].terms;
        let complements: Vec<_> =
            self.base.terms[terms.clone()].iter().filter_map(sets::complement).collect();
        terms.end += complements.len();
        self.base.terms.extend(complements);
    }

    fn rule(&mut self, rule: &WrittenRule, counts: &[usize], system: &System) -> Result<(), Mistake> {
        let mut condition = Vec::new();
        let mut premises = Vec::new();
        let mut conclusions = Vec::new();
        for (index, &(set, piece)) in rule.sets.iter().enumerate().filter(|(_, (set, _))| *set != 0) {
            let variable = &mut self.base.variables[index];
            if set.unsigned_abs() > counts[index] {
                return Err(piece.mistake(format!("`{}` has only {} sets", variable.name, counts[index])));
            }
            let term = variable.terms.start + set.unsigned_abs() - 1;
            let not = if set < 0 { "not " } else { "" };
            let phrase = format!("{} is {not}{}", variable.name, self.base.terms[term].name);
            if index < system.inputs {
                condition.push(Test::Term(term));
                condition.extend((set < 0).then_some(Test::Hedge(Hedge::Not)));
                condition.extend((!premises.is_empty()).then_some(rule.joint));
                premises.push(phrase);
                continue;
            }
            if set < 0 && system.method.weighs_values() {
                return Err(piece.mistake("a Sugeno rule cannot conclude with `not`"));
            }
            variable.conclusions.push(Conclusion {
                rule: self.base.rules.len(),
                term: if set < 0 { term + counts[index] } else { term },
                hedges: Vec::new(),
                weight: Number::Fixed(rule.weight),
                activation: system.implication,
                accumulation: system.aggregation,
            });
            conclusions.push(phrase);
        }
        if condition.is_empty() {
            return Err(rule.sets[0].1.mistake("the rule names no set of any input"));
        }
        let joint = if rule.joint == Test::And { " and " } else { " or " };
        let text = format!("if {} then {}", premises.join(joint), conclusions.join(", "));
        self.base.rules.push(Rule {
            text,
            span: rule.span.clone(),
            condition,
            and: system.and,
            or: system.or,
            concludes: Vec::new(),
        });
        Ok(())
    }
}
