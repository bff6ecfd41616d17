//! The room from above.

use egui::{Align2, Painter, Pos2, Rect, Response, Sense, Stroke, Ui, Vec2, pos2, vec2};
use reflexa_runtime::Model;
use reflexa_runtime::authoring::{self, member_name};

use super::people::Person;
use crate::context::Cx;
use crate::document::members::MemberEdit;
use crate::document::value;
use crate::driver::Order;
use crate::driver::live::Body;
use crate::driver::sound::{self, Kind, Sound};
use crate::widgets::{named, paint_text};

/// In metres; larger than life, so that faces can be read.
const HEAD: f32 = 0.27;
const FLINCH_SECONDS: f32 = 0.7;
const TOUCH_SECONDS: f32 = 1.6;

#[derive(Default)]
pub struct Stage {
    /// The sound that a click places; with none, a click chooses.
    tool: Option<Kind>,
    /// The member being moved, and how far in metres.
    moving: Option<(usize, Vec2)>,
}

/// Between metres, with y up, and the screen.
struct Map {
    centre: Pos2,
    origin: Pos2,
    scale: f32,
}

impl Map {
    fn to_screen(&self, [x, y]: [f32; 2]) -> Pos2 {
        self.origin + vec2(x - self.centre.x, self.centre.y - y) * self.scale
    }

    fn to_room(&self, point: Pos2) -> [f32; 2] {
        [
            self.centre.x + (point.x - self.origin.x) / self.scale,
            self.centre.y - (point.y - self.origin.y) / self.scale,
        ]
    }
}

/// Without a `body` block, members sit in rows and look ahead.
fn stand_ins(count: usize) -> Vec<Body> {
    let columns = (1.5 * count as f32).sqrt().ceil().max(6.0) as usize;
    let body = |member: usize| {
        let (x, y) = ((member % columns) as f32, 1.3 * (member / columns) as f32);
        Body {
            place: [x, y, 0.0],
            heading: -std::f32::consts::FRAC_PI_2,
            gaze: [x, y - 1.0, 0.0],
            ..Body::default()
        }
    };
    (0..count).map(body).collect()
}

/// The top diagram's places: its params and inputs that are three numbers in metres.
fn landmarks(cx: &Cx, model: &Model) -> Vec<(String, [f32; 2])> {
    let seat = authoring::seat_param(model);
    let params = authoring::params(model)
        .filter(|(path, param)| param.unit == "m" && !path.contains('/') && Some(*path) != seat);
    let params =
        params.filter_map(|(path, param)| Some((path, cx.state(cx.focus)?.values.get(param.elements())?)));
    // Where the user's own sound is shows only while it sounds.
    let inputs = authoring::inputs(model).filter(|input| input.unit == "m" && input.name != "source");
    let inputs = inputs.filter_map(|input| {
        Some((input.name.as_str(), &cx.live.wires.get(&format!("{}.out", input.name))?.values[..]))
    });
    params
        .chain(inputs)
        .filter(|(_, place)| place.len() == 3)
        .map(|(name, place)| (name.to_owned(), [place[0] as f32, place[1] as f32]))
        .collect()
}

