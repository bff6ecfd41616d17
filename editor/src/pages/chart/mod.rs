//! A state machine as a chart, and what the pointer does on it.

mod paint;

use egui::emath::TSTransform;
use egui::{Button, Key as Keyboard, Modifiers, PointerButton, Pos2, Rect, Response, Sense, Ui, Vec2, vec2};
use reflexa_drafting::document::edit::{Edit, Entry, Target};
use reflexa_drafting::document::outline::{Key, Part};
use reflexa_drafting::document::states::StateEdit;
use reflexa_drafting::document::toml::{entries, find};
use reflexa_drafting::figure::chart::{Chart, HEADING};
use reflexa_drafting::figure::snapped;

use crate::context::{ChartPart, Cx};
use crate::widgets::named;

/// What is dragged in from the button.
struct NewState;

#[derive(Clone, Copy)]
enum Drag {
    /// A state, with where it is held.
    Move(usize, Vec2),
    Connect(usize),
}

#[derive(Default)]
pub struct ChartPage {
    chart: Chart,
    block: String,
    /// The revision and the subsystem that the chart is of.
    shown: Option<(u64, String)>,
    to_screen: TSTransform,
    /// Whether the user has moved the view.
    is_steered: bool,
    must_fit: bool,
    drag: Option<Drag>,
}

pub fn delete(cx: &mut Cx, block: &str, part: &ChartPart) {
    cx.edit(match part {
        ChartPart::State(name) => Edit::State(block.to_owned(), StateEdit::Delete(name.clone())),
        ChartPart::Transition(index) => {
            let transitions = Target::new(&Key::new(Part::Block, block), "transitions");
            Edit::Set(Target { entry: Entry::named(&index.to_string()), ..transitions }, None)
        }
    });
    cx.view.in_chart = None;
}

