//! What a port or a recorder does to its signal before it takes it: it may sample it, or latch it.

use std::collections::BTreeMap;

use super::{Writer, beside};
use crate::draft::Draft;
use crate::matlab::Matrix;
use crate::model::{BlockId, Port};
use crate::part::{Part, pass};
use crate::sheet::Sheet;
use crate::signal::Rate;
use crate::term::Term;

impl Writer<'_> {
    /// What enters a port of the block `id`, as `taker` takes it. That is the block itself, or an Inport in
    /// it.
    pub(super) fn taken(&mut self, sheet: &mut Sheet, id: BlockId, port: Port, taker: BlockId) -> Term {
        let analysis = self.analysis;
        let block = &analysis.model.blocks[id];
        let plain = self.input(id, port);
        let Some(&source) = block.inputs.get(&port) else { return plain };
        let signal = self.naming.signal(analysis, source);
        let mut dialog = Part::new(analysis.site(taker), BTreeMap::new());
        let period = dialog.port_sample_time().unwrap_or_else(|cause| {
            self.remark(taker, &format!("it takes its signal at every step, since {cause}"));
            None
        });
        if period.is_some() {
            self.diagrams.frozen.append(&mut dialog.frozen);
        }
        let is_latched =
            ["LatchByDelayingOutsideSignal", "LatchInput"].iter().any(|key| dialog.block.is_on(key));
        let (title, draft) = match period {
            _ if is_latched => {
                self.remark(taker, "its latch is a delay of one step, which starts at 0");
                let width = if signal.shape.columns.is_some() { 1 } else { signal.shape.width };
                let zeros = Matrix::row(vec![0.0.into(); width]);
                ("latch", Draft::new("delay").set("in", &plain).set_unless("initial", &zeros, 0.0))
            }
            Some(period)
                if signal.shape.rate != Rate::Every(period)
                    && !dialog.site.is_triggered
                    && self.schedule.needs_own_steps(period, analysis.pace(block.system)) =>
            {
                let inputs = BTreeMap::from([(0, signal)]);
                let mut part = Part::enclosed(analysis.site(id), &inputs);
                _ = pass(&mut part);
                ("sample", self.enclose(part, "sample", &inputs).set("every", &period))
            }
            _ => return plain,
        };
        let name = self.naming.claim(block.system, &format!("{} {title}", dialog.block.name));
        sheet.add_block(&name, draft, beside(block.bounds, [-1.0, 0.7]));
        Term::named(&name, None)
    }
}
