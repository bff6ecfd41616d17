//! Finds the block in which a NaN or an infinity first arises.

use reflexa_blocks::Value;
use reflexa_blocks::circuit::Origin;

use super::Simulation;
use crate::{Error, Model};
use reflexa_source::document::role_path::within_role;

/// The outputs of a model's blocks in the order that they are computed, and the block of each.
pub struct Checked {
    model: Model,
    values: Vec<Value>,
    blocks: Vec<usize>,
}

impl Checked {
    fn new(model: &Model) -> Self {
        let (program, mut outputs) = (&model.program, Vec::new());
        let mut ranks = vec![0; program.circuit.ops.len()];
        program.order.iter().zip(1..).for_each(|(&op, rank)| ranks[op] = rank);
        // A number that was written as `inf` is meant, as in a period that never ends.
        let rank = |value: Value| match program.circuit.origins[value.index()] {
            Origin::Op(op) => Some(ranks[op]),
            Origin::State(_) => Some(0),
            Origin::Fixed(number) if number.is_nan() => Some(0),
            _ => None,
        };
        for (index, block) in program.blocks.iter().enumerate() {
            let signals = block
                .block_type
                .outputs
                .iter()
                .filter_map(|output| program.signals.get(&program.own_signal(block, &output.name)));
            outputs.extend(
                signals
                    .flat_map(|named| &named.signal.elements)
                    .filter_map(|&value| Some((rank(value)?, value, index))),
            );
        }
        outputs.sort_by_key(|&(rank, ..)| rank);
        let (values, blocks) = outputs.into_iter().map(|(_, value, block)| (value, block)).unzip();
        Self { model: model.clone(), values, blocks }
    }
}

impl Simulation {
    /// Has a step fail once a block gives a NaN or an infinity, with the block's name. It makes the run several times slower.
    pub fn set_strict(&mut self, is_strict: bool) {
        self.checked = is_strict.then(|| Checked::new(self.model()));
    }

    /// Has the coming steps compute these values too, outside any trace. An edit or a reset forgets them.
    pub(crate) fn keep(&mut self, values: &[Value]) -> Result<(), Error> {
        let checked = self
            .checked
            .as_ref()
            .filter(|checked| checked.model.is_same(&self.run.model))
            .map_or(&[][..], |checked| &checked.values);
        if self.run.memory.plan().request.kept.split_at_checked(values.len()) == Some((values, checked)) {
            return Ok(());
        }
        self.replan(crate::plan::PlanRequest {
            kept: [values, checked].concat(),
            ..self.run.memory.request()
        })
    }

    /// A member's value in the last step, by its place among those that are kept.
    pub(crate) fn kept(&self, index: usize, member: usize) -> f64 {
        let plan = self.run.memory.plan();
        self.run.memory.read(plan.readable[&plan.request.kept[index]], member)
    }

    pub(super) fn prepare_check(&mut self) -> Result<(), Error> {
        let Some(checked) = &mut self.checked else { return Ok(()) };
        if !checked.model.is_same(&self.run.model) {
            *checked = Checked::new(&self.run.model);
        }
        let kept = &self.run.memory.plan().request.kept;
        if kept.ends_with(&checked.values) { Ok(()) } else { self.keep(&kept.clone()) }
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        let Some(Checked { model, blocks, .. }) = &self.checked else { return Ok(()) };
        let first = self.run.memory.plan().request.kept.len() - blocks.len();
        for (index, block) in (first..).zip(blocks.iter().map(|&block| &model.program.blocks[block])) {
            let is_odd = |&member: &usize| {
                !self.kept(index, member).is_finite() && model.cast.roster.tunings[member].role == block.role
            };
            if let Some(member) = model.cast.everyone().find(is_odd) {
                let (value, name) = (self.kept(index, member), &model.cast.roster.names[member]);
                return Err(Error::new(format!(
                    "block `{}` gives {value} for member `{name}` at time {}",
                    within_role(&block.path),
                    self.time()
                )));
            }
        }
        Ok(())
    }
}
