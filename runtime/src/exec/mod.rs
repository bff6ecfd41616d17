//! Runs a program for many members at once. It knows no names, files or clocks.

pub mod capture;
pub mod carry;
mod chunk;
pub mod delay_line;
pub mod events;
mod exchange;
mod grid;
pub mod preview;
pub mod saved;
pub mod workers;

use std::ops::Range;
use std::sync::Arc;

use crate::plan::{Plan, PlanRequest};
use capture::Capture;
pub use chunk::StepRange;
use chunk::{Chunk, Common, Section};
use delay_line::DelayBuffer;
use events::Events;
use exchange::Exchange;
use reflexa_blocks::circuit::Start;
use reflexa_blocks::kernels::lanes::{Lanes, Region, Slot, Vectors};
use reflexa_blocks::kernels::rows::{GROUP, Group, Row, Rows};
use reflexa_blocks::math::is_true;
use reflexa_blocks::random::{self, Stream};
use workers::Workers;

use crate::Error;
use crate::cast::assignment::MemberKeys;
use crate::compile::program::Program;
use crate::input_table::InputTable;
use reflexa_source::document::role_path::within_role;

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
    common: Arc<Common>,
    sections: Vec<Section>,
    chunks_per_section: usize,
    members: usize,
    last_frame: usize,
    is_unsettled: bool,
    limit: u64,
    exchange: Exchange,
}

/// `what` names the largest part.
fn check_size(groups: u64, limit: u64, what: impl Fn() -> String) -> Result<(), Error> {
    let gib = |bytes: u64| {
        format!("{:.3}", bytes as f64 / f64::from(1 << 30))
            .trim_end_matches('0')
            .trim_end_matches('.')
            .to_owned()
    };
    match groups.saturating_mul(size_of::<Group>() as u64) {
        bytes if bytes <= limit => Ok(()),
        bytes => Err(Error::new(format!(
            "with {}, the state would take {} GiB, over the limit of {} GiB",
            what(),
            gib(bytes),
            gib(limit)
        ))
        .with_help("use fewer members or shorter delays, or allow more with --max-memory".to_owned())),
    }
}

impl Memory {
    /// Memory with every register at its start. Parameters are left for the caller to write.
    pub fn new(
        program: &Arc<Program>,
        input_table: &Arc<InputTable>,
        limit: u64,
        request: PlanRequest,
        identities: &[MemberKeys],
        machine: Machine,
    ) -> Result<Self, Error> {
        let members = identities.len();
        // Chunks of about one size, so that threads get about equal shares.
        let row = members.div_ceil(GROUP).div_ceil(members.div_ceil(machine.chunk_groups * GROUP));
        let plan = Arc::new(Plan::new(program.clone(), request, row));
        let chunk_count = members.div_ceil(row * GROUP);
        check_size(chunk_count as u64 * (plan.size(Region::Own) * (row + 1)) as u64, limit, || {
            format!("{members} members")
        })?;

        let delay_buffers = vec![DelayBuffer::default(); program.circuit.delay_lines.len()];
        let chunk = |index: usize| Chunk {
            members: index * row * GROUP..members.min((index + 1) * row * GROUP),
            own: Rows::new(plan.size(Region::Own), row),
            delay_buffers: delay_buffers.clone(),
            is_unsettled: true,
            events: Events::default(),
            capture: Capture::default(),
        };
        let common = Common {
            plan: plan.clone(),
            input_table: input_table.clone(),
            vectors: machine.vectors,
            shared: vec![0.0; plan.size(Region::Shared)],
            delay_buffers: delay_buffers.clone(),
            frame: vec![0.0; plan.size(Region::Frame)],
            most_emitted: events::most_emitted(program),
        };
        let mut memory = Self {
            common: Arc::new(common),
            sections: vec![Section {
                chunks: (0..chunk_count).map(chunk).collect(),
                scratch: Rows::default(),
            }],
            chunks_per_section: chunk_count,
            members,
            last_frame: 0,
            is_unsettled: true,
            limit,
            exchange: Exchange::default(),
        };
        memory.divide(machine.threads);
        memory.write_starts(identities);
        Ok(memory)
    }

    fn write_starts(&mut self, identities: &[MemberKeys]) {
        let plan = self.common.plan.clone();
        plan.numbers().for_each(|(slot, number)| self.write_all(slot, number));
        for register in &plan.program.circuit.registers {
            let slot = plan.home(register.now);
            let members = identities.iter().enumerate();
            match register.start {
                Start::Fixed(start) => self.write_all(slot, start),
                Start::Heard => {}
                Start::Role(role) => members
                    .filter(|(_, identity)| identity.role == role)
                    .for_each(|(member, _)| self.write(slot, member, 1.0)),
                Start::Stream => {
                    let path_key = random::key(0, within_role(&register.key.path));
                    for (member, identity) in members {
                        self.write(
                            slot,
                            member,
                            Stream::new(identity.stream_key, path_key, register.key.element).state(),
                        );
                    }
                }
            }
        }
    }

