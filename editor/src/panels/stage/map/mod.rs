//! The room from above.

mod ground;
mod overlays;
mod people;
mod places;
mod projection;
mod props;

use egui::{Painter, Pos2, Rect, Response, Stroke, Vec2, vec2};
use reflexa_drafting::document::members::MemberEdit;
use reflexa_drafting::document::value;
use reflexa_runtime::Model;
use reflexa_stage::{Actor, Body, Prop, SMALL_CAST, Shape};

use self::overlays::{paint_captions, paint_label};
use self::people::Person;
use self::places::landmarks;
use self::projection::Map;
use super::{Pointed, paint_sound};
use crate::context::Cx;
use crate::lookup::{param_names, seat_param};

/// In metres; larger than life, so that faces can be read.
const HEAD: f32 = 0.27;
/// In points, in a small cast.
const SMALLEST_HEAD: f32 = 5.0;

#[derive(Default)]
pub struct MapView {
    /// The member being moved, and how far in metres.
    moving: Option<(usize, Vec2)>,
    /// All that has been in sight, in metres, and the model that this holds for.
    seen: Option<(Rect, u64)>,
    /// As it was last drawn.
    drawn: Option<Map>,
}

fn from_above(place: reflexa_stage::Vec3) -> [f32; 2] {
    [place.x, place.y]
}

impl MapView {
    pub fn show(
        &mut self,
        response: &Response,
        painter: &Painter,
        pointer: Option<Pos2>,
        cx: &mut Cx,
        moves_seats: bool,
    ) -> Option<Pointed> {
        let model = cx.model()?;
        let scene = &cx.live.present.scene;
        let landmarks = if scene.props.is_empty() { landmarks(cx, model) } else { Vec::new() };
        let places = scene.actors.iter().map(|actor| from_above(actor.body.place));
        let places = places.chain(landmarks.iter().map(|(_, place)| *place));
        let map = self.frame(response.rect, places, &scene.props, cx.live.models);
        self.drawn = Some(map);

        ground::paint(painter, &map, scene, &cx.colours);
        for prop in &scene.props {
            props::paint(painter, &map, prop, scene.time as f32, &cx.colours);
        }
        let people: Vec<Person> = scene
            .actors
            .iter()
            .enumerate()
            .map(|(member, actor)| self.person(cx, member, actor, &map))
            .collect();
        if let Some((sound, _)) = cx.live.present.sound {
            paint_sound(painter, cx, map.to_screen(sound.at), map.scale);
        }
        paint_people(painter, &people, &map, cx);
        for prop in scene.props.iter().filter(|prop| prop.shown > 0.0) {
            let below =
                map.to_screen(from_above(prop.place)) + vec2(0.0, props::depth(prop) * map.scale + 2.0);
            paint_label(painter, below, &prop.kind.label, cx.colours.faint, cx);
        }
        paint_captions(painter, &people, cx);
        for (name, place) in &landmarks {
            let at = map.to_screen(*place);
            painter.rect_filled(Rect::from_center_size(at, Vec2::splat(6.0)), 1, cx.colours.faint);
            paint_label(painter, at + vec2(0.0, 4.0), name, cx.colours.text, cx);
        }
        let pointer = pointer?;
        if moves_seats && self.drag(response, pointer, &people, &map, cx) {
            return None;
        }
        Some(Pointed { member: person_at(&people, pointer), place: map.to_room(pointer) })
    }

    /// Each member's point on the screen.
    pub fn heads(&self, cx: &Cx) -> Vec<Option<Pos2>> {
        let head = |actor: &Actor| Some(self.drawn?.to_screen(from_above(actor.body.place)));
        cx.live.present.scene.actors.iter().map(head).collect()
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
            .filter(|prop| prop.kind.shape == Shape::Area)
            .map(|prop| around(from_above(prop.place), prop.size * 1.02));
        let things = props
            .iter()
            .filter(|prop| prop.shown > 0.0)
            .map(|prop| around(from_above(prop.place), props::depth(prop) + 0.5));
        let earlier = self.seen.filter(|(_, seen_in)| *seen_in == model).map(|(room, _)| room);
        let all = things.chain(places.map(|place| around(place, 0.8))).chain(earlier);
        let room = areas.reduce(Rect::union).or_else(|| all.filter(Rect::is_finite).reduce(Rect::union));
        self.seen = room.map(|room| (room, model));
        Map::new(rect, room.filter(Rect::is_finite).unwrap_or(Rect::ZERO.expand(2.0)))
    }

