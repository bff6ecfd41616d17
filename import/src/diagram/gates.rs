//! When a subsystem runs, and what it gives while it does not.

use std::collections::BTreeMap;

use super::{Writer, beside, parts};
use crate::draft::Draft;
use crate::model::{Block, BlockId, Model, Port, Source, SystemId};
use crate::part::{Part, triggers};
use crate::sheet::Sheet;
use crate::term::Term;

fn resets_when_off(outport: &Block) -> bool {
    outport.get("OutputWhenDisabled") == Some("reset")
}

/// Whether a block says that its output starts at something other than 0.
fn has_own_start(block: &Block) -> bool {
    let usual = ["Constant", "InitialCondition"].contains(&block.kind.as_str()).then_some("1");
    let start =
        ["Value", "InitialCondition", "X0", "vinit", "InitialOutput"].iter().find_map(|key| block.get(key));
    start.or(usual).is_some_and(|start| start.trim() != "[]" && start.trim().parse() != Ok(0.0))
}

/// A subsystem's outputs start at 0 and are held. Any other needs a block outside.
pub fn needs_stand_in(model: &Model, outport: &Block) -> bool {
    let starts_at_zero = matches!(outport.get("InitialOutput").map(str::trim), None | Some("[]" | "0" | ""));
    model.systems[outport.system].is_conditional && (!starts_at_zero || resets_when_off(outport))
}

