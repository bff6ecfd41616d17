//! Checks a block's table against the declaration of its type.

use std::sync::Arc;

use reflexa_blocks::engine::args::Arg;
use reflexa_blocks::{BlockType, Field, FieldKind};

use super::flat::{NodeKind, Wire, WireId};
use crate::formula::Expr;
use crate::formula::literal::{self, Limits};
use crate::limits;
use crate::problem::{Problems, Spot};
use crate::text::tree::{Entry, Kind, Node};

/// Reads a block's fields, adding its expressions to `wires`.
pub fn read_block(
    block: &Entry,
    block_type: &Arc<BlockType>,
    wires: &mut Vec<Wire>,
    problems: &mut Problems,
) -> NodeKind {
    let is_given = |field: &&Field| block.value.get(field.name).is_some();
    let mut misspelt = 0;
    for entry in block.value.entries("a block", problems) {
        if !matches!(entry.key.as_str(), "type" | "doc")
            && block_type.fields.iter().all(|field| field.name != entry.key)
        {
            misspelt += 1;
            let message = format!("block `{}` ({}) has no field `{}`", block.key, block_type.name, entry.key);
            let draft = problems.error(&entry.spot, message);
            match entry.key.as_str() {
                "enable" | "every" => draft.help("only a subsystem has it; put the block in one".to_owned()),
                typed => draft.suggest(typed, block_type.fields.iter().map(|field| field.name)),
            }
        }
    }
    // A misspelt field has had its error, and is not also missing.
    for field in block_type.fields.iter().filter(|field| field.required && !is_given(field)).skip(misspelt) {
        let message = format!("block `{}` ({}) needs the field `{}`", block.key, block_type.name, field.name);
        problems.error(&block.spot, message).help(format!("add `{} = ...`: {}", field.name, field.doc));
    }
    let (mut args, mut spots) = (Vec::new(), Vec::new());
    for field in &block_type.fields {
        let what = format!("block `{}`, field `{}`", block.key, field.name);
        let mut reader = FieldReader { field, what, wires, problems };
        let node = block.value.get(field.name);
        args.push(node.and_then(|node| reader.given(node)).unwrap_or_else(|| reader.default(&block.spot)));
        spots.push(node.map_or(&block.spot, |node| &node.spot).clone());
    }
    NodeKind::Block { block_type: block_type.clone(), args, spots }
}

struct FieldReader<'a> {
    field: &'a Field,
    what: String,
    wires: &'a mut Vec<Wire>,
    problems: &'a mut Problems,
}

impl FieldReader<'_> {
    fn wire(&mut self, node: &Node) -> Option<WireId> {
        let limits = Limits { min: self.field.min, max: self.field.max };
        let wire = Wire::new(Expr::read(node, &self.what, self.problems)?, self.what.clone(), limits);
        limits.check_fixed(node, &self.what, self.problems);
        self.wires.push(Wire { is_late: self.field.late, is_steady: self.field.steady, ..wire });
        Some(self.wires.len() - 1)
    }

    fn default(&mut self, spot: &Spot) -> Arg<WireId> {
        match (self.field.kind, &self.field.default) {
            (FieldKind::Choice(words), _) => Arg::Text(words.first().copied().unwrap_or_default().to_owned()),
            (FieldKind::Count, Some(default)) => {
                Arg::Count(default.first().map_or(1, |&count| count as usize))
            }
            (FieldKind::Signal, Some(default)) => {
                let node = |kind| Node { spot: spot.clone(), kind };
                let numbers = default.iter().map(|&number| node(Kind::Float(number))).collect();
                self.wire(&node(Kind::List(numbers))).map_or(Arg::Absent, Arg::Signal)
            }
            _ => Arg::Absent,
        }
    }

    fn given(&mut self, node: &Node) -> Option<Arg<WireId>> {
        let what = self.what.clone();
        Some(match self.field.kind {
            FieldKind::Operands | FieldKind::Rows if !node.items().is_empty() => {
                let wires: Vec<Option<WireId>> = node.items().iter().map(|item| self.wire(item)).collect();
                Arg::List(wires.into_iter().collect::<Option<_>>()?)
            }
            FieldKind::Values => {
                let entries = node.entries(&what, self.problems).iter();
                Arg::Values(
                    entries.filter_map(|entry| Some((entry.key.clone(), self.wire(&entry.value)?))).collect(),
                )
            }
            FieldKind::Words => {
                let entries = node.entries(&what, self.problems).iter();
                let word = |entry: &Entry| {
                    Some((entry.key.clone(), entry.value.text(&what, self.problems)?.to_owned()))
                };
                Arg::Words(entries.filter_map(word).collect())
            }
            FieldKind::Choice(words) => Arg::Text(node.choice(&what, words, self.problems)?.to_owned()),
            FieldKind::Text => Arg::Text(node.text(&what, self.problems)?.to_owned()),
            FieldKind::Points => Arg::Points(self.points(node)?),
            FieldKind::Count => {
                let count = node.whole_number(&what, 1, self.problems)? as f64;
                let limits = Limits { min: self.field.min, max: self.field.max.min(limits::WIDTH as f64) };
                Arg::Count(self.problems.check(&node.spot, limits.check(&what, count))? as usize)
            }
            _ => Arg::Signal(self.wire(node)?),
        })
    }

    fn points(&mut self, node: &Node) -> Option<Arc<[[f64; 2]]>> {
        let what = &self.what;
        let is_pair = |item: &Node| matches!(&item.kind, Kind::List(pair) if pair.len() == 2);
        if let Some(odd) =
            node.items().iter().find(|item| !is_pair(item)).or(node.items().is_empty().then_some(node))
        {
            let help = "write a list of pairs, such as [[0, 0], [1, 0.5]]";
            self.problems
                .error(&odd.spot, format!("{what}: this is not a pair of numbers"))
                .help(help.to_owned());
            return None;
        }
        let mut points: Vec<[f64; 2]> = Vec::new();
        for item in node.items() {
            let [Some(x), Some(y)] =
                [0, 1].map(|i| literal::read_number(&item.items()[i], what, self.problems))
            else {
                continue;
            };
            if !(x.is_finite() && y.is_finite()) {
                self.problems.error(&item.spot, format!("{what}: a point must be finite"));
            } else if let Some([last, _]) = points.last().filter(|[last, _]| x < *last) {
                let message = format!("{what}: {x} comes after {last}");
                self.problems
                    .error(&item.spot, message)
                    .help("put the points in order of their first number".to_owned());
            } else {
                points.push([x, y]);
            }
        }
        (points.len() == node.items().len()).then(|| points.into())
    }
}
