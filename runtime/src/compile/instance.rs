//! Adds a block to a circuit, by handing its wired signals to its type.

use reflexa_blocks::circuit::Circuit;
use reflexa_blocks::hosting::{self, Arg, Instance, Record};
use reflexa_blocks::{Field, FieldKind, Value};
use reflexa_source::formula::{Signal, common_width};

use super::block::{Block, explain};
use super::flat::WireId;
use super::node::Context;
use super::wire::{Failure, misfit};

impl Context<'_> {
    /// The block's outputs.
    pub fn block(&self, circuit: &mut Circuit, block: &Block) -> Result<Vec<Signal>, Failure> {
        let node = self.node();
        let block_type = &block.block_type;
        let columns = if block_type.elementwise { self.elementwise_columns(block)? } else { None };
        let mut args = Vec::new();
        for (field, (name, arg)) in block_type.fields.iter().zip(&block.given.args) {
            args.push((*name, self.argument(field, arg)));
        }
        let given = Record { path: Vec::new(), args };
        let instance = Instance { block_type, path: node.path.clone(), given: &given, clock: self.clock };
        let outputs = hosting::build(circuit, &instance).map_err(|refusal| {
            let entry = &self.flat.scopes[node.scope].file.diagram.blocks[block.index];
            let (location, cause) = explain(entry, &refusal);
            let is_text = |field: &Field| field.name == refusal.field && field.kind == FieldKind::Text;
            let concerns_widths = !block_type.elementwise && !block_type.fields.iter().any(is_text);
            Failure { concerns_widths, ..misfit(&location, cause) }
        })?;
        let signals = outputs.into_iter();
        Ok(signals
            .map(|built| Signal { elements: built.elements, columns: built.columns.or(columns) })
            .collect())
    }

    pub fn signal(&self, wire: WireId) -> &Signal {
        &self.wired[wire - self.node().wires.start]
    }

    /// Checks the widths of a block that works element by element. A matrix stays one through such a block,
    /// so this gives the length of its rows.
    fn elementwise_columns(&self, block: &Block) -> Result<Option<usize>, Failure> {
        let mut width = 1;
        for &wire in block.given.signals() {
            width = common_width([width, self.signal(wire).width()]).map_err(|cause| {
                let wire = &self.flat.wires[wire];
                let message = format!("{}: {cause}; signals need the same width, or width 1", wire.what);
                misfit(&wire.expr.location, message)
            })?;
        }
        Ok(self.wired.iter().filter(|signal| signal.width() == width).find_map(|signal| signal.columns))
    }

    fn argument(&self, field: &Field, arg: &Arg<WireId>) -> Arg<Vec<Value>> {
        let (FieldKind::Rows, Arg::List(wires)) = (field.kind, arg) else {
            return arg.map(&|&wire| self.signal(wire).elements.clone());
        };
        // A matrix among the rows stands for all of its own.
        let mut rows = Vec::new();
        for &wire in wires {
            let signal = self.signal(wire);
            let row_length = signal.columns.unwrap_or(signal.width());
            rows.extend(signal.elements.chunks(row_length).map(<[Value]>::to_vec));
        }
        Arg::List(rows)
    }
}
