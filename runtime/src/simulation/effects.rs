//! The actions that end a run: those of `stop`, of `assert`, and of settings that a block cannot work with.

use reflexa_blocks::circuit::Effect;
use reflexa_source::document::role_path::within_role;
use reflexa_source::time;

use super::run::Run;
use crate::exec::events::{Event, Events};
use crate::{Error, Model};

impl Run {
    /// Acts on the events of some steps. It takes out those that are errors, and gives the first.
    pub fn heed(&mut self, events: &mut Events) -> Result<(), Error> {
        let actions = &self.model.program.circuit.actions;
        if actions.iter().all(|action| action.effect == Effect::None) {
            return Ok(());
        }
        let effect = |event: &Event| &actions[event.action as usize].effect;
        self.is_stopped |= events.list.iter().any(|event| effect(event).stops());
        let first = events.list.iter().find_map(|event| error(&self.model, event));
        events.list.retain(|event| !effect(event).is_error());
        first.map_or(Ok(()), Err)
    }
}

fn error(model: &Model, event: &Event) -> Option<Error> {
    let action = &model.program.circuit.actions[event.action as usize];
    let block = within_role(&action.path);
    let occasion = || {
        let member = &model.cast.roster.names[event.member as usize];
        format!("for member `{member}` at time {}", time::seconds(event.step, model.step_size()))
    };
    let message = match &action.effect {
        Effect::None | Effect::Stop => return None,
        Effect::Fail(message) if message.is_empty() => {
            format!("the assertion `{block}` fails {}", occasion())
        }
        Effect::Fail(message) => format!("the assertion `{block}` fails {}: {message}", occasion()),
        Effect::Refuse { field, cause } => {
            format!("block `{block}`, field `{field}`, {}: {cause}", occasion())
        }
    };
    Some(Error::new(message))
}
