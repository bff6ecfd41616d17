//! The diagram, drawn and edited.

mod aids;
mod gestures;
mod paint;
mod picker;
mod verbs;

use std::collections::HashMap;
use std::sync::Arc;

use egui::emath::TSTransform;
use egui::{Align2, Pos2, Rect, Response, Sense, Stroke, Ui, vec2};
use gestures::Drag;
use paint::Brush;
use picker::Picker;
use reflexa_drafting::document::edit::{Edit, Template};
use reflexa_drafting::document::outline::{Key, Part};
use reflexa_drafting::document::workspace::Workspace;
use reflexa_drafting::figure::{self, Figure, Hit, Port, layout, node, routing};
pub use verbs::Verb;

use crate::context::Cx;
use crate::widgets::{label_area, named, paint_selection_box, paint_text};

/// With more blocks in sight than this, they are drawn plainly.
const MOST_IN_FULL: usize = 80;
const LEAST_ZOOM: f32 = 0.05;
const MOST_ZOOM: f32 = 3.0;

pub struct Canvas {
    figure: Figure,
    /// The revision and the subsystem that the figure shows.
    shown: Option<(u64, String)>,
    /// The signals that the canvas, the inspector and the stage show.
    pub signals: Arc<[String]>,
    layouts: layout::Cache,
    to_screen: TSTransform,
    /// Whether the view follows the diagram's size, as it does until the user moves it.
    is_fitted: bool,
    /// Whether the last edit added a node.
    has_grown: bool,
    /// How each subsystem was left.
    views: HashMap<String, (TSTransform, bool)>,
    area: Rect,
    drag: Option<Drag>,
    /// What the last click was on, and where.
    pressed: (Hit, Pos2),
    picker: Option<Picker>,
}

impl Default for Canvas {
    fn default() -> Self {
        Self {
            figure: Figure::default(),
            shown: None,
            signals: Arc::default(),
            layouts: layout::Cache::default(),
            to_screen: TSTransform::IDENTITY,
            is_fitted: true,
            has_grown: false,
            views: HashMap::new(),
            area: Rect::ZERO,
            drag: None,
            pressed: (Hit::Nothing, Pos2::ZERO),
            picker: None,
        }
    }
}

impl Canvas {
    /// Makes the figure anew if the diagram, or the subsystem shown, has changed.
    pub fn follow(&mut self, workspace: &Workspace, prefix: &str) {
        let now = Some((workspace.revision, prefix.to_owned()));
        if self.shown == now || workspace.at(prefix).is_none() {
            return;
        }
        if let Some((_, left)) = std::mem::replace(&mut self.shown, now)
            && left != prefix
        {
            self.views.insert(left, (self.to_screen, self.is_fitted));
            let (to_screen, is_fitted) = self.views.get(prefix).copied().unwrap_or((self.to_screen, true));
            self.to_screen = to_screen;
            self.is_fitted = is_fitted;
        }
        let nodes_before = self.figure.nodes.len();
        self.figure = Figure::new(workspace, prefix, &mut self.layouts);
        self.has_grown = self.figure.nodes.len() > nodes_before;
        self.signals = self.shown_signals(workspace, prefix).into();
        self.drag = None;
        self.pressed = (Hit::Nothing, Pos2::ZERO);
    }

    fn shown_signals(&self, workspace: &Workspace, prefix: &str) -> Vec<String> {
        let mut signals: Vec<String> =
            self.figure.nodes.iter().flat_map(|node| node.signals.clone()).collect();
        let mut add_all = |prefix: &str, part: Part| {
            let Some(outline) = workspace.outline_at(prefix) else { return };
            signals.extend(
                outline.names(part).into_iter().map(|name| Key::new(part, name).signal(prefix, "out")),
            );
        };
        add_all(prefix, Part::Param);
        add_all(prefix, Part::Output);
        if !prefix.is_empty() {
            add_all("", Part::Input);
        }
        signals
    }

    /// Writes down the places that automatic layout gave, so that an edit does not move everything.
    pub fn pin(&mut self, workspace: &Workspace, prefix: &str) -> Option<Edit> {
        let root = workspace.outline_at(prefix)?.root();
        self.is_fitted = false;
        let places = self.figure.places(|key| key.place(root).is_none());
        if places.is_empty() { None } else { Some(Edit::Place(places)) }
    }

