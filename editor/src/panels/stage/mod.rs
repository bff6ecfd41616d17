//! The room from above.

mod ground;
mod map;
mod people;
mod props;

use egui::{Align2, Color32, Painter, Pos2, Rect, Response, Sense, Stroke, Ui, Vec2, vec2};
use reflexa_runtime::Model;
use reflexa_runtime::authoring::{self, member_name};

use crate::context::Cx;
use crate::document::members::MemberEdit;
use crate::document::value;
use crate::driver::Order;
use crate::driver::scene::{Body, Prop};
use crate::driver::sound::{self, Sound, SoundKind};
use crate::widgets::{named, paint_text};
use map::Map;
use people::Person;

/// In metres; larger than life, so that faces can be read.
const HEAD: f32 = 0.27;
const FLINCH_SECONDS: f32 = 0.7;
const TOUCH_SECONDS: f32 = 1.6;
const CAPTION_SECONDS: f64 = 3.0;
const SMALL_CAST: usize = 10;
const SHOWN_BY_BODY: [&str; 5] = ["startle", "adaptor", "posture", "gaze", "face"];

#[derive(Default)]
pub struct Stage {
    /// The sound that a click places; with none, a click chooses.
    tool: Option<SoundKind>,
    /// The member being moved, and how far in metres.
    moving: Option<(usize, Vec2)>,
    /// Whether it takes the canvas's place.
    pub is_large: bool,
    /// All that has been in sight, in metres, and the model that this holds for.
    seen: Option<(Rect, u64)>,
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
            size: 1.0,
            ..Body::default()
        }
    };
    (0..count).map(body).collect()
}

fn seated_bodies(cx: &Cx, model: &Model) -> Vec<Body> {
    let mut bodies = cx.live.present.scene.bodies.clone();
    if bodies.len() != model.members().len() {
        return stand_ins(model.members().len());
    }
    // A seat that is moved during a pause reaches its body only with the next step.
    if let Some(((_, seat), state)) = authoring::seat_param(model, cx.focus).zip(cx.state(cx.focus))
        && let Some(&[x, y, z]) = state.values.get(seat.elements())
    {
        bodies[cx.focus].place = [x, y, z].map(|coordinate| coordinate as f32);
    }
    bodies
}

