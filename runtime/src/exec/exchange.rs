//! Carries what members publish to those who listen, between two steps.
//!
//! Messages are always combined in the order of the cast, so neither threads nor the grid can change a bit.
//! Where runs go side by side, each has an exchange of its own.

use std::ops::Range;

use reflexa_blocks::Value;
use reflexa_blocks::circuit::channel::{Reading, Receiver, Sender};
use reflexa_blocks::kernels::lanes::Region;
use reflexa_blocks::kernels::rows::Row;
use reflexa_blocks::math::{is_true, max, min};

use super::chunk::{Chunk, Common, Section};
use super::grid::{Grid, Neighbour};
use crate::compile::channels::Channel;

#[derive(Clone, Copy)]
struct Message {
    member: usize,
    place: [f64; 3],
    /// Where its values start.
    values: usize,
}

#[derive(Clone, Copy)]
struct Listener {
    member: usize,
    place: [f64; 3],
    radius: f64,
}

/// How far the members who listen through one receiver can hear.
#[derive(Default)]
struct Radii {
    finite_sum: f64,
    finite_count: usize,
    has_infinite: bool,
}

impl Radii {
    fn of(receiver: &Receiver, common: &Common, sections: &[Section], run: &Range<usize>) -> Self {
        let mut radii = Self::default();
        for chunk in sections.iter().flat_map(|section| &section.chunks) {
            let is_on = row(common, chunk, receiver.end.is_on);
            let radius = row(common, chunk, receiver.radius);
            for lane in lanes_of(run, chunk) {
                if !is_true(is_on.lane(lane)) {
                    continue;
                }
                let radius = radius.lane(lane);
                if radius.is_finite() {
                    radii.finite_sum += radius;
                    radii.finite_count += 1;
                }
                radii.has_infinite |= radius.is_infinite();
            }
        }
        radii
    }
}

/// The messages that went into what a listener hears.
struct Tally {
    count: usize,
    weight: f64,
}

/// Room to work in. Nothing in it outlasts a step.
#[derive(Clone, Default)]
pub struct Exchange {
    messages: Vec<Message>,
    values: Vec<f64>,
    grid: Grid,
    found: Vec<Neighbour>,
    /// For a listener with no radius: the messages before each one, combined.
    before: Vec<f64>,
    /// Likewise the messages from each one on.
    after: Vec<f64>,
    /// By member of one chunk.
    heard: Vec<f64>,
}

pub(super) fn row<'a>(common: &Common, chunk: &'a Chunk, register: Value) -> Row<'a> {
    let slot = common.plan.home(register);
    if slot.region == Region::Own {
        chunk.own.get(slot.row as usize)
    } else {
        Row::Uniform(common.shared[slot.row as usize])
    }
}

/// The lanes of a chunk that hold members of a run.
fn lanes_of(run: &Range<usize>, chunk: &Chunk) -> Range<usize> {
    let lane = |member: usize| member.clamp(chunk.members.start, chunk.members.end) - chunk.members.start;
    lane(run.start)..lane(run.end)
}

fn clear<T>(list: &mut Vec<T>, room: usize) {
    list.clear();
    list.reserve(room);
}

/// The start, and how to take in one more value.
fn combiner(reading: Reading) -> (f64, fn(f64, f64) -> f64) {
    match reading {
        Reading::Min => (f64::NAN, min),
        Reading::Max => (f64::NAN, max),
        _ => (0.0, |a, b| a + b),
    }
}

impl Exchange {
    pub fn run(&mut self, common: &Common, sections: &mut [Section], run: &Range<usize>) {
        let program = &common.plan.program;
        for channel in &program.channels {
            self.collect(channel, common, sections, run);
            for &receiver in &channel.receivers {
                let receiver = &program.circuit.receivers[receiver];
                self.prepare(receiver, common, sections, run, run.len() * channel.senders.len());
                for chunk in sections.iter_mut().flat_map(|section| &mut section.chunks) {
                    self.deliver(receiver, common, chunk, lanes_of(run, chunk));
                }
            }
        }
    }

