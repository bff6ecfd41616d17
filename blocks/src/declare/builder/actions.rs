//! What a block tells the world, and what it does to the run.

use super::Builder;
use crate::Value;
use crate::circuit::{ActionType, Effect, Work};
use crate::math::is_true;

/// Actions.
impl Builder<'_> {
    /// Emits an action on each step that `when` is true.
    pub fn emit(
        &mut self,
        when: Value,
        name: &str,
        words: &[(String, String)],
        values: &[(String, Vec<Value>)],
    ) {
        let when = self.while_running(when);
        let inputs =
            std::iter::once(when).chain(values.iter().flat_map(|(_, signal)| signal.iter().copied()));
        let [] = self.circuit.push(Work::Emit(self.circuit.actions.len()), inputs.collect());
        self.circuit.actions.push(ActionType {
            path: self.instance.path.clone(),
            name: name.to_owned(),
            words: words.to_vec(),
            values: values.iter().map(|(name, signal)| (name.clone(), signal.len())).collect(),
            effect: Effect::None,
        });
    }

    /// Emits an action that is named after the block's type, and acts on the run.
    pub(crate) fn affect_run(&mut self, when: Value, effect: Effect) {
        self.emit(when, self.instance.block_type.name, &[], &[]);
        if let Some(action) = self.circuit.actions.last_mut() {
            action.effect = effect;
        }
    }

    /// Refuses a field unless a condition holds. Where params decide that, the run fails when they break it.
    pub(crate) fn require(&mut self, condition: Value, field: &'static str, cause: impl Into<String>) {
        match self.fixed(condition) {
            Some(condition) if is_true(condition) => {}
            Some(_) => self.refuse(field, cause),
            None => {
                let is_broken = self.not(condition);
                self.affect_run(is_broken, Effect::Refuse { field, cause: cause.into() });
            }
        }
    }
}
