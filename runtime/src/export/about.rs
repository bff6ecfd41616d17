//! The note of what produced an export, as JSON. Its members are worked out while they are written.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use reflexa_source::document::role_path::within_role;
use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};

use crate::simulation::Tunings;

pub type About = BTreeMap<String, Part>;

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Part {
    Plain(Value),
    Members(Members),
    Nested(About),
}

#[derive(Clone)]
pub struct Members(pub Arc<Tunings>);

pub fn number(value: f64) -> Value {
    if value.is_finite() { json!(value) } else { json!(value.to_string()) }
}

impl Members {
    fn describe(&self, index: usize) -> Option<Value> {
        let member = self.0.model.member(index)?;
        let state = self.0.member_state(index)?;
        let mut params = Map::new();
        for param in member.params() {
            let value = match state.value(&param) {
                &[only] => number(only),
                several => several.iter().copied().map(number).collect(),
            };
            params.insert(within_role(param.name()).to_owned(), value);
        }
        let sets: Vec<&str> = state.sets().collect();
        Some(json!({ "name": member.name(), "sets": sets, "params": params }))
    }
}

impl Serialize for Members {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq((0..self.0.model.members().len()).filter_map(|index| self.describe(index)))
    }
}

impl fmt::Debug for Members {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} members", self.0.model.members().len())
    }
}