    fn person<'a>(&self, cx: &Cx, member: usize, actor: &'a Actor, map: &Map) -> Person<'a> {
        let scene = &cx.live.present.scene;
        let Body { place, size, .. } = actor.body;
        let moved = self.moving.filter(|(moving, _)| *moving == member).map_or(Vec2::ZERO, |(_, by)| by);
        let radius = HEAD * map.scale * size * (1.0 + 0.15 * scene.height_above_ground(place).min(10.0));
        Person {
            actor,
            at: map.to_screen([place.x + moved.x, place.y + moved.y]),
            radius: if scene.actors.len() <= SMALL_CAST { radius.max(SMALLEST_HEAD) } else { radius },
            colour: cx.colour_of(member),
        }
    }

    /// True while a seat is being dragged.
    fn drag(
        &mut self,
        response: &Response,
        pointer: Pos2,
        people: &[Person],
        map: &Map,
        cx: &mut Cx,
    ) -> bool {
        let Some(model) = cx.model() else { return false };
        let origin = response.ctx.input(|input| input.pointer.press_origin());
        if response.drag_started()
            && let Some(member) = origin.and_then(|origin| person_at(people, origin))
            && seat_param(model, member).is_some()
        {
            cx.choose(member, egui::Modifiers::NONE);
            self.moving = Some((member, Vec2::ZERO));
        }
        let Some((member, by)) = &mut self.moving else { return false };
        if let Some(origin) = origin {
            *by = Vec2::from(map.to_room(pointer)) - Vec2::from(map.to_room(origin));
        }
        if !response.dragged() {
            reseat(cx, model, people, *member, *by);
            self.moving = None;
        }
        true
    }
}

fn person_at(people: &[Person], point: Pos2) -> Option<usize> {
    let distance = |member: usize| people[member].at.distance(point);
    let nearest = (0..people.len()).min_by(|&a, &b| distance(a).total_cmp(&distance(b)))?;
    (distance(nearest) < (1.8 * people[nearest].radius).max(6.0)).then_some(nearest)
}

fn reseat(cx: &mut Cx, model: &Model, people: &[Person], member: usize, by: Vec2) {
    let (Some(seat), Some(person)) = (seat_param(model, member), people.get(member)) else { return };
    let [x, y, z] = person.actor.body.place.into();
    let value = Some(value::seat([x + by.x, y + by.y, z]));
    cx.recast(0.0, |chosen| MemberEdit::Param { chosen, names: param_names(&seat), value });
}

fn paint_people(painter: &Painter, people: &[Person], map: &Map, cx: &Cx) {
    for (member, person) in people.iter().enumerate() {
        if people.len() <= SMALL_CAST || member == cx.focus {
            person.paint_view(painter, map, member == cx.focus);
        }
    }
    let accent = cx.colours.accent;
    for person in cx.chosen.iter().filter_map(|&member| people.get(member)).take(300) {
        painter.circle(
            person.at,
            1.9 * person.radius + 2.0,
            accent.gamma_multiply(0.2),
            Stroke::new(1.5, accent),
        );
    }
    let embodied = || people.iter().filter(|person| person.actor.body.size > 0.0);
    let is_crowd = people.len() > 300 || (people.len() > SMALL_CAST && people[0].radius < 4.0);
    if is_crowd {
        let mut mesh = egui::Mesh::default();
        for person in embodied() {
            person.paint_small(&mut mesh, cx.colours.text);
        }
        painter.add(mesh);
        return;
    }
    for person in embodied() {
        person.paint_gaze(painter);
    }
    // The chosen member once more, on top of any who share the seat.
    let chosen = people.get(cx.focus).filter(|person| person.actor.body.size > 0.0);
    for person in embodied().chain(chosen) {
        person.paint(painter, cx.colours.error);
    }
}
