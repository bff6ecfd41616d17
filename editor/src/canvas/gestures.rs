//! What the pointer does on the canvas.

use std::collections::BTreeSet;

use egui::{PointerButton, Pos2, Rect, Response, Ui, Vec2, vec2};
use reflexa_drafting::document::edit::{Edit, Target};
use reflexa_drafting::document::outline::{Key, Part};
use reflexa_drafting::document::value;

use super::Canvas;
use super::figure::{Hit, Port, Wire, frame, snapped};
use super::node::HEADER;
use super::picker::{Picker, Purpose};
use crate::context::{Cx, Page};

/// Points are the figure's, so that zooming in the middle of a drag does no harm.
pub enum Drag {
    /// Where it began, how far it has gone, and what it moves.
    Move(Pos2, Vec2, BTreeSet<Key>),
    Resize(usize),
    Select(Pos2),
    FromOutlet(Port),
    FromInlet(Port),
    /// A wire pulled off the row that it went to.
    Unplugged(usize),
}

impl Canvas {
    fn reach(&self) -> f32 {
        (9.0 / self.to_screen.scaling).min(12.0)
    }

    pub(super) fn hit_at(&self, on_screen: Pos2) -> Hit {
        self.figure.hit(self.to_screen.inverse() * on_screen, self.reach())
    }

    pub(super) fn pan_and_zoom(&mut self, ui: &Ui, response: &Response) {
        let before = self.to_screen;
        if response.dragged_by(PointerButton::Middle) || response.dragged_by(PointerButton::Secondary) {
            self.to_screen.translation += response.drag_delta();
        }
        if let Some(pointer) = response.hover_pos() {
            let (scroll, pinch) = ui.input(|input| (input.smooth_scroll_delta(), input.zoom_delta()));
            self.to_screen.translation.x += scroll.x;
            self.zoom_about(pointer, self.to_screen.scaling * pinch * (scroll.y / 400.0).exp());
        }
        self.is_fitted &= before == self.to_screen;
    }

    pub(super) fn point(&mut self, ui: &Ui, response: &Response, cx: &mut Cx) {
        let Some(pointer) = response.interact_pointer_pos() else { return };
        let point = self.to_screen.inverse() * pointer;
        let hit = self.hit_at(pointer);
        let adds = ui.input(|input| input.modifiers.shift || input.modifiers.command);
        if response.drag_started_by(PointerButton::Primary) {
            let origin = ui.input(|input| input.pointer.press_origin()).unwrap_or(pointer);
            self.drag = Some(self.start_drag(origin, adds, cx));
            self.is_fitted = false;
        }
        match &mut self.drag {
            Some(Drag::Move(origin, moved, keys)) => {
                let step = snapped((point - *origin).to_pos2()).to_vec2() - *moved;
                *moved += step;
                if step != Vec2::ZERO {
                    self.figure.shift(keys, step);
                }
            }
            Some(Drag::Resize(frame)) => {
                let rect = &mut self.figure.frames[*frame].rect;
                rect.max = snapped(point).max(rect.min + frame::SMALLEST);
            }
            _ => {}
        }
        if response.drag_stopped()
            && let Some(drag) = self.drag.take()
        {
            self.drop(drag, pointer, adds, cx);
        } else if response.double_clicked() {
            self.open(hit, pointer, cx);
        } else if response.clicked() || response.secondary_clicked() {
            self.pressed = (hit, pointer);
            let Some(key) = self.key_at(hit).cloned() else { return cx.view.select([]) };
            let is_selected = cx.view.selection.contains(&key);
            if adds && is_selected {
                cx.view.selection.remove(&key);
            } else if adds {
                cx.view.selection.insert(key);
            } else if !is_selected || !response.secondary_clicked() {
                cx.view.select([key]);
            }
        }
    }

    fn key_at(&self, hit: Hit) -> Option<&Key> {
        match hit {
            Hit::Node(node) | Hit::Inlet(Port { node, .. }) | Hit::Outlet(Port { node, .. }) => {
                Some(&self.figure.nodes[node].key)
            }
            Hit::Frame(frame) | Hit::Corner(frame) => Some(&self.figure.frames[frame].key),
            Hit::Wire(_) | Hit::Nothing => None,
        }
    }

    /// The wire that what is being dragged would go into: something new, or a block that has no wires.
    pub(super) fn wire_to_splice(&self, pointer: Pos2) -> Option<usize> {
        let point = self.to_screen.inverse() * pointer;
        let Some(Drag::Move(_, _, keys)) = &self.drag else {
            return self.figure.wire_at(point, 2.0 * self.reach());
        };
        self.wire_under(keys)
    }

    fn wire_under(&self, keys: &BTreeSet<Key>) -> Option<usize> {
        let figure = &self.figure;
        let index = figure.nodes.iter().position(|node| keys.len() == 1 && keys.contains(&node.key))?;
        let node = &figure.nodes[index];
        let is_wired = figure.wires.iter().any(|wire| wire.from.node == index || wire.to.node == index);
        if is_wired || node.spare.is_none() || node.outputs.is_empty() {
            return None;
        }
        let is_under = |ends: &[Pos2]| Rect::from_two_pos(ends[0], ends[1]).intersects(node.rect);
        figure.wires.iter().position(|wire| wire.points.windows(2).any(is_under))
    }

    /// The signal on a wire, and the field that it goes to.
    pub(super) fn ends_of(&self, wire: usize) -> (String, Target) {
        let Wire { from, to, .. } = self.figure.wires[wire];
        (
            self.figure.nodes[from.node].reference(from.index),
            self.figure.nodes[to.node].rows[to.index].target.clone(),
        )
    }

