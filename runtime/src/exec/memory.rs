//! All the numbers of a run: how they are laid out, read and written.

use std::ops::Range;
use std::sync::Arc;

use reflexa_blocks::circuit::Start;
use reflexa_blocks::kernels::lanes::{Region, Slot, Vectors};
use reflexa_blocks::kernels::rows::{GROUP, Group, Row, Rows};
use reflexa_blocks::random::{self, Stream};
use reflexa_source::document::role_path::within_role;

use super::chunk::{Chunk, Common, Section};
use super::exchange::Exchange;
use crate::Error;
use crate::cast::assignment::MemberKeys;
use crate::compile::program::Program;
use crate::input_table::InputTable;
use crate::plan::{Plan, PlanRequest};

/// How the work is laid out. None of it can change a result.
#[derive(Clone, Copy, Debug)]
pub struct Machine {
    pub threads: usize,
    pub chunk_groups: usize,
    pub vectors: Vectors,
}

impl Default for Machine {
    fn default() -> Self {
        Self { threads: 1, chunk_groups: 64, vectors: Vectors::widest() }
    }
}

/// All the numbers of a run. A clone is a snapshot.
#[derive(Clone)]
pub struct Memory {
    pub(super) common: Arc<Common>,
    pub(super) sections: Vec<Section>,
    chunks_per_section: usize,
    pub(super) members: usize,
    /// Fewer than `members` where runs go side by side.
    pub(super) members_of_a_run: usize,
    /// Where the latest step is in each row of the frame.
    pub(super) last_frame: usize,
    /// Whether a shared parameter has changed since what depends on it was computed.
    pub(super) is_unsettled: bool,
    /// The most bytes that state may take.
    pub(super) limit: u64,
    pub(super) exchange: Exchange,
}

/// Where a member's numbers are.
struct Position {
    section: usize,
    /// Within that section.
    chunk: usize,
    lane: usize,
}

/// `what` names the largest part.
pub(super) fn check_size(groups: u64, limit: u64, what: impl Fn() -> String) -> Result<(), Error> {
    let bytes = groups.saturating_mul(size_of::<Group>() as u64);
    if bytes <= limit {
        return Ok(());
    }
    let message = format!(
        "with {}, the state would take {} GiB, over the limit of {} GiB",
        what(),
        in_gib(bytes),
        in_gib(limit)
    );
    let help = "use fewer members or shorter delays and windows, or allow more with --max-memory";
    Err(Error::new(message).with_help(help.to_owned()))
}

fn in_gib(bytes: u64) -> String {
    let digits = format!("{:.3}", bytes as f64 / f64::from(1 << 30));
    digits.trim_end_matches('0').trim_end_matches('.').to_owned()
}

impl Memory {
    /// Memory with every register at its start. Parameters are left for the caller to write.
    pub fn new(
        program: &Arc<Program>,
        input_table: &Arc<InputTable>,
        limit: u64,
        request: PlanRequest,
        member_keys: &[MemberKeys],
        runs: usize,
        machine: Machine,
    ) -> Result<Self, Error> {
        let members = member_keys.len();
        // Chunks of about one size, so that threads get about equal shares.
        let fewest_chunks = members.div_ceil(machine.chunk_groups * GROUP);
        let row_groups = members.div_ceil(GROUP).div_ceil(fewest_chunks);
        let chunk_lanes = row_groups * GROUP;
        let chunk_count = members.div_ceil(chunk_lanes);

        let plan = Arc::new(Plan::new(program.clone(), request, row_groups));
        let groups_per_chunk = plan.size(Region::Own) * (row_groups + 1);
        check_size(chunk_count as u64 * groups_per_chunk as u64, limit, || format!("{members} members"))?;

        let chunks = (0..members)
            .step_by(chunk_lanes)
            .map(|first| Chunk::new(&plan, first..members.min(first + chunk_lanes)))
            .collect();
        let mut memory = Self {
            common: Arc::new(Common::new(plan, input_table.clone(), machine.vectors, members)),
            sections: vec![Section { chunks, scratch: Rows::default() }],
            chunks_per_section: chunk_count,
            members,
            members_of_a_run: members / runs,
            last_frame: 0,
            is_unsettled: true,
            limit,
            exchange: Exchange::default(),
        };
        memory.divide(machine.threads);
        memory.write_starts(member_keys);
        Ok(memory)
    }

    fn write_starts(&mut self, member_keys: &[MemberKeys]) {
        let plan = self.common.plan.clone();
        for (slot, number) in plan.numbers() {
            self.write_all(slot, number);
        }
        for register in &plan.program.circuit.registers {
            let slot = plan.home(register.now);
            match register.start {
                Start::Fixed(start) => self.write_all(slot, start),
                Start::Heard => {}
                Start::Role(role) => {
                    for (member, keys) in member_keys.iter().enumerate() {
                        if keys.role == role {
                            self.write(slot, member, 1.0);
                        }
                    }
                }
                Start::Stream => {
                    let path_key = random::key(0, within_role(&register.key.path));
                    for (member, keys) in member_keys.iter().enumerate() {
                        let stream = Stream::new(keys.stream_key, path_key, register.key.element);
                        self.write(slot, member, stream.state());
                    }
                }
            }
        }
    }

