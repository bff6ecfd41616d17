//! Finds the block in which a NaN or an infinity first arises.

use reflexa_blocks::Value;
use reflexa_blocks::circuit::Origin;
use reflexa_source::document::role_path::within_role;

use super::Simulation;
use crate::{Error, Model};

/// The outputs of a model's blocks in the order that they are computed, each with its block.
pub struct Checked {
    model: Model,
    outputs: Vec<(Value, usize)>,
}

impl Checked {
    fn new(model: &Model) -> Self {
        let program = &model.program;
        let mut turn_of_op = vec![0; program.circuit.ops.len()];
        for (&op, turn) in program.order.iter().zip(1..) {
            turn_of_op[op] = turn;
        }
        let turn = |value: Value| match program.circuit.origins[value.index()] {
            Origin::Op(op) => Some(turn_of_op[op]),
            Origin::State(_) => Some(0),
            // A number that was written as `inf` is meant, as in a period that never ends.
            Origin::Fixed(number) if number.is_nan() => Some(0),
            _ => None,
        };
        let mut outputs = Vec::new();
        for (index, block) in program.blocks.iter().enumerate() {
            for output in &block.block_type.outputs {
                let Some(named) = program.signals.get(&program.own_signal(block, &output.name)) else {
                    continue;
                };
                let computed = named.signal.elements.iter().filter(|&&value| turn(value).is_some());
                outputs.extend(computed.map(|&value| (value, index)));
            }
        }
        outputs.sort_by_key(|&(value, _)| turn(value));
        Self { model: model.clone(), outputs }
    }
}

impl Simulation {
    /// Has a step fail once a block gives a NaN or an infinity, with the block's name.
    /// It makes the run several times slower.
    pub fn set_strict(&mut self, is_strict: bool) {
        self.checked = is_strict.then(|| Checked::new(self.model()));
    }

    pub(super) fn keep_checked_signals(&mut self) {
        let Some(checked) = &mut self.checked else { return };
        if !checked.model.is_same(&self.run.model) {
            *checked = Checked::new(&self.run.model);
        }
        self.kept.add(&self.run.model, checked.outputs.iter().map(|&(value, _)| value));
    }

    pub(super) fn check_for_non_finite(&self) -> Result<(), Error> {
        let Some(Checked { model, outputs }) = &self.checked else { return Ok(()) };
        for &(value, block) in outputs {
            let block = &model.program.blocks[block];
            let mut first = None;
            self.run.read_signal(value, model.cast.everyone(), |member, number| {
                if !number.is_finite() && first.is_none() && model.role_of(member) == block.role {
                    first = Some((member, number));
                }
            });
            if let Some((member, number)) = first {
                return Err(Error::new(format!(
                    "block `{}` gives {number} for member `{}` at time {}",
                    within_role(&block.path),
                    model.cast.roster.names[member],
                    self.time()
                )));
            }
        }
        Ok(())
    }
}
