//! Runs the code for what all members share, on rows that lie along time.

use reflexa_blocks::circuit::Work;
use reflexa_blocks::kernels::lanes::Vectors;
use reflexa_blocks::kernels::rows::GROUP;

use super::StepRange;
use super::chunk::Common;
use super::delay_line::DelayBuffer;
use crate::input_table::InputTable;
use crate::plan::shared::{AtOnce, InputRow, Phase, ScalarOp, SteadyRow};

impl Common {
    /// Recomputes what depends only on the parameters that all members share.
    pub fn settle(&mut self) {
        for op in &self.plan.settle_shared {
            run_scalar(op, &mut self.shared, &mut []);
        }
        for &SteadyRow { home, row } in &self.plan.shared.steady {
            self.frame[row as usize..][..self.plan.frame_steps].fill(self.shared[home as usize]);
        }
    }

    /// Takes the range's steps for what all members share.
    pub fn advance(&mut self, range: StepRange) {
        let Self { plan, input_table, shared, frame, delay_buffers, vectors, .. } = self;
        let code = &plan.shared;
        let steps = range.steps;
        let registers = || code.phases.iter().flat_map(|phase| &phase.registers).chain(&code.lagging);

        for (number, step) in frame[code.step as usize..][..steps].iter_mut().zip(range.first..) {
            *number = step as f64;
        }
        for register in registers() {
            frame[register.previous()] = shared[register.home as usize];
        }
        for phase in &code.phases {
            if !phase.registers.is_empty() || !phase.stepwise.is_empty() {
                run_stepwise(phase, frame, delay_buffers, range, input_table, plan.program.h);
            }
            if steps == 1 {
                run_one_step(&phase.at_once, frame, delay_buffers);
                continue;
            }
            for op in &phase.at_once {
                run_at_once(op, frame, delay_buffers, steps, *vectors);
            }
        }
        for register in code.lagging.iter().filter(|register| register.is_read) {
            let previous = register.previous();
            frame.copy_within(previous..previous + steps, register.now as usize);
        }
        for register in registers() {
            shared[register.home as usize] = frame[register.previous() + steps];
        }
    }
}

/// Apart, so that its loop has the registers to itself.
#[inline(never)]
fn run_stepwise(
    phase: &Phase,
    frame: &mut [f64],
    delay_buffers: &mut [DelayBuffer],
    range: StepRange,
    input_table: &InputTable,
    h: f64,
) {
    let inputs: &[InputRow] = if input_table.series.is_empty() { &[] } else { &phase.inputs };
    for offset in 0..range.steps {
        let numbers = &mut frame[offset..];
        for register in &phase.registers {
            numbers[register.now as usize] = numbers[register.previous()];
        }
        for input in inputs {
            if let Some(value) = shared_input(input_table, input.element, range.first + offset as u64, h) {
                numbers[input.row as usize] = value;
            }
        }
        for op in &phase.stepwise {
            run_scalar(op, numbers, delay_buffers);
        }
    }
}

/// An input's element on a step, if the table sets it.
#[inline]
fn shared_input(input_table: &InputTable, element: usize, step: u64, h: f64) -> Option<f64> {
    let index = input_table.series.binary_search_by_key(&element, |series| series.element).ok()?;
    input_table.value(&input_table.series[index], None, step, h)
}

/// As a paced run or another program takes them, with no loop over steps to set up.
#[inline(never)]
fn run_one_step(ops: &[AtOnce], frame: &mut [f64], delay_buffers: &mut [DelayBuffer]) {
    for AtOnce { op, .. } in ops {
        run_scalar(op, frame, delay_buffers);
    }
}

#[inline]
fn run_at_once(
    AtOnce { op, feeds_itself }: &AtOnce,
    frame: &mut [f64],
    delay_buffers: &mut [DelayBuffer],
    steps: usize,
    vectors: Vectors,
) {
    match &op.work {
        Work::Kernel(kernel) if *feeds_itself => kernel.run_in_turn(frame, &op.places, steps),
        Work::Kernel(kernel) if steps >= GROUP => kernel.run_along(frame, &op.places, steps, vectors),
        _ => {
            for offset in 0..steps {
                run_scalar(op, &mut frame[offset..], delay_buffers);
            }
        }
    }
}

#[inline(always)]
fn run_scalar(ScalarOp { work, places }: &ScalarOp, numbers: &mut [f64], delay_buffers: &mut [DelayBuffer]) {
    match work {
        Work::Kernel(kernel) => kernel.run_one(numbers, places),
        _ => run_on_delay_line(work, places, numbers, delay_buffers),
    }
}

/// Apart, so that a kernel is reached without a table of jumps.
#[inline(never)]
fn run_on_delay_line(work: &Work, places: &[u32], numbers: &mut [f64], delay_buffers: &mut [DelayBuffer]) {
    match work {
        Work::Recall(line) => {
            let position = numbers[places[0] as usize];
            numbers[places[1] as usize] = delay_buffers[*line].recall_one(position);
        }
        Work::Store(line) => {
            let position = numbers[places[0] as usize];
            delay_buffers[*line].store_one(position, numbers[places[1] as usize]);
        }
        Work::Tape(routine) => delay_buffers[routine.delay_line].run_one(routine, numbers, places),
        Work::Kernel(_) | Work::Emit(_) => {}
    }
}
