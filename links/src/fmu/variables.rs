//! The numbers that a unit shows. Each one's place in the list is its value reference.

use std::collections::HashSet;

use reflexa_runtime::{Error, Model, Variable};

const MOST_SCALARS: usize = 200_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Causality {
    Output,
    Input,
    Parameter,
}

impl Causality {
    pub fn word(self) -> &'static str {
        match self {
            Self::Output => "output",
            Self::Input => "input",
            Self::Parameter => "parameter",
        }
    }
}

/// One element of a variable, for one member.
pub struct Scalar {
    pub name: String,
    pub causality: Causality,
    pub member: usize,
    pub element: Variable,
}

pub fn scalars(model: &Model) -> Result<Vec<Scalar>, Error> {
    let mut scalars = Vec::new();
    let mut taken = HashSet::new();
    for (index, member) in (0..).map_while(|index| model.member(index)).enumerate() {
        let prefix = if model.members().len() == 1 { String::new() } else { format!("{}.", member.name()) };
        let outputs = model.outputs().map(|output| (Causality::Output, output));
        let inputs = model.inputs().map(|input| (Causality::Input, input));
        for (causality, variable) in
            outputs.chain(inputs).chain(member.params().map(|param| (Causality::Parameter, param)))
        {
            for element in variable.elements() {
                let mut name = format!("{prefix}{}", element.short_name());
                // An output may be called as an input or a param is, which a unit does not allow.
                while !taken.insert(name.clone()) {
                    name = format!("{name}_{}", causality.word());
                }
                scalars.push(Scalar { name, causality, member: index, element });
            }
        }
        if scalars.len() > MOST_SCALARS {
            let error = Error::new("the unit would be over the limit of 200,000 variables");
            return Err(error.with_help("export fewer members, with --members".to_owned()));
        }
    }
    Ok(scalars)
}
