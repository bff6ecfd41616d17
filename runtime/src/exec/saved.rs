//! The numbers of a run, apart from any plan, as a snapshot's bytes hold them.

use reflexa_blocks::Value;
use reflexa_blocks::kernels::rows::{GROUP, Group};
use serde::{Deserialize, Serialize};

use super::Memory;
use crate::compile::program::Program;
use crate::plan::PlanRequest;

/// One thing that all members share, or that each has for itself.
#[derive(Serialize, Deserialize)]
enum Held<T> {
    Shared(T),
    Own(Vec<T>),
}

impl<T> Held<T> {
    fn of(&self, member: usize) -> &T {
        match self {
            Self::Shared(shared) => shared,
            Self::Own(own) => &own[member],
        }
    }

    fn is_own(&self) -> bool {
        matches!(self, Self::Own(_))
    }

    fn fits(&self, members: usize, is_valid: impl Fn(&T) -> bool) -> bool {
        match self {
            Self::Shared(shared) => is_valid(shared),
            Self::Own(own) => own.len() == members && own.iter().all(is_valid),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct SavedMemory {
    /// The params, and then the registers.
    numbers: Vec<Held<f64>>,
    delay_lines: Vec<Held<Vec<f64>>>,
    /// The pulses since a trace's last row, by column and then member. Empty where none are being summed.
    pulse_sums: Vec<Vec<f64>>,
}

fn lasting_values(program: &Program) -> impl Iterator<Item = Value> {
    let registers = program.circuit.registers.iter().map(|register| register.now);
    program.param_values.iter().copied().chain(registers)
}

impl SavedMemory {
    /// Whether it has the right sizes, so that it can be loaded.
    pub fn fits(&self, program: &Program, members: usize, columns: usize) -> bool {
        self.numbers.len() == lasting_values(program).count()
            && self.numbers.iter().all(|number| number.fits(members, |_| true))
            && self.delay_lines.len() == program.circuit.delay_lines.len()
            && self.delay_lines.iter().all(|line| line.fits(members, |past| past.len().is_power_of_two()))
            && [0, columns].contains(&self.pulse_sums.len())
            && self.pulse_sums.iter().all(|sums| sums.len() == members)
    }

    /// What a plan must allow for, to hold these numbers. It watches nothing.
    pub fn request(&self, program: &Program, members: usize) -> PlanRequest {
        let own = lasting_values(program).zip(&self.numbers).filter(|(_, number)| number.is_own());
        let delay_lines = self.delay_lines.iter().enumerate().filter(|(_, line)| line.is_own());
        PlanRequest {
            varying: own.map(|(value, _)| value).collect(),
            varying_delay_lines: delay_lines.map(|(index, _)| index).collect(),
            params: self.numbers[..program.param_values.len()].iter().map(|param| *param.of(0)).collect(),
            is_solo: members == 1,
            ..PlanRequest::default()
        }
    }
}

impl Memory {
    pub fn save(&self) -> SavedMemory {
        let plan = self.plan();
        let everyone = || 0..self.members;
        let number = |value: Value| {
            let home = plan.home(value);
            if plan.varies(value) {
                Held::Own(everyone().map(|member| self.read(home, member)).collect())
            } else {
                Held::Shared(self.read(home, 0))
            }
        };
        let delay_line = |line: usize| {
            if plan.classes.delay_line_varies[line] {
                let lanes = everyone().map(|member| self.chunk(member));
                Held::Own(lanes.map(|(chunk, lane)| chunk.delay_buffers[line].past(lane)).collect())
            } else {
                Held::Shared(self.common.delay_buffers[line].past(0))
            }
        };
        let pulse_sums = |column: usize| {
            let lanes = everyone().map(|member| self.chunk(member));
            let first = column * plan.row_groups;
            lanes.map(|(chunk, lane)| chunk.capture.sums[first + lane / GROUP].0[lane % GROUP]).collect()
        };
        let summed_columns = self.chunk(0).0.capture.sums.len() / plan.row_groups;
        SavedMemory {
            numbers: lasting_values(&plan.program).map(number).collect(),
            delay_lines: (0..plan.program.circuit.delay_lines.len()).map(delay_line).collect(),
            pulse_sums: (0..summed_columns).map(pulse_sums).collect(),
        }
    }

    /// For new memory, planned with the request of `saved`. It is left to be settled.
    pub fn load(&mut self, saved: &SavedMemory) {
        let plan = self.common.plan.clone();
        for (value, number) in lasting_values(&plan.program).zip(&saved.numbers) {
            self.write_each(plan.home(value), |member| *number.of(member));
        }
        for (line, pasts) in saved.delay_lines.iter().enumerate() {
            if plan.classes.delay_line_varies[line] {
                for member in 0..self.members {
                    let (chunk, lane) = self.chunk_mut(member);
                    chunk.delay_buffers[line].set_past(lane, pasts.of(member), plan.row_groups);
                }
            } else {
                self.common_mut().delay_buffers[line].set_past(0, pasts.of(0), 1);
            }
        }
        for chunk in self.chunks_mut() {
            chunk.capture.sums = vec![Group::default(); saved.pulse_sums.len() * plan.row_groups];
            for (groups, sums) in chunk.capture.sums.chunks_mut(plan.row_groups).zip(&saved.pulse_sums) {
                for (lane, &sum) in sums[chunk.members.clone()].iter().enumerate() {
                    groups[lane / GROUP].0[lane % GROUP] = sum;
                }
            }
        }
    }
}
