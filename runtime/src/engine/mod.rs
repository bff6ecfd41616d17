//! Runs a program for many members at once. It knows no names, files or clocks.

pub mod carry;
mod chunk;
mod classify;
mod code;
pub mod events;
mod exchange;
mod grid;
pub mod plan;
mod sequence;
mod shared;
mod specialise;
pub mod tap;
mod tape;
pub mod workers;

use std::sync::Arc;

pub use chunk::Stretch;
use chunk::{Chunk, Common, Section};
use events::Events;
use exchange::Exchange;
use plan::{Demand, Plan};
use reflexa_blocks::engine::circuit::Start;
use reflexa_blocks::engine::lanes::{Lanes, Region, Slot, Vectors};
use reflexa_blocks::engine::rows::{GROUP, Group, Row, Rows};
use reflexa_blocks::engine::stream::{self, Stream};
use reflexa_blocks::math::is_true;
use tap::Tap;
use tape::Tape;
use workers::Workers;

use crate::cast::assignment::Identity;
use crate::compile::roles::within_role;
use crate::{Error, Model};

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
    /// Memory with every cell at its start. Parameters are left for the caller to write.
    pub fn new(
        model: &Model,
        demand: Demand,
        identities: &[Identity],
        machine: Machine,
    ) -> Result<Self, Error> {
        let members = identities.len();
        // Chunks of about one size, so that threads get about equal shares.
        let row = members.div_ceil(GROUP).div_ceil(members.div_ceil(machine.chunk_groups * GROUP));
        let plan = Arc::new(Plan::new(model.program.clone(), demand, row));
        let chunk_count = members.div_ceil(row * GROUP);
        check_size(
            chunk_count as u64 * (plan.size(Region::Own) * (row + 1)) as u64,
            model.memory_limit,
            || format!("{members} members"),
        )?;

        let tapes = vec![Tape::default(); model.program.circuit.rings.len()];
        let chunk = |index: usize| Chunk {
            members: index * row * GROUP..members.min((index + 1) * row * GROUP),
            own: Rows::new(plan.size(Region::Own), row),
            tapes: tapes.clone(),
            is_unsettled: true,
            events: Events::default(),
            tap: Tap::default(),
        };
        let common = Common {
            plan: plan.clone(),
            recorded: model.recorded.clone(),
            vectors: machine.vectors,
            shared: vec![0.0; plan.size(Region::Shared)],
            tapes: tapes.clone(),
            frame: vec![0.0; plan.size(Region::Frame)],
            most_emitted: events::most_emitted(&model.program),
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
            limit: model.memory_limit,
            exchange: Exchange::default(),
        };
        memory.divide(machine.threads);
        memory.write_starts(identities);
        Ok(memory)
    }

    fn write_starts(&mut self, identities: &[Identity]) {
        let plan = self.common.plan.clone();
        plan.numbers().for_each(|(slot, number)| self.write_all(slot, number));
        for cell in &plan.program.circuit.cells {
            let slot = plan.home(cell.now);
            let members = identities.iter().enumerate();
            match cell.start {
                Start::Fixed(start) => self.write_all(slot, start),
                Start::Heard => {}
                Start::Role(role) => members
                    .filter(|(_, identity)| identity.role == role)
                    .for_each(|(member, _)| self.write(slot, member, 1.0)),
                Start::Stream => {
                    let path_key = stream::key(0, within_role(&cell.key.path));
                    for (member, identity) in members {
                        self.write(
                            slot,
                            member,
                            Stream::new(identity.stream_key, path_key, cell.key.element).state(),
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
        let rows = |chunk: &Chunk| chunk.own.count() + chunk.tapes.iter().map(Tape::rows).sum::<usize>();
        let shared = (self.common.shared.len() + self.common.frame.len()) / GROUP
            + self.common.tapes.iter().map(Tape::rows).sum::<usize>();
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
                self.chunks_mut().for_each(|chunk| chunk.own.set(row, Row::Even(value)))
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

    /// Recomputes what depends on changed parameters, and lengthens the tapes that need it.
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
            chunk.own.even_out(chunk.members.len());
            plan.settle_own.run(
                &mut Lanes::members([&mut chunk.own, &mut Rows::default()], [shared, &[]], groups, *vectors),
                &mut [],
                None,
            );
        }
        self.grow_tapes()?;
        self.chunks_mut().for_each(|chunk| chunk.is_unsettled = false);
        Ok(())
    }

    /// Whether the settled parameters still make the choices that the plan took as given.
    pub fn fits_plan(&self) -> bool {
        self.plan().assumptions.iter().all(|&(condition, truth)| is_true(self.read(condition, 0)) == truth)
    }

    /// What another plan must allow for, to take this memory over.
    pub fn demand(&self) -> Demand {
        let (plan, program) = (self.plan(), &self.plan().program);
        let held =
            program.circuit.cells.iter().map(|cell| cell.now).chain(program.param_values.iter().copied());
        Demand {
            varying: held.filter(|&value| plan.varies(value)).collect(),
            varying_rings: (0..plan.ring_lengths.len())
                .filter(|&ring| plan.classes.ring_varies[ring])
                .collect(),
            params: (0..program.param_values.len()).map(|element| self.param(element, 0)).collect(),
            watched: plan.demand.watched.clone(),
            kept: plan.demand.kept.clone(),
            is_solo: plan.demand.is_solo,
        }
    }

    fn grow_tapes(&mut self) -> Result<(), Error> {
        let plan = self.common.plan.clone();
        let mut total = (self.chunks().count() * plan.size(Region::Own) * (plan.row_groups + 1)) as u64;
        let mut growth = Vec::new();
        for (index, &length) in plan.ring_lengths.iter().enumerate() {
            let mut need = |tape: &Tape, members: Option<&std::ops::Range<usize>>, is_unsettled: bool| {
                let lengths = members.cloned().unwrap_or(0..1).map(|member| self.read(length, member));
                let rows = if is_unsettled { Tape::rows_for(lengths.fold(1.0, f64::max)) } else { 0 }
                    .max(tape.rows() as u64);
                total = total
                    .saturating_add(rows.saturating_mul(members.map_or(1, |_| plan.row_groups as u64) + 1));
                growth.extend((rows > tape.rows() as u64).then_some((
                    index,
                    members.map(|members| members.start),
                    rows as usize,
                )));
            };
            match plan.classes.ring_varies[index] {
                true => self
                    .chunks()
                    .for_each(|chunk| need(&chunk.tapes[index], Some(&chunk.members), chunk.is_unsettled)),
                false => need(&self.common.tapes[index], None, true),
            }
        }
        let longest = growth
            .iter()
            .max_by_key(|(.., rows)| *rows)
            .map(|&(ring, ..)| &plan.program.circuit.rings[ring].key.path);
        check_size(total, self.limit, || {
            longest.map_or("these members".to_owned(), |path| format!("the delay of block `{path}`"))
        })?;
        for (ring, member, rows) in growth {
            match member {
                Some(member) => self.chunk_mut(member).0.tapes[ring].grow(rows, plan.row_groups),
                None => self.common_mut().tapes[ring].grow(rows, 1),
            }
        }
        Ok(())
    }

    /// Takes some steps with settled parameters, and leaves their actions in `events`.
    pub fn advance(&mut self, stretch: Stretch, workers: &mut Workers, events: &mut Events) {
        self.common_mut().advance(stretch);
        self.last_frame = stretch.steps - 1;
        workers.hire(self.sections.len() - 1);
        workers.advance(&mut self.sections, &self.common, stretch);
        self.exchange.run(&self.common, &mut self.sections, self.members);
        events.reset(self.common.most_emitted, self.members, stretch.steps);
        self.chunks().for_each(|chunk| events.append(&chunk.events));
        events.sort(&self.plan().program);
    }

    /// What the last stretch captured, chunk by chunk.
    pub fn taps(&self) -> impl Iterator<Item = (&std::ops::Range<usize>, &Tap)> {
        self.chunks().map(|chunk| (&chunk.members, &chunk.tap))
    }

    /// The most steps whose frames, rows and events fit a modest buffer.
    pub fn longest_stretch(&self, capture: tap::Capture) -> usize {
        const ROW_BYTES: usize = 8 << 20;
        const EVENT_BYTES: usize = 64 << 20;
        /// With fewer, a large audience would spend its time fetching chunks from memory.
        const FEWEST_STEPS: usize = 32;
        let (events, values) = self.common.most_emitted;
        let event_bytes = self.members * (events * size_of::<events::Event>() + values * size_of::<f64>());
        let by_rows = match capture {
            tap::Capture::Rows(every) => {
                let rows = ROW_BYTES / (self.members * self.plan().watched.len() * size_of::<f64>()).max(1);
                rows.max(1).saturating_mul(every as usize)
            }
            _ => usize::MAX,
        };
        by_rows.min((EVENT_BYTES / event_bytes.max(1)).max(FEWEST_STEPS)).clamp(1, self.plan().frame_steps)
    }
}
