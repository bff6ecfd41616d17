//! All that decides how a run goes on. A snapshot is a copy of it.

use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexMap;
use reflexa_blocks::Value;

use super::retune::{self, Fade};
use crate::cast::assignment::MemberKeys;
use crate::cast::tuning::Tuning;
use crate::exec::preview::Readings;
use crate::exec::{Machine, Memory};
use crate::model::columns::Columns;
use crate::plan::PlanRequest;
use crate::{Error, Model};

#[derive(Clone)]
pub struct Run {
    pub model: Model,
    pub memory: Memory,
    pub identities: Arc<[MemberKeys]>,
    pub tunings: Vec<Arc<Tuning>>,
    /// By element and member.
    pub fades: IndexMap<(usize, usize), Fade>,
    /// What is watched, unless it is the outputs.
    pub patterns: Option<Vec<String>>,
    pub columns: Arc<Columns>,
    pub steps_taken: u64,
    pub next_cue: usize,
    pub is_stopped: bool,
    pub values: Values,
    pub readings: Readings,
}

/// Where the signals' latest values are.
#[derive(Clone, Copy, PartialEq)]
pub enum Values {
    /// No step has computed them yet.
    Missing,
    InMemory,
    /// After a preview, or in a snapshot that came from bytes.
    InReadings,
}

/// Memory with every register at its start, and no params yet.
pub fn allocate(
    model: &Model,
    request: PlanRequest,
    identities: &[MemberKeys],
    machine: Machine,
) -> Result<Memory, Error> {
    Memory::new(
        &model.program,
        &model.input_table,
        model.memory_limit(),
        request,
        identities,
        model.cast.runs,
        machine,
    )
}

impl Run {
    pub fn start(
        model: &Model,
        patterns: Option<Vec<String>>,
        columns: Arc<Columns>,
        machine: Machine,
    ) -> Result<Self, Error> {
        let tunings = model.cast.roster.tunings.clone();
        let identities = model.member_keys();
        let request = PlanRequest {
            watched: columns.values().copied().collect(),
            ..retune::request(model, &tunings, &identities)
        };
        let mut memory = allocate(model, request, &identities, machine)?;
        retune::write_params(&mut memory, model, &tunings, &identities);
        memory.settle()?;
        Ok(Self {
            model: model.clone(),
            memory,
            identities,
            tunings,
            fades: IndexMap::new(),
            patterns,
            columns,
            steps_taken: 0,
            next_cue: 0,
            is_stopped: false,
            values: Values::Missing,
            readings: Readings::default(),
        })
    }

    /// Lays the memory out anew, and carries the state over.
    pub fn replan(&mut self, request: PlanRequest, machine: Machine) -> Result<(), Error> {
        let mut memory = allocate(&self.model, request, &self.identities, machine)?;
        memory.carry_all(&self.memory);
        memory.settle()?;
        self.memory = memory;
        Ok(())
    }

    /// Gives each member a copy of its own of parameters or inputs that all have shared so far.
    pub fn let_vary(&mut self, values: impl Iterator<Item = Value>, machine: Machine) -> Result<(), Error> {
        let plan = self.memory.plan();
        let mut shared = values.filter(|&value| !plan.varies(value)).peekable();
        if shared.peek().is_none() {
            return Ok(());
        }
        let mut request = self.memory.request();
        request.varying.extend(shared);
        self.replan(request, machine)
    }

    /// Shows `visit` each of some members with its latest value of a signal. False if that was not computed.
    pub fn read_signal(
        &self,
        value: Value,
        members: Range<usize>,
        mut visit: impl FnMut(usize, f64),
    ) -> bool {
        match self.values {
            Values::Missing => return false,
            Values::InMemory => {
                let Some(&slot) = self.memory.plan().readable.get(&value) else { return false };
                self.memory.read_each(slot, members, visit);
            }
            Values::InReadings => {
                let Some(index) = self.readings.values.get_index_of(&value) else { return false };
                let numbers = &self.readings.numbers[index * self.tunings.len()..];
                for member in members {
                    visit(member, numbers[member]);
                }
            }
        }
        true
    }

    /// One member's latest value of a signal, if that was computed.
    pub fn signal(&self, value: Value, member: usize) -> Option<f64> {
        let mut found = None;
        self.read_signal(value, member..member + 1, |_, number| found = Some(number));
        found
    }
}