    fn collect(&mut self, channel: &Channel, common: &Common, sections: &[Section], run: &Range<usize>) {
        let members = run.len();
        let senders = channel.senders.iter().map(|&sender| &common.plan.program.circuit.senders[sender]);
        clear(&mut self.messages, members * channel.senders.len());
        clear(&mut self.values, senders.clone().map(|sender| members * sender.end.width).sum());
        for chunk in sections.iter().flat_map(|section| &section.chunks) {
            for sender in senders.clone() {
                self.collect_from(sender, common, chunk, lanes_of(run, chunk));
            }
        }
        self.messages.sort_unstable_by_key(|message| (message.member, message.values));
    }

    fn collect_from(&mut self, sender: &Sender, common: &Common, chunk: &Chunk, lanes: Range<usize>) {
        let is_on = row(common, chunk, sender.end.is_on);
        let place = sender.end.place.map(|register| row(common, chunk, register));
        for lane in lanes {
            if !is_true(is_on.lane(lane)) {
                continue;
            }
            let place = place.map(|row| row.lane(lane));
            self.messages.push(Message {
                member: chunk.members.start + lane,
                place,
                values: self.values.len(),
            });
            let values = sender.message.iter().map(|&register| row(common, chunk, register).lane(lane));
            self.values.extend(values);
        }
    }

    /// Makes what a receiver's listeners look messages up in, with room for `most` messages.
    fn prepare(
        &mut self,
        receiver: &Receiver,
        common: &Common,
        sections: &[Section],
        run: &Range<usize>,
        most: usize,
    ) {
        clear(&mut self.found, most);
        self.grid.reserve(most);
        let places = self.messages.iter().map(|message| message.place);
        if matches!(receiver.reading, Reading::Nearest(_)) {
            self.grid.fill(places, None);
            return;
        }
        let radii = Radii::of(receiver, common, sections, run);
        if radii.finite_count > 0 {
            let mean_radius = radii.finite_sum / radii.finite_count as f64;
            self.grid.fill(places, Some(mean_radius));
        }
        let width = receiver.end.width;
        clear(&mut self.before, (most + 1) * width);
        clear(&mut self.after, (most + 1) * width);
        if radii.has_infinite {
            self.combine_from_both_ends(receiver.reading, width);
        }
    }

    /// Fills `before` and `after`.
    fn combine_from_both_ends(&mut self, reading: Reading, width: usize) {
        let (start, combine) = combiner(reading);
        let elements = self.messages.len() * width;
        self.before.resize(elements + width, start);
        self.after.resize(elements + width, start);
        let value = |at: usize| self.values[self.messages[at / width].values + at % width];
        for at in 0..elements {
            self.before[at + width] = combine(self.before[at], value(at));
        }
        for at in (0..elements).rev() {
            self.after[at] = combine(value(at), self.after[at + width]);
        }
    }

    fn deliver(&mut self, receiver: &Receiver, common: &Common, chunk: &mut Chunk, lanes: Range<usize>) {
        if lanes.is_empty() {
            return;
        }
        let size = receiver.heard.len();
        let mut heard = std::mem::take(&mut self.heard);
        heard.clear();
        heard.resize(lanes.len() * size, 0.0);
        let is_on = row(common, chunk, receiver.end.is_on);
        let radius = row(common, chunk, receiver.radius);
        let place = receiver.end.place.map(|register| row(common, chunk, register));
        // Many channels are silent most of the time.
        let listeners = if self.messages.is_empty() { 0 } else { lanes.len() };
        for (lane, own) in lanes.clone().zip(heard.chunks_mut(size)).take(listeners) {
            if !is_true(is_on.lane(lane)) || radius.lane(lane).is_nan() {
                continue;
            }
            let listener = Listener {
                member: chunk.members.start + lane,
                place: place.map(|row| row.lane(lane)),
                radius: radius.lane(lane),
            };
            match receiver.reading {
                Reading::Nearest(count) => self.hear_nearest(listener, count, own),
                reading => self.hear_combined(listener, reading, own),
            }
        }
        for (index, &register) in receiver.heard.iter().enumerate() {
            let row = common.plan.home(register).row as usize;
            if lanes.len() == chunk.members.len() {
                // The row stays uniform unless a member differs from the first.
                chunk.own.set(row, Row::Uniform(heard[index]));
            }
            for (lane, &value) in lanes.clone().zip(heard[index..].iter().step_by(size)) {
                chunk.own.set_lane(row, lane, value);
            }
        }
        self.heard = heard;
    }

