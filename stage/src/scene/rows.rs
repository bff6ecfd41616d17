//! Seats for members who have none of their own.

use glam::{Vec2, Vec3};

use crate::Actor;

/// In metres: between neighbours, between rows, and how much higher each row is.
const ACROSS: f32 = 1.0;
const BACK: f32 = 1.3;
const RISE: f32 = 0.4;

/// Spreads those who share a seat into raked rows, with the front row around that seat. Those who stand on
/// one spot get level rows. Each keeps the direction of its gaze.
pub fn seat_in_rows(actors: &mut [Actor]) {
    let key = |(index, actor): (usize, &Actor)| {
        let place = actor.seat.map_or(actor.body.place, |seat| seat.place);
        (actor.body.size > 0.0).then(|| (place.to_array().map(f32::to_bits), index))
    };
    let mut seats: Vec<([u32; 3], usize)> = actors.iter().enumerate().filter_map(key).collect();
    seats.sort_unstable();
    for group in seats.chunk_by(|a, b| a.0 == b.0).filter(|group| group.len() > 1) {
        let columns = ((1.5 * group.len() as f32).sqrt().ceil() as usize).max(6).min(group.len());
        let ahead = Vec2::from_angle(actors[group[0].1].body.heading);
        for (number, &(_, index)) in group.iter().enumerate() {
            let column = (number % columns) as f32 - (columns - 1) as f32 / 2.0;
            let row = (number / columns) as f32;
            let offset = ahead.perp() * ACROSS * column - ahead * BACK * row;
            let rise = if actors[index].seat.is_some() { RISE * row } else { 0.0 };
            actors[index].shift(Vec3::from((offset, rise)));
        }
    }
}