    /// Shares the chunks out among at most `threads` sections.
    pub fn divide(&mut self, threads: usize) {
        let chunks: Vec<Chunk> = self.sections.drain(..).flat_map(|section| section.chunks).collect();
        self.chunks_per_section = chunks.len().div_ceil(threads.max(1));
        let mut chunks = chunks.into_iter().peekable();
        while chunks.peek().is_some() {
            let scratch = Rows::new(self.plan().size(Region::Scratch), self.plan().row_groups);
            self.sections
                .push(Section { chunks: chunks.by_ref().take(self.chunks_per_section).collect(), scratch });
        }
    }

    /// About what a copy takes.
    pub fn bytes(&self) -> usize {
        let rows = |chunk: &Chunk| {
            chunk.own.count() + chunk.delay_buffers.iter().map(DelayBuffer::rows).sum::<usize>()
        };
        let shared = (self.common.shared.len() + self.common.frame.len()) / GROUP
            + self.common.delay_buffers.iter().map(DelayBuffer::rows).sum::<usize>();
        (self.chunks().map(rows).sum::<usize>() * (self.plan().row_groups + 1) + shared) * size_of::<Group>()
    }

    pub fn plan(&self) -> &Plan {
        &self.common.plan
    }

    /// Copies nothing, unless a snapshot shares it.
    fn common_mut(&mut self) -> &mut Common {
        Arc::make_mut(&mut self.common)
    }

    fn chunks(&self) -> impl Iterator<Item = &Chunk> {
        self.sections.iter().flat_map(|section| &section.chunks)
    }

    fn chunks_mut(&mut self) -> impl Iterator<Item = &mut Chunk> {
        self.sections.iter_mut().flat_map(|section| &mut section.chunks)
    }

    /// A member's section, chunk in that, and lane in that.
    fn locate(&self, member: usize) -> (usize, usize, usize) {
        let lanes = self.plan().row_groups * GROUP;
        (member / lanes / self.chunks_per_section, member / lanes % self.chunks_per_section, member % lanes)
    }

    fn chunk(&self, member: usize) -> (&Chunk, usize) {
        let (section, chunk, lane) = self.locate(member);
        (&self.sections[section].chunks[chunk], lane)
    }

