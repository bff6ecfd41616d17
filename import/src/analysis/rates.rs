//! The sample times that do not come along with a block's inputs, but from a control signal or from what the
//! block feeds.

use super::{Analysis, Role};
use crate::model::{BlockId, Port, Source, SystemId};
use crate::signal::Rate;

/// Blocks, each with a sample time for it.
type Found = Vec<(BlockId, f64)>;

impl Analysis<'_> {
    /// Gives some blocks a sample time, and returns those whose shapes may follow from that.
    pub(super) fn lend_rates(&mut self) -> Vec<BlockId> {
        let rules: [fn(&Self) -> Found; 3] = [Self::of_actions, Self::of_controls, Self::of_readers];
        let found = rules.iter().map(|rule| rule(self)).find(|found| !found.is_empty()).unwrap_or_default();
        let mut changed = Vec::new();
        for (id, period) in found {
            self.lent[id] = Some(period);
            changed.push(id);
            changed
                .extend(self.model.blocks[id].inside.into_iter().flat_map(|inside| self.all_within(inside)));
        }
        changed
    }

    fn all_within(&self, system: SystemId) -> Vec<BlockId> {
        let inner = self.model.blocks_in(system).filter_map(|(_, block)| block.inside);
        let own = self.model.systems[system].blocks.iter().copied();
        own.chain(inner.flat_map(|inside| self.all_within(inside))).collect()
    }

    fn period_at(&self, id: BlockId, port: Port) -> Option<f64> {
        self.shape(*self.model.blocks[id].inputs.get(&port)?).rate.period()
    }

    /// An action subsystem runs as a whole when its If does, unless something in it keeps a time of its own.
    fn of_actions(&self) -> Found {
        let paced = |id: BlockId| {
            let period =
                self.period_at(id, Port::Action).filter(|_| self.timings[id].sample_time.is_none())?;
            let follows = |inner: BlockId| {
                let timing = &self.timings[inner];
                !timing.integrates && timing.sample_time.is_none_or(|own| own == period)
            };
            self.all_within(self.model.blocks[id].inside?).into_iter().all(follows).then_some((id, period))
        };
        (0..self.model.blocks.len()).filter_map(paced).collect()
    }

    /// The blocks that need a sample time, and get none from their inputs.
    fn waiting(&self) -> impl Iterator<Item = BlockId> {
        (0..self.model.blocks.len()).filter(|&id| {
            let timing = &self.timings[id];
            (timing.counts_steps || timing.takes_rate)
                && self.lent[id].is_none()
                && self.rate(id) == Rate::Open
        })
    }

    fn of_controls(&self) -> Found {
        let control = |system: SystemId| {
            let owner = self.model.systems[system].owner?;
            self.period_at(owner, Port::Enable).or(self.period_at(owner, Port::Action))
        };
        let nearest = |id: BlockId| self.model.lineage(self.model.blocks[id].system).find_map(control);
        self.waiting().filter_map(|id| Some((id, nearest(id)?))).collect()
    }

    /// At which a block takes its inputs.
    fn rate(&self, id: BlockId) -> Rate {
        let own = self.timings[id].sample_time.or(self.pace(self.model.blocks[id].system));
        let of_outputs = || self.shapes[id].values().fold(Rate::Open, |rate, shape| rate.join(shape.rate));
        own.map_or_else(of_outputs, Rate::Every)
    }

    /// The blocks whose signals a block takes. Behind a subsystem's output stands its Outport.
    fn feeders(&self, id: BlockId) -> Vec<BlockId> {
        let sources: Vec<Source> = match self.roles[id] {
            Role::Subsystem(_) => Vec::new(),
            Role::Input | Role::Alias(_) => {
                self.handed_on(id).into_iter().filter_map(|(_, from)| from).collect()
            }
            // It is there to keep two rates apart.
            _ if self.model.blocks[id].kind == "RateTransition" => Vec::new(),
            _ => self.model.blocks[id].inputs.values().copied().collect(),
        };
        let feeder = |source: Source| match self.roles[source.block] {
            Role::Subsystem(inside) => {
                let mut blocks = self.model.blocks_in(inside);
                blocks
                    .find(|(_, inner)| inner.kind == "Outport" && inner.port() == source.port)
                    .map(|(id, _)| id)
            }
            _ => Some(source.block),
        };
        sources.into_iter().filter_map(feeder).collect()
    }

    /// Simulink's back-propagation: rates spread against the lines, through the blocks that have none.
    fn of_readers(&self) -> Found {
        if self.waiting().next().is_none() {
            return Found::new();
        }
        let own: Vec<Rate> = (0..self.model.blocks.len()).map(|id| self.rate(id)).collect();
        let mut wanted = own.clone();
        let mut changes = vec![0; own.len()];
        let mut stack: Vec<BlockId> = (0..own.len()).filter(|&id| own[id] != Rate::Open).collect();
        while let Some(id) = stack.pop() {
            for feeder in self.feeders(id).into_iter().filter(|&feeder| own[feeder] == Rate::Open) {
                let joined = wanted[feeder].join(wanted[id]);
                if joined != wanted[feeder] && changes[feeder] < super::MOST_CHANGES {
                    wanted[feeder] = joined;
                    changes[feeder] += 1;
                    stack.push(feeder);
                }
            }
        }
        self.waiting().filter_map(|id| Some((id, wanted[id].period()?))).collect()
    }
}
