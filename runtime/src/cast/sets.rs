//! Named parameter sets.

use indexmap::IndexMap;

use super::assignment::{self, Assignment};
use crate::Error;
use crate::compile::flat::Flat;
use crate::compile::params::{NotSettable, Params};
use reflexa_source::problem::Problems;
use reflexa_source::suggest::suggestion;
use reflexa_source::text::tree::Node;

#[derive(Clone, Default)]
pub struct Set {
    pub assignments: Vec<Assignment>,
    /// Why a subsystem's set cannot be used where that subsystem now stands.
    unusable: Option<Error>,
}

#[derive(Clone, Default)]
pub struct Sets(pub IndexMap<String, Set>);

impl Sets {
    /// The sets of a diagram and its subsystems. Those of one name merge, and the outer values win.
    pub fn of_diagram(flat: &Flat, problems: &mut Problems) -> Self {
        let mut sets = Self::default();
        for scope in flat.scopes.iter().rev() {
            if let Some(table) = &scope.file.diagram.audience.sets {
                let prefix = if scope.prefix.is_empty() { None } else { Some(&scope.prefix) };
                sets.read(table, &flat.params, prefix, problems);
            }
        }
        sets
    }

    /// Without a prefix, a name means its parameter in every role.
    pub fn read(&mut self, table: &Node, params: &Params, prefix: Option<&String>, problems: &mut Problems) {
        let prefixes = prefix.map_or(&params.roles[..], std::slice::from_ref);
        for entry in table.entries("`sets`", problems) {
            let set = self.0.entry(entry.key.clone()).or_default();
            for value in entry.value.entries(&format!("set `{}`", entry.key), problems) {
                if value.key == "doc" {
                    value.value.text("`doc`", problems);
                } else if prefix.is_some()
                    && let Err(NotSettable::Wired(error)) = params.find_all(prefixes, &value.key)
                {
                    set.unusable = Some(error);
                } else {
                    set.assignments.extend(assignment::read_entry(params, prefixes, value, problems));
                }
            }
        }
    }

    pub fn find(&self, name: &str) -> Result<usize, Error> {
        match self.0.get_full(name) {
            Some((_, _, Set { unusable: Some(error), .. })) => {
                let cause = error.problems()[0].message();
                Err(Error::new(format!("the set `{name}` cannot be used: {cause}")))
            }
            Some((index, ..)) => Ok(index),
            None => {
                let help = match suggestion(name, self.0.keys()) {
                    _ if name.contains('=') => "to give a param a value, use --param".to_owned(),
                    Some(guess) => guess,
                    None if self.0.is_empty() => format!("declare it as `[sets.{name}]`"),
                    None => "`reflexa describe` lists the sets".to_owned(),
                };
                Err(Error::new(format!("there is no set `{name}`")).with_help(help))
            }
        }
    }

    /// Reads a name, or a list of them.
    pub fn read_names(&self, node: &Node, problems: &mut Problems) -> Vec<usize> {
        node.texts("a set's name", problems)
            .into_iter()
            .filter_map(|(name, location)| problems.check(location, self.find(name)))
            .collect()
    }
}
