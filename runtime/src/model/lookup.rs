//! Lists a model's variables, and finds them by name.

use reflexa_source::problem::Problems;

use super::{Model, Variable, columns};
use crate::Error;

impl Model {
    /// The params, those of subsystems included. A param that is wired is none.
    pub fn params(&self) -> impl ExactSizeIterator<Item = Variable> {
        let params = self.program.params.by_path.iter();
        params.map(|(path, param)| Variable::of_param(&self.program, path, &[param.elements()]))
    }

    /// The inputs, in the order of the file.
    pub fn inputs(&self) -> impl ExactSizeIterator<Item = Variable> {
        self.program.inputs.list.iter().map(|(input, first)| {
            let width = input.default.as_ref().map_or(0, |default| default.width());
            Variable::of_input(&self.program, &input.name, input, *first, *first..first + width)
        })
    }

    /// The outputs, in the order of the file.
    pub fn outputs(&self) -> impl ExactSizeIterator<Item = Variable> {
        let outputs = self.program.signals.iter().enumerate().take(self.program.output_count);
        outputs.map(|(index, (name, named))| Variable::of_signal(&self.program, index, name, named))
    }

    /// The names of all that can be traced: first the outputs, then the rest by path.
    pub fn signal_names(&self) -> impl Iterator<Item = &str> {
        self.program.signals.iter().filter(|(_, named)| !named.is_alias).map(|(name, _)| name.as_str())
    }

    /// Whether a whole signal has exactly this name. It is quick even where there is none.
    pub fn has_signal(&self, name: &str) -> bool {
        self.program.signals.contains_key(name)
    }

    /// The param that a name such as `recovery`, `face/speed` or `seat[0]` means.
    /// In a mixed cast it stands for the param of that name in each member's own diagram.
    pub fn param(&self, name: &str) -> Result<Variable, Error> {
        let params = &self.program.params;
        let found = params.find_all(&params.roles, name)?;
        if let Some(other) = found.iter().find(|elements| elements.len() != found[0].len()) {
            let (path, _) = params.owner(other.start);
            let message = format!("the parameter `{name}` has different widths in the cast's diagrams");
            return Err(Error::new(message).with_help(format!("name one of them, such as `{path}`")));
        }
        Ok(Variable::of_param(&self.program, name, &found))
    }

    /// The input that a name such as `source` or `source[0]` means.
    pub fn input(&self, name: &str) -> Result<Variable, Error> {
        let inputs = &self.program.inputs;
        let (input, elements) = inputs.find(name)?;
        let (_, whole) = inputs.find(&input.name)?;
        Ok(Variable::of_input(&self.program, name, input, whole.start, elements))
    }

    /// The output or other signal that a name such as `slope`, `startle.active`, `face/lift` or `brows[0]`
    /// means.
    pub fn signal(&self, name: &str) -> Result<Variable, Error> {
        if name.contains(['*', '?']) {
            let error = Error::new(format!("`{name}` is a pattern, not the name of one signal"));
            return Err(error.with_help("`Model::columns` takes patterns".to_owned()));
        }
        let parts = columns::find(&self.program, name)?;
        let first = &parts[0];
        let whole = self.signal_at(first.signal);
        if parts.len() == whole.width() && !name.contains('[') {
            return Ok(whole);
        }
        Ok(whole.part(name.to_owned(), first.element..first.element + parts.len()))
    }

    /// A variable for each column that a trace of these signals has.
    /// The patterns are as [`Simulation::watch`](crate::Simulation::watch) takes them.
    pub fn columns<S: AsRef<str>>(
        &self,
        patterns: impl IntoIterator<Item = S>,
    ) -> Result<Vec<Variable>, Error> {
        let mut problems = Problems::default();
        let mut by_name = indexmap::IndexMap::new();
        for pattern in patterns {
            let found = problems.check(None, columns::find(&self.program, pattern.as_ref()));
            for of_signal in found.unwrap_or_default().chunk_by(|a, b| a.signal == b.signal) {
                let whole = self.signal_at(of_signal[0].signal);
                for column in of_signal {
                    let part = whole.part(column.name.clone(), column.element..column.element + 1);
                    by_name.insert(column.name.clone(), part);
                }
            }
        }
        problems.finish()?;
        Ok(by_name.into_values().collect())
    }

    fn signal_at(&self, index: usize) -> Variable {
        let (name, named) = self.program.signals.get_index(index).expect("the index was just looked up");
        Variable::of_signal(&self.program, index, name, named)
    }
}
