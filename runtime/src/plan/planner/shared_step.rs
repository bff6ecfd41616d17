//! Gives rows of the frame to the operations and registers that all members share.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use reflexa_blocks::Value;
use reflexa_blocks::kernels::lanes::Region;

use super::Planner;
use crate::compile::program::Program;
use crate::plan::phases::{SharedOp, SharedRegister, arrange};
use crate::plan::shared::{RegisterRows, ScalarOp, SharedCode, SteadyRow};

impl Planner<'_> {
    pub(super) fn shared_step(&mut self, program: &Program, ops: &[usize]) -> SharedCode {
        let circuit = self.circuit;
        let mut steady = IndexMap::new();
        let read_elsewhere: HashSet<Value> = self.before_update.keys().copied().collect();

        let mut shared_ops = Vec::new();
        for &index in ops {
            let op = &circuit.ops[index];
            let values = op.inputs.iter().chain(&op.outputs);
            let places = values.map(|&value| self.frame_row(value, &mut steady)).collect();
            shared_ops.push(SharedOp { index, op: ScalarOp { work: op.work.clone(), places } });
        }

        let input_elements: HashMap<Value, usize> = program.input_values.iter().copied().zip(0..).collect();
        let mut registers = Vec::new();
        for (index, register) in circuit.registers.iter().enumerate() {
            if self.varies(register.now) {
                continue;
            }
            let rows = RegisterRows {
                now: self.frame_row(register.now, &mut steady),
                next: self.frame_row(register.next.unwrap_or(register.now), &mut steady),
                home: self.home(register.now).row,
                is_read: read_elsewhere.contains(&register.now),
            };
            let input_element = input_elements.get(&register.now).copied();
            registers.push(SharedRegister { index, rows, input_element });
        }

        let (phases, lagging) = arrange(circuit, shared_ops, &registers);
        SharedCode {
            phases,
            lagging,
            steady: steady.into_iter().map(|(home, row)| SteadyRow { home, row }).collect(),
            step: self.home(program.step).row,
        }
    }

    /// A value that lives outside the frame gets a row there too, which is noted in `steady` by its home.
    fn frame_row(&mut self, value: Value, steady: &mut IndexMap<u32, u32>) -> u32 {
        let slot = self.readable(value);
        if slot.region == Region::Frame {
            return slot.row;
        }
        *steady.entry(slot.row).or_insert_with(|| self.allocate(Region::Frame).row)
    }
}
