//! Follows the lines of a system, to find what feeds each input.

use std::collections::HashMap;

use super::{Block, BlockId, one_line};
use crate::file::Node;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Port {
    /// Counted from 0.
    Data(usize),
    State,
    Enable,
    Trigger,
    Action,
    Reset,
    /// The terminals of a physical network, as in Simscape.
    Left(usize),
    Right(usize),
}

/// An output of a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Source {
    pub block: BlockId,
    pub port: Port,
}

impl Port {
    /// From `out:2`, `2`, `trigger`, `lconn:1` or `LConn1`.
    fn read(text: &str) -> Option<Self> {
        let word = text.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let number = text[word.len()..].parse::<u16>().ok().map(usize::from);
        Some(match word.trim_end_matches(':').to_lowercase().as_str() {
            "" | "in" | "out" => Self::Data(number?.checked_sub(1)?),
            "state" => Self::State,
            "enable" => Self::Enable,
            "trigger" => Self::Trigger,
            "ifaction" => Self::Action,
            "reset" => Self::Reset,
            "lconn" => Self::Left(number?),
            "rconn" => Self::Right(number?),
            _ => return None,
        })
    }

    /// Its name on a gap. `side` is `in` or `out`.
    pub fn name(self, side: &str) -> String {
        match self {
            Self::Data(0) => side.to_owned(),
            Self::Data(index) => format!("{side}{}", index + 1),
            Self::Left(number) => format!("left{number}"),
            Self::Right(number) => format!("right{number}"),
            _ => format!("{self:?}").to_lowercase(),
        }
    }
}

/// `blocks` are the system's, of which the first has the id `first`. A line with a loose end joins nothing.
pub fn connect(system: &Node, first: BlockId, blocks: &mut [Block]) {
    let ids_by = |key| -> HashMap<&str, BlockId> {
        blocks.iter().zip(first..).filter_map(|(block, id)| Some((block.node.get(key)?, id))).collect()
    };
    let by_id = ids_by("SID");
    let by_name = ids_by("Name");
    // An end is `Src` with an id and a port, or in a classic file `SrcBlock` with a name, and `SrcPort`.
    let end = |node: &Node, side: &str| {
        let (block, port) = match node.text(side).rsplit_once('#') {
            Some((id, port)) => (by_id.get(id)?, port),
            None => (by_name.get(node.get(&format!("{side}Block"))?)?, node.get(&format!("{side}Port"))?),
        };
        Some(Source { block: *block, port: Port::read(port)? })
    };
    for line in system.all("Line") {
        let mut ends = line.walk().flat_map(|part| [end(part, "Src"), end(part, "Dst")]).flatten();
        let Some(source) = ends.next() else { continue };
        // A physical line has no direction, so its first end stands for a source.
        let is_physical = matches!(source.port, Port::Left(_) | Port::Right(_));
        if !is_physical && end(line, "Src").is_none() || blocks[source.block - first].kind == "commented out"
        {
            continue;
        }
        for Source { block, port } in ends {
            blocks[block - first].inputs.insert(port, source);
            let name = blocks[source.block - first].outputs.entry(source.port).or_default();
            if name.is_empty() {
                *name = one_line(line.text("Name"));
            }
        }
    }
}