    /// Shares the chunks out among at most `threads` sections.
    pub fn divide(&mut self, threads: usize) {
        let chunks: Vec<Chunk> = self.sections.drain(..).flat_map(|section| section.chunks).collect();
        self.chunks_per_section = chunks.len().div_ceil(threads.max(1));
        let mut rest = chunks.into_iter().peekable();
        while rest.peek().is_some() {
            let chunks = rest.by_ref().take(self.chunks_per_section).collect();
            let scratch = Rows::new(self.plan().size(Region::Scratch), self.plan().row_groups);
            self.sections.push(Section { chunks, scratch });
        }
    }

    /// About what a copy takes.
    pub fn bytes(&self) -> usize {
        let own_rows: usize = self.chunks().map(Chunk::rows).sum();
        let groups = own_rows * (self.plan().row_groups + 1) + self.common.groups();
        groups * size_of::<Group>()
    }

    pub fn plan(&self) -> &Plan {
        &self.common.plan
    }

    /// Copies nothing, unless a snapshot shares it.
    pub(super) fn common_mut(&mut self) -> &mut Common {
        Arc::make_mut(&mut self.common)
    }

    pub(super) fn chunks(&self) -> impl Iterator<Item = &Chunk> {
        self.sections.iter().flat_map(|section| &section.chunks)
    }

    pub(super) fn chunks_mut(&mut self) -> impl Iterator<Item = &mut Chunk> {
        self.sections.iter_mut().flat_map(|section| &mut section.chunks)
    }

    fn locate(&self, member: usize) -> Position {
        let chunk_lanes = self.plan().row_groups * GROUP;
        let chunk = member / chunk_lanes;
        Position {
            section: chunk / self.chunks_per_section,
            chunk: chunk % self.chunks_per_section,
            lane: member % chunk_lanes,
        }
    }

    /// A member's chunk, and its lane in that.
    pub(super) fn chunk(&self, member: usize) -> (&Chunk, usize) {
        let Position { section, chunk, lane } = self.locate(member);
        (&self.sections[section].chunks[chunk], lane)
    }

    pub(super) fn chunk_mut(&mut self, member: usize) -> (&mut Chunk, usize) {
        let Position { section, chunk, lane } = self.locate(member);
        (&mut self.sections[section].chunks[chunk], lane)
    }

    pub fn read(&self, slot: Slot, member: usize) -> f64 {
        let row = slot.row as usize;
        match slot.region {
            Region::Shared => self.common.shared[row],
            Region::Frame => self.common.frame[row + self.last_frame],
            Region::Own | Region::Scratch => {
                let (chunk, lane) = self.chunk(member);
                chunk.own.get(row).lane(lane)
            }
        }
    }

    /// Sets a member's value; for a slot that all share, everyone's.
    pub fn write(&mut self, slot: Slot, member: usize, value: f64) {
        if slot.region != Region::Own {
            self.write_all(slot, value);
            return;
        }
        let (chunk, lane) = self.chunk_mut(member);
        chunk.own.set_lane(slot.row as usize, lane, value);
    }

    pub fn write_all(&mut self, slot: Slot, value: f64) {
        let row = slot.row as usize;
        let last = self.last_frame;
        match slot.region {
            Region::Shared => self.common_mut().shared[row] = value,
            Region::Frame => self.common_mut().frame[row + last] = value,
            Region::Own | Region::Scratch => {
                for chunk in self.chunks_mut() {
                    chunk.own.set(row, Row::Uniform(value));
                }
            }
        }
    }

    /// Shows `visit` each of some members, with its value.
    pub fn read_each(&self, slot: Slot, members: Range<usize>, mut visit: impl FnMut(usize, f64)) {
        let mut member = members.start;
        while member < members.end {
            let (chunk, _) = self.chunk(member);
            let row = match slot.region {
                Region::Own => chunk.own.get(slot.row as usize),
                _ => Row::Uniform(self.read(slot, member)),
            };
            for member in member..members.end.min(chunk.members.end) {
                visit(member, row.lane(member - chunk.members.start));
            }
            member = chunk.members.end;
        }
    }

    /// Sets every member's value; for a slot that all share, the first member's counts.
    pub fn write_each(&mut self, slot: Slot, value_of: impl Fn(usize) -> f64) {
        if slot.region != Region::Own {
            self.write_all(slot, value_of(0));
            return;
        }
        for chunk in self.chunks_mut() {
            // The row stays uniform unless a member differs from the first.
            chunk.own.set(slot.row as usize, Row::Uniform(value_of(chunk.members.start)));
            for (lane, member) in chunk.members.clone().enumerate().skip(1) {
                chunk.own.set_lane(slot.row as usize, lane, value_of(member));
            }
        }
    }
}
