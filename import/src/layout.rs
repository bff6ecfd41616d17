//! Puts each block where it was in Simulink, and makes room, since ours are larger.

use std::collections::HashMap;

use reflexa_drafting::document::outline::{Key, Part};
use toml_edit::{DocumentMut, Item, Table};

use crate::draft::{Draft, Setting};
use crate::sheet::{Sheet, add_table};

const SCALE: [f64; 2] = [1.5, 1.4];
const GAP: [f64; 2] = [40.0, 16.0];
/// From a block's top to its main wire.
const MAIN_WIRE: f64 = 16.0;
/// Past this many, boxes are only spread out, since making room compares each with each.
const MOST_COMPARED: usize = 3000;

struct Placed {
    key: Key,
    /// As in Simulink.
    bounds: [f64; 4],
    size: [f64; 2],
    at: [f64; 2],
}

impl Placed {
    fn centre(&self, axis: usize) -> f64 {
        (self.bounds[axis] + self.bounds[axis + 2]) / 2.0
    }

    fn end(&self, axis: usize) -> f64 {
        self.at[axis] + self.size[axis]
    }

    fn lies_in(&self, [left, top, right, bottom]: [f64; 4]) -> bool {
        (left..right).contains(&self.centre(0)) && (top..bottom).contains(&self.centre(1))
    }
}

fn note_name(index: usize) -> String {
    format!("note_{}", index + 1)
}

/// The notes, which are not placed yet. They must be in the text for their sizes to be known.
pub fn add_notes(sheet: &Sheet, document: &mut DocumentMut) {
    let notes = sheet.annotations.iter().enumerate().filter(|(_, annotation)| !annotation.is_area);
    let entry = |text: &str| {
        let letters = text.lines().map(|line| line.chars().count()).max().unwrap_or(0);
        Draft::default()
            .word("text", text)
            .set("width", &(letters as f64 * 6.0 + 28.0).clamp(80.0, 400.0))
            .fields
    };
    add_table(document, "notes", notes.map(|(index, note)| (note_name(index), entry(&note.text))).collect());
}

/// A sheet with no bounds is left to the automatic layout.
pub fn arrange(sheet: &Sheet, sizes: &HashMap<Key, [f64; 2]>, document: &mut DocumentMut) {
    let notes = sheet.annotations.iter().enumerate();
    let notes = notes.map(|(index, note)| (Key::new(Part::Note, note_name(index)), note.bounds));
    let boxed = |(key, bounds)| Some(Placed { size: *sizes.get(&key)?, key, bounds, at: [0.0; 2] });
    let mut boxes: Vec<Placed> = sheet.bounds.iter().cloned().chain(notes).filter_map(boxed).collect();

    // Rows come first, for what stood in one column. Then columns, for what now stands in one row.
    make_room(&mut boxes, 1, |a, b| a.bounds[0] <= b.bounds[2] && b.bounds[0] <= a.bounds[2]);
    make_room(&mut boxes, 0, |a, b| a.at[1] < b.end(1) + GAP[1] - 1.0 && b.at[1] < a.end(1) + GAP[1] - 1.0);

    let mut layout = Table::new();
    let mut outputs = Table::new();
    for placed in &boxes {
        let place = match placed.key.part {
            Part::Note => &mut document["notes"][&placed.key.name]["at"],
            Part::Output => &mut outputs[&placed.key.name],
            _ => &mut layout[&placed.key.name],
        };
        *place = Item::Value(placed.at.written());
    }
    // A block called `outputs` is left to the automatic layout.
    if !outputs.is_empty() {
        layout.insert("outputs", Item::Table(outputs));
    }
    add_table(document, "layout", layout);
    add_frames(sheet, &boxes, document);
}

/// Goes along an axis. Where a box would cover a rival before it, it and all after it move on, so that what
/// was in line stays so.
fn make_room(boxes: &mut [Placed], axis: usize, are_rivals: fn(&Placed, &Placed) -> bool) {
    boxes.sort_by(|a, b| a.centre(axis).total_cmp(&b.centre(axis)));
    let is_crowded = boxes.len() > MOST_COMPARED;
    let scale = if is_crowded { 3.0 * SCALE[axis] } else { SCALE[axis] };
    let lead = |placed: &Placed| if axis == 0 { placed.size[0] / 2.0 } else { MAIN_WIRE };
    let mut shift = 0.0;
    let mut start = 0;
    while start < boxes.len() {
        let centre = boxes[start].centre(axis);
        let line =
            start..start + boxes[start..].iter().take_while(|each| each.centre(axis) - centre < 3.0).count();
        let free = |boxes: &[Placed], index: usize, before: usize| {
            let rivals = boxes[..if is_crowded { 0 } else { before }]
                .iter()
                .filter(|other| are_rivals(other, &boxes[index]));
            rivals.map(|rival| rival.end(axis) + GAP[axis]).fold(f64::NEG_INFINITY, f64::max)
        };
        for index in line.clone() {
            shift = f64::max(shift, free(boxes, index, start) + lead(&boxes[index]) - centre * scale);
        }
        for index in line.clone() {
            let wanted = (centre * scale + shift - lead(&boxes[index])).max(free(boxes, index, index));
            boxes[index].at[axis] = (wanted / 4.0).ceil() * 4.0;
        }
        start = line.end;
    }
}

/// An area becomes a frame around what lay in it.
fn add_frames(sheet: &Sheet, boxes: &[Placed], document: &mut DocumentMut) {
    let mut frames = Table::new();
    for area in sheet.annotations.iter().filter(|annotation| annotation.is_area) {
        let inside = || boxes.iter().filter(|placed| placed.lies_in(area.bounds));
        let start = |axis: usize| {
            inside().map(|placed| placed.at[axis]).reduce(f64::min).unwrap_or(area.bounds[axis])
        };
        let end = |axis: usize| inside().map(|placed| placed.end(axis)).fold(start(axis), f64::max);
        let frame = Draft::default().word("title", &area.text).set("at", &[start(0) - 12.0, start(1) - 36.0]);
        let frame = frame.set("size", &[end(0) - start(0) + 24.0, end(1) - start(1) + 48.0]);
        frames.insert(&format!("area_{}", frames.len() + 1), Item::Value(frame.fields.into()));
    }
    add_table(document, "frames", frames);
}