    /// Adds something where there is room, near the middle of what is in sight.
    pub fn add(&self, template: Template) -> Edit {
        let at = self.figure.free_place(self.to_screen.inverse() * self.area.lerp_inside(vec2(0.05, 0.3)));
        Edit::Add { template, at, wired: None, feeds: None }
    }

    /// Everything that a field could be wired to.
    pub fn references(&self) -> Vec<String> {
        self.figure
            .nodes
            .iter()
            .flat_map(|node| (0..node.outputs.len()).map(|output| node.reference(output)))
            .collect()
    }

    fn zoom_about(&mut self, fixed: Pos2, zoom: f32) {
        let point = self.to_screen.inverse() * fixed;
        if zoom != self.to_screen.scaling {
            self.to_screen.scaling = zoom.clamp(LEAST_ZOOM, MOST_ZOOM);
            self.to_screen.translation = fixed.to_vec2() - point.to_vec2() * self.to_screen.scaling;
        }
    }

    fn centre_on(&mut self, point: Pos2, zoom: f32) {
        self.to_screen = TSTransform::new(self.area.center().to_vec2() - point.to_vec2() * zoom, zoom);
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx, has_keyboard: bool) {
        let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::click_and_drag());
        let response = named(response, "Canvas");
        self.area = response.rect;
        // What has just been added must not be out of sight.
        let is_hidden = |node: &node::Node| {
            cx.view.selection.contains(&node.key) && !self.area.contains_rect(self.to_screen * node.rect)
        };
        self.is_fitted |= std::mem::take(&mut self.has_grown) && self.figure.nodes.iter().any(is_hidden);
        self.pan_and_zoom(ui, &response);
        if self.is_fitted {
            let bounds = self.figure.bounds().expand(12.0);
            self.centre_on(
                bounds.center(),
                (self.area.size() / bounds.size()).min_elem().clamp(LEAST_ZOOM, 1.0),
            );
        }
        self.reveal(cx);
        self.point(ui, &response, cx);
        if let Some(template) = response.dnd_release_payload::<Template>()
            && let Some(pointer) = ui.input(|input| input.pointer.latest_pos())
        {
            let at = figure::snapped(self.to_screen.inverse() * pointer - vec2(40.0, 16.0));
            let wire = self.wire_to_splice(pointer).filter(|_| !matches!(*template, Template::Other(_)));
            let (wired, feeds) = wire.map(|wire| self.ends_of(wire)).unzip();
            cx.edit(Edit::Add { template: (*template).clone(), at, wired, feeds });
        }
        response.context_menu(|ui| self.context_menu(ui, cx));
        if let Some(picker) = &mut self.picker
            && !picker.show(ui, cx)
        {
            self.picker = None;
        }
        if has_keyboard && self.picker.is_none() {
            self.keyboard(ui, cx);
        }
        self.paint(ui, &response, &painter, cx);
    }

    /// Brings into sight what the view asks for, once the canvas shows its subsystem.
    fn reveal(&mut self, cx: &mut Cx) {
        if self.shown.as_ref().is_none_or(|(_, prefix)| *prefix != cx.view.prefix) {
            return;
        }
        let Some(key) = cx.view.reveal.take() else { return };
        let Some(node) = self.figure.nodes.iter().find(|node| node.key == key) else { return };
        let is_readable =
            self.to_screen.scaling >= 0.7 && self.area.contains_rect(self.to_screen * node.rect);
        if !is_readable {
            self.centre_on(node.rect.center(), self.to_screen.scaling.max(0.9));
            self.is_fitted = false;
        }
    }

    fn paint(&self, ui: &Ui, response: &Response, painter: &egui::Painter, cx: &Cx) {
        let figure = &self.figure;
        let colours = &cx.colours;
        let in_sight: Vec<_> = figure
            .nodes
            .iter()
            .filter(|node| (self.to_screen * node.rect).intersects(self.area.expand(8.0)))
            .collect();
        let is_plain = in_sight.len() > MOST_IN_FULL || self.to_screen.scaling < paint::ROWS_FROM;
        let brush = Brush { painter, to_screen: self.to_screen, colours: *colours, is_plain };
        let hovered = response.hover_pos().map_or(Hit::Nothing, |pointer| self.hit_at(pointer));
        brush.painter.rect_filled(self.area, 0, colours.paper);
        let is_read_out = ui.ctx().has_accesskit_node(response.id);
        brush.grid();
        brush.frames(figure, cx);
        brush.wires(figure, cx, figure.signal_at(hovered));
        brush.stubs(figure, cx, figure.signal_at(hovered));
        brush.nodes(&in_sight, cx);
        let is_placing =
            response.dnd_hover_payload::<Template>().is_some() || matches!(self.drag, Some(Drag::Move(..)));
        if is_placing
            && let Some(pointer) = ui.input(|input| input.pointer.latest_pos())
            && let Some(wire) = self.wire_to_splice(pointer)
        {
            let points = figure.wires[wire].points.iter().map(|&point| self.to_screen * point).collect();
            painter.line(points, Stroke::new(4.0, colours.accent));
        }
        if let Hit::Corner(_) = hovered {
            ui.ctx().set_cursor_icon(egui::CursorIcon::ResizeNwSe);
        }
        if is_read_out {
            for frame in &figure.frames {
                let corner = Rect::from_pos(self.to_screen * frame.rect.max).expand(3.0);
                label_area(ui, self.to_screen * frame.title_rect(), &format!("frame {}", frame.key.name));
                label_area(ui, corner, &format!("frame {}, corner", frame.key.name));
            }
            for node in &in_sight {
                self.name_parts(ui, node);
            }
        }
        if figure.boxes().next().is_none() {
            let text = "Type a block's name, or drag one in from the left. Begin with an input.";
            paint_text(
                brush.painter,
                self.area.center(),
                Align2::CENTER_CENTER,
                text,
                (15.0, colours.faint),
                self.area.width(),
            );
        }
        let pointer = response.interact_pointer_pos().unwrap_or_default();
        let outlet = |output: Port| self.to_screen * figure.nodes[output.node].outlet(output.index);
        match self.drag {
            Some(Drag::FromOutlet(output)) => brush.loose_wire(outlet(output), pointer),
            Some(Drag::Unplugged(wire)) => brush.loose_wire(outlet(figure.wires[wire].from), pointer),
            Some(Drag::FromInlet(row)) => {
                brush.loose_wire(pointer, self.to_screen * figure.nodes[row.node].inlet(row.index));
            }
            Some(Drag::Select(origin)) => {
                paint_selection_box(
                    painter,
                    Rect::from_two_pos(self.to_screen * origin, pointer),
                    colours.accent,
                );
            }
            Some(Drag::Move(..) | Drag::Resize(_)) => {}
            None => self.explain(hovered, response, cx),
        }
    }

    /// Names a node and its ports for screen readers and tests, if they are large enough to use.
    fn name_parts(&self, ui: &Ui, node: &node::Node) {
        if self.to_screen.scaling < 0.45 {
            return;
        }
        let name = |rect: Rect, name: &str| label_area(ui, rect, name);
        let port = |at| Rect::from_center_size(self.to_screen * at, vec2(6.0, 6.0));
        let title = format!("{} {}", node.key.part.noun(), node.key.name);
        for (index, (output, _)) in node.outputs.iter().enumerate() {
            name(port(node.outlet(index)), &format!("{title}, output {output}"));
        }
        for row in 0..node.rows.len() {
            name(port(node.inlet(row)), &format!("{title}, row {row}"));
        }
        name(self.to_screen * node.rect.with_max_y(node.rect.top() + node::HEADER), &title);
    }

    fn explain(&self, hovered: Hit, response: &Response, cx: &Cx) {
        let tip = || {
            let anchor = egui::PopupAnchor::Pointer;
            egui::Tooltip::always_open(response.ctx.clone(), response.layer_id, response.id, anchor).gap(14.0)
        };
        let has_menu = self.picker.is_some() || response.context_menu_opened();
        if !has_menu && let Some(output) = self.figure.signal_at(hovered) {
            let node = &self.figure.nodes[output.node];
            let reading = paint::reading(cx, node, output.index);
            tip().show(|ui| paint::tooltip(ui, &node.reference(output.index), reading, &cx.colours));
        } else if let Hit::Node(node) = hovered
            && let Some(mark) = cx.marks_on(&self.figure.nodes[node].key).first()
        {
            tip().show(|ui| ui.colored_label(cx.colours.error, mark.problem.message()));
        }
    }
}
