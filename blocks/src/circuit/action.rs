//! What a member can do, and what that does to the run.

use std::sync::Arc;

#[derive(Clone)]
pub struct ActionType {
    pub path: Arc<str>,
    pub name: String,
    pub words: Vec<(String, String)>,
    /// The name and width of each value.
    pub values: Vec<(String, usize)>,
    pub effect: Effect,
}

/// What an action does to the run.
#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    None,
    Stop,
    /// Ends it with this error.
    Fail(String),
    /// As `Fail`, where a field gets a value from params that its block cannot work with.
    Refuse {
        field: &'static str,
        cause: String,
    },
}

impl Effect {
    pub fn stops(&self) -> bool {
        matches!(self, Self::Stop | Self::Fail(_))
    }

    /// Such actions are in no list of events.
    pub fn is_error(&self) -> bool {
        matches!(self, Self::Fail(_) | Self::Refuse { .. })
    }
}
