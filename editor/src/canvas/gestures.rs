//! What the pointer does on the canvas.

use egui::{PointerButton, Pos2, Rect, Response, Ui, Vec2, vec2};

use super::figure::{Hit, snapped};
use super::node::HEADER;
use super::picker::{Picker, Purpose};
use super::{Canvas, routing};
use crate::context::Cx;
use crate::document::edit::Edit;
use crate::document::outline::{Key, Part};

/// Points are the figure's, so that zooming in the middle of a drag does no harm.
pub enum Drag {
    /// Where it began, and how far the nodes have been moved.
    Move(Pos2, Vec2),
    Select(Pos2),
    FromOutlet(usize, usize),
    FromInlet(usize, usize),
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
        let (point, hit) = (self.to_screen.inverse() * pointer, self.hit_at(pointer));
        let adds = ui.input(|input| input.modifiers.shift || input.modifiers.command);
        if response.drag_started_by(PointerButton::Primary) {
            let origin = ui.input(|input| input.pointer.press_origin()).unwrap_or(pointer);
            self.drag = Some(self.start_drag(origin, adds, cx));
            self.is_fitted = false;
        }
        if let Some(Drag::Move(origin, moved)) = &mut self.drag {
            let step = snapped((point - *origin).to_pos2()).to_vec2() - *moved;
            *moved += step;
            let is_moving: Vec<bool> =
                self.figure.nodes.iter().map(|node| cx.view.selection.contains(&node.key)).collect();
            if step != Vec2::ZERO {
                self.figure
                    .nodes
                    .iter_mut()
                    .zip(&is_moving)
                    .filter(|(_, is_moving)| **is_moving)
                    .for_each(|(node, _)| node.rect = node.rect.translate(step));
                routing::route(&mut self.figure, |wire| is_moving[wire.from.0] || is_moving[wire.to.0]);
            }
        }
        if response.drag_stopped()
            && let Some(drag) = self.drag.take()
        {
            self.drop(drag, pointer, adds, cx);
        } else if response.double_clicked() {
            self.open(hit, pointer, cx);
        } else if response.clicked() || response.secondary_clicked() {
            self.pressed = (hit, pointer);
            match hit {
                Hit::Node(node) | Hit::Inlet(node, _) | Hit::Outlet(node, _) => {
                    let key = self.figure.nodes[node].key.clone();
                    if adds && !cx.view.selection.remove(&key) {
                        cx.view.selection.insert(key);
                    } else if !(adds || response.secondary_clicked() && cx.view.selection.contains(&key)) {
                        cx.view.select([key]);
                    }
                }
                _ => cx.view.select([]),
            }
        }
    }

    fn start_drag(&self, origin: Pos2, adds: bool, cx: &mut Cx) -> Drag {
        match self.hit_at(origin) {
            Hit::Outlet(node, output) => Drag::FromOutlet(node, output),
            Hit::Wire(wire) => {
                Drag::FromOutlet(self.figure.wires[wire].from.0, self.figure.wires[wire].from.1)
            }
            Hit::Inlet(node, row) => {
                let plugged: Vec<usize> = (0..self.figure.wires.len())
                    .filter(|&wire| self.figure.wires[wire].to == (node, row))
                    .collect();
                if let [only] = plugged[..] { Drag::Unplugged(only) } else { Drag::FromInlet(node, row) }
            }
            Hit::Node(node) => {
                let key = self.figure.nodes[node].key.clone();
                if !cx.view.selection.contains(&key) {
                    let kept = std::mem::take(&mut cx.view.selection).into_iter().filter(|_| adds);
                    cx.view.select(kept.chain([key]));
                }
                Drag::Move(self.to_screen.inverse() * origin, Vec2::ZERO)
            }
            Hit::Nothing => Drag::Select(self.to_screen.inverse() * origin),
        }
    }

    fn drop(&mut self, drag: Drag, pointer: Pos2, adds: bool, cx: &mut Cx) {
        let (figure, point, hit) = (&self.figure, self.to_screen.inverse() * pointer, self.hit_at(pointer));
        let (target, is_on_paper) =
            (figure.target_at(hit, point), matches!(hit, Hit::Nothing | Hit::Wire(_)));
        let wire = |target, (node, output): (usize, usize)| {
            Edit::Set(target, Some(figure.nodes[node].reference(output).into()))
        };
        let mut add = |at: Pos2, wired, feeds| {
            self.picker =
                Some(Picker::new(Purpose::Add { at: snapped(at), wired, feeds }, pointer, String::new()))
        };
        match drag {
            Drag::Move(_, moved) if moved == Vec2::ZERO => {}
            Drag::Move(..) => cx.edit(Edit::Place(figure.places(|key| cx.view.selection.contains(key)))),
            Drag::Select(origin) => {
                let inside = figure
                    .nodes
                    .iter()
                    .filter(|node| node.rect.intersects(Rect::from_two_pos(origin, point)));
                let kept: Vec<Key> = cx.view.selection.iter().filter(|_| adds).cloned().collect();
                cx.view.select(kept.into_iter().chain(inside.map(|node| node.key.clone())));
            }
            Drag::FromOutlet(node, output) if is_on_paper => {
                add(point - vec2(0.0, HEADER / 2.0), Some(figure.nodes[node].reference(output)), None)
            }
            Drag::FromOutlet(node, _) if hit == Hit::Node(node) => {}
            Drag::FromOutlet(node, output) => {
                target.into_iter().for_each(|target| cx.edit(wire(target, (node, output))))
            }
            Drag::FromInlet(node, row) => {
                let target = figure.nodes[node].rows[row].target.clone();
                match hit {
                    Hit::Node(from) if from != node && !figure.nodes[from].outputs.is_empty() => {
                        cx.edit(wire(target, (from, 0)))
                    }
                    Hit::Nothing => add(point - vec2(136.0, HEADER / 2.0), None, Some(target)),
                    _ => {
                        figure.signal_at(hit).into_iter().for_each(|from| cx.edit(wire(target.clone(), from)))
                    }
                }
            }
            Drag::Unplugged(index) => {
                let (node, row) = figure.wires[index].to;
                if target.as_ref() != Some(&figure.nodes[node].rows[row].target) {
                    cx.edit(figure.unplug(index));
                    target.into_iter().for_each(|target| cx.edit(wire(target, figure.wires[index].from)));
                }
            }
        }
    }

    /// What a double click does.
    fn open(&mut self, hit: Hit, pointer: Pos2, cx: &mut Cx) {
        match (hit, self.figure.signal_at(hit)) {
            (_, Some((node, output))) => cx.toggle_probe(&self.figure.nodes[node].signals[output]),
            (Hit::Node(node), _) => match &self.figure.nodes[node] {
                node if node.is_subsystem => cx.view.enter(format!("{}{}/", cx.view.prefix, node.key.name)),
                node => cx.view.is_renaming = node.key.part != Part::Note,
            },
            (Hit::Nothing, _) => self.offer_blocks(pointer, String::new()),
            _ => {}
        }
    }

    pub(super) fn offer_blocks(&mut self, pointer: Pos2, query: String) {
        let at = self.figure.free_place(self.to_screen.inverse() * pointer);
        self.picker = Some(Picker::new(Purpose::Add { at, wired: None, feeds: None }, pointer, query));
    }
}
