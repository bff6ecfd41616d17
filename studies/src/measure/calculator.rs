//! Works a formula out for many members at once, as a diagram of one line.

use reflexa_runtime::{Error, Setup, Simulation, Variable};
use reflexa_source::formula::references;

/// A formula whose names stand for columns of numbers.
#[derive(Clone)]
pub struct Formula {
    diagram: String,
    /// For each of the diagram's inputs, the column of each element.
    pub operands: Vec<Vec<String>>,
}

impl Formula {
    /// `columns_of` says what a name stands for. `h` is the formula's `dt`.
    pub fn new(
        text: &str,
        h: f64,
        mut columns_of: impl FnMut(&str) -> Result<Vec<String>, Error>,
    ) -> Result<Self, Error> {
        let mut names = Vec::new();
        let mut operands = Vec::new();
        let mut renamed = text.to_owned();
        for reference in references(text).into_iter().rev() {
            let name =
                [Some(reference.name), reference.port].into_iter().flatten().collect::<Vec<_>>().join(".");
            let end = text[reference.span.clone()]
                .find('[')
                .map_or(reference.span.end, |at| reference.span.start + at);
            // An input has no ports.
            let plain = name.replace('.', "_");
            if !names.contains(&plain) {
                operands.push(columns_of(&name)?);
                names.push(plain.clone());
            }
            renamed.replace_range(reference.span.start..end, &plain);
        }
        let mut diagram = format!("step = {h:?}\noutputs.result = {renamed:?}\n");
        for (name, columns) in names.iter().zip(&operands) {
            diagram += &format!("inputs.{name:?} = {:?}\n", vec![0; columns.len()]);
        }
        let formula = Self { diagram, operands };
        let cause = match Calculator::new(&formula, 1) {
            Ok(calculator) if calculator.result.width() == 1 => return Ok(formula),
            Ok(_) => "it gives a vector; take one element, or its mean".to_owned(),
            Err(error) => error.problems()[0].message().trim_start_matches("output `result`: ").to_owned(),
        };
        Err(Error::new(format!("cannot measure `{text}`: {cause}")))
    }
}

pub struct Calculator {
    simulation: Simulation,
    inputs: Vec<Variable>,
    result: Variable,
    /// Room for an input's rows.
    rows: Vec<f64>,
    results: Vec<f64>,
}

impl Calculator {
    pub fn new(formula: &Formula, members: usize) -> Result<Self, Error> {
        let model = Setup::from_text(&formula.diagram).members(members).duration(f64::INFINITY).load()?;
        Ok(Self {
            simulation: Simulation::new(&model)?,
            inputs: model.inputs().collect(),
            result: model.signal("result")?,
            rows: Vec::new(),
            results: vec![0.0; members],
        })
    }

    /// `column` gives every member's value of an element of an operand.
    pub fn calculate<'a>(&mut self, column: impl Fn(usize, usize) -> &'a [f64]) -> Result<&[f64], Error> {
        // An input refuses a NaN, which a formula would only pass on.
        let mut undefined = Vec::new();
        for (operand, input) in self.inputs.iter().enumerate() {
            let width = input.width();
            self.rows.resize(self.results.len() * width, 0.0);
            for element in 0..width {
                for (member, &value) in column(operand, element).iter().enumerate() {
                    undefined.extend((!value.is_finite()).then_some(member));
                    self.rows[member * width + element] = if value.is_finite() { value } else { 0.0 };
                }
            }
            self.simulation.set(input, &self.rows)?;
        }
        self.simulation.step()?;
        self.simulation.read(&self.result, &mut self.results)?;
        for member in undefined {
            self.results[member] = f64::NAN;
        }
        Ok(&self.results)
    }
}
