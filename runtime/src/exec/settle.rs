//! Brings memory up to date with changed parameters.

use reflexa_blocks::kernels::lanes::{Lanes, Region};
use reflexa_blocks::kernels::rows::Rows;
use reflexa_blocks::math::is_true;
use reflexa_source::document::role_path::within_role;

use super::chunk::{Chunk, Common};
use super::delay_line::DelayBuffer;
use super::memory::check_size;
use super::{Memory, members};
use crate::Error;
use crate::plan::PlanRequest;

/// A delay buffer that has become too short.
struct Growth {
    delay_line: usize,
    /// The first member of its chunk; `None` if all members share it.
    first_member: Option<usize>,
    rows: usize,
}

impl Memory {
    pub fn param(&self, element: usize, member: usize) -> f64 {
        let plan = self.plan();
        self.read(plan.home(plan.program.param_values[element]), member)
    }

    pub fn set_param(&mut self, element: usize, member: usize, value: f64) {
        let plan = self.plan();
        let slot = plan.home(plan.program.param_values[element]);
        self.write(slot, member, value);
        if slot.region == Region::Own {
            let (chunk, _) = self.chunk_mut(member);
            chunk.is_unsettled = true;
        } else {
            self.is_unsettled = true;
        }
    }

    /// Recomputes what depends on changed parameters, and lengthens the delay lines that need it.
    pub fn settle(&mut self) -> Result<(), Error> {
        if self.is_unsettled {
            self.is_unsettled = false;
            self.common_mut().settle();
            for chunk in self.chunks_mut() {
                chunk.is_unsettled = true;
            }
        }
        if self.chunks().all(|chunk| !chunk.is_unsettled) {
            return Ok(());
        }
        for chunk in self.sections.iter_mut().flat_map(|section| &mut section.chunks) {
            if chunk.is_unsettled {
                chunk.settle(&self.common);
            }
        }
        self.grow_delay_buffers()?;
        for chunk in self.chunks_mut() {
            chunk.is_unsettled = false;
        }
        Ok(())
    }

    /// Whether the settled parameters still make the choices that the plan took as given.
    pub fn fits_plan(&self) -> bool {
        self.plan().assumptions.iter().all(|&(condition, truth)| is_true(self.read(condition, 0)) == truth)
    }

    /// What another plan must allow for, to take this memory over.
    pub fn request(&self) -> PlanRequest {
        let plan = self.plan();
        let program = &plan.program;
        let delay_lines = 0..plan.delay_lengths.len();
        PlanRequest {
            varying: program.held_values().filter(|&value| plan.varies(value)).collect(),
            varying_delay_lines: delay_lines.filter(|&line| plan.classes.delay_line_varies[line]).collect(),
            params: (0..program.param_values.len()).map(|element| self.param(element, 0)).collect(),
            watched: plan.request.watched.clone(),
            kept: plan.request.kept.clone(),
            is_solo: plan.request.is_solo,
        }
    }

    /// Grows none unless all fit within the limit.
    fn grow_delay_buffers(&mut self) -> Result<(), Error> {
        let (growths, groups) = self.needed_growth();
        let plan = self.plan();
        check_size(groups, self.limit, || match growths.iter().max_by_key(|growth| growth.rows) {
            Some(longest) => {
                let key = &plan.program.circuit.delay_lines[longest.delay_line].key;
                format!("the {} of block `{}`", key.block_type, within_role(&key.path))
            }
            None => "these members".to_owned(),
        })?;
        let row_groups = plan.row_groups;
        for Growth { delay_line, first_member, rows } in growths {
            if let Some(member) = first_member {
                let (chunk, _) = self.chunk_mut(member);
                chunk.delay_buffers[delay_line].grow(rows, row_groups);
            } else {
                self.common_mut().delay_buffers[delay_line].grow(rows, 1);
            }
        }
        Ok(())
    }

    /// The buffers that must grow, and the groups that all state would take then.
    fn needed_growth(&self) -> (Vec<Growth>, u64) {
        let plan = self.plan();
        let mut growths = Vec::new();
        let mut groups = (self.chunks().count() * plan.size(Region::Own) * (plan.row_groups + 1)) as u64;
        for (delay_line, &length) in plan.delay_lengths.iter().enumerate() {
            let mut need = |rows: u64, buffer: &DelayBuffer, first_member: Option<usize>| {
                let present = buffer.rows() as u64;
                let row_groups = if first_member.is_some() { plan.row_groups as u64 } else { 1 };
                groups = groups.saturating_add(rows.max(present).saturating_mul(row_groups + 1));
                if rows > present {
                    growths.push(Growth { delay_line, first_member, rows: rows as usize });
                }
            };
            let rows_for = |members: std::ops::Range<usize>| {
                let longest = members.map(|member| self.read(length, member)).fold(1.0, f64::max);
                DelayBuffer::rows_for(longest)
            };
            if plan.classes.delay_line_varies[delay_line] {
                for chunk in self.chunks() {
                    let rows = if chunk.is_unsettled { rows_for(chunk.members.clone()) } else { 0 };
                    need(rows, &chunk.delay_buffers[delay_line], Some(chunk.members.start));
                }
            } else {
                need(rows_for(0..1), &self.common.delay_buffers[delay_line], None);
            }
        }
        (growths, groups)
    }
}

impl Chunk {
    /// Recomputes what depends on the parameters in which members differ.
    fn settle(&mut self, common: &Common) {
        self.own.find_uniform_rows(self.members.len());
        let groups = self.groups();
        let mut no_scratch = Rows::default();
        let mut lanes =
            Lanes::members([&mut self.own, &mut no_scratch], [&common.shared, &[]], groups, common.vectors);
        members::run(&common.plan.settle_own, &mut lanes, &mut [], None);
    }
}