    fn chunk_mut(&mut self, member: usize) -> (&mut Chunk, usize) {
        let (section, chunk, lane) = self.locate(member);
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
            return self.write_all(slot, value);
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
                self.chunks_mut().for_each(|chunk| chunk.own.set(row, Row::Uniform(value)))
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
            return self.write_all(slot, value_of(0));
        }
        for chunk in self.chunks_mut() {
            // The row stays uniform unless a member differs from the first.
            chunk.own.set(slot.row as usize, Row::Uniform(value_of(chunk.members.start)));
            for (lane, member) in chunk.members.clone().enumerate().skip(1) {
                chunk.own.set_lane(slot.row as usize, lane, value_of(member));
            }
        }
    }

    pub fn param(&self, element: usize, member: usize) -> f64 {
        self.read(self.plan().home(self.plan().program.param_values[element]), member)
    }

    pub fn set_param(&mut self, element: usize, member: usize, value: f64) {
        let slot = self.plan().home(self.plan().program.param_values[element]);
        self.write(slot, member, value);
        match slot.region {
            Region::Own => self.chunk_mut(member).0.is_unsettled = true,
            _ => self.is_unsettled = true,
        }
    }

    /// Recomputes what depends on changed parameters, and lengthens the delay_buffers that need it.
    pub fn settle(&mut self) -> Result<(), Error> {
        if std::mem::take(&mut self.is_unsettled) {
            self.common_mut().settle();
            self.chunks_mut().for_each(|chunk| chunk.is_unsettled = true);
        }
        if self.chunks().all(|chunk| !chunk.is_unsettled) {
            return Ok(());
        }
        let Common { plan, shared, vectors, .. } = &*self.common;
        for chunk in self
            .sections
            .iter_mut()
            .flat_map(|section| &mut section.chunks)
            .filter(|chunk| chunk.is_unsettled)
        {
            let groups = chunk.groups();
            chunk.own.find_uniform_rows(chunk.members.len());
            plan.settle_own.run(
                &mut Lanes::members([&mut chunk.own, &mut Rows::default()], [shared, &[]], groups, *vectors),
                &mut [],
                None,
            );
        }
        self.grow_delay_buffers()?;
        self.chunks_mut().for_each(|chunk| chunk.is_unsettled = false);
        Ok(())
    }

    /// Whether the settled parameters still make the choices that the plan took as given.
    pub fn fits_plan(&self) -> bool {
        self.plan().assumptions.iter().all(|&(condition, truth)| is_true(self.read(condition, 0)) == truth)
    }

    /// What another plan must allow for, to take this memory over.
    pub fn request(&self) -> PlanRequest {
        let (plan, program) = (self.plan(), &self.plan().program);
        let held = program
            .circuit
            .registers
            .iter()
            .map(|register| register.now)
            .chain(program.param_values.iter().copied());
        PlanRequest {
            varying: held.filter(|&value| plan.varies(value)).collect(),
            varying_delay_lines: (0..plan.delay_lengths.len())
                .filter(|&delay_line| plan.classes.delay_line_varies[delay_line])
                .collect(),
            params: (0..program.param_values.len()).map(|element| self.param(element, 0)).collect(),
            watched: plan.request.watched.clone(),
            kept: plan.request.kept.clone(),
            is_solo: plan.request.is_solo,
        }
    }

    fn grow_delay_buffers(&mut self) -> Result<(), Error> {
        let plan = self.common.plan.clone();
        let mut total = (self.chunks().count() * plan.size(Region::Own) * (plan.row_groups + 1)) as u64;
        let mut growth = Vec::new();
        for (index, &length) in plan.delay_lengths.iter().enumerate() {
            let mut need = |tape: &DelayBuffer, members: Option<&Range<usize>>, is_unsettled: bool| {
                let lengths = members.cloned().unwrap_or(0..1).map(|member| self.read(length, member));
                let rows = if is_unsettled { DelayBuffer::rows_for(lengths.fold(1.0, f64::max)) } else { 0 }
                    .max(tape.rows() as u64);
                total = total
                    .saturating_add(rows.saturating_mul(members.map_or(1, |_| plan.row_groups as u64) + 1));
                growth.extend((rows > tape.rows() as u64).then_some((
                    index,
                    members.map(|members| members.start),
                    rows as usize,
                )));
            };
            match plan.classes.delay_line_varies[index] {
                true => self.chunks().for_each(|chunk| {
                    need(&chunk.delay_buffers[index], Some(&chunk.members), chunk.is_unsettled)
                }),
                false => need(&self.common.delay_buffers[index], None, true),
            }
        }
        let longest = growth
            .iter()
            .max_by_key(|(.., rows)| *rows)
            .map(|&(delay_line, ..)| &plan.program.circuit.delay_lines[delay_line].key.path);
        check_size(total, self.limit, || {
            longest.map_or("these members".to_owned(), |path| format!("the delay of block `{path}`"))
        })?;
        for (delay_line, member, rows) in growth {
            match member {
                Some(member) => {
                    self.chunk_mut(member).0.delay_buffers[delay_line].grow(rows, plan.row_groups)
                }
                None => self.common_mut().delay_buffers[delay_line].grow(rows, 1),
            }
        }
        Ok(())
    }

    /// Takes some steps with settled parameters, and leaves their actions in `events`.
    pub fn advance(&mut self, range: StepRange, workers: &mut Workers, events: &mut Events) {
        self.common_mut().advance(range);
        self.last_frame = range.steps - 1;
        workers.hire(self.sections.len() - 1);
        workers.advance(&mut self.sections, &self.common, range);
        self.exchange.run(&self.common, &mut self.sections, self.members);
        events.reset(self.common.most_emitted, self.members, range.steps);
        self.chunks().for_each(|chunk| events.append(&chunk.events));
        events.sort(&self.plan().program);
    }

    /// What the last range captured, chunk by chunk.
    pub fn captures(&self) -> impl Iterator<Item = (&Range<usize>, &Capture)> {
        self.chunks().map(|chunk| (&chunk.members, &chunk.capture))
    }

    /// The most steps whose frames, rows and events fit a modest buffer.
    pub fn most_steps(&self, capture: capture::CaptureMode) -> usize {
        const ROW_BYTES: usize = 8 << 20;
        const EVENT_BYTES: usize = 64 << 20;
        /// With fewer, a large audience would spend its time fetching chunks from memory.
        const FEWEST_STEPS: usize = 32;
        let (events, values) = self.common.most_emitted;
        let event_bytes = self.members * (events * size_of::<events::Event>() + values * size_of::<f64>());
        let by_rows = match capture {
            capture::CaptureMode::Rows(every) => {
                let rows = ROW_BYTES / (self.members * self.plan().watched.len() * size_of::<f64>()).max(1);
                rows.max(1).saturating_mul(every as usize)
            }
            _ => usize::MAX,
        };
        by_rows.min((EVENT_BYTES / event_bytes.max(1)).max(FEWEST_STEPS)).clamp(1, self.plan().frame_steps)
    }
}