    /// As [`Grid::within`], without the listener's own messages.
    fn find_others(&mut self, listener: Listener, reach: f64) -> bool {
        let has_seen_all = self.grid.within(listener.place, reach, &mut self.found);
        self.found.retain(|found| self.messages[found.index as usize].member != listener.member);
        has_seen_all
    }

    /// Gives, for each of the `count` nearest, its message, its place, its distance and a 1.
    fn hear_nearest(&mut self, listener: Listener, count: usize, heard: &mut [f64]) {
        const AFTER_MESSAGE: usize = 5;
        let radius = listener.radius;
        let mut reach = self.grid.cell_size.min(radius);
        loop {
            let has_seen_all = self.find_others(listener, reach);
            if self.found.len() >= count || reach >= radius {
                break;
            }
            reach = if has_seen_all { radius } else { (2.0 * reach).min(radius) };
        }
        self.found.sort_unstable_by(|a, b| {
            a.distance_squared.total_cmp(&b.distance_squared).then(a.index.cmp(&b.index))
        });
        let size = heard.len() / count;
        let width = size - AFTER_MESSAGE;
        for (entry, neighbour) in heard.chunks_mut(size).zip(&self.found) {
            let Message { place: [x, y, z], values, .. } = self.messages[neighbour.index as usize];
            entry[..width].copy_from_slice(&self.values[values..][..width]);
            entry[width..].copy_from_slice(&[x, y, z, neighbour.distance_squared.sqrt(), 1.0]);
        }
    }

    /// Gives one message, and then how many went into it.
    fn hear_combined(&mut self, listener: Listener, reading: Reading, heard: &mut [f64]) {
        let width = heard.len() - 1;
        let message = &mut heard[..width];
        let Tally { count, weight } = if listener.radius.is_infinite() {
            self.combine_all_others(listener.member, reading, message)
        } else {
            self.combine_within_radius(listener, reading, message)
        };
        let divisor = if matches!(reading, Reading::Mean | Reading::Weighted) { weight } else { 1.0 };
        for element in message {
            *element = if weight > 0.0 { *element / divisor } else { 0.0 };
        }
        heard[width] = count as f64;
    }

    fn combine_all_others(&self, member: usize, reading: Reading, combined: &mut [f64]) -> Tally {
        let (_, combine) = combiner(reading);
        let width = combined.len();
        let own_start = self.messages.partition_point(|message| message.member < member);
        let own_end = self.messages.partition_point(|message| message.member <= member);
        for (index, element) in combined.iter_mut().enumerate() {
            *element = combine(self.before[own_start * width + index], self.after[own_end * width + index]);
        }
        let count = self.messages.len() - (own_end - own_start);
        Tally { count, weight: count as f64 }
    }

    fn combine_within_radius(&mut self, listener: Listener, reading: Reading, combined: &mut [f64]) -> Tally {
        let (start, combine) = combiner(reading);
        self.find_others(listener, listener.radius);
        self.found.sort_unstable_by_key(|neighbour| neighbour.index);
        combined.fill(start);
        let mut total_weight = 0.0;
        for neighbour in &self.found {
            let weight = if reading == Reading::Weighted {
                max(0.0, 1.0 - neighbour.distance_squared.sqrt() / listener.radius)
            } else {
                1.0
            };
            let values = &self.values[self.messages[neighbour.index as usize].values..];
            for (element, value) in combined.iter_mut().zip(values) {
                *element = combine(*element, weight * value);
            }
            total_weight += weight;
        }
        Tally { count: self.found.len(), weight: total_weight }
    }
}