    fn start_drag(&self, origin: Pos2, adds: bool, cx: &mut Cx) -> Drag {
        let wires = &self.figure.wires;
        match self.hit_at(origin) {
            Hit::Outlet(output) => Drag::FromOutlet(output),
            Hit::Wire(wire) => Drag::FromOutlet(wires[wire].from),
            Hit::Inlet(row) => {
                let plugged: Vec<usize> = (0..wires.len()).filter(|&wire| wires[wire].to == row).collect();
                if let [only] = plugged[..] { Drag::Unplugged(only) } else { Drag::FromInlet(row) }
            }
            Hit::Corner(frame) => Drag::Resize(frame),
            hit @ (Hit::Node(_) | Hit::Frame(_)) => {
                if let Some(key) = self.key_at(hit).filter(|key| !cx.view.selection.contains(key)) {
                    select(vec![key.clone()], adds, cx);
                }
                let moving = self.figure.with_contents(&cx.view.selection);
                Drag::Move(self.to_screen.inverse() * origin, Vec2::ZERO, moving)
            }
            Hit::Nothing => Drag::Select(self.to_screen.inverse() * origin),
        }
    }

    fn drop(&mut self, drag: Drag, pointer: Pos2, adds: bool, cx: &mut Cx) {
        let figure = &self.figure;
        let point = self.to_screen.inverse() * pointer;
        let hit = self.hit_at(pointer);
        let reference = |output: Port| figure.nodes[output.node].reference(output.index);
        let field = |row: Port| figure.nodes[row.node].rows[row.index].target.clone();
        let wire = |output: Port, target: Target| Edit::Set(target, Some(reference(output).into()));
        let picker = |at: Pos2, wired, feeds| {
            Some(Picker::new(Purpose::Add { at: snapped(at), wired, feeds }, pointer, String::new()))
        };
        match drag {
            Drag::Move(_, moved, _) if moved == Vec2::ZERO => {}
            Drag::Move(_, _, keys) => {
                cx.edit(Edit::Place(figure.places(|key| keys.contains(key))));
                if let Some(wire) = self.wire_under(&keys)
                    && let Some(node) = figure.nodes.iter().find(|node| keys.contains(&node.key))
                    && let Some(inlet) = node.spare.clone()
                {
                    let (signal, target) = self.ends_of(wire);
                    cx.edit(Edit::Splice { signal, target, inlet, outlet: node.reference(0) });
                }
            }
            Drag::Resize(frame) => {
                let frame = &figure.frames[frame];
                let size = value::point(frame.rect.size().to_pos2());
                cx.edit(Edit::Set(Target::new(&frame.key, "size"), Some(size)));
            }
            Drag::Select(origin) => {
                let area = Rect::from_two_pos(origin, point);
                let inside = figure.nodes.iter().filter(|node| node.rect.intersects(area));
                let frames = figure.frames.iter().filter(|frame| area.contains_rect(frame.rect));
                let keys = inside.map(|node| node.key.clone()).chain(frames.map(|frame| frame.key.clone()));
                select(keys.collect(), adds, cx);
            }
            Drag::FromOutlet(output) => {
                if let Hit::Nothing | Hit::Wire(_) | Hit::Frame(_) = hit {
                    self.picker = picker(point - vec2(0.0, HEADER / 2.0), Some(reference(output)), None);
                } else if hit != Hit::Node(output.node)
                    && let Some(target) = figure.target_at(hit, point)
                {
                    cx.edit(wire(output, target));
                }
            }
            Drag::FromInlet(row) => {
                if hit == Hit::Nothing {
                    self.picker = picker(point - vec2(136.0, HEADER / 2.0), None, Some(field(row)));
                } else if let Some(output) = figure.signal_at(hit) {
                    cx.edit(wire(output, field(row)));
                } else if let Hit::Node(node) = hit
                    && node != row.node
                    && !figure.nodes[node].outputs.is_empty()
                {
                    cx.edit(wire(Port { node, index: 0 }, field(row)));
                }
            }
            Drag::Unplugged(index) => {
                let target = figure.target_at(hit, point);
                if target == Some(field(figure.wires[index].to)) {
                    return;
                }
                cx.edit(figure.unplug(index));
                if let Some(target) = target {
                    cx.edit(wire(figure.wires[index].from, target));
                }
            }
        }
    }

    /// What a double click does.
    fn open(&mut self, hit: Hit, pointer: Pos2, cx: &mut Cx) {
        match (hit, self.figure.signal_at(hit)) {
            (_, Some(output)) => cx.toggle_probe(&self.figure.nodes[output.node].signals[output.index]),
            (Hit::Node(node), _) => match &self.figure.nodes[node] {
                node if node.is_subsystem => cx.view.enter(format!("{}{}/", cx.view.prefix, node.key.name)),
                node if node.kind == "state_machine" => cx.view.page = Page::Chart(node.key.name.clone()),
                node if node.kind == "fuzzy" => cx.view.page = Page::Rules(node.key.name.clone()),
                node => cx.view.is_renaming = node.key.part != Part::Note,
            },
            (Hit::Frame(_), _) => cx.view.is_renaming = true,
            (Hit::Nothing, _) => self.offer_blocks(pointer, String::new()),
            _ => {}
        }
    }

    pub(super) fn offer_blocks(&mut self, pointer: Pos2, query: String) {
        let at = self.figure.free_place(self.to_screen.inverse() * pointer);
        self.picker = Some(Picker::new(Purpose::Add { at, wired: None, feeds: None }, pointer, query));
    }
}

/// With `adds`, what is selected stays so.
fn select(mut keys: Vec<Key>, adds: bool, cx: &mut Cx) {
    if adds {
        keys.extend(cx.view.selection.iter().cloned());
    }
    cx.view.select(keys);
}
