//! One block, input, output or note as a box with rows and ports.

use ecolor::Color32;
use emath::{Pos2, Rect, Vec2, vec2};
use reflexa_runtime::blocks::BlockType;
use toml_edit::Item;

use super::rows::RowReader;
use crate::colours;
use crate::document::edit::{Entry, Target};
use crate::document::outline::{Key, Outline, Part};
use crate::document::toml::find;

pub const HEADER: f32 = 32.0;
pub const ROW: f32 = 16.0;
pub const NARROWEST: f32 = 88.0;
const WIDEST: f32 = 216.0;
/// The mean width of a letter in a row.
pub const LETTER: f32 = 5.3;

/// A field as the canvas shows it.
pub struct Row {
    pub target: Target,
    pub text: String,
    /// The blocks and inputs that it names, each with the output.
    pub sources: Vec<(String, Option<String>)>,
    /// Words cannot be wired.
    pub has_port: bool,
    /// From the node's top.
    pub y: f32,
}

impl Row {
    /// Whether it needs no label, since it is plainly the block's input.
    fn is_main(&self) -> bool {
        let is_plain =
            self.text == self.target.field && ["in", "when", "start"].contains(&self.text.as_str());
        self.has_port && (self.text.is_empty() || is_plain)
    }
}

pub struct Node {
    pub key: Key,
    /// The block's type, or what else it is.
    pub kind: String,
    pub colour: Color32,
    pub is_subsystem: bool,
    /// Whether its outputs say which of its states, beliefs or plans hold.
    pub has_states: bool,
    pub rect: Rect,
    pub rows: Vec<Row>,
    /// Each with its height from the node's top.
    pub outputs: Vec<(String, f32)>,
    /// The runtime's name for each output.
    pub signals: Vec<String>,
    /// Where a wire goes that is dropped on the block itself.
    pub spare: Option<Target>,
}

impl Node {
    /// `used` is the diagram of a subsystem. The node is at the origin, and its signals are not named yet.
    pub(super) fn new(
        outline: &Outline,
        used: Option<&Outline>,
        block: Option<&BlockType>,
        key: Key,
    ) -> Self {
        let item = find(outline.root(), &key.path()).unwrap_or(&Item::None);
        let (kind, colour) = match block {
            _ if key.part != Part::Block => (key.part.noun(), colours::PORT),
            Some(block) => (block.name, colours::of_family(block.family)),
            None if find(item, &["use"]).is_some() => ("subsystem", colours::SUBSYSTEM),
            None => ("unknown", colours::PORT),
        };
        let mut reader = RowReader::new(outline, &key, item);
        let mut outputs = Vec::new();
        match (key.part, used, block) {
            (Part::Block, Some(used), _) => {
                reader.read_subsystem(used);
                outputs = used.names(Part::Output);
            }
            (Part::Block, None, Some(block)) => {
                reader.read_block(block);
                let shown = block.outputs.iter().filter(|output| !output.repeats_field);
                outputs = shown.map(|output| output.name.to_string()).collect();
            }
            (Part::Block | Part::Input, ..) => outputs.push("out".to_owned()),
            (Part::Output, ..) => reader.read_output(),
            (Part::Param | Part::Note, ..) => {}
        }
        let mut node = Self {
            spare: reader.spare(),
            rows: reader.rows,
            key,
            kind: kind.to_owned(),
            colour,
            is_subsystem: used.is_some(),
            has_states: block.is_some_and(|block| block.has_states),
            rect: Rect::ZERO,
            outputs: Vec::new(),
            signals: Vec::new(),
        };
        let size = match node.key.field(outline.root(), "text").and_then(Item::as_str) {
            Some(text) if node.key.part == Part::Note => {
                node.kind = text.to_owned();
                note_size(text)
            }
            _ => {
                node.arrange(outputs);
                node.size()
            }
        };
        node.rect = Rect::from_min_size(Pos2::ZERO, size);
        node
    }

    /// Gives the ports their heights. The main way through is level with the name.
    fn arrange(&mut self, outputs: Vec<String>) {
        let mut has_main_row = false;
        if let Some(index) = self.rows.iter().position(Row::is_main)
            && self.rows[index].target.entry == Entry::Whole
            && !self.is_subsystem
        {
            self.rows[..=index].rotate_right(1);
            has_main_row = true;
        }
        for (index, row) in self.rows.iter_mut().enumerate() {
            row.y = port_height(index, has_main_row);
        }
        let has_main_output = outputs.first().is_some_and(|first| first == "out");
        for (index, name) in outputs.into_iter().enumerate() {
            self.outputs.push((name, port_height(index, has_main_output)));
        }
    }

    fn size(&self) -> Vec2 {
        let letters = |text: &str| text.chars().count() as f32 * LETTER;
        let output_at = |y: f32| {
            let output = self.outputs.iter().find(|(_, own_y)| *own_y == y);
            output.map_or(0.0, |(name, _)| letters(name) + 12.0)
        };
        let mut width = (letters(&self.key.name) * 1.2).max(letters(&self.kind) * 0.9) + 48.0;
        let mut lowest: f32 = 0.0;
        for row in self.rows.iter().filter(|row| row.y > HEADER) {
            width = width.max(letters(&row.text) + output_at(row.y) + 22.0);
            lowest = lowest.max(row.y);
        }
        for &(_, y) in &self.outputs {
            width = width.max(output_at(y) + 12.0);
            lowest = lowest.max(y);
        }
        let height = if lowest > HEADER { lowest + ROW / 2.0 + 4.0 } else { HEADER };
        vec2((width.clamp(NARROWEST, WIDEST) / 8.0).ceil() * 8.0, height)
    }

    pub fn inlet(&self, row: usize) -> Pos2 {
        self.rect.left_top() + vec2(0.0, self.rows[row].y)
    }

    pub fn outlet(&self, output: usize) -> Pos2 {
        self.rect.right_top() + vec2(0.0, self.outputs[output].1)
    }

    /// How a formula names an output.
    pub fn reference(&self, output: usize) -> String {
        match self.outputs[output].0.as_str() {
            "out" if output == 0 => self.key.name.clone(),
            port => format!("{}.{port}", self.key.name),
        }
    }
}

fn port_height(index: usize, has_main: bool) -> f32 {
    if has_main && index == 0 {
        return HEADER / 2.0;
    }
    let row = if has_main { index - 1 } else { index };
    HEADER + row as f32 * ROW + ROW / 2.0
}

fn note_size(text: &str) -> Vec2 {
    let lines: usize = text.lines().map(|line| 1 + line.chars().count() / 30).sum();
    vec2(200.0, 20.0 + 15.0 * lines.max(1) as f32)
}