impl ChartPage {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx, block: &str, has_keyboard: bool) {
        self.follow(cx, block);
        let new = ui.horizontal(|ui| {
            let new =
                ui.add(Button::new("+ State").sense(Sense::click_and_drag())).accessible_name("New state");
            new.dnd_set_drag_payload(NewState);
            ui.weak("Drag from a state's dot for a transition. Drop a state into another to nest it.");
            new.clicked()
        });
        let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::click_and_drag());
        let response = named(response, "Chart");
        self.steer(ui, &response);
        if new.inner {
            self.add(cx, self.chart.bounds().left_bottom() + vec2(48.0, 64.0));
        }
        self.point(ui, &response, cx);
        if has_keyboard {
            let is_pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
            match cx.view.in_chart.clone() {
                Some(part) if is_pressed(Keyboard::Delete) || is_pressed(Keyboard::Backspace) => {
                    delete(cx, block, &part)
                }
                Some(_) if is_pressed(Keyboard::F2) => cx.view.is_renaming = true,
                _ if is_pressed(Keyboard::Escape) => {
                    cx.view.go_to_block(&format!("{}{block}", cx.view.prefix))
                }
                _ => {}
            }
        }
        self.paint(ui, &response, &painter, cx);
    }

    fn follow(&mut self, cx: &Cx, block: &str) {
        let now = Some((cx.workspace.revision, cx.view.prefix.clone()));
        if self.block != block || self.shown.as_ref().is_none_or(|(_, prefix)| *prefix != cx.view.prefix) {
            *self = Self { block: block.to_owned(), must_fit: true, ..Self::default() };
        }
        if self.shown != now {
            self.chart = Chart::new(cx.outline.root(), block);
            self.shown = now;
            self.drag = None;
        }
    }

    /// Until the user moves the view, it moves only to keep the whole chart in sight.
    fn steer(&mut self, ui: &Ui, response: &Response) {
        let before = self.to_screen;
        if response.dragged() && self.drag.is_none() && !response.drag_started_by(PointerButton::Primary) {
            self.to_screen.translation += response.drag_delta();
        }
        if let Some(pointer) = response.hover_pos() {
            let factor = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 400.0).exp());
            if factor != 1.0 {
                let point = self.to_screen.inverse() * pointer;
                let zoom = (self.to_screen.scaling * factor).clamp(0.2, 2.0);
                self.to_screen = TSTransform::new(pointer.to_vec2() - point.to_vec2() * zoom, zoom);
            }
        }
        self.is_steered |= before != self.to_screen;
        let bounds = self.chart.bounds();
        let is_cut_off = !response.rect.contains_rect(self.to_screen * bounds);
        if std::mem::take(&mut self.must_fit) || (is_cut_off && !self.is_steered && self.drag.is_none()) {
            let zoom = (response.rect.size() / bounds.expand(24.0).size()).min_elem().clamp(0.2, 1.0);
            self.to_screen =
                TSTransform::new(response.rect.center().to_vec2() - bounds.center().to_vec2() * zoom, zoom);
        }
    }

    fn edit(&self, cx: &mut Cx, edit: StateEdit) {
        cx.edit(Edit::State(self.block.clone(), edit));
    }

    /// Where a transition is pulled out of a state.
    fn dot(&self, state: usize) -> Pos2 {
        let rect = self.chart.states[state].rect;
        rect.right_top() + vec2(0.0, HEADING.min(rect.height() / 2.0))
    }

    fn dot_at(&self, point: Pos2) -> Option<usize> {
        (0..self.chart.states.len())
            .find(|&state| self.dot(state).distance(point) * self.to_screen.scaling < 10.0)
    }

    /// The state that another would be a part of, if it were let go at a point.
    fn nest_at(&self, state: usize, point: Pos2) -> Option<usize> {
        self.chart.state_at(point, |other| !self.chart.is_within(other, state))
    }

    /// Adds a state around a point, within whichever is there. Gives its name.
    fn add(&self, cx: &mut Cx, centre: Pos2) -> String {
        let name = Key::new(Part::Output, "state").freed(|key| self.chart.index_of(&key.name).is_some()).name;
        let mut places = self.chart.places();
        places.push((name.clone(), snapped(centre - vec2(48.0, 24.0))));
        self.edit(cx, StateEdit::Add(name.clone()));
        self.edit(cx, StateEdit::Place(places));
        if let Some(parent) = self.chart.state_at(centre, |_| true) {
            self.edit(cx, StateEdit::Nest(name.clone(), Some(self.chart.states[parent].name.clone())));
        }
        select(cx, &self.block, Some(ChartPart::State(name.clone())));
        cx.view.is_renaming = true;
        name
    }

    fn point(&mut self, ui: &Ui, response: &Response, cx: &mut Cx) {
        let Some(pointer) = ui.input(|input| input.pointer.latest_pos()) else { return };
        let point = self.to_screen.inverse() * pointer;
        if response.dnd_release_payload::<NewState>().is_some() {
            self.add(cx, point);
        }
        if response.drag_started_by(PointerButton::Primary) {
            let origin =
                self.to_screen.inverse() * ui.input(|input| input.pointer.press_origin()).unwrap_or(pointer);
            let held = self.chart.state_at(origin, |_| true);
            let moving = held.map(|state| Drag::Move(state, origin - self.chart.states[state].rect.min));
            self.drag = self.dot_at(origin).map(Drag::Connect).or(moving);
        }
        if let Some(Drag::Move(state, held)) = self.drag {
            self.chart.shift(state, snapped(point - held) - self.chart.states[state].rect.min);
            self.chart.route();
        }
        if response.drag_stopped()
            && let Some(drag) = self.drag.take()
        {
            self.drop(drag, point, cx);
        } else if response.clicked() {
            let arrow = self.chart.arrow_at(point).map(|arrow| ChartPart::Transition(arrow.transition));
            let state = self.chart.state_at(point, |_| true);
            let part = arrow.or(state.map(|state| ChartPart::State(self.chart.states[state].name.clone())));
            if response.double_clicked() && part.is_none() {
                self.add(cx, point);
            } else {
                cx.view.is_renaming = response.double_clicked() && matches!(part, Some(ChartPart::State(_)));
                select(cx, &self.block, part);
            }
        }
    }

    fn drop(&mut self, drag: Drag, point: Pos2, cx: &mut Cx) {
        let name = |state: usize| self.chart.states[state].name.clone();
        match drag {
            Drag::Move(state, _) => {
                let parent = self.nest_at(state, point);
                if parent != self.chart.states[state].parent {
                    self.edit(cx, StateEdit::Nest(name(state), parent.map(name)));
                }
                self.edit(cx, StateEdit::Place(self.chart.places()));
                select(cx, &self.block, Some(ChartPart::State(name(state))));
                // If nothing has changed, no new revision would put it back.
                self.chart.settle();
            }
            Drag::Connect(from) => {
                // Bare ground within a state's own parent is room for a new one.
                let is_ground = |other: usize| {
                    other != from && self.chart.is_within(from, other) && !self.is_on_heading(other, point)
                };
                let to = match self.chart.state_at(point, |_| true).filter(|&other| !is_ground(other)) {
                    Some(to) => {
                        let count = find(cx.outline.root(), &["blocks", &self.block, "transitions"])
                            .map_or(0, |all| entries(all).len());
                        select(cx, &self.block, Some(ChartPart::Transition(count)));
                        name(to)
                    }
                    None => self.add(cx, point),
                };
                self.edit(cx, StateEdit::Connect(name(from), to));
            }
        }
    }

    fn is_on_heading(&self, state: usize, point: Pos2) -> bool {
        self.heading(state).contains(point)
    }

    fn heading(&self, state: usize) -> Rect {
        let rect = self.chart.states[state].rect;
        rect.with_max_y(rect.top() + HEADING)
    }
}

fn select(cx: &mut Cx, block: &str, part: Option<ChartPart>) {
    cx.view.select([Key::new(Part::Block, block)]);
    cx.view.in_chart = part;
}