/// Where a diagram has no props, the top diagram's places: its params and inputs that are three numbers in metres.
fn landmarks(cx: &Cx, model: &Model) -> Vec<(String, [f32; 2])> {
    let seat = authoring::seat_param(model, cx.focus).map(|(path, _)| path);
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
        self.buttons(ui, model);
        let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::click_and_drag());
        let response = named(response, "Room");
        let (scene, bodies) = (&cx.live.present.scene, seated_bodies(cx, model));
        let landmarks = if scene.props.is_empty() { landmarks(cx, model) } else { Vec::new() };
        let places = bodies
            .iter()
            .map(|body| [body.place[0], body.place[1]])
            .chain(landmarks.iter().map(|(_, place)| *place));
        let map = self.frame(response.rect, places, &scene.props, cx.live.models);

        painter.rect_filled(response.rect, 4, cx.colours.paper);
        ground::paint(&painter, &map, scene, &cx.colours);
        scene
            .props
            .iter()
            .for_each(|prop| props::paint(&painter, &map, prop, cx.live.time() as f32, &cx.colours));
        let people: Vec<Person> =
            bodies.iter().enumerate().map(|(member, body)| self.person(cx, member, body, &map)).collect();
        paint_sound(&painter, cx, &map);
        paint_people(&painter, &people, &map, cx);
        for prop in scene.props.iter().filter(|prop| prop.shown > 0.0) {
            let below = map.to_screen(prop.place) + vec2(0.0, props::depth(prop) * map.scale + 2.0);
            paint_label(&painter, below, &prop.words[2], cx.colours.faint, cx);
        }
        paint_captions(&painter, &people, cx);
        for (name, place) in &landmarks {
            let at = map.to_screen(*place);
            painter.rect_filled(Rect::from_center_size(at, Vec2::splat(6.0)), 1, cx.colours.faint);
            paint_label(&painter, at + vec2(0.0, 4.0), name, cx.colours.text, cx);
        }
        self.point(ui, &response, &people, &map, cx);
    }

    fn buttons(&mut self, ui: &mut Ui, model: &Model) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            let large =
                ui.add(egui::Button::new("Stage").selected(self.is_large)).accessible_name("Large stage");
            self.is_large ^=
                large.on_hover_text("Show the stage in place of the canvas, or put it back").clicked();
            ui.separator();
            ui.add_enabled_ui(sound::can_hear(model), |ui| {
                for kind in SoundKind::ALL {
                    let tool = ui
                        .add(egui::Button::new(kind.name()).selected(self.tool == Some(kind)))
                        .on_hover_text("Choose it, then click where the sound is");
                    if tool.on_disabled_hover_text("Sounds go to an input called amplitude").clicked() {
                        self.tool = Some(kind).filter(|&kind| self.tool != Some(kind));
                    }
                }
            });
        });
    }

    /// The view only ever widens, so that it does not swim as members move. An `area` is the whole scene.
    fn frame(
        &mut self,
        rect: Rect,
        places: impl Iterator<Item = [f32; 2]>,
        props: &[Prop],
        model: u64,
    ) -> Map {
        let around = |place: [f32; 2], reach: f32| Rect::from_pos(place.into()).expand(reach);
        let areas = props
            .iter()
            .filter(|prop| prop.words[0] == "area")
            .map(|prop| around(prop.place, prop.size * 1.02));
        let things = props
            .iter()
            .filter(|prop| prop.shown > 0.0)
            .map(|prop| around(prop.place, props::depth(prop) + 0.5));
        let earlier = self.seen.filter(|(_, seen_in)| *seen_in == model).map(|(room, _)| room);
        let all = things.chain(places.map(|place| around(place, 0.8))).chain(earlier);
        let room = areas.reduce(Rect::union).or_else(|| all.filter(Rect::is_finite).reduce(Rect::union));
        self.seen = room.map(|room| (room, model));
        Map::new(rect, room.filter(Rect::is_finite).unwrap_or(Rect::ZERO.expand(2.0)))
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
            radius: HEAD
                * map.scale
                * body.size
                * (1.0 + 0.15 * ground::height_above(&cx.live.present.scene, body.place)),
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
        let (seat, origin) =
            (|member| authoring::seat_param(model, member), ui.input(|input| input.pointer.press_origin()));
        if response.drag_started()
            && let Some(member) = origin.and_then(nearest).filter(|&member| seat(member).is_some())
        {
            cx.choose(member, egui::Modifiers::NONE);
            self.moving = Some((member, Vec2::ZERO));
        }
        if let (Some((_, by)), Some(origin)) = (&mut self.moving, origin) {
            *by = Vec2::from(map.to_room(pointer)) - Vec2::from(map.to_room(origin));
        }
        if let Some((member, by)) = self.moving.take_if(|_| !response.dragged())
            && let Some((path, _)) = seat(member)
            && let Some(person) = people.get(member)
        {
            let [x, y, z] = person.body.place;
            let value = Some(value::numbers(
                &[x + by.x, y + by.y, z].map(|x| (f64::from(x) * 100.0).round() / 100.0),
            ));
            cx.recast(0.0, |chosen| MemberEdit::Param {
                chosen,
                names: [authoring::within_role(path), authoring::short_name(model, path)].map(str::to_owned),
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

/// Hangs from a point, on a backing that keeps it readable.
fn paint_label(painter: &Painter, top: Pos2, text: &str, colour: Color32, cx: &Cx) {
    if text.is_empty() {
        return;
    }
    let backing = painter.add(egui::Shape::Noop);
    let rect =
        paint_text(painter, top, Align2::CENTER_TOP, text, (10.5, colour), 160.0).expand2(vec2(2.0, 0.0));
    painter.set(backing, egui::Shape::rect_filled(rect, 3, cx.colours.paper.gamma_multiply(0.8)));
}

/// In a small cast, each member's name and its last action, unless the body shows that.
fn paint_captions(painter: &Painter, people: &[Person], cx: &Cx) {
    let Some(model) = cx.model().filter(|_| people.len() <= SMALL_CAST) else { return };
    for (member, person) in people.iter().enumerate().filter(|(_, person)| person.body.size > 0.0) {
        paint_label(
            painter,
            person.at + vec2(0.0, 1.5 * person.radius + 2.0),
            member_name(model, member),
            cx.colours.faint,
            cx,
        );
        let said = cx.live.latest.get(member).into_iter().flat_map(|latest| latest.values());
        let last = said
            .filter(|event| !SHOWN_BY_BODY.contains(&event.name.as_str()))
            .max_by_key(|event| (event.step, &event.name));
        if let Some(event) =
            last.filter(|event| cx.live.time() - event.step as f64 * model.step_size() < CAPTION_SECONDS)
        {
            let text = if event.words.is_empty() { &event.name } else { &event.words };
            paint_label(
                painter,
                person.at - vec2(0.0, 1.5 * person.radius + 16.0),
                text,
                cx.colours.positive,
                cx,
            );
        }
    }
}

fn paint_people(painter: &Painter, people: &[Person], map: &Map, cx: &Cx) {
    let is_crowd = people.len() > 300 || people.len() > SMALL_CAST && people[0].radius < 4.0;
    let seeing =
        people.iter().enumerate().filter(|(member, _)| people.len() <= SMALL_CAST || *member == cx.focus);
    seeing.for_each(|(member, person)| person.paint_view(painter, map, member == cx.focus));
    for person in cx.chosen.iter().filter_map(|&member| people.get(member)).take(300) {
        painter.circle(
            person.at,
            1.9 * person.radius + 2.0,
            cx.colours.accent.gamma_multiply(0.2),
            Stroke::new(1.5, cx.colours.accent),
        );
    }
    let embodied = || people.iter().filter(|person| person.body.size > 0.0);
    if is_crowd {
        let mut mesh = egui::Mesh::default();
        embodied().for_each(|person| person.paint_small(&mut mesh, cx.colours.text));
        painter.add(mesh);
    } else {
        embodied().for_each(|person| person.paint_gaze(painter));
        // The chosen member once more, on top of any who share the seat.
        let chosen = people.get(cx.focus).filter(|person| person.body.size > 0.0);
        embodied().chain(chosen).for_each(|person| person.paint(painter, cx.colours.error));
    }
}
