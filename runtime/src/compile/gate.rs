//! The keys that say when a subsystem runs and when it starts afresh: `enable`, `trigger` and `reset`.

use reflexa_source::document::diagram::Diagram;
use reflexa_source::formula::Expr;
use reflexa_source::formula::literal::Limits;
use reflexa_source::problem::Problems;
use reflexa_source::text::tree::{Entry, Node};

use super::flat::{NodeId, Wire, WireId};

pub const KEYS: [&str; 4] = ["enable", "every", "trigger", "reset"];

#[derive(Clone, Copy, Default)]
pub struct Gate {
    pub pace: Option<NodeId>,
    pub enable: Option<WireId>,
    pub trigger: Option<(WireId, Edges)>,
    pub reset: Option<WireId>,
    pub resets_while_off: bool,
    pub zero_when_off: bool,
}

/// The changes that trigger.
#[derive(Clone, Copy)]
pub struct Edges {
    pub rising: bool,
    pub falling: bool,
}

/// One of the [`KEYS`] in a subsystem's block. An input or a param of that name comes first.
pub fn control<'a>(block: &'a Entry, used: &Diagram, key: &str) -> Option<&'a Node> {
    let is_taken = || used.inputs.iter().chain(&used.params).any(|setting| setting.name == key);
    block.value.get(key).filter(|_| !is_taken())
}

impl Gate {
    pub fn can_reset(&self) -> bool {
        self.reset.is_some() || self.resets_while_off
    }

    pub fn can_pause(&self) -> bool {
        self.enable.is_some() || self.has_own_steps()
    }

    pub fn has_own_steps(&self) -> bool {
        self.pace.is_some() || self.trigger.is_some()
    }
}

/// Adds the signals of a subsystem's block to `wires`.
pub struct GateReader<'a> {
    pub block: &'a Entry,
    pub used: &'a Diagram,
    pub wires: &'a mut Vec<Wire>,
    pub problems: &'a mut Problems,
}

impl GateReader<'_> {
    pub fn read(mut self, pace: Option<NodeId>) -> Option<Gate> {
        let mut gate = Gate { pace, ..Gate::default() };
        if let Some(enable) = control(self.block, self.used, "enable") {
            let [when, off, states] = self.keys(enable, "enable", ["when", "off", "states"])?;
            gate.enable = Some(self.wire(when?, "enable")?);
            gate.zero_when_off = self.word(off, "`off`", &["hold", "zero"]) == "zero";
            gate.resets_while_off = self.word(states, "`states`", &["hold", "reset"]) == "reset";
        }
        if let Some(trigger) = control(self.block, self.used, "trigger") {
            if pace.is_some() {
                let message = format!("block `{}` has both `trigger` and `every`", self.block.key);
                self.problems.error(&trigger.location, message).help("remove one of them".to_owned());
            }
            let [when, on] = self.keys(trigger, "trigger", ["when", "on"])?;
            let on = self.word(on, "`on`", &["rising", "falling", "both"]);
            let edges = Edges { rising: on != "falling", falling: on != "rising" };
            gate.trigger = Some((self.wire(when?, "trigger")?, edges));
        }
        if let Some(reset) = control(self.block, self.used, "reset") {
            let wire = self.wire(reset, "reset")?;
            self.wires[wire].is_late = true;
            gate.reset = Some(wire);
        }
        Some(gate)
    }

    fn describe(&self, key: &str) -> String {
        format!("block `{}`, field `{key}`", self.block.key)
    }

    /// A bare signal stands for a table that has it as `when`, which is the first of the keys.
    fn keys<'n, const N: usize>(
        &mut self,
        node: &'n Node,
        key: &str,
        keys: [&str; N],
    ) -> Option<[Option<&'n Node>; N]> {
        if !node.is_table() {
            return Some(std::array::from_fn(|index| (index == 0).then_some(node)));
        }
        let what = self.describe(key);
        let found = node.keys(&what, keys, self.problems);
        if found[0].is_none() {
            return node.mismatch(&what, "a signal, or have one as `when`", self.problems);
        }
        Some(found)
    }

    /// The first word is the default.
    fn word(&mut self, node: Option<&Node>, what: &str, words: &[&'static str]) -> &'static str {
        node.and_then(|node| node.choice(what, words, self.problems)).unwrap_or(words[0])
    }

    fn wire(&mut self, node: &Node, key: &str) -> Option<WireId> {
        let what = self.describe(key);
        let expr = Expr::read(node, &what, self.problems)?;
        self.wires.push(Wire::new(expr, what, Limits::NONE));
        Some(self.wires.len() - 1)
    }
}
