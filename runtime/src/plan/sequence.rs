//! Orders the operations of a step so that idle work can be skipped and state updated in place.

use std::collections::HashMap;

use reflexa_blocks::Value;
use reflexa_blocks::circuit::{Circuit, Work};

/// How far guards nest. Deeper work belongs to the guard around it.
const DEEPEST: usize = 4;

#[derive(Clone, Copy)]
pub enum Item {
    Op(usize),
    /// Skips to the matching `End` in a chunk where the value is true for nobody.
    Guard(Value),
    End,
}

/// The operations, outermost first, whose conditions must be true for something to matter.
type Guards = Vec<usize>;

/// `ops` are in dependency order. `kept` are the values that matter after the step.
pub fn sequence(circuit: &Circuit, ops: &[usize], kept: impl Iterator<Item = Value>) -> Vec<Item> {
    let guards = find_guards(circuit, ops, kept);
    let mut inside: HashMap<usize, Vec<usize>> = HashMap::new();
    for &op in ops {
        if let Some(&guard) = guards[&op].last() {
            inside.entry(guard).or_default().push(op);
        }
    }
    let mut items = Vec::new();
    for op in outermost(circuit, ops, &guards) {
        unfold(circuit, op, &inside, &mut items);
    }
    items
}

/// Shortens `known` to the guards that both lists start with.
fn keep_common(known: &mut Guards, other: &[usize]) {
    let common = known.iter().zip(other).take_while(|(a, b)| a == b).count();
    known.truncate(common);
}

/// For each operation, the guards that are around every use of its outputs.
fn find_guards(
    circuit: &Circuit,
    ops: &[usize],
    kept: impl Iterator<Item = Value>,
) -> HashMap<usize, Guards> {
    let mut of_value: HashMap<Value, Guards> = kept.map(|value| (value, Guards::new())).collect();
    let mut of_op = HashMap::new();
    for &index in ops.iter().rev() {
        let op = &circuit.ops[index];
        let mut of_outputs = op.outputs.iter().filter_map(|output| of_value.get(output));
        let mut guards = of_outputs.next().cloned().unwrap_or_default();
        for other in of_outputs {
            keep_common(&mut guards, other);
        }
        let mut within = guards.clone();
        if guards.len() < DEEPEST {
            within.push(index);
        }
        for (position, &input) in op.inputs.iter().enumerate() {
            let of_use = if op.conditional.contains(&position) { &within } else { &guards };
            of_value
                .entry(input)
                .and_modify(|known| keep_common(known, of_use))
                .or_insert_with(|| of_use.clone());
        }
        of_op.insert(index, guards);
    }
    of_op
}

/// The unguarded operations. An update that nothing reads waits for the last reader of its register.
fn outermost(circuit: &Circuit, ops: &[usize], guards: &HashMap<usize, Guards>) -> Vec<usize> {
    let position: HashMap<usize, usize> = ops.iter().copied().zip(0..).collect();
    let mut last_read: HashMap<Value, usize> = HashMap::new();
    for op in ops {
        let at = position[guards[op].first().unwrap_or(op)];
        for &input in &circuit.ops[*op].inputs {
            last_read.entry(input).and_modify(|last| *last = at.max(*last)).or_insert(at);
        }
    }
    let replaces: HashMap<Value, Value> =
        circuit.registers.iter().filter_map(|register| Some((register.next?, register.now))).collect();
    let mut outermost: Vec<usize> = ops.iter().copied().filter(|op| guards[op].is_empty()).collect();
    // The key is a position, and whether the operation goes after the one that is there.
    outermost.sort_by_cached_key(|op| {
        let outputs = &circuit.ops[*op].outputs;
        let mut key = (position[op], false);
        let can_wait = outputs.iter().all(|output| !last_read.contains_key(output));
        if can_wait {
            for register in outputs.iter().filter_map(|output| replaces.get(output)) {
                if let Some(&last_reader) = last_read.get(register) {
                    key = key.max((last_reader, true));
                }
            }
        }
        key
    });
    outermost
}

fn unfold(circuit: &Circuit, op: usize, inside: &HashMap<usize, Vec<usize>>, items: &mut Vec<Item>) {
    let Some(guarded) = inside.get(&op) else {
        items.push(Item::Op(op));
        return;
    };
    items.push(Item::Guard(circuit.ops[op].inputs[0]));
    for &inner in guarded {
        unfold(circuit, inner, inside, items);
    }
    // An action does nothing at all without its condition; the others still have results to give.
    if matches!(circuit.ops[op].work, Work::Emit(_)) {
        items.extend([Item::Op(op), Item::End]);
    } else {
        items.extend([Item::End, Item::Op(op)]);
    }
}
