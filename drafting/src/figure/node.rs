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
use crate::document::value;

pub const HEADER: f32 = 32.0;
pub const ROW: f32 = 16.0;
pub const NARROWEST: f32 = 88.0;
const WIDEST: f32 = 216.0;
const PLOT: Vec2 = vec2(120.0, 44.0);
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
    /// Whether it has room at its foot for a plot of its first output.
    pub has_plot: bool,
    /// Whether its wires are named stubs; `None` leaves that to their length.
    pub has_stubs: Option<bool>,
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
            (Part::Param | Part::Note | Part::Frame, ..) => {}
        }
        let mut node = Self {
            spare: reader.spare(),
            rows: reader.rows,
            has_plot: key.view_flag(outline.root(), "plot") == Some(true) && !outputs.is_empty(),
            has_stubs: key.view_flag(outline.root(), "stubs"),
            key,
            kind: kind.to_owned(),
            colour,
            is_subsystem: used.is_some(),
            has_states: block.is_some_and(|block| block.has_states),
            rect: Rect::ZERO,
            outputs: Vec::new(),
            signals: Vec::new(),
        };
        let size = if node.key.part == Part::Note {
            let field = |name| node.key.field(outline.root(), name);
            let width = field("width").and_then(value::as_number).filter(|width| width.is_finite());
            node.kind = field("text").and_then(Item::as_str).unwrap_or_default().to_owned();
            note_size(&node.kind, width.map_or(200.0, |width| width.clamp(80.0, 2000.0) as f32))
        } else {
            node.arrange(outputs);
            node.size()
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
        let plot = if self.has_plot { PLOT } else { Vec2::ZERO };
        vec2((width.max(plot.x).clamp(NARROWEST, WIDEST) / 8.0).ceil() * 8.0, height + plot.y)
    }

    pub fn plot_rect(&self) -> Rect {
        self.rect.with_min_y(self.rect.bottom() - PLOT.y).shrink(5.0)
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

/// The lines of a text, with no more than so many letters where it has spaces to break at.
pub fn wrapped(text: &str, letters: usize) -> Vec<String> {
    let mut lines = Vec::<String>::new();
    for paragraph in text.lines() {
        let mut words = paragraph.split(' ');
        let mut line = words.next().unwrap_or("").to_owned();
        for word in words {
            if line.chars().count() + word.chars().count() < letters {
                line.extend([" ", word]);
            } else {
                lines.push(line);
                line = word.to_owned();
            }
        }
        lines.push(line);
    }
    lines
}

pub fn note_lines(text: &str, width: f32) -> Vec<String> {
    wrapped(text, ((width - 16.0) / 6.0) as usize)
}

fn note_size(text: &str, width: f32) -> Vec2 {
    vec2(width, 16.0 + 15.0 * note_lines(text, width).len().max(1) as f32)
}
