//! Simulink's names as a diagram can have them.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use reflexa_source::document::names::NameKind;
use reflexa_source::formula::{continues_name, starts_name};

const LONGEST: usize = 60;

/// Hands out names, each once.
#[derive(Clone, Default)]
pub struct Names {
    /// Shared until it changes, since each block starts from the names of all params.
    taken: Rc<HashSet<String>>,
    /// The last number that was put after each name.
    counts: HashMap<String, usize>,
}

/// `Transfer Fcn 1` as `Transfer_Fcn_1`.
pub fn identifier(name: &str) -> String {
    let words = name.split(|letter| !continues_name(letter)).filter(|word| !word.is_empty());
    let name: String = words.collect::<Vec<_>>().join("_").chars().take(LONGEST).collect();
    if name.is_empty() {
        "unnamed".to_owned()
    } else if !name.starts_with(starts_name) {
        format!("_{name}")
    } else if NameKind::Param.objection(&name).is_some() || ["trigger", "reset"].contains(&name.as_str()) {
        format!("{name}_")
    } else {
        name
    }
}

impl Names {
    pub fn claim(&mut self, wanted: &str) -> String {
        let plain = identifier(wanted);
        let mut name = plain.clone();
        while self.taken.contains(&name) {
            let count = self.counts.entry(plain.clone()).or_insert(1);
            *count += 1;
            name = format!("{plain}_{count}");
        }
        Rc::make_mut(&mut self.taken).insert(name.clone());
        name
    }
}