impl Stage {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let Some(model) = cx.model() else { return };
        ui.horizontal(|ui| {
            ui.strong("Stage");
            ui.add_enabled_ui(sound::can_hear(model), |ui| {
                for kind in Kind::ALL {
                    let tool = ui
                        .add(egui::Button::new(kind.name()).selected(self.tool == Some(kind)))
                        .on_hover_text("Choose it, then click where the sound is");
                    if tool.on_disabled_hover_text("Sounds go to an input called amplitude").clicked() {
                        self.tool = Some(kind).filter(|&kind| self.tool != Some(kind));
                    }
                }
            });
        });
        let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::click_and_drag());
        let response = named(response, "Room");
        let has_bodies = cx.live.present.bodies.len() == model.members().len();
        let mut bodies =
            if has_bodies { cx.live.present.bodies.clone() } else { stand_ins(model.members().len()) };
        // A seat that is moved during a pause reaches its body only with the next step.
        let seat = authoring::seat_param(model)
            .and_then(|seat| authoring::params(model).find(|(path, _)| *path == seat));
        for (body, state) in bodies.iter_mut().zip(&*cx.live.present.members).filter(|_| has_bodies) {
            if let Some(&[x, y, z]) = seat.and_then(|(_, seat)| state.values.get(seat.elements())) {
                body.place = [x, y, z].map(|coordinate| coordinate as f32);
            }
        }
        let landmarks = landmarks(cx, model);
        let points = bodies
            .iter()
            .map(|body| pos2(body.place[0], body.place[1]))
            .chain(landmarks.iter().map(|(_, place)| Pos2::from(*place)));
        let room =
            Rect::from_points(&points.filter(|point| point.is_finite()).collect::<Vec<_>>()).expand(0.8);
        let room = if room.is_finite() { room } else { Rect::ZERO.expand(2.0) };
        let map = Map {
            centre: room.center(),
            origin: response.rect.center(),
            scale: (response.rect.size() / room.size()).min_elem().clamp(0.01, 80.0),
        };

        painter.rect_filled(response.rect, 4, cx.colours.paper);
        let people: Vec<Person> =
            bodies.iter().enumerate().map(|(member, body)| self.person(cx, member, body, &map)).collect();
        paint_sound(&painter, cx, &map);
        paint_people(&painter, &people, cx);
        for (name, place) in &landmarks {
            let at = map.to_screen(*place);
            painter.rect_filled(Rect::from_center_size(at, Vec2::splat(6.0)), 1, cx.colours.faint);
            let backing = painter.add(egui::Shape::Noop);
            let text = paint_text(
                &painter,
                at + vec2(0.0, 4.0),
                Align2::CENTER_TOP,
                name,
                (10.5, cx.colours.text),
                80.0,
            );
            painter.set(
                backing,
                egui::Shape::rect_filled(
                    text.expand2(vec2(2.0, 0.0)),
                    3,
                    cx.colours.paper.gamma_multiply(0.8),
                ),
            );
        }
        self.point(ui, &response, &people, &map, cx);
    }

    fn person<'a>(&self, cx: &Cx, member: usize, body: &'a Body, map: &Map) -> Person<'a> {
        let last = |name: &str| {
            let event = cx.live.latest.get(member)?.get(name)?;
            Some((event, (cx.live.step.saturating_sub(event.step) as f64 * cx.live.step_size()) as f32))
        };
        let moved = self.moving.filter(|(moving, _)| *moving == member).map_or(Vec2::ZERO, |(_, by)| by);
        Person {
            body,
            at: map.to_screen([body.place[0] + moved.x, body.place[1] + moved.y]),
            radius: HEAD * map.scale,
            colour: cx.colour_of(member),
            flinch: last("startle").map_or(0.0, |(_, age)| (1.0 - age / FLINCH_SECONDS).max(0.0)),
            touch: last("adaptor")
                .filter(|(_, age)| *age < TOUCH_SECONDS)
                .map(|(event, age)| (event.words.starts_with("head"), age)),
        }
    }

    fn point(&mut self, ui: &Ui, response: &Response, people: &[Person], map: &Map, cx: &mut Cx) {
        let (Some(model), Some(pointer)) =
            (cx.model(), response.interact_pointer_pos().or(response.hover_pos()))
        else {
            return;
        };
        let nearest = |point: Pos2| {
            let nearest = (0..people.len())
                .min_by(|&a, &b| people[a].at.distance(point).total_cmp(&people[b].at.distance(point)));
            nearest
                .filter(|&member| people[member].at.distance(point) < (1.8 * people[member].radius).max(6.0))
        };
        if let Some(kind) = self.tool {
            ui.ctx().set_cursor_icon(egui::CursorIcon::Crosshair);
            if response.clicked() {
                self.tool = None;
                cx.run(Order::Play(Sound { kind, at: map.to_room(pointer) }));
            }
            return;
        }
        let (seat, origin) = (authoring::seat_param(model), ui.input(|input| input.pointer.press_origin()));
        if response.drag_started()
            && let Some(member) = origin.and_then(nearest).filter(|_| seat.is_some())
        {
            cx.choose(member, egui::Modifiers::NONE);
            self.moving = Some((member, Vec2::ZERO));
        }
        if let (Some((_, by)), Some(origin)) = (&mut self.moving, origin) {
            *by = Vec2::from(map.to_room(pointer)) - Vec2::from(map.to_room(origin));
        }
        if let Some(((member, by), path)) = self.moving.take_if(|_| !response.dragged()).zip(seat)
            && let Some(person) = people.get(member)
        {
            let [x, y, z] = person.body.place;
            let value = Some(value::numbers(
                &[x + by.x, y + by.y, z].map(|x| (f64::from(x) * 100.0).round() / 100.0),
            ));
            cx.recast(0.0, |chosen| MemberEdit::Param {
                chosen,
                names: [path, authoring::short_name(model, path)].map(str::to_owned),
                value,
            });
        } else if let Some(member) = nearest(pointer).filter(|_| self.moving.is_none()) {
            response.clone().on_hover_text_at_pointer(format!(
                "{}  {}",
                member_name(model, member),
                super::members::sets_of(cx, model, member).join(" ")
            ));
            if response.clicked() {
                cx.choose(member, ui.input(|input| input.modifiers));
            }
        }
    }
}

fn paint_sound(painter: &Painter, cx: &Cx, map: &Map) {
    let Some((sound, amplitude)) = cx.live.present.sound else { return };
    let at = map.to_screen(sound.at);
    for ring in 0..3 {
        let spread = (cx.live.time() as f32 * 1.5 + ring as f32 / 3.0).fract();
        painter.circle_stroke(
            at,
            spread * 2.0 * map.scale,
            Stroke::new(2.0, cx.colours.positive.gamma_multiply((1.0 - spread) * amplitude.min(1.0))),
        );
    }
    painter.circle_filled(at, 4.0, cx.colours.positive);
}

fn paint_people(painter: &Painter, people: &[Person], cx: &Cx) {
    let is_crowd = people.len() > 300 || people.first().is_some_and(|person| person.radius < 4.0);
    for person in cx.chosen.iter().filter_map(|&member| people.get(member)).take(300) {
        painter.circle(
            person.at,
            1.9 * person.radius + 2.0,
            cx.colours.accent.gamma_multiply(0.2),
            Stroke::new(1.5, cx.colours.accent),
        );
    }
    if is_crowd {
        let mut mesh = egui::Mesh::default();
        people.iter().for_each(|person| person.paint_small(&mut mesh, cx.colours.text));
        painter.add(mesh);
    } else {
        people.iter().for_each(|person| person.paint_gaze(painter));
        // The chosen member once more, on top of any who share the seat.
        people.iter().chain(people.get(cx.focus)).for_each(|person| person.paint(painter, cx.colours.error));
    }
}