impl Writer<'_> {
    /// Adds `every`, `enable`, `trigger` and `reset` to the block that uses a subsystem.
    pub(super) fn add_gates(
        &mut self,
        sheet: &mut Sheet,
        mut used: Draft,
        inner: &mut Sheet,
        id: BlockId,
        inside: SystemId,
    ) -> Draft {
        let analysis = self.analysis;
        let model = analysis.model;
        let port = |kind| model.first_of_kind(inside, kind);
        let mut dialog = Part::new(analysis.site(id), BTreeMap::new());
        match dialog.port_sample_time() {
            Ok(_) => self.diagrams.frozen.append(&mut dialog.frozen),
            Err(cause) => self.remark(id, &format!("it has no sample time of its own, since {cause}")),
        }
        let is_free = !analysis.site(id).is_triggered && !model.systems[inside].is_triggered;
        if let Some(period) = analysis.timings[id].sample_time
            && is_free
            && self.schedule.needs_own_steps(period, analysis.pace(model.blocks[id].system))
        {
            used = used.set("every", &period);
        }
        let mut is_enabled = Term::from(1.0);
        if let Some((control, port)) =
            port("EnablePort").zip(Some(Port::Enable)).or(port("ActionPort").zip(Some(Port::Action)))
        {
            let mut when = self.input(id, port);
            if model.blocks[id].inputs.get(&port).is_some_and(|&source| analysis.shape(source).width > 1) {
                when = when.apply("max");
            }
            is_enabled = when.compare(">", 0.0);
            let resets =
                [control.get("StatesWhenEnabling"), control.get("InitializeStates")].contains(&Some("reset"));
            used = if resets {
                used.table("enable", Draft::default().set("when", &when).word("states", "reset"))
            } else {
                used.set("enable", &when)
            };
        }
        if let Some(control) = port("TriggerPort") {
            let kind = control.get("TriggerType").unwrap_or("rising");
            let when = self.add_trigger(sheet, id, Port::Trigger, control, kind);
            used = if kind == "either" {
                used.table("trigger", Draft::default().set("when", &when).word("on", "both"))
            } else {
                used.set("trigger", &when)
            };
        }
        if let Some(control) = port("ResetPort") {
            self.remark(id, "its reset acts one step later than in Simulink");
            used = used.set(
                "reset",
                &self.add_trigger(
                    sheet,
                    id,
                    Port::Reset,
                    control,
                    control.get("ResetTriggerType").unwrap_or("rising"),
                ),
            );
        }
        self.name_inherited_starts(id, inside);
        self.add_stand_ins(sheet, inner, id, inside, &is_enabled);
        used
    }

    /// A block beside the subsystem that finds Simulink's edges in the signal at one of its ports.
    fn add_trigger(
        &mut self,
        sheet: &mut Sheet,
        id: BlockId,
        port: Port,
        control: &Block,
        kind: &str,
    ) -> Term {
        let block = &self.analysis.model.blocks[id];
        let Some(&source) = block.inputs.get(&port) else { return self.input(id, port) };
        let inputs = BTreeMap::from([(0, self.naming.signal(self.analysis, source))]);
        let mut part = Part::enclosed(self.analysis.site(id), &inputs);
        let draft = match triggers::for_subsystem(
            &mut part,
            control,
            kind,
            port == Port::Trigger && kind == "either",
        ) {
            Ok(()) => self.enclose(part, &format!("{kind} trigger"), &inputs),
            Err(cause) => {
                self.account.gap(&cause, &self.analysis.model.path(id));
                parts::gap(&cause, &[Port::Data(0)])
                    .table("in", Draft::default().set("in", &inputs[&0].term()))
            }
        };
        let name = self.naming.claim(block.system, &format!("{} {}", self.naming.blocks[id], port.name("")));
        sheet.add_block(&name, draft, beside(block.bounds, [-1.0, -0.7]));
        Term::named(&name, None)
    }

    /// Whether an output with no start inherits one depends on the version of Simulink and on its settings.
    /// A Merge has a start of its own.
    fn name_inherited_starts(&mut self, id: BlockId, inside: SystemId) {
        let model = self.analysis.model;
        let merges = || model.blocks_in(model.blocks[id].system).filter(|(_, block)| block.kind == "Merge");
        for (outport_id, outport) in model.blocks_in(inside).filter(|_| model.systems[inside].is_conditional)
        {
            let inherits = matches!(outport.get("InitialOutput").map(str::trim), None | Some("[]" | ""));
            let output = Source { block: id, port: outport.port() };
            if outport.kind == "Outport"
                && inherits
                && outport.inputs.values().any(|source| has_own_start(&model.blocks[source.block]))
                && !merges().any(|(_, merge)| merge.inputs.values().any(|&source| source == output))
            {
                let remark =
                    "it is 0 until its subsystem runs, where Simulink may take the start of what feeds it";
                self.remark(outport_id, remark);
            }
        }
    }

    fn add_stand_ins(
        &mut self,
        sheet: &mut Sheet,
        inner: &mut Sheet,
        id: BlockId,
        inside: SystemId,
        is_enabled: &Term,
    ) {
        let model = self.analysis.model;
        let subsystem = self.naming.blocks[id].clone();
        let mut has_run = None;
        for (outport_id, outport) in model.blocks_in(inside) {
            let Some(name) = self.naming.stand_ins.get(&outport_id).cloned() else { continue };
            let has_run = has_run.get_or_insert_with(|| {
                let output = self.naming.claim_output(inside, "has_run");
                inner.add_output(&output, &1.0.into(), inner.spare_bounds());
                Term::named(&format!("{subsystem}.{output}"), None).flag()
            });
            let counts = if resets_when_off(outport) { has_run.and(is_enabled) } else { has_run.clone() };
            let own = Term::named(&format!("{subsystem}.{}", self.naming.blocks[outport_id]), None);
            let mut part = Part::new(self.analysis.site(outport_id), BTreeMap::new());
            let draft = match part.initial_output() {
                Ok(initial) => {
                    Draft::new("switch").set("when", &counts).set("then", &own).set("else", &initial)
                }
                Err(cause) => {
                    self.account.gap(&cause, &model.path(outport_id));
                    parts::gap(&cause, &[Port::Data(0)]).table("in", Draft::default().set("in", &own))
                }
            };
            self.diagrams.frozen.append(&mut part.frozen);
            sheet.add_block(&name, draft, beside(model.blocks[id].bounds, [1.0, 0.0]));
        }
    }
}
